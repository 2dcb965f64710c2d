package snapshot

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

func (m *image) reserve(d *state.Data) error {
	c := &d.Limits
	if m.liveBodies > c.Bodies || m.liveJoints > c.Joints || c.Contacts > 0 && len(m.pairs) > c.Contacts {
		return fmt.Errorf("physics: the snapshot's %d bodies, %d joints and %d pairs are over the world's limits: %w",
			m.liveBodies, m.liveJoints, len(m.pairs), check.ErrLimit)
	}
	if err := cmp.Or(d.Events.Reserve(len(m.events)),
		d.ReserveBodies(len(m.bodies)+1), d.ReserveParts(len(m.parts)+1), d.ReserveJoints(m.jointSlots+1),
		d.Pairs.Reserve(len(m.pairWords)+1),
		d.Pairs.Manifolds.Reserve(false, m.singles), d.Pairs.Manifolds.Reserve(true, m.runs),
		d.NoCollide.Ignored.Reserve(d.Store, len(m.ignored)+1), d.NoCollide.Keys.Reserve(d.Store, len(m.ignored)+m.liveJoints),
	); err != nil {
		return check.NoMemory("the snapshot", err)
	}
	return nil
}

func unlinkAll(d *state.Data) {
	for id := range d.Joints.Edges.Live.All {
		d.UnlinkJoint(id)
	}
	clear(d.Joints.Infos)
	for edge := range d.NoCollide.Ignored.Live.All {
		d.NoCollide.Unignore(edge)
	}
}

// restoreParts runs while the bodies are still the old ones.
func (m *image) restoreParts(d *state.Data) {
	s := &d.Parts
	for id := range s.Live.All {
		p := &s.All[id]
		wasStatic := d.Bodies.Infos[p.Body].Kind == state.Static
		if !m.hasPart(id) || m.shapes[id-1] != d.Shapes.At(p.Shape) || wasStatic != m.isStatic(&m.parts[id-1]) {
			d.Broad.Remove(id)
			d.Shapes.Unuse(p.Shape)
			s.Live.Remove(id)
		}
	}
	s.Count, s.Sensors = 0, 0
	s.Moved.Clear()
	d.Broad.InvalidatePairs()
	d.Broad.InvalidatePairs()
	for i := range m.parts {
		id, r, p := int32(i+1), &m.parts[i], &s.All[i+1]
		if r.Body == 0 {
			continue
		}
		if !s.Live.Has(id) {
			p.Shape = d.Shapes.Use(m.shapes[i])
			d.Broad.Add(id, r.Box, m.isStatic(r))
		} else if !sameBits(d.Broad.Box(id), r.Box) {
			d.Broad.Move(id, r.Box)
		}
		p.Body, p.Sensor, p.Material, p.Local = r.Body, r.Flags.Has(record.Sensor), materialOf(r), r.Local
		p.Filter = state.Filter{Layer: uint8(r.Layer), Ignore: r.Ignore.Value(), Group: r.Group}
		s.Add(id)
		if r.Flags.Has(record.Moved) {
			s.Moved.Add(id)
		}
	}
}

func (m *image) isStatic(r *record.Part) bool {
	return state.Kind(m.bodies[r.Body-1].Kind) == state.Static
}

// sameBits errs towards false where there is a zero, which has two signs.
func sameBits(a, b geom.Bounds) bool {
	return a == b && a.Min.X*a.Min.Y*a.Min.Z*a.Max.X*a.Max.Y*a.Max.Z != 0
}

func (m *image) restoreBodies(d *state.Data) {
	b := &d.Bodies
	b.Live.Clear()
	b.Awake.Clear()
	b.Kinematic.Clear()
	b.Targets.Clear()
	clear(b.Infos[len(m.bodies)+1:])
	clear(b.States[len(m.bodies)+1:])
	for i := range m.bodies {
		id, r := int32(i+1), &m.bodies[i]
		b.Infos[id] = state.BodyInfo{
			Generation: r.Generation, UserData: r.UserData.Value(), Kind: state.Kind(r.Kind), OutOfBounds: r.Flags.Has(record.OutOfBounds),
			Target: state.TargetPhase(r.Target), Goal: r.Goal, Dynamics: dynamicsOf(r), Mass: massIn(r),
		}
		s := &b.States[id]
		s.Center, s.Rot, s.Rest, s.BoundsMargin, s.InertiaScale = r.Center, r.Rot, r.Rest, r.BoundsMargin, r.InertiaScale
		s.Effort = body.EffortOf(r.Effort)
		s.Vel, s.Load = lanes.Row{Lin: r.Vel, Ang: r.AngVel}, lanes.Row{Lin: r.Force, Ang: r.Torque}
		b.Live.Put(id, r.Flags.Has(record.Live))
		b.Awake.Put(id, r.Flags.Has(record.Awake))
		b.Kinematic.Put(id, b.Live.Has(id) && b.Infos[id].Kind == state.Kinematic)
		b.Targets.Put(id, r.Target != uint32(state.NoTarget))
	}
	b.Count = m.liveBodies
	for p := int32(len(m.parts)); p > 0; p-- {
		if owner := m.parts[p-1].Body; owner != 0 {
			d.Parts.All[p].Next, b.Infos[owner].FirstPart = b.Infos[owner].FirstPart, p
		}
	}
	for id := range b.Live.All {
		for p, index := b.Infos[id].FirstPart, int32(0); p != 0; p, index = d.Parts.All[p].Next, index+1 {
			d.Parts.All[p].Index = index
		}
		d.Derive(id)
	}
}

