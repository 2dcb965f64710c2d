package bones

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// View says what can be seen, so that the system can leave out the rest. The zero View leaves out nothing.
// The chains of a character that is left out keep their shape and ride along.
type View struct {
	_ struct{}

	// Frustum leaves out each character that is wholly outside any of these. A zero HalfSpace is everywhere.
	Frustum [6]HalfSpace

	// Characters placed farther from Eye than these distances are stepped at every second tick, at every fourth,
	// and not at all. Zero is never.
	Eye                           geom.Vec3
	HalfRate, QuarterRate, Cutoff float32
}

// HalfSpace is the points p at which Normal·p + Offset is not negative. Normal may have any length.
type HalfSpace struct {
	_ struct{}

	Normal geom.Vec3
	Offset float32
}

const (
	// checkEvery is the number of frames between checks of one character's distance.
	checkEvery = 8
	// returnShare is how far within a distance a character must come to count as near again, so that it does not flicker.
	returnShare = 0.95
)

func (v *View) check() error {
	return cmp.Or(checkVec("Eye", v.Eye), checkSize("HalfRate", v.HalfRate), checkSize("QuarterRate", v.QuarterRate),
		checkSize("Cutoff", v.Cutoff), v.checkFrustum())
}

func (v *View) checkFrustum() error {
	for i, h := range &v.Frustum {
		if err := cmp.Or(checkVec("Normal", h.Normal), checkRange("Offset", h.Offset, -maxMagnitude*maxMagnitude, maxMagnitude*maxMagnitude)); err != nil {
			return fmt.Errorf("Frustum[%d].%w", i, err)
		}
	}
	return nil
}

func (v *View) hasFrustum() bool { return v.Frustum != [6]HalfSpace{} }

// band returns the interval for a character at pos, or zero if it is beyond the cut-off. It was old before.
func (v *View) band(pos geom.Vec3, old uint8) uint8 {
	distance := pos.Sub(v.Eye).Len()
	beyond := func(limit float32, was bool) bool {
		return limit > 0 && (distance > limit || was && distance > limit*returnShare)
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

// SetView sets what can be seen. Call it whenever the camera moves.
func (s *System) SetView(view View) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := view.check(); err != nil {
		return fmt.Errorf("bones: View.%w", err)
	}
	old := s.view
	s.view = view
	if view.HalfRate != old.HalfRate || view.QuarterRate != old.QuarterRate || view.Cutoff != old.Cutoff {
		s.checkDistances(0, 1)
	}
	if old.hasFrustum() && !view.hasFrustum() {
		for slot := range s.characters {
			s.setOutside(slot, false)
		}
	}
	return nil
}

// SetVisible says whether anyone can see the character, as at first they can. A hidden one is not stepped.
func (s *System) SetVisible(character Character, visible bool) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if c.hidden == visible {
		c.hidden = !visible
		s.queue(int32(character.slot))
	}
	return nil
}

// SetInterval steps the character at every tick (1), every second (2) or every fourth (4), or less often if its distance
// says so. It has no effect on a character that is stepped once a frame.
func (s *System) SetInterval(character Character, ticks int) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if !isInterval(ticks) {
		return fmt.Errorf("bones: the interval is %d, not 1, 2 or 4: %w", ticks, ErrInvalid)
	}
	c.wanted = uint8(ticks)
	s.queue(int32(character.slot))
	return nil
}

func isInterval(ticks int) bool { return ticks == 1 || ticks == 2 || ticks == 4 }

// cull finds the characters whose place in the view has changed.
func (s *System) cull(scratch *arena.Arena) {
	if v := &s.view; v.HalfRate > 0 || v.QuarterRate > 0 || v.Cutoff > 0 {
		s.checkDistances(int(s.frame%checkEvery), checkEvery)
	}
	if s.view.hasFrustum() {
		s.checkFrustum(scratch)
	}
}

func (s *System) checkDistances(first, stride int) {
	for slot := first; slot < len(s.characters); slot += stride {
		c := &s.characters[slot]
		if band := s.view.band(c.Root.Now.Pos, c.band); c.rig != none && band != c.band {
			c.band = band
			s.queue(int32(slot))
		}
	}
}

func (s *System) checkFrustum(scratch *arena.Arena) {
	var lengths [len(s.view.Frustum)]float32
	for i, h := range &s.view.Frustum {
		lengths[i] = h.Normal.Len()
	}
	for slot := range s.characters {
		c := &s.characters[slot]
		if c.rig == none {
			continue
		}
		outside := false
		for i := 0; i < len(lengths) && !outside; i++ {
			h := &s.view.Frustum[i]
			if depth := -(h.Normal.Dot(c.Root.Now.Pos) + h.Offset); depth > 0 {
				if !c.reachKnown {
					c.reach, c.reachKnown = s.reachOf(c, scratch), true
				}
				outside = depth > c.reach*lengths[i]
			}
		}
		s.setOutside(slot, outside)
	}
}

func (s *System) setOutside(slot int, outside bool) {
	if c := &s.characters[slot]; c.outside != outside {
		c.outside = outside
		s.queue(int32(slot))
	}
}

// reachOf returns how far from its placement any bone of the character can get, however its nodes turn.
func (s *System) reachOf(c *character, scratch *arena.Arena) float32 {
	defer scratch.Rewind(scratch.Mark())
	var t tree.Tree
	r := s.viewTree(c, &t)
	type extent struct{ path, size float32 }
	extents := arena.MakeRaw[extent](scratch, len(t.Poses))
	extents[0] = extent{size: lanes.Abs(c.Root.Now.Scale)}
	var reach float32
	for n := 1; n < len(extents); n++ {
		above, pose := extents[t.Parent[n]], &t.Poses[n].Now
		e := extent{above.path + float32(pose.Pos.Len()*above.size), min(lanes.Abs(pose.Scale)*above.size, tree.MaxScale)}
		extents[n], reach = e, max(reach, e.path+float32(r.padding*e.size))
	}
	return reach
}
