package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
)

// partSet holds all bodies' parts by number, which is also their id in the broad phase.
type partSet struct {
	all            []part
	count, sensors int
	live           ids.Set
	moved          ids.Set // those whose pairs must be searched for
}

type part struct {
	body, next int32
	shape      int32 // in the shape table
	index      int32 // among its body's
	filter     Filter
	sensor     bool
	material   Material
	local      geom.Transform // from the body's origin

	// derive works these out.
	offset               geom.Vec3 // local.Pos, from the centre of mass
	reach, radius, inner float32   // as in body.State and shape.Convex
}

// enter and leave put a part's number in and out of use.
func (s *partSet) enter(id int32) {
	s.live.Add(id)
	s.tally(id, 1)
}

func (s *partSet) leave(id int32) {
	s.live.Remove(id)
	s.moved.Remove(id)
	s.tally(id, -1)
}

func (s *partSet) tally(id int32, change int) {
	if s.count += change; s.all[id].sensor {
		s.sensors += change
	}
}

// poseAt returns the part's pose for a body with the given centre of mass and rotation.
func (p *part) poseAt(center geom.Vec3, rot geom.Quat) geom.Transform {
	if p.offset != (geom.Vec3{}) {
		center = center.Add(rot.Rotate(p.offset))
	}
	if p.local.Rot != geom.Identity() {
		rot = rot.Mul(p.local.Rot)
	}
	return geom.Transform{Pos: center, Rot: rot}
}

// pose returns the part's pose in the world.
func (p *part) pose(s *body.State) geom.Transform { return p.poseAt(s.Center, s.Rot) }

func (p *Part) check(kind Kind) error {
	if err := p.Shape.check(); err != nil {
		return err
	}
	material := orDefault(p.Material, DefaultMaterial())
	return cmp.Or(p.Shape.checkKind(kind), checkVector("Part.Pos", p.Pos, maxCoordinate),
		checkRotation("Part.Rot", p.Rot), material.check(), p.Filter.check())
}

// reserveParts makes room for the numbers below n.
func (w *World) reserveParts(n int) error {
	p := &w.parts
	if n <= len(p.all) {
		return nil
	}
	r := reserved{w.store, w.broad.Reserve(n)}
	r.sets(n, &p.live, &p.moved)
	extend(&r, "parts", &p.all, n)
	return r.err
}

// addParts stores a body's parts and returns the first.
func (w *World) addParts(id int32, defs []Part) (first int32) {
	link := &first
	for i := range defs {
		def, p := &defs[i], w.parts.live.Free()
		w.parts.all[p] = part{
			body: id, index: int32(i), shape: w.shapes.slot(def.Shape), filter: def.Filter, sensor: def.Sensor,
			material: orDefault(def.Material, DefaultMaterial()), local: geom.Transform{Pos: def.Pos, Rot: def.Rot.Normalize()},
		}
		w.shapes.count(w.parts.all[p].shape, 1, 0)
		w.parts.enter(p)
		*link, link = p, &w.parts.all[p].next
	}
	return first
}

func (w *World) removeParts(id int32) {
	w.leaveParts(id)
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		w.shapes.count(w.parts.all[p].shape, -1, 0)
		w.parts.leave(p)
	}
}

// Parts appends copies of a body's parts to dst.
func (w *World) Parts(b Body, dst []Part) ([]Part, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		part := &w.parts.all[p]
		material := part.material
		dst = append(dst, Part{
			Shape: w.shapes.at(part.shape), Pos: part.local.Pos, Rot: part.local.Rot,
			Material: &material, Filter: part.filter, Sensor: part.sensor,
		})
	}
	return dst, nil
}

// SetFilter changes what one part of a body collides with.
func (w *World) SetFilter(b Body, index int, filter Filter) error {
	return w.changePart(b, index, filter.check(), func(p *part) { p.filter = filter })
}

// SetMaterial changes the material of one part of a body. The body keeps its mass; see SetMass.
func (w *World) SetMaterial(b Body, index int, material Material) error {
	return w.changePart(b, index, material.check(), func(p *part) { p.material = material })
}

func (w *World) changePart(b Body, index int, invalid error, change func(*part)) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if invalid != nil {
		return invalid
	}
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		if part := &w.parts.all[p]; int(part.index) == index {
			change(part)
			w.disturb(id)
			return nil
		}
	}
	return fmt.Errorf("physics: the body has no part %d: %w", index, ErrInvalid)
}
