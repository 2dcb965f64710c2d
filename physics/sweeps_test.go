package physics_test

import (
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

func countOf(events []physics.Event, kind physics.EventKind) (n int) {
	for _, e := range events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

// slabs returns a box and a closed mesh with the same half extents.
func slabs(half geom.Vec3) map[string]*physics.Shape {
	corners := cubeCorners(1)
	for i := range corners {
		corners[i] = corners[i].Mul(half)
	}
	return map[string]*physics.Shape{"box": must(physics.NewBox(half)), "mesh": must(physics.NewMesh(corners, cubeTriangles))}
}

func TestAPaddleAlwaysStrikesTheBall(t *testing.T) {
	r := shapetest.New(1)
	for name, paddle := range inOrder(slabs(vec(0.02, 0.2, 0.2))) {
		for i := range shapetest.Rounds(480) {
			speed, radius := []float32{5, 6, 20, 100, 300, 1000}[i%6], r.Between(0.02, 0.11)
			swings, sleeps := i/6%2 == 0, i/12%2 == 0
			w := newWorld(t, physics.Config{})
			b := w.add(physics.BodyDef{Shape: ball(radius), Pos: vec(0, r.Between(-0.15, 0.15), r.Between(-0.15, 0.15))})
			if sleeps {
				w.run(40)
			}
			def := physics.BodyDef{Kind: physics.Kinematic, Shape: paddle, Pos: vec(-r.Between(0.2, 2), 0, 0), Vel: vec(speed, 0, 0)}
			if swings { // on an arm of 2 m
				def = physics.BodyDef{
					Kind: physics.Kinematic, Parts: []physics.Part{{Shape: paddle, Pos: vec(0, 0, 2)}, {Shape: paddle, Pos: vec(0, 0, -2)}},
					Pos: vec(0, 0, -2), Rot: geom.AxisAngle(vec(0, 1, 0), -r.Between(0.15, 1)), AngVel: vec(0, speed/2, 0),
				}
			}
			w.add(def)
			events := w.run(30)
			if v := w.state(b).Vel; v.X < 0.5*speed || countOf(events, physics.EventContactBegin) == 0 {
				t.Errorf("%s at %v m/s, swinging %v, round %d: the ball leaves at %v", name, speed, swings, i, v)
			}
		}
	}
}

func TestNearMissesLeaveNoTrace(t *testing.T) {
	movers := func(radius float32) map[string]*physics.Shape {
		return map[string]*physics.Shape{
			"ball": ball(radius), "box": cube(radius), "capsule": must(physics.NewCapsule(vec(0, 0, -radius), vec(0, 0, radius), radius)),
		}
	}
	for ledge, shape := range slabs(vec(3, 3, 3)) {
		pass := func(name string, config physics.Config, def physics.BodyDef) {
			w := newWorld(t, config)
			w.add(physics.BodyDef{Kind: physics.Static, Shape: shape, Pos: vec(-3, -3, 0)})
			b := w.add(def)
			events := w.run(50)
			if s := w.state(b); len(events) > 0 || s.Vel.X != def.Vel.X || s.AngVel != (geom.Vec3{}) {
				t.Errorf("a %s from %v past a %s: %d events, velocity %v", name, def.Pos, ledge, len(events), s.Vel)
			}
		}
		for i := range shapetest.Rounds(40) {
			share := float32(i) / 40
			for name, mover := range movers(0.0135) {
				pass(name, physics.Config{Gravity: down}, physics.BodyDef{Shape: mover, Pos: vec(0.014, 0.02+0.06*share, 0)})
			}
			for _, c := range []struct{ radius, clear float32 }{{0.055, 0.005}, {0.5, 0.002}} {
				for name, mover := range movers(c.radius) {
					pass(name, physics.Config{}, physics.BodyDef{Shape: mover, Pos: vec(0.8+share/30, c.radius+c.clear, 0), Vel: vec(-2, 0, 0)})
				}
			}
		}
	}
}

func TestEdgesThatOverlapByAMillimetreCollide(t *testing.T) {
	for name, shape := range slabs(vec(1, 1, 1)) {
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: shape, Pos: vec(-1, -1, 0)})
		b := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0.499, 0.7, 0)})
		if events := w.run(20); countOf(events, physics.EventContactBegin) != 1 || w.state(b).AngVel.Z > -0.5 {
			t.Errorf("%s: %d events, and the spin is %v", name, len(events), w.state(b).AngVel)
		}
	}
}

