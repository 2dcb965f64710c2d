package state

import (
	"fmt"

	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/valid"
)

// Scene is the colliders that belong to no character.
type Scene struct {
	Slots []SceneSlot
	Free  []int32 // the last is the next to be used
}

// SceneSlot holds one collider, in the world's frame.
type SceneSlot struct {
	Generation        uint32
	Live              bool
	Current, Previous rigdef.Collider // at the end of this frame, and of the last
}

// Count returns the number of colliders.
func (s *Scene) Count() int { return len(s.Slots) - len(s.Free) }

// Add adds a collider, and returns its slot.
func (s *Scene) Add(c rigdef.Collider) (int32, error) {
	if s.Count() == valid.MaxColliders {
		return None, fmt.Errorf("bones: the scene has its %d colliders: %w", valid.MaxColliders, valid.ErrLimit)
	}
	at := int32(len(s.Slots))
	if last := len(s.Free) - 1; last >= 0 {
		at, s.Free = s.Free[last], s.Free[:last]
	} else {
		s.Slots = append(s.Slots, SceneSlot{})
	}
	c.Node = 0
	s.Slots[at] = SceneSlot{Generation: max(s.Slots[at].Generation+1, 1), Live: true, Current: c, Previous: c}
	return at, nil
}

// Set changes a collider. One of another form is not interpolated from the old.
func (slot *SceneSlot) Set(c rigdef.Collider) {
	c.Node = 0
	if slot.Current = c; c.Shape != slot.Previous.Shape || c.Inside != slot.Previous.Inside {
		slot.Previous = c
	}
}

// Remove frees a slot.
func (s *Scene) Remove(at int32) { s.Slots[at].Live, s.Free = false, append(s.Free, at) }
