package events

import (
	"testing"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
)

func TestHitsComeOnceForEachPairInOrder(t *testing.T) {
	w := statetest.New(t)
	ground, a, b := w.Cube(state.Static, 0, 0, 0), w.Cube(state.Dynamic, 0, 1, 0), w.Cube(state.Dynamic, 1, 0, 0)
	first, second := w.Touch(ground, a), w.Touch(ground, b)
	var s Stage
	s.Init(&w.Colliders, &w.Pairs, &w.Events)
	if s.Verify() == nil {
		t.Error("Verify misses that the touches are undescribed")
	}
	s.DescribeSince(w.Frame, 0)
	s.LogHits(w.Frame, []body.Lanes{{Pair: lanes.Int{second, first, second}}}, []uint8{0b111})
	hits := w.Events.All[2:]
	if len(hits) != 2 || hits[0].Kind != state.Hit || hits[0].B.Index != a || hits[1].B.Index != b || hits[1].Normal.Y != 1 {
		t.Errorf("the hits are %+v", hits)
	}
}
