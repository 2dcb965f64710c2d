package record_test

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/record"
)

func Example() {
	rt, _ := slate.New(slate.Config{})
	defer rt.Close()
	world, _ := physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}})
	defer world.Close()
	ball, _ := physics.NewSphere(0.5)
	world.AddBody(physics.BodyDef{Shape: ball})

	const dt = 1. / 60
	recorder := record.New(record.Scene{Title: "fall", World: world})
	err := recorder.Frame(dt)
	for range 60 {
		err = cmp.Or(err, world.Step(dt), recorder.Frame(dt))
	}
	var file bytes.Buffer
	err = cmp.Or(err, recorder.WriteGLB(&file))
	fmt.Printf("%.4s %v\n", &file, err)
	// Output: glTF <nil>
}
