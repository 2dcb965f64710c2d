//go:build (!amd64 && !arm64) || purego

package vocabulary

import "github.com/slate/slate/geom"

func exerciseAsm(*block, int, *geom.Quat) { panic("no assembly") }
