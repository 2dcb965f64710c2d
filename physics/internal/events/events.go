// Package events is the stage that logs hits, and completes the events about pairs on the workers.
// It reads the colliders and the pairs, and writes only the log and the foreseen touches that come to nothing.
package events

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/state"
)

// leastShared is the fewest events or foreseen touches that repay waking another worker.
const leastShared = 192

// Stage is bound to one world's state.
type Stage struct {
	pairs *state.Pairs
	log   *state.Events

	undescribed      []state.Event
	changes          []state.PairChanges
	job, withdrawJob func(worker *slate.Worker, lo, hi int)
}

// Init binds the stage.
func (s *Stage) Init(colliders *state.Colliders, pairs *state.Pairs, log *state.Events) {
	s.pairs, s.log = pairs, log
	s.job = func(_ *slate.Worker, lo, hi int) { state.Describe(s.undescribed[lo:hi], colliders, pairs) }
	s.withdrawJob = func(_ *slate.Worker, lo, hi int) { pairs.Withdraw(s.changes[lo:hi]) }
}

// WithdrawTouches finds the foreseen touches that have not pushed, for state.Data.ConfirmTouches.
func (s *Stage) WithdrawTouches(f *slate.Frame, changes []state.PairChanges) {
	foreseen := 0
	for i := range changes {
		foreseen += bits.OnesCount64(changes[i].Foreseen)
	}
	s.changes = changes
	f.For(len(changes), parallel.GrainIf(foreseen >= leastShared, 8), s.withdrawJob)
}

// LogHits logs, in order, the pairs in which the solver found a hit: those lanes of the blocks that are in hits.
func (s *Stage) LogHits(f *slate.Frame, blocks []body.Lanes, hits []uint8) {
	struck := &s.pairs.Struck
	for block, lanes := range hits {
		for lane := range ids.Bits(0, uint64(lanes)) {
			struck.Add(blocks[block].Pair[lane])
		}
	}
	from := len(s.log.All)
	for i := range struck.Words {
		for id := range ids.Bits(i*64, struck.Word(i)&s.pairs.Touching.Word(i)) { // all touch, unless a body has left the bounds
			s.log.LogPair(state.Hit, id)
		}
	}
	struck.Clear()
	s.DescribeSince(f, from)
}

// DescribeSince completes the events from a place in the log on.
func (s *Stage) DescribeSince(f *slate.Frame, from int) {
	s.undescribed = s.log.All[from:]
	f.For(len(s.undescribed), parallel.GrainIf(len(s.undescribed) >= leastShared, 32), s.job)
	if check.Invariants {
		check.Must("events", s.Verify())
	}
}

// Verify returns an error if an event is still undescribed.
func (s *Stage) Verify() error {
	var r check.Report
	for i := range s.log.All {
		r.Expect(s.log.All[i].A.Index != 0, "an event names a body", int32(i))
	}
	return r.Err()
}
