package physics

import (
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/joint"
)

// SetJointLimit replaces a joint's limit; nil removes it. Like the other SetJoint calls, it wakes
// the joint's bodies unless it changes nothing, so it can be called before every step.
func (w *World) SetJointLimit(j Joint, limit *JointLimit) error {
	return w.tuneJoint(j, func(d joint.Def) (joint.Def, error) {
		d.Limited, d.Limit = limit != nil, limit.inner()
		return d, nil
	})
}

// SetJointCone replaces the cone of a JointBall, in radians, by a round one; zero removes it.
func (w *World) SetJointCone(j Joint, cone float32) error { return w.SetJointEllipse(j, cone, 0) }

// SetJointEllipse replaces the Cone and ConeY of a JointBall.
func (w *World) SetJointEllipse(j Joint, cone, coneY float32) error {
	return w.tuneJoint(j, func(d joint.Def) (joint.Def, error) {
		d.Cone, d.ConeY = cone, coneY
		return d, nil
	})
}

// SetJointMotor replaces a joint's motor.
func (w *World) SetJointMotor(j Joint, motor JointMotor) error {
	return w.tuneJoint(j, func(d joint.Def) (joint.Def, error) {
		d.Motor = motor.inner()
		return d, nil
	})
}

// SetJointSpring replaces a joint's spring. Moving its target makes it a servo.
func (w *World) SetJointSpring(j Joint, spring JointSpring) error {
	return w.tuneJoint(j, func(d joint.Def) (joint.Def, error) {
		d.Spring = spring.inner()
		return d, check.Rotation("JointDef.Spring.Rot", spring.Rot)
	})
}

// SetJointBreak replaces the loads past which a joint breaks.
func (w *World) SetJointBreak(j Joint, loads JointBreak) error {
	return w.tuneJoint(j, func(d joint.Def) (joint.Def, error) {
		d.Break = loads.inner()
		return d, nil
	})
}

// tuneJoint applies an edit to a joint's definition. That is passed by value to keep it off the heap.
func (w *World) tuneJoint(handle Joint, edit func(joint.Def) (joint.Def, error)) error {
	id, err := w.lockJoint(handle)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	j := &w.data.Joints.All[id]
	def, err := edit(j.Def())
	if err == nil {
		err = checkJoint(&def)
	}
	if err != nil || def == j.Def() {
		return err
	}
	axes := w.data.Joints.Generals.Of(id).Axes()
	w.data.TuneJoint(id, &def, &axes)
	return nil
}
