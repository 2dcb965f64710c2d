package state

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/ids"
)

// reservation is the first error of growing several arrays of one store.
type reservation struct {
	store *arena.Store
	err   error
}

func extend[T any](r *reservation, purpose string, s *[]T, n int) {
	if r.err == nil {
		*s, r.err = ids.Extend(r.store, purpose, *s, n)
	}
}

func (r *reservation) sets(n int, sets ...*ids.Set) {
	for _, s := range sets {
		if r.err == nil {
			r.err = s.Reserve(r.store, n)
		}
	}
}

// InFirstHalf runs a reservation with half of the limit on bytes, so that steps have room for contacts.
func (d *Data) InFirstHalf(reserve func() error) error {
	if d.Limits.Bytes > 0 {
		d.Store.SetLimit((d.Limits.Bytes + 1) / 2)
		defer d.Store.SetLimit(d.Limits.Bytes)
	}
	return reserve()
}

// RoomForBodies checks the limits and reserves memory, so that adding bodies and parts cannot fail.
func (d *Data) RoomForBodies(bodies, parts int) error {
	bodies, parts = d.Bodies.Count+bodies, d.Parts.Count+parts
	switch {
	case bodies > d.Limits.Bodies:
		return fmt.Errorf("physics: %d bodies are over MaxBodies, %d: %w", bodies, d.Limits.Bodies, check.ErrLimit)
	case parts > check.MaxCount:
		return fmt.Errorf("physics: %d parts are over %d: %w", parts, check.MaxCount, check.ErrLimit)
	}
	if err := d.InFirstHalf(func() error { return cmp.Or(d.ReserveBodies(bodies+1), d.ReserveParts(parts+1)) }); err != nil {
		return check.NoMemory("a body", err)
	}
	return nil
}

// RoomForJoints checks the limit and reserves memory, so that n calls of AddJoint cannot fail.
func (d *Data) RoomForJoints(n, generals int) error {
	total := d.Joints.Edges.Len() + n
	if total > d.Limits.Joints {
		return fmt.Errorf("physics: %d joints are over MaxJoints, %d: %w", total, d.Limits.Joints, check.ErrLimit)
	}
	reserve := func() error {
		return cmp.Or(d.ReserveJoints(total+1), d.ReserveGenerals(generals), d.NoCollide.Keys.Reserve(d.Store, d.NoCollide.Ignored.Len()+total))
	}
	if err := d.InFirstHalf(reserve); err != nil {
		return check.NoMemory("a joint", err)
	}
	return nil
}

// RoomForIgnored checks the limit and reserves memory for n ignored pairs, beside some joints yet to be added.
func (d *Data) RoomForIgnored(n, joints int) error {
	s := &d.NoCollide
	if s.Ignored.Len()+n > check.MaxCount {
		return fmt.Errorf("physics: there are %d ignored pairs already: %w", s.Ignored.Len(), check.ErrLimit)
	}
	if err := cmp.Or(d.ReserveIgnored(s.Ignored.Len()+n+1), s.Keys.Reserve(d.Store, s.Ignored.Len()+n+d.Joints.Edges.Len()+joints)); err != nil {
		return check.NoMemory("an ignored pair", err)
	}
	return nil
}

// ReserveIgnored makes room for the numbers below n.
func (d *Data) ReserveIgnored(n int) error {
	return cmp.Or(d.NoCollide.Ignored.Reserve(d.Store, n), d.Journal.reserve(d.Store, IgnoredSection, n))
}

// ReserveBodies makes room for the numbers below n.
func (d *Data) ReserveBodies(n int) error {
	b := &d.Bodies
	if n <= len(b.Infos) {
		return nil
	}
	r := reservation{d.Store, cmp.Or(
		d.Plan.Reserve(d.Store, n), d.Pairs.Edges.ReserveBodies(d.Store, n),
		d.Vehicles.Grounds.ReserveBodies(d.Store, n), d.Joints.Edges.ReserveBodies(d.Store, n), d.NoCollide.Ignored.ReserveBodies(d.Store, n), d.Journal.reserve(d.Store, BodySection, n))}
	sets := b.sets()
	r.sets(n, sets[:]...)
	extend(&r, "bodies", &b.queue, n)
	if r.err == nil {
		b.Stepped, r.err = arena.Grow(d.Store, "bodies", b.Stepped, n)
	}
	extend(&r, "bodies", &b.States, n)
	extend(&r, "bodies", &b.Infos, n) // last, since its length says that all have room
	return r.err
}

// ReserveParts makes room for the numbers below n.
func (d *Data) ReserveParts(n int) error {
	p := &d.Parts
	if n <= len(p.All) {
		return nil
	}
	r := reservation{d.Store, cmp.Or(d.Broad.Reserve(n), d.Journal.reserve(d.Store, PartSection, n))}
	r.sets(n, &p.Live, &p.Movable, &p.Moved, &p.Water)
	extend(&r, "parts", &p.All, n)
	return r.err
}

// ReserveJoints makes room for the numbers below n.
func (d *Data) ReserveJoints(n int) error {
	s := &d.Joints
	r := reservation{d.Store, cmp.Or(s.Edges.Reserve(d.Store, n), d.Journal.reserve(d.Store, JointSection, n))}
	r.sets(n, &s.Active)
	extend(&r, "joints", &s.All, n)
	extend(&r, "joints", &s.Infos, n)
	extend(&r, "joints", &s.Generals.Slots, n)
	return r.err
}

// ReserveGenerals makes room for that many more joints of the general kinds.
func (d *Data) ReserveGenerals(more int) error {
	if more == 0 {
		return nil
	}
	s, r := &d.Joints, reservation{store: d.Store}
	r.sets(s.slotCount+more+1, &s.slots)
	extend(&r, "joints", &s.Generals.All, s.slotCount+more+1)
	return r.err
}
