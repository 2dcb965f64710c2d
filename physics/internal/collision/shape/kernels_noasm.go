//go:build (!amd64 && !arm64) || purego

package shape

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

func supportAsm(*[2]Support, *int32, int)              { panic("no assembly") }
func farthestAsm(*lanes.Vec3, int, geom.Vec3) int32    { panic("no assembly") }
func extentAsm(*lanes.Vec3, int, *Basis, *geom.Bounds) { panic("no assembly") }
