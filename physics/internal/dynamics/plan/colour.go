package plan

import (
	"math/bits"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// colours is the number of colours of each kind. A constraint that finds none has this one.
const colours = 32

// colourCounts counts a group's constraints, and then says where the next one of each colour goes.
type colourCounts struct {
	links   Range                     // in the order
	lane    [Kinds][colours + 1]int32 // for the overflow: its blocks, then its first block
	drivers int32
}

func (b *builder) colourGroups(w *slate.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		c := &b.groups[i]
		if b.Groups[i].Class.Exact {
			b.planTrees(w.Scratch(), c, b.Groups[i].Bodies.Len())
		}
		if b.colour(c) {
			b.packOverflow(w.Scratch(), c, b.Groups[i].Bodies.Len())
		}
	}
}

// colour gives each constraint the first colour that neither body has, or for half of the
// contacts the second; see body.Scramble. It reports whether any found none.
func (b *builder) colour(c *colourCounts) (overflow bool) {
	for _, i := range b.order[c.links.Lo:c.links.Hi] {
		l := &b.links[i]
		if min(l.a, l.b) == driving {
			c.drivers++
		}
		if l.inTree() {
			continue
		}
		if b.isHub(l.larger) {
			l.kind = HubContact
		} else {
			l.larger = 0
		}
		var unshared [2]uint32
		x, y := &unshared[0], &unshared[1]
		if l.a > 0 && !b.copied(l, l.a) {
			x = &b.nodes[l.a].usedColours[l.kind]
		}
		if l.b > 0 && !b.copied(l, l.b) {
			y = &b.nodes[l.b].usedColours[l.kind]
		}
		free := ^(*x | *y)
		if second := free & (free - 1); l.kind == Contact && second != 0 && body.Scramble(b.Constraints[i].A, b.Constraints[i].B)&1 != 0 {
			free = second
		}
		l.colour = uint8(bits.TrailingZeros32(free))
		*x |= free & -free
		*y |= free & -free
		c.lane[l.kind][l.colour]++
		overflow = overflow || free == 0
	}
	return overflow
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
		*x, *y, c.lane[l.kind][colours] = l.block+1, l.block+1, o.blocks
	}
}
