package physics

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// A literal leaves the fields that it does not name at zero, which for a density and a gravity scale is not
// the default. These methods change one thing of the defaults, and a world warns of literals that seem to have meant that.

// WithDensity returns a copy of m with that density.
func (m Material) WithDensity(density float32) *Material { m.Density = density; return &m }

// WithFriction returns a copy of m with that friction.
func (m Material) WithFriction(friction float32) *Material { m.Friction = friction; return &m }

// WithRestitution returns a copy of m with that restitution.
func (m Material) WithRestitution(restitution float32) *Material {
	m.Restitution = restitution
	return &m
}

// WithRollingResistance returns a copy of m with that rolling resistance.
func (m Material) WithRollingResistance(resistance float32) *Material {
	m.RollingResistance = resistance
	return &m
}

// WithGravityScale returns a copy of d with that gravity scale.
func (d Dynamics) WithGravityScale(scale float32) *Dynamics { d.GravityScale = scale; return &d }

// WithDamping returns a copy of d with that linear and angular damping.
func (d Dynamics) WithDamping(linear, angular float32) *Dynamics {
	d.LinearDamping, d.AngularDamping = linear, angular
	return &d
}

// WithLock returns a copy of d with those axes locked.
func (d Dynamics) WithLock(lock Lock) *Dynamics { d.Lock = lock; return &d }

// WithBullet returns a copy of d with Bullet set.
func (d Dynamics) WithBullet() *Dynamics { d.Bullet = true; return &d }

// WithNoSleep returns a copy of d with NoSleep set.
func (d Dynamics) WithNoSleep() *Dynamics { d.NoSleep = true; return &d }

// warnings remembers which a world has given. Each is given once.
type warnings struct{ gravity, density bool }

// warnOfZeros warns if a new dynamic body seems to have been left without gravity or mass by a literal.
func (w *World) warnOfZeros(def *BodyDef, parts []Part, s *body.State) {
	if def.Kind != Dynamic {
		return
	}
	// The zero Dynamics can only be meant to turn gravity off.
	if d := def.Dynamics; !w.warned.gravity && d != nil && d.GravityScale == 0 && *d != (Dynamics{}) && body.WhereFree(w.data.Settings.Gravity, s.InvMass) != (geom.Vec3{}) {
		w.warned.gravity = true
		w.rt.Logger().Warn("physics: a body will not fall, since its Dynamics leaves GravityScale at 0; " +
			"to keep gravity, start from DefaultDynamics(), as in DefaultDynamics().WithBullet()")
	}
	if !w.warned.density && def.Mass == 0 && weightless(parts) {
		w.warned.density = true
		w.rt.Logger().Warn("physics: a body weighs 1 kg whatever its size, since its Material leaves Density at 0; " +
			"set BodyDef.Mass, or start from DefaultMaterial(), as in DefaultMaterial().WithFriction(0.5)")
	}
}

// weightless reports whether there are solid parts, and none has a density.
func weightless(parts []Part) (solid bool) {
	for i := range parts {
		if p := &parts[i]; !p.Sensor {
			if solid = true; p.Material == nil || p.Material.Density > 0 {
				return false
			}
		}
	}
	return solid
}
