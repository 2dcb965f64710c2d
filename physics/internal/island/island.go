// Package island has the stages that treat touching and joined bodies as a whole: planning the solver's work,
// closing the joints that a blow has opened, and choosing what sleeps. It reads the bodies, pairs and joints, and
// writes only the plan, the list of the bodies that it steps, their efforts, and the places of those joined.
package island

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/state"
)

// Build plans the solver's work for a step of dt, unless the last plan still holds.
func Build(f *slate.Frame, d *state.Data, dt float32) {
	p, ahead := &d.Plan, newForecast(d, dt)
	if p.Valid {
		ahead.run()
	}
	if !p.Valid || ahead.changed {
		Connect(f, d)
		ahead.run()
		p.Arrange(f)
	}
	if check.Invariants {
		check.Must("islands", Verify(p, &d.Bodies, &d.Pairs))
	}
}

// Connect starts a new plan, which Arrange completes.
func Connect(f *slate.Frame, d *state.Data) {
	scratch, b := f.Worker().Scratch(), &d.Bodies
	b.Stepped = append(b.Stepped[:0], b.Awake.List(scratch)...)
	dynamic, kinematic := arena.MakeRaw[int32](scratch, len(b.Stepped))[:0], arena.NewList[int32](scratch, 0)
	for _, id := range b.Stepped {
		if b.Kinematic.Has(id) {
			kinematic.Append(id)
		} else {
			dynamic = append(dynamic, id)
		}
	}
	d.Plan.Connect(f, plan.Input{
		States: b.States, Dynamic: dynamic, Kinematic: kinematic.Items(), Budget: d.Settings.Solver.Budget(),
		Constraints: constraints(scratch, len(d.Plan.Blocks)*lanes.Width, d), Wheels: wheels(scratch, d),
	})
}

// constraints lists the active joints and the manifolds of the active pairs, which may be about guess in all.
func constraints(scratch *arena.Arena, guess int, d *state.Data) []plan.Constraint {
	pairs, joints := &d.Pairs, &d.Joints
	list := arena.NewList[plan.Constraint](scratch, guess)
	for id := range joints.Active.All {
		a, b := joints.Edges.Bodies(id)
		list.Append(plan.Constraint{Item: id, A: a, B: b, Kind: uint8(joints.All[id].Class())})
	}
	for i := range pairs.Active.Words {
		for id := range ids.Bits(i*64, pairs.Active.Word(i)&pairs.Touching.Word(i)) {
			if info := &pairs.Infos[id]; !info.Sensor {
				a, b := pairs.Edges.Bodies(id)
				if d.Characters.Count > 0 && d.Carries(a, b) {
					continue
				}
				for m := range int32(info.Count) {
					list.Append(plan.Constraint{Item: info.First + m, Pair: id, A: a, B: b, Kind: plan.Contact})
				}
			}
		}
	}
	return list.Items()
}

// wheels lists those of the vehicles that are stepped.
func wheels(scratch *arena.Arena, d *state.Data) []plan.Wheel {
	all := &d.Vehicles
	list := arena.MakeRaw[plan.Wheel](scratch, all.WheelCount)[:0]
	for id := range all.Bodies.All {
		if d.Bodies.Awake.Has(id) && !d.Bodies.Kinematic.Has(id) {
			for _, w := range all.WheelsOf(all.Of(id)) {
				list = append(list, plan.Wheel{Chassis: id, Ground: w.Ground.Body.Index})
			}
		}
	}
	return list
}

// Verify returns an error if a plan, new or kept, steps other bodies than the awake ones, or solves
// a manifold that is not in use.
func Verify(p *plan.Plan, bodies *state.Bodies, pairs *state.Pairs) error {
	var r check.Report
	planned := 0
	for i, id := range p.Bodies {
		r.Expect(bodies.Awake.Has(id), "a planned body is awake", id)
		if i == 0 || id != p.Bodies[i-1] {
			planned++
		}
	}
	r.Expect(planned == bodies.Awake.Count(), "every awake body is planned", 0)
	for i := range p.Blocks {
		block := &p.Blocks[i]
		for lane, pair := range block.Pair[:block.Count] {
			info, item := &pairs.Infos[pair], block.Item[lane]
			r.Expect(pair == 0 || pairs.Touching.Has(pair) && item >= info.First && item < info.First+int32(info.Count), "a planned manifold is in use", pair)
		}
	}
	return r.Err()
}
