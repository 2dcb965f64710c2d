package mesh

import (
	"math"
	"math/bits"

	"github.com/slate/slate/geom"
)

const (
	// graze is the depth, in metres, up to which a contact with a convex edge is believed
	// without a look at the polytope's other faces.
	graze = 0.005
	// overhang is how far, in metres, a face's outline is grown, so that it rests on
	// a rim of its own size.
	overhang = 5e-4
)

// meetPolytope finds the contacts of a box or hull with a triangle, towards whose
// plane the corner lowest reaches farthest.
func (s *collision) meetPolytope(t *triangle, lowest int) {
	c := s.shape
	floor := t.at[0].Dot(t.normal)
	for _, p := range c.Points {
		height := p.Dot(t.normal) - floor
		if height <= s.reach && s.covers(t, p, height) && s.pressed(t, p, height) {
			s.add(t, p, t.normal, height)
		}
	}
	within := c.Outer + s.reach
	for mask := t.convex; mask != 0; mask &= mask - 1 {
		edge := bits.TrailingZeros8(mask) % 3
		side := t.sides[edge]
		if c.Points[c.Support(side)].Sub(t.at[edge]).Dot(side) < -overhang {
			continue // wholly over this face
		}
		var r convexEdge
		if r.set(t, edge); !s.isLent(t, edge, &r) {
			s.crossEdge(t, &r, lowest)
		}
	}
	for mask := t.peaks(); mask != 0; mask &= mask - 1 {
		if corner := bits.TrailingZeros8(mask) % 3; t.at[corner].Sub(c.Center).LenSq() <= within*within {
			s.pressPeak(t, corner)
		}
	}
}

// parting is the plane along a convex edge that best parts a polytope from it.
type parting struct {
	normal flat
	sep    float32
	corner int // one of those nearest to the plane
	// If the plane holds an edge or a corner that is right over the convex edge: that point.
	touch   geom.Vec3
	touches bool
}

// part searches the directions that a convex edge faces. Seen along the convex edge the polytope
// is a polygon, and the search closes in on its side nearest to the origin.
func (s *collision) part(r *convexEdge, lowest int, best *parting) {
	c := s.shape
	i, j := lowest, c.Support(r.lift(r.beyond).Neg())
	a, b := r.see(c.Points[i]), r.see(c.Points[j])
	best.normal, best.sep, best.corner = flat{0, 1}, a.y, i
	if sep := b.dot(r.beyond); sep > best.sep {
		best.normal, best.sep, best.corner = r.beyond, sep, j
	}
	for range 8 {
		run := b.sub(a)
		lengthSq := run.dot(run)
		if best.sep > s.reach || lengthSq < 1e-10 {
			break
		}
		n := flat{run.y, -run.x}.scale(1 / geom.Sqrt(lengthSq))
		if !r.faces(n) {
			if n = n.scale(-1); !r.faces(n) {
				break
			}
		}
		k := c.Support(r.lift(n).Neg())
		p := r.see(c.Points[k])
		sep := p.dot(n)
		onOutline := sep >= a.dot(n)-1e-5
		if sep > best.sep {
			best.normal, best.sep, best.corner = n, sep, k
			if share := -a.dot(run) / lengthSq; onOutline && share >= 0 && share <= 1 {
				best.touch, best.touches = c.Points[i].Lerp(c.Points[j], share), true
			}
		}
		if onOutline {
			break
		}
		if p.cross(n) > 0 {
			i, a = k, p
		} else {
			j, b = k, p
		}
	}
	// A corner, still clear of the convex edge, may be nearest.
	if p := r.see(c.Points[best.corner]); !best.touches && best.sep > featureTolerance && best.sep <= s.reach && r.faces(p) {
		distance := geom.Sqrt(p.dot(p))
		n := p.scale(1 / distance)
		if r.see(c.Points[c.Support(r.lift(n).Neg())]).dot(n) >= distance-1e-5 {
			best.normal, best.sep, best.touch, best.touches = n, distance, c.Points[best.corner], true
		}
	}
}

