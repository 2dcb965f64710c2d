package physics

import (
	"slices"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/ids"
)

// emit logs an event. It returns nil if there is no room.
func (w *World) emit(kind EventKind) *Event {
	all, err := arena.Grow(w.store, "events", w.events.all, len(w.events.all)+1)
	if err != nil {
		w.stats.lostEvents++
		return nil
	}
	w.events.all = append(all, Event{Kind: kind})
	return &w.events.all[len(all)]
}

func (w *World) emitBody(kind EventKind, id int32) {
	if e := w.emit(kind); e != nil {
		e.A, e.UserDataA = w.bodyHandle(id), w.bodies.infos[id].userData
	}
}

func (w *World) nameBodies(e *Event, a, b int32) {
	e.A, e.UserDataA = w.bodyHandle(a), w.bodies.infos[a].userData
	e.B, e.UserDataB = w.bodyHandle(b), w.bodies.infos[b].userData
}

func (w *World) emitBreak(id int32) {
	if e := w.emit(EventJointBreak); e != nil {
		a, b := w.joints.edges.Bodies(id)
		w.nameBodies(e, a, b)
		e.Joint, e.JointUserData = w.jointHandle(id), w.joints.infos[id].userData
	}
}

// emitPair logs an event that is yet to be described: it has no bodies, and its pair as PartA.
// Describing it is mostly cache misses, which a step leaves to the workers.
func (w *World) emitPair(kind EventKind, id int32) {
	if e := w.emit(kind); e != nil {
		e.PartA = int(id)
	}
}

func (w *World) emitTouch(id int32, touching bool) {
	begin, end := EventContactBegin, EventContactEnd
	if w.pairs.infos[id].sensor {
		begin, end = EventSensorBegin, EventSensorEnd
	}
	if touching {
		w.emitPair(begin, id)
	} else {
		w.emitPair(end, id)
	}
}

// emitHits logs the pairs in which the solver found a hit.
func (w *World) emitHits(f *slate.Frame) {
	list := arena.NewList[int32](f.Worker().Scratch(), 0)
	for block, hits := range w.step.solved.Hits {
		for lane := range ids.Bits(0, uint64(hits)) {
			list.Append(w.plan.Blocks[block].Pair[lane])
		}
	}
	slices.Sort(list.Items())
	from := len(w.events.all)
	for _, id := range slices.Compact(list.Items()) {
		if w.pairs.touching.Has(id) { // unless a body was set aside
			w.emitPair(EventHit, id)
		}
	}
	w.describeSince(f, from)
}

// describeSince completes the events from a place in the log on.
func (w *World) describeSince(f *slate.Frame, from int) {
	w.step.undescribed = w.events.all[from:]
	f.For(len(w.step.undescribed), 32, w.step.describeEvents)
}

func (w *World) describeEvents(_ *slate.Worker, lo, hi int) { w.describe(w.step.undescribed[lo:hi]) }

// describe completes those of some events that emitPair logged.
func (w *World) describe(events []Event) {
	for i := range events {
		e := &events[i]
		if e.A.index != 0 {
			continue
		}
		info, mark := &w.pairs.infos[e.PartA], &w.pairs.marks[e.PartA]
		a, b := &w.parts.all[info.partA], &w.parts.all[info.partB]
		if b.sensor {
			a, b = b, a
		}
		e.PartA, e.PartB = int(a.index), int(b.index)
		w.nameBodies(e, a.body, b.body)
		if e.Kind != EventContactBegin && e.Kind != EventHit {
			continue
		}
		manifolds := w.pairs.manifoldsOf(info)
		hardest := &manifolds[0]
		for k := range manifolds {
			if m := &manifolds[k]; m.Forces.Approach > hardest.Forces.Approach {
				hardest = m
			}
		}
		e.Pos = hardest.Center(mark, &w.bodies.states[a.body], &w.bodies.states[b.body])
		e.Normal, e.Triangle, e.Speed = hardest.Normal, int(hardest.Triangle), hardest.Forces.Approach
	}
}
