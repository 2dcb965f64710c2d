//go:build (amd64 || arm64) && !purego

package tree

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

//go:noescape
func matricesAsm(table *Node, nodes *int32, dst *geom.Affine, blocks int, spill *lanes.Vec3)

//go:noescape
func multiplyAsm(left, right, dst *geom.Affine, blocks int, spill *WideAffine)
