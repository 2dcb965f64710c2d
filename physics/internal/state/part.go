package state

import (
	"cmp"
	"iter"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/material"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Parts holds all bodies' parts by number, which is also their id in the broad phase.
type Parts struct {
	All            []Part
	Count, Sensors int
	HadBelts       bool // some material has had a Velocity; it only spares a search
	Live           ids.Set
	Movable        ids.Set // those of bodies that are not static
	Water          ids.Set
	Moved          ids.Set // those whose pairs must be searched for
}

// Part is one shape of a body.
type Part struct {
	Body, Next int32
	Shape      int32 // in the shape table
	Index      int32 // among its body's
	Filter     Filter
	Traits
	Moves bool           // its body has mass along some axis; Derive sets it
	Local geom.Transform // from the body's origin

	// Derive works these out.
	Offset               geom.Vec3 // Local.Pos, from the centre of mass
	Reach, Radius, Inner float32   // as in body.State and shape.Convex
	Girth                float32   // likewise
	Middle               geom.Vec3 // the centroid of a convex part, from the centre of mass
	Span                 float32   // from there to the farthest point of its core; for a mesh, Reach

	Material Material // of water: its density, its drag as Friction, and its flow as Velocity
}

// Traits is how a part takes part in contacts. Water is a sensor too.
type Traits struct{ Sensor, OneWay, Water bool }

// PartDef is a part to add.
type PartDef struct {
	Shape    *collider.Shape
	Local    geom.Transform
	Material Material
	Filter   Filter
	Traits
}

// Material is physics.Material.
type Material = material.Material

// RollingRadius returns the radius by which the part's rolling resistance is multiplied.
func (p *Part) RollingRadius() float32 { return cmp.Or(p.Material.RollingRadius, p.Girth) }

// Filter is physics.Filter.
type Filter struct {
	Ignore uint64
	Group  uint32
	Layer  uint8
}

// Check returns an error for a layer that is out of range.
func (f Filter) Check() error { return check.Count("Filter.Layer", int(f.Layer), 63) }

func (f Filter) accepts(g Filter) bool {
	return (f.Ignore>>g.Layer|g.Ignore>>f.Layer)&1 == 0 && (f.Group == 0 || f.Group != g.Group)
}

// Add puts the number of a stored part in use.
func (s *Parts) Add(id int32) {
	s.Live.Add(id)
	s.count(id, 1)
}

func (s *Parts) remove(id int32) {
	s.Live.Remove(id)
	s.Movable.Remove(id)
	s.Moved.Remove(id)
	s.count(id, -1)
}

func (s *Parts) count(id int32, change int) {
	s.Water.Put(id, change > 0 && s.All[id].Water)
	if s.Count += change; s.All[id].Sensor {
		s.Sensors += change
	}
}

// IsOffCentre reports whether a ball about the part's Middle is much smaller than one about its body's centre.
func (p *Part) IsOffCentre() bool {
	return p.Reach+p.Radius > tolerance.OffCentreRatio*(p.Span+p.Radius)
}

// PoseAt returns the part's pose for a body with the given centre of mass and rotation.
func (p *Part) PoseAt(center geom.Vec3, rot geom.Quat) geom.Transform {
	if p.Offset != (geom.Vec3{}) {
		center = center.Add(rot.Rotate(p.Offset))
	}
	if p.Local.Rot != geom.Identity() {
		rot = rot.Mul(p.Local.Rot)
	}
	return geom.Transform{Pos: center, Rot: rot}
}

// PoseOf returns a part's pose in the world.
func (c *Colliders) PoseOf(p *Part) geom.Transform {
	s := &c.Bodies.States[p.Body]
	return p.PoseAt(s.Center, s.Rot)
}

// ShapeOf returns a part's shape.
func (c *Colliders) ShapeOf(p *Part) *collider.Shape { return c.Shapes.At(p.Shape) }

// MaterialOf returns a part's material, or that of one of its triangles.
func (c *Colliders) MaterialOf(p *Part, triangle int32) *Material {
	if s := c.ShapeOf(p); len(s.Materials()) > 0 {
		return &s.Materials()[s.MaterialAt(triangle)]
	}
	return &p.Material
}

// NoteBelts follows a change of a part's material or shape.
func (c *Colliders) NoteBelts(p *Part) {
	isBelt := func(m Material) bool { return m.Velocity != (geom.Vec3{}) }
	c.Parts.HadBelts = c.Parts.HadBelts || isBelt(p.Material) || slices.ContainsFunc(c.ShapeOf(p).Materials(), isBelt)
}

// BeltAt returns the velocity with which the surface slides over a live body, where it is touched.
func (c *Colliders) BeltAt(t *Touch) geom.Vec3 {
	if c.Parts.HadBelts {
		for _, p := range c.PartsOf(t.Body.Index) {
			if own := c.MaterialOf(p, t.Triangle).Velocity; p.Index == t.Part && own != (geom.Vec3{}) {
				vel := c.PoseOf(p).Rot.Rotate(own)
				return vel.AddScaled(t.Normal, -vel.Dot(t.Normal))
			}
		}
	}
	return geom.Vec3{}
}

// Stops reports whether a part, whose body has a rotation, resists what it meets with an outward normal in the world.
func (p *Part) Stops(rot geom.Quat, normal geom.Vec3) bool {
	return !p.OneWay || p.Local.Rot.Unrotate(rot.Unrotate(normal)).Y > tolerance.OneWayCosine
}

// IsMesh reports whether a part's shape is a mesh.
func (c *Colliders) IsMesh(p *Part) bool { return c.ShapeOf(p).Mesh() != nil }

// PartsOf yields a body's parts, with their numbers.
func (c *Colliders) PartsOf(body int32) iter.Seq2[int32, *Part] {
	return func(yield func(int32, *Part) bool) {
		for p := c.Bodies.Infos[body].FirstPart; p != 0 && yield(p, &c.Parts.All[p]); p = c.Parts.All[p].Next {
		}
	}
}

// MayCollide reports whether two parts should have a pair while they are near each other.
func (c *Colliders) MayCollide(a, b int32) bool {
	pa, pb := &c.Parts.All[a], &c.Parts.All[b]
	if pa.Body == pb.Body || !pa.Filter.accepts(pb.Filter) || pa.Sensor && pb.Sensor {
		return false
	}
	ia, ib := &c.Bodies.Infos[pa.Body], &c.Bodies.Infos[pb.Body]
	if ia.Kind != Dynamic && ib.Kind != Dynamic {
		if !pa.Sensor && !pb.Sensor || ia.Kind == Static && ib.Kind == Static || c.IsMesh(pa) && c.IsMesh(pb) {
			return false
		}
	}
	return !ia.OutOfBounds && !ib.OutOfBounds && !c.NoCollide.Keys.Has(pa.Body, pb.Body)
}

// addParts stores a body's parts and returns the first.
func (c *Colliders) addParts(id int32, defs []PartDef) (first int32) {
	link := &first
	for i := range defs {
		p := c.addPart(id, int32(i), &defs[i])
		*link, link = p, &c.Parts.All[p].Next
	}
	return first
}

// addPart stores a part, in no list yet, and returns its number.
func (c *Colliders) addPart(id, index int32, def *PartDef) int32 {
	p := c.Parts.Live.Free()
	c.Journal.Touch(PartSection, p)
	c.Parts.All[p] = Part{Body: id, Index: index, Shape: c.Shapes.Use(def.Shape), Filter: def.Filter, Traits: def.Traits, Material: def.Material, Local: def.Local}
	c.Parts.Add(p)
	return p
}

func (c *Colliders) removeParts(id int32) {
	for p := range c.PartsOf(id) {
		c.FreePart(p)
	}
}

// FreePart frees the number of a part, and its proxy. Its body's list is left to the caller.
func (c *Colliders) FreePart(p int32) {
	c.Broad.Remove(p)
	c.Shapes.Unuse(c.Parts.All[p].Shape)
	c.Parts.remove(p)
}
