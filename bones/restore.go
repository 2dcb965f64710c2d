package bones

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// Restore makes the system what it was when Save or SaveAll wrote the snapshot, which may come from another system.
// The handles of that moment become valid, and so does its Config, but for the two limits. After an error the
// system is as it was.
func (s *System) Restore(snapshot []byte) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	defer func() { clear(s.listed) }()
	payload, _, err := wire.Open(snapshot, snapshotMagic, snapshotVersion)
	if err != nil {
		return fmt.Errorf("bones: %w: %v", ErrSnapshot, err)
	}

	// The same code reads the snapshot twice: to check it and count its needs, and then, when nothing can fail, to keep it.
	trial := restorer{Reader: payload, system: s}
	if trial.read(); trial.End() != nil {
		return fmt.Errorf("bones: %w: %v", ErrSnapshot, trial.End())
	}
	if trial.characters > s.config.MaxCharacters {
		return fmt.Errorf("bones: the snapshot has %d characters, over %d: %w", trial.characters, s.config.MaxCharacters, ErrLimit)
	}
	if err := s.fit(trial.total, trial.slots); err != nil {
		return err
	}

	s.memory.clear()
	s.roster.clear()
	for at := range s.rigs.entries {
		s.rigs.entries[at].users = 0
	}
	final := restorer{Reader: payload, system: s, keep: true}
	final.read()
	for at := range s.rigs.entries {
		s.rigs.dropIfUnused(int32(at))
	}
	return nil
}

// restorer reads a snapshot, and changes the system only if keep is set.
type restorer struct {
	wire.Reader
	system *System
	keep   bool

	total             needs
	slots, characters int
	used              int // how many of the listed rigs have had a character

	// What the character being read needs beyond the usual.
	constants, matrices bool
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
	config := s.config
	config.Rate, config.MaxSteps, config.PerFrame = r.Finite(), r.Below(mostSteps+1), r.Bool()
	config.ScaleForces, config.WholeBone, config.JumpDistance = r.Bool(), r.Bool(), r.Finite()
	r.check(config.check())
	r.require(config.MaxSteps > 0, "MaxSteps is zero")

	frame, tick, phase, wind := r.Below(checkEvery), r.Below(4), math.Float64frombits(r.U64()), r.Vec3()
	r.require(phase >= 0 && phase <= 1-tolerance/2, "the clock is not within a period")
	var view View
	for i := range view.Frustum {
		view.Frustum[i] = HalfSpace{Normal: r.Vec3(), Offset: r.Finite()}
	}
	view.Eye, view.HalfRate, view.QuarterRate, view.Cutoff = r.Vec3(), r.Finite(), r.Finite(), r.Finite()
	r.check(cmp.Or(checkVec("wind", wind), view.check()))
	if r.keep {
		s.tag, s.config, s.wind, s.view = tag, config, wind, view
		s.frame, s.tick, s.phase = uint64(frame)+checkEvery, uint32(tick), phase
	}

	r.readColliders()
	r.readRigs(withRigs)
	if r.slots = r.readSlots(&s.free, mostCharacters); r.keep {
		s.characters = s.characters[:r.slots]
		clear(s.characters)
	}
	for slot := 0; slot < r.slots && r.Err == nil; slot++ {
		generation := r.readGeneration()
		if !s.seen[slot] {
			r.readCharacter(int32(slot), generation)
		} else if r.keep {
			s.characters[slot] = character{generation: generation, rig: none, batch: none}
		}
	}
	r.require(r.used == len(s.listed), "a rig has no character")
}

func (r *restorer) readGeneration() uint32 {
	generation := r.U32()
	r.require(generation != 0, "a generation is zero")
	return generation
}

// readSlots returns a number of slots, and marks those that are free in the system's seen.
func (r *restorer) readSlots(free *[]int32, limit int) int {
	s, count := r.system, r.Count(4)
	if r.require(count <= limit, "it has too many slots"); r.Err != nil {
		return 0
	}
	s.seen = resize(s.seen, count)
	clear(s.seen)
	if r.keep {
		*free = (*free)[:0]
	}
	for range r.Count(4) {
		slot := r.Below(count)
		if r.Err != nil {
			return 0
		}
		r.require(!s.seen[slot], "a slot is free twice")
		if s.seen[slot] = true; r.keep {
			*free = append(*free, int32(slot))
		}
	}
	return count
}

