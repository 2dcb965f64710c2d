package scenes

import (
	"math"
	"testing"
	"time"

	"github.com/slate/slate"
)

// The miniatures have too few grains for many workers, so this takes the first steps of full scenes.
// CI runs it under the race detector too.
func TestSameHashOnManyWorkers(t *testing.T) {
	skipIfShort(t)
	for name, steps := range map[string]int{"pyramid3d": 25, "joint_grid": 2, "drum": 20, "tray": 3, "high_speed": 2, "crowd_5000": 2} {
		t.Run(name, func(t *testing.T) {
			scene := mustFind(t, name)
			want := hashAfter(t, scene, newRuntime(t, slate.Config{}), Full, steps)
			// Simulated workers all get a share, however few cores the machine has.
			for _, config := range []slate.Config{{Workers: 64, Oversubscribe: true}, {Workers: 64, Simulate: true}, {Workers: 11, Simulate: true}} {
				if got := hashAfter(t, scene, newRuntime(t, config), Full, steps); got != want {
					t.Errorf("%d workers, simulated %v: hash %s, but %s on one", config.Workers, config.Simulate, got, want)
				}
			}
		})
	}
}

// Waking a worker would take longer than these steps do.
func TestSmallScenesStayOnTheCaller(t *testing.T) {
	rt := newRuntime(t, slate.Config{Workers: 2, Simulate: true})
	for name, size := range map[string]Size{"crowd_posed": Full, "crowd_dynamic": Full, "pyramid3d": Small, "large_world": Small} {
		if r := mustRun(t, mustFind(t, name), rt, Options{Steps: 30, Size: size}); r.LoopsPerStep != 0 {
			t.Errorf("%s shares %v loops a step", name, r.LoopsPerStep)
		}
	}
}

func TestSerialTimeAndProjection(t *testing.T) {
	const milli = time.Millisecond
	m := newMeter(2)
	m.barrier = milli
	for range 2 {
		m.times = append(m.times, 30*milli)
		m.add("solve", 20*milli, 0)
		m.add("events", 10*milli, 0)
		m.addLoop(slate.Loop{Span: "solve", Workers: 8, Duration: 16 * milli, Projected: 2 * milli})
		m.addLoop(slate.Loop{Span: "solve", Workers: 2, Duration: 2 * milli, Projected: milli})
	}
	var r Result
	m.describeLoops(&r, 60*milli)
	// The loops take 2 + 3 barriers, and 1 + 1 barrier.
	if r.SerialMs != 12 || r.LoopsPerStep != 2 || r.StageSerial["solve"] != 2 || r.StageSerial["events"] != 10 ||
		math.Abs(r.ProjectedMs-19) > 1e-3 || math.Abs(r.StageProjected["solve"]-9) > 1e-3 {
		t.Errorf("%+v, %+v", r, r.Projection)
	}
}

func TestRunCountsLoopsAfterTheWarmup(t *testing.T) {
	rt := newRuntime(t, slate.Config{})
	scene := Scene{Steps: 10, Warmup: 4, Build: func(s *Sim, _ Size) {
		s.Before = func() {
			if f, err := rt.Begin(); s.OK(err) {
				for range s.Steps {
					f.For(2, 1, func(*slate.Worker, int, int) {})
				}
				s.OK(f.End())
			}
		}
	}}
	if r := mustRun(t, scene, rt, Options{}); r.LoopsPerStep != 6.5 || r.SerialMs < 0 || r.SerialMs >= r.MsPerStep || r.Projection != nil {
		t.Errorf("%+v", r)
	}
}
