//go:build (!amd64 && !arm64) || purego

package tree

func factorAsm(*Node, *Block, *Row, int) { panic("no assembly") }
func upAsm(*Node, *Block, *Row, int)     { panic("no assembly") }
func downAsm(*Node, *Block, *Row, int)   { panic("no assembly") }
