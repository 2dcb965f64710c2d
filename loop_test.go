package slate

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/systest"
)

// coverOnce runs a loop and checks what For promises about it.
func coverOnce(t *testing.T, f *Frame, n, grain int) {
	t.Helper()
	visits := make([]int, max(n, 0))
	busy := make([]atomic.Bool, f.rt.Workers())
	f.For(n, grain, func(w *Worker, lo, hi int) {
		if lo%max(grain, 1) != 0 || lo >= hi || busy[w.Index()].Swap(true) {
			t.Errorf("n %d, grain %d: worker %d gets %d to %d", n, grain, w.Index(), lo, hi)
		}
		for i := lo; i < hi; i++ {
			visits[i]++
		}
		busy[w.Index()].Store(false)
	})
	if i := slices.IndexFunc(visits, func(v int) bool { return v != 1 }); i >= 0 {
		t.Fatalf("n %d, grain %d: item %d is visited %d times", n, grain, i, visits[i])
	}
}

func TestForCoversEachItemOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, rt := range []*Runtime{start(t, Config{}), start(t, Config{Workers: 2}), start(t, Config{Workers: Auto}), oversubscribed(t, 2), oversubscribed(t, 7), start(t, Config{Workers: 64, Simulate: true})} {
		for range scaled(100) {
			inFrame(t, rt, func(f *Frame) {
				for range 20 {
					coverOnce(t, f, r.IntN(1<<r.IntN(13))-1, r.IntN(1<<r.IntN(9))-1)
				}
			})
		}
	}
}

func TestForBesideRunsItsTaskOnce(t *testing.T) {
	for _, rt := range []*Runtime{start(t, Config{Workers: 1}), oversubscribed(t, 3), start(t, Config{Workers: 8, Simulate: true})} {
		inFrame(t, rt, func(f *Frame) {
			for _, n := range []int{0, 1, 100} {
				var items atomic.Int32
				tasks := 0
				f.ForBeside(func() { tasks++ }, n, 1, func(_ *Worker, lo, hi int) { items.Add(int32(hi - lo)) })
				if tasks != 1 || int(items.Load()) != n {
					t.Errorf("%d workers ran %d tasks and %d of %d items", rt.Workers(), tasks, items.Load(), n)
				}
			}
		})
	}
}

func TestHelpersDoAWholeLoopBesideItsTask(t *testing.T) {
	inFrame(t, oversubscribed(t, 2), func(f *Frame) {
		var items atomic.Int32
		done := make(chan struct{})
		f.ForBeside(func() { <-done }, 100, 1, func(_ *Worker, lo, hi int) {
			if items.Add(int32(hi-lo)) == 100 {
				close(done)
			}
		})
	})
}

func TestForAtTheLimitsOfInt(t *testing.T) {
	inFrame(t, oversubscribed(t, 3), func(f *Frame) {
		for _, grain := range []int{1, 3, math.MaxInt / 2, math.MaxInt - 1, math.MaxInt} {
			var items, calls atomic.Int64
			f.For(math.MaxInt, grain, func(_ *Worker, lo, hi int) {
				if lo%grain != 0 || hi <= lo {
					t.Errorf("grain %d: %d to %d", grain, lo, hi)
				}
				items.Add(int64(hi - lo))
				calls.Add(1)
			})
			if items.Load() != math.MaxInt || calls.Load() > 500 {
				t.Errorf("grain %d: %d items in %d calls", grain, items.Load(), calls.Load())
			}
		}
	})
}

func TestForStealsFromAStuckWorker(t *testing.T) {
	inFrame(t, oversubscribed(t, 2), func(f *Frame) {
		for stuck := range 2 {
			// One worker's first item ends only when the other has done all the rest.
			var done atomic.Int32
			begun := make(chan struct{})
			f.For(16, 1, func(w *Worker, lo, hi int) {
				if w.Index() != stuck {
					<-begun
					done.Add(int32(hi - lo))
					return
				}
				if close(begun); lo != 8*stuck {
					t.Errorf("worker %d starts at %d", stuck, lo)
				}
				for done.Load() < 15 {
					time.Sleep(time.Millisecond)
				}
			})
		}
	})
}

