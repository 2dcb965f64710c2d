package solver

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A constraint that is solved by iteration can be no stiffer than about m/h², for its effective mass m
// and the substep h. So each doubling of the substeps makes it four times as stiff, and the loads
// of one step say how many the next needs.

// AllowedSag returns how far a contact of a body of the given size may give under its load.
func AllowedSag(size float32) float32 {
	return min(max(size*tolerance.SagShare, tolerance.MinSag), tolerance.MaxSag)
}

// reviewEffort ages the requests of the group's bodies, and renews those that its loads call for.
// It runs before the store pass, while the manifolds hold the last step's forces.
func (t *task) reviewEffort() {
	g := t.group
	if g.Class != (body.Class{}) {
		members := t.Plan.Bodies[g.Bodies.Lo:g.Bodies.Hi]
		for i, id := range members {
			if (i == 0 || id != members[i-1]) && t.States[id].Effort.Age() {
				t.replan.Store(true)
			}
		}
	}
	if !g.Adapts {
		return
	}
	for kind := range t.joints {
		t.joints[kind].Review(&t.env, t.Pace.Substep, t.budget.Level, t.noteJoint)
	}
	t.reviewContacts()
}

func (t *task) noteJoint(l *body.Lanes, i int, f joint.Finding) {
	t.ask(&t.States[l.BodyA[i]], f.Effort)
	t.ask(&t.States[l.BodyB[i]], f.Effort)
	if row := min(l.RowA[i], l.RowB[i]); f.Torn && int(row) < t.group.Bodies.Len() {
		t.out.Torn[t.group.Bodies.Lo+t.Plan.FirstRow(t.group, row)] = true
	}
}

// reviewSpin renews the requests of the bodies that finished the step spinning fast. One with joints asks only if one of
// those lets the spin last: that of a whipped limb ends at its limits.
func (t *task) reviewSpin() {
	g, jointed := t.group, false
	for at := g.Bodies.Lo; at < g.Bodies.Hi && g.Adapts; at += lanes.Width {
		for i := range ids.Bits(at, uint64(t.out.Reports[at/lanes.Width].Spinning)) {
			if s := &t.States[t.Plan.Bodies[i]]; s.Joints > 0 {
				jointed = true
			} else {
				t.askSpin(s)
			}
		}
	}
	spins := func(row int32) bool {
		at := g.Bodies.Lo + row
		return at < g.Bodies.Hi && t.out.Reports[at/lanes.Width].Spinning>>(at%lanes.Width)&1 != 0
	}
	for j := g.Blocks[0].Lo; j < g.Blocks[plan.HubContact].Lo && jointed; j++ {
		l := &t.Plan.Blocks[j]
		for i := range l.Count {
			if !spins(l.RowA[i]) && !spins(l.RowB[i]) {
				continue
			}
			if a, b := &t.States[l.BodyA[i]], &t.States[l.BodyB[i]]; t.Joints[l.Item[i]].LetsSpin(a.Vel.Ang, b.Vel.Ang) {
				t.askSpin(a)
				t.askSpin(b)
			}
		}
	}
}

func (t *task) askSpin(s *body.State) { t.ask(s, s.SpinEffort(t.Dt, t.Pace.Substep, t.budget.Level)) }

// NoticedSag returns the sag from which a contact of a body of the given size gets more substeps.
func NoticedSag(size float32, flat bool) float32 {
	share := float32(tolerance.NoticedShare)
	if flat {
		share = tolerance.NoticedFlatShare
	}
	return min(max(size*share, tolerance.MinSag), tolerance.NoticedSag)
}

// loaded is a contact that may call for more substeps.
type loaded struct {
	a, b, island int32   // its bodies, and the first row of their island
	steady, now  float32 // by how many times it would sag too much at level 0
	sags         bool    // whether it does so now
}

// reviewContacts asks for stiffer contacts under great loads. It leaves out the islands in which bodies of like
// mass are deep in each other: that is no load but an overlap being undone, and stiffness would throw them apart.
func (t *task) reviewContacts() {
	defer t.scratch.Rewind(t.scratch.Mark())
	list, overlapping := arena.NewList[loaded](t.scratch, 0), arena.Make[bool](t.scratch, t.group.Bodies.Len())
	for kind := plan.HubContact; kind < plan.Kinds; kind++ {
		t.findLoaded(kind, &list, overlapping)
	}
	for _, c := range list.Items() {
		if overlapping[c.island] {
			c.steady = 0
		}
		t.askStiffness(&t.States[c.a], &c)
		t.askStiffness(&t.States[c.b], &c)
	}
}

func (t *task) findLoaded(kind int, list *arena.List[loaded], overlapping []bool) {
	compliance := t.compliance
	if kind == plan.StaticContact && !t.group.Class.Exact {
		compliance /= 4
	}
	// No lane under this load can raise a level, or keep one.
	margin := float32(1)
	if t.group.Class.Level > 0 {
		margin = tolerance.EffortHysteresis
	}
	least := NoticedSag(t.group.Size, true) / (compliance * margin) * t.env.H
	blocks, plans := t.blocks[kind-plan.HubContact], t.Plan.Blocks[t.group.Blocks[kind].Lo:]
	for j := 0; j < len(blocks); j++ {
		skipped, set := contact.NextLoaded(blocks[j:], least)
		j += skipped
		for i := range ids.Bits(0, uint64(set)) {
			l := &plans[j]
			a, b := &t.States[l.BodyA[i]], &t.States[l.BodyB[i]]
			m, size := &t.Manifolds[l.Item[i]], lanes.Min(a.Size, b.Size)
			load, noticed := blocks[j].Load(int(i), &m.Forces, t.env.InvH), NoticedSag(size, m.Count > 2 && a.Joints+b.Joints == 0)/(compliance*margin)
			if load.Now < noticed {
				continue
			} else if load.Steady < noticed {
				load.Steady = 0
			}
			island, excess := t.Plan.FirstRow(t.group, min(l.RowA[i], l.RowB[i])), compliance/AllowedSag(size)
			list.Append(loaded{l.BodyA[i], l.BodyB[i], island, load.Steady * excess, load.Now * excess, load.Depth > AllowedSag(size)})
			if wA, wB := a.MaxInvMass(), b.MaxInvMass(); load.Depth > tolerance.CrushDepth && max(wA, wB) < min(wA, wB)*tolerance.LikeRatio {
				overlapping[island] = true
			}
		}
	}
}

// askStiffness asks for the level that a contact needs. A blow can pass for a load for a step or two, so the level rises
// by one at a time, and only while the contact sags. It is kept for about as long as the load has lasted, until the body
// clearly needs less. It is also kept while a blow lasts, since a softer contact with the same force would hold more energy.
func (t *task) askStiffness(s *body.State, c *loaded) {
	has := t.group.Class.Level
	most := has
	if c.sags {
		most = min(has+1, t.budget.Level)
	}
	level := max(body.LevelFor(c.steady, 4, most), body.LevelFor(c.steady*tolerance.EffortHysteresis, 4, min(s.Effort.Level, has)))
	t.ask(s, body.Effort{Level: level, LevelSteps: min(s.Effort.LevelSteps+2, tolerance.EffortSteps)})
	t.ask(s, body.Effort{Level: body.LevelFor(c.now, 4, has)})
}

// ask passes a request to a body if it is dynamic. The others are shared between groups.
func (t *task) ask(s *body.State, effort body.Effort) {
	if s.InvMoments != (geom.Vec3{}) && s.Effort.Ask(effort) {
		t.replan.Store(true)
	}
}
