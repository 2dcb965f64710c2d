package plan

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// makeGroups makes the islands and the groups.
func (b *builder) makeGroups() {
	b.Islands = take(b.Plan, b.scratch, &b.kept.islands, len(b.islands))
	groups, ends := arena.NewList[Group](b.scratch, 16), arena.NewList[int32](b.scratch, 16)
	var g Group
	var links int32
	closeGroup := func() {
		if g.Bodies.Len() > 0 {
			groups.Append(g)
			ends.Append(links)
			g = Group{Bodies: Range{padded(g.Bodies.Hi), padded(g.Bodies.Hi)}, Drivers: Range{g.Drivers.Hi, g.Drivers.Hi}}
		}
	}
	for _, i := range b.byClass() {
		t := &b.islands[i]
		cost, tangled, small := t.cost(), t.tangled(), t.cost() <= tolerance.WaveCost
		// Groups of more substeps are smaller, down to what still fills the lanes, so that workers can share them.
		if g.Cost >= groupCost>>min(g.Class.Level, 2) || cost >= groupCost || t.class != g.Class || g.Tangled || tangled || small != g.Small {
			closeGroup()
		}
		if g.Cost == 0 {
			g.Size, g.Class, g.Tangled, g.Small = t.size, t.class, tangled, small
		}
		g.Size, g.Adapts = lanes.Min(t.size, g.Size), g.Adapts || small || b.Budget.most(cost) != body.Class{}
		b.Islands[i] = Island{Bodies: Range{g.Bodies.Hi, g.Bodies.Hi}, Held: t.traits&held != 0, Driven: t.traits&driven != 0}
		t.group, g.Bodies.Hi, g.Drivers.Hi, g.Cost, links = int32(groups.Len()), g.Bodies.Hi+t.bodies, g.Drivers.Hi+t.drivers, g.Cost+cost, links+t.links
	}
	closeGroup()
	b.DynamicGroups = groups.Len()
	b.Drivers = take(b.Plan, b.scratch, &b.kept.drivers, int(g.Drivers.Hi))
	b.sortLinks(ends.Items())
	for left := int32(len(b.Kinematic)); left > 0; left -= groupCost {
		g.Bodies.Hi += min(left, groupCost)
		closeGroup()
	}
	b.Groups = take(b.Plan, b.scratch, &b.kept.groups, groups.Len())
	copy(b.Groups, groups.Items())
	b.listBodies(g.Bodies.Lo)
}

// listBodies gives the bodies their places, of which there are so many.
func (b *builder) listBodies(places int32) {
	dynamic := places - padded(int32(len(b.Kinematic)))
	b.Bodies = take(b.Plan, b.scratch, &b.kept.bodies, int(places))
	b.firstRows = take(b.Plan, b.scratch, &b.kept.firstRows, int(dynamic))
	copy(b.Bodies[dynamic:], b.Kinematic)
	for i, id := range b.Dynamic {
		n := &b.nodes[i+1]
		members, first := &b.Islands[n.island].Bodies, b.Groups[b.islands[n.island].group].Bodies.Lo
		at := members.Hi
		n.row, b.Bodies[at], b.firstRows[at], members.Hi = at-first, id, members.Lo-first, at+1
	}
	for i := range b.Groups {
		g := &b.Groups[i]
		for ; g.Bodies.Hi != padded(g.Bodies.Hi); g.Bodies.Hi++ {
			b.Bodies[g.Bodies.Hi] = b.Bodies[g.Bodies.Hi-1]
		}
		g.Motions = int32(g.Bodies.Len() + g.Drivers.Len())
	}
}

// sortLinks sorts the links by group, so that workers can take a group each. ends is where those of each will end.
func (b *builder) sortLinks(ends []int32) {
	b.groups = arena.MakeRaw[colourCounts](b.scratch, len(ends))
	var total int32
	for i, end := range ends {
		b.groups[i].links, ends[i], total = Range{total, end}, total, end
	}
	b.order, b.sorted = arena.MakeRaw[int32](b.scratch, int(total)), arena.MakeRaw[int32](b.scratch, int(total))
	for i := range b.links {
		if l := &b.links[i]; l.owner() > 0 {
			next := &ends[b.islandOf(l).group]
			b.order[*next] = int32(i)
			*next++
		}
	}
}
