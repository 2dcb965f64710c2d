//go:build (!amd64 && !arm64) || purego

package collide

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
)

func placeAsm(*pair, *[2]shape.Support, *lanes.Int)                  { panic("no assembly") }
func boxAxesAsm(*pair, *lanes.Int)                                   { panic("no assembly") }
func advanceAsm(*pair, *[2]shape.Support, *lanes.Int)                { panic("no assembly") }
func overlapAsm(*pair, *lanes.Int, *[lanes.Width]faces, *patchBlock) { panic("no assembly") }
