package plan

import (
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/tolerance"
)

func (b *builder) readBodies(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		id, n := b.Dynamic[i], &b.nodes[i+1]
		s := &b.States[id]
		b.nodeOf[id], b.parents[i+1], *n = int32(i+1), int32(i+1), node{}
		n.extent, n.size, n.invMass, n.joints, n.class = s.Extent, positiveOf(s.Size), s.MaxInvMass(), int32(s.Joints), classOf(s.Effort)
	}
}

// linkJoints and linkContacts make the links, and merge the islands of the bodies of each.
func (b *builder) linkJoints(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		c, l, t := &b.Constraints[i], &b.links[i], &b.tags[i]
		*l = link{}
		l.a, l.b, l.kind = b.nodeOf[c.A], b.nodeOf[c.B], c.Kind
		both := b.linkJoint(l, &b.nodes[orZero(l.a)], &b.nodes[orZero(l.b)]) | driven.when(min(l.a, l.b) == driving)
		l.ofA, l.ofB = l.ofA|both, l.ofB|both
		t.owner, t.traits, t.between, t.ofNodes = l.owner(), l.ofA, 0, true
	}
}

func (b *builder) linkContacts(_ *slate.Worker, lo, hi int) {
	lo, hi = b.joints+lo, b.joints+hi
	nodeOf, nodes, links, tags := b.nodeOf, b.nodes, b.links[lo:hi], b.tags[lo:hi]
	for i := range links {
		c, l, t := &b.Constraints[lo+i], &links[i], &tags[i]
		nodeA, nodeB := nodeOf[c.A], nodeOf[c.B]
		x, y, low := &nodes[orZero(nodeA)], &nodes[orZero(nodeB)], min(nodeA, nodeB)
		between := one(low > 0)
		both := touches | held.when(low <= 0) | driven.when(low == driving) | watch.when(mayNeedEffort(x, y))
		*l = link{}
		l.a, l.b, l.kind, l.ofA, l.ofB = nodeA, nodeB, StaticContact-uint8(between), both, both
		l.larger, l.second = muchLarger(l, x, y)*between, uint8(body.Scramble(c.A, c.B))&uint8(between)
		t.owner, t.traits, t.between, t.ofNodes = l.owner(), both, uint8(between), l.larger|int32(both&watch) != 0
	}
	// Apart from the loop above, the branches that cannot be predicted wait for no memory.
	for i := range links {
		if l := &links[i]; l.kind == Contact {
			b.unite(l.a, l.b)
		}
	}
}

// when returns t if a condition holds, without a branch.
func (t traits) when(on bool) traits { return t * traits(one(on)) }

// linkJoint returns the traits that a joint gives both its nodes. All joints are linked before any contact.
func (b *builder) linkJoint(l *link, x, y *node) (both traits) {
	if min(l.a, l.b) < 1 {
		return held | anchored
	}
	if l.ofA, l.ofB = x.against(y), y.against(x); !b.unite(l.a, l.b) {
		both = anchored
	}
	if l.kind == joint.Transmission {
		both |= held // a pulley hangs from the world
	}
	return both
}

// unite merges the islands of two nodes, and reports whether they were apart. Workers may do so at once: a root
// is only ever put under a lower node, so the order has no effect on the roots.
func (b *builder) unite(x, y int32) bool {
	parents := b.parents
	// Three steps nearly always reach the root, and cost less than asking after each whether it has.
	climb := func(node int32) int32 {
		return atomic.LoadInt32(&parents[atomic.LoadInt32(&parents[atomic.LoadInt32(&parents[node])])])
	}
	for {
		upX, upY := climb(x), climb(y)
		if upX == upY {
			return false
		}
		if high := max(upX, upY); atomic.LoadInt32(&parents[high]) == high && atomic.CompareAndSwapInt32(&parents[high], high, min(upX, upY)) {
			return true
		}
		b.shorten(x, upX)
		b.shorten(y, upY)
		x, y = upX, upY
	}
}

// shorten puts a node right under an ancestor, unless it is a root.
func (b *builder) shorten(node, ancestor int32) {
	if node != ancestor {
		atomic.StoreInt32(&b.parents[node], ancestor)
	}
}

// islandCounts is an island's size, and where it goes.
type islandCounts struct {
	bodies, links, drivers int32
	between                int32 // the contacts between its bodies
	wheelCost              int32
	group, firstRow        int32
	size                   positive // of its smallest body
	heaviest               float32  // the greatest mass among those with joints
	class                  classSet
	traits                 traits
}

func (t *islandCounts) cost() int32 { return t.links + t.wheelCost + (t.bodies+1)/2 }

func (t *islandCounts) tangled() bool {
	return t.between > t.bodies*tolerance.Crowding && t.bodies > 1
}

// number gives each node its island, in the order of their first nodes.
func (b *builder) number() {
	nodes, islandOf, counts := b.nodes, b.parents, arena.MakeRaw[islandCounts](b.scratch, len(b.nodes))
	var count int32
	for i := 1; i < len(nodes); i++ {
		n, parent := &nodes[i], islandOf[i]
		if int(parent) == i {
			t := &counts[count]
			*t = islandCounts{}
			t.bodies, t.size, t.class = 1, n.size, n.class
			islandOf[i], count = count, count+1
		} else {
			islandOf[i] = islandOf[parent] // a parent comes before its child, so it has its island already
			t := &counts[islandOf[i]]
			t.bodies, t.size, t.class = t.bodies+1, min(t.size, n.size), t.class|n.class
		}
	}
	b.islands, b.islandOf, b.parents = counts[:count], islandOf, nil
}

// tally adds the links to their nodes and islands, and lists those that may need watching.
func (b *builder) tally() {
	nodes, islandOf, islands, watched := b.nodes, b.islandOf, b.islands, arena.MakeRaw[int32](b.scratch, len(b.links)+1)
	tags, count := b.tags, 0
	for i := range tags {
		tag := &tags[i]
		if tag.owner < 1 {
			tag.owner = -1
			continue
		}
		tag.owner = islandOf[tag.owner]
		t := &islands[tag.owner]
		t.links, t.between, t.drivers = t.links+1, t.between+int32(tag.between), t.drivers+one(tag.traits&driven != 0)
		if t.traits |= tag.traits; tag.ofNodes {
			l := &b.links[i]
			nodes[l.larger].smallContacts++
			nodes[orZero(l.a)].traits |= l.ofA
			nodes[orZero(l.b)].traits |= l.ofB
			watched[count], count = int32(i), count+int(one(tag.traits&watch != 0))
		}
	}
	nodes[0], b.watched = node{}, watched[:count]
}

func one(on bool) int32 {
	if on {
		return 1
	}
	return 0
}

// surveyNodes follows tally. It lists the hubs, and notes what joints call for.
func (b *builder) surveyNodes() {
	hubs := arena.NewList[int32](b.scratch, 0)
	for i := int32(1); int(i) < len(b.nodes); i++ {
		if n := &b.nodes[i]; n.joints > 0 {
			// A much heavier body may load its other constraints at any time, with no warning.
			t := &b.islands[b.islandOf[i]]
			if n.traits&light != 0 && (n.joints > 1 || n.traits&touches != 0) {
				t.class |= exact
			}
			t.heaviest = lanes.Max(t.heaviest, 1/n.invMass)
		}
		if b.isHub(i) || b.isJointHub(i) {
			hubs.Append(i)
		}
	}
	b.hubs = hubs.Items()
}
