package level_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/level"
	"github.com/slate/slate/physics"
)

func TestEveryFormOfASquareFacesUp(t *testing.T) {
	for _, node := range []string{
		`"mesh": 0`, `"mesh": 1`, `"mesh": 2`, `"mesh": 3`, `"mesh": 3, "rotation": [1, 0, 0, 0]`,
		`"mesh": 4, "scale": [0.25, 1, 0.25]`, `"mesh": 5, "scale": [8191.75, 1, 8191.75]`,
		`"mesh": 0, "scale": [-1, 1, 1]`, `"mesh": 0, "scale": [1, -1, 1], "rotation": [1, 0, 0, 0]`, `"mesh": 0, "scale": [1, 0, 1]`,
		`"mesh": 0, "matrix": [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]`,
	} {
		t.Run(node, func(t *testing.T) {
			s := load(t, "a.gltf", document(`"nodes": [{"translation": [0, 3, 0], "children": [1]}, {`+node+`}]`))
			for _, at := range [][2]float32{{0.9, 0.8}, {-0.9, 0.8}, {0.9, -0.8}, {-0.9, -0.8}} {
				s.wantGround(at[0], at[1], 3)
			}
			s.wantGround(1.1, 0, void)
			_, below, _ := s.world.CastRay(physics.Ray{From: vec(0.5, 0, 0.2), To: vec(0.5, 9, 0.2)})
			if s.wantWarnings(); s.Triangles != 2 || below != strings.Contains(node, `"mesh": 3`) {
				t.Errorf("%d triangles; hit from below: %v", s.Triangles, below)
			}
		})
	}
}

func TestShearFromAScaledParentIsKept(t *testing.T) {
	s := load(t, "a.gltf", document(`"nodes": [{"scale": [3, 1, 1], "children": [1]}, {"mesh": 0, "rotation": [0, 0.258819, 0, 0.965926]}]`))
	corner := geom.AxisAngle(vec(0, 1, 0), math.Pi/6).Rotate(vec(1, 0, 1)).Mul(vec(3, 1, 1))
	s.wantGround(0.99*corner.X, 0.99*corner.Z, 0)
	s.wantGround(1.01*corner.X, 1.01*corner.Z, void)
}

func TestInstancesShareShapes(t *testing.T) {
	r, nodes := rand.New(rand.NewPCG(1, 2)), ""
	for i := range 50 {
		q := geom.AxisAngle(vec(r.Float32(), r.Float32(), 1), 6*r.Float32())
		nodes += fmt.Sprintf(`{"mesh": 6, "rotation": [%v, %v, %v, %v], "scale": [%d, 1, 1]},`, q.X, q.Y, q.Z, q.W, 1+i%2)
	}
	s := load(t, "a.gltf", document(`"nodes": [`+nodes+`{"mesh": 6, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}}}]`))
	shapes := map[*physics.Shape]bool{}
	for _, b := range append(must(s.Add(s.world, level.Placement{Pos: vec(50, 0, 0)})).Bodies, s.Bodies...) {
		shapes[must(s.world.Parts(b, nil))[0].Shape] = true
	}
	if s.wantGround(4, -4, 2); len(shapes) != 2 || s.Triangles != 4*54 {
		t.Errorf("%d shapes, %d triangles", len(shapes), s.Triangles)
	}
	if scaled := must(s.world.Parts(s.Bodies[1], nil))[0].Shape.Info().Scale; !same(scaled, vec(2, 1, 1)) {
		t.Errorf("the second is the first at a scale of %v", scaled)
	}
}

func TestOnlyTheDefaultSceneIsRead(t *testing.T) {
	s := load(t, "a.gltf", document(`"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [2, 1, 3, 4]}], "nodes": [{"mesh": 0, "translation": [0, 9, 0]},
		{"translation": [0, 1, 0], "children": [2]}, {"mesh": 0}, {"name": "wire", "mesh": 7}, {"name": "hero", "mesh": 6, "skin": 0}]`))
	s.wantGround(0.1, 0, 1)
	s.wantWarnings("2 scenes", `"wire" has points, lines`, `"wire" has no triangles`, `"hero" has a skinned mesh`)
}

func TestGodotSuffixes(t *testing.T) {
	s := load(t, "a.gltf", document(`"nodes": [
		{"name": "floor-col", "mesh": 0, "scale": [30, 1, 30]},
		{"name": "wall_ColOnly.001", "mesh": 6, "translation": [5, 0, 0]},
		{"name": "rock-convcol", "mesh": 6, "translation": [10, 3, 0], "rotation": [1, 0, 0, 0]},
		{"name": "crate-rigid", "mesh": 6, "translation": [15, 3, 0], "children": [4]},
		{"name": "label", "mesh": 6, "translation": [0, 9, 0]},
		{"name": "grass", "mesh": 6, "translation": [20, 0, 0]},
		{"name": "guide-noimp", "children": [7]}, {"name": "arrow-col", "mesh": 6}]`)).run(120)
	for x, y := range map[float32]float32{0: 0, 5: 2, 10: 3, 20: 0} {
		s.wantGround(x+1e-4, 0, y)
	}
	s.wantWarnings(`not solid: node 5 "grass"`)
	if crate := s.state("crate"); len(s.Bodies) != 4 || !near(crate.Pos.Y, 0, 0.02) || s.body("wall.001") != s.body("wall_ColOnly.001") {
		t.Errorf("bodies %q, with the crate at %v", s.Names, crate.Pos)
	}

	// A file with no static collider marked still needs its floor, and a flat crate a thickness.
	s = load(t, "a.gltf", document(`"nodes": [{"mesh": 0, "scale": [9, 1, 9]}, {"name": "mat-rigid", "mesh": 0, "translation": [0, 1, 0]}]`)).run(90)
	if s.wantWarnings("is flat"); !near(s.state("mat").Pos.Y, 0, 0.03) {
		t.Errorf("the mat is at %v", s.state("mat").Pos)
	}
}

