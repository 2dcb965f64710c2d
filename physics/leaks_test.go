package physics_test

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// rock returns twelve points on an ellipsoid.
func rock(r shapetest.Source, half geom.Vec3) (points []geom.Vec3) {
	for range 12 {
		points = append(points, r.Direction().Mul(half))
	}
	return points
}

// assorted returns a body of every kind of shape, thin ones too, from 20 cm to about a metre long.
func assorted(r shapetest.Source) []physics.BodyDef {
	return []physics.BodyDef{
		{Shape: ball(0.1)}, {Shape: ball(0.3)}, {Shape: cube(0.15)},
		{Shape: must(physics.NewCapsule(vec(0, -0.2, 0), vec(0, 0.2, 0), 0.15))},
		{Shape: must(physics.NewCapsule(vec(0, -0.4, 0), vec(0, 0.4, 0), 0.01))},
		{Shape: must(physics.NewBox(vec(0.6, 0.015, 0.1)))},
		{Shape: must(physics.NewBox(vec(0.3, 0.005, 0.3)))},
		{Shape: must(physics.NewHull(rock(r, vec(0.25, 0.2, 0.15))))},
		{Shape: must(physics.NewHull(rock(r, vec(0.4, 0.015, 0.4))))},
		{Shape: must(physics.NewHull(shapetest.Prism(16, vec(0.15, 0.005, 0.15))))},
		{Parts: []physics.Part{{Shape: cube(0.08), Pos: vec(0.3, 0, 0)}, {Shape: must(physics.NewCapsule(vec(-0.3, 0, 0), vec(0.3, 0, 0), 0.02))}}},
		{Shape: cylinder(0.25, 0.2)}, {Shape: cylinder(0.01, 0.2)}, {Shape: must(physics.NewTaperedCylinder(0.2, 0.2, 0))},
		{Shape: must(physics.NewTaperedCapsule(0.25, 0.15, 0.05))},
	}
}

// deepest returns how far a body is sunk into static ones.
func (w testWorld) deepest(b physics.Body, static ...physics.Body) (depth float32) {
	for _, c := range must(w.Contacts(b, nil)) {
		for _, s := range static {
			if c.Other == s {
				depth = max(depth, -c.Separation)
			}
		}
	}
	return depth
}

func TestRocksAreNotPressedThroughAMesh(t *testing.T) {
	for _, mass := range []float32{80, 400, 1500} {
		r, w := shapetest.New(uint64(mass)), newWorld(t, physics.Config{Gravity: down})
		w.add(grounds()["mesh"])
		var rocks []physics.Body
		for i := range 4 + shapetest.Rounds(146) {
			at := vec(float32(i%13)*2.9-18, 0.15, float32(i/13)*2.9-18)
			rocks = append(rocks, w.add(physics.BodyDef{Shape: must(physics.NewHull(rock(r, vec(0.1, 0.1, 0.1)))), Pos: at}))
		}
		w.run(60)
		for _, b := range rocks {
			w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(1, 0.5, 1))), Mass: mass, Pos: w.state(b).Pos.Add(vec(r.Between(-0.5, 0.5), 0.65, r.Between(-0.5, 0.5)))})
		}
		w.run(120)
		for i, b := range rocks {
			if at := w.state(b).Pos; at.Y < -0.1 && max(at.X, -at.X, at.Z, -at.Z) < 20 {
				t.Errorf("under %v kg, rock %d is at %v", mass, i, at)
			}
		}
	}
}

func TestPropsAreNotPressedThroughAMeshWall(t *testing.T) {
	r, pusher := shapetest.New(2), must(physics.NewCapsule(vec(0, -0.6, 0), vec(0, 0.6, 0), 0.4))
	props := assorted(r)
	for i := range shapetest.Rounds(88) {
		w := newWorld(t, physics.Config{})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: thinWalls()["mesh"]})
		def := props[i%len(props)]
		def.Pos, def.Rot = vec(-0.7, r.Between(-0.1, 0.1), r.Between(-0.05, 0.05)), r.Rotation()
		prop, player := w.add(def), w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: pusher, Pos: vec(-1.9, 0, 0)})
		for step := range 120 { // in until it is flush with the wall, and out again
			x := -0.4 - max(1.5-float32(step)*0.03, float32(step-80)*0.03, 0)
			w.ok(w.SetTarget(player, geom.Transform{Pos: vec(x, 0, 0), Rot: geom.Identity()}))
			w.run(1)
		}
		if at := w.state(prop).Pos; at.X > 0 {
			t.Errorf("prop %d is at %v", i, at)
		}
	}
}

