package broad

import (
	"slices"
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/parallel"
)

// When the active tree is built afresh. Times count Refits, and degradation counts in
// the cost of one build.
const (
	maxAge     = 32  // so that parts that have stopped are noticed
	restTime   = 48  // unmoved for this long, a part leaves for the resting tree
	staleCost  = 8.0 // moving a part of the resting tree, against building one into this
	growthCost = 1.0 // searching a tree whose boxes have doubled in size
)

// leastNodes is the fewest nodes worth sharing among workers, and nodeGrain the fewest to hand to one.
const leastNodes, nodeGrain = 96, 16

// enlargeCost is the cost of enlarging the active tree around one part, which one worker does, against that of each
// part in a fit of the whole, which all share.
const enlargeCost = 5

// active is the tree of the parts that keep moving. Its nodes hold parts and other
// nodes side by side, and it has no least fill.
type active struct {
	nodes  []int32                 // level after level, from the root
	levels [bvh.MaxDepth + 1]int32 // where each level starts in nodes
	depth  int
	count  int // of parts
	built  int // count at the last build

	age         int
	degradation float32
	fresh       float32 // searchCost at the last build

	// The level at work.
	level            int
	items            []bvh.Item
	runs             []run // the items under each of nodes
	taken            atomic.Int32
	anyStopped       atomic.Bool
	list, split, fit func(w *slate.Worker, lo, hi int)
}

type run struct {
	lo, hi int32
	parent bvh.Slot
}

func (a *active) reset() {
	a.nodes, a.depth, a.count, a.built, a.age, a.degradation = a.nodes[:0], 0, 0, 0, 0, 0
}

// Refit brings the trees up to date after calls of Set. moved lists their ids in any order, and
// may list others, or one twice.
func (p *Phase) Refit(f *slate.Frame, moved []int32) {
	if p.summarised = false; len(moved) == 0 {
		return
	}
	a := &p.active
	woken := p.stale[:0]
	for _, id := range p.stale[:p.staleCount.Swap(0)] {
		p.parts[id].stale = false
		if p.parts[id].tree.isStatic() {
			p.relocate(id)
		} else {
			woken = append(woken, id)
		}
	}
	a.age++
	a.degradation += staleCost * float32(len(woken)) / float32(a.count+1)
	if a.degradation >= 1 || a.age >= maxAge {
		p.rebuild(f, woken)
	} else {
		for _, id := range woken {
			p.relocate(id)
		}
		if len(moved) > len(woken) && a.count > 0 {
			if enlargeCost*len(moved)*len(p.search.searchers) < a.count {
				p.enlarge(moved)
			} else {
				p.fitLevels(f)
			}
			a.degradation += float32(growthCost * max(0, p.searchCost()/a.fresh-1))
		}
	}
	p.tick++
}

// searchCost estimates the cost of searching the active tree, as the size of a sample
// of its nodes.
func (p *Phase) searchCost() float32 {
	const samples = 64
	nodes := p.active.nodes
	sum := float32(1e-12)
	for i := 0; i < len(nodes); i += len(nodes)/samples + 1 {
		if box := p.nodes.Box(p.nodes[nodes[i]].Parent); box.Min.X <= box.Max.X {
			d := box.Max.Sub(box.Min)
			sum += d.X + d.Y + d.Z
		}
	}
	return sum
}

// rebuild makes a new active tree of the parts in the old one that still move, and
// of the woken ones.
func (p *Phase) rebuild(f *slate.Frame, woken []int32) {
	a, scratch := &p.active, f.Worker().Scratch()
	defer scratch.Rewind(scratch.Mark())
	items, stopped := p.listItems(f, len(woken))
	p.releaseActive()
	for _, id := range woken {
		p.detach(id)
		p.parts[id].tree = activeTree
		items = append(items, bvh.ItemAt(id, &p.parts[id].box))
	}
	for _, id := range stopped {
		p.parts[id].tree = restingTree
		p.insert(id)
	}
	if len(items) > 0 {
		p.build(f, items)
	}
	if len(stopped) == cap(stopped) && len(stopped) > 0 {
		a.age = maxAge - 2
	}
}

