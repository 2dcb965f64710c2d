package physics_test

import (
	"iter"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const tick = float32(1) / 60

var down = geom.Vec3{Y: -10}

func vec(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// must returns a value that came with no error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cube(half float32) *physics.Shape   { return must(physics.NewBox(vec(half, half, half))) }
func ball(radius float32) *physics.Shape { return must(physics.NewSphere(radius)) }

// testWorld is a world whose helpers fail the test on an error.
type testWorld struct {
	*physics.World
	t testing.TB
}

func newWorld(t testing.TB, config physics.Config) testWorld { return newWorldOn(t, 1, config) }

func newWorldOn(t testing.TB, workers int, config physics.Config) testWorld {
	rt := must(slate.New(slate.Config{Workers: workers, Oversubscribe: true}))
	w := testWorld{must(physics.NewWorld(rt, config)), t}
	t.Cleanup(func() {
		w.ok(w.Close())
		w.ok(rt.Close())
	})
	return w
}

func (w testWorld) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w testWorld) add(def physics.BodyDef) physics.Body {
	w.t.Helper()
	b, err := w.AddBody(def)
	w.ok(err)
	return b
}

// floor adds a static box whose top is at y = 0.
func (w testWorld) floor() physics.Body {
	return w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(200, 1, 200))), Pos: vec(0, -1, 0)})
}

// stack adds n cubes of 1 m, the lowest standing at base.
func (w testWorld) stack(base geom.Vec3, n int) (bodies []physics.Body) {
	for i := range n {
		bodies = append(bodies, w.add(physics.BodyDef{Shape: cube(0.5), Pos: base.Add(vec(0, 0.5+float32(i), 0))}))
	}
	return bodies
}

// run takes n steps of 1/60 s and returns their events.
func (w testWorld) run(n int) (events []physics.Event) {
	w.t.Helper()
	for range n {
		w.ok(w.Step(tick))
		events = must(w.Events(events))
	}
	return events
}

func (w testWorld) state(b physics.Body) physics.BodyState { return must(w.State(b)) }

func (w testWorld) near(what string, got, want, tolerance float32) {
	w.t.Helper()
	if !(math.Abs(float64(got-want)) <= float64(tolerance)) {
		w.t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestPyramidStandsAndSleeps(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	var top physics.Body
	for row := range 6 {
		for c := range 6 - row {
			top = w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(float32(2*c+row)/2, 0.5+float32(row), 0)})
		}
	}
	w.run(90)
	w.near("the top box's distance from its start", w.state(top).Pos.Sub(vec(2.5, 5.5, 0)).Len(), 0, 0.005)
	if s := must(w.Stats()); s.Awake != 0 || s.Touching != 51 || s.Points != 4*51 || len(s.Stages) != 6 {
		t.Errorf("stats are %+v, want none awake and 51 pairs of four points", s)
	}
}

// inOrder yields a map by its sorted keys, so that cases which share a source of randomness get the same numbers in every run.
func inOrder[V any](cases map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, name := range slices.Sorted(maps.Keys(cases)) {
			if !yield(name, cases[name]) {
				return
			}
		}
	}
}
