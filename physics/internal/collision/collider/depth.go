package collider

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Separation returns where a convex shape, at a pose in s's coordinates, is nearest to s or deepest in it,
// unless they are farther apart than within.
func (s *Shape) Separation(other *shape.Convex, pose *geom.Transform, within float32) (near mesh.Nearest, ok bool) {
	if s.mesh != nil {
		return s.mesh.Separation(other, pose, within)
	}
	origin := geom.Transform{Rot: geom.Identity()}
	c := sweep.Distance(&s.convex.Core, &origin, &other.Core, pose)
	if near = (mesh.Nearest{Pos: c.OnA, Normal: c.Normal, Sep: c.Distance}); c.Distance > tolerance.CastSkin {
		return near, c.Distance <= within
	}
	return s.penetration(other, pose, near), c.Distance <= within
}

// penetration improves on what is known of two convex shapes that touch.
//
//go:noinline
func (s *Shape) penetration(other *shape.Convex, pose *geom.Transform, near mesh.Nearest) mesh.Nearest {
	jobs := [1]collide.Job{{A: s.convex, B: other, PoseA: geom.Transform{Rot: geom.Identity()}, PoseB: *pose}}
	collide.Pairs(jobs[:], tolerance.ContactMargin)
	if m := &jobs[0].Manifold; m.Count > 0 {
		q := m.Deepest()
		return mesh.Nearest{Pos: q.Pos.AddScaled(m.Normal, -0.5*q.Sep), Normal: m.Normal, Sep: q.Sep}
	}
	return near
}

// Point is a sphere without a radius.
var Point = shape.NewSphere(0)
