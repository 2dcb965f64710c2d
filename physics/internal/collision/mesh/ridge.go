package mesh

import "github.com/slate/slate/geom"

// flat is a point or direction seen along an edge: x goes out of its face, y along the normal.
type flat struct{ x, y float32 }

func (a flat) dot(b flat) float32   { return float32(a.x*b.x) + float32(a.y*b.y) }
func (a flat) cross(b flat) float32 { return float32(a.x*b.y) - float32(a.y*b.x) }
func (a flat) sub(b flat) flat      { return flat{a.x - b.x, a.y - b.y} }
func (a flat) scale(s float32) flat { return flat{float32(a.x * s), float32(a.y * s)} }

// ridge is an edge over which the surface turns away.
type ridge struct {
	from, along  geom.Vec3 // along is a unit vector
	side, normal geom.Vec3 // its face's
	length, hair float32
	beyond       flat // the neighbour's normal
}

func (r *ridge) set(t *triangle, edge int) {
	r.from, r.side, r.normal, r.hair = t.at[edge], t.sides[edge], t.normal, t.hair
	r.along = r.normal.Cross(r.side)
	r.length = t.at[edge+1].Sub(r.from).Dot(r.along)
	r.beyond = turned(t.bend[edge])
}

// turned returns the normal of the face that comes after a bend.
func turned(bend float32) flat {
	square := float32(bend * bend)
	return flat{bend + bend, 1 - square}.scale(1 / (1 + square))
}

func (r *ridge) see(p geom.Vec3) flat {
	p = p.Sub(r.from)
	return flat{p.Dot(r.side), p.Dot(r.normal)}
}

func (r *ridge) lift(n flat) geom.Vec3 { return r.side.Scale(n.x).AddScaled(r.normal, n.y) }

// spans reports whether a point lies between the planes through the ridge's ends.
func (r *ridge) spans(p geom.Vec3) bool {
	z := p.Sub(r.from).Dot(r.along)
	return z >= -r.hair && z <= r.length+r.hair
}

// faces reports whether a direction lies between the normals on either side.
func (r *ridge) faces(n flat) bool { return n.x >= 0 && r.beyond.cross(n) >= 0 }

// isLent reports whether the neighbour will answer for an edge.
func (s *collision) isLent(t *triangle, edge int, r *ridge) bool {
	return t.lent>>edge&1 != 0 && r.see(s.centroid).dot(r.beyond) > valley+float32(rounding*largest(s.origin))
}

// peaks returns the corners at either end of a triangle's ridges, as bits.
func (t *triangle) peaks() uint8 { return (t.ridges | t.ridges<<1 | t.ridges>>2) & 7 }
