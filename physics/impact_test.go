package physics_test

import (
	"fmt"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// These tests are of blows: flat ones, elastic ones, and those that pass through touching bodies.

func elastic(restitution float32) *physics.Material {
	return &physics.Material{Density: 1000, Friction: 0.6, Restitution: restitution}
}

func TestFlatHitOnAFloorIsSymmetric(t *testing.T) {
	for _, restitution := range []float32{0, 0.5, 1} {
		for _, c := range []struct{ half, speed float32 }{{1, 60}, {1, 5}, {0.2, 25}} {
			w := newWorld(t, physics.Config{Gravity: down})
			w.floor()
			b := w.add(physics.BodyDef{Shape: cube(c.half), Pos: vec(0, c.half+c.speed/20, 0), Vel: vec(0, -c.speed, 0), Material: elastic(restitution)})
			var stray, rebound float32
			for range 20 {
				w.run(1)
				s := w.state(b)
				stray, rebound = max(stray, vec(s.Vel.X, 0, s.Vel.Z).Len(), s.AngVel.Len()*c.half), max(rebound, s.Vel.Y)
			}
			w.under(fmt.Sprintf("%v, restitution %v: sideways speed and spin, over the hit's", c, restitution), stray/c.speed, 0.001)
			w.near("the rebound", rebound, restitution*(c.speed+0.5), 0.25)
		}
	}
}

func TestCubesThatMeetFaceOnDoNotSpin(t *testing.T) {
	for _, restitution := range []float32{0, 1} {
		for _, speed := range []float32{10, 60, 240} {
			w := newWorld(t, physics.Config{})
			def := physics.BodyDef{Shape: cube(0.5), Pos: vec(-0.6-speed/20, 0, 0), Vel: vec(speed/2, 0, 0), Material: elastic(restitution)}
			a := w.add(def)
			def.Pos, def.Vel = def.Pos.Neg(), def.Vel.Neg()
			w.add(def)
			w.run(30)
			s := w.state(a)
			w.under(fmt.Sprintf("%v m/s, restitution %v: sideways speed and spin, over the hit's", speed, restitution), max(vec(0, s.Vel.Y, s.Vel.Z).Len(), s.AngVel.Len())/speed, 0.001)
			w.near("the rebound", s.Vel.X, -restitution*speed/2, speed/200)
		}
	}
}

func TestCubeDroppedFlatLandsWhereItFell(t *testing.T) {
	for _, height := range []float32{2, 3.3, 7, 12, 20} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		b := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0, height+0.5, 0)})
		w.run(200)
		pos := w.state(b).Pos
		w.under(fmt.Sprintf("from %v m: the way aside", height), vec(pos.X, 0, pos.Z).Len(), 0.001)
	}
}

func TestElasticBlowPassesAlongARow(t *testing.T) {
	for _, c := range []struct {
		balls              int
		speed, radius, gap float32
	}{
		{1, 0.05, 0.1, 0}, {1, 0.3, 0.1, 0}, {1, 1, 0.1, 0}, {1, 0.05, 0.5, 0},
		{5, 2, 0.1, 0}, {5, 2, 0.5, 0}, {5, 2, 0.03, 0}, {5, 2, 0.1, 0.001}, {5, 2, 0.1, 0.01}, {5, 0.5, 0.1, 0}, {12, 7, 0.1, 0},
	} {
		for _, lead := range []float32{0.2, 0.204, 0.211} {
			w := newWorld(t, physics.Config{BounceSpeed: 1e-6})
			def := physics.BodyDef{Shape: ball(c.radius), Material: elastic(1)}
			var row []physics.Body
			for i := range c.balls {
				def.Pos.X = float32(i) * (2*c.radius + c.gap)
				row = append(row, w.add(def))
			}
			def.Pos.X, def.Vel.X = -2*c.radius-c.speed*lead, c.speed
			w.add(def)
			w.run(25)
			w.near(fmt.Sprintf("%v: the share of the speed that the last leaves with", c), w.state(row[c.balls-1]).Vel.X/c.speed, 0.9905, 0.0105)
		}
	}
}

func TestCompoundsSpawnedAtOnePointPartGently(t *testing.T) {
	for _, parts := range [][]physics.Part{
		{{Shape: box(0.5, 0.1, 0.1)}, {Shape: box(0.1, 0.5, 0.1), Pos: vec(0.4, 0.4, 0)}, {Shape: ball(0.2), Pos: vec(-0.5, 0, 0)}},
		{{Shape: cube(0.25), Pos: vec(0.3, 0, 0)}, {Shape: cube(0.25), Pos: vec(-0.3, 0, 0)}},
		{{Shape: box(0.5, 0.05, 0.5)}},
	} {
		w := newWorld(t, physics.Config{})
		var bodies []physics.Body
		for i := range 100 {
			bodies = append(bodies, w.add(physics.BodyDef{Parts: parts, Rot: geom.AxisAngle(vec(1, float32(i%7), 2), float32(i%2*i))}))
		}
		var fastest float32
		for range jointSteps(60) {
			w.run(1)
			for _, b := range bodies {
				fastest = max(fastest, w.state(b).Vel.Len())
			}
		}
		w.under(fmt.Sprintf("the highest speed of bodies of %d parts", len(parts)), fastest, 10)
	}
}
