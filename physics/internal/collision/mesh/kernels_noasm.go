//go:build (!amd64 && !arm64) || purego

package mesh

func cullAsm(*block, *probe) uint32 { panic("mesh: no assembly") }
func pierceAsm(*block, *ray) uint32 { panic("mesh: no assembly") }
