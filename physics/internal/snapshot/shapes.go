package snapshot

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// putShapes writes whether the shapes follow and, if so, each with its hash and length, so that a world that
// knows it need not build it.
func putShapes(w *wire.Writer, table *state.ShapeTable, withShapes bool) {
	if w.Bool(withShapes); !withShapes {
		return
	}
	shapes := slices.Collect(table.All)
	for s := range table.All {
		if s.Base() != nil {
			shapes = append(shapes, s.Base())
		}
	}
	// Scaled surfaces come after their bases.
	scaled := func(s *collider.Shape) int {
		if s.Base() != nil {
			return 1
		}
		return 0
	}
	slices.SortFunc(shapes, func(a, b *collider.Shape) int { return cmp.Or(scaled(a)-scaled(b), cmp.Compare(a.Hash(), b.Hash())) })
	shapes = slices.CompactFunc(shapes, func(a, b *collider.Shape) bool { return a.Hash() == b.Hash() })
	w.U32(uint32(len(shapes)))
	for _, s := range shapes {
		w.U64(s.Hash())
		w.Bool(table.IsRetained(s))
		w.U32(0)
		start := len(w.Buf)
		s.Append(w)
		binary.LittleEndian.PutUint32(w.Buf[start-4:], uint32(len(w.Buf)-start))
	}
}

func (m *image) readShapes(r *wire.Reader) {
	if m.hasShapes = r.Bool(); !m.hasShapes {
		return
	}
	for n := r.Count(16); n > 0 && r.Err == nil; n-- {
		hash, retained, content := r.U64(), r.Bool(), wire.Reader{Buf: r.Bytes(r.Count(1))}
		if m.world == nil {
			continue
		}
		s := m.findShape(hash)
		if s == nil {
			if s = collider.Read(&content, m.findShape); content.End() != nil {
				r.Fail(content.Err)
				return
			}
			m.include(s)
		}
		if retained {
			m.retained = append(m.retained, s)
		}
	}
}

func (m *image) include(s *collider.Shape) {
	if m.included == nil {
		m.included = map[uint64]*collider.Shape{}
	}
	m.included[s.Hash()] = s
}

// findShape returns the world's or the image's shape with a hash, or nil.
func (m *image) findShape(hash uint64) *collider.Shape {
	if n := len(m.shapes); n > 0 && m.shapes[n-1].Hash() == hash {
		return m.shapes[n-1] // neighbours often share one
	}
	if s := m.world.Shapes.Find(hash); s != nil {
		return s
	}
	return m.included[hash]
}

// notePartShape finds the shape of the next part.
func (m *image) notePartShape(r *record.Part) (*collider.Shape, error) {
	s := m.findShape(r.Shape.Value())
	if s == nil {
		s = m.capsuleOf(r.Body)
	}
	if s == nil || s.Hash() != r.Shape.Value() {
		return nil, fmt.Errorf("shape %016x is unknown: Retain it, or use SaveAll", r.Shape.Value())
	}
	m.shapes = append(m.shapes, s)
	return s, nil
}
