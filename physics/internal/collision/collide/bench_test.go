package collide

import (
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// tumbling returns pairs at about a separation that have each turned and slid a
// little since their caches were filled.
func tumbling(a, b *shape.Convex, sep float32) (jobs []Job, caches []Cache) {
	r := shapetest.New(1)
	pose := func() geom.Transform {
		return geom.Transform{Pos: r.InCube(1), Rot: geom.AxisAngle(r.Direction(), r.Between(0, 6))}
	}
	refine := func(j *Job) {
		search := *j.Cache
		for range 5 {
			trial := []Job{{A: a, B: b, PoseA: j.PoseA, PoseB: j.PoseB, Cache: &search}}
			Pairs(trial, 100)
			if m := &trial[0].Manifold; m.Count > 0 {
				j.PoseB.Pos = j.PoseB.Pos.AddScaled(m.Normal, sep-m.Nearest())
			} else {
				j.PoseB.Pos = j.PoseB.Pos.Lerp(j.PoseA.Pos, 0.2) // boxes that are apart along two axes
			}
		}
	}
	jobs, caches = make([]Job, 4096), make([]Cache, 4096)
	for i := range jobs {
		j := &jobs[i]
		*j = Job{A: a, B: b, PoseA: pose(), PoseB: pose(), Cache: &caches[i]}
		j.PoseB.Pos = j.PoseA.Pos.AddScaled(r.Direction(), 0.9*(a.Outer+b.Outer))
		Pairs(jobs[i:i+1], 100)
		refine(j)
		Pairs(jobs[i:i+1], margin)
		j.PoseB.Rot = geom.AxisAngle(r.Direction(), 0.04).Mul(j.PoseB.Rot)
		j.PoseB.Pos = j.PoseB.Pos.AddScaled(r.Direction(), 0.02*b.Outer)
		refine(j)
	}
	return jobs, caches
}

// BenchmarkPairs times one pair.
func BenchmarkPairs(b *testing.B) {
	r := shapetest.New(1)
	points := make([]geom.Vec3, 32)
	for i := range points {
		points[i] = r.Direction().Scale(2)
	}
	hull, box := shapetest.MustHull(points), shape.NewBox(geom.Vec3{X: 1, Y: 1.5, Z: 1})
	capsule, sphere := shape.NewCapsule(geom.Vec3{Y: -1}, geom.Vec3{Y: 1}, 1), shape.NewSphere(1)
	for _, c := range []struct {
		name string
		a, b *shape.Convex
		sep  float32
	}{
		{"hulls-near", hull, hull, 0.15},
		{"hulls-touching", hull, hull, 0.01},
		{"hulls", hull, hull, -0.02},
		{"hull-box", hull, box, -0.005},
		{"hull-capsule", hull, capsule, -0.005},
		{"hull-sphere", hull, sphere, -0.005},
		{"boxes-near", box, box, 0.15},
		{"boxes", box, box, -0.005},
		{"box-capsule", box, capsule, -0.005},
		{"box-sphere", box, sphere, -0.005},
		{"capsules", capsule, capsule, -0.005},
		{"spheres", sphere, sphere, -0.005},
	} {
		b.Run(c.name, func(b *testing.B) {
			jobs, caches := tumbling(c.a, c.b, c.sep)
			saved := slices.Clone(caches)
			b.ResetTimer()
			for i := 0; i < b.N; i += BatchSize {
				at := i % len(jobs)
				copy(caches[at:at+BatchSize], saved[at:])
				Pairs(jobs[at:at+BatchSize], margin)
			}
		})
	}
}
