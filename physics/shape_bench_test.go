package physics_test

import (
	"testing"
	"time"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// compareRuns runs two jobs by turns, and reports the first's median time and its median ratio to the second's.
func compareRuns(b *testing.B, subject, baseline func() time.Duration) {
	var times, ratios []float64
	for b.Loop() {
		own := subject()
		times, ratios = append(times, float64(own)), append(ratios, float64(own)/float64(baseline()))
	}
	b.ReportMetric(median(times), "ns/op")
	b.ReportMetric(median(ratios), "ratio")
}

func timeOf(job func()) time.Duration {
	start := time.Now()
	job()
	return time.Since(start)
}

// BenchmarkPileOverBoxes drops 1,000 bodies of a shape into a bin for 300 steps, beside as many boxes.
func BenchmarkPileOverBoxes(b *testing.B) {
	pile := func(shape *physics.Shape) func() time.Duration {
		return func() time.Duration {
			r, w := shapetest.New(1), newWorld(b, physics.Config{Gravity: down, NoSleep: true})
			w.floor()
			for _, side := range []geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
				w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(20), Pos: side.Scale(26.5)})
			}
			for i := range 1000 {
				w.add(physics.BodyDef{Shape: shape, Pos: vec(float32(i%7-3), float32(i/49)+0.5, float32(i/7%7-3)).Scale(1.75), Rot: r.Rotation()})
			}
			return timeOf(func() { nsPerStep(300, func() { w.ok(w.Step(tick)) }) })
		}
	}
	for name, shape := range map[string]*physics.Shape{
		"cylinders": cylinder(0.5, 0.5), "cones": must(physics.NewTaperedCylinder(0.5, 0.6, 0)), "tapered capsules": must(physics.NewTaperedCapsule(0.3, 0.5, 0.3)),
	} {
		b.Run(name, func(b *testing.B) { compareRuns(b, pile(shape), pile(cube(0.5))) })
	}
}

// BenchmarkFieldOverMesh sets a height field of 513 by 513 samples beside a mesh of its triangles.
func BenchmarkFieldOverMesh(b *testing.B) {
	field := must(physics.NewHeightField(hills(513, 0.5, 0.4)))
	g := field.Geometry()
	mesh, capsule := must(physics.NewMesh(g.Points, g.Triangles)), must(physics.NewCapsule(vec(0, -0.3, 0), vec(0, 0.3, 0), 0.3))
	spot := func(r shapetest.Source) geom.Vec3 { return vec(r.Between(10, 240), 2, r.Between(10, 240)) }
	rays := func(way func(shapetest.Source) geom.Vec3) func(testWorld, shapetest.Source) {
		return func(w testWorld, r shapetest.Source) {
			for range 100000 {
				from := spot(r)
				_, _, _ = w.CastRay(physics.Ray{From: from, To: from.Add(way(r))})
			}
		}
	}
	for name, job := range map[string]func(testWorld, shapetest.Source){
		"rays down":   rays(func(shapetest.Source) geom.Vec3 { return vec(0, -5, 0) }),
		"rays across": rays(func(r shapetest.Source) geom.Vec3 { return vec(r.Between(-100, 100), -4, r.Between(-100, 100)) }),
		"sweeps": func(w testWorld, r shapetest.Source) {
			for range 30000 {
				from := spot(r)
				_, _, _ = w.CastShape(physics.Sweep{Shape: capsule, From: from, To: from.Add(r.InCube(2)).Sub(vec(0, 4, 0))})
			}
		},
		"bodies": func(w testWorld, r shapetest.Source) {
			for i := range 1500 {
				w.add(physics.BodyDef{Shape: []*physics.Shape{cube(0.5), ball(0.5), capsule}[i%3], Pos: spot(r), Rot: r.Rotation(), Vel: r.InCube(4)})
			}
			nsPerStep(150, func() { w.ok(w.Step(tick)) })
		},
	} {
		on := func(ground *physics.Shape) func() time.Duration {
			return func() time.Duration {
				w := newWorld(b, physics.Config{Gravity: down})
				w.add(physics.BodyDef{Kind: physics.Static, Shape: ground})
				return timeOf(func() { job(w, shapetest.New(1)) })
			}
		}
		b.Run(name, func(b *testing.B) { compareRuns(b, on(field), on(mesh)) })
	}
}

func BenchmarkBuildALargeField(b *testing.B) {
	def := hills(4096, 1, 30)
	for b.Loop() {
		must(physics.NewHeightField(def))
	}
}

func BenchmarkLoadOverBuild(b *testing.B) {
	vertices, triangles := gridMesh(300, 1, 2)
	r, points, terrain := shapetest.New(1), []geom.Vec3{}, hills(1025, 1, 30)
	for range 64 {
		points = append(points, r.Direction())
	}
	for name, build := range map[string]func() *physics.Shape{
		"mesh":  func() *physics.Shape { return must(physics.NewMesh(vertices, triangles)) },
		"field": func() *physics.Shape { return must(physics.NewHeightField(terrain)) },
		"hull":  func() *physics.Shape { return must(physics.NewHull(points)) },
	} {
		data := must(build().MarshalBinary())
		b.Run(name, func(b *testing.B) {
			compareRuns(b, func() time.Duration { return timeOf(func() { must(physics.LoadShape(data)) }) }, func() time.Duration { return timeOf(func() { build() }) })
		})
	}
}

func BenchmarkAddManyOverEach(b *testing.B) {
	defs := scattered(100000)
	compareRuns(b, func() time.Duration {
		w := newWorld(b, physics.Config{})
		return timeOf(func() { must(w.AddBodies(defs, nil)) })
	}, func() time.Duration {
		w := newWorld(b, physics.Config{})
		return timeOf(func() {
			for i := range defs {
				must(w.AddBody(defs[i]))
			}
		})
	})
}
