//go:build (amd64 || arm64) && !purego

package mesh

//go:noescape
func cullAsm(b *block, p *probe) (mask uint32)

//go:noescape
func pierceAsm(b *block, r *ray) (mask uint32)
