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
		id := b.Dynamic[i]
		s := &b.States[id]
		b.nodeOf[id], b.parents[i+1] = int32(i+1), 0
		b.nodes[i+1] = node{extent: s.Extent, size: s.Size, invMass: s.MaxInvMass(), joints: int32(s.Joints), class: s.Effort.Class()}
	}
}

// linkConstraints makes the links, and merges the islands of the bodies of each.
func (b *builder) linkConstraints(_ *slate.Worker, lo, hi int) {
	for i := b.first + lo; i < b.first+hi; i++ {
		c, l := &b.Constraints[i], &b.links[i]
		*l = link{a: b.nodeOf[c.A], b: b.nodeOf[c.B], kind: c.Kind}
		x, y, low := &b.nodes[max(l.a, 0)], &b.nodes[max(l.b, 0)], min(l.a, l.b)
		var both traits
		if l.kind != Contact {
			both = b.linkJoint(l, x, y)
		} else if both = touches; low > 0 {
			l.larger, l.second = muchLarger(l, x, y), body.Scramble(c.A, c.B)&1 != 0
			b.unite(l.a, l.b)
		} else {
			l.kind, both = StaticContact, touches|held
		}
		if low == driving {
			both |= driven
		}
		if c.Kind == Contact && mayNeedEffort(x, y) {
			both |= watch
		}
		l.ofA, l.ofB = l.ofA|both, l.ofB|both
	}
}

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

// unite merges the islands of two nodes, and reports whether they were apart. Workers may do so at once: the
// lower root always stays, so the order has no effect on the roots.
func (b *builder) unite(x, y int32) bool {
	for {
		if x, y = b.root(x), b.root(y); x == y {
			return false
		} else if atomic.CompareAndSwapInt32(&b.parents[max(x, y)], 0, min(x, y)) {
			return true
		}
	}
}

// root finds a node's root. It shortens only long paths, since an atomic store costs several loads.
func (b *builder) root(node int32) int32 {
	const long = 3
	for steps, from := 1, node; ; steps++ {
		parent := atomic.LoadInt32(&b.parents[node])
		if parent == 0 {
			return node
		}
		if node = parent; steps%long == 0 {
			atomic.StoreInt32(&b.parents[from], node)
			from = node
		}
	}
}

// islandCounts is an island's size, and where it goes.
type islandCounts struct {
	bodies, links, drivers int32
	between                int32 // the contacts between its bodies
	wheelCost, group       int32
	size, heaviest         float32 // of its smallest body; the greatest mass among those with joints
	class                  body.Class
	traits                 traits
}

func (t *islandCounts) cost() int32 { return t.links + t.wheelCost + (t.bodies+1)/2 }

func (t *islandCounts) tangled() bool {
	return t.between > t.bodies*tolerance.Crowding && t.bodies > 1
}

// number gives each node its island, in the order of their first nodes.
func (b *builder) number() {
	counts := arena.MakeRaw[islandCounts](b.scratch, len(b.nodes))[:0]
	for i := 1; i < len(b.nodes); i++ {
		n := &b.nodes[i]
		if parent := b.parents[i]; parent == 0 {
			n.island, counts = int32(len(counts)), counts[:len(counts)+1]
			counts[n.island] = islandCounts{bodies: 1, size: n.size, class: n.class}
		} else {
			n.island = b.nodes[parent].island // a parent comes before its child
			t := &counts[n.island]
			if t.bodies, t.size = t.bodies+1, lanes.Min(t.size, n.size); n.class != (body.Class{}) {
				t.class = t.class.Max(n.class)
			}
		}
	}
	b.islands = counts
}

// tally adds the links to their nodes and islands, and lists those that may need watching.
func (b *builder) tally() {
	nodes, islands, watched := b.nodes, b.islands, arena.MakeRaw[int32](b.scratch, len(b.links)+1)
	count := 0
	for i := range b.links {
		l := &b.links[i]
		if l.owner() < 1 {
			continue
		}
		t := &islands[nodes[l.owner()].island]
		t.links, t.between, t.drivers = t.links+1, t.between+one(l.kind == Contact), t.drivers+one(l.ofA&driven != 0)
		t.traits |= l.ofA
		if l.larger != 0 {
			nodes[l.larger].smallContacts++
		}
		if l.ofA&watch != 0 || l.kind < Tree { // no other is of a node with joints
			nodes[max(l.a, 0)].traits |= l.ofA
			nodes[max(l.b, 0)].traits |= l.ofB
			watched[count], count = int32(i), count+int(one(l.ofA&watch != 0))
		}
	}
	b.watched = watched[:count]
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
			t := &b.islands[n.island]
			t.class.Exact = t.class.Exact || n.traits&light != 0 && (n.joints > 1 || n.traits&touches != 0)
			t.heaviest = lanes.Max(t.heaviest, 1/n.invMass)
		}
		if b.isHub(i) || b.isJointHub(i) {
			hubs.Append(i)
		}
	}
	b.hubs = hubs.Items()
}
