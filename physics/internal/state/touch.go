package state

import (
	"math/bits"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/ids"
)

// Touches begin and end in the order of their pairs, on one worker. The others first put what that
// needs into bits, so that it seldom has to read a pair.

// PairChanges is what the narrow phase found of 64 neighbouring pairs.
type PairChanges struct {
	Word      int32  // their numbers, over 64
	Recounted uint64 // were dirty, or have another count of manifolds
	Separated uint64 // have boxes that no longer overlap
	Foreseen  uint64 // began to touch by a sweep, and are still beyond the contact margin
	Crossing  uint64 // have a sensor, and move enough to cross it within the step

	Routine   uint64 // of the recounted: are solid, and can wake nothing
	Touching  uint64 // of those, have a manifold
	Withdrawn uint64 // of the foreseen, have not pushed
}

// FindRoutine follows the narrow phase of some pairs, on its worker. Those that are routine are no longer dirty.
func (s *Pairs) FindRoutine(bodies *Bodies, changes []PairChanges) {
	for i := range changes {
		c := &changes[i]
		for id := range ids.Bits(c.Word*64, c.Recounted) {
			info, a, b := &s.Infos[id], s.CachedPoses[id].BodyA, s.CachedPoses[id].BodyB
			// Of two static bodies there is no pair.
			if !info.Sensor && !bodies.isAtRest(a) && !bodies.isAtRest(b) {
				info.Dirty = false
				c.Routine |= 1 << (id & 63)
				c.Touching |= uint64(min(info.Count, 1)) << (id & 63)
			}
		}
	}
}

// isAtRest reports whether a body is neither awake nor static.
func (b *Bodies) isAtRest(id int32) bool { return !b.Awake.Has(id) && b.Movable.Has(id) }

// CommitPairs frees the separated pairs, logs the touches that began and ended, and wakes what was touched. The
// events that it logs for live pairs are left for Describe. It returns, in scratch, the pairs that are left for Release.
func (d *Data) CommitPairs(scratch *arena.Arena, changes []PairChanges) (freed []int32) {
	separated := 0
	for i := range changes {
		separated += bits.OnesCount64(changes[i].Separated)
	}
	s, freed := &d.Pairs, arena.MakeRaw[int32](scratch, separated)[:0]
	for i := range changes {
		c := &changes[i]
		for id := range ids.Bits(c.Word*64, c.Separated) {
			if s.Touching.Has(id) {
				d.RemovePair(id)
			} else {
				d.Journal.Touch(PairSection, id)
				freed = append(freed, id)
			}
		}
		d.commitTouches(c)
	}
	s.Edges.UnlinkAll(freed)
	for _, id := range freed {
		s.Active.Remove(id)
	}
	d.forgetPlaced()
	return freed
}

func (d *Data) commitTouches(c *PairChanges) {
	had := d.Pairs.Touching.Word(c.Word)
	flipped := (had ^ c.Touching) & c.Routine
	if flipped|c.Touching&c.Routine != 0 {
		d.Pairs.Touching.SetWord(c.Word, had^flipped)
		d.Plan.Valid = false
	}
	for id := range ids.Bits(c.Word*64, flipped&^c.Foreseen|c.Recounted&^c.Routine) {
		if bit := uint64(1) << (id & 63); c.Routine&bit != 0 {
			d.Events.LogPair(touchKind(false, c.Touching&bit != 0), id)
		} else {
			d.commitTouch(id, c.Foreseen&bit != 0)
		}
	}
}

// commitTouch is for a recounted pair that is not routine.
func (d *Data) commitTouch(id int32, foreseen bool) {
	info := &d.Pairs.Infos[id]
	if touching := info.Count > 0; touching != d.Pairs.Touching.Has(id) && !foreseen {
		d.logTouch(id, touching)
	}
	d.setTouching(id, info.Count > 0)
	if info.Dirty {
		info.Dirty = false
		d.Pairs.Activate(&d.Bodies, id)
	}
	if info.Count > 0 && !info.Sensor {
		d.Plan.Valid = false
	}
}

// Withdraw follows the solver, on a worker. It takes away the manifolds of the foreseen touches that have not pushed.
func (s *Pairs) Withdraw(changes []PairChanges) {
	for i := range changes {
		c := &changes[i]
		for id := range ids.Bits(c.Word*64, c.Foreseen) {
			if info := &s.Infos[id]; !hasPushed(s.ManifoldsOf(info)) {
				info.Count = 0
				c.Withdrawn |= 1 << (id & 63)
			}
		}
	}
}

func hasPushed(manifolds []contact.Manifold) bool {
	for i := range manifolds {
		if manifolds[i].Forces.Approach > 0 {
			return true
		}
	}
	return false
}

// ConfirmTouches follows Withdraw, and logs the other foreseen touches as begun.
func (d *Data) ConfirmTouches(changes []PairChanges) {
	for i := range changes {
		c := &changes[i]
		for id := range ids.Bits(c.Word*64, c.Foreseen&^c.Withdrawn) {
			d.Events.LogPair(ContactBegin, id)
		}
		if c.Withdrawn != 0 {
			d.Pairs.Touching.SetWord(c.Word, d.Pairs.Touching.Word(c.Word)&^c.Withdrawn)
			d.Plan.Valid = false
		}
	}
}
