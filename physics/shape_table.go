package physics

import "fmt"

// shapeTable numbers the shapes that a world uses or was told to retain, since parts, being
// outside the Go heap, cannot point to them. Shapes of equal content share a number.
type shapeTable struct {
	slots  []shapeSlot
	free   []int32
	byHash map[uint64]int32
}

type shapeSlot struct {
	shape          *Shape
	uses, retained int
}

func (t *shapeTable) at(slot int32) *Shape { return t.slots[slot].shape }

// slot returns the number of a shape, giving it one if need be.
func (t *shapeTable) slot(s *Shape) int32 {
	slot, ok := t.byHash[s.hash]
	if ok {
		return slot
	}
	if n := len(t.free); n > 0 {
		slot, t.free = t.free[n-1], t.free[:n-1]
	} else {
		slot, t.slots = int32(len(t.slots)), append(t.slots, shapeSlot{})
	}
	if t.byHash == nil {
		t.byHash = map[uint64]int32{}
	}
	t.slots[slot].shape, t.byHash[s.hash] = s, slot
	return slot
}

// count changes how often a shape is used and retained, and forgets it once it is neither.
func (t *shapeTable) count(slot int32, uses, retained int) {
	s := &t.slots[slot]
	s.uses, s.retained = s.uses+uses, s.retained+retained
	if s.uses == 0 && s.retained == 0 {
		delete(t.byHash, s.shape.hash)
		s.shape, t.free = nil, append(t.free, slot)
	}
}

func (s *Shape) check() error {
	if s == nil || s.convex == nil && s.mesh == nil {
		return fmt.Errorf("physics: the Shape is nil, or not from a constructor: %w", ErrInvalid)
	}
	return nil
}

func (s *Shape) checkKind(kind Kind) error {
	if kind == Dynamic && s.mesh != nil {
		return fmt.Errorf("physics: a body with a mesh cannot be dynamic: %w", ErrInvalid)
	}
	return nil
}

// Retain keeps a shape known to the world while no body uses it, so that snapshots that
// name it can be restored. Each call needs its own Release.
func (w *World) Retain(s *Shape) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := s.check(); err != nil {
		return err
	}
	w.shapes.count(w.shapes.slot(s), 0, 1)
	return nil
}

// Release undoes one Retain.
func (w *World) Release(s *Shape) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := s.check(); err != nil {
		return err
	}
	slot, ok := w.shapes.byHash[s.hash]
	if !ok || w.shapes.slots[slot].retained == 0 {
		return fmt.Errorf("physics: the shape is not retained: %w", ErrInvalid)
	}
	w.shapes.count(slot, 0, -1)
	return nil
}
