package physics_test

import (
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// play makes a world with gravity, lets build fill it, steps it for some seconds, and returns it with a function that ends it.
func play(seconds int, build func(*physics.World)) (*physics.World, func()) {
	rt := must(slate.New(slate.Config{}))
	world := must(physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}, HitSpeed: 1}))
	build(world)
	for range 60 * seconds {
		succeed(world.Step(1. / 60))
	}
	return world, func() { world.Close(); rt.Close() }
}

func succeed(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleNewHeightField() {
	field := must(physics.NewHeightField(physics.HeightField{
		Heights: []float32{0, 0, 2, 0, 0, 2}, Columns: 3, Cell: 1,
		Materials: []physics.Material{{Friction: 0.9}, {Friction: 0.1}}, CellMaterials: []uint8{0, 1},
	}))
	hit, _, _ := field.CastRay(geom.Transform{}, physics.Ray{From: geom.Vec3{X: 1.5, Y: 5, Z: 0.25}, To: geom.Vec3{X: 1.5, Z: 0.25}})
	material, _ := field.Material(hit.Material)
	fmt.Printf("height %.1f, friction %.1f\n", hit.Pos.Y, material.Friction)
	// Output: height 1.0, friction 0.1
}

func ExampleWorld_EditHeightField() {
	var crate physics.Body
	world, end := play(2, func(world *physics.World) {
		field := must(physics.NewHeightField(physics.HeightField{Heights: make([]float32, 64), Columns: 8, Cell: 2}))
		ground := must(world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: field}))
		crate = must(world.AddBody(physics.BodyDef{Shape: must(physics.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})), Pos: geom.Vec3{X: 7, Y: 0.5, Z: 7}}))
		must(world.EditHeightField(ground, 0, physics.HeightRegion{Column: 3, Row: 3, Columns: 2, Rows: 2, Heights: []float32{-2, -2, -2, -2}}))
	})
	defer end()
	fmt.Printf("%.1f\n", must(world.State(crate)).Pos.Y)
	// Output: -1.5
}

func ExampleNewMeshFrom() {
	sheet := must(physics.NewMeshFrom(physics.MeshDef{Vertices: []geom.Vec3{{}, {Z: 9}, {X: 9}}, Triangles: [][3]uint32{{0, 1, 2}}, TwoSided: true}))
	hit, ok, _ := sheet.CastRay(geom.Transform{}, physics.Ray{From: geom.Vec3{X: 1, Y: -1, Z: 1}, To: geom.Vec3{X: 1, Y: 1, Z: 1}})
	fmt.Println(ok, hit.Normal.Y)
	// Output: true -1
}

func ExampleNewCylinder() {
	info := must(physics.NewCylinder(0.5, 0.3)).Info()
	fmt.Printf("%v of %.3f m³, up to %v\n", info.Kind, info.Volume, info.Bounds.Max)
	// Output: Cylinder of 0.283 m³, up to {0.3 0.5 0.3}
}

func ExampleShape_Scaled() {
	ramp := must(physics.NewMesh([]geom.Vec3{{}, {Z: 1}, {X: 1, Y: 1}}, [][3]uint32{{0, 1, 2}}))
	fmt.Println(must(ramp.Scaled(geom.Vec3{X: -4, Y: 1, Z: 2})).Info().Bounds.Min.X)
	// Output: -4
}

func ExampleLoadShape() {
	built := must(physics.NewHull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}}))
	loaded := must(physics.LoadShape(must(built.MarshalBinary())))
	fmt.Println(loaded.Info().Kind, len(loaded.Geometry().Triangles))
	// Output: Hull 4
}

func ExampleWorld_AddPart() {
	world, end := play(0, func(*physics.World) {})
	defer end()
	block := must(physics.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}))
	ship := must(world.AddBody(physics.BodyDef{Shape: block}))
	wing := must(world.AddPart(ship, physics.Part{Shape: block, Pos: geom.Vec3{X: 1}}))
	fmt.Println(wing, must(world.Mass(ship)).Total)
	succeed(world.RemovePart(ship, 0))
	fmt.Println(must(world.Parts(ship, nil))[0].Number, must(world.Mass(ship)).Total)
	// Output:
	// 1 2000
	// 1 1000
}

func ExampleWorld_Disable() {
	var pool []physics.Body
	world, end := play(1, func(world *physics.World) {
		shell := physics.BodyDef{Shape: must(physics.NewSphere(0.1))}
		pool = must(world.AddBodies([]physics.BodyDef{shell, shell}, nil))
		succeed(world.Disable(pool[1]))
	})
	defer end()
	fmt.Printf("%.0f %.0f\n", must(world.State(pool[0])).Pos.Y, must(world.State(pool[1])).Pos.Y)
	// Output: -5 0
}

