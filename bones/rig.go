package bones

import (
	"bytes"
	"fmt"

	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// Rig is a baked RigDef. It is immutable, and shared between characters and systems.
type Rig struct {
	def   RigDef
	bytes []byte // def, as snapshots hold it
	hash  uint64

	// Inside the package nodes are numbered as package tree does. inner has that number for each node of def.
	inner    []int32
	skeleton tree.Skeleton
	poses    []tree.Pose // at rest
	nodes    []nodeInfo

	joints     []joint // parents first
	particles  []int32 // the nodes of all Dynamic Bone trees, parents first
	drives     []drive
	components []componentInfo
	mounts     []mount
	program    plan.Program

	turning  int     // joints that are not stems
	padding  float32 // the farthest that a virtual tail reaches beyond its node, at unit scale
	skewed   bool    // some rest scale is not uniform
	mirrored bool    // or is negative
	perFrame bool    // some component keeps its own time
	feedback bool    // some collider is placed before the chain that carries it has moved
}

// nodeInfo is what a node is to the chains.
type nodeInfo struct {
	joint, stem int32   // the joints that turn and shift it, or none
	component   int32   // whose tree it is in, or none
	root        bool    // of that tree
	moved       bool    // by a chain, its own or an ancestor's
	bearing     bool    // a chain's step reads its world transform
	owning      bool    // it is on the path to an owner that a chain moves
	parentSize  float32 // its parent's world scale at rest
}

// none stands for a missing index.
const none = -1

// joint is one bone of a chain: one Point in each character.
type joint struct {
	kind      solve.Kind
	node      int32
	child     int32     // the particle at its tip, or none if that is tail
	tail      geom.Vec3 // in the node's frame
	center    int32     // or none
	base      int32     // the node that its run hangs from
	component int32
	factors   [6]float32  // of the component's curves
	params    JointParams // of a spring
	bone      solve.Bone  // the part of a spring's constants that no setting changes
}

// drive is a run of a Dynamic Bone tree.
type drive struct {
	component, root int32
	rootRest        geom.Affine // the root's world matrix at rest
}

// componentInfo is a baked DynamicBone.
type componentInfo struct {
	standIn int32   // the owner, or if a chain moves it, its nearest ancestor that none does
	path    []int32 // from the owner up to, but without, standIn
	drive   int32   // any of its drives, or none
	nodes   []int32 // of its trees
}

// mount is a collider as one of the two models uses it.
type mount struct {
	collider int
	dynamic  bool
}

// NewRig checks and bakes a definition, which it copies.
func NewRig(def RigDef) (*Rig, error) {
	if err := def.check(); err != nil {
		return nil, fmt.Errorf("bones: %w", err)
	}
	r := &Rig{def: def.clone()}
	if err := r.bake(); err != nil {
		return nil, fmt.Errorf("bones: %w", err)
	}
	var w wire.Writer
	r.def.write(&w)
	r.bytes, r.hash = w.Buf, wire.Hash(0, w.Buf)
	return r, nil
}

// Def returns a copy of the rig's definition, to read, or to change and bake again.
func (r *Rig) Def() RigDef { return r.def.clone() }

// Hash returns the hash of the definition by which snapshots name the rig.
func (r *Rig) Hash() uint64 { return r.hash }

// NumNodes returns the number of nodes.
func (r *Rig) NumNodes() int { return len(r.def.Nodes) }

// NumJoints returns the number of nodes that chains turn.
func (r *Rig) NumJoints() int { return r.turning }

// Moves reports whether a chain sets the node's local rotation or position.
func (r *Rig) Moves(node int) bool {
	return node >= 0 && node < len(r.inner) && r.poses[r.inner[node]].Driven != 0
}

// RestPose returns every node's rest pose, in a new slice.
func (r *Rig) RestPose() []Pose {
	pose := make([]Pose, len(r.def.Nodes))
	for i := range pose {
		pose[i] = r.def.Nodes[i].rest()
		pose[i].Rot = unitRot(pose[i].Rot)
	}
	return pose
}

func (r *Rig) equals(other *Rig) bool { return r == other || bytes.Equal(r.bytes, other.bytes) }

// isUnit reports whether q is as near to unit length as float32 arithmetic leaves a rotation.
func isUnit(q geom.Quat) bool {
	n := q.Dot(q)
	return n > 1-1e-6 && n < 1+1e-6
}

// unitRot normalises q, but keeps the bits of one that needs no help.
func unitRot(q geom.Quat) geom.Quat {
	if isUnit(q) {
		return q
	}
	return q.Normalize()
}

// row returns the pose as package tree holds it.
func (p *Pose) row() tree.Row { return tree.NewRow(p.Pos, unitRot(p.Rot), p.Scale) }

func hasNegative(v geom.Vec3) bool { return v.X < 0 || v.Y < 0 || v.Z < 0 }

// bounded returns v, or zero if extreme scales have made it too long to compute with.
func bounded(v geom.Vec3) geom.Vec3 {
	if !inBounds(v) {
		return geom.Vec3{}
	}
	return v
}
