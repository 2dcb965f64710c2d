package bones

import (
	"fmt"

	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Place sets where the character is at the end of the next step. The placement is the parent of the rig's root nodes.
func (s *System) Place(character Character, placement geom.Transform) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	plain := isPlain(&placement)
	if !plain {
		err = checkPlacement(&placement)
	}
	if err == nil {
		s.place(c, &placement, plain)
	}
	s.mutex.Unlock()
	return err
}

// PlaceAll is Place for many characters at once.
func (s *System) PlaceAll(characters []Character, placements []geom.Transform) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if len(characters) != len(placements) {
		return fmt.Errorf("bones: %d placements for %d characters: %w", len(placements), len(characters), ErrInvalid)
	}
	plain := true
	for i, h := range characters {
		if s.find(h) == nil {
			return fmt.Errorf("%w, at index %d", unknown(h), i)
		}
		if !isPlain(&placements[i]) {
			if err := checkPlacement(&placements[i]); err != nil {
				return fmt.Errorf("%w, at index %d", err, i)
			}
			plain = false
		}
	}
	for i, h := range characters {
		s.place(&s.state.Characters[h.slot], &placements[i], plain)
	}
	return nil
}

func (s *System) place(c *state.Character, x *geom.Transform, plain bool) {
	root, rot := &c.Root, x.Rot
	if !plain || c.Mirrored {
		rot = tree.NewSimilarity(x.Pos, valid.Unit(rot), root.Scale).Rot
	}
	if x.Pos == root.Current.Pos && rot == root.Current.Rot {
		return
	}
	root.SavePrevious(s.state.Frame)
	root.Current.Pos, root.Current.Rot = x.Pos, rot
	c.InvalidateAll()
	if s.state.Config.JumpDistance > 0 {
		s.noticeJump(c, root, 1)
	}
}

// noticeJump leaves the character out of this frame if the node, whose parent has this size, has moved too far.
func (s *System) noticeJump(c *state.Character, p *tree.Pose, size float32) {
	if p.Current.Pos.Sub(p.Previous.Pos).Len()*size > s.state.Config.JumpDistance {
		c.MissedMotion = true
		s.state.MarkChanged(c)
	}
}

// SetScale sets the scale of the character's placement, which is 1 at first. Chains feel the change as motion,
// unless Teleport or Reset follows.
func (s *System) SetScale(character Character, scale geom.Vec3) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := valid.Vec("scale", scale); err != nil {
		return fmt.Errorf("bones: %w", err)
	}
	if err := s.state.Equip(c, false, !tree.Uniform(scale)); err != nil || scale == c.Root.Scale {
		return err
	}
	root := &c.Root
	root.SavePrevious(s.state.Frame)
	root.Current, root.Scale = tree.NewSimilarity(root.Current.Pos, tree.RemoveHalfTurn(root.Current.Rot, root.Scale), scale), scale
	c.Mirrored, c.RadiusKnown = c.Mirrored || rigdef.Mirrors(scale), false
	s.state.FindNonUniform(c)
	return nil
}

// nodeRange returns the internal numbers of count nodes from first.
func nodeRange(r *rig.Rig, first, count int) ([]int32, error) {
	if first < 0 || first > len(r.Index) || count > len(r.Index)-first {
		return nil, fmt.Errorf("bones: %d nodes from node %d, in a rig of %d: %w", count, first, len(r.Index), ErrInvalid)
	}
	return r.Index[first : first+count], nil
}

// SetPose sets the animated pose, at the end of the next step, of the nodes from first on. A node keeps its pose until it
// is given another. VRM joints ignore their own rotation; Dynamic Bone takes the pose as its goal.
func (s *System) SetPose(character Character, first int, poses []Pose) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	return s.setPose(c, first, poses)
}

