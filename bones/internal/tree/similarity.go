// Package tree is a character's transform hierarchy: poses, cached world transforms, and the dirty flags that say which
// of those are out of date.
//
// Nodes are numbered depth first, so that a subtree is a range, and node 0 is the character's placement. A world
// transform is always the same function of the local ones, whether this package or a kernel computes it. So a read
// never changes what happens next, and a snapshot needs no world transforms.
package tree

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Similarity is a transform with one scale for all axes. A negative scale mirrors.
type Similarity struct {
	Pos   geom.Vec3
	Scale float32
	Rot   geom.Quat
}

// Node is what a step touches of one node: one cache line.
type Node struct{ World, Local Similarity }

// Axes is what a NonUniform node has besides: one more cache line.
type Axes struct {
	X       geom.Vec3 // the columns of its world matrix
	_       float32
	Y       geom.Vec3
	_       float32
	Z       geom.Vec3
	_       float32
	Stretch geom.Vec3 // its three scales, over that of its local similarity
	_       float32
}

// set stores the columns of m, stretched and bounded.
func (a *Axes) set(m *geom.Affine) {
	bounded := func(v geom.Vec3) geom.Vec3 {
		return v.Min(geom.Vec3{X: MaxScale, Y: MaxScale, Z: MaxScale}).Max(geom.Vec3{X: -MaxScale, Y: -MaxScale, Z: -MaxScale})
	}
	a.X, a.Y, a.Z = bounded(m.X.Scale(a.Stretch.X)), bounded(m.Y.Scale(a.Stretch.Y)), bounded(m.Z.Scale(a.Stretch.Z))
}

func stretch(scale geom.Vec3) geom.Vec3 {
	if Uniform(scale) {
		return geom.Vec3{X: 1, Y: 1, Z: 1}
	}
	size := scale.Abs()
	largest := max(size.X, size.Y, size.Z)
	return geom.Vec3{X: size.X / largest, Y: size.Y / largest, Z: size.Z / largest}
}

const (
	// MaxScale bounds a world scale, so that no square of a length overflows.
	MaxScale = 1e6
	// scaleTolerance is the share by which three scales may differ and be uniform. Exporters round them by about 1e-6.
	scaleTolerance = 1e-4
)

// Apply returns the image of the point p.
func (r *Similarity) Apply(p geom.Vec3) geom.Vec3 { return r.Rot.Rotate(p.Scale(r.Scale)).Add(r.Pos) }

// ChildScale returns the world scale of a child whose own scale is s.
func (r *Similarity) ChildScale(s float32) float32 {
	return lanes.Max(lanes.Min(r.Scale*s, MaxScale), -MaxScale)
}

// Mul returns the world transform of a child.
func (r *Similarity) Mul(local *Similarity) Similarity {
	return Similarity{r.Apply(local.Pos), r.ChildScale(local.Scale), r.Rot.Mul(local.Rot)}
}

// Matrix returns r as a matrix.
func (r *Similarity) Matrix() geom.Affine {
	return geom.NewAffine(r.Pos, r.Rot, geom.Vec3{X: r.Scale, Y: r.Scale, Z: r.Scale})
}

// NewSimilarity returns the similarity nearest to a transform with any scale, and exact if that is Uniform. A mirror becomes a
// negative scale and a half turn.
func NewSimilarity(pos geom.Vec3, rot geom.Quat, scale geom.Vec3) Similarity {
	size := scale.Abs()
	s := Similarity{pos, size.X, rot}
	if size.X != size.Y || size.X != size.Z {
		if s.Scale = max(size.X, size.Y, size.Z); Uniform(size) { // the median, so that rounding does not add up down a skeleton
			s.Scale = max(min(size.X, size.Y), min(max(size.X, size.Y), size.Z))
		}
	}
	if turn, mirrored := halfTurn(scale); mirrored || turn.W == 0 {
		s.Rot = rot.Mul(turn)
		if mirrored {
			s.Scale = -s.Scale
		}
	}
	return s
}

// RemoveHalfTurn takes the half turn that NewSimilarity added for this scale out of a rotation.
func RemoveHalfTurn(rot geom.Quat, scale geom.Vec3) geom.Quat {
	if turn, _ := halfTurn(scale); turn.W == 0 {
		return rot.Mul(turn.Conj())
	}
	return rot
}

// halfTurn returns the rotation that leaves all three scales with one sign, and whether that sign is negative.
func halfTurn(scale geom.Vec3) (turn geom.Quat, mirrored bool) {
	x, y, z := scale.X < 0, scale.Y < 0, scale.Z < 0
	switch {
	case x == y && y == z:
		turn.W = 1
	case y == z:
		turn.X = 1
	case x == z:
		turn.Y = 1
	default:
		turn.Z = 1
	}
	return turn, x != y != z
}

// Uniform reports whether the scales are of one size, but for the rounding that exporters leave in files.
func Uniform(scale geom.Vec3) bool {
	s := scale.Abs()
	return min(s.X, s.Y, s.Z) >= max(s.X, s.Y, s.Z)*(1-scaleTolerance)
}

// MatrixWith returns the matrix of a similarity that NewSimilarity made from this scale.
func (r *Similarity) MatrixWith(scale geom.Vec3) geom.Affine {
	if Uniform(scale) {
		return r.Matrix()
	}
	if scale = scale.Abs(); r.Scale < 0 {
		scale = scale.Neg()
	}
	return geom.NewAffine(r.Pos, r.Rot, scale)
}

// Within reports whether every component of v is a number no larger than bound.
func Within(v geom.Vec3, bound float32) bool {
	return v.X >= -bound && v.X <= bound && v.Y >= -bound && v.Y <= bound && v.Z >= -bound && v.Z <= bound
}
