package physics

import (
	"errors"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
)

const (
	// minShapeSize and maxShapeSize bound a shape's dimensions, in metres. Between
	// them its mass and inertia are far from the ends of a float's range.
	minShapeSize = 1e-4
	maxShapeSize = 1e5

	// maxHullPoints bounds the time that NewHull takes, to a second or two.
	maxHullPoints = 1 << 20
)

// Shape is the geometry of a part. It is immutable, so any number of bodies,
// worlds and goroutines may share it. Its sizes lie between 0.1 mm and 100 km.
type Shape struct {
	convex *shape.Convex // or
	mesh   *mesh.Mesh
	hash   uint64
}

// NewSphere returns a sphere about the origin.
func NewSphere(radius float32) (*Shape, error) {
	if err := checkSize("a sphere's radius", radius); err != nil {
		return nil, err
	}
	return convexShape(shape.NewSphere(radius)), nil
}

// NewBox returns a box about the origin that reaches half along each axis.
func NewBox(half geom.Vec3) (*Shape, error) {
	for _, size := range [3]float32{half.X, half.Y, half.Z} {
		if err := checkSize("a box's half extent", size); err != nil {
			return nil, err
		}
	}
	return convexShape(shape.NewBox(half)), nil
}

// NewCapsule returns the points within radius of the segment from a to b.
func NewCapsule(a, b geom.Vec3, radius float32) (*Shape, error) {
	if err := checkSize("a capsule's radius", radius); err != nil {
		return nil, err
	}
	if err := checkPoints("a capsule's end", []geom.Vec3{a, b}); err != nil {
		return nil, err
	}
	return convexShape(shape.NewCapsule(a, b, radius)), nil
}

// NewHull returns the convex hull of 4 to 1,048,576 points, which must not lie in
// one plane. Duplicate and inner points are harmless, and coplanar faces become
// one. A hull that needs more than 128 vertices keeps the most prominent, and grows
// until it holds every point again: a sphere's radius by a few percent.
func NewHull(points []geom.Vec3) (*Shape, error) {
	if len(points) > maxHullPoints {
		return nil, fmt.Errorf("physics: a hull of %d points, over %d: %w", len(points), maxHullPoints, ErrLimit)
	}
	if err := checkPoints("a hull's point", points); err != nil {
		return nil, err
	}
	c, err := shape.NewHull(points)
	if err != nil {
		return nil, fmt.Errorf("physics: a hull of %d points: %v: %w", len(points), err, ErrInvalid)
	}
	// Simplifying may have moved them, and a snapshot must be able to rebuild the hull.
	if err := checkPoints("a hull's vertex", c.Points); err != nil {
		return nil, err
	}
	if err := checkSize("a hull's radius", min(c.Outer, maxShapeSize)); err != nil {
		return nil, err
	}
	return convexShape(c), nil
}

// NewMesh returns a surface of triangles, for static and kinematic bodies. Each
// faces the side from which its corners run counter-clockwise, and stops nothing
// that comes from behind. Triangles without area are dropped, and the others keep
// their numbers. There may be up to 16,777,216.
func NewMesh(vertices []geom.Vec3, triangles [][3]uint32) (*Shape, error) {
	m, err := mesh.New(vertices, triangles)
	if err == nil {
		return meshShape(m), nil
	}
	kind := ErrInvalid
	switch {
	case errors.Is(err, mesh.ErrNotFinite):
		return nil, checkPoints("a mesh's vertex", vertices)
	case errors.Is(err, mesh.ErrTooLarge):
		kind = ErrLimit
	}
	return nil, fmt.Errorf("physics: a mesh: %v: %w", err, kind)
}

func checkSize(what string, size float32) error {
	switch {
	case !(geom.Vec3{X: size}).IsFinite():
		return fmt.Errorf("physics: %s is %v: %w", what, size, ErrNotFinite)
	case size < minShapeSize || size > maxShapeSize:
		return fmt.Errorf("physics: %s is %v, not from %v to %v: %w", what, size, minShapeSize, maxShapeSize, ErrInvalid)
	}
	return nil
}

func checkPoints(what string, points []geom.Vec3) error {
	for i, p := range points {
		switch size := p.Abs(); {
		case !p.IsFinite():
			return fmt.Errorf("physics: %s %d is %v: %w", what, i, p, ErrNotFinite)
		case max(size.X, size.Y, size.Z) > maxShapeSize:
			return fmt.Errorf("physics: %s %d is %v, beyond %v: %w", what, i, p, maxShapeSize, ErrInvalid)
		}
	}
	return nil
}

func convexShape(c *shape.Convex) *Shape { return (&Shape{convex: c}).named() }
func meshShape(m *mesh.Mesh) *Shape      { return (&Shape{mesh: m}).named() }

// named gives s the hash of its content.
func (s *Shape) named() *Shape {
	var w wire.Writer
	appendShape(&w, s)
	s.hash = wire.Hash(0, w.Buf)
	return s
}

// The kinds of shape, as snapshots number them.
const (
	wireSphere = iota
	wireCapsule
	wireBox
	wireHull
	wireMesh
	wireKinds
)

// appendShape writes the arguments from which a shape's constructor rebuilds it.
func appendShape(w *wire.Writer, s *Shape) {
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

// readShape reads what appendShape wrote. If that fails it returns nil, and r has the error.
func readShape(r *wire.Reader) *Shape {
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
