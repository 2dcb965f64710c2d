package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/joint"
)

// A pose of a ragdoll is one transform for each bone, which takes it from rest to its place in the world:
// the skinning transform of an animation, and the pose of the bone's body.

// PoseRagdoll hands an animation over to the bodies of a ragdoll. It teleports each to its place in now, with
// the velocity that took it there from before in dt seconds. On an error it changes nothing.
func (w *World) PoseRagdoll(bodies []Body, before, now []geom.Transform, dt float32) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if len(before) != len(bodies) || len(now) != len(bodies) {
		return fmt.Errorf("physics: poses of %d and %d bones are given for %d bodies: %w", len(before), len(now), len(bodies), ErrInvalid)
	} else if err := check.Range("dt", dt, check.MinDt, check.MaxDt); err != nil {
		return err
	}
	for i, b := range bodies {
		_, err := w.bodyIndex(b)
		if err := cmp.Or(err, w.checkPose(before[i]), w.checkPose(now[i])); err != nil {
			return fmt.Errorf("%w (in bone %d)", err, i)
		}
	}
	for i, b := range bodies {
		from, to, center := before[i], now[i], w.data.Bodies.States[b.index].LocalCenter
		from.Rot, to.Rot = from.Rot.Normalize(), to.Rot.Normalize()
		w.data.Teleport(b.index, to)
		w.data.SetVelocity(b.index, lanes.Row{
			Lin: to.Apply(center).Sub(from.Apply(center)).Scale(1 / dt),
			Ang: joint.RotationVector(to.Rot.Mul(from.Rot.Conj())).Scale(1 / dt),
		})
	}
	return nil
}

// DriveRagdoll gives each joint of a ragdoll a spring towards the pose, with a frequency and a damping ratio as
// in a JointSpring. Zero hertz lets the doll go limp. It can be called before every step, and on an error changes nothing.
//
// joints is as AddRagdoll wrote it. Only how each bone stands against its parent counts, so nothing holds the doll
// up: to carry it, make its first body kinematic. Zero and removed joints are passed over, and so are welds and locked axes.
func (w *World) DriveRagdoll(r *Ragdoll, joints []Joint, pose []geom.Transform, hertz, damping float32) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if n := r.Len(); n == 0 || len(joints) < n || len(pose) != n {
		return fmt.Errorf("physics: %d joints and a pose of %d bones are given for a ragdoll of %d: %w", len(joints), len(pose), n, ErrInvalid)
	} else if err := cmp.Or(check.Range("hertz", hertz, 0, joint.MaxHertz), check.Range("damping", damping, 0, joint.MaxDamping)); err != nil {
		return err
	}
	for i := range pose {
		if err := w.checkPose(pose[i]); err != nil {
			return fmt.Errorf("%w (in bone %d)", err, i)
		} else if joints[i] != (Joint{}) && joints[i].world != w.data.Tag {
			return fmt.Errorf("physics: the joint of bone %d is of another world: %w", i, ErrHandle)
		}
	}
	for i := range r.bones {
		id := joints[i].index
		if !w.data.Joints.Has(Body(joints[i]).inner()) || r.bones[i].parent < 0 {
			continue
		}
		a, b := pose[r.bones[i].parent], pose[i]
		a.Rot, b.Rot = a.Rot.Normalize(), b.Rot.Normalize()
		j, was := &w.data.Joints.All[id], w.data.Joints.Generals.Of(id).Axes()
		if def, axes := j.Aim(a, b, hertz, damping, was); def != j.Def() || axes != was {
			w.data.TouchJoint(id)
			w.data.TuneJoint(id, &def, &axes)
		}
	}
	return nil
}
