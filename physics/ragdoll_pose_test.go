package physics_test

import (
	"errors"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// bentPose returns the mannequin at a place, with each joint turned by a share of the way to a limit.
func (w testWorld) bentPose(joints []physics.Joint, place geom.Transform, share float32) []geom.Transform {
	pose := []geom.Transform{place}
	for i, bone := range mannequin[1:] {
		def := must(w.JointDef(joints[i+1]))
		turn := geom.AxisAngle(vec(1, 1, 0), def.Cone*share)
		if def.Kind == physics.JointHinge {
			turn = geom.AxisAngle(axisZ, (def.Limit.Min+def.Limit.Max)*share)
		}
		rot := def.FrameA.Rot.Mul(turn).Mul(def.FrameB.Rot.Conj())
		pose = append(pose, pose[bone.Parent].Mul(geom.Transform{Pos: def.FrameA.Pos.Sub(rot.Rotate(def.FrameB.Pos)), Rot: rot}))
	}
	return pose
}

func TestRagdollCarriesOnFromAnAnimation(t *testing.T) {
	w := newWorld(t, physics.Config{})
	bodies, joints := w.mannequin(physics.BodyDef{Filter: physics.Filter{Group: 1}})
	at := func(frame float32) []geom.Transform {
		return w.bentPose(joints, geom.Transform{Pos: vec(5+frame*0.05, 1, 0), Rot: geom.AxisAngle(vec(0, 1, 0), 1+frame*0.02)}, 0.3+frame*0.02)
	}
	before := must(w.Hash())
	bad := at(1)
	bad[3].Pos.X = 1e9
	for _, err := range []error{w.PoseRagdoll(bodies, at(0), bad, tick), w.PoseRagdoll(bodies, at(0), bad[:2], tick), w.PoseRagdoll(bodies, at(0), at(1), 0)} {
		if !errors.Is(err, physics.ErrInvalid) || must(w.Hash()) != before {
			t.Errorf("a bad call gives %v", err)
		}
	}
	w.ok(w.PoseRagdoll(bodies, at(0), at(1), tick))
	w.run(2)
	for i, want := range at(3) {
		s := w.state(bodies[i])
		w.nearVec("the end of a bone, two frames on", s.Pos.Add(s.Rot.Rotate(mannequin[i].To)), want.Apply(mannequin[i].To), 0.005)
	}
}

func TestRagdollIsDrivenToAPose(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	bodies, joints := w.mannequin(physics.BodyDef{Filter: physics.Filter{Group: 1}})
	doll, pose := must(physics.NewRagdoll(mannequin)), w.bentPose(joints, geom.Transform{Rot: geom.Identity()}, 0.6)
	w.ok(w.SetKind(bodies[0], physics.Kinematic))
	farthest := func() (way float32) {
		for i, b := range bodies {
			s := w.state(b)
			way = max(way, s.Pos.Add(s.Rot.Rotate(mannequin[i].To)).Sub(pose[i].Apply(mannequin[i].To)).Len())
		}
		return way
	}
	drive := func() {
		w.ok(w.DriveRagdoll(doll, joints, pose, 15, 1))
		w.ok(w.Step(tick))
	}
	for range 120 {
		drive()
	}
	w.under("the farthest bone from its pose", farthest(), 0.02)
	w.expectAsleep("a doll that holds a pose")
	if n := testing.AllocsPerRun(5, drive); n > 0 {
		t.Errorf("driving allocates %v times", n)
	}
	w.ok(w.RemoveJoint(joints[1]))
	w.ok(w.RemoveBody(bodies[1]))
	w.ok(w.DriveRagdoll(doll, joints, pose, 0, 0))
	w.run(30)
	if w.swing(joints[3]) > 0.4 {
		t.Errorf("a limp leg stays %v rad out", w.swing(joints[3]))
	}
}
