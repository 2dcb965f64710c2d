// Package solver runs a plan: it takes each group through the substeps of Catto's soft step.
// Small groups go to the workers whole, with no barrier; a large one is shared colour by colour.
// The results are the same either way.
//
// Many short substeps of one iteration converge better than one step of many iterations (Macklin and
// others, "Small Steps in Physics Simulation", 2019). A group's step is:
//
//	begin, prepare and warm start
//	each substep: accelerate, solve with bias, advance, relax
//	restitution, store, finish
//
// The bias that closes errors moves the bodies, and relaxing then removes the speed that it added.
package solver

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/dynamics/wheel"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Input is what a step solves.
type Input struct {
	Plan      *plan.Plan
	States    []body.State
	Pairs     []contact.Pair
	Manifolds []contact.Manifold
	Joints    []joint.Joint
	Generals  *joint.Generals
	Vehicles  *wheel.Step // or nil

	Gravity      geom.Vec3
	Settings     Settings
	Pace         *Pace
	Dt, HitSpeed float32
}

// Output is what the world must act on afterwards. It lives in the frame's scratch.
type Output struct {
	Reports []body.Report // for each eight of the plan's bodies
	Hits    []uint8       // for each of the plan's blocks, the lanes with a hit
	Torn    []bool        // for the first of each island's bodies in the plan, whether a joint of it may stand open
	Broke   bool          // whether a joint did
	Replan  bool          // whether a body now asks for another class
	Scratch int           // the bytes that groups took at their peaks, and gave back
}

// Solver holds a step's constants. The zero Solver is ready, and must not be copied after use.
type Solver struct {
	Input
	out           Output
	broke, replan atomic.Bool
	classes       [levels * body.ClassesPerLevel]constants
	budget        plan.Budget
	compliance    float32

	peakScratch []int // for each worker, the most scratch that a group took and gave back

	whole              []int32 // the groups for wholeJob
	inTurn             bool    // they are handed out in order, whatever the range
	taken              atomic.Int32
	shared             task
	wholeJob, shareJob func(w *slate.Worker, lo, hi int)
}

// constants holds those of the groups of one class.
type constants struct {
	env    body.Env
	clock  body.Clock // for a whole step or, if the class is turning, for a substep
	tuning contact.Tuning
}

// reset takes the number of substeps at level 0, and the length of the last step's.
func (c *constants) reset(in *Input, class body.Class, substeps int, last float32) {
	times, s := float32(int(1)<<class.Level), &in.Settings
	h, span := in.Pace.Substep/times, in.Dt
	if class.Turning {
		span = h
	}
	c.clock = body.NewClock(in.Gravity, span, h, tolerance.StepTurn/in.Dt)
	c.env = body.Env{
		States: in.States, H: h, InvH: 1 / h, Inherit: min(h, last*tolerance.MaxRescale/times),
		Level: class.Level, Turning: class.Turning, Substeps: substeps << class.Level,
	}
	c.tuning = contact.Tuning{
		Omega: s.contactOmega(in.Pace.Substep) * times, HitSpeed: in.HitSpeed, Carries: class.Exact,
		PushOutSpeed: cmp.Or(s.PushOutSpeed, tolerance.PushOutSpeed), BounceSpeed: cmp.Or(s.BounceSpeed, tolerance.BounceSpeed),
	}
}

// contactKinds is the number of kinds from plan.HubContact on.
const contactKinds = plan.Kinds - plan.HubContact

// Solve advances the plan's bodies by one step.
func (s *Solver) Solve(f *slate.Frame, workers int, in *Input) Output {
	s.reset(f.Worker().Scratch(), in)
	s.peakScratch = arena.Make[int](f.Worker().Scratch(), workers)
	groups := in.Plan.Groups
	total := 0
	for i := range groups {
		total += int(groups[i].Cost)
	}
	for i := range groups[:in.Plan.DynamicGroups] {
		if cost := int(groups[i].Cost); workers > 1 && cost >= plan.ShareCost && workers*cost > total+total/4 {
			s.shared = task{Solver: s, frame: f, workers: workers}
			s.shared.solve(f.Worker(), &groups[i])
		} else {
			s.whole = append(s.whole, int32(i))
		}
	}
	s.solveGroups(f, workers)

	// Kinematic bodies move last, since the groups above read where they were.
	s.whole = s.whole[:0]
	for i := in.Plan.DynamicGroups; i < len(groups); i++ {
		s.whole = append(s.whole, int32(i))
	}
	s.solveGroups(f, workers)
	for _, bytes := range s.peakScratch {
		s.out.Scratch += bytes
	}
	s.out.Broke, s.out.Replan = s.broke.Swap(false), s.replan.Swap(false)
	return s.out
}

func (s *Solver) reset(scratch *arena.Arena, in *Input) {
	if s.wholeJob == nil {
		s.wholeJob, s.shareJob = s.solveWhole, s.share
	}
	substeps, last := in.Pace.next(in.Dt, in.Settings.substeps())
	s.Input, s.budget, s.compliance = *in, in.Settings.Budget(), in.Settings.Compliance(in.Pace.Substep)
	var ready [len(s.classes)]bool
	for i := range in.Plan.Groups {
		if class := in.Plan.Groups[i].Class; !ready[class.Index()] {
			s.classes[class.Index()].reset(in, class, substeps, last)
			ready[class.Index()] = true
		}
	}
	s.out = Output{
		Reports: arena.MakeRaw[body.Report](scratch, len(in.Plan.Bodies)/lanes.Width),
		Torn:    arena.Make[bool](scratch, len(in.Plan.Bodies)),
		Hits:    arena.Make[uint8](scratch, len(in.Plan.Blocks)),
	}
	s.whole = arena.MakeRaw[int32](scratch, len(in.Plan.Groups))[:0]
}

// solveGroups gives each of the whole groups to one worker. Where they are too few to even out the finish, the costliest
// go first, each to the next worker that is free. Otherwise a worker has the same ones at every step, as its cache does.
func (s *Solver) solveGroups(f *slate.Frame, workers int) {
	total, most := 0, 0
	for _, i := range s.whole {
		w := work(&s.Plan.Groups[i])
		total, most = total+w, max(most, w)
	}
	if s.inTurn = workers > 1 && len(s.whole) < 4*workers; s.inTurn {
		slices.SortFunc(s.whole, func(i, j int32) int { return cmp.Compare(work(&s.Plan.Groups[j]), work(&s.Plan.Groups[i])) })
		s.taken.Store(0)
	}
	f.For(len(s.whole), parallel.GrainIf(total-most >= leastWork, 1), s.wholeJob)
}

// leastWork is the work, beside that of the costliest group, that repays waking another worker.
const leastWork = 128

// work estimates the time that a group takes, in constraints of a plain one.
func work(g *plan.Group) int {
	if g.Class.Turning {
		return (int(g.Cost) + 2*g.Bodies.Len()) << g.Class.Level
	}
	return int(g.Cost) << g.Class.Level
}

func (s *Solver) solveWhole(w *slate.Worker, lo, hi int) {
	for _, i := range s.whole[lo:hi] {
		if s.inTurn {
			i = s.whole[s.taken.Add(1)-1]
		}
		t := task{Solver: s}
		t.solve(w, &s.Plan.Groups[i])
	}
}

func (s *Solver) share(_ *slate.Worker, lo, hi int) {
	t := &s.shared
	t.run(t.first+lo, t.first+hi)
}
