package level

import (
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
)

// maxConcaveCorners bounds the time to clip a polygon's ears, which grows with the square of their number.
const maxConcaveCorners = 2048

// A polygon is the working memory for cutting faces into triangles.
type polygon struct {
	normal  geom.Vec3
	corners []corner
}

type corner struct {
	vertex uint32
	at     geom.Vec3 // from the first corner
}

// triangulate appends triangles that cover a simple polygon, by clipping its ears (Meisters, 1975).
func (p *polygon) triangulate(dst [][3]uint32, vertices []geom.Vec3, indices []uint32) ([][3]uint32, error) {
	if len(indices) == 3 {
		return append(dst, [3]uint32(indices)), nil
	}
	p.corners, p.normal = p.corners[:0], geom.Vec3{}
	for _, i := range indices {
		p.corners = append(p.corners, corner{i, vertices[i].Sub(vertices[indices[0]])})
	}
	p.corners = slices.CompactFunc(p.corners, func(a, b corner) bool { return a.at == b.at })
	if last := len(p.corners) - 1; p.corners[last].at == (geom.Vec3{}) {
		p.corners = p.corners[:last]
	}
	for i := 2; i < len(p.corners); i++ {
		p.normal = p.normal.Add(p.corners[i-1].at.Cross(p.corners[i].at))
	}
	p.normal = p.normal.Normalize()
	if !p.convex() {
		if len(p.corners) > maxConcaveCorners {
			return nil, fmt.Errorf("a concave face has %d corners, more than %d; triangulate it: %w", len(indices), maxConcaveCorners, ErrLimit)
		}
		dst = p.clipEars(dst)
	}
	for i := 2; i < len(p.corners); i++ {
		dst = append(dst, [3]uint32{p.corners[0].vertex, p.corners[i-1].vertex, p.corners[i].vertex})
	}
	return dst, nil
}

// area returns twice the triangle's, negative if it faces away from the polygon.
func (p *polygon) area(a, b, c geom.Vec3) float32 { return b.Sub(a).Cross(c.Sub(a)).Dot(p.normal) }

// around returns corner i between its neighbours.
func (p *polygon) around(i int) (a, b, c corner) {
	n := len(p.corners)
	return p.corners[(i+n-1)%n], p.corners[i], p.corners[(i+1)%n]
}

func (p *polygon) convex() bool {
	for i := range p.corners {
		if a, b, c := p.around(i); p.area(a.at, b.at, c.at) < 0 {
			return false
		}
	}
	return true
}

// clipEars leaves three corners, or more of a polygon that crosses itself and has run out of ears.
func (p *polygon) clipEars(dst [][3]uint32) [][3]uint32 {
	for i, misses := 0, 0; len(p.corners) > 3 && misses < len(p.corners); i = (i + 1) % len(p.corners) {
		a, b, c := p.around(i)
		if misses++; p.isEar(a.at, b.at, c.at) {
			dst = append(dst, [3]uint32{a.vertex, b.vertex, c.vertex})
			p.corners, misses = slices.Delete(p.corners, i, i+1), 0
		}
	}
	return dst
}

func (p *polygon) isEar(a, b, c geom.Vec3) bool {
	return p.area(a, b, c) > 0 && !slices.ContainsFunc(p.corners, func(q corner) bool {
		return q.at != a && q.at != b && q.at != c && p.area(c, a, q.at) >= 0 && p.area(a, b, q.at) >= 0 && p.area(b, c, q.at) >= 0
	})
}
