package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/state"
)

// Teleport puts a body's origin at pose, without meeting anything on the way, and keeps its
// velocity. It wakes the body and what it touched, and brings back a body that was set aside.
func (w *World) Teleport(b Body, pose geom.Transform) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := w.checkPose(pose); err != nil {
		return err
	}
	w.data.Teleport(id, geom.Transform{Pos: pose.Pos, Rot: pose.Rot.Normalize()})
	return nil
}

func (w *World) checkPose(pose geom.Transform) error {
	return cmp.Or(w.checkPlace("the pose's Pos", pose.Pos), check.Rotation("the pose's Rot", pose.Rot))
}

// SetKind makes a body dynamic, static or kinematic. A static body loses its velocity.
func (w *World) SetKind(b Body, kind Kind) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	inner := state.Kind(kind)
	if err := inner.Check(); err != nil || inner == w.data.Bodies.Infos[id].Kind {
		return err
	}
	for _, part := range w.data.PartsOf(id) {
		if err := inner.CheckShape(w.data.ShapeOf(part)); err != nil {
			return err
		}
	}
	w.data.SetKind(id, inner)
	return nil
}

// SetTarget makes a kinematic body's origin travel to pose during the next step, pushing and
// carrying what it meets. Without another target it then stops.
func (w *World) SetTarget(b Body, pose geom.Transform) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if info := &w.data.Bodies.Infos[id]; info.Kind != state.Kinematic || info.OutOfBounds {
		return fmt.Errorf("physics: only a kinematic body within bounds can have a target: %w", ErrInvalid)
	}
	if err := w.checkPose(pose); err != nil {
		return err
	}
	w.data.Bodies.SetTarget(id, geom.Transform{Pos: pose.Pos, Rot: pose.Rot.Normalize()})
	return nil
}

// Disable takes a body out of the simulation and out of queries, as if it were removed, but keeps it with its
// handle, parts and joints. It loses its velocity, and can be teleported and changed meanwhile.
func (w *World) Disable(b Body) error { return setDisabled(w, b, true) }

// Enable brings a disabled body back where it is, at rest and awake.
func (w *World) Enable(b Body) error { return setDisabled(w, b, false) }

func setDisabled(w *World, b Body, disabled bool) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.data.SetDisabled(id, disabled)
	return nil
}
