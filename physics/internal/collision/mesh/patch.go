package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/tolerance"
)

// MaxManifolds is the most manifolds between a mesh and one shape. If there are
// more normals than that, the deepest are kept.
const MaxManifolds = 6

// Contacts is room for what Collide finds.
type Contacts struct {
	Manifolds [MaxManifolds]collide.Manifold
	// Rims has, for each manifold that may come from where the mesh ends, the normal of
	// the face there. It is zero for the others.
	Rims [MaxManifolds]geom.Vec3
}

// patch gathers contacts of about one normal. Their positions are on the shape's core.
type patch struct {
	normal   geom.Vec3 // the deepest contact's
	rim      geom.Vec3 // as in Contacts
	deepest  float32
	triangle int32
	count    int32
	points   [8]collide.Point
}

type patches struct {
	count int
	list  [MaxManifolds]patch
}

// add puts a contact with a triangle in the patch that has its normal.
func (ps *patches) add(t *triangle, pos, normal geom.Vec3, sep float32) {
	p := ps.find(normal, sep)
	if p == nil {
		return
	}
	if p.count == 0 || sep < p.deepest {
		p.normal, p.deepest, p.triangle = normal, sep, t.number
		if p.rim = (geom.Vec3{}); normal != t.normal && min(t.across[0], t.across[1], t.across[2]) == noNeighbour {
			p.rim = t.normal
		}
	}
	for i := range p.points[:p.count] {
		if q := &p.points[i]; q.Pos.Sub(pos).LenSq() < tolerance.SamePoint*tolerance.SamePoint {
			if sep < q.Sep {
				q.Pos, q.Sep = pos, sep
			}
			return
		}
	}
	if int(p.count) == len(p.points) {
		p.reduce()
	}
	p.points[p.count] = collide.Point{Pos: pos, Sep: sep}
	p.count++
}

// find returns the patch for a contact, or nil if all are taken by deeper ones.
func (ps *patches) find(normal geom.Vec3, sep float32) *patch {
	shallowest := &ps.list[0]
	for i := range ps.count {
		p := &ps.list[i]
		if p.normal.Dot(normal) > tolerance.SameNormal {
			return p
		}
		if p.deepest > shallowest.deepest {
			shallowest = p
		}
	}
	if ps.count < len(ps.list) {
		ps.count++
		return &ps.list[ps.count-1]
	}
	if sep >= shallowest.deepest {
		return nil
	}
	shallowest.count = 0
	return shallowest
}

// write turns the patches into manifolds, in the coordinates where theirs are turned
// by rot and lie at pos, and counts them.
func (ps *patches) write(rot geom.Quat, pos geom.Vec3, radius float32, out *Contacts) int {
	for i := range ps.count {
		p, m := &ps.list[i], &out.Manifolds[i]
		p.reduce()
		m.Count = int32(copy(m.Points[:], p.points[:p.count]))
		m.Normal, m.Triangle = rot.Rotate(p.normal), p.triangle
		if out.Rims[i] = p.rim; p.rim != (geom.Vec3{}) {
			out.Rims[i] = rot.Rotate(p.rim)
		}
		for k := range m.Points[:m.Count] {
			q := &m.Points[k]
			q.Pos = rot.Rotate(q.Pos).AddScaled(m.Normal, -(radius + float32(0.5*q.Sep))).Add(pos)
		}
	}
	return ps.count
}
