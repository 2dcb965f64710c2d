package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/body"
	"github.com/slate/slate/physics/internal/ids"
)

// moveBodies stops the fast bodies at what they hit, and brings the broad phase up to date
// with the bodies that the solver stirred.
func (w *World) moveBodies(f *slate.Frame) {
	scratch := f.Worker().Scratch()
	w.step.lost = arena.Make[uint8](scratch, len(w.step.solved.Reports))
	w.step.fastBullets = arena.Make[uint8](scratch, len(w.step.lost))
	f.For(len(w.step.lost), 32, w.step.moveBlocks)
	w.stopBullets(f)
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
			s := &w.bodies.states[id]
			sane := isSane(s)
			fast := sane && isFast(s)
			if fast {
				w.stopAtStatics(id)
			}
			if !sane || !w.config.Bounds.Contains(geom.Bounds{Min: s.Center, Max: s.Center}) {
				s.Center, s.Rot = s.WasCenter, s.WasRot
				w.step.lost[block] |= 1 << lane
				continue
			}
			if fast && w.bodies.infos[id].dynamics.Bullet {
				w.step.fastBullets[block] |= 1 << lane
			}
			w.followParts(id)
		}
	}
}

// isSane reports whether a body's state is still finite.
func isSane(s *body.State) bool {
	return s.Center.IsFinite() && s.Rot.Dot(s.Rot) > 0.5 && s.Rot.IsFinite() && s.Vel.Lin.LenSq()+s.Vel.Ang.LenSq() < body.WildSq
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
