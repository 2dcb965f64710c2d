package bones

import (
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/geom"
)

// RigDef describes a skeleton and the chains that swing from it. Nodes and colliders are named by their index.
//
// Where Springs and SpringTrees overlap, a node follows the last one that lists it, trees counting after springs.
// A node that a DynamicBone moves may belong to nothing else.
type RigDef struct {
	_ struct{}

	Nodes        []Node // in any order; a parent may come after its child
	Colliders    []Collider
	Springs      []Spring
	SpringTrees  []SpringTree
	DynamicBones []DynamicBone
	Cloths       []Cloth
}

// Node is one transform of a skeleton, in its rest pose.
type Node struct {
	_ struct{}

	Name   string
	Parent int // -1 for a root, whose parent is the character's placement
	Pos    geom.Vec3
	Rot    geom.Quat
	Scale  *geom.Vec3 // nil is (1, 1, 1)
}

// Pose is a node's transform relative to its parent: scale, then rotate, then translate.
type Pose struct {
	_ struct{}

	Pos   geom.Vec3
	Rot   geom.Quat
	Scale geom.Vec3 // literal: zero collapses the node
}

// Shape is the form of a Collider.
type Shape uint8

// The shapes of colliders.
const (
	Sphere         Shape = iota // of Radius about Offset
	Capsule                     // of Radius about the segment from Offset to Tail
	Plane                       // through Offset, facing Normal
	TaperedCapsule              // from a sphere of Radius about Offset to one of TailRadius about Tail
	Box                         // reaching Half from Offset along the axes of Rot, and rounded by Radius
)

// Axis names an axis of a node's frame.
type Axis uint8

// The axes.
const (
	AxisNone Axis = iota
	AxisX
	AxisY
	AxisZ
)

// Collider is a shape that chains stay out of, or within. Its geometry is in the frame of its node.
type Collider struct {
	_ struct{}

	Node   int // ignored for a collider of the whole scene, whose frame is the world
	Shape  Shape
	Inside bool // keep chains within a sphere or capsule, or behind a plane
	Offset geom.Vec3
	Tail   geom.Vec3
	Normal geom.Vec3 // of any length; zero is +Z
	Radius float32

	TailRadius float32   // of a TaperedCapsule only
	Half       geom.Vec3 // of a Box only
	Rot        geom.Quat // of a Box only
}

// AxisCapsule returns a capsule given as Dynamic Bone gives it: by centre, axis, and a height that includes both caps.
// One no taller than it is wide, or with no axis, is a sphere.
func AxisCapsule(node int, center geom.Vec3, axis Axis, height, radius float32) Collider {
	half := float32(height*0.5) - radius
	if half <= 0 || axis < AxisX || axis > AxisZ {
		return Collider{Node: node, Offset: center, Radius: radius}
	}
	reach := rigdef.Axis(axis).Unit().Scale(half)
	return Collider{Node: node, Shape: Capsule, Offset: center.Sub(reach), Tail: center.Add(reach), Radius: radius}
}

// Spring is a VRM 1.0 spring: a list of nodes, each an ancestor of the next. Every joint but the last turns to point
// at the next one, and nodes between them ride along.
type Spring struct {
	_ struct{}

	Name      string
	Joints    []Joint
	Center    *int  // the node whose motion gives the chain no inertia; nil is the world
	Colliders []int // applied in this order
}

// Joint is one entry of a Spring.
type Joint struct {
	_ struct{}

	Node   int
	Params JointParams
	Limit  Limit
}

// JointParams are the settings of a VRM joint. All are literal; start from DefaultJointParams.
type JointParams struct {
	_ struct{}

	Stiffness    float32   // the pull towards the rest direction, in metres a second
	Drag         float32   // the share of velocity lost in a step, 0 to 1
	GravityPower float32   // in metres a second
	GravityDir   geom.Vec3 // in world axes; not normalised
	Radius       float32   // of the tail, against colliders
}

// DefaultJointParams returns the defaults of the VRM specification.
func DefaultJointParams() JointParams {
	return JointParams{Stiffness: 1, Drag: 0.5, GravityDir: geom.Vec3{Y: -1}}
}

// LimitKind is the form of a Limit.
type LimitKind uint8

// The kinds of limits.
const (
	LimitNone      LimitKind = iota
	LimitCone                // within Angle of the limit's +Y
	LimitHinge               // in its YZ plane, within Angle of +Y
	LimitSpherical           // within Pitch about its X axis and Yaw towards it
)

