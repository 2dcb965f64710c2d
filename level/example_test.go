package level_test

import (
	"fmt"
	"testing/fstest"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/level"
	"github.com/slate/slate/physics"
)

func Example() {
	rt := must(slate.New(slate.Config{}))
	defer rt.Close()
	world := must(physics.NewWorld(rt, physics.Config{}))
	defer world.Close()

	files := fstest.MapFS{"tile.obj": {Data: []byte("o floor\nv 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\nf 1 2 3 4\n")}}
	tile := must(level.OpenFS(files, "tile.obj")) // or level.Open("tile.glb")
	upstairs := must(tile.Add(world, level.Placement{Pos: geom.Vec3{Y: 3}}))
	defer upstairs.Remove()

	floor, _ := upstairs.Find("floor")
	fmt.Println(tile.Triangles, "triangles at", must(world.State(floor)).Pos.Y, "m")
	// Output: 2 triangles at 3 m
}
