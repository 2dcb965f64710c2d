package snapshot

import (
	"cmp"
	"errors"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// bodies is the section whose items are a record.Body.
type bodies struct{}

func (bodies) name() string { return "body" }

func (bodies) put(w *wire.Writer, d *state.Data, id int32) {
	b := &d.Bodies
	s, info := &b.States[id], &b.Infos[id]
	dyn := &info.Dynamics
	wire.Put(w, func(r *record.Body) {
		r.Generation, r.UserData = info.Generation, record.Widen(info.UserData)
		r.Flags = record.Live | record.Awake.If(b.Awake.Has(id)) | record.OutOfBounds.If(info.OutOfBounds) |
			record.Bullet.If(dyn.Bullet) | record.NoSleep.If(dyn.NoSleep) | record.Placed.If(b.Placed.Has(id)) | record.Disabled.If(info.Disabled) |
			record.MassIsSet.If(info.MassIsSet)
		r.Kind, r.Lock, r.Target, r.Goal = uint32(info.Kind), uint32(dyn.Lock), uint32(info.Target), info.Goal
		r.Center, r.Rot, r.Vel, r.AngVel, r.Force, r.Torque = s.Center, s.Rot, s.Vel.Lin, s.Vel.Ang, s.Load.Lin, s.Load.Ang
		r.Rest, r.BoundsMargin, r.InertiaScale, r.Effort = s.Rest, s.BoundsMargin, s.InertiaScale, s.Effort.Word()
		r.RestMove, r.RestTurn = s.RestMove, s.RestTurn
		r.GravityScale, r.LinearDamping, r.AngularDamping, r.SleepSpeed = dyn.GravityScale, dyn.LinearDamping, dyn.AngularDamping, dyn.SleepSpeed
		r.Mass, r.LocalCenter, r.Moments, r.Axes = info.Mass.Total, info.Mass.Center, info.Mass.Moments, info.Mass.Axes
	})
}

func dynamicsOf(r *record.Body) state.Dynamics {
	return state.Dynamics{
		GravityScale: r.GravityScale, LinearDamping: r.LinearDamping, AngularDamping: r.AngularDamping, SleepSpeed: r.SleepSpeed,
		Lock: state.Lock(r.Lock), Bullet: r.Flags.Has(record.Bullet), NoSleep: r.Flags.Has(record.NoSleep),
	}
}

func massIn(r *record.Body) state.Mass {
	return state.Mass{Total: r.Mass, Center: r.LocalCenter, Moments: r.Moments, Axes: r.Axes}
}

func (bodies) check(m *image, it item) error {
	if len(it.data) != wire.SizeOf[record.Body]() {
		return errSize
	}
	// A centre of mass can be as far from its origin as that is from the world's.
	const farthest = 16 * check.MaxCoordinate
	r := wire.View[record.Body](it.data)
	still := r.Kind == uint32(state.Static) || r.Flags.Has(record.OutOfBounds)
	switch {
	case !r.Flags.Has(record.Live) || r.Flags > record.BodyFlags || r.Kind > uint32(state.Kinematic) || r.Lock > 0xff || r.Target > uint32(state.TargetReached):
		return errors.New("an unknown flag, kind, lock or target")
	case r.Flags.Has(record.Disabled) && !r.Flags.Has(record.OutOfBounds):
		return errors.New("it is disabled, but in the simulation")
	case r.Kind == uint32(state.Static) && m.scope == movable:
		return errors.New("a checkpoint has no static bodies")
	case still && r.Flags.Has(record.Awake), r.Target != uint32(state.NoTarget) && (still || r.Kind != uint32(state.Kinematic)):
		return errors.New("it cannot be awake, or have a target")
	case !check.Within(r.Center, farthest) || !check.IsUnit(r.Rot) || !check.IsUnit(r.Axes):
		return errors.New("its pose or its axes are out of range")
	case !check.Within(r.Goal.Pos, check.MaxCoordinate) || !r.Goal.Rot.IsFinite() || r.Target == uint32(state.TargetPending) && !check.IsUnit(r.Goal.Rot):
		return errors.New("its target is out of range")
	case !(r.Vel.LenSq()+r.AngVel.LenSq() < tolerance.OverflowSq) || !check.Within(r.Force, check.MaxLoad) || !check.Within(r.Torque, check.MaxLoad):
		return errors.New("its velocity or its load is out of range")
	case !r.RestMove.IsFinite() || !r.RestTurn.IsFinite(), !(r.Rest >= 0 && r.Rest <= tolerance.SleepTime && r.BoundsMargin-r.BoundsMargin == 0 && r.InertiaScale >= 0 && r.InertiaScale <= check.MaxFloat):
		return errors.New("its time at rest, bounds margin or inertia scale is out of range")
	}
	dynamics, mass := dynamicsOf(r), massIn(r)
	return cmp.Or(dynamics.Check(), mass.Check())
}

// body returns a checked body of the image, or nil.
func (m *image) body(id int32) *record.Body {
	items := m.items[state.BodySection]
	if at, ok := find(items, id); ok {
		return wire.View[record.Body](items[at].data)
	}
	return nil
}

// hasBody reports whether the world will have a body.
func (m *image) hasBody(id int32) bool { return m.body(id) != nil || m.keeps(state.BodySection, id) }

func (bodies) reserve(m *image, d *state.Data) error {
	count := len(m.items[state.BodySection]) + d.Bodies.Count - m.replaced(state.BodySection).Count()
	if err := withinLimit(count, d.Limits.Bodies, "MaxBodies"); err != nil {
		return err
	}
	return noMemory(d.ReserveBodies(m.room(state.BodySection)))
}

func (bodies) release(_ *image, d *state.Data, id int32, data []byte) {
	if len(data) == 0 || wire.View[record.Body](data).Generation != d.Bodies.Infos[id].Generation {
		d.Bodies.Free(id)
	}
}

// restore leaves the bodies without parts, and without what follows from those.
func (bodies) restore(m *image, d *state.Data, items []item) {
	b := &d.Bodies
	for _, it := range items {
		id, r := it.id, wire.View[record.Body](it.data)
		s := &b.States[id]
		if !b.Live.Has(id) {
			b.Live.Add(id)
			b.Count, m.derived = b.Count+1, false
		} else if s.Center != r.Center || s.Rot != r.Rot {
			b.Displaced.Add(id)
		}
		b.Infos[id] = state.BodyInfo{
			Generation: r.Generation, UserData: r.UserData.Value(), Kind: state.Kind(r.Kind), OutOfBounds: r.Flags.Has(record.OutOfBounds),
			Disabled: r.Flags.Has(record.Disabled), Target: state.TargetPhase(r.Target), Goal: r.Goal, Dynamics: dynamicsOf(r), Mass: massIn(r),
			MassIsSet: r.Flags.Has(record.MassIsSet),
		}
		s.Center, s.Rot, s.Rest, s.BoundsMargin, s.InertiaScale = r.Center, r.Rot, r.Rest, r.BoundsMargin, r.InertiaScale
		s.Effort, s.RestMove, s.RestTurn = body.EffortOf(r.Effort), r.RestMove, r.RestTurn
		s.Vel, s.Load = lanes.Row{Lin: r.Vel, Ang: r.AngVel}, lanes.Row{Lin: r.Force, Ang: r.Torque}
		b.Awake.Put(id, r.Flags.Has(record.Awake))
		b.Placed.Put(id, r.Flags.Has(record.Placed))
		b.Targets.Put(id, r.Target != uint32(state.NoTarget))
		d.ListKind(id)
	}
}

func (bodies) describe(f *fields, data []byte) { describeRecord[record.Body](f, "", data) }
