package mesh

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
	"github.com/slate/slate/physics/internal/collision/sweep"
)

// triangles yields the block and lane of each.
func (m *Mesh) triangles(yield func(*block, int) bool) {
	for i := range m.blocks {
		for lane := range int(m.firsts[i+1] - m.firsts[i]) {
			if !yield(&m.blocks[i], lane) {
				return
			}
		}
	}
}

// distance is the float64 separation of a shape from the nearest triangle, if that is
// under a tenth of a metre, and otherwise at least that and no more than the truth.
func distance(m *Mesh, c *shape.Convex, pose geom.Transform) (least float64, axis geom.Vec3) {
	least = 0.1
	box, posed := c.BoundsAt(&pose).Expand(0.1), shapetest.At(c, pose)
	for b, lane := range m.triangles {
		if at := b.corners(lane); box.Overlaps(geom.Bounds{Min: at[0].Min(at[1]).Min(at[2]), Max: at[0].Max(at[1]).Max(at[2])}) {
			if sep, n := shapetest.Separation(shapetest.At(shapetest.Triangle(at[0], at[1], at[2]), unmoved), posed); sep < least {
				least, axis = sep, n
			}
		}
	}
	return least, axis
}

func TestRayAgainstEveryTriangle(t *testing.T) {
	lanestest.EachPath(t, func(t *testing.T) {
		m, src, hits := torus(), shapetest.New(2), 0
		for range shapetest.Rounds(4000) {
			from, move, limit := src.InCube(4), src.InCube(8), src.Between(0.5, 1)
			want := miss(limit)
			for b, lane := range m.triangles {
				if t, ok := crossing(b, lane, from, move); ok && want.laterThan(t, b.tag[lane].number()) {
					want.T, want.Triangle = t, b.tag[lane].number()
				}
			}
			got, ok := m.Ray(from, move, limit)
			if got.T != want.T || got.Triangle != want.Triangle {
				t.Fatalf("ray %v + %v: %+v, want %+v", from, move, got, want)
			}
			if ok {
				hits++
				if d, _ := distance(m, shape.NewSphere(1e-9), geom.Transform{Pos: got.Pos, Rot: unmoved.Rot}); d > 1e-5 || got.Normal.Dot(move) > 0 {
					t.Fatalf("%+v is %v from the mesh", got, d)
				}
			}
		}
		if hits == 0 {
			t.Error("nothing was hit")
		}
	})
}

func TestNoRaySlipsThrough(t *testing.T) {
	src := shapetest.New(3)
	for _, offset := range []float32{0, 5000} {
		vertices, triangles := terrain(16, 0.37, 0.05)
		for i := range vertices {
			vertices[i].X += offset
		}
		m := must(vertices, triangles)
		for i := range shapetest.Rounds(20000) {
			v := 17*(2+src.IntN(12)) + 2 + src.IntN(12)
			target := vertices[v].Lerp(vertices[v+[]int{0, 1, 16, 17}[i%4]], src.Float32())
			up := geom.Vec3{Y: src.Between(1, 500)}
			if i%3 > 0 {
				up = up.AddScaled(src.InCube(0.5), up.Y)
			}
			if _, ok := m.Ray(target.Add(up), up.Scale(-2), 1); !ok {
				t.Fatalf("a ray through %v from %v away missed", target, up)
			}
		}
	}
}

func TestVisitMissesNothing(t *testing.T) {
	m, src := torus(), shapetest.New(4)
	for range shapetest.Rounds(200) {
		c := shape.NewBox(src.InCube(1).Abs().Add(geom.Vec3{X: 0.01, Y: 0.01, Z: 0.01}))
		pose := geom.Transform{Pos: src.InCube(3), Rot: unmoved.Rot}
		seen := map[int32]bool{}
		m.Visit(c.BoundsAt(&pose), func(number int32, _ [3]geom.Vec3) bool { seen[number] = true; return true })
		for b, lane := range m.triangles {
			at := b.corners(lane)
			if sweep.Overlap(&shape.Core{Kind: shape.Triangle, Points: at[:]}, &unmoved, &c.Core, &pose) && !seen[b.tag[lane].number()] {
				t.Fatalf("triangle %d was not visited", b.tag[lane].number())
			}
		}
	}
}

func TestOverlapAndCast(t *testing.T) {
	m, src := torus(), shapetest.New(5)
	for i := range shapetest.Rounds(240) {
		c, pose := src.Shape(shape.Kind(i%4)), src.Pose(3)
		d, _ := distance(m, c, pose)
		if _, ok := m.Overlap(c, &pose); ok != (d < 0) && math.Abs(d) > 1e-4 {
			t.Fatalf("round %d: overlap %v at distance %v", i, ok, d)
		}
		pose.Pos = src.Direction().Scale(8)
		move := src.InCube(3).Sub(pose.Pos).Scale(2)
		want := float32(1)
		for b, lane := range m.triangles {
			at := b.corners(lane)
			if hit, ok := sweep.Cast(&shape.Core{Kind: shape.Triangle, Points: at[:]}, &unmoved, &c.Core, &pose, move, want); ok {
				want = hit.T
			}
		}
		hit, ok := m.Cast(c, &pose, move, 1)
		pose.Pos = pose.Pos.AddScaled(move, hit.T)
		if d, _ := distance(m, c, pose); ok != (want < 1) || math.Abs(float64(hit.T-want)) > 1e-4 || ok && (d < 0 || d > 1e-3) {
			t.Fatalf("round %d: stopped at %v, %v from the mesh; want %v", i, hit.T, d, want)
		}
	}
}
