package broad

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// minFill is the fewest lanes in use in an R-tree's node, but for the root. It
// bounds the depth and the number of nodes, whatever the order of changes.
const minFill = 3

// entry is the content of a lane.
type entry struct {
	box geom.Bounds
	ref bvh.Ref
}

// insert puts a part into the R-tree that it names.
func (p *Phase) insert(id int32) {
	pt := &p.parts[id]
	slot := pt.tree.slot()
	if p.active.built > p.active.count && p.spare() <= bvh.MaxDepth {
		// The active tree still has nodes for parts that have left it.
		p.deactivateAll()
	}
	if p.nodes.Child(slot) == 0 {
		root := p.takeNode()
		p.nodes[root].Reset(slot)
		p.place(slot, entry{pt.box, bvh.NodeRef(root)})
	}
	node := p.nodes.Child(slot).Node()
	for n := &p.nodes[node]; n.Height > 0; n = &p.nodes[node] {
		node = n.Child[choose(n, &pt.box, -1)].Node()
	}
	p.attach(node, entry{pt.box, bvh.ItemRef(id)})
}

// choose returns the lane, other than skip, that is best grown around box.
func choose(n *bvh.Node, box *geom.Bounds, skip int) int {
	// Of lanes that need not grow, the one whose centre is nearest wins.
	const pull = 0.01
	var costs lanes.Float
	n.Costs(box, pull, &costs)
	// Costs are not negative, so their bits order them. The lane is stored in the lowest three.
	least := uint32(math.MaxUint32)
	for lane, cost := range costs[:n.Count] {
		if lane != skip {
			least = min(least, math.Float32bits(cost)&^(bvh.Width-1)|uint32(lane))
		}
	}
	return int(least % bvh.Width)
}

// attach adds an entry to a node, splitting it and its ancestors while they are full.
func (p *Phase) attach(node int32, e entry) {
	for {
		n := &p.nodes[node]
		if n.Count < bvh.Width {
			n.Count++
			p.place(bvh.SlotOf(node, int(n.Count-1)), e)
			p.refitAncestors(node)
			return
		}
		var room [bvh.Width + 1]entry
		entries := append(appendEntries(room[:0], n), e)
		cut := divide(entries)
		sibling := p.takeNode()
		p.nodes[sibling].Height = n.Height
		e = entry{p.fill(sibling, entries[cut:]), bvh.NodeRef(sibling)}
		kept := entry{p.fill(node, entries[:cut]), bvh.NodeRef(node)}
		if slot := n.Parent; slot.Node() == 0 {
			root := p.takeNode()
			p.nodes[root].Height = n.Height + 1
			p.place(slot, entry{p.fill(root, []entry{kept, e}), bvh.NodeRef(root)})
			return
		}
		p.nodes.SetBox(n.Parent, kept.box)
		node = n.Parent.Node()
	}
}

// erase empties a slot of an R-tree. A node left too empty joins its nearest
// sibling, or shares that sibling's lanes anew.
func (p *Phase) erase(slot bvh.Slot) {
	for {
		p.removeLane(slot)
		node := slot.Node()
		n := &p.nodes[node]
		if n.Parent.Node() == 0 && p.dropRoot(node) {
			return
		}
		if n.Parent.Node() == 0 || n.Count >= minFill {
			p.refitAncestors(node)
			return
		}
		box, parent := n.Bounds(), &p.nodes[n.Parent.Node()]
		lane := choose(parent, &box, n.Parent.Lane())
		sibling := parent.Child[lane].Node()
		var room [bvh.Width + minFill]entry
		entries := appendEntries(appendEntries(room[:0], n), &p.nodes[sibling])
		if len(entries) > bvh.Width {
			cut := divide(entries)
			parent.SetBox(lane, p.fill(sibling, entries[cut:]))
			p.nodes.SetBox(n.Parent, p.fill(node, entries[:cut]))
			p.refitAncestors(n.Parent.Node())
			return
		}
		parent.SetBox(lane, p.fill(sibling, entries))
		p.free = append(p.free, node)
		slot = n.Parent
	}
}

// dropRoot frees a root that is empty or has a single node under it.
func (p *Phase) dropRoot(root int32) (dropped bool) {
	switch n := &p.nodes[root]; {
	case n.Count == 0:
		p.clearRoot(n.Parent)
	case n.Count == 1 && n.Height > 0:
		p.place(n.Parent, entry{n.Box(0), n.Child[0]})
	default:
		return false
	}
	p.free = append(p.free, root)
	return true
}

// clearRoot marks a tree as having no nodes.
func (p *Phase) clearRoot(slot bvh.Slot) {
	p.nodes.SetBox(slot, bvh.Nothing())
	p.nodes[0].Child[slot.Lane()] = 0
}

func appendEntries(entries []entry, n *bvh.Node) []entry {
	for i := range int(n.Count) {
		entries = append(entries, entry{n.Box(i), n.Child[i]})
	}
	return entries
}

// fill replaces the lanes of a node and returns its new bounds.
func (p *Phase) fill(node int32, entries []entry) geom.Bounds {
	n := &p.nodes[node]
	n.Count = int32(len(entries))
	for i := range bvh.Width {
		if i < len(entries) {
			p.place(bvh.SlotOf(node, i), entries[i])
		} else {
			n.SetBox(i, bvh.Nothing())
		}
	}
	return n.Bounds()
}

// divide orders entries so that the two sides of the returned cut make the
// smallest pair of nodes, trying every cut along every axis.
func divide(entries []entry) (cut int) {
	var order, best [bvh.Width + minFill]entry
	var keys, tails [len(order)]float32
	n, least := len(entries), float32(0)
	for _, axis := range [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		for i, e := range entries {
			key, at := e.box.Min.Add(e.box.Max).Dot(axis), i
			for ; at > 0 && keys[at-1] > key; at-- {
				keys[at], order[at] = keys[at-1], order[at-1]
			}
			keys[at], order[at] = key, e
		}
		head, tail := bvh.Nothing(), bvh.Nothing()
		for i := n - 1; i >= minFill; i-- {
			tail = tail.Union(order[i].box)
			tails[i] = bvh.Size(tail)
		}
		for i := 1; i <= n-minFill; i++ {
			head = head.Union(order[i-1].box)
			if cost := bvh.Size(head) + tails[i]; i >= minFill && (cut == 0 || cost < least) {
				cut, least, best = i, cost, order
			}
		}
	}
	copy(entries, best[:n])
	return cut
}
