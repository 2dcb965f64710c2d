//go:build (amd64 || arm64) && !purego

package kernels

//go:noescape
func addScaledAsm(c *call)

//go:noescape
func dotAsm(c *call)

//go:noescape
func crossAsm(c *call)

//go:noescape
func lenAsm(c *call)

//go:noescape
func normalizeAsm(c *call)

//go:noescape
func mulQuatsAsm(c *call)

//go:noescape
func rotateAsm(c *call)

//go:noescape
func normalizeQuatsAsm(c *call)

//go:noescape
func nlerpAsm(c *call)

//go:noescape
func arcAsm(c *call)

//go:noescape
func integrateAsm(c *call)

//go:noescape
func mulTransformsAsm(c *call)

//go:noescape
func invertTransformsAsm(c *call)

//go:noescape
func applyTransformsAsm(c *call)

//go:noescape
func applyTransformAsm(c *call)

//go:noescape
func buildAffinesAsm(c *call)

//go:noescape
func mulAffinesAsm(c *call)

//go:noescape
func invertAffinesAsm(c *call)

//go:noescape
func applyAffinesAsm(c *call)

//go:noescape
func applyAffineAsm(c *call)

//go:noescape
func overlapsAsm(c *call)

//go:noescape
func collideSpheresAsm(c *call)

//go:noescape
func collideSphereCapsulesAsm(c *call)

//go:noescape
func collideCapsulesAsm(c *call)

//go:noescape
func splitVec3sAsm(c *call)

//go:noescape
func joinVec3sAsm(c *call)

//go:noescape
func splitQuatsAsm(c *call)

//go:noescape
func joinQuatsAsm(c *call)
