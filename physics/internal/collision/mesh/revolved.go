package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A solid of revolution has no corners or edges of its own. The filters take it for the capsule and the box that hold it, and
// each feature of the mesh then meets the points and lines of its surface that are turned towards that feature.

// revolvedOnFace finds the contacts of one end with a face: its lowest point, and if it is a disc that
// nearly lies flat, three more round its rim and those that bore a load.
func (s *Collider) revolvedOnFace(t *triangle, end int) {
	p, down := s.Shape.Profile, t.normal.Neg()
	if p.IsRound() {
		s.ballOnFace(t, p.Ends[end], s.motion.At(p.Ends[end]), p.Ball[end])
		return
	}
	if p.Disc[end] == 0 || down.Y*float32(2*end-1) < tolerance.FlatEnd {
		lowest := p.FarthestOf(end, down)
		s.cornerOnFace(t, lowest, s.motion.At(lowest))
		return
	}
	arm := geom.Vec3{X: p.Disc[end]}
	if (float32(down.X*down.X)+float32(down.Z*down.Z))*arm.X*arm.X > tolerance.Level*tolerance.Level {
		arm = shape.Radial(down).Scale(arm.X)
	}
	for range 4 {
		point := p.Ends[end].Add(arm)
		s.cornerOnFace(t, point, s.motion.At(point))
		arm.X, arm.Z = -arm.Z, arm.X
	}
	for _, held := range s.Held[:s.Holds] {
		if point, ok := p.OnRim(end, held); ok {
			s.cornerOnFace(t, point, s.motion.At(point))
		}
	}
}

// revolvedOnEdge finds the contacts of the side and of the ends with a convex edge.
func (s *Collider) revolvedOnEdge(t *triangle, r *convexEdge) {
	p, up := s.Shape.Profile, r.lift(r.middle)
	lowest := s.Shape.Farthest(up.Neg())
	if gap := lowest.Sub(r.from).Dot(up); gap > s.reach && gap > float32(s.spin*s.Shape.Outer)-s.motion.At(s.Shape.Center).Dot(up) {
		return
	}
	var room [5]contact
	found := room[:0]
	// best is the greatest separation from the edge's line along any of the normals that were tried.
	best := float32(-far)
	try := func(n geom.Vec3) { best = lanes.Max(s.Shape.Farthest(n.Neg()).Sub(r.from).Dot(n), best) }
	if radial, ok := s.sideTowards(r); ok {
		inward := p.SideNormal(radial).Neg()
		if c, ok := s.cross(r, p.OnSide(0, radial), p.OnSide(1, radial)); ok && c.normal.Dot(inward) > 0 {
			found = append(found, c)
		}
		try(inward)
	}
	for end := range p.Ends {
		if p.IsRound() {
			s.ballOnEdge(t, r, p.Ends[end], p.Ball[end])
		} else if p.Disc[end] > 0 {
			found = s.rimOnEdge(r, end, found)
		}
	}
	for i := range found {
		if found[i].sep < -tolerance.Shallow {
			try(found[i].normal)
			try(r.normal)
			try(r.lift(r.beyond))
		}
	}
	for _, c := range found {
		if c.sep >= -tolerance.Shallow || c.sep >= 2*best-tolerance.Shallow && s.hasCrossed(&c) { // there is no much shorter way out
			s.add(t, c)
		}
	}
}

// hasCrossed reports whether a deep crossing is real: the edge is within the shape there, or has gone through a thin part of it.
func (s *Collider) hasCrossed(c *contact) bool {
	if _, _, outside := s.Shape.Profile.Nearest(c.pos.AddScaled(c.normal, -c.sep)); outside <= s.out.Len()+tolerance.Shallow {
		return true
	}
	_, buried := s.enters(s.eye, c.pos)
	return buried
}

// onMeridian turns a point of the side or a rim about the axis until a normal's line meets that. A contact
// that is given the normal of a face or of its patch would otherwise take a wheel's spin for an approach.
func onMeridian(pos, normal geom.Vec3) geom.Vec3 {
	if lanes.Abs(normal.Y) >= tolerance.FlatEnd {
		return pos
	}
	return geom.Vec3{Y: pos.Y}.AddScaled(shape.Radial(normal), -shape.Radial(pos).Dot(pos))
}

