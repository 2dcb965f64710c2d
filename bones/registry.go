package bones

import (
	"fmt"

	"github.com/slate/slate/bones/internal/tree"
)

// intervals is the number of rates at which a character can be stepped: every tick, every second and every fourth.
const intervals = 3

// registry is the rigs that a system knows: those that characters use, and those that are retained.
type registry struct {
	entries []rigEntry
	byHash  map[uint64]int32
	free    []int32
}

type rigEntry struct {
	rig            *Rig
	users, retains int
	bones, mounts  int32 // the shared constants, while it has users; the bones once for each interval
}

func (s *System) rigOf(c *character) *Rig { return s.rigs.entries[c.rig].rig }

// check refuses a rig that is not baked, or whose hash the system knows for another definition. Records are laid out
// for the first rig of a hash, and the hash is not proof against a file that was made to match it.
func (g *registry) check(r *Rig) error {
	if r == nil || len(r.poses) == 0 {
		return fmt.Errorf("bones: the rig does not come from NewRig: %w", ErrInvalid)
	}
	if at, ok := g.byHash[r.hash]; ok && !g.entries[at].rig.equals(r) {
		return fmt.Errorf("bones: the system has a different rig with the hash %016x: %w", r.hash, ErrInvalid)
	}
	return nil
}

// enter returns the rig's entry, making one if need be.
func (g *registry) enter(r *Rig) int32 {
	if at, ok := g.byHash[r.hash]; ok {
		return at
	}
	at := int32(len(g.entries))
	if last := len(g.free) - 1; last >= 0 {
		at, g.free = g.free[last], g.free[:last]
	} else {
		g.entries = append(g.entries, rigEntry{})
	}
	if g.byHash == nil {
		g.byHash = map[uint64]int32{}
	}
	g.entries[at], g.byHash[r.hash] = rigEntry{rig: r}, at
	return at
}

// dropIfUnused forgets a rig that nothing holds.
func (g *registry) dropIfUnused(at int32) {
	if e := &g.entries[at]; e.rig != nil && e.users == 0 && e.retains == 0 {
		delete(g.byHash, e.rig.hash)
		*e, g.free = rigEntry{}, append(g.free, at)
	}
}

func (g *registry) inUse(r *Rig) bool {
	at, ok := g.byHash[r.hash]
	return ok && g.entries[at].users > 0
}

// useRig adds a user to the rig. For the first, its shared memory must have been reserved.
func (s *System) useRig(r *Rig) int32 {
	at := s.rigs.enter(r)
	e := &s.rigs.entries[at]
	if e.users++; e.users > 1 {
		return at
	}
	joints := len(r.joints)
	e.bones, e.mounts = s.bones.Take(intervals*joints), s.mounts.Take(len(r.mounts))
	s.inTree = resize(s.inTree, len(r.poses))
	t := tuning{rig: r, pose: &tree.Tree{Poses: r.poses, Frame: 1, Time: 1}, period: 1 / s.config.Rate}
	for level := range intervals {
		t.interval = 1 << level
		bones := s.bones.Run(e.bones+int32(level*joints), joints)
		r.startBones(bones)
		t.writeSettings(bones)
		t.writeShapes(bones, s.inTree)
	}
	for i, m := range r.mounts {
		s.mounts.Items[int(e.mounts)+i] = r.def.Colliders[m.collider].mount(m.dynamic || s.config.ScaleForces)
	}
	return at
}

func (s *System) leaveRig(at int32) {
	e := &s.rigs.entries[at]
	if e.users--; e.users == 0 {
		s.bones.Give(e.bones, intervals*len(e.rig.joints))
		s.mounts.Give(e.mounts, len(e.rig.mounts))
		s.rigs.dropIfUnused(at)
	}
}

// Retain keeps a rig known to the system while no character uses it, so that Restore can find it.
// Each Retain lasts until a Release.
func (s *System) Retain(rig *Rig) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := s.rigs.check(rig); err != nil {
		return err
	}
	at := s.rigs.enter(rig)
	s.rigs.entries[at].retains++
	return nil
}

// Release undoes one Retain.
func (s *System) Release(rig *Rig) error {
	if err := s.lock(); err != nil {
		return err
	}
	defer s.mutex.Unlock()
	if err := s.rigs.check(rig); err != nil {
		return err
	}
	at, ok := s.rigs.byHash[rig.hash]
	if !ok || s.rigs.entries[at].retains == 0 {
		return fmt.Errorf("bones: rig %016x is not retained: %w", rig.hash, ErrInvalid)
	}
	s.rigs.entries[at].retains--
	s.rigs.dropIfUnused(at)
	return nil
}
