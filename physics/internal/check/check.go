// Package check holds the ranges of arguments, and words the errors that refuse them. Calls and
// snapshots are held to the same ranges.
package check

import (
	"errors"
	"fmt"
	"math"

	"github.com/slate/slate/geom"
)

// The sentinels that package physics exports under the same names.
var (
	ErrNotFinite = errors.New("not finite")
	ErrInvalid   = errors.New("invalid argument")
	ErrLimit     = errors.New("limit reached")
)

// The ranges of arguments. Within them the solver's products stay far from overflow.
const (
	MaxCoordinate        = 1e5 // m; a float has steps of 8 mm there
	MaxGravity           = 1e5 // m/s²
	MinMass, MaxMass     = 1e-9, 1e15
	MinMoment, MaxMoment = 1e-18, 1e27
	MaxCoefficient       = 1e6 // density, friction, damping and the like
	MaxLoad              = 1e30
	MaxFloat             = math.MaxFloat32

	// MinDt, in seconds, is the shortest step that moves anything, and MaxDt the longest.
	MinDt, MaxDt = 1e-6, 1

	// MaxCount bounds bodies, parts, joints and ignored pairs, and keeps every index in 32 bits.
	MaxCount = 1 << 24
	// MaxPairs keeps the number of every manifold in 32 bits.
	MaxPairs = 1 << 27
)

// Range accepts a number from lo to hi.
func Range(what string, v, lo, hi float32) error {
	switch {
	case v >= lo && v <= hi:
		return nil
	case v-v != 0:
		return fmt.Errorf("physics: %s is %v: %w", what, v, ErrNotFinite)
	}
	return fmt.Errorf("physics: %s is %v, not from %v to %v: %w", what, v, lo, hi, ErrInvalid)
}

// Count accepts an integer from 0 to hi.
func Count(what string, n, hi int) error {
	if n < 0 || n > hi {
		return fmt.Errorf("physics: %s is %d, not from 0 to %d: %w", what, n, hi, ErrInvalid)
	}
	return nil
}

// Within reports whether no component's magnitude is beyond limit, or a NaN.
func Within(v geom.Vec3, limit float32) bool {
	v = v.Abs()
	return v.X <= limit && v.Y <= limit && v.Z <= limit
}

// Vector accepts a vector that is Within limit.
func Vector(what string, v geom.Vec3, limit float32) error {
	switch {
	case Within(v, limit):
		return nil
	case !v.IsFinite():
		return fmt.Errorf("physics: %s is %v: %w", what, v, ErrNotFinite)
	}
	return fmt.Errorf("physics: %s is %v, beyond %v: %w", what, v, limit, ErrInvalid)
}

// Rotation accepts what Normalize can make a rotation of.
func Rotation(what string, q geom.Quat) error {
	switch {
	case q.Dot(q) <= 1e30:
		return nil
	case !q.IsFinite():
		return fmt.Errorf("physics: %s is %v: %w", what, q, ErrNotFinite)
	}
	return fmt.Errorf("physics: %s is %v, too long to normalise: %w", what, q, ErrInvalid)
}

// IsUnit reports whether a quaternion has unit length, but for rounding.
func IsUnit(q geom.Quat) bool { n := q.Dot(q); return n > 0.999 && n < 1.001 }

// NoMemory returns the error for a store that could not grow.
func NoMemory(what string, err error) error {
	return fmt.Errorf("physics: no memory for %s: %w: %w", what, err, ErrLimit)
}
