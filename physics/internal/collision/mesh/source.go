package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/heightfield"
)

// Every query reads a surface as a tree of boxes over blocks of triangles, through the functions of this file. A
// plain mesh has them stored. Those of a height field, and of any scaled surface, are derived as they are needed.

// innerNode marks the items of a derived node that are not blocks.
const innerNode = 1 << 26

func (m *Mesh) isDerived() bool { return m.field != nil || m.scaling.isSet }

// block returns one of the blocks, which may be in room.
func (m *Mesh) block(index int32, room *block) *block {
	b := room
	if m.field != nil {
		m.fieldBlock(index, room)
	} else {
		b = &m.blocks[index]
	}
	if m.scaling.isSet {
		m.scaling.apply(b, room)
		return room
	}
	return b
}

// root derives a node whose items cover all of the surface that is in a box.
func (m *Mesh) root(box geom.Bounds, node *bvh.Node) {
	if m.field == nil {
		m.open(innerNode, node)
		return
	}
	if m.scaling.isSet {
		box = m.scaling.undo(box)
	}
	m.field.Root(&box, node)
	m.scaling.applyToNode(node)
}

// open derives the node below an inner item.
func (m *Mesh) open(item int32, node *bvh.Node) {
	if m.field != nil {
		m.field.Open(heightfield.Tile(item), node)
	} else {
		*node = m.nodes[item-innerNode]
		for lane, r := range node.Child[:node.Count] {
			if !r.IsItem() {
				node.Child[lane] = bvh.ItemRef(innerNode + r.Node())
			}
		}
	}
	m.scaling.applyToNode(node)
}

// along visits the blocks whose boxes a box meets on its path, as bvh.Nodes.Along does.
func (m *Mesh) along(path *bvh.Path, box geom.Bounds, move geom.Vec3, limit float32, visit func(block int32, enter float32)) {
	if path.Aim(box, move, limit); !m.isDerived() {
		m.nodes.Along(bvh.AllLanes, path, visit)
		return
	}
	end := move.Scale(limit)
	m.alongDerived(box.Union(geom.Bounds{Min: box.Min.Add(end), Max: box.Max.Add(end)}).Expand(float32(rounding*largest(end))), path, visit)
}

func (m *Mesh) alongDerived(swept geom.Bounds, path *bvh.Path, visit func(block int32, enter float32)) {
	type entry struct {
		item  int32
		enter float32
	}
	var stack [(bvh.Width-1)*bvh.MaxDepth + 1]entry // each node's nearest on top
	var n bvh.Node
	var enter lanes.Float
	m.root(swept, &n)
	for top := 0; ; m.open(stack[top].item, &n) {
		first := top
		for mask := n.Cross(path, &enter); mask != 0; mask, top = mask&(mask-1), top+1 {
			e, at := entry{n.Child[lowest(mask)].Item(), enter[lowest(mask)]}, top
			for ; at > first && stack[at-1].enter < e.enter; at-- {
				stack[at] = stack[at-1]
			}
			stack[at] = e
		}
		for top--; top >= 0 && (stack[top].item < innerNode || stack[top].enter > path.Limit); top-- {
			if stack[top].enter <= path.Limit {
				visit(stack[top].item, stack[top].enter)
			}
		}
		if top < 0 {
			return
		}
	}
}

// walk visits the blocks within the probe's reach, until visit returns false. It lowers the horizon to the
// gap of any that it passes over, so that nothing unvisited is nearer than the horizon.
func (m *Mesh) walk(p *probe, visit func(block int32) bool) {
	if m.isDerived() {
		m.walkDerived(p, visit)
		return
	}
	var stack [(bvh.Width-1)*bvh.MaxDepth + 1]int32
	var found [4 * bvh.Width]int32 // blocks wait here while the cache fetches them
	var gaps lanes.Float
	for top, count := 1, 0; top > 0; {
		top--
		n, pushed, listed := &m.nodes[stack[top]], top, count
		for mask := nearNodes(n, p, &gaps); mask != 0; mask &= mask - 1 {
			lane := lowest(mask)
			switch r := n.Child[lane]; {
			case !r.IsItem():
				stack[top] = r.Node()
				top++
			case p.reaches(gaps[lane]):
				found[count] = r.Item()
				count++
			}
		}
		if top > pushed+1 {
			lanes.Fetch(m.nodes, stack[pushed:top])
		}
		if count > listed {
			lanes.Fetch(m.blocks, found[listed:count])
		}
		if top == 0 || count > len(found)-bvh.Width {
			for _, b := range found[:count] {
				if !visit(b) {
					return
				}
			}
			count = 0
		}
	}
}

func (m *Mesh) walkDerived(p *probe, visit func(block int32) bool) {
	var stack [(bvh.Width-1)*bvh.MaxDepth + 1]int32
	var n bvh.Node
	var gaps lanes.Float
	m.root(geom.Bounds{Min: p.middle.Sub(p.extent), Max: p.middle.Add(p.extent)}.Expand(p.radius+p.horizon), &n)
	for top := 0; ; m.open(stack[top], &n) {
		for mask := nearNodes(&n, p, &gaps) & (1<<n.Count - 1); mask != 0; mask &= mask - 1 {
			if item := n.Child[lowest(mask)].Item(); item >= innerNode {
				stack[top] = item
				top++
			} else if p.reaches(gaps[lowest(mask)]) && !visit(item) {
				return
			}
		}
		if top--; top < 0 {
			return
		}
	}
}

// stands reports whether a corner of a block's triangle stands out farther along the unit
// vector dir than all the vertices joined to it, within an angle of slack.
func (m *Mesh) stands(block int32, lane, corner int, dir geom.Vec3, slack float32) bool {
	stays := func(edge geom.Vec3) bool {
		if m.scaling.isSet {
			edge = edge.Mul(m.scaling.scale)
		}
		return !rises(edge, dir, slack)
	}
	if m.scaling.mirrors {
		corner = (3 - corner) % 3
	}
	if m.field != nil {
		return m.allFieldEdges(block, lane, corner, stays)
	}
	return m.allEdges(m.firsts[block]+int32(lane), corner, stays)
}
