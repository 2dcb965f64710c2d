package physics_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

var bulletDynamics = &physics.Dynamics{Bullet: true}

// thinWalls returns a box 2 cm thick and a mesh, both facing -x at about x = 0.
func thinWalls() map[string]*physics.Shape {
	corners := []geom.Vec3{vec(0, -500, -500), vec(0, -500, 500), vec(0, 500, 500), vec(0, 500, -500)}
	return map[string]*physics.Shape{
		"box":  must(physics.NewBox(vec(0.01, 500, 500))),
		"mesh": must(physics.NewMesh(corners, [][3]uint32{{0, 1, 2}, {0, 2, 3}})),
	}
}

func TestSeamDoesNotTrip(t *testing.T) {
	small := vec(0.1, 0.1, 0.1)
	block := must(physics.NewHull(shapetest.Prism(4, vec(math.Sqrt2, 1, math.Sqrt2))))
	for name, mover := range map[string]physics.BodyDef{
		"ball":         {Shape: ball(0.1), AngVel: vec(0, 0, -50)},
		"sliding ball": {Shape: ball(0.1)},
		"box":          {Shape: cube(0.1), Material: &physics.Material{Density: 1000}},
		"capsule":      {Shape: must(physics.NewCapsule(vec(-0.1, 0, 0), vec(0.1, 0, 0), 0.1)), Material: &physics.Material{Density: 1000}},
		"hull":         {Shape: must(physics.NewHull(shapetest.Prism(6, small))), Material: &physics.Material{Density: 1000}},
	} {
		for i := range shapetest.Rounds(80) {
			w := newWorld(t, physics.Config{Gravity: down})
			for _, x := range []float32{-1, 1} {
				def := physics.BodyDef{Kind: physics.Static, Shape: cube(1), Pos: vec(x, -1, 0)}
				if i >= 40 {
					def.Shape, def.Rot = block, geom.AxisAngle(vec(0, 1, 0), math.Pi/4)
				}
				w.add(def)
			}
			mover.Pos, mover.Vel = vec(-1.5+float32(i%40)*5*tick/40, 0.1, 0), vec(5, 0, 0)
			b := w.add(mover)
			for range 36 {
				w.run(1)
				if s := w.state(b); s.Pos.Y > 0.101 || s.Pos.Y < 0.099 || s.Vel.X < 3.4 {
					t.Fatalf("%s, start %d: at %v with velocity %v", name, i, s.Pos, s.Vel)
				}
			}
		}
	}
}

func TestLowStepStillStops(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(1), Pos: vec(-1, -1, 0)})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(1), Pos: vec(1, -0.98, 0)})
	b := w.add(physics.BodyDef{Shape: cube(0.1), Material: &physics.Material{Density: 1000}, Pos: vec(-0.5, 0.1, 0), Vel: vec(0.5, 0, 0)})
	w.run(120)
	if x := w.state(b).Pos.X; x > -0.09 {
		t.Errorf("the box passed a step of 2 cm, to x = %v", x)
	}
}

func TestCompoundShotsStayOnTheNearSide(t *testing.T) {
	parts := []physics.Part{{Shape: cube(0.05), Pos: vec(0.3, 0.2, 0)}, {Shape: cube(0.05), Pos: vec(0.4, 0.2, 0)}}
	for name, wall := range thinWalls() {
		r, w := shapetest.New(4), newWorld(t, physics.Config{})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: wall})
		for shot := range shapetest.Rounds(1000) {
			b := w.add(physics.BodyDef{
				Parts: parts, Pos: vec(-r.Between(1, 8), 0, 0), Rot: r.Rotation(),
				Vel:    vec(1, 0, 0).Add(r.InCube(0.5 * float32(shot%2))).Normalize().Scale(r.Between(50, 400)),
				AngVel: r.InCube(20 * float32(shot%3)),
			})
			w.run(30)
			s := w.state(b)
			for _, p := range parts {
				if at := s.Pos.Add(s.Rot.Rotate(p.Pos)); at.X > 0 {
					t.Fatalf("%s, shot %d: a cube ended at %v", name, shot, at)
				}
			}
			w.ok(w.RemoveBody(b))
		}
	}
}

func TestSmallSphereStopsAtThinWall(t *testing.T) {
	for name, wall := range thinWalls() {
		for _, hertz := range []float32{60, 80, 240} {
			for i := range shapetest.Rounds(40) {
				w := newWorld(t, physics.Config{Gravity: down})
				w.add(physics.BodyDef{Kind: physics.Static, Shape: wall})
				b := w.add(physics.BodyDef{Shape: ball(0.01), Pos: vec(-5+float32(i)/8, 0, 0), Vel: vec(400, 0, 0)})
				for range 14 {
					w.ok(w.Step(1 / hertz))
				}
				if s := w.state(b); s.Pos.X > -0.009 || s.Pos.X < -0.021 || s.Vel.X > 0.01 {
					t.Fatalf("%s at %v Hz, start %d: at %v with velocity %v", name, hertz, i, s.Pos, s.Vel)
				}
			}
		}
	}
}

