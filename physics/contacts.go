package physics

import (
	"cmp"
	"slices"

	"github.com/slate/slate/geom"
)

// Contact is one point at which a body touches another, or is within a few centimetres of it.
type Contact struct {
	_ struct{}

	Part       int
	Other      Body
	OtherPart  int
	Triangle   int       // of whichever part is a mesh
	Material   int       // the place of that triangle's among its shape's Materials
	Pos        geom.Vec3 // midway between the surfaces
	Normal     geom.Vec3 // from the other body to this one
	Separation float32   // negative where they overlap
	Force      float32   // along Normal, at the end of the last step in which the bodies were awake
}

// Contacts appends a body's points of contact to dst, ordered by the other body. Sensors have none.
func (w *World) Contacts(b Body, dst []Contact) ([]Contact, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	start := len(dst)
	for pair, other := range w.data.Pairs.Edges.Of(id) {
		info := &w.data.Pairs.Infos[pair]
		own, others, sign := &w.data.Parts.All[info.PartB], &w.data.Parts.All[info.PartA], float32(1)
		if others.Body == id {
			own, others, sign = others, own, -1
		}
		w.visitPoints(pair, func(c Contact) {
			c.Part, c.Other, c.OtherPart, c.Normal = int(own.Index), w.bodyHandle(other), int(others.Index), c.Normal.Scale(sign)
			dst = append(dst, c)
		})
	}
	slices.SortStableFunc(dst[start:], func(a, b Contact) int {
		return cmp.Or(cmp.Compare(a.Other.index, b.Other.index), a.Part-b.Part, a.OtherPart-b.OtherPart)
	})
	return dst, nil
}

// visitPoints visits a pair's points, with normals from A to B and no bodies or parts filled in.
func (w *World) visitPoints(pair int32, visit func(Contact)) {
	info, cached := &w.data.Pairs.Infos[pair], &w.data.Pairs.CachedPoses[pair]
	if info.Sensor {
		return
	}
	manifolds := w.data.Pairs.ManifoldsOf(info)
	for i := range manifolds {
		m := &manifolds[i]
		for k := range m.Count {
			pos, sep := m.Point(k, cached, &w.data.Bodies.States[cached.BodyA], &w.data.Bodies.States[cached.BodyB])
			visit(Contact{
				Triangle: int(m.Triangle), Pos: pos, Normal: m.Normal, Separation: sep,
				Force: m.Forces.Normal[k], Material: w.data.ShapeOf(&w.data.Parts.All[info.PartA]).MaterialAt(m.Triangle),
			})
		}
	}
}
