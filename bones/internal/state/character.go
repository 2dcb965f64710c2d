package state

import (
	"fmt"

	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

// Character is one slot of a system.
type Character struct {
	tree.State
	Slot       int32
	Generation uint32 // of the handle that is or was last valid; never zero
	Rig        int32  // in the registry, or None if the slot is free

	// Its first record in each pool. It has the last three only if it needs them, and None otherwise.
	Nodes, Points, Forcings, Components, Shapes int32
	Bones, Springs, Contacts                    int32

	Batch, BatchIndex int32     // where it is stepped; Batch is None if it is not
	Radius            float32   // of a sphere about its placement that holds every bone, if RadiusKnown
	MaxScale          float32   // of its nodes in the world, if RadiusKnown
	ContactFrame      uint64    // the frame whose step its Contacts are for; zero if it has none
	RestRot           geom.Quat // its rotation when it was added

	Interval                         uint8 // the ticks that its state takes for one step
	WantedInterval, DistanceInterval uint8 // asked for by the user, and by distance, for which zero is beyond the cut-off

	Hidden, OutsideFrustum    bool
	MissedMotion              bool // it has moved while its chains were not stepped
	Resuming                  bool // it was left out of the last frame only to learn its velocity
	NeedsSeed                 bool // its state must be taken from its pose before it is stepped
	Changed                   bool // it is in the ChangeList
	PlanDirty                 bool // its batch must be planned again
	GoalsDirty, SettingsDirty bool // its own constants are behind its pose, and behind its settings
	HasAxes                   bool // there is room for them
	LaggedCollider            bool // as in its rig
	RadiusKnown               bool
	MeetsOthers               bool // its chains meet the colliders of others that do, and theirs its
	IsRead                    bool // its world transforms have been asked for, so steps compute them all
}

// MarkChanged has the character's pace reviewed in the next step.
func (s *State) MarkChanged(c *Character) {
	if !c.Changed {
		c.Changed, s.ChangeList = true, append(s.ChangeList, c.Slot)
	}
}

// markPlan must follow any change to what a plan says of the character.
func (s *State) markPlan(c *Character) {
	c.PlanDirty = true
	s.MarkChanged(c)
}

// ViewTree points t at the character's hierarchy, until any pool grows, and returns its rig.
func (s *State) ViewTree(c *Character, t *tree.Tree) *rig.Rig {
	r := s.RigOf(c)
	count := len(r.Poses)
	t.Skeleton, t.State, t.Frame, t.Time = &r.Skeleton, &c.State, s.Frame, 1
	t.Nodes, t.Poses, t.Axes = s.Nodes.Run(c.Nodes, count), s.Poses.Run(c.Nodes, count), nil
	if c.HasAxes {
		t.Axes = s.Axes.Run(c.Nodes, count)
	}
	return r
}

// Add adds a character in the rest pose. Its chains have no state yet.
func (s *State) Add(r *rig.Rig, placement geom.Transform) (*Character, error) {
	if err := s.reserveCharacter(r); err != nil {
		return nil, err
	}
	slot := int32(len(s.Characters))
	if last := len(s.Free) - 1; last >= 0 {
		slot, s.Free = s.Free[last], s.Free[:last]
	} else {
		s.Characters = append(s.Characters, Character{})
	}
	c := &s.Characters[slot]
	s.Fill(slot, r, max(c.Generation+1, 1))
	c.Root.Current.Pos, c.Root.Current.Rot = placement.Pos, valid.Unit(placement.Rot)
	c.RestRot = c.Root.Current.Rot
	if c.HasAxes = r.NonUniform; c.HasAxes {
		s.FindNonUniform(c)
	}
	s.WriteForcings(c)
	return c, nil
}

func (s *State) reserveCharacter(r *rig.Rig) error {
	if len(s.Characters)-len(s.Free) >= s.Config.MaxCharacters {
		return fmt.Errorf("bones: the system has its %d characters: %w", s.Config.MaxCharacters, valid.ErrLimit)
	}
	n := CharacterNeeds(r)
	if !s.Rigs.inUse(r) {
		shared := SharedNeeds(r)
		n.Bones, n.LocalShapes = shared.Bones, shared.LocalShapes
	}
	n.Axes = r.NonUniform
	if err := s.reserve(n); err != nil || len(s.Free) > 0 {
		return err
	}
	return s.fitCharacters(len(s.Characters) + 1)
}

// Fill puts a character in the rest pose in a slot, from memory that has been reserved. Its chains have no state yet.
func (s *State) Fill(slot int32, r *rig.Rig, generation uint32) {
	c, n := &s.Characters[slot], CharacterNeeds(r)
	*c = Character{
		Slot: slot, Generation: generation, Rig: s.useRig(r), Changed: c.Changed, LaggedCollider: r.LaggedCollider,
		Nodes: s.Nodes.Take(n.Nodes), Points: s.Points.Take(n.Points), Forcings: s.Forcings.Take(n.Forcings),
		Components: s.Components.Take(n.Components), Shapes: s.Shapes.Take(n.Shapes),
		Bones: None, Springs: None, Contacts: None, Batch: None, Interval: 1, WantedInterval: 1,
	}
	c.Root, c.Count, c.Mirrored = r.Poses[0], int32(n.Nodes), r.Mirrored
	c.InvalidateAll()
	copy(s.Poses.Run(s.Poses.Take(n.Nodes), n.Nodes), r.Poses)
	for i := range s.Nodes.Run(c.Nodes, n.Nodes) {
		s.Nodes.Items[int(c.Nodes)+i].Local = r.Poses[i].Current
	}
	for g := range r.Components {
		s.Components.Items[int(c.Components)+g] = rig.ComponentState{Params: rigdef.DynamicParams{Weight: 1}}
		s.SetComponent(c, int32(g), &r.Definition.DynamicBones[g].Params)
	}
	s.MarkChanged(c)
}

// Remove frees the slot of a character that is in no batch.
func (s *State) Remove(c *Character) {
	n := CharacterNeeds(s.RigOf(c))
	s.Nodes.Give(c.Nodes, n.Nodes)
	s.Poses.Give(c.Nodes, n.Nodes)
	s.Points.Give(c.Points, n.Points)
	s.Forcings.Give(c.Forcings, n.Forcings)
	s.Components.Give(c.Components, n.Components)
	s.Shapes.Give(c.Shapes, n.Shapes)
	if c.Bones != None {
		s.Bones.Give(c.Bones, n.Points)
		s.Springs.Give(c.Springs, n.Points)
	}
	if c.Contacts != None {
		s.Contacts.Give(c.Contacts, n.Points)
	}
	s.SetMeetsOthers(c, false)
	s.leaveRig(c.Rig)
	c.Rig, s.Free = None, append(s.Free, c.Slot)
}

// Equip gives a character constants of its own, or room for matrices, if it is to have them and has not.
func (s *State) Equip(c *Character, constants, matrices bool) error {
	var n Needs
	r := s.RigOf(c)
	if constants = constants && c.Bones == None; constants {
		n.Bones, n.Springs = len(r.Joints), len(r.Joints)
	}
	if n.Axes = matrices && !c.HasAxes; !constants && !n.Axes {
		return nil
	}
	if err := s.reserve(n); err != nil {
		return err
	}
	c.HasAxes = c.HasAxes || matrices
	if constants {
		c.Bones, c.Springs, c.GoalsDirty, c.SettingsDirty = s.Bones.Take(n.Bones), s.Springs.Take(n.Springs), true, true
		r.InitBones(s.Bones.Run(c.Bones, n.Bones))
		for i := range r.Joints {
			s.Springs.Items[int(c.Springs)+i] = r.Joints[i].Params
		}
		s.markPlan(c)
	}
	return nil
}

// EquipContacts gives a character room for contacts, if it has none.
func (s *State) EquipContacts(c *Character) error {
	if c.Contacts != None {
		return nil
	}
	count := len(s.RigOf(c).Joints)
	if err := s.reserve(Needs{Contacts: count}); err != nil {
		return err
	}
	c.Contacts = s.Contacts.Take(count)
	return nil
}

// ContactsOf returns the contacts of each joint for the next step, or nil if there are none.
func (s *State) ContactsOf(c *Character) []solve.Contacts {
	if c.ContactFrame != s.Frame {
		return nil
	}
	return s.Contacts.Run(c.Contacts, len(s.RigOf(c).Joints))
}

// KnownContacts is ContactsOf, or else the contacts of the last step, which say where to look for the next.
func (s *State) KnownContacts(c *Character) []solve.Contacts {
	if c.ContactFrame+1 < s.Frame {
		return nil
	}
	return s.Contacts.Run(c.Contacts, len(s.RigOf(c).Joints))
}

// RenewContacts makes the known contacts, if any, those of the next step. The character must have room for them.
func (s *State) RenewContacts(c *Character) []solve.Contacts {
	known := s.KnownContacts(c) != nil
	if c.ContactFrame = s.Frame; !known {
		clear(s.ContactsOf(c))
	}
	return s.ContactsOf(c)
}

// SetMeetsOthers sets the field.
func (s *State) SetMeetsOthers(c *Character, meets bool) {
	if meets && !c.MeetsOthers {
		s.MeetingOthers++
	} else if !meets && c.MeetsOthers {
		s.MeetingOthers--
	}
	c.MeetsOthers = meets
}

// NoteRead has later steps compute all the character's world transforms, which the kernels do faster than a read.
func (s *State) NoteRead(c *Character) {
	if !c.IsRead {
		c.IsRead = true
		s.markPlan(c)
	}
}

// LargestRadius returns the largest radius of the character's tips, at unit scale.
func (s *State) LargestRadius(c *Character) float32 {
	if c.Bones == None {
		return s.RigOf(c).TipRadius
	}
	return new(s.TuningOf(c, nil)).LargestRadius()
}

// FindNonUniform must follow a change of scale to or from one that is not uniform.
func (s *State) FindNonUniform(c *Character) {
	var t tree.Tree
	r := s.ViewTree(c, &t)
	was := c.AllNonUniform
	t.FindNonUniform()
	t.InvalidateAll()
	for n := 0; n < len(r.Nodes) && !c.AllNonUniform; n++ {
		if r.Nodes[n].ReadByChains && t.Pose(int32(n)).NonUniform {
			t.SetAllNonUniform()
		}
	}
	if c.AllNonUniform != was {
		s.markPlan(c)
	}
}

// JointParams returns the settings of one of the character's joints: its own, or those that it shares with its rig.
func (s *State) JointParams(c *Character, joint int32) *rigdef.JointParams {
	if c.Springs == None {
		return &s.RigOf(c).Joints[joint].Params
	}
	return &s.Springs.Items[c.Springs+joint]
}

// SetComponent stores a component's settings, and hands its nodes to the pose or to the chains as its weight says.
func (s *State) SetComponent(c *Character, g int32, params *rigdef.DynamicParams) {
	component := &s.Components.Items[c.Components+g]
	wasIdle, idle := component.Params.Weight == 0, params.Weight == 0
	if component.Params = *params; idle == wasIdle {
		return
	}
	var t tree.Tree
	r := s.ViewTree(c, &t)
	for _, n := range r.Components[g].Nodes {
		if t.Poses[n].Driven = r.Poses[n].Driven; idle {
			t.Poses[n].Driven, t.Nodes[n].Local = 0, t.Poses[n].Current
			t.Invalidate(n)
		}
	}
	s.markPlan(c)
}

// TuningOf returns the character's settings, with the pose that t shows.
func (s *State) TuningOf(c *Character, t *tree.Tree) rig.Tuning {
	r := s.RigOf(c)
	tuning := rig.Tuning{Rig: r, Pose: t, Components: s.Components.Run(c.Components, len(r.Components)), Interval: int(c.Interval), Period: 1 / s.Config.Rate}
	if c.Springs != None {
		tuning.Springs = s.Springs.Run(c.Springs, len(r.Joints))
	}
	return tuning
}

// WriteForcings brings the forces on the character's Dynamic Bone chains up to its settings and pose.
func (s *State) WriteForcings(c *Character) {
	var t tree.Tree
	r := s.ViewTree(c, &t)
	tuning := s.TuningOf(c, &t)
	tuning.WriteForcings(s.Forcings.Run(c.Forcings, len(r.Forcings)), c.RestRot)
}

// FirstBone returns where the constants that the character is stepped with begin.
func (s *State) FirstBone(c *Character) int32 {
	if c.Bones != None {
		return c.Bones
	}
	e := &s.Rigs.Entries[c.Rig]
	return e.bones + int32(c.Interval/2)*int32(len(e.Rig.Joints))
}
