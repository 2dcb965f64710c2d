//go:build (amd64 || arm64) && !purego

package vocabulary

import "github.com/slate/slate/geom"

//go:noescape
func exerciseAsm(blocks *block, n int, table *geom.Quat)
