// Package cull owns the decision of which characters a view leaves out or slows down, and the bounds of their chains. It reads the view and the
// characters' poses, writes their DistanceInterval, OutsideFrustum and Radius, and marks those that change.
package cull

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/geom"
)

// hysteresis is the share of a distance within which a character must come to count as near again, so that one on the
// boundary does not alternate.
const hysteresis = 0.95

// Interval returns the interval for a character at pos, or zero if it is beyond the cut-off. It was old before.
func Interval(v *state.View, pos geom.Vec3, old uint8) uint8 {
	distance := pos.Sub(v.Eye).Len()
	beyond := func(limit float32, was bool) bool {
		return limit > 0 && (distance > limit || was && distance > limit*hysteresis)
	}
	switch {
	case beyond(v.Cutoff, old == 0):
		return 0
	case beyond(v.QuarterRate, old == 0 || old == 4):
		return 4
	case beyond(v.HalfRate, old != 1):
		return 2
	}
	return 1
}

func hasFrustum(v *state.View) bool { return v.Frustum != [6]state.HalfSpace{} }

// SetView replaces the view, and applies at once what a step would not.
func SetView(s *state.State, view *state.View) {
	old := s.View
	s.View = *view
	if view.HalfRate != old.HalfRate || view.QuarterRate != old.QuarterRate || view.Cutoff != old.Cutoff {
		checkDistances(s, 0, 1)
	}
	if hasFrustum(&old) && !hasFrustum(view) {
		for slot := range s.Characters {
			setOutside(s, &s.Characters[slot], false)
		}
	}
}

// Update finds the characters whose place in the view has changed.
func Update(s *state.State, scratch *arena.Arena) {
	if v := &s.View; v.HalfRate > 0 || v.QuarterRate > 0 || v.Cutoff > 0 {
		checkDistances(s, int(s.Frame%state.DistancePeriod), state.DistancePeriod)
	}
	if hasFrustum(&s.View) {
		checkFrustum(s, scratch)
	}
}

func checkDistances(s *state.State, first, stride int) {
	for slot := first; slot < len(s.Characters); slot += stride {
		c := &s.Characters[slot]
		if interval := Interval(&s.View, c.Root.Current.Pos, c.DistanceInterval); c.Rig != state.None && interval != c.DistanceInterval {
			c.DistanceInterval = interval
			s.MarkChanged(c)
		}
	}
}

func checkFrustum(s *state.State, scratch *arena.Arena) {
	var lengths [len(s.View.Frustum)]float32
	for i, h := range &s.View.Frustum {
		lengths[i] = h.Normal.Len()
	}
	for slot := range s.Characters {
		c := &s.Characters[slot]
		if c.Rig == state.None {
			continue
		}
		outside := false
		for i := 0; i < len(lengths) && !outside; i++ {
			h := &s.View.Frustum[i]
			if depth := -(h.Normal.Dot(c.Root.Current.Pos) + h.Offset); depth > 0 {
				measure(s, c, scratch)
				outside = depth > c.Radius*lengths[i]
			}
		}
		setOutside(s, c, outside)
	}
}

func setOutside(s *state.State, c *state.Character, outside bool) {
	if c.OutsideFrustum != outside {
		c.OutsideFrustum = outside
		s.MarkChanged(c)
	}
}
