package physics_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// hills returns a smooth field of n by n samples.
func hills(n int, cell, height float32) physics.HeightField {
	f := physics.HeightField{Columns: n, Cell: cell}
	for k := range n {
		_, cos := geom.SinCos(float32(k) / 3)
		for i := range n {
			sin, _ := geom.SinCos(float32(i) / 2)
			f.Heights = append(f.Heights, height*sin*cos)
		}
	}
	return f
}

// roughField returns a field of random heights, holes and materials, and a mesh of the triangles that its documentation names.
func roughField(r shapetest.Source, columns, rows int) (field, mesh *physics.Shape) {
	f := physics.HeightField{Columns: columns, Cell: 0.5, Materials: make([]physics.Material, 5)}
	def := physics.MeshDef{Materials: f.Materials}
	for k := range rows {
		for i := range columns {
			f.Heights = append(f.Heights, r.Between(0, 0.3)*float32(r.IntN(2)))
			def.Vertices = append(def.Vertices, vec(float32(i)*f.Cell, f.Heights[len(f.Heights)-1], float32(k)*f.Cell))
			if v, row := uint32(k*columns+i), uint32(columns); i < columns-1 && k < rows-1 {
				hole, material := v > 0 && r.IntN(9) == 0, uint8(r.IntN(5))
				f.Holes, f.CellMaterials = append(f.Holes, hole), append(f.CellMaterials, material)
				def.TriangleMaterials = append(def.TriangleMaterials, material, material)
				if def.Triangles = append(def.Triangles, [3]uint32{v, v + row, v + 1}, [3]uint32{v + 1, v + row, v + row + 1}); hole {
					clear(def.Triangles[len(def.Triangles)-2:])
				}
			}
		}
	}
	return must(physics.NewHeightField(f)), must(physics.NewMeshFrom(def))
}

// sameSurface compares rays, sweeps, distances and ways out, many of them on the lines of a grid.
func sameSurface(t *testing.T, r shapetest.Source, got, want *physics.Shape, cell geom.Vec3) {
	t.Helper()
	pose, box := geom.Transform{}, want.Info().Bounds.Expand(0.4)
	point := func() geom.Vec3 {
		p := vec(r.Between(box.Min.X, box.Max.X), r.Between(box.Min.Y, box.Max.Y), r.Between(box.Min.Z, box.Max.Z))
		snap := func(x, to float32) float32 { return to * float32(math.Round(float64(x/to))) }
		if r.IntN(2) == 0 {
			p.X = snap(p.X, cell.X)
		}
		if r.IntN(2) == 0 {
			p.Z = snap(p.Z, cell.Z)
		}
		return p
	}
	shapes := []*physics.Shape{ball(0.2), cube(0.2), cylinder(0.2, 0.15), must(physics.NewCapsule(vec(0, -0.3, 0), vec(0, 0.3, 0), 0.1))}
	for range shapetest.Rounds(600) {
		from, to, shape, rot := point(), point(), shapes[r.IntN(len(shapes))], r.Rotation()
		if r.IntN(2) == 0 {
			from, to = vec(to.X, from.Y+3*cell.Y, to.Z), to.Sub(vec(0, 3*cell.Y, 0))
		}
		a, hitA, _ := got.CastRay(pose, physics.Ray{From: from, To: to})
		if b, hitB, _ := want.CastRay(pose, physics.Ray{From: from, To: to}); hitA != hitB || a.Fraction != b.Fraction || a.Triangle != b.Triangle || a.Material != b.Material || a.Normal.Sub(b.Normal).Len() > 1e-4 {
			t.Fatalf("the ray from %v to %v hits %v, want %v", from, to, a, b)
		}
		sweep := physics.Sweep{Shape: shape, From: from, To: to, Rot: rot}
		a, hitA, _ = got.CastShape(pose, sweep)
		if b, hitB, _ := want.CastShape(pose, sweep); hitA != hitB || math.Abs(float64((a.Fraction-b.Fraction)*to.Sub(from).Len())) > 1e-3 {
			t.Fatalf("the sweep %v hits %v, want %v", sweep, a, b)
		}
		volume := physics.Volume{Shape: shape, Pos: point(), Rot: rot}
		near, wanted := must(got.Distance(pose, volume)), must(want.Distance(pose, volume))
		if wanted.Distance > -0.02 && math.Abs(float64(near.Distance-wanted.Distance)) > 1e-3 {
			t.Fatalf("a %v at %v is at %v, want %v", shape.Info().Kind, volume.Pos, near, wanted)
		}
	}
}

