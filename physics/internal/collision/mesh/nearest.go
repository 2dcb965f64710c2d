package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Nearest is where a shape is nearest to a surface, or deepest in it.
type Nearest struct {
	Pos, Normal geom.Vec3 // on the surface, and the way from it or out of it
	Sep         float32   // negative where they overlap
	Triangle    int32
	corners     [3]geom.Vec3
}

// Separation returns where a shape at a pose in the mesh's coordinates is nearest, on either side, unless that is
// beyond within. One that overlaps the mesh has its way out to the front.
func (m *Mesh) Separation(c *shape.Convex, pose *geom.Transform, within float32) (best Nearest, ok bool) {
	// The search widens, so that it tries few triangles that are much farther than the nearest.
	const first, growth = 1.0 / 1024, 3
	outside := pose.Pos.Max(m.Bounds.Min).Min(m.Bounds.Max).Sub(pose.Pos).Len()
	for margin := float32(first * m.size); !ok; margin *= growth {
		reach := lanes.Min(outside+margin, within)
		if best, ok = m.nearestWithin(c, pose, reach); reach == within {
			break
		}
	}
	if ok && best.Sep < 0 {
		m.wayOut(c, pose, &best)
	}
	return best, ok
}

// nearestWithin gives a triangle that the shape overlaps the depth along its normal, and prefers the least of those.
func (m *Mesh) nearestWithin(c *shape.Convex, pose *geom.Transform, reach float32) (best Nearest, ok bool) {
	p := probe{origin: pose.Pos, reach: reach, horizon: reach}
	p.basis.Set(pose.Rot)
	center, half := coreBox(c)
	p.enclose(center, half, c.Radius)
	m.visit(&p, func(number int32, corners [3]geom.Vec3) bool {
		d := sweep.Distance(&shape.Core{Kind: shape.Triangle, Points: corners[:]}, &unmoved, &c.Core, pose)
		n := Nearest{d.OnA, d.Normal, d.Distance, number, corners}
		if d.Distance == 0 {
			n.Normal = corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize()
			n.Sep = lanes.Min(pose.Apply(c.Farthest(pose.Rot.Unrotate(n.Normal).Neg())).Sub(corners[0]).Dot(n.Normal)-c.Radius, 0)
		}
		better := n.Sep < best.Sep
		if n.Sep < 0 && best.Sep < 0 {
			better = n.Sep > best.Sep
		}
		if d.Distance <= reach && (!ok || better || n.Sep == best.Sep && number < best.Triangle) {
			best, ok = n, true
			p.reach = lanes.Max(n.Sep, 0) + tolerance.CastSkin
			p.horizon = p.reach
		}
		return true
	})
	return best, ok
}

// wayOut replaces an overlap with the deepest contact that a step would find, which knows of edges and corners too.
// A graze may leave all of those just clear, and then their normals are tried on the triangle.
//
//go:noinline
func (m *Mesh) wayOut(c *shape.Convex, pose *geom.Transform, best *Nearest) {
	var s Collider
	s.Query = Query{Shape: c, MeshPose: unmoved, Pose: *pose, Reach: tolerance.Touch, History: History{Sunk: far}}
	s.Collide(m)
	deepest := float32(0)
	for i := range s.Manifolds() {
		found := &s.manifolds[i]
		if q := found.Deepest(); q.Sep < deepest {
			deepest, *best = q.Sep, Nearest{q.Pos.AddScaled(found.Normal, -Lift(q.Sep)), found.Normal, q.Sep, found.Triangle, best.corners}
		}
	}
	for i := 0; i < s.found && deepest == 0; i++ {
		n := s.manifolds[i].Normal
		top := max(best.corners[0].Dot(n), best.corners[1].Dot(n), best.corners[2].Dot(n))
		if sep := pose.Apply(c.Farthest(pose.Rot.Unrotate(n).Neg())).Dot(n) - c.Radius - top; sep > best.Sep {
			best.Normal, best.Sep = n, lanes.Min(sep, 0)
		}
	}
}
