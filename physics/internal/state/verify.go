package state

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
)

// Verify returns every way in which the arrays disagree with each other between steps. Its time
// grows with the size of the world, and it allocates nothing unless it fails.
func (d *Data) Verify() error {
	var r check.Report
	d.verifyBodies(&r)
	d.verifyParts(&r)
	d.verifyPairs(&r)
	d.verifyJoints(&r)
	return r.Err()
}

func (d *Data) verifyBodies(r *check.Report) {
	b := &d.Bodies
	r.Expect(b.Count == b.Live.Count(), "the bodies are counted", 0)
	for id := range b.Awake.All {
		r.Expect(b.Live.Has(id) && b.Infos[id].Kind != Static && !b.Infos[id].OutOfBounds, "an awake body can move", id)
	}
	for id := range b.Kinematic.All {
		r.Expect(b.Live.Has(id), "a kinematic body is live", id)
	}
	for id := range b.Live.All {
		s, info := &b.States[id], &b.Infos[id]
		r.Expect(b.Kinematic.Has(id) == (info.Kind == Kinematic), "kinematic bodies are listed", id)
		r.Expect(b.Movable.Has(id) == (info.Kind != Static), "movable bodies are listed", id)
		r.Expect(s.Center.IsFinite() && check.IsUnit(s.Rot) && s.Vel.Lin.IsFinite() && s.Vel.Ang.IsFinite(), "a body is finite", id)
		r.Expect(b.Awake.Has(id) || s.Vel == lanes.Row{} && s.Load == lanes.Row{}, "a body that is not awake is still", id)
		r.Expect(b.Targets.Has(id) == (info.Target != NoTarget), "targets are listed", id)
		var joints float32
		for range d.Joints.Edges.Of(id) {
			joints++
		}
		r.Expect(s.Joints == joints, "a body's joints are counted", id)
	}
}

func (c *Colliders) verifyParts(r *check.Report) {
	parts, slots := 0, c.Shapes.slots
	for id := range c.Bodies.Live.All {
		for p, part := range c.PartsOf(id) {
			r.Expect(c.Parts.Live.Has(p) && part.Body == id, "a part knows its body", p)
			r.Expect(c.Parts.Movable.Has(p) == c.Bodies.Movable.Has(id), "movable parts are listed", p)
			r.Expect(c.IsInItsBox(p), "a part is in its box", p)
			parts++
			slots[part.Shape].counted++
		}
	}
	r.Expect(parts == c.Parts.Count && parts == c.Parts.Live.Count(), "every part is counted, and has a body", 0)
	for i := range slots {
		slot := &slots[i]
		r.Expect(slot.uses == slot.counted && (slot.shape == nil) == !slot.isHeld(), "a shape's uses are counted", int32(i))
		slot.counted = 0
	}
}

// IsInItsBox reports whether a part is within its proxy, but for rounding.
func (c *Colliders) IsInItsBox(p int32) bool {
	part := &c.Parts.All[p]
	s := &c.Bodies.States[part.Body]
	rounding := 1e-3 + float32(1e-5*(s.Center.Len()+s.Extent))
	return Clearance(c.Broad.Box(p), c.TightBox(part, s.Center, s.Rot)) > -rounding
}

// sleepTogether reports whether two bodies that touch or are joined agree about sleeping.
func (b *Bodies) sleepTogether(x, y int32) bool {
	sleeps := func(id int32) bool { return b.Infos[id].Kind == Dynamic && !b.Awake.Has(id) }
	return !(sleeps(x) && b.Awake.Has(y)) && !(sleeps(y) && b.Awake.Has(x))
}

func (d *Data) verifyPairs(r *check.Report) {
	s := &d.Pairs
	r.Expect(s.Edges.Len() == s.Edges.Live.Count() && s.Edges.Len() == s.Known.Len(), "the pairs are counted", 0)
	for id := range s.Edges.Live.All {
		info := &s.Infos[id]
		a, b := s.Edges.Bodies(id)
		r.Expect(d.Parts.Live.Has(info.PartA) && d.Parts.Live.Has(info.PartB) && s.IsLinked(&d.Colliders, id, info.PartA, info.PartB), "a pair knows its parts", id)
		r.Expect(s.Known.Has(info.PartA, info.PartB) && d.MayCollide(info.PartA, info.PartB), "a pair is known and allowed", id)
		r.Expect(s.Touching.Has(id) == (info.Count > 0), "touching pairs are listed", id)
		r.Expect(s.Active.Has(id) == (info.Dirty || d.Bodies.Awake.Has(a) || d.Bodies.Awake.Has(b)), "active pairs are listed", id)
		r.Expect(info.Count == 0 || info.Sensor || d.Bodies.sleepTogether(a, b), "touching bodies sleep together", id)
	}
}

func (d *Data) verifyJoints(r *check.Report) {
	s, b, noCollide := &d.Joints, &d.Bodies, d.NoCollide.Ignored.Len()
	for id := range s.Edges.Live.All {
		x, y := s.Edges.Bodies(id)
		inBounds := !b.Infos[x].OutOfBounds && !b.Infos[y].OutOfBounds
		r.Expect(b.Live.Has(x) && b.Live.Has(y), "a joint has bodies", id)
		r.Expect(s.Active.Has(id) == (inBounds && (b.Awake.Has(x) || b.Awake.Has(y))), "active joints are listed", id)
		r.Expect(!inBounds || b.sleepTogether(x, y), "joined bodies sleep together", id)
		if !s.Infos[id].Collide {
			noCollide++
		}
	}
	r.Expect(noCollide == d.NoCollide.Keys.Len(), "bodies that do not collide are counted", 0)
}
