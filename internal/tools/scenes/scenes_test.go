package scenes

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/internal/systest"
)

var update = flag.Bool("update", false, "rewrite "+hashFile+" from this machine's results")

const (
	hashFile   = "testdata/hashes.json"
	smallSteps = 100
)

func newRuntime(t testing.TB, config slate.Config) *slate.Runtime {
	rt, err := slate.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rt.Close() })
	return rt
}

func mustRun(t testing.TB, scene Scene, rt *slate.Runtime, options Options) *Result {
	t.Helper()
	result, err := Run(context.Background(), scene, rt, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mustFind(t testing.TB, name string) Scene {
	scene, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func mustOpen(t testing.TB, scene Scene, rt *slate.Runtime, size Size, steps int) *Sim {
	s, err := Open(scene, rt, size)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	for range steps {
		if err := s.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func hashAfter(t *testing.T, scene Scene, rt *slate.Runtime, size Size, steps int) string {
	hash, err := mustOpen(t, scene, rt, size, steps).Hash()
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%016x", hash)
}

func eachScene(t *testing.T, test func(t *testing.T, scene Scene)) {
	for _, scene := range All {
		t.Run(scene.Name, func(t *testing.T) { test(t, scene) })
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for an emulator")
	}
}

// CI runs this on every architecture.
func TestSameHashEverywhere(t *testing.T) {
	skipIfShort(t)
	want := map[string]string{}
	data, err := os.ReadFile(hashFile)
	if *update {
		for _, scene := range All {
			want[scene.Name] = hashAfter(t, scene, newRuntime(t, slate.Config{}), Small, smallSteps)
		}
		data, _ = json.MarshalIndent(want, "", "\t")
		err = os.WriteFile(hashFile, append(data, '\n'), 0o644)
	}
	if err := errors.Join(err, json.Unmarshal(data, &want)); err != nil {
		t.Fatal(err)
	}
	counts := []int{1, 2, 7}
	if *emulated {
		counts = []int{2}
	}
	lanestest.EachPath(t, func(t *testing.T) {
		for _, workers := range counts {
			rt := newRuntime(t, slate.Config{Workers: workers, Oversubscribe: true})
			for _, scene := range All {
				if got := hashAfter(t, scene, rt, Small, smallSteps); got != want[scene.Name] {
					t.Errorf("%s on %d workers: hash %s, want %s (see BUILD.md)", scene.Name, workers, got, want[scene.Name])
				}
			}
		}
	})
}

func TestNoAllocationWhenWarm(t *testing.T) {
	skipIfShort(t)
	for _, workers := range []int{1, 2} {
		rt := newRuntime(t, slate.Config{Workers: workers, Oversubscribe: true})
		eachScene(t, func(t *testing.T, scene Scene) {
			var s *Sim
			allocs := systest.Allocations(func() func() {
				s = mustOpen(t, scene, rt, Small, 200)
				return func() {
					for range 70 {
						s.OK(s.Step())
					}
				}
			})
			if allocs > 0 || s.err != nil {
				t.Errorf("%d workers: %v allocations, error %v", workers, allocs, s.err)
			}
		})
	}
}

// Rewinding at every step exposes any state that a snapshot leaves out.
func TestRewindChangesNothing(t *testing.T) {
	skipIfShort(t)
	rt := newRuntime(t, slate.Config{})
	for _, scene := range All {
		s := mustOpen(t, scene, rt, Small, 0)
		if s.World == nil {
			continue
		}
		var snapshot []byte
		var err error
		for range smallSteps {
			snapshot, err = s.World.Save(snapshot[:0])
			if err := errors.Join(err, s.World.Step(3*Dt), s.World.Restore(snapshot), s.Step()); err != nil {
				t.Fatalf("%s: %v", scene.Name, err)
			}
		}
		got, err := s.Hash()
		if want := hashAfter(t, scene, rt, Small, smallSteps); err != nil || fmt.Sprintf("%016x", got) != want {
			t.Errorf("%s: hash %016x and error %v, want %s", scene.Name, got, err, want)
		}
	}
}

func TestRunCountsOnlyTheSceneAllocations(t *testing.T) {
	var sink [][]byte
	scene := Scene{Steps: 400, Build: func(s *Sim, _ Size) {
		sink = make([][]byte, 1)
		s.Before = func() { sink[0] = make([]byte, 64) }
	}}
	watched := 0
	result := mustRun(t, scene, newRuntime(t, slate.Config{}), Options{Watch: func(*Sim) error {
		sink[0] = make([]byte, 64)
		watched++
		return nil
	}})
	if math.Round(result.AllocsPerStep) != 1 || watched != 401 {
		t.Errorf("%v allocations a step and %d calls of Watch, want 1 and 401", result.AllocsPerStep, watched)
	}
}

func TestSway(t *testing.T) {
	for frame := range 2 * SwayPeriod {
		w := 2 * math.Pi * float64(frame) / 60
		pos, yaw := vec(0.3*math.Sin(0.7*w), 0.04*(1-math.Cos(1.3*w)), 0.25*(1-math.Cos(0.45*w))), 0.9*math.Sin(0.4*w)
		want := pos.Add(vec(math.Cos(yaw), 0, -math.Sin(yaw)))
		if got := Sway(frame).Apply(vec(1, 0, 0)); got.Sub(want).Len() > 1e-6 {
			t.Fatalf("frame %d: %v, want %v", frame, got, want)
		}
	}
}

func TestRockIsBox3Ds(t *testing.T) {
	points := rockPoints(32, 2)
	for i, want := range map[int]geom.Vec3{
		0: vec(-1.96552, 0.21244, -0.30263), 1: vec(-1.17787, -0.08366, 1.61419), 31: vec(0.01974, 0.76347, -1.84844),
	} {
		if points[i].Sub(want).Len() > 2e-5 {
			t.Errorf("point %d is %v, want %v", i, points[i], want)
		}
	}
}

func TestTerrainKnowsItsOwnSurface(t *testing.T) {
	for _, mirrored := range []bool{false, true} {
		ground := terrain{cellsX: 12, cellsZ: 8, cell: 3, height: hills, mirrored: mirrored}
		vertices, triangles := ground.mesh()
		for _, tri := range triangles {
			a, b, c := vertices[tri[0]], vertices[tri[1]], vertices[tri[2]]
			p := a.Lerp(b, 0.2).Lerp(c, 0.3)
			if sunk := ground.sunk(p.Sub(vec(0, 1, 0))); math.Abs(float64(sunk-1)) > 1e-5 || b.Sub(a).Cross(c.Sub(a)).Y <= 0 {
				t.Fatalf("a point 1 m under triangle %v has sunk %v, or that faces down", tri, sunk)
			}
		}
	}
}

func TestTorusFacesOut(t *testing.T) {
	vertices, triangles := torusMesh()
	for _, tri := range triangles {
		a, b, c := vertices[tri[0]], vertices[tri[1]], vertices[tri[2]]
		if core := vec(a.X, a.Y, 0).Normalize().Scale(3.75); b.Sub(a).Cross(c.Sub(a)).Dot(a.Sub(core)) <= 0 {
			t.Fatalf("triangle %v faces in", tri)
		}
	}
}

var emulated = flag.Bool("emulated", false, "check the hashes on one number of workers only, for a slow emulator")
