package physics

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Parts appends copies of a body's parts to dst, in the order of their numbers.
func (w *World) Parts(b Body, dst []Part) ([]Part, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	start := len(dst)
	for _, part := range w.data.PartsOf(id) {
		m, f := &part.Material, &part.Filter
		p := Part{
			Shape: (*Shape)(w.data.ShapeOf(part)), Pos: part.Local.Pos, Rot: part.Local.Rot, Sensor: part.Sensor, OneWay: part.OneWay,
			Material: new(materialOf(m)), Filter: Filter{Layer: f.Layer, Ignore: f.Ignore, Group: f.Group}, Number: int(part.Index),
		}
		if part.Water {
			p.Water = &Water{Density: m.Density, Drag: m.Friction, Flow: m.Velocity}
		}
		dst = append(dst, p)
	}
	slices.SortFunc(dst[start:], func(a, b Part) int { return a.Number - b.Number })
	return dst, nil
}

// PartsHash returns a hash of the shapes and poses of a body's parts, and of which are sensors. A renderer
// can ask in every frame, and read Parts only when it has changed. It is 0 while the body is disabled, as with no parts.
// Another release may give another value.
func (w *World) PartsHash(b Body) (hash uint64, err error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return 0, err
	}
	defer w.mu.RUnlock()
	if w.data.Bodies.Infos[id].Disabled {
		return 0, nil
	}
	for _, part := range w.data.PartsOf(id) {
		own, at := w.data.ShapeOf(part).Hash(), &part.Local
		for _, x := range [...]float32{at.Pos.X, at.Pos.Y, at.Pos.Z, at.Rot.X, at.Rot.Y, at.Rot.Z, at.Rot.W} {
			own = wire.Hash(own^uint64(math.Float32bits(x)), nil)
		}
		if hash += own; part.Sensor {
			hash++
		}
	}
	return hash, nil
}

// AddPart gives a live body one more part, and returns its number, which is one more than the highest that the body has.
//
// Like RemovePart and SetPart it wakes the body and works out its mass anew. A total that was not that of the densities keeps
// its ratio to that, and one that was set outlasts a time without parts. Each point of the body keeps its velocity, and the
// other parts keep their numbers and their contacts.
func (w *World) AddPart(b Body, part Part) (int, error) {
	id, err := w.lockBody(b)
	if err != nil {
		return 0, err
	}
	defer w.mu.Unlock()
	if err := part.check(Kind(w.data.Bodies.Infos[id].Kind)); err != nil {
		return 0, err
	}
	if err := cmp.Or(w.data.CheckEditable(id), w.data.RoomForBodies(0, 1)); err != nil {
		return 0, err
	}
	return int(w.data.AddPart(id, new(part.inner()))), nil
}

// RemovePart takes a part from a body, and ends its contacts.
func (w *World) RemovePart(b Body, number int) error {
	id, err := w.lockPart(b, number)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := w.data.CheckEditable(b.index); err != nil {
		return err
	}
	w.data.RemovePart(id)
	return nil
}

// SetPart replaces a part of a body. It keeps its number and, unless it becomes or ceases to be a sensor
// or a surface of triangles, the contacts that the new shape still has.
func (w *World) SetPart(b Body, number int, part Part) error {
	id, err := w.lockPart(b, number)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := cmp.Or(part.check(Kind(w.data.Bodies.Infos[b.index].Kind)), w.data.CheckEditable(b.index)); err != nil {
		return err
	}
	w.data.ReplacePart(id, new(part.inner()))
	return nil
}

// SetFilter changes what one part of a body collides with.
func (w *World) SetFilter(b Body, index int, filter Filter) error {
	inner := filter.inner()
	return w.changePart(b, index, inner.Check(), func(p *state.Part) { p.Filter = inner })
}

// SetMaterial changes the material of one part of a body. The body keeps its mass; see SetMass. Water has no material.
func (w *World) SetMaterial(b Body, index int, material Material) error {
	inner := material.inner()
	return w.changePart(b, index, inner.Check(), func(p *state.Part) {
		if !p.Water {
			p.Material = inner
		}
	})
}

func (w *World) changePart(b Body, index int, invalid error, change func(*state.Part)) error {
	id, err := w.lockPart(b, index)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if invalid == nil {
		change(&w.data.Parts.All[id])
		w.data.NoteBelts(&w.data.Parts.All[id])
		w.data.Refresh(b.index)
	}
	return invalid
}

// lockPart is lockBody for a call about one part, and returns the part's place in the state.
func (w *World) lockPart(b Body, number int) (int32, error) {
	id, err := w.lockBody(b)
	if err != nil {
		return 0, err
	}
	for p, part := range w.data.PartsOf(id) {
		if int(part.Index) == number {
			return p, nil
		}
	}
	w.mu.Unlock()
	return 0, fmt.Errorf("physics: the body has no part %d: %w", number, ErrInvalid)
}

func (p *Part) check(kind Kind) error {
	if err := p.Shape.check(); err != nil {
		return err
	}
	material := p.Material.inner()
	return cmp.Or(state.Kind(kind).CheckShape(p.Shape.inner()), check.Vector("Part.Pos", p.Pos, check.MaxCoordinate),
		check.Rotation("Part.Rot", p.Rot), material.Check(), p.Filter.inner().Check(), p.Water.check(p.Shape))
}

func (w *Water) check(s *Shape) error {
	if w == nil {
		return nil
	}
	if s.inner().Convex() == nil {
		return fmt.Errorf("physics: a Part with Water needs a convex Shape: %w", ErrInvalid)
	}
	return cmp.Or(check.Range("Water.Density", w.Density, 0, check.MaxCoefficient), check.Range("Water.Drag", w.Drag, 0, check.MaxCoefficient),
		check.Vector("Water.Flow", w.Flow, tolerance.MaxSpeed))
}

func (p *Part) inner() state.PartDef {
	def := state.PartDef{
		Shape: p.Shape.inner(), Local: geom.Transform{Pos: p.Pos, Rot: p.Rot.Normalize()},
		Material: p.Material.inner(), Filter: p.Filter.inner(), Traits: state.Traits{Sensor: p.Sensor, OneWay: p.OneWay},
	}
	if w := p.Water; w != nil {
		def.Sensor, def.Water = true, true
		def.Material = state.Material{Density: cmp.Or(w.Density, 1000), Friction: cmp.Or(w.Drag, 2), Velocity: w.Flow}
	}
	return def
}

func (f Filter) inner() state.Filter {
	return state.Filter{Layer: f.Layer, Ignore: f.Ignore, Group: f.Group}
}
