//go:build (amd64 || arm64) && !purego

package tree

import (
	"github.com/slate/slate/geom"
)

//go:noescape
func matricesAsm(table *Node, nodes *int32, dst *geom.Affine, blocks int)

//go:noescape
func multiplyAsm(left, right, dst *geom.Affine, blocks int)
