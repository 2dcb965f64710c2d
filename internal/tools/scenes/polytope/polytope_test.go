package polytope

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
)

func cube() *Polytope {
	var corners []geom.Vec3
	for i := range 8 {
		corners = append(corners, geom.Vec3{X: float32(i&1*2 - 1), Y: float32(i&2 - 1), Z: float32(i&4/2 - 1)})
	}
	return New(corners)
}

func TestHullOfACube(t *testing.T) {
	p := cube()
	if len(p.Triangles) != 12 || len(p.normals) != 3 || len(p.edges) != 3 {
		t.Fatalf("%d triangles, %d normals, %d edges; want 12, 3, 3", len(p.Triangles), len(p.normals), len(p.edges))
	}
	volume := 0.0
	for _, tri := range p.Triangles {
		volume += p.points[tri[0]].dot(p.points[tri[1]].cross(p.points[tri[2]])) / 6
	}
	if math.Abs(volume-8) > 1e-9 {
		t.Errorf("the triangles enclose %v, want 8", volume)
	}
}

func TestMaxOverlap(t *testing.T) {
	const sin, cos = 0.38268343, 0.92387953 // of half of 45°
	at := func(x, y float32, rot geom.Quat) Placed {
		return Placed{cube(), geom.Transform{Pos: geom.Vec3{X: x, Y: y}, Rot: rot}}
	}
	upright := geom.Quat{W: 1}
	for name, c := range map[string]struct {
		all  []Placed
		want float64
	}{
		"apart":        {[]Placed{at(0, 0, upright), at(2.1, 0, upright)}, 0},
		"deepest pair": {[]Placed{at(1.9, 0, upright), at(0, 0, upright), at(-0.5, 1.75, upright)}, 0.25},
		"crossed edges": {
			[]Placed{at(0, 0, geom.Quat{X: sin, W: cos}), at(0, 2*math.Sqrt2-0.1, geom.Quat{Z: sin, W: cos})}, 0.1,
		},
	} {
		if got := MaxOverlap(c.all); math.Abs(got-c.want) > 1e-5 {
			t.Errorf("%s: overlap %v, want %v", name, got, c.want)
		}
	}
}
