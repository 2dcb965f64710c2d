//go:build (!amd64 && !arm64) || purego

package slate

import "github.com/slate/slate/internal/lanes"

// pauseAsm is called on every path, and must remain a call: see relax.
//
//go:noinline
func pauseAsm() {}

func cyclesAsm() uint64               { panic("no assembly") }
func fillAsm(*block, int, int32)      { panic("no assembly") }
func foldAsm(*block, int, *lanes.Int) { panic("no assembly") }
func crunchAsm(*chains, int)          { panic("no assembly") }