func TestThinRodsRollDownHills(t *testing.T) {
	r, w := shapetest.New(3), newWorld(t, physics.Config{Gravity: down})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(80, 1, 0.5)))})
	var rods []physics.Body
	for i := range shapetest.Rounds(600) {
		rod := must(physics.NewCapsule(vec(0, -0.4, 0), vec(0, 0.4, 0), []float32{0.005, 0.01, 0.02}[i%3]))
		rods = append(rods, w.add(physics.BodyDef{
			Shape: rod, Pos: r.InCube(25).Mul(vec(1, 0, 1)).Add(vec(0, 3, 0)), Rot: r.Rotation(), AngVel: r.InCube(4), Filter: physics.Filter{Group: 1},
		}))
	}
	w.run(360)
	for i, b := range rods {
		if at := w.state(b).Pos; at.Y < -0.51 {
			t.Errorf("rod %d is at %v", i, at)
		}
	}
}

// Ground of random heights has every kind of ridge, peak and valley. It rises towards its rim.
func TestNothingSinksIntoRoughGround(t *testing.T) {
	const cells = 40
	for seed := range uint64(1 + shapetest.Rounds(8)) {
		r, w := shapetest.New(seed), newWorld(t, physics.Config{Gravity: down})
		cell := []float32{0.15, 0.4, 1}[seed%3]
		vertices, triangles := gridMesh(cells, cell, 0)
		for i := range vertices {
			v := &vertices[i]
			v.Y = r.Between(0, cell*[]float32{0.1, 0.4, 0.8}[seed/3%3]) + max(max(v.X, -v.X, v.Z, -v.Z)-0.3*cells*cell, 0)
		}
		ground := w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(vertices, triangles))})
		defs := assorted(r)
		var bodies []physics.Body
		for i := range 10 * len(defs) {
			def := defs[i%len(defs)]
			def.Pos, def.Rot, def.AngVel = r.InCube(0.25*cells*cell).Mul(vec(1, 0, 1)).Add(vec(0, 2, 0)), r.Rotation(), r.InCube(3)
			def.Filter, def.Material = physics.Filter{Group: 1}, &physics.Material{Density: 1000, Friction: 0.6, RollingResistance: 0.1}
			for k := range def.Parts {
				def.Parts[k].Filter, def.Parts[k].Material = def.Filter, def.Material
			}
			bodies = append(bodies, w.add(def))
		}
		w.run(900)
		for i, b := range bodies {
			s := w.state(b)
			center := s.Pos.Add(s.Rot.Rotate(must(w.Mass(b)).Center))
			hit, over, _ := w.CastRay(physics.Ray{From: center.Add(vec(0, 9, 0)), To: center.Sub(vec(0, 9, 0)), Filter: physics.QueryFilter{SkipDynamic: true}})
			if depth := w.deepest(b, ground); !over || hit.Pos.Y > center.Y || depth > 0.002 || !s.Asleep {
				t.Errorf("seed %d, body %d, of shape %d: at %v, %v deep, with velocity %v and spin %v", seed, i, i%len(defs), s.Pos, depth, s.Vel, s.AngVel)
			}
		}
	}
}

