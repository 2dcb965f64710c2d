//go:build (!amd64 && !arm64) || purego

package kernels

const noAsm = "kernels: this build has no assembly"

func addScaledAsm(*call)             { panic(noAsm) }
func dotAsm(*call)                   { panic(noAsm) }
func crossAsm(*call)                 { panic(noAsm) }
func lenAsm(*call)                   { panic(noAsm) }
func normalizeAsm(*call)             { panic(noAsm) }
func mulQuatsAsm(*call)              { panic(noAsm) }
func rotateAsm(*call)                { panic(noAsm) }
func normalizeQuatsAsm(*call)        { panic(noAsm) }
func nlerpAsm(*call)                 { panic(noAsm) }
func arcAsm(*call)                   { panic(noAsm) }
func integrateAsm(*call)             { panic(noAsm) }
func mulTransformsAsm(*call)         { panic(noAsm) }
func invertTransformsAsm(*call)      { panic(noAsm) }
func applyTransformsAsm(*call)       { panic(noAsm) }
func applyTransformAsm(*call)        { panic(noAsm) }
func buildAffinesAsm(*call)          { panic(noAsm) }
func mulAffinesAsm(*call)            { panic(noAsm) }
func invertAffinesAsm(*call)         { panic(noAsm) }
func applyAffinesAsm(*call)          { panic(noAsm) }
func applyAffineAsm(*call)           { panic(noAsm) }
func overlapsAsm(*call)              { panic(noAsm) }
func collideSpheresAsm(*call)        { panic(noAsm) }
func collideSphereCapsulesAsm(*call) { panic(noAsm) }
func collideCapsulesAsm(*call)       { panic(noAsm) }
func splitVec3sAsm(*call)            { panic(noAsm) }
func joinVec3sAsm(*call)             { panic(noAsm) }
func splitQuatsAsm(*call)            { panic(noAsm) }
func joinQuatsAsm(*call)             { panic(noAsm) }
