package slate

import (
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/slate/slate/arena"
)

// A Worker is one of the threads of a frame, and is used only from that thread.
type Worker struct {
	index   int
	scratch *arena.Arena
	frame   *Frame      // set while the worker belongs to one
	stats   arena.Stats // as of its last frame; guarded by Runtime.mu
	log     spanLog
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
	_       apart
	rt      *Runtime
	helpers []*helper // claimed so far
	number  uint64
	open    bool
	failure atomic.Pointer[failure] // the first job of this loop that did not return
	_       apart
	share   share
	looping bool
	stage   stage // set for a loop while tracing
	_       apart
	barrier barrier
	_       apart
	caller  Worker
	sought  bool // helpers have been looked for
	_       apart
}

// apart keeps what follows off the cache lines of what precedes, and off the
// line that is fetched along with them.
type apart [128]byte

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
	f.open, f.sought, f.number = true, false, rt.begun
	f.caller.log.start(rt.trace)
	rt.open++
	rt.recount()
	return f, nil
}

// overlappingFrame returns a frame for a caller who finds the first in use. It
// has an arena of its own, outside the budget and as large as all of it.
func (rt *Runtime) overlappingFrame() (*Frame, error) {
	if last := len(rt.vacant) - 1; last >= 0 {
		f := rt.vacant[last]
		rt.vacant = rt.vacant[:last]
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
	f := &Frame{rt: rt, helpers: make([]*helper, 0, len(rt.seats.nodes)-1)}
	f.caller = Worker{scratch: scratch, frame: f, stats: scratch.Stats()}
	if len(rt.frames) > 0 {
		f.caller.log.track = rt.Workers() + len(rt.frames) - 1
	}
	rt.frames = append(rt.frames, f)
	return f
}

func (rt *Runtime) recount() {
	if len(rt.helpers) > 0 {
		rt.spare.Store(int32(rt.capacity - rt.open - rt.claimed))
	}
}

// Worker returns the caller as a worker.
func (f *Frame) Worker() *Worker { return &f.caller }

// ScratchUsed returns the bytes of scratch that the frame's workers now hold.
func (f *Frame) ScratchUsed() int {
	used := f.caller.scratch.Used()
	for _, h := range f.helpers {
		used += h.worker.scratch.Used()
	}
	return used
}

// enlist returns up to want helpers for a loop. It claims free ones while the
// machine has room to run them, and rests some if other frames have taken it.
func (f *Frame) enlist(want int) []*helper {
	rt := f.rt
	want = min(want, len(rt.helpers))
	if len(f.helpers) < want && (!f.sought || rt.spare.Load() > 0) {
		f.claim(want)
	}
	return f.helpers[:max(min(want, len(f.helpers)+min(int(rt.spare.Load()), 0)), 0)]
}

func (f *Frame) claim(want int) {
	rt := f.rt
	rt.mu.Lock()
	defer rt.mu.Unlock()
	f.sought = true
	if !rt.config.Oversubscribe {
		rt.capacity = min(rt.seats.parallel, runtime.GOMAXPROCS(0))
	}
	for _, h := range rt.helpers {
		if len(f.helpers) == want || rt.open+rt.claimed >= rt.capacity {
			break
		}
		if h.worker.frame == nil {
			h.worker.frame = f
			h.worker.log.start(f.caller.log.recording)
			h.claimed.Store(true)
			f.helpers = append(f.helpers, h)
			rt.claimed++
		}
	}
	rt.recount()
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
	err := f.caller.wipe(nil)
	for _, h := range f.helpers {
		err = h.worker.wipe(err)
	}

	rt := f.rt
	rt.mu.Lock()
	defer rt.mu.Unlock()
	f.caller.report(f.number)
	for _, h := range f.helpers {
		h.worker.report(f.number)
		h.worker.frame = nil
		h.claimed.Store(false)
	}
	rt.claimed -= len(f.helpers)
	f.helpers, f.open = f.helpers[:0], false
	if f != rt.frames[0] {
		rt.vacant = append(rt.vacant, f)
	}
	rt.open--
	rt.recount()
	if rt.open == 0 && rt.closed {
		if closing := rt.shutDown(); err == nil {
			err = closing
		}
	} else if rt.claimed == 0 && !rt.frames[0].open {
		rt.scratch.Rebalance()
	}
	return err
}

// wipe resets the worker's scratch, and returns first or else its overflow.
func (w *Worker) wipe(first error) error {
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
