package plan

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/body"
)

// census counts a group's constraints, and then says where the next one of each colour goes.
type census struct {
	lane    [Kinds][colours + 1]int32 // for the rest: its blocks, then its first block
	drivers int32
}

// pack puts the constraints into blocks.
func (b *builder) pack(constraints []Constraint) {
	groups := arena.Make[census](b.scratch, b.Dynamic)
	anyRest := false
	for i := range b.links {
		if l := &b.links[i]; l.owner() > 0 {
			c := &groups[b.nodes[l.owner()].group]
			c.lane[l.kind][l.colour]++
			anyRest = anyRest || l.colour == colours
			if min(l.a, l.b) == driving {
				c.drivers++
			}
		}
	}
	if anyRest {
		b.packRest(groups)
	}
	b.layOut(groups)
	b.placeHubs()

	for i := range b.links {
		l, constraint := &b.links[i], &constraints[i]
		if l.owner() <= 0 {
			continue
		}
		group := b.nodes[l.owner()].group
		g, next := &b.Groups[group], &groups[group].lane[l.kind][l.colour]
		block := *next + l.block
		if l.colour < colours {
			block = *next / lanes.Width
			*next++
		}
		k := &b.Blocks[block]
		at := k.Count
		k.Item[at], k.Pair[at], k.BodyA[at], k.BodyB[at] = constraint.Item, constraint.Pair, constraint.A, constraint.B
		k.RowA[at], k.RowB[at] = b.row(g, l.a, constraint.A), b.row(g, l.b, constraint.B)
		if l.kind == Carried && l.carrier == l.a {
			k.RowA[at], k.SplitA[at] = b.borrow(l.a)
		} else if l.kind == Carried {
			k.RowB[at], k.SplitB[at] = b.borrow(l.b)
		}
		k.Count++
	}
	for i := range b.Groups {
		g := &b.Groups[i]
		for j := g.Blocks[0].Lo; j < g.Blocks[Kinds-1].Hi; j++ {
			if k := &b.Blocks[j]; k.Count < lanes.Width {
				idle := b.row(g, atRest, 0)
				for at := k.Count; at < lanes.Width; at++ {
					k.RowA[at], k.RowB[at] = idle, idle
				}
			}
		}
	}
}

// row returns the motion for one side of a constraint. A side that is not dynamic gets a new
// one, so that lanes and workers never write to the same.
func (b *builder) row(g *Group, node, id int32) int32 {
	switch node {
	case atRest:
		g.Motions++
		return g.Motions - 1
	case driving:
		b.Drivers[g.Drivers.Hi] = id
		g.Drivers.Hi++
		return int32(g.Bodies.Len() + g.Drivers.Len() - 1)
	}
	return b.nodes[node].row
}

// layOut gives each colour of each group its blocks.
func (b *builder) layOut(groups []census) {
	list := arena.NewList[Colour](b.scratch, 16*len(groups))
	var blocks, drivers int32
	for i := range b.Groups {
		g := &b.Groups[i]
		g.Motions = int32(g.Bodies.Len())
		if i >= len(groups) {
			continue
		}
		c := &groups[i]
		g.Drivers, g.Motions, drivers = Range{drivers, drivers}, g.Motions+c.drivers, drivers+c.drivers
		g.Colours.Lo = int32(list.Len())
		for kind := range c.lane {
			g.Blocks[kind].Lo = blocks
			for colour, n := range &c.lane[kind] {
				if n == 0 {
					continue
				}
				c.lane[kind][colour] = blocks
				if colour < colours {
					c.lane[kind][colour], n = blocks*lanes.Width, padded(n)/lanes.Width
				}
				list.Append(Colour{Blocks: Range{blocks, blocks + n}, Kind: uint8(kind), Rest: colour == colours})
				blocks += n
			}
			g.Blocks[kind].Hi = blocks
		}
		g.Colours.Hi = int32(list.Len())
	}
	b.Drivers = take(b.Plan, b.scratch, &b.kept.drivers, int(drivers))
	b.Colours = take(b.Plan, b.scratch, &b.kept.colours, list.Len())
	copy(b.Colours, list.Items())
	b.Blocks = take[body.Lanes](b.Plan, b.scratch, &b.kept.blocks, int(blocks))
	clear(b.Blocks)
}

// packRest puts each constraint without a colour in the first block that has room and comes
// after those its bodies are in already. It leaves the number of blocks in each census.
func (b *builder) packRest(groups []census) {
	// Only the last few blocks are searched, which keeps the time linear.
	const window = 64
	type open struct {
		filled [window]uint8
		blocks int32
	}
	defer b.scratch.Rewind(b.scratch.Mark())
	opens := arena.Make[[Kinds]open](b.scratch, len(groups))
	after := arena.Make[[Kinds]int32](b.scratch, len(b.nodes))
	for i := range b.links {
		l := &b.links[i]
		if l.colour < colours {
			continue
		}
		x, y := &after[l.owner()][l.kind], &after[l.owner()][l.kind]
		if low := min(l.a, l.b); low > 0 {
			y = &after[low][l.kind]
		}
		group := b.nodes[l.owner()].group
		o := &opens[group][l.kind]
		l.block = max(*x, *y, o.blocks-window)
		for l.block < o.blocks && o.filled[l.block%window] == lanes.Width {
			l.block++
		}
		if l.block == o.blocks {
			o.filled[l.block%window] = 0
			o.blocks++
		}
		o.filled[l.block%window]++
		*x, *y, groups[group].lane[l.kind][colours] = l.block+1, l.block+1, o.blocks
	}
}
