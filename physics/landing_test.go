package physics_test

import (
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// These tests drop, throw and slide things against scenery.

var slippery = &physics.Material{Density: 1000}

// grounds returns flat floors at y = 0.
func grounds() map[string]physics.BodyDef {
	slab := must(physics.NewBox(vec(20, 1, 20)))
	return map[string]physics.BodyDef{
		"box":  {Kind: physics.Static, Shape: slab, Pos: vec(0, -1, 0)},
		"deck": {Kind: physics.Kinematic, Shape: slab, Pos: vec(0, -1, 0), Vel: vec(0.1, 0, 0)},
		"mesh": {Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(40, 1, 0)))},
	}
}

func TestWeldedBodiesLandTogether(t *testing.T) {
	for name, ground := range grounds() {
		for i := range shapetest.Rounds(80) {
			w := newWorld(t, physics.Config{Gravity: down})
			if i%2 == 0 { // a pair's order follows that of its bodies
				w.add(ground)
			}
			def := physics.BodyDef{Shape: cube(0.1), Pos: vec(0.3, 1, 0.2), Vel: vec(0, -20+float32(i)/5, 0)}
			lower := w.add(def)
			def.Pos.Y += 0.2
			j := w.join(lower, w.add(def), vec(0.3, 1.1, 0.2), physics.JointDef{Kind: physics.JointWeld})
			if i%2 == 1 {
				w.add(ground)
			}
			hit := false
			for range 20 {
				for _, e := range w.run(1) {
					hit = hit || e.Kind == physics.EventHit && e.Speed > -def.Vel.Y
				}
				w.near(name+": the gap", w.gap(j), 0, 0.0105)
			}
			if !hit {
				t.Errorf("%s: no hit at %v m/s", name, -def.Vel.Y)
			}
		}
	}
}

func TestRagdollsLandInOnePiece(t *testing.T) {
	for name, ground := range grounds() {
		r, n := shapetest.New(3), shapetest.Rounds(20)
		var sum float32
		for range n {
			w := newWorld(t, physics.Config{Gravity: down})
			w.add(ground)
			_, joints := w.mannequin(physics.BodyDef{Pos: vec(0, 2.5, 0), Rot: r.Rotation(), Vel: vec(1, -9, 0), AngVel: r.InCube(2)})
			var widest float32
			for range 45 {
				w.run(1)
				for _, j := range joints[1:] {
					widest = max(widest, w.gap(j))
				}
			}
			w.near(name+": the widest gap", widest, 0, 0.02)
			sum += widest
		}
		if n > 1 {
			w := testWorld{t: t}
			w.near(name+": the mean of the widest gaps", sum/float32(n), 0, 0.012)
		}
	}
}

func TestJoinedBodiesSlideOverMixedTiles(t *testing.T) {
	box, sheet := cube(1), must(physics.NewMesh(gridMesh(2, 1, 0)))
	for kind := range 3 {
		for i := range shapetest.Rounds(80) {
			w := newWorld(t, physics.Config{Gravity: down})
			var deck []physics.Part
			for k := range 8 {
				tile := physics.Part{Shape: box, Pos: vec(float32(2*k), -1, 0)}
				if kind == 1 && k%2 == 0 {
					tile.Shape, tile.Pos.Y = sheet, 0
				}
				if deck = append(deck, tile); kind < 2 {
					w.add(physics.BodyDef{Kind: physics.Static, Shape: tile.Shape, Pos: tile.Pos})
				}
			}
			if kind == 2 {
				w.add(physics.BodyDef{Kind: physics.Kinematic, Parts: deck, Vel: vec(-0.5, 0, 0)})
			}
			def := physics.BodyDef{Shape: ball(0.1), Material: slippery, Pos: vec(float32(i)*0.017, 0.1, 0), Vel: vec(5+float32(i%4/2*15), 0, 0)}
			if i%2 == 1 {
				def.Shape = cube(0.1)
			}
			a := w.add(def)
			def.Pos.Z = 0.5
			w.join(a, w.add(def), def.Pos, physics.JointDef{})
			for range 36 {
				if w.run(1); w.state(a).Vel.Sub(def.Vel).Len() > 0.05 {
					t.Fatalf("floor %d, start %d: tripped: %+v", kind, i, w.state(a))
				}
			}
		}
	}
}

