package bvh

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Bounds returns the box around all lanes.
func (n *Node) Bounds() (b geom.Bounds) {
	if lanes.Asm {
		boundsAsm(n, &b)
		return b
	}
	return geom.Bounds{
		Min: geom.Vec3{X: reduce(&n.Min.X, lanes.Min), Y: reduce(&n.Min.Y, lanes.Min), Z: reduce(&n.Min.Z, lanes.Min)},
		Max: geom.Vec3{X: reduce(&n.Max.X, lanes.Max), Y: reduce(&n.Max.Y, lanes.Max), Z: reduce(&n.Max.Z, lanes.Max)},
	}
}

func reduce(f *lanes.Float, op func(a, b float32) float32) float32 {
	return op(op(op(f[0], f[4]), op(f[2], f[6])), op(op(f[1], f[5]), op(f[3], f[7])))
}

// Size is the cost of having a box in a tree: the square of the sum of its sides, which unlike
// area or volume favours cubes and tells thin boxes apart.
func Size(b geom.Bounds) float32 {
	d := b.Max.Sub(b.Min)
	sides := d.X + d.Y + d.Z
	return float32(sides * sides)
}

// Costs sets what it would cost each lane in use to take in a box: the growth of its Size,
// plus pull times the square of twice the distance between their centres.
func (n *Node) Costs(box *geom.Bounds, pull float32, costs *lanes.Float) {
	if lanes.Asm {
		costsAsm(n, box, &pull, costs)
		return
	}
	for i := range Width {
		b := n.Box(i)
		costs[i] = Size(b.Union(*box)) - Size(b) + float32(b.Min.Add(b.Max).Sub(box.Min.Add(box.Max)).LenSq()*pull)
	}
}

// nearGo returns the lanes that meet v, and lowers v.Gaps in the others.
func nearGo(n *Node, v *BoxQuery) (mask uint32) {
	b := &v.Box
	for i := range Width {
		x := lanes.Max(n.Min.X[i]-b.Max.X, b.Min.X-n.Max.X[i])
		y := lanes.Max(n.Min.Y[i]-b.Max.Y, b.Min.Y-n.Max.Y[i])
		z := lanes.Max(n.Min.Z[i]-b.Max.Z, b.Min.Z-n.Max.Z[i])
		if gap := lanes.Max(lanes.Max(x, y), z); gap <= v.Reach {
			mask |= 1 << i
		} else {
			v.Gaps[i] = lanes.Min(gap, v.Gaps[i])
		}
	}
	return mask
}

// crossGo returns the lanes that the path meets, and where it enters each. A
// lane that holds Nothing may be among them.
func crossGo(n *Node, p *Path, enter *lanes.Float) (mask uint32) {
	for i := range Width {
		in, out := float32(0), p.Limit
		slab := func(lo, hi, inverse float32) {
			a, b := lo*inverse, hi*inverse
			in, out = lanes.Max(lanes.Min(a, b), in), lanes.Min(lanes.Max(a, b), out)
		}
		slab(n.Min.X[i]-p.lead.X, n.Max.X[i]-p.trail.X, p.inverse.X)
		slab(n.Min.Y[i]-p.lead.Y, n.Max.Y[i]-p.trail.Y, p.inverse.Y)
		slab(n.Min.Z[i]-p.lead.Z, n.Max.Z[i]-p.trail.Z, p.inverse.Z)
		enter[i] = in
		if in <= out {
			mask |= 1 << i
		}
	}
	return mask
}

// NodePairs lists pairs of slots whose boxes overlap: From[i] and To[i].
type NodePairs struct{ From, To []Slot }

// Filter says which lanes of a node a box may meet: lane i if the box's slot, less
// the node's first, is below element i.
type Filter lanes.Int

// Later lets a box meet the later lanes of its own node.
func Later() Filter { return Filter{0, 1, 2, 3, 4, 5, 6, 7} }

// Only lets any box meet the lanes in mask.
func Only(mask uint32) (f Filter) {
	for i := range f {
		f[i] = math.MinInt32 - int32(mask>>i&1)
	}
	return f
}

// packing lists the lanes in a mask, for descend to write all eight at once.
type packing struct {
	lanes lanes.Int
	bytes int64 // of the slots that count
}

var packings = func() (table [1 << Width]packing) {
	for mask := range table {
		for lane, p := int32(0), &table[mask]; lane < Width; lane++ {
			if mask>>lane&1 != 0 {
				p.lanes[p.bytes/4] = lane
				p.bytes += 4
			}
		}
	}
	return table
}()

// Descend takes each pair one level down on its To side, which holds a node.
// It writes the lanes of that node that overlap From and pass the filter to inner
// if they hold nodes and to items if they hold items, and sets the length of
// both. Each needs room for Width times as many node pairs as there are in in.
//
//go:noinline
func (t Nodes) Descend(in NodePairs, filter *Filter, inner, items *NodePairs) {
	room := Width * len(in.From)
	inner.From, inner.To = inner.From[:room], inner.To[:room]
	items.From, items.To = items.From[:room], items.To[:room]
	in.To = in.To[:len(in.From)]
	var a, b int
	if lanes.Asm && room > 0 {
		a, b = descendAsm(&t[0], &in.From[0], &in.To[0], len(in.From), filter, inner, items, &packings)
	} else {
		a, b = descendGo(t, &in, filter, inner, items)
	}
	inner.From, inner.To = inner.From[:a], inner.To[:a]
	items.From, items.To = items.From[:b], items.To[:b]
}

func descendGo(t Nodes, in *NodePairs, filter *Filter, inner, items *NodePairs) (innerCount, itemCount int) {
	for k, from := range in.From {
		b, node := t.Box(from), t.Child(in.To[k]).Node()
		n := &t[node]
		for i := range Width {
			switch {
			case int32(from-SlotOf(node, 0)) >= filter[i] || !b.Overlaps(n.Box(i)):
			case n.Child[i].IsItem():
				items.From[itemCount], items.To[itemCount] = from, SlotOf(node, i)
				itemCount++
			default:
				inner.From[innerCount], inner.To[innerCount] = from, SlotOf(node, i)
				innerCount++
			}
		}
	}
	return innerCount, itemCount
}
