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
	advance
	finish

	prepare
	solveBiased
	relax
	restitution
	store
)

// The least work, in blocks of eight, that is worth handing to another worker.
const (
	constraintGrain = 16
	bodyGrain       = 32
	rowGrain        = 128 // for accelerate and advance, which cost a few cycles a body
)

// task is one group being solved.
type task struct {
	*Solver
	frame *slate.Frame // nil unless the group is shared
	group *plan.Group
	level *level
	env   body.Env

	integrators []body.Integrator
	blocks      [contactKinds][]contact.Block
	joints      [joint.Classes]joint.Batch

	bounces atomic.Bool // whether any contact does

	// What run does. Its blocks count from the group's first of that kind.
	pass        pass
	kind, first int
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
		if t.env.Substep > 0 {
			t.bodies(accelerate, rowGrain)
		}
		t.constraints(solveBiased)
		t.bodies(advance, rowGrain)
		body.Advance(&t.level.clock, t.env.Motions[g.Bodies.Len():][:g.Drivers.Len()])
		t.constraints(relax)
	}
	if t.bounces.Load() {
		t.constraints(restitution)
	}
	t.reviewEffort()
	t.constraints(store)
	if plan.Checked {
		t.check()
	}
	t.bodies(finish, bodyGrain)
}

func (t *task) allocate(scratch *arena.Arena, g *plan.Group) {
	t.group, t.level = g, &t.levels[g.Class.Level]
	t.env = t.level.env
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
		} else if r.Len() > 0 {
			t.joints[kind] = joint.NewBatch(scratch, kind, t.Plan.Blocks[r.Lo:r.Hi])
		}
	}
}

func (t *task) bodies(p pass, grain int) {
	t.pass = p
	t.each(0, t.group.Bodies.Len()/lanes.Width, grain)
}

func (t *task) constraints(p pass) {
	t.pass = p
	hubs := t.Plan.Hubs[t.group.Hubs.Lo:t.group.Hubs.Hi]
	for t.kind = range plan.Kinds {
		if t.group.Blocks[t.kind].Len() == 0 {
			continue
		}
		if t.kind != plan.HubContact || p == store {
			t.colours()
			continue
		}
		for _, hub := range hubs {
			body.Share(&t.env.Motions[hub.Motion], t.env.Motions[hub.Copies.Lo:hub.Copies.Hi])
		}
		t.colours()
		for _, hub := range hubs {
			body.Merge(&t.env.Motions[hub.Motion], t.env.Motions[hub.Copies.Lo:hub.Copies.Hi])
		}
	}
}

// colours runs the pass on the constraints of one kind.
func (t *task) colours() {
	blocks := t.group.Blocks[t.kind]
	// Storing touches no body, and one worker takes the colours in order anyway.
	if t.frame == nil || t.pass == store {
		t.each(0, blocks.Len(), constraintGrain)
		return
	}
	for _, c := range t.Plan.Colours[t.group.Colours.Lo:t.group.Colours.Hi] {
		grain := constraintGrain
		if c.Overflow {
			grain = c.Blocks.Len()
		}
		if int(c.Kind) == t.kind {
			t.each(int(c.Blocks.Lo-blocks.Lo), c.Blocks.Len(), grain)
		}
	}
}

// each runs the pass on n blocks, on the workers if the group is shared.
func (t *task) each(first, n, grain int) {
	if t.frame != nil && n >= 2*grain {
		t.first = first
		t.frame.For(n, grain, t.shareJob)
	} else if n > 0 {
		t.run(first, first+n)
	}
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
	switch t.pass {
	case begin:
		body.Begin(&t.level.clock, t.States, ids, motions, t.integrators[lo:hi])
	case accelerate:
		body.Accelerate(motions, t.integrators[lo:hi])
	case advance:
		body.Advance(&t.level.clock, motions)
	case finish:
		body.Finish(&t.level.clock, t.States, ids, motions, t.out.Reports[(first+lo)/lanes.Width:])
	}
}

func (t *task) runJoints(lo, hi int) {
	batch := &t.joints[t.kind]
	switch t.pass {
	case prepare:
		batch.Prepare(&t.env, t.Joints, lo, hi)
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
	step, blocks := &t.level.contacts[t.kind-plan.HubContact], t.blocks[t.kind-plan.HubContact][lo:hi]
	first := int(t.group.Blocks[t.kind].Lo) + lo
	switch t.pass {
	case prepare:
		step.Prepare(t.env.Motions, blocks, t.Plan.Blocks[first:])
		if g := t.group; t.kind == plan.HubContact {
			contact.Split(blocks, t.Plan.Blocks[first:])
		} else if lo := int32(g.Bodies.Len()); t.kind == plan.StaticContact && g.Drivers.Len() > 0 {
			contact.FollowChords(blocks, t.env.Motions, lo, lo+int32(g.Drivers.Len()), t.Dt)
		}
		if contact.HasRestitution(blocks) {
			t.bounces.Store(true)
		}
	case solveBiased:
		step.SolveBiased(t.env.Motions, blocks)
	case relax:
		step.Relax(t.env.Motions, blocks)
	case restitution:
		step.ApplyRestitution(t.env.Motions, blocks)
	case store:
		step.Store(blocks, t.Plan.Blocks[first:], t.out.Hits[first:])
	}
}
