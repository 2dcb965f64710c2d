package frames

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/tools/scenes"
	"github.com/slate/slate/physics"
)

// BenchmarkHundredBodies sets a step of 100 cubes on two workers beside the same step on one.
func BenchmarkHundredBodies(b *testing.B) {
	for _, name := range []string{"resting", "tossed"} {
		b.Run(name, func(b *testing.B) {
			one, two := newBin(b, 1, name == "tossed"), newBin(b, 2, name == "tossed")
			var times, ratios []float64
			for b.Loop() {
				alone := one(30)
				times, ratios = append(times, alone), append(ratios, two(30)/alone)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "one-ns")
			b.ReportMetric(median(ratios), "two/one")
		})
	}
}

// newBin fills a bin with 100 cubes that never sleep, and may toss one up before each step. It
// returns what takes some steps and gives their mean in nanoseconds.
func newBin(b *testing.B, workers int, toss bool) func(steps int) float64 {
	world, err := physics.NewWorld(start(b, slate.Config{Workers: workers}), physics.Config{Gravity: geom.Vec3{Y: -10}, NoSleep: true})
	check(b, err)
	b.Cleanup(func() { check(b, world.Close()) })
	add := func(kind physics.Kind, half float32, pos geom.Vec3) physics.Body {
		shape, err := physics.NewBox(geom.Vec3{X: half, Y: half, Z: half})
		check(b, err)
		body, err := world.AddBody(physics.BodyDef{Kind: kind, Shape: shape, Pos: pos})
		check(b, err)
		return body
	}
	for _, pos := range []geom.Vec3{{Y: -50}, {X: -53}, {X: 53}, {Z: -53}, {Z: 53}} {
		add(physics.Static, 50, pos)
	}
	var cubes [100]physics.Body
	for i := range cubes {
		cubes[i] = add(physics.Dynamic, 0.5, geom.Vec3{X: float32(i%5 - 2), Y: 0.5 + float32(i/25), Z: float32(i/5%5 - 2)})
	}
	rng := rand.New(rand.NewPCG(1, 2))
	return func(steps int) float64 {
		var total time.Duration
		for range steps {
			if toss {
				check(b, world.SetVelocity(cubes[rng.IntN(len(cubes))], geom.Vec3{Y: 12}, geom.Vec3{X: 5, Z: 3}))
			}
			start := time.Now()
			check(b, world.Step(scenes.Dt))
			total += time.Since(start)
			time.Sleep(*rest)
		}
		return float64(total) / float64(steps)
	}
}
