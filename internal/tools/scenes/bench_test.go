package scenes

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func eachWorkerCount(b *testing.B, name string, bench func(b *testing.B, rt *slate.Runtime)) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprintf("%s/workers=%d", name, workers), func(b *testing.B) {
			rt := newRuntime(b, slate.Config{Workers: workers})
			unpin, _ := rt.PinCaller() // unpinned is good enough
			defer unpin()
			bench(b, rt)
		})
	}
}

// BenchmarkScenes runs whole scenes, and reports one step as an operation. With -short they are small.
func BenchmarkScenes(b *testing.B) {
	for _, scene := range All {
		eachWorkerCount(b, scene.Name, func(b *testing.B, rt *slate.Runtime) {
			var ms, allocs float64
			for b.Loop() {
				result := mustRun(b, scene, rt, Options{Size: Size(testing.Short())})
				ms, allocs = ms+result.MsPerStep, allocs+result.AllocsPerStep
			}
			b.ReportMetric(1e6*ms/float64(b.N), "ns/op")
			b.ReportMetric(allocs/float64(b.N), "allocs/step")
		})
	}
}

// repeat times f once it is warm.
func repeat(b *testing.B, f func() error) {
	b.ReportAllocs()
	err := f()
	for b.Loop() {
		err = errors.Join(err, f())
	}
	if err != nil {
		b.Fatal(err)
	}
}

// settled returns a scene after its last step.
func settled(b *testing.B, name string, rt *slate.Runtime) *physics.World {
	scene := mustFind(b, name)
	return mustOpen(b, scene, rt, Size(testing.Short()), scene.Steps).World
}

// BenchmarkRays casts 100,000 rays in no order, each from a random point above the bodies of
// convex_vs_mesh to another under its terrain.
func BenchmarkRays(b *testing.B) {
	rng, reach := rand.New(rand.NewPCG(1, 2)), Pick[float32](Size(testing.Short()), 80, 10)
	point := func(y float32) geom.Vec3 { return vec(reach*(2*rng.Float32()-1), y, reach*(2*rng.Float32()-1)) }
	rays, hits := make([]physics.Ray, 100_000), make([]physics.Hit, 100_000)
	for i := range rays {
		rays[i] = physics.Ray{From: point(15), To: point(-1)}
	}
	measure := func(b *testing.B, cast func() error) {
		repeat(b, cast)
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(rays)), "ns/ray")
		if i := slices.Index(hits, physics.Hit{}); i >= 0 {
			b.Fatalf("%+v passed through the terrain", rays[i])
		}
	}
	b.Run("singly", func(b *testing.B) {
		world := settled(b, "convex_vs_mesh", newRuntime(b, slate.Config{}))
		measure(b, func() (err error) {
			for i := 0; i < len(rays) && err == nil; i++ {
				hits[i], _, err = world.CastRay(rays[i])
			}
			return err
		})
	})
	eachWorkerCount(b, "batch", func(b *testing.B, rt *slate.Runtime) {
		world := settled(b, "convex_vs_mesh", rt)
		measure(b, func() error { return world.CastRays(rays, hits) })
	})
}

// BenchmarkRollback sets saving and restoring pyramid3d beside one of its steps.
func BenchmarkRollback(b *testing.B) {
	world := settled(b, "pyramid3d", newRuntime(b, slate.Config{}))
	var snapshot []byte
	save := func() (err error) {
		snapshot, err = world.Save(snapshot[:0])
		return err
	}
	run := func(name string, f func() error) {
		b.Run(name, func(b *testing.B) {
			if err := save(); err != nil {
				b.Fatal(err)
			}
			repeat(b, f)
			b.ReportMetric(float64(len(snapshot)), "snapshot-bytes")
		})
	}
	run("step", func() error { return world.Step(Dt) })
	run("save", save)
	run("restore", func() error { return world.Restore(snapshot) })
}
