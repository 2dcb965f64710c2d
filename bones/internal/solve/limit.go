package solve

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// LimitKind is the form of a joint's angle limit.
type LimitKind int32

// The kinds of limits.
const (
	Free LimitKind = iota
	Cone
	Hinge
	Spherical
)

// Angle is a bound from 0 to π.
type Angle struct{ Sin, Cos float32 }

// NewAngle returns the bound for an angle in radians.
func NewAngle(radians float32) Angle {
	if radians >= math.Pi {
		return Angle{0, -1}
	}
	sin, cos := geom.SinCos(radians)
	return Angle{sin, cos}
}

// limit turns the bone back within its limit.
func (l *link) limit(bone *Bone) {
	if bone.Limit == Free {
		return
	}
	u := bone.LimitRot.Unrotate(signed(l.parent.Unrotate(l.dir), l.scale))
	switch first := bone.Angles[0]; bone.Limit {
	case Cone:
		if u.Y >= first.Cos {
			return
		}
		x, z := direction(u.X, u.Z)
		u = geom.Vec3{X: x * first.Sin, Y: first.Cos, Z: z * first.Sin}
	case Hinge:
		z, y := first.clamp(direction(u.Z, u.Y))
		u = geom.Vec3{Y: y, Z: z}
	case Spherical:
		z, y := first.clamp(direction(u.Z, u.Y))
		x, rest := bone.Angles[1].clamp(u.X, geom.Sqrt(float32(u.Y*u.Y)+float32(u.Z*u.Z)))
		u = geom.Vec3{X: x, Y: y * rest, Z: z * rest}
	}
	l.dir = l.parent.Rotate(signed(bone.LimitRot.Rotate(u), l.scale))
	l.tip = l.head.AddScaled(l.dir, l.length)
}

// direction returns (a, b) at unit length, or (0, 1) where it has no direction.
func direction(a, b float32) (float32, float32) {
	n := float32(a*a) + float32(b*b)
	if n < 1e-12 {
		return 0, 1
	}
	s := 1 / geom.Sqrt(n)
	return a * s, b * s
}

// clamp brings the angle with this sine and cosine to within the bound on either side.
func (a Angle) clamp(sin, cos float32) (float32, float32) {
	switch {
	case cos >= a.Cos:
		return sin, cos
	case sin < 0:
		return -lanes.Abs(a.Sin), a.Cos
	}
	return lanes.Abs(a.Sin), a.Cos
}
