package solver

import (
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/plan"
)

// pass is one visit to all of a group's bodies or constraints.
type pass uint8

const (
	begin pass = iota
	accelerate
	turn
	advance
	finish

	prepare
	refresh
	solveBiased
	relax
	restitution
	store
)

// The least work, in blocks of eight, that is worth handing to another worker.
const (
	constraintGrain = 8
	prepareGrain    = 4
	bodyGrain       = 8
	rowGrain        = 64 // for accelerate and advance, which cost a few cycles a body
)

// task is one group being solved.
type task struct {
	*Solver
	frame    *slate.Frame // nil unless the group is shared
	workers  int          // among how many
	scratch  *arena.Arena
	group    *plan.Group
	clock    *body.Clock
	contacts [contactKinds]contact.Step
	env      body.Env

	integrators []body.Integrator
	starts      []body.Start // if the group is turning or flying
	axes        []body.Axis
	blocks      [contactKinds][]contact.Block
	joints      [plan.HubContact]joint.Batch
	forest      joint.Forest
	rigs        []int32 // of the Vehicles

	bounces atomic.Bool // whether any contact does

	// What run does. Its blocks count from the group's first of that kind.
	pass        pass
	kind, first int
	apart       bool // they are of one colour
}

func (t *task) solve(w *slate.Worker, g *plan.Group) {
	scratch := w.Scratch()
	defer scratch.Rewind(scratch.Mark())
	before := scratch.Used()
	t.allocate(scratch, g)
	t.peakScratch[w.Index()] = max(t.peakScratch[w.Index()], scratch.Used()-before)
	t.bodies(begin, bodyGrain)
	t.constraints(prepare)
	for t.env.Substep = range t.env.Substeps {
		t.substep()
	}
	t.bounce()
	t.reviewEffort()
	t.constraints(store)
	if plan.Checked {
		t.check()
	}
	t.bodies(finish, bodyGrain)
	t.reviewSpin()
}

func (t *task) substep() {
	if t.env.Substep > 0 && t.env.Turning {
		t.bounce()
		t.bodies(turn, bodyGrain)
		t.env.Inherit = t.env.H
		t.constraints(refresh)
	} else if t.env.Substep > 0 {
		t.bodies(accelerate, rowGrain)
	}
	t.constraints(solveBiased)
	t.bodies(advance, rowGrain)
	body.Advance(t.clock, t.env.Motions[t.group.Bodies.Len():][:t.group.Drivers.Len()])
	t.constraints(relax)
}

func (t *task) bounce() {
	if !t.bounces.Swap(false) {
		return
	}
	const moving, fixed = plan.Contact - plan.HubContact, plan.StaticContact - plan.HubContact
	if g := t.group; len(t.blocks[moving]) > 0 && g.Small {
		wave := contact.Wave{
			Step: t.contacts[moving], Blocks: [...][]contact.Block{t.blocks[moving], t.blocks[fixed]},
			Plans:  [...][]body.Lanes{t.Plan.Blocks[g.Blocks[plan.Contact].Lo:], t.Plan.Blocks[g.Blocks[plan.StaticContact].Lo:]},
			Bodies: t.Plan.Bodies[g.Bodies.Lo:g.Bodies.Hi], Motions: t.env.Motions, Gravity: t.Gravity, Span: t.Dt,
		}
		if t.env.Turning {
			wave.Span = t.env.H
		}
		wave.Replay(t.scratch)
	}
	t.constraints(restitution)
}