// Limit bounds the direction of a VRM joint, as the draft extension VRMC_springBone_limit does. Its frame has +Y along
// the bone at rest, and is then turned by Rot. Angles are in radians; beyond π (π/2 for Yaw) they limit nothing.
type Limit struct {
	_ struct{}

	Kind              LimitKind
	Angle, Pitch, Yaw float32
	Rot               geom.Quat
}

// SpringTree is a VRM 0.x bone group. Every node in the subtree of each root is a joint that points at its first child.
// A leaf points at a tail 0.07 along its own translation.
type SpringTree struct {
	_ struct{}

	Name      string
	Roots     []int
	Params    JointParams
	Center    *int
	Colliders []int
	// FirstChild maps a node to the child it points at, where that is not the child with the lowest index.
	FirstChild map[int]int
}

// Cloth links chains that hang side by side, as in a skirt or a cape. The kth tip of each is held to the kth tips of its
// neighbours, against stretch, and to their kth heads, against shear. Links let tips come closer, as cloth folds.
// Those between tips meet the colliders of both chains. Rig.FindCloths finds cloths from a rig's geometry.
type Cloth struct {
	_ struct{}

	Name string
	// Chains has the first node of each, in their order along the cloth. A chain is linked down to its end, or to
	// where it skips a node or, under Dynamic Bone, branches. All are of one model.
	Chains []int
	Closed bool // the last chain is linked to the first
	// Stretch and Shear are the shares by which the two kinds of links may grow beyond their lengths at rest.
	// A pleated skirt, which can flare, has a Stretch of 0.3 or more.
	Stretch, Shear float32
}

// DynamicBone is a component modelled on Dynamic Bone 1.3: one tree of particles for each root.
type DynamicBone struct {
	_ struct{}

	Name       string
	Owner      *int // the node that carries the component; nil is the character's placement
	Roots      []int
	Exclusions []int     // left out, with their subtrees
	EndLength  float32   // if positive, adds a particle beyond each leaf, this share of the last bone away
	EndOffset  geom.Vec3 // or else, if not zero, at this offset in the owner's axes
	FreezeAxis Axis      // particles stay in the plane across this axis of their parent
	Colliders  []int     // applied in this order
	Mode       UpdateMode
	Params     DynamicParams
	Curves     DynamicCurves
}

// DynamicParams are the settings of a DynamicBone. All are literal; start from DefaultDynamicParams.
type DynamicParams struct {
	_ struct{}

	// Each is multiplied by its curve, then clamped to between 0 and 1.
	Damping, Elasticity, Stiffness, Inertia, Friction float32

	Radius  float32   // of a particle; multiplied by its curve and by the owner's scale
	Gravity geom.Vec3 // a displacement a step, less the part that the root's rest tilt already shows
	Force   geom.Vec3 // a displacement a step
	Weight  float32   // 0 is the animated pose, 1 the full simulation
	Rate    float32   // the steps a second that the settings were tuned for; at 0 or below every step counts as one
}

// DefaultDynamicParams returns the defaults of Dynamic Bone.
func DefaultDynamicParams() DynamicParams {
	return DynamicParams{Damping: 0.1, Elasticity: 0.1, Stiffness: 0.1, Weight: 1, Rate: 60}
}

// DynamicCurves scale the settings of a DynamicBone along its trees.
type DynamicCurves struct {
	_ struct{}

	Damping, Elasticity, Stiffness, Inertia, Friction, Radius Curve
}

// Curve gives a factor at each place from a tree's root (0) to the end of its longest path (1). It is straight between
// its keys, which must ascend, and level beyond them. An empty one is 1.
type Curve []Key

// Key is a point on a Curve.
type Key struct {
	_ struct{}

	At, Value float32
}

// UpdateMode says when a DynamicBone takes its steps. A rig that uses any mode but UpdateFixed leaves the system's
// fixed rate as a whole, as if Config.PerFrame were set for its characters.
type UpdateMode uint8

// The update modes. All but the first are Dynamic Bone's own.
const (
	UpdateFixed    UpdateMode = iota // at the system's fixed rate, with interpolation
	UpdateFrame                      // one step a frame, its forces scaled by the frame's time ("Default")
	UpdateNormal                     // Rate steps a second of Times.Frame, at most three a frame
	UpdateUnscaled                   // likewise, of Times.Unscaled
	UpdatePhysics                    // likewise, of Times.Physics ("AnimatePhysics")
)
