package slate

import (
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/mem"
)

// Scratch returns the figures of the frames that have ended, summed over the
// workers and over the callers of overlapping frames. The result's Recommended
// method gives a value for [Config.Scratch].
func (rt *Runtime) Scratch() (sum arena.Stats) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	for _, f := range rt.frames {
		sum = sum.Add(f.caller.figures(f.open))
	}
	for _, h := range rt.helpers {
		sum = sum.Add(h.worker.figures(h.worker.frame != nil))
	}
	return sum
}

// figures returns the worker's present figures, or its last if it is busy.
func (w *Worker) figures(busy bool) arena.Stats {
	if busy {
		return w.stats
	}
	return w.scratch.Stats()
}

// SetBuffer makes buffer the scratch budget from the next frame on, as on a
// change of level. What served before is unmapped, or is the caller's again.
// It returns an error wrapping [ErrBusy] while a frame is open.
func (rt *Runtime) SetBuffer(buffer []byte) error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if err := rt.checkBetweenFrames(); err != nil {
		return err
	}
	if len(buffer) == 0 {
		return fmt.Errorf("slate: the buffer is empty: %w", ErrConfig)
	}
	rt.config.Scratch, rt.config.Buffer = 0, buffer
	// Overlapping callers get new arenas, of the new size.
	if err := rt.dropOverlapping(); err != nil {
		return err
	}
	return rt.scratch.SetBuffer(buffer)
}

func (rt *Runtime) checkBetweenFrames() error {
	switch {
	case rt.closed:
		return fmt.Errorf("slate: %w", ErrClosed)
	case rt.open > 0:
		return fmt.Errorf("slate: %w", ErrBusy)
	}
	return nil
}

// Placement is what one worker was granted.
type Placement struct {
	_ struct{}

	CPU  int // chosen for it, or -1
	Node int // of that CPU, or -1
	// Pinned is true of worker 0 while [Runtime.PinCaller] is in force.
	Pinned bool
	// PinError says why pinning was not done, if it was tried or turned off.
	PinError error
	Scratch  arena.Stats
	// Memory describes its scratch, and is zero if that is the caller's buffer.
	Memory mem.Info
}

// Placement asks the system what each worker has. It is slow, and returns an
// error wrapping [ErrBusy] while a frame is open.
func (rt *Runtime) Placement() ([]Placement, error) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if err := rt.checkBetweenFrames(); err != nil {
		return nil, err
	}
	places := make([]Placement, rt.Workers())
	for i := range places {
		p := &places[i]
		if p.CPU, p.Node = -1, -1; rt.seats.cpus != nil {
			p.CPU, p.Node = rt.seats.cpus[i].ID, rt.seats.cpus[i].Node
		}
		if p.Pinned, p.PinError = rt.callers > 0, rt.callerErr; i > 0 {
			p.PinError = rt.helpers[i-1].pinErr
			p.Pinned = p.PinError == nil
		}
		p.Scratch = rt.scratch.At(i).Stats()
		p.Memory, _ = rt.scratch.At(i).Info() // fails only if it has no region
	}
	return places, nil
}