func TestFlatHullsComeToRestOnABox(t *testing.T) {
	r := shapetest.New(4)
	for name, half := range map[string]geom.Vec3{"floor": vec(100, 1, 100), "table": vec(0.55, 1, 0.55)} {
		for i := range shapetest.Rounds(120) {
			w := newWorld(t, physics.Config{Gravity: down})
			w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(half)), Pos: vec(0, -1, 0)})
			w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(50), Pos: vec(0, -52, 0)})
			points := shapetest.Prism(16, vec(0.15, 0.002, 0.15))
			if i%6 > 0 {
				points = rock(r, vec(0.5, 0.005, 0.5))
			}
			b := w.add(physics.BodyDef{Shape: must(physics.NewHull(points)), Pos: vec(0, 1, 0), Rot: r.Rotation()})
			w.run(600)
			s, lowest := w.state(b), float32(1)
			for _, p := range points {
				if at := s.Pos.Add(s.Rot.Rotate(p)); max(at.X, -at.X, at.Z, -at.Z) < half.X-0.01 {
					lowest = min(lowest, at.Y)
				}
			}
			if !s.Asleep || lowest < -0.002 {
				t.Errorf("%s, hull %d: asleep %v, with its lowest corner at %v", name, i, s.Asleep, lowest)
			}
		}
	}
}

// rooms returns closed rooms that reach 3 m from the origin along each axis.
func rooms() map[string][]physics.BodyDef {
	var inward [][3]uint32
	for _, t := range cubeTriangles {
		inward = append(inward, [3]uint32{t[0], t[2], t[1]})
	}
	fine, triangles := gridMesh(24, 0.25, 0)
	for i := range fine { // bumps, which stop short of the walls
		if v := &fine[i]; max(v.X, -v.X, v.Z, -v.Z) < 2.9 {
			v.Y = 0.04 * float32(i*7%5)
		}
	}
	all := map[string][]physics.BodyDef{"mesh": {{Kind: physics.Static, Shape: must(physics.NewMesh(cubeCorners(3), inward))}}}
	for _, up := range []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
		wall := physics.BodyDef{Kind: physics.Static, Rot: geom.Arc(vec(0, 1, 0), up)}
		wall.Shape, wall.Pos = must(physics.NewMesh(fine, triangles)), up.Scale(-3)
		all["bumpy tiles"] = append(all["bumpy tiles"], wall)
		wall.Shape, wall.Pos = must(physics.NewBox(vec(3.02, 0.01, 3.02))), up.Scale(-3.01)
		all["thin boxes"] = append(all["thin boxes"], wall)
	}
	return all
}

// Every kind of shape is thrown about a room, has a weight dropped on it, and is left to settle.
func TestNothingLeavesAClosedRoom(t *testing.T) {
	for name, room := range rooms() {
		for seed := range uint64(1 + shapetest.Rounds(7)) {
			r, w := shapetest.New(seed), newWorld(t, physics.Config{Gravity: down})
			var walls, bodies []physics.Body
			for _, wall := range room {
				walls = append(walls, w.add(wall))
			}
			defs := assorted(r)
			for i := range 2 * len(defs) {
				def := defs[i%len(defs)]
				def.Pos, def.Rot = vec(float32(i%3-1), float32(i/3%3-1), float32(i/9)-1.5).Scale(1.4), r.Rotation()
				def.Material = &physics.Material{Density: 1000, Friction: 0.6, Restitution: r.Between(0, 0.5), RollingResistance: 0.1}
				bodies = append(bodies, w.add(def))
			}
			for _, speed := range []float32{5, 30, 200} {
				for _, b := range bodies {
					w.ok(w.SetVelocity(b, r.Direction().Scale(speed), r.InCube(20)))
				}
				w.run(30)
			}
			w.run(120)
			weight := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(2.6, 0.3, 2.6))), Mass: 5000, Pos: vec(0, 1, 0)})
			w.run(90)
			w.ok(w.RemoveBody(weight))
			w.run(900)
			for i, b := range bodies {
				s := w.state(b)
				if at, depth := s.Pos.Abs(), w.deepest(b, walls...); max(at.X, at.Y, at.Z) > 3 || depth > 0.005 || !s.Asleep {
					t.Errorf("%s, seed %d, shape %d: at %v, %v deep, with velocity %v and spin %v", name, seed, i%len(defs), s.Pos, depth, s.Vel, s.AngVel)
				}
			}
		}
	}
}

