// Drive takes the default car up to speed over rolling terrain, through a bend, and to a stop.
package main

import (
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	rt := must(slate.New(slate.Config{}))
	defer rt.Close()
	world := must(physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}}))
	defer world.Close()

	hills := physics.HeightField{Columns: 201, Cell: 4}
	for n := range 201 * 201 {
		height, _ := geom.SinCos(float32(n/201-100) / 6)
		hills.Heights = append(hills.Heights, height)
	}
	tarmac := physics.Material{Friction: 0.9}
	must(world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHeightField(hills)), Pos: geom.Vec3{X: -400, Z: -400}, Material: &tarmac}))

	chassis := must(world.AddBody(physics.BodyDef{Shape: must(physics.NewBox(geom.Vec3{X: 0.9, Y: 0.3, Z: 2.1})), Mass: 1300, Pos: geom.Vec3{Y: 0.7}}))
	car := must(world.AddVehicle(chassis, physics.DefaultCar()))

	var wheels []physics.WheelState
	for _, leg := range []struct {
		name     string
		seconds  int
		controls physics.Controls
	}{
		{"full throttle", 7, physics.Controls{Throttle: 1}},
		{"a right-hand bend", 4, physics.Controls{Throttle: 0.3, Steer: 0.08}},
		{"braking", 7, physics.Controls{Brake: 1}},
	} {
		check(world.Drive(car, leg.controls))
		for range 60 * leg.seconds {
			check(world.Step(1. / 60))
		}
		state := must(world.VehicleState(car))
		wheels = must(world.Wheels(car, wheels[:0]))
		fmt.Printf("after %s: %.0f km/h in gear %d at %.0f rpm; the front wheels bear %.0f and %.0f N\n",
			leg.name, state.Speed*3.6, state.Gear, state.RPM, wheels[0].Load, wheels[1].Load)
	}
	fmt.Println("asleep:", must(world.State(chassis)).Asleep)
}
