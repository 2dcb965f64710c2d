package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Reduce sets out's normal and points. Of more than four points it keeps one of
// the deepest and those that span the most area with it.
func Reduce(normal geom.Vec3, points []Point, out *Manifold) {
	out.Normal = normal
	if len(points) <= len(out.Points) {
		out.Count = int32(copy(out.Points[:], points))
		return
	}
	var middle geom.Vec3
	deepest := points[0].Sep
	for _, p := range points {
		middle = middle.Add(p.Pos)
		if p.Sep < deepest {
			deepest = p.Sep
		}
	}
	middle = middle.Scale(1 / float32(len(points)))

	// Among equally deep points take a corner: flush faces also meet at the
	// middles of their sides, and those span half the area.
	first, second := points[0], points[0]
	far := float32(-1)
	for _, p := range points {
		if d := p.Pos.Sub(middle).LenSq(); d > far && p.Sep <= deepest+tolerance.SameDepth {
			first, far = p, d
		}
	}
	far = 0
	for _, p := range points {
		if d := p.Pos.Sub(first.Pos).LenSq(); d > far {
			second, far = p, d
		}
	}
	out.Points[0], out.Points[1], out.Count = first, second, 2

	sideways := normal.Cross(second.Pos.Sub(first.Pos))
	left, right := -1, -1
	most := 1e-4 * far // nearer the line than this, a point adds nothing
	least := -most
	for i, p := range points {
		d := p.Pos.Sub(first.Pos).Dot(sideways)
		if d > most {
			left, most = i, d
		}
		if d < least {
			right, least = i, d
		}
	}
	if left < 0 || right < 0 {
		// The line is a side of the patch, so both others come from one half.
		if left = max(left, right); left < 0 {
			return
		}
		right = widest(normal, points, first.Pos, second.Pos, points[left].Pos)
	}
	out.Points[2], out.Count = points[left], 3
	if right >= 0 {
		out.Points[3], out.Count = points[right], 4
	}
}

// widest returns the point that adds the most area beyond side ac or bc of the
// triangle abc, or -1.
func widest(normal geom.Vec3, points []Point, a, b, c geom.Vec3) int {
	area := b.Sub(a).Cross(c.Sub(a)).Dot(normal)
	if area < 0 {
		normal = normal.Neg()
	}
	outAC, outBC := normal.Cross(c.Sub(a)), c.Sub(b).Cross(normal)
	index, most := -1, 1e-3*lanes.Abs(area)
	for i, p := range points {
		if d := max(p.Pos.Sub(c).Dot(outAC), p.Pos.Sub(c).Dot(outBC)); d > most {
			index, most = i, d
		}
	}
	return index
}
