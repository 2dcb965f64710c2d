// Package gjk searches the Minkowski difference of two convex cores for their
// distance (Gilbert, Johnson and Keerthi, 1988) or their depth of overlap. It
// leaves their radii to the caller, and answers in the first core's coordinates.
package gjk

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/shape"
)

const (
	// tolerance is the error in a distance, in metres, at which a search stops.
	tolerance = 1e-6

	// maxSteps is far more than a search needs unless rounding makes it circle.
	maxSteps = 48
)

// Pair is two cores and the state of a search, from which the next one starts.
type Pair struct {
	A, B *shape.Core
	Rot  shape.Basis // B's pose in A's coordinates
	Pos  geom.Vec3

	simplex simplex
}

// Place poses the cores and keeps the simplex's vertices.
func (p *Pair) Place(a, b *geom.Transform) {
	p.Rot.Set(a.Rot.Conj().Mul(b.Rot))
	p.MoveTo(a.Rot.Unrotate(b.Pos.Sub(a.Pos)))
}

// MoveTo sets Pos and keeps the simplex's vertices.
func (p *Pair) MoveTo(pos geom.Vec3) {
	p.Pos = pos
	s := &p.simplex
	s.count = min(s.count, 3)
	for i := range s.count {
		s.v[i].at = p.difference(s.v[i].onA, s.v[i].onB)
	}
}

// PointOfB returns one of B's points in A's coordinates.
func (p *Pair) PointOfB(index int) geom.Vec3 {
	return p.Rot.Rotate(p.B.Points[index]).Add(p.Pos)
}

func (p *Pair) difference(onA, onB geom.Vec3) double.Vec {
	return double.From(onA).Sub(double.From(p.Pos)).Sub(double.From(p.Rot.Rotate(onB)))
}

// support returns a core's farthest point along a direction, and its index if it has one.
func support(c *shape.Core, dir geom.Vec3) (geom.Vec3, uint8) {
	if c.Kind == shape.Revolved {
		return c.Farthest(dir), 0
	}
	index := c.Support(dir)
	return c.Points[index], uint8(index)
}

// Separation returns how far B lies beyond A along a unit axis.
func (p *Pair) Separation(axis geom.Vec3) float32 {
	a, b := p.A.Farthest(axis), p.B.Farthest(p.Rot.Unrotate(axis).Neg())
	return -float32(p.difference(a, b).Dot(double.From(axis)))
}

// extend adds to the simplex the point of A − B that lies farthest along axis.
// It returns the separation along axis and whether the point is new.
func (p *Pair) extend(axis double.Vec) (sep float64, added bool) {
	dir := axis.Narrow()
	onA, a := support(p.A, dir)
	onB, b := support(p.B, p.Rot.Unrotate(dir).Neg())
	at := p.difference(onA, onB)
	s := &p.simplex
	if added = !s.has(onA, onB); added {
		s.v[s.count] = vertex{at: at, onA: onA, onB: onB, a: a, b: b}
		s.count++
	}
	return -at.Dot(axis), added
}

// Distance returns the distance between the cores, zero if they overlap, and the
// direction from A to B. It stops at a lower bound that exceeds cutoff.
func (p *Pair) Distance(cutoff float32) (distance float32, axis geom.Vec3) {
	s := &p.simplex
	if s.count == 0 {
		s.v[0], s.count = vertex{at: p.difference(p.A.Points[0], p.B.Points[0]), onA: p.A.Points[0], onB: p.B.Points[0]}, 1
	}
	s.count = min(s.count, 3)
	dir, upper := double.Vec{Y: 1}, math.MaxFloat64
	for i := 0; ; i++ {
		step := s.approach(double.Vec{})
		length := step.Len()
		if length <= tolerance {
			return 0, dir.Narrow()
		}
		stalled := !(length < upper) || i == maxSteps
		dir, upper = step.Scale(1/length), length
		if stalled {
			break
		}
		before := s.count
		lower, added := p.extend(dir)
		if lower > float64(cutoff) {
			s.count = before
			return float32(lower), dir.Narrow()
		}
		if !added || upper-lower <= tolerance {
			s.count = before
			break
		}
	}
	return float32(upper), dir.Narrow()
}

// MaxSeparation improves on a unit axis until no nearby one separates the cores more,
// or until the separation exceeds cutoff. A positive result is their distance.
// A negative one is a local optimum, and converged says that it is a face of A − B.
//
// Once they overlap, the simplex approaches the origin's projection on the best
// plane so far in place of the origin, as in Ross Nordby's "tootbird" search.
func (p *Pair) MaxSeparation(start geom.Vec3, cutoff float32) (sep float32, axis geom.Vec3, converged bool) {
	s := &p.simplex
	s.count = 0
	dir := double.From(start)
	best, bestDir, upper := -math.MaxFloat64, dir, math.MaxFloat64
	for i := 0; ; i++ {
		lower, _ := p.extend(dir)
		if lower > float64(cutoff) {
			return float32(lower), dir.Narrow(), true
		}
		if lower > best {
			if best < 0 {
				upper = math.MaxFloat64 // the target moves
			}
			best, bestDir = lower, dir
		}
		var target double.Vec
		clear := best
		if best < 0 {
			target, clear = bestDir.Scale(-best), 0
		}
		step := s.approach(target)
		length := step.Len()
		if length-clear <= tolerance || !(length < upper) || i == maxSteps {
			if s.count == 4 {
				s.nearestFace(target, 0b1111) // the target is on the surface, but for rounding
			}
			converged = best > -100*tolerance || s.count == 3 && length <= 100*tolerance
			return float32(best), bestDir.Narrow(), converged && i < maxSteps
		}
		dir, upper = step.Scale(1/length), length
	}
}

// Witness returns the nearest or deepest points that the last search found.
func (p *Pair) Witness() (onA, onB geom.Vec3) {
	for i := range p.simplex.count {
		v := &p.simplex.v[i]
		onA = onA.AddScaled(v.onA, v.weight)
		onB = onB.AddScaled(v.onB, v.weight)
	}
	return onA, p.Rot.Rotate(onB).Add(p.Pos)
}

// Vertex returns the indices and the weight of one of the three vertices that
// make up Witness. The first is the heaviest, and spare ones have no weight.
func (p *Pair) Vertex(i int) (a, b int, weight float32) {
	s := &p.simplex
	first := 0
	for k := range s.count {
		if s.v[k].weight > s.v[first].weight {
			first = k
		}
	}
	v := &s.v[(first+i)%s.count]
	if i < s.count {
		weight = v.weight
	}
	return int(v.a), int(v.b), weight
}
