package physics_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

func TestPartsComeAndGoWithoutDisturbingTheOthers(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	def := physics.BodyDef{Pos: vec(0, 0.25, 0), Vel: vec(1, 0, 0), AngVel: vec(0, 0.5, 0), Mass: 50}
	for i := range 5 {
		def.Parts = append(def.Parts, physics.Part{Shape: cube(0.25), Pos: vec(0.5*float32(i), 0, 0), Material: physics.DefaultMaterial().WithFriction(0)})
	}
	b, open := w.add(def), map[int]int{}
	step := func() {
		for _, e := range w.run(1) {
			if e.Kind == physics.EventContactBegin {
				open[e.PartA+e.PartB]++
			} else if e.Kind == physics.EventContactEnd {
				open[e.PartA+e.PartB]--
			}
		}
	}
	velocityOfLast := func() geom.Vec3 {
		s := w.state(b)
		return s.Vel.Add(s.AngVel.Cross(s.Rot.Rotate(vec(2, 0, 0).Sub(must(w.Mass(b)).Center))))
	}
	step()
	for i, number := range []int{1, 0, 3} {
		before := velocityOfLast()
		w.ok(w.RemovePart(b, number))
		w.near("the change of velocity", velocityOfLast().Sub(before).Len(), 0, 1e-5)
		w.near("the mass", must(w.Mass(b)).Total, 40-10*float32(i), 1e-3)
		if step(); open[number] != 0 || open[4] != 1 {
			t.Errorf("without part %d the open contacts are %v", number, open)
		}
	}
	w.ok(w.SetPart(b, 2, physics.Part{Shape: cylinder(0.25, 0.25), Pos: vec(1, 0, 0)}))
	if events := w.run(1); len(events) != 0 {
		t.Errorf("a new shape caused %v", events)
	}
	added := must(w.AddPart(b, physics.Part{Shape: ball(0.25), Pos: vec(-1, 0, 0)}))
	step()
	parts := must(w.Parts(b, nil))
	if len(parts) != 3 || parts[0].Number != 2 || parts[0].Shape.Info().Kind != physics.ShapeCylinder || parts[2].Number != added || added != 5 || open[5] != 1 {
		t.Errorf("the parts are %v, and the open contacts %v", parts, open)
	}
	if err := w.RemovePart(b, 0); !errors.Is(err, physics.ErrInvalid) {
		t.Errorf("removing a part twice: %v", err)
	}
}

func TestADisabledBodyIsAwayUntilEnabled(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	boxes := w.stack(geom.Vec3{}, 2)
	w.run(90)
	rest := w.state(boxes[0]).Pos
	w.ok(w.Disable(boxes[0]))
	w.ok(w.Teleport(boxes[0], geom.Transform{Pos: vec(5, 3, 0)}))
	w.run(90)
	w.near("the upper box's height", w.state(boxes[1]).Pos.Y, rest.Y, 0.002)
	if s := w.state(boxes[0]); !s.Disabled || s.OutOfBounds || s.Pos != vec(5, 3, 0) || len(must(w.PartsAt(s.Pos, physics.QueryFilter{}, nil))) != 0 {
		t.Errorf("the disabled box is %v", s)
	}
	w.ok(w.Enable(boxes[0]))
	w.run(120)
	w.near("the enabled box's height", w.state(boxes[0]).Pos.Y, rest.Y, 0.002)
}

func scattered(n int) (defs []physics.BodyDef) {
	r, shapes := shapetest.New(4), []*physics.Shape{cube(0.5), ball(0.5), must(physics.NewBox(vec(20, 0.1, 20)))}
	for i := range n {
		def := physics.BodyDef{Kind: physics.Kind(i % 2), Shape: shapes[i/2%2], Pos: r.InCube(geom.Sqrt(float32(n))).Mul(vec(1, 0.05, 1))}
		if i%500 == 1 {
			def.Shape = shapes[2]
		}
		defs = append(defs, def)
	}
	return defs
}

