package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// flat is a point or direction seen along an edge: x goes out of its face, y along the normal.
type flat struct{ x, y float32 }

func (a flat) dot(b flat) float32   { return float32(a.x*b.x) + float32(a.y*b.y) }
func (a flat) cross(b flat) float32 { return float32(a.x*b.y) - float32(a.y*b.x) }
func (a flat) scale(s float32) flat { return flat{float32(a.x * s), float32(a.y * s)} }

func (a flat) addScaled(b flat, s float32) flat {
	return flat{a.x + float32(b.x*s), a.y + float32(b.y*s)}
}

// convexEdge is an edge over which the surface turns away.
type convexEdge struct {
	from, along       geom.Vec3 // along is a unit vector
	side, normal      geom.Vec3 // its face's
	length, tolerance float32
	middle, beyond    flat    // the normal halfway to the neighbour's, and the neighbour's
	cos, lean         float32 // of the greatest angle from middle at which a contact is made
	rim, sharp        bool
}

func (s *Collider) setEdge(r *convexEdge, t *triangle, edge int) {
	bend := t.block.bend[edge][t.lane]
	r.from, r.side, r.normal = s.placed.corner[edge].At(t.lane), s.placed.side[edge].normal.At(t.lane), t.normal
	r.along, r.tolerance, r.rim = r.normal.Cross(r.side), s.tolerance(t), bend >= rimBend
	r.length = s.placed.corner[(edge+1)%3].At(t.lane).Sub(r.from).Dot(r.along)
	r.middle = flat{bend, 1}.scale(1 / geom.Sqrt(1+float32(bend*bend)))
	r.beyond = flat{2 * r.middle.x * r.middle.y, float32(r.middle.y*r.middle.y) - float32(r.middle.x*r.middle.x)}
	r.lean = lanes.Min(tolerance.Lean+s.spin, tolerance.MaxLean)
	r.cos = float32(r.middle.y*(1-float32(0.5*r.lean*r.lean))) - float32(r.middle.x*r.lean)
	r.sharp = bend > tolerance.GentleBend
	s.Sharp = s.Sharp || r.sharp
}

// turned returns the normal of the face that comes after a bend.
func turned(bend float32) flat {
	square := float32(bend * bend)
	return flat{bend + bend, 1 - square}.scale(1 / (1 + square))
}

// see returns a direction as seen along the edge, and lift undoes that.
func (r *convexEdge) see(v geom.Vec3) flat  { return flat{v.Dot(r.side), v.Dot(r.normal)} }
func (r *convexEdge) lift(n flat) geom.Vec3 { return r.side.Scale(n.x).AddScaled(r.normal, n.y) }

// spans reports whether a point lies between the planes through the convex edge's ends.
func (r *convexEdge) spans(p geom.Vec3) bool {
	z := p.Sub(r.from).Dot(r.along)
	return z >= -r.tolerance && z <= r.length+r.tolerance
}

// faces reports whether a direction lies between the normals on either side.
func (r *convexEdge) faces(n flat) bool { return n.x >= 0 && r.beyond.cross(n) >= 0 }

// acts reports whether a face of the edge has the eye in front of it.
func (r *convexEdge) acts(eye geom.Vec3) bool {
	at := r.see(eye.Sub(r.from))
	return at.y >= 0 || !r.rim && at.dot(r.beyond) >= 0
}

// cross returns the contact of the core's segment between two points with a convex edge, if they cross. Seen
// along the edge, the segment is a line at distance u·n from the origin, and is nearest at a share −u·run/|run|².
func (s *Collider) cross(r *convexEdge, a, b geom.Vec3) (c contact, ok bool) {
	along := b.Sub(a)
	u, run := r.see(a.Sub(r.from)), r.see(along)
	length := geom.Sqrt(run.dot(run))
	if length < 1e-6 {
		return c, false
	}
	inverse := 1 / length
	tangent := run.scale(inverse)
	n := flat{tangent.y, -tangent.x}
	if n.dot(r.middle) < 0 {
		n = n.scale(-1)
	}
	share := float32(-u.dot(tangent) * inverse)
	move := s.motion.At(a.AddScaled(along, lanes.Min(lanes.Max(share, 0), 1)))
	drift, sep := r.see(move), u.dot(n)-s.core
	time, judged, ok := s.arrival(sep, -drift.dot(n))
	share -= float32(drift.dot(tangent) * inverse * judged)
	if !ok || lanes.Abs(share-0.5) > 0.5+float32(r.tolerance*inverse) || n.dot(r.middle) < r.cos {
		return c, false
	}
	pos := a.AddScaled(along, share)
	if !r.spans(pos.AddScaled(move, judged)) || !r.acts(s.eyeAt(time)) {
		return c, false
	}
	if !r.faces(n) { // it leans on a face
		if r.middle.cross(n) > 0 {
			n = flat{0, 1}
		} else {
			n = r.beyond
		}
		if judged > 0 {
			sep = lanes.Max(-drift.dot(n)*judged, sep)
		}
	}
	return contact{pos: pos, normal: r.lift(n), sep: sep, time: time, atEdge: r.sharp}, true
}
