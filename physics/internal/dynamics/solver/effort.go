package solver

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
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
	for kind := plan.HubContact; kind < plan.Kinds; kind++ {
		t.reviewContacts(kind)
	}
}

func (t *task) reviewContacts(kind int) {
	compliance := t.compliance
	if kind == plan.StaticContact {
		compliance /= 4
	}
	// No lane under this load can raise a level, or keep one.
	least := AllowedSag(t.group.Size) / compliance * t.env.H
	if t.group.Class.Level > 0 {
		least /= tolerance.EffortHysteresis
	}
	blocks, plans := t.blocks[kind-plan.HubContact], t.Plan.Blocks[t.group.Blocks[kind].Lo:]
	for j := 0; j < len(blocks); j++ {
		skipped, loaded := contact.NextLoaded(blocks[j:], least)
		j += skipped
		for i := range ids.Bits(0, uint64(loaded)) {
			l := &plans[j]
			a, b := &t.States[l.BodyA[i]], &t.States[l.BodyB[i]]
			load := blocks[j].SteadyLoad(int(i), &t.Manifolds[l.Item[i]].Forces, t.env.InvH)
			excess := load * compliance / AllowedSag(lanes.Min(a.Size, b.Size))
			t.askStiffness(a, excess)
			t.askStiffness(b, excess)
		}
	}
}

// askStiffness asks for the level that a constraint needs which gives excess times too much at level 0.
// A body keeps the level that it has until it clearly needs less.
func (t *task) askStiffness(s *body.State, excess float32) {
	level := max(body.LevelFor(excess, 4, t.budget.Level), body.LevelFor(excess*tolerance.EffortHysteresis, 4, min(s.Effort.Level, t.budget.Level)))
	t.ask(s, body.Effort{Level: level, LevelSteps: tolerance.EffortSteps})
}

// ask passes a request to a body if it is dynamic. The others are shared between groups.
func (t *task) ask(s *body.State, effort body.Effort) {
	if s.InvMoments != (geom.Vec3{}) && s.Effort.Ask(effort) {
		t.replan.Store(true)
	}
}