// listItems returns the parts of the active tree that still move, with room for so many more, and some that have stopped.
func (p *Phase) listItems(f *slate.Frame, room int) (items []bvh.Item, stopped []int32) {
	a, scratch := &p.active, f.Worker().Scratch()
	a.items = arena.MakeRaw[bvh.Item](scratch, a.count+room)
	a.taken.Store(0)
	a.anyStopped.Store(false)
	f.For(len(a.nodes), parallel.GrainIf(len(a.nodes) >= leastNodes, nodeGrain), a.list)
	items, a.items = a.items[:a.count], nil
	if !a.anyStopped.Load() {
		return items, nil
	}
	// Leaving is serial work, so many parts that stop together leave over several builds.
	stopped = arena.MakeRaw[int32](scratch, min(a.count, 128+a.count/8))[:0]
	moving := items[:0]
	for _, item := range items {
		if item.ID < 0 && len(stopped) < cap(stopped) {
			stopped = append(stopped, ^item.ID)
		} else {
			item.ID = max(item.ID, ^item.ID)
			moving = append(moving, item)
		}
	}
	return moving, stopped
}

// listNodes adds the parts in some nodes to the items. One that has stopped gets the complement of its id.
func (p *Phase) listNodes(_ *slate.Worker, lo, hi int) {
	a := &p.active
	for nodes := range slices.Chunk(a.nodes[lo:hi], nodeGrain) {
		var room [nodeGrain * bvh.Width]int32
		ids := room[:0]
		for _, node := range nodes {
			n := &p.nodes[node]
			for _, ref := range n.Child[:n.Count] {
				if ref.IsItem() {
					ids = append(ids, ref.Item())
				}
			}
		}
		items := a.items[int(a.taken.Add(int32(len(ids))))-len(ids):]
		for i, id := range ids {
			pt := &p.parts[id]
			if items[i] = bvh.ItemAt(id, &pt.box); p.tick-pt.movedAt >= restTime {
				items[i].ID = ^id
				a.anyStopped.Store(true)
			}
		}
	}
}

// releaseActive frees the active tree's nodes, so that they are taken again in the
// same order.
func (p *Phase) releaseActive() {
	a := &p.active
	for i := len(a.nodes) - 1; i >= 0; i-- {
		p.free = append(p.free, a.nodes[i])
	}
	p.clearRoot(activeTree.slot())
	a.reset()
}

// deactivateAll moves every active part to the resting tree.
func (p *Phase) deactivateAll() {
	// The parts are chained through their slots while their nodes are freed.
	next := int32(-1)
	for _, node := range p.active.nodes {
		n := &p.nodes[node]
		for _, ref := range n.Child[:n.Count] {
			if ref.IsItem() {
				p.parts[ref.Item()].slot, next = bvh.Slot(next), ref.Item()
			}
		}
	}
	p.releaseActive()
	for next >= 0 {
		id := next
		next = int32(p.parts[id].slot)
		p.parts[id].tree = restingTree
		p.insert(id)
	}
}

