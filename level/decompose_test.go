package level_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// turned returns the triangles that an outline of radii and heights sweeps about y, in a number of sides.
func turned(sides int, outline ...[2]float32) (corners []geom.Vec3) {
	at := func(side, i int) geom.Vec3 {
		sin, cos := geom.SinCos(float32(side%sides) * 2 * math.Pi / float32(sides))
		return vec(outline[i][0]*cos, outline[i][1], outline[i][0]*sin)
	}
	for side := range sides {
		for i := range len(outline) - 1 {
			corners = append(corners, at(side, i), at(side, i+1), at(side+1, i+1), at(side, i), at(side+1, i+1), at(side+1, i))
		}
	}
	return corners
}

// dynamicMesh returns a file with a slab, and on it a dynamic body named "it" whose collider is the triangles.
func dynamicMesh(corners []geom.Vec3, doubleSided bool, scale string) string {
	data := must(binary.Append(nil, binary.LittleEndian, corners))
	nodes := slab + `, {"name": "it", "scale": [` + scale + `], @{"motion": {}, "collider": {"geometry": {"mesh": 0}}}@}`
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "nodes": [%s], "materials": [{"doubleSided": %v}],
"extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "box"}, {"type": "box"}, {"type": "box", "box": {"size": [40, 1, 40]}}]}},
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": %d, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": %d}], "buffers": [{"byteLength": %[4]d, "uri": "data:application/octet-stream;base64,%s"}]}`,
		strings.NewReplacer("@{", `"extensions": {"KHR_physics_rigid_bodies": {`, "}@", "}}").Replace(nodes),
		doubleSided, len(corners), len(data), base64.StdEncoding.EncodeToString(data))
}

func TestDynamicMeshesKeepTheirHollows(t *testing.T) {
	const tolerance = 0.06 // 2% of the diagonals
	for name, c := range map[string]struct {
		corners []geom.Vec3
		floor   float32
	}{
		"cup":  {turned(12, [2]float32{0, 0}, [2]float32{1, 0}, [2]float32{1, 1}, [2]float32{0.9, 1}, [2]float32{0.9, 0.2}, [2]float32{0, 0.2}), 0.2},
		"ring": {turned(8, [2]float32{0.8, 0}, [2]float32{1, 0}, [2]float32{1, 1}, [2]float32{0.8, 1}, [2]float32{0.8, 0}), 0},
	} {
		for _, file := range []string{dynamicMesh(c.corners, false, "1, 1, 1"), dynamicMesh(c.corners, true, "-1, 1, 1")} {
			s := load(t, "a.gltf", file)
			s.wantWarnings("convex hulls")
			ball := must(s.world.AddBody(physics.BodyDef{Shape: must(physics.NewSphere(0.5)), Pos: vec(0.1, 1.6, 0)}))
			if wall := s.ground(0.95, 0); !near(wall, 1, 1e-3) || s.ground(1.1, 0) > 1e-3 {
				t.Errorf("%s: the top of its wall is at %v, and the ground beside it at %v", name, wall, s.ground(1.1, 0))
			}
			if y := must(s.run(90).world.State(ball)).Pos.Y; !near(y, c.floor+0.5, tolerance) || s.state("it").Pos.Len() > 0.05 {
				t.Errorf("%s: it is at %v, with a ball at %v", name, s.state("it").Pos, y)
			}
		}
	}
}
