//go:build (amd64 || arm64) && !purego

package tree

//go:noescape
func factorAsm(nodes *Node, blocks *Block, rows *Row, n int)

//go:noescape
func upAsm(nodes *Node, blocks *Block, rows *Row, n int)

// downAsm goes backwards from the block that it is given.
//
//go:noescape
func downAsm(nodes *Node, blocks *Block, rows *Row, n int)
