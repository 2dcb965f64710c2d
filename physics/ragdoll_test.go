package physics_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// mannequin has a trunk, a head, two arms, and two legs with knees. Its thighs overlap.
var mannequin = func() []physics.RagdollBone {
	loose := physics.JointDef{Cone: 0.8, Limit: &physics.JointLimit{Min: -0.3, Max: 0.3}, Motor: physics.JointMotor{MaxForce: 3}}
	bones := []physics.RagdollBone{
		{Parent: -1, From: vec(0, 1.05, 0), To: vec(0, 1.4, 0), Radius: 0.14},
		{Parent: 0, From: vec(0, 1.6, 0), To: vec(0, 1.68, 0), Radius: 0.1, Joint: loose},
	}
	for _, side := range []float32{-1, 1} {
		knee := physics.JointDef{
			Kind: physics.JointHinge, Limit: &physics.JointLimit{Max: 2}, Motor: loose.Motor,
			FrameA: geom.Transform{Pos: vec(0.08*side, 0.52, 0), Rot: geom.Arc(axisZ, vec(1, 0, 0))},
		}
		bones = append(bones,
			physics.RagdollBone{Parent: 0, From: vec(0.22*side, 1.42, 0), To: vec(0.7*side, 1.42, 0), Radius: 0.05, Joint: loose},
			physics.RagdollBone{Parent: 0, From: vec(0.08*side, 0.9, 0), To: vec(0.08*side, 0.56, 0), Radius: 0.09, Joint: loose},
			physics.RagdollBone{Parent: len(bones) + 1, From: vec(0.08*side, 0.36, 0), To: vec(0.08*side, 0.06, 0), Radius: 0.06, Joint: knee})
	}
	return bones
}()

func (w testWorld) mannequin(def physics.BodyDef) ([]physics.Body, []physics.Joint) {
	w.t.Helper()
	doll := must(physics.NewRagdoll(mannequin))
	bodies, joints := make([]physics.Body, doll.Len()), make([]physics.Joint, doll.Len())
	w.ok(w.AddRagdoll(doll, def, bodies, joints))
	return bodies, joints
}

func TestRagdollStartsAsOneRigidBody(t *testing.T) {
	w := newWorld(t, physics.Config{})
	def := physics.BodyDef{Pos: vec(1, 2, 3), Rot: geom.AxisAngle(vec(1, 1, 0), 1), Vel: vec(2, 0, 0), AngVel: vec(0, 1, 0), Mass: 70, UserData: 5}
	bodies, joints := w.mannequin(def)
	var total float32
	var momentum geom.Vec3
	for i, b := range bodies {
		s, m := w.state(b), must(w.Mass(b))
		total, momentum = total+m.Total, momentum.AddScaled(s.Vel, m.Total)
		w.nearVec("a body's origin", s.Pos, def.Pos, 1e-5)
		if i > 0 && (w.joint(joints[i]).A != bodies[mannequin[i].Parent] || w.joint(joints[i]).B != b) || s.UserData != 5 {
			t.Errorf("bone %d has the state %+v and the joint %v", i, s, joints[i])
		}
	}
	w.near("the mass", total, 70, 1e-3)
	w.nearVec("the momentum", momentum, vec(140, 0, 0), 1e-2)
	w.nearVec("the neck's pivot", w.joint(joints[1]).FrameB.Pos, def.Pos.Add(def.Rot.Rotate(mannequin[1].From)), 1e-5)

	// If the thighs collided, they would part.
	if events := w.run(30); len(events) > 0 || joints[0] != (physics.Joint{}) {
		t.Errorf("the events are %+v, and the root's joint is %v", events, joints[0])
	}
	w.nearVec("a shin's origin", w.state(bodies[4]).Pos, w.state(bodies[0]).Pos, 2e-3)
}