func TestWhatIsPressedIntoANarrowingGapComesBackOut(t *testing.T) {
	for _, kind := range []string{"box", "mesh"} {
		for _, shape := range []*physics.Shape{cube(0.15), ball(0.15), must(physics.NewCapsule(vec(0, 0, -0.4), vec(0, 0, 0.4), 0.04))} {
			w := newWorld(t, physics.Config{Gravity: down})
			var walls []physics.Body
			for _, side := range []float32{-1, 1} {
				rot := geom.AxisAngle(axisZ, -0.25*side)
				walls = append(walls, w.add(physics.BodyDef{Kind: physics.Static, Shape: slabs(vec(0.5, 2, 2))[kind], Pos: rot.Rotate(vec(0.5*side, 0, 0)), Rot: rot}))
			}
			b := w.add(physics.BodyDef{Shape: shape, Pos: vec(0, 0.8, 0)})
			w.run(60)
			for range 30 {
				w.ok(w.AddForce(b, down.Scale(300*must(w.Mass(b)).Total), geom.Vec3{}))
				w.run(1)
			}
			what, fastest := "a "+shape.Info().Kind.String()+" between walls of "+kind, float32(0)
			for range 150 {
				w.run(1)
				fastest = max(fastest, w.state(b).Vel.Len())
			}
			w.near(what+": the greatest speed", fastest, 0, 1)
			w.near(what+": the depth", w.deepest(b, walls...), 0, 0.0025)
			w.expectAsleep(what)
		}
	}
}

// A plank falls through a ceiling from behind, and stands on the floor with its top still in the ceiling.
func TestAFaceEnteredFromBehindDoesNotPinch(t *testing.T) {
	for name, shape := range map[string]*physics.Shape{
		"plank": must(physics.NewBox(vec(0.2, 1.2, 0.1))), "post": must(physics.NewCapsule(vec(0, -1.1, 0), vec(0, 1.1, 0), 0.1)),
	} {
		w := newWorld(t, physics.Config{Gravity: down})
		floor := w.add(grounds()["mesh"])
		w.add(physics.BodyDef{Kind: physics.Static, Shape: grounds()["mesh"].Shape, Pos: vec(0, 2, 0), Rot: geom.Quat{X: 1}})
		b := w.add(physics.BodyDef{Shape: shape, Pos: vec(0.3, 3.3, 0.4)})
		w.run(120)
		if s := w.state(b); !s.Asleep || w.deepest(b, floor) > 0.002 {
			t.Errorf("the %s is at %v, asleep: %v", name, s.Pos, s.Asleep)
		}
	}
}

// sharedLevel reads a level that is kept beside the repository.
func sharedLevel(t *testing.T, name string) (vertices []geom.Vec3, triangles [][3]uint32) {
	f, err := os.Open("../../shared/levels/" + name + ".obj")
	if err != nil {
		t.Skip(err)
	}
	defer f.Close()
	for lines := bufio.NewScanner(f); lines.Scan(); {
		switch words := strings.Fields(lines.Text()); {
		case len(words) == 4 && words[0] == "v":
			var v geom.Vec3
			must(fmt.Sscan(strings.Join(words[1:], " "), &v.X, &v.Y, &v.Z))
			vertices = append(vertices, v)
		case len(words) > 3 && words[0] == "f":
			corners := make([]uint32, len(words)-1)
			for i, word := range words[1:] {
				must(fmt.Sscanf(word, "%d", &corners[i]))
				if corners[i]--; i >= 2 {
					triangles = append(triangles, [3]uint32{corners[0], corners[i-1], corners[i]})
				}
			}
		}
	}
	return vertices, triangles
}

