package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/state"
)

// Parts appends copies of a body's parts to dst.
func (w *World) Parts(b Body, dst []Part) ([]Part, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	for _, part := range w.data.PartsOf(id) {
		m, f := &part.Material, &part.Filter
		dst = append(dst, Part{
			Shape: (*Shape)(w.data.ShapeOf(part)), Pos: part.Local.Pos, Rot: part.Local.Rot, Sensor: part.Sensor,
			Material: &Material{Density: m.Density, Friction: m.Friction, Restitution: m.Restitution, RollingResistance: m.RollingResistance, RollingRadius: m.RollingRadius},
			Filter:   Filter{Layer: f.Layer, Ignore: f.Ignore, Group: f.Group},
		})
	}
	return dst, nil
}

// SetFilter changes what one part of a body collides with.
func (w *World) SetFilter(b Body, index int, filter Filter) error {
	inner := filter.inner()
	return w.changePart(b, index, inner.Check(), func(p *state.Part) { p.Filter = inner })
}

// SetMaterial changes the material of one part of a body. The body keeps its mass; see SetMass.
func (w *World) SetMaterial(b Body, index int, material Material) error {
	inner := material.inner()
	return w.changePart(b, index, inner.Check(), func(p *state.Part) { p.Material = inner })
}

func (w *World) changePart(b Body, index int, invalid error, change func(*state.Part)) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if invalid != nil {
		return invalid
	}
	for _, part := range w.data.PartsOf(id) {
		if int(part.Index) == index {
			change(part)
			w.data.Refresh(id)
			return nil
		}
	}
	return fmt.Errorf("physics: the body has no part %d: %w", index, ErrInvalid)
}

func (p *Part) check(kind Kind) error {
	if err := p.Shape.check(); err != nil {
		return err
	}
	material := p.Material.inner()
	return cmp.Or(state.Kind(kind).CheckShape(p.Shape.inner()), check.Vector("Part.Pos", p.Pos, check.MaxCoordinate),
		check.Rotation("Part.Rot", p.Rot), material.Check(), p.Filter.inner().Check())
}

func (p *Part) inner() state.PartDef {
	return state.PartDef{
		Shape: p.Shape.inner(), Local: geom.Transform{Pos: p.Pos, Rot: p.Rot.Normalize()},
		Material: p.Material.inner(), Filter: p.Filter.inner(), Sensor: p.Sensor,
	}
}

// inner returns m, or the defaults for nil, as the state holds it.
func (m *Material) inner() state.Material {
	if m == nil {
		m = new(DefaultMaterial())
	}
	return state.Material{Density: m.Density, Friction: m.Friction, Restitution: m.Restitution, RollingResistance: m.RollingResistance, RollingRadius: m.RollingRadius}
}

func (f Filter) inner() state.Filter {
	return state.Filter{Layer: f.Layer, Ignore: f.Ignore, Group: f.Group}
}