func TestEveryShapeStopsAtThinWall(t *testing.T) {
	r := shapetest.New(5)
	shapes := []*physics.Shape{
		ball(0.3), must(physics.NewCapsule(vec(-0.5, 0, 0), vec(0.5, 0, 0), 0.02)),
		must(physics.NewBox(vec(0.5, 0.01, 0.3))), must(physics.NewHull(shapetest.Prism(5, vec(0.1, 0.4, 0.05)))),
	}
	for name, wall := range inOrder(thinWalls()) {
		w := newWorld(t, physics.Config{})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: wall})
		for shot := range shapetest.Rounds(1000) {
			b := w.add(physics.BodyDef{
				Shape: shapes[shot%4], Pos: vec(-r.Between(1, 2), 0, 0), Rot: r.Rotation(),
				Vel: vec(1, 0, 0).Add(r.InCube(0.5)).Scale(r.Between(5, 250)), AngVel: r.InCube(30),
			})
			w.run(40)
			if at := w.state(b).Pos; at.X > 0 {
				t.Fatalf("%s, shot %d ended at %v", name, shot, at)
			}
			w.ok(w.RemoveBody(b))
		}
	}
}

func TestFastBodiesPassWhatTheyDoNotCollideWith(t *testing.T) {
	walls := thinWalls()
	for name, def := range map[string]physics.BodyDef{
		"sensor":      {Kind: physics.Static, Shape: walls["box"], Sensor: true},
		"other layer": {Kind: physics.Static, Shape: walls["box"], Filter: physics.Filter{Ignore: 1}},
		"mesh's back": {Kind: physics.Static, Shape: walls["mesh"], Rot: geom.Quat{Y: 1}},
	} {
		w := newWorld(t, physics.Config{})
		w.add(def)
		b := w.add(physics.BodyDef{Shape: ball(0.01), Pos: vec(-3, 0, 0), Vel: vec(300, 0, 0)})
		w.run(2)
		w.near(name+": x", w.state(b).Pos.X, 7, 1e-3)
	}
}

func TestBulletsHitMovingBodies(t *testing.T) {
	plate := must(physics.NewBox(vec(0.01, 1, 1)))
	for name, target := range map[string]physics.BodyDef{
		"still":     {Shape: plate},
		"oncoming":  {Shape: plate, Vel: vec(-60, 0, 0)},
		"receding":  {Shape: plate, Vel: vec(60, 0, 0)},
		"kinematic": {Kind: physics.Kinematic, Shape: plate, Vel: vec(-60, 0, 0)},
		"mesh":      {Kind: physics.Kinematic, Shape: thinWalls()["mesh"], Vel: vec(-60, 0, 0)},
		"bullet":    {Shape: ball(0.02), Vel: vec(-300, 0, 0), Dynamics: bulletDynamics},
	} {
		for i := range shapetest.Rounds(40) {
			w := newWorld(t, physics.Config{})
			other := w.add(target)
			b := w.add(physics.BodyDef{Shape: ball(0.02), Pos: vec(-0.2-float32(i)/4, 0, 0), Vel: vec(300, 0, 0), Dynamics: bulletDynamics})
			w.run(6)
			if s, o := w.state(b), w.state(other); s.Pos.X > o.Pos.X || s.Vel.X > o.Vel.X+0.1 {
				t.Fatalf("%s, start %d: the bullet is at %v with %v, its target at %v with %v", name, i, s.Pos, s.Vel, o.Pos, o.Vel)
			}
		}
	}
}

func TestClosingBodiesMeetAtTheirSurfaces(t *testing.T) {
	bouncy := &physics.Material{Density: 1000, Restitution: 1}
	for i := range shapetest.Rounds(20) {
		w := newWorld(t, physics.Config{})
		shape := []*physics.Shape{ball(1), cube(1)}[i%2]
		a := w.add(physics.BodyDef{Shape: shape, Material: bouncy, Pos: vec(-2-float32(i)/50, 0, 0), Vel: vec(3, 0, 0)})
		b := w.add(physics.BodyDef{Shape: shape, Material: bouncy, Pos: vec(2, 0, 0), Vel: vec(-15, 0, 0)})
		past := w.add(physics.BodyDef{Shape: ball(1), Pos: vec(-20-float32(i)/50, 2.05, 0), Vel: vec(30, 0, 0)})
		for range 60 {
			w.run(1)
			if apart := w.state(b).Pos.X - w.state(a).Pos.X; apart < 2-0.005 {
				t.Fatalf("start %d: their centres came within %v", i, apart)
			}
		}
		w.near("the first's velocity", w.state(a).Vel.X, -15, 0.02)
		w.near("the second's velocity", w.state(b).Vel.X, 3, 0.02)
		w.near("the passer's velocity", w.state(past).Vel.Sub(vec(30, 0, 0)).Len(), 0, 1e-3)
	}
}

