package state

import "github.com/slate/slate/physics/internal/collision/collider"

// ShapeTable numbers the shapes that a world uses or was told to retain, since parts, being
// outside the Go heap, cannot point to them. Shapes of equal content share a number.
type ShapeTable struct {
	slots  []shapeSlot
	free   []int32
	byHash map[uint64]int32
}

type shapeSlot struct {
	shape          *collider.Shape
	uses, retained int
	counted        int // the uses that Verify has found; zero outside it
}

// At returns the shape with a number.
func (t *ShapeTable) At(slot int32) *collider.Shape { return t.slots[slot].shape }

// Find returns the shape with a hash, or nil.
func (t *ShapeTable) Find(hash uint64) *collider.Shape {
	if slot, ok := t.byHash[hash]; ok {
		return t.At(slot)
	}
	return nil
}

// Used yields the shapes that parts have, in no fixed order.
func (t *ShapeTable) Used(yield func(*collider.Shape) bool) {
	for _, slot := range t.slots {
		if slot.uses > 0 && !yield(slot.shape) {
			return
		}
	}
}

// Use counts one more part with a shape, and returns the shape's number.
func (t *ShapeTable) Use(s *collider.Shape) int32 {
	slot := t.slot(s)
	t.count(slot, 1, 0)
	return slot
}

// Unuse undoes one Use.
func (t *ShapeTable) Unuse(slot int32) { t.count(slot, -1, 0) }

// Retain keeps a shape in the table until Release.
func (t *ShapeTable) Retain(s *collider.Shape) { t.count(t.slot(s), 0, 1) }

// Release undoes one Retain, and reports whether there was one.
func (t *ShapeTable) Release(s *collider.Shape) bool {
	slot, ok := t.byHash[s.Hash()]
	if ok = ok && t.slots[slot].retained > 0; ok {
		t.count(slot, 0, -1)
	}
	return ok
}

// slot returns the number of a shape, giving it one if need be.
func (t *ShapeTable) slot(s *collider.Shape) int32 {
	slot, ok := t.byHash[s.Hash()]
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
	t.slots[slot].shape, t.byHash[s.Hash()] = s, slot
	return slot
}

// count changes how often a shape is used and retained, and forgets it once it is neither.
func (t *ShapeTable) count(slot int32, uses, retained int) {
	s := &t.slots[slot]
	s.uses, s.retained = s.uses+uses, s.retained+retained
	if s.uses == 0 && s.retained == 0 {
		delete(t.byHash, s.shape.Hash())
		s.shape, t.free = nil, append(t.free, slot)
	}
}
