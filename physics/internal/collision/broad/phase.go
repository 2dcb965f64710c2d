// Package broad finds the boxes that overlap, among those of a world's parts.
//
// It keeps five trees in one pool of 8-wide nodes. Static parts are in three, by size,
// and parts that have not moved lately in another. These are R-trees (Guttman, 1984),
// changed a part at a time, and cost nothing while left alone. Parts that keep
// moving are in the last, which the workers refit as a whole and build afresh
// when it has degraded.
//
// No answer depends on the shape of a tree, or on which tree holds a part. The
// package assumes finite boxes, and ids that were reserved and added.
package broad

import (
	"fmt"
	"sync/atomic"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// MaxParts is the most ids that can be reserved.
const MaxParts = 1 << 25

// tree is the lane of node 0 that holds a tree's root.
type tree uint8

const (
	smallTree tree = iota // the three trees of static parts
	largeTree
	hugeTree
	restingTree
	activeTree
	treeCount
)

func (t tree) isStatic() bool { return t < restingTree }

// staticTree returns the tree for a static box. One floor among a million crates
// would stretch the nodes above it over them all, and more than double each search.
func staticTree(box geom.Bounds) tree {
	const large, huge = 32, 512 // sums of sides, in metres
	switch s := bvh.Size(box); {
	case s < large*large:
		return smallTree
	case s < huge*huge:
		return largeTree
	}
	return hugeTree
}

func (t tree) slot() bvh.Slot { return bvh.SlotOf(0, int(t)) }

// top is a spare lane of node 0 that holds node 0 itself, for searches to open.
const top = bvh.Slot(bvh.Width - 1)

// part is what the phase knows of one id.
type part struct {
	box      geom.Bounds
	was      geom.Bounds // at the last call of Pairs, if changed is Phase.round
	changed  uint32
	slot     bvh.Slot // zero while in no tree
	movedAt  uint16   // Phase.tick at the last Set
	tree     tree
	stale    bool   // listed in Phase.stale
	deferred uint32 // not zero if Defer was called since the last Set
}

// before returns the box that a part had at the last call of Pairs.
func (pt *part) before(round uint32) *geom.Bounds {
	box := &pt.box
	if pt.changed == round {
		box = &pt.was
	}
	return box
}

// Phase is the broad phase of one world.
type Phase struct {
	store *arena.Store
	parts []part
	moved []bool // by id; set only during Pairs
	count int    // of parts added

	round       uint32 // counts calls of Pairs
	invalidated bool   // the next must not pass over the pairs of the last

	nodes  bvh.Nodes
	free   []int32 // a stack of recycled nodes
	unused int32   // the first node that was never taken

	stale      []int32 // parts outside the active tree that were Set since the last Refit
	staleCount atomic.Int32
	tick       uint16 // counts Refits

	filters    Filters
	summarised bool // the nodes' summaries hold

	active active
	search search

	batching bool
	batch    []uint64 // ids, under their keys while they are sorted
}

// New returns an empty phase that keeps its data in store, for the frames of a
// runtime with the given number of workers.
func New(store *arena.Store, workers int) *Phase {
	p := &Phase{store: store}
	p.search.searchers = make([]searcher, workers)
	p.active.list, p.active.split, p.active.fit, p.search.job = p.listNodes, p.splitNodes, p.fitNodes, p.searchUnits
	return p
}

// nodesFor is the most nodes that any mix of trees over n parts has. An R-tree has
// at most one for two parts, and the active tree eight for fourteen.
func nodesFor(n int) int { return n*4/7 + 2*int(treeCount) }

// Reserve makes room for the ids below ids, so that no other call can fail.
func (p *Phase) Reserve(ids int) error {
	if ids <= len(p.parts) {
		return nil
	}
	if ids > MaxParts {
		return fmt.Errorf("broad phase of %d parts, at most %d: %w", ids, MaxParts, arena.ErrLimit)
	}
	// The parts come last: their length says how much there is room for.
	ids = min(max(ids, len(p.parts)+min(len(p.parts), 64)), MaxParts)
	had, nodes := len(p.nodes), max(nodesFor(ids), len(p.nodes))
	err := grow(p.store, (*[]bvh.Node)(&p.nodes), nodes, nil)
	err = grow(p.store, &p.free, nodes, err)
	err = grow(p.store, &p.active.nodes, nodes, err)
	err = grow(p.store, &p.stale, ids, err)
	err = grow(p.store, &p.moved, ids, err)
	if err = grow(p.store, &p.parts, ids, err); err != nil {
		return err
	}
	p.nodes, p.stale, p.moved, p.parts = p.nodes[:nodes], p.stale[:ids], p.moved[:ids], p.parts[:ids]
	if had == 0 {
		p.Clear()
	}
	return nil
}

// grow makes room in a block, unless an earlier one has failed.
func grow[T any](store *arena.Store, block *[]T, capacity int, earlier error) error {
	if earlier != nil {
		return earlier
	}
	grown, err := arena.Grow(store, "broad phase", *block, capacity)
	if err == nil {
		*block = grown
	}
	return err
}

// Clear removes every part and keeps the room.
func (p *Phase) Clear() {
	if len(p.nodes) == 0 {
		return
	}
	clear(p.parts)
	p.nodes[0].Reset(top)
	p.nodes[0].Count = int32(treeCount)
	p.free, p.unused, p.count = p.free[:0], 1, 0
	p.active.reset()
	p.staleCount.Store(0)
}

// Add puts in a part that is not in.
func (p *Phase) Add(id int32, box geom.Bounds, static bool) {
	p.parts[id] = part{box: box, was: bvh.Nothing(), changed: p.round, tree: restingTree}
	if static {
		p.parts[id].tree = staticTree(box)
	}
	if p.count++; p.batching {
		p.batch = append(p.batch, uint64(id))
	} else {
		p.insert(id)
	}
}

// Remove takes a part out, if it is in.
func (p *Phase) Remove(id int32) {
	if p.parts[id].slot != 0 {
		p.detach(id)
		p.count--
	}
}

// Box returns the box that a part was last given.
func (p *Phase) Box(id int32) geom.Bounds { return p.parts[id].box }

// Fetch readies the cache for calls of Box and Set.
func (p *Phase) Fetch(ids []int32) { lanes.Fetch(p.parts, ids) }

// Move changes a part's box at once. All its pairs count as new.
func (p *Phase) Move(id int32, box geom.Bounds) {
	pt := &p.parts[id]
	pt.box, pt.was, pt.changed, pt.deferred = box, bvh.Nothing(), p.round, 0
	p.relocate(id)
}

// PutBack is Move for a box that the part had a few steps ago, as did its neighbours. It stays in the active
// tree if it is there, which a later Refit rebuilds if that has degraded it.
func (p *Phase) PutBack(id int32, box geom.Bounds) {
	pt := &p.parts[id]
	if pt.tree != activeTree {
		p.Move(id, box)
		return
	}
	pt.box, pt.was, pt.changed, pt.movedAt = box, bvh.Nothing(), p.round, p.tick
	p.nodes.SetBox(pt.slot, box)
	p.refitAncestors(pt.slot.Node())
}

// Set changes a part's box. Workers may call it together for distinct ids. Until
// Refit has run, only Set and Box may be called.
func (p *Phase) Set(id int32, box geom.Bounds) {
	pt := &p.parts[id]
	if pt.changed != p.round {
		pt.was, pt.changed = pt.box, p.round
	}
	if pt.deferred != 0 {
		pt.was, pt.deferred = bvh.Nothing(), 0
	}
	pt.box, pt.movedAt = box, p.tick
	if pt.tree != activeTree && !pt.stale {
		pt.stale = true
		p.stale[p.staleCount.Add(1)-1] = id
	}
}

// Defer tells Pairs, from its keep, that a pair was refused only for now. All of the part's pairs count as new after its next Set.
func (p *Phase) Defer(id int32) { atomic.StoreUint32(&p.parts[id].deferred, 1) }

// IsDeferred reports whether Defer was called since a part's box was last set.
func (p *Phase) IsDeferred(id int32) bool { return p.parts[id].deferred != 0 }

// relocate brings a part's place in its tree up to date with its box.
func (p *Phase) relocate(id int32) {
	pt := &p.parts[id]
	if p.nodes.Box(p.nodes[pt.slot.Node()].Parent).Contains(pt.box) {
		p.nodes.SetBox(pt.slot, pt.box)
		p.refitAncestors(pt.slot.Node())
		return
	}
	p.detach(id)
	if pt.tree.isStatic() {
		pt.tree = staticTree(pt.box)
	} else {
		pt.tree = restingTree
	}
	p.insert(id)
}

// detach takes a part out of its tree.
func (p *Phase) detach(id int32) {
	pt := &p.parts[id]
	slot := pt.slot
	pt.slot = 0
	if pt.tree == activeTree {
		p.removeLane(slot)
		p.active.count--
	} else {
		p.erase(slot)
	}
}

// spare counts the nodes that can be taken.
func (p *Phase) spare() int { return len(p.free) + len(p.nodes) - int(p.unused) }

// takeNode returns an unused node, a recycled one if there is any.
func (p *Phase) takeNode() (node int32) {
	if n := len(p.free) - 1; n >= 0 {
		node, p.free = p.free[n], p.free[:n]
		p.nodes[node].Summary = bvh.Summary{} // it may go to a static tree
		return node
	}
	p.nodes[p.unused].Summary = bvh.Summary{}
	p.unused++
	return p.unused - 1
}

// place puts a node or a part in a slot, and tells it so.
func (p *Phase) place(slot bvh.Slot, e entry) {
	n := &p.nodes[slot.Node()]
	n.SetBox(slot.Lane(), e.box)
	n.Child[slot.Lane()] = e.ref
	if e.ref.IsItem() {
		p.parts[e.ref.Item()].slot = slot
	} else {
		p.nodes[e.ref.Node()].Parent = slot
	}
}

// removeLane empties a slot by moving its node's last lane into it.
func (p *Phase) removeLane(slot bvh.Slot) {
	n := &p.nodes[slot.Node()]
	n.Count--
	last := int(n.Count)
	if slot.Lane() != last {
		p.place(slot, entry{n.Box(last), n.Child[last]})
	}
	n.SetBox(last, bvh.Nothing())
}

// refitAncestors makes the boxes above a node fit again.
func (p *Phase) refitAncestors(node int32) {
	for node != 0 {
		n := &p.nodes[node]
		box := n.Bounds()
		if box == p.nodes.Box(n.Parent) {
			return
		}
		p.nodes.SetBox(n.Parent, box)
		node = n.Parent.Node()
	}
}
