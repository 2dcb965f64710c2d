package plan

import (
	"math"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/lanes"
)

// Planning waits on memory and on branches. So all that reads at random is in parallel loops, and the passes
// that one worker makes read small records in order, with few branches:
//
//	Connect: read the bodies ∥, link and unite ∥, number the islands, tally the links
//	Arrange: group the islands, sort the links ∥ list the bodies, colour each group ∥, lay out, fill the blocks ∥

// builder is the working state of Connect and Arrange.
type builder struct {
	*Plan
	Input
	scratch  *arena.Arena
	nodes    []node  // node 0 stands for all that is not dynamic
	parents  []int32 // for each node: towards the root, which is its island's first node and its own parent
	islandOf []int32 // for each node
	rows     []int32 // for each node, its motion in its group
	islands  []islandCounts
	links    []link  // one for each constraint
	tags     []tag   // likewise
	joints   int     // the links that are, which come first
	order    []int32 // of the links, group by group; in each, the contacts between its bodies come last
	sorted   []int32 // the same, and within a group colour by colour
	hubs     []int32 // the nodes that are hubs of either kind
	watched  []int32 // the links of Watched
	groups   []colourCounts
	runs     []run
	next     []int32 // for each group, where its next link goes in the order, and its next contact between bodies
}

// node is an awake dynamic body.
type node struct {
	extent, invMass float32
	size            positive
	joints          int32
	smallContacts   int32    // its contacts with much smaller dynamic bodies
	copy, jointCopy int32    // for a hub of contacts or of joints, the last of its copies in use
	class           classSet // that it asks for
	traits          traits
}

// positive is the bits of a float that is not negative. They have its order, and min of them is far quicker.
type positive uint32

func positiveOf(x float32) positive { return positive(math.Float32bits(x)) }

func (p positive) float() float32 { return math.Float32frombits(uint32(p)) }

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
	a, b       int32 // nodes; atRest or driving for a side that is not dynamic
	larger     int32 // for a contact, the node that is much larger than the other, or 0
	rowA, rowB int32 // unless it is a plain Contact, which has those of its nodes
	block      int32 // for the overflow, among the blocks of the overflow
	kind       uint8
	ofA, ofB   traits
	second     uint8 // 1 if it takes the second colour that is free; see body.Scramble
	childIsA   bool  // for a joint in a tree, with its block's place in the order of elimination
	place      uint16
}

// owner returns a dynamic side, or something below 1 if there is none.
func (l *link) owner() int32 { return max(l.a, l.b) }

// orZero returns a side's node, or node 0 if it is not dynamic. As an index, max would compile to a branch.
func orZero(side int32) int32 { return side &^ (side >> 31) }

// tag is what the passes of one worker need of a link.
type tag struct {
	owner   int32 // as link.owner, and after tally its island, or -1 if it has none
	traits  traits
	between uint8 // 1 for a contact between two dynamic bodies
	ofNodes bool  // it tells something of its nodes too
}

// islandOfLink is for a link with a dynamic side, after tally.
func (b *builder) islandOfLink(i int32) *islandCounts { return &b.islands[b.tags[i].owner] }

func padded(n int32) int32 { return (n + lanes.Width - 1) &^ (lanes.Width - 1) }
