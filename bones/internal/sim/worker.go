package sim

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/batch"
	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

// needsTree reports whether stepping the character takes more than the kernels do.
func needsTree(c *state.Character) bool {
	return c.GoalsDirty || c.SettingsDirty || c.NeedsSeed || c.LaggedCollider || c.AnyNonUniform
}

// cachedBatches is about as many as stay in a core's own cache from frame to frame.
const cachedBatches = 4

// lookAhead has the records of the next batch fetched while this one is stepped. Another worker may be stepping it,
// so only what no step changes is read.
func (w *worker) lookAhead(next batch.Due) {
	s := w.state
	b := next.Batch
	if next.PlanIsFinal {
		solve.Expect(&w.Prefetcher, b.Plan.Blocks)
		solve.Expect(&w.Prefetcher, b.Plan.ShapeRefs)
	}
	for _, slot := range b.Members {
		c := &s.Characters[slot]
		r := s.RigOf(c)
		solve.Expect(&w.Prefetcher, s.Nodes.Run(c.Nodes, len(r.Poses)))
		solve.Expect(&w.Prefetcher, s.Points.Run(c.Points, len(r.Joints)))
		solve.Expect(&w.Prefetcher, s.Shapes.Run(c.Shapes, len(r.Colliders)))
		solve.Expect(&w.Prefetcher, s.Forcings.Run(c.Forcings, len(r.Forcings)))
	}
}

// stepTicks takes a batch through its passes at the fixed rate.
func (w *worker) stepTicks(b *batch.Batch) {
	s, time := w.state, float32(1)
	if !b.Planned {
		w.plan(b, 0)
	}
	for i := range w.frame.Passes {
		if p := &w.frame.Passes[i]; b.Pace.Includes(p) {
			w.Dt, w.Share, time = 1/s.Config.Rate, p.Share, p.Time
			w.run(b, time, w.frame.Ticks)
		}
	}
	if time < 1 {
		for i := range w.Members {
			w.Members[i].Seek(1)
		}
	}
}

// maxCatchUp is the most steps that a Dynamic Bone component with a clock of its own takes in a frame.
const maxCatchUp = 3

// stepFrame takes a batch through one step of the frame's length, and any more that its components' clocks call for.
func (w *worker) stepFrame(b *batch.Batch) {
	s := w.state
	rounds, usual := int32(1), w.frame.Times.Frame > 0
	for _, slot := range b.Members {
		c := &s.Characters[slot]
		r := s.RigOf(c)
		for g := range r.Components {
			component := &s.Components.Items[int(c.Components)+g]
			countSteps(component, r.Definition.DynamicBones[g].Mode, &w.frame.Times)
			rounds, usual = max(rounds, component.Steps), usual && component.Steps > 0
		}
	}
	w.Dt, w.Share = w.frame.Times.Frame, 1
	for round := range rounds {
		if usual = usual && round == 0; !usual || !b.Planned {
			w.plan(b, round)
			b.Planned = usual
		}
		w.run(b, 1, 1)
	}
}

// countSteps finds how many steps the component takes in this frame.
func countSteps(c *rig.ComponentState, mode rigdef.UpdateMode, times *Times) {
	elapsed := [...]float32{times.Frame, times.Frame, times.Frame, times.Unscaled, times.Physics}[mode]
	c.Steps = 0
	switch {
	case c.Params.Weight == 0:
	case mode <= rigdef.UpdateFrame || c.Params.Rate <= 0:
		if elapsed > 0 {
			c.Steps = 1
		}
	default:
		period := 1 / c.Params.Rate
		for c.Clock = min(c.Clock+elapsed, rig.MaxClock); c.Clock >= period; {
			if c.Clock, c.Steps = c.Clock-period, c.Steps+1; c.Steps == maxCatchUp {
				c.Clock = 0
			}
		}
	}
}