// sideTowards returns the radial direction in which the side's normal is square to an edge, and turned towards it.
func (s *Collider) sideTowards(r *convexEdge) (radial geom.Vec3, ok bool) {
	p, along := s.Shape.Profile, shape.Radial(r.along)
	length := along.Dot(r.along)
	if length < parallelSine || lanes.Abs(p.Up*r.along.Y) >= p.Out*length {
		return radial, false
	}
	cos, across := -p.Up*r.along.Y/(p.Out*length), geom.Vec3{X: -along.Z, Z: along.X}
	if r.from.Sub(s.eye).Dot(across) < 0 {
		across = across.Neg()
	}
	return along.Scale(cos).AddScaled(across, geom.Sqrt(1-float32(cos*cos))), true
}

// rimOnEdge appends the contacts of the rim of a disc with a convex edge. Seen along the axis, they are near
// where the edge cuts the rim, or for a steep edge where it passes through the disc's plane.
func (s *Collider) rimOnEdge(r *convexEdge, end int, found []contact) []contact {
	const steep = 0.9
	p := s.Shape.Profile
	radius, move := p.Disc[end], s.motion.At(p.Ends[end])
	from := r.from.Sub(p.Ends[end])
	// Most edges stay far from the rim: their middles, halfway through the move, are farther than they could come.
	middle := from.AddScaled(r.along, 0.5*r.length).AddScaled(move, -0.5)
	depth := lanes.Min(lanes.Max(s.Sunk, 0)+s.Retreat.Len(), s.Shape.Outer)
	if middle.AddScaled(shape.Radial(middle), -radius).Len() > float32(0.5*(r.length+move.Len()))+float32(s.spin*radius)+lanes.Max(s.reach, depth+tolerance.Shallow) {
		return found
	}
	if at, way := r.see(from), r.see(move); way.dot(way) > tolerance.Touch*tolerance.Touch {
		// As they stand when the ball about the disc arrives.
		from = from.AddScaled(move, -lanes.Min(lanes.Max((at.dot(way)-float32(radius*geom.Sqrt(way.dot(way))))/way.dot(way), 0), 1))
	}
	starts, count := [2]geom.Vec3{}, 1
	if lanes.Abs(r.along.Y) > steep {
		starts[0] = from.AddScaled(r.along, -from.Y/r.along.Y)
	} else {
		along := shape.Radial(r.along)
		starts[0] = geom.Vec3{X: from.X, Z: from.Z}.AddScaled(along, -from.Dot(along))
		if chordSq := float32(radius*radius) - starts[0].LenSq(); chordSq > 0 {
			half := along.Scale(geom.Sqrt(chordSq))
			starts, count = [2]geom.Vec3{starts[0].Add(half), starts[0].Sub(half)}, 2
		}
	}
	for _, start := range starts[:count] {
		radial := s.nearestOnRim(r, end, shape.Radial(start))
		point, tangent := p.OnSide(end, radial), geom.Vec3{X: -radial.Z, Z: radial.X}.Scale(0.02*radius)
		// The disc and the side must both lead away from the edge, but for its lean.
		side := p.OnSide(1-end, radial).Sub(point).Normalize()
		if c, ok := s.cross(r, point.Sub(tangent), point.Add(tangent)); ok && c.normal.Dot(radial) <= r.lean && c.normal.Dot(side) >= -r.lean {
			found = append(found, c)
		}
	}
	return found
}

// nearestOnRim improves a radial direction by Newton's method, until the rim's tangent crosses an edge there, or will on arrival.
func (s *Collider) nearestOnRim(r *convexEdge, end int, radial geom.Vec3) geom.Vec3 {
	const steps, enough = 6, 2e-3
	p := s.Shape.Profile
	for range steps {
		point, tangent := p.OnSide(end, radial), geom.Vec3{X: -radial.Z, Z: radial.X}
		at, run, way := r.see(point.Sub(r.from)), r.see(tangent), r.see(s.motion.At(point))
		lengthSq := run.dot(run) + tiny
		n := flat{run.y, -run.x}.scale(1 / geom.Sqrt(lengthSq))
		if n.dot(r.middle) < 0 {
			n = n.scale(-1)
		}
		sep, closing := at.dot(n), -way.dot(n)
		if sep > tolerance.Touch && closing >= sep {
			at, sep = at.addScaled(way, sep/closing), 0
		}
		// The rim curves away from a far edge, which is so much less turn.
		curve := lanes.Max(-sep*r.see(radial).dot(n), 0)
		turn := lanes.Min(lanes.Max(-at.dot(run)/(float32(lengthSq*p.Disc[end])+curve), -1), 1)
		if radial = shape.Radial(radial.AddScaled(tangent, turn)); lanes.Abs(turn) < enough {
			break
		}
	}
	return radial
}