func (r *restorer) readColliders() {
	all := &r.system.colliders
	count := r.readSlots(&all.free, maxChainColliders)
	if r.keep {
		all.slots = resize(all.slots, count)
	}
	for at := range count {
		slot := sceneSlot{generation: r.readGeneration(), live: !r.system.seen[at]}
		if slot.live {
			slot.now.read(&r.Reader)
			slot.was.read(&r.Reader)
			r.check(cmp.Or(slot.now.check(), slot.was.check()))
		}
		if r.keep {
			all.slots[at] = slot
		}
	}
}

// readRigs fills the system's listed, the first time.
func (r *restorer) readRigs(withRigs bool) {
	s := r.system
	if !r.keep {
		s.listed = s.listed[:0]
	}
	var baked map[uint64]bool
	for count := r.Count(8); count > 0 && r.Err == nil; count-- {
		hash := r.U64()
		var def []byte
		if withRigs {
			def = r.Bytes(r.Count(1))
		}
		if r.keep || r.Err != nil {
			continue
		}
		var rig *Rig
		if at, ok := s.rigs.byHash[hash]; ok {
			rig = s.rigs.entries[at].rig
			r.require(!withRigs || bytes.Equal(def, rig.bytes), "a rig differs from the one that the system has under its hash")
		} else {
			r.require(!baked[hash], "two rigs have one hash")
			if rig = r.bakeRig(hash, def); rig == nil {
				return
			}
			if baked == nil {
				baked = map[uint64]bool{}
			}
			baked[hash] = true
		}
		s.listed = append(s.listed, rig)
		r.total.add(rig.sharedNeeds())
	}
}

func (r *restorer) bakeRig(hash uint64, encoded []byte) *Rig {
	if encoded == nil {
		r.Fail(fmt.Errorf("it needs rig %016x, which is neither in use nor retained", hash))
		return nil
	}
	var def RigDef
	inner := wire.Reader{Buf: encoded}
	def.read(&inner)
	if r.check(inner.End()); r.Err != nil {
		return nil
	}
	rig, err := NewRig(def)
	if err == nil && rig.hash != hash {
		rig, err = nil, fmt.Errorf("rig %016x does not have that hash", hash)
	}
	r.check(err)
	return rig
}

func (r *restorer) readCharacter(slot int32, generation uint32) {
	s := r.system
	index := r.Below(min(r.used+1, len(s.listed)))
	if r.Err != nil {
		return
	}
	rig := s.listed[index]
	r.used, r.characters = max(r.used, index+1), r.characters+1
	r.constants, r.matrices = false, rig.skewed

	home, interval, wanted, band := r.readRotation(), r.Below(5), r.Below(5), r.Below(5)
	r.require(isInterval(interval) && isInterval(wanted) && (band == 0 || isInterval(band)), "an interval is not 1, 2 or 4")
	hidden, asleep, returning, seed := r.Bool(), r.Bool(), r.Bool(), r.Bool()
	var c *character
	if r.keep {
		s.fill(slot, rig, generation)
		c = &s.characters[slot]
		c.home, c.interval, c.wanted, c.band = home, uint8(interval), uint8(wanted), uint8(band)
		c.hidden, c.asleep, c.returning, c.seed = hidden, asleep, returning, seed
	}
	for g := 0; g < len(rig.components) && r.Err == nil; g++ {
		r.readComponent(c, rig, int32(g))
	}
	r.readNode(c, rig, 0)
	for i := 0; i < len(rig.inner) && r.Err == nil; i++ {
		r.readNode(c, rig, rig.inner[i])
	}
	r.finishCharacter(c, rig)
}

