package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// level is the lift, in metres, at which a point's span counts half.
const level = 1e-4

// heldMerit is how many times a point that bore a load counts.
const heldMerit = 8

// overSide is the share of a side's length within which a centre is over it.
const overSide = 0.03

// choice is the point of most merit so far: the span that it adds, over its lift above some plane.
type choice struct {
	index int
	span  float32
	lift  float32 // with level added
}

func (c *choice) offer(index int, span, lift float32) {
	if lift = level + lanes.Max(lift, 0); span*c.lift > c.span*lift {
		*c = choice{index, span, lift}
	}
}

// Reduce moves at most four points to the front and returns them: one of the deepest, and those that span
// the most area with it.
//
// Unless they are flat, the points may include those on top of a thin shape and up the side of a round one. The shape
// would sink until those touched. So each is judged by its span over its lift above the plane that the shape rests on,
// and the second is the one that it would tip onto first: a leaning disc rests on two neighbouring corners.
//
// Points near those in held, which bore a load, count more. Four cannot cover a larger patch, and a load
// at its border would otherwise tip the shape from one choice to the next for ever.
func Reduce(normal geom.Vec3, points []Point, flat bool, held ...geom.Vec3) []Point {
	return reduceAround(normal, points, flat, nil, held)
}

// reduceAround also takes the centre of a shape that rests, or nil. If that is over a side of the first three
// points, the last goes beyond that side, or the shape would rock on it.
func reduceAround(normal geom.Vec3, points []Point, flat bool, center *geom.Vec3, held []geom.Vec3) []Point {
	if len(points) <= 4 {
		return points
	}
	cornerFirst(points)
	a := points[0]
	var slope geom.Vec3
	var weight float32
	if !flat {
		slope, weight = underside(normal, points), 1
	}
	// pick moves to place k the point of most merit, whose span is the greatest of three linear functions.
	pick := func(k int, u, v, w geom.Vec3, offset, least float32) bool {
		best := choice{lift: 1}
		for i := k; i < len(points); i++ {
			d := points[i].Pos.Sub(a.Pos)
			span := lanes.Max(lanes.Max(d.Dot(u), d.Dot(v)), d.Dot(w)-offset)
			lift := points[i].Sep - a.Sep
			if k == 1 {
				span = d.Cross(normal).Len()
			} else {
				lift -= d.Dot(slope)
			}
			span -= least
			for _, h := range held {
				if h.Sub(points[i].Pos).Cross(normal).LenSq() < tolerance.SamePoint*tolerance.SamePoint {
					span *= heldMerit
				}
			}
			best.offer(i, span, weight*lift)
		}
		if best.span > 0 {
			points[k], points[best.index] = points[best.index], points[k]
		}
		return best.span > 0
	}
	const inLine = 1e-4 // of the first side's length
	if !pick(1, normal, normal, normal, 0, 0) {
		return points[:1]
	}
	if !flat {
		extendSide(normal, points)
	}
	b := points[1].Pos.Sub(a.Pos)
	left := normal.Cross(b)
	if !pick(2, left, left.Neg(), left, 0, inLine*left.LenSq()) {
		return points[:2]
	}
	// The last adds area beyond one of the triangle's sides.
	c := points[2].Pos.Sub(a.Pos)
	if left.Dot(c) < 0 {
		b, c = c, b
	}
	beyond := c.Sub(b).Cross(normal)
	if center != nil {
		at, offsets := center.Sub(a.Pos), [3]float32{2: beyond.Dot(b)}
		for k, side := range [3]geom.Vec3{b.Cross(normal), normal.Cross(c), beyond} {
			near := float32(overSide * side.LenSq())
			if lanes.Abs(at.Dot(side)-offsets[k]) < near && pick(3, geom.Vec3{}, geom.Vec3{}, side, offsets[k], near/10) {
				return points[:4]
			}
		}
	}
	if !pick(3, b.Cross(normal), normal.Cross(c), beyond, beyond.Dot(b), 10*inLine*beyond.Dot(b)) {
		return points[:3]
	}
	return points[:4]
}

// extendSide swaps the second point for the farthest that lies in line with the first two. One partway
// along an edge would take the place of a corner on the far side of the centre.
func extendSide(normal geom.Vec3, points []Point) {
	a := points[0]
	for i := 2; i < len(points); i++ {
		b, d := points[1].Pos.Sub(a.Pos).Cross(normal), points[i].Pos.Sub(a.Pos).Cross(normal)
		times := d.Dot(b) / b.LenSq()
		rise := points[i].Sep - a.Sep - float32(times*(points[1].Sep-a.Sep))
		if times > 1 && rise < tolerance.Flush && d.AddScaled(b, -times).LenSq() < tolerance.Flush*tolerance.Flush {
			points[1], points[i] = points[i], points[1]
		}
	}
}

// underside returns the gradient of the separation over the plane that the points would tip onto, from the first.
func underside(normal geom.Vec3, points []Point) geom.Vec3 {
	a, best := points[0], choice{lift: 1}
	for i := range points {
		best.offer(i, points[i].Pos.Sub(a.Pos).Cross(normal).Len(), points[i].Sep-a.Sep)
	}
	if best.span == 0 {
		return geom.Vec3{}
	}
	b := points[best.index]
	across := normal.Cross(b.Pos.Sub(a.Pos)).Scale(1 / best.span)
	slope := across.Cross(normal).Scale((b.Sep - a.Sep) / best.span)
	lift := func(q *Point) float32 { return q.Sep - a.Sep - q.Pos.Sub(a.Pos).Dot(slope) }
	least := float32(1e-2 * best.span)
	best = choice{lift: 1}
	for i := range points {
		best.offer(i, lanes.Abs(points[i].Pos.Sub(a.Pos).Dot(across))-least, lift(&points[i]))
	}
	if c := &points[best.index]; best.span > 0 {
		slope = slope.AddScaled(across, lift(c)/c.Pos.Sub(a.Pos).Dot(across))
	}
	return slope
}

// cornerFirst moves to the front the outermost of the deepest points. Flush faces also meet at the
// middles of their sides, and those span half the area.
func cornerFirst(points []Point) {
	var middle geom.Vec3
	deepest := points[0].Sep
	for i := range points {
		middle, deepest = middle.Add(points[i].Pos), lanes.Min(points[i].Sep, deepest)
	}
	middle = middle.Scale(1 / float32(len(points)))
	first, most := 0, float32(-1)
	for i := range points {
		if d := points[i].Pos.Sub(middle).LenSq(); d > most && points[i].Sep <= deepest+tolerance.SameDepth {
			first, most = i, d
		}
	}
	points[0], points[first] = points[first], points[0]
}
