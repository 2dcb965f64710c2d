package shape_test

import (
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

func TestKernelsMatchGo(t *testing.T) {
	lanestest.NeedAsm(t)
	r := shapetest.New(7)
	hulls := []*shape.Convex{
		shapetest.MustHull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}}),
		shapetest.MustHull(shapetest.Prism(64, geom.Vec3{X: 1, Y: 1, Z: 1})),
	}
	for range 10 {
		hulls = append(hulls, r.Shape(shape.Hull))
	}
	type answer struct {
		support int32
		bounds  geom.Bounds
	}
	for _, c := range hulls {
		c.Wide = lanestest.Clone(t, c.Wide)
		for range 100 {
			pose := geom.Transform{Rot: r.Rotation()}
			dir := pose.Rot.Rotate(geom.Vec3{Y: float32(r.IntN(9) - 4)}) // with ties
			var got [2]answer
			for i := range got {
				lanestest.With(i == 0, func() { got[i] = answer{int32(c.Support(dir)), c.BoundsAt(&pose)} })
			}
			lanestest.SameBits(t, "support and bounds", got[:1], got[1:])

			seeks := [][2]shape.Support{{}, {{Dir: dir}, {Dir: dir}}}
			seeks[1][0].AmongPoints(&c.Core)
			seeks[1][1].AmongFaces(c, int(got[0].support))
			var found [2][2]shape.Support
			for i := range found {
				lanestest.With(i == 0, func() { shape.SupportAll(seeks, []int32{1}) })
				found[i] = seeks[1]
			}
			for side, want := range found[1] {
				if got := found[0][side]; got.Index != want.Index || got.Found != want.Found {
					t.Fatalf("seek %d along %v found %d at %v, want %d at %v", side, dir, got.Index, got.Found, want.Index, want.Found)
				}
			}
		}
	}
}
