package scenes

import (
	"fmt"
	"testing"

	"github.com/slate/slate"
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
