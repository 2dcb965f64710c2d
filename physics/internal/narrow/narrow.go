// Package narrow is the stage that finds the manifolds of the active pairs. It reads the colliders
// and writes only to the pairs, each on one worker, so the result does not depend on the workers.
// What follows from a touch that began or ended is left to state.Data.CommitPairs.
//
// Most pairs are not collided at all: a kernel compares eight at a time with their cached poses,
// and those that stay within their RecycleDistance keep what they have. The others are swept along their
// relative motion, and one that will hit gets the manifold of the impact now: a speculative contact, which
// the solver lets close and no more. Last, contacts with internal edges are removed.
package narrow

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/state"
)

// leastShared is the work, in words checked, pairs collided and blocks of triangles, that repays waking another worker.
const leastShared = 128

// Stage is bound to one world's state.
type Stage struct {
	*state.Colliders
	Pairs *state.Pairs

	// Counts is of the last step.
	Counts Counts

	forecast  state.Forecast
	lookahead contact.Lookahead
	changes   []state.PairChanges
	words     []word // for each of changes
	suspects  []suspect

	collideJob, edgeJob func(worker *slate.Worker, lo, hi int)
}

// Counts is the work of the stage.
type Counts struct {
	Collided  int32 // pairs that were stale
	Triangles int32
	Sweeps    int32 // of pairs that moved too far for the contact margin
}

// word is what the stage notes of 64 neighbouring pairs, for itself.
type word struct {
	Counts
	suspects uint64 // may touch an internal edge
}

// Init binds the stage.
func (n *Stage) Init(colliders *state.Colliders, pairs *state.Pairs) {
	n.Colliders, n.Pairs, n.collideJob, n.edgeJob = colliders, pairs, n.collideWords, n.findInternalEdges
}

// Run collides the active pairs that have moved, or are about to. The result lives in the frame's scratch.
// attach runs meanwhile: until it has, the new pairs are not in their bodies' lists.
func (n *Stage) Run(f *slate.Frame, attach func(), forecast state.Forecast) []state.PairChanges {
	scratch := f.Worker().Scratch()
	changes := arena.NewList[state.PairChanges](scratch, 64)
	for i := range n.Pairs.Active.Words {
		changes.Append(state.PairChanges{Word: i})
	}
	n.forecast, n.lookahead = forecast, contact.Lookahead{Dt: forecast.Dt, Slack: forecast.Slack()}
	n.changes, n.words = changes.Items(), arena.Make[word](scratch, changes.Len())
	shared := len(n.changes)+int(n.Counts.Collided+n.Counts.Triangles/lanes.Width) >= leastShared
	f.ForBeside(attach, len(n.changes), parallel.GrainIf(shared, 1), n.collideJob)
	n.Counts = Counts{}
	for i := range n.words {
		c := &n.words[i]
		n.Counts = Counts{n.Counts.Collided + c.Collided, n.Counts.Triangles + c.Triangles, n.Counts.Sweeps + c.Sweeps}
	}
	n.removeInternalEdges(f, shared)
	if check.Invariants {
		check.Must("contacts", n.Verify())
	}
	return n.changes
}

// Verify returns an error if an active pair has a manifold that the solver cannot take.
func (n *Stage) Verify() error {
	var r check.Report
	for id := range n.Pairs.Active.All {
		info := &n.Pairs.Infos[id]
		for i := 0; i < int(info.Count) && !info.Sensor; i++ {
			m := &n.Pairs.ManifoldsOf(info)[i]
			r.Expect(m.Count >= 1 && m.Count <= 4, "a manifold has one to four points", id)
			r.Expect(lanes.Abs(m.Normal.LenSq()-1) < 1e-3 && m.AnchorA.IsFinite(), "a manifold has a unit normal and a place", id)
		}
	}
	return r.Err()
}
