package sched

import (
	"sync/atomic"
	"time"
)

// The states of a helper.
const (
	idle    uint32 = iota // spinning
	parked                // asleep on work
	running               // in a loop, or about to check whether it may enter one
	awaited               // running, with the caller asleep on done
)

// A helper is a worker with a goroutine of its own.
type helper[W any] struct {
	_ padding
	// What changes in every loop.
	state atomic.Uint32
	deque deque
	_     padding
	// What changes once in a frame.
	team atomic.Pointer[Team[W]]
	rank atomic.Int32 // within team, from 1
	// What never changes once Start has returned.
	pool       *Pool[W]
	index      int
	worker     *W
	work, done parker
	pinErr     error
	_          padding
	// The last loop that it entered. Only its own goroutine uses these.
	lastTeam *Team[W]
	lastWord loopWord
	_        padding
}

// run is a helper's goroutine. It tells started how pinning went.
func (h *helper[W]) run(started func(error)) {
	unpin, err := h.pool.cpus.pin(h.index)
	defer unpin()
	started(err)
	for h.awaitLoop() {
		h.serve()
	}
}

// pending returns the loop that is published for this helper, unless it has been in it.
func (h *helper[W]) pending() (t *Team[W], word loopWord, ok bool) {
	if t = h.team.Load(); t == nil {
		return nil, 0, false
	}
	word = loopWord(t.word.Load())
	return t, word, int(h.rank.Load()) < word.size() && (word != h.lastWord || t != h.lastTeam)
}

// awaitLoop waits for a loop and enters it. It returns false when the pool stops.
func (h *helper[W]) awaitLoop() bool {
	for s := (spinner{}); !h.pool.stopping.Load(); {
		if t, word, ok := h.pending(); ok {
			if h.enter(t, word) {
				return true
			}
			s = spinner{}
		} else if !s.spin(h.spinLimit(&s)) {
			h.park()
			s = spinner{}
		} else if s.spins%spinsPerYield == 0 {
			yield()
		}
	}
	return false
}

// enter reports whether the loop still stands and has this helper in it. If so, its caller will wait.
func (h *helper[W]) enter(t *Team[W], word loopWord) bool {
	h.state.Store(running)
	// Teams change only between loops, so what is read between two sights of one word holds for that loop.
	if h.team.Load() != t || int(h.rank.Load()) >= word.size() || loopWord(t.word.Load()) != word {
		h.leave()
		return false
	}
	h.lastTeam, h.lastWord = t, word
	return true
}

func (h *helper[W]) leave() {
	if h.state.Swap(idle) == awaited {
		h.done.unpark(&h.state)
	}
}

// spinLimit returns how long to spin for a loop: not at all if others need the CPU.
func (h *helper[W]) spinLimit(s *spinner) time.Duration {
	if (s.spins+1)%spinsPerClockRead != 0 {
		return 0 // the spinner will not look at it
	}
	spare := h.pool.spare.Load()
	switch claimed := h.team.Load() != nil; {
	case claimed && spare >= 0:
		return h.pool.spinLimit(spinInFrame)
	case !claimed && spare > 0:
		return h.pool.spinLimit(spinBetweenFrames)
	}
	return 0
}

// park sleeps until a caller wakes the helper. A caller publishes and then reads Team.awake; this
// writes Team.awake and then looks for a loop. So one of the two notices the other.
func (h *helper[W]) park() {
	h.state.Store(parked)
	if t := h.team.Load(); t != nil {
		t.awake.Store(0)
	}
	if _, _, ok := h.pending(); ok || h.pool.stopping.Load() {
		h.state.Store(idle)
		return
	}
	h.work.park(&h.state, parked)
}

func (h *helper[W]) wake() {
	if h.state.Load() == parked && h.state.CompareAndSwap(parked, idle) {
		h.work.unpark(&h.state)
	}
}

// serve takes part in the loop that it has entered.
func (h *helper[W]) serve() {
	t, returned := h.lastTeam, false
	defer func() {
		if !returned {
			value := recover()
			t.fail(newPanic(value))
			if value == nil {
				// The job called runtime.Goexit, which ends this goroutine.
				defer h.pool.stopped.Go(func() { h.run(func(error) {}) })
			}
		}
		h.leave()
	}()
	if t.Observer == nil {
		t.work(h.worker, int(h.rank.Load()))
	} else {
		h.workObserved(t)
	}
	returned = true
}

func (h *helper[W]) workObserved(t *Team[W]) {
	t.Observer.Enter(h.worker)
	defer t.Observer.Leave(h.worker)
	t.work(h.worker, int(h.rank.Load()))
}

// await returns when the helper is out of a loop that has been withdrawn.
func (h *helper[W]) await() {
	for s := (spinner{}); h.state.Load() == running; {
		if !s.spin(h.pool.spinLimit(spinInFrame)) && h.state.CompareAndSwap(running, awaited) {
			h.done.park(&h.state, awaited)
		}
	}
}
