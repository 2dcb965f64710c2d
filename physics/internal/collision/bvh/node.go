// Package bvh holds what the broad phase and triangle meshes share: the 8-wide
// node of a bounding-volume tree, the kernels that test it, the walks over it and
// the rule by which a tree is built from the top down. Its callers own the nodes
// and keep them within MaxDepth. All boxes are finite.
package bvh

import (
	"math"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

const (
	// Width is the number of lanes in a node.
	Width = lanes.Width
	// MaxDepth is the most nodes on a path from where a walk starts to an item.
	MaxDepth = 22
	// MaxNodes is the most nodes whose slots can be numbered.
	MaxNodes = 1 << (31 - slotShift)

	slotShift = 6 // a node is 64 words
)

// Slot names one lane of one node. It counts 4-byte words from the first node
// to the lane's Min.X, so that kernels use it as an index.
type Slot int32

// SlotOf returns the slot of a node's lane.
func SlotOf(node int32, lane int) Slot { return Slot(node<<slotShift + int32(lane)) }

// Node returns the number of the slot's node.
func (s Slot) Node() int32 { return int32(s) >> slotShift }

// Lane returns the slot's lane in its node.
func (s Slot) Lane() int { return int(s) & (Width - 1) }

// Ref is what a lane holds: a node, as its first slot, or an item, as the
// complement of the caller's number for it.
type Ref int32

// NodeRef refers to a node.
func NodeRef(node int32) Ref { return Ref(node << slotShift) }

// ItemRef refers to an item.
func ItemRef(item int32) Ref { return Ref(^item) }

// IsItem tells an item from a node.
func (r Ref) IsItem() bool { return r < 0 }

// Item returns the number of the item referred to.
func (r Ref) Item() int32 { return int32(^r) }

// Node returns the number of the node referred to.
func (r Ref) Node() int32 { return int32(r) >> slotShift }

// Node is up to eight boxes, each around a child. Lanes from Count on hold Nothing.
type Node struct {
	Min, Max lanes.Vec3
	Child    [Width]Ref
	Count    int32
	Parent   Slot    // the lane that holds this node
	Height   int32   // nodes below this one on every path, in a balanced tree
	Summary  Summary // of the parts below, while the broad phase needs it
}

var _ [4 << slotShift]byte = [unsafe.Sizeof(Node{})]byte{}

const far = math.MaxFloat32

// Nothing returns the box that meets none, and leaves any union as it was.
func Nothing() geom.Bounds {
	return geom.Bounds{Min: geom.Vec3{X: far, Y: far, Z: far}, Max: geom.Vec3{X: -far, Y: -far, Z: -far}}
}

var emptyNode = func() (n Node) {
	for lane := range Width {
		n.SetBox(lane, Nothing())
	}
	return n
}()

// Reset empties the node and hangs it under parent.
func (n *Node) Reset(parent Slot) {
	*n = emptyNode
	n.Parent = parent
}

// Box returns a lane's box.
func (n *Node) Box(lane int) geom.Bounds {
	i := lane & (Width - 1)
	return geom.Bounds{
		Min: geom.Vec3{X: n.Min.X[i], Y: n.Min.Y[i], Z: n.Min.Z[i]},
		Max: geom.Vec3{X: n.Max.X[i], Y: n.Max.Y[i], Z: n.Max.Z[i]},
	}
}

// SetBox changes a lane's box.
func (n *Node) SetBox(lane int, b geom.Bounds) {
	i := lane & (Width - 1)
	n.Min.X[i], n.Min.Y[i], n.Min.Z[i] = b.Min.X, b.Min.Y, b.Min.Z
	n.Max.X[i], n.Max.Y[i], n.Max.Z[i] = b.Max.X, b.Max.Y, b.Max.Z
}

// Nodes is the storage of one or more trees.
type Nodes []Node

// Child returns what a slot holds.
func (t Nodes) Child(s Slot) Ref { return t[s.Node()].Child[s.Lane()] }

// Box returns a slot's box.
func (t Nodes) Box(s Slot) geom.Bounds { return t[s.Node()].Box(s.Lane()) }

// SetBox changes a slot's box.
func (t Nodes) SetBox(s Slot, b geom.Bounds) { t[s.Node()].SetBox(s.Lane(), b) }