func TestAHeightFieldIsItsTriangles(t *testing.T) {
	for seed, size := range [][2]int{{2, 2}, {3, 2}, {9, 9}, {10, 13}, {70, 37}, {2, 150}} {
		r := shapetest.New(uint64(seed))
		field, mesh := roughField(r, size[0], size[1])
		sameSurface(t, r, field, mesh, vec(0.5, 1, 0.5))
	}
}

func TestAScaledSurfaceIsItsScaledTriangles(t *testing.T) {
	for seed, scale := range []geom.Vec3{vec(2, 2, 2), vec(-1, 1, 1), vec(0.5, 2, -4), vec(-2, -0.5, 1), vec(-1, -1, -1)} {
		r := shapetest.New(uint64(seed))
		field, mesh := roughField(r, 21, 14)
		g := mesh.Geometry()
		def := physics.MeshDef{Triangles: make([][3]uint32, 2*20*13), Materials: make([]physics.Material, 5)}
		def.TriangleMaterials = make([]uint8, len(def.Triangles))
		for i, corners := range g.Triangles {
			middle := g.Points[corners[0]].Add(g.Points[corners[1]]).Add(g.Points[corners[2]]).Scale(1. / 3)
			hit, _, _ := mesh.CastRay(geom.Transform{}, physics.Ray{From: middle.Add(vec(0, 1, 0)), To: middle.Sub(vec(0, 1, 0))})
			if scale.X*scale.Y*scale.Z < 0 {
				corners[1], corners[2] = corners[2], corners[1]
			}
			def.Triangles[g.Numbers[i]], def.TriangleMaterials[g.Numbers[i]] = corners, uint8(hit.Material)
		}
		for _, p := range g.Points {
			def.Vertices = append(def.Vertices, p.Mul(scale))
		}
		for _, s := range []*physics.Shape{field, mesh} {
			sameSurface(t, r, must(s.Scaled(scale)), must(physics.NewMeshFrom(def)), scale.Mul(vec(0.5, 1, 0.5)))
		}
	}
}

func TestBodiesMoveOnAFieldAsOnItsMesh(t *testing.T) {
	r, field := shapetest.New(5), must(physics.NewHeightField(hills(24, 0.5, 0.15)))
	g := field.Geometry()
	var gaps []float32
	for _, shape := range []*physics.Shape{ball(0.3), cube(0.3), cylinder(0.2, 0.3), must(physics.NewCapsule(vec(0, -0.3, 0), vec(0, 0.3, 0), 0.2))} {
		for _, start := range []geom.Vec3{vec(5, 0.6, 5), vec(11.4, 0.6, 11.4), vec(0.1, 0.6, 3)} {
			def, ends := physics.BodyDef{Shape: shape, Pos: start, Rot: r.Rotation(), Vel: vec(1, 0, 0.7)}, []geom.Vec3{}
			for _, ground := range []*physics.Shape{field, must(physics.NewMesh(g.Points, g.Triangles))} {
				w := newWorld(t, physics.Config{Gravity: down})
				w.add(physics.BodyDef{Kind: physics.Static, Shape: ground})
				b := w.add(def)
				w.run(45)
				ends = append(ends, w.state(b).Pos)
			}
			gaps = append(gaps, ends[0].Sub(ends[1]).Len())
		}
	}
	// A tumbling box also ends a few centimetres away on the same mesh with its triangles in another order.
	if slices.Sort(gaps); gaps[len(gaps)/2] > 1e-3 || gaps[len(gaps)-1] > 0.1 {
		t.Errorf("the bodies end so far from where they do on the mesh: %v", gaps)
	}
}

