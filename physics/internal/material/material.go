// Package material owns what a part or a triangle is made of, and how two materials combine in a contact.
package material

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Material is physics.Material.
type Material struct {
	Density, Friction, Restitution, RollingResistance, RollingRadius float32

	FrictionCombine, RestitutionCombine Combine
	Velocity                            geom.Vec3
}

// Check returns an error for the first field that is out of range.
func (m *Material) Check() error {
	return cmp.Or(
		check.Range("Material.Density", m.Density, 0, check.MaxCoefficient),
		check.Range("Material.Friction", m.Friction, 0, check.MaxCoefficient),
		check.Range("Material.Restitution", m.Restitution, 0, 1),
		check.Range("Material.RollingResistance", m.RollingResistance, 0, check.MaxCoefficient),
		check.Range("Material.RollingRadius", m.RollingRadius, 0, check.MaxCoordinate),
		check.Count("Material.FrictionCombine", int(m.FrictionCombine), int(Max)),
		check.Count("Material.RestitutionCombine", int(m.RestitutionCombine), int(Max)),
		check.Vector("Material.SurfaceVelocity", m.Velocity, tolerance.MaxSpeed))
}

// Combine is physics.Combine.
type Combine uint8

// The rules, of which a pair takes the later. Snapshots store these values.
const (
	Default Combine = iota
	GeometricMean
	Average
	Min
	Multiply
	Max
)

func (c Combine) of(a, b float32) float32 {
	switch c {
	case GeometricMean:
		return geom.Sqrt(a * b)
	case Average:
		return float32(0.5 * (a + b))
	case Min:
		return min(a, b)
	case Multiply:
		return float32(a * b)
	}
	return max(a, b)
}

// Mix returns the friction and the restitution between two materials.
func Mix(a, b *Material) (friction, restitution float32) {
	if a.FrictionCombine|b.FrictionCombine|a.RestitutionCombine|b.RestitutionCombine == Default {
		return geom.Sqrt(a.Friction * b.Friction), max(a.Restitution, b.Restitution)
	}
	return max(a.FrictionCombine, b.FrictionCombine, GeometricMean).of(a.Friction, b.Friction),
		max(a.RestitutionCombine, b.RestitutionCombine).of(a.Restitution, b.Restitution)
}

// Record is a Material as it is stored.
type Record struct {
	Density, Friction, Restitution, RollingResistance, RollingRadius float32

	FrictionCombine, RestitutionCombine uint32
	Velocity                            geom.Vec3
}

// Record returns the material as it is stored.
func (m *Material) Record() Record {
	return Record{m.Density, m.Friction, m.Restitution, m.RollingResistance, m.RollingRadius, uint32(m.FrictionCombine), uint32(m.RestitutionCombine), m.Velocity}
}

// Material returns what was stored, which is yet to be checked.
func (r *Record) Material() Material {
	rule := func(word uint32) Combine { return Combine(min(word, 0xff)) }
	return Material{r.Density, r.Friction, r.Restitution, r.RollingResistance, r.RollingRadius, rule(r.FrictionCombine), rule(r.RestitutionCombine), r.Velocity}
}
