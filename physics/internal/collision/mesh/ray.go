package mesh

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/sweep"
)

// Ray returns where the local point from + t·move, for t from 0 to limit, first
// crosses a triangle from the front. No ray slips between two that share an edge.
func (m *Mesh) Ray(from, move geom.Vec3, limit float32) (Hit, bool) {
	var path bvh.Path
	var room block
	r := ray{from: from, move: move, limit: limit, slack: 2 * rounding * (largest(from) + largest(move) + m.size)}
	r.right, r.up = squareTo(move.Normalize())
	best := miss(limit)
	m.along(&path, geom.Bounds{Min: from, Max: from}, move, limit, func(index int32, _ float32) {
		b := m.block(index, &room)
		for mask := pierce(b, &r); mask != 0; mask &= mask - 1 {
			lane := lowest(mask)
			if t, ok := crossing(b, lane, from, move); ok && best.laterThan(t, b.tag[lane].number()) {
				best = Hit{sweep.Hit{T: t, Normal: b.normal.At(lane)}, b.tag[lane].number()}
				path.Limit, r.limit = t, t
			}
		}
	})
	best.Pos = from.AddScaled(move, best.T)
	return best, best.found()
}

// squareTo completes the unit vector z to a right-handed frame (Duff and others, 2017).
func squareTo(z geom.Vec3) (x, y geom.Vec3) {
	sign := float32(1)
	if z.Z < 0 {
		sign = -1
	}
	k := 1 / (sign + z.Z)
	xk, yk := float32(z.X*k), float32(z.Y*k)
	return geom.Vec3{X: 1 - float32(z.X*xk*sign), Y: -float32(z.Y * xk * sign), Z: -float32(z.X * sign)},
		geom.Vec3{X: -float32(z.Y * xk), Y: sign - float32(z.Y*yk), Z: -z.Y}
}

// ray is the points from + t·move, for t from 0 to limit.
type ray struct {
	from, move geom.Vec3
	right, up  geom.Vec3 // unit vectors that make a right-handed frame with move
	limit      float32
	slack      float32 // covers the rounding of a distance
}

// pierce returns the lanes of a block that a ray may cross from the front: it reaches their planes,
// and their corners go clockwise round it.
func pierce(b *block, r *ray) uint32 {
	if lanes.Asm {
		return pierceAsm(b, r)
	}
	return pierceGo(b, r)
}

func pierceGo(b *block, r *ray) (mask uint32) {
	for i := range lanes.Width {
		n := b.normal.At(i)
		over := r.from.Sub(b.corner[0].At(i)).Dot(n)
		ok := b.tag[i]&isFace != 0 && over+r.slack >= 0 && over+float32(r.move.Dot(n)*r.limit) <= r.slack
		var seen [3]flat
		size := r.slack
		for k := range seen {
			d := b.corner[k].At(i).Sub(r.from)
			seen[k] = flat{d.Dot(r.right), d.Dot(r.up)}
			size = lanes.Max(lanes.Abs(seen[k].y), lanes.Max(lanes.Abs(seen[k].x), size))
		}
		for k := range seen {
			ok = ok && seen[k].cross(seen[(k+1)%3]) <= size*(r.slack*4)
		}
		if ok {
			mask |= 1 << i
		}
	}
	return mask
}

// crossing returns when a ray crosses a triangle from the front. Each edge is judged by
// a volume that the neighbour computes too, with the opposite sign.
func crossing(of *block, lane int, from, move geom.Vec3) (t float32, ok bool) {
	origin, dir := double.From(from), double.From(move)
	a := double.From(of.corner[0].At(lane)).Sub(origin)
	b := double.From(of.corner[1].At(lane)).Sub(origin)
	c := double.From(of.corner[2].At(lane)).Sub(origin)
	if a.Cross(b).Dot(dir) > 0 || b.Cross(c).Dot(dir) > 0 || c.Cross(a).Dot(dir) > 0 {
		return 0, false
	}
	n := b.Sub(a).Cross(c.Sub(a))
	depth, rise := n.Dot(a), n.Dot(dir)
	if depth > 0 || rise >= 0 {
		return 0, false
	}
	return float32(math.Abs(depth / rise)), true
}
