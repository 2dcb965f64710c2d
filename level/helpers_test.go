package level_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/level"
	"github.com/slate/slate/physics"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func vec(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func near(a, b, tolerance float32) bool { return max(a-b, b-a) <= tolerance }

func read(name, text string) (*level.Level, error) {
	return level.OpenFS(fstest.MapFS{name: {Data: []byte(text)}}, name)
}

// A stage is a level in a world of its own.
type stage struct {
	*testing.T
	*level.Level
	*level.Instance
	world *physics.World
}

func newWorld(t testing.TB, config physics.Config) *physics.World {
	rt := must(slate.New(slate.Config{}))
	world := must(physics.NewWorld(rt, config))
	t.Cleanup(func() { world.Close(); rt.Close() })
	return world
}

func place(t *testing.T, l *level.Level, at level.Placement) *stage {
	world := newWorld(t, physics.Config{Gravity: vec(0, -10, 0)})
	return &stage{t, l, must(l.Add(world, at)), world}
}

func load(t *testing.T, name, text string) *stage {
	return place(t, must(read(name, text)), level.Placement{})
}

func (s *stage) run(steps int) *stage {
	for range steps {
		must(0, s.world.Step(1./60))
	}
	return s
}

func (s *stage) body(name string) physics.Body {
	s.Helper()
	b, ok := s.Find(name)
	if !ok {
		s.Fatalf("no %q among %q", name, s.Names)
	}
	return b
}

func (s *stage) state(name string) physics.BodyState { return must(s.world.State(s.body(name))) }

const void = -99

// ground returns the height of the top surface at x and z, or void.
func (s *stage) ground(x, z float32) float32 {
	if hit, ok, _ := s.world.CastRay(physics.Ray{From: vec(x, 200, z), To: vec(x, -50, z)}); ok {
		return hit.Pos.Y
	}
	return void
}

func (s *stage) wantGround(x, z, y float32) {
	s.Helper()
	if got := s.ground(x, z); !near(got, y, 2e-3) {
		s.Errorf("the ground at (%v, %v) is at %v, want %v", x, z, got, y)
	}
}

// wantWarnings checks that each pattern is in one warning, and that there are no others.
func (s *stage) wantWarnings(patterns ...string) {
	s.Helper()
	for _, pattern := range patterns {
		if !slices.ContainsFunc(s.Warnings, func(w string) bool { return strings.Contains(w, pattern) }) {
			s.Errorf("no warning has %q", pattern)
		}
	}
	if len(s.Warnings) != len(patterns) {
		s.Errorf("warnings: %q", s.Warnings)
	}
}

// buffer has the data of document's accessors.
var buffer = func() (b []byte) {
	b = must(binary.Append(b, binary.LittleEndian, []float32{-1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, 1, 0, 2, 0}))
	b = must(binary.Append(b, binary.LittleEndian, []int16{-4, 0, -4, 0, -4, 0, 4, 0, 4, 0, -4, 0, 4, 0, 4, 0}))
	return append(b, 0, 1, 2, 2, 1, 3, 0, 1, 3, 2, 0, 1, 4, 1, 3, 4, 3, 2, 4, 2, 0, 4)
}()

// document returns a glTF file with the given members. Its meshes 0 to 5 are a square of half width 1 that
// faces up: as triangles, a strip, a fan, double-sided, in integers of 4 and in normalised integers.
// Mesh 6 is a pyramid of height 2 on that square, and mesh 7 lines.
func document(members string) string {
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, %s,
"materials": [{"doubleSided": true}],
"meshes": [
	{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]},
	{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]},
	{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6, "indices": 2}]},
	{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]},
	{"primitives": [{"attributes": {"POSITION": 3}, "indices": 1}]},
	{"primitives": [{"attributes": {"POSITION": 4}, "indices": 1}]},
	{"primitives": [{"attributes": {"POSITION": 5}, "indices": 6}]},
	{"primitives": [{"attributes": {"POSITION": 0}, "mode": 1}]}],
"accessors": [
	{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
	{"bufferView": 2, "componentType": 5121, "count": 6, "type": "SCALAR"},
	{"bufferView": 2, "byteOffset": 6, "componentType": 5121, "count": 4, "type": "SCALAR"},
	{"bufferView": 1, "componentType": 5122, "count": 4, "type": "VEC3"},
	{"bufferView": 1, "componentType": 5122, "count": 4, "type": "VEC3", "normalized": true},
	{"bufferView": 0, "componentType": 5126, "count": 5, "type": "VEC3"},
	{"bufferView": 2, "byteOffset": 10, "componentType": 5121, "count": 12, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 60}, {"buffer": 0, "byteOffset": 60, "byteLength": 32, "byteStride": 8}, {"buffer": 0, "byteOffset": 92, "byteLength": 22}],
"buffers": [{"byteLength": 114, "uri": %q}]}`, members, dataURI)
}

var dataURI = "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(buffer)

// khronos returns a file whose shapes are a unit box, a ball of radius 0.5, a slab of 40 m, a cylinder, a capsule
// and a plane. In its nodes, @{...}@ stands for the extension.
func khronos(top, nodes string) string {
	nodes = strings.NewReplacer("@{", `"extensions": {"KHR_physics_rigid_bodies": {`, "}@", "}}").Replace(nodes)
	return document(`"extensions": {"KHR_physics_rigid_bodies": {` + top + `}, "KHR_implicit_shapes": {"shapes": [
		{"type": "box"}, {"type": "sphere"}, {"type": "box", "box": {"size": [40, 1, 40]}},
		{"type": "cylinder", "cylinder": {"height": 2}}, {"type": "capsule"}, {"type": "plane", "plane": {}}]}},
		"nodes": [` + nodes + `]`)
}
