package collider

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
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
	return hullShape(c)
}

func hullShape(c *shape.Convex) (*Shape, error) {
	// Simplifying may have moved them, and a snapshot must be able to rebuild the hull.
	if err := checkPoints("a hull's vertex", c.Points); err != nil {
		return nil, err
	}
	if err := checkSize("a hull's radius", min(c.Outer, maxShapeSize)); err != nil {
		return nil, err
	}
	return convexShape(c), nil
}

// NewTaperedCylinder checks its arguments and builds what physics.NewTaperedCylinder documents.
func NewTaperedCylinder(half, bottom, top float32) (*Shape, error) {
	if err := cmp.Or(checkSize("a cylinder's half height", half), checkSize("a cylinder's radius", cmp.Or(bottom, top)), checkSize("a cylinder's radius", cmp.Or(top, bottom))); err != nil {
		return nil, err
	}
	return convexShape(shape.NewFrustum(half, lanes.Abs(bottom), lanes.Abs(top))), nil
}

// NewTaperedCapsule checks its arguments and builds what physics.NewTaperedCapsule documents.
func NewTaperedCapsule(half, bottom, top float32) (*Shape, error) {
	if err := cmp.Or(checkSize("a capsule's half height", half), checkSize("a capsule's radius", bottom), checkSize("a capsule's radius", top)); err != nil {
		return nil, err
	}
	if lanes.Abs(bottom-top) > 1.999*half {
		return nil, fmt.Errorf("physics: a capsule has the radii %v and %v and a half height of %v, so one end holds the other: %w", bottom, top, half, check.ErrInvalid)
	}
	return convexShape(shape.NewTaperedCapsule(half, bottom, top)), nil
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
