package slate

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/slate/slate/internal/clock"
	"github.com/slate/slate/internal/systest"
)

func TestWatchSeesOnlyLoopsThatCanBeShared(t *testing.T) {
	for _, rt := range []*Runtime{start(t, Config{}), oversubscribed(t, 3), start(t, Config{Workers: 3, Simulate: true})} {
		var seen []Loop
		rt.WatchLoops(func(l Loop) { seen = append(seen, l) })
		work := func(f *Frame) {
			f.For(2, 1, func(w *Worker, _, _ int) {
				defer w.Span("inner").End()
				compute(time.Millisecond)
			})
			f.For(8, 8, func(*Worker, int, int) {})
			f.Together(func(w *Worker, _, _ int) { w.Barrier() })
			defer f.Worker().Span("outer").End()
			f.For(9, 1, func(*Worker, int, int) {})
		}
		inFrame(t, rt, work)
		rt.WatchLoops(nil)
		inFrame(t, rt, work)
		if len(seen) != 3 || seen[0].Span != "" || seen[1].Span != "" || seen[2].Span != "outer" ||
			seen[0].Workers != min(2, rt.Workers()) || seen[2].Workers != rt.Workers() || seen[0].Projected < time.Millisecond/2 {
			t.Errorf("%+v: %+v", rt.config, seen)
		}
	}
}

// A long range keeps its worker busy, so the others must take the rest of its share.
func TestSimulationStealsFromTheBusyWorker(t *testing.T) {
	rt := start(t, Config{Workers: 4, Simulate: true})
	var loop Loop
	rt.WatchLoops(func(l Loop) { loop = l })
	var owners [8]int
	inFrame(t, rt, func(f *Frame) {
		f.For(8, 1, func(w *Worker, lo, _ int) {
			if owners[lo] = w.Index(); lo == 0 || lo == 2 {
				compute(20 * time.Millisecond)
			}
		})
	})
	// The two long ranges overlap in the projection, and add up in the duration.
	if owners[0] != 0 || owners[2] != 1 || min(owners[1], slices.Min(owners[3:])) < 2 ||
		loop.Projected < 10*time.Millisecond || loop.Duration-loop.Projected < 10*time.Millisecond {
		t.Errorf("owners %v, %+v", owners, loop)
	}
}

func TestWatchingAllocatesNothing(t *testing.T) {
	for _, config := range []Config{{}, {Workers: 8, Simulate: true}} {
		rt, loops := start(t, config), 0
		rt.WatchLoops(func(Loop) { loops++ })
		allocs := systest.Allocations(func() func() {
			return func() {
				f, _ := rt.Begin()
				f.For(100, 1, func(*Worker, int, int) {})
				_ = f.End()
			}
		})
		if allocs > 0 || loops == 0 {
			t.Errorf("%d allocations in %d loops", allocs, loops)
		}
	}
}

// compute keeps its CPU busy for so long.
func compute(d time.Duration) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for start := clock.Thread(); clock.Thread()-start < d; {
	}
}

func TestSimulationLeavesOutTimeOffTheCPU(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs the thread's own clock")
	}
	rt := start(t, Config{Workers: 2, Simulate: true})
	rt.WatchLoops(func(l Loop) {
		if l.Projected > l.Duration/4 {
			t.Errorf("%+v", l)
		}
	})
	inFrame(t, rt, func(f *Frame) { f.For(2, 1, func(*Worker, int, int) { time.Sleep(30 * time.Millisecond) }) })
}
