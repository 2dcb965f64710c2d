package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/record"
)

// Restore makes the world what it, or another, was at Save or SaveAll, in this release or an
// earlier one. Handles from then are good again, and replaying the same calls gives the same
// handles, events and bits. The world keeps its own limits. It has no events until the next step.
//
// A snapshot that is damaged, newer, or names an unknown shape gives ErrSnapshot.
func (w *World) Restore(snapshot []byte) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	defer func() { clear(w.snapshot.shapes) }()
	var m image
	if err := w.read(snapshot, &m); err != nil {
		return fmt.Errorf("physics: %w: %v", ErrSnapshot, err)
	}
	if err := w.roomForImage(&m); err != nil {
		return err
	}

	// Nothing can fail from here on. What the world and the snapshot share is left in place,
	// which after a short rewind is nearly all of the trees, tables and lists.
	w.tag, w.config, w.pace = m.tag, m.config, m.pace
	w.dropLinks()
	w.restoreParts(&m)
	w.restoreBodies(&m)
	w.restorePairs(&m)
	w.restoreLinks(&m)
	w.restoreEvents(&m)
	w.plan.Valid, w.step.moved = false, false
	return nil
}

func (w *World) roomForImage(m *image) error {
	c := &w.config
	if m.liveBodies > c.MaxBodies || m.liveJoints > c.MaxJoints || c.MaxContacts > 0 && len(m.pairs) > c.MaxContacts {
		return fmt.Errorf("physics: the snapshot's %d bodies, %d joints and %d pairs are over the world's limits: %w",
			m.liveBodies, m.liveJoints, len(m.pairs), ErrLimit)
	}
	var eventsErr error
	w.events.all, eventsErr = arena.Grow(w.store, "events", w.events.all, len(m.events))
	if err := cmp.Or(eventsErr,
		w.reserveBodies(len(m.bodies)+1), w.reserveParts(len(m.parts)+1), w.reserveJoints(m.jointSlots+1),
		w.pairs.reserve(w.store, len(m.pairWords)+1),
		w.pairs.manifolds.Reserve(false, m.singles), w.pairs.manifolds.Reserve(true, m.runs),
		w.apart.ignored.Reserve(w.store, len(m.ignored)+1), w.apart.keys.Reserve(w.store, len(m.ignored)+m.liveJoints),
	); err != nil {
		return memoryError("the snapshot", err)
	}
	return nil
}

func (w *World) dropLinks() {
	for id := range w.joints.edges.Live.All {
		w.dropJoint(id)
	}
	clear(w.joints.infos)
	for edge := range w.apart.ignored.Live.All {
		w.apart.unignore(edge)
	}
}

// restoreParts runs while the bodies are still the old ones.
func (w *World) restoreParts(m *image) {
	s := &w.parts
	for id := range s.live.All {
		p := &s.all[id]
		wasStatic := w.bodies.infos[p.body].kind == Static
		if !m.hasPart(id) || m.shapes[id-1] != w.shapes.at(p.shape) || wasStatic != m.isStatic(&m.parts[id-1]) {
			w.broad.Remove(id)
			w.shapes.count(p.shape, -1, 0)
			s.live.Remove(id)
		}
	}
	s.count, s.sensors = 0, 0
	s.moved.Clear()
	w.broad.Forget()
	w.broad.Forget()
	for i := range m.parts {
		id, r, p := int32(i+1), &m.parts[i], &s.all[i+1]
		if r.Body == 0 {
			continue
		}
		if !s.live.Has(id) {
			p.shape = w.shapes.slot(m.shapes[i])
			w.shapes.count(p.shape, 1, 0)
			w.broad.Add(id, r.Box, m.isStatic(r))
		} else if !sameBits(w.broad.Box(id), r.Box) {
			w.broad.Move(id, r.Box)
		}
		p.body, p.sensor, p.material, p.local = r.Body, r.Flags.Has(record.Sensor), materialOf(r), r.Local
		p.filter = Filter{Layer: uint8(r.Layer), Ignore: r.Ignore.Value(), Group: r.Group}
		s.enter(id)
		if r.Flags.Has(record.Moved) {
			s.moved.Add(id)
		}
	}
}

func (m *image) isStatic(r *record.Part) bool { return Kind(m.bodies[r.Body-1].Kind) == Static }

// sameBits errs towards false where there is a zero, which has two signs.
func sameBits(a, b geom.Bounds) bool {
	return a == b && a.Min.X*a.Min.Y*a.Min.Z*a.Max.X*a.Max.Y*a.Max.Z != 0
}

