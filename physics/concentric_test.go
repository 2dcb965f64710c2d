package physics_test

import (
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// spawnTogether adds n bodies at one point, after some that only use up numbers, and checks that they part.
func spawnTogether(t *testing.T, def physics.BodyDef, n, skipped int) {
	t.Helper()
	w := newWorld(t, physics.Config{})
	for range skipped {
		w.add(physics.BodyDef{Kind: physics.Static})
	}
	def.Pos = vec(3, 4, 5)
	for range n {
		w.add(def)
	}
	w.run(90)
	for _, b := range must(w.Bodies(nil)) {
		// In a row, the outermost of 60 leave at about 40 m/s.
		if speed := w.state(b.Body).Vel.Len(); !(speed < 12) {
			t.Fatalf("one of %d leaves at %v m/s", n, speed)
		}
		for _, c := range must(w.Contacts(b.Body, nil)) {
			if c.Separation < -0.05 {
				t.Fatalf("two of %d, from number %d on, still overlap by %v m", n, skipped, -c.Separation)
			}
		}
	}
}

func TestBodiesAtOnePointPartAsACloud(t *testing.T) {
	for name, shape := range map[string]*physics.Shape{
		"cube":    cube(0.5),
		"brick":   must(physics.NewBox(vec(0.5, 0.3, 0.4))),
		"sphere":  ball(0.5),
		"capsule": must(physics.NewCapsule(vec(0, -0.4, 0), vec(0, 0.4, 0), 0.3)),
		"hull":    must(physics.NewHull([]geom.Vec3{{X: 0.6}, {X: -0.4}, {Y: 0.5}, {Y: -0.4}, {Z: 0.5}, {Z: -0.6}})),
	} {
		t.Run(name, func(t *testing.T) {
			spawnTogether(t, physics.BodyDef{Shape: shape}, 2, 0)
			spawnTogether(t, physics.BodyDef{Shape: shape}, 60, 0)
		})
	}
}

func TestLockedAndCompoundBodiesAtOnePointPart(t *testing.T) {
	box := cube(0.5)
	for name, def := range map[string]physics.BodyDef{
		"in a plane": {Shape: box, Dynamics: &physics.Dynamics{Lock: physics.LockZ | physics.LockRotX | physics.LockRotY}},
		"on a line":  {Shape: box, Dynamics: &physics.Dynamics{Lock: physics.LockX | physics.LockZ}},
		"corner":     {Parts: []physics.Part{{Shape: box}, {Shape: box, Pos: vec(1, 0, 0)}, {Shape: box, Pos: vec(0, 1, 0)}}},
	} {
		t.Run(name, func(t *testing.T) {
			for skipped := range 12 {
				spawnTogether(t, def, 2, skipped)
			}
		})
	}
}
