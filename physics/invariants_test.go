package physics

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slate/slate/internal/lanes"
)

// CheckInvariants returns every way in which the world's structures disagree with each other.
func (w *World) CheckInvariants() error {
	var faults []error
	expect := func(ok bool, rule string, id int32) {
		if !ok {
			faults = append(faults, fmt.Errorf("%s: not so of number %d", rule, id))
		}
	}
	w.checkBodyInvariants(expect)
	w.checkPairInvariants(expect)
	w.checkJointInvariants(expect)
	w.checkPlan(expect)
	return errors.Join(faults...)
}

// checkPlan checks that a plan that would be used again is what planning anew would give.
func (w *World) checkPlan(expect expectation) {
	if !w.plan.Valid {
		return
	}
	f, err := w.rt.Begin()
	if err != nil {
		panic(err)
	}
	defer f.End()
	bodies, blocks, islands := slices.Clone(w.plan.Bodies), slices.Clone(w.plan.Blocks), slices.Clone(w.plan.Islands)
	w.plan.Valid = false
	w.buildIslands(f)
	expect(slices.Equal(bodies, w.plan.Bodies) && slices.Equal(blocks, w.plan.Blocks) && slices.Equal(islands, w.plan.Islands), "the plan is current", 0)
}

type expectation func(ok bool, rule string, id int32)

func (w *World) checkBodyInvariants(expect expectation) {
	b, parts, uses := &w.bodies, 0, map[int32]int{}
	expect(b.count == b.live.Count() && w.parts.count == w.parts.live.Count(), "the counts are right", 0)
	for id := range b.awake.All {
		expect(b.live.Has(id) && b.infos[id].kind != Static && !b.infos[id].aside, "an awake body can move", id)
	}
	for id := range b.kinematic.All {
		expect(b.live.Has(id), "a kinematic body is live", id)
	}
	for id := range b.live.All {
		s, info := &b.states[id], &b.infos[id]
		expect(b.kinematic.Has(id) == (info.kind == Kinematic), "kinematic bodies are listed", id)
		expect(s.Center.IsFinite() && isUnit(s.Rot) && s.Vel.Lin.IsFinite() && s.Vel.Ang.IsFinite(), "a body is finite", id)
		expect(b.awake.Has(id) || s.Vel == lanes.Row{} && s.Load == lanes.Row{}, "a body that is not awake is still", id)
		expect(b.targets.Has(id) == (info.target != noTarget), "targets are listed", id)
		for p := info.firstPart; p != 0; p = w.parts.all[p].next {
			part := &w.parts.all[p]
			expect(w.parts.live.Has(p) && part.body == id, "a part knows its body", p)
			rounding := 1e-3 + float32(1e-5*(s.Center.Len()+s.Extent))
			expect(spare(w.broad.Box(p), w.nearBox(part, s.Center, s.Rot)) > -rounding, "a part is in its box", p)
			parts++
			uses[part.shape]++
		}
	}
	expect(parts == w.parts.count, "every part has a body", 0)
	for i, slot := range w.shapes.slots {
		expect(slot.uses == uses[int32(i)] && (slot.shape == nil) == (slot.uses+slot.retained == 0), "a shape's uses are counted", int32(i))
	}
}

// together reports whether two bodies that touch or are joined agree about sleeping.
func (w *World) together(a, b int32) bool {
	sleeps := func(id int32) bool { return w.bodies.infos[id].kind == Dynamic && !w.bodies.awake.Has(id) }
	return !(sleeps(a) && w.bodies.awake.Has(b)) && !(sleeps(b) && w.bodies.awake.Has(a))
}

func (w *World) checkPairInvariants(expect expectation) {
	s := &w.pairs
	expect(s.edges.Len() == s.edges.Live.Count() && s.edges.Len() == s.known.Len(), "the pairs are counted", 0)
	for id := range s.edges.Live.All {
		info := &s.infos[id]
		a, b := s.edges.Bodies(id)
		expect(w.parts.live.Has(info.partA) && w.parts.live.Has(info.partB) && w.isPairOf(id, info.partA, info.partB), "a pair knows its parts", id)
		expect(s.known.Has(info.partA, info.partB) && w.mayCollide(info.partA, info.partB), "a pair is known and allowed", id)
		expect(s.touching.Has(id) == (info.count > 0), "touching pairs are listed", id)
		expect(s.active.Has(id) == (info.due || w.bodies.awake.Has(a) || w.bodies.awake.Has(b)), "active pairs are listed", id)
		expect(info.count == 0 || info.sensor || w.together(a, b), "touching bodies sleep together", id)
	}
	for a := range w.parts.live.All {
		for b := range w.parts.live.All {
			if a < b && !w.parts.moved.Has(a) && !w.parts.moved.Has(b) && w.broad.Box(a).Overlaps(w.broad.Box(b)) {
				expect(!w.isNewPair(a, b), "parts that are near have a pair", a)
			}
		}
	}
}

func (w *World) checkJointInvariants(expect expectation) {
	s, apart, ends := &w.joints, w.apart.ignored.Len(), map[int32]float32{}
	for id := range s.edges.Live.All {
		a, b := s.edges.Bodies(id)
		inBounds := !w.bodies.infos[a].aside && !w.bodies.infos[b].aside
		expect(w.bodies.live.Has(a) && w.bodies.live.Has(b), "a joint has bodies", id)
		expect(s.active.Has(id) == (inBounds && (w.bodies.awake.Has(a) || w.bodies.awake.Has(b))), "active joints are listed", id)
		expect(!inBounds || w.together(a, b), "joined bodies sleep together", id)
		if ends[a], ends[b] = ends[a]+1, ends[b]+1; !s.infos[id].collide {
			apart++
		}
	}
	expect(apart == w.apart.keys.Len(), "bodies kept apart are counted", 0)
	for id := range w.bodies.live.All {
		expect(w.bodies.states[id].Joints == ends[id], "a body's joints are counted", id)
	}
}
