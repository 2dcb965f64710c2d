package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// roundOnEdge finds the contacts of a sphere or capsule with a convex edge.
func (s *Collider) roundOnEdge(t *triangle, r *convexEdge) {
	for _, p := range s.points {
		s.ballOnEdge(t, r, p, s.core)
	}
	if len(s.points) == 1 {
		return
	}
	// A core that is under the edge must have come that way.
	if c, ok := s.cross(r, s.points[0], s.points[1]); ok && (c.sep >= -s.core || s.isBuried(c.pos)) {
		s.add(t, c)
	}
}

// ballOnEdge finds the contact of the ball about one point of the core. Seen along the edge, its centre u moves by w:
//
//	|u + t·w| = radius at t = (−u·w − √(|w|²·radius² − (u×w)²)) / |w|²
func (s *Collider) ballOnEdge(t *triangle, r *convexEdge, p geom.Vec3, radius float32) {
	move := s.motion.At(p)
	u, w := r.see(p.Sub(r.from)), r.see(move)
	distance := geom.Sqrt(u.dot(u))
	if distance < 1e-6 {
		return
	}
	time, judged, ok := s.arrival(distance-radius, -u.dot(w)/distance)
	if judged > 0 {
		aside := u.cross(w)
		chordSq := float32(w.dot(w)*radius*radius) - float32(aside*aside)
		time = (-u.dot(w) - geom.Sqrt(lanes.Max(chordSq, 0))) / w.dot(w)
		judged, ok = time, chordSq >= 0 && time <= s.limit
	}
	if at := u.addScaled(w, judged); ok && r.faces(at) && r.spans(p.AddScaled(move, judged)) && r.acts(s.eyeAt(time)) {
		n := at.scale(1 / geom.Sqrt(at.dot(at)+tiny))
		s.add(t, contact{pos: p.AddScaled(r.lift(n), s.core-radius), normal: r.lift(n), sep: u.dot(n) - radius, time: time, atEdge: r.sharp})
	}
}

// isBuried reports whether a point of a capsule's core is behind the surface, as seen from the eye or from either end.
func (s *Collider) isBuried(p geom.Vec3) bool {
	for _, from := range [3]geom.Vec3{s.eye, s.points[0], s.points[1]} {
		if _, ok := s.enters(from, p); ok {
			return true
		}
	}
	return false
}

// roundOnPeak finds the contact of a sphere, capsule or solid of revolution with a corner. Their distance
// is convex in time, so Newton's method reaches the impact from before it.
func (s *Collider) roundOnPeak(t *triangle, corner int) {
	const steps = 12
	p := s.peakOf(t, corner)
	slack, trusted := float32(1e-3), float32(0)
	if s.Shape.Kind == shape.Revolved { // it has flat ends
		slack, trusted = peakSlack, peakTrust
		s.piercedRevolved(t, &p)
	}
	move := s.motion.At(p.pos)
	var elapsed float32
	for range steps {
		pos, n, distance := s.nearestTo(p.pos.AddScaled(move, -elapsed))
		time, _, ok := s.arrival(distance-s.core, -move.Dot(n))
		switch {
		case !ok || n == (geom.Vec3{}) || elapsed > 0 && elapsed+time > s.limit:
			return
		case time == never || distance-s.core <= tolerance.Touch:
			s.onPeak(t, &p, contact{pos: pos, normal: n, sep: pos.Sub(p.pos).Dot(n) - s.core, time: elapsed + time}, slack, trusted)
			return
		}
		elapsed += time
	}
}

// nearestTo returns the point of the core that is nearest to another, the way into the core there, if there is one, and their distance.
func (s *Collider) nearestTo(at geom.Vec3) (pos, inward geom.Vec3, distance float32) {
	if s.Shape.Kind == shape.Revolved {
		// As if the shape were where it came from.
		pos, out, _ := s.Shape.Profile.Nearest(at.Sub(s.out))
		return pos, out.Neg(), at.Sub(pos).Dot(out)
	}
	from, run := s.points[0], s.points[len(s.points)-1].Sub(s.points[0])
	pos = from.AddScaled(run, lanes.Min(lanes.Max(at.Sub(from).Dot(run)/(run.LenSq()+tiny), 0), 1))
	if distance = pos.Sub(at).Len(); distance >= 1e-6 {
		inward = pos.Sub(at).Scale(1 / distance)
	}
	return pos, inward, distance
}
