package physics_test

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func TestGeometryEnclosesTheShape(t *testing.T) {
	box, _ := physics.NewBox(geom.Vec3{X: 1, Y: 2, Z: 3})
	hull, _ := physics.NewHull(append(box.Geometry().Points, geom.Vec3{}))
	mesh, _ := physics.NewMesh(box.Geometry().Points, box.Geometry().Triangles)
	for _, shape := range []*physics.Shape{box, hull, mesh} {
		g, volume := shape.Geometry(), float32(0)
		for _, c := range g.Triangles {
			volume += g.Points[c[0]].Dot(g.Points[c[1]].Cross(g.Points[c[2]])) / 6
		}
		if len(g.Points) != 8 || len(g.Triangles) != 12 || math.Abs(float64(volume-48)) > 1e-3 {
			t.Errorf("volume %v of %+v", volume, g)
		}
	}
	capsule, _ := physics.NewCapsule(geom.Vec3{}, geom.Vec3{Y: 2}, 0.5)
	if g := capsule.Geometry(); len(g.Points) != 2 || g.Points[1].Y != 2 || g.Radius != 0.5 || g.Triangles != nil {
		t.Errorf("a capsule is %+v", g)
	}
	if g := (*physics.Shape)(nil).Geometry(); g.Points != nil {
		t.Errorf("no shape is %+v", g)
	}
}
