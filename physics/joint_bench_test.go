package physics_test

import (
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func benchmarkSteps(b *testing.B, w testWorld) {
	for b.Loop() {
		w.ok(w.Step(tick))
	}
}

// BenchmarkHub steps 2,000 joints that share one body.
func BenchmarkHub(b *testing.B) {
	for _, kind := range []physics.Kind{physics.Static, physics.Dynamic} {
		b.Run(kind.String(), func(b *testing.B) {
			w := newWorld(b, physics.Config{NoSleep: true})
			hub, bob := w.add(physics.BodyDef{Kind: kind, Shape: cube(1), Filter: loners}), ball(0.1)
			for i := range 2000 {
				at := vec(float32(i%50)-25, 2, float32(i/50)-20)
				w.join(hub, w.add(physics.BodyDef{Shape: bob, Pos: at.Add(vec(0, 0.2, 0)), Vel: vec(0.1, 0, 0), Filter: loners}), at, physics.JointDef{})
			}
			benchmarkSteps(b, w)
		})
	}
}

// BenchmarkCrane steps a tonne that swings on 20 links of 1 kg.
func BenchmarkCrane(b *testing.B) {
	w := newWorld(b, physics.Config{Gravity: down})
	w.linkage(20, 0.5, 1000, physics.JointDef{})
	benchmarkSteps(b, w)
}

// BenchmarkKinds steps 1,000 joints of each kind, between bodies of their own.
func BenchmarkKinds(b *testing.B) {
	for kind := range physics.JointPulley + 1 {
		b.Run(kind.String(), func(b *testing.B) {
			w := newWorld(b, physics.Config{NoSleep: true})
			for i := range 1000 {
				def := physics.BodyDef{Mass: 1, Pos: vec(float32(i), 1, 0)}
				must(w.AddJoint(w.add(def), w.add(def), physics.JointDef{Kind: kind, FrameA: geom.Transform{Pos: axisZ}, FrameB: geom.Transform{Pos: axisZ}}))
			}
			benchmarkSteps(b, w)
		})
	}
}
