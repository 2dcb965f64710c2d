package slate

import (
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/sched"
)

// A Worker is one of the threads of a frame, and is used only from that thread.
type Worker struct {
	index   int
	scratch *arena.Arena
	frame   *Frame      // set while the worker belongs to one
	stats   arena.Stats // as of its last frame; guarded by Runtime.mu
	log     spanLog
	span    string // the last that it started
	_       padding
}

// Index returns a number below [Runtime.Workers] that no other worker of the
// frame has. The caller's is 0.
func (w *Worker) Index() int { return w.index }

// Scratch returns the worker's arena. What is taken from it lives until the
// frame ends, and any worker of the frame may use it.
func (w *Worker) Scratch() *arena.Arena { return w.scratch }

// A Frame is one stretch of work. Its methods are for one goroutine at a time,
// and not for its jobs. It must not be used after End, as it is handed out again.
type Frame struct {
	_       padding
	rt      *Runtime
	team    *sched.Team[Worker]
	number  uint64
	open    bool
	_       padding
	looping bool
	watch   func(Loop)
	stage   stage // set for a loop while tracing
	caller  Worker
	_       padding
}

// padding keeps what follows off the cache lines of what precedes, and off the
// line that is fetched along with them.
type padding [128]byte

// Begin opens a frame, with the calling goroutine as its worker 0.
func (rt *Runtime) Begin() (*Frame, error) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if rt.closed {
		return nil, fmt.Errorf("slate: %w", ErrClosed)
	}
	f := rt.frames[0]
	if f.open {
		var err error
		if f, err = rt.overlappingFrame(); err != nil {
			return nil, err
		}
	}
	rt.begun++
	f.open, f.number = true, rt.begun
	f.watch, f.caller.span = rt.watch, ""
	f.caller.log.start(rt.trace)
	if f.team.Observer = nil; rt.trace != nil {
		f.team.Observer = helperSpans{}
	}
	rt.open++
	f.team.Open()
	return f, nil
}

// overlappingFrame returns a frame for a caller who finds the first in use. It
// has an arena of its own, outside the budget and as large as all of it.
func (rt *Runtime) overlappingFrame() (*Frame, error) {
	if last := len(rt.free) - 1; last >= 0 {
		f := rt.free[last]
		rt.free = rt.free[:last]
		return f, nil
	}
	c := &rt.config
	size := max(c.Scratch, len(c.Buffer))
	scratch, err := arena.Open(arena.Config{Size: size, Strict: c.Strict && size > 0, Memory: c.memory(), Source: c.Source, Logger: c.Logger})
	if err != nil {
		return nil, fmt.Errorf("slate: scratch memory for an overlapping frame: %w", err)
	}
	return rt.addFrame(scratch), nil
}

func (rt *Runtime) addFrame(scratch *arena.Arena) *Frame {
	f := &Frame{rt: rt}
	f.caller = Worker{scratch: scratch, frame: f, stats: scratch.Stats()}
	f.team = rt.pool.NewTeam(&f.caller)
	if len(rt.frames) > 0 {
		f.caller.log.track = rt.Workers() + len(rt.frames) - 1
	}
	rt.frames = append(rt.frames, f)
	return f
}

// Worker returns the caller as a worker.
func (f *Frame) Worker() *Worker { return &f.caller }

// ScratchUsed returns the bytes of scratch that the frame's workers now hold.
func (f *Frame) ScratchUsed() int {
	used := f.caller.scratch.Used()
	for _, w := range f.team.Helpers() {
		used += w.scratch.Used()
	}
	return used
}

// End gives back the frame's scratch and workers. In strict mode it returns an
// error wrapping [arena.ErrFull] if the scratch overflowed.
//
// Call it once. A second call returns [ErrEnded] only until the next
// [Runtime.Begin], on any goroutine; after that it would end another's frame.
func (f *Frame) End() error {
	if !f.open {
		return fmt.Errorf("slate: %w", ErrEnded)
	}
	f.mustBeIdle("End")
	err := f.caller.resetScratch(nil)
	for _, w := range f.team.Helpers() {
		err = w.resetScratch(err)
	}

	rt := f.rt
	rt.mu.Lock()
	defer rt.mu.Unlock()
	f.caller.report(f.number)
	for _, w := range f.team.Helpers() {
		w.report(f.number)
		w.frame = nil
	}
	f.team.Close()
	f.open = false
	if f != rt.frames[0] {
		rt.free = append(rt.free, f)
	}
	rt.open--
	if rt.open == 0 && rt.closed {
		if closing := rt.shutDown(); err == nil {
			err = closing
		}
	} else if rt.pool.Claimed() == 0 && !rt.frames[0].open {
		rt.scratch.Rebalance()
	}
	return err
}

// resetScratch resets the worker's scratch, and returns first or else its overflow.
func (w *Worker) resetScratch(first error) error {
	if err := w.scratch.Err(); first == nil && err != nil {
		first = fmt.Errorf("slate: scratch of worker %d: %w", w.index, err)
	}
	w.scratch.Reset()
	return first
}

// report publishes the figures and spans of the worker's frame.
func (w *Worker) report(frame uint64) {
	w.stats = w.scratch.Stats()
	w.log.flush(frame, w.index)
}

func (f *Frame) mustBeIdle(call string) {
	if !f.open || f.looping {
		panic("slate: Frame." + call + " is called from a job, or after End")
	}
}
