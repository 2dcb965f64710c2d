//go:build (amd64 || arm64) && !purego

package shape

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

//go:noescape
func farthestAsm(blocks *lanes.Vec3, n int, dir geom.Vec3) int32

//go:noescape
func supportAsm(pairs *[2]Support, list *int32, n int)

//go:noescape
func extentAsm(blocks *lanes.Vec3, n int, axes *Basis, out *geom.Bounds)
