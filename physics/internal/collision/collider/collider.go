// Package collider holds the geometry of a part, convex or not, under the hash of its content.
// It checks what users give the constructors, and sends each query to the right kind of shape.
package collider

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/material"
)

// Shape is a convex shape, or a surface: a mesh or a height field. It is immutable.
type Shape struct {
	convex *shape.Convex // or
	mesh   *mesh.Mesh
	hash   uint64
	*detail
}

// detail is what a surface has besides its triangles.
type detail struct {
	twoSided  bool
	materials []material.Material
	base      *Shape // of a scaled one
	scale     geom.Vec3
}

// Convex returns the convex shape, or nil for a mesh.
func (s *Shape) Convex() *shape.Convex { return s.convex }

// Mesh returns the surface, or nil for a convex shape.
func (s *Shape) Mesh() *mesh.Mesh { return s.mesh }

// Hash returns the hash of the shape's content, by which snapshots name it.
func (s *Shape) Hash() uint64 { return s.hash }

// BoundsAt returns a box around the shape at a pose.
func (s *Shape) BoundsAt(pose *geom.Transform) geom.Bounds {
	if s.mesh != nil {
		return s.mesh.BoundsAt(pose)
	}
	return s.convex.BoundsAt(pose)
}

// Ray casts a ray in the shape's coordinates.
func (s *Shape) Ray(from, move geom.Vec3, limit float32) (hit mesh.Hit, ok bool) {
	if s.mesh != nil {
		return s.mesh.Ray(from, move, limit)
	}
	hit.Hit, ok = sweep.Ray(s.convex, from, move, limit)
	return hit, ok
}

// Cast moves a convex shape against s, in s's coordinates.
func (s *Shape) Cast(moving *shape.Convex, start *geom.Transform, move geom.Vec3, limit float32) (hit mesh.Hit, ok bool) {
	if s.mesh != nil {
		return s.mesh.Cast(moving, start, move, limit)
	}
	hit.Hit, ok = sweep.Cast(&s.convex.Core, &geom.Transform{Rot: geom.Identity()}, &moving.Core, start, move, limit)
	return hit, ok
}

// Overlap tests a convex shape at a pose in s's coordinates.
func (s *Shape) Overlap(other *shape.Convex, pose *geom.Transform) (triangle int32, ok bool) {
	if s.mesh != nil {
		return s.mesh.Overlap(other, pose)
	}
	return 0, sweep.Overlap(&s.convex.Core, &geom.Transform{Rot: geom.Identity()}, &other.Core, pose)
}

// IsSphere reports whether the shape is a sphere.
func (s *Shape) IsSphere() bool { return s.convex != nil && s.convex.Kind == shape.Sphere }
