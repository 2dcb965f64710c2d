package scenes

import (
	"flag"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/lanes/lanestest"
)

var full = flag.Bool("full", false, "run every scene at full size to its end")

// A bound is the range in which a figure must lie.
type bound struct {
	name      string
	low, high float64
	of        func(*Result) float64
}

func bodies(n float64) bound {
	return bound{"bodies", n, n, func(r *Result) float64 { return float64(r.Bodies) }}
}

func joints(n float64) bound {
	return bound{"joints", n, n, func(r *Result) float64 { return float64(r.Joints) }}
}

func springs(n float64) bound {
	return bound{"spring joints", n, n, func(r *Result) float64 { return float64(r.SpringJoints) }}
}

func touching(low, high float64) bound {
	return bound{"touching", low, high, func(r *Result) float64 { return float64(r.Touching) }}
}

func lastDy(low, high float64) bound {
	return bound{"last dy", low, high, func(r *Result) float64 { return float64(r.LastDy) }}
}

func meanY(low, high float64) bound {
	return bound{"mean y", low, high, func(r *Result) float64 { return float64(r.MeanY) }}
}

func speed(low, high float64) bound {
	return bound{"rms speed", low, high, func(r *Result) float64 { return float64(r.RMSSpeed) }}
}

func slid(most float64) bound {
	return bound{"slid", 0, most, func(r *Result) float64 { return float64(r.Slid) }}
}

func overlap(most float64) bound {
	return bound{"overlap", 0, most, func(r *Result) float64 { return float64(r.MaxOverlap) }}
}

func groundOverlap(most float64) bound {
	return bound{"ground overlap", 0, most, func(r *Result) float64 { return float64(r.GroundOverlap) }}
}

func peakGap(most float64) bound {
	return bound{"peak gap", 0, most, func(r *Result) float64 { return float64(r.PeakGap) }}
}

// The ranges cover what Box3D, Jolt and PhysX reach where they get the scene right.
var bounds = map[string][]bound{
	"large_pyramid":   {bodies(5051), touching(14900, 14950), lastDy(-0.75, 0), slid(0), overlap(0.03)},
	"many_pyramids":   {bodies(10781), touching(28420, 28420), lastDy(-0.025, 0), slid(0), overlap(0.01)},
	"joint_grid":      {bodies(10000), joints(19800), touching(0, 0), lastDy(-1, 0), peakGap(0.03)},
	"rain":            {bodies(4300), joints(3900), meanY(5.8, 6.4), peakGap(0.25)},
	"convex_pile":     {bodies(5121), meanY(6.8, 8.4), overlap(0.25)},
	"pyramid3d":       {bodies(1241), lastDy(-7.25, -7), overlap(0.025), speed(0, 0.07)},
	"convex_vs_mesh":  {bodies(1765), meanY(1.75, 2.1), overlap(0.09)},
	"trees100":        {bodies(51), meanY(0, 1.5), groundOverlap(0.1)},
	"trees50":         {bodies(51), meanY(0, 1.5), groundOverlap(0.1)},
	"trees25":         {bodies(51), meanY(0, 1.5), groundOverlap(0.1)},
	"washer":          {bodies(8002), speed(1, 10)},
	"junkyard":        {bodies(10586), overlap(0.25)},
	"large_world":     {bodies(1_000_099), meanY(0.74, 0.8), slid(0)},
	"high_speed":      {bodies(5006), speed(10, 250)},
	"tumble":          {bodies(1025), overlap(0.09), groundOverlap(0.1)},
	"drum":            {bodies(3001), speed(1, 10)},
	"tray":            {bodies(1002), touching(1001, 1001), lastDy(-0.01, 0), slid(0), speed(0, 0.01)},
	"crowd":           {springs(2250)},
	"crowd_colliders": {springs(2250)},
	"crowd_5000":      {springs(225000)},
	"crowd_dynamic":   {springs(2250)},
	"crowd_posed":     {springs(2250)},
}

// shortened holds the steps that are checked of the scenes that take longest. The last rocks of junkyard land by
// step 270; until then its deepest overlap leaps between 0.13 and 0.32 from step to step.
var shortened = map[string]int{"washer": 200, "junkyard": 300, "high_speed": 60}

func checkBounds(t *testing.T, r *Result) {
	t.Helper()
	for _, b := range bounds[r.Scene] {
		if got := b.of(r); !(got >= b.low && got <= b.high) {
			t.Errorf("%s is %.5g, want from %v to %v", b.name, got, b.low, b.high)
		}
	}
	if r.Quality != nil && r.Fell > 0 {
		t.Errorf("%d bodies fell through the ground", r.Fell)
	}
}

func needFull(t *testing.T) {
	if !*full {
		t.Skip("takes a while: pass -full")
	}
}

// The miniatures are too small to be shared among workers in every stage. These are not.
func TestFullSize(t *testing.T) {
	needFull(t)
	eachScene(t, func(t *testing.T, scene Scene) {
		hash := func(workers, steps int) string {
			return hashAfter(t, scene, newRuntime(t, slate.Config{Workers: workers, Oversubscribe: true}), Full, steps)
		}
		if steps, ok := shortened[scene.Name]; ok {
			scene.Steps = steps
		}
		result := mustRun(t, scene, newRuntime(t, slate.Config{}), Options{})
		checkBounds(t, result)
		if got := hash(5, scene.Steps); got != result.Hash {
			t.Errorf("hash %s on five workers, but %s on one", got, result.Hash)
		}
		// The Go twins are several times slower, so they go only part of the way.
		want := hash(2, scene.Steps/4)
		lanestest.With(false, func() {
			if got := hash(2, scene.Steps/4); got != want {
				t.Errorf("hash %s on the Go twins, but %s on the assembly", got, want)
			}
		})
	})
}

func TestFullPyramidStands(t *testing.T) {
	needFull(t)
	rt := newRuntime(t, slate.Config{Workers: slate.Auto})
	checkBounds(t, mustRun(t, mustFind(t, "large_pyramid"), rt, Options{Steps: 1000}))
}
