package physics

import (
	"slices"

	"github.com/slate/slate/geom"
)

// Geometry describes a shape for a renderer. A sphere or capsule is all that lies within Radius of
// its one point, or of the segment between its two. Any other shape has Triangles.
type Geometry struct {
	_ struct{}

	Points    []geom.Vec3
	Radius    float32
	Triangles [][3]uint32 // indices of Points, counter-clockwise from outside; in no set order
}

// Geometry returns a new description of the shape, or the zero Geometry if it is not from a constructor.
func (s *Shape) Geometry() (g Geometry) {
	if s.check() != nil {
		return g
	}
	if c := s.inner().Convex(); c != nil {
		g.Points, g.Radius = slices.Clone(c.Points), c.Radius
		for face := range c.Faces {
			loop := c.Loop(face)
			for i := 2; i < len(loop); i++ {
				g.Triangles = append(g.Triangles, [3]uint32{uint32(loop[0]), uint32(loop[i-1]), uint32(loop[i])})
			}
		}
		return g
	}
	numbers, mesh := map[geom.Vec3]uint32{}, s.inner().Mesh()
	mesh.Visit(mesh.Bounds.Expand(1), func(_ int32, corners [3]geom.Vec3) bool {
		var triangle [3]uint32
		for i, p := range corners {
			n, known := numbers[p]
			if !known {
				n, g.Points = uint32(len(g.Points)), append(g.Points, p)
				numbers[p] = n
			}
			triangle[i] = n
		}
		g.Triangles = append(g.Triangles, triangle)
		return true
	})
	return g
}
