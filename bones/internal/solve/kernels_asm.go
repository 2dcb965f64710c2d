//go:build (amd64 || arm64) && !purego

package solve

//go:noescape
func followAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func placeAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func slotsAsm(a *args, obstacles *Obstacle, slots *Slot, n int)

//go:noescape
func beginAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func swingAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func pullAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func settleAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func limitsAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func collideAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func aimAsm(a *args, blocks *Block, works *work, n int) (opposing int)

//go:noescape
func finishAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func prefetchAsm(from *byte, lines int)
