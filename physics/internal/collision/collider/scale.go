package collider

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// minScale and maxScale bound the size of a factor, so that a scaled normal neither overflows nor vanishes.
const minScale, maxScale = 1e-3, 1e3

// Scaled checks its argument and builds what physics.Shape.Scaled documents. A convex shape is small, and is built anew.
func (s *Shape) Scaled(scale geom.Vec3) (*Shape, error) {
	if s.Base() != nil {
		s, scale = s.base, scale.Mul(s.scale)
	}
	size := scale.Abs()
	if err := cmp.Or(check.Range("the size of the scale's X", size.X, minScale, maxScale), check.Range("the size of the scale's Y", size.Y, minScale, maxScale),
		check.Range("the size of the scale's Z", size.Z, minScale, maxScale)); err != nil {
		return nil, err
	}
	c := s.convex
	switch {
	case scale == (geom.Vec3{X: 1, Y: 1, Z: 1}):
		return s, nil
	case c == nil:
		m := s.mesh.Scaled(scale)
		if err := checkPoints("a corner of the scaled shape's bounds", []geom.Vec3{m.Bounds.Min, m.Bounds.Max}); err != nil {
			return nil, err
		}
		return (&Shape{mesh: m, detail: &detail{twoSided: s.twoSided, materials: s.materials, base: s, scale: scale}}).hashed(), nil
	case c.Kind == shape.Box:
		return NewBox(c.Half.Mul(size))
	case c.Kind == shape.Hull:
		points := make([]geom.Vec3, len(c.Points))
		for i, p := range c.Points {
			points[i] = p.Mul(scale)
		}
		return NewHull(points)
	}
	return scaledRound(c, scale)
}

func scaledRound(c *shape.Convex, scale geom.Vec3) (*Shape, error) {
	size, p := scale.Abs(), c.Profile
	same := func(a, b float32) bool { return lanes.Abs(a-b) <= 1e-4*a }
	flatEnds := c.Kind == shape.Revolved && !p.IsRound()
	switch {
	case !same(size.X, size.Z) || !flatEnds && !same(size.X, size.Y):
		return nil, fmt.Errorf("physics: the scale is %v, which would leave a round shape oval; use a hull: %w", scale, check.ErrInvalid)
	case c.Kind == shape.Sphere:
		return NewSphere(c.Radius * size.X)
	case c.Kind == shape.Capsule:
		return NewCapsule(c.Points[0].Mul(scale), c.Points[1].Mul(scale), c.Radius*size.X)
	}
	build, radii := NewTaperedCapsule, p.Ball
	if flatEnds {
		build, radii = NewTaperedCylinder, p.Disc
	}
	if scale.Y < 0 {
		radii[0], radii[1] = radii[1], radii[0]
	}
	return build(p.Ends[1].Y*size.Y, radii[0]*size.X, radii[1]*size.X)
}

// Base returns the surface that a scaled one shares its data with, or nil.
func (s *Shape) Base() *Shape {
	if s.detail == nil {
		return nil
	}
	return s.base
}

// Scale returns the scale of a surface against its Base, and otherwise ones.
func (s *Shape) Scale() geom.Vec3 {
	if s.Base() == nil {
		return geom.Vec3{X: 1, Y: 1, Z: 1}
	}
	return s.scale
}
