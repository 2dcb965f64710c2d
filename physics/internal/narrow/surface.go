package narrow

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/material"
	"github.com/slate/slate/physics/internal/tolerance"
)

// setSurfaces gives a pair's new manifolds the materials of their parts or triangles.
func (n *Stage) setSurfaces(s *sweep, found []collide.Manifold) {
	a, b := &s.partA.Material, &s.partB.Material
	for i := range found {
		if s.info.Mesh {
			a = n.MaterialOf(s.partA, found[i].Triangle)
		}
		var surface contact.Surface
		surface.Friction, surface.Restitution = material.Mix(a, b)
		if depth := -found[i].Nearest(); depth > tolerance.MinWedgeDepth {
			surface.Friction *= s.grip(depth)
		}
		if resistance := max(a.RollingResistance, b.RollingResistance); resistance > 0 {
			surface.Rolling = resistance * max(s.partA.RollingRadius(), s.partB.RollingRadius())
		}
		if a.Velocity != (geom.Vec3{}) || b.Velocity != (geom.Vec3{}) {
			surface.Belt = s.bodyB.Rot.Rotate(s.partB.Local.Rot.Rotate(b.Velocity)).Sub(s.bodyA.Rot.Rotate(s.partA.Local.Rot.Rotate(a.Velocity)))
		}
		n.Pairs.Manifolds.All[int(s.info.First)+i].SetSurface(&surface)
	}
}

// grip returns the share of its friction that a contact with scenery keeps at a depth. The force that undoes an overlap
// would otherwise give friction enough to hold a thin part that a blow has wedged between two walls.
func (s *sweep) grip(depth float32) float32 {
	if s.partA.Moves && s.partB.Moves {
		return 1
	}
	inner := s.partA.Inner
	if s.partB.Moves {
		inner = s.partB.Inner
	}
	return min(max(2-depth/max(inner*tolerance.WedgeShare, tolerance.MinWedgeDepth), 0), 1)
}

// keepOneWay drops the manifolds that a one-way part lets through: those that are not on its top, and
// those of a part that is still coming up through it.
func keepOneWay(s *sweep, found []collide.Manifold, at *contact.Pair) []collide.Manifold {
	kept := found[:0]
	for i := range found {
		m := &found[i]
		if s.partA.Stops(at.RotA, m.Normal) && s.partB.Stops(at.RotB, m.Normal.Neg()) && (s.info.Count > 0 || m.Nearest() > -tolerance.ContactMargin) {
			kept = append(kept, *m)
		}
	}
	return kept
}
