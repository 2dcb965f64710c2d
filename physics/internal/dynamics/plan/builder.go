package plan

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// Planning waits on memory and on branches, so all that does is in parallel loops:
//
//	Connect: read the bodies ∥, link and unite ∥, number the islands, tally the links
//	Arrange: group the islands, sort the links, colour each group ∥, lay out, fill the blocks ∥

// builder is the working state of Connect and Arrange.
type builder struct {
	*Plan
	Input
	scratch *arena.Arena
	nodes   []node  // node 0 stands for all that is not dynamic
	parents []int32 // for each node: towards the root, which is its island's first node; 0 for a root
	islands []islandCounts
	links   []link  // one for each constraint
	first   int     // of the links that the running loop makes
	order   []int32 // of the links, group by group
	sorted  []int32 // the same, and within a group colour by colour
	hubs    []int32 // the nodes that are hubs of either kind
	watched []int32 // the links of Watched
	groups  []colourCounts
	runs    []run
}

// node is an awake dynamic body.
type node struct {
	extent, size, invMass float32
	joints                int32
	smallContacts         int32 // its contacts with much smaller dynamic bodies
	island                int32
	row                   int32      // its motion in its group
	copy, jointCopy       int32      // for a hub of contacts or of joints, the last of its copies in use
	class                 body.Class // that it asks for
	traits                traits
}

// traits is what constraints tell of a node, and so of its island.
type traits uint8

const (
	held     traits = 1 << iota // by a body that is not dynamic
	driven                      // by a kinematic body in motion
	anchored                    // by a joint to what is not dynamic, or by a loop of joints
	light                       // it is joined to a much heavier body
	touches                     // it has a contact
	watch                       // of a link alone: a blow on it may call for more substeps
)

// link is a constraint between nodes.
type link struct {
	a, b         int32 // nodes; atRest or driving for a side that is not dynamic
	larger       int32 // for a contact, the node that is much larger than the other, or 0
	rowA, rowB   int32
	block        int32 // for the overflow, among the blocks of the overflow
	kind, colour uint8
	ofA, ofB     traits
	second       bool // it takes the second colour that is free; see body.Scramble
	childIsA     bool // for a joint in a tree, with its block's place in the order of elimination
	place        uint16
}

// owner returns a dynamic side, or something below 1 if there is none.
func (l *link) owner() int32 { return max(l.a, l.b) }

func (b *builder) islandOf(l *link) *islandCounts { return &b.islands[b.nodes[l.owner()].island] }

func padded(n int32) int32 { return (n + lanes.Width - 1) &^ (lanes.Width - 1) }
