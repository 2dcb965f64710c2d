package physics_test

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

func cylinder(half, radius float32) *physics.Shape { return must(physics.NewCylinder(half, radius)) }

var alongZ = geom.Arc(vec(0, 1, 0), vec(0, 0, 1))

// runways returns level grounds that reach from −2 to 98 along x.
func runways() map[string]physics.BodyDef {
	field := must(physics.NewHeightField(physics.HeightField{Heights: make([]float32, 201*21), Columns: 201, Cell: 0.5}))
	g := field.Geometry()
	return map[string]physics.BodyDef{
		"box":          {Kind: physics.Static, Shape: must(physics.NewBox(vec(50, 1, 5))), Pos: vec(48, -1, 0)},
		"hull":         {Kind: physics.Static, Shape: must(must(physics.NewHull(cubeCorners(1))).Scaled(vec(50, 1, 5))), Pos: vec(48, -1, 0)},
		"mesh":         {Kind: physics.Static, Shape: must(physics.NewMesh(g.Points, g.Triangles)), Pos: vec(-2, 0, -5)},
		"height field": {Kind: physics.Static, Shape: field, Pos: vec(-2, 0, -5)},
	}
}

func TestACylinderRollsWithoutHopping(t *testing.T) {
	for name, ground := range runways() {
		for _, size := range [][2]float32{{0.5, 0.5}, {0.1, 0.35}, {1, 0.1}} {
			w, half, radius := newWorld(t, physics.Config{Gravity: down}), size[0], size[1]
			w.add(ground)
			b := w.add(physics.BodyDef{Shape: cylinder(half, radius), Pos: vec(0, radius, 0.1), Rot: alongZ, Vel: vec(30, 0, 0), AngVel: vec(0, 0, -30/radius)})
			for step := range 180 {
				w.run(1)
				if s := w.state(b); s.Pos.Y > radius+0.002 || s.Pos.Y < radius-0.002 || s.Vel.X < 29.9 {
					t.Fatalf("%s, size %v, step %d: at %v with velocity %v", name, size, step, s.Pos, s.Vel)
				}
			}
		}
	}
}

func TestCylindersStackAndSleep(t *testing.T) {
	for name, ground := range runways() {
		w, r := newWorld(t, physics.Config{Gravity: down}), shapetest.New(1)
		w.add(ground)
		at := map[physics.Body]geom.Vec3{}
		place := func(def physics.BodyDef) { at[w.add(def)] = def.Pos }
		for i := range 10 {
			place(physics.BodyDef{Shape: cylinder(0.25, 0.4), Pos: vec(r.Between(0, 0.03), 0.25+0.5*float32(i), 0), Rot: geom.AxisAngle(vec(0, 1, 0), float32(i))})
		}
		for _, side := range []float32{-1, 1} {
			w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(0.1, 0.5, 1))), Pos: vec(10+0.7*side, 0.5, 0)})
		}
		for row := range 3 {
			for i := range 3 - row {
				place(physics.BodyDef{Shape: cylinder(1, 0.2), Pos: vec(9.6+0.4*float32(i)+0.2*float32(row), 0.2+0.3465*float32(row), r.Between(0, 0.1)), Rot: alongZ})
			}
		}
		w.run(300) // a contact sags by about 2 mm
		for b, want := range at {
			if s := w.state(b); !s.Asleep || s.Pos.Sub(want).Mul(vec(1, 0.3, 1)).Len() > 0.012 {
				t.Errorf("%s: the cylinder from %v is at %v, asleep %v", name, want, s.Pos, s.Asleep)
			}
		}
	}
}

func TestAConeRollsInACircleAboutItsTip(t *testing.T) {
	for name, ground := range runways() {
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(ground)
		// Its side lies along z from the tip, which is at (5, 0, 0).
		axis := vec(0, 0.3, 1).Normalize()
		b := w.add(physics.BodyDef{Shape: must(physics.NewTaperedCylinder(0.5, 0, 0.3)), Pos: vec(5, 0, 0).AddScaled(axis, 0.5), Rot: geom.Arc(vec(0, 1, 0), axis)})
		spin := vec(0, 0, 4)
		w.ok(w.SetVelocity(b, spin.Cross(axis.Scale(0.75)), spin))
		w.run(300)
		if s := w.state(b); s.Pos.Add(s.Rot.Rotate(vec(0, -0.5, 0))).Sub(vec(5, 0, 0)).Len() > 0.05 || s.AngVel.Len() < 3.5 {
			t.Errorf("%s: its tip is at %v, and its spin %v", name, s.Pos.Add(s.Rot.Rotate(vec(0, -0.5, 0))), s.AngVel)
		}
	}
}

