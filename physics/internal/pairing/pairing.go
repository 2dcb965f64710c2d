// Package pairing is the stage that makes a pair of every two parts whose proxies have come to
// overlap, and that may collide. It reads the colliders, empties their set of moved parts, and adds
// to the pairs. The narrow phase finds those that have separated again.
package pairing

import (
	"cmp"

	"github.com/slate/slate"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/state"
)

// Stage is bound to one world's state.
type Stage struct {
	*state.Colliders
	Pairs *state.Pairs

	isNew, isNewSupport func(a, b int32) bool // bound once, since a method value allocates
}

// Init binds the stage.
func (s *Stage) Init(colliders *state.Colliders, pairs *state.Pairs) {
	s.Colliders, s.Pairs, s.isNew, s.isNewSupport = colliders, pairs, s.IsMissing, s.isMissingSupport
}

// Run makes the pairs of the moved parts, up to limit in all, and reports whether none was left
// out. A limit of zero follows the number of parts.
func (s *Stage) Run(f *slate.Frame, limit int) (complete bool) {
	moved := s.Parts.Moved.List(f.Worker().Scratch())
	if len(moved) == 0 {
		return true
	}
	// The last quarter of the limit is kept for standing on the ground, so that nothing falls through it.
	limit = cmp.Or(limit, int(min(16384+40*int64(s.Parts.Count)+1024*int64(s.Parts.Sensors), check.MaxPairs)))
	if s.add(f, moved, s.isNew, limit-limit/4) {
		s.Parts.Moved.Clear()
		if check.Invariants {
			check.Must("pairs", s.Verify(moved))
		}
		return true
	}
	// The parts stay in the set, so the next step tries again.
	s.Broad.InvalidatePairs()
	s.add(f, moved, s.isNewSupport, limit)
	s.Broad.InvalidatePairs()
	return false
}

// add makes the pairs that keep accepts, up to limit in all, and reports whether none was left out.
func (s *Stage) add(f *slate.Frame, moved []int32, keep func(a, b int32) bool, limit int) bool {
	found, full := s.Broad.Pairs(f, moved, keep, max(limit-s.Pairs.Edges.Len(), 0))
	for _, p := range found {
		if !s.Pairs.Add(s.Colliders, p.A, p.B) {
			return false
		}
	}
	return !full
}

// IsMissing reports whether two parts may collide and have no pair.
func (s *Stage) IsMissing(a, b int32) bool { return !s.Pairs.Known.Has(a, b) && s.MayCollide(a, b) }

// isMissingSupport is IsMissing for solid parts of which one is not dynamic.
func (s *Stage) isMissingSupport(a, b int32) bool {
	pa, pb := &s.Parts.All[a], &s.Parts.All[b]
	return !pa.Sensor && !pb.Sensor && s.Bodies.Infos[pa.Body].Kind != s.Bodies.Infos[pb.Body].Kind && s.IsMissing(a, b)
}

// Verify returns an error if any of some parts lacks a pair with one whose proxy it overlaps.
func (s *Stage) Verify(parts []int32) error {
	var r check.Report
	for _, a := range parts {
		s.Broad.Overlap(s.Broad.Box(a), broad.All, func(b int32) bool {
			r.Expect(!s.IsMissing(a, b), "parts that are near have a pair", a)
			return true
		})
	}
	return r.Err()
}
