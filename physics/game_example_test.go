package physics_test

import (
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func addGround(world *physics.World) {
	must(world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(geom.Vec3{X: 99, Y: 1, Z: 99})), Pos: geom.Vec3{Y: -1}}))
}

func ExampleWorld_AddCharacter() {
	var hero physics.Character
	world, end := play(2, func(world *physics.World) {
		addGround(world)
		must(world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(geom.Vec3{X: 2, Y: 0.3, Z: 2})), Pos: geom.Vec3{X: 4}}))
		hero = must(world.AddCharacter(physics.DefaultCharacter()))
		succeed(world.Walk(hero, geom.Vec3{X: 2}))
	})
	defer end()
	state := must(world.CharacterState(hero))
	fmt.Printf("%.1f m on and %.1f m up; on the ground: %v\n", state.Pos.X, state.Pos.Y, state.OnGround)
	// Output: 4.0 m on and 0.3 m up; on the ground: true
}

func ExampleWorld_AddVehicle() {
	var car physics.Vehicle
	world, end := play(3, func(world *physics.World) {
		addGround(world)
		chassis := must(world.AddBody(physics.BodyDef{Shape: must(physics.NewBox(geom.Vec3{X: 0.9, Y: 0.3, Z: 2.1})), Mass: 1300, Pos: geom.Vec3{Y: 0.6}}))
		car = must(world.AddVehicle(chassis, physics.DefaultCar()))
		succeed(world.Drive(car, physics.Controls{Throttle: 1}))
	})
	defer end()
	fmt.Printf("%.0f m/s\n", must(world.VehicleState(car)).Speed)
	// Output: 12 m/s
}

// A kick comes late, and is played at the tick at which it was meant.
func ExampleWorld_RewindTo() {
	world, end := play(0, func(*physics.World) {})
	defer end()
	ball := must(world.AddBody(physics.BodyDef{}))
	advance := func(from, to uint64) {
		for tick := from; tick < to; tick++ {
			succeed(world.Step(1. / 60))
			succeed(world.Record(tick + 1))
		}
	}
	succeed(world.SetHistory(64))
	advance(0, 60)

	succeed(world.RewindTo(30))
	succeed(world.AddImpulse(ball, geom.Vec3{X: 4}, geom.Vec3{}))
	advance(30, 60)
	fmt.Printf("%.1f m\n", must(world.State(ball)).Pos.X)
	// Output: 2.0 m
}

// A client that has the level takes the server's bodies, and finds one by its ID.
func ExampleWorld_Checkpoint() {
	server, endServer := play(0, addGround)
	defer endServer()
	client, endClient := play(0, addGround)
	defer endClient()
	id := must(server.AddBody(physics.BodyDef{Pos: geom.Vec3{Y: 5}})).ID()

	succeed(client.Rewind(must(server.Checkpoint(nil))))
	fmt.Println(must(client.State(must(client.BodyByID(id)))).Pos, must(client.Hash()) == must(server.Hash()))
	// Output: {0 5 0} true
}

func ExamplePast() {
	world, end := play(0, func(*physics.World) {})
	defer end()
	runner := must(world.AddBody(physics.BodyDef{Kind: physics.Kinematic, Shape: must(physics.NewSphere(0.2)), Vel: geom.Vec3{X: 6}}))
	past := must(physics.NewPast(61))
	for tick := range 60 {
		succeed(past.Record(world, float64(tick), []physics.Body{runner}))
		succeed(world.Step(1. / 60))
	}
	shot := physics.Ray{From: geom.Vec3{X: 2.05, Z: -9}, To: geom.Vec3{X: 2.05, Z: 9}}
	_, now, _ := world.CastRay(shot)
	_, then, _ := past.CastRay(20.5, shot)
	fmt.Println(now, then)
	// Output: false true
}

func ExampleDiff() {
	world, end := play(0, func(*physics.World) {})
	defer end()
	crate := must(world.AddBody(physics.BodyDef{}))
	before := must(world.Save(nil))
	succeed(world.SetVelocity(crate, geom.Vec3{Z: 3}, geom.Vec3{}))
	d := must(physics.Diff(before, must(world.Save(nil))))
	fmt.Println(d.Kind, d.ID == crate.ID(), d.Field, d.A, d.B)
	// Output: body true Vel.Z 0 3
}
