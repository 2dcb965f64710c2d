// Package sim owns the motion of chains: it takes each due batch through a frame on one worker, and resets, teleports
// and seeds single characters. It writes the points, forcings, constants and transforms of the characters that it is
// given, and nothing that another batch's worker reads. It assumes that the batches are up to date.
package sim

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/batch"
	"github.com/slate/slate/bones/internal/clock"
	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
)

// None stands for a missing index.
const None = state.None

// Times are the lengths of one frame by the three clocks that Dynamic Bone's update modes choose from, in seconds.
type Times struct{ Frame, Unscaled, Physics float32 }

// Frame is what the workers are told about the frame being stepped.
type Frame struct {
	clock.Schedule
	Times      Times
	Scenes     [][]solve.WideShape // the scene's colliders at each pass
	FinalScene []solve.WideShape   // and at the end of the frame
	Due        []batch.Due
}

// PlaceScene interpolates the scene's colliders to each pass, in memory that lasts until the frame ends.
func (f *Frame) PlaceScene(scene *state.Scene, scratch *arena.Arena) {
	f.Scenes, f.FinalScene = f.Scenes[:0], sceneAt(scene, 1, scratch)
	for i := range f.Passes {
		shapes := f.FinalScene
		if time := f.Passes[i].Time; time < 1 {
			shapes = sceneAt(scene, time, scratch)
		}
		f.Scenes = append(f.Scenes, shapes)
	}
}

// sceneAt returns the colliders as they are at a time in the frame.
func sceneAt(scene *state.Scene, time float32, scratch *arena.Arena) []solve.WideShape {
	if scene.Count() == 0 {
		return nil
	}
	out := arena.MakeRaw[solve.WideShape](scratch, scene.Count())[:0]
	for i := range scene.Slots {
		slot := &scene.Slots[i]
		if !slot.Live {
			continue
		}
		m := rig.LocalShape(&slot.Current, false)
		if time < 1 {
			was := rig.LocalShape(&slot.Previous, false)
			m.Offset, m.Edge = was.Offset.Lerp(m.Offset, time), was.Edge.Lerp(m.Edge, time)
			m.Fixed = was.Fixed + float32((m.Fixed-was.Fixed)*time)
		}
		out = out[:len(out)+1]
		out[len(out)-1].Fill(solve.NewShape(m.Offset, m.Edge, m.Fixed), rig.ShapeKind(&slot.Current))
	}
	return out
}

// Stepper steps the characters of one state.
type Stepper struct {
	Frame
	workers []*worker
	job     func(w *slate.Worker, lo, hi int)
}

// worker takes batches through a frame.
type worker struct {
	solve.Solver
	state       *state.State
	frame       *Frame
	scratch     *arena.Arena
	trees       [batch.MaxCharacters]solve.Member
	planMembers [batch.MaxCharacters]plan.Member
}

// NewStepper returns a stepper for a runtime with this many workers.
func NewStepper(s *state.State, workers int) *Stepper {
	st := &Stepper{workers: make([]*worker, workers)}
	for i := range st.workers {
		st.workers[i] = &worker{state: s, frame: &st.Frame}
		st.workers[i].Init()
	}
	st.job = func(host *slate.Worker, lo, hi int) { st.workers[host.Index()].stepBatches(host.Scratch(), lo, hi) }
	return st
}

// Run takes the due batches through the frame.
func (st *Stepper) Run(f *slate.Frame) { f.For(len(st.Due), 1, st.job) }

// ScratchPeak returns the most bytes that one worker has held at once.
func (st *Stepper) ScratchPeak() (peak int) {
	for _, w := range st.workers {
		peak = max(peak, w.ScratchPeak)
	}
	return peak
}

func (w *worker) stepBatches(scratch *arena.Arena, lo, hi int) {
	s, due := w.state, w.frame.Due
	w.scratch, w.Tables = scratch, s.Tables()
	w.Wind, w.Scaled, w.WholeBone = s.Wind, s.Config.ScaleForces, s.Config.WholeBone
	for k := lo; k < hi; k++ {
		b := due[k].Batch
		if w.Prefetcher.Clear(); len(due) > cachedBatches && k+1 < len(due) {
			w.lookAhead(due[k+1])
		}
		w.Members = w.trees[:len(b.Members)]
		for i, slot := range b.Members {
			c := &s.Characters[slot]
			if m := &w.Members[i]; w.frame.MidFrame || needsTree(c) {
				s.ViewTree(c, &m.Tree)
			} else {
				m.State, m.Nodes = &c.State, nil
			}
			w.Members[i].Base = c.Nodes
		}
		if b.Pace == batch.PerFrame {
			w.stepFrame(b)
		} else {
			w.stepTicks(b)
		}
	}
}
