//go:build !(amd64 || arm64) || purego

package solve

const noAsm = "solve: no assembly in this build"

func followAsm(*args, *Block, *work, int)   { panic(noAsm) }
func placeAsm(*args, *Block, *work, int)    { panic(noAsm) }
func slotsAsm(*args, *Obstacle, *Slot, int) { panic(noAsm) }
func beginAsm(*args, *Block, *work, int)    { panic(noAsm) }
func swingAsm(*args, *Block, *work, int)    { panic(noAsm) }
func pullAsm(*args, *Block, *work, int)     { panic(noAsm) }
func settleAsm(*args, *Block, *work, int)   { panic(noAsm) }
func limitsAsm(*args, *Block, *work, int)   { panic(noAsm) }
func collideAsm(*args, *Block, *work, int)  { panic(noAsm) }
func aimAsm(*args, *Block, *work, int) int  { panic(noAsm) }
func finishAsm(*args, *Block, *work, int)   { panic(noAsm) }
func prefetchAsm(*byte, int)                { panic(noAsm) }