const squareOBJ = "o floor\nv -1 2 -1\nv -1 2 1\nv 1 2 1\nv 1 2 -1\nf 1 2 3 4\n"

func TestOBJAsToolsSaveIt(t *testing.T) {
	want := must(load(t, "a.obj", squareOBJ).world.Hash())
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(squareOBJ) }
	for _, text := range []string{
		"\ufeff" + squareOBJ, replace("\n", "\r\n"), replace("\n", "\r"), replace(" ", " \t"), replace("\n", " # note\n\n"), strings.TrimSpace(squareOBJ),
		replace("f 1 2 3 4", "f -4 -3 -2 -1"), replace("f 1 2 3 4", "vt 0 0\nvn 0 1 0\ns off\nf 1/1/1 2//1 3/1 4"), replace("f 1 2 3", "f 1 2 \\\n3"),
		replace("2 -1\n", "2e0 -1.0 0.5 0.5 0.5\n"), "mtllib C:\\maps\\\n" + replace("o floor", "g floor\nusemtl stone"), replace("f 1 2 3 4", "f 1 2 2 3 4 1"),
		replace("o floor", "o floor\nf 1 2 3 4", "f 1 2 3 4\n", ""), squareOBJ + "\x1a",
	} {
		s := load(t, "A.OBJ", text)
		s.wantGround(0.5, 0.2, 2)
		if s.wantWarnings(); must(s.world.Hash()) != want || s.Names[0] != "floor" {
			t.Errorf("%q gives another world, of %q", text, s.Names)
		}
	}
	load(t, "a.obj", squareOBJ+"l 1 2\nl 2 3\nf 1 2\n").wantWarnings(`line 7: "l" in object "floor"`, "line 9: a face of 2")
}

// A star-shaped polygon's area is known, and triangles that spill out or fold over add to it.
func TestConcavePolygonsAreCoveredOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 200 {
		n, turn := 4+r.IntN(30), geom.AxisAngle(vec(r.Float32(), 1, r.Float32()), 6*r.Float32())
		points, text, face := make([]geom.Vec3, n), "", "f"
		for i := range points {
			points[i] = turn.Mul(geom.AxisAngle(vec(0, 1, 0), 2*math.Pi*float32(i)/float32(n))).Rotate(vec(0.2+r.Float32(), 0, 0))
			text, face = text+fmt.Sprintln("v", points[i].X, points[i].Y, points[i].Z), face+fmt.Sprint(" ", i+1)
		}
		s := load(t, "a.obj", text+face)
		g, excess := must(s.world.Parts(s.Bodies[0], nil))[0].Shape.Geometry(), float32(0)
		for i, p := range points {
			excess -= p.Cross(points[(i+1)%n]).Len()
		}
		for _, c := range g.Triangles {
			excess += g.Points[c[1]].Sub(g.Points[c[0]]).Cross(g.Points[c[2]].Sub(g.Points[c[0]])).Len()
		}
		if !near(excess, 0, 1e-4) || s.Triangles != n-2 {
			t.Fatalf("round %d: %d triangles for %d corners, with %v too much area", round, s.Triangles, n, excess/2)
		}
	}
}

func encodePNG(picture image.Image) []byte {
	var file bytes.Buffer
	must(0, png.Encode(&file, picture))
	return file.Bytes()
}

func TestHeightMap(t *testing.T) {
	deep, shallow := image.NewGray16(image.Rect(0, 0, 4, 3)), image.NewGray(image.Rect(0, 0, 2, 2))
	deep.SetGray16(2, 1, color.Gray16{Y: 0x8001})
	files := fstest.MapFS{"a.png": {Data: encodePNG(deep)}}
	s := place(t, must(level.Options{Unit: 2, Height: 65.535}.OpenFS(files, "a.png")), level.Placement{})
	s.wantGround(4, 2, 32.769)
	s.wantGround(0.5, 0.5, 0)
	s.wantGround(3, 4.1, void)
	if s.wantWarnings(); s.Triangles != 12 || s.Names[0] != "terrain" {
		t.Errorf("%d triangles in %q", s.Triangles, s.Names)
	}
	if kind := must(s.world.Parts(s.Bodies[0], nil))[0].Shape.Info().Kind; kind != physics.ShapeHeightField {
		t.Errorf("it is a %v", kind)
	}
	place(t, s.Level, level.Placement{Scale: 2}).wantGround(8, 4, 65.538)
	load(t, "a.png", string(encodePNG(shallow))).wantWarnings("8 bits")
}
