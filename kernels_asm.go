//go:build (amd64 || arm64) && !purego

package slate

import "github.com/slate/slate/internal/lanes"

func cyclesAsm() uint64

//go:noescape
func fillAsm(blocks *block, n int, word int32)

//go:noescape
func foldAsm(blocks *block, n int, result *lanes.Int)

//go:noescape
func arithmeticAsm(c *chains, rounds int)
