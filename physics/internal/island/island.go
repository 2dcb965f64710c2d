// Package island has the stages that treat touching and joined bodies as a whole: planning the solver's work,
// closing the joints that a blow has opened, and choosing what sleeps. It reads the bodies, pairs and joints, and
// writes only the plan, the list of the bodies that it steps, their efforts, and the places of those joined.
package island

import (
	"slices"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/state"
)

// Planner is bound to one world's state.
type Planner struct {
	d *state.Data

	ahead              forecast
	dynamic, kinematic []int32 // the awake bodies
	joints             []int32 // those that are solved
	runs               []run
	touches            []touch
	list               []plan.Constraint
	torn               []plan.Range

	jointJob, countJob, pairJob, projectJob, strikeJob func(w *slate.Worker, lo, hi int)
	bodyTask                                           func()
}

// Init binds the planner.
func (p *Planner) Init(d *state.Data) {
	p.d, p.jointJob, p.countJob, p.pairJob, p.projectJob = d, p.listJoints, p.countManifolds, p.listManifolds, p.projectIslands
	p.strikeJob, p.bodyTask = p.ahead.findStrikes, p.listBodies
}

// Build plans the solver's work for a step of dt, unless the last plan still holds.
func (p *Planner) Build(f *slate.Frame, dt float32) {
	d, ahead := p.d, &p.ahead
	*ahead = newForecast(d, dt)
	if d.Plan.Valid {
		ahead.run(f, p.strikeJob)
	}
	if !d.Plan.Valid || ahead.changed {
		p.Connect(f)
		ahead.changed = false
		if ahead.run(f, p.strikeJob); ahead.changed {
			d.Plan.Reclassify()
		}
		d.Plan.Arrange(f)
	}
	if check.Invariants {
		check.Must("islands", Verify(&d.Plan, &d.Bodies, &d.Pairs))
	}
}

// Connect starts a new plan, which Arrange completes.
func (p *Planner) Connect(f *slate.Frame) {
	d, scratch, b := p.d, f.Worker().Scratch(), &p.d.Bodies
	awake := b.Awake.Count()
	p.dynamic, p.kinematic = arena.MakeRaw[int32](scratch, awake), arena.MakeRaw[int32](scratch, awake)
	constraints := p.constraints(f)
	d.Plan.Connect(f, plan.Input{
		States: b.States, Dynamic: p.dynamic, Kinematic: p.kinematic, Budget: d.Settings.Solver.Budget(),
		Constraints: constraints, Wheels: wheels(scratch, d),
	})
}

// listBodies lists the awake bodies, together and by kind.
func (p *Planner) listBodies() {
	b := &p.d.Bodies
	all, kinematic := b.Awake.AppendTo(b.Stepped[:0]), p.kinematic[:0]
	for i := range b.Awake.Words {
		for id := range ids.Bits(i*64, b.Awake.Word(i)&b.Kinematic.Word(i)) {
			kinematic = append(kinematic, id)
		}
	}
	dynamic, rest := p.dynamic[:0], all
	for _, id := range kinematic {
		at, _ := slices.BinarySearch(rest, id)
		dynamic, rest = append(dynamic, rest[:at]...), rest[at+1:]
	}
	dynamic = append(dynamic, rest...)
	b.Stepped, p.dynamic, p.kinematic = all, dynamic, kinematic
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
