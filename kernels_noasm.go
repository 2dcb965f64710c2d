//go:build (!amd64 && !arm64) || purego

package slate

import "github.com/slate/slate/internal/lanes"

func cyclesAsm() uint64               { panic("no assembly") }
func fillAsm(*block, int, int32)      { panic("no assembly") }
func foldAsm(*block, int, *lanes.Int) { panic("no assembly") }
func arithmeticAsm(*chains, int)      { panic("no assembly") }
