package slate

import (
	"errors"
	"log/slog"
	"math"
	"runtime"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/systest"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, config Config) *Runtime {
	t.Helper()
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	rt, err := New(config)
	check(t, err)
	t.Cleanup(func() { check(t, rt.Close()) })
	return rt
}

// oversubscribed returns a runtime that uses all its workers on any machine.
func oversubscribed(t testing.TB, workers int) *Runtime {
	return start(t, Config{Workers: workers, Oversubscribe: true, NoPin: true})
}

func begin(t testing.TB, rt *Runtime) *Frame {
	t.Helper()
	f, err := rt.Begin()
	check(t, err)
	return f
}

func inFrame(t testing.TB, rt *Runtime, body func(f *Frame)) {
	t.Helper()
	f := begin(t, rt)
	body(f)
	check(t, f.End())
}

// scaled returns n, or a twentieth of it in short mode.
func scaled(n int) int {
	if testing.Short() {
		return max(n/20, 1)
	}
	return n
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never:", what)
		}
	}
}

func teamSize(f *Frame) (size int) {
	f.Together(func(_ *Worker, rank, n int) {
		if rank == 0 {
			size = n
		}
	})
	return size
}

func TestBadConfigs(t *testing.T) {
	for _, config := range []Config{
		{Workers: -2}, {Workers: math.MaxInt}, {CPUs: []int{-1}}, {CPUs: []int{1 << 20}}, {CPUs: []int{0, 0}},
		{CPUs: []int{0}, Workers: 2}, {CPUs: []int{0}, NoPin: true},
		{Scratch: -1}, {Scratch: math.MaxInt}, {Scratch: 1, Buffer: []byte{0}}, {Strict: true},
	} {
		if _, err := New(config); !errors.Is(err, ErrConfig) {
			t.Errorf("%+v: %v", config, err)
		}
	}
}

func TestOneWorkerStartsNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	for _, workers := range []int{0, 1} {
		if rt := start(t, Config{Workers: workers}); rt.Workers() != 1 || runtime.NumGoroutine() > before {
			t.Errorf("%d workers, %d more goroutines", rt.Workers(), runtime.NumGoroutine()-before)
		}
	}
}