func TestRoundShapesHaveTheirClosedFormMasses(t *testing.T) {
	w := newWorld(t, physics.Config{})
	weigh := func(s *physics.Shape) physics.Mass { return must(w.Mass(w.add(physics.BodyDef{Shape: s}))) }
	check := func(name string, got physics.Mass, total, center, along, across float32) {
		axis := got.Axes.Unrotate(vec(0, 1, 0))
		w.near(name+"'s mass", got.Total, total, 1e-5*total)
		w.near(name+"'s centre", got.Center.Y, center, 1e-5)
		w.near(name+"'s moment about its axis", axis.Mul(axis).Dot(got.Moments), along, 1e-4*along)
		w.near(name+"'s moments", got.Moments.Dot(vec(1, 1, 1)), along+2*across, 1e-4*across)
	}
	const r, h = 0.3, 2.0
	m := float32(1000 * math.Pi * r * r * h)
	check("the cylinder", weigh(cylinder(h/2, r)), m, 0, m*r*r/2, m*(3*r*r+h*h)/12)
	check("the cone", weigh(must(physics.NewTaperedCylinder(h/2, r, 0))), m/3, -h/4, m/3*0.3*r*r, m/3*(3*r*r/20+3*h*h/80))
	capsule := weigh(must(physics.NewCapsule(vec(0, -h/2, 0), vec(0, h/2, 0), r)))
	check("the untapered capsule", weigh(must(physics.NewTaperedCapsule(h/2, r, r))), capsule.Total, 0,
		min(capsule.Moments.X, capsule.Moments.Y, capsule.Moments.Z), max(capsule.Moments.X, capsule.Moments.Y))
}

func TestACharacterWalksRoundAndOutOfCylinders(t *testing.T) {
	for _, s := range []*physics.Shape{cylinder(2, 1.5), must(physics.NewTaperedCylinder(2, 1.6, 1.4)), must(physics.NewTaperedCapsule(2, 1.6, 1.4))} {
		for _, start := range []float32{-4, -1.1} {
			w := newWorld(t, physics.Config{Gravity: down})
			w.floor()
			w.add(physics.BodyDef{Kind: physics.Static, Shape: s, Pos: vec(0, 1, 0)})
			def := physics.DefaultCharacter()
			def.Pos = vec(start, 0, 0.3)
			c := must(w.AddCharacter(def))
			w.run(60)
			w.ok(w.Walk(c, vec(3, 0, 0)))
			for range 300 {
				w.run(1)
				if at := must(w.CharacterState(c)).Pos; vec(at.X, 0, at.Z).Len() < 1.78 || at.Y > 0.05 {
					t.Fatalf("from %v beside a %v, it is at %v", start, s.Info().Kind, at)
				}
			}
			if at := must(w.CharacterState(c)).Pos; at.X < 2 {
				t.Errorf("from %v beside a %v, it is stuck at %v", start, s.Info().Kind, at)
			}
		}
	}
}

// roundShapes returns solids of revolution, squat and slender.
func roundShapes() []*physics.Shape {
	return []*physics.Shape{
		cylinder(0.25, 0.2), cylinder(0.01, 0.2), cylinder(0.5, 0.02), must(physics.NewTaperedCylinder(0.2, 0.2, 0)),
		must(physics.NewTaperedCylinder(0.15, 0.12, 0.2)), must(physics.NewTaperedCapsule(0.25, 0.15, 0.05)),
	}
}

