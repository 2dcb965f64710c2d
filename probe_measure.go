package slate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/clock"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/mem"
)

// Measurements are taken on one thread, pinned if that is allowed. Each but the
// jitter is the best of many short runs, or zero if it could not be taken.
type Measurements struct {
	_ struct{}

	ArenaAllocNs float64 `json:"arena_alloc_ns"` // a zeroed 64-byte object
	HeapAllocNs  float64 `json:"heap_alloc_ns"`  // the same from new, without its collection
	ReadGBps     float64 `json:"read_gb_per_s"`  // over 128 MiB
	WriteGBps    float64 `json:"write_gb_per_s"`
	LatencyNs    float64 `json:"latency_ns"` // a dependent load in 128 MiB
	GFlops       float64 `json:"gflops"`     // unfused float32 products and sums
	BarrierNs    float64 `json:"barrier_ns"` // between two awake workers
	// Jitter is how much longer than its fastest run a fixed 100 µs of work takes.
	JitterP99Us float64 `json:"jitter_p99_us"`
	JitterMaxUs float64 `json:"jitter_max_us"`
}

const (
	// sampleTime is how long each figure is measured for.
	sampleTime = 50 * time.Millisecond
	// jitterTime spans some scheduler ticks and several of Go's 10 ms time slices.
	jitterTime = 400 * time.Millisecond
	// sweepSize is larger than the caches of one core on all but a few CPUs.
	sweepSize = 128 << 20
)

// best returns the shortest time of run in ns, over sampleTime.
func best(run func()) float64 {
	least := time.Duration(math.MaxInt64)
	for end := clock.Now() + sampleTime; ; {
		start := clock.Now()
		run()
		stop := clock.Now()
		if stop > start { // a coarse clock may not have ticked
			least = min(least, stop-start)
		}
		if stop > end {
			return float64(least)
		}
	}
}

func (r *Report) measurePinned(ctx context.Context) {
	rt, err := New(Config{Workers: min(2, r.Topology.Parallel())})
	if err != nil {
		r.Pinning = trial("", err)
		return
	}
	defer rt.Close()
	unpin, err := rt.PinCaller()
	defer unpin()
	r.Pinning = trial(fmt.Sprint("pinned to CPU ", rt.cpus.CPUs[0].ID), err)

	m := &r.Measured
	for _, measure := range []func(*Runtime){m.allocation, m.memory, m.arithmetic, m.barrier, m.jitter} {
		if ctx.Err() == nil {
			measure(rt)
		}
	}
}

func (m *Measurements) allocation(rt *Runtime) {
	f, err := rt.Begin()
	if err != nil {
		return
	}
	defer f.End()
	scratch := f.Worker().Scratch()
	objects := make([]*[64]byte, 256)
	const rounds = 16
	each := float64(rounds * len(objects))
	m.ArenaAllocNs = best(func() {
		for range rounds {
			mark := scratch.Mark()
			for i := range objects {
				objects[i] = arena.New[[64]byte](scratch)
			}
			scratch.Rewind(mark)
		}
	}) / each
	m.HeapAllocNs = best(func() {
		for range rounds {
			for i := range objects {
				objects[i] = new([64]byte)
			}
		}
	}) / each
}

func (m *Measurements) memory(*Runtime) {
	a, err := arena.Open(arena.Config{Size: sweepSize, Memory: mem.Config{Pages: mem.Transparent, Prefault: true}})
	if err != nil {
		return
	}
	defer a.Close()
	const count = sweepSize / 128
	blocks := arena.MakeRaw[block](a, count)
	m.WriteGBps = sweepSize / best(func() { fill(blocks, 1) })
	m.ReadGBps = sweepSize / best(func() { fold(blocks) })

	// A linear congruential step of full period visits every block in an
	// order that no prefetcher follows.
	for i := range uint32(count) {
		blocks[i][0][0] = int32((i*1664525 + 1013904223) % count)
	}
	const hops = 1 << 14
	var at int32
	m.LatencyNs = best(func() {
		for range hops {
			at = blocks[at][0][0]
		}
	}) / hops
}

// steadyChains never overflow and never become denormal.
func steadyChains() *chains {
	c := &chains{operand: lanes.Float{1, 1, 1, 1, 1, 1, 1, 1}}
	for i := range c.products {
		c.products[i] = c.operand
	}
	return c
}

func (m *Measurements) arithmetic(*Runtime) {
	const calls = 8
	c := steadyChains()
	m.GFlops = calls * arithmeticFlops / best(func() {
		for range calls {
			arithmetic(c)
		}
	})
}

func (m *Measurements) barrier(rt *Runtime) {
	f, err := rt.Begin()
	if err != nil {
		return
	}
	defer f.End()
	const rounds = 100
	workers := 0
	job := func(w *Worker, rank, size int) {
		if rank == 0 {
			workers = size
		}
		for range rounds {
			w.Barrier()
		}
	}
	if ns := best(func() { f.Together(job) }) / rounds; workers > 1 {
		m.BarrierNs = ns
	}
}

func (m *Measurements) jitter(*Runtime) {
	if m.GFlops == 0 {
		return
	}
	c := steadyChains()
	calls := max(int(100e3*m.GFlops/arithmeticFlops), 1)
	ticks := make([]uint64, 0, 2*jitterTime/(100*time.Microsecond))
	start, first := clock.Now(), cycles()
	for clock.Now()-start < jitterTime {
		before := cycles()
		for range calls {
			arithmetic(c)
		}
		ticks = append(ticks, cycles()-before)
	}
	tick := float64((clock.Now() - start).Microseconds()) / float64(max(cycles()-first, 1))
	if slices.Sort(ticks); len(ticks) > 0 {
		m.JitterP99Us = tick * float64(ticks[len(ticks)*99/100]-ticks[0])
		m.JitterMaxUs = tick * float64(ticks[len(ticks)-1]-ticks[0])
	}
}
