package bvh

import (
	"math"
	"math/bits"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// AllLanes is the mask that leaves out no lane of the first node.
const AllLanes = 1<<Width - 1

// stackSize holds the lanes that a depth-first walk has yet to enter.
const stackSize = (Width-1)*MaxDepth + 1

// BoxQuery is the space within Reach of a box along every axis.
type BoxQuery struct {
	// Gaps is lowered by a walk: nothing that it passed over is nearer to Box than
	// the least of these.
	Gaps  lanes.Float
	Box   geom.Bounds
	Reach float32
}

// Near returns the lanes of one node that meet v.
func (n *Node) Near(v *BoxQuery) (mask uint32) {
	if lanes.Asm {
		return nearAsm(n, v)
	}
	return nearGo(n, v)
}

// Near visits the items whose boxes meet v, under the lanes of node 0 that are in
// mask, until visit returns false.
func (t Nodes) Near(mask uint32, v *BoxQuery, visit func(item int32) bool) {
	var stack [stackSize]Ref
	for n, top := &t[0], 0; ; mask = AllLanes {
		if lanes.Asm {
			mask &= nearAsm(n, v)
		} else {
			mask &= nearGo(n, v)
		}
		for ; mask != 0; mask &= mask - 1 {
			if r := n.Child[bits.TrailingZeros32(mask)&(Width-1)]; !r.IsItem() {
				stack[top] = r
				top++
			} else if !visit(r.Item()) {
				return
			}
		}
		if top == 0 {
			return
		}
		top--
		n = &t[stack[top].Node()]
	}
}

// Path is a box moving along a line, ready for slab tests. Places on it are
// fractions of the whole move.
type Path struct {
	lead, trail geom.Vec3 // the box's Max and Min at the start
	inverse     geom.Vec3 // of the move
	Limit       float32   // where the path ends
}

// Aim sets the path of a box, which is a point for a ray.
func (p *Path) Aim(box geom.Bounds, move geom.Vec3, limit float32) {
	// Some ulps of slack keep rounding from losing a box that the path grazes.
	const slack, floor = 1.0 / (1 << 21), 1e-12
	pad := box.Min.Abs().Add(box.Max.Abs()).Scale(0.5).Add(box.Max.Sub(box.Min)).Add(move.Abs()).Scale(slack).Add(geom.Vec3{X: floor, Y: floor, Z: floor})
	p.lead, p.trail = box.Max.Add(pad), box.Min.Sub(pad)
	p.inverse = geom.Vec3{X: invert(move.X), Y: invert(move.Y), Z: invert(move.Z)}
	p.Limit = limit
}

// invert stays finite, so that a slab test never multiplies zero by infinity.
func invert(x float32) float32 {
	const least = 1e-20
	if lanes.Abs(x) < least {
		return 1 / least
	}
	return 1 / x
}

// Cross sets where the path enters each of a node's boxes, and returns the lanes that it meets.
func (n *Node) Cross(p *Path, enter *lanes.Float) (mask uint32) {
	if lanes.Asm {
		return crossAsm(n, p, enter) & (1<<n.Count - 1)
	}
	return crossGo(n, p, enter) & (1<<n.Count - 1)
}

// Along visits the items whose boxes the path meets, under the lanes of node 0
// that are in mask, nearer ones first on the whole. It passes where the path
// enters the item's box, which does not depend on the tree. visit may lower
// p.Limit: boxes entered beyond it are skipped, so a negative one ends the walk.
func (t Nodes) Along(mask uint32, p *Path, visit func(item int32, enter float32)) {
	t.along(&t[0], mask, p, visit)
}

func (t Nodes) along(n *Node, mask uint32, p *Path, visit func(item int32, enter float32)) {
	var enter lanes.Float
nodes:
	for {
		if lanes.Asm {
			mask &= crossAsm(n, p, &enter)
		} else {
			mask &= crossGo(n, p, &enter)
		}
		for mask &= 1<<(n.Count&15) - 1; mask != 0; {
			// The bits of a time order as it does, so the lane can ride in the lowest three.
			first := uint32(math.MaxUint32)
			for rest := mask; rest != 0; rest &= rest - 1 {
				lane := uint32(bits.TrailingZeros32(rest)) % Width
				first = min(first, math.Float32bits(enter[lane])&^(Width-1)|lane)
			}
			lane := first % Width
			r, at := n.Child[lane], enter[lane]
			mask &^= 1 << lane
			switch {
			case math.Float32frombits(first-lane) > p.Limit:
				return
			case at > p.Limit:
			case r.IsItem():
				visit(r.Item(), at)
			case mask != 0:
				t.along(&t[r.Node()], AllLanes, p, visit)
			default:
				n, mask = &t[r.Node()], AllLanes
				continue nodes
			}
		}
		return
	}
}
