package physics

import (
	"fmt"
	"sync/atomic"

	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/state"
)

// displacement decides how long Moved reports the bodies that a rewind or SetStates has moved: until it has been
// called after a step, since a program may replay many steps and look only after the last.
type displacement struct {
	at   uint64      // the state's Ticks at the last such call
	read atomic.Bool // Moved was called after a later step
}

func (m *displacement) forgetIfRead(d *state.Data) {
	if m.read.Load() {
		m.read.Store(false)
		d.Bodies.Displaced.Clear()
	}
}

// begin precedes a call that may displace bodies.
func (m *displacement) begin(d *state.Data) {
	m.forgetIfRead(d)
	m.at = d.Ticks
}

// Moved appends to dst the bodies that were awake in the last step, and are still there. A static
// or still kinematic body that was teleported is not among them.
//
// After them come the others that Restore, Rewind, RewindTo, SetStates or ShiftOrigin has put somewhere else. Those are reported
// until Moved has been called after a step, however many steps that takes.
func (w *World) Moved(dst []BodyPose) ([]BodyPose, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	b := &w.data.Bodies
	for _, id := range b.Stepped {
		if w.moved && b.Live.Has(id) && b.Infos[id].AddedAt != w.data.Ticks {
			dst = append(dst, w.bodyPose(id))
		}
	}
	for id := range b.Displaced.All {
		if !w.moved || !w.data.WasStepped(id) {
			dst = append(dst, w.bodyPose(id))
		}
	}
	if w.data.Ticks > w.displaced.at {
		w.displaced.read.Store(true)
	}
	return dst, nil
}

// Interpolate changes the Pos and Rot of each of poses to where its Body was at a fraction of the last step, from 0 for
// its start to 1 for its end. It is for drawing between steps, and takes what Moved or Bodies gave. A body that did not move
// in that step, or has been placed or rewound since, is given where it is now.
func (w *World) Interpolate(poses []BodyPose, fraction float32) error {
	if err := w.rlockValid(check.Range("the fraction", fraction, 0, 1)); err != nil {
		return err
	}
	defer w.mu.RUnlock()
	for i := range poses {
		if _, err := w.bodyIndex(poses[i].Body); err != nil {
			return fmt.Errorf("%w (in poses[%d])", err, i)
		}
	}
	for i := range poses {
		p := &poses[i]
		s := &w.data.Bodies.States[p.Body.index]
		center, rot := s.Center, s.Rot
		if w.moved && fraction < 1 && w.data.WasStepped(p.Body.index) {
			center, rot = s.WasCenter.Lerp(center, fraction), s.WasRot.Nlerp(rot, fraction)
		}
		p.Pos, p.Rot = center.Sub(rot.Rotate(s.LocalCenter)), rot
	}
	return nil
}
