package physics

import (
	"cmp"
	"slices"
	"sync"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/record"
)

// docs/determinism.md describes the format.
const (
	snapshotMagic   = "SLPW"
	snapshotVersion = 1
)

// snapshotState is memory that saving, hashing and restoring use again.
type snapshotState struct {
	mu      sync.Mutex // saving only reads the world, so several goroutines may be at it
	hashed  []byte
	ignored []record.Ignored
	shapes  []*Shape // of each part of the snapshot being restored
}

// Save appends to dst a snapshot of all that affects the world's future. It names shapes by their
// content, so its size does not depend on them: restoring it needs them in use or retained.
func (w *World) Save(dst []byte) ([]byte, error) { return w.save(dst, false) }

// SaveAll is Save with the shapes included, for a world that does not know them.
func (w *World) SaveAll(dst []byte) ([]byte, error) { return w.save(dst, true) }

func (w *World) save(dst []byte, withShapes bool) ([]byte, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	w.snapshot.mu.Lock()
	defer w.snapshot.mu.Unlock()
	e := encoder{World: w, out: wire.Writer{Buf: dst}}
	start := e.out.Begin(snapshotMagic, snapshotVersion)
	e.out.U32(w.tag)
	e.putShapes(withShapes)
	e.putState()
	e.out.Seal(start)
	return e.out.Buf, nil
}

// Hash returns a hash of all that affects the world's future. Worlds that were given the same
// calls have the same, on any machine and with any number of workers, within one release.
func (w *World) Hash() (uint64, error) {
	if err := w.rlock(); err != nil {
		return 0, err
	}
	defer w.mu.RUnlock()
	w.snapshot.mu.Lock()
	defer w.snapshot.mu.Unlock()
	e := encoder{World: w, out: wire.Writer{Buf: w.snapshot.hashed[:0]}, hashing: true}
	e.putState()
	w.snapshot.hashed = e.out.Buf
	return wire.Hash(e.hash, e.out.Buf), nil
}

// encoder writes a world, or hashes what it would write.
type encoder struct {
	*World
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
	var shapes []*Shape
	for i := 0; all && i < len(e.shapes.slots); i++ {
		if slot := &e.shapes.slots[i]; slot.uses > 0 {
			shapes = append(shapes, slot.shape)
		}
	}
	slices.SortFunc(shapes, func(a, b *Shape) int { return cmp.Compare(a.hash, b.hash) })
	e.count(len(shapes))
	for _, s := range shapes {
		appendShape(&e.out, s)
	}
}

func (e *encoder) putState() {
	c := &e.config
	e.out.Vec3(c.Gravity)
	e.out.Bool(c.NoSleep)
	e.out.F32(c.HitSpeed)
	e.out.Vec3(c.Bounds.Min)
	e.out.Vec3(c.Bounds.Max)
	e.out.F32(e.pace.Mean)
	e.out.F32(e.pace.Substep)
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
	b := &e.bodies
	last := highest(len(b.infos), func(id int32) bool { return b.live.Has(id) || b.infos[id].generation != 0 })
	e.count(int(last))
	for id := int32(1); id <= last; id++ {
		s, info := &b.states[id], &b.infos[id]
		d := &info.dynamics
		wire.Put(&e.out, func(r *record.Body) {
			r.Generation, r.UserData = info.generation, record.Widen(info.userData)
			r.Flags = record.Live.If(b.live.Has(id)) | record.Awake.If(b.awake.Has(id)) | record.OutOfBounds.If(info.aside) |
				record.Bullet.If(d.Bullet) | record.NoSleep.If(d.NoSleep)
			r.Kind, r.Lock, r.Target, r.Goal = uint32(info.kind), uint32(d.Lock), uint32(info.target), info.goal
			r.Center, r.Rot, r.Vel, r.AngVel, r.Force, r.Torque = s.Center, s.Rot, s.Vel.Lin, s.Vel.Ang, s.Load.Lin, s.Load.Ang
			r.Rest, r.BoundsMargin, r.InertiaScale = s.Rest, s.BoundsMargin, s.InertiaScale
			r.GravityScale, r.LinearDamping, r.AngularDamping = d.GravityScale, d.LinearDamping, d.AngularDamping
			r.Mass, r.LocalCenter, r.Moments, r.Axes = info.mass.Total, info.mass.Center, info.mass.Moments, info.mass.Axes
		})
		e.digest()
	}
}

