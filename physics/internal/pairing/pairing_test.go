package pairing

import (
	"testing"

	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/state/statetest"
)

func TestNearPartsGetOnePairUnlessBothAreStatic(t *testing.T) {
	w := statetest.New(t)
	parts := []int32{w.Cube(state.Static, 0, 0, 0), w.Cube(state.Static, 0, -1, 0), w.Cube(state.Dynamic, 0, 1, 0), w.Cube(state.Dynamic, 9, 0, 0)}
	var s Stage
	s.Init(&w.Colliders, &w.Pairs, w.RemovePair)
	if s.Verify(parts) == nil {
		t.Error("Verify misses that there are no pairs yet")
	}
	complete := s.Run(w.Frame, state.Forecast{}, 0)
	if s.Attach(); !complete || w.Pairs.Edges.Len() != 1 || !w.Pairs.Known.Has(parts[0], parts[2]) || w.Parts.Moved.Count() != 0 {
		t.Errorf("there are %d pairs, and %d parts are still to search", w.Pairs.Edges.Len(), w.Parts.Moved.Count())
	}
	w.OK(s.Verify(parts))
}

func TestTheGroundKeepsItsPairsAtTheLimit(t *testing.T) {
	w := statetest.New(t)
	for range 6 {
		w.Cube(state.Dynamic, 0, 1, 0)
	}
	ground, above := w.Cube(state.Static, 9, 0, 0), w.Cube(state.Dynamic, 9, 1, 0)
	var s Stage
	s.Init(&w.Colliders, &w.Pairs, w.RemovePair)
	if s.Run(w.Frame, state.Forecast{}, 8) || w.Pairs.Edges.Len() > 8 || !w.Pairs.Known.Has(ground, above) {
		t.Errorf("there are %d pairs; the ground has its own: %v", w.Pairs.Edges.Len(), w.Pairs.Known.Has(ground, above))
	}
}
