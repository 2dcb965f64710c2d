package bones

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
)

// Character is a handle to a character of a System. The zero Character is none.
type Character struct{ slot, generation, tag uint32 }

// character is one slot of a system.
type character struct {
	tree.State
	generation uint32 // of the handle that is or was last valid; never zero
	rig        int32  // in the registry, or none if the slot is free

	// Its first record in each pool. It has the last three only if it needs them, and none otherwise.
	nodes, points, drives, components, shapes int32
	bones, springs, matrices                  int32

	batch, seat int32 // where it is stepped, or none
	reach       float32
	home        geom.Quat // its rotation when it was added

	interval     uint8 // the ticks that its state takes for one step
	wanted, band uint8 // the intervals asked for by the user and by distance; a band of zero is beyond the cut-off

	hidden, outside bool // by the user, and of the frustum
	asleep          bool // its chains have missed some motion
	returning       bool // it rode through the last frame to learn its velocity
	seed            bool // its state must be taken from its pose before it is stepped
	queued          bool // for review
	reshape, retune bool // its own constants are behind its pose, and behind its settings
	stretched       bool // a scale that chains depend on is not uniform
	feedback        bool // as in its rig
	reachKnown      bool
}

// component is the state of a DynamicBone in one character.
type component struct {
	params DynamicParams
	clock  float32 // the seconds that it has not yet stepped
	steps  int32   // that it takes in this frame
}

// find returns the character that a handle stands for, or nil.
func (s *System) find(h Character) *character {
	if h.tag == s.tag && h.slot < uint32(len(s.characters)) {
		if c := &s.characters[h.slot]; c.generation == h.generation && c.rig != none {
			return c
		}
	}
	return nil
}

func unknown(h Character) error { return fmt.Errorf("bones: character %v: %w", h, ErrHandle) }

// lockCharacter takes the system's turn and finds a character, unless it returns an error.
func (s *System) lockCharacter(h Character) (*character, error) {
	if err := s.lock(); err != nil {
		return nil, err
	}
	if c := s.find(h); c != nil {
		return c, nil
	}
	s.mutex.Unlock()
	return nil, unknown(h)
}

// viewTree points t at the character's hierarchy, until any pool grows.
func (s *System) viewTree(c *character, t *tree.Tree) *Rig {
	r := s.rigOf(c)
	count := len(r.poses)
	t.Skeleton, t.State, t.Frame, t.Time = &r.skeleton, &c.State, s.frame, 1
	t.Nodes, t.Poses, t.Matrices = s.nodes.Run(c.nodes, count), s.poses.Run(c.nodes, count), nil
	if c.matrices != none {
		t.Matrices = s.matrices.Run(c.matrices, count)
	}
	return r
}

// isNear is a quick test that passes no invalid position, and nearly all valid ones.
func isNear(p geom.Vec3) bool { return p.Dot(p) < maxMagnitude*maxMagnitude/2 }

// isPlain reports whether a placement is plainly valid, and its rotation of unit length.
func isPlain(x *geom.Transform) bool { return isNear(x.Pos) && isUnit(x.Rot) }

func checkPlacement(x *geom.Transform) error {
	if err := cmp.Or(checkVec("Pos", x.Pos), checkQuat("Rot", x.Rot)); err != nil {
		return fmt.Errorf("bones: Transform.%w", err)
	}
	return nil
}

// Add adds a character at rest in the rig's rest pose. To start it in another pose or at another scale,
// follow with SetPose or SetScale, and then Reset.
func (s *System) Add(rig *Rig, placement geom.Transform) (Character, error) {
	if err := s.lock(); err != nil {
		return Character{}, err
	}
	defer s.mutex.Unlock()
	if err := cmp.Or(s.rigs.check(rig), checkPlacement(&placement)); err != nil {
		return Character{}, err
	}
	if err := s.reserveCharacter(rig); err != nil {
		return Character{}, err
	}

	slot := int32(len(s.characters))
	if last := len(s.free) - 1; last >= 0 {
		slot, s.free = s.free[last], s.free[:last]
	} else {
		s.characters = append(s.characters, character{})
	}
	c := &s.characters[slot]
	s.fill(slot, rig, max(c.generation+1, 1))
	c.Root.Now.Pos, c.Root.Now.Rot = placement.Pos, unitRot(placement.Rot)
	c.home, c.band = c.Root.Now.Rot, s.view.band(placement.Pos, 1)
	if rig.skewed {
		c.matrices = s.matrices.Take(len(rig.poses))
		s.findStretch(c)
	}
	s.writeDrives(c)
	s.rest(c, none)
	return Character{uint32(slot), c.generation, s.tag}, nil
}

