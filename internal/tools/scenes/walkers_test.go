package scenes

import (
	"slices"
	"testing"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/physics"
)

// Cubes are pushed off the edge, but nothing may go through the ground.
func TestNothingInTheYardSinks(t *testing.T) {
	skipIfShort(t)
	s := mustOpen(t, mustFind(t, "characters"), newRuntime(t, slate.Config{}), Full, 0)
	left := make([]bool, len(s.Bodies))
	for range 500 {
		s.OK(s.Step())
		for i, body := range s.Bodies {
			pose, _ := s.Pose(i)
			at := pose.Pos.Abs()
			if left[i] = left[i] || max(at.X, at.Z) > 25; !left[i] && body.Kind != physics.Static && s.Sunk(pose.Pos) > 0 {
				t.Fatalf("body %d is under the ground at %v; error %v", i, pose.Pos, s.err)
			}
		}
	}
}

// BenchmarkTenYards steps characters beside ten times as many on ten times the ground, in turn.
func BenchmarkTenYards(b *testing.B) {
	rt := newRuntime(b, slate.Config{Workers: 1})
	var ratios []float64
	for b.Loop() {
		var sims [2]*Sim
		var times [2]time.Duration
		for i, count := range [...]int{1, 10} {
			sims[i] = mustOpen(b, Scene{Build: func(s *Sim, size Size) { yards(s, size, count) }}, rt, Full, 1)
		}
		for step := range 1000 {
			i, start := step/20%2, time.Now()
			if err := sims[i].Step(); err != nil {
				b.Fatal(err)
			}
			times[i] += time.Since(start)
		}
		ratios = append(ratios, float64(times[1])/float64(times[0]))
	}
	slices.Sort(ratios)
	b.ReportMetric(ratios[len(ratios)/2], "times")
}
