package frames

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"
	"testing"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/tools/garbage"
	"github.com/slate/slate/internal/tools/scenes"
)

var (
	sceneName = flag.String("scene", "pyramid3d", "the steady scene of BenchmarkLatency")
	rest      = flag.Duration("rest", 0, "how long BenchmarkLatency and BenchmarkHundredBodies sleep between steps")
)

// churnRates is the garbage that the rest of the program makes, in bytes a second.
var churnRates = map[string]float64{"100MBps": 100e6, "full": garbage.FlatOut}

func openScene(b *testing.B, name string, rt *slate.Runtime, size scenes.Size) *scenes.Sim {
	scene, err := scenes.Find(name)
	check(b, err)
	sim, err := scenes.Open(scene, rt, size)
	check(b, err)
	b.Cleanup(func() { check(b, sim.Close()) })
	for range 200 { // until it has settled
		check(b, sim.Step())
	}
	return sim
}

// BenchmarkLatency reports the spread of step times. A p99.9 needs some
// thousands of steps: run it with -benchtime 3000x.
func BenchmarkLatency(b *testing.B) {
	for _, workers := range []int{1, 2} {
		for _, churn := range []string{"none", "100MBps", "full"} {
			for _, pinned := range []bool{true, false} {
				b.Run(fmt.Sprintf("workers=%d/churn=%v/pinned=%v", workers, churn, pinned), func(b *testing.B) {
					rt := start(b, slate.Config{Workers: workers, NoPin: !pinned})
					unpin, err := rt.PinCaller()
					if err != nil {
						b.Skip(err)
					}
					defer unpin()
					sim := openScene(b, *sceneName, rt, scenes.Full)
					if runtime.GC(); churn != "none" {
						defer garbage.Start(churnRates[churn])()
					}
					timeSteps(b, sim)
				})
			}
		}
	}
}

func timeSteps(b *testing.B, sim *scenes.Sim) {
	times := make([]time.Duration, 0, 1<<16)
	before := collectorPauses()
	for b.Loop() {
		start := time.Now()
		check(b, sim.Step())
		times = append(times, time.Since(start))
		time.Sleep(*rest)
	}
	slices.Sort(times)
	ms := func(permille int) float64 { return times[(len(times)-1)*permille/1000].Seconds() * 1000 }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ms(500), "p50-ms")
	b.ReportMetric(ms(990), "p99-ms")
	b.ReportMetric(ms(999), "p99.9-ms")
	b.ReportMetric(ms(1000), "max-ms")
	b.ReportMetric(ms(990)/ms(500), "p99/p50")

	longest, after := 0.0, collectorPauses()
	for i, count := range after.Counts {
		if count > before.Counts[i] {
			longest = after.Buckets[i+1]
		}
	}
	b.ReportMetric(longest*1000, "gc-pause-ms")
}

func collectorPauses() *metrics.Float64Histogram {
	sample := []metrics.Sample{{Name: "/sched/pauses/total/gc:seconds"}}
	metrics.Read(sample)
	return sample[0].Value.Float64Histogram()
}
