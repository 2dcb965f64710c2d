package collider

import (
	"errors"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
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

// NewSphere checks its arguments and builds what physics.NewSphere documents.
func NewSphere(radius float32) (*Shape, error) {
	if err := checkSize("a sphere's radius", radius); err != nil {
		return nil, err
	}
	return convexShape(shape.NewSphere(radius)), nil
}

// NewBox checks its arguments and builds what physics.NewBox documents.
func NewBox(half geom.Vec3) (*Shape, error) {
	for _, size := range [3]float32{half.X, half.Y, half.Z} {
		if err := checkSize("a box's half extent", size); err != nil {
			return nil, err
		}
	}
	return convexShape(shape.NewBox(half)), nil
}

// NewCapsule checks its arguments and builds what physics.NewCapsule documents.
func NewCapsule(a, b geom.Vec3, radius float32) (*Shape, error) {
	if err := checkSize("a capsule's radius", radius); err != nil {
		return nil, err
	}
	if err := checkPoints("a capsule's end", []geom.Vec3{a, b}); err != nil {
		return nil, err
	}
	return convexShape(shape.NewCapsule(a, b, radius)), nil
}

// NewHull checks its arguments and builds what physics.NewHull documents.
func NewHull(points []geom.Vec3) (*Shape, error) {
	if len(points) > maxHullPoints {
		return nil, fmt.Errorf("physics: a hull of %d points, over %d: %w", len(points), maxHullPoints, check.ErrLimit)
	}
	if err := checkPoints("a hull's point", points); err != nil {
		return nil, err
	}
	c, err := shape.NewHull(points)
	if err != nil {
		return nil, fmt.Errorf("physics: a hull of %d points: %v: %w", len(points), err, check.ErrInvalid)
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

// NewMesh checks its arguments and builds what physics.NewMesh documents.
func NewMesh(vertices []geom.Vec3, triangles [][3]uint32) (*Shape, error) {
	m, err := mesh.New(vertices, triangles)
	if err == nil {
		return meshShape(m), nil
	}
	kind := check.ErrInvalid
	switch {
	case errors.Is(err, mesh.ErrNotFinite):
		return nil, checkPoints("a mesh's vertex", vertices)
	case errors.Is(err, mesh.ErrTooLarge):
		kind = check.ErrLimit
	}
	return nil, fmt.Errorf("physics: a mesh: %v: %w", err, kind)
}

func checkSize(what string, size float32) error {
	switch {
	case !(geom.Vec3{X: size}).IsFinite():
		return fmt.Errorf("physics: %s is %v: %w", what, size, check.ErrNotFinite)
	case size < minShapeSize || size > maxShapeSize:
		return fmt.Errorf("physics: %s is %v, not from %v to %v: %w", what, size, minShapeSize, maxShapeSize, check.ErrInvalid)
	}
	return nil
}

func checkPoints(what string, points []geom.Vec3) error {
	for i, p := range points {
		switch size := p.Abs(); {
		case !p.IsFinite():
			return fmt.Errorf("physics: %s %d is %v: %w", what, i, p, check.ErrNotFinite)
		case max(size.X, size.Y, size.Z) > maxShapeSize:
			return fmt.Errorf("physics: %s %d is %v, beyond %v: %w", what, i, p, maxShapeSize, check.ErrInvalid)
		}
	}
	return nil
}

func convexShape(c *shape.Convex) *Shape { return (&Shape{convex: c}).hashed() }
func meshShape(m *mesh.Mesh) *Shape      { return (&Shape{mesh: m}).hashed() }

// hashed gives s the hash of its content.
func (s *Shape) hashed() *Shape {
	var w wire.Writer
	s.Append(&w)
	s.hash = wire.Hash(0, w.Buf)
	return s
}
