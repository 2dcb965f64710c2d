package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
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
	w.cancelTarget(id)
	w.place(id, geom.Transform{Pos: pose.Pos, Rot: pose.Rot.Normalize()})
	w.bodies.infos[id].aside = false
	w.disturb(id)
	return nil
}

func (w *World) checkPose(pose geom.Transform) error {
	return cmp.Or(w.checkPlace("the pose's Pos", pose.Pos), checkRotation("the pose's Rot", pose.Rot))
}

func (w *World) place(id int32, pose geom.Transform) {
	s := &w.bodies.states[id]
	s.Center, s.Rot = pose.Apply(s.LocalCenter), pose.Rot
}

// disturb follows a change to a body outside a step: it wakes the body and its neighbours,
// and has all its pairs looked at anew.
func (w *World) disturb(id int32) {
	w.wake(id)
	w.wakeAround(id)
	w.placeParts(id)
	w.reviewPairs(id)
}

// SetKind makes a body dynamic, static or kinematic. A static body loses its velocity.
func (w *World) SetKind(b Body, kind Kind) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	info, s := &w.bodies.infos[id], &w.bodies.states[id]
	if err := kind.check(); err != nil || kind == info.kind {
		return err
	}
	for p := info.firstPart; p != 0; p = w.parts.all[p].next {
		if err := w.shapes.at(w.parts.all[p].shape).checkKind(kind); err != nil {
			return err
		}
	}
	w.cancelTarget(id)
	w.setAwake(id, false)
	w.leaveParts(id)
	info.kind, s.Load, s.Rest = kind, lanes.Row{}, 0
	w.bodies.kinematic.Put(id, kind == Kinematic)
	w.derive(id)
	w.enterParts(id)
	w.setVelocity(id, s.Vel)
	if kind == Dynamic && !info.aside {
		w.setAwake(id, true)
	}
	w.disturb(id)
	return nil
}

// targetPhase says how far a kinematic body is with its target.
type targetPhase uint8

const (
	noTarget targetPhase = iota
	targetPending
	targetReached // it keeps the velocity that took it there until the next step begins
)

// SetTarget makes a kinematic body's origin travel to pose during the next step, pushing and
// carrying what it meets. Without another target it then stops.
func (w *World) SetTarget(b Body, pose geom.Transform) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	info := &w.bodies.infos[id]
	if info.kind != Kinematic || info.aside {
		return fmt.Errorf("physics: only a kinematic body within bounds can have a target: %w", ErrInvalid)
	}
	if err := w.checkPose(pose); err != nil {
		return err
	}
	info.target, info.goal = targetPending, geom.Transform{Pos: pose.Pos, Rot: pose.Rot.Normalize()}
	w.bodies.targets.Add(id)
	return nil
}

func (w *World) cancelTarget(id int32) {
	info := &w.bodies.infos[id]
	if info.target != noTarget {
		info.target, info.goal, w.bodies.states[id].Vel = noTarget, geom.Transform{}, lanes.Row{}
		w.bodies.targets.Remove(id)
	}
}

// aimAtTargets gives each body with a target the velocity that takes it there.
func (w *World) aimAtTargets(dt float32) {
	for id := range w.bodies.targets.All {
		s, info := &w.bodies.states[id], &w.bodies.infos[id]
		if info.target == targetReached {
			w.cancelTarget(id)
			continue
		}
		var spin geom.Vec3
		if turn := info.goal.Rot.Mul(s.Rot.Conj()); info.goal.Rot != s.Rot {
			axis := geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}
			if turn.W < 0 {
				axis, turn.W = axis.Neg(), -turn.W
			}
			spin = axis.Normalize().Scale(2 * geom.Atan2(axis.Len(), turn.W) / dt)
		}
		w.setVelocity(id, lanes.Row{Lin: info.goal.Apply(s.LocalCenter).Sub(s.Center).Scale(1 / dt), Ang: spin})
		w.wake(id)
		s.BoundsMargin = 0 // arriving moves it a little further than the solver reports
	}
}

// reachTargets puts the bodies exactly where the solver has nearly taken them.
func (w *World) reachTargets() {
	for id := range w.bodies.targets.All {
		info := &w.bodies.infos[id]
		w.place(id, info.goal)
		info.target, info.goal = targetReached, geom.Transform{}
	}
}
