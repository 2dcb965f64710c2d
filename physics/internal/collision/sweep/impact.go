package sweep

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/gjk"
	"github.com/slate/slate/physics/internal/collision/shape"
)

const (
	// standoff is how far short of touching, in metres, an impact stops: near
	// enough for a contact to form, and too far for rounding to cross.
	standoff = 0.005

	// tolerated is the overlap, in metres, that is left to the contact solver, and
	// toleratedShare caps it as a share of the moving shape's size.
	tolerated      = 0.05
	toleratedShare = 0.25

	// coreScale is the size of the last part of a shape to be kept out of others.
	coreScale = 0.25

	// sliceTurn is the most that a shape turns, in radians, between two looks at it.
	// Its path then strays from a straight line by 2% of its reach.
	sliceTurn = 0.4
)

// Motion is a shape's path from time 0 to 1: its body's centre of mass moves
// in a line while the body turns the short way round.
type Motion struct {
	From, To geom.Transform // of the centre of mass
	Local    geom.Transform // the shape's pose relative to that
}

// Still returns the motion of a shape that stays at a pose.
func Still(pose geom.Transform) Motion {
	return Motion{From: pose, To: pose, Local: geom.Transform{Rot: geom.Quat{W: 1}}}
}

// Center returns the pose of the centre of mass at time t.
func (m *Motion) Center(t float32) geom.Transform {
	x := geom.Transform{Pos: m.From.Pos.Lerp(m.To.Pos, t), Rot: m.From.Rot}
	if m.From.Rot != m.To.Rot {
		x.Rot = m.From.Rot.Nlerp(m.To.Rot, t)
	}
	return x
}

// At returns the shape's pose at time t.
func (m *Motion) At(t float32) geom.Transform { return m.Center(t).Mul(m.Local) }

// Turn returns the angle between two rotations, or a little more if it is large.
func Turn(from, to geom.Quat) float32 {
	if from == to {
		return 0
	}
	q := from.Conj().Mul(to)
	sine := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.Len()
	return 4 * sine / (1 + float32(math.Abs(float64(q.W))))
}

// Impact returns the time at which to stop b so that it does not
// pass into a. Paths that overlap only slightly are left alone, so a shape slides
// on over seams. Otherwise b stops just short of a or, if it starts in contact,
// before it sinks far in.
func Impact(a *shape.Core, pathA *Motion, b *shape.Convex, pathB *Motion) (t float32, hit bool) {
	s := impact{pair: gjk.Pair{A: a, B: &b.Core}, pathA: pathA, pathB: pathB, centroid: b.Centroid}
	s.slice = sliceTurn / max(Turn(pathA.From.Rot, pathA.To.Rot)+Turn(pathB.From.Rot, pathB.To.Rot), sliceTurn)
	inset, gap := insetOf(b)
	t, result := s.search(inset, gap, 1)
	switch result {
	case misses:
		return 0, false
	case meets:
		if whole, result := s.search(1, standoff, t); result == meets {
			t = whole
		}
		return t, true
	}
	for _, scale := range [2]float32{coreScale, 0} {
		if t, result = s.search(scale, 0.05*b.Inner, 1); result != startsTouching {
			return t, result == meets
		}
	}
	// Even the centroid touches. Unless it is already inside, it goes no deeper.
	distance, axis := s.pair.Distance(math.MaxFloat32)
	s.place(1)
	return 0, distance > a.Radius && s.pair.Separation(axis) < a.Radius
}

// insetOf returns the scale of the part of a shape that must not touch others, and the gap that it keeps.
func insetOf(b *shape.Convex) (scale, gap float32) {
	scale = 1 - min(toleratedShare, tolerated/b.Outer)
	return scale, min(standoff, 0.1*(1-scale)*b.Inner)
}

// Headroom returns how far a shape at a pose can sink towards a plane before [Impact] might stop it
// at something under that plane.
func Headroom(b *shape.Convex, pose *geom.Transform, point, normal geom.Vec3) float32 {
	up := pose.Rot.Unrotate(normal)
	depth := b.Centroid.Sub(b.Points[b.Support(up.Neg())]).Dot(up) + b.Radius
	inset, gap := insetOf(b)
	return pose.Pos.Sub(point).Dot(normal) + b.Centroid.Dot(up) - float32(inset*depth) - float32(2*gap)
}

type outcome int

const (
	misses outcome = iota
	meets
	startsTouching
)

// impact is a search along two paths, with B scaled about its centroid.
type impact struct {
	pair         gjk.Pair
	pathA, pathB *Motion
	centroid     geom.Vec3
	scale        float32
	slice        float32 // of time, in which the two turn by sliceTurn
}

func (s *impact) place(t float32) {
	a, b := s.pathA.At(t), s.pathB.At(t)
	p := &s.pair
	p.Rot.Set(a.Rot.Conj().Mul(b.Rot))
	pos := a.Unapply(b.Pos).AddScaled(p.Rot.Rotate(s.centroid), 1-s.scale)
	p.Rot = shape.Basis{X: p.Rot.X.Scale(s.scale), Y: p.Rot.Y.Scale(s.scale), Z: p.Rot.Z.Scale(s.scale)}
	p.MoveTo(pos)
}

// search returns when the shapes first come within about gap. It repeatedly takes
// the plane between them, fixed to A, and advances until B reaches that plane
// (after Erin Catto's "Continuous Collision", 2013).
func (s *impact) search(scale, gap, limit float32) (float32, outcome) {
	s.scale = scale
	target := s.pair.A.Radius + float32(scale*s.pair.B.Radius) + gap
	slack := float32(0.25 * gap)
	var t float32
	for i := range maxAdvances {
		s.place(t)
		distance, axis := s.pair.Distance(math.MaxFloat32)
		if distance <= target+slack {
			if i == 0 {
				return 0, startsTouching
			}
			break
		}
		for above := distance - target; ; {
			end := min(t+s.slice, limit)
			s.place(end)
			next := s.pair.Separation(axis) - target
			if next < -slack {
				t = s.crossing(axis, target, slack, t, end, above, next)
				break
			}
			if !(end < limit) {
				return 0, misses
			}
			t, above = end, max(next, 0)
		}
	}
	return t, meets
}

// crossing returns when, between lo and hi, the separation along axis falls to
// target. It exceeds target by above at lo and by below at hi.
func (s *impact) crossing(axis geom.Vec3, target, slack, lo, hi, above, below float32) float32 {
	for i := range maxAdvances {
		share := above / (above - below)
		if i&1 == 1 {
			share = 0.5 // bisect too, since false position alone can creep
		}
		t := lo + float32((hi-lo)*share)
		s.place(t)
		switch excess := s.pair.Separation(axis) - target; {
		case excess > 0.5*slack:
			lo, above = t, excess
		case excess < -slack:
			hi, below = t, excess
		default:
			return t
		}
	}
	return lo
}
