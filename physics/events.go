package physics

import (
	"slices"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/contact"
	"github.com/slate/slate/physics/internal/ids"
)

// EventKind says what an Event reports.
type EventKind uint8

// Snapshots store these values.
const (
	// EventContactBegin reports that two parts came within 2 cm of each other, at Pos.
	EventContactBegin EventKind = iota + 1
	// EventContactEnd follows each EventContactBegin exactly once, also if a body is removed.
	EventContactEnd
	// EventHit reports that two parts met at Pos with a closing Speed above Config.HitSpeed.
	EventHit
	// EventSensorBegin reports that part B began to overlap the sensor A.
	EventSensorBegin
	// EventSensorEnd follows each EventSensorBegin exactly once, also if a body is removed.
	EventSensorEnd
	// EventSleep reports that the dynamic body A fell asleep.
	EventSleep
	// EventWake reports that the dynamic body A woke.
	EventWake
	// EventJointBreak reports that Joint, between A and B, broke and was removed.
	EventJointBreak
	// EventOutOfBounds reports that body A left Config.Bounds, or that its state stopped being
	// finite. It is set aside at its last good pose: it neither moves nor collides until it is teleported.
	EventOutOfBounds
)

// Event is something that happened in a step, or because of a call before it. Fields that its
// kind does not use are zero. Its bodies may have been removed since, so it carries their user data.
type Event struct {
	Kind                 EventKind
	A, B                 Body
	PartA, PartB         int
	UserDataA, UserDataB uint64

	// For EventContactBegin and EventHit. If one part is a mesh it is A, and Triangle is its.
	Triangle int
	Pos      geom.Vec3
	Normal   geom.Vec3 // from A to B
	Speed    float32

	Joint         Joint
	JointUserData uint64
}

// eventLog holds the last step's events, then those that the next step will publish.
type eventLog struct {
	all       []Event
	published int
}

func (l *eventLog) forgetPublished() { l.all, l.published = slices.Delete(l.all, 0, l.published), 0 }
func (l *eventLog) publish()         { l.published = len(l.all) }

// Events appends the last step's events to dst. They come in a fixed order, that in which they
// happened: what calls before the step caused; contacts and sensors that began or ended, with the
// bodies that this woke; bodies out of bounds; hits; broken joints; and bodies that fell asleep.
func (w *World) Events(dst []Event) ([]Event, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	return append(dst, w.events.all[:w.events.published]...), nil
}

// emit logs an event about bodies a and, unless it is 0, b.
func (w *World) emit(e *Event, a, b int32) {
	e.A, e.UserDataA = w.bodyHandle(a), w.bodies.infos[a].userData
	if b != 0 {
		e.B, e.UserDataB = w.bodyHandle(b), w.bodies.infos[b].userData
	}
	all, err := arena.Grow(w.store, "events", w.events.all, len(w.events.all)+1)
	if err != nil {
		w.stats.lostEvents++
		return
	}
	w.events.all = append(all, *e)
}

func (w *World) emitBody(kind EventKind, id int32) { w.emit(&Event{Kind: kind}, id, 0) }

func (w *World) emitBreak(id int32) {
	a, b := w.joints.edges.Bodies(id)
	w.emit(&Event{Kind: EventJointBreak, Joint: w.jointHandle(id), JointUserData: w.joints.infos[id].userData}, a, b)
}

// emitPair logs an event about a pair, and about one of its manifolds unless m is nil.
func (w *World) emitPair(e *Event, id int32, m *contact.Manifold) {
	a, b := &w.parts.all[w.pairs.infos[id].partA], &w.parts.all[w.pairs.infos[id].partB]
	if b.sensor {
		a, b = b, a
	}
	e.PartA, e.PartB = int(a.index), int(b.index)
	if m != nil {
		e.Pos = m.Center(&w.pairs.marks[id], &w.bodies.states[a.body], &w.bodies.states[b.body])
		e.Normal, e.Triangle = m.Normal, int(m.Triangle)
	}
	w.emit(e, a.body, b.body)
}

func (w *World) emitTouch(id int32, touching bool) {
	switch info := &w.pairs.infos[id]; {
	case info.sensor && touching:
		w.emitPair(&Event{Kind: EventSensorBegin}, id, nil)
	case info.sensor:
		w.emitPair(&Event{Kind: EventSensorEnd}, id, nil)
	case touching:
		w.emitPair(&Event{Kind: EventContactBegin}, id, &w.pairs.manifolds.All[info.first])
	default:
		w.emitPair(&Event{Kind: EventContactEnd}, id, nil)
	}
}

// emitHits logs the hardest hit of each pair in which the solver found any.
func (w *World) emitHits(scratch *arena.Arena) {
	list := arena.NewList[int32](scratch, 0)
	for block, hits := range w.step.solved.Hits {
		for lane := range ids.Bits(0, uint64(hits)) {
			list.Append(w.plan.Blocks[block].Pair[lane])
		}
	}
	slices.Sort(list.Items())
	for _, id := range slices.Compact(list.Items()) {
		if !w.pairs.touching.Has(id) {
			continue // a body was set aside
		}
		manifolds := w.pairs.manifoldsOf(&w.pairs.infos[id])
		hardest := &manifolds[0]
		for i := range manifolds {
			if manifolds[i].Forces.Approach > hardest.Forces.Approach {
				hardest = &manifolds[i]
			}
		}
		w.emitPair(&Event{Kind: EventHit, Speed: hardest.Forces.Approach}, id, hardest)
	}
}
