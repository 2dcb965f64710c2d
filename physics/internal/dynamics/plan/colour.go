package plan

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
)

// colours is the number of colours of each kind. A constraint that finds none has this one.
const colours = 32

// colourSet has a bit for each colour, and one for the overflow.
type colourSet uint64

func (s colourSet) all(yield func(int) bool) {
	for ; s != 0 && yield(bits.TrailingZeros64(uint64(s))); s &= s - 1 {
	}
}

// colourCounts is what colouring finds of a group.
type colourCounts struct {
	links    Range // in the order
	colours  [Kinds]colourSet
	lane     [Kinds][colours + 1]int32 // the links of each colour, and once they are sorted where those end
	overflow [Kinds]int32              // the blocks of each overflow
	idle     int32                     // the motion for empty lanes
}

func (b *builder) colourGroups(w *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		g, c := &b.Groups[i], &b.groups[i]
		if *c = (colourCounts{links: c.links}); c.links.Len() == 0 {
			continue
		}
		if g.Class.Exact {
			b.planTrees(w.Scratch(), c, g.Bodies.Len())
		}
		if b.colour(w.Scratch(), g, c) {
			b.packOverflow(w.Scratch(), c, g.Bodies.Len())
		}
		b.sortByColour(c)
	}
}

// colour gives each constraint its motions, and the first colour that neither body has or, for half of the
// contacts, the second. It reports whether any found none.
func (b *builder) colour(scratch *arena.Arena, g *Group, c *colourCounts) (overflow bool) {
	defer scratch.Rewind(scratch.Mark())
	bodies := int32(g.Bodies.Len())
	used := arena.Make[uint32](scratch, Kinds*(g.Bodies.Len()+1)) // by kind and row; a last row, which stays zero, serves all others
	others := motions{driver: bodies, rest: g.Motions, drivers: b.Drivers[g.Drivers.Lo:g.Drivers.Lo]}
	for _, i := range b.order[c.links.Lo:c.links.Hi] {
		l := &b.links[i]
		if l.rowA, l.rowB = b.nodes[max(l.a, 0)].row, b.nodes[max(l.b, 0)].row; l.kind != Contact || b.isHub(l.larger) {
			b.giveMotions(l, &b.Constraints[i], &others)
		}
		if !l.inTree() {
			of := used[int32(l.kind)*(bodies+1):][:bodies+1]
			x, y := &of[min(l.rowA, bodies)], &of[min(l.rowB, bodies)]
			free := ^(*x | *y)
			if second := free & (free - uint32(one(l.second))); second != 0 {
				free = second
			}
			l.colour = uint8(bits.TrailingZeros32(free))
			*x |= free & -free
			*y |= free & -free
			of[bodies], overflow = 0, overflow || free == 0
		}
		c.lane[l.kind][l.colour]++
		c.colours[l.kind] |= 1 << l.colour
	}
	c.idle, g.Motions = others.rest, others.rest+1
	return overflow
}

// motions hands out those of a group that are not its bodies'.
type motions struct {
	driver, rest int32
	drivers      []int32
}

// giveMotions gives new ones to the sides of a link that are not dynamic, so that lanes and workers never write to
// the same, and copies to those that are hubs.
func (b *builder) giveMotions(l *link, c *Constraint, m *motions) {
	if l.kind == Contact {
		l.kind, l.second = HubContact, false
	}
	give := func(node, id int32, row *int32) {
		switch {
		case node == atRest:
			*row, m.rest = m.rest, m.rest+1
		case node == driving:
			*row, m.driver, m.drivers = m.driver, m.driver+1, append(m.drivers, id)
		case l.kind == HubContact && node == l.larger:
			b.nodes[node].copy++
			*row = b.nodes[node].copy
		case l.kind < Tree && b.isJointHub(node):
			b.nodes[node].jointCopy++
			*row = b.nodes[node].jointCopy
		}
	}
	give(l.a, c.A, &l.rowA)
	give(l.b, c.B, &l.rowB)
}

// sortByColour lists a group's links in the order of its colours.
func (b *builder) sortByColour(c *colourCounts) {
	next := c.links.Lo
	for kind, used := range c.colours {
		for colour := range used.all {
			c.lane[kind][colour], next = next, next+c.lane[kind][colour]
		}
	}
	for _, i := range b.order[c.links.Lo:c.links.Hi] {
		at := &c.lane[b.links[i].kind][b.links[i].colour]
		b.sorted[*at] = i
		*at++
	}
}

// packOverflow puts each constraint without a colour in the first block that has room and comes
// after those its bodies are in already. It leaves the number of blocks in c.
func (b *builder) packOverflow(scratch *arena.Arena, c *colourCounts, bodies int) {
	// Only the last few blocks are searched, which keeps the time linear.
	const window = 64
	var opens [Kinds]struct {
		filled [window]uint8
		blocks int32
	}
	defer scratch.Rewind(scratch.Mark())
	after := arena.Make[[Kinds]int32](scratch, bodies)
	for _, i := range b.order[c.links.Lo:c.links.Hi] {
		l := &b.links[i]
		if l.colour < colours || l.inTree() {
			continue
		}
		x := &after[b.nodes[l.owner()].row][l.kind]
		y := x
		if low := min(l.a, l.b); low > 0 {
			y = &after[b.nodes[low].row][l.kind]
		}
		o := &opens[l.kind]
		l.block = max(*x, *y, o.blocks-window)
		for l.block < o.blocks && o.filled[l.block%window] == lanes.Width {
			l.block++
		}
		if l.block == o.blocks {
			o.filled[l.block%window] = 0
			o.blocks++
		}
		o.filled[l.block%window]++
		*x, *y, c.overflow[l.kind] = l.block+1, l.block+1, o.blocks
	}
}
