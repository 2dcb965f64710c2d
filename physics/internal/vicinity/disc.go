package vicinity

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Disc is a cylinder with its axis along x, which is dropped along the y axis. Seen along x it is a
// circle, and it meets what lies between its two sides.
type Disc struct{ Radius, HalfWidth float32 }

// Rest is where a disc comes to lie.
type Rest struct {
	Height float32 // of its centre, or Miss
	Y, Z   float32 // the unit direction from the point that bears it to its axis
}

// DropOnPlane returns the rest on the plane of a triangle that faces up, which is no lower than
// on the triangle, and whether it is borne within that.
func (d Disc) DropOnPlane(t *Triangle) (rest Rest, within bool) {
	n, c := t.Normal, &t.Corners
	across := geom.Sqrt(float32(n.Y*n.Y) + float32(n.Z*n.Z))
	rest = Rest{(n.Dot(c[0]) + float32(d.Radius*across) + float32(d.HalfWidth*lanes.Abs(n.X))) / n.Y, n.Y / across, n.Z / across}
	x, z := d.HalfWidth, float32(-d.Radius*rest.Z)
	if n.X > 0 {
		x = -x
	}
	inside := func(a, b geom.Vec3) bool { return float32((b.Z-a.Z)*(x-a.X)) >= float32((b.X-a.X)*(z-a.Z)) }
	return rest, inside(c[0], c[1]) && inside(c[1], c[2]) && inside(c[2], c[0])
}

// DropOnEdges returns the rest on the outline of what lies between the disc's sides of a triangle.
func (d Disc) DropOnEdges(t *Triangle) Rest {
	beyond := func(a, b, c, limit float32) bool {
		return a > limit && b > limit && c > limit || a < -limit && b < -limit && c < -limit
	}
	if c := &t.Corners; beyond(c[0].X, c[1].X, c[2].X, d.HalfWidth) || beyond(c[0].Z, c[1].Z, c[2].Z, d.Radius) {
		return Rest{Height: Miss}
	}
	var rooms [2][6]geom.Vec3
	outline := clip(rooms[1][:0], clip(rooms[0][:0], t.Corners[:], 1, d.HalfWidth), -1, d.HalfWidth)
	rest := Rest{Height: Miss}
	for i, a := range outline {
		b := next(outline, i)
		if a.X, b.X = 0, 0; beyond(a.Z, b.Z, b.Z, d.Radius) {
			continue
		}
		if height, point := DropOnSegment(a, b.Sub(a), 0, 0, d.Radius); height > rest.Height {
			rest = Rest{height, (height - point.Y) / d.Radius, -point.Z / d.Radius}
		}
	}
	return rest
}

func next(polygon []geom.Vec3, i int) geom.Vec3 {
	if i+1 == len(polygon) {
		return polygon[0]
	}
	return polygon[i+1]
}

// clip appends to dst the part of a polygon where side·x ≤ limit (Sutherland and Hodgman, 1974).
func clip(dst, polygon []geom.Vec3, side, limit float32) []geom.Vec3 {
	for i, a := range polygon {
		b := next(polygon, i)
		overA, overB := float32(side*a.X)-limit, float32(side*b.X)-limit
		if overA <= 0 {
			dst = append(dst, a)
		}
		if (overA <= 0) != (overB <= 0) {
			dst = append(dst, a.Lerp(b, overA/(overA-overB)))
		}
	}
	return dst
}

// DropOnRod returns the rest on a rod. The height over its balls is concave where they are met, and
// is continued outside that by how far they are missed, so a ternary search finds the highest.
func (d Disc) DropOnRod(o *Obstacle) Rest {
	const missed = -1e4
	on := func(s float32) (rank float32, rest Rest) {
		center := o.From.AddScaled(o.Run, s)
		aside := lanes.Max(lanes.Abs(center.X)-d.HalfWidth, 0)
		ahead := lanes.Max(lanes.Abs(center.Z)-d.Radius, 0)
		if miss := geom.Sqrt(float32(aside*aside)+float32(ahead*ahead)) - o.Radius; miss >= 0 {
			return missed * (1 + miss), Rest{Height: Miss}
		}
		reach := d.Radius + geom.Sqrt(lanes.Max(float32(o.Radius*o.Radius)-float32(aside*aside), 0))
		rise := geom.Sqrt(lanes.Max(float32(reach*reach)-float32(center.Z*center.Z), 0))
		return center.Y + rise, Rest{center.Y + rise, rise / reach, -center.Z / reach}
	}
	lo, hi := float32(0), float32(1)
	for float32((hi-lo)*(hi-lo))*o.Run.LenSq() > 1e-8 && hi-lo > 1e-6 {
		third := (hi - lo) / 3
		left, _ := on(lo + third)
		if right, _ := on(hi - third); left < right {
			lo += third
		} else {
			hi -= third
		}
	}
	_, rest := on(lo)
	return rest
}
