// Package valid owns the errors of package bones, its limits on input, and the checks of single values. A check's error
// begins with the field's name, for the caller to say whose field it is.
package valid

import (
	"errors"
	"fmt"

	"github.com/slate/slate/geom"
)

// The sentinels, which package bones documents.
var (
	ErrClosed    = errors.New("closed")
	ErrNotFinite = errors.New("not finite")
	ErrInvalid   = errors.New("invalid argument")
	ErrHandle    = errors.New("unknown handle")
	ErrLimit     = errors.New("limit reached")
	ErrSnapshot  = errors.New("unusable snapshot")
)

// The limits on input. They keep every square in the solver within float32, and every rig quick to bake.
const (
	MaxNodes      = 1 << 17 // in a rig
	MaxEntries    = 1 << 20 // in all the lists of a rig together
	MaxColliders  = 1 << 10 // that one spring or component lists, and likewise in a scene
	MaxLinked     = 1 << 10 // chains in all the cloths of a rig
	MaxName       = 1 << 16 // bytes
	MaxMagnitude  = 1e6     // of any coordinate, scale or setting
	MaxRate       = 1000    // steps a second, for a system or a component
	MaxSteps      = 1000    // in one frame
	MaxCharacters = 1 << 24 // in a system
)

// The tolerances on a rotation's squared length.
const (
	// unitTolerance is the rounding that float32 arithmetic leaves. Within it, a rotation keeps its bits.
	unitTolerance = 1e-6
	// StoredUnitTolerance also allows for the drift of a product of rotations, which a snapshot may hold.
	StoredUnitTolerance = 1e-4
)

// IsUnit reports whether q needs no normalising.
func IsUnit(q geom.Quat) bool {
	n := q.Dot(q)
	return n > 1-unitTolerance && n < 1+unitTolerance
}

// Unit normalises q, but keeps the bits of one that needs no help.
func Unit(q geom.Quat) geom.Quat {
	if IsUnit(q) {
		return q
	}
	return q.Normalize()
}

// IsNear is a quick test that passes no invalid position, and nearly all valid ones.
func IsNear(p geom.Vec3) bool { return p.Dot(p) < MaxMagnitude*MaxMagnitude/2 }

// Range checks that v is from lo to hi.
func Range(name string, v, lo, hi float32) error {
	switch {
	case v >= lo && v <= hi:
		return nil
	case v-v != 0:
		return fmt.Errorf("%s is %v: %w", name, v, ErrNotFinite)
	}
	return fmt.Errorf("%s is %v, outside %v to %v: %w", name, v, lo, hi, ErrInvalid)
}

// Float checks a number of either sign.
func Float(name string, v float32) error {
	return Range(name, v, -MaxMagnitude, MaxMagnitude)
}

// Size checks a number that may not be negative.
func Size(name string, v float32) error { return Range(name, v, 0, MaxMagnitude) }

// InBounds reports whether Vec would pass v.
func InBounds(v geom.Vec3) bool {
	return v.X >= -MaxMagnitude && v.X <= MaxMagnitude && v.Y >= -MaxMagnitude && v.Y <= MaxMagnitude &&
		v.Z >= -MaxMagnitude && v.Z <= MaxMagnitude
}

// Vec checks a vector.
func Vec(name string, v geom.Vec3) error {
	switch {
	case InBounds(v):
		return nil
	case v.X-v.X != 0 || v.Y-v.Y != 0 || v.Z-v.Z != 0:
		return fmt.Errorf("%s is %v: %w", name, v, ErrNotFinite)
	}
	return fmt.Errorf("%s is %v, beyond ±%v: %w", name, v, MaxMagnitude, ErrInvalid)
}

// Quat checks a rotation, which need not be of unit length.
func Quat(name string, q geom.Quat) error {
	switch {
	case InBounds(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}) && q.W >= -MaxMagnitude && q.W <= MaxMagnitude:
		return nil
	case q.X-q.X != 0 || q.Y-q.Y != 0 || q.Z-q.Z != 0 || q.W-q.W != 0:
		return fmt.Errorf("%s is %v: %w", name, q, ErrNotFinite)
	}
	return fmt.Errorf("%s is %v, far from unit length: %w", name, q, ErrInvalid)
}

// Index checks an index into a list of count items.
func Index(name string, i, count int) error {
	if i < 0 || i >= count {
		return fmt.Errorf("%s is %d, and there are %d: %w", name, i, count, ErrInvalid)
	}
	return nil
}

// Optional checks an index that may be absent.
func Optional(name string, i *int, count int) error {
	if i == nil {
		return nil
	}
	return Index(name, *i, count)
}

// Indices checks a list of indices.
func Indices(name string, list []int, count int) error {
	for k, i := range list {
		if i < 0 || i >= count {
			return Index(fmt.Sprintf("%s[%d]", name, k), i, count)
		}
	}
	return nil
}

// Count checks a list's length.
func Count(name string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("%s has %d entries, over %d: %w", name, count, limit, ErrLimit)
	}
	return nil
}

// Each checks every item of a list, and puts its place before the error.
func Each[T any](name string, list []T, check func(*T) error) error {
	for i := range list {
		if err := check(&list[i]); err != nil {
			return fmt.Errorf("%s[%d].%w", name, i, err)
		}
	}
	return nil
}

// Invariant panics unless a rule of the engine holds. Call it only under Checked.
func Invariant(holds bool, rule string) {
	if !holds {
		panic("bones: broken invariant: " + rule)
	}
}
