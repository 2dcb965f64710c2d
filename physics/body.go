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

// AddBody adds a body, awake. A body with a mesh cannot be dynamic.
func (w *World) AddBody(def BodyDef) (Body, error) {
	if err := w.lock(); err != nil {
		return Body{}, err
	}
	defer w.mu.Unlock()
	return w.addBody(&def)
}

// AddBodies adds all of some bodies or none, as AddBody would one by one but faster, and appends their handles to dst.
func (w *World) AddBodies(defs []BodyDef, dst []Body) ([]Body, error) {
	if err := w.lock(); err != nil {
		return dst, err
	}
	defer w.mu.Unlock()
	var short [1]Part
	parts := 0
	for i := range defs {
		own := defs[i].parts(&short)
		if err := w.checkBody(&defs[i], own); err != nil {
			return dst, fmt.Errorf("%w (in defs[%d])", err, i)
		}
		parts += len(own)
	}
	if err := w.data.RoomForBodies(len(defs), parts); err != nil {
		return dst, err
	}
	dst = slices.Grow(dst, len(defs))
	w.data.Broad.BeginBatch()
	for i := range defs {
		dst = append(dst, w.addChecked(&defs[i], defs[i].parts(&short)))
	}
	w.data.Broad.EndBatch()
	return dst, nil
}

// parts returns the long form, which is in room for the short one.
func (def *BodyDef) parts(room *[1]Part) []Part {
	if def.Shape == nil {
		return def.Parts
	}
	room[0] = Part{Shape: def.Shape, Material: def.Material, Filter: def.Filter, Sensor: def.Sensor}
	return room[:]
}

func (w *World) addBody(def *BodyDef) (Body, error) {
	var short [1]Part
	parts := def.parts(&short)
	if err := w.checkBody(def, parts); err != nil {
		return Body{}, err
	}
	if err := w.data.RoomForBodies(1, len(parts)); err != nil {
		return Body{}, err
	}
	return w.addChecked(def, parts), nil
}

func (w *World) addChecked(def *BodyDef, parts []Part) Body {
	body := state.BodyDef{
		Kind: state.Kind(def.Kind), Pose: geom.Transform{Pos: def.Pos, Rot: def.Rot.Normalize()},
		Vel: lanes.Row{Lin: def.Vel, Ang: def.AngVel}, Mass: def.Mass, Dynamics: def.Dynamics.inner(), UserData: def.UserData,
	}
	w.partDefs = w.partDefs[:0]
	defer func() { clear(w.partDefs) }()
	for i := range parts {
		w.partDefs = append(w.partDefs, parts[i].inner())
	}
	id := w.data.AddBody(&body, w.partDefs)
	w.warnOfZeros(def, parts, &w.data.Bodies.States[id])
	return w.bodyHandle(id)
}

func (w *World) checkBody(def *BodyDef, parts []Part) error {
	if def.Shape != nil && len(def.Parts) > 0 {
		return fmt.Errorf("physics: BodyDef has both Shape and Parts: %w", ErrInvalid)
	}
	if err := cmp.Or(
		state.Kind(def.Kind).Check(), w.checkPlace("BodyDef.Pos", def.Pos), check.Rotation("BodyDef.Rot", def.Rot),
		checkVelocity("BodyDef.Vel", "BodyDef.AngVel", def.Vel, def.AngVel),
		check.Range("BodyDef.Mass", cmp.Or(def.Mass, 1), check.MinMass, check.MaxMass),
	); err != nil {
		return err
	}
	for i := range parts {
		if err := parts[i].check(def.Kind); err != nil {
			if def.Shape == nil {
				err = fmt.Errorf("%w (in BodyDef.Parts[%d])", err, i)
			}
			return err
		}
	}
	return new(def.Dynamics.inner()).Check()
}

// checkPlace accepts a position within the world's bounds.
func (w *World) checkPlace(what string, pos geom.Vec3) error {
	if w.data.Settings.Bounds.Contains(geom.Bounds{Min: pos, Max: pos}) {
		return nil
	}
	return cmp.Or(check.Vector(what, pos, check.MaxCoordinate),
		fmt.Errorf("physics: %s is %v, outside the bounds %v: %w", what, pos, w.data.Settings.Bounds, ErrInvalid))
}

func checkVelocity(velName, angVelName string, vel, angVel geom.Vec3) error {
	return cmp.Or(check.Vector(velName, vel, tolerance.MaxSpeed), check.Vector(angVelName, angVel, tolerance.MaxSpin))
}

// RemoveBody removes a body and its joints, and wakes what it touched or held.
func (w *World) RemoveBody(b Body) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.data.RemoveBody(id)
	return nil
}

// State returns where a body is and how it moves.
func (w *World) State(b Body) (BodyState, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return BodyState{}, err
	}
	defer w.mu.RUnlock()
	return stateOf(&w.data, id), nil
}

// Bodies appends every body to dst. Use it to find them again after restoring a snapshot
// in another process.
func (w *World) Bodies(dst []BodyPose) ([]BodyPose, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	for id := range w.data.Bodies.Live.All {
		dst = append(dst, w.bodyPose(id))
	}
	return dst, nil
}

func (w *World) bodyPose(id int32) BodyPose {
	pose := w.data.Bodies.States[id].Pose()
	return BodyPose{Body: w.bodyHandle(id), Pos: pose.Pos, Rot: pose.Rot, UserData: w.data.Bodies.Infos[id].UserData}
}

// SetUserData changes the number that events and queries report with a body.
func (w *World) SetUserData(b Body, data uint64) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.data.Bodies.Infos[id].UserData = data
	return nil
}

// Wake wakes a dynamic body and its island, and restarts its time at rest.
func (w *World) Wake(b Body) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.data.Wake(id)
	return nil
}

// IgnorePair stops two bodies from colliding with and sensing each other, or lets them again.
func (w *World) IgnorePair(a, b Body, ignore bool) error {
	x, err := w.lockBody(a)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	y, err := w.bodyIndex(b)
	if err != nil {
		return err
	}
	if x == y {
		return fmt.Errorf("physics: a body cannot be paired with itself: %w", ErrInvalid)
	}
	return w.data.SetIgnored(x, y, ignore)
}
