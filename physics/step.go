package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/physics/internal/ccd"
	"github.com/slate/slate/physics/internal/character"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/solver"
	"github.com/slate/slate/physics/internal/events"
	"github.com/slate/slate/physics/internal/fluid"
	"github.com/slate/slate/physics/internal/island"
	"github.com/slate/slate/physics/internal/narrow"
	"github.com/slate/slate/physics/internal/pairing"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/vehicle"
)

// stages is the stages of a step, each bound to what it may touch, and what one hands to a later one.
type stages struct {
	pairing pairing.Stage
	narrow  narrow.Stage
	fluid   fluid.Stage
	planner island.Planner
	solver  solver.Solver
	ccd     ccd.Stage
	events  events.Stage

	characters character.Stage
	vehicles   vehicle.Stage

	dt      float32
	crowded bool                // pairs were left out
	changes []state.PairChanges // in the frame's scratch
	solved  solver.Output       // likewise
	freed   []int32             // likewise: the pairs that have separated
	lost    []int32             // likewise: the bodies that left the bounds

	attachPairs, releasePairs func() // work for one worker, beside a later stage
}

func (s *stages) init(d *state.Data, workers int) {
	s.pairing.Init(&d.Colliders, &d.Pairs, d.RemovePair)
	s.narrow.Init(&d.Colliders, &d.Pairs)
	s.fluid.Init(&d.Colliders, &d.Pairs)
	s.planner.Init(d)
	s.ccd.Init(&d.Colliders, &d.Pairs, &d.Settings, workers)
	s.events.Init(&d.Colliders, &d.Pairs, &d.Events)
	s.characters.Init(d)
	s.vehicles.Init(d)
	s.attachPairs, s.releasePairs = s.pairing.Attach, func() { d.Pairs.Release(s.freed) }
}

// Step advances the world by dt seconds, at most 1, which may vary from step to step. Contacts
// are stiffest at 1/60 s and under. A step shorter than a microsecond moves nothing.
//
// On a runtime with strict scratch, a step that overflows runs to its end and returns ErrLimit.
func (w *World) Step(dt float32) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := check.Range("dt", dt, 0, check.MaxDt); err != nil {
		return err
	}
	return w.runStep(dt)
}

func (w *World) runStep(dt float32) (err error) {
	f, err := w.rt.Begin()
	if err != nil {
		return frameError(err)
	}
	defer func() {
		if overflow := f.End(); overflow != nil {
			err = frameError(overflow)
		}
	}()
	w.data.Events.ForgetPublished()
	w.displaced.forgetIfRead(&w.data)
	w.data.Ticks++
	if w.stages.dt, w.moved = dt, dt >= check.MinDt; w.moved {
		w.data.AimAtTargets(dt)
		w.stage(f, "pairs", (*World).findPairs)
		w.stage(f, "contacts", (*World).updateContacts)
		w.stage(f, "islands", (*World).buildIslands)
		w.stage(f, "solve", (*World).solve)
		w.stage(f, "move", (*World).moveBodies)
		w.stage(f, "events", (*World).publishEvents)
	}
	w.data.Events.Publish()
	w.stats.endStep()
	if check.Invariants {
		check.Must("events", w.data.Verify())
		check.Must("events", w.codec.Verify(&w.data))
	}
	return nil
}

func (w *World) findPairs(f *slate.Frame) {
	d, s := &w.data, &w.stages
	s.characters.Aim(f, s.dt)
	forecast := d.Settings.ForecastFor(s.dt)
	s.ccd.Cover(f, forecast, d.Pace.Mean)
	if s.crowded = !s.pairing.Run(f, forecast, d.Limits.Contacts); s.crowded {
		w.stats.crowded++
	}
}

func (w *World) updateContacts(f *slate.Frame) {
	d, s := &w.data, &w.stages
	from := len(d.Events.All)
	s.changes = s.narrow.Run(f, s.attachPairs, d.Settings.ForecastFor(s.dt))
	d.WakeImmersed()
	s.freed = d.CommitPairs(f.Worker().Scratch(), s.changes)
	s.events.DescribeSince(f, from)
	s.characters.Exchange()
	s.fluid.Run(f, d.Settings.Gravity, s.dt)
	s.vehicles.Prepare(f, s.dt)
}

func (w *World) buildIslands(f *slate.Frame) {
	w.stages.planner.Build(f, w.stages.dt)
}

func (w *World) solve(f *slate.Frame) {
	d := &w.data
	in := solver.Input{
		Plan: &d.Plan, States: d.Bodies.States, Pairs: d.Pairs.CachedPoses, Manifolds: d.Pairs.Manifolds.All,
		Joints: d.Joints.All, Generals: &d.Joints.Generals, Vehicles: &w.stages.vehicles.Step,
		Gravity: d.Settings.Gravity, Settings: d.Settings.Solver, Dt: w.stages.dt, Pace: &d.Pace, HitSpeed: d.Settings.HitSpeed,
	}
	w.stages.solved = w.stages.solver.Solve(f, w.rt.Workers(), &in)
	w.stats.rewound = w.stages.solved.Scratch
	d.Plan.Valid = d.Plan.Valid && !w.stages.solved.Replan
	d.ReachTargets()
	w.stages.vehicles.Finish(f)
	w.stages.planner.Project(f, w.stages.solved.Torn, w.stages.solved.Reports)
}

func (w *World) moveBodies(f *slate.Frame) {
	s := &w.stages
	s.characters.Move(f, s.solved.Reports)
	s.lost = s.ccd.Run(f, s.releasePairs, w.data.Plan.Bodies, s.solved.Reports, s.crowded)
	if displaced, by := s.ccd.Displaced(); len(s.lost) == 0 {
		s.ccd.Follow(f, island.Rejoin(f.Worker().Scratch(), &w.data, displaced, by))
	}
}

// publishEvents acts on what the solver reported, in the order that Events documents.
func (w *World) publishEvents(f *slate.Frame) {
	d, s := &w.data, &w.stages
	from := len(d.Events.All)
	s.events.WithdrawTouches(f, s.changes)
	d.ConfirmTouches(s.changes)
	for _, pair := range s.ccd.CrossedSensors(f, s.changes) {
		d.CrossSensor(pair)
	}
	s.events.DescribeSince(f, from)
	d.SetOutOfBounds(s.lost)
	s.events.LogHits(f, d.Plan.Blocks, s.solved.Hits)
	s.characters.LogHits()
	if s.solved.Broke {
		d.RemoveBrokenJoints()
	}
	d.Sleep(island.Sleepers(f.Worker().Scratch(), d, s.solved.Reports, s.dt))
}
