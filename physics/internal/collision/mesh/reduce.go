package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
)

// A patch holds every corner that is near the mesh, and so those on top of a thin shape and up
// the side of a round one. They span the most area, but the shape would sink until they touched.
// Each point is therefore judged by the span it adds over how far it is lifted, which wraps the
// underside: the points kept are those that the shape would first tip onto.

// level is the lift, in metres, at which a point's span counts half.
const level = 1e-3

// merit weighs the span that a point adds against its lift above the points already kept.
func merit(span, lift float32) float32 { return span / (level + lanes.Max(lift, 0)) }

// reduce leaves a patch at most four points, of which the first is among the deepest.
func (p *patch) reduce() {
	if p.count <= 4 {
		return
	}
	points := p.points[:p.count]
	// promote moves the point of most merit to place k, and reports whether it has any.
	promote := func(k int, of func(q *collide.Point) float32) bool {
		best, most := k, float32(0)
		for i := k; i < len(points); i++ {
			if m := of(&points[i]); m > most {
				best, most = i, m
			}
		}
		points[k], points[best], p.count = points[best], points[k], int32(k)
		if most > 0 {
			p.count++
		}
		return most > 0
	}

	// Among equally deep points take a corner.
	var middle geom.Vec3
	deepest := points[0].Sep
	for i := range points {
		middle, deepest = middle.Add(points[i].Pos), lanes.Min(points[i].Sep, deepest)
	}
	middle = middle.Scale(1 / float32(len(points)))
	promote(0, func(q *collide.Point) float32 {
		if q.Sep > deepest+featureTolerance {
			return 0
		}
		return q.Pos.Sub(middle).LenSq() + featureTolerance*featureTolerance
	})
	a, n := points[0], p.normal
	if !promote(1, func(q *collide.Point) float32 { return merit(q.Pos.Sub(a.Pos).Cross(n).Len(), q.Sep-a.Sep) }) {
		return
	}

	// In the patch's plane, b is at (1, 0) and c will be at (cx, cy).
	b := points[1]
	across := n.Cross(b.Pos.Sub(a.Pos))
	across = across.Scale(1 / across.LenSq())
	along := across.Cross(n)
	see := func(q *collide.Point) (x, y, lift float32) {
		d := q.Pos.Sub(a.Pos)
		x = d.Dot(along)
		return x, d.Dot(across), q.Sep - a.Sep - float32(x*(b.Sep-a.Sep))
	}
	const inLine = 1e-4
	if !promote(2, func(q *collide.Point) float32 {
		_, y, lift := see(q)
		return merit(lanes.Abs(y)-inLine, lift)
	}) {
		return
	}
	cx, cy, cLift := see(&points[2])
	promote(3, func(q *collide.Point) float32 {
		x, y, lift := see(q)
		ofC := y / cy
		ofB := x - float32(ofC*cx)
		return merit(-min(ofB, ofC, 1-ofB-ofC)-10*inLine, lift-float32(ofC*cLift))
	})
}
