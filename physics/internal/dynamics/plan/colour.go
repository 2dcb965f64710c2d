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
	ends     [Kinds][colours + 1]int32 // of the sorted links of each colour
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
		b.colourGroup(w.Scratch(), g, c)
	}
}

// A large group's rows are cut into bands, and the links of each colour are in the order of the bands of their first
// bodies. So workers that share the group mostly meet the same bodies in each colour, and find them in their caches.
const bandBits = 4

// paint is a link's kind, colour and band, as one number.
type paint uint16

// palette is the paints of one group.
type palette struct {
	paints    []paint // for each link
	counts    []int32 // for each paint
	bandBits  int
	bandShift int // from a row to its band
}

func (p *palette) first(kind, colour int) int { return (kind*(colours+1) + colour) << (p.bandBits & 7) }

func (p *palette) colourOf(link int) int { return int(p.paints[link]>>p.bandBits) % (colours + 1) }

// count returns the number of links of a kind and colour.
func (p *palette) count(kind, colour int) (n int32) {
	for _, inBand := range p.counts[p.first(kind, colour):p.first(kind, colour+1)] {
		n += inBand
	}
	return n
}

func (b *builder) colourGroup(scratch *arena.Arena, g *Group, c *colourCounts) {
	defer scratch.Rewind(scratch.Mark())
	p := palette{paints: arena.MakeRaw[paint](scratch, c.links.Len())}
	if g.Cost >= ShareCost {
		p.bandBits = bandBits
	}
	p.counts, p.bandShift = arena.Make[int32](scratch, p.first(Kinds, 0)), bits.Len(uint(g.Bodies.Len())>>p.bandBits)
	b.colour(scratch, g, c, &p)
	for kind := range Kinds {
		if (kind < Tree || kind >= HubContact) && p.count(kind, colours) > 0 {
			b.packOverflow(scratch, c, &p, g.Bodies.Len())
			break
		}
	}
	b.sortByColour(c, &p)
}

// colour gives each constraint its motions, and the first colour that neither body has or, for half of the
// contacts, the second.
func (b *builder) colour(scratch *arena.Arena, g *Group, c *colourCounts, p *palette) {
	defer scratch.Rewind(scratch.Mark())
	bodies, links, rows := int32(g.Bodies.Len()), b.links, b.rows
	used := arena.Make[uint32](scratch, Kinds*(g.Bodies.Len()+1)) // by kind and row; a last row, which stays zero, serves all others
	others := motions{driver: bodies, rest: g.Motions, drivers: b.Drivers[g.Drivers.Lo:g.Drivers.Lo]}
	plain := used[Contact*(bodies+1):]
	for k, i := range b.order[c.links.Lo:c.links.Hi] {
		l, colour, row := &links[i], colours, int32(0)
		if l.kind == Contact && !b.isHub(l.larger) {
			x, y := rows[l.a], rows[l.b]
			colour, row = takeColour(&plain[x], &plain[y], l.second), min(x, y)
		} else if b.giveMotions(l, &b.Constraints[i], &others); !l.inTree() {
			of := used[int32(l.kind)*(bodies+1):]
			x, y := min(l.rowA, bodies), min(l.rowB, bodies)
			colour, row = takeColour(&of[x], &of[y], l.second), min(x, y)
			of[bodies] = 0
		}
		at := p.first(int(l.kind), colour) + int(row>>(p.bandShift&31))
		p.paints[k] = paint(at)
		p.counts[at]++
	}
	c.idle, g.Motions = others.rest, others.rest+1
}

// takeColour adds to two sets the first colour that neither has or, if second is 1 and there are two, the second.
func takeColour(x, y *uint32, second uint8) int {
	free := ^(*x | *y)
	later := free & (free - uint32(second))
	free = later | free&uint32((uint64(later)-1)>>32) // later, unless that is empty
	*x |= free & -free
	*y |= free & -free
	return bits.TrailingZeros32(free)
}

// motions hands out those of a group that are not its bodies'.
type motions struct {
	driver, rest int32
	drivers      []int32
}

// giveMotions gives new ones to the sides of a link that are not dynamic, so that lanes and workers never write to
// the same, and copies to those that are hubs.
func (b *builder) giveMotions(l *link, c *Constraint, m *motions) {
	if l.rowA, l.rowB = b.rows[orZero(l.a)], b.rows[orZero(l.b)]; l.kind == Contact {
		l.kind, l.second = HubContact, 0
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
func (b *builder) sortByColour(c *colourCounts, p *palette) {
	next := c.links.Lo
	for at, n := range p.counts {
		if n > 0 {
			kind, colour := at>>p.bandBits/(colours+1), at>>p.bandBits%(colours+1)
			p.counts[at], next = next, next+n
			c.colours[kind] |= 1 << colour
			c.ends[kind][colour] = next
		}
	}
	sorted, paints, places := b.sorted, p.paints, p.counts
	for k, i := range b.order[c.links.Lo:c.links.Hi] {
		at := &places[paints[k]]
		sorted[*at] = i
		*at++
	}
}

// packOverflow puts each constraint without a colour in the first block that has room and comes
// after those its bodies are in already. It leaves the number of blocks in c.
func (b *builder) packOverflow(scratch *arena.Arena, c *colourCounts, p *palette, bodies int) {
	// Only the last few blocks are searched, which keeps the time linear.
	const window = 64
	var opens [Kinds]struct {
		filled [window]uint8
		blocks int32
	}
	defer scratch.Rewind(scratch.Mark())
	after := arena.Make[[Kinds]int32](scratch, bodies)
	for k, i := range b.order[c.links.Lo:c.links.Hi] {
		l := &b.links[i]
		if p.colourOf(k) < colours || l.inTree() {
			continue
		}
		x := &after[b.rows[l.owner()]][l.kind]
		y := x
		if low := min(l.a, l.b); low > 0 {
			y = &after[b.rows[low]][l.kind]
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
