package mesh

import (
	"math/bits"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// polytopeOnEdge finds the contacts of a box's or hull's edges with a convex edge.
func (s *Collider) polytopeOnEdge(t *triangle, r *convexEdge) {
	var found edgeSet
	wedges := s.Shape.Wedges
	crossings(wedges, &arc{along: r.along, middle: r.lift(r.middle), cos: r.cos, sin: -r.lean}, &found)
	var room [8]contact
	contacts, deepest := room[:0], float32(0)
	for j, mask := range found[:len(wedges)] {
		for ; mask != 0 && len(contacts) < len(room); mask &= mask - 1 {
			e := &s.Shape.Edges[j*lanes.Width+bits.TrailingZeros8(mask)]
			if c, ok := s.cross(r, s.points[e.From], s.points[e.To]); ok {
				contacts, deepest = append(contacts, c), lanes.Min(c.sep, deepest)
			}
		}
	}
	// A deep crossing may be on the far side of the polytope. It counts if there is no much shorter way out.
	floor := float32(-tolerance.Shallow)
	if deepest < floor {
		floor += 2 * lanes.Min(s.wayOut(r, contacts), 0)
	}
	for _, c := range contacts {
		if c.sep >= floor {
			s.add(t, c)
		}
	}
}

// narrow keeps the part of the span from lo to hi where rate·z ≤ room. Nothing is left if lo > hi.
func narrow(lo, hi, room, rate float32) (float32, float32) {
	switch first, last := lo*rate > room, hi*rate > room; {
	case first && last:
		return 1, 0
	case first:
		return lanes.Min(room/rate, hi), hi
	case last:
		return lo, lanes.Max(room/rate, lo)
	}
	return lo, hi
}

// wayOut returns the greatest separation of a convex edge from the polytope along the normals of some contacts, and
// of the faces that lead away from the mesh. It is zero if the edge does not pass through the polytope.
func (s *Collider) wayOut(r *convexEdge, contacts []contact) float32 {
	lo, hi, best := float32(0), r.length, float32(-far)
	away := r.lift(r.middle)
	for i := range s.faces {
		f := &s.faces[i]
		height, rate, out := r.from.Dot(f.Normal)-f.Offset, r.along.Dot(f.Normal), s.out.Dot(f.Normal)
		if f.Normal.Dot(away) < 0.5 {
			best = lanes.Max(lanes.Min(height, height+float32(rate*r.length))-lanes.Max(out, 0), best)
		}
		if lo, hi = narrow(lo, hi, out-height+r.tolerance, rate); lo > hi {
			return 0
		}
	}
	for i := range contacts {
		n := contacts[i].normal
		best = lanes.Max(s.points[s.Shape.Support(n.Neg())].Sub(r.from).Dot(n), best)
	}
	return best
}

// polytopeOnPeak finds the contact of a box's or hull's face with a corner.
func (s *Collider) polytopeOnPeak(t *triangle, corner int) {
	p := s.peakOf(t, corner)
	// Its face is chosen as if the shape were where it came from.
	from, nearest, most := p.pos.Sub(s.out), &s.faces[0], float32(-far)
	for i := range s.faces {
		if d := from.Dot(s.faces[i].Normal) - s.faces[i].Offset; d > most {
			nearest, most = &s.faces[i], d
		}
	}
	s.piercedPolytope(t, &p, nearest)
	move, sep := s.motion.At(p.pos), p.pos.Dot(nearest.Normal)-nearest.Offset
	time, judged, ok := s.arrival(sep, move.Dot(nearest.Normal))
	if !ok {
		return
	}
	onFace := p.pos.AddScaled(nearest.Normal, -sep)
	if judged > 0 {
		// In the shape's frame the peak is a ray.
		last := s.limit
		for i := range s.faces {
			f, first := &s.faces[i], time
			if time, last = narrow(time, last, f.Offset-p.pos.Dot(f.Normal)+featureTolerance, -move.Dot(f.Normal)); time > last {
				return
			}
			if time > first {
				nearest = f
			}
		}
		onFace, sep = p.pos.AddScaled(move, -time), p.pos.Dot(nearest.Normal)-nearest.Offset
	} else if most > 0 {
		for i := range s.faces {
			if onFace.Dot(s.faces[i].Normal)-s.faces[i].Offset > tolerance.Touch {
				return
			}
		}
	}
	s.onPeak(t, &p, contact{pos: onFace, normal: nearest.Normal.Neg(), sep: sep, time: time}, peakSlack, peakTrust)
}
