package physics

import (
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collider"
)

// Shape is the geometry of a part. It is immutable, so any number of bodies,
// worlds and goroutines may share it. Its sizes lie between 0.1 mm and 100 km.
type Shape collider.Shape

func (s *Shape) inner() *collider.Shape { return (*collider.Shape)(s) }

func newShape(s *collider.Shape, err error) (*Shape, error) { return (*Shape)(s), err }

// NewSphere returns a sphere about the origin.
func NewSphere(radius float32) (*Shape, error) {
	return newShape(collider.NewSphere(radius))
}

// NewBox returns a box about the origin that reaches half along each axis.
func NewBox(half geom.Vec3) (*Shape, error) {
	return newShape(collider.NewBox(half))
}

// NewCapsule returns the points within radius of the segment from a to b.
func NewCapsule(a, b geom.Vec3, radius float32) (*Shape, error) {
	return newShape(collider.NewCapsule(a, b, radius))
}

// NewHull returns the convex hull of 4 to 1,048,576 points, which must not lie in
// one plane. Duplicate and inner points are harmless, and coplanar faces become
// one. A hull that needs more than 128 vertices keeps the most prominent, and grows
// until it holds every point again: a sphere's radius by a few percent.
func NewHull(points []geom.Vec3) (*Shape, error) {
	return newShape(collider.NewHull(points))
}

// NewCylinder returns a cylinder about the origin, along y. It is truly round.
func NewCylinder(halfHeight, radius float32) (*Shape, error) {
	return NewTaperedCylinder(halfHeight, radius, radius)
}

// NewTaperedCylinder returns the solid between a disc at −halfHeight along y and one at halfHeight. If one radius is zero it is a cone.
func NewTaperedCylinder(halfHeight, bottomRadius, topRadius float32) (*Shape, error) {
	return newShape(collider.NewTaperedCylinder(halfHeight, bottomRadius, topRadius))
}

// NewTaperedCapsule returns the convex hull of a ball at −halfHeight along y and one at halfHeight, neither of which may hold the other.
func NewTaperedCapsule(halfHeight, bottomRadius, topRadius float32) (*Shape, error) {
	return newShape(collider.NewTaperedCapsule(halfHeight, bottomRadius, topRadius))
}

// Scaled returns the shape scaled along its own axes, by factors whose sizes are from 0.001 to 1000. A negative one mirrors it,
// and it stays solid from the same side. A mesh or height field shares its data with the original, and so costs no time or
// memory. Round shapes must stay round: a cylinder needs one size for x and z, and spheres and capsules one for all three.
func (s *Shape) Scaled(scale geom.Vec3) (*Shape, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	return newShape(s.inner().Scaled(scale))
}

// MarshalBinary returns the shape as it was built, for LoadShape in this release or any later one.
func (s *Shape) MarshalBinary() ([]byte, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	return s.inner().Marshal(nil), nil
}

// LoadShape returns the shape that was marshalled. A mesh or a hull loads several times faster than it is built.
// Bytes that are damaged or do not make a sound shape are an ErrInvalid.
func LoadShape(data []byte) (*Shape, error) { return newShape(collider.Unmarshal(data)) }

func (s *Shape) check() error {
	if s == nil || *s == (Shape{}) {
		return fmt.Errorf("physics: the Shape is nil, or not from a constructor: %w", ErrInvalid)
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
	w.data.Shapes.Retain(s.inner())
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
	if !w.data.Shapes.Release(s.inner()) {
		return fmt.Errorf("physics: the shape is not retained: %w", ErrInvalid)
	}
	return nil
}