func TestTilesHaveNoSeam(t *testing.T) {
	for _, shape := range []*physics.Shape{cube(0.3), ball(0.3), cylinder(0.3, 0.3)} {
		w := newWorld(t, physics.Config{Gravity: down})
		tile := must(physics.NewHeightField(physics.HeightField{Heights: make([]float32, 25), Columns: 5, Cell: 1}))
		for i := range 20 {
			w.add(physics.BodyDef{Kind: physics.Static, Shape: tile, Pos: vec(float32(i/2*4), 0, float32(i%2*4-4)), Material: &physics.Material{}})
		}
		b := w.add(physics.BodyDef{Shape: shape, Pos: vec(1, 0.3, 0.1), Vel: vec(10, 0, 0)})
		for range 200 {
			if w.run(1); w.state(b).Vel.Sub(vec(10, 0, 0)).Len() > 0.02 {
				t.Fatalf("a %v has the velocity %v at %v", shape.Info().Kind, w.state(b).Vel, w.state(b).Pos)
			}
		}
	}
}

func TestAnEditWakesOnlyWhatLiesThere(t *testing.T) {
	w, flat := newWorld(t, physics.Config{Gravity: down}), physics.HeightField{Heights: make([]float32, 400), Columns: 20, Cell: 1}
	ground := w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHeightField(flat))})
	var boxes [4]physics.Body
	for i := range boxes {
		boxes[i] = w.add(physics.BodyDef{Shape: cube(0.25), Pos: vec(2.5+4*float32(i), 0.25, 5.5)})
	}
	w.run(60)
	w.ok(w.SetHistory(2))
	w.ok(w.Record(1))
	before := must(w.Hash())
	must(w.EditHeightField(ground, 0, physics.HeightRegion{Column: 2, Row: 5, Columns: 2, Rows: 2, Holes: []bool{true}}))
	must(w.EditHeightField(ground, 0, physics.HeightRegion{Column: 6, Row: 5, Columns: 2, Rows: 2, Heights: []float32{-1, -1, -1, -1}}))
	edited := must(w.EditHeightField(ground, 0, physics.HeightRegion{Column: 10, Row: 5, Columns: 2, Rows: 2, Heights: []float32{2, 2, 2, 2}}))
	if w.run(1); !w.state(boxes[3]).Asleep {
		t.Error("a box that is far from the edits woke")
	}
	w.run(90)
	if y := w.state(boxes[0]).Pos.Y; y > -5 {
		t.Errorf("the box over the hole is at %v", y)
	}
	w.near("the box in the crater", w.state(boxes[1]).Pos.Y, -0.75, 0.002)
	w.near("the box on the mound", w.state(boxes[2]).Pos.Y, 2.25, 0.002)

	flat.Holes = make([]bool, 19*19)
	flat.Holes[5*19+2] = true
	for _, at := range []int{106, 107, 126, 127} {
		flat.Heights[at], flat.Heights[at+4] = -1, 2
	}
	w.ok(w.Retain(edited))
	w.ok(w.Release(must(physics.NewHeightField(flat)))) // the same content
	if w.ok(w.RewindTo(1)); must(w.Hash()) != before {
		t.Error("the rewind did not undo the edits")
	}
}

func TestAFieldTakesUnderFiveBytesASample(t *testing.T) {
	const n = 1025
	def := hills(n, 1, 5)
	def.Materials, def.Holes = make([]physics.Material, 31), make([]bool, (n-1)*(n-1))
	heap := func() uint64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return m.HeapAlloc
	}
	before := heap()
	field := must(physics.NewHeightField(def))
	if each := float64(heap()-before) / (n * n); each > 5 || each < 4 {
		t.Errorf("%v bytes a sample", each)
	}
	runtime.KeepAlive(field)
	runtime.KeepAlive(def)
}