func TestRagdollFallsWithinItsLimitsAndSleeps(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	bodies, joints := w.mannequin(physics.BodyDef{Pos: vec(0, 3, 0), Rot: geom.AxisAngle(vec(1, 0, 0.5), 0.6), AngVel: vec(1, 2, 0)})
	stretched := 0
	for step := 0; !w.state(bodies[0]).Asleep; step++ {
		if w.run(1); step == 400 {
			t.Fatal("it never sleeps")
		}
		var widest float32
		for _, j := range joints[1:] {
			widest = max(widest, w.gap(j))
		}
		if w.near("a gap on the way", widest, 0, 0.06); widest > 0.03 {
			stretched++
		}
	}
	if stretched > 3 {
		t.Errorf("a gap was over 3 cm for %d steps", stretched)
	}
	for i, j := range joints[1:] {
		s, def := w.joint(j), mannequin[i+1].Joint
		w.near("a gap", w.gap(j), 0, 1e-3)
		w.near("an angle", s.Position, (def.Limit.Min+def.Limit.Max)/2, (def.Limit.Max-def.Limit.Min)/2+degree)
		w.near("a swing", float32(math.Acos(float64(min(s.FrameA.Rot.Rotate(axisZ).Dot(s.FrameB.Rot.Rotate(axisZ)), 1)))), 0, def.Cone+degree)
		w.near("a pivot's height", s.FrameB.Pos.Y, 0.3, 0.26)
	}
}

func TestRagdollMisuse(t *testing.T) {
	root, nan := mannequin[0], float32(math.NaN())
	for _, c := range []struct {
		want  error
		names string
		bones []physics.RagdollBone
	}{
		{physics.ErrInvalid, "0 bones", nil},
		{physics.ErrInvalid, "2000 bones", make([]physics.RagdollBone, 2000)},
		{physics.ErrInvalid, "Parent", []physics.RagdollBone{{Radius: 1}}},
		{physics.ErrInvalid, "bone 1", []physics.RagdollBone{root, {Radius: -1}}},
		{physics.ErrNotFinite, "bone 1", []physics.RagdollBone{root, {Radius: 1, To: vec(nan, 0, 0)}}},
		{physics.ErrNotFinite, "Cone", []physics.RagdollBone{root, {Radius: 1, Joint: physics.JointDef{Cone: nan}}}},
		{physics.ErrInvalid, "Hinge", []physics.RagdollBone{root, {Radius: 1, Joint: physics.JointDef{Kind: physics.JointHinge}}}},
	} {
		if _, err := physics.NewRagdoll(c.bones); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.names) {
			t.Errorf("got %v, want %v naming %q", err, c.want, c.names)
		}
	}

	doll := must(physics.NewRagdoll(mannequin))
	bodies := make([]physics.Body, doll.Len())
	w := newWorld(t, physics.Config{})
	add := func(doll *physics.Ragdoll, def physics.BodyDef, bodies []physics.Body, joints []physics.Joint) func() error {
		return func() error { return w.AddRagdoll(doll, def, bodies, joints) }
	}
	w.refusesJoint(physics.ErrInvalid, "NewRagdoll", add(nil, physics.BodyDef{}, bodies, nil))
	w.refusesJoint(physics.ErrInvalid, "NewRagdoll", add(new(physics.Ragdoll), physics.BodyDef{}, bodies, nil))
	w.refusesJoint(physics.ErrInvalid, "too few", add(doll, physics.BodyDef{}, bodies[1:], nil))
	w.refusesJoint(physics.ErrInvalid, "too few", add(doll, physics.BodyDef{}, bodies, []physics.Joint{}))
	w.refusesJoint(physics.ErrInvalid, "Shape", add(doll, physics.BodyDef{Shape: ball(1)}, bodies, nil))
	w.refusesJoint(physics.ErrNotFinite, "Mass", add(doll, physics.BodyDef{Mass: nan}, bodies, nil))
	w.refusesJoint(physics.ErrInvalid, "Friction", add(doll, physics.BodyDef{Material: &physics.Material{Friction: -1}}, bodies, nil))
	w.refusesJoint(physics.ErrInvalid, "Vel", add(doll, physics.BodyDef{Vel: vec(1990, 0, 0), AngVel: vec(0, 0, 50)}, bodies, nil))
	w = newWorld(t, physics.Config{MaxBodies: 7})
	w.refusesJoint(physics.ErrLimit, "MaxBodies", add(doll, physics.BodyDef{}, bodies, nil))
	w = newWorld(t, physics.Config{MaxJoints: 6})
	w.refusesJoint(physics.ErrLimit, "MaxJoints", add(doll, physics.BodyDef{}, bodies, nil))
}
