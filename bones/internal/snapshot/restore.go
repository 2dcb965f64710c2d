package snapshot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/slate/slate/bones/internal/clock"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/wire"
)

// Restore replaces the state with a snapshot's. After an error the state is as it was.
func (s *Codec) Restore(snapshot []byte) error {
	defer func() { clear(s.listed) }()
	payload, format, err := wire.Open(snapshot, magic, version)
	if err != nil {
		return fmt.Errorf("bones: %w: %v", valid.ErrSnapshot, err)
	}

	// The same code reads the snapshot twice: to check it and count its needs, and then, when nothing can fail, to keep it.
	trial := restorer{Reader: payload, system: s, format: format}
	if trial.read(); trial.End() != nil {
		return fmt.Errorf("bones: %w: %v", valid.ErrSnapshot, trial.End())
	}
	if trial.characters > s.Config.MaxCharacters {
		return fmt.Errorf("bones: the snapshot has %d characters, over %d: %w", trial.characters, s.Config.MaxCharacters, valid.ErrLimit)
	}
	if err := s.Fit(trial.total, trial.slots); err != nil {
		return err
	}

	s.Clear()
	final := restorer{Reader: payload, system: s, format: format, keep: true}
	final.read()
	s.Rigs.DropUnused()
	return nil
}

// restorer reads a snapshot, and changes the system only if keep is set.
type restorer struct {
	wire.Reader
	system *Codec
	format uint32
	keep   bool

	total             state.Needs
	slots, characters int
	used              int // how many of the listed rigs have had a character

	// What the character being read needs beyond the usual.
	constants, matrices, contacts bool
}

func (r *restorer) check(err error) {
	if err != nil {
		r.Fail(err)
	}
}

func (r *restorer) require(ok bool, what string) {
	if !ok {
		r.Fail(errors.New(what))
	}
}

func (r *restorer) read() {
	s, tag, withRigs := r.system, r.U32(), r.Bool()
	config := s.Config
	config.Rate, config.MaxSteps, config.PerFrame = r.Finite(), r.Below(valid.MaxSteps+1), r.Bool()
	config.ScaleForces, config.WholeBone, config.JumpDistance = r.Bool(), r.Bool(), r.Finite()
	r.check(config.Check())
	r.require(config.MaxSteps > 0, "MaxSteps is zero")

	frame, tick, phase, wind := r.Below(state.DistancePeriod), r.Below(4), math.Float64frombits(r.U64()), r.Vec3()
	r.require(phase >= 0 && phase <= 1-clock.Tolerance/2, "the clock is not within a period")
	var view state.View
	for i := range view.Frustum {
		view.Frustum[i] = state.HalfSpace{Normal: r.Vec3(), Offset: r.Finite()}
	}
	view.Eye, view.HalfRate, view.QuarterRate, view.Cutoff = r.Vec3(), r.Finite(), r.Finite(), r.Finite()
	r.check(cmp.Or(valid.Vec("wind", wind), view.Check()))
	if r.keep {
		s.Tag, s.Config, s.Wind, s.View = tag, config, wind, view
		s.Frame, s.Tick, s.Phase = uint64(frame)+state.DistancePeriod, uint32(tick), phase
	}

	r.readColliders()
	r.readRigs(withRigs)
	if r.slots = r.readSlots(&s.Free, valid.MaxCharacters); r.keep {
		s.Characters = s.Characters[:r.slots]
		clear(s.Characters)
	}
	for slot := 0; slot < r.slots && r.Err == nil; slot++ {
		generation := r.readGeneration()
		if !s.isFree[slot] {
			r.readCharacter(int32(slot), generation)
		} else if r.keep {
			s.Characters[slot] = state.Character{Slot: int32(slot), Generation: generation, Rig: None, Batch: None}
		}
	}
	r.require(r.used == len(s.listed), "a rig has no character")
}

func (r *restorer) readGeneration() uint32 {
	generation := r.U32()
	r.require(generation != 0, "a generation is zero")
	return generation
}

// readSlots returns a number of slots, and marks those that are free in the codec's isFree.
func (r *restorer) readSlots(free *[]int32, limit int) int {
	s, count := r.system, r.Count(4)
	if r.require(count <= limit, "it has too many slots"); r.Err != nil {
		return 0
	}
	s.isFree = state.Resize(s.isFree, count)
	clear(s.isFree)
	if r.keep {
		*free = (*free)[:0]
	}
	for range r.Count(4) {
		slot := r.Below(count)
		if r.Err != nil {
			return 0
		}
		r.require(!s.isFree[slot], "a slot is free twice")
		if s.isFree[slot] = true; r.keep {
			*free = append(*free, int32(slot))
		}
	}
	return count
}