func (s *System) setPose(c *state.Character, first int, poses []Pose) error {
	r := s.state.RigOf(c)
	nodes, err := nodeRange(r, first, len(poses))
	if err != nil {
		return err
	}
	plain, err := s.admitPoses(c, first, nodes, poses)
	if err != nil {
		return err
	}
	var t tree.Tree
	s.state.ViewTree(c, &t)
	uniformityChanged := false
	for i, n := range nodes {
		p, held := &poses[i], &t.Poses[n]
		if plain {
			if !t.Move(n, p.Pos, p.Rot) {
				continue
			}
		} else {
			similarity := new(p.internal()).Similarity()
			if similarity == held.Current && p.Scale == held.Scale {
				continue
			}
			uniformityChanged = uniformityChanged || tree.Uniform(p.Scale) != tree.Uniform(held.Scale)
			held.SavePrevious(s.state.Frame)
			held.Current, held.Scale, c.Mirrored = similarity, p.Scale, c.Mirrored || rigdef.Mirrors(p.Scale)
			t.Changed(n)
		}
		c.RadiusKnown, c.GoalsDirty = false, c.GoalsDirty || r.Nodes[n].AffectsConstants()
		if s.state.Config.JumpDistance > 0 {
			s.noticeJump(c, held, r.Nodes[n].ParentScale*lanes.Abs(c.Root.Current.Scale))
		}
	}
	if uniformityChanged {
		s.state.FindNonUniform(c)
	}
	return nil
}

// admitPoses checks poses and finds the memory that they need. It reports whether they can be taken as they are,
// with no change of scale and no rotation to normalise.
func (s *System) admitPoses(c *state.Character, first int, nodes []int32, poses []Pose) (plain bool, err error) {
	r := s.state.RigOf(c)
	held := s.state.Poses.Run(c.Nodes, len(r.Poses))
	plain = !c.Mirrored
	var constants, matrices bool
	for i, n := range nodes {
		p := &poses[i]
		if !valid.IsNear(p.Pos) || !valid.IsUnit(p.Rot) || p.Scale != held[n].Scale {
			if err := new(p.internal()).Check(); err != nil {
				return false, fmt.Errorf("bones: node %d: Pose.%w", first+i, err)
			}
			plain, matrices = false, matrices || !tree.Uniform(p.Scale)
		}
	}
	for i := 0; i < len(nodes) && !constants && c.Bones == state.None && len(r.Components) > 0; i++ {
		p, n := &poses[i], nodes[i]
		if now := &held[n].Current; r.Nodes[n].AffectsConstants() && (!plain || p.Pos != now.Pos || p.Rot != now.Rot) {
			constants = p.Scale != held[n].Scale || new(p.internal()).Similarity() != *now
		}
	}
	return plain, s.state.Equip(c, constants, matrices)
}

// SetRotations is SetPose for nodes whose positions and scales stay as they are.
func (s *System) SetRotations(character Character, first int, rotations []geom.Quat) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	var t tree.Tree
	r := s.state.ViewTree(c, &t)
	nodes, err := nodeRange(r, first, len(rotations))
	if err != nil {
		return err
	}
	plain, constants := !c.Mirrored, false
	for i, q := range rotations {
		if !valid.IsUnit(q) {
			if err := valid.Quat("rotation", q); err != nil {
				return fmt.Errorf("bones: node %d: %w", first+i, err)
			}
			plain = false
		}
	}
	held := func(q geom.Quat, p *tree.Pose) geom.Quat { // as package tree holds it
		if plain {
			return q
		}
		return tree.NewSimilarity(p.Current.Pos, valid.Unit(q), p.Scale).Rot
	}
	if len(r.Components) > 0 {
		for i, n := range nodes {
			p := &t.Poses[n]
			constants = constants || r.Nodes[n].AffectsConstants() && held(rotations[i], p) != p.Current.Rot
		}
		if err := s.state.Equip(c, constants, false); err != nil {
			return err
		}
		c.GoalsDirty = c.GoalsDirty || constants
	}

	for i, n := range nodes {
		p := &t.Poses[n]
		t.Move(n, p.Current.Pos, held(rotations[i], p))
	}
	return nil
}

// SetWorldTransform poses one node so that it has this world position and rotation, given its ancestors as they are now.
func (s *System) SetWorldTransform(character Character, node int, world geom.Transform) error {
	var t tree.Tree
	c, n, err := s.lockNode(character, node, &t)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := checkPlacement(&world); err != nil {
		return err
	}
	above := t.Parent[n]
	s.refresh(character, &t, above)
	pose := [1]Pose{{Pos: solve.ToFrame(new(t.Matrix(above)), world.Pos), Scale: t.Poses[n].Scale}}
	pose[0].Rot = tree.RemoveHalfTurn(t.Nodes[above].World.Rot.Conj().Mul(valid.Unit(world.Rot)), pose[0].Scale)
	return s.setPose(c, node, pose[:])
}