func TestThinAndRoundHullsRestOnAMesh(t *testing.T) {
	ground, r := grounds()["mesh"], shapetest.New(2)
	for name, points := range inOrder(map[string][]geom.Vec3{
		"barrel": shapetest.Prism(32, vec(0.3, 0.5, 0.3)), "coin": shapetest.Prism(32, vec(0.012, 0.001, 0.012)),
		"plate": shapetest.Prism(32, vec(0.15, 0.005, 0.15)), "lath": shapetest.Prism(4, vec(0.02, 1, 0.02)), "die": cubeCorners(0.008),
	}) {
		hull := must(physics.NewHull(points))
		for range shapetest.Rounds(8) {
			w := newWorld(t, physics.Config{Gravity: down})
			w.add(ground)
			b := w.add(physics.BodyDef{Shape: hull, Pos: vec(0, 1.2, 0), Rot: r.Rotation(), AngVel: r.InCube(3)})
			w.run(600)
			w.expectAsleep("a " + name)
			s, lowest := w.state(b), float32(1)
			for _, p := range points {
				lowest = min(lowest, s.Pos.Y+s.Rot.Rotate(p).Y)
			}
			w.near("the lowest corner of a "+name, lowest, 0, 5e-4)
		}
	}
}

func TestBouncingBallNeverGainsEnergy(t *testing.T) {
	for _, radius := range []float32{0.03, 0.1, 0.5} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		b := w.add(physics.BodyDef{Shape: ball(radius), Pos: vec(0, 5, 0), Material: &physics.Material{Density: 1000, Restitution: 1}})
		first := w.energy(10, b)
		w.runConserving(600, down, b)
		w.near("the energy left after five bounces", w.energy(10, b)/first, 1, 0.1)
	}
}

func TestSpinningBodiesNeitherGainEnergyNorJam(t *testing.T) {
	shapes := []*physics.Shape{must(physics.NewBox(vec(1, 0.02, 0.02))), must(physics.NewBox(vec(0.3, 0.005, 0.3)))}
	for name, wall := range thinWalls() {
		r, w := shapetest.New(1), newWorld(t, physics.Config{})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: wall})
		for shot := range shapetest.Rounds(400) {
			b := w.add(physics.BodyDef{
				Shape: shapes[shot%2], Pos: vec(-1.5, 0, 0), Rot: r.Rotation(),
				Vel: vec(r.Between(2, 100), 0, 0), AngVel: r.Direction().Scale(r.Between(20, 300)),
			})
			first := w.energy(0, b)
			w.run(59)
			before := w.state(b).Pos
			w.run(1)
			s := w.state(b)
			jammed := s.Vel.Len() > 0.5 && s.Pos == before
			if gain := w.energy(0, b) / first; s.Pos.X > 0 || jammed || gain > 1.01 {
				t.Fatalf("%s, shot %d: %+v, with %v of its energy; jammed: %v", name, shot, s, gain, jammed)
			}
			w.ok(w.RemoveBody(b))
		}
	}
}

// Positions run half a substep ahead of velocities. Taken at one instant, the energy never rises.
func TestPendulumEnergy(t *testing.T) {
	for _, amplitude := range []float32{30, 90} {
		w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
		sin, cos := geom.SinCos(amplitude * degree)
		b := w.bob(vec(sin, -cos, 0))
		w.join(w.anchor(), b, vec(0, 0, 0), physics.JointDef{Kind: physics.JointHinge})
		const weight = 10 * bobMass
		first := w.energy(10, b) + weight // from the bottom of the swing
		for step := range 600 {
			w.run(1)
			read := w.energy(10, b) + weight
			if instant := read - weight*w.state(b).Vel.Y*tick/8; instant > 1.001*first || read > 1.007*first {
				t.Fatalf("from %v°, step %d: the energy reads %v and is %v, up from %v", amplitude, step, read, instant, first)
			}
		}
	}
}
