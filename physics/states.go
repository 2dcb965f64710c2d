package physics

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// States appends the state of each of some bodies to dst.
func (w *World) States(bodies []Body, dst []BodyState) ([]BodyState, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	out := slices.Grow(dst, len(bodies))
	for i, b := range bodies {
		id, err := w.bodyIndex(b)
		if err != nil {
			return dst, fmt.Errorf("%w (in bodies[%d])", err, i)
		}
		out = append(out, stateOf(&w.data.Bodies, id))
	}
	return out, nil
}

func stateOf(b *state.Bodies, id int32) BodyState {
	s, info := &b.States[id], &b.Infos[id]
	return BodyState{
		Pos: s.Pose().Pos, Rot: s.Rot, Vel: s.Vel.Lin, AngVel: s.Vel.Ang,
		Kind: Kind(info.Kind), Asleep: !b.Awake.Has(id), OutOfBounds: info.OutOfBounds, UserData: info.UserData,
	}
}

// SetStates gives each of some bodies a state, such as a server's: its pose, its velocities, Asleep and OutOfBounds.
// It keeps its own Kind and UserData.
//
// A body that has that state already is left alone. One that is to sleep does so at once, unless it touches or is joined
// to one that stays awake. Moving a sleeper wakes only the others that it leaves behind.
func (w *World) SetStates(bodies []Body, states []BodyState) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if len(bodies) != len(states) {
		return fmt.Errorf("physics: there are %d bodies and %d states: %w", len(bodies), len(states), ErrInvalid)
	}
	w.motions = w.motions[:0]
	for i := range states {
		s := &states[i]
		id, err := w.bodyIndex(bodies[i])
		// An origin may be outside the world's bounds while the centre of mass is inside.
		if err = cmp.Or(err, check.Vector("BodyState.Pos", s.Pos, 2*check.MaxCoordinate), check.Rotation("BodyState.Rot", s.Rot),
			check.Vector("BodyState.Vel", s.Vel, check.MaxLoad), check.Vector("BodyState.AngVel", s.AngVel, check.MaxLoad)); err != nil {
			return fmt.Errorf("%w (at index %d)", err, i)
		}
		m := state.Motion{Body: id, Pose: geom.Transform{Pos: s.Pos, Rot: s.Rot}, Vel: lanes.Row{Lin: s.Vel, Ang: s.AngVel}, Asleep: s.Asleep, OutOfBounds: s.OutOfBounds}
		if lanes.Abs(s.Rot.Dot(s.Rot)-1) > 1e-5 { // normalising again would change the last bits
			m.Pose.Rot = s.Rot.Normalize()
		}
		if center := m.Pose.Apply(w.data.Bodies.States[id].LocalCenter); !w.data.Settings.Bounds.Expand(tolerance.ContactMargin).Contains(geom.Bounds{Min: center, Max: center}) && w.checkPlace("", s.Pos) != nil {
			return fmt.Errorf("%w (at index %d)", w.checkPlace("BodyState.Pos", s.Pos), i)
		}
		w.motions = append(w.motions, m)
	}
	w.displaced.begin(&w.data)
	w.data.SetMotions(w.motions)
	return nil
}