func (m *image) restorePairs(d *state.Data) {
	s := &d.Pairs
	// Free every number that holds another pair first, so that the reserved room is enough.
	for id := range s.Edges.Live.All {
		if int(id) > len(m.pairWords) || m.pairWords[id-1] == 0 {
			s.Unlink(id)
		}
	}
	next := 0
	for i, word := range m.pairWords {
		if id := int32(i + 1); word != 0 {
			if s.Edges.Live.Has(id) && !s.IsLinked(&d.Colliders, id, m.pairs[next].PartA, m.pairs[next].PartB) {
				s.Unlink(id)
			}
			next++
		}
	}

	manifolds := m.manifolds
	next = 0
	for i, word := range m.pairWords {
		if word == 0 {
			continue
		}
		id, r := int32(i+1), &m.pairs[next]
		if !s.Edges.Live.Has(id) {
			_ = s.Link(&d.Colliders, id, r.PartA, r.PartB) // reserve reserved its manifolds
		}
		info, cached := &s.Infos[id], &s.CachedPoses[id]
		info.Dirty, info.Count, info.Cache = word.Has(record.Due), uint8(word>>record.CountShift), collide.Cache(m.caches[next])
		cached.Offset, cached.RecycleDistance, cached.RotA, cached.RotB = r.Offset, r.RecycleDistance, r.RotA, r.RotB
		cached.ReachA, cached.ReachB = d.Parts.All[r.PartA].Reach, d.Parts.All[r.PartB].Reach
		s.Touching.Put(id, info.Count > 0)
		s.Activate(&d.Bodies, id)
		for k := int32(0); k < int32(info.Count) && !info.Sensor; k++ {
			manifold := &s.Manifolds.All[info.First+k]
			if restoreManifold(manifold, &manifolds[0]); m.format == 1 {
				manifold.AnchorB = manifold.AnchorA.Sub(cached.Offset)
			}
			manifolds = manifolds[1:]
		}
		next++
	}
}

func restoreManifold(m *contact.Manifold, r *record.Manifold) {
	m.Count, m.Triangle, m.Normal, m.AnchorA, m.AnchorB, m.AtEdge = r.Count, r.Triangle, r.Normal, r.Anchor, r.AnchorB, r.AtEdge != 0
	m.Friction, m.Restitution, m.Rolling, m.Lever = r.Friction, r.Restitution, r.Rolling, r.Lever
	i := &m.Forces
	m.ArmT = r.ArmT
	m.ArmB = r.ArmB
	m.Sep = r.Sep
	i.Normal = r.Force
	i.SlideT, i.SlideB, i.Twist, i.RollT, i.RollB = r.SlideT, r.SlideB, r.Twist, r.RollT, r.RollB
}

func (m *image) restoreLinks(d *state.Data) {
	for i, r := range m.ignored {
		d.NoCollide.Ignore(int32(i+1), r.A, r.B)
	}
	for id := int32(1); int(id) <= m.jointSlots; id++ {
		info, a, b, live := readJoint(&m.joints, &d.Joints.All[id])
		if d.Joints.Infos[id] = info; live {
			d.LinkJoint(id, a, b)
			d.CenterJoint(id)
			if m.format == 1 {
				d.Joints.All[id].Upgrade(m.pace.Substep)
			}
		}
	}
}

func (m *image) restoreEvents(d *state.Data) {
	d.Events.All, d.Events.Published = d.Events.All[:0], 0
	handle := func(h record.Handle) state.Handle {
		if h.Index == 0 {
			return state.Handle{}
		}
		return state.Handle(h)
	}
	for _, r := range m.events {
		d.Events.All = append(d.Events.All, state.Event{
			Kind: state.EventKind(r.Kind), A: handle(r.A), B: handle(r.B), PartA: r.PartA, PartB: r.PartB,
			UserDataA: r.UserDataA.Value(), UserDataB: r.UserDataB.Value(),
		})
	}
}
