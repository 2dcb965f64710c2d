package state

import (
	"fmt"

	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
)

// intervals is the number of rates at which a character can be stepped: every tick, every second and every fourth.
const intervals = 3

// IsInterval reports whether a character can be stepped once in this many ticks.
func IsInterval(ticks int) bool { return ticks == 1 || ticks == 2 || ticks == 4 }

// Registry is the rigs that a system knows: those that characters use, and those that are retained.
type Registry struct {
	Entries []RigEntry
	byHash  map[uint64]int32
	free    []int32
}

// RigEntry is one rig of a Registry.
type RigEntry struct {
	Rig                *rig.Rig
	Users, retains     int
	bones, LocalShapes int32 // the shared constants, while it has users; the bones once for each interval
}

// RigOf returns a live character's rig.
func (s *State) RigOf(c *Character) *rig.Rig { return s.Rigs.Entries[c.Rig].Rig }

// Count returns the number of rigs.
func (g *Registry) Count() int { return len(g.byHash) }

// Find returns the rig with a hash, or nil.
func (g *Registry) Find(hash uint64) *rig.Rig {
	if at, ok := g.byHash[hash]; ok {
		return g.Entries[at].Rig
	}
	return nil
}

// Check refuses a rig that is not baked, or whose hash the system knows for another definition. Records are laid out
// for the first rig of a hash, and the hash is not proof against a file that was made to match it.
func (g *Registry) Check(r *rig.Rig) error {
	if r == nil || len(r.Poses) == 0 {
		return fmt.Errorf("bones: the rig does not come from NewRig: %w", valid.ErrInvalid)
	}
	if known := g.Find(r.ID); known != nil && !known.Equals(r) {
		return fmt.Errorf("bones: the system has a different rig with the hash %016x: %w", r.ID, valid.ErrInvalid)
	}
	return nil
}

// enter returns the rig's entry, making one if need be.
func (g *Registry) enter(r *rig.Rig) int32 {
	if at, ok := g.byHash[r.ID]; ok {
		return at
	}
	at := int32(len(g.Entries))
	if last := len(g.free) - 1; last >= 0 {
		at, g.free = g.free[last], g.free[:last]
	} else {
		g.Entries = append(g.Entries, RigEntry{})
	}
	if g.byHash == nil {
		g.byHash = map[uint64]int32{}
	}
	g.Entries[at], g.byHash[r.ID] = RigEntry{Rig: r}, at
	return at
}

func (g *Registry) dropIfUnused(at int32) {
	if e := &g.Entries[at]; e.Rig != nil && e.Users == 0 && e.retains == 0 {
		delete(g.byHash, e.Rig.ID)
		*e, g.free = RigEntry{}, append(g.free, at)
	}
}

// DropUnused forgets the rigs that nothing holds.
func (g *Registry) DropUnused() {
	for at := range g.Entries {
		g.dropIfUnused(int32(at))
	}
}

func (g *Registry) inUse(r *rig.Rig) bool {
	at, ok := g.byHash[r.ID]
	return ok && g.Entries[at].Users > 0
}

// Retain keeps a rig known until a Release.
func (g *Registry) Retain(r *rig.Rig) error {
	if err := g.Check(r); err != nil {
		return err
	}
	at := g.enter(r)
	g.Entries[at].retains++
	return nil
}

// Release undoes one Retain.
func (g *Registry) Release(r *rig.Rig) error {
	if err := g.Check(r); err != nil {
		return err
	}
	at, ok := g.byHash[r.ID]
	if !ok || g.Entries[at].retains == 0 {
		return fmt.Errorf("bones: rig %016x is not retained: %w", r.ID, valid.ErrInvalid)
	}
	g.Entries[at].retains--
	g.dropIfUnused(at)
	return nil
}

// useRig adds a user to the rig. For the first, its shared memory must have been reserved.
func (s *State) useRig(r *rig.Rig) int32 {
	at := s.Rigs.enter(r)
	e := &s.Rigs.Entries[at]
	if e.Users++; e.Users > 1 {
		return at
	}
	joints := len(r.Joints)
	e.bones, e.LocalShapes = s.Bones.Take(intervals*joints), s.LocalShapes.Take(len(r.Colliders))
	s.goalFrames = Resize(s.goalFrames, len(r.Poses))
	t := rig.Tuning{Rig: r, Pose: &tree.Tree{Poses: r.Poses, Frame: 1, Time: 1}, Period: 1 / s.Config.Rate}
	for level := range intervals {
		t.Interval = 1 << level
		bones := s.Bones.Run(e.bones+int32(level*joints), joints)
		r.InitBones(bones)
		t.WriteSettings(bones)
		t.WriteGoals(bones, s.goalFrames)
	}
	for i, use := range r.Colliders {
		s.LocalShapes.Items[int(e.LocalShapes)+i] = rig.LocalShapes(&r.Definition.Colliders[use.Collider], use.Dynamic || s.Config.ScaleForces)[use.Record]
	}
	return at
}

func (s *State) leaveRig(at int32) {
	e := &s.Rigs.Entries[at]
	if e.Users--; e.Users == 0 {
		s.Bones.Give(e.bones, intervals*len(e.Rig.Joints))
		s.LocalShapes.Give(e.LocalShapes, len(e.Rig.Colliders))
		s.Rigs.dropIfUnused(at)
	}
}
