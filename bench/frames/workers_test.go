package frames

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/kernels"
)

func start(b *testing.B, config slate.Config) *slate.Runtime {
	rt, err := slate.New(config)
	check(b, err)
	b.Cleanup(func() { check(b, rt.Close()) })
	return rt
}

// pinnedFrame opens a frame on two pinned workers for the rest of the benchmark.
func pinnedFrame(b *testing.B) *slate.Frame {
	rt := start(b, slate.Config{Workers: 2})
	unpin, _ := rt.PinCaller()
	b.Cleanup(unpin)
	f, err := rt.Begin()
	check(b, err)
	b.Cleanup(func() { check(b, f.End()) })
	return f
}

// BenchmarkTwoWorkersAllocating times each worker's allocations while the
// other does the same, against its own while the other waits.
func BenchmarkTwoWorkersAllocating(b *testing.B) {
	f := pinnedFrame(b)
	allocate := func(scratch *arena.Arena) float64 {
		start, objects := time.Now(), arena.Of[object](scratch)
		for range frames {
			mark := scratch.Mark()
			for range perFrame {
				objects.New().words[0] = 1
			}
			scratch.Rewind(mark)
		}
		return float64(time.Since(start))
	}
	var ratios [2][]float64
	for b.Loop() {
		f.Together(func(w *slate.Worker, rank, size int) {
			var alone float64
			for turn := range size {
				if turn == rank {
					alone = allocate(w.Scratch())
				}
				w.Barrier()
			}
			ratios[rank] = append(ratios[rank], allocate(w.Scratch())/alone)
		})
	}
	if ratios[1] == nil {
		b.Skip("needs two CPUs")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ratios[0]), "worker0-both/alone")
	b.ReportMetric(median(ratios[1]), "worker1-both/alone")
}

// BenchmarkEmptyLoop times a loop with nothing to do. For need not wait for
// the other worker; Together does, and so is the full round trip.
func BenchmarkEmptyLoop(b *testing.B) {
	const n = 5000
	f := pinnedFrame(b)
	repeat := func(name string, loop func()) side {
		return side{name, func() int {
			for range n {
				loop()
			}
			return n
		}}
	}
	nothing := func(*slate.Worker, int, int) {}
	compare(b,
		repeat("For2", func() { f.For(2, 1, nothing) }),
		repeat("For1000", func() { f.For(1000, 1, nothing) }),
		repeat("Together", func() { f.Together(nothing) }))
}

var workSink [16 * 16]uint64

// work takes about 300 ns an item, on a cache line of the worker's own.
func work(w *slate.Worker, lo, hi int) {
	x := uint64(lo)
	for range 250 * (hi - lo) {
		x = x*6364136223846793005 + 1
	}
	workSink[w.Index()%16*16] = x
}

// BenchmarkShortLoop times about 5 µs of work, the size of most loops of a step.
func BenchmarkShortLoop(b *testing.B) {
	const n = 1000
	f := pinnedFrame(b)
	loops := func(grain int) func() int {
		return func() int {
			for range n {
				f.For(16, grain, work)
			}
			return n
		}
	}
	compare(b, side{"two", loops(1)}, side{"one", loops(16)})
}

// BenchmarkTooManyWorkers times frames with as many workers as can run, and with eight times that.
func BenchmarkTooManyWorkers(b *testing.B) {
	with := func(workers int) func() int {
		rt := start(b, slate.Config{Workers: workers})
		return func() int {
			const n = 10
			for range n {
				f, err := rt.Begin()
				check(b, err)
				for range 100 {
					f.For(64, 1, work)
				}
				check(b, f.End())
			}
			return n
		}
	}
	procs := runtime.GOMAXPROCS(0)
	compare(b, side{"fitting", with(procs)}, side{"eightfold", with(min(8*procs, 1024))})
}

// BenchmarkCollectorPause reports the collector's stop-the-world pauses: beside two
// plain busy goroutines, a spinning worker, and kernels or zeroing over 100 MB.
func BenchmarkCollectorPause(b *testing.B) {
	const n = 100_000_000 / 12
	pauses := func(name string, body func(f *slate.Frame, v kernels.Vec3s)) {
		b.Run(name, func(b *testing.B) {
			rt := start(b, slate.Config{Workers: 2})
			f, err := rt.Begin()
			check(b, err)
			defer f.End()
			floats := func() []float32 { return arena.Make[float32](f.Worker().Scratch(), n) }
			v := kernels.Vec3s{X: floats(), Y: floats(), Z: floats()}
			stop := make(chan struct{})
			var load sync.WaitGroup
			load.Go(func() {
				for {
					select {
					case <-stop:
						return
					default:
						body(f, v)
					}
				}
			})
			var all []time.Duration
			var stats debug.GCStats
			for b.Loop() {
				time.Sleep(time.Millisecond)
				runtime.GC()
				debug.ReadGCStats(&stats)
				all = append(all, stats.Pause[0])
			}
			close(stop)
			load.Wait()
			slices.Sort(all)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(all[len(all)/2].Microseconds()), "p50-µs")
			b.ReportMetric(float64(all[len(all)*9/10].Microseconds()), "p90-µs")
			b.ReportMetric(float64(all[len(all)-1].Microseconds()), "max-µs")
		})
	}
	pauses("plain", func(f *slate.Frame, _ kernels.Vec3s) {
		var other sync.WaitGroup
		other.Go(func() { work(f.Worker(), 0, 20000) })
		work(f.Worker(), 0, 20000)
		other.Wait()
	})
	pauses("spinning", func(f *slate.Frame, _ kernels.Vec3s) {
		f.For(2, 1, work)
		work(f.Worker(), 0, 1000)
	})
	pauses("kernels", func(f *slate.Frame, v kernels.Vec3s) {
		f.For(len(v.X), len(v.X)/2, func(_ *slate.Worker, lo, hi int) {
			part := kernels.Slice(v, lo, hi)
			kernels.ApplyTransform(part, geom.Transform{Rot: geom.Quat{W: 1}}, part)
		})
	})
	pauses("zeroing", func(f *slate.Frame, _ kernels.Vec3s) {
		scratch := f.Worker().Scratch()
		defer scratch.Rewind(scratch.Mark())
		arena.Make[byte](scratch, 100e6)
	})
}

// BenchmarkWake times how long a sleeping worker takes to join a loop.
func BenchmarkWake(b *testing.B) {
	for _, pinned := range []bool{true, false} {
		b.Run(fmt.Sprint("pinned=", pinned), func(b *testing.B) {
			rt := start(b, slate.Config{Workers: 2, NoPin: !pinned})
			unpin, _ := rt.PinCaller()
			defer unpin()
			var times []float64
			for b.Loop() {
				time.Sleep(5 * time.Millisecond)
				f, err := rt.Begin()
				check(b, err)
				start := time.Now()
				f.Together(func(*slate.Worker, int, int) {})
				times = append(times, time.Since(start).Seconds()*1e6)
				check(b, f.End())
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(times), "p50-µs")
			b.ReportMetric(times[len(times)*9/10], "p90-µs")
		})
	}
}
