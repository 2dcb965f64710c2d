package avatar

import (
	"fmt"
	"slices"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// RagdollDef describes a ragdoll that poses a rig.
type RagdollDef struct {
	_ struct{}

	Bones []physics.RagdollBone // in the rig's rest pose, at the origin
	Nodes []int                 // the node that each bone turns. None may be above an earlier one
}

// Ragdoll is a checked RagdollDef. It is immutable, and serves any number of characters and worlds.
type Ragdoll struct {
	doll     *physics.Ragdoll
	skeleton skeleton
	bones    []ragdollBone
}

type ragdollBone struct {
	node int
	rest geom.Transform // of the node, in the world
	free bool           // it has no parent, so it moves its node as well as turning it
}

// skeleton is the parent of each node.
type skeleton []int

func newSkeleton(rig *bones.Rig) (s skeleton) {
	for _, node := range rig.Def().Nodes {
		s = append(s, node.Parent)
	}
	return s
}

// world returns a node's matrix and the product of its rotations in a pose, at the origin. Node −1 is the origin.
func (s skeleton) world(pose []bones.Pose, node int) (geom.Affine, geom.Quat) {
	matrix, rot := geom.NewAffine(geom.Vec3{}, geom.Identity(), geom.Vec3{X: 1, Y: 1, Z: 1}), geom.Identity()
	for ; node >= 0; node = s[node] {
		turn := pose[node].Rot.Normalize()
		local := geom.NewAffine(pose[node].Pos, turn, pose[node].Scale)
		matrix, rot = local.Mul(&matrix), turn.Mul(rot)
	}
	return matrix, rot.Normalize()
}

func (s skeleton) transform(pose []bones.Pose, node int) geom.Transform {
	matrix, rot := s.world(pose, node)
	return geom.Transform{Pos: matrix.Pos, Rot: rot}
}

// NewRagdoll checks a definition against a rig, and builds its shapes.
func NewRagdoll(rig *bones.Rig, def RagdollDef) (*Ragdoll, error) {
	if rig == nil || len(def.Nodes) != len(def.Bones) {
		return nil, fmt.Errorf("avatar: the rig is nil, or RagdollDef has %d nodes for %d bones: %w", len(def.Nodes), len(def.Bones), bones.ErrInvalid)
	}
	doll, err := physics.NewRagdoll(def.Bones)
	if err != nil {
		return nil, err
	}
	r, rest := &Ragdoll{doll: doll, skeleton: newSkeleton(rig)}, rig.RestPose()
	passed := make([]bool, len(rest)) // at or above an earlier bone's node
	for i, node := range def.Nodes {
		if node < 0 || node >= len(rest) {
			return nil, fmt.Errorf("avatar: RagdollDef.Nodes[%d] is %d, and there are %d: %w", i, node, len(rest), bones.ErrInvalid)
		}
		if passed[node] {
			return nil, fmt.Errorf("avatar: RagdollDef.Nodes[%d] is %d, which is at or above an earlier one: %w", i, node, bones.ErrInvalid)
		}
		for n := node; n >= 0 && !passed[n]; n = r.skeleton[n] {
			passed[n] = true
		}
		r.bones = append(r.bones, ragdollBone{node, r.skeleton.transform(rest, node), def.Bones[i].Parent < 0})
	}
	return r, nil
}

// Len returns the number of bones.
func (r *Ragdoll) Len() int {
	if r == nil {
		return 0
	}
	return len(r.bones)
}

func (r *Ragdoll) check(world *physics.World, bodies []physics.Body, placement geom.Transform, pose []bones.Pose) error {
	switch {
	case r.Len() == 0 || world == nil:
		return fmt.Errorf("avatar: the world is nil, or the ragdoll is not from NewRagdoll: %w", bones.ErrInvalid)
	case len(bodies) != len(r.bones) || len(pose) != len(r.skeleton):
		return fmt.Errorf("avatar: there are %d bodies for %d bones, and %d poses for %d nodes: %w", len(bodies), len(r.bones), len(pose), len(r.skeleton), bones.ErrInvalid)
	case !placement.IsFinite():
		return fmt.Errorf("avatar: the placement is %v: %w", placement, bones.ErrNotFinite)
	}
	return nil
}

// Add adds the ragdoll to a world in a pose of all the rig's nodes, or on an error nothing, and writes a body for each
// bone. def is as for physics.World.AddRagdoll, with the character's placement as its Pos and Rot.
func (r *Ragdoll) Add(world *physics.World, def physics.BodyDef, pose []bones.Pose, bodies []physics.Body) error {
	placement := geom.Transform{Pos: def.Pos, Rot: def.Rot.Normalize()}
	if err := r.check(world, bodies, placement, pose); err != nil {
		return err
	}
	if at := slices.IndexFunc(pose, func(p bones.Pose) bool { return !p.Pos.IsFinite() || !p.Rot.IsFinite() || !p.Scale.IsFinite() }); at >= 0 {
		return fmt.Errorf("avatar: the pose of node %d is %v: %w", at, pose[at], bones.ErrNotFinite)
	}
	if err := world.AddRagdoll(r.doll, def, bodies, nil); err != nil {
		return err
	}
	for i, bone := range r.bones {
		if err := world.Teleport(bodies[i], placement.Mul(r.skeleton.transform(pose, bone.node)).Mul(bone.rest.Inverse())); err != nil {
			for _, body := range bodies {
				_ = world.RemoveBody(body) // it was just added
			}
			return err
		}
	}
	return nil
}

// Pose overwrites the ragdoll's nodes, in a pose of all the rig's, so that a character at this placement lies as the
// bodies do. It leaves the other nodes as they are, as a clip does, so vrm.Blend can fade between the two.
func (r *Ragdoll) Pose(world *physics.World, bodies []physics.Body, placement geom.Transform, pose []bones.Pose) error {
	if err := r.check(world, bodies, placement, pose); err != nil {
		return err
	}
	for _, body := range bodies {
		if _, err := world.State(body); err != nil {
			return err
		}
	}
	placement.Rot = placement.Rot.Normalize()
	for i, bone := range r.bones {
		state, err := world.State(bodies[i])
		if err != nil {
			return err
		}
		wanted := placement.Inverse().Mul(geom.Transform{Pos: state.Pos, Rot: state.Rot}).Mul(bone.rest)
		parent, parentRot := r.skeleton.world(pose, r.skeleton[bone.node])
		pose[bone.node].Rot = parentRot.Conj().Mul(wanted.Rot).Normalize()
		if inverse, ok := parent.Inverse(); ok && bone.free {
			pose[bone.node].Pos = inverse.Apply(wanted.Pos)
		}
	}
	return nil
}
