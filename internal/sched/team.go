package sched

import "sync/atomic"

// A loopWord names a published loop: its serial number, and in the low 16 bits how many workers
// may take part. It is zero between loops.
type loopWord uint64

func (w loopWord) size() int { return int(uint16(w)) }

// An Observer is told, on a helper's thread, when that helper enters and leaves a loop.
type Observer[W any] interface {
	Enter(*W)
	Leave(*W)
}

// A Team is a caller and the helpers that it has claimed. Its methods are for one goroutine at
// a time, and not for its jobs, except [Team.Barrier].
type Team[W any] struct {
	_ padding
	// What the caller publishes for each loop.
	word atomic.Uint64 // a loopWord
	loop loop[W]
	_    padding
	// What seldom changes.
	Observer Observer[W] // or nil; set between loops
	pool     *Pool[W]
	caller   *W
	helpers  []*helper[W]          // helper i has rank i+1
	workers  []*W                  // of helpers
	awake    atomic.Int32          // so many of the first helpers are known not to be parked
	failure  atomic.Pointer[Panic] // the first job of this loop that did not return
	_        padding
	// What the caller writes as it works.
	deque      deque
	serial     uint64 // of the last loop
	simulation simulation
	sought     bool // helpers have been looked for since Open
	_          padding
	barrier    barrier
	_          padding
}

// NewTeam returns a closed team with caller as its worker of rank 0.
func (p *Pool[W]) NewTeam(caller *W) *Team[W] {
	n := len(p.helpers)
	return &Team[W]{pool: p, caller: caller, helpers: make([]*helper[W], 0, n), workers: make([]*W, 0, n)}
}

// Open counts the caller as a busy thread.
func (t *Team[W]) Open() {
	t.sought = false
	t.pool.open++
	t.pool.updateSpare()
}

// Close gives back the helpers and the caller's place.
func (t *Team[W]) Close() {
	for _, h := range t.helpers {
		h.team.Store(nil)
	}
	t.pool.claimed -= len(t.helpers)
	t.helpers, t.workers = t.helpers[:0], t.workers[:0]
	t.pool.open--
	t.pool.updateSpare()
}

// Helpers returns the workers that the team has claimed.
func (t *Team[W]) Helpers() []*W { return t.workers }

// CanClaim reports whether [Team.Claim] might bring the team closer to want helpers.
func (t *Team[W]) CanClaim(want int) bool {
	return len(t.helpers) < min(want, len(t.pool.helpers)) && (!t.sought || t.pool.spare.Load() > 0)
}

// Claim takes free helpers, until the team has want or the machine has no room to run more,
// and returns those that are new.
func (t *Team[W]) Claim(want int) []*W {
	p, had := t.pool, len(t.helpers)
	t.sought = true
	p.updateCapacity()
	for _, h := range p.helpers {
		if len(t.helpers) >= want || p.open+p.claimed >= p.capacity {
			break
		}
		if h.team.Load() == nil {
			t.helpers, t.workers = append(t.helpers, h), append(t.workers, h.worker)
			h.deque.Store(0) // its tag is another team's
			h.rank.Store(int32(len(t.helpers)))
			h.team.Store(t)
			p.claimed++
		}
	}
	t.awake.Store(0)
	p.updateSpare()
	return t.workers[had:]
}

// Usable returns how many helpers, up to want, a loop can have now. That is fewer than the team
// has claimed if other callers have since taken their room on the machine.
func (t *Team[W]) Usable(want int) int {
	return max(min(want, len(t.helpers)+min(int(t.pool.spare.Load()), 0)), 0)
}