func TestNearMissesAreNotDeflected(t *testing.T) {
	for _, c := range []struct{ radius, speed float32 }{{0.028, 5}, {0.11, 20}, {0.5, 20}} {
		for i := range shapetest.Rounds(80) {
			w := newWorld(t, physics.Config{})
			w.add(physics.BodyDef{Kind: physics.Static, Shape: []*physics.Shape{ball(c.radius), cube(c.radius)}[i%2]})
			b := w.add(physics.BodyDef{Shape: ball(c.radius), Pos: vec(-2-float32(i)*c.speed*tick/80, 2*c.radius+0.001, 0), Vel: vec(c.speed, 0, 0)})
			w.run(40)
			w.near("the change in velocity", w.state(b).Vel.Sub(vec(c.speed, 0, 0)).Len(), 0, 0)
		}
	}
}

func TestFastBodiesLandOnKinematicDecks(t *testing.T) {
	flat := geom.AxisAngle(vec(0, 0, 1), -math.Pi/2)
	for name, shape := range thinWalls() {
		for _, rise := range []float32{0, 3, -3} {
			for i := range shapetest.Rounds(20) {
				w := newWorld(t, physics.Config{Gravity: down})
				deck := w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: shape, Rot: flat, Vel: vec(0, rise, 0)})
				b := w.add(physics.BodyDef{Shape: ball(0.1), Pos: vec(1, 2+float32(i)*0.413, 0), Vel: vec(0, -10*float32(i%4), 0)})
				w.run(150)
				w.near(name+": the ball's height over the deck", w.state(b).Pos.Y-w.state(deck).Pos.Y, 0.105, 0.01)
			}
		}
	}
}

func TestFastBodiesAgreeOnAnyWorkers(t *testing.T) {
	run := func(workers int) (states []physics.BodyState) {
		r, w := shapetest.New(6), newWorldOn(t, workers, physics.Config{Gravity: down})
		w.floor()
		w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(2), Pos: vec(0, 3, 9), Vel: vec(0, 0, -5), AngVel: vec(0, 3, 0)})
		var bodies []physics.Body
		for i := range 200 + shapetest.Rounds(400) {
			def := physics.BodyDef{Shape: cube(0.2), Pos: r.InCube(6).Add(vec(0, 7, 0)), Vel: r.InCube(100), AngVel: r.InCube(10)}
			if i%2 == 0 {
				def.Shape, def.Dynamics = ball(0.1), bulletDynamics
			}
			bodies = append(bodies, w.add(def))
		}
		w.run(6)
		for _, b := range bodies {
			if states = append(states, w.state(b)); w.state(b).Pos.Y < 0 {
				t.Errorf("a body is under the floor, at %v", w.state(b).Pos)
			}
		}
		return states
	}
	want := run(1)
	for i, got := range run(7) {
		if got != want[i] {
			t.Fatalf("body %d is %+v on seven workers and %+v on one", i, got, want[i])
		}
	}
}

func TestHullsHoldTheirPointsOrSayWhyNot(t *testing.T) {
	r := shapetest.New(6)
	cloud := func(n int, point func() geom.Vec3) (points []geom.Vec3) {
		for range n {
			points = append(points, point())
		}
		return points
	}
	slab := func(y, z float32) []geom.Vec3 {
		return cloud(100, func() geom.Vec3 { return r.InCube(1).Mul(vec(1, y, z)) })
	}
	for cause, points := range inOrder(map[string][]geom.Vec3{
		"coincide": cloud(100, func() geom.Vec3 { return vec(1, 2, 3) }), "collinear": slab(0, 0),
		"coplanar": slab(0, 1), "nearly": slab(1e-6, 1),
	}) {
		if _, err := physics.NewHull(points); !errors.Is(err, physics.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error that says %q", err, cause)
		}
	}
	lattice := cloud(500, func() geom.Vec3 { return vec(float32(r.IntN(3)), float32(r.IntN(3)), float32(r.IntN(3))) })
	for name, points := range inOrder(map[string][]geom.Vec3{
		"repeated lattice": lattice, "thin": slab(1e-3, 1), "ball": cloud(shapetest.Rounds(10000), r.Direction),
	}) {
		w := newWorld(t, physics.Config{})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHull(points))})
		var middle geom.Vec3
		for _, p := range points {
			middle = middle.AddScaled(p, 1/float32(len(points)))
		}
		// A ray from outside meets the hull before it passes a point on the way to the middle.
		for _, p := range points {
			to := p.Lerp(middle, 0.01)
			if _, hit, err := w.CastRay(physics.Ray{From: to.AddScaled(r.Direction(), 10), To: to}); err != nil || !hit {
				t.Fatalf("%s: a ray to %v missed: %v", name, to, err)
			}
		}
	}
}
