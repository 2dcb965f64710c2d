//go:build (amd64 || arm64) && !purego

package bvh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

//go:noescape
func boundsAsm(n *Node, b *geom.Bounds)

//go:noescape
func costsAsm(n *Node, box *geom.Bounds, pull *float32, costs *lanes.Float)

//go:noescape
func nearAsm(n *Node, v *BoxQuery) (mask uint32)

//go:noescape
func crossAsm(n *Node, p *Path, enter *lanes.Float) (mask uint32)

//go:noescape
func descendAsm(nodes *Node, from, to *Slot, n int, filter *Filter, inner, items *NodePairs, table *[1 << Width]packing) (innerCount, itemCount int)
