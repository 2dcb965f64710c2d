package physics_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// refusesJoint checks that a call fails with a sentinel, names its cause, and changes nothing.
func (w testWorld) refusesJoint(want error, names string, call func() error) {
	w.t.Helper()
	before := must(w.Hash())
	if err := call(); !errors.Is(err, want) || !strings.Contains(err.Error(), names) {
		w.t.Errorf("got %v, want %v naming %q", err, want, names)
	}
	if must(w.Hash()) != before {
		w.t.Errorf("the refusal naming %q changed the world", names)
	}
}

// jointCalls returns the error of every call that takes a joint.
func jointCalls(w *physics.World, j physics.Joint) []error {
	_, stateErr := w.JointState(j)
	_, defErr := w.JointDef(j)
	return []error{
		stateErr, defErr, w.SetJointLimit(j, nil), w.SetJointCone(j, 1), w.SetJointMotor(j, physics.JointMotor{}),
		w.SetJointSpring(j, physics.JointSpring{}), w.SetJointBreak(j, physics.JointBreak{}), w.RemoveJoint(j),
	}
}

func TestStaleJointHandles(t *testing.T) {
	w, other := newWorld(t, physics.Config{}), newWorld(t, physics.Config{})
	a, b, c := w.anchor(), w.bob(vec(1, 0, 0)), w.bob(vec(2, 0, 0))
	removed, orphan := must(w.AddJoint(a, b, physics.JointDef{})), must(w.AddJoint(b, c, physics.JointDef{}))
	foreign := must(other.AddJoint(other.anchor(), other.bob(vec(0, 0, 0)), physics.JointDef{}))
	w.ok(w.RemoveJoint(removed))
	w.ok(w.RemoveBody(c))
	for range jointSteps(70000) {
		w.ok(w.RemoveJoint(must(w.AddJoint(a, b, physics.JointDef{}))))
	}
	live := must(w.AddJoint(a, b, physics.JointDef{}))

	before := must(w.Hash())
	for _, j := range []physics.Joint{{}, removed, orphan, foreign} {
		for i, err := range jointCalls(w.World, j) {
			if !errors.Is(err, physics.ErrHandle) {
				t.Errorf("call %d with %v gave %v", i, j, err)
			}
		}
	}
	if joints := must(w.Joints(nil)); must(w.Hash()) != before || len(joints) != 1 || joints[0] != live {
		t.Errorf("the world changed, and has the joints %v", joints)
	}
	for _, pair := range [][2]physics.Body{{a, c}, {c, a}, {{}, a}, {a, other.anchor()}} {
		w.refusesJoint(physics.ErrHandle, "body", func() error { _, err := w.AddJoint(pair[0], pair[1], physics.JointDef{}); return err })
	}
	w.refusesJoint(physics.ErrInvalid, "itself", func() error { _, err := w.AddJoint(b, b, physics.JointDef{}); return err })

	w.ok(w.Close())
	_, addErr := w.AddJoint(a, b, physics.JointDef{})
	_, listErr := w.Joints(nil)
	_, linesErr := w.DebugLines(physics.LineFilter{}, nil)
	for i, err := range append(jointCalls(w.World, live), addErr, listErr, linesErr, w.AddRagdoll(nil, physics.BodyDef{}, nil, nil)) {
		if !errors.Is(err, physics.ErrClosed) {
			t.Errorf("call %d after Close gave %v", i, err)
		}
	}
}

// spoilJointFloats sets each float under v to bad in turn, and calls try with its path, less any component.
func spoilJointFloats(v reflect.Value, path string, bad float64, try func(path string)) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Float32:
		defer v.SetFloat(v.Float())
		v.SetFloat(bad)
		try(path)
	case reflect.Struct:
		for i := range v.NumField() {
			name := "." + v.Type().Field(i).Name
			if len(name) == 2 {
				name = ""
			}
			spoilJointFloats(v.Field(i), path+name, bad, try)
		}
	}
}

func TestJointArgumentsThatAreNotFinite(t *testing.T) {
	w := newWorld(t, physics.Config{})
	a, b := w.anchor(), w.bob(vec(1, 0, 0))
	for kind := range physics.JointWeld {
		j := must(w.AddJoint(a, b, physics.JointDef{Kind: kind}))
		def := physics.JointDef{Kind: kind, InWorld: true, Limit: &physics.JointLimit{}}
		setters := map[string]func() error{
			"Limit":  func() error { return w.SetJointLimit(j, def.Limit) },
			"Cone":   func() error { return w.SetJointCone(j, def.Cone) },
			"Motor":  func() error { return w.SetJointMotor(j, def.Motor) },
			"Spring": func() error { return w.SetJointSpring(j, def.Spring) },
			"Break":  func() error { return w.SetJointBreak(j, def.Break) },
		}
		tried := 0
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			spoilJointFloats(reflect.ValueOf(&def), "JointDef", bad, func(path string) {
				tried++
				w.refusesJoint(physics.ErrNotFinite, path, func() error { _, err := w.AddJoint(a, b, def); return err })
				if set := setters[strings.Split(path, ".")[1]]; set != nil {
					w.refusesJoint(physics.ErrNotFinite, path, set)
				}
			})
		}
		if tried != 3*40 {
			t.Errorf("%d values were tried, want three for each of 40 floats", tried)
		}
	}
}

