package level_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/slate/slate/level"
	"github.com/slate/slate/physics"
)

var square = document(`"nodes": [{"mesh": 0}]`)

func TestBuffersStayInTheFolder(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "maps")
	must(0, errors.Join(os.MkdirAll(filepath.Join(dir, "data"), 0o777),
		os.WriteFile(filepath.Join(dir, "data", "my floor.bin"), buffer, 0o666), os.WriteFile(filepath.Join(top, "outside.bin"), buffer, 0o666)))
	if err := os.Symlink(top, filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	for uri, allowed := range map[string]bool{
		"data/my%20floor.bin": true, "./data/my floor.bin": true, `data\\my floor.bin`: true, "data": false,
		"../outside.bin": false, "%2e%2e/outside.bin": false, "link/outside.bin": false, top + "/outside.bin": false, "file://" + top + "/outside.bin": false,
	} {
		must(0, os.WriteFile(filepath.Join(dir, "a.gltf"), []byte(strings.Replace(square, dataURI, uri, 1)), 0o666))
		_, byPath := level.Open(filepath.Join(dir, "a.gltf"))
		_, byFS := level.OpenFS(os.DirFS(top), "maps/a.gltf")
		if (byPath == nil) != allowed || (byFS == nil) != allowed {
			t.Errorf("%s: %v; from a file system, %v", uri, byPath, byFS)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	coloured := image.NewRGBA(image.Rect(0, 0, 2, 2))
	coloured.Set(0, 0, color.RGBA{R: 9, A: 255})
	var scales strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&scales, `{"scale": [%d, 1, 1], "children": [%d]}, {"mesh": 0, "rotation": [0, 0.6, 0, 0.8]},`, i+2, 2*i+1)
	}
	large := strings.Replace(document(`"nodes": [`+scales.String()+`{}]`), `{"attributes": {"POSITION": 0}, "indices": 1}`,
		strings.Repeat(`{"attributes": {"POSITION": 0}, "indices": 1},`, 3000)+"{}", 1)
	for _, c := range []struct {
		name, text string
		want       error
		says       string
	}{
		{"a.gltf", document(`"nodes": [{}]`), level.ErrEmpty, "no triangles"},
		{"a.gltf", document(`"nodes": [{"name": "far", "mesh": 0, "scale": [1e9, 1, 1]}]`), level.ErrEmpty, `"far" is left out`},
		{"a.gltf", document(`"nodes": [{"mesh": 99}]`), level.ErrFormat, "nodes[0].mesh is 99"},
		{"a.gltf", strings.Replace(square, `"count": 4`, `"count": 3`, 1), level.ErrFormat, "holds 3, out of range"},
		{"a.gltf", strings.Replace(square, dataURI, "gone.bin", 1), fs.ErrNotExist, "gone.bin"},
		{"a.gltf", document(`"extensionsRequired": ["EXT_meshopt_compression"], "nodes": [{"mesh": 0}]`), level.ErrFormat, "gltfpack without -c"},
		{"a.gltf", strings.NewReplacer(`"bufferView": 0, `, "", `"indices": 1`, `"extensions": {"KHR_draco_mesh_compression": {}}`).Replace(square), level.ErrFormat, "untick"},
		{"a.gltf", large, level.ErrLimit, "each shear"},
		{"a.fbx", "Kaydara FBX Binary", level.ErrFormat, "FBX; export"},
		{"a.obj", "v 0 0 0\n", level.ErrEmpty, "no triangles"},
		{"a.obj", "v 0,5 0 0\n", level.ErrFormat, `line 1: "0,5" has a comma`},
		{"a.obj", "v 0 nan 0\n", level.ErrFormat, "not a finite"},
		{"a.obj", "v 0 0\n", level.ErrFormat, "2 numbers"},
		{"a.obj", squareOBJ + "f 1 2 5", level.ErrFormat, "line 7: a face names vertex 5 of 4"},
		{"a.obj", squareOBJ + "f 0 1 2", level.ErrFormat, "count from 1"},
		{"a.obj", "\xff\xfev\x00 \x000\x00", level.ErrFormat, "UTF-16"},
		{"a.png", string(encodePNG(coloured)), level.ErrFormat, "greyscale"},
		{"a.png", string(encodePNG(image.NewGray(image.Rect(0, 0, 4100, 4100)))), level.ErrLimit, "tiles"},
	} {
		if _, err := read(c.name, c.text); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("want %q, got %v", c.says, err)
		}
	}
}

