package plan

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/parallel"
	"github.com/slate/slate/physics/internal/tolerance"
)

// makeGroups makes the islands and the groups.
func (b *builder) makeGroups(f *slate.Frame) {
	b.Islands = take(b.Plan, b.scratch, &b.kept.islands, len(b.islands))
	groups, next := arena.NewList[Group](b.scratch, 16), arena.NewList[int32](b.scratch, 32)
	var g Group
	var links int32
	for rest := b.byClass(); len(rest) > 0; g = g.following() {
		var all, between int32
		rest, all, between = b.fillGroup(&g, int32(groups.Len()), rest)
		groups.Append(g)
		next.Append(links)
		links += all
		next.Append(links - between)
	}
	b.DynamicGroups, b.next = groups.Len(), next.Items()
	b.Drivers = take(b.Plan, b.scratch, &b.kept.drivers, int(g.Drivers.Hi))
	b.firstRows = take(b.Plan, b.scratch, &b.kept.firstRows, int(g.Bodies.Lo))
	for left := int32(len(b.Kinematic)); left > 0; left, g = left-groupCost, g.following() {
		g.Bodies.Hi += min(left, groupCost)
		groups.Append(g)
	}
	b.Groups = take(b.Plan, b.scratch, &b.kept.groups, groups.Len())
	copy(b.Groups, groups.Items())
	b.Bodies = take(b.Plan, b.scratch, &b.kept.bodies, int(g.Bodies.Lo))
	b.rows, b.groups = arena.MakeRaw[int32](b.scratch, len(b.nodes)), arena.MakeRaw[colourCounts](b.scratch, b.DynamicGroups)
	b.order, b.sorted = arena.MakeRaw[int32](b.scratch, int(links)), arena.MakeRaw[int32](b.scratch, int(links))
	f.For(2, parallel.GrainIf(min(len(b.nodes), len(b.links)) >= leastShared, 1), b.placeJob)
}

// following returns an empty group whose ranges start after g's.
func (g *Group) following() Group {
	return Group{Bodies: Range{padded(g.Bodies.Hi), padded(g.Bodies.Hi)}, Drivers: Range{g.Drivers.Hi, g.Drivers.Hi}}
}

// fillGroup gives an empty group the first of some islands, and those after it that are alike and fit. It
// returns the rest, and counts the group's links, and of those the contacts between its bodies.
func (b *builder) fillGroup(g *Group, number int32, islands []int32) (rest []int32, links, between int32) {
	first := &b.islands[islands[0]]
	class, tangled, small := first.class, first.tangled(), first.cost() <= tolerance.WaveCost
	// Groups of more substeps are smaller, down to what still fills the lanes, so that workers can share them.
	full := int32(groupCost) >> min(class.level(), 2)
	size, adapts, n := first.size, small, 0
	for ; n < len(islands) && g.Cost < full; n++ {
		t, island := &b.islands[islands[n]], &b.Islands[islands[n]]
		cost, at := t.cost(), g.Bodies.Hi
		if n > 0 && (cost >= groupCost || t.class != class || tangled || t.tangled() || cost <= tolerance.WaveCost != small) {
			break
		}
		size, adapts = min(size, t.size), adapts || b.Budget.most(cost) != 0
		*island = Island{}
		island.Bodies.Lo, island.Bodies.Hi, island.Held, island.Driven = at, at, t.traits&held != 0, t.traits&driven != 0
		t.group, t.firstRow = number, at-g.Bodies.Lo
		g.Bodies.Hi, g.Drivers.Hi, g.Cost = at+t.bodies, g.Drivers.Hi+t.drivers, g.Cost+cost
		links, between = links+t.links, between+t.between
	}
	g.Class, g.Size, g.Tangled, g.Small, g.Adapts = class.class(), size.float(), tangled, small, adapts
	return islands[n:], links, between
}

// place has two items, which do not depend on each other.
func (b *builder) place(_ *slate.Worker, lo, hi int) {
	if lo == 0 {
		b.sortLinks()
	}
	if hi == 2 {
		b.listBodies()
	}
}

// listBodies gives the bodies their places.
func (b *builder) listBodies() {
	bodies, firstRows, rows, islandOf := b.Bodies, b.firstRows, b.rows[1:], b.islandOf[1:]
	copy(bodies[len(firstRows):], b.Kinematic)
	for i, id := range b.Dynamic {
		members, first := &b.Islands[islandOf[i]].Bodies, b.islands[islandOf[i]].firstRow
		at := members.Hi
		rows[i], bodies[at], firstRows[at], members.Hi = at-members.Lo+first, id, first, at+1
		b.nodeOf[id] = atRest
	}
	b.rows[0] = 0
	for i := range b.Groups {
		g := &b.Groups[i]
		for ; g.Bodies.Hi != padded(g.Bodies.Hi); g.Bodies.Hi++ {
			bodies[g.Bodies.Hi] = bodies[g.Bodies.Hi-1]
		}
		g.Motions = int32(g.Bodies.Len() + g.Drivers.Len())
	}
}

// sortLinks sorts the links by group, so that workers can take a group each.
func (b *builder) sortLinks() {
	islands, order, next := b.islands, b.order, b.next
	for i, t := range b.tags {
		if t.owner >= 0 {
			at := &next[2*islands[t.owner].group+int32(t.between)]
			order[*at] = int32(i)
			*at++
		}
	}
	var end int32
	for i := range b.groups {
		b.groups[i].links, end = Range{end, next[2*i+1]}, next[2*i+1]
	}
}
