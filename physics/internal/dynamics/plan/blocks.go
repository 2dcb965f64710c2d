package plan

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

func (b *builder) fillGroups(_ *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		g := b.Groups[i] // a copy, since its neighbours are other workers'
		b.fill(&g, &b.groups[i])
		b.Groups[i] = g
	}
}

// fill puts a group's constraints into its blocks.
func (b *builder) fill(g *Group, c *colourCounts) {
	blocks := b.Blocks[g.Blocks[0].Lo:g.Blocks[Kinds-1].Hi]
	clear(blocks)
	for _, i := range b.order[c.links.Lo:c.links.Hi] {
		l, constraint := &b.links[i], &b.Constraints[i]
		next := &c.lane[l.kind][l.colour]
		block := *next + l.block
		if l.colour < colours {
			block = *next / lanes.Width
			*next++
		}
		k := &b.Blocks[block]
		at := k.Count
		k.Item[at], k.Pair[at], k.BodyA[at], k.BodyB[at] = constraint.Item, constraint.Pair, constraint.A, constraint.B
		k.RowA[at], k.RowB[at] = b.row(g, l.a, constraint.A), b.row(g, l.b, constraint.B)
		if l.kind == HubContact && l.larger == l.a {
			k.RowA[at], k.SplitA[at] = b.nextCopy(l.a)
		} else if l.kind == HubContact {
			k.RowB[at], k.SplitB[at] = b.nextCopy(l.b)
		}
		if l.kind < Tree {
			k.RowA[at], k.RowB[at] = b.jointRow(l.a, k.RowA[at]), b.jointRow(l.b, k.RowB[at])
		} else if k.Place = int32(l.place); l.childIsA {
			k.ChildIsA |= 1 << at
		}
		if l.kind < HubContact && b.islands[b.nodes[l.owner()].island].anchored {
			k.Anchored |= 1 << at
		}
		k.Count++
	}
	for j := range blocks {
		if k := &blocks[j]; k.Count < lanes.Width {
			idle := b.row(g, atRest, 0)
			for at := k.Count; at < lanes.Width; at++ {
				k.RowA[at], k.RowB[at] = idle, idle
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
func (b *builder) layOut() {
	list := arena.NewList[Colour](b.scratch, 16*len(b.groups))
	var blocks, drivers int32
	for i := range b.Groups {
		g := &b.Groups[i]
		g.Motions = int32(g.Bodies.Len())
		if i >= len(b.groups) {
			continue
		}
		c := &b.groups[i]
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
				list.Append(Colour{Blocks: Range{blocks, blocks + n}, Kind: uint8(kind), Overflow: colour == colours})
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
}
