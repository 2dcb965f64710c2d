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
