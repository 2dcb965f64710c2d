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
		out = append(out, stateOf(&w.data, id))
	}
	return out, nil
}

func stateOf(d *state.Data, id int32) BodyState {
	b := &d.Bodies
	s, info := &b.States[id], &b.Infos[id]
	return BodyState{
		Pos: s.Pose().Pos, Rot: s.Rot, Vel: s.Vel.Lin, AngVel: s.Vel.Ang,
		Kind: Kind(info.Kind), Asleep: !b.Awake.Has(id), OutOfBounds: info.OutOfBounds && !info.Disabled, Disabled: info.Disabled, Airborne: d.IsAirborne(id), UserData: info.UserData,
	}
}

// SetStates gives each of some bodies a state, such as a server's: its pose, its velocities, Asleep, OutOfBounds, Airborne and Disabled.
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
		m, err := motionOf(w, bodies[i], &states[i])
		if err != nil {
			return fmt.Errorf("%w (at index %d)", err, i)
		}
		w.motions = append(w.motions, m)
	}
	w.displaced.begin(&w.data)
	w.data.SetMotions(w.motions)
	return nil
}

func motionOf(w *World, b Body, s *BodyState) (state.Motion, error) {
	id, err := w.bodyIndex(b)
	m := state.Motion{
		Body: id, Pose: geom.Transform{Pos: s.Pos, Rot: s.Rot}, Vel: lanes.Row{Lin: s.Vel, Ang: s.AngVel},
		Asleep: s.Asleep, OutOfBounds: s.OutOfBounds || s.Disabled, Disabled: s.Disabled, Airborne: s.Airborne,
	}
	if lanes.Abs(s.Rot.Dot(s.Rot)-1) > 1e-5 { // normalising again would change the last bits
		m.Pose.Rot = s.Rot.Normalize()
	}
	// A step keeps the centre of mass within the bounds, but not the origin; and a state may have been rounded.
	center, outside := m.Pose.Apply(w.data.Bodies.States[id].LocalCenter), error(nil)
	if !w.data.Settings.Bounds.Expand(tolerance.ContactMargin).Contains(geom.Bounds{Min: center, Max: center}) {
		outside = w.checkPlace("BodyState.Pos", s.Pos)
	}
	return m, cmp.Or(err, check.Rotation("BodyState.Rot", s.Rot), outside,
		check.Vector("BodyState.Vel", s.Vel, check.MaxLoad), check.Vector("BodyState.AngVel", s.AngVel, check.MaxLoad))
}
