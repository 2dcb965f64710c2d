package physics_test

import (
	"slices"
	"testing"
	"time"

	"github.com/slate/slate/physics"
)

// nsPerStep returns the mean time of some steps.
func nsPerStep(steps int, step func()) float64 {
	start := time.Now()
	for range steps {
		step()
	}
	return float64(time.Since(start)) / float64(steps)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// pyramids returns a warm world of n pyramids of 55 cubes.
func pyramids(b *testing.B, n int) testWorld {
	w := newWorld(b, physics.Config{Gravity: down, NoSleep: true})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(600, 1, 600))), Pos: vec(0, -1, 0)})
	box := cube(0.5)
	for i := range n {
		for row := range 10 {
			for c := range 10 - row {
				w.add(physics.BodyDef{Shape: box, Pos: vec(float32(i%45*22+row+2*c)/2, 0.5+float32(row), float32(i/45*11))})
			}
		}
	}
	w.run(20)
	return w
}

// BenchmarkTenTimesThePyramids alternates 196 pyramids with 1,960, and reports the median ratio.
func BenchmarkTenTimesThePyramids(b *testing.B) {
	small, large := pyramids(b, 196), pyramids(b, 1960)
	cost := func(w testWorld, steps int) float64 {
		step := func() { w.ok(w.Step(tick)) }
		step() // to have the cache as its own steps leave it
		return nsPerStep(steps, step)
	}
	var ratios []float64
	for b.Loop() {
		ratios = append(ratios, cost(large, 4)/cost(small, 40))
	}
	bytes := func(w testWorld) float64 {
		stats := must(w.Stats())
		for _, stage := range stats.Stages {
			stats.Bytes += stage.Scratch
		}
		return float64(stats.Bytes)
	}
	b.ReportMetric(median(ratios), "x-time")
	b.ReportMetric(bytes(large)/bytes(small), "x-memory")
}
