// Package sim owns the motion of chains: it takes each due batch through a frame on one worker, and resets, teleports
// and seeds single characters. It writes the points, forcings, constants and transforms of the characters that it is
// given, and nothing that another batch's worker reads. It assumes that the batches are up to date.
package sim

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/batch"
	"github.com/slate/slate/bones/internal/clock"
	"github.com/slate/slate/bones/internal/nearby"
	"github.com/slate/slate/bones/internal/plan"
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
	Times  Times
	Due    []batch.Due
	Nearby *nearby.Index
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
	found       nearby.List
	trees       [batch.MaxCharacters]solve.Member
	planMembers [batch.MaxCharacters]plan.Member
}

// NewStepper returns a stepper for a runtime with this many workers.
func NewStepper(s *state.State, workers int) *Stepper {
	st := &Stepper{Frame: Frame{Nearby: nearby.NewIndex(s)}, workers: make([]*worker, workers)}
	for i := range st.workers {
		st.workers[i] = &worker{state: s, frame: &st.Frame, found: st.Nearby.NewList()}
		st.workers[i].Init()
	}
	st.job = func(host *slate.Worker, lo, hi int) { st.workers[host.Index()].stepBatches(host.Scratch(), lo, hi) }
	return st
}

// Run takes the due batches through the frame.
func (st *Stepper) Run(f *slate.Frame) {
	grain := 1
	if batch.IsLittle(st.Due) {
		grain = len(st.Due)
	}
	f.For(len(st.Due), grain, st.job)
}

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
		w.enrol(b)
		if b.Pace == batch.PerFrame {
			w.stepFrame(b)
		} else {
			w.stepTicks(b)
		}
	}
}

// enrol fills the solver's members with the characters of a batch, and finds what is near them.
func (w *worker) enrol(b *batch.Batch) {
	s, search := w.state, !w.frame.Nearby.Empty()
	w.found.Clear()
	w.Touching = false
	for i, slot := range b.Members {
		c, m := &s.Characters[slot], &w.Members[i]
		if w.frame.MidFrame || needsTree(c) {
			s.ViewTree(c, &m.Tree)
		} else {
			m.State, m.Nodes = &c.State, nil
		}
		m.Base, m.FirstPoint, m.Contacts = c.Nodes, c.Points, s.ContactsOf(c)
		if w.Touching = w.Touching || m.Contacts != nil; search {
			m.Nearby = w.found.Find(c, w.scratch)
		}
	}
}
