package bones

import (
	"fmt"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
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
		s.place(c, character, &placement, plain)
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
		s.place(&s.characters[h.slot], h, &placements[i], plain)
	}
	return nil
}

func (s *System) place(c *character, h Character, x *geom.Transform, plain bool) {
	root, rot := &c.Root, x.Rot
	if !plain || c.Mirrored {
		rot = tree.NewRow(x.Pos, unitRot(rot), root.Scale).Rot
	}
	if x.Pos == root.Now.Pos && rot == root.Now.Rot {
		return
	}
	root.Touch(s.frame)
	root.Now.Pos, root.Now.Rot = x.Pos, rot
	c.MarkAll()
	if s.config.JumpDistance > 0 {
		s.noticeJump(h, root, 1)
	}
}

// noticeJump makes the character ride through this frame if the node, whose parent has this size, has moved too far.
func (s *System) noticeJump(h Character, p *tree.Pose, size float32) {
	if p.Now.Pos.Sub(p.Was.Pos).Len()*size > s.config.JumpDistance {
		s.characters[h.slot].asleep = true
		s.queue(int32(h.slot))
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
	if err := checkVec("scale", scale); err != nil {
		return fmt.Errorf("bones: %w", err)
	}
	if err := s.equip(c, false, !tree.Uniform(scale)); err != nil || scale == c.Root.Scale {
		return err
	}
	root := &c.Root
	root.Touch(s.frame)
	root.Now, root.Scale = tree.NewRow(root.Now.Pos, tree.Unfold(root.Now.Rot, root.Scale), scale), scale
	c.Mirrored, c.reachKnown = c.Mirrored || hasNegative(scale), false
	s.findStretch(c)
	return nil
}

// nodeRange returns the inner numbers of count nodes from first.
func (r *Rig) nodeRange(first, count int) ([]int32, error) {
	if first < 0 || first > len(r.inner) || count > len(r.inner)-first {
		return nil, fmt.Errorf("bones: %d nodes from node %d, in a rig of %d: %w", count, first, len(r.inner), ErrInvalid)
	}
	return r.inner[first : first+count], nil
}

// shapesChains reports whether the constants of some chain depend on the node's pose.
func (n *nodeInfo) shapesChains() bool { return n.component != none || n.owning }

// SetPose sets the animated pose, at the end of the next step, of the nodes from first on. A node keeps its pose until it
// is given another. VRM joints ignore their own rotation; Dynamic Bone takes the pose as its goal.
func (s *System) SetPose(character Character, first int, poses []Pose) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	return s.setPose(c, character, first, poses)
}

func (s *System) setPose(c *character, h Character, first int, poses []Pose) error {
	r := s.rigOf(c)
	nodes, err := r.nodeRange(first, len(poses))
	if err != nil {
		return err
	}
	plain, err := s.admitPoses(c, first, nodes, poses)
	if err != nil {
		return err
	}
	var t tree.Tree
	s.viewTree(c, &t)
	restretch := false
	for i, n := range nodes {
		p, held := &poses[i], &t.Poses[n]
		if plain {
			if !t.Move(n, p.Pos, p.Rot) {
				continue
			}
		} else {
			row := p.row()
			if row == held.Now && p.Scale == held.Scale {
				continue
			}
			restretch = restretch || tree.Uniform(p.Scale) != tree.Uniform(held.Scale)
			held.Touch(s.frame)
			held.Now, held.Scale, c.Mirrored = row, p.Scale, c.Mirrored || hasNegative(p.Scale)
			t.Changed(n)
		}
		c.reachKnown, c.reshape = false, c.reshape || r.nodes[n].shapesChains()
		if s.config.JumpDistance > 0 {
			s.noticeJump(h, held, r.nodes[n].parentSize*lanes.Abs(c.Root.Now.Scale))
		}
	}
	if restretch {
		s.findStretch(c)
	}
	return nil
}

// admitPoses checks poses and finds the memory that they need. It reports whether they can be taken as they are,
// with no change of scale and no rotation to mend.
func (s *System) admitPoses(c *character, first int, nodes []int32, poses []Pose) (plain bool, err error) {
	r := s.rigOf(c)
	held := s.poses.Run(c.nodes, len(r.poses))
	plain = !c.Mirrored
	var constants, matrices bool
	for i, n := range nodes {
		p := &poses[i]
		if !isNear(p.Pos) || !isUnit(p.Rot) || p.Scale != held[n].Scale {
			if err := p.check(); err != nil {
				return false, fmt.Errorf("bones: node %d: Pose.%w", first+i, err)
			}
			plain, matrices = false, matrices || !tree.Uniform(p.Scale)
		}
	}
	for i := 0; i < len(nodes) && !constants && c.bones == none && len(r.components) > 0; i++ {
		p, n := &poses[i], nodes[i]
		if now := &held[n].Now; r.nodes[n].shapesChains() && (!plain || p.Pos != now.Pos || p.Rot != now.Rot) {
			constants = p.Scale != held[n].Scale || p.row() != *now
		}
	}
	return plain, s.equip(c, constants, matrices)
}

// SetRotations is SetPose for nodes whose positions and scales stay as they are.
func (s *System) SetRotations(character Character, first int, rotations []geom.Quat) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	var t tree.Tree
	r := s.viewTree(c, &t)
	nodes, err := r.nodeRange(first, len(rotations))
	if err != nil {
		return err
	}
	plain, constants := !c.Mirrored, false
	for i, q := range rotations {
		if !isUnit(q) {
			if err := checkQuat("rotation", q); err != nil {
				return fmt.Errorf("bones: node %d: %w", first+i, err)
			}
			plain = false
		}
	}
	held := func(q geom.Quat, p *tree.Pose) geom.Quat { // as package tree holds it
		if plain {
			return q
		}
		return tree.NewRow(p.Now.Pos, unitRot(q), p.Scale).Rot
	}
	if len(r.components) > 0 {
		for i, n := range nodes {
			p := &t.Poses[n]
			constants = constants || r.nodes[n].shapesChains() && held(rotations[i], p) != p.Now.Rot
		}
		if err := s.equip(c, constants, false); err != nil {
			return err
		}
		c.reshape = c.reshape || constants
	}

	for i, n := range nodes {
		p := &t.Poses[n]
		t.Move(n, p.Now.Pos, held(rotations[i], p))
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
	t.RefreshTo(above)
	pose := [1]Pose{{Pos: solve.ToFrame(new(t.Matrix(above)), world.Pos), Scale: t.Poses[n].Scale}}
	pose[0].Rot = tree.Unfold(t.Nodes[above].World.Rot.Conj().Mul(unitRot(world.Rot)), pose[0].Scale)
	return s.setPose(c, character, node, pose[:])
}
