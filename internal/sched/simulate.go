package sched

import (
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/slate/slate/internal/clock"
)

var errSimulated = errors.New("slate: Config.Simulate is set")

// timeSlice is the time from which a range may have been interrupted, which is worth a system call to find out.
const timeSlice = 20 * time.Microsecond

// A simulation plays a loop on one thread, as a discrete-event simulation of [Team.work]: each
// worker has a clock of its own, and the one that is furthest behind takes the next range.
type simulation struct {
	players []player // those that have not finished
	longest time.Duration
	offCPU  time.Duration // for how long the thread had not run, at the last look
}

type player struct {
	rank    int
	victims int // the deques that it has found empty, its own first
	busy    time.Duration
}

// Simulated returns how long the busiest worker was at work in the last loop of a [Simulated] team.
func (t *Team[W]) Simulated() time.Duration { return t.simulation.longest }

func (t *Team[W]) simulate(l loop[W], task func()) {
	s, size := &t.simulation, int(l.size)
	l.tag, s.players, s.longest = 1, s.players[:0], 0
	for rank := range size {
		t.dequeOf(rank).Store(0)
		s.players = append(s.players, player{rank: rank})
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	s.offCPU = clock.Now() - clock.Thread()
	if task != nil {
		start := clock.Now()
		task()
		s.players[0].busy = s.since(start)
	}
	for len(s.players) > 0 {
		next := 0
		for i := range s.players {
			if s.players[i].busy < s.players[next].busy {
				next = i
			}
		}
		p := &s.players[next]
		lo, hi := t.takeFor(p, &l)
		if lo == hi {
			s.longest = p.busy // the last to finish is the busiest
			s.players = slices.Delete(s.players, next, next+1)
			continue
		}
		w := t.caller
		if p.rank > 0 {
			w = t.workers[p.rank-1]
		}
		start := clock.Now()
		l.call(w, lo, hi)
		p.busy += s.since(start)
	}
}

// since returns for how long the thread has run. Another's turn on this CPU would else count once in full, not spread over the workers.
func (s *simulation) since(start time.Duration) time.Duration {
	took := clock.Now() - start
	if took > timeSlice {
		before := s.offCPU
		s.offCPU = clock.Now() - clock.Thread()
		took = min(max(took-(s.offCPU-before), 0), took)
	}
	return took
}

// takeFor returns the next grains of a player, or none if all have been taken.
func (t *Team[W]) takeFor(p *player, l *loop[W]) (lo, hi int) {
	for size := int(l.size); p.victims < size; p.victims++ {
		if rank := (p.rank + p.victims) % size; p.victims == 0 {
			lo, hi = t.dequeOf(rank).takeFront(l.rangeOf(rank), l.size)
		} else {
			lo, hi = t.dequeOf(rank).takeBack(l.rangeOf(rank), l.size)
		}
		if lo < hi {
			break
		}
	}
	return lo, hi
}
