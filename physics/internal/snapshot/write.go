package snapshot

import (
	"cmp"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// encoder writes a world, or hashes what it would write.
type encoder struct {
	*state.Data
	codec   *Codec
	out     wire.Writer
	hashing bool
	hash    uint64
}

// digest keeps the buffer small while hashing.
func (e *encoder) digest() {
	if e.hashing && len(e.out.Buf) > 2048 {
		e.hash, e.out.Buf = wire.Hash(e.hash, e.out.Buf), e.out.Buf[:0]
	}
}

func (e *encoder) count(n int) { e.out.U32(uint32(n)) }

func (e *encoder) putShapes(all bool) {
	var shapes []*collider.Shape
	if all {
		shapes = slices.SortedFunc(e.Shapes.Used, func(a, b *collider.Shape) int { return cmp.Compare(a.Hash(), b.Hash()) })
	}
	e.count(len(shapes))
	for _, s := range shapes {
		s.Append(&e.out)
	}
}

func (e *encoder) putState() {
	c := &e.Settings
	e.out.Vec3(c.Gravity)
	e.out.Bool(c.NoSleep)
	e.out.F32(c.HitSpeed)
	e.out.Vec3(c.Bounds.Min)
	e.out.Vec3(c.Bounds.Max)
	e.out.F32(e.Pace.Mean)
	e.out.F32(e.Pace.Substep)
	e.count(c.Solver.Substeps)
	e.count(c.Solver.MaxSubsteps)
	e.out.Vec3(geom.Vec3{X: c.Solver.ContactHertz, Y: c.Solver.BounceSpeed, Z: c.Solver.PushOutSpeed})
	e.putBodies()
	e.putParts()
	e.putPairs()
	e.putManifolds()
	e.putIgnored()
	e.putEvents()
	e.putJoints()
}

// highest returns the highest number below n that is in use, or 0. What a world has reserved
// beyond that is an accident of its history, and stays out of snapshots.
func highest(n int, used func(id int32) bool) int32 {
	id := int32(n - 1)
	for id > 0 && !used(id) {
		id--
	}
	return id
}

func (e *encoder) putBodies() {
	b := &e.Bodies
	last := highest(len(b.Infos), func(id int32) bool { return b.Live.Has(id) || b.Infos[id].Generation != 0 })
	e.count(int(last))
	for id := int32(1); id <= last; id++ {
		s, info := &b.States[id], &b.Infos[id]
		d := &info.Dynamics
		wire.Put(&e.out, func(r *record.Body) {
			r.Generation, r.UserData = info.Generation, record.Widen(info.UserData)
			r.Flags = record.Live.If(b.Live.Has(id)) | record.Awake.If(b.Awake.Has(id)) | record.OutOfBounds.If(info.OutOfBounds) |
				record.Bullet.If(d.Bullet) | record.NoSleep.If(d.NoSleep)
			r.Kind, r.Lock, r.Target, r.Goal = uint32(info.Kind), uint32(d.Lock), uint32(info.Target), info.Goal
			r.Center, r.Rot, r.Vel, r.AngVel, r.Force, r.Torque = s.Center, s.Rot, s.Vel.Lin, s.Vel.Ang, s.Load.Lin, s.Load.Ang
			r.Rest, r.BoundsMargin, r.InertiaScale, r.Effort = s.Rest, s.BoundsMargin, s.InertiaScale, s.Effort.Word()
			r.GravityScale, r.LinearDamping, r.AngularDamping, r.SleepSpeed = d.GravityScale, d.LinearDamping, d.AngularDamping, d.SleepSpeed
			r.Mass, r.LocalCenter, r.Moments, r.Axes = info.Mass.Total, info.Mass.Center, info.Mass.Moments, info.Mass.Axes
		})
		e.digest()
	}
}

func (e *encoder) putParts() {
	last := highest(len(e.Parts.All), e.Parts.Live.Has)
	e.count(int(last))
	for id := int32(1); id <= last; id++ {
		wire.Put(&e.out, func(r *record.Part) {
			if !e.Parts.Live.Has(id) {
				*r = record.Part{}
				return
			}
			p := &e.Parts.All[id]
			r.Body, r.Flags = p.Body, record.Sensor.If(p.Sensor)|record.Moved.If(e.Parts.Moved.Has(id))
			r.Shape, r.Local, r.Box = record.Widen(e.Shapes.At(p.Shape).Hash()), p.Local, e.Broad.Box(id)
			r.Layer, r.Group, r.Ignore = uint32(p.Filter.Layer), p.Filter.Group, record.Widen(p.Filter.Ignore)
			m := &p.Material
			r.Density, r.Friction, r.Restitution, r.RollingResistance, r.RollingRadius = m.Density, m.Friction, m.Restitution, m.RollingResistance, m.RollingRadius
		})
		e.digest()
	}
}

func (e *encoder) putPairs() {
	s := &e.Pairs
	last := highest(len(s.Infos), s.Edges.Live.Has)
	e.count(int(last))
	for id := int32(1); id <= last; id++ {
		info := &s.Infos[id]
		e.out.U32(uint32((record.Live | record.Due.If(info.Dirty) | record.Flags(info.Count)<<record.CountShift).If(s.Edges.Live.Has(id))))
		e.digest()
	}
	e.count(s.Edges.Len())
	for id := range s.Edges.Live.All {
		info, cached := &s.Infos[id], &s.CachedPoses[id]
		wire.Put(&e.out, func(r *record.Pair) {
			r.PartA, r.PartB, r.Offset, r.RecycleDistance, r.RotA, r.RotB = info.PartA, info.PartB, cached.Offset, cached.RecycleDistance, cached.RotA, cached.RotB
		})
		e.digest()
	}
	e.count(s.Edges.Len())
	for id := range s.Edges.Live.All {
		wire.Put(&e.out, func(r *record.Cache) { *r = record.Cache(s.Infos[id].Cache) })
		e.digest()
	}
}

func (e *encoder) putManifolds() {
	s, n := &e.Pairs, 0
	for id := range s.Touching.All {
		if info := &s.Infos[id]; !info.Sensor {
			n += int(info.Count)
		}
	}
	e.count(n)
	for id := range s.Touching.All {
		if info := &s.Infos[id]; !info.Sensor {
			manifolds := s.ManifoldsOf(info)
			for i := range manifolds {
				wire.Put(&e.out, func(r *record.Manifold) { saveManifold(r, &manifolds[i]) })
			}
			e.digest()
		}
	}
}

func saveManifold(r *record.Manifold, m *contact.Manifold) {
	r.Count, r.Triangle, r.Normal, r.Anchor = m.Count, m.Triangle, m.Normal, m.AnchorA
	r.Friction, r.Restitution, r.Rolling, r.Lever = m.Friction, m.Restitution, m.Rolling, m.Lever
	if r.AnchorB, r.AtEdge = m.AnchorB, 0; m.AtEdge {
		r.AtEdge = 1
	}
	i := &m.Forces
	r.ArmT = m.ArmT
	r.ArmB = m.ArmB
	r.Sep = m.Sep
	r.Force = i.Normal
	r.SlideT, r.SlideB, r.Twist, r.RollT, r.RollB = i.SlideT, i.SlideB, i.Twist, i.RollT, i.RollB
}

func (e *encoder) putIgnored() {
	list := e.codec.ignored[:0]
	for edge := range e.NoCollide.Ignored.Live.All {
		a, b := e.NoCollide.Ignored.Bodies(edge)
		list = append(list, record.Ignored{A: a, B: b})
	}
	slices.SortFunc(list, compareIgnored)
	e.codec.ignored = list
	e.count(len(list))
	for _, pair := range list {
		wire.Put(&e.out, func(r *record.Ignored) { *r = pair })
		e.digest()
	}
}

func compareIgnored(x, y record.Ignored) int {
	return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B))
}

func (e *encoder) putEvents() {
	pending := e.Events.All[e.Events.Published:]
	e.count(len(pending))
	for i := range pending {
		v := &pending[i]
		wire.Put(&e.out, func(r *record.Event) {
			*r = record.Event{
				Kind: uint32(v.Kind), PartA: v.PartA, PartB: v.PartB,
				A: record.Handle(v.A), UserDataA: record.Widen(v.UserDataA),
				B: record.Handle(v.B), UserDataB: record.Widen(v.UserDataB),
			}
		})
		e.digest()
	}
}

func (e *encoder) putJoints() {
	s := &e.Joints
	last := highest(len(s.Infos), func(id int32) bool { return s.Edges.Live.Has(id) || s.Infos[id].Generation != 0 })
	e.count(int(last))
	for id := int32(1); id <= last; id++ {
		info := &s.Infos[id]
		e.out.U32(info.Generation)
		e.out.Bool(s.Edges.Live.Has(id))
		if s.Edges.Live.Has(id) {
			a, b := s.Edges.Bodies(id)
			e.out.I32(a)
			e.out.I32(b)
			e.out.Bool(info.Collide)
			e.out.U64(info.UserData)
			s.All[id].Encode(&e.out)
		}
		e.digest()
	}
}
