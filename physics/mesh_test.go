package physics_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// gridMesh returns n by n upward cells about the origin, in waves of some height.
func gridMesh(n int, cell, height float32) (vertices []geom.Vec3, triangles [][3]uint32) {
	for i := range n + 1 {
		for k := range n + 1 {
			if v, row := uint32(len(vertices)), uint32(n+1); i < n && k < n {
				triangles = append(triangles, [3]uint32{v, v + 1, v + row}, [3]uint32{v + row, v + 1, v + row + 1})
			}
			sin, _ := geom.SinCos(float32(i) / 2)
			_, cos := geom.SinCos(float32(k) / 2)
			vertices = append(vertices, vec(cell*float32(i-n/2), height*sin*cos, cell*float32(k-n/2)))
		}
	}
	return vertices, triangles
}

func cubeCorners(half float32) (corners []geom.Vec3) {
	for i := range 8 {
		corners = append(corners, vec(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1)).Scale(half))
	}
	return corners
}

var cubeTriangles = [][3]uint32{
	{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4}, {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6},
}

func closedMesh(half float32) *physics.Shape {
	return must(physics.NewMesh(cubeCorners(half), cubeTriangles))
}

func TestNothingTripsOnAFlatMesh(t *testing.T) {
	cells, steps := 104, 60
	if testing.Short() {
		cells, steps = 24, 8
	}
	ground := must(physics.NewMesh(gridMesh(cells, 0.25, 0)))
	slick := &physics.Material{Density: 1000}
	for i := range 32 {
		sin, cos := geom.SinCos(float32(i/2) * math.Pi / 8)
		vel, rolls := vec(cos, 0, sin).Scale(10), i%2 == 0
		def, spin := physics.BodyDef{Shape: cube(0.5), Material: slick, Pos: vec(0, 0.5, 0)}, geom.Vec3{}
		if rolls {
			def.Shape, def.Material, spin = ball(0.5), nil, vec(0, 2, 0).Cross(vel)
		}
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: ground})
		b := w.add(def)
		w.run(steps / 3)
		settled := w.state(b).Pos.Y
		w.ok(w.SetVelocity(b, vel, spin))
		for range steps {
			w.run(1)
			w.near("the height", w.state(b).Pos.Y, settled, 0.001)
		}
		w.near("the speed", w.state(b).Vel.Dot(vel)/10, 10, 0.02)
	}
}

// The floor is four meshes, or a mesh and a box, and the bodies cross where they meet.
func TestNothingTripsBetweenMeshes(t *testing.T) {
	tile, runs := must(physics.NewMesh(gridMesh(4, 1, 0))), 120
	if testing.Short() {
		runs = 6
	}
	for i := range runs {
		w := newWorld(t, physics.Config{Gravity: down})
		for k := range 4 {
			def := physics.BodyDef{Kind: physics.Static, Shape: tile, Pos: vec(float32(k&1*4-2), 0, float32(k&2*2-2))}
			if i%3 == 2 && k&1 == 0 {
				def.Shape, def.Pos.Y = cube(2), -2
			}
			w.add(def)
		}
		start, vel, spin := vec(-1.5-float32(i)*0.0021, 0.1, -1), vec(5, 0, float32(i%5)), geom.Vec3{}
		def := physics.BodyDef{Shape: cube(0.1), Material: &physics.Material{Density: 1000}, Pos: start}
		if i%2 == 0 {
			def.Shape, def.Material, spin = ball(0.1), nil, vec(0, 10, 0).Cross(vel)
		}
		b := w.add(def)
		w.run(10)
		w.ok(w.SetVelocity(b, vel, spin))
		for range 36 {
			w.run(1)
			w.near("the height", w.state(b).Pos.Y, 0.1, 0.001)
		}
		w.near("the change of velocity", w.state(b).Vel.Sub(vel).Len(), 0, 0.02)
	}
}

