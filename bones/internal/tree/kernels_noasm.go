//go:build !(amd64 || arm64) || purego

package tree

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

func matricesAsm(*Node, *int32, *geom.Affine, int, *lanes.Vec3) {
	panic("tree: no assembly in this build")
}

func multiplyAsm(_, _, _ *geom.Affine, _ int, _ *WideAffine) {
	panic("tree: no assembly in this build")
}