func TestBarrier(t *testing.T) {
	for _, rt := range []*Runtime{start(t, Config{}), start(t, Config{Workers: 2}), oversubscribed(t, 5)} {
		inFrame(t, rt, func(f *Frame) {
			rounds := make([]int, rt.Workers())
			f.Together(func(w *Worker, rank, size int) {
				for round := range scaled(100) {
					rounds[rank]++
					w.Barrier()
					if slices.Min(rounds[:size]) != round+1 || slices.Max(rounds) != round+1 {
						t.Errorf("round %d: %v", round, rounds)
					}
					w.Barrier()
				}
			})
			if systest.Recover(f.Worker().Barrier) == nil {
				t.Error("a barrier outside Together is accepted")
			}
		})
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	broken := errors.New("broken")
	inFrame(t, oversubscribed(t, 3), func(f *Frame) {
		for culprit := range 3 {
			var running atomic.Int32
			var begun sync.WaitGroup
			begun.Add(3)
			inLoop := systest.Recover(func() {
				f.For(3, 1, func(w *Worker, _, _ int) {
					running.Add(1)
					defer running.Add(-1)
					begun.Done()
					if begun.Wait(); w.Index() == culprit {
						panic(broken)
					}
					time.Sleep(2 * time.Millisecond)
				})
			})
			if inLoop != broken || running.Load() != 0 {
				t.Errorf("worker %d: got %v, with %d jobs running", culprit, inLoop, running.Load())
			}
			if atBarrier := systest.Recover(func() {
				f.Together(func(w *Worker, _, _ int) {
					if w.Index() == culprit {
						panic(broken)
					}
					w.Barrier()
				})
			}); atBarrier != broken {
				t.Errorf("worker %d, with the others at a barrier: got %v", culprit, atBarrier)
			}
			f.Together(func(w *Worker, _, _ int) { w.Barrier() })
			coverOnce(t, f, 100, 1)
		}
	})
}

func TestMisbehavingJobs(t *testing.T) {
	inFrame(t, oversubscribed(t, 2), func(f *Frame) {
		for name, job := range map[string]func(){
			"Goexit":     runtime.Goexit,
			"nested For": func() { f.For(1, 1, func(*Worker, int, int) {}) },
			"End":        func() { _ = f.End() },
		} {
			if systest.Recover(func() {
				f.Together(func(_ *Worker, rank, _ int) {
					if rank == 1 {
						job()
					}
				})
			}) == nil || teamSize(f) != 2 {
				t.Errorf("%s goes unreported, or costs a worker", name)
			}
		}
	})
}

func TestInlineJobsObeyTheSameRules(t *testing.T) {
	inFrame(t, start(t, Config{}), func(f *Frame) {
		for name, job := range map[string]func(){
			"For":      func() { f.For(1, 1, func(*Worker, int, int) {}) },
			"Together": func() { teamSize(f) },
			"End":      func() { _ = f.End() },
		} {
			if systest.Recover(func() { f.For(1, 1, func(*Worker, int, int) { job() }) }) == nil {
				t.Fatalf("%s in a job is refused only with more workers", name)
			}
			coverOnce(t, f, 10, 1)
		}
	})
}

func TestBarrierThatAWorkerSkipsPanics(t *testing.T) {
	inFrame(t, oversubscribed(t, 3), func(f *Frame) {
		for absent := range 3 {
			if systest.Recover(func() {
				f.Together(func(w *Worker, rank, _ int) {
					if w.Barrier(); rank != absent {
						w.Barrier()
					}
				})
			}) == nil {
				t.Errorf("the barrier was passed without worker %d", absent)
			}
			f.Together(func(w *Worker, _, _ int) { w.Barrier() })
		}
	})
}

func TestCollectionsWhileWorkersSpinAndKernelsRun(t *testing.T) {
	rt := start(t, Config{Workers: 2})
	stop := make(chan struct{})
	var collections atomic.Int32
	var collector sync.WaitGroup
	collector.Go(func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(time.Millisecond):
				runtime.GC()
				collections.Add(1)
			}
		}
	})
	for collections.Load() < int32(scaled(20)) {
		inFrame(t, rt, func(f *Frame) {
			teamSize(f) // the helper now spins
			blocks := arena.Make[block](f.Worker().Scratch(), scaled(100<<20)/128)
			f.For(len(blocks), len(blocks)/2, func(_ *Worker, lo, hi int) { fill(blocks[lo:hi], 3) })
			if blocks[0][0][0] = 2; fold(blocks)[0] != 1 {
				t.Error("the blocks were not all filled")
			}
		})
		time.Sleep(time.Microsecond) // with one thread, the collector needs a turn
	}
	close(stop)
	collector.Wait()
}

func TestMoreWorkersThanGOMAXPROCS(t *testing.T) {
	rt := start(t, Config{Workers: 16})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, procs := range []int{1, 2} {
		runtime.GOMAXPROCS(procs)
		inFrame(t, rt, func(f *Frame) {
			if coverOnce(t, f, 1000, 1); teamSize(f) != min(procs, rt.cpus.Parallel) {
				t.Errorf("%d workers run on %d threads", teamSize(f), procs)
			}
		})
	}
}

func TestWarmFrameMakesNoGarbage(t *testing.T) {
	rt := start(t, Config{Workers: 3, Oversubscribe: true, Buffer: make([]byte, 1<<20)})
	job := func(w *Worker, lo, hi int) {
		defer w.Span("job").End()
		arena.Make[int](w.Scratch(), hi-lo)
	}
	if n := testing.AllocsPerRun(scaled(100), func() {
		f := begin(t, rt)
		f.For(1000, 8, job)
		if runtime.GOOS != "js" { // where waiting goes through JavaScript, which allocates
			f.Together(job)
		}
		check(t, f.End())
	}); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}
