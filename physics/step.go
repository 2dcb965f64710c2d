package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/dynamics/solver"
	"github.com/slate/slate/physics/internal/ids"
)

// minDt, in seconds, is the shortest step that moves anything, and maxDt the longest.
const minDt, maxDt = 1e-6, 1

// stepState is what a step's stages hand to their jobs and to each other. Its slices are in
// the frame's scratch.
type stepState struct {
	dt          float32
	moved       bool // whether the last step moved anything
	words       []pairWord
	stale       int       // the pairs that had moved at the last step, as a forecast
	renewed     partLists // the parts that were given new boxes
	solved      solver.Output
	undescribed []Event

	lost, fastBullets []uint8     // for each eight of the plan's bodies
	scenery           broad.Scope // where the parts are that every fast body is swept against
	bullets           []bullet

	// The jobs are bound once, since a method value allocates.
	isNewPair, isNewSupport  func(a, b int32) bool
	collideWords, moveBlocks func(worker *slate.Worker, lo, hi int)
	describeEvents           func(worker *slate.Worker, lo, hi int)
	coverPaths, sweepBullets func(worker *slate.Worker, lo, hi int)
}

func (w *World) bindJobs() {
	w.step.isNewSupport, w.step.describeEvents = w.isNewSupport, w.describeEvents
	w.step.renewed = make(partLists, w.rt.Workers())
	w.step.isNewPair, w.step.collideWords, w.step.moveBlocks = w.isNewPair, w.collideWords, w.moveBlocks
	w.step.coverPaths, w.step.sweepBullets = w.coverPaths, w.sweepBullets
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
	if err := checkRange("dt", dt, 0, maxDt); err != nil {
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
	w.events.forgetPublished()
	w.ticks++
	w.step.dt, w.step.moved = dt, dt >= minDt
	if w.step.moved {
		w.aimAtTargets(dt)
		w.stage(f, "pairs", (*World).findPairs)
		w.stage(f, "contacts", (*World).updateContacts)
		w.stage(f, "islands", (*World).buildIslands)
		w.stage(f, "solve", (*World).solve)
		w.stage(f, "move", (*World).moveBodies)
		w.stage(f, "events", (*World).publishEvents)
	}
	w.events.publish()
	w.stats.endStep()
	return nil
}

// buildIslands plans the solver's work, unless the last plan still holds.
func (w *World) buildIslands(f *slate.Frame) {
	if w.plan.Valid {
		return
	}
	scratch := f.Worker().Scratch()
	b := &w.bodies
	b.movers = append(b.movers[:0], b.awake.List(scratch)...)
	dynamic, kinematic := arena.MakeRaw[plan.Body](scratch, len(b.movers))[:0], arena.NewList[int32](scratch, 0)
	for _, id := range b.movers {
		if b.infos[id].kind == Dynamic {
			dynamic = append(dynamic, plan.Body{ID: id, Extent: b.states[id].Extent})
		} else {
			kinematic.Append(id)
		}
	}
	w.plan.Build(f, dynamic, kinematic.Items(), w.constraints(scratch))
}

// constraints lists the active joints and the manifolds of the active pairs.
func (w *World) constraints(scratch *arena.Arena) []plan.Constraint {
	list := arena.NewList[plan.Constraint](scratch, len(w.plan.Blocks)*8)
	for id := range w.joints.active.All {
		a, b := w.joints.edges.Bodies(id)
		list.Append(plan.Constraint{Item: id, A: a, B: b, Kind: uint8(w.joints.all[id].Class())})
	}
	s := &w.pairs
	for i := range s.active.Words {
		for id := range ids.Bits(i*64, s.active.Word(i)&s.touching.Word(i)) {
			if info := &s.infos[id]; !info.sensor {
				a, b := s.edges.Bodies(id)
				for m := range int32(info.count) {
					list.Append(plan.Constraint{Item: info.first + m, Pair: id, A: a, B: b, Kind: plan.Contact})
				}
			}
		}
	}
	return list.Items()
}

func (w *World) solve(f *slate.Frame) {
	in := solver.Input{
		Plan: &w.plan, States: w.bodies.states, Pairs: w.pairs.marks, Manifolds: w.pairs.manifolds.All, Joints: w.joints.all,
		Gravity: w.config.Gravity, Dt: w.step.dt, Pace: &w.pace, HitSpeed: w.config.HitSpeed,
	}
	w.step.solved = w.solver.Solve(f, w.rt.Workers(), &in)
	w.stats.rewound = w.step.solved.Scratch
	w.reachTargets()
}

// publishEvents acts on what the solver reported, in the order that Events documents.
func (w *World) publishEvents(f *slate.Frame) {
	w.loseBodies()
	w.emitHits(f)
	if w.step.solved.Broke {
		w.breakJoints()
	}
	w.sleepIslands()
}