// crossEdge finds the contacts of a polytope with a convex edge: the nearest point, and the
// ends of the stretch that lies under the face turned to it.
func (s *collision) crossEdge(t *triangle, r *convexEdge, lowest int) {
	var best parting
	if s.part(r, lowest, &best); best.sep > s.reach {
		return
	}
	s.gap = min(s.gap, best.sep)
	type contact struct {
		pos, normal geom.Vec3
		sep         float32
	}
	var room [3]contact
	found, n := room[:0], r.lift(best.normal)
	believed := float32(graze)
	if best.touches && (r.spans(best.touch) || s.cutsPastEnd(r, &best)) {
		found, believed = append(found, contact{best.touch, n, best.sep}), 4*graze
	}
	const steep, parallel = 0.1, 0.99
	if index, cos := s.shape.FaceAt(best.corner, n.Neg()); cos > steep {
		face := &s.shape.Faces[index]
		lo, hi := s.under(r, index, n)
		for _, z := range [2]float32{lo, hi} {
			p := r.from.AddScaled(r.along, z)
			sep := p.Dot(face.Normal) - face.Offset
			switch {
			case lo > hi:
			case z > 0 && z < r.length:
				sep = max(sep/cos, best.sep)
				found = append(found, contact{p.AddScaled(n, sep), n, sep})
			case cos > parallel:
				// An end of the convex edge is held off by the face, whichever way the convex edge goes on.
				found = append(found, contact{p.AddScaled(face.Normal, -sep), face.Normal.Neg(), sep})
			}
		}
	}
	var deepest float32
	for i := range found {
		deepest = min(deepest, found[i].sep)
	}
	if deepest < -believed && !s.sinks(r, deepest) {
		return
	}
	for i := range found {
		if c := &found[i]; c.sep <= s.reach {
			s.add(t, c.pos, c.normal, c.sep)
		}
	}
}

// cutsPastEnd reports whether an edge of the polytope has cut into the end of a convex edge, and
// gone just beyond it.
func (s *collision) cutsPastEnd(r *convexEdge, best *parting) bool {
	z := best.touch.Sub(r.from).Dot(r.along)
	return z > best.sep && z < r.length-best.sep && best.sep > -deep && s.sinks(r, best.sep)
}

// under returns the stretch of a convex edge that lies under a face, seen along n. There is
// none if lo > hi.
func (s *collision) under(r *convexEdge, face int, n geom.Vec3) (lo, hi float32) {
	loop := s.shape.Loop(face)
	from := s.shape.Points[loop[len(loop)-1]]
	hi = r.length
	for _, v := range loop {
		to := s.shape.Points[v]
		out := n.Cross(to.Sub(from))
		room, rate := to.Sub(r.from).Dot(out)+float32(overhang*largest(out)), r.along.Dot(out)
		if lo, hi = narrow(lo, hi, room, rate); lo > hi {
			break
		}
		from = to
	}
	return lo, hi
}

// narrow keeps the part of the span from lo to hi where rate·z ≤ room.
func narrow(lo, hi, room, rate float32) (float32, float32) {
	switch first, last := lo*rate > room, hi*rate > room; {
	case first && last:
		return 1, 0
	case first:
		return min(room/rate, hi), hi
	case last:
		return lo, max(room/rate, lo)
	}
	return lo, hi
}

// sinks reports whether a convex edge is really about as deep in the polytope as sep says:
// it passes through it, and no face offers a much shorter way out that leads away from
// the mesh.
func (s *collision) sinks(r *convexEdge, sep float32) bool {
	lo, hi := float32(0), r.length
	away := r.lift(flat{r.beyond.x, r.beyond.y + 1}).Normalize()
	for i := range s.shape.Faces {
		f := &s.shape.Faces[i]
		depth, rate := f.Offset-r.from.Dot(f.Normal), r.along.Dot(f.Normal)
		if out := max(depth, depth-float32(rate*r.length)); float32(2*out)+graze < -sep && f.Normal.Dot(away) < 0.5 {
			return false
		}
		if lo, hi = narrow(lo, hi, depth+overhang, rate); lo > hi {
			return false
		}
	}
	return true
}

// pressPeak finds the contact of a polytope's face with a corner.
func (s *collision) pressPeak(t *triangle, corner int) {
	faces, p := s.shape.Faces, t.at[corner]
	nearest, sep := 0, float32(-math.MaxFloat32)
	for i := range faces {
		if d := p.Dot(faces[i].Normal) - faces[i].Offset; d > sep {
			if nearest, sep = i, d; d > s.reach {
				return
			}
		}
	}
	const slack = 0.02
	n := faces[nearest].Normal.Neg()
	s.gap = min(s.gap, sep)
	if !s.stands(t.index, corner, s.toMesh(n), slack) {
		return
	}
	onFace := p.AddScaled(n, sep)
	for i := 0; i < len(faces) && sep > 0; i++ {
		if onFace.Dot(faces[i].Normal)-faces[i].Offset > overhang {
			return
		}
	}
	s.add(t, onFace, n, sep)
}
