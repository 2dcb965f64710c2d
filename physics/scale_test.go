package physics_test

import (
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/physics"
)

// BenchmarkHundredMoving steps 100 cubes and balls that keep hopping and tumbling: among a million
// static posts, on a floor paved with a million static cubes, and beside 200,000 sleepers. Each
// alternates with the same bodies on a plain floor.
func BenchmarkHundredMoving(b *testing.B) {
	side, sleepers := 1000, 200_000
	if testing.Short() {
		side, sleepers = 300, 1000
	}
	tiles := func(order func(int) []int) func(testWorld) {
		return func(w testWorld) {
			tile := cube(1)
			for _, i := range order(side * side) {
				w.add(physics.BodyDef{Kind: physics.Static, Shape: tile, Pos: vec(float32(i/side*2-side), -1, float32(i%side*2-side))})
			}
		}
	}
	floor := func(w testWorld) {
		w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(2000, 1, 2000))), Pos: vec(0, -1, 0)})
	}
	for _, ground := range []struct {
		name  string
		build func(testWorld)
	}{
		{"posts", func(w testWorld) {
			floor(w)
			post := must(physics.NewBox(vec(0.2, 1, 0.2)))
			for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(side * side) {
				w.add(physics.BodyDef{Kind: physics.Static, Shape: post, Pos: vec(float32(i/side-side/2)*4, 1, float32(i%side-side/2)*4)})
			}
		}},
		{"paved-in-rows", tiles(func(n int) (order []int) {
			for i := range n {
				order = append(order, i)
			}
			return order
		})},
		{"paved-shuffled", tiles(rand.New(rand.NewPCG(1, 1)).Perm)},
		{"sleepers", func(w testWorld) {
			floor(w)
			crate := cube(0.5)
			for i := range sleepers {
				w.add(physics.BodyDef{Shape: crate, Pos: vec(300+float32(i/500*2), 0.5, float32(i%500*2))})
			}
			w.run(40)
		}},
	} {
		b.Run(ground.name, func(b *testing.B) {
			w, plain := newWorld(b, physics.Config{Gravity: down}), newWorld(b, physics.Config{Gravity: down})
			ground.build(w)
			floor(plain)
			step, plainStep := hop(w), hop(plain)
			const steps = 200
			nsPerStep(steps, step) // to warm up
			nsPerStep(steps, plainStep)
			var times, ratios []float64
			for b.Loop() {
				ns := nsPerStep(steps, step)
				times, ratios = append(times, ns), append(ratios, ns/nsPerStep(steps, plainStep))
			}
			b.ReportMetric(median(times), "ns/op")
			b.ReportMetric(median(ratios), "x-floor")
			if awake := must(w.Stats()).Awake; awake < 90 || awake > 100 {
				b.Errorf("%d bodies are awake", awake)
			}
		})
	}
}

// hop adds 100 bodies, 40 m apart, and returns a step that throws each once in 100 calls, towards
// its starting place.
func hop(w testWorld) (step func()) {
	var bodies [100]physics.Body
	home := func(i int) (x, z float32) { return float32(i/10)*40.3 - 180, float32(i%10)*40.7 - 180 }
	shapes, awake := [2]*physics.Shape{cube(0.5), ball(0.5)}, physics.Dynamics{GravityScale: 1, NoSleep: true}
	for i := range bodies {
		x, z := home(i)
		bodies[i] = w.add(physics.BodyDef{Shape: shapes[i%2], Pos: vec(x+2, 1, z+1), Dynamics: &awake})
	}
	next := 0
	return func() {
		x, z := home(next)
		way := vec(x, 0.5, z).Sub(w.state(bodies[next]).Pos).Normalize()
		w.ok(w.SetVelocity(bodies[next], way.Scale(3).Add(vec(0, 4, 0)), vec(1, 2, 3)))
		w.ok(w.Step(tick))
		next = (next + 1) % len(bodies)
	}
}