func (r *restorer) readColliders() {
	all := &r.system.Scene
	count := r.readSlots(&all.Free, valid.MaxColliders)
	if r.keep {
		all.Resize(count)
	}
	for at := range count {
		slot := state.SceneSlot{Generation: r.readGeneration(), Live: !r.system.isFree[at]}
		if slot.Live {
			slot.Current.Read(&r.Reader)
			slot.Previous.Read(&r.Reader)
			r.check(cmp.Or(slot.Current.Check(), slot.Previous.Check()))
			r.require(slot.Current.Shape == slot.Previous.Shape, "a collider changes its shape within a frame")
		}
		if r.keep {
			all.Put(int32(at), slot)
		}
	}
}

// readRigs fills the codec's listed, the first time.
func (r *restorer) readRigs(withRigs bool) {
	s := r.system
	if !r.keep {
		s.listed = s.listed[:0]
	}
	var added map[uint64]bool
	for count := r.Count(8); count > 0 && r.Err == nil; count-- {
		hash := r.U64()
		var def []byte
		if withRigs {
			def = r.Bytes(r.Count(1))
		}
		if r.keep || r.Err != nil {
			continue
		}
		var baked *rig.Rig
		if baked = s.Rigs.Find(hash); baked != nil {
			r.require(!withRigs || bytes.Equal(def, baked.Encoded), "a rig differs from the one that the system has under its hash")
		} else {
			r.require(!added[hash], "two rigs have one hash")
			if baked = r.bakeRig(hash, def); baked == nil {
				return
			}
			if added == nil {
				added = map[uint64]bool{}
			}
			added[hash] = true
		}
		s.listed = append(s.listed, baked)
		r.total.Add(state.SharedNeeds(baked))
	}
}

func (r *restorer) bakeRig(hash uint64, encoded []byte) *rig.Rig {
	if encoded == nil {
		r.Fail(fmt.Errorf("it needs rig %016x, which is neither in use nor retained", hash))
		return nil
	}
	var def rigdef.Rig
	inner := wire.Reader{Buf: encoded}
	def.Read(&inner)
	if r.check(inner.End()); r.Err != nil {
		return nil
	}
	baked, err := rig.New(def)
	if err == nil && baked.ID != hash {
		baked, err = nil, fmt.Errorf("rig %016x does not have that hash", hash)
	}
	r.check(err)
	return baked
}

func (r *restorer) readCharacter(slot int32, generation uint32) {
	s := r.system
	index := r.Below(min(r.used+1, len(s.listed)))
	if r.Err != nil {
		return
	}
	baked := s.listed[index]
	r.used, r.characters = max(r.used, index+1), r.characters+1
	r.constants, r.matrices, r.contacts = false, baked.NonUniform, false

	restRot, interval, wanted, byDistance := r.readRotation(), r.Below(5), r.Below(5), r.Below(5)
	r.require(state.IsInterval(interval) && state.IsInterval(wanted) && (byDistance == 0 || state.IsInterval(byDistance)), "an interval is not 1, 2 or 4")
	hidden, missed, resuming, seed := r.Bool(), r.Bool(), r.Bool(), r.Bool()
	var c *state.Character
	if r.keep {
		s.Fill(slot, baked, generation)
		c = &s.Characters[slot]
		c.RestRot, c.Interval, c.WantedInterval, c.DistanceInterval = restRot, uint8(interval), uint8(wanted), uint8(byDistance)
		c.Hidden, c.MissedMotion, c.Resuming, c.NeedsSeed = hidden, missed, resuming, seed
	}
	for g := 0; g < len(baked.Components) && r.Err == nil; g++ {
		r.readComponent(c, baked, int32(g))
	}
	r.readNode(c, baked, 0)
	for i := 0; i < len(baked.Index) && r.Err == nil; i++ {
		r.readNode(c, baked, baked.Index[i])
	}
	r.finishCharacter(c, baked)
}

func (r *restorer) finishCharacter(c *state.Character, baked *rig.Rig) {
	s, n := r.system, state.CharacterNeeds(baked)
	if r.constants {
		n.Bones, n.Springs = n.Points, n.Points
	}
	n.Axes = r.matrices
	if r.contacts {
		n.Contacts = n.Points
	}
	if r.total.Add(n); !r.keep {
		return
	}
	_ = s.Equip(c, r.constants, r.matrices) // the first reading made room
	if r.matrices {
		s.FindNonUniform(c)
	}
	forcings := s.Forcings.Run(c.Forcings, len(baked.Forcings))
	for i := range forcings {
		forcings[i].OwnerPos = forcings[baked.Components[baked.Forcings[i].Component].Forcing].OwnerPos
	}
	s.WriteForcings(c)
}

func (r *restorer) readComponent(c *state.Character, baked *rig.Rig, g int32) {
	var params rigdef.DynamicParams
	var last geom.Vec3
	params.Read(&r.Reader)
	elapsed, forcing := r.Finite(), baked.Components[g].Forcing
	if forcing != None {
		last = r.readVec(solve.MaxState)
	}
	r.check(cmp.Or(params.Check(), valid.Range("clock", elapsed, 0, rig.MaxClock)))
	r.constants = r.constants || params != baked.Definition.DynamicBones[g].Params
	if s := r.system; r.keep {
		s.SetComponent(c, g, &params)
		if s.Components.Items[c.Components+g].Clock = elapsed; forcing != None {
			s.Forcings.Items[c.Forcings+forcing].OwnerPos = last
		}
	}
}

