package scenes

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/tools/scenes/polytope"
	"github.com/slate/slate/physics"
)

// Kind is the form of a Geometry.
type Kind uint8

const (
	Sphere Kind = iota
	Capsule
	Box
	Hull
	Mesh
)

// A Geometry is a shape together with its description in the frame of its body,
// by which it can be drawn and judged. Bodies share it.
type Geometry struct {
	Kind      Kind
	Radius    float32     // of a Sphere or Capsule
	A, B      geom.Vec3   // the centres of a Capsule's ends; both are a Sphere's centre
	Vertices  []geom.Vec3 // of a Box, Hull or Mesh
	Triangles [][3]uint32 // likewise; counter-clockwise from outside
	Color     uint32      // 0xRRGGBB in recordings; zero lets the recorder choose

	shape    *physics.Shape
	local    geom.Transform     // of shape; zero at the body's origin
	material *physics.Material  // in place of the body's, of one of several parts
	polytope *polytope.Polytope // of a Box or Hull
}

// Sphere returns a sphere about the body's origin.
func (s *Sim) Sphere(radius float32) *Geometry {
	shape, err := physics.NewSphere(radius)
	s.OK(err)
	return &Geometry{Kind: Sphere, Radius: radius, shape: shape}
}

// Capsule returns the points within radius of the segment from a to b.
func (s *Sim) Capsule(a, b geom.Vec3, radius float32) *Geometry {
	shape, err := physics.NewCapsule(a, b, radius)
	s.OK(err)
	return &Geometry{Kind: Capsule, Radius: radius, A: a, B: b, shape: shape}
}

// Box returns a box of the given half extents about the body's origin.
func (s *Sim) Box(half geom.Vec3) *Geometry { return s.boxAt(half, geom.Transform{}) }

func (s *Sim) boxAt(half geom.Vec3, local geom.Transform) *Geometry {
	shape, err := physics.NewBox(half)
	s.OK(err)
	corners := make([]geom.Vec3, 8)
	for i := range corners {
		corners[i] = half.Mul(vec(i&1*2-1, i&2-1, i&4/2-1))
	}
	triangles := polytope.New(corners).Triangles
	for i, corner := range corners {
		corners[i] = local.Apply(corner)
	}
	return &Geometry{Kind: Box, Vertices: corners, Triangles: triangles, shape: shape, local: local, polytope: polytope.New(corners)}
}

// Hull returns the convex hull of a few points, no three of them in line.
func (s *Sim) Hull(points []geom.Vec3) *Geometry {
	shape, err := physics.NewHull(points)
	s.OK(err)
	p := polytope.New(points)
	return &Geometry{Kind: Hull, Vertices: points, Triangles: p.Triangles, shape: shape, polytope: p}
}

// Mesh returns a triangle mesh.
func (s *Sim) Mesh(vertices []geom.Vec3, triangles [][3]uint32) *Geometry {
	shape, err := physics.NewMesh(vertices, triangles)
	s.OK(err)
	return &Geometry{Kind: Mesh, Vertices: vertices, Triangles: triangles, shape: shape}
}

// floor adds a static box whose top is the square of half width size at y = 0.
func (s *Sim) floor(size float32, material *physics.Material) {
	s.Add(physics.BodyDef{Kind: physics.Static, Pos: vec(0, -1, 0), Material: material}, s.Box(vec(size, 1, size)))
	s.Sunk = belowZero
}

func belowZero(p geom.Vec3) float32 { return -p.Y }

// vec returns a vector of whole or real numbers.
func vec[T int | float32 | float64](x, y, z T) geom.Vec3 {
	return geom.Vec3{X: float32(x), Y: float32(y), Z: float32(z)}
}

// grid returns the point (i, j, k) of a lattice.
func grid(origin, spacing geom.Vec3, i, j, k int) geom.Vec3 {
	return origin.Add(spacing.Mul(vec(i, j, k)))
}
