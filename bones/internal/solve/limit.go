package solve

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Limit bounds the direction of a joint, in a frame whose +Y is the middle of its range.
type Limit struct {
	Rot geom.Quat // from that frame to the parent's

	// The half angle of a cone; or else the most pitch, about X, and yaw, towards it. A hinge has no yaw,
	// and a cone is marked by a negative YawCos.
	Sin, Cos, YawSin, YawCos float32
}

// unbounded stands for the sine or, negated, the cosine of an angle that limits nothing.
const unbounded = 2

// NoLimit limits nothing.
var NoLimit = Cone(geom.Identity(), math.Pi)

// Cone returns the limit within an angle of +Y.
func Cone(rot geom.Quat, angle float32) Limit {
	l := Spherical(rot, angle, math.Pi)
	l.YawCos = -1
	return l
}

// Spherical returns the limit within a pitch and a yaw.
func Spherical(rot geom.Quat, pitch, yaw float32) Limit {
	l := Limit{Rot: rot, Cos: -unbounded, YawSin: unbounded}
	if pitch < math.Pi {
		l.Sin, l.Cos = geom.SinCos(pitch)
	}
	if yaw < math.Pi/2 {
		l.YawSin, l.YawCos = geom.SinCos(yaw)
	}
	return l
}

// limit turns the bone back within its limit.
func (l *segment) limit(limit *Limit) {
	frame := l.parent.Mul(limit.Rot)
	u := signed(frame.Unrotate(l.dir), l.scale)
	if limit.YawCos < 0 {
		if !(u.Y < limit.Cos) {
			return
		}
		x, z, _ := direction(u.X, u.Z)
		u = geom.Vec3{X: x * limit.Sin, Y: limit.Cos, Z: z * limit.Sin}
	} else {
		sin, cos, rest := direction(u.Z, u.Y)
		pitched, yawed := cos < limit.Cos, lanes.Abs(u.X) > limit.YawSin
		if !pitched && !yawed {
			return
		}
		if pitched {
			sin, cos = withSign(limit.Sin, sin), limit.Cos
		}
		if yawed {
			u.X, rest = withSign(limit.YawSin, u.X), limit.YawCos
		}
		u.Y, u.Z = cos*rest, sin*rest
	}
	l.dir = frame.Rotate(signed(u, l.scale))
	l.tip = l.head.AddScaled(l.dir, l.length)
}

// direction returns (a, b) at unit length, or (0, 1) where it has no direction, and its length.
func direction(a, b float32) (unitA, unitB, length float32) {
	n := float32(a*a) + float32(b*b)
	if length = geom.Sqrt(n); n < minPlanarSq {
		return 0, 1, length
	}
	return a / length, b / length, length
}

// withSign returns x, negated if sign has its sign bit set.
func withSign(x, sign float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ math.Float32bits(sign)&(1<<31))
}
