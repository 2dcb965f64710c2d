package snapshot

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/snapshot/record"
	"github.com/slate/slate/physics/internal/state"
)

// pairs is the section whose items are a record.Pair and, unless a part is a sensor, its record.Manifolds.
type pairs struct{}

func (pairs) name() string { return "contact" }

func (pairs) put(w *wire.Writer, d *state.Data, id int32) {
	info, cached := &d.Pairs.Infos[id], &d.Pairs.CachedPoses[id]
	wire.Put(w, func(r *record.Pair) {
		r.PartA, r.PartB, r.Offset, r.RecycleDistance, r.RotA, r.RotB = info.PartA, info.PartB, cached.Offset, cached.RecycleDistance, cached.RotA, cached.RotB
		r.Flags, r.Cache = record.Live|record.Due.If(info.Dirty)|record.Flags(info.Count)<<record.CountShift, record.Cache(info.Cache)
	})
	if !info.Sensor {
		manifolds := d.Pairs.ManifoldsOf(info)
		for i := range manifolds {
			wire.Put(w, func(r *record.Manifold) { saveManifold(r, &manifolds[i]) })
		}
	}
}

func saveManifold(r *record.Manifold, m *contact.Manifold) {
	r.Count, r.Triangle, r.Normal, r.Anchor = m.Count, m.Triangle, m.Normal, m.AnchorA
	r.Friction, r.Restitution, r.Rolling, r.Lever = m.Friction, m.Restitution, m.Rolling, m.Lever
	if r.AnchorB, r.AtEdge = m.AnchorB, 0; m.AtEdge {
		r.AtEdge = 1
	}
	r.BeltT, r.BeltB = m.BeltT, m.BeltB
	i := &m.Forces
	r.ArmT = m.ArmT
	r.ArmB = m.ArmB
	r.Sep = m.Sep
	r.Force = i.Normal
	r.SlideT, r.SlideB, r.Twist, r.RollT, r.RollB = i.SlideT, i.SlideB, i.Twist, i.RollT, i.RollB
}

func restoreManifold(m *contact.Manifold, r *record.Manifold) {
	m.Count, m.Triangle, m.Normal, m.AnchorA, m.AnchorB, m.AtEdge = r.Count, r.Triangle, r.Normal, r.Anchor, r.AnchorB, r.AtEdge != 0
	m.Friction, m.Restitution, m.Rolling, m.Lever = r.Friction, r.Restitution, r.Rolling, r.Lever
	m.BeltT, m.BeltB = r.BeltT, r.BeltB
	i := &m.Forces
	m.ArmT = r.ArmT
	m.ArmB = r.ArmB
	m.Sep = r.Sep
	i.Normal = r.Force
	i.SlideT, i.SlideB, i.Twist, i.RollT, i.RollB = r.SlideT, r.SlideB, r.Twist, r.RollT, r.RollB
}

var pairSize, manifoldSize = wire.SizeOf[record.Pair](), wire.SizeOf[record.Manifold]()

// check also counts the room that the pair needs.
func (pairs) check(m *image, it item) error {
	if len(it.data) < pairSize {
		return errSize
	}
	r, manifolds := wire.View[record.Pair](it.data), it.data[pairSize:]
	a, b := m.part(r.PartA), m.part(r.PartB)
	count, stored, room := int(r.Flags>>record.CountShift), int(r.Flags>>record.CountShift), 1
	switch {
	case a.sensor || b.sensor:
		stored = 0
	case a.mesh:
		m.runs, room = m.runs+1, mesh.MaxManifolds
	default:
		m.singles++
	}
	switch {
	case a.body == 0 || b.body == 0 || !r.Flags.Has(record.Live):
		return errors.New("an unknown part or flag")
	case a.body == b.body || b.mesh || count > room:
		return errors.New("its parts cannot touch so")
	case len(manifolds) != stored*manifoldSize:
		return errSize
	case !wire.AllFinite(it.data[:4*record.PairWordsV1]) || !wire.AllFinite(manifolds):
		return wire.ErrNotFinite
	}
	for ; len(manifolds) > 0; manifolds = manifolds[manifoldSize:] {
		if r := wire.View[record.Manifold](manifolds); r.Count < 1 || r.Count > 4 || r.Triangle < 0 || !check.IsUnit(geom.Quat{X: r.Normal.X, Y: r.Normal.Y, Z: r.Normal.Z}) {
			return errors.New("a manifold has a bad count, triangle or normal")
		}
	}
	return nil
}

func (pairs) reserve(m *image, d *state.Data) error {
	if err := withinLimit(len(m.items[state.PairSection]), cmp.Or(d.Limits.Contacts, check.MaxPairs), "MaxContacts"); err != nil {
		return err
	}
	s := &d.Pairs
	return noMemory(s.Reserve(m.room(state.PairSection)), s.Manifolds.Reserve(false, m.singles), s.Manifolds.Reserve(true, m.runs))
}

func (pairs) release(_ *image, d *state.Data, id int32, data []byte) {
	if info := &d.Pairs.Infos[id]; len(data) > 0 {
		if r := wire.View[record.Pair](data); r.PartA == info.PartA && r.PartB == info.PartB {
			return
		}
	}
	d.Pairs.Unlink(id)
}

func (pairs) restore(_ *image, d *state.Data, items []item) {
	s := &d.Pairs
	for _, it := range items {
		id, r := it.id, wire.View[record.Pair](it.data)
		if !s.Edges.Live.Has(id) {
			_ = s.Link(&d.Colliders, id, r.PartA, r.PartB) // its manifolds are reserved
		}
		info, cached := &s.Infos[id], &s.CachedPoses[id]
		info.Dirty, info.Count, info.Cache = r.Flags.Has(record.Due), uint8(r.Flags>>record.CountShift), collide.Cache(r.Cache)
		cached.Offset, cached.RecycleDistance, cached.RotA, cached.RotB = r.Offset, r.RecycleDistance, r.RotA, r.RotB
		cached.ReachA, cached.ReachB = d.Parts.All[r.PartA].Reach, d.Parts.All[r.PartB].Reach
		s.Touching.Put(id, info.Count > 0)
		s.Activate(&d.Bodies, id)
		for at, rest := info.First, it.data[pairSize:]; len(rest) > 0; at, rest = at+1, rest[manifoldSize:] {
			restoreManifold(&s.Manifolds.All[at], wire.View[record.Manifold](rest))
		}
	}
}

func (pairs) describe(f *fields, data []byte) {
	data = describeRecord[record.Pair](f, "", data)
	for i := 0; len(data) > 0; i++ {
		data = describeRecord[record.Manifold](f, fmt.Sprintf("Manifolds[%d]", i), data)
	}
}
