package plan

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// runBlocks is how many blocks of a colour are filled at a time.
const runBlocks = 16

// run is some blocks of one colour, and the sorted links that fill them. All of an overflow is one run.
type run struct {
	blocks, links Range
	idle          int32 // the motion for empty lanes
	overflow      bool
}

// layOut gives each colour of each group its blocks.
func (b *builder) layOut() {
	list, runs := arena.NewList[Colour](b.scratch, 16*len(b.groups)), arena.NewList[run](b.scratch, 16*len(b.groups)+len(b.order)/(runBlocks*lanes.Width))
	var blocks int32
	for i := range b.groups {
		g, c := &b.Groups[i], &b.groups[i]
		g.Colours.Lo = int32(list.Len())
		next := c.links.Lo
		for kind, used := range c.colours {
			g.Blocks[kind].Lo = blocks
			for colour := range used.all {
				links, n := Range{next, c.ends[kind][colour]}, c.overflow[kind]
				if next = links.Hi; colour == colours {
					runs.Append(run{Range{blocks, blocks + n}, links, c.idle, true})
				} else {
					n = padded(int32(links.Len())) / lanes.Width
					for at := int32(0); at < n; at += runBlocks {
						first := links.Lo + at*lanes.Width
						runs.Append(run{Range{blocks + at, blocks + min(at+runBlocks, n)}, Range{first, min(first+runBlocks*lanes.Width, links.Hi)}, c.idle, false})
					}
				}
				list.Append(Colour{Blocks: Range{blocks, blocks + n}, Kind: uint8(kind), Overflow: colour == colours})
				blocks += n
			}
			g.Blocks[kind].Hi = blocks
		}
		g.Colours.Hi = int32(list.Len())
	}
	b.Colours, b.runs = take(b.Plan, b.scratch, &b.kept.colours, list.Len()), runs.Items()
	copy(b.Colours, list.Items())
	b.Blocks = take[body.Lanes](b.Plan, b.scratch, &b.kept.blocks, int(blocks))
}

func (b *builder) fillRuns(_ *slate.Worker, lo, hi int) {
	for _, r := range b.runs[lo:hi] {
		blocks := b.Blocks[r.blocks.Lo:r.blocks.Hi]
		clear(blocks)
		if sorted := b.sorted[r.links.Lo:r.links.Hi]; !r.overflow {
			lanes.Fetch(b.links, sorted)
			lanes.Fetch(b.Constraints, sorted)
		}
		for n, i := range b.sorted[r.links.Lo:r.links.Hi] {
			if r.overflow {
				k := &blocks[b.links[i].block]
				b.fill(k, uint(k.Count), i)
			} else {
				b.fill(&blocks[n/lanes.Width], uint(n), i)
			}
		}
		for j := range blocks {
			k := &blocks[j]
			for at := k.Count; at < lanes.Width; at++ {
				k.RowA[at], k.RowB[at] = r.idle, r.idle
			}
		}
	}
}

// fill puts a constraint in a block's next lane, which is given modulo their number.
func (b *builder) fill(k *body.Lanes, lane uint, i int32) {
	l, c, at := &b.links[i], &b.Constraints[i], lane%lanes.Width
	k.Item[at], k.Pair[at], k.BodyA[at], k.BodyB[at], k.RowA[at], k.RowB[at], k.Count = c.Item, c.Pair, c.A, c.B, l.rowA, l.rowB, int32(at+1)
	switch {
	case l.kind == Contact:
		k.RowA[at], k.RowB[at] = b.rows[l.a], b.rows[l.b]
	case l.kind == StaticContact:
	case l.kind < HubContact:
		k.Place, k.ChildIsA, k.Anchored = int32(l.place), k.ChildIsA|one(l.childIsA)<<at, k.Anchored|one(b.islandOfLink(i).traits&anchored != 0)<<at
	case l.larger == l.a:
		k.SplitA[at] = b.split(l.a)
	default:
		k.SplitB[at] = b.split(l.b)
	}
}
