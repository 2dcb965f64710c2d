package hosting

import (
	"errors"
	"flag"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/mem"
	"github.com/slate/slate/physics"
)

var full = flag.Bool("full", false, "run the scenes at full size, and cycle through 100,000 worlds")

// must is for calls that no test expects to fail, on any goroutine.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func start(t testing.TB, config slate.Config) *slate.Runtime {
	config.Logger = slog.New(slog.DiscardHandler)
	rt := must(slate.New(config))
	t.Cleanup(func() { check(rt.Close()) })
	return rt
}

var (
	floor  = must(physics.NewBox(geom.Vec3{X: 50, Y: 1, Z: 50}))
	shapes = []*physics.Shape{
		must(physics.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})),
		must(physics.NewSphere(0.5)),
		must(physics.NewCapsule(geom.Vec3{X: -0.2}, geom.Vec3{X: 0.2}, 0.3)),
	}
)

// pile returns a world of a floor and falling bodies, stacked three high.
func pile(rt *slate.Runtime, bodies int, seed uint64) *physics.World {
	w := must(physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}, NoSleep: true}))
	must(w.AddBody(physics.BodyDef{Kind: physics.Static, Shape: floor, Pos: geom.Vec3{Y: -1}}))
	r := rand.New(rand.NewPCG(seed, 0))
	for i := range bodies - 1 {
		pos := geom.Vec3{X: float32(i / 3 % 10), Y: 0.5 + float32(i%3), Z: float32(i / 30)}
		must(w.AddBody(physics.BodyDef{Shape: shapes[r.IntN(len(shapes))], Pos: pos, Vel: geom.Vec3{X: r.Float32(), Y: -1}}))
	}
	return w
}

func advance(w *physics.World, steps int) uint64 {
	for range steps {
		check(w.Step(1. / 60))
	}
	return must(w.Hash())
}

func TestStrictOverflowIsAnErrorThatHarmsNothing(t *testing.T) {
	tight, roomy := pile(start(t, slate.Config{Scratch: 1024, Strict: true}), 100, 1), pile(start(t, slate.Config{}), 100, 1)
	defer tight.Close()
	defer roomy.Close()
	if err := tight.Step(1. / 60); !errors.Is(err, physics.ErrLimit) || must(tight.Hash()) != advance(roomy, 1) {
		t.Errorf("got %v, or another state", err)
	}
}

// A tally is a source of memory that counts what is lent.
type tally struct{ bytes int }

func (s *tally) Alloc(size int) ([]byte, error) {
	s.bytes += size
	return make([]byte, size), nil
}

func (s *tally) Free(block []byte) { s.bytes -= len(block) }

func liveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestSmallWorldIsCheap(t *testing.T) {
	const worlds = 10
	source, scratch := &tally{}, 0
	heap, goroutines := liveHeap(), runtime.NumGoroutine()
	for seed := range uint64(worlds) {
		rt := start(t, slate.Config{Source: source})
		w := pile(rt, 10, seed)
		defer w.Close()
		advance(w, 30)
		scratch += rt.Scratch().Capacity
	}
	each := (liveHeap() - heap) / worlds // with the source's memory
	if mem.Mapped {
		each += scratch / worlds
	}
	t.Logf("%d bytes a world, of which %d in its store and %d of scratch", each, source.bytes/worlds, scratch/worlds)
	if each >= 256<<10 || source.bytes == 0 || runtime.NumGoroutine() > goroutines {
		t.Errorf("%d bytes a world and %d goroutines", each, runtime.NumGoroutine()-goroutines)
	}
}

// cycleWorlds has 64 goroutines open, step and close worlds on one runtime,
// and compares each with a solo run. It calls atPeak when all are alive.
func cycleWorlds(t *testing.T, total, alive int, atPeak func()) {
	const goroutines, seeds, steps = 64, 8, 2
	// The last seed makes a world large enough for its loops to split.
	open := func(rt *slate.Runtime, seed int) *physics.World { return pile(rt, 10+seed/7*140, uint64(seed)) }
	var want [seeds]uint64
	for seed := range want {
		w := open(start(t, slate.Config{}), seed)
		want[seed] = advance(w, 2*steps)
		check(w.Close())
	}

	rt := start(t, slate.Config{Workers: 3, Oversubscribe: true})
	var all, filled sync.WaitGroup
	filled.Add(goroutines)
	counted := make(chan struct{})
	for g := range goroutines {
		all.Go(func() {
			kept, n := (alive+goroutines-1)/goroutines, (total+goroutines-1)/goroutines
			ring := make([]*physics.World, kept)
			for i := range n + kept {
				if i == n {
					filled.Done()
					<-counted
				}
				slot := &ring[i%kept]
				if seed := (g + i - kept) % seeds; *slot != nil {
					if got := advance(*slot, steps); got != want[seed] {
						t.Errorf("seed %d gives %x among others and %x alone", seed, got, want[seed])
					}
					check((*slot).Close())
				}
				if i < n {
					*slot = open(rt, (g+i)%seeds)
					advance(*slot, steps)
				}
			}
		})
	}
	filled.Wait()
	atPeak()
	close(counted)
	all.Wait()
}

func TestWorldsShareARuntime(t *testing.T) {
	total := 512
	if testing.Short() {
		total = 64
	}
	cycleWorlds(t, total, 64, func() {})
}