func (t *task) allocate(scratch *arena.Arena, g *plan.Group) {
	class := &t.classes[g.Class.Index()]
	t.scratch, t.group, t.env, t.clock = scratch, g, class.env, &class.clock
	if g.Class.Turning || g.Class.Flying {
		t.starts = arena.MakeRaw[body.Start](scratch, g.Bodies.Len())
	}
	if g.Class.Turning {
		t.axes = arena.Make[body.Axis](scratch, int(g.Motions))
	}
	t.env.Motions = arena.MakeRaw[body.Motion](scratch, int(g.Motions))
	t.integrators = arena.MakeRaw[body.Integrator](scratch, g.Bodies.Len())
	others := t.env.Motions[g.Bodies.Len():]
	clear(others)
	for i, id := range t.Plan.Drivers[g.Drivers.Lo:g.Drivers.Hi] {
		others[i].Vel = t.States[id].Vel
	}
	for kind, r := range &g.Blocks {
		if kind >= plan.HubContact {
			t.blocks[kind-plan.HubContact] = arena.MakeRaw[contact.Block](scratch, r.Len())
			if r.Len() > 0 {
				t.contacts[kind-plan.HubContact].Reset(&class.env, t.Pairs, t.Manifolds, kind == plan.StaticContact, class.tuning)
			}
		} else if r.Len() > 0 {
			t.joints[kind] = joint.NewBatch(scratch, kind%joint.Classes, t.Plan.Blocks[r.Lo:r.Hi], t.Generals)
		}
	}
	t.findRigs(scratch)
	if g.Class.Exact {
		t.forest = joint.NewForest(scratch, t.joints[plan.Tree:], t.joints[:plan.Tree], t.Plan.Bodies[g.Bodies.Lo:g.Bodies.Hi], int(g.Motions))
	}
}

func (t *task) bodies(p pass, grain int) {
	t.pass = p
	t.each(0, t.group.Bodies.Len()/lanes.Width, grain)
}

// constraints runs a pass on them all. What is solved last is left with no error. Contacts are, so that nothing is pressed
// into the ground, but for the trees: a contact must meet the velocity of the whole tree, and not that of one light link.
func (t *task) constraints(p pass) {
	t.pass = p
	t.wheels()
	t.onCopies(0, plan.Tree)
	t.onCopies(plan.HubContact, plan.Contact)
	t.kinds(plan.Contact, plan.Kinds)
	t.kinds(plan.Tree, plan.HubContact)
	switch p {
	case prepare, refresh:
		t.forest.WarmStart(&t.env, t.integrators)
	case solveBiased, relax:
		t.forest.Solve(&t.env, t.Joints, t.integrators, p == solveBiased)
	}
}

// onCopies is kinds for those that work on the copies of hubs.
func (t *task) onCopies(first, end int) {
	hubs := t.Plan.Hubs[t.group.Hubs.Lo:t.group.Hubs.Hi]
	each := func(act func(*body.Motion, []body.Motion)) {
		for _, hub := range hubs {
			if hub.Joints == (first < plan.Tree) && t.pass != store {
				act(&t.env.Motions[hub.Motion], t.env.Motions[hub.Copies.Lo:hub.Copies.Hi])
			}
		}
	}
	each(body.Share)
	t.kinds(first, end)
	each(body.Merge)
}

func (t *task) kinds(first, end int) {
	for t.kind = first; t.kind < end; t.kind++ {
		if t.group.Blocks[t.kind].Len() > 0 {
			t.colours()
		}
	}
}

// colours runs the pass on the constraints of one kind.
func (t *task) colours() {
	blocks := t.group.Blocks[t.kind]
	// Storing touches no body, and one worker takes the colours in order anyway, unless a kernel overlaps the blocks of one.
	staged := t.kind < plan.Tree || t.kind >= plan.HubContact && (t.pass == solveBiased || t.pass == relax)
	if t.frame == nil && !staged || t.pass == store {
		t.each(0, blocks.Len(), constraintGrain)
		return
	}
	for _, c := range t.Plan.Colours[t.group.Colours.Lo:t.group.Colours.Hi] {
		if int(c.Kind) != t.kind {
			continue
		}
		grain := constraintGrain
		if t.pass == prepare {
			grain = prepareGrain
		}
		if t.apart = !c.Overflow; c.Overflow {
			grain = c.Blocks.Len()
		}
		if t.kind < plan.Tree {
			t.joints[t.kind].Apart = t.apart
		}
		t.each(int(c.Blocks.Lo-blocks.Lo), c.Blocks.Len(), grain)
	}
}

// each runs the pass on n blocks, on the workers if the group is shared.
func (t *task) each(first, n, grain int) {
	if t.frame != nil && n >= 2*grain {
		t.first = first
		t.frame.For(n, evenGrain(n, grain/2, t.workers), t.shareJob)
	} else if n > 0 {
		t.run(first, first+n)
	}
}