func (r *restorer) finishCharacter(c *character, rig *Rig) {
	s, n := r.system, rig.characterNeeds()
	if r.constants {
		n.bones, n.springs = n.points, n.points
	}
	if r.matrices {
		n.matrices = n.nodes
	}
	if r.total.add(n); !r.keep {
		return
	}
	_ = s.equip(c, r.constants, r.matrices) // the first reading made room
	if r.matrices {
		s.findStretch(c)
	}
	drives := s.drives.Run(c.drives, len(rig.drives))
	for i := range drives {
		drives[i].Last = drives[rig.components[rig.drives[i].component].drive].Last
	}
	s.writeDrives(c)
}

func (r *restorer) readComponent(c *character, rig *Rig, g int32) {
	var params DynamicParams
	var last geom.Vec3
	params.read(&r.Reader)
	clock, drive := r.Finite(), rig.components[g].drive
	if drive != none {
		last = r.readVec(solve.MaxState)
	}
	r.check(cmp.Or(params.check(), checkRange("clock", clock, 0, maxClock)))
	r.constants = r.constants || params != rig.def.DynamicBones[g].Params
	if s := r.system; r.keep {
		s.setComponent(c, g, &params)
		if s.components.Items[c.components+g].clock = clock; drive != none {
			s.drives.Items[c.drives+drive].Last = last
		}
	}
}

func (r *restorer) readNode(c *character, rig *Rig, n int32) {
	s, info, pose := r.system, &rig.nodes[n], rig.poses[n]
	var flags byte
	if b := r.Bytes(1); b != nil {
		flags = b[0]
	}
	r.require(flags < nodeFlags, "a node has unknown flags")
	if flags&hasPose != 0 {
		pose.Now.Pos, pose.Now.Rot, pose.Scale = r.readVec(maxMagnitude), r.readRotation(), r.readVec(maxMagnitude)
		pose.Now.Scale = tree.NewRow(pose.Now.Pos, pose.Now.Rot, pose.Scale).Scale
		r.matrices = r.matrices || !tree.Uniform(pose.Scale)
	}
	if flags&hasPast != 0 {
		pose.Was.Pos, pose.Was.Rot, pose.Was.Scale = r.readVec(maxMagnitude), r.readRotation(), r.Finite()
		r.check(checkFloat("a scale", pose.Was.Scale))
	}
	r.constants = r.constants || flags&hasParams != 0 || flags != 0 && info.shapesChains()
	if flags&hasParams != 0 {
		r.readParams(c, rig, info.joint)
	}

	local := pose.Now
	if info.stem != none {
		local.Pos = r.readVec(solve.MaxSpan)
		r.readPoint(c, info.stem, true)
	}
	if info.joint != none {
		local.Rot = r.readRotation()
		r.readPoint(c, info.joint, info.component != none)
	}
	if !r.keep {
		return
	}
	held := &c.Root
	if n > 0 {
		held = &s.poses.Items[c.nodes+n]
	}
	held.Now, held.Was, held.Scale = pose.Now, pose.Was, pose.Scale
	c.Mirrored = c.Mirrored || hasNegative(pose.Scale)
	if flags&hasPast != 0 {
		if held.Stamp = s.frame; n > 0 {
			var t tree.Tree
			s.viewTree(c, &t)
			t.Changed(n)
		}
	}
	s.nodes.Items[c.nodes+n].Local = local
}

func (r *restorer) readParams(c *character, rig *Rig, joint int32) {
	var params JointParams
	params.read(&r.Reader)
	r.check(params.check())
	r.require(joint != none && rig.joints[joint].kind == solve.Spring, "a node that is no VRM joint has settings")
	if r.keep {
		_ = r.system.equip(c, true, false) // the first reading made room
		*r.system.jointParams(c, joint) = params
	}
}

func (r *restorer) readPoint(c *character, joint int32, dynamic bool) {
	p := solve.Point{Pos: r.readVec(solve.MaxState), Prev: r.readVec(solve.MaxState)}
	if dynamic && r.Bool() {
		p.Hit = 1
	}
	if r.keep {
		r.system.points.Items[c.points+joint] = p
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
	r.require(n > 1-1e-4 && n < 1+1e-4, "a rotation is not of unit length")
	return q
}
