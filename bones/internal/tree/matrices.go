package tree

import (
	_ "embed"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Embedding the header makes package solve, which includes it, rebuild when it changes.
//
//go:embed similarity.h
var header string

var _ = header

// WideAffine is a geom.Affine for each lane.
type WideAffine struct{ X, Y, Z, Pos lanes.Vec3 }

// affine gives the kernels the size of a geom.Affine.
type affine geom.Affine

var _ = affine{}

// chunk is the most matrices in one call of a kernel, which cannot be preempted.
const chunk = 1024

// WorldMatrices writes the world matrix of each listed node, which must be up to date.
func (t *Tree) WorldMatrices(nodes []int32, dst []geom.Affine) {
	dst = dst[:len(nodes)]
	if !lanes.Asm || t.AllNonUniform || len(nodes) < lanes.Width {
		for i, n := range nodes {
			dst[i] = t.Matrix(n)
		}
		return
	}
	for lo := 0; lo+lanes.Width <= len(nodes); lo += chunk {
		matrices(&t.Nodes[0], &nodes[lo], &dst[lo], min(len(nodes)-lo, chunk)/lanes.Width)
	}
	if len(nodes)%lanes.Width != 0 {
		lo := len(nodes) - lanes.Width // overlapping the block before
		matrices(&t.Nodes[0], &nodes[lo], &dst[lo], 1)
	}
	if t.AnyNonUniform {
		for i, n := range nodes {
			if t.Pose(n).NonUniform {
				dst[i] = t.Matrix(n)
			}
		}
	}
}

// Multiply sets each of dst to the product of left and right. dst may be either.
func Multiply(left, right, dst []geom.Affine) {
	left, right = left[:len(dst)], right[:len(dst)]
	done := 0
	for lanes.Asm && len(dst)-done >= lanes.Width {
		blocks := min(len(dst)-done, chunk) / lanes.Width
		multiply(&left[done], &right[done], &dst[done], blocks)
		done += blocks * lanes.Width
	}
	for i := done; i < len(dst); i++ {
		dst[i] = left[i].Mul(&right[i])
	}
}

//go:noinline
func matrices(table *Node, nodes *int32, dst *geom.Affine, blocks int) {
	matricesAsm(table, nodes, dst, blocks, new(lanes.Vec3))
}

//go:noinline
func multiply(left, right, dst *geom.Affine, blocks int) {
	multiplyAsm(left, right, dst, blocks, new(WideAffine))
}
