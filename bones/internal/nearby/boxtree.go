package nearby

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/geom"
)

// far, in metres, is beyond every valid shape, and twice it is still finite.
const far = 1e30

var (
	everywhere = geom.Bounds{}.Expand(far)
	nowhere    = geom.Bounds{}.Expand(-far)
)

// refitsPerBuild is how often each box may move, on average, before the tree is built again.
const refitsPerBuild = 64

// boxTree finds the boxes that overlap another. It is a complete binary tree, in which node n has the children 2n and 2n+1.
type boxTree struct {
	nodes  []geom.Bounds // the second half are the leaves
	boxes  []geom.Bounds
	order  []int32 // the box at each leaf
	leaf   []int32 // the node of each box
	refits int
}

// resize sets the number of boxes. New ones are nowhere.
func (t *boxTree) resize(count int) {
	for len(t.boxes) < count {
		t.boxes = append(t.boxes, nowhere)
	}
	t.boxes = t.boxes[:count]
}

func (t *boxTree) set(box int32, bounds geom.Bounds) {
	if t.boxes[box] == bounds {
		return
	}
	if t.boxes[box] = bounds; int(box) >= len(t.order) {
		return
	}
	n := t.leaf[box]
	for t.nodes[n] = bounds; n > 1; n /= 2 {
		t.nodes[n/2] = t.nodes[n].Union(t.nodes[n^1])
	}
	t.refits++
}

// update must come between changes and the next query.
func (t *boxTree) update() {
	count := len(t.boxes)
	if count == len(t.order) && t.refits <= refitsPerBuild*count {
		return
	}
	leaves := 1 << bits.Len(uint(max(count, 1)-1))
	t.nodes, t.order, t.leaf, t.refits = state.Resize(t.nodes, 2*leaves), state.Resize(t.order, count), state.Resize(t.leaf, count), 0
	for i := range t.order {
		t.order[i] = int32(i)
	}
	t.split(t.order, leaves)
	for n := 2*leaves - 1; n > 0; n-- {
		switch i := n - leaves; {
		case i >= count:
			t.nodes[n] = nowhere
		case i >= 0:
			t.nodes[n], t.leaf[t.order[i]] = t.boxes[t.order[i]], int32(n)
		default:
			t.nodes[n] = t.nodes[2*n].Union(t.nodes[2*n+1])
		}
	}
}

// split orders the boxes of a subtree with this many leaves, by the axis along which their centres spread most.
func (t *boxTree) split(order []int32, leaves int) {
	if len(order) <= 2 {
		return
	}
	center := func(box int32) geom.Vec3 { return t.boxes[box].Min.Add(t.boxes[box].Max) }
	spread := nowhere
	for _, box := range order {
		spread = spread.Union(geom.Bounds{Min: center(box), Max: center(box)})
	}
	size, axis := spread.Max.Sub(spread.Min), geom.Vec3{Z: 1}
	if size.X >= max(size.Y, size.Z) {
		axis = geom.Vec3{X: 1}
	} else if size.Y >= size.Z {
		axis = geom.Vec3{Y: 1}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(center(a).Dot(axis), center(b).Dot(axis)) })
	half := min(leaves/2, len(order))
	t.split(order[:half], leaves/2)
	t.split(order[half:], leaves/2)
}

// query appends the boxes that overlap bounds to dst, in ascending order.
func (t *boxTree) query(bounds geom.Bounds, dst []int32) []int32 {
	leaves, start := len(t.nodes)/2, len(dst)
	for n := min(len(t.order), 1); n > 0; {
		if t.nodes[n].Overlaps(bounds) {
			if n < leaves {
				n *= 2
				continue
			}
			dst = append(dst, t.order[n-leaves])
		}
		if n >>= bits.TrailingZeros(^uint(n)); n > 0 { // up past the right children, and on to the sibling
			n++
		}
	}
	slices.Sort(dst[start:])
	return dst
}
