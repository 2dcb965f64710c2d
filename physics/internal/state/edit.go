package state

import (
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/tolerance"
)

// CheckEditable returns an error for a body whose parts are not the user's to change.
func (d *Data) CheckEditable(id int32) error {
	if d.Characters.Bodies.Has(id) {
		return fmt.Errorf("physics: the body is a character's, whose one part follows from its settings: %w", check.ErrInvalid)
	}
	return nil
}

// AddPart gives a body a part, and returns its index.
func (d *Data) AddPart(id int32, def *PartDef) (index int32) {
	before := totalMass(d.partDefs(id))
	for _, part := range d.PartsOf(id) {
		index = max(index, part.Index+1)
	}
	p := d.addPart(id, index, def)
	link := d.linkTo(id, p)
	d.Parts.All[p].Next, *link = *link, p
	d.ListKind(id)
	d.Derive(id)
	s := &d.Bodies.States[id]
	d.Broad.Add(p, d.TightBox(&d.Parts.All[p], s.Center, s.Rot), d.Bodies.Infos[id].Kind == Static)
	d.reweigh(id, before)
	return index
}

// linkTo returns the link of a body's list, which ascends, that leads to a part or should.
func (c *Colliders) linkTo(id, p int32) *int32 {
	link := &c.Bodies.Infos[id].FirstPart
	for *link != 0 && *link < p {
		link = &c.Parts.All[*link].Next
	}
	return link
}

// RemovePart frees a part and its pairs.
func (d *Data) RemovePart(p int32) {
	id := d.Parts.All[p].Body
	before := totalMass(d.partDefs(id))
	d.removePairsOf(p)
	*d.linkTo(id, p) = d.Parts.All[p].Next
	d.FreePart(p)
	d.reweigh(id, before)
}

// ReplacePart changes all of a part but its body and its numbers.
func (d *Data) ReplacePart(p int32, def *PartDef) {
	part := &d.Parts.All[p]
	before := totalMass(d.partDefs(part.Body))
	if def.Sensor != part.Sensor || (def.Shape.Mesh() != nil) != d.IsMesh(part) {
		d.removePairsOf(p)
	}
	d.wakeNeighbours(part.Body) // while it may still be water
	d.Parts.count(p, -1)
	d.setShape(part, def.Shape)
	part.Filter, part.Traits, part.Material, part.Local = def.Filter, def.Traits, def.Material, def.Local
	d.Parts.count(p, 1)
	d.reweigh(part.Body, before)
}

func (c *Colliders) setShape(part *Part, s *collider.Shape) {
	old := part.Shape
	part.Shape = c.Shapes.Use(s)
	c.Shapes.Unuse(old)
}

// pairsOf returns a part's pairs in ascending order, until the next use of that room.
func (s *Pairs) pairsOf(body, p int32) []int32 {
	order := s.order[:0]
	for pair := range s.Edges.Of(body) {
		if info := &s.Infos[pair]; info.PartA == p || info.PartB == p {
			order = append(order, pair)
		}
	}
	slices.Sort(order)
	return order
}

// removePairsOf also wakes what the part's body touched.
func (d *Data) removePairsOf(p int32) {
	id := d.Parts.All[p].Body
	d.wakeNeighbours(id)
	for _, pair := range d.Pairs.pairsOf(id, p) {
		d.RemovePair(pair)
	}
}

// reweigh follows a change to a body's parts, which weighed so much before. Its total keeps its ratio to theirs.
// Where they weigh nothing, before or after, there is no ratio, and a total that the user set stays as it is.
func (d *Data) reweigh(id int32, before float32) {
	info, parts := &d.Bodies.Infos[id], d.partDefs(id)
	var total float32
	if now := totalMass(parts); min(before, now) >= check.MinMass {
		total = min(float32(now*(info.Mass.Total/before)), check.MaxMass)
	} else if info.MassIsSet {
		total = info.Mass.Total
	}
	d.SetMass(id, massOf(parts, total))
	clear(parts)
}

// partDefs returns a body's parts, until the next call.
func (d *Data) partDefs(id int32) []PartDef {
	clear(d.defs)
	d.defs = d.defs[:0]
	for _, part := range d.PartsOf(id) {
		d.defs = append(d.defs, PartDef{Shape: d.ShapeOf(part), Local: part.Local, Material: part.Material, Traits: part.Traits})
	}
	return d.defs
}