func ExampleWorld_ShiftOrigin() {
	world, end := play(0, func(*physics.World) {})
	defer end()
	ship := must(world.AddBody(physics.BodyDef{Pos: geom.Vec3{X: 8001}}))
	succeed(world.ShiftOrigin(geom.Vec3{X: 8000}))
	fmt.Println(must(world.State(ship)).Pos)
	// Output: {1 0 0}
}

func ExampleMaterial_conveyor() {
	var crate physics.Body
	world, end := play(1, func(world *physics.World) {
		belt := physics.Material{Friction: 0.8, FrictionCombine: physics.CombineMax, SurfaceVelocity: geom.Vec3{X: 2}}
		must(world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(geom.Vec3{X: 9, Y: 0.5, Z: 1})), Material: &belt}))
		crate = must(world.AddBody(physics.BodyDef{Shape: must(physics.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})), Pos: geom.Vec3{Y: 1}}))
	})
	defer end()
	fmt.Printf("%.1f m/s\n", must(world.State(crate)).Vel.X)
	// Output: 2.0 m/s
}

func ExamplePart_oneWay() {
	var jumper physics.Body
	world, end := play(0, func(world *physics.World) {
		platform := physics.Part{Shape: must(physics.NewBox(geom.Vec3{X: 2, Y: 0.1, Z: 2})), OneWay: true}
		must(world.AddBody(physics.BodyDef{Kind: physics.Static, Parts: []physics.Part{platform}, Pos: geom.Vec3{Y: 2}}))
		jumper = must(world.AddBody(physics.BodyDef{Shape: must(physics.NewSphere(0.4)), Vel: geom.Vec3{Y: 9}, Mass: 10}))
	})
	defer end()
	for range 120 {
		succeed(world.Step(1. / 60))
		for _, e := range must(world.Events(nil)) {
			if e.Kind == physics.EventHit {
				fmt.Printf("it lands at %.1f m, with some %.0f0 N·s\n", must(world.State(jumper)).Pos.Y, e.Impulse/10)
			}
		}
	}
	// Output: it lands at 2.5 m, with some 60 N·s
}

func ExampleWater() {
	var raft physics.Body
	world, end := play(10, func(world *physics.World) {
		lake := physics.Part{Shape: must(physics.NewBox(geom.Vec3{X: 50, Y: 5, Z: 50})), Water: &physics.Water{}}
		must(world.AddBody(physics.BodyDef{Kind: physics.Static, Parts: []physics.Part{lake}, Pos: geom.Vec3{Y: -5}}))
		raft = must(world.AddBody(physics.BodyDef{Shape: must(physics.NewBox(geom.Vec3{X: 2, Y: 0.5, Z: 2})), Material: physics.DefaultMaterial().WithDensity(300)}))
	})
	defer end()
	fmt.Printf("%.1f m under\n", 0.5-must(world.State(raft)).Pos.Y)
	// Output: 0.3 m under
}

func ExampleWorld_Explode() {
	world, end := play(0, func(*physics.World) {})
	defer end()
	crate := must(world.AddBody(physics.BodyDef{Shape: must(physics.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})), Pos: geom.Vec3{X: 2.5}, Mass: 20}))
	succeed(world.Explode(physics.Explosion{Radius: 4, Impulse: 400, Shielded: true}))
	fmt.Printf("%.0f m/s\n", must(world.State(crate)).Vel.X)
	// Output: 10 m/s
}

func ExampleWorld_Penetrations() {
	world, end := play(0, func(world *physics.World) {
		must(world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(geom.Vec3{X: 5, Y: 1, Z: 5}))}))
	})
	defer end()
	way := must(world.Penetrations(physics.Volume{Shape: must(physics.NewSphere(0.5)), Pos: geom.Vec3{Y: 1.25}}, nil))[0]
	fmt.Println(way.Normal.Y, way.Distance)
	nearest, _, _ := world.Nearest(geom.Vec3{X: 8}, 10, physics.QueryFilter{})
	fmt.Println(nearest.Distance, len(must(world.PartsAt(geom.Vec3{X: 4}, physics.QueryFilter{}, nil))))
	// Output:
	// 1 -0.25
	// 3 1
}

func ExampleShape_Distance() {
	head, fist := must(physics.NewSphere(0.12)), must(physics.NewSphere(0.05))
	near := must(head.Distance(geom.Transform{Pos: geom.Vec3{Y: 1.7}}, physics.Volume{Shape: fist, Pos: geom.Vec3{X: 0.3, Y: 1.7}}))
	fmt.Printf("%.2f m\n", near.Distance)
	// Output: 0.13 m
}

func ExampleShape_Geometry() {
	cone := must(physics.NewTaperedCylinder(1, 0.5, 0))
	info := cone.Info()
	fmt.Println(info.Kind, info.RadiusA, info.RadiusB, info.Bounds.Max)
	fmt.Println(len(must(physics.NewBox(geom.Vec3{X: 1, Y: 2, Z: 3})).Geometry().Triangles), "triangles")
	// Output:
	// Cylinder 0.5 0 {0.5 1 0.5}
	// 12 triangles
}
