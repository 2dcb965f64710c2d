package frames

import (
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slate/slate"
)

// countPauses returns the number of the collector's stop-the-world pauses so far,
// and how many of them were over a millisecond.
func countPauses() (all, long uint64) {
	sample := []metrics.Sample{{Name: "/sched/pauses/total/gc:seconds"}}
	metrics.Read(sample)
	histogram := sample[0].Value.Float64Histogram()
	for i, count := range histogram.Counts {
		if all += count; histogram.Buckets[i] >= 1e-3 {
			long += count
		}
	}
	return all, long
}

var litter []byte

// BenchmarkLongPauses counts the pauses over a millisecond among thousands, while
// the caller makes garbage beside a plain busy goroutine or a spinning worker.
func BenchmarkLongPauses(b *testing.B) {
	var all, long [2]uint64
	churn := func(side int, w *slate.Worker, loop func()) {
		allBefore, longBefore := countPauses()
		for start := time.Now(); time.Since(start) < 250*time.Millisecond; {
			loop()
			work(w, 0, 200)
			litter = make([]byte, 256<<10)
		}
		allAfter, longAfter := countPauses()
		all[side] += allAfter - allBefore
		long[side] += longAfter - longBefore
	}
	rt := start(b, slate.Config{Workers: 2})
	for b.Loop() {
		f, err := rt.Begin()
		check(b, err)
		var stop atomic.Bool
		spins := 0
		var other sync.WaitGroup
		other.Go(func() {
			for !stop.Load() {
				spins++
			}
		})
		churn(0, f.Worker(), func() {})
		stop.Store(true)
		other.Wait()
		churn(1, f.Worker(), func() { f.For(2, 1, work) })
		check(b, f.End())
	}
	b.ReportMetric(0, "ns/op")
	for side, name := range []string{"plain", "spinning"} {
		b.ReportMetric(float64(all[side]), name+"-pauses")
		b.ReportMetric(100*float64(long[side])/float64(all[side]), name+"-%long")
	}
}
