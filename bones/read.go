package bones

import (
	"fmt"

	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

// lockNode locks the system, finds a node and points t at its tree, unless it returns an error.
func (s *System) lockNode(h Character, node int, t *tree.Tree) (*state.Character, int32, error) {
	c, err := s.lockCharacter(h)
	if err != nil {
		return nil, 0, err
	}
	r := s.state.ViewTree(c, t)
	if err := valid.Index("node", node, len(r.Index)); err != nil {
		s.mutex.Unlock()
		return nil, 0, fmt.Errorf("bones: %w", err)
	}
	return c, r.Index[node], nil
}

// lockNodes locks the system and points t at a character's tree, unless it returns an error. It returns the inner
// number of each node, of which there must be count.
func (s *System) lockNodes(h Character, count int, t *tree.Tree) ([]int32, error) {
	c, err := s.lockCharacter(h)
	if err != nil {
		return nil, err
	}
	r := s.state.ViewTree(c, t)
	if count != len(r.Index) {
		s.mutex.Unlock()
		return nil, fmt.Errorf("bones: dst has length %d, and the rig has %d nodes: %w", count, len(r.Index), ErrInvalid)
	}
	return r.Index, nil
}

// refresh brings a character's world transforms up to date, as far as a node.
func (s *System) refresh(h Character, t *tree.Tree, last int32) {
	s.state.NoteRead(&s.state.Characters[h.slot])
	t.RefreshTo(last)
}

// Rig returns the character's rig, or one with the same definition.
func (s *System) Rig(character Character) (*Rig, error) {
	c, err := s.lockCharacter(character)
	if err != nil {
		return nil, err
	}
	defer s.mutex.Unlock()
	return (*Rig)(s.state.RigOf(c).Handle()), nil
}

// Characters appends the handle of every character to dst. It is how a new process finds them after a Restore.
func (s *System) Characters(dst []Character) ([]Character, error) {
	if err := s.lock(); err != nil {
		return dst, err
	}
	defer s.mutex.Unlock()
	for slot := range s.state.Characters {
		if c := &s.state.Characters[slot]; c.Rig != state.None {
			dst = append(dst, Character{uint32(slot), c.Generation, s.state.Tag})
		}
	}
	return dst, nil
}

func worldTransform(t *tree.Tree, n int32) geom.Transform {
	world := &t.Nodes[n].World
	return geom.Transform{Pos: world.Pos, Rot: world.Rot}
}

// WorldTransform returns a node's world position and rotation. Under a mirror the rotation is that of the node's matrix
// with all three axes reversed.
func (s *System) WorldTransform(character Character, node int) (geom.Transform, error) {
	var t tree.Tree
	_, n, err := s.lockNode(character, node, &t)
	if err != nil {
		return geom.Transform{}, err
	}
	defer s.mutex.Unlock()
	s.refresh(character, &t, n)
	return worldTransform(&t, n), nil
}

// WorldTransforms is WorldTransform for every node. dst has one entry for each.
func (s *System) WorldTransforms(character Character, dst []geom.Transform) error {
	var t tree.Tree
	nodes, err := s.lockNodes(character, len(dst), &t)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	s.refresh(character, &t, t.Count-1)
	for i, n := range nodes {
		dst[i] = worldTransform(&t, n)
	}
	return nil
}

// WorldMatrix returns a node's world matrix: the product of the placement and all local transforms down to it.
func (s *System) WorldMatrix(character Character, node int) (geom.Affine, error) {
	var t tree.Tree
	_, n, err := s.lockNode(character, node, &t)
	if err != nil {
		return geom.Affine{}, err
	}
	defer s.mutex.Unlock()
	s.refresh(character, &t, n)
	return t.Matrix(n), nil
}

// WorldMatrices is WorldMatrix for every node. dst has one entry for each.
func (s *System) WorldMatrices(character Character, dst []geom.Affine) error {
	var t tree.Tree
	nodes, err := s.lockNodes(character, len(dst), &t)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	s.refresh(character, &t, t.Count-1)
	t.WorldMatrices(nodes, dst)
	return nil
}

// SkinMatrices sets dst[i] to the world matrix of node joints[i] times inverseBind[i]. All three have one length,
// and dst must not overlap inverseBind.
func (s *System) SkinMatrices(character Character, joints []int, inverseBind, dst []geom.Affine) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	var t tree.Tree
	r := s.state.ViewTree(c, &t)
	if len(inverseBind) != len(joints) || len(dst) != len(joints) {
		return fmt.Errorf("bones: %d joints, %d in inverseBind and %d in dst: %w", len(joints), len(inverseBind), len(dst), ErrInvalid)
	}
	if err := valid.Indices("joints", joints, len(r.Index)); err != nil {
		return fmt.Errorf("bones: %w", err)
	}
	s.indices = state.Resize(s.indices, len(joints))
	for i, node := range joints {
		s.indices[i] = r.Index[node]
	}
	s.refresh(character, &t, t.Count-1)
	t.WorldMatrices(s.indices, dst)
	tree.Multiply(dst, inverseBind, dst)
	return nil
}

func localPose(t *tree.Tree, n int32) Pose {
	return Pose{Pos: t.Nodes[n].Local.Pos, Rot: tree.RemoveHalfTurn(t.Nodes[n].Local.Rot, t.Poses[n].Scale), Scale: t.Poses[n].Scale}
}

// LocalPose returns a node's transform relative to its parent: its animated pose, as the chains have changed it.
func (s *System) LocalPose(character Character, node int) (Pose, error) {
	var t tree.Tree
	_, n, err := s.lockNode(character, node, &t)
	if err != nil {
		return Pose{}, err
	}
	defer s.mutex.Unlock()
	return localPose(&t, n), nil
}

// LocalPoses is LocalPose for every node. dst has one entry for each.
func (s *System) LocalPoses(character Character, dst []Pose) error {
	var t tree.Tree
	nodes, err := s.lockNodes(character, len(dst), &t)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	for i, n := range nodes {
		dst[i] = localPose(&t, n)
	}
	return nil
}

// LocalRotations is LocalPoses for rotations alone. That is all that chains change, except that Dynamic Bone also
// shifts the children of a node that branches.
func (s *System) LocalRotations(character Character, dst []geom.Quat) error {
	var t tree.Tree
	nodes, err := s.lockNodes(character, len(dst), &t)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	for i, n := range nodes {
		if dst[i] = t.Nodes[n].Local.Rot; t.Mirrored {
			dst[i] = tree.RemoveHalfTurn(dst[i], t.Poses[n].Scale)
		}
	}
	return nil
}
