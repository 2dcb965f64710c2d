// Package shapetest makes random shapes and poses for tests, and measures them
// by brute force in double precision.
package shapetest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// Rounds returns n, or a fortieth of it in a short test.
func Rounds(n int) int {
	if testing.Short() {
		return (n + 39) / 40
	}
	return n
}

// Source is a seeded source of geometry.
type Source struct{ *rand.Rand }

// New returns the source of a seed.
func New(seed uint64) Source { return Source{rand.New(rand.NewPCG(seed, 1))} }

// Between returns a number from lo to hi.
func (s Source) Between(lo, hi float32) float32 { return lo + float32((hi-lo)*s.Float32()) }

// InCube returns a point whose coordinates are within half of zero.
func (s Source) InCube(half float32) geom.Vec3 {
	return geom.Vec3{X: s.Between(-half, half), Y: s.Between(-half, half), Z: s.Between(-half, half)}
}

// Direction returns a unit vector.
func (s Source) Direction() geom.Vec3 {
	for {
		if v := s.InCube(1); v.LenSq() <= 1 && v.LenSq() > 0.01 {
			return v.Normalize()
		}
	}
}

// Rotation returns a rotation. One in four is made of quarter turns about the
// axes, since parallel faces and edges are the hard cases.
func (s Source) Rotation() geom.Quat {
	if s.IntN(4) > 0 {
		return geom.AxisAngle(s.Direction(), s.Between(0, 2*math.Pi))
	}
	q := geom.Quat{W: 1}
	for _, axis := range []geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		q = q.Mul(geom.AxisAngle(axis, float32(s.IntN(4))*(math.Pi/2)))
	}
	return q
}

// Pose returns a pose within half of the origin on each axis.
func (s Source) Pose(half float32) geom.Transform {
	return geom.Transform{Pos: s.InCube(half), Rot: s.Rotation()}
}

// Shape returns a shape about a metre in size.
func (s Source) Shape(kind shape.Kind) *shape.Convex {
	half := geom.Vec3{X: s.Between(0.1, 1), Y: s.Between(0.1, 1), Z: s.Between(0.1, 1)}
	switch kind {
	case shape.Sphere:
		return shape.NewSphere(half.X)
	case shape.Capsule:
		a, b := geom.Vec3{Y: -half.Y}, geom.Vec3{Y: half.Y}
		if s.IntN(2) == 0 {
			a, b = s.InCube(0.7), s.InCube(0.7)
		}
		return shape.NewCapsule(a, b, 0.5*half.X)
	case shape.Box:
		return shape.NewBox(half)
	}
	points := Prism(3+s.IntN(6), half)
	if s.IntN(3) > 0 {
		points = make([]geom.Vec3, 5+s.IntN(12))
		offset := s.InCube(0.3)
		for i := range points {
			points[i] = s.Direction().Mul(half).Add(offset)
		}
	}
	return MustHull(points)
}

// MustHull returns the hull of points that are known to have one.
func MustHull(points []geom.Vec3) *shape.Convex {
	c, err := shape.NewHull(points)
	if err != nil {
		panic(err)
	}
	return c
}

// Prism returns the corners of an upright prism.
func Prism(sides int, half geom.Vec3) []geom.Vec3 {
	var points []geom.Vec3
	for i := range sides {
		sin, cos := geom.SinCos(2 * math.Pi * float32(i) / float32(sides))
		points = append(points, half.Mul(geom.Vec3{X: cos, Y: -1, Z: sin}), half.Mul(geom.Vec3{X: cos, Y: 1, Z: sin}))
	}
	return points
}

// Triangle returns a triangle as a shape that At and Separation accept.
func Triangle(a, b, c geom.Vec3) *shape.Convex {
	normal := b.Sub(a).Cross(c.Sub(a)).Normalize()
	return &shape.Convex{
		Core:  shape.Core{Kind: shape.Triangle, Points: []geom.Vec3{a, b, c}},
		Faces: []shape.Face{{Normal: normal}},
		Edges: []shape.Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 0}},
	}
}

// Posed is a shape in world coordinates.
type Posed struct {
	points, normals []double.Vec
	edges           [][2]double.Vec // start and direction
	radius          float64
}

// At poses a shape.
func At(c *shape.Convex, x geom.Transform) Posed {
	q, w := double.Vec{X: float64(x.Rot.X), Y: float64(x.Rot.Y), Z: float64(x.Rot.Z)}, float64(x.Rot.W)
	rotate := func(v geom.Vec3) double.Vec {
		p := double.From(v)
		return p.Add(q.Cross(q.Cross(p).Add(p.Scale(w))).Scale(2 / (q.Dot(q) + float64(w*w))))
	}
	p := Posed{radius: float64(c.Radius)}
	for _, v := range c.Points {
		p.points = append(p.points, rotate(v).Add(double.From(x.Pos)))
	}
	for _, f := range c.Faces {
		p.normals = append(p.normals, rotate(f.Normal))
	}
	edges := c.Edges
	if c.Kind == shape.Capsule {
		edges = []shape.Edge{{From: 0, To: 1}}
	}
	for _, e := range edges {
		p.edges = append(p.edges, [2]double.Vec{p.points[e.From], p.points[e.To].Sub(p.points[e.From])})
	}
	return p
}

// Point returns a shape without size.
func Point(at geom.Vec3) Posed { return Posed{points: []double.Vec{double.From(at)}} }

// Along returns how far b lies beyond a along a unit axis.
func Along(a, b Posed, axis double.Vec) float64 {
	top, bottom := math.Inf(-1), math.Inf(1)
	for _, p := range a.points {
		if d := p.Dot(axis); d > top {
			top = d
		}
	}
	for _, p := range b.points {
		if d := p.Dot(axis); d < bottom {
			bottom = d
		}
	}
	return bottom - top - a.radius - b.radius
}

// Separation returns the distance between two shapes, or minus their depth of
// overlap, and its axis. It tries the axis of every pair of features.
func Separation(a, b Posed) (sep float64, axis geom.Vec3) {
	sep = math.Inf(-1)
	try := func(n double.Vec) {
		if length := n.Len(); length > 1e-14 {
			for _, n := range [2]double.Vec{n.Scale(1 / length), n.Scale(-1 / length)} {
				if s := Along(a, b, n); s > sep {
					sep, axis = s, n.Narrow()
				}
			}
		}
	}
	try(double.Vec{Y: 1})
	for _, pair := range [2][2]Posed{{a, b}, {b, a}} {
		for _, n := range pair[0].normals {
			try(n)
		}
		for _, e := range pair[0].edges {
			try(e[1].Cross(double.Vec{X: 1})) // for segments on one line
			try(e[1].Cross(double.Vec{Y: 1}))
			for _, p := range pair[1].points {
				try(e[1].Cross(p.Sub(e[0])).Cross(e[1]))
			}
		}
	}
	for _, e := range a.edges {
		for _, f := range b.edges {
			try(e[1].Cross(f[1]))
		}
	}
	for _, p := range a.points {
		for _, q := range b.points {
			try(q.Sub(p))
		}
	}
	return sep, axis
}
