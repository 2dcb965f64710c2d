package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
)

// moveBodies stops the fast bodies at what they hit, and brings the broad phase up to date
// with the bodies that the solver stirred.
func (w *World) moveBodies(f *slate.Frame) {
	scratch := f.Worker().Scratch()
	w.step.lost = arena.Make[uint8](scratch, len(w.step.solved.Reports))
	w.step.fastBullets = arena.Make[uint8](scratch, len(w.step.lost))
	w.step.scenery = w.sceneryScope()
	f.For(len(w.step.lost), 32, w.step.moveBlocks)
	w.takeBackLost()
	w.step.renewed.drain(&w.parts.moved)
	w.stopBullets(f)
	w.broad.Refit(f, w.parts.moved.List(scratch))
}

func (w *World) moveBlocks(worker *slate.Worker, lo, hi int) {
	renewed := w.step.renewed.of(worker)
	var places, bodies [32]int32 // in the plan, and their numbers
	for block := lo; block < hi; {
		n := 0
		for ; block < hi && n+lanes.Width <= len(bodies); block++ {
			for at := range ids.Bits(int32(block*lanes.Width), uint64(w.step.solved.Reports[block].NeedsBounds)) {
				if at%lanes.Width > 0 && w.plan.Bodies[at] == w.plan.Bodies[at-1] {
					break // padding
				}
				places[n], bodies[n] = at, w.plan.Bodies[at]
				n++
			}
		}
		w.fetchParts(bodies[:n])
		for i, id := range bodies[:n] {
			w.moveBody(id, places[i], renewed)
		}
	}
}

// moveBody follows up the step of the body at some place in the plan.
func (w *World) moveBody(id, place int32, renewed *arena.List[int32]) {
	block, bit := place/lanes.Width, uint8(1)<<(place%lanes.Width)
	s := &w.bodies.states[id]
	sane := isSane(s)
	fast := sane && isFast(s)
	if fast {
		w.stopAtScenery(id)
		carrySpin(s)
	}
	if !sane || !w.config.Bounds.Contains(geom.Bounds{Min: s.Center, Max: s.Center}) {
		w.step.lost[block] |= bit
		return
	}
	if fast && w.bodies.infos[id].dynamics.Bullet {
		w.step.fastBullets[block] |= bit
	}
	w.followParts(id, renewed)
}

// isSane reports whether a body's state is still finite.
func isSane(s *body.State) bool {
	return s.Center.IsFinite() && s.Rot.Dot(s.Rot) > 0.5 && s.Rot.IsFinite() && s.Vel.Lin.LenSq()+s.Vel.Ang.LenSq() < body.OverflowSq
}

// takeBackLost returns the lost bodies to where they were. Until now a worker may have been
// sweeping another body against them.
func (w *World) takeBackLost() {
	for block, lost := range w.step.lost {
		for at := range ids.Bits(int32(block*lanes.Width), uint64(lost)) {
			s := &w.bodies.states[w.plan.Bodies[at]]
			s.Center, s.Rot = s.WasCenter, s.WasRot
		}
	}
}

// loseBodies sets aside the bodies that moveBodies found lost.
func (w *World) loseBodies() {
	for block, lost := range w.step.lost {
		for at := range ids.Bits(int32(block*lanes.Width), uint64(lost)) {
			w.emitBody(EventOutOfBounds, w.plan.Bodies[at])
			w.setAside(w.plan.Bodies[at])
		}
	}
}