func TestFastBodiesCrossSensors(t *testing.T) {
	r := shapetest.New(2)
	for name, gate := range inOrder(slabs(vec(0.1, 2, 2))) {
		for i := range shapetest.Rounds(100) {
			w := newWorld(t, physics.Config{})
			w.add(physics.BodyDef{Kind: physics.Static, Shape: gate, Sensor: true})
			w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(2), Pos: vec(12, 0, 0)})
			w.add(physics.BodyDef{Kind: physics.Static, Shape: gate, Sensor: true, Pos: vec(10.5, 0, 0)}) // behind the wall's face
			rocket := must(physics.NewCapsule(vec(-0.1, 0, 0), vec(0.1, 0, 0), 0.04))
			w.add(physics.BodyDef{Shape: []*physics.Shape{rocket, ball(0.03)}[i%2], Pos: vec(-r.Between(1, 8), 0, 0), Vel: vec(r.Between(50, 400), 0, 0)})
			events := w.run(30)
			if begins, ends := countOf(events, physics.EventSensorBegin), countOf(events, physics.EventSensorEnd); begins != 1 || ends != 1 {
				t.Errorf("%s, shot %d: %d begins and %d ends", name, i, begins, ends)
			}
		}
	}
}

func TestContactsBeginInTheStepOfTheImpact(t *testing.T) {
	for i := range shapetest.Rounds(40) {
		w := newWorld(t, physics.Config{})
		a := w.add(physics.BodyDef{Shape: ball(0.2), Pos: vec(-3-float32(i)/20, 0, 0), Vel: vec(60, 0, 0)})
		w.add(physics.BodyDef{Shape: cube(0.2), Pos: vec(3, 0, 0), Vel: vec(-60, 0, 0)})
		for w.state(a).Vel.X == 60 {
			if begun, struck := countOf(w.run(1), physics.EventContactBegin) > 0, w.state(a).Vel.X < 60; begun != struck {
				t.Fatalf("start %d: begun %v, struck %v", i, begun, struck)
			}
		}
	}
}

func TestNothingTripsBetweenMovingParts(t *testing.T) {
	slick := &physics.Material{Density: 1000}
	for name, tile := range map[string]physics.BodyDef{
		"kinematic meshes": {Kind: physics.Kinematic, Shape: slabs(vec(1, 0.5, 1))["mesh"], Vel: vec(0, 0, 0.1)},
		"kinematic boxes":  {Kind: physics.Kinematic, Shape: slabs(vec(1, 0.5, 1))["box"], Vel: vec(0, 0, 0.1)},
		"dynamic boxes":    {Shape: slabs(vec(1, 0.5, 1))["box"]},
	} {
		for i := range shapetest.Rounds(60) {
			w := newWorld(t, physics.Config{Gravity: down})
			w.floor()
			for _, x := range []float32{-1, 1} {
				tile.Pos = vec(x, 0.5, 0)
				w.add(tile)
			}
			mover := []*physics.Shape{ball(0.1), cube(0.1), must(physics.NewHull(shapetest.Prism(6, vec(0.1, 0.1, 0.1))))}[i%3]
			b := w.add(physics.BodyDef{Shape: mover, Material: slick, Pos: vec(-1.5+float32(i)*5*tick/60, 1.1, 0), Vel: vec(5, 0, 0)})
			w.run(36)
			if s := w.state(b); s.Pos.Y > 1.105 || s.Vel.X < 4.99 {
				t.Errorf("%s, start %d: at %v with velocity %v", name, i, s.Pos, s.Vel)
			}
		}
	}
}
