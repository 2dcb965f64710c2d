package bones

import (
	"fmt"

	"github.com/slate/slate/bones/internal/cull"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/geom"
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

// SetView sets what can be seen. Call it whenever the camera moves.
func (s *System) SetView(view View) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	v := state.View{Eye: view.Eye, HalfRate: view.HalfRate, QuarterRate: view.QuarterRate, Cutoff: view.Cutoff}
	for i, h := range &view.Frustum {
		v.Frustum[i] = state.HalfSpace{Normal: h.Normal, Offset: h.Offset}
	}
	if err := v.Check(); err != nil {
		return fmt.Errorf("bones: View.%w", err)
	}
	cull.SetView(&s.state, &v)
	return nil
}

// SetVisible says whether anyone can see the character, as at first they can. A hidden one is not stepped.
func (s *System) SetVisible(character Character, visible bool) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if c.Hidden == visible {
		c.Hidden = !visible
		s.state.MarkChanged(c)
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
	if !state.IsInterval(ticks) {
		return fmt.Errorf("bones: the interval is %d, not 1, 2 or 4: %w", ticks, ErrInvalid)
	}
	c.WantedInterval = uint8(ticks)
	s.state.MarkChanged(c)
	return nil
}
