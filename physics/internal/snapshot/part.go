package snapshot

import (
	"cmp"
	"errors"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/material"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// parts is the section whose items are a record.Part. An image has all the parts of its bodies, and no others.
type parts struct{}

func (parts) name() string { return "part" }

func (parts) put(w *wire.Writer, d *state.Data, id int32) {
	p := &d.Parts.All[id]
	wire.Put(w, func(r *record.Part) {
		r.Body, r.Index, r.Flags = p.Body, p.Index, flagsOf(p)
		r.Shape, r.Local, r.Box = record.Widen(d.Shapes.At(p.Shape).Hash()), p.Local, d.Broad.Box(id)
		r.Layer, r.Group, r.Ignore = uint32(p.Filter.Layer), p.Filter.Group, record.Widen(p.Filter.Ignore)
		m := &p.Material
		r.Density, r.Friction, r.Restitution, r.RollingResistance, r.RollingRadius = m.Density, m.Friction, m.Restitution, m.RollingResistance, m.RollingRadius
		r.FrictionCombine, r.RestitutionCombine, r.SurfaceVelocity = uint32(m.FrictionCombine), uint32(m.RestitutionCombine), m.Velocity
	})
}

func flagsOf(p *state.Part) record.Flags {
	return record.Sensor.If(p.Sensor) | record.OneWay.If(p.OneWay) | record.Water.If(p.Water)
}

func materialOf(r *record.Part) state.Material {
	stored := material.Record{
		Density: r.Density, Friction: r.Friction, Restitution: r.Restitution, RollingResistance: r.RollingResistance, RollingRadius: r.RollingRadius,
		FrictionCombine: r.FrictionCombine, RestitutionCombine: r.RestitutionCombine, Velocity: r.SurfaceVelocity,
	}
	return stored.Material()
}

func (parts) check(m *image, it item) error {
	if len(it.data) != wire.SizeOf[record.Part]() {
		return errSize
	}
	r := wire.View[record.Part](it.data)
	owner, material := m.body(r.Body), materialOf(r)
	shape, err := m.notePartShape(r)
	switch {
	case err != nil:
		return err
	case owner == nil || r.Flags&^record.PartFlags != 0 || r.Layer > 63 || r.Index < 0:
		return errors.New("an unknown body, flag, layer or number")
	case r.Flags.Has(record.Water) && (!r.Flags.Has(record.Sensor) || shape.Convex() == nil):
		return errors.New("it cannot be water")
	case !check.Within(r.Local.Pos, check.MaxCoordinate) || !check.IsUnit(r.Local.Rot):
		return errors.New("its pose is out of range")
	case !check.Within(r.Box.Min, 1e16) || !check.Within(r.Box.Max, 1e16) || !r.Box.Overlaps(r.Box):
		return errors.New("its box is out of range")
	}
	return cmp.Or(material.Check(), state.Kind(owner.Kind).CheckShape(shape))
}

// partSummary is what decides the pairs that a part can have.
type partSummary struct {
	body         int32 // zero if there is no such part
	sensor, mesh bool
}

// part summarises a checked part of the image, or one that the world keeps.
func (m *image) part(id int32) partSummary {
	items := m.items[state.PartSection]
	if at, ok := find(items, id); ok {
		r := wire.View[record.Part](items[at].data)
		return partSummary{r.Body, r.Flags.Has(record.Sensor), m.shapes[at].Mesh() != nil}
	}
	if m.keeps(state.PartSection, id) {
		p := &m.world.Parts.All[id]
		return partSummary{p.Body, p.Sensor, m.world.IsMesh(p)}
	}
	return partSummary{}
}

func (parts) reserve(m *image, d *state.Data) error {
	return noMemory(d.ReserveParts(m.room(state.PartSection)))
}

// release frees a part whose number goes to another body or shape, with its pairs.
func (parts) release(_ *image, d *state.Data, id int32, data []byte) {
	if p := &d.Parts.All[id]; len(data) > 0 {
		r := wire.View[record.Part](data)
		if r.Body == p.Body && r.Flags == flagsOf(p) && r.Shape.Value() == d.ShapeOf(p).Hash() {
			return
		}
		for pair := range d.Pairs.Edges.Of(p.Body) {
			if info := &d.Pairs.Infos[pair]; info.PartA == id || info.PartB == id {
				d.Pairs.Unlink(pair)
			}
		}
	}
	d.FreePart(id)
}

// restore also completes the bodies.
func (parts) restore(m *image, d *state.Data, items []item) {
	s := &d.Parts
	for i, it := range slices.Backward(items) {
		id, r := it.id, wire.View[record.Part](it.data)
		p, owner := &s.All[id], &d.Bodies.Infos[r.Body]
		p.Body, p.Index, p.Material, p.Local = r.Body, r.Index, materialOf(r), r.Local
		p.Traits = state.Traits{Sensor: r.Flags.Has(record.Sensor), OneWay: r.Flags.Has(record.OneWay), Water: r.Flags.Has(record.Water)}
		p.Filter = state.Filter{Layer: uint8(r.Layer), Ignore: r.Ignore.Value(), Group: r.Group}
		p.Next, owner.FirstPart = owner.FirstPart, id
		static := owner.Kind == state.Static
		switch {
		case !s.Live.Has(id):
			p.Shape, m.derived = d.Shapes.Use(m.shapes[i]), false
			s.Add(id)
			d.Broad.Add(id, r.Box, static)
		case s.Movable.Has(id) == static:
			d.Broad.Remove(id)
			d.Broad.Add(id, r.Box, static)
		case !sameBits(d.Broad.Box(id), r.Box):
			d.Broad.PutBack(id, r.Box)
		}
		s.Movable.Put(id, !static)
	}
	if m.derived {
		return
	}
	for _, it := range m.items[state.BodySection] {
		d.Derive(it.id)
	}
}

// sameBits errs towards false where there is a zero, which has two signs.
func sameBits(a, b geom.Bounds) bool {
	return a == b && a.Min.X*a.Min.Y*a.Min.Z*a.Max.X*a.Max.Y*a.Max.Z != 0
}

func (parts) describe(f *fields, data []byte) { describeRecord[record.Part](f, "", data) }
