package slate

import (
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/mem"
)

// PinCaller pins the calling goroutine, a game loop, to the CPU of worker 0
// until the same goroutine calls unpin. An error means only that it runs on
// unpinned, and unpin is then still safe to call. With [Config.NoPin] it does
// nothing. A process that the pinned goroutine starts inherits its one CPU.
func (rt *Runtime) PinCaller() (unpin func(), err error) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	switch {
	case rt.closed:
		return func() {}, fmt.Errorf("slate: %w", ErrClosed)
	case rt.config.NoPin:
		return func() {}, nil
	}
	release, err := rt.cpus.PinCaller()
	if rt.callerErr = err; err != nil {
		return release, err
	}
	rt.callers++
	pinned := true
	return func() {
		release()
		rt.mu.Lock()
		defer rt.mu.Unlock()
		if pinned {
			rt.callers--
			pinned = false
		}
	}, nil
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
		if p.CPU, p.Node = -1, -1; rt.cpus.CPUs != nil {
			p.CPU, p.Node = rt.cpus.CPUs[i].ID, rt.cpus.CPUs[i].Node
		}
		if p.Pinned, p.PinError = rt.callers > 0, rt.callerErr; i > 0 {
			p.PinError = rt.pool.PinError(i)
			p.Pinned = p.PinError == nil
		}
		p.Scratch = rt.scratch.At(i).Stats()
		p.Memory, _ = rt.scratch.At(i).Info() // fails only if it has no region
	}
	return places, nil
}