// build makes the active tree from the top down, a level at a time.
func (p *Phase) build(f *slate.Frame, items []bvh.Item) {
	a := &p.active
	for range len(items)*4/7 + 1 {
		a.nodes = append(a.nodes, p.takeNode())
	}
	a.items, a.runs = items, arena.MakeRaw[run](f.Worker().Scratch(), len(a.nodes))
	a.runs[0] = run{hi: int32(len(items)), parent: activeTree.slot()}
	p.nodes[0].Child[activeTree] = bvh.NodeRef(a.nodes[0])
	a.taken.Store(1)
	for a.level = 0; a.levels[a.level] < a.taken.Load(); a.level++ {
		a.levels[a.level+1] = a.taken.Load()
		n := int(a.levels[a.level+1] - a.levels[a.level])
		const itemsPerJob = 512
		f.For(n, max(32>>max(0, 6-2*a.level), n*itemsPerJob/len(items)), a.split)
	}
	used := int(a.taken.Load())
	for i := len(a.nodes) - 1; i >= used; i-- {
		p.free = append(p.free, a.nodes[i])
	}
	a.nodes, a.depth, a.count, a.built = a.nodes[:used], a.level, len(items), len(items)
	a.items, a.runs = nil, nil
	p.fitLevels(f)
	a.fresh = p.searchCost()
}

// splitNodes shares out the items of some nodes of the current level among their lanes.
func (p *Phase) splitNodes(_ *slate.Worker, lo, hi int) {
	a := &p.active
	first := int(a.levels[a.level])
	for i := first + lo; i < first+hi; i++ {
		node, r := a.nodes[i], a.runs[i]
		n, items := &p.nodes[node], a.items[r.lo:r.hi]
		n.Reset(r.parent)
		cuts, lanes := [...]int32{0, 1, 2, 3, 4, 5, 6, 7, 8}, len(items)
		var child int32
		if lanes > bvh.Width {
			lanes = bvh.Split(items, a.level, &cuts)
			for lane := range lanes {
				child += min(cuts[lane+1]-cuts[lane]-1, 1)
			}
			child = a.taken.Add(child) - child
		}
		n.Count = int32(lanes)
		for lane := range lanes {
			slot := bvh.SlotOf(node, lane)
			if cuts[lane+1]-cuts[lane] == 1 {
				id := items[cuts[lane]].ID
				n.Child[lane], p.parts[id].slot = bvh.ItemRef(id), slot
				continue
			}
			a.runs[child] = run{r.lo + cuts[lane], r.lo + cuts[lane+1], slot}
			n.Child[lane] = bvh.NodeRef(a.nodes[child])
			child++
		}
	}
}

// enlarge makes the active tree hold the boxes of some parts. The next fit of the whole shrinks it again.
func (p *Phase) enlarge(ids []int32) {
	for _, id := range ids {
		pt := &p.parts[id]
		if pt.tree != activeTree {
			continue
		}
		p.nodes.SetBox(pt.slot, pt.box)
		for node := pt.slot.Node(); node != 0; {
			slot := p.nodes[node].Parent
			box := p.nodes.Box(slot)
			if box.Contains(pt.box) {
				break
			}
			p.nodes.SetBox(slot, box.Union(pt.box))
			node = slot.Node()
		}
	}
}

// fitLevels fits the whole active tree to its parts' boxes, from the bottom up.
func (p *Phase) fitLevels(f *slate.Frame) {
	a := &p.active
	for a.level = a.depth - 1; a.level >= 0; a.level-- {
		n := int(a.levels[a.level+1] - a.levels[a.level])
		f.For(n, parallel.GrainIf(n >= leastNodes, nodeGrain), a.fit)
	}
}

func (p *Phase) fitNodes(_ *slate.Worker, lo, hi int) {
	a, parts := &p.active, p.parts
	nodes := a.nodes[a.levels[a.level]:][lo:hi]
	for i, node := range nodes {
		const ahead = 2
		if i+2*ahead < len(nodes) {
			lanes.Fetch(p.nodes, nodes[i+2*ahead:][:1])
			var items [bvh.Width]int32
			for lane, ref := range p.nodes[nodes[i+ahead]].Child {
				items[lane] = ref.Item()
			}
			lanes.Fetch(parts, items[:])
		}
		n := &p.nodes[node]
		for lane, ref := range n.Child[:n.Count] {
			if ref.IsItem() {
				n.SetBox(lane, parts[ref.Item()].box)
			}
		}
		p.nodes.SetBox(n.Parent, n.Bounds())
	}
}