func TestCloseLetsOpenFramesFinish(t *testing.T) {
	rt := oversubscribed(t, 3)
	first, second := begin(t, rt), begin(t, rt)
	kept := arena.New[int](second.Worker().Scratch())
	store := rt.NewStore()
	defer store.Close()
	check(t, rt.Close())
	if _, err := rt.Begin(); !errors.Is(err, ErrClosed) {
		t.Errorf("Begin: %v", err)
	}
	check(t, first.End())
	if *kept = teamSize(second); *kept != 3 {
		t.Errorf("%d workers", *kept)
	}
	check(t, second.End())
	if rt.Scratch().Capacity != 0 || !errors.Is(second.End(), ErrEnded) || systest.Recover(func() { teamSize(second) }) == nil {
		t.Error("the last frame did not close the runtime, or can still be used")
	}
	_, pinErr := rt.PinCaller()
	_, placeErr := rt.Placement()
	for _, err := range []error{pinErr, placeErr, rt.SetBuffer(make([]byte, 1))} {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
	_, err := arena.Grow[int](store, "", nil, 1)
	check(t, err)
}

func TestFramesKeepTheirOwnWorkersAndScratch(t *testing.T) {
	rt := oversubscribed(t, 3)
	first, second := begin(t, rt), begin(t, rt)
	var kept [3]*int
	first.Together(func(w *Worker, _, _ int) {
		kept[w.Index()] = arena.New[int](w.Scratch())
		*kept[w.Index()] = 7
	})
	if second.Worker().Scratch().Alloc(1000); teamSize(second) != 1 || second.ScratchUsed() != 1008 {
		t.Error("the second frame shares with the first")
	}
	check(t, second.End())
	if first.ScratchUsed() != 3*16 || *kept[0]+*kept[1]+*kept[2] != 21 {
		t.Error("ending the second frame took the first's scratch")
	}
	second = begin(t, rt)
	check(t, first.End())
	if teamSize(second) != 3 || second.ScratchUsed() != 0 {
		t.Error("freed workers are not claimed, or not wiped")
	}
	check(t, second.End())
}

func TestManyCallersShareARuntime(t *testing.T) {
	for _, config := range []Config{{Workers: 4, Oversubscribe: true}, {Workers: 2}, {Workers: 3, Scratch: 8 << 10, Oversubscribe: true}} {
		rt := start(t, config)
		var callers sync.WaitGroup
		for caller := range 64 {
			callers.Go(func() {
				for range scaled(40) {
					f, err := rt.Begin()
					if err != nil {
						t.Error(err)
						return
					}
					results := make([]*int, 200)
					f.For(len(results), 4, func(w *Worker, lo, hi int) {
						for i := lo; i < hi; i++ {
							results[i] = arena.New[int](w.Scratch())
							*results[i] = caller*1000 + i
						}
					})
					runtime.Gosched()
					rt.Scratch()
					for i, p := range results {
						if *p != caller*1000+i {
							t.Errorf("caller %d finds %d at %d", caller, *p, i)
						}
					}
					if err := f.End(); err != nil {
						t.Error(err)
					}
				}
			})
		}
		if callers.Wait(); len(rt.frames) > 64 || rt.pool.Claimed() != 0 {
			t.Errorf("%d frames, %d helpers claimed", len(rt.frames), rt.pool.Claimed())
		}
	}
}

func TestStrictOverflowIsReportedAtTheEnd(t *testing.T) {
	rt := start(t, Config{Workers: 2, Oversubscribe: true, Scratch: 32 << 10, Strict: true})
	for worker := range 2 {
		f := begin(t, rt)
		f.Together(func(w *Worker, _, _ int) {
			if w.Index() == worker {
				arena.Make[byte](w.Scratch(), 40<<10)[40<<10-1] = 1
			}
		})
		if err := f.End(); !errors.Is(err, arena.ErrFull) {
			t.Errorf("worker %d: %v", worker, err)
		}
		inFrame(t, rt, func(f *Frame) { f.Worker().Scratch().Alloc(1000) })
	}
	if s := rt.Scratch(); s.Overflows != 2 || s.Capacity != 32<<10 || s.Peak != 80<<10 {
		t.Errorf("%+v", s)
	}
}

func TestBufferIsSwappedBetweenFrames(t *testing.T) {
	buffer := make([]byte, 4096)
	rt := start(t, Config{Workers: 2, Oversubscribe: true, Buffer: buffer})
	for range 2 {
		inFrame(t, rt, func(f *Frame) {
			f.Together(func(w *Worker, _, _ int) {
				if at := uintptr(unsafe.Pointer(arena.New[int](w.Scratch()))); at-uintptr(unsafe.Pointer(&buffer[0])) >= uintptr(len(buffer)) {
					t.Errorf("worker %d is not on the buffer", w.Index())
				}
			})
			inFrame(t, rt, func(*Frame) {})
			if err := rt.SetBuffer(buffer); !errors.Is(err, ErrBusy) {
				t.Errorf("in a frame: %v", err)
			}
		})
		buffer = make([]byte, 9000)
		check(t, rt.SetBuffer(buffer))
	}
}

// Callers overlap, panic and collect while another goroutine closes the runtime.
func TestCloseAmidFrames(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for round := range scaled(30) {
		runtime.GOMAXPROCS(1 + round%3)
		rt := start(t, Config{Workers: 4, Oversubscribe: round%2 == 0, Scratch: round % 5 << 10})
		var callers, warm sync.WaitGroup
		for range 3 {
			warm.Add(1)
			callers.Go(func() {
				for frame := 0; ; frame++ {
					f, err := rt.Begin()
					if errors.Is(err, ErrClosed) {
						return
					}
					if systest.Recover(func() {
						f.For(8, 1, func(w *Worker, lo, hi int) {
							if arena.Make[byte](w.Scratch(), 1000); hi == 8 {
								panic("last")
							}
						})
					}) != "last" {
						t.Error("the panic is lost")
					}
					f.Together(func(w *Worker, _, _ int) { w.Barrier() })
					if err := f.End(); err != nil {
						t.Error(err)
					}
					if runtime.Gosched(); frame == 3 {
						warm.Done()
					}
				}
			})
		}
		warm.Wait()
		runtime.GC()
		check(t, rt.Close())
		if callers.Wait(); rt.Scratch().Capacity != 0 {
			t.Fatal("the last frame did not close the runtime")
		}
	}
}
