// Package rig bakes a definition into the immutable tables that all its characters share: the skeleton in depth-first
// order, the joints, and the program of runs that steps them. It also derives the solver's constants from settings.
// It assumes a definition that has passed its Check.
package rig

import (
	"bytes"
	"slices"

	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// None stands for a missing index.
const None = rigdef.None

// Handle is the underlying type of the public Rig, to which its pointers convert. It shows no fields.
type Handle struct{ rig Rig }

// Rig returns the rig that h holds.
func (h *Handle) Rig() *Rig { return &h.rig }

// Handle returns what holds r.
func (r *Rig) Handle() *Handle { return r.handle }

// Rig is a baked definition. It is immutable, and shared between characters and systems.
type Rig struct {
	handle *Handle

	Definition rigdef.Rig
	Encoded    []byte // Definition, as snapshots hold it
	ID         uint64

	// Inside the package nodes are numbered as package tree does. Index has that number for each node of Definition.
	Index    []int32
	Skeleton tree.Skeleton
	Poses    []tree.Pose // at rest
	Nodes    []NodeInfo

	Joints     []Joint // parents first
	Particles  []int32 // the nodes of all Dynamic Bone trees, parents first
	Forcings   []Forcing
	Components []Component
	Colliders  []ColliderUse // one for each record
	Solids     []int         // the colliders of Definition that other characters can meet
	Tops       []int32       // the nodes that chains move, below those that none does

	Program     plan.Program
	LeanProgram plan.Program // without the nodes that no chain reads

	Rotating       int     // joints that are not branches
	TailReach      float32 // the farthest that a virtual tail reaches beyond its node, at unit scale
	TipRadius      float32 // the largest, at unit scale
	NonUniform     bool    // some rest scale is not uniform
	Mirrored       bool    // or is negative
	PerFrame       bool    // some component keeps its own time
	LaggedCollider bool    // some collider is placed before the chain that carries it has moved
}

// NodeInfo is what a node is to the chains.
type NodeInfo struct {
	Joint, Branch int32   // the joints that turn and shift it, or None
	Component     int32   // whose tree it is in, or None
	Root          bool    // of that tree
	Simulated     bool    // by a chain, its own or an ancestor's
	ReadByChains  bool    // a chain's step reads its world transform
	OnOwnerPath   bool    // it is on the path to an owner that a chain moves
	ParentScale   float32 // its parent's world scale at rest
}

// Joint is one bone of a chain: one Point in each character.
type Joint struct {
	Kind         solve.Kind
	Node         int32
	Child        int32     // the particle at its tip, or None if that is tail
	Tail         geom.Vec3 // in the node's frame
	Center       int32     // or None
	Base         int32     // the node that its run hangs from
	Component    int32
	CurveFactors [6]float32         // of the component's curves
	Params       rigdef.JointParams // of a spring
	Bone         solve.Bone         // the part of a spring's constants that no setting changes
}

// Forcing says where the forces on one run of a Dynamic Bone tree come from.
type Forcing struct {
	Component, Root int32
	RootRest        geom.Affine // the root's world matrix at rest
}

// Component is a baked DynamicBone.
type Component struct {
	OwnerAncestor int32   // the owner, or if a chain moves it, its nearest ancestor that none does
	OwnerPath     []int32 // from the owner up to, but without, OwnerAncestor
	Forcing       int32   // any of its forcings, or None
	Nodes         []int32 // of its trees
}

// ColliderUse is one record of a collider, as one of the two models uses it.
type ColliderUse struct {
	Collider, Record int
	Dynamic          bool
}

// New bakes a definition, which it keeps.
func New(def rigdef.Rig) (*Rig, error) {
	if err := def.Check(); err != nil {
		return nil, err
	}
	h := new(Handle)
	r := &h.rig
	r.handle, r.Definition = h, def
	if err := r.bake(); err != nil {
		return nil, err
	}
	var w wire.Writer
	def.Write(&w)
	r.Encoded, r.ID = w.Buf, wire.Hash(0, w.Buf)
	if valid.Checked {
		r.checkInvariants()
	}
	return r, nil
}

// restTree returns the rig at rest at the origin, in memory of its own.
func (r *Rig) restTree() tree.Tree {
	count := len(r.Poses)
	t := tree.Tree{
		Skeleton: &r.Skeleton, State: &tree.State{Root: r.Poses[0], Count: int32(count)}, Poses: slices.Clone(r.Poses), Frame: 1, Time: 1,
		Nodes: make([]tree.Node, count), Axes: make([]tree.Axes, count),
	}
	for n := range t.Nodes {
		t.Nodes[n].Local = t.Poses[n].Current
	}
	t.FindNonUniform()
	t.InvalidateAll()
	t.Refresh()
	return t
}

// RestTip returns the far end of the bone in a tree at rest.
func (j *Joint) RestTip(rest *tree.Tree) geom.Vec3 {
	if j.Child != None {
		return rest.Nodes[j.Child].World.Pos
	}
	return new(rest.Matrix(j.Node)).Apply(j.Tail)
}

// Owner returns the node that carries the component.
func (c *Component) Owner() int32 {
	if len(c.OwnerPath) > 0 {
		return c.OwnerPath[0]
	}
	return c.OwnerAncestor
}

// AffectsConstants reports whether the constants of some chain depend on the node's pose.
func (n *NodeInfo) AffectsConstants() bool { return n.Component != None || n.OnOwnerPath }

// Equals reports whether two rigs have one definition.
func (r *Rig) Equals(other *Rig) bool { return r == other || bytes.Equal(r.Encoded, other.Encoded) }

// bounded returns v, or zero if extreme scales have made it too long to compute with.
func bounded(v geom.Vec3) geom.Vec3 {
	if !valid.InBounds(v) {
		return geom.Vec3{}
	}
	return v
}
