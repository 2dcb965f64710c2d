package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// roundPair collides a with b, a sphere or capsule that is no more complex than a.
func roundPair(a, b *shape.Convex, poseA, poseB *geom.Transform, margin float32, out *Manifold) (gap float32) {
	fromA, alongA := segmentOf(a, poseA)
	fromB, alongB := segmentOf(b, poseB)
	s, t := NearestOnSegments(fromA, alongA, fromB, alongB)
	onA, onB := fromA.AddScaled(alongA, s), fromB.AddScaled(alongB, t)
	distance := onB.Sub(onA).Len()
	sep := distance - (a.Radius + b.Radius)
	if !(sep <= margin) {
		out.Normal = onB.Sub(onA).Scale(1 / distance)
		return sep
	}
	across := alongA.Cross(alongB)
	lengthA := alongA.LenSq()
	parallel := across.LenSq() < tolerance.ParallelSineSq*lengthA*alongB.LenSq()
	switch {
	case distance > 1e-4*(a.Radius+b.Radius):
		out.Normal = onB.Sub(onA).Scale(1 / distance)
	case across.LenSq() > 1e-8*lengthA*alongB.LenSq() && across.LenSq() > 1e-30:
		out.Normal = across.Normalize()
	case lengthA > 1e-20:
		out.Normal = alongA.Normalize().Perp().Normalize()
	case alongB.LenSq() > 1e-20:
		out.Normal = alongB.Normalize().Perp().Normalize()
	default:
		out.Normal = geom.Vec3{Y: 1}
	}
	add := func(onB geom.Vec3, sep float32) {
		out.Points[out.Count] = Point{onB.AddScaled(out.Normal, -(b.Radius + float32(0.5*sep))), sep}
		out.Count++
	}
	deepest := margin + tolerance.Lookahead
	if parallel {
		// The ends of the stretch of B that lies beside A.
		rate := 1 / alongB.Dot(alongA)
		lo := float32(fromA.Sub(fromB).Dot(alongA) * rate)
		ends := [2]float32{clamp(lo, 0, 1), clamp(lo+float32(lengthA*rate), 0, 1)}
		if lanes.Abs(ends[0]-ends[1]) > 0.01 {
			for _, t := range ends {
				p := fromB.AddScaled(alongB, t)
				offset := p.Sub(fromA.AddScaled(alongA, clamp(p.Sub(fromA).Dot(alongA)/lengthA, 0, 1)))
				if d := offset.Len() - (a.Radius + b.Radius); d <= margin+tolerance.Lookahead {
					add(p, d)
					deepest = min(deepest, d)
				}
			}
		}
	}
	if deepest > sep+tolerance.SameDepth {
		add(onB, sep)
	}
	return 0
}

func segmentOf(c *shape.Convex, pose *geom.Transform) (from, along geom.Vec3) {
	if c.Kind == shape.Sphere {
		return pose.Pos, along
	}
	return pose.Apply(c.Points[0]), pose.Rot.Rotate(c.Points[1].Sub(c.Points[0]))
}

// NearestOnSegments returns the s and t, from 0 to 1, that bring fromA + s·a and
// fromB + t·b nearest. Either segment may be a point.
func NearestOnSegments(fromA, a, fromB, b geom.Vec3) (s, t float32) {
	d := fromB.Sub(fromA)
	aa, bb, ab := a.LenSq(), b.LenSq(), a.Dot(b)
	if bb > 0 {
		if across := a.Cross(b); across.LenSq() > 1e-12*aa*bb {
			s = clamp(d.Cross(b).Dot(across)/across.LenSq(), 0, 1)
		}
		t = clamp((float32(s*ab)-d.Dot(b))/bb, 0, 1)
	}
	if aa > 0 {
		s = clamp((float32(t*ab)+d.Dot(a))/aa, 0, 1)
	}
	return s, t
}

func clamp(x, lo, hi float32) float32 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}
