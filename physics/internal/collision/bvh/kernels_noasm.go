//go:build !(amd64 || arm64) || purego

package bvh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

func boundsAsm(n *Node, b *geom.Bounds) {
	panic("bvh: no assembly")
}

func costsAsm(n *Node, box *geom.Bounds, pull *float32, costs *lanes.Float) {
	panic("bvh: no assembly")
}

func nearAsm(n *Node, v *BoxQuery) (mask uint32) {
	panic("bvh: no assembly")
}

func crossAsm(n *Node, p *Path, enter *lanes.Float) (mask uint32) {
	panic("bvh: no assembly")
}

func descendAsm(nodes *Node, from, to *Slot, n int, filter *Filter, inner, items *NodePairs, table *[1 << Width]packing) (innerCount, itemCount int) {
	panic("bvh: no assembly")
}
