package slate

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// The states of a helper.
const (
	idle     uint32 = iota // spinning
	parked                 // asleep on wake
	offered                // a loop awaits it; the caller may take the offer back
	running                // in a loop
	awaited                // in a loop, with the caller asleep on done
	stopping               // the runtime is closing
)

const (
	// spinInFrame is how long a worker spins while its frame is open: longer
	// than the serial stretches of a step, as waking it would cost tens of µs.
	spinInFrame = time.Millisecond
	// spinBetweenFrames bridges the gap when frames follow each other at once.
	spinBetweenFrames = 50 * time.Microsecond
)

// A helper is a worker with a goroutine of its own.
type helper struct {
	// The mailbox fills one cache line, so that handing over a loop moves only that.
	state   atomic.Uint32
	claimed atomic.Bool
	share   share
	loop    loop
	_       apart

	worker     Worker
	wake, done bell
	pinErr     error // set before New returns
}

func newHelper() *helper {
	// The heap aligns an object of this size to its size, and so to a cache line.
	h := &new(struct {
		helper
		_ [512 - unsafe.Sizeof(helper{})]byte
	}).helper
	h.wake, h.done = newBell(), newBell()
	return h
}

func (rt *Runtime) startHelpers() {
	workers := len(rt.seats.nodes)
	if workers == 1 {
		return
	}
	rt.capacity = min(rt.seats.parallel, runtime.GOMAXPROCS(0))
	if rt.config.Oversubscribe {
		rt.capacity = 1 << 30
	}
	var seated sync.WaitGroup
	for i := 1; i < workers; i++ {
		h := newHelper()
		h.worker = Worker{index: i, scratch: rt.scratch.At(i), stats: rt.scratch.At(i).Stats(), log: spanLog{track: i}}
		rt.helpers = append(rt.helpers, h)
		seated.Add(1)
		rt.stopped.Go(func() {
			h.live(rt, func(err error) {
				h.pinErr = err
				seated.Done()
			})
		})
	}
	seated.Wait()
	rt.recount()
}

// live is a helper's goroutine. It tells seated how pinning went.
func (h *helper) live(rt *Runtime, seated func(error)) {
	unpin, err := rt.seats.pin(h.worker.index)
	defer unpin()
	seated(err)
	for h.next(rt) {
		h.serve(rt)
	}
}

// next waits for a loop and accepts it. It returns false when the runtime closes.
func (h *helper) next(rt *Runtime) bool {
	for s := (spinner{}); ; {
		switch h.state.Load() {
		case stopping:
			return false
		case offered:
			if h.state.CompareAndSwap(offered, running) {
				return true
			}
			s = spinner{}
		default:
			if !s.spin(rt, h.patience(rt, &s)) && h.state.CompareAndSwap(idle, parked) {
				h.wake.sleep(&h.state, parked)
				s = spinner{}
			} else if s.spins%spinsPerYield == 0 {
				yield()
			}
		}
	}
}

// patience returns how long to spin: not at all if others need the CPU.
func (h *helper) patience(rt *Runtime, s *spinner) time.Duration {
	if s.spins < spinsPerLook {
		return spinInFrame // not looked at yet
	}
	spare := rt.spare.Load()
	switch claimed := h.claimed.Load(); {
	case claimed && spare >= 0:
		return spinInFrame
	case !claimed && spare > 0:
		return spinBetweenFrames
	}
	return 0
}

// serve takes part in the accepted loop.
func (h *helper) serve(rt *Runtime) {
	w, returned := &h.worker, false
	defer func() {
		if !returned {
			value := recover()
			w.frame.fail(newFailure(value), int(h.loop.size))
			if value == nil {
				// The job called runtime.Goexit, which ends this goroutine.
				defer rt.stopped.Go(func() { h.live(rt, func(error) {}) })
			}
		}
		if h.state.Swap(idle) == awaited {
			h.done.ring(&h.state)
		}
	}()
	if w.log.recording == nil {
		w.frame.work(w, &h.loop)
	} else {
		w.workTraced(&h.loop)
	}
	returned = true
}

// post hands a resting helper a new state, and wakes it.
func (h *helper) post(state uint32) {
	if h.state.Swap(state) == parked {
		h.wake.ring(&h.state)
	}
}

// await returns when the helper is out of its loop, or, if withdraw is set,
// certain not to enter it.
func (h *helper) await(rt *Runtime, withdraw bool) {
	for s := (spinner{}); ; {
		switch h.state.Load() {
		case offered:
			if withdraw {
				if h.state.CompareAndSwap(offered, idle) {
					return
				}
			} else if !s.spin(rt, spinInFrame) {
				time.Sleep(napTime)
			}
		case running:
			if !s.spin(rt, spinInFrame) && h.state.CompareAndSwap(running, awaited) {
				h.done.sleep(&h.state, awaited)
				return
			}
		default:
			return
		}
	}
}

// spinsPerLook is the number of pauses between two looks at the clock: 1 to 3 µs.
const spinsPerLook = 64

// spinsPerYield is the number of pauses after which an idle helper offers its
// CPU to other threads: 15 to 50 µs. The system may have woken it on the CPU of
// the caller or of the collector, who would otherwise wait out the whole spin.
const spinsPerYield = 16 * spinsPerLook

// A spinner paces a busy wait.
type spinner struct {
	spins int
	start time.Duration
}

// spin pauses once, and reports whether the wait is still shorter than limit.
func (s *spinner) spin(rt *Runtime, limit time.Duration) bool {
	relax()
	if s.spins++; s.spins%spinsPerLook != 0 {
		return true
	}
	if s.spins == spinsPerLook {
		s.start = now()
	}
	if now()-s.start < limit && !rt.config.Oversubscribe {
		return true
	}
	s.spins += spinsPerLook - 1 // so that the next call looks again
	return false
}

var epoch = time.Now()

// now reads the monotonic clock.
func now() time.Duration { return time.Since(epoch) }
