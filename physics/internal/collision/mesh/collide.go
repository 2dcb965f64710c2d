package mesh

import (
	"math"
	"math/bits"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Contacts are found feature by feature, not triangle by triangle. The shape's
// corners meet faces. Only convex edges and rims meet its edges, and only peaks its faces,
// each with a normal that lies between those of the faces around. Flat edges and
// valleys make no contacts of their own, so nothing can trip on them.

const (
	// deep is the depth, in metres, beyond which a point behind a face may not have
	// come through it, but have reached round the mesh.
	deep = 0.03
	// valley is how far, in metres, a face goes on under its neighbour in a valley.
	valley = 0.02
	// featureTolerance is the overlap, in metres, of the regions that neighbouring features answer for.
	featureTolerance = 1e-4
)

// collision is the state of one call of Collide. It works in coordinates whose
// origin is the shape's, and whose axes are a polytope's own or else the mesh's.
type collision struct {
	*Mesh
	shape    *shape.Convex
	origin   geom.Vec3   // in the mesh's coordinates
	basis    shape.Basis // from the shape's axes to the mesh's
	polytope bool
	ends     [2]geom.Vec3 // of a sphere's or capsule's core
	centroid geom.Vec3
	reach    float32 // the farthest separation that makes a contact
	gap      float32 // a lower bound of the distance to what was passed over
	patches
}

// triangle is a face in the coordinates of a collision.
type triangle struct {
	*face
	index            int32
	normal           geom.Vec3
	at               [4]geom.Vec3 // the corners, and the first again
	sides            [3]geom.Vec3 // in the plane, out of each edge
	featureTolerance float32      // grown by the rounding of a large triangle
}

// Collide finds the contacts of a convex shape with the mesh, with normals out of the
// mesh. If any is within margin, it writes all within [tolerance.Lookahead] more, merged
// by normal. Otherwise the shape must move by gap, at least, before there is one.
//
// A triangle acts on a shape whose centroid is in front of it.
func (m *Mesh) Collide(c *shape.Convex, meshPose, pose *geom.Transform, margin float32, out *Contacts) (count int, gap float32) {
	var s collision
	s.Mesh, s.shape, s.reach, s.gap = m, c, margin+tolerance.Lookahead, math.MaxFloat32
	s.origin = meshPose.Rot.Unrotate(pose.Pos.Sub(meshPose.Pos))
	p := probe{gaps: endless, reach: s.reach, eye: s.origin}
	if c.Kind != shape.Sphere {
		s.basis.Set(meshPose.Rot.Conj().Mul(pose.Rot))
		s.polytope, s.centroid = c.Kind != shape.Capsule, c.Centroid
		p.eye = s.basis.Rotate(c.Centroid).Add(s.origin)
	}
	if c.Kind == shape.Capsule {
		s.ends[0], s.ends[1] = s.basis.Rotate(c.Points[0]), s.basis.Rotate(c.Points[1])
		s.centroid = s.ends[0].Lerp(s.ends[1], 0.5)
	}
	near := bvh.BoxQuery{Gaps: endless, Box: p.enclose(c, &s.basis, s.origin), Reach: s.reach}
	m.nodes.Near(bvh.AllLanes, &near, func(b int32) bool {
		for mask := cull(&m.blocks[b], &p); mask != 0; mask &= mask - 1 {
			s.meet(b, bits.TrailingZeros32(mask)%lanes.Width)
		}
		return true
	})

	nearest := float32(math.MaxFloat32)
	for i := range s.patches.count {
		nearest = min(nearest, s.list[i].deepest)
	}
	if nearest > margin {
		for i, g := range &p.gaps {
			nearest = min(nearest, min(g, near.Gaps[i]))
		}
		return 0, max(min(nearest, s.gap)-margin, 0)
	}
	rot := meshPose.Rot
	if s.polytope {
		rot = pose.Rot
	}
	return s.write(rot, pose.Pos, c.Radius, out), 0
}

var endless = func() (f lanes.Float) {
	for i := range f {
		f[i] = math.MaxFloat32
	}
	return f
}()

// meet finds the contacts with one triangle of a block.
func (s *collision) meet(b int32, lane int) {
	planes := &s.blocks[b]
	var t triangle
	t.index = s.firsts[b] + int32(lane)
	t.face = &s.faces[t.index]
	t.normal = planes.face.normal.At(lane)
	var span geom.Vec3
	for i := range t.sides {
		t.at[i], t.sides[i] = s.vertices[t.corners[i]].Sub(s.origin), planes.sides[i].normal.At(lane)
		span = span.Add(t.at[i].Abs())
	}
	t.featureTolerance = featureTolerance + float32(rounding/4*(span.X+span.Y+span.Z))
	if !s.polytope {
		t.at[3] = t.at[0]
		s.meetRound(&t)
		return
	}
	t.normal, t.at[0] = s.basis.Unrotate(t.normal), s.basis.Unrotate(t.at[0])
	lowest := s.shape.Support(t.normal.Neg())
	height := s.shape.Points[lowest].Sub(t.at[0]).Dot(t.normal)
	s.passOver(height)
	if height > s.reach {
		return
	}
	t.at[1], t.at[2], t.at[3] = s.basis.Unrotate(t.at[1]), s.basis.Unrotate(t.at[2]), t.at[0]
	for i := range t.sides {
		t.sides[i] = s.basis.Unrotate(t.sides[i])
	}
	s.meetPolytope(&t, lowest)
}

// passOver notes a triangle that lies no nearer than height. If that is within
// reach, whatever is near will be found as a feature, here or on a neighbour.
func (s *collision) passOver(height float32) { s.gap = min(s.gap, max(height, s.reach)) }

// covers reports whether a point at some height over a face is that face's to answer
// for. In a valley it belongs to both faces, and under a convex edge to the nearer of those
// that act on the shape.
func (s *collision) covers(t *triangle, p geom.Vec3, height float32) bool {
	depth := max(-height, 0)
	for i, bend := range &t.bend {
		allowed := t.featureTolerance - float32(bend*depth)
		if bend <= 0 {
			allowed += float32(2 * flatBend * lanes.Abs(height))
		}
		if bend < 0 {
			allowed += valley
		}
		out := p.Sub(t.at[i]).Dot(t.sides[i])
		if out > allowed && (bend <= 0 || out > t.featureTolerance || s.beyond(t, i) > 0) {
			return false
		}
	}
	return true
}

// beyond returns how far the centroid is in front of the neighbour at an edge.
func (s *collision) beyond(t *triangle, edge int) float32 {
	from := s.centroid.Sub(t.at[edge])
	return flat{from.Dot(t.sides[edge]), from.Dot(t.normal)}.dot(turned(t.bend[edge]))
}

// toMesh turns a direction into the mesh's axes.
func (s *collision) toMesh(v geom.Vec3) geom.Vec3 {
	if s.polytope {
		return s.basis.Rotate(v)
	}
	return v
}

// enters returns where the line from one point of the shape to another goes into the mesh.
func (s *collision) enters(from, to geom.Vec3) (share float32, ok bool) {
	hit, ok := s.Ray(s.toMesh(from).Add(s.origin), s.toMesh(to.Sub(from)), 1)
	return hit.T, ok
}

// pressed reports whether a corner of the core, at some height over a face that covers
// it, is to be pushed out by that face. One that lies deep must have come that way.
func (s *collision) pressed(t *triangle, p geom.Vec3, height float32) bool {
	if height >= -deep {
		return true
	}
	share, entered := s.enters(s.centroid, p)
	return entered && s.centroid.Lerp(p, share).Sub(t.at[0]).Dot(t.normal) >= height/2
}
