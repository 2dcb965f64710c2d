// Package double has the double-precision vector in which hulls are built and
// simplices solved. Like geom, it never fuses a multiply with an add.
package double

import (
	"math"

	"github.com/slate/slate/geom"
)

// Vec is a point or a direction.
type Vec struct{ X, Y, Z float64 }

// From widens v, exactly.
func From(v geom.Vec3) Vec { return Vec{float64(v.X), float64(v.Y), float64(v.Z)} }

// Narrow rounds a to single precision.
func (a Vec) Narrow() geom.Vec3 {
	return geom.Vec3{X: float32(a.X), Y: float32(a.Y), Z: float32(a.Z)}
}

func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }
func (a Vec) Neg() Vec      { return Vec{-a.X, -a.Y, -a.Z} }
func (a Vec) Len() float64  { return math.Sqrt(a.Dot(a)) }

func (a Vec) Scale(s float64) Vec {
	return Vec{float64(a.X * s), float64(a.Y * s), float64(a.Z * s)}
}

func (a Vec) Dot(b Vec) float64 {
	return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z)
}

func (a Vec) Cross(b Vec) Vec {
	return Vec{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}