// ReshapeTerrain gives a part a height field that differs from its own only within a box of its coordinates.
func (d *Data) ReshapeTerrain(p int32, to *collider.Shape, changed geom.Bounds) {
	part := &d.Parts.All[p]
	from, pose := d.ShapeOf(part), d.PoseOf(part)
	d.setShape(part, to)
	d.Derive(part.Body)
	d.moveProxies(part.Body)

	half := changed.Max.Sub(changed.Min).Scale(0.5)
	x, y, z := pose.Rot.Axes()
	middle, reach := pose.Apply(changed.Min.Add(half)), x.Abs().Scale(half.X).AddScaled(y.Abs(), half.Y).AddScaled(z.Abs(), half.Z)
	near := geom.Bounds{Min: middle.Sub(reach), Max: middle.Add(reach)}.Expand(tolerance.ContactMargin + tolerance.Lookahead)
	for _, pair := range d.Pairs.pairsOf(part.Body, p) {
		d.Journal.Touch(PairSection, pair)
		info, cached := &d.Pairs.Infos[pair], &d.Pairs.CachedPoses[pair]
		if cached.ReachA = part.Reach; d.Broad.Box(info.PartB).Overlaps(near) {
			info.Dirty, cached.RecycleDistance = true, 0
			d.Pairs.Active.Add(pair)
		} else if info.Count == 0 {
			cached.RecycleDistance = 0 // the ground may have risen within its gap
		}
	}
	var bodies []int32
	d.Broad.Overlap(near, broad.Moving, func(other int32) bool {
		o := &d.Parts.All[other]
		if (d.Bodies.Infos[o.Body].Kind == Dynamic || d.Characters.Bodies.Has(o.Body)) && !o.Sensor && !d.Bodies.Infos[o.Body].OutOfBounds && d.Blocks(part, o.Body, o.Filter) {
			bodies = append(bodies, o.Body)
		}
		return true
	})
	for wheel, chassis := range d.Vehicles.Grounds.Of(part.Body) {
		w := &d.Vehicles.Wheels[wheel]
		if near.Expand(w.Def.Radius).Contains(geom.Bounds{Min: w.Ground.Pos, Max: w.Ground.Pos}) {
			bodies = append(bodies, chassis)
		}
	}
	slices.Sort(bodies)
	for _, id := range slices.Compact(bodies) {
		d.Wake(id)
		d.lift(id, &pose, from, to)
	}
}

// lift raises a body by the most that a height field has risen under its centre or the centroid of a part, of those that it would bury.
func (d *Data) lift(id int32, field *geom.Transform, from, to *collider.Shape) {
	s, up := &d.Bodies.States[id], geom.Vec3{Y: 1}
	if to.Scale().Y < 0 {
		up.Y = -1
	}
	rise := riseOver(field.Unapply(s.Center), up, from, to)
	for _, part := range d.PartsOf(id) {
		if !part.Sensor {
			rise = max(rise, riseOver(field.Unapply(d.PoseOf(part).Apply(d.ShapeOf(part).Convex().Centroid)), up, from, to))
		}
	}
	if rise > 0 {
		pose := s.Pose()
		pose.Pos = pose.Pos.AddScaled(field.Rot.Rotate(up), rise)
		d.TouchBody(id)
		d.Teleport(id, pose)
	}
}

// riseOver returns how far a height field has risen at a point that was over it and is now under it, and otherwise 0.
func riseOver(at, up geom.Vec3, from, to *collider.Shape) float32 {
	all := from.Mesh().Bounds.Union(to.Mesh().Bounds).Expand(1)
	top, height := geom.Vec3{X: at.X, Y: max(all.Max.Y*up.Y, all.Min.Y*up.Y) * up.Y, Z: at.Z}, all.Max.Y-all.Min.Y
	was, wasThere := from.Ray(top, up.Scale(-height), 1)
	now, isThere := to.Ray(top, up.Scale(-height), 1)
	if wasThere && isThere && at.Sub(was.Pos).Dot(up) > -tolerance.ContactMargin && at.Sub(now.Pos).Dot(up) < 0 && now.T < was.T {
		return now.Pos.Sub(was.Pos).Dot(up)
	}
	return 0
}
