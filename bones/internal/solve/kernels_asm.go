//go:build (amd64 || arm64) && !purego

package solve

//go:noescape
func rigidAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func placeAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func gatherShapesAsm(a *args, refs *ShapeRefs, shapes *wideShape, n int)

//go:noescape
func beginAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func integrateSpringAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func integrateParticleAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func projectLengthAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func gatherLimitsAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func collideAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func arcAsm(a *args, blocks *Block, works *work, n int) (opposing int)

//go:noescape
func writeBackAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func prefetchAsm(from *byte, lines int)

//go:noescape
func publishAsm(a *args, links *Links, works *work, n int)

//go:noescape
func carryAsm(a *args, links *Links, works *work, n int)

//go:noescape
func collideLinksAsm(a *args, links *Links, works *work, n int)

//go:noescape
func applyPushesAsm(a *args, links *Links, works *work, n int)

//go:noescape
func pullAsm(a *args, links *Links, works *work, n int)

//go:noescape
func beginStretchedAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func headStretchedAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func axesAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func placeStretchedAsm(a *args, blocks *Block, works *work, n int)

//go:noescape
func beginLinksAsm(a *args, links *Links, works *work, n int)