func TestTrianglesHaveTheirOwnMaterials(t *testing.T) {
	def := physics.HeightField{Heights: make([]float32, 3*41), Columns: 41, Cell: 1, Materials: []physics.Material{{}, {Friction: 0.6}}, CellMaterials: make([]uint8, 80)}
	for i := range 40 {
		def.CellMaterials[40+i] = 1
	}
	w := newWorld(t, physics.Config{Gravity: down, HitSpeed: 0.5})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHeightField(def))})
	for material, speed := range []float32{5, 0} {
		b := w.add(physics.BodyDef{Shape: cube(0.2), Pos: vec(1, 0.3, 0.5+float32(material)), Vel: vec(5, 0, 0)})
		hits := 0
		for _, e := range w.run(70) {
			if e.Kind == physics.EventHit && e.Material == material {
				hits++
			}
		}
		w.near("the speed", w.state(b).Vel.X, speed, 0.01)
		if c := must(w.Contacts(b, nil)); hits == 0 || len(c) == 0 || c[0].Material != material {
			t.Errorf("material %d has %d hits and the contacts %v", material, hits, c)
		}
	}
}

func TestATwoSidedMeshStopsThingsFromBothSides(t *testing.T) {
	vertices, triangles := gridMesh(8, 1, 0.2)
	sheet := must(physics.NewMeshFrom(physics.MeshDef{Vertices: vertices, Triangles: triangles, TwoSided: true}))
	r := shapetest.New(1)
	for i, def := range append(assorted(r), assorted(r)...) {
		side := float32(i/len(assorted(r))*2 - 1)
		w := newWorld(t, physics.Config{Gravity: down.Scale(side)})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: sheet})
		def.Pos, def.Rot, def.Vel = vec(0.3, 2*side, 0.2), r.Rotation(), vec(0, -40*side, 0)
		b := w.add(def)
		w.run(20)
		at := w.state(b).Pos
		if hit, ok, _ := w.CastRay(physics.Ray{From: at, To: at.Sub(vec(0, 99*side, 0)), Filter: physics.QueryFilter{Skip: b}}); (!ok || hit.Triangle >= len(triangles)) && max(at.X, -at.X, at.Z, -at.Z) < 4 {
			t.Errorf("body %d is at %v", i, at)
		}
	}
}

func TestBadShapesAreRefusedByName(t *testing.T) {
	four, nan := make([]float32, 4), float32(math.NaN())
	field := func(def physics.HeightField) error { _, err := physics.NewHeightField(def); return err }
	failure := func(_ *physics.Shape, err error) error { return err }
	w := newWorld(t, physics.Config{})
	ground := w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHeightField(hills(4, 1, 1)))})
	vertices, triangles := gridMesh(1, 1, 0)
	for _, c := range []struct {
		err, kind error
		names     string
	}{
		{field(physics.HeightField{Heights: four, Columns: 3, Cell: 1}), physics.ErrInvalid, "Columns"},
		{field(physics.HeightField{Heights: four, Columns: 2}), physics.ErrInvalid, "Cell"},
		{field(physics.HeightField{Heights: []float32{0, 0, nan, 0}, Columns: 2, Cell: 1}), physics.ErrNotFinite, "Heights[2]"},
		{field(physics.HeightField{Heights: four, Columns: 2, Cell: 1, Holes: make([]bool, 4)}), physics.ErrInvalid, "Holes"},
		{field(physics.HeightField{Heights: four, Columns: 2, Cell: 1, CellMaterials: []uint8{1}}), physics.ErrInvalid, "CellMaterials[0]"},
		{field(physics.HeightField{Heights: four, Columns: 2, Cell: 1, Materials: make([]physics.Material, 32)}), physics.ErrLimit, "Materials"},
		{field(physics.HeightField{Heights: make([]float32, 140000), Columns: 2, Cell: 1}), physics.ErrLimit, "samples"},
		{failure(w.EditHeightField(ground, 0, physics.HeightRegion{Column: 3, Columns: 2, Rows: 1})), physics.ErrInvalid, "HeightRegion"},
		{failure(w.EditHeightField(w.floor(), 0, physics.HeightRegion{})), physics.ErrInvalid, "not a height field"},
		{failure(physics.NewMeshFrom(physics.MeshDef{Vertices: vertices, Triangles: triangles, TriangleMaterials: []uint8{0, 0}})), physics.ErrInvalid, "TriangleMaterials[0]"},
		{failure(physics.NewCylinder(1, 0)), physics.ErrInvalid, "radius"},
		{failure(physics.NewCylinder(nan, 1)), physics.ErrNotFinite, "half height"},
		{failure(physics.NewTaperedCapsule(0.1, 1, 0.5)), physics.ErrInvalid, "holds the other"},
		{failure(ball(1).Scaled(vec(1, 2, 1))), physics.ErrInvalid, "oval"},
		{failure(cube(1).Scaled(vec(1, 0, 1))), physics.ErrInvalid, "scale's Y"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.names) {
			t.Errorf("got %v, want %v about %s", c.err, c.kind, c.names)
		}
	}
}