func (e *encoder) putParts() {
	last := highest(len(e.parts.all), e.parts.live.Has)
	e.count(int(last))
	for id := int32(1); id <= last; id++ {
		wire.Put(&e.out, func(r *record.Part) {
			if !e.parts.live.Has(id) {
				*r = record.Part{}
				return
			}
			p := &e.parts.all[id]
			r.Body, r.Flags = p.body, record.Sensor.If(p.sensor)|record.Moved.If(e.parts.moved.Has(id))
			r.Shape, r.Local, r.Box = record.Widen(e.shapes.at(p.shape).hash), p.local, e.broad.Box(id)
			r.Layer, r.Group, r.Ignore = uint32(p.filter.Layer), p.filter.Group, record.Widen(p.filter.Ignore)
			m := &p.material
			r.Density, r.Friction, r.Restitution, r.RollingResistance = m.Density, m.Friction, m.Restitution, m.RollingResistance
		})
		e.digest()
	}
}

func (e *encoder) putPairs() {
	s := &e.pairs
	last := highest(len(s.infos), s.edges.Live.Has)
	e.count(int(last))
	for id := int32(1); id <= last; id++ {
		info := &s.infos[id]
		e.out.U32(uint32((record.Live | record.Due.If(info.due) | record.Flags(info.count)<<record.CountShift).If(s.edges.Live.Has(id))))
		e.digest()
	}
	e.count(s.edges.Len())
	for id := range s.edges.Live.All {
		info, mark := &s.infos[id], &s.marks[id]
		wire.Put(&e.out, func(r *record.Pair) {
			r.PartA, r.PartB, r.Offset, r.RecycleDistance, r.RotA, r.RotB = info.partA, info.partB, mark.Offset, mark.RecycleDistance, mark.RotA, mark.RotB
		})
		e.digest()
	}
	e.count(s.edges.Len())
	for id := range s.edges.Live.All {
		wire.Put(&e.out, func(r *record.Cache) { *r = record.Cache(s.infos[id].cache) })
		e.digest()
	}
}

func (e *encoder) putManifolds() {
	s, n := &e.pairs, 0
	for id := range s.touching.All {
		if info := &s.infos[id]; !info.sensor {
			n += int(info.count)
		}
	}
	e.count(n)
	for id := range s.touching.All {
		if info := &s.infos[id]; !info.sensor {
			manifolds := s.manifoldsOf(info)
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
	i := &m.Forces
	r.ArmT = m.ArmT
	r.ArmB = m.ArmB
	r.Sep = m.Sep
	r.Force = i.Normal
	r.SlideT, r.SlideB, r.Twist, r.RollT, r.RollB = i.SlideT, i.SlideB, i.Twist, i.RollT, i.RollB
}

func (e *encoder) putIgnored() {
	list := e.snapshot.ignored[:0]
	for edge := range e.apart.ignored.Live.All {
		a, b := e.apart.ignored.Bodies(edge)
		list = append(list, record.Ignored{A: a, B: b})
	}
	slices.SortFunc(list, compareIgnored)
	e.snapshot.ignored = list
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
	pending := e.events.all[e.events.published:]
	e.count(len(pending))
	for i := range pending {
		v := &pending[i]
		wire.Put(&e.out, func(r *record.Event) {
			*r = record.Event{
				Kind: uint32(v.Kind), PartA: int32(v.PartA), PartB: int32(v.PartB),
				A: record.Handle{Index: v.A.index, Generation: v.A.generation}, UserDataA: record.Widen(v.UserDataA),
				B: record.Handle{Index: v.B.index, Generation: v.B.generation}, UserDataB: record.Widen(v.UserDataB),
			}
		})
		e.digest()
	}
}

func (e *encoder) putJoints() {
	s := &e.joints
	last := highest(len(s.infos), func(id int32) bool { return s.edges.Live.Has(id) || s.infos[id].generation != 0 })
	e.count(int(last))
	for id := int32(1); id <= last; id++ {
		info := &s.infos[id]
		e.out.U32(info.generation)
		e.out.Bool(s.edges.Live.Has(id))
		if s.edges.Live.Has(id) {
			a, b := s.edges.Bodies(id)
			e.out.I32(a)
			e.out.I32(b)
			e.out.Bool(info.collide)
			e.out.U64(info.userData)
			s.all[id].Encode(&e.out)
		}
		e.digest()
	}
}
