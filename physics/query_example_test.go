package physics_test

import (
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func ExampleWorld_CastRay() {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	world, err := physics.NewWorld(rt, physics.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	crate, err := physics.NewBox(geom.Vec3{X: 1, Y: 1, Z: 1})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := world.AddBody(physics.BodyDef{Shape: crate, Pos: geom.Vec3{X: 5}, UserData: 42}); err != nil {
		log.Fatal(err)
	}

	hit, ok, err := world.CastRay(physics.Ray{To: geom.Vec3{X: 10}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ok, hit.UserData, hit.Pos, hit.Fraction)
	// Output: true 42 {4 0 0} 0.4
}