func TestRisingGroundLiftsATableByItsLegs(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	ground := w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHeightField(hills(5, 1, 0)))})
	parts := []physics.Part{{Shape: box(0.6, 0.05, 0.6)}}
	for i := range 4 {
		parts = append(parts, physics.Part{Shape: cylinder(0.4, 0.03), Pos: vec(float32(i%2)-0.5, -0.4, float32(i/2)-0.5)})
	}
	table := w.add(physics.BodyDef{Parts: parts, Pos: vec(2, 0.8, 2)})
	w.run(60)
	must(w.EditHeightField(ground, 0, physics.HeightRegion{Columns: 5, Rows: 5, Heights: slices.Repeat([]float32{0.45}, 25)}))
	w.run(120)
	w.near("the table's height", w.state(table).Pos.Y, 1.25, 0.005)
}

func TestRoundShapesSlideFastOverTiles(t *testing.T) {
	tiles := map[string]physics.BodyDef{
		"fields": {Shape: must(physics.NewHeightField(hills(5, 1, 0))), Pos: vec(0, 0, -2)},
		"meshes": {Shape: closedMesh(2), Pos: vec(2, -2, 0)},
	}
	shapes := []*physics.Shape{cylinder(0.3, 0.2), must(physics.NewCapsule(vec(0, -0.3, 0), vec(0, 0.3, 0), 0.2)), must(physics.NewTaperedCapsule(0.3, 0.2, 0.1))}
	for name, tile := range inOrder(tiles) {
		r, w := shapetest.New(1), newWorld(t, physics.Config{Gravity: down})
		for tile.Kind = physics.Static; tile.Pos.X < 120; tile.Pos.X += 4 {
			w.add(tile)
		}
		for i := range 30 {
			rot, speed := geom.AxisAngle(vec(0, 1, 0), r.Between(0, 6)).Mul(alongZ), r.Between(10, 50)
			b := w.add(physics.BodyDef{Shape: shapes[i%3], Pos: vec(1, 0.22, 0.1), Rot: rot, Material: physics.DefaultMaterial().WithFriction(0)})
			w.run(100)
			w.ok(w.SetVelocity(b, vec(speed, 0, 0), geom.Vec3{}))
			w.run(int(110 / speed / tick))
			w.near(name+": the speed of a "+shapes[i%3].Info().Kind.String(), w.state(b).Vel.X, speed, 0.01*speed)
			w.ok(w.RemoveBody(b))
		}
	}
}

func TestRoundShapesThatStartAStepJustShortOfASeamDoNotTrip(t *testing.T) {
	w, tile := newWorld(t, physics.Config{Gravity: down}), must(physics.NewHeightField(hills(5, 1, 0)))
	for _, x := range []float32{-4, 0} {
		w.add(physics.BodyDef{Kind: physics.Static, Shape: tile, Pos: vec(x, 0, -2)})
	}
	const speed = 42
	for _, shape := range []*physics.Shape{cylinder(0.3, 0.2), must(physics.NewTaperedCylinder(0.3, 0.2, 0.1)), must(physics.NewTaperedCapsule(0.3, 0.2, 0.1))} {
		for _, yaw := range []float32{0.033, 0.055, 0.13, -0.26} {
			rot := geom.AxisAngle(vec(0, 1, 0), yaw).Mul(alongZ)
			for _, short := range []float32{0.002, 0.004, 0.06, 0.48, 0.58} {
				b := w.add(physics.BodyDef{Shape: shape, Pos: vec(-short-2*speed*tick, 0.2, 0.1), Rot: rot, Material: physics.DefaultMaterial().WithFriction(0)})
				w.run(100)
				w.ok(w.SetVelocity(b, vec(speed, 0, 0), geom.Vec3{}))
				w.run(4)
				w.near(fmt.Sprintf("a %v at %v rad, %v m short: the change of velocity", shape.Info().Kind, yaw, short), w.state(b).Vel.Sub(vec(speed, 0, 0)).Len(), 0, 0.1)
				w.ok(w.RemoveBody(b))
			}
		}
	}
}

