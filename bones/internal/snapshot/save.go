// Package snapshot owns the bytes of a system's state, whose format docs/bones.md describes. Saving and hashing only
// read the state. Restoring assumes nothing of its input, and replaces the whole state or none of it.
package snapshot

import (
	"math"

	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// None stands for a missing index.
const None = rig.None

const (
	magic   = "SLBN"
	version = 2
)

// What a snapshot holds of a node, beyond the state of its chains.
const (
	hasPose       = 1 << iota // it is not in its rest pose
	hasPrevious               // it has been posed since the last step
	hasParams                 // its VRM joint has settings of its own
	hasContacts               // its tip is at the world; from version 2
	spentContacts             // those were for the last step; from version 2
	meetsOthers               // of the placement: Character.MeetsOthers; from version 2
	nodeFlags
)

// Codec saves and restores one state, in buffers that it reuses.
type Codec struct {
	*state.State
	bytes    []byte
	isFree   []bool     // for each slot of the list being read
	listed   []*rig.Rig // the rigs of a snapshot
	listedAs []int32    // for each entry of the registry, its place among those
}

// Save appends a snapshot to dst, with the definitions of its rigs or only their hashes.
func (s *Codec) Save(dst []byte, withRigs bool) []byte {
	w := wire.Writer{Buf: dst}
	start := w.Begin(magic, version)
	w.U32(s.Tag)
	w.Bool(withRigs)
	s.writeHead(&w, withRigs)
	for slot := range s.Characters {
		s.writeCharacter(&w, &s.Characters[slot])
	}
	w.Seal(start)
	return w.Buf
}

// Hash returns a hash of all that a snapshot holds, but for the tag of the handles.
func (s *Codec) Hash() uint64 {
	w := wire.Writer{Buf: s.bytes[:0]}
	s.writeHead(&w, false)
	hash := wire.Hash(0, w.Buf)
	for slot := range s.Characters {
		w.Buf = w.Buf[:0]
		s.writeCharacter(&w, &s.Characters[slot])
		hash = wire.Hash(hash, w.Buf)
	}
	s.bytes = w.Buf
	return hash
}

// writeHead writes all that comes before the characters.
func (s *Codec) writeHead(w *wire.Writer, withRigs bool) {
	w.F32(s.Config.Rate)
	w.U32(uint32(s.Config.MaxSteps))
	w.Bool(s.Config.PerFrame)
	w.Bool(s.Config.ScaleForces)
	w.Bool(s.Config.WholeBone)
	w.F32(s.Config.JumpDistance)

	w.U32(uint32(s.Frame % state.DistancePeriod))
	w.U32(s.Tick % 4)
	w.U64(math.Float64bits(s.Phase))
	w.Vec3(s.Wind)
	for _, h := range &s.View.Frustum {
		w.Vec3(h.Normal)
		w.F32(h.Offset)
	}
	w.Vec3(s.View.Eye)
	w.F32(s.View.HalfRate)
	w.F32(s.View.QuarterRate)
	w.F32(s.View.Cutoff)

	writeSlots(w, len(s.Scene.Slots), s.Scene.Free)
	for i := range s.Scene.Slots {
		slot := &s.Scene.Slots[i]
		if w.U32(slot.Generation); slot.Live {
			slot.Current.Write(w)
			slot.Previous.Write(w)
		}
	}
	s.writeRigs(w, withRigs)
	writeSlots(w, len(s.Characters), s.Free)
}

func writeSlots(w *wire.Writer, count int, free []int32) {
	w.U32(uint32(count))
	w.U32(uint32(len(free)))
	for _, slot := range free {
		w.I32(slot)
	}
}

// writeRigs lists the rigs in use, in the order of their first characters.
func (s *Codec) writeRigs(w *wire.Writer, withRigs bool) {
	s.listed, s.listedAs = s.listed[:0], state.Resize(s.listedAs, len(s.Rigs.Entries))
	for i := range s.listedAs {
		s.listedAs[i] = None
	}
	for slot := range s.Characters {
		if c := &s.Characters[slot]; c.Rig != None && s.listedAs[c.Rig] == None {
			s.listedAs[c.Rig], s.listed = int32(len(s.listed)), append(s.listed, s.RigOf(c))
		}
	}
	w.U32(uint32(len(s.listed)))
	for _, r := range s.listed {
		if w.U64(r.ID); withRigs {
			w.U32(uint32(len(r.Encoded)))
			w.Buf = append(w.Buf, r.Encoded...)
		}
	}
	clear(s.listed)
}

func (s *Codec) writeCharacter(w *wire.Writer, c *state.Character) {
	if w.U32(c.Generation); c.Rig == None {
		return
	}
	var t tree.Tree
	r := s.ViewTree(c, &t)
	w.I32(s.listedAs[c.Rig])
	w.Quat(c.RestRot)
	for _, v := range [...]uint8{c.Interval, c.WantedInterval, c.DistanceInterval} {
		w.U32(uint32(v))
	}
	for _, v := range [...]bool{c.Hidden, c.MissedMotion, c.Resuming, c.NeedsSeed} {
		w.Bool(v)
	}
	for g, component := range s.Components.Run(c.Components, len(r.Components)) {
		component.Params.Write(w)
		w.F32(component.Clock)
		if d := r.Components[g].Forcing; d != None {
			w.Vec3(s.Forcings.Items[c.Forcings+d].OwnerPos)
		}
	}
	s.writeNode(w, c, &t, 0)
	for _, n := range r.Index {
		s.writeNode(w, c, &t, n)
	}
}

func (s *Codec) writeNode(w *wire.Writer, c *state.Character, t *tree.Tree, n int32) {
	r, pose := s.RigOf(c), t.Pose(n)
	info, rest := &r.Nodes[n], &r.Poses[n]
	var flags byte
	if !sameVec(pose.Current.Pos, rest.Current.Pos) || !sameQuat(pose.Current.Rot, rest.Current.Rot) || !sameVec(pose.Scale, rest.Scale) {
		flags |= hasPose
	}
	if pose.PosedFrame == s.Frame {
		flags |= hasPrevious
	}
	if c.Springs != None && info.Joint != None && *s.JointParams(c, info.Joint) != r.Joints[info.Joint].Params {
		flags |= hasParams
	}
	contacts := s.KnownContacts(c)
	if contacts != nil && info.Joint != None && contacts[info.Joint][0].Exists() {
		if flags |= hasContacts; c.ContactFrame != s.Frame {
			flags |= spentContacts
		}
	}
	if n == 0 && c.MeetsOthers {
		flags |= meetsOthers
	}
	w.Buf = append(w.Buf, flags)
	if flags&hasPose != 0 {
		w.Vec3(pose.Current.Pos)
		w.Quat(pose.Current.Rot)
		w.Vec3(pose.Scale)
	}
	if flags&hasPrevious != 0 {
		w.Vec3(pose.Previous.Pos)
		w.Quat(pose.Previous.Rot)
		w.F32(pose.Previous.Scale)
	}
	if flags&hasParams != 0 {
		s.JointParams(c, info.Joint).Write(w)
	}
	if flags&hasContacts != 0 {
		for _, contact := range &contacts[info.Joint] {
			w.Vec3(contact.Normal)
			w.F32(contact.Offset)
		}
	}
	if info.Branch != None {
		w.Vec3(t.Nodes[n].Local.Pos)
		writePoint(w, &s.Points.Items[c.Points+info.Branch], true)
	}
	if info.Joint != None {
		w.Quat(t.Nodes[n].Local.Rot)
		writePoint(w, &s.Points.Items[c.Points+info.Joint], info.Component != None)
	}
}

func writePoint(w *wire.Writer, p *solve.Point, dynamic bool) {
	w.Vec3(p.Pos)
	if w.Vec3(p.Prev); dynamic {
		w.Bool(p.Hit > 0)
	}
}

// same compares bits, so that it tells the two zeros apart.
func same(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

func sameVec(a, b geom.Vec3) bool { return same(a.X, b.X) && same(a.Y, b.Y) && same(a.Z, b.Z) }

func sameQuat(a, b geom.Quat) bool {
	return same(a.X, b.X) && same(a.Y, b.Y) && same(a.Z, b.Z) && same(a.W, b.W)
}
