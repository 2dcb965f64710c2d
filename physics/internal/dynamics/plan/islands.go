package plan

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/tolerance"
)

// builder is the working state of Connect and Arrange.
type builder struct {
	*Plan
	Input
	scratch *arena.Arena
	nodes   []node // node 0 stands for all that is not dynamic
	islands []islandCounts
	links   []link  // one for each constraint
	order   []int32 // of the links, group by group
	groups  []colourCounts
}

// node is an awake dynamic body.
type node struct {
	parent                 int32 // towards the root, which is the island's first node; 0 for a root
	constraints            int32 // those that count as this node's
	wheelCost              int32
	extent, size, invMass  float32
	between                int32 // those of them that are contacts with other nodes
	smallContacts          int32 // its contacts with much smaller dynamic bodies
	copy                   int32 // for a hub, the next of its copies
	island                 int32
	row                    int32 // its motion in its group
	group                  int32
	usedColours            [Kinds]uint32 // the colours of its constraints
	joints, jointCopy      int32         // its joints, and for a hub of them the next of its copies
	held, driven, anchored bool
	light, touches         bool // it is joined to a much heavier body; it has a contact
}

// link is a constraint between nodes.
type link struct {
	a, b         int32 // nodes; atRest or driving for a side that is not dynamic
	larger       int32 // for a contact, the node that is much larger than the other, or 0
	block        int32 // for the overflow, among the blocks of the overflow
	kind, colour uint8
	childIsA     bool // for a joint in a tree, with its block's place in the order of elimination
	place        uint16
}

// owner returns a dynamic side, or something below 1 if there is none.
func (l *link) owner() int32 { return max(l.a, l.b) }

// unite merges the islands of the bodies of each constraint. It returns the contacts that may need effort.
func (b *builder) unite() (candidates []int32) {
	candidates = arena.MakeRaw[int32](b.scratch, len(b.Constraints))[:0]
	b.links = arena.MakeRaw[link](b.scratch, len(b.Constraints))
	for i := range b.Constraints {
		c := &b.Constraints[i]
		l := link{a: b.nodeOf[c.A], b: b.nodeOf[c.B], kind: c.Kind}
		if high, low := l.owner(), min(l.a, l.b); low > 0 {
			if r, s := b.root(high), b.root(low); r != s {
				b.nodes[max(r, s)].parent = min(r, s)
			} else if l.kind != Contact {
				b.nodes[high].anchored = true // the joints come first, so this closes a loop of them
			}
			b.nodes[high].constraints++
			if l.kind == Contact {
				l.larger = b.muchLarger(l.a, l.b)
				b.nodes[l.larger].smallContacts++
				b.nodes[high].between++
				b.nodes[high].touches, b.nodes[low].touches = true, true
			} else {
				b.nodes[high].held = b.nodes[high].held || l.kind == joint.Transmission // a pulley hangs from the world
				b.nodes[high].noteJoined(&b.nodes[low])
				b.nodes[low].noteJoined(&b.nodes[high])
			}
		} else if high > 0 {
			n := &b.nodes[high]
			n.constraints, n.held, n.driven = n.constraints+1, true, n.driven || low == driving
			if l.kind == Contact {
				l.kind, n.touches = StaticContact, true
			} else {
				n.anchored = true
			}
		}
		b.links[i] = l
		if c.Kind == Contact && mayNeedEffort(&b.nodes[max(l.a, 0)], &b.nodes[max(l.b, 0)]) {
			candidates = append(candidates, int32(i))
		}
	}
	return candidates
}

// root finds a node's root, halving the path to it.
func (b *builder) root(i int32) int32 {
	for {
		parent := b.nodes[i].parent
		if parent == 0 {
			return i
		}
		if above := b.nodes[parent].parent; above != 0 {
			b.nodes[i].parent, parent = above, above
		}
		i = parent
	}
}

// islandCounts is an island's size, and where it goes.
type islandCounts struct {
	bodies, constraints, group int32
	wheelCost                  int32
	between                    int32   // the contacts between its bodies
	size, heaviest             float32 // of its smallest body; the greatest mass among those with joints
	held, driven, anchored     bool
	class, most                body.Class
}

func (t *islandCounts) cost() int32 { return t.constraints + t.wheelCost + (t.bodies+1)/2 }

func (t *islandCounts) tangled() bool {
	return t.bodies > 1 && t.between > t.bodies*tolerance.Crowding
}