// grid is a level field of 6 by 4 cells of 1 m, with holes inside, at a side and in the last corner.
func grid() (field *physics.Shape, isHole func(i, k int) bool) {
	def := physics.HeightField{Heights: make([]float32, 7*5), Columns: 7, Cell: 1, Holes: make([]bool, 6*4)}
	def.Holes[1*6+1], def.Holes[2*6+2], def.Holes[4], def.Holes[3*6+5] = true, true, true, true
	return must(physics.NewHeightField(def)), func(i, k int) bool { return i < 0 || k < 0 || i >= 6 || k >= 4 || def.Holes[k*6+i] }
}

func TestEveryEdgeAndCornerOfAFieldBearsWhatFallsOnIt(t *testing.T) {
	field, isHole := grid()
	for _, shape := range []*physics.Shape{ball(0.2), cube(0.2), cylinder(0.2, 0.2)} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: field})
		solid := map[physics.Body]bool{}
		// The points are the corners of the cells, and the middles of their sides and of themselves.
		for n := range 15 * 11 {
			x, z := n%15-1, n/15-1
			i0, i1, k0, k1 := (x+1)/2-1, (x+2)/2-1, (z+1)/2-1, (z+2)/2-1
			want, at := !isHole(i0, k0) || !isHole(i0, k1) || !isHole(i1, k0) || !isHole(i1, k1), vec(float32(x)/2, 1, float32(z)/2)
			filter, to := physics.QueryFilter{SkipDynamic: true}, at.Sub(vec(0, 2, 0))
			ray, rayHits, _ := w.CastRay(physics.Ray{From: at, To: to, Filter: filter})
			sweep, sweepHits, _ := w.CastShape(physics.Sweep{Shape: shape, From: at, To: to, Filter: filter})
			// A ray along a rim may pass on either side of it.
			onRim := want && (isHole(i0, k0) || isHole(i0, k1) || isHole(i1, k0) || isHole(i1, k1))
			if rayHits != want && !onRim || rayHits && ray.Fraction != 0.5 || sweepHits != want || want && math.Abs(float64(sweep.Fraction-0.4)) > 1e-3 {
				t.Errorf("at %v a ray hits %v, and a %v %v", at, ray, shape.Info().Kind, sweep)
			}
			upright := physics.DefaultDynamics().WithLock(physics.LockX | physics.LockZ | physics.LockRotX | physics.LockRotZ)
			solid[w.add(physics.BodyDef{Shape: shape, Pos: at, Vel: vec(0, -20, 0), Filter: loners, Dynamics: upright})] = want
		}
		w.run(40)
		for b, want := range solid {
			if at := w.state(b).Pos; want && math.Abs(float64(at.Y-0.2)) > 0.002 || !want && at.Y > -10 {
				t.Errorf("a %v is at %v", shape.Info().Kind, at)
			}
		}
	}
}

