package physics

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/material"
	"github.com/slate/slate/physics/internal/state"
)

// Material is what a part is made of.
type Material struct {
	_ struct{}

	Density     float32 // kg/m³
	Friction    float32 // a pair has the geometric mean, unless FrictionCombine says otherwise
	Restitution float32 // from 0 to 1; a pair has the larger, likewise, and bounces from Config.BounceSpeed
	// RollingResistance is the torque that opposes rolling, over normal force times radius.
	// A pair has the larger value and the larger radius; boxes, hulls and meshes have no radius.
	RollingResistance float32
	// RollingRadius, in metres, replaces the shape's radius for that, unless it is zero. With it
	// boxes and hulls resist rolling too: a quarter of their least half extent suits a log.
	RollingRadius float32

	FrictionCombine, RestitutionCombine Combine
	// SurfaceVelocity, in the part's axes, makes a conveyor: friction acts as if the surface slid so over the part.
	SurfaceVelocity geom.Vec3
}

// DefaultMaterial returns density 1000, friction 0.6, and no restitution or rolling resistance.
func DefaultMaterial() Material { return Material{Density: 1000, Friction: 0.6} }

// Combine is how two materials' frictions, or restitutions, give that of their contact. Of two rules, the later in this list holds.
type Combine uint8

// The rules.
const (
	CombineDefault Combine = iota // the geometric mean of frictions, and the larger restitution
	CombineGeometricMean
	CombineAverage
	CombineMin
	CombineMultiply
	CombineMax
)

// inner returns m, or the defaults for nil, as the state holds it.
func (m *Material) inner() state.Material {
	if m == nil {
		m = new(DefaultMaterial())
	}
	return state.Material{
		Density: m.Density, Friction: m.Friction, Restitution: m.Restitution, RollingResistance: m.RollingResistance, RollingRadius: m.RollingRadius,
		FrictionCombine: material.Combine(m.FrictionCombine), RestitutionCombine: material.Combine(m.RestitutionCombine), Velocity: m.SurfaceVelocity,
	}
}

func materialOf(m *state.Material) Material {
	return Material{
		Density: m.Density, Friction: m.Friction, Restitution: m.Restitution, RollingResistance: m.RollingResistance, RollingRadius: m.RollingRadius,
		FrictionCombine: Combine(m.FrictionCombine), RestitutionCombine: Combine(m.RestitutionCombine), SurfaceVelocity: m.Velocity,
	}
}
