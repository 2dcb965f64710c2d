package state

import (
	"fmt"
	"slices"

	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/valid"
)

// Scene is the colliders that belong to no character.
type Scene struct {
	Slots   []SceneSlot
	Free    []int32 // the last is the next to be used
	Changed []int32 // the slots that have changed since the last step, or were moving in it
}

// SceneSlot holds one collider, in the world's frame.
type SceneSlot struct {
	Generation        uint32
	Live, changed     bool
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
	s.Put(at, SceneSlot{Generation: max(s.Slots[at].Generation+1, 1), Live: true, Current: c, Previous: c})
	return at, nil
}

// Put replaces a slot.
func (s *Scene) Put(at int32, slot SceneSlot) {
	if !s.Slots[at].changed {
		s.Changed = append(s.Changed, at)
	}
	slot.changed = true
	s.Slots[at] = slot
}

// Resize sets the number of slots. New ones are zero.
func (s *Scene) Resize(count int) {
	for len(s.Slots) < count {
		s.Slots = append(s.Slots, SceneSlot{})
	}
	s.Slots, s.Changed = s.Slots[:count], slices.DeleteFunc(s.Changed, func(at int32) bool { return int(at) >= count })
}

// Set changes a collider. One of another form is not interpolated from the old.
func (s *Scene) Set(at int32, c rigdef.Collider) {
	slot := s.Slots[at]
	c.Node = 0
	if slot.Current = c; c.Shape != slot.Previous.Shape || c.Inside != slot.Previous.Inside || c.Narrows() != slot.Previous.Narrows() {
		slot.Previous = c
	}
	s.Put(at, slot)
}

// Remove frees a slot.
func (s *Scene) Remove(at int32) {
	s.Put(at, SceneSlot{Generation: s.Slots[at].Generation})
	s.Free = append(s.Free, at)
}

// endFrame makes each collider's present its past. One that was moving has changed again by stopping.
func (s *Scene) endFrame() {
	s.Changed = slices.DeleteFunc(s.Changed, func(at int32) bool {
		slot := &s.Slots[at]
		slot.changed, slot.Previous = slot.Previous != slot.Current, slot.Current
		return !slot.changed
	})
}