func TestBodiesRollAndSlideAlongAFieldsBordersAndHoles(t *testing.T) {
	field, _ := grid()
	for _, path := range [][2]geom.Vec3{
		{vec(0.3, 0, 3.9), vec(4.7, 0, 3.9)}, {vec(5.9, 0, 0.3), vec(5.9, 0, 2.7)}, {vec(0.1, 0, 0.3), vec(0.1, 0, 3.7)}, // the last row and column, and the first
		{vec(0.3, 0, 0.9), vec(3.7, 0, 0.9)}, {vec(3.1, 0, 0.3), vec(3.1, 0, 3.7)}, // over the rim of a hole
		{vec(4, 0, 1.3), vec(4, 0, 3.7)}, {vec(3.3, 0, 3.7), vec(5.7, 0, 1.3)}, {vec(3, 0, 1), vec(4.7, 0, 2.7)}, // along and across edges
	} {
		vel := path[1].Sub(path[0]).Scale(2)
		axle := vec(0, 1, 0).Cross(vel)
		for _, def := range []physics.BodyDef{
			{Shape: ball(0.2), AngVel: axle.Scale(5)},
			{Shape: cylinder(0.2, 0.2), Rot: geom.Arc(vec(0, 1, 0), axle.Normalize()), AngVel: axle.Scale(5)},
			{Shape: cube(0.2), Material: physics.DefaultMaterial().WithFriction(0)},
			{Shape: cylinder(0.2, 0.2), Material: physics.DefaultMaterial().WithFriction(0)},
		} {
			w := newWorld(t, physics.Config{Gravity: down})
			w.add(physics.BodyDef{Kind: physics.Static, Shape: field})
			def.Pos, def.Vel = path[0].Add(vec(0, 0.2, 0)), vel
			b := w.add(def)
			w.run(30)
			w.near(fmt.Sprintf("a %v from %v: the way from its goal", def.Shape.Info().Kind, path[0]), w.state(b).Pos.Sub(path[1].Add(vec(0, 0.2, 0))).Len(), 0, 0.005)
			w.ok(w.Close())
		}
	}
}

func TestBodiesMeetMirroredShapesFromTheSameSide(t *testing.T) {
	sheet := must(physics.NewHeightField(hills(3, 1, 0)))
	for signs := range 8 {
		scale := vec(2, 0.5, 3).Mul(vec(float32(1-signs&1*2), float32(1-signs&2), float32(1-signs&4/2)))
		for name, s := range inOrder(map[string]*physics.Shape{"box": cube(1), "hull": must(physics.NewHull(cubeCorners(1))), "mesh": closedMesh(1), "field": sheet}) {
			w, scaled := newWorld(t, physics.Config{}), must(s.Scaled(scale))
			w.add(physics.BodyDef{Kind: physics.Static, Shape: scaled})
			bounds := scaled.Info().Bounds
			middle, half := bounds.Min.Lerp(bounds.Max, 0.5), bounds.Max.Sub(bounds.Min).Scale(0.5)
			for _, side := range []geom.Vec3{{Y: 1}, {Y: -1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
				if s == sheet && side.Y == 0 {
					continue
				}
				surface := middle.Add(half.Mul(side))
				b := w.add(physics.BodyDef{Shape: ball(0.1), Pos: surface.Add(side), Vel: side.Scale(-12)})
				want := float32(0.1)
				if s == sheet && side.Y*scale.Y < 0 {
					want = -1 // from behind
				}
				w.run(10)
				w.near(fmt.Sprintf("a %s scaled by %v: the height of a ball from %v", name, scale, side), w.state(b).Pos.Sub(surface).Dot(side), want, 0.003)
				w.ok(w.RemoveBody(b))
			}
			w.ok(w.Close())
		}
	}
}

func TestACylinderRollsOverTilesWithoutHopping(t *testing.T) {
	r, w, tile := shapetest.New(1), newWorld(t, physics.Config{Gravity: down}), must(physics.NewHeightField(hills(5, 1, 0)))
	for i := range 16 {
		w.add(physics.BodyDef{Kind: physics.Static, Shape: tile, Pos: vec(4*float32(i), 0, -2)})
	}
	for range 12 {
		speed := r.Between(4, 30)
		b := w.add(physics.BodyDef{Shape: cylinder(0.3, 0.2), Rot: alongZ, Pos: vec(1, 0.2, 0.1), Vel: vec(speed, 0, 0), AngVel: vec(0, 0, -speed/0.2)})
		var hop float32
		for range int(60 / speed / tick) {
			w.run(1)
			hop = max(hop, w.state(b).Pos.Y-0.2)
		}
		w.near(fmt.Sprintf("the hop at %v m/s", speed), hop, 0, 0.002)
		w.ok(w.RemoveBody(b))
	}
}
