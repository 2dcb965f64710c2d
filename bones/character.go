package bones

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/bones/internal/cull"
	"github.com/slate/slate/bones/internal/sim"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

// Character is a handle to a character of a System. The zero Character is none.
type Character struct{ slot, generation, tag uint32 }

// ID returns a number that names the character in every system that holds the same state: one that was given the same
// calls, or has restored a snapshot of it. It can be sent to another machine. The zero Character has the ID 0.
func (c Character) ID() uint64 { return uint64(c.generation)<<32 | uint64(c.slot) }

// CharacterByID returns the character that an ID names. Once that is removed, its ID names none.
func (s *System) CharacterByID(id uint64) (Character, error) {
	if err := s.lock(); err != nil {
		return Character{}, err
	}
	defer s.mutex.Unlock()
	h := Character{slot: uint32(id), generation: uint32(id >> 32), tag: s.state.Tag}
	if s.find(h) == nil {
		return Character{}, fmt.Errorf("bones: no character has the ID %#x: %w", id, ErrHandle)
	}
	return h, nil
}

// find returns the character that a handle stands for, or nil.
func (s *System) find(h Character) *state.Character {
	if h.tag == s.state.Tag && h.slot < uint32(len(s.state.Characters)) {
		if c := &s.state.Characters[h.slot]; c.Generation == h.generation && c.Rig != state.None {
			return c
		}
	}
	return nil
}

func unknown(h Character) error { return fmt.Errorf("bones: character %v: %w", h, ErrHandle) }

// lockCharacter locks the system and finds a character, unless it returns an error.
func (s *System) lockCharacter(h Character) (*state.Character, error) {
	if err := s.lock(); err != nil {
		return nil, err
	}
	if c := s.find(h); c != nil {
		return c, nil
	}
	s.mutex.Unlock()
	return nil, unknown(h)
}

// isPlain reports whether a placement is plainly valid, and its rotation of unit length.
func isPlain(x *geom.Transform) bool { return valid.IsNear(x.Pos) && valid.IsUnit(x.Rot) }

func checkPlacement(x *geom.Transform) error {
	if err := cmp.Or(valid.Vec("Pos", x.Pos), valid.Quat("Rot", x.Rot)); err != nil {
		return fmt.Errorf("bones: Transform.%w", err)
	}
	return nil
}

// Add adds a character at rest in the rig's rest pose. To start it in another pose or at another scale,
// follow with SetPose or SetScale, and then Reset.
func (s *System) Add(rig *Rig, placement geom.Transform) (Character, error) {
	if err := s.lock(); err != nil {
		return Character{}, err
	}
	defer s.mutex.Unlock()
	if err := cmp.Or(s.state.Rigs.Check(rig.baked()), checkPlacement(&placement)); err != nil {
		return Character{}, err
	}
	c, err := s.state.Add(rig.baked(), placement)
	if err != nil {
		return Character{}, err
	}
	c.DistanceInterval = cull.Interval(&s.state.View, placement.Pos, 1)
	sim.Rest(&s.state, c, state.None)
	return Character{uint32(c.Slot), c.Generation, s.state.Tag}, nil
}

// Remove removes a character. Its handle is never valid again.
func (s *System) Remove(character Character) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	s.batches.Remove(&s.state, c)
	s.state.Remove(c)
	return nil
}

// Reset puts the character's chains at rest in its present pose and placement.
func (s *System) Reset(character Character) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	sim.Reset(&s.state, c)
	return nil
}

// Teleport places the character, and takes its chains along as they are: with their shape and their velocity.
// They feel neither this move nor any change of pose or placement made since the last step. So when a looping clip
// snaps its root back, call it after SetPose.
func (s *System) Teleport(character Character, placement geom.Transform) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := checkPlacement(&placement); err != nil {
		return err
	}
	sim.Teleport(&s.state, c, placement)
	return nil
}
