package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/body"
	"github.com/slate/slate/physics/internal/ids"
)

// moveBodies brings the broad phase up to date with the bodies that the solver stirred.
func (w *World) moveBodies(f *slate.Frame) {
	scratch := f.Worker().Scratch()
	w.step.lost = arena.Make[uint8](scratch, len(w.step.solved.Reports))
	f.For(len(w.step.lost), 32, w.step.moveBlocks)
	w.broad.Refit(f, w.parts.moved.List(scratch))
}

func (w *World) moveBlocks(_ *slate.Worker, lo, hi int) {
	for block := lo; block < hi; block++ {
		bodies := w.plan.Bodies[block*lanes.Width:][:lanes.Width]
		for lane := range ids.Bits(0, uint64(w.step.solved.Reports[block].Stirred)) {
			id := bodies[lane]
			if lane > 0 && id == bodies[lane-1] {
				break // padding
			}
			if s := &w.bodies.states[id]; w.isLost(s) {
				s.Center, s.Rot = s.WasCenter, s.WasRot
				w.step.lost[block] |= 1 << lane
			} else {
				w.followParts(id)
			}
		}
	}
}

// isLost reports whether a body has left the bounds, or its state is no longer finite.
func (w *World) isLost(s *body.State) bool {
	within := w.config.Bounds.Contains(geom.Bounds{Min: s.Center, Max: s.Center})
	return !(within && s.Rot.Dot(s.Rot) > 0.5 && s.Rot.IsFinite() && s.Vel.Lin.LenSq()+s.Vel.Ang.LenSq() < body.WildSq)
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
