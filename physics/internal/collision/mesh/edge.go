package mesh

import "github.com/slate/slate/geom"

// flat is a point or direction seen along an edge: x goes out of its face, y along the normal.
type flat struct{ x, y float32 }

func (a flat) dot(b flat) float32   { return float32(a.x*b.x) + float32(a.y*b.y) }
func (a flat) cross(b flat) float32 { return float32(a.x*b.y) - float32(a.y*b.x) }
func (a flat) sub(b flat) flat      { return flat{a.x - b.x, a.y - b.y} }
func (a flat) scale(s float32) flat { return flat{float32(a.x * s), float32(a.y * s)} }

// convex edge is an edge over which the surface turns away.
type convexEdge struct {
	from, along              geom.Vec3 // along is a unit vector
	side, normal             geom.Vec3 // its face's
	length, featureTolerance float32
	beyond                   flat // the neighbour's normal
}

func (r *convexEdge) set(t *triangle, edge int) {
	r.from, r.side, r.normal, r.featureTolerance = t.at[edge], t.sides[edge], t.normal, t.featureTolerance
	r.along = r.normal.Cross(r.side)
	r.length = t.at[edge+1].Sub(r.from).Dot(r.along)
	r.beyond = turned(t.bend[edge])
}

// turned returns the normal of the face that comes after a bend.
func turned(bend float32) flat {
	square := float32(bend * bend)
	return flat{bend + bend, 1 - square}.scale(1 / (1 + square))
}

func (r *convexEdge) see(p geom.Vec3) flat {
	p = p.Sub(r.from)
	return flat{p.Dot(r.side), p.Dot(r.normal)}
}

func (r *convexEdge) lift(n flat) geom.Vec3 { return r.side.Scale(n.x).AddScaled(r.normal, n.y) }

// spans reports whether a point lies between the planes through the convex edge's ends.
func (r *convexEdge) spans(p geom.Vec3) bool {
	z := p.Sub(r.from).Dot(r.along)
	return z >= -r.featureTolerance && z <= r.length+r.featureTolerance
}

// faces reports whether a direction lies between the normals on either side.
func (r *convexEdge) faces(n flat) bool { return n.x >= 0 && r.beyond.cross(n) >= 0 }

// isLent reports whether the neighbour will answer for an edge.
func (s *collision) isLent(t *triangle, edge int, r *convexEdge) bool {
	return t.lent>>edge&1 != 0 && r.see(s.centroid).dot(r.beyond) > valley+float32(rounding*largest(s.origin))
}

// peaks returns the corners at either end of a triangle's convex, as bits.
func (t *triangle) peaks() uint8 { return (t.convex | t.convex<<1 | t.convex>>2) & 7 }