func TestJointArgumentsOutOfRange(t *testing.T) {
	type def = physics.JointDef
	w := newWorld(t, physics.Config{MaxJoints: 1})
	a, b := w.anchor(), w.bob(vec(1, 0, 0))
	for _, c := range []struct {
		names string
		def   def
	}{
		{"Kind", def{Kind: 9}},
		{"FrameB.Pos", def{FrameB: geom.Transform{Pos: vec(1e30, 0, 0)}}},
		{"Length", def{Kind: physics.JointDistance, Length: -1}},
		{"Length", def{Length: 1}},
		{"Cone", def{Cone: 45}},
		{"Cone", def{Kind: physics.JointHinge, Cone: 1}},
		{"Limit.Min", def{Limit: &physics.JointLimit{Min: 1}}},
		{"Limit.Max", def{Kind: physics.JointHinge, Limit: &physics.JointLimit{Max: 90}}},
		{"Limit.Max", def{Kind: physics.JointHinge, Limit: &physics.JointLimit{Min: -4, Max: 4}}},
		{"Limit.Min", def{Kind: physics.JointDistance, Limit: &physics.JointLimit{Min: -1}}},
		{"Weld", def{Kind: physics.JointWeld, Limit: &physics.JointLimit{}}},
		{"Weld", def{Kind: physics.JointWeld, Motor: physics.JointMotor{MaxForce: 1}}},
		{"Weld", def{Kind: physics.JointWeld, Spring: physics.JointSpring{Hertz: 1}}},
		{"Motor.MaxForce", def{Motor: physics.JointMotor{MaxForce: -1}}},
		{"Motor.Speed", def{Motor: physics.JointMotor{Speed: 1}}},
		{"Motor.AngVel", def{Kind: physics.JointHinge, Motor: physics.JointMotor{AngVel: axisZ}}},
		{"Spring.Hertz", def{Spring: physics.JointSpring{Hertz: -1}}},
		{"Spring.Damping", def{Spring: physics.JointSpring{Damping: -1}}},
		{"Spring.Target", def{Spring: physics.JointSpring{Target: 1}}},
		{"Spring.Rot", def{Kind: physics.JointSlider, Spring: physics.JointSpring{Rot: zToDown}}},
		{"Break.Force", def{Break: physics.JointBreak{Force: -1}}},
	} {
		w.refusesJoint(physics.ErrInvalid, c.names, func() error { _, err := w.AddJoint(a, b, c.def); return err })
	}
	must(w.AddJoint(a, b, def{}))
	w.refusesJoint(physics.ErrLimit, "MaxJoints", func() error { _, err := w.AddJoint(a, b, def{}); return err })
}

func TestJointFollowsChangesToItsBodies(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	a, b := w.anchor(), w.bob(vec(0, -1, 0))
	j := w.join(a, b, vec(0, 0, 0), physics.JointDef{Kind: physics.JointWeld})
	w.run(60)

	mass := must(w.Mass(b))
	mass.Total, mass.Center = 5, vec(0.5, 0, 0)
	w.ok(w.SetMass(b, mass))
	w.run(60)
	w.nearVec("the place after a change of mass", w.state(b).Pos, vec(0, -1, 0), 1e-3)
	w.nearVec("the torque", w.joint(j).Torque, vec(0, 0, 25), 0.05)

	w.ok(w.Teleport(a, geom.Transform{Pos: vec(0, 0.5, 0)}))
	w.run(60)
	w.nearVec("the place after the anchor moved", w.state(b).Pos, vec(0, -0.5, 0), 1e-3)

	w.ok(w.RemoveJoint(j))
	w.run(30)
	w.near("the height after the joint went", w.state(b).Pos.Y, -1.75, 0.02)
}

func TestJoinedBodiesCollideOnlyIfAsked(t *testing.T) {
	for collide, want := range map[bool]float32{true: 0.5, false: -1} {
		w := newWorld(t, physics.Config{Gravity: down})
		floor, box := w.floor(), w.stack(vec(0, 0.5, 0), 1)[0]
		w.join(floor, box, vec(0, 1, 0), physics.JointDef{
			Kind: physics.JointSlider, FrameA: geom.Transform{Rot: zToDown}, Limit: &physics.JointLimit{Max: 2}, Collide: collide,
		})
		w.run(60)
		w.near("the box's height", w.state(box).Pos.Y, want, 0.005)
	}
}

func TestJointCallsDoNotAllocate(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	a, b := w.anchor(), w.bob(vec(1, 0, 0))
	doll := must(physics.NewRagdoll(mannequin))
	limbs := make([]physics.Body, doll.Len())
	if n := testing.AllocsPerRun(50, func() {
		j := must(w.AddJoint(a, b, physics.JointDef{Limit: &physics.JointLimit{Max: 1}}))
		w.ok(w.AddRagdoll(doll, physics.BodyDef{Pos: vec(9, 0, 0)}, limbs, nil))
		w.ok(w.Step(tick))
		for _, err := range [...]error{
			w.SetJointLimit(j, &physics.JointLimit{Max: 2}), w.SetJointCone(j, 1), w.SetJointMotor(j, physics.JointMotor{MaxForce: 1}),
			w.SetJointSpring(j, physics.JointSpring{Hertz: w.joint(j).Force.Len()}), w.RemoveJoint(j),
		} {
			w.ok(err)
		}
		for _, limb := range limbs {
			w.ok(w.RemoveBody(limb))
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
