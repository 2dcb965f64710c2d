// Package narrow is the stage that finds the manifolds of the active pairs. It reads the colliders
// and writes only to the pairs, each on one worker, so the result does not depend on the workers.
// What follows from a touch that began or ended is left to state.Data.CommitPairs.
//
// Most pairs are not collided at all: a kernel compares eight at a time with their cached poses,
// and those that have moved less than their RecycleDistance keep what they have.
package narrow

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/state"
)

// leastShared is the work, in words checked and pairs collided, that repays waking another worker.
const leastShared = 128

// Stage is bound to one world's state.
type Stage struct {
	*state.Colliders
	Pairs  *state.Pairs
	Joints *state.Joints

	dt       float32
	changes  []state.PairChanges
	stale    []int32 // for each of changes, how many pairs had moved
	forecast int     // how many had at the last step
	job      func(worker *slate.Worker, lo, hi int)
}

// Init binds the stage.
func (n *Stage) Init(colliders *state.Colliders, pairs *state.Pairs, joints *state.Joints) {
	n.Colliders, n.Pairs, n.Joints, n.job = colliders, pairs, joints, n.collideWords
}

// Run collides the active pairs that have moved, for a step of dt. The result lives in the frame's scratch.
func (n *Stage) Run(f *slate.Frame, dt float32) []state.PairChanges {
	scratch := f.Worker().Scratch()
	changes := arena.NewList[state.PairChanges](scratch, 64)
	for i := range n.Pairs.Active.Words {
		changes.Append(state.PairChanges{Word: i})
	}
	n.dt, n.changes, n.stale = dt, changes.Items(), arena.MakeRaw[int32](scratch, changes.Len())
	grain := 8
	if len(n.changes)+n.forecast < leastShared {
		grain = leastShared
	}
	f.For(len(n.changes), grain, n.job)
	n.forecast = 0
	for _, stale := range n.stale {
		n.forecast += int(stale)
	}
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
