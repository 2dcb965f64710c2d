package bones

import (
	"math"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// The snapshot format is described in docs/bones.md.
const (
	snapshotMagic   = "SLBN"
	snapshotVersion = 1
)

// What a snapshot holds of a node, beyond the state of its chains.
const (
	hasPose   = 1 << iota // it is not in its rest pose
	hasPast               // it has been posed since the last step
	hasParams             // its VRM joint has settings of its own
	nodeFlags
)

// Save appends a snapshot of all that affects the system's future to dst. The snapshot names rigs by their hash, so
// Restore needs them to be in use or retained.
func (s *System) Save(dst []byte) ([]byte, error) { return s.save(dst, false) }

// SaveAll is like Save, but includes the rigs, so that any System on any machine can restore the snapshot.
func (s *System) SaveAll(dst []byte) ([]byte, error) { return s.save(dst, true) }

func (s *System) save(dst []byte, withRigs bool) ([]byte, error) {
	if err := s.lock(); err != nil {
		return dst, err
	}
	defer s.mutex.Unlock()
	w := wire.Writer{Buf: dst}
	start := w.Begin(snapshotMagic, snapshotVersion)
	w.U32(s.tag)
	w.Bool(withRigs)
	s.writeHead(&w, withRigs)
	for slot := range s.characters {
		s.writeCharacter(&w, &s.characters[slot])
	}
	w.Seal(start)
	return w.Buf, nil
}

// Hash returns a hash of all that affects the system's future. Systems that were given the same calls have the same
// hash, on any machine.
func (s *System) Hash() (uint64, error) {
	if err := s.lock(); err != nil {
		return 0, err
	}
	defer s.mutex.Unlock()
	w := wire.Writer{Buf: s.bytes[:0]}
	s.writeHead(&w, false)
	hash := wire.Hash(0, w.Buf)
	for slot := range s.characters {
		w.Buf = w.Buf[:0]
		s.writeCharacter(&w, &s.characters[slot])
		hash = wire.Hash(hash, w.Buf)
	}
	s.bytes = w.Buf
	return hash, nil
}

// writeHead writes all that comes before the characters.
func (s *System) writeHead(w *wire.Writer, withRigs bool) {
	w.F32(s.config.Rate)
	w.U32(uint32(s.config.MaxSteps))
	w.Bool(s.config.PerFrame)
	w.Bool(s.config.ScaleForces)
	w.Bool(s.config.WholeBone)
	w.F32(s.config.JumpDistance)

	w.U32(uint32(s.frame % checkEvery))
	w.U32(s.tick % 4)
	w.U64(math.Float64bits(s.phase))
	w.Vec3(s.wind)
	for _, h := range &s.view.Frustum {
		w.Vec3(h.Normal)
		w.F32(h.Offset)
	}
	w.Vec3(s.view.Eye)
	w.F32(s.view.HalfRate)
	w.F32(s.view.QuarterRate)
	w.F32(s.view.Cutoff)

	writeSlots(w, len(s.colliders.slots), s.colliders.free)
	for i := range s.colliders.slots {
		slot := &s.colliders.slots[i]
		if w.U32(slot.generation); slot.live {
			slot.now.write(w)
			slot.was.write(w)
		}
	}
	s.writeRigs(w, withRigs)
	writeSlots(w, len(s.characters), s.free)
}

func writeSlots(w *wire.Writer, count int, free []int32) {
	w.U32(uint32(count))
	w.U32(uint32(len(free)))
	for _, slot := range free {
		w.I32(slot)
	}
}

// writeRigs lists the rigs in use, in the order of their first characters.
func (s *System) writeRigs(w *wire.Writer, withRigs bool) {
	s.listed, s.listedAs = s.listed[:0], resize(s.listedAs, len(s.rigs.entries))
	for i := range s.listedAs {
		s.listedAs[i] = none
	}
	for slot := range s.characters {
		if c := &s.characters[slot]; c.rig != none && s.listedAs[c.rig] == none {
			s.listedAs[c.rig], s.listed = int32(len(s.listed)), append(s.listed, s.rigOf(c))
		}
	}
	w.U32(uint32(len(s.listed)))
	for _, r := range s.listed {
		if w.U64(r.hash); withRigs {
			w.U32(uint32(len(r.bytes)))
			w.Buf = append(w.Buf, r.bytes...)
		}
	}
	clear(s.listed)
}

func (s *System) writeCharacter(w *wire.Writer, c *character) {
	if w.U32(c.generation); c.rig == none {
		return
	}
	var t tree.Tree
	r := s.viewTree(c, &t)
	w.I32(s.listedAs[c.rig])
	w.Quat(c.home)
	for _, v := range [...]uint8{c.interval, c.wanted, c.band} {
		w.U32(uint32(v))
	}
	for _, v := range [...]bool{c.hidden, c.asleep, c.returning, c.seed} {
		w.Bool(v)
	}
	for g, state := range s.components.Run(c.components, len(r.components)) {
		state.params.write(w)
		w.F32(state.clock)
		if d := r.components[g].drive; d != none {
			w.Vec3(s.drives.Items[c.drives+d].Last)
		}
	}
	s.writeNode(w, c, &t, 0)
	for _, n := range r.inner {
		s.writeNode(w, c, &t, n)
	}
}

func (s *System) writeNode(w *wire.Writer, c *character, t *tree.Tree, n int32) {
	r, pose := s.rigOf(c), t.Pose(n)
	info, rest := &r.nodes[n], &r.poses[n]
	var flags byte
	if !sameVec(pose.Now.Pos, rest.Now.Pos) || !sameQuat(pose.Now.Rot, rest.Now.Rot) || !sameVec(pose.Scale, rest.Scale) {
		flags |= hasPose
	}
	if pose.Stamp == s.frame {
		flags |= hasPast
	}
	if c.springs != none && info.joint != none && *s.jointParams(c, info.joint) != r.joints[info.joint].params {
		flags |= hasParams
	}
	w.Buf = append(w.Buf, flags)
	if flags&hasPose != 0 {
		w.Vec3(pose.Now.Pos)
		w.Quat(pose.Now.Rot)
		w.Vec3(pose.Scale)
	}
	if flags&hasPast != 0 {
		w.Vec3(pose.Was.Pos)
		w.Quat(pose.Was.Rot)
		w.F32(pose.Was.Scale)
	}
	if flags&hasParams != 0 {
		s.jointParams(c, info.joint).write(w)
	}
	if info.stem != none {
		w.Vec3(t.Nodes[n].Local.Pos)
		writePoint(w, &s.points.Items[c.points+info.stem], true)
	}
	if info.joint != none {
		w.Quat(t.Nodes[n].Local.Rot)
		writePoint(w, &s.points.Items[c.points+info.joint], info.component != none)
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