// plan sorts the batch's chains into lanes, for one round of a frame.
func (w *worker) plan(b *batch.Batch, round int32) {
	defer w.scratch.Rewind(w.scratch.Mark())
	s, members := w.state, w.planMembers[:len(b.Members)]
	for i, slot := range b.Members {
		c := &s.Characters[slot]
		r := s.RigOf(c)
		m := &members[i]
		*m = plan.Member{
			Program: &r.LeanProgram, Nodes: c.Nodes, Points: c.Points, Bones: s.FirstBone(c), Forcings: c.Forcings,
			LocalShapes: s.Rigs.Entries[c.Rig].LocalShapes, Shapes: c.Shapes, NonUniform: c.AllNonUniform,
		}
		if c.IsRead {
			m.Program = &r.Program
		}
		perFrame := b.Pace == batch.PerFrame
		if perFrame && (round > 0 || w.frame.Times.Frame == 0) {
			m.Springs = plan.Idle
		}
		for g, component := range s.Components.Run(c.Components, len(r.Components)) {
			mode := plan.Stepping
			switch {
			case component.Params.Weight == 0 || perFrame && round > 0 && round >= component.Steps:
				mode = plan.Idle
			case perFrame && component.Steps == 0:
				mode = plan.NoStep
			default:
				continue
			}
			if m.Components == nil {
				m.Components = arena.Make[plan.Mode](w.scratch, len(r.Components))
			}
			m.Components[g] = mode
		}
	}
	b.Plan.Build(members)
	clear(members)
	b.Planned = true
}

// run takes one step of the batch, with the pose at a time in a frame that is ticks long.
func (w *worker) run(b *batch.Batch, time, ticks float32) {
	s := w.state
	for i, slot := range b.Members {
		c, t := &s.Characters[slot], &w.Members[i].Tree
		if t.Nodes == nil {
			w.Nodes[c.Nodes].World = c.Root.Current
			continue
		}
		t.Seek(time)
		if c.GoalsDirty || c.SettingsDirty || c.NeedsSeed || c.LaggedCollider {
			w.prepare(c, t, ticks)
		}
		if t.Dirty(0, 1) {
			t.Update(0)
		}
	}
	w.ShapeRefs, w.Links, w.Nearby = b.Plan.ShapeRefs, b.Plan.Links, w.found.At(time)
	w.Run(b.Plan.Stages, b.Plan.Blocks, w.scratch)
	for _, slot := range b.Members {
		c := &s.Characters[slot]
		c.MarkClean(c.IsRead)
	}
	if valid.Checked {
		w.checkInvariants(b)
	}
}

// prepare does what only some characters need before a step.
func (w *worker) prepare(c *state.Character, t *tree.Tree, ticks float32) {
	s := w.state
	if r := s.RigOf(c); c.GoalsDirty || c.SettingsDirty {
		tune, bones := s.TuningOf(c, t), s.Bones.Run(c.Bones, len(r.Joints))
		if c.SettingsDirty {
			tune.WriteSettings(bones)
		}
		if c.GoalsDirty {
			mark := w.scratch.Mark()
			tune.WriteGoals(bones, arena.MakeRaw[geom.Affine](w.scratch, len(r.Poses)))
			w.scratch.Rewind(mark)
		}
		tune.WriteForcings(s.Forcings.Run(c.Forcings, len(r.Forcings)), c.RestRot)
		c.GoalsDirty, c.SettingsDirty = c.GoalsDirty && t.Time < 1, false
	}
	if c.NeedsSeed {
		seed(s, c, t, ticks, float32(c.Interval)*w.Share)
	}
	if c.LaggedCollider {
		t.Refresh()
	}
}

// checkInvariants tests the state that a step has left.
func (w *worker) checkInvariants(b *batch.Batch) {
	for _, slot := range b.Members {
		c := &w.state.Characters[slot]
		for _, p := range w.state.Points.Run(c.Points, len(w.state.RigOf(c).Joints)) {
			valid.Invariant(tree.Within(p.Pos, solve.MaxState) && tree.Within(p.Prev, solve.MaxState), "a point is finite")
		}
	}
}
