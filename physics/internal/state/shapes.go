package state

import "github.com/slate/slate/physics/internal/collision/collider"

// ShapeTable numbers the shapes that a world uses or was told to retain, since parts, being
// outside the Go heap, cannot point to them. Shapes of equal content share a number.
type ShapeTable struct {
	slots  []shapeSlot
	free   []int32
	byHash map[uint64]int32

	// Dropped, unless it is nil, is called with each shape that the table forgets.
	Dropped func(*collider.Shape)
}

type shapeSlot struct {
	shape          *collider.Shape
	uses, retained int
	adopted        bool // the last snapshot with shapes had it retained
	counted        int  // the uses that Verify has found; zero outside it
}

func (s *shapeSlot) isHeld() bool { return s.uses > 0 || s.retained > 0 || s.adopted }

// At returns the shape with a number.
func (t *ShapeTable) At(slot int32) *collider.Shape { return t.slots[slot].shape }

// Find returns the shape with a hash, or nil.
func (t *ShapeTable) Find(hash uint64) *collider.Shape {
	if slot, ok := t.byHash[hash]; ok {
		return t.At(slot)
	}
	return nil
}

// All yields the shapes, in no fixed order.
func (t *ShapeTable) All(yield func(*collider.Shape) bool) {
	for _, slot := range t.slots {
		if slot.shape != nil && !yield(slot.shape) {
			return
		}
	}
}

// IsRetained reports whether a shape of the table stays while no part has it.
func (t *ShapeTable) IsRetained(s *collider.Shape) bool {
	slot := &t.slots[t.byHash[s.Hash()]]
	return slot.retained > 0 || slot.adopted
}

// Adopt keeps the shapes that another world retained, in place of those of the last call.
func (t *ShapeTable) Adopt(shapes []*collider.Shape) {
	for i := range t.slots {
		t.slots[i].adopted = false
	}
	for _, s := range shapes {
		slot := t.slot(s)
		t.slots[slot].adopted = true
	}
	for i := range t.slots {
		if t.slots[i].shape != nil {
			t.count(int32(i), 0, 0)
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

// Release undoes one Retain and any adoption, and reports whether there was either.
func (t *ShapeTable) Release(s *collider.Shape) bool {
	slot, ok := t.byHash[s.Hash()]
	if ok = ok && t.IsRetained(s); ok {
		t.slots[slot].adopted = false
		t.count(slot, 0, -min(t.slots[slot].retained, 1))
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
	if !s.isHeld() {
		if t.Dropped != nil {
			t.Dropped(s.shape)
		}
		delete(t.byHash, s.shape.Hash())
		s.shape, t.free = nil, append(t.free, slot)
	}
}
