package gjk

import (
	"math/bits"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
)

// vertex is a point of A minus a point of B.
type vertex struct {
	at       double.Vec
	onA, onB geom.Vec3 // each in its own core's coordinates
	a, b     uint8     // their indices in Points, unless the core is curved
	weight   float32   // barycentric, of the simplex's nearest point
}

// simplex is a point, segment, triangle or tetrahedron inside A − B.
type simplex struct {
	v     [4]vertex
	count int
}

func (s *simplex) has(onA, onB geom.Vec3) bool {
	for i := range s.count {
		if s.v[i].onA == onA && s.v[i].onB == onB {
			return true
		}
	}
	return false
}

// nearest is the point of a triangle that is nearest to a target.
type nearest struct {
	toTarget double.Vec
	u, v, w  float32 // the corners' weights
}

// approach shrinks the simplex to the vertices that span its nearest point to
// target, and returns the step from there to target. If the simplex is a
// tetrahedron that holds target, it stays whole and the step is zero.
func (s *simplex) approach(target double.Vec) double.Vec {
	switch s.count {
	case 1:
		s.v[0].weight = 1
		return target.Sub(s.v[0].at)
	case 2:
		step, t := onSegment(target.Sub(s.v[0].at), s.v[1].at.Sub(s.v[0].at))
		s.keep(0, 1, 1, 1-t, t, 0)
		return step
	case 3:
		var n nearest
		n.onTriangle(target, &s.v[0].at, &s.v[1].at, &s.v[2].at)
		s.keep(0, 1, 2, n.u, n.v, n.w)
		return n.toTarget
	}
	return s.approachTetrahedron(target)
}

// opposite lists the face across from each corner of a tetrahedron.
var opposite = [4][3]int{{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}}

func (s *simplex) approachTetrahedron(target double.Vec) double.Vec {
	a, b, c, d := s.v[0].at.Sub(target), s.v[1].at.Sub(target), s.v[2].at.Sub(target), s.v[3].at.Sub(target)
	ab, cd := a.Cross(b), c.Cross(d)
	share := [4]float64{b.Dot(cd), -a.Dot(cd), d.Dot(ab), -c.Dot(ab)}
	whole := share[0] + share[1] + share[2] + share[3]

	// Rounding decides the sign of a flat tetrahedron's volume, so all its faces count.
	flat := whole*whole <= 1e-24*(float64(ab.Dot(ab)*(c.Dot(c)+d.Dot(d)))+float64(cd.Dot(cd)*(a.Dot(a)+b.Dot(b))))
	var beyond uint8
	for i := range share {
		if flat || !(share[i]*whole >= 0) {
			beyond |= 1 << i
		}
	}
	if beyond != 0 {
		return s.nearestFace(target, beyond)
	}
	for i := range share {
		s.v[i].weight = float32(share[i] / whole)
	}
	return double.Vec{}
}

// nearestFace is approach for those of a tetrahedron's faces that are in a mask.
func (s *simplex) nearestFace(target double.Vec, mask uint8) double.Vec {
	var best, n nearest
	face, least := -1, 0.0
	for ; mask != 0; mask &= mask - 1 {
		i := bits.TrailingZeros8(mask)
		f := &opposite[i]
		n.onTriangle(target, &s.v[f[0]].at, &s.v[f[1]].at, &s.v[f[2]].at)
		if d := n.toTarget.Dot(n.toTarget); face < 0 || d < least {
			best, face, least = n, i, d
		}
	}
	f := &opposite[face]
	s.keep(f[0], f[1], f[2], best.u, best.v, best.w)
	return best.toTarget
}

// keep leaves those of the vertices i < j < k that have weight.
func (s *simplex) keep(i, j, k int, u, v, w float32) {
	n := 0
	if !(u <= 0) {
		s.v[0] = s.v[i]
		s.v[0].weight = u
		n++
	}
	if v > 0 {
		s.v[n] = s.v[j]
		s.v[n].weight = v
		n++
	}
	if w > 0 {
		s.v[n] = s.v[k]
		s.v[n].weight = w
		n++
	}
	s.count = n
}

// onSegment returns the step to p from the nearest point of the segment from
// the origin to end, and how far along the segment that point is.
func onSegment(p, end double.Vec) (step double.Vec, t float32) {
	along, length := p.Dot(end), end.Dot(end)
	if along <= 0 {
		return p, 0
	}
	if along >= length {
		return p.Sub(end), 1
	}
	along /= length
	return p.Sub(end.Scale(along)), float32(along)
}

func (n *nearest) onTriangle(target double.Vec, a, b, c *double.Vec) {
	p, ab, ac := target.Sub(*a), b.Sub(*a), c.Sub(*a)
	normal := ab.Cross(ac)
	area := normal.Dot(normal)
	across := p.Cross(normal)
	v, w := -ac.Dot(across), ab.Dot(across)
	u := area - v - w
	thin := area <= 1e-20*ab.Dot(ab)*ac.Dot(ac)
	if u >= 0 && v >= 0 && w >= 0 && !thin {
		inv := 1 / area
		*n = nearest{normal.Scale(p.Dot(normal) * inv), float32(u * inv), float32(v * inv), float32(w * inv)}
		return
	}
	// The nearest point is on a side that the target lies beyond.
	least := -1.0
	if !(w >= 0) || thin {
		step, t := onSegment(p, ab)
		*n, least = nearest{step, 1 - t, t, 0}, step.Dot(step)
	}
	if v < 0 || thin {
		step, t := onSegment(p, ac)
		if d := step.Dot(step); least < 0 || d < least {
			*n, least = nearest{step, 1 - t, 0, t}, d
		}
	}
	if !(u >= 0) || thin {
		step, t := onSegment(p.Sub(ab), ac.Sub(ab))
		if least < 0 || step.Dot(step) < least {
			*n = nearest{step, 0, 1 - t, t}
		}
	}
}