// evenGrain cuts n blocks of like cost into the same few pieces for each worker, and none under least.
func evenGrain(n, least, workers int) int {
	const mostPieces = 4
	pieces := workers * min(max(n/(4*least*workers), 1), mostPieces)
	return max((n+pieces-1)/pieces, least)
}

func (t *task) run(lo, hi int) {
	switch {
	case t.pass < prepare:
		t.runBodies(lo*lanes.Width, hi*lanes.Width)
	case t.kind < plan.HubContact:
		t.runJoints(lo, hi)
	default:
		t.runContacts(lo, hi)
	}
}

func (t *task) runBodies(lo, hi int) {
	first := int(t.group.Bodies.Lo)
	ids, motions := t.Plan.Bodies[first+lo:first+hi], t.env.Motions[lo:hi]
	reports := t.out.Reports[(first+lo)/lanes.Width:]
	switch t.pass {
	case begin:
		if t.starts != nil {
			body.Remember(t.States, ids, t.starts[lo:hi])
		}
		body.Begin(t.clock, t.States, ids, motions, t.integrators[lo:hi])
	case accelerate:
		body.Accelerate(motions, t.integrators[lo:hi])
	case turn:
		body.Turn(t.clock, t.States, ids, motions, t.integrators[lo:hi], t.starts[lo:hi], t.axes[lo:hi], reports)
	case advance:
		body.Advance(t.clock, motions)
	case finish:
		if t.env.Turning {
			body.FinishTurning(t.clock, t.States, ids, motions, t.starts[lo:hi], reports)
		} else if t.group.Class.Flying {
			body.FinishFlight(t.clock, t.States, ids, motions, t.starts[lo:hi], reports)
		} else {
			body.Finish(t.clock, t.States, ids, motions, reports)
		}
	}
}

func (t *task) runJoints(lo, hi int) {
	batch := &t.joints[t.kind]
	switch t.pass {
	case prepare:
		batch.Prepare(&t.env, t.Joints, lo, hi)
	case refresh:
		batch.Refresh(&t.env, t.Joints, lo, hi)
	case solveBiased:
		batch.SolveBiased(&t.env, t.Joints, lo, hi)
	case relax:
		batch.Relax(&t.env, t.Joints, lo, hi)
	case store:
		if batch.Store(&t.env, t.Joints, lo, hi) {
			t.broke.Store(true)
		}
	}
}

func (t *task) runContacts(lo, hi int) {
	step, blocks := &t.contacts[t.kind-plan.HubContact], t.blocks[t.kind-plan.HubContact][lo:hi]
	first := int(t.group.Blocks[t.kind].Lo) + lo
	switch t.pass {
	case prepare:
		if t.group.Tangled && t.kind != plan.StaticContact {
			step.Unstress(t.Plan.Blocks[first:][:len(blocks)])
		}
		step.Prepare(t.env.Motions, blocks, t.Plan.Blocks[first:])
		if g := t.group; t.kind == plan.HubContact {
			contact.Split(blocks, t.Plan.Blocks[first:])
		} else if lo := int32(g.Bodies.Len()); t.kind == plan.StaticContact && g.Drivers.Len() > 0 {
			contact.FollowChords(blocks, t.env.Motions, lo, lo+int32(g.Drivers.Len()), t.Dt)
		}
		if contact.HasRestitution(blocks) {
			t.bounces.Store(true)
		}
	case refresh:
		step.Refresh(t.env.Motions, blocks, t.Plan.Blocks[first:], t.axes)
		if t.kind == plan.HubContact {
			contact.Split(blocks, t.Plan.Blocks[first:])
		}
		if contact.HasRestitution(blocks) {
			t.bounces.Store(true)
		}
	case solveBiased:
		step.SolveBiased(t.env.Motions, blocks, t.apart)
	case relax:
		step.Relax(t.env.Motions, blocks, t.apart)
	case restitution:
		step.ApplyRestitution(t.env.Motions, blocks)
	case store:
		step.Store(blocks, t.Plan.Blocks[first:], t.out.Hits[first:])
	}
}
