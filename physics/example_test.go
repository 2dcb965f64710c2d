package physics_test

import (
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func Example() {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	world, err := physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()

	slab, _ := physics.NewBox(geom.Vec3{X: 10, Y: 1, Z: 10})
	sphere, _ := physics.NewSphere(0.5)
	_, _ = world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: slab, Pos: geom.Vec3{Y: -1}})
	ball, _ := world.AddBody(physics.BodyDef{Shape: sphere, Pos: geom.Vec3{Y: 5.5}})

	var events []physics.Event
	for range 120 {
		if err := world.Step(1. / 60); err != nil {
			log.Fatal(err)
		}
		events, _ = world.Events(events[:0])
		for _, e := range events {
			if e.Kind == physics.EventHit {
				fmt.Printf("hit at %.0f m/s\n", e.Speed)
			}
		}
	}
	state, _ := world.State(ball)
	fmt.Printf("height %.2f, asleep: %v\n", state.Pos.Y, state.Asleep)
	// Output:
	// hit at 10 m/s
	// height 0.50, asleep: true
}
