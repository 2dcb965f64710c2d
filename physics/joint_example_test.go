package physics_test

import (
	"fmt"
	"log"
	"math"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A motor opens a door of 40 kg as far as its stop.
func ExampleWorld_AddJoint() {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	world, _ := physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}})
	defer world.Close()

	panel, _ := physics.NewBox(geom.Vec3{X: 0.5, Y: 1, Z: 0.02})
	post, _ := world.AddBody(physics.BodyDef{Kind: physics.Static})
	door, _ := world.AddBody(physics.BodyDef{Shape: panel, Pos: geom.Vec3{X: 0.5}, Mass: 40})

	upright := geom.Transform{Rot: geom.Arc(geom.Vec3{Z: 1}, geom.Vec3{Y: 1})}
	hinge, err := world.AddJoint(post, door, physics.JointDef{
		Kind: physics.JointHinge, FrameA: upright, FrameB: upright, InWorld: true,
		Limit: &physics.JointLimit{Max: math.Pi / 2},
		Motor: physics.JointMotor{MaxForce: 50, Speed: 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	for range 180 {
		if err := world.Step(1. / 60); err != nil {
			log.Fatal(err)
		}
	}
	state, _ := world.JointState(hinge)
	fmt.Printf("open by %.0f°, bearing %.0f N\n", state.Position*180/math.Pi, state.Force.Y)
	// Output: open by 90°, bearing 400 N
}

// A body's pose takes the points of its bone from rest to where they are.
func ExampleWorld_AddRagdoll() {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	world, _ := physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}})
	defer world.Close()

	elbow, hand := geom.Vec3{X: 0.3}, geom.Vec3{X: 0.6}
	arm, err := physics.NewRagdoll([]physics.RagdollBone{
		{Parent: -1, To: elbow, Radius: 0.05},
		{Parent: 0, From: elbow, To: hand, Radius: 0.04, Joint: physics.JointDef{Cone: math.Pi / 6}},
	})
	if err != nil {
		log.Fatal(err)
	}
	bodies := make([]physics.Body, arm.Len())
	if err := world.AddRagdoll(arm, physics.BodyDef{Pos: geom.Vec3{Y: 2}}, bodies, nil); err != nil {
		log.Fatal(err)
	}
	_ = world.SetKind(bodies[0], physics.Static)
	for range 60 {
		if err := world.Step(1. / 60); err != nil {
			log.Fatal(err)
		}
	}
	forearm, _ := world.State(bodies[1])
	fmt.Printf("the hand hangs at y = %.2f\n", geom.Transform{Pos: forearm.Pos, Rot: forearm.Rot}.Apply(hand).Y)
	// Output: the hand hangs at y = 1.85
}

// jointExampleWorld returns a world with gravity, and a function that ends it.
func jointExampleWorld() (*physics.World, func()) {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	world, err := physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}})
	if err != nil {
		log.Fatal(err)
	}
	return world, func() { world.Close(); rt.Close() }
}

