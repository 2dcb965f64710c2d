package physics

import (
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// ShapeKind says which constructor made a shape.
type ShapeKind uint8

// The kinds of shape. What is not from a constructor has kind zero.
const (
	ShapeSphere ShapeKind = iota + 1
	ShapeCapsule
	ShapeBox
	ShapeHull
	ShapeMesh
	ShapeHeightField
	ShapeCylinder // tapered or not
	ShapeTaperedCapsule
)

// ShapeInfo is a shape's parameters. Those that its kind does not have are zero.
type ShapeInfo struct {
	_ struct{}

	Kind   ShapeKind
	Bounds geom.Bounds
	Volume float32 // of a convex shape

	Half geom.Vec3 // of a box
	// A sphere, capsule or cylinder has the radius RadiusA about A, and RadiusB about B.
	A, B             geom.Vec3
	RadiusA, RadiusB float32

	Columns, Rows int       // of a height field
	Cell          float32   // likewise, before scaling
	Scale         geom.Vec3 // of a mesh or height field; a convex shape's is in its other parameters
	TwoSided      bool
	Materials     int // how many its triangles have; see Shape.Material
}

// Info returns the shape's parameters.
func (s *Shape) Info() (info ShapeInfo) {
	if s.check() != nil {
		return info
	}
	inner := s.inner()
	c := inner.Convex()
	if c == nil {
		info = ShapeInfo{Kind: ShapeMesh, Bounds: inner.Mesh().Bounds, Scale: inner.Scale(), TwoSided: inner.IsTwoSided(), Materials: len(inner.Materials())}
		if f := inner.Field(); f != nil {
			info.Kind, info.Columns, info.Rows, info.Cell = ShapeHeightField, int(f.Columns), int(f.Rows), f.Cell
		}
		return info
	}
	info = ShapeInfo{Kind: ShapeSphere + ShapeKind(c.Kind), Bounds: c.Bounds, Volume: c.Volume, Half: c.Half, RadiusA: c.Radius, RadiusB: c.Radius}
	if c.Girth() > 0 {
		info.A, info.B = c.Axis()
	}
	if p := c.Profile; p != nil && p.IsRound() {
		info.Kind, info.RadiusA, info.RadiusB = ShapeTaperedCapsule, p.Ball[0], p.Ball[1]
	} else if p != nil {
		info.Kind, info.RadiusA, info.RadiusB = ShapeCylinder, p.Disc[0], p.Disc[1]
	}
	return info
}

// Material returns one of the Materials of a mesh or a height field, by the number that hits and contacts report, if it has that.
func (s *Shape) Material(number int) (Material, bool) {
	if s.check() != nil || uint(number) >= uint(len(s.inner().Materials())) {
		return Material{}, false
	}
	return materialOf(&s.inner().Materials()[number]), true
}

// Geometry describes a shape for a renderer. A sphere or capsule is all that lies within Radius of
// its one point, or of the segment between its two. Any other shape has Triangles: for a cylinder or a tapered
// capsule, facets within 2 mm of its surface, and for a two-sided mesh one for each side.
type Geometry struct {
	_ struct{}

	Points    []geom.Vec3
	Radius    float32
	Triangles [][3]uint32 // indices of Points, counter-clockwise from outside; in no set order
	Numbers   []int       // of a mesh or height field: each triangle's number, as hits report it
}

// Geometry returns a new description of the shape, or the zero Geometry if it is not from a constructor.
func (s *Shape) Geometry() (g Geometry) {
	if s.check() != nil {
		return g
	}
	numbers := map[geom.Vec3]uint32{}
	add := func(corners [3]geom.Vec3) {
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
	}
	switch c, mesh := s.inner().Convex(), s.inner().Mesh(); {
	case c == nil:
		mesh.Visit(mesh.Bounds.Expand(1), func(number int32, corners [3]geom.Vec3) bool {
			add(corners)
			g.Numbers = append(g.Numbers, int(number))
			return true
		})
	case c.Kind == shape.Revolved:
		c.Profile.Facets(geom.Vec3{}, 0, add)
	default:
		g.Points, g.Radius = slices.Clone(c.Points), c.Radius
		for face := range c.Faces {
			loop := c.Loop(face)
			for i := 2; i < len(loop); i++ {
				g.Triangles = append(g.Triangles, [3]uint32{uint32(loop[0]), uint32(loop[i-1]), uint32(loop[i])})
			}
		}
	}
	return g
}