func TestRoundShapesSettleInAHeap(t *testing.T) {
	for name, room := range rooms() {
		r, w := shapetest.New(3), newWorld(t, physics.Config{Gravity: down})
		for _, wall := range room {
			w.add(wall)
		}
		shapes := append(roundShapes(), cube(0.15), ball(0.15), must(physics.NewHull(rock(r, vec(0.25, 0.2, 0.15)))), must(physics.NewCapsule(vec(0, -0.2, 0), vec(0, 0.2, 0), 0.1)))
		var bodies []physics.Body
		for i := range 100 {
			at := vec(float32(i%5-2), float32(i/25)-1.5, float32(i/5%5-2))
			bodies = append(bodies, w.add(physics.BodyDef{
				Shape: shapes[r.IntN(len(shapes))], Pos: at, Rot: r.Rotation(), Vel: at.Scale(-4), AngVel: r.InCube(10),
				Material: physics.DefaultMaterial().WithRollingResistance(0.1),
			}))
		}
		w.run(900)
		for i, b := range bodies {
			s, depth := w.state(b), float32(0)
			part := must(w.Parts(b, nil))[0]
			for _, p := range must(w.Penetrations(physics.Volume{Shape: part.Shape, Pos: s.Pos, Rot: s.Rot, Filter: physics.QueryFilter{Skip: b}}, nil)) {
				depth = max(depth, -p.Distance)
			}
			if at := s.Pos.Abs(); max(at.X, at.Y, at.Z) > 3 || depth > 0.005 || !s.Asleep {
				t.Errorf("%s, body %d, a %v: at %v, %v deep, with velocity %v and spin %v", name, i, part.Shape.Info().Kind, s.Pos, depth, s.Vel, s.AngVel)
			}
		}
	}
}

func TestAWheelMeetsAKerbSquarely(t *testing.T) {
	for name, kerb := range slabs(vec(5, 0.1, 5)) {
		for i := range 60 {
			w, speed := newWorld(t, physics.Config{Gravity: down}), []float32{3, 10, 30}[i%3]
			w.floor()
			w.add(physics.BodyDef{Kind: physics.Static, Shape: kerb, Pos: vec(8, 0, 0)})
			at := vec(float32(i)/60*speed*tick, 0.35, 0)
			b := w.add(physics.BodyDef{Shape: cylinder(0.1, 0.35), Pos: at, Rot: alongZ, Vel: vec(speed, 0, 0), AngVel: vec(0, 0, -speed/0.35)})
			w.run(int(2.8/speed/tick) + 2)
			if v := w.state(b).Vel; v.X > 0.9*speed || v.Abs().Z > 0.02*speed {
				t.Errorf("%s, at %v m/s from %v: it leaves at %v", name, speed, at, v)
			}
		}
	}
}

func TestThinShapesAreNotLeftOnSpikes(t *testing.T) {
	cone := must(physics.NewTaperedCylinder(0.03, 0.4, 0))
	shapes := []*physics.Shape{cone, cylinder(0.01, 0.4), must(physics.NewTaperedCylinder(0.03, 0.4, 0.2)), must(physics.NewHull(cone.Geometry().Points))}
	for name, height := range inOrder(map[string]func(i, k int) float32{
		"ridges": func(i, k int) float32 { return float32(i%2)*0.15 + float32(k%3)*0.05 },
		"spikes": func(i, k int) float32 { return float32(i%2*(k%2)) * 0.2 },
	}) {
		r, w, field := shapetest.New(1), newWorld(t, physics.Config{Gravity: down}), hills(121, 0.25, 0)
		for n := range field.Heights {
			field.Heights[n] = height(n%121, n/121)
		}
		w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHeightField(field)), Pos: vec(-15, 0, -15)})
		var bodies []physics.Body
		for i := range 160 {
			bodies = append(bodies, w.add(physics.BodyDef{
				Shape: shapes[i%len(shapes)], Pos: vec(r.Between(-8, 8), 3, r.Between(-8, 8)), Rot: r.Rotation(), AngVel: r.InCube(4),
				Filter: loners, Material: physics.DefaultMaterial().WithRollingResistance(0.1),
			}))
		}
		w.run(240)
		for i, b := range bodies {
			s := w.state(b)
			for _, p := range must(w.Penetrations(physics.Volume{Shape: shapes[i%len(shapes)], Pos: s.Pos, Rot: s.Rot, Filter: physics.QueryFilter{SkipDynamic: true}}, nil)) {
				if p.Distance < -0.005 {
					t.Errorf("%s: body %d, of shape %d, is %v deep", name, i, i%len(shapes), -p.Distance)
				}
			}
		}
	}
}