func TestTrianglesWithoutArea(t *testing.T) {
	vertices, grid := gridMesh(70, 1, 0.2)
	var triangles [][3]uint32
	for i, good := range grid {
		if i%98 == 0 {
			// Either a repeated corner, or three in a line.
			bad := [3]uint32{good[0], good[0], good[1]}
			if i%4 == 0 {
				n := uint32(len(vertices))
				vertices, bad = append(vertices, vec(0, 9, 0), vec(1, 9, 1), vec(3, 9, 3)), [3]uint32{n, n + 1, n + 2}
			}
			triangles = append(triangles, bad)
		}
		triangles = append(triangles, good)
	}
	w := newWorld(t, physics.Config{})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(vertices, triangles))})
	for i := 0; i < len(grid); i += 7 {
		middle := vertices[grid[i][0]].Add(vertices[grid[i][1]]).Add(vertices[grid[i][2]]).Scale(1. / 3)
		hit := firstHit(w.CastRay(physics.Ray{From: middle.Add(vec(0, 20, 0)), To: middle.Sub(vec(0, 1, 0))}))
		if want := i + i/98 + 1; hit.Triangle != want {
			t.Fatalf("a ray hit triangle %d, want %d", hit.Triangle, want)
		}
	}
	if found := must(w.Overlaps(physics.Volume{Shape: ball(2), Pos: vec(0, 9, 0)}, nil)); len(found) > 0 {
		t.Errorf("a dropped triangle was touched: %+v", found)
	}
	for name, bad := range map[string][][3]uint32{"no area": {triangles[0], triangles[99]}, "none": nil, "index": {{0, 1, uint32(len(vertices))}}} {
		if _, err := physics.NewMesh(vertices, bad); !errors.Is(err, physics.ErrInvalid) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCapsuleSweptPastALedge(t *testing.T) {
	capsule := must(physics.NewCapsule(vec(0, -0.5, 0), vec(0, 0.5, 0), 0.5))
	for name, ledge := range map[string]physics.BodyDef{
		"closed": {Kind: physics.Static, Shape: closedMesh(2), Pos: vec(-2, -2, 0)},
		"open":   {Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(4, 1, 0))), Pos: vec(-2, 0, 0)},
	} {
		w := newWorld(t, physics.Config{})
		w.add(ledge)
		for i := range 501 {
			offset := float32(i) / 1000
			hit, ok, err := w.CastShape(physics.Sweep{Shape: capsule, From: vec(offset, 5, 0.3), To: vec(offset, -5, 0.3)})
			w.ok(err)
			// The lower end's centre, against the edge; at 0.5 the capsule may just brush past.
			if distance := vec(offset, 4.5-10*hit.Fraction, 0).Len(); i < 500 && !ok || ok && (distance < 0.4999 || distance > 0.501) {
				t.Fatalf("%s: at offset %v: hit %v, %v from the edge", name, offset, ok, distance)
			}
		}
	}
}

// Shapes settle on ridges, peaks, valleys and rims, and stay out of the mesh.
func TestShapesRestOnRoughMeshes(t *testing.T) {
	n, steps := 6, 240
	if testing.Short() {
		n, steps = 2, 60
	}
	shapes := []*physics.Shape{
		cube(0.6), ball(0.4), must(physics.NewCapsule(vec(-0.6, 0, 0), vec(0.6, 0, 0), 0.2)), must(physics.NewBox(vec(1, 0.05, 0.3))),
		must(physics.NewHull([]geom.Vec3{vec(0, 0.8, 0), vec(0.8, 0, 0), vec(-0.8, 0, 0), vec(0, 0, 0.8), vec(0, 0, -0.8)})),
	}
	for _, cell := range []float32{0.15, 1} {
		w := newWorld(t, physics.Config{Gravity: down})
		ground := w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(int(5*float32(n+2)/cell), cell, 2*cell)))})
		var bodies []physics.Body
		for i := range n * n {
			at := vec(2.7*float32(i/n-n/2), 2+2*cell, 2.7*float32(i%n-n/2))
			bodies = append(bodies, w.add(physics.BodyDef{Shape: shapes[i%len(shapes)], Pos: at, AngVel: vec(float32(i%3), 1, float32(i%4))}))
		}
		w.run(steps)
		for i, b := range bodies {
			at := w.state(b).Pos
			ray := physics.Ray{From: at.Add(vec(0, 0.05, 0)), To: at.Sub(vec(0, 20, 0)), Filter: physics.QueryFilter{SkipDynamic: true}}
			if firstHit(w.CastRay(ray)).Body != ground {
				t.Errorf("cells of %v: body %d is at %v, not over the mesh", cell, i, at)
			}
			for _, c := range must(w.Contacts(b, nil)) {
				if c.Other == ground && c.Separation < -0.003 && !testing.Short() {
					t.Errorf("cells of %v: body %d has %+v", cell, i, c)
				}
			}
		}
	}
}

func TestMeshesHaveOneFrontOrTwo(t *testing.T) {
	vertices, triangles := gridMesh(4, 1, 0)
	both := slices.Clone(triangles)
	for _, t := range triangles {
		both = append(both, [3]uint32{t[0], t[2], t[1]})
	}
	for fronts, triangles := range map[int][][3]uint32{1: triangles, 2: both} {
		for _, side := range []float32{1, -1} {
			w := newWorld(t, physics.Config{Gravity: down.Scale(side)})
			w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(vertices, triangles))})
			from := vec(0.3, side, 0.1)
			_, swept, err := w.CastShape(physics.Sweep{Shape: ball(0.2), From: from, To: from.Neg()})
			w.ok(err)
			blocked := must(w.CastRayAny(physics.Ray{From: from, To: from.Neg()}))
			b := w.add(physics.BodyDef{Shape: cube(0.2), Pos: from})
			w.run(45)
			if held, want := w.state(b).Pos.Y*side > 0.19, side > 0 || fronts == 2; held != want || swept != want || blocked != want {
				t.Errorf("%d fronts, from y = %v: held %v, swept %v, blocked %v", fronts, side, held, swept, blocked)
			}
		}
	}
}

func TestKinematicMeshCarriesABox(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	vel := vec(0.5, 0.2, 0)
	w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: must(physics.NewMesh(gridMesh(8, 0.5, 0))), Vel: vel, AngVel: vec(0, 0.3, 0)})
	b := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0, 0.5, 0), Vel: vel})
	w.run(120)
	w.near("the box's distance from the middle", w.state(b).Pos.Sub(vec(1, 0.9, 0)).Len(), 0, 0.005)
	w.near("its spin", w.state(b).AngVel.Y, 0.3, 0.005)
}
