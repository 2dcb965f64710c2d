//go:build !(amd64 || arm64) || purego

package solve

const noAsm = "solve: no assembly in this build"

func rigidAsm(*args, *Block, *work, int)                 { panic(noAsm) }
func placeAsm(*args, *Block, *work, int)                 { panic(noAsm) }
func gatherShapesAsm(*args, *ShapeRefs, *wideShape, int) { panic(noAsm) }
func beginAsm(*args, *Block, *work, int)                 { panic(noAsm) }
func integrateSpringAsm(*args, *Block, *work, int)       { panic(noAsm) }
func integrateParticleAsm(*args, *Block, *work, int)     { panic(noAsm) }
func projectLengthAsm(*args, *Block, *work, int)         { panic(noAsm) }
func gatherLimitsAsm(*args, *Block, *work, int)          { panic(noAsm) }
func collideAsm(*args, *Block, *work, int)               { panic(noAsm) }
func arcAsm(*args, *Block, *work, int) int               { panic(noAsm) }
func writeBackAsm(*args, *Block, *work, int)             { panic(noAsm) }
func prefetchAsm(*byte, int)                             { panic(noAsm) }
func publishAsm(*args, *Links, *work, int)               { panic(noAsm) }
func carryAsm(*args, *Links, *work, int)                 { panic(noAsm) }
func collideLinksAsm(*args, *Links, *work, int)          { panic(noAsm) }
func applyPushesAsm(*args, *Links, *work, int)           { panic(noAsm) }
func pullAsm(*args, *Links, *work, int)                  { panic(noAsm) }
func beginStretchedAsm(*args, *Block, *work, int)        { panic(noAsm) }
func headStretchedAsm(*args, *Block, *work, int)         { panic(noAsm) }
func axesAsm(*args, *Block, *work, int)                  { panic(noAsm) }
func placeStretchedAsm(*args, *Block, *work, int)        { panic(noAsm) }
func beginLinksAsm(*args, *Links, *work, int)            { panic(noAsm) }
