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

// NewMesh returns a surface of triangles, for static and kinematic bodies. Each
// faces the side from which its corners run counter-clockwise, and stops nothing
// that comes from behind. Triangles without area are dropped, and the others keep
// their numbers. There may be up to 16,777,216.
func NewMesh(vertices []geom.Vec3, triangles [][3]uint32) (*Shape, error) {
	return newShape(collider.NewMesh(vertices, triangles))
}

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
