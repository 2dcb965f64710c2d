// Package solve steps chains, eight at a time. It owns the records that the kernels read and write, and assumes that
// every index in a Block is in range and that no chain of a Stage hangs from another.
//
// Chains keep their state with their character. A Block only says where its eight chains are, so any chains of one
// kind can share one, whatever rig they come from. The scalar code in this package defines each kernel.
package solve

import (
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Kind says what is done to a run of nodes, in which each is the parent of the next.
type Kind uint8

// The kinds of runs.
const (
	Rigid    Kind = iota // nodes that follow their parents rigidly
	Collider             // a collider, taken from its node's frame to the world
	Spring               // VRM joints
	Dynamic              // Dynamic Bone nodes that turn towards an only child
	Branch               // a Dynamic Bone particle whose parent branches, and which therefore translates
)

// Flags are the options that all runs of a Stage share.
type Flags uint8

// The options of a run.
const (
	Centered   Flags = 1 << iota // the state is in the frame of a centre node
	Limited                      // some joint has an angle limit
	Frozen                       // particles keep to a plane
	NoStep                       // the component has no step in this frame
	Static                       // no chain moves these nodes
	NonUniform                   // the character's scale is not uniform; it needs matrices
	Linked                       // links join the chains
	Unread                       // no other run reads the world transforms of the chain, and the kernels need not store them
)

// Point is the state of the far end of a bone.
type Point struct {
	Pos  geom.Vec3
	Hit  float32 // 1 after a Dynamic Bone particle's collision, else 0
	Prev geom.Vec3
	_    float32
}

// Bone is the constants of one bone, in groups of four floats.
type Bone struct {
	Rest geom.Quat // the local rotation before the bone turns

	Axis geom.Vec3 // the unit direction of the bone at Rest, in its parent's frame
	Len  float32   // at unit scale: of its node for a Spring, else of the tree's anchor

	GravityOrGoal geom.Vec3 // Spring: gravity. Else: the goal, which is the animated bone, in the anchor's frame
	Retention     float32   // the share of velocity that a step keeps

	Stiffness  float32 // Spring: stiffness. Else: how far the particle may stray from its goal, in bone lengths
	Gain       float32 // of forces, when one step stands for several
	Radius     float32
	Elasticity float32

	Inertia        float32
	HitRetention   float32 // Retention after a collision
	LocalLen       float32 // the length of a Branch, in its parent's frame
	RestIsIdentity int32   // 1 if Rest is the identity; see SetRest

	Normal geom.Vec3 // of the plane of a Frozen particle, in the anchor's frame
	_      float32

	Limit Limit
}

// SetRest sets Rest and RestIsIdentity.
func (b *Bone) SetRest(rest geom.Quat) {
	if b.Rest, b.RestIsIdentity = rest, 0; rest == geom.Identity() {
		b.Rest, b.RestIsIdentity = geom.Identity(), 1 // with no negative zero
	}
}

// Forcing is the forces on a run of a Dynamic Bone component.
type Forcing struct {
	OwnerPos geom.Vec3 // where the owner was at the last step
	_        float32

	Offset geom.Vec3 // the owner, in the frame of the node that stands for it
	Scale  float32

	Down     geom.Vec3 // gravity's direction
	TauFixed float32   // a step counts TauFixed + TauRate·dt times

	Sum     geom.Vec3 // gravity and force
	TauRate float32

	Tilt   geom.Vec3 // the gravity that the root's rest tilt accounts for, in the anchor's frame
	Period float32   // the seconds that one count stands for
}

// Refs are the places of eight records in their table, in units of eight bytes, which an address can scale by.
type Refs lanes.Int

// The sizes of records, in the units of Refs.
const (
	NodeUnits    = 8
	PointUnits   = 4
	BoneUnits    = 16
	ForcingUnits = 10
	ShapeUnits   = 4 // and of a LocalShape
)

// Block says where in the Tables eight runs begin. Lanes from Count on repeat lane 0.
type Block struct {
	Len, Count         int32              // Len is that of lane 0
	FirstShape, Shapes int32              // the first of its ShapeRefs, and how many
	Member             [lanes.Width]uint8 // the character, among Pass.Members
	Shared             int32              // 1 if all lanes have the same Bone
	_                  int32

	Lens           lanes.Int // descending. Only chains differ in length
	Parent, Node   Refs
	Point, Bone    Refs // for a Collider, the Shape and the LocalShape
	Frame          Refs // the centre, or the anchor: the parent of a Dynamic Bone tree's root. For a Collider, its kind
	Owner, Forcing Refs
}

func (b *Block) parent(i int) int32     { return b.Parent[i] / NodeUnits }
func (b *Block) node(i int) int32       { return b.Node[i] / NodeUnits }
func (b *Block) point(i int) int32      { return b.Point[i] / PointUnits }
func (b *Block) bone(i int) int32       { return b.Bone[i] / BoneUnits }
func (b *Block) frame(i int) int32      { return b.Frame[i] / NodeUnits }
func (b *Block) owner(i int) int32      { return b.Owner[i] / NodeUnits }
func (b *Block) forcing(i int) int32    { return b.Forcing[i] / ForcingUnits }
func (b *Block) shape(i int) int32      { return b.Point[i] / ShapeUnits }
func (b *Block) localShape(i int) int32 { return b.Bone[i] / ShapeUnits }

// Stage is blocks of one kind and flags, longest first, and with their ShapeRefs in the same order.
type Stage struct {
	Kind       Kind
	Flags      Flags
	Lo, Hi     int32
	Ragged     bool  // the lanes of some block differ in length
	Aligned    bool  // the other ends of each Links are one whole block, in order, as for eight characters of a rig
	MoreRounds int32 // if Linked: how often, after the first, its links are collided and pulled
	FirstLinks int32 // if Linked: from here, for each depth and level, a Links for each block that reaches it
}

// Tables are the records of all characters.
type Tables struct {
	Nodes       []tree.Node
	Axes        []tree.Axes // at the same indices as Nodes, for the characters that have them
	Points      []Point
	Bones       []Bone
	Forcings    []Forcing
	LocalShapes []LocalShape
	Shapes      []Shape
}

// Member is a character's tree, and where it begins in Tables.Nodes.
type Member struct {
	tree.Tree
	Base int32

	Nearby     []ShapeRef // the colliders in Step.Nearby that its chains meet after their own
	Contacts   []Contacts // for each joint, or nil if none touches the world
	FirstPoint int32      // in Tables.Points
}

// Step is the settings of one step.
type Step struct {
	Dt float32
	// Share is 1 for a real step. Below that, the step is only tried: the state stays, and the bones are shown
	// this share of the way.
	Share     float32
	Wind      geom.Vec3
	Scaled    bool // forces and radii of springs grow with their nodes
	WholeBone bool
	Nearby    []Shape // the NullShapes, and the colliders of the scene and of other characters; nil if there are none
	Touching  bool    // some Member has Contacts
}

// Pass is one step of some characters.
type Pass struct {
	Tables
	Step
	Members   []Member
	ShapeRefs []ShapeRefs
	Links     []Links
}
