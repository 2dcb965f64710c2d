package narrow

import (
	"testing"

	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
)

func TestAManifoldIsFoundRecycledAndLost(t *testing.T) {
	w := statetest.New(t)
	ground, cube := w.Cube(state.Static, 0, 0, 0), w.Cube(state.Dynamic, 0, 1, 0)
	w.Pairs.Add(&w.Colliders, ground, cube)
	var n Stage
	n.Init(&w.Colliders, &w.Pairs)
	moveTo := func(y float32) state.PairChanges {
		w.Bodies.States[cube].Center.Y = y
		changes := n.Run(w.Frame, nil, state.Forecast{Dt: statetest.Dt})
		w.Pairs.Release(w.CommitPairs(w.Frame.Worker().Scratch(), changes))
		w.OK(n.Verify())
		return changes[0]
	}
	info, cached := &w.Pairs.Infos[1], &w.Pairs.CachedPoses[1]
	if c := moveTo(1); c.Recounted != 1<<1 || info.Count != 1 || w.Pairs.ManifoldsOf(info)[0].Count != 4 {
		t.Fatalf("flush cubes gave %+v and %d manifolds", c, info.Count)
	}
	if c := moveTo(1.001); c.Recounted != 0 || cached.Offset.Y != 1 {
		t.Errorf("a move of 1 mm gave %+v, and the cached offset %v", c, cached.Offset)
	}
	if c := moveTo(1.1); c.Recounted != 1<<1 || info.Count != 0 {
		t.Errorf("a move of 10 cm gave %+v and %d manifolds", c, info.Count)
	}
}
