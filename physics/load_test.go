package physics_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// These tests are of contacts under loads that are great for their bodies.

// under fails unless an error is below its bound. It logs the error, which docs/accuracy.md quotes.
func (w testWorld) under(what string, got, bound float32) {
	w.t.Helper()
	if !(got < bound) {
		w.t.Errorf("%s is %.3g, want under %g", what, got, bound)
	} else if testing.Verbose() {
		w.t.Logf("%s: %.3g", what, got)
	}
}

func box(x, y, z float32) *physics.Shape { return must(physics.NewBox(vec(x, y, z))) }

func TestHeavyCubeRestsOnALightOne(t *testing.T) {
	for _, c := range []struct{ half, ratio, aside, sink float32 }{
		{0.5, 100, 0, 0.005}, {0.5, 100, 0.3, 0.005}, {0.5, 1000, 0, 0.015}, {0.5, 1000, 0.3, 0.015}, {0.1, 100, 0.5, 0.005}, {0.1, 1000, 0.5, 0.015}, {2, 300, 0.2, 0.005},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			w := newWorld(t, physics.Config{Gravity: down})
			w.floor()
			start := vec(c.aside, 3, c.aside/2).Scale(c.half)
			w.add(physics.BodyDef{Shape: cube(c.half), Mass: 1, Pos: vec(0, c.half, 0)})
			heavy := w.add(physics.BodyDef{Shape: cube(c.half), Mass: c.ratio, Pos: start})
			var farthest float32
			for range 240 {
				w.run(1)
				farthest = max(farthest, w.state(heavy).Pos.Sub(start).Len())
			}
			w.under("its farthest from its start", farthest, c.sink)
			w.expectAsleep("two cubes")
		})
	}
}

func TestTrayCarriesAHundredTimesItsMass(t *testing.T) {
	for _, across := range []int{5, 10} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		half := 0.3 * float32(across)
		w.add(physics.BodyDef{Shape: box(half, 0.1, half), Mass: 10, Pos: vec(0, 0.1, 0)})
		var crates []physics.Body
		for i := range across * across {
			pos := vec(0.6*float32(i/across)+0.3-half, 0.45, 0.6*float32(i%across)+0.3-half)
			crates = append(crates, w.add(physics.BodyDef{Shape: cube(0.25), Mass: 1000 / float32(across*across), Pos: pos}))
		}
		w.run(240)
		var sink float32
		for _, b := range crates {
			sink = max(sink, 0.45-w.state(b).Pos.Y)
		}
		w.under(fmt.Sprintf("the sinking of %d crates", len(crates)), sink, 0.01)
		w.expectAsleep("a tray")
	}
}

func TestDiceStack(t *testing.T) {
	for _, size := range []float32{0.01, 0.015, 0.02, 0.04} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		var top physics.Body
		for i := range 10 {
			top = w.add(physics.BodyDef{Shape: cube(size / 2), Pos: vec(0.03*float32(i%3), float32(i)+0.5, 0.02*float32(i%2)).Scale(size)})
		}
		start := w.state(top).Pos
		w.run(300)
		w.under(fmt.Sprintf("the top's move, in dice of %v m", size), w.state(top).Pos.Sub(start).Len()/size, 0.25)
		w.expectAsleep("a stack of dice")
	}
}

func TestEffortEndsWithTheLoad(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
	w.floor()
	boxes := w.stack(geom.Vec3{}, 2)
	w.run(60)
	usual := w.state(boxes[1]).Pos.Y
	heavy := w.add(physics.BodyDef{Shape: cube(0.5), Mass: 1e5, Pos: vec(0, 2.5, 0)})
	w.run(60)
	w.ok(w.RemoveBody(heavy))
	w.run(120)
	w.near("the height of the upper box", w.state(boxes[1]).Pos.Y, usual, 2e-5)
}

func TestSolverSettings(t *testing.T) {
	sag := func(config physics.Config, mass float32) float32 {
		config.Gravity, config.NoSleep = down, true
		w, restored := newWorld(t, config), newWorld(t, physics.Config{})
		w.floor()
		w.add(physics.BodyDef{Shape: cube(0.5), Mass: 1, Pos: vec(0, 0.5, 0)})
		top := w.add(physics.BodyDef{Shape: cube(0.5), Mass: mass, Pos: vec(0, 1.5, 0)})
		restored.ok(restored.Restore(must(w.SaveAll(nil))))
		restored.run(200)
		return 1.5 - restored.state(top).Pos.Y
	}
	w, usual := newWorld(t, physics.Config{PushOutSpeed: 0.5}), sag(physics.Config{}, 5)
	w.within2Percent("the sag with 8 substeps", sag(physics.Config{Substeps: 8}, 5), usual/4)
	w.within2Percent("the sag at 15 Hz", sag(physics.Config{ContactHertz: 15}, 5), usual*4)
	w.near("the sag of 100 to 1 with no more substeps", sag(physics.Config{MaxSubsteps: 4}, 100), 0.035, 0.002)

	w.floor()
	sunk := w.add(physics.BodyDef{Shape: ball(1), Pos: vec(0, 0.5, 0)})
	w.run(30)
	w.within2Percent("the way pushed out in half a second", w.state(sunk).Pos.Y-0.5, 0.25)

	rt := must(slate.New(slate.Config{Workers: 1}))
	defer rt.Close()
	for _, config := range []physics.Config{{Substeps: -1}, {Substeps: 65}, {MaxSubsteps: 3}, {MaxSubsteps: 257}, {ContactHertz: -1}, {BounceSpeed: -1}, {PushOutSpeed: -1}} {
		if _, err := physics.NewWorld(rt, config); !errors.Is(err, physics.ErrInvalid) {
			t.Errorf("%+v gives %v", config, err)
		}
	}
}

func TestBoxOnALockedSupportSleeps(t *testing.T) {
	for _, lock := range []physics.Lock{63, physics.LockY | physics.LockRotX | physics.LockRotZ} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(physics.BodyDef{Shape: box(2, 0.1, 2), Dynamics: &physics.Dynamics{GravityScale: 1, Lock: lock}})
		w.add(physics.BodyDef{Shape: cube(0.25), Pos: vec(0, 0.35, 0)})
		w.run(60)
		w.expectAsleep("a box on a locked plate")
	}
}