var seeds = []string{
	squareOBJ, squareOBJ + "v 0 2 0\no b-rigid\nf 1 2 5 3 4\n", string(encodePNG(image.NewGray16(image.Rect(0, 0, 3, 3)))), square,
	jointed(locked("linear", "0, 1, 2")+","+locked("angular", "0, 1"), `{"type": "angular", "axis": 2, "stiffness": 6}`),
	jointed(`{"linearAxes": [1], "min": -1, "max": 2}, {"angularAxes": [0, 1], "max": 1}`, `{"type": "linear", "axis": 1, "velocityTarget": 1, "damping": 6}`),
	document(`"scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"name": "a-rigid", "mesh": 4, "rotation": [0, 0, 0, 1], "translation": [0, 1, 0],
		"extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "SCALE": 3}}}}]`),
	khronos(`"collisionFilters": [{"collisionSystems": ["a"], "collideWithSystems": ["b"]}], "physicsMaterials": [{"dynamicFriction": 0}]`, slab+`,
			{"scale": [1, 2, 3], @{"motion": {"mass": 0, "inertiaDiagonal": [0, 1, 2]}, "trigger": {"shape": 4},
			"collider": {"geometry": {"node": 2}, "physicsMaterial": 0, "collisionFilter": 0}}@}, {"mesh": 6, "children": [3]}, {"mesh": 3}`),
}

// loadsOrSaysWhy checks that a file is refused with a known kind of error, or else can be stepped and removed.
func loadsOrSaysWhy(t *testing.T, world *physics.World, text string) {
	for _, name := range []string{"a.obj", "a.gltf", "a.png"} {
		l, err := read(name, text)
		if err == nil {
			in, _ := l.Add(world, level.Placement{})
			if err := errors.Join(world.Step(1./60), in.Remove()); err != nil || must(world.Stats()).Bodies != 0 {
				t.Fatalf("the level stays in the world: %v", err)
			}
		} else if !errors.Is(err, level.ErrFormat) && !errors.Is(err, level.ErrLimit) && !errors.Is(err, level.ErrEmpty) && !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("an error of no kind: %v", err)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for _, text := range seeds {
		f.Add(text)
	}
	world := newWorld(f, physics.Config{})
	f.Fuzz(func(t *testing.T, text string) { loadsOrSaysWhy(t, world, text) })
}

// Few of a fuzzer's changes leave valid JSON, so this puts awkward values in place of each number.
func TestEveryNumberMayBeWrong(t *testing.T) {
	if testing.Short() {
		t.Skip("reads thousands of files")
	}
	world := newWorld(t, physics.Config{})
	for _, text := range seeds {
		for _, at := range regexp.MustCompile(` \[?(-?[0-9.]+)`).FindAllStringSubmatchIndex(text, -1) {
			for _, value := range []string{"0", "-1", "1", "3", "2147483647", "3e38", "1e-30", "null"} {
				loadsOrSaysWhy(t, world, text[:at[2]]+value+text[at[3]:])
			}
		}
	}
}

// BenchmarkMillionTriangles reads a terrain from memory, and adds it to a world.
func BenchmarkMillionTriangles(b *testing.B) {
	const side = 709
	heights := image.NewGray16(image.Rect(0, 0, side, side))
	var obj []byte
	var points []float32
	var corners []uint32
	for n := range uint32(side * side) {
		i, k := n%side, n/side
		heights.SetGray16(int(i), int(k), color.Gray16{Y: uint16(i * k % 997)})
		points = append(points, float32(i), float32(i*k%997)/655, float32(k))
		obj = fmt.Appendf(obj, "v %f %f %f\n", points[3*n], points[3*n+1], points[3*n+2])
		if i+1 < side && k+1 < side {
			corners = append(corners, n, n+side, n+1, n+1, n+side, n+side+1)
		}
	}
	for c := corners; len(c) > 0; c = c[3:] {
		obj = fmt.Appendf(obj, "f %d//1 %d//1 %d//1\n", c[0]+1, c[1]+1, c[2]+1)
	}
	files := fstest.MapFS{"a.obj": {Data: obj}, "a.png": {Data: encodePNG(heights)}, "a.bin": {Data: pack(points, corners)}, "a.gltf": {Data: fmt.Appendf(nil,
		`{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": %d, "type": "VEC3"}, {"bufferView": 0, "byteOffset": %d, "componentType": 5125, "count": %d, "type": "SCALAR"}],
		"bufferViews": [{"buffer": 0, "byteLength": %d}], "buffers": [{"uri": "a.bin"}]}`, side*side, 4*len(points), len(corners), 4*(len(points)+len(corners)))}}
	for _, name := range []string{"a.gltf", "a.obj", "a.png"} {
		b.Run(name[2:], func(b *testing.B) {
			for world := newWorld(b, physics.Config{}); b.Loop(); {
				must(0, must(must(level.OpenFS(files, name)).Add(world, level.Placement{})).Remove())
			}
		})
	}
}

func pack(points []float32, corners []uint32) []byte {
	return must(binary.Append(must(binary.Append(nil, binary.LittleEndian, points)), binary.LittleEndian, corners))
}
