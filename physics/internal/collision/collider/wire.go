package collider

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// The kinds of shape, as snapshots number them.
const (
	wireSphere = iota
	wireCapsule
	wireBox
	wireHull
	wireMesh
	wireKinds
)

// Append writes the arguments from which a shape's constructor rebuilds it.
func (s *Shape) Append(w *wire.Writer) {
	switch c := s.convex; {
	case c == nil:
		w.U32(wireMesh)
		s.mesh.Append(w)
	case c.Kind == shape.Sphere:
		w.U32(wireSphere)
		w.F32(c.Radius)
	case c.Kind == shape.Capsule:
		w.U32(wireCapsule)
		w.Vec3(c.Points[0])
		w.Vec3(c.Points[1])
		w.F32(c.Radius)
	case c.Kind == shape.Box:
		w.U32(wireBox)
		w.Vec3(c.Half)
	default:
		w.U32(wireHull)
		w.U32(uint32(len(c.Points)))
		for _, p := range c.Points {
			w.Vec3(p)
		}
	}
}

// Read reads what Append wrote. If that fails it returns nil, and r has the error.
func Read(r *wire.Reader) *Shape {
	var s *Shape
	var err error
	switch r.Below(wireKinds) {
	case wireSphere:
		s, err = NewSphere(r.Finite())
	case wireCapsule:
		s, err = NewCapsule(r.Vec3(), r.Vec3(), r.Finite())
	case wireBox:
		s, err = NewBox(r.Vec3())
	case wireHull:
		points := make([]geom.Vec3, r.Below(shape.MaxVertices+1))
		for i := range points {
			points[i] = r.Vec3()
		}
		s, err = NewHull(points)
	case wireMesh:
		if m := mesh.Read(r); m != nil {
			s = meshShape(m)
		}
	}
	if err != nil {
		r.Fail(err)
	}
	if r.Err != nil {
		return nil
	}
	return s
}
