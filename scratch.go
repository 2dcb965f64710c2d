package slate

import (
	"fmt"

	"github.com/slate/slate/arena"
)

// Scratch returns the figures of the frames that have ended, summed over the
// workers and over the callers of overlapping frames. The result's Recommended
// method gives a value for [Config.Scratch].
func (rt *Runtime) Scratch() (sum arena.Stats) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	for _, f := range rt.frames {
		sum = sum.Add(f.caller.scratchStats(f.open))
	}
	for _, w := range rt.helpers {
		sum = sum.Add(w.scratchStats(w.frame != nil))
	}
	return sum
}

// scratchStats returns the worker's present figures, or its last if it is busy.
func (w *Worker) scratchStats(busy bool) arena.Stats {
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