func TestBodiesDropIntoADungeon(t *testing.T) {
	vertices, triangles := sharedLevel(t, "dungeon")
	level, room := must(physics.NewMesh(vertices, triangles)), ball(1.55)
	for seed := range uint64(1 + shapetest.Rounds(5)) {
		r, w := shapetest.New(seed), newWorld(t, physics.Config{Gravity: down})
		ground := w.add(physics.BodyDef{Kind: physics.Static, Shape: level})
		defs := append(assorted(r), physics.BodyDef{Shape: must(physics.NewBox(vec(1.5, 0.05, 0.2)))}, physics.BodyDef{Shape: cube(0.5)})
		var bodies []physics.Body
		for len(bodies) < 500 {
			// Each starts clear of the walls, over a floor that goes on all round it.
			from := vec(r.Between(-25, 48), r.Between(2, 30), r.Between(-90, 9))
			floors := 0
			for i := range 9 {
				at := from.Add(vec(float32(i%3-1), 0, float32(i/3-1)).Scale(1.6))
				if hit, ok, _ := w.CastRay(physics.Ray{From: at, To: at.Sub(vec(0, 6, 0))}); ok && hit.Body == ground && at.Y-hit.Pos.Y > 1.6 {
					floors++
				}
			}
			if def := defs[len(bodies)%len(defs)]; floors == 9 && len(must(w.Overlaps(physics.Volume{Shape: room, Pos: from, Filter: physics.QueryFilter{SkipDynamic: true}}, nil))) == 0 {
				def.Pos, def.Rot = from, r.Rotation()
				def.Material = &physics.Material{Density: 1000, Friction: 0.6, RollingResistance: 0.1}
				bodies = append(bodies, w.add(def))
			}
		}
		// The level is open in places, so a body is lost only if it has passed through the front of a face.
		was := make([]geom.Vec3, len(bodies))
		for step := range 900 {
			for i, b := range bodies {
				s := w.state(b)
				if at := s.Pos.Add(s.Rot.Rotate(must(w.Mass(b)).Center)); step%5 == 0 {
					if hit, ok, _ := w.CastRay(physics.Ray{From: was[i], To: at, Filter: physics.QueryFilter{SkipDynamic: true}}); step > 0 && ok && s.Vel.Y < -1 {
						t.Errorf("seed %d, step %d: body %d, of shape %d, passed through triangle %d", seed, step, i, i%len(defs), hit.Triangle)
					}
					was[i] = at
				}
			}
			w.run(1)
		}
		for i, b := range bodies {
			s, rolls := w.state(b), i%len(defs) < 5 && i%len(defs) != 2
			if depth := w.deepest(b, ground); depth > 0.005 || !s.Asleep && !rolls && math.Abs(float64(s.Vel.Y)) < 5 {
				t.Errorf("seed %d: body %d, of shape %d, is at %v, %v deep, with velocity %v and spin %v", seed, i, i%len(defs), s.Pos, depth, s.Vel, s.AngVel)
			}
		}
	}
}

// Faces that cross meet in five points or more. Which four are kept must not change while they bear a load.
func TestAnOverhangingCubeKeepsStill(t *testing.T) {
	r := shapetest.New(1)
	for trial := range shapetest.Rounds(400) {
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(1.5, 0.05, 0.2))), Rot: geom.AxisAngle(vec(0, 1, 0), r.Between(0.6, 1))})
		aside := r.Between(0.09, 0.125)
		b := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(aside, 0.56, aside), AngVel: r.InCube(0.2)})
		if w.run(240); w.state(b).Pos.Y > 0.5 && !w.state(b).Asleep {
			t.Errorf("trial %d: it still rocks at %v", trial, w.state(b).AngVel)
		}
	}
}

// The plane of a plate that gives way does not keep the ball from the ridges under it.
func TestABallPressedThroughAPlateMeetsTheRidges(t *testing.T) {
	w := newWorld(t, physics.Config{})
	ridges := w.add(rooms()["bumpy tiles"][2])
	w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(1, 0.005, 1))), Pos: vec(-1.25, -2.835, 0)})
	b := w.add(physics.BodyDef{Shape: ball(0.3), Pos: vec(-1.2, -2.6, 0.1), Vel: vec(0.3, -1, 0)})
	w.run(1)
	if !slices.ContainsFunc(must(w.Contacts(b, nil)), func(c physics.Contact) bool { return c.Other == ridges }) {
		t.Errorf("the ball has only %+v", must(w.Contacts(b, nil)))
	}
}
