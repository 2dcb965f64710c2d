package mesh

import (
	"math/bits"

	"github.com/slate/slate/geom"
)

// meetRound finds the contacts of a sphere or capsule with a triangle.
func (s *collision) meetRound(t *triangle) {
	ends, radius := s.ends[:len(s.shape.Points)], s.shape.Radius
	s.passOver(0)
	for _, p := range ends {
		height := p.Sub(t.at[0]).Dot(t.normal)
		if height-radius <= s.reach && s.covers(t, p, height) && s.pressed(t, p, height) {
			s.add(t, p, t.normal, height-radius)
		}
	}
	if t.convex == 0 {
		return
	}
	within := radius + s.reach
	for mask := t.convex; mask != 0; mask &= mask - 1 {
		edge := bits.TrailingZeros8(mask) % 3
		// A core that is wholly over this face is nearer to it than to the convex edge.
		if a, b := s.ends[0].Sub(t.at[edge]), s.ends[1].Sub(t.at[edge]); a.Dot(t.sides[edge]) < 0 && b.Dot(t.sides[edge]) < 0 {
			continue
		}
		var r convexEdge
		r.set(t, edge)
		for _, p := range ends {
			if at := r.see(p); r.faces(at) && at.dot(at) <= within*within && at.dot(at) > 1e-12 && r.spans(p) {
				distance := geom.Sqrt(at.dot(at))
				s.add(t, p, r.lift(at.scale(1/distance)), distance-radius)
			}
		}
		if len(ends) == 2 {
			s.layAcross(t, &r)
		}
	}
	for mask := t.peaks(); mask != 0; mask &= mask - 1 {
		s.restOnPeak(t, bits.TrailingZeros8(mask)%3)
	}
}

// layAcross finds the contacts of a capsule's side with a convex edge.
func (s *collision) layAcross(t *triangle, r *convexEdge) {
	radius := s.shape.Radius
	a, b := r.see(s.ends[0]), r.see(s.ends[1])
	run := b.sub(a)
	lengthSq := run.dot(run)
	if lengthSq < 1e-12 {
		return
	}
	n := flat{run.y, -run.x}.scale(1 / geom.Sqrt(lengthSq))
	if !r.faces(n) {
		n = n.scale(-1)
	}
	if share := -a.dot(run) / lengthSq; r.faces(n) && share > 0 && share < 1 {
		p, distance := s.ends[0].Lerp(s.ends[1], share), a.dot(n)
		if distance-radius <= s.reach && r.spans(p) && (distance >= 0 || s.impaled()) {
			s.add(t, p, r.lift(n), distance-radius)
			return
		}
	}
	// The capsule leans on the face. Where it passes over the convex edge it may come down next.
	if a.x*b.x < 0 {
		share := -a.x / run.x
		p, height := s.ends[0].Lerp(s.ends[1], share), a.y+float32(run.y*share)
		if height >= 0 && height-radius <= s.reach && r.spans(p) {
			s.add(t, p, t.normal, height-radius)
		}
	}
}

// impaled reports whether a capsule's core passes through the mesh.
func (s *collision) impaled() bool {
	_, forth := s.enters(s.ends[0], s.ends[1])
	_, back := s.enters(s.ends[1], s.ends[0])
	return forth || back
}

// restOnPeak finds the contact of a sphere or capsule with a corner.
func (s *collision) restOnPeak(t *triangle, corner int) {
	p, run := s.ends[0], s.ends[1].Sub(s.ends[0])
	if ahead, lengthSq := t.at[corner].Sub(p).Dot(run), run.LenSq(); ahead >= lengthSq {
		p = s.ends[1]
	} else if ahead > 0 {
		p = p.AddScaled(run, ahead/lengthSq)
	}
	out, within := p.Sub(t.at[corner]), s.shape.Radius+s.reach
	if distanceSq := out.LenSq(); distanceSq <= within*within && distanceSq > 1e-12 {
		const slack = 1e-3
		distance := geom.Sqrt(distanceSq)
		if n := out.Scale(1 / distance); s.stands(t.index, corner, n, slack) {
			s.add(t, p, n, distance-s.shape.Radius)
		}
	}
}
