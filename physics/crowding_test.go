package physics_test

import (
	"testing"

	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

func TestFloorsHoldAtTheLimits(t *testing.T) {
	for name, config := range map[string]physics.Config{
		"MaxBytes": {MaxBytes: 1 << 20}, "MaxContacts": {MaxContacts: 1000}, "fewer contacts than bodies": {MaxContacts: 100},
	} {
		for floor, ground := range grounds() {
			config.Gravity = down
			w, box := newWorld(t, config), cube(0.5)
			w.add(ground)
			var cubes []physics.Body
			for i := range 512 {
				b, err := w.AddBody(physics.BodyDef{Shape: box, Pos: vec(float32(i%16)*1.01-8, 0.6+float32(i/256)*1.1, float32(i/16%16)*1.01-8)})
				if err != nil {
					break
				}
				cubes = append(cubes, b)
			}
			w.run(30 + shapetest.Rounds(90))
			for i, b := range cubes {
				if y := w.state(b).Pos.Y; y < 0.4 {
					t.Fatalf("%s, %s: cube %d of %d is at a height of %v", name, floor, i, len(cubes), y)
				}
			}
			if stats := must(w.Stats()); stats.CrowdedSteps == 0 || len(cubes) < 300 {
				t.Errorf("%s, %s: %d cubes were never crowded", name, floor, len(cubes))
			}
			if err := w.Restore(must(w.Save(nil))); err != nil {
				t.Errorf("%s, %s: %v", name, floor, err)
			}
		}
	}
}

// debris returns a world with a cloud of chips that ignore each other, in which one body collides with them all.
func debris(tb testing.TB, n int, filter physics.Filter) testWorld {
	r, w, chip := shapetest.New(1), newWorld(tb, physics.Config{Gravity: down}), cube(0.1)
	for range n {
		w.add(physics.BodyDef{Shape: chip, Pos: r.InCube(0.25), Vel: r.InCube(5), Filter: filter})
	}
	w.add(physics.BodyDef{Shape: ball(0.5), Sensor: true})
	return w
}

func TestACloudThatIgnoresItselfKeepsItsOtherPairs(t *testing.T) {
	for _, filter := range []physics.Filter{{Layer: 40, Ignore: 1 << 40}, {Group: 7}} {
		w := debris(t, 1000, filter)
		if begins := countOf(w.run(1), physics.EventSensorBegin); begins != 1000 || must(w.Stats()).Pairs != 1000 {
			t.Errorf("with %+v: %d overlaps and %d pairs", filter, begins, must(w.Stats()).Pairs)
		}
	}
}

func BenchmarkDebris(b *testing.B) {
	for name, n := range map[string]int{"500": 500, "5000": 5000, "50000": 50000} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				w := debris(b, n, physics.Filter{Layer: 1, Ignore: 2})
				b.StartTimer()
				w.run(10)
			}
		})
	}
}