func (s *System) reserveCharacter(rig *Rig) error {
	if len(s.characters)-len(s.free) >= s.config.MaxCharacters {
		return fmt.Errorf("bones: the system has its %d characters: %w", s.config.MaxCharacters, ErrLimit)
	}
	n := rig.characterNeeds()
	if !s.rigs.inUse(rig) {
		shared := rig.sharedNeeds()
		n.bones, n.mounts = shared.bones, shared.mounts
	}
	if rig.skewed {
		n.matrices = n.nodes
	}
	if err := s.reserve(n); err != nil || len(s.free) > 0 {
		return err
	}
	return s.fitCharacters(len(s.characters) + 1)
}

// fill puts a character in the rest pose in a slot, from memory that has been reserved. Its chains have no state yet.
func (s *System) fill(slot int32, r *Rig, generation uint32) {
	c, n := &s.characters[slot], r.characterNeeds()
	*c = character{
		generation: generation, rig: s.useRig(r), queued: c.queued, feedback: r.feedback,
		nodes: s.nodes.Take(n.nodes), points: s.points.Take(n.points), drives: s.drives.Take(n.drives),
		components: s.components.Take(n.components), shapes: s.shapes.Take(n.shapes),
		bones: none, springs: none, matrices: none, batch: none, interval: 1, wanted: 1,
	}
	c.Root, c.Count, c.Mirrored = r.poses[0], int32(n.nodes), r.mirrored
	c.MarkAll()
	copy(s.poses.Run(s.poses.Take(n.nodes), n.nodes), r.poses)
	for i := range s.nodes.Run(c.nodes, n.nodes) {
		s.nodes.Items[int(c.nodes)+i].Local = r.poses[i].Now
	}
	for g := range r.components {
		s.components.Items[int(c.components)+g] = component{params: DynamicParams{Weight: 1}}
		s.setComponent(c, int32(g), &r.def.DynamicBones[g].Params)
	}
	s.queue(slot)
}

// Remove removes a character. Its handle is never valid again.
func (s *System) Remove(character Character) error {
	c, err := s.lockCharacter(character)
	if err != nil {
		return err
	}
	defer s.mutex.Unlock()
	s.unseat(c)
	n := s.rigOf(c).characterNeeds()
	s.nodes.Give(c.nodes, n.nodes)
	s.poses.Give(c.nodes, n.nodes)
	s.points.Give(c.points, n.points)
	s.drives.Give(c.drives, n.drives)
	s.components.Give(c.components, n.components)
	s.shapes.Give(c.shapes, n.shapes)
	if c.bones != none {
		s.bones.Give(c.bones, n.points)
		s.springs.Give(c.springs, n.points)
	}
	if c.matrices != none {
		s.matrices.Give(c.matrices, n.nodes)
	}
	s.leaveRig(c.rig)
	c.rig, s.free = none, append(s.free, int32(character.slot))
	return nil
}

// equip gives a character constants of its own, or room for matrices, if it is to have them and has not.
func (s *System) equip(c *character, constants, matrices bool) error {
	var n needs
	r := s.rigOf(c)
	if constants = constants && c.bones == none; constants {
		n.bones, n.springs = len(r.joints), len(r.joints)
	}
	if matrices = matrices && c.matrices == none; matrices {
		n.matrices = len(r.poses)
	}
	if !constants && !matrices {
		return nil
	}
	if err := s.reserve(n); err != nil {
		return err
	}
	if matrices {
		c.matrices = s.matrices.Take(n.matrices)
	}
	if constants {
		c.bones, c.springs, c.reshape, c.retune = s.bones.Take(n.bones), s.springs.Take(n.springs), true, true
		r.startBones(s.bones.Run(c.bones, n.bones))
		for i := range r.joints {
			s.springs.Items[int(c.springs)+i] = r.joints[i].params
		}
		s.replan(c)
	}
	return nil
}

// findStretch must follow a change of scale to or from one that is not uniform.
func (s *System) findStretch(c *character) {
	var t tree.Tree
	r := s.viewTree(c, &t)
	t.FindSkew()
	t.MarkAll()
	stretched := false
	for n := range r.nodes {
		stretched = stretched || r.nodes[n].bearing && t.Pose(int32(n)).Skew
	}
	if stretched != c.stretched {
		c.stretched = stretched
		s.replan(c)
	}
}

// tuningOf returns the character's settings, with the pose that t shows.
func (s *System) tuningOf(c *character, t *tree.Tree) tuning {
	r := s.rigOf(c)
	tune := tuning{rig: r, pose: t, components: s.components.Run(c.components, len(r.components)), interval: int(c.interval), period: 1 / s.config.Rate}
	if c.springs != none {
		tune.springs = s.springs.Run(c.springs, len(r.joints))
	}
	return tune
}

func (s *System) writeDrives(c *character) {
	var t tree.Tree
	r := s.viewTree(c, &t)
	tune := s.tuningOf(c, &t)
	tune.writeDrives(s.drives.Run(c.drives, len(r.drives)), c.home)
}

// firstBone returns where the constants that the character is stepped with begin.
func (s *System) firstBone(c *character) int32 {
	if c.bones != none {
		return c.bones
	}
	e := &s.rigs.entries[c.rig]
	return e.bones + int32(c.interval/2)*int32(len(e.rig.joints))
}
