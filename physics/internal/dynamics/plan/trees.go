package plan

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/tolerance"
)

func (l *link) inTree() bool { return l.kind >= Tree && l.kind < HubContact }

// treeNode is a body of a group that is solved exactly.
type treeNode struct {
	set      int32 // for union-find: another of its tree, plus one
	links    int32 // the exclusive or of its links that are left, which is the link itself when one is
	degree   int32 // their number
	ready    int32 // the first rank in which it is free
	anchored bool
}

// forest is the working state of planTrees.
type forest struct {
	*builder
	nodes  []treeNode // by row
	ranked []int32    // the links, each with its rank as its block
}

// planTrees picks a spanning forest of a group's joints, and gives those their kinds and blocks. The rest
// close loops, and are iterated. So is a body's second joint to what is not dynamic, which could only repeat
// or contradict its first.
//
// Each tree is eliminated from all its leaves at once, so that even one chain fills two lanes.
func (b *builder) planTrees(scratch *arena.Arena, c *colourCounts, bodies int) {
	defer scratch.Rewind(scratch.Mark())
	f := forest{builder: b, nodes: arena.Make[treeNode](scratch, bodies), ranked: arena.MakeRaw[int32](scratch, 2*bodies)[:0]}
	for _, i := range b.order[c.links.Lo:c.links.Hi] {
		if l := &b.links[i]; l.kind < joint.Transmission && max(b.nodes[orZero(l.a)].joints, b.nodes[orZero(l.b)].joints) <= tolerance.BranchJoints {
			f.span(i, l)
		}
	}
	leaves := arena.MakeRaw[int32](scratch, bodies)[:0]
	for row := range f.nodes {
		if f.nodes[row].degree == 1 {
			leaves = append(leaves, int32(row))
		}
	}
	for next := 0; next < len(leaves); next++ {
		if child := &f.nodes[leaves[next]]; child.degree == 1 {
			if parent := f.peel(leaves[next]); f.nodes[parent].degree == 1 {
				leaves = append(leaves, parent)
			}
		}
	}
	f.pack(scratch, c)
}

// span adds a joint to the forest unless it would close a loop.
func (f *forest) span(i int32, l *link) {
	if min(l.a, l.b) < 1 {
		if n := &f.nodes[f.rows[l.owner()]]; !n.anchored {
			n.anchored, n.ready = true, 1
			f.rank(i, 0, l.a < 1)
		}
		return
	}
	a, b := f.rows[l.a], f.rows[l.b]
	if r, s := f.find(a), f.find(b); r != s {
		f.nodes[max(r, s)].set = min(r, s) + 1
		for _, n := range [...]*treeNode{&f.nodes[a], &f.nodes[b]} {
			n.links, n.degree = n.links^i, n.degree+1
		}
	}
}

func (f *forest) find(row int32) int32 {
	for f.nodes[row].set != 0 {
		up := f.nodes[row].set - 1
		if above := f.nodes[up].set; above != 0 {
			f.nodes[row].set = above
		}
		row = up
	}
	return row
}

// peel eliminates a leaf, and returns its parent.
func (f *forest) peel(row int32) int32 {
	child := &f.nodes[row]
	i := child.links
	a, b := f.rows[f.links[i].a], f.rows[f.links[i].b]
	parent := &f.nodes[a+b-row]
	rank := max(child.ready, parent.ready)
	f.rank(i, rank, a == row)
	child.degree, parent.degree, parent.links, parent.ready = 0, parent.degree-1, parent.links^i, rank+1
	return a + b - row
}

func (f *forest) rank(i, rank int32, childIsA bool) {
	l := &f.links[i]
	l.block, l.childIsA, f.ranked = rank, childIsA, append(f.ranked, i)
}

// pack gives the joints of each rank and class whole blocks, in the overflow of the class's tree kind.
func (f *forest) pack(scratch *arena.Arena, c *colourCounts) {
	type slots struct{ joints, block, place int32 }
	ranks := arena.Make[[joint.Transmission]slots](scratch, len(f.ranked)+1)
	for _, i := range f.ranked {
		ranks[f.links[i].block][f.links[i].kind].joints++
	}
	var places int32
	for rank := range ranks {
		for class := range joint.Transmission {
			s, blocks := &ranks[rank][class], &c.overflow[Tree+class]
			n := padded(s.joints) / lanes.Width
			*s, *blocks, places = slots{0, *blocks, places}, *blocks+n, places+n
		}
	}
	for _, i := range f.ranked {
		l := &f.links[i]
		s := &ranks[l.block][l.kind]
		l.block, l.place = s.block+s.joints/lanes.Width, uint16(s.place+s.joints/lanes.Width)
		l.kind += Tree
		s.joints++
	}
}
