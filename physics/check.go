package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// The ranges of arguments. Within them the solver's products stay far from overflow.
const (
	maxCoordinate        = 1e5 // m; a float has steps of 8 mm there
	maxGravity           = 1e5 // m/s²
	minMass, maxMass     = 1e-9, 1e15
	minMoment, maxMoment = 1e-18, 1e27
	maxCoefficient       = 1e6 // density, friction, damping and the like
	maxLoad              = 1e30
	maxFloat             = math.MaxFloat32
)

func checkRange(what string, v, lo, hi float32) error {
	switch {
	case v >= lo && v <= hi:
		return nil
	case v-v != 0:
		return fmt.Errorf("physics: %s is %v: %w", what, v, ErrNotFinite)
	}
	return fmt.Errorf("physics: %s is %v, not from %v to %v: %w", what, v, lo, hi, ErrInvalid)
}

func checkCount(what string, n, hi int) error {
	if n < 0 || n > hi {
		return fmt.Errorf("physics: %s is %d, not from 0 to %d: %w", what, n, hi, ErrInvalid)
	}
	return nil
}

// checkVector limits the magnitude of each component.
func checkVector(what string, v geom.Vec3, limit float32) error {
	switch size := v.Abs(); {
	case size.X <= limit && size.Y <= limit && size.Z <= limit:
		return nil
	case !v.IsFinite():
		return fmt.Errorf("physics: %s is %v: %w", what, v, ErrNotFinite)
	}
	return fmt.Errorf("physics: %s is %v, beyond %v: %w", what, v, limit, ErrInvalid)
}

// checkRotation accepts what Normalize can make a rotation of.
func checkRotation(what string, q geom.Quat) error {
	switch {
	case q.Dot(q) <= 1e30:
		return nil
	case !q.IsFinite():
		return fmt.Errorf("physics: %s is %v: %w", what, q, ErrNotFinite)
	}
	return fmt.Errorf("physics: %s is %v, too long to normalise: %w", what, q, ErrInvalid)
}

// checkPlace accepts a position within the world's bounds.
func (w *World) checkPlace(what string, pos geom.Vec3) error {
	if w.config.Bounds.Contains(geom.Bounds{Min: pos, Max: pos}) {
		return nil
	}
	return cmp.Or(checkVector(what, pos, maxCoordinate),
		fmt.Errorf("physics: %s is %v, outside the bounds %v: %w", what, pos, w.config.Bounds, ErrInvalid))
}

func checkVelocity(velName, angVelName string, vel, angVel geom.Vec3) error {
	return cmp.Or(checkVector(velName, vel, body.MaxSpeed), checkVector(angVelName, angVel, body.MaxSpin))
}

func (k Kind) check() error { return checkCount("the Kind", int(k), int(Kinematic)) }

func (m *Material) check() error {
	return cmp.Or(
		checkRange("Material.Density", m.Density, 0, maxCoefficient),
		checkRange("Material.Friction", m.Friction, 0, maxCoefficient),
		checkRange("Material.Restitution", m.Restitution, 0, 1),
		checkRange("Material.RollingResistance", m.RollingResistance, 0, maxCoefficient))
}

func (f Filter) check() error { return checkCount("Filter.Layer", int(f.Layer), 63) }

func (d *Dynamics) check() error {
	return cmp.Or(
		checkRange("Dynamics.GravityScale", d.GravityScale, -maxCoefficient, maxCoefficient),
		checkRange("Dynamics.LinearDamping", d.LinearDamping, 0, maxCoefficient),
		checkRange("Dynamics.AngularDamping", d.AngularDamping, 0, maxCoefficient),
		checkCount("Dynamics.Lock", int(d.Lock), int(2*LockRotZ-1)))
}

func (m *Mass) check() error {
	return cmp.Or(
		checkRange("Mass.Total", m.Total, minMass, maxMass),
		checkVector("Mass.Center", m.Center, 2*maxCoordinate),
		checkRange("Mass.Moments.X", m.Moments.X, minMoment, maxMoment),
		checkRange("Mass.Moments.Y", m.Moments.Y, minMoment, maxMoment),
		checkRange("Mass.Moments.Z", m.Moments.Z, minMoment, maxMoment),
		checkRotation("Mass.Axes", m.Axes))
}

// memoryError reports that the store could not grow.
func memoryError(what string, err error) error {
	return fmt.Errorf("physics: no memory for %s: %w: %w", what, err, ErrLimit)
}

// frameError reports that the runtime could not begin or end a frame.
func frameError(err error) error {
	if errors.Is(err, slate.ErrClosed) {
		return fmt.Errorf("physics: the runtime is %w", ErrClosed)
	}
	return fmt.Errorf("physics: %w: %w", err, ErrLimit)
}
