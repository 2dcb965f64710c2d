// Package sched owns a runtime's threads: their CPUs, their spinning and parking, and the fork
// and join of a parallel loop. It knows nothing of scratch memory or traces. The type parameter
// W is the runtime's own record of a worker, which jobs are handed.
//
// A [Pool] holds the helper threads. Each frame has a [Team], which claims helpers and keeps them
// until the frame ends. They stay resident, spinning on one word of the team:
//
//	caller                              each helper
//	write the loop; publish the word    see the word
//	                                    mark itself running; check that the word still stands
//	run its own range, then steal       run its own range, then steal
//	withdraw the word                   mark itself idle
//	wait until no helper is running
//
// Either the helper sees the word withdrawn or the caller sees the helper running, so nobody reads
// a loop that is being replaced, and a helper that is late is not waited for. The caller makes two
// stores whatever the size of the team. Each helper writes only its own cache line, unless it steals.
package sched

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// padding keeps what follows off the cache lines of what precedes, and off the line that is
// fetched along with them.
type padding [128]byte

// A Mode says how a pool's helpers run.
type Mode uint8

const (
	// Fitted uses no more helpers than the machine can run at once.
	Fitted Mode = iota
	// Oversubscribed uses them all, and none spins.
	Oversubscribed
	// Simulated starts no thread: the caller does each helper's work in turn. See [Team.Simulated].
	Simulated
)

// A Pool is the threads of workers 1 and up. Its owner serializes the calls that change who has
// them: [Team.Open], [Team.Claim], [Team.Close], [Pool.Claimed] and [Pool.Stop].
type Pool[W any] struct {
	_        padding
	cpus     *Assignment
	helpers  []*helper[W]
	mode     Mode
	stopping atomic.Bool
	_        padding
	spare    atomic.Int32 // capacity less open and claimed; zero if there are no helpers
	_        padding
	capacity int // threads that can run at once
	open     int // teams
	claimed  int // helpers
	stopped  sync.WaitGroup
}

// Start starts a thread for each of helpers, which are workers 1 and up of cpus, and returns when
// all have tried to pin themselves.
func Start[W any](cpus *Assignment, helpers []*W, mode Mode) *Pool[W] {
	p := &Pool[W]{cpus: cpus, mode: mode}
	if len(helpers) == 0 {
		return p
	}
	p.updateCapacity()
	var started sync.WaitGroup
	for i, worker := range helpers {
		h := &helper[W]{pool: p, index: i + 1, worker: worker, work: newParker(), done: newParker()}
		p.helpers = append(p.helpers, h)
		if mode == Simulated {
			h.pinErr = errSimulated
			continue
		}
		started.Add(1)
		p.stopped.Go(func() {
			h.run(func(err error) {
				h.pinErr = err
				started.Done()
			})
		})
	}
	started.Wait()
	p.updateSpare()
	return p
}

// PinError returns why a worker, from 1 up, is not pinned, or nil if it is.
func (p *Pool[W]) PinError(worker int) error { return p.helpers[worker-1].pinErr }

// Claimed returns the number of helpers that belong to a team.
func (p *Pool[W]) Claimed() int { return p.claimed }

// Stop ends the threads. No team may be open.
func (p *Pool[W]) Stop() {
	p.stopping.Store(true)
	for _, h := range p.helpers {
		h.wake()
	}
	p.stopped.Wait()
}

func (p *Pool[W]) updateCapacity() {
	if p.capacity = 1 << 30; p.mode == Fitted {
		p.capacity = min(p.cpus.Parallel, runtime.GOMAXPROCS(0))
	}
}

func (p *Pool[W]) updateSpare() {
	if len(p.helpers) > 0 {
		p.spare.Store(int32(p.capacity - p.open - p.claimed))
	}
}
