package shape_test

import (
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/shape"
	"github.com/slate/slate/physics/internal/shape/shapetest"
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
		}
	}
}
