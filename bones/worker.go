package bones

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
)

// worker takes batches through a frame.
type worker struct {
	solve.Solver
	system  *System
	scratch *arena.Arena
	trees   [batchCharacters]solve.Member
	members [batchCharacters]plan.Member
}

func (s *System) stepBatches(host *slate.Worker, lo, hi int) {
	w := s.workers[host.Index()]
	w.scratch, w.Tables = host.Scratch(), s.tables()
	w.Wind, w.Scaled, w.WholeBone = s.wind, s.config.ScaleForces, s.config.WholeBone
	for k := lo; k < hi; k++ {
		b := &s.batches[s.due[k].batch]
		if w.Ahead.Clear(); len(s.due) > cachedBatches && k+1 < len(s.due) {
			w.lookAhead(s.due[k+1])
		}
		w.Members = w.trees[:len(b.members)]
		for i, slot := range b.members {
			c := &s.characters[slot]
			if m := &w.Members[i]; s.midFrame || c.needsTree() {
				s.viewTree(c, &m.Tree)
			} else {
				m.State, m.Nodes = &c.State, nil
			}
			w.Members[i].Base = c.nodes
		}
		if b.pace == pacePerFrame {
			w.stepFrame(b)
		} else {
			w.stepTicks(b)
		}
	}
}

// needsTree reports whether stepping the character takes more than the kernels do.
func (c *character) needsTree() bool {
	return c.reshape || c.retune || c.seed || c.feedback || c.Skewed
}

// cachedBatches is about as many as stay in a core's own cache from frame to frame.
const cachedBatches = 4

// lookAhead has the records of the next batch fetched while this one is stepped. Another worker may be stepping it,
// so only what no step changes is read.
func (w *worker) lookAhead(next visit) {
	s := w.system
	b := &s.batches[next.batch]
	if next.planned {
		solve.Expect(&w.Ahead, b.plan.Blocks)
		solve.Expect(&w.Ahead, b.plan.Obstacles)
	}
	for _, slot := range b.members {
		c := &s.characters[slot]
		r := s.rigOf(c)
		solve.Expect(&w.Ahead, s.nodes.Run(c.nodes, len(r.poses)))
		solve.Expect(&w.Ahead, s.points.Run(c.points, len(r.joints)))
		solve.Expect(&w.Ahead, s.shapes.Run(c.shapes, len(r.mounts)))
		solve.Expect(&w.Ahead, s.drives.Run(c.drives, len(r.drives)))
	}
}

// stepTicks takes a batch through its passes at the fixed rate.
func (w *worker) stepTicks(b *batch) {
	s, time := w.system, float32(1)
	if !b.planned {
		w.plan(b, 0)
	}
	for i := range s.passes {
		if p := &s.passes[i]; p.includes(b.pace) {
			w.Dt, w.Share, w.Scene, time = 1/s.config.Rate, p.share, p.scene, p.time
			w.run(b, time, s.ticks)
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
func (w *worker) stepFrame(b *batch) {
	s := w.system
	rounds, usual := int32(1), s.times.Frame > 0
	for _, slot := range b.members {
		c := &s.characters[slot]
		r := s.rigOf(c)
		for g := range r.components {
			state := &s.components.Items[int(c.components)+g]
			state.countSteps(r.def.DynamicBones[g].Mode, &s.times)
			rounds, usual = max(rounds, state.steps), usual && state.steps > 0
		}
	}
	w.Dt, w.Share, w.Scene = s.times.Frame, 1, s.last
	for round := range rounds {
		if usual = usual && round == 0; !usual || !b.planned {
			w.plan(b, round)
			b.planned = usual
		}
		w.run(b, 1, 1)
	}
}

// countSteps finds how many steps the component takes in this frame.
func (c *component) countSteps(mode UpdateMode, times *Times) {
	elapsed := [...]float32{times.Frame, times.Frame, times.Frame, times.Unscaled, times.Physics}[mode]
	c.steps = 0
	switch {
	case c.params.Weight == 0:
	case mode <= UpdateFrame || c.params.Rate <= 0:
		if elapsed > 0 {
			c.steps = 1
		}
	default:
		period := 1 / c.params.Rate
		for c.clock = min(c.clock+elapsed, maxClock); c.clock >= period; {
			if c.clock, c.steps = c.clock-period, c.steps+1; c.steps == maxCatchUp {
				c.clock = 0
			}
		}
	}
}

// maxClock bounds the seconds that a component with a tiny rate can save up.
const maxClock = 4 * maxMagnitude

// plan sorts the batch's chains into lanes, for one round of a frame.
func (w *worker) plan(b *batch, round int32) {
	defer w.scratch.Rewind(w.scratch.Mark())
	s, members := w.system, w.members[:len(b.members)]
	for i, slot := range b.members {
		c := &s.characters[slot]
		r := s.rigOf(c)
		m := &members[i]
		*m = plan.Member{
			Program: &r.program, Nodes: c.nodes, Points: c.points, Bones: s.firstBone(c), Drives: c.drives,
			Mounts: s.rigs.entries[c.rig].mounts, Shapes: c.shapes, Stretched: c.stretched,
		}
		perFrame := b.pace == pacePerFrame
		if perFrame && (round > 0 || s.times.Frame == 0) {
			m.Springs = plan.Idle
		}
		for g, state := range s.components.Run(c.components, len(r.components)) {
			mode := plan.Stepping
			switch {
			case state.params.Weight == 0 || perFrame && round > 0 && round >= state.steps:
				mode = plan.Idle
			case perFrame && state.steps == 0:
				mode = plan.Coasting
			default:
				continue
			}
			if m.Components == nil {
				m.Components = arena.Make[plan.Mode](w.scratch, len(r.components))
			}
			m.Components[g] = mode
		}
	}
	b.plan.Build(members)
	clear(members)
	b.planned = true
}

// run takes one step of the batch, with the pose at a time in a frame that is ticks long.
func (w *worker) run(b *batch, time, ticks float32) {
	s := w.system
	for i, slot := range b.members {
		c, t := &s.characters[slot], &w.Members[i].Tree
		if t.Nodes == nil {
			w.Nodes[c.nodes].World = c.Root.Now
			continue
		}
		t.Seek(time)
		if c.reshape || c.retune || c.seed || c.feedback {
			w.prepare(c, t, ticks)
		}
		if t.Stale(0, 1) {
			t.Update(0)
		}
	}
	w.Obstacles = b.plan.Obstacles
	w.Run(b.plan.Stages, b.plan.Blocks, w.scratch)
	for i := range w.Members {
		w.Members[i].Computed()
	}
}

// prepare does what only some characters need before a step.
func (w *worker) prepare(c *character, t *tree.Tree, ticks float32) {
	s := w.system
	if r := s.rigOf(c); c.reshape || c.retune {
		tune, bones := s.tuningOf(c, t), s.bones.Run(c.bones, len(r.joints))
		if c.retune {
			tune.writeSettings(bones)
		}
		if c.reshape {
			mark := w.scratch.Mark()
			tune.writeShapes(bones, arena.MakeRaw[geom.Affine](w.scratch, len(r.poses)))
			w.scratch.Rewind(mark)
		}
		tune.writeDrives(s.drives.Run(c.drives, len(r.drives)), c.home)
		c.reshape, c.retune = c.reshape && t.Time < 1, false
	}
	if c.seed {
		s.seed(c, t, ticks, float32(c.interval)*w.Share)
	}
	if c.feedback {
		t.Refresh()
	}
}
