package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/physics/internal/graph"
)

// apartSet holds the pairs of bodies that do not collide.
type apartSet struct {
	keys    graph.Keys  // once for IgnorePair, and once for each joint without Collide
	ignored graph.Edges // those of IgnorePair
}

// IgnorePair stops two bodies from colliding with and sensing each other, or lets them again.
func (w *World) IgnorePair(a, b Body, ignore bool) error {
	x, err := w.lockBody(a)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	y, err := w.bodyIndex(b)
	if err != nil {
		return err
	}
	if x == y {
		return fmt.Errorf("physics: a body cannot be paired with itself: %w", ErrInvalid)
	}
	s := &w.apart
	switch edge := s.find(w.lighter(x, y)); {
	case ignore && edge == 0:
		if s.ignored.Len() >= maxCount {
			return fmt.Errorf("physics: there are %d ignored pairs already: %w", maxCount, ErrLimit)
		}
		if err := cmp.Or(s.ignored.Reserve(w.store, s.ignored.Len()+2), s.keys.Reserve(w.store, s.keys.Len()+1)); err != nil {
			return memoryError("an ignored pair", err)
		}
		s.ignore(s.ignored.Live.Free(), x, y)
		w.partBodies(x, y)
	case !ignore && edge != 0:
		s.unignore(edge)
		w.searchAgain(x, y)
	}
	return nil
}

// find returns the edge by which IgnorePair keeps two bodies apart, or 0.
func (s *apartSet) find(a, b int32) int32 {
	if s.keys.Has(a, b) {
		for edge, other := range s.ignored.Of(a) {
			if other == b {
				return edge
			}
		}
	}
	return 0
}

func (s *apartSet) ignore(edge, a, b int32) {
	s.ignored.Link(edge, min(a, b), max(a, b))
	s.keys.Add(a, b)
}

func (s *apartSet) unignore(edge int32) {
	s.keys.Remove(s.ignored.Bodies(edge))
	s.ignored.Unlink(edge)
}

// lighter returns, of two bodies, the one likely to have fewer pairs: not the ground.
func (w *World) lighter(a, b int32) (one, other int32) {
	if w.bodies.states[a].Extent < w.bodies.states[b].Extent {
		return a, b
	}
	return b, a
}

// partBodies removes the pairs between two bodies that were just set apart.
func (w *World) partBodies(a, b int32) {
	a, b = w.lighter(a, b)
	for _, other := range w.pairs.edges.Of(a) {
		if other == b {
			w.wakeSleepers(a, b)
			w.reviewPairs(a)
			return
		}
	}
}

// searchAgain has the next step look for pairs between two bodies that may now collide.
func (w *World) searchAgain(a, b int32) {
	a, _ = w.lighter(a, b)
	for p := w.bodies.infos[a].firstPart; p != 0; p = w.parts.all[p].next {
		w.parts.moved.Add(p)
	}
	w.broad.Forget()
}