func TestAddingManyBodiesIsAddingEach(t *testing.T) {
	many, each := newWorld(t, physics.Config{Gravity: down}), newWorld(t, physics.Config{Gravity: down})
	for _, n := range []int{0, 1, 40, 1500} {
		defs := scattered(n)
		for i, b := range must(many.AddBodies(defs, nil)) {
			if own := each.add(defs[i]); own.ID() != b.ID() {
				t.Fatalf("body %d of %d has another ID", i, n)
			}
		}
		many.run(5)
		many.ok(many.CheckInvariants())
		if each.run(5); must(many.Hash()) != must(each.Hash()) {
			t.Fatalf("the worlds differ after %d more bodies", n)
		}
	}
	before := must(many.Hash())
	if _, err := many.AddBodies([]physics.BodyDef{{}, {Mass: -1}}, nil); !errors.Is(err, physics.ErrInvalid) || !strings.Contains(err.Error(), "defs[1]") || must(many.Hash()) != before {
		t.Errorf("a bad definition: %v", err)
	}
}

func TestShiftingTheOriginWakesNothing(t *testing.T) {
	w, far := newWorld(t, physics.Config{Gravity: down}), vec(3000, 20, -1000)
	w.floor()
	boxes := w.stack(geom.Vec3{}, 4)
	roller := w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(3, 0.5, 0), Vel: vec(0, 0, 1), AngVel: vec(2, 0, 0)})
	w.run(120)
	top, rolled := w.state(boxes[3]).Pos, w.state(roller).Pos
	w.ok(w.ShiftOrigin(far))
	if events := w.run(60); len(events) != 0 || !w.state(boxes[3]).Asleep || w.state(boxes[3]).Pos != top.Sub(far) {
		t.Errorf("the shift caused %v, and left the top box %v", events, w.state(boxes[3]))
	}
	w.near("the ball's error", w.state(roller).Pos.Add(far).Sub(rolled.Add(vec(0, 0, 1))).Len(), 0, 0.01)
	if hit, _, _ := w.CastRay(physics.Ray{From: vec(0, 9, 0).Sub(far), To: far.Neg()}); hit.Body != boxes[3] {
		t.Errorf("a ray hits %v", hit)
	}
	before := must(w.Hash())
	if err := w.ShiftOrigin(vec(150000, 0, 0)); !errors.Is(err, physics.ErrInvalid) || must(w.Hash()) != before {
		t.Errorf("a shift out of bounds: %v", err)
	}
}

func TestDisabledCarsAndCharactersAreUnseenAndComeBackAtRest(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.road(1)
	scenery := len(must(w.DebugLines(physics.LineFilter{}, nil)))
	c, p := w.car(vec(0, 0.6, 0)), w.person(vec(5, 100, 0))
	w.join(c.body, w.add(physics.BodyDef{}), vec(0, 0, 0), physics.JointDef{})
	c.drive(physics.Controls{Throttle: 1})
	w.run(200)
	c.drive(physics.Controls{})
	w.ok(w.Disable(c.body))
	w.ok(w.Disable(p.now().Body))
	if n := len(must(w.DebugLines(physics.LineFilter{}, nil))); n != scenery {
		t.Errorf("%d lines are drawn, and the road has %d", n, scenery)
	}
	w.ok(w.RemoveJoint(must(w.Joints(nil))[0]))
	w.ok(w.Enable(c.body))
	w.ok(w.Enable(p.now().Body))
	w.run(30)
	w.near("the car's speed", c.now().Speed, 0, 0.1)
	w.near("the character's fall", p.now().Vel.Y, -5, 0.2)
}

func TestAMassThatWasSetOutlastsTheParts(t *testing.T) {
	w := newWorld(t, physics.Config{})
	part := physics.Part{Shape: cube(0.5)}
	later := w.add(physics.BodyDef{Shape: part.Shape})
	mass := must(w.Mass(later))
	mass.Total = 7
	w.ok(w.SetMass(later, mass))
	for _, c := range []struct {
		body        physics.Body
		bare, whole float32
	}{
		{w.add(physics.BodyDef{Shape: part.Shape, Mass: 10}), 10, 10},
		{w.add(physics.BodyDef{Shape: part.Shape, Mass: 1}), 1, 1},
		{w.add(physics.BodyDef{Shape: part.Shape, Sensor: true, Mass: 3}), 3, 3},
		{later, 7, 7},
		{w.add(physics.BodyDef{Shape: part.Shape}), 1, 1000},
	} {
		w.ok(w.RemovePart(c.body, 0))
		w.ok(w.Restore(must(w.Save(nil))))
		w.near("the mass with no part", must(w.Mass(c.body)).Total, c.bare, 0)
		for n := range 2 {
			must(w.AddPart(c.body, part))
			w.near("the mass with parts again", must(w.Mass(c.body)).Total, float32(n+1)*c.whole, 1e-3)
		}
	}
}