func (w *World) restoreBodies(m *image) {
	b := &w.bodies
	b.live.Clear()
	b.awake.Clear()
	b.kinematic.Clear()
	b.targets.Clear()
	clear(b.infos[len(m.bodies)+1:])
	clear(b.states[len(m.bodies)+1:])
	for i := range m.bodies {
		id, r := int32(i+1), &m.bodies[i]
		b.infos[id] = bodyInfo{
			generation: r.Generation, userData: r.UserData.Value(), kind: Kind(r.Kind), aside: r.Flags.Has(record.OutOfBounds),
			target: targetPhase(r.Target), goal: r.Goal, dynamics: dynamicsOf(r), mass: massIn(r),
		}
		s := &b.states[id]
		s.Center, s.Rot, s.Rest, s.BoundsMargin, s.InertiaScale = r.Center, r.Rot, r.Rest, r.BoundsMargin, r.InertiaScale
		s.Vel, s.Load = lanes.Row{Lin: r.Vel, Ang: r.AngVel}, lanes.Row{Lin: r.Force, Ang: r.Torque}
		b.live.Put(id, r.Flags.Has(record.Live))
		b.awake.Put(id, r.Flags.Has(record.Awake))
		b.kinematic.Put(id, b.live.Has(id) && b.infos[id].kind == Kinematic)
		b.targets.Put(id, r.Target != uint32(noTarget))
	}
	b.count = m.liveBodies
	for p := int32(len(m.parts)); p > 0; p-- {
		if owner := m.parts[p-1].Body; owner != 0 {
			w.parts.all[p].next, b.infos[owner].firstPart = b.infos[owner].firstPart, p
		}
	}
	for id := range b.live.All {
		for p, index := b.infos[id].firstPart, int32(0); p != 0; p, index = w.parts.all[p].next, index+1 {
			w.parts.all[p].index = index
		}
		w.derive(id)
	}
}

func (w *World) restorePairs(m *image) {
	s := &w.pairs
	// Free every number that holds another pair first, so that the reserved room is enough.
	for id := range s.edges.Live.All {
		if int(id) > len(m.pairWords) || m.pairWords[id-1] == 0 {
			s.unlinkPair(id)
		}
	}
	next := 0
	for i, word := range m.pairWords {
		if id := int32(i + 1); word != 0 {
			if s.edges.Live.Has(id) && !w.isPairOf(id, m.pairs[next].PartA, m.pairs[next].PartB) {
				s.unlinkPair(id)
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
		if !s.edges.Live.Has(id) {
			_ = w.linkPair(id, r.PartA, r.PartB) // roomForImage reserved its manifolds
		}
		info, mark := &s.infos[id], &s.marks[id]
		info.due, info.count, info.cache = word.Has(record.Due), uint8(word>>record.CountShift), collide.Cache(m.caches[next])
		mark.Offset, mark.RecycleDistance, mark.RotA, mark.RotB = r.Offset, r.RecycleDistance, r.RotA, r.RotB
		mark.ReachA, mark.ReachB = w.parts.all[r.PartA].reach, w.parts.all[r.PartB].reach
		s.touching.Put(id, info.count > 0)
		w.activatePair(id)
		for k := int32(0); k < int32(info.count) && !info.sensor; k++ {
			restoreManifold(&s.manifolds.All[info.first+k], &manifolds[0], mark)
			manifolds = manifolds[1:]
		}
		next++
	}
}

// isPairOf reports whether a live pair is what linkPair would make of two parts.
func (w *World) isPairOf(id, a, b int32) bool {
	info, pa, pb := &w.pairs.infos[id], &w.parts.all[a], &w.parts.all[b]
	bodyA, bodyB := w.pairs.edges.Bodies(id)
	return info.partA == a && info.partB == b && bodyA == pa.body && bodyB == pb.body &&
		info.sensor == (pa.sensor || pb.sensor) && info.mesh == w.isMesh(pa)
}

func restoreManifold(m *contact.Manifold, r *record.Manifold, mark *contact.Pair) {
	m.Count, m.Triangle, m.Normal, m.AnchorA, m.AnchorB = r.Count, r.Triangle, r.Normal, r.Anchor, r.Anchor.Sub(mark.Offset)
	m.Friction, m.Restitution, m.Rolling, m.Lever = r.Friction, r.Restitution, r.Rolling, r.Lever
	i := &m.Forces
	m.ArmT = r.ArmT
	m.ArmB = r.ArmB
	m.Sep = r.Sep
	i.Normal = r.Force
	i.SlideT, i.SlideB, i.Twist, i.RollT, i.RollB = r.SlideT, r.SlideB, r.Twist, r.RollT, r.RollB
}

func (w *World) restoreLinks(m *image) {
	for i, r := range m.ignored {
		w.apart.ignore(int32(i+1), r.A, r.B)
	}
	for id := int32(1); int(id) <= m.jointSlots; id++ {
		info, a, b, live := readJoint(&m.joints, &w.joints.all[id])
		if w.joints.infos[id] = info; live {
			w.attachJoint(id, a, b)
			w.centerJoint(id)
		}
	}
}

func (w *World) restoreEvents(m *image) {
	handle := func(h record.Handle) Body {
		if h.Index == 0 {
			return Body{}
		}
		return Body{index: h.Index, generation: h.Generation, world: w.tag}
	}
	w.events = eventLog{all: w.events.all[:0]}
	for _, r := range m.events {
		w.events.all = append(w.events.all, Event{
			Kind: EventKind(r.Kind), A: handle(r.A), B: handle(r.B), PartA: int(r.PartA), PartB: int(r.PartB),
			UserDataA: r.UserDataA.Value(), UserDataB: r.UserDataB.Value(),
		})
	}
}