func (r *restorer) readNode(c *state.Character, baked *rig.Rig, n int32) {
	s, info, pose := r.system, &baked.Nodes[n], baked.Poses[n]
	var flags byte
	if b := r.Bytes(1); b != nil {
		flags = b[0]
	}
	r.require(flags < nodeFlags && (r.format > 1 || flags < hasContacts) && (n == 0 || flags&meetsOthers == 0), "a node has unknown flags")
	if flags&hasPose != 0 {
		pose.Current.Pos, pose.Current.Rot, pose.Scale = r.readVec(valid.MaxMagnitude), r.readRotation(), r.readVec(valid.MaxMagnitude)
		pose.Current.Scale = tree.NewSimilarity(pose.Current.Pos, pose.Current.Rot, pose.Scale).Scale
		r.matrices = r.matrices || !tree.Uniform(pose.Scale)
	}
	if flags&hasPrevious != 0 {
		pose.Previous.Pos, pose.Previous.Rot, pose.Previous.Scale = r.readVec(valid.MaxMagnitude), r.readRotation(), r.Finite()
		r.check(valid.Float("a scale", pose.Previous.Scale))
	}
	r.constants = r.constants || flags&hasParams != 0 || flags&(hasPose|hasPrevious) != 0 && info.AffectsConstants()
	if flags&hasParams != 0 {
		r.readParams(c, baked, info.Joint)
	}
	if flags&hasContacts != 0 {
		r.readContacts(c, info.Joint, flags&spentContacts != 0)
	}
	if flags&meetsOthers != 0 && r.keep {
		s.SetMeetsOthers(c, true)
	}

	local := pose.Current
	if info.Branch != None {
		local.Pos = r.readVec(solve.MaxLocalPos)
		r.readPoint(c, info.Branch, true)
	}
	if info.Joint != None {
		local.Rot = r.readRotation()
		r.readPoint(c, info.Joint, info.Component != None)
	}
	if !r.keep {
		return
	}
	held := &c.Root
	if n > 0 {
		held = &s.Poses.Items[c.Nodes+n]
	}
	held.Current, held.Previous, held.Scale = pose.Current, pose.Previous, pose.Scale
	c.Mirrored = c.Mirrored || rigdef.Mirrors(pose.Scale)
	if flags&hasPrevious != 0 {
		if held.PosedFrame = s.Frame; n > 0 {
			var t tree.Tree
			s.ViewTree(c, &t)
			t.Changed(n)
		}
	}
	s.Nodes.Items[c.Nodes+n].Local = local
}

func (r *restorer) readParams(c *state.Character, baked *rig.Rig, joint int32) {
	var params rigdef.JointParams
	params.Read(&r.Reader)
	r.check(params.Check())
	r.require(joint != None && baked.Joints[joint].Kind == solve.Spring, "a node that is no VRM joint has settings")
	if r.keep {
		_ = r.system.Equip(c, true, false) // the first reading made room
		*r.system.JointParams(c, joint) = params
	}
}

func (r *restorer) readContacts(c *state.Character, joint int32, spent bool) {
	var contacts solve.Contacts
	for i := range contacts {
		contacts[i] = solve.Contact{Normal: r.Vec3(), Offset: r.Finite()}
		unit := lanes.Abs(contacts[i].Normal.LenSq()-1) < valid.StoredUnitTolerance && lanes.Abs(contacts[i].Offset) <= solve.MaxState
		r.require(unit || i > 0 && contacts[i] == solve.Contact{}, "a contact is not a plane")
	}
	r.require(joint != None, "a node that no chain turns has contacts")
	if r.contacts = true; r.keep {
		_ = r.system.EquipContacts(c) // the first reading made room
		if r.system.RenewContacts(c)[joint] = contacts; spent {
			c.ContactFrame--
		}
	}
}

func (r *restorer) readPoint(c *state.Character, joint int32, dynamic bool) {
	p := solve.Point{Pos: r.readVec(solve.MaxState), Prev: r.readVec(solve.MaxState)}
	if dynamic && r.Bool() {
		p.Hit = 1
	}
	if r.keep {
		r.system.Points.Items[c.Points+joint] = p
	}
}

func (r *restorer) readVec(bound float32) geom.Vec3 {
	v := r.Vec3()
	r.require(tree.Within(v, bound), "a coordinate is out of range")
	return v
}

func (r *restorer) readRotation() geom.Quat {
	q := r.Quat()
	n := q.Dot(q)
	r.require(n > 1-valid.StoredUnitTolerance && n < 1+valid.StoredUnitTolerance, "a rotation is not of unit length")
	return q
}
