package broad

import (
	"math/bits"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// BeginBatch makes Add hold its parts back until EndBatch. Only Remove, of other parts, may be called between.
func (p *Phase) BeginBatch() { p.batching = true }

// EndBatch sorts the parts along a Morton curve, packs them into leaves, and inserts those whole.
func (p *Phase) EndBatch() {
	const idBits, treeShift = 28, 58
	all := bvh.Nothing()
	for _, id := range p.batch {
		c := p.parts[id].box.Min.Add(p.parts[id].box.Max)
		all = all.Union(geom.Bounds{Min: c, Max: c})
	}
	size := all.Max.Sub(all.Min)
	scale := 1023 / lanes.Max(max(size.X, size.Y, size.Z), 1e-9)
	for i, id := range p.batch {
		pt := &p.parts[id]
		at := pt.box.Min.Add(pt.box.Max).Sub(all.Min).Scale(scale)
		p.batch[i] |= uint64(pt.tree)<<treeShift | (spread(at.X)|spread(at.Y)<<1|spread(at.Z)<<2)<<idBits
	}
	slices.Sort(p.batch)
	for rest := p.batch; len(rest) > 0; {
		var room [bvh.Width]entry
		leaf, tree := room[:0], tree(rest[0]>>treeShift)
		for _, key := range rest[:leafSize(rest, treeShift)] {
			id := int32(key % (1 << idBits))
			leaf = append(leaf, entry{p.parts[id].box, bvh.ItemRef(id)})
		}
		p.insertLeaf(tree, leaf)
		rest = rest[len(leaf):]
	}
	p.batching, p.batch = false, p.batch[:0]
}

// spread puts two zeros after each of the ten bits of a coordinate.
func spread(x float32) uint64 {
	v := uint64(lanes.Min(x, 1023))
	v = (v | v<<16) & 0x030000ff
	v = (v | v<<8) & 0x0300f00f
	v = (v | v<<4) & 0x030c30c3
	return (v | v<<2) & 0x09249249
}

// leafSize returns how many of some sorted keys come before the greatest jump of the curve that ends a leaf.
func leafSize(keys []uint64, treeShift int) int {
	best, greatest := min(len(keys), bvh.Width), 0
	for n := 1; n < len(keys) && n <= bvh.Width; n++ {
		jump := bits.Len64(keys[n] ^ keys[n-1])
		if jump > treeShift {
			return n
		}
		if jump >= greatest {
			if greatest = jump; n >= minFill {
				best = n
			} else {
				best = 1 // too few for a leaf, and far from the rest
			}
		}
	}
	return best
}

// insertLeaf puts some parts into an R-tree: in a leaf of their own if the tree and their number allow it.
func (p *Phase) insertLeaf(t tree, leaf []entry) {
	root := p.nodes.Child(t.slot())
	if len(leaf) < minFill || root == 0 || p.nodes[root.Node()].Height == 0 || p.spare() <= bvh.MaxDepth {
		for _, e := range leaf {
			p.insert(e.ref.Item())
		}
		return
	}
	own := p.takeNode()
	p.nodes[own].Height = 0
	e, node := entry{p.fill(own, leaf), bvh.NodeRef(own)}, root.Node()
	for n := &p.nodes[node]; n.Height > 1; n = &p.nodes[node] {
		node = n.Child[choose(n, &e.box, -1)].Node()
	}
	p.attach(node, e)
}
