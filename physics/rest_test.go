package physics_test

import (
	"testing"

	"github.com/slate/slate/physics"
)

func TestEachBodyHasItsOwnSleepSpeed(t *testing.T) {
	w := newWorld(t, physics.Config{})
	usual := w.add(physics.BodyDef{Shape: ball(0.5), Vel: vec(0.1, 0, 0)})
	drowsy := w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(0, 5, 0), Vel: vec(0.1, 0, 0), Dynamics: &physics.Dynamics{GravityScale: 1, SleepSpeed: 0.2}})
	w.ok(w.Restore(must(w.Save(nil))))
	w.run(40)
	if w.state(usual).Asleep || !w.state(drowsy).Asleep || must(w.Dynamics(drowsy)).SleepSpeed != 0.2 {
		t.Errorf("at 0.1 m/s the bodies are %+v and %+v", w.state(usual), w.state(drowsy))
	}
}

// A cube tips over an edge once the slope's tangent passes 1 + resistance·radius/half.
func TestRollingRadiusLetsABoxResistRolling(t *testing.T) {
	for radius, tips := range map[float32]bool{0: true, 0.5: false} {
		w := newWorld(t, physics.Config{Gravity: vec(12, -10, 0)})
		w.floor()
		box := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0, 0.5, 0),
			Material: &physics.Material{Density: 1000, Friction: 9, RollingResistance: 0.5, RollingRadius: radius}})
		w.ok(w.Restore(must(w.Save(nil))))
		w.run(90)
		if x := w.state(box).Pos.X; x > 0.1 != tips || must(w.Parts(box, nil))[0].Material.RollingRadius != radius {
			t.Errorf("with a rolling radius of %v the box is at x = %v", radius, x)
		}
	}
}