// A screw top rises as far as its limit, and turns meanwhile.
func ExampleJointAxes() {
	world, end := jointExampleWorld()
	defer end()
	base, _ := world.AddBody(physics.BodyDef{Kind: physics.Static})
	top, _ := world.AddBody(physics.BodyDef{Mass: 1})
	joint, err := world.AddJoint(base, top, physics.JointDef{Kind: physics.JointSixAxis, Axes: &physics.JointAxes{
		physics.AlongY: {Limit: &physics.JointLimit{Max: 0.3}, Motor: physics.JointMotor{MaxForce: 50, Speed: 1}},
		physics.AboutY: {Spring: physics.JointSpring{Hertz: 3, Damping: 1, Target: 0.5}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	for range 60 {
		world.Step(1. / 60)
	}
	state, _ := world.JointState(joint)
	fmt.Printf("up %.2f m, turned by %.2f rad\n", state.Travel.Y, state.Angles.Y)
	// Output: up 0.30 m, turned by 0.50 rad
}

// A pinion with a motor drives a wheel three times its size.
func ExampleWorld_AddJoint_gear() {
	world, end := jointExampleWorld()
	defer end()
	frame, _ := world.AddBody(physics.BodyDef{Kind: physics.Static})
	pinion, _ := world.AddBody(physics.BodyDef{Mass: 1})
	wheel, _ := world.AddBody(physics.BodyDef{Mass: 9, Pos: geom.Vec3{X: 0.4}})
	world.AddJoint(frame, pinion, physics.JointDef{Kind: physics.JointHinge, Motor: physics.JointMotor{MaxForce: 100, Speed: 6}})
	world.AddJoint(frame, wheel, physics.JointDef{Kind: physics.JointHinge, FrameA: geom.Transform{Pos: geom.Vec3{X: 0.4}}})
	if _, err := world.AddJoint(pinion, wheel, physics.JointDef{Kind: physics.JointGear, Ratio: -1. / 3}); err != nil {
		log.Fatal(err)
	}
	for range 60 {
		world.Step(1. / 60)
	}
	state, _ := world.State(wheel)
	fmt.Printf("%.1f rad/s\n", state.AngVel.Z)
	// Output: -2.0 rad/s
}

// A pinion steers a rack in a car that is moving and turning.
func ExampleWorld_AddJoint_rack() {
	world, end := jointExampleWorld()
	defer end()
	alongX := geom.Transform{Rot: geom.Arc(geom.Vec3{Z: 1}, geom.Vec3{X: 1})}
	car, _ := world.AddBody(physics.BodyDef{Kind: physics.Kinematic, Vel: geom.Vec3{X: 1}, AngVel: geom.Vec3{Y: 0.5}})
	pinion, _ := world.AddBody(physics.BodyDef{})
	rack, _ := world.AddBody(physics.BodyDef{})
	world.AddJoint(car, pinion, physics.JointDef{Kind: physics.JointHinge, Motor: physics.JointMotor{MaxForce: 100, Speed: 2}})
	guide, _ := world.AddJoint(car, rack, physics.JointDef{Kind: physics.JointSlider, FrameA: alongX, FrameB: alongX})
	if _, err := world.AddJoint(pinion, rack, physics.JointDef{Kind: physics.JointRack, FrameB: alongX, Ratio: 0.05, Carried: true}); err != nil {
		log.Fatal(err)
	}
	for range 60 {
		world.Step(1. / 60)
	}
	state, _ := world.JointState(guide)
	fmt.Printf("%.2f m\n", state.Position)
	// Output: 0.10 m
}

// A weight of 3 kg lifts one of 1 kg.
func ExampleWorld_AddJoint_pulley() {
	world, end := jointExampleWorld()
	defer end()
	heavy, _ := world.AddBody(physics.BodyDef{Mass: 3})
	light, _ := world.AddBody(physics.BodyDef{Mass: 1, Pos: geom.Vec3{X: 1}})
	rope, err := world.AddJoint(heavy, light, physics.JointDef{Kind: physics.JointPulley, OverA: geom.Vec3{Y: 5}, OverB: geom.Vec3{X: 1, Y: 5}})
	if err != nil {
		log.Fatal(err)
	}
	for range 30 {
		world.Step(1. / 60)
	}
	state, _ := world.JointState(rope)
	fmt.Printf("a tension of %.0f N\n", state.Force.Y)
	// Output: a tension of 15 N
}

// An arm takes over from an animation, and then holds its elbow bent.
func ExampleWorld_DriveRagdoll() {
	world, end := jointExampleWorld()
	defer end()
	elbow, hand := geom.Vec3{X: 0.3}, geom.Vec3{X: 0.6}
	arm, _ := physics.NewRagdoll([]physics.RagdollBone{
		{Parent: -1, To: elbow, Radius: 0.05},
		{Parent: 0, From: elbow, To: hand, Radius: 0.04, Joint: physics.JointDef{Cone: 2, ConeY: 1.8}},
	})
	bodies, joints := make([]physics.Body, 2), make([]physics.Joint, 2)
	if err := world.AddRagdoll(arm, physics.BodyDef{}, bodies, joints); err != nil {
		log.Fatal(err)
	}
	bent := func(angle float32) []geom.Transform {
		rot := geom.AxisAngle(geom.Vec3{Z: 1}, angle)
		return []geom.Transform{{}, {Pos: elbow.Sub(rot.Rotate(elbow)), Rot: rot}}
	}
	world.SetKind(bodies[0], physics.Kinematic)
	if err := world.PoseRagdoll(bodies, bent(0), bent(0.05), 1./60); err != nil {
		log.Fatal(err)
	}
	for range 60 {
		if err := world.DriveRagdoll(arm, joints, bent(math.Pi/2), 10, 1); err != nil {
			log.Fatal(err)
		}
		world.Step(1. / 60)
	}
	state, _ := world.State(bodies[1])
	fmt.Printf("the hand is %.2f m up\n", state.Pos.Add(state.Rot.Rotate(hand)).Y)
	// Output: the hand is 0.30 m up
}