// number gives each node its island, in the order of their first nodes.
func (b *builder) number() {
	counts := arena.MakeRaw[islandCounts](b.scratch, len(b.nodes))[:0]
	for i := 1; i < len(b.nodes); i++ {
		n := &b.nodes[i]
		if n.parent == 0 {
			n.island, counts = int32(len(counts)), append(counts, islandCounts{size: n.size})
		} else {
			n.island = b.nodes[n.parent].island // a parent comes before its child
		}
		t := &counts[n.island]
		t.bodies, t.constraints = t.bodies+1, t.constraints+n.constraints
		t.between, t.wheelCost = t.between+n.between, t.wheelCost+n.wheelCost
		t.held, t.driven, t.anchored = t.held || n.held, t.driven || n.driven, t.anchored || n.anchored
		if n.joints > 0 {
			t.class.Exact = t.class.Exact || n.light && (n.joints > 1 || n.touches)
			t.heaviest = lanes.Max(t.heaviest, 1/n.invMass)
		}
		t.size = lanes.Min(t.size, n.size)
	}
	for i := range counts {
		counts[i].most = b.Budget.most(counts[i].cost())
		counts[i].class.Exact = counts[i].class.Exact && counts[i].most.Exact
	}
	b.islands = counts
}

// makeGroups makes the islands and the groups, and lists their bodies.
func (b *builder) makeGroups() {
	counts := b.islands
	b.Islands = take(b.Plan, b.scratch, &b.kept.islands, len(counts))
	groups := arena.NewList[Group](b.scratch, 16)
	var g Group
	closeGroup := func() {
		if g.Bodies.Len() > 0 {
			groups.Append(g)
			g = Group{Bodies: Range{padded(g.Bodies.Hi), padded(g.Bodies.Hi)}}
		}
	}
	for _, i := range b.byClass() {
		t := &counts[i]
		cost := t.cost()
		// Groups of more substeps are smaller, down to what still fills the lanes, so that workers can share them.
		if g.Cost >= groupCost>>min(g.Class.Level, 2) || cost >= groupCost || t.class != g.Class || g.Tangled || t.tangled() {
			closeGroup()
		}
		g.Tangled = t.tangled()
		if g.Cost == 0 || t.size < g.Size {
			g.Size = t.size
		}
		g.Class, g.Adapts = t.class, g.Adapts || t.most != body.Class{}
		b.Islands[i] = Island{Bodies: Range{g.Bodies.Hi, g.Bodies.Hi}, Held: t.held, Driven: t.driven}
		t.group, g.Bodies.Hi, g.Cost = int32(groups.Len()), g.Bodies.Hi+t.bodies, g.Cost+cost
	}
	closeGroup()
	b.DynamicGroups = groups.Len()
	firstKinematic := g.Bodies.Lo
	for left := int32(len(b.Kinematic)); left > 0; left -= groupCost {
		g.Bodies.Hi += min(left, groupCost)
		closeGroup()
	}
	b.Groups = take(b.Plan, b.scratch, &b.kept.groups, groups.Len())
	copy(b.Groups, groups.Items())

	b.Bodies = take(b.Plan, b.scratch, &b.kept.bodies, int(g.Bodies.Lo))
	b.firstRows = take(b.Plan, b.scratch, &b.kept.firstRows, int(firstKinematic))
	copy(b.Bodies[firstKinematic:], b.Kinematic)
	for i, id := range b.Dynamic {
		n := &b.nodes[i+1]
		at := &b.Islands[n.island].Bodies.Hi
		n.group = counts[n.island].group
		n.row, b.Bodies[*at] = *at-b.Groups[n.group].Bodies.Lo, id
		b.firstRows[*at] = b.Islands[n.island].Bodies.Lo - b.Groups[n.group].Bodies.Lo
		*at++
	}
	for i := range b.Groups {
		g := &b.Groups[i]
		for ; g.Bodies.Hi != padded(g.Bodies.Hi); g.Bodies.Hi++ {
			b.Bodies[g.Bodies.Hi] = b.Bodies[g.Bodies.Hi-1]
		}
	}
}

// sortLinks sorts the links by group, so that workers can take a group each.
func (b *builder) sortLinks() {
	b.groups = arena.Make[colourCounts](b.scratch, b.DynamicGroups)
	for i := 1; i < len(b.nodes); i++ {
		b.groups[b.nodes[i].group].links.Hi += b.nodes[i].constraints
	}
	total := int32(0)
	for i := range b.groups {
		links := &b.groups[i].links
		*links, total = Range{total, total}, total+links.Hi
	}
	b.order = arena.MakeRaw[int32](b.scratch, int(total))
	for i := range b.links {
		if owner := b.links[i].owner(); owner > 0 {
			at := &b.groups[b.nodes[owner].group].links.Hi
			b.order[*at] = int32(i)
			*at++
		}
	}
}
