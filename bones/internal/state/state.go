// Package state owns the data of a system: its settings, clock, rigs, characters and scene colliders, and the rules that
// keep them consistent as characters come, go and change. It steps nothing. It assumes checked values and one caller at
// a time; in a step, workers may write the records of different characters.
package state

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/clock"
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

// None stands for a missing index.
const None = rig.None

// DistancePeriod is the number of frames between checks of one character's distance.
const DistancePeriod = 8

// Config mirrors the public one, with its defaults filled in.
type Config struct {
	Rate                             float32
	MaxSteps                         int
	PerFrame, ScaleForces, WholeBone bool
	JumpDistance                     float32
	MaxCharacters, MaxBytes          int
}

// Check tests every field.
func (c *Config) Check() error {
	if c.MaxCharacters < 0 || c.MaxBytes < 0 {
		return fmt.Errorf("MaxCharacters is %d and MaxBytes %d, but neither may be negative: %w", c.MaxCharacters, c.MaxBytes, valid.ErrInvalid)
	}
	return cmp.Or(valid.Range("Rate", c.Rate, 1, valid.MaxRate), valid.Index("MaxSteps", c.MaxSteps, valid.MaxSteps+1),
		valid.Size("JumpDistance", c.JumpDistance))
}

// View mirrors the public one.
type View struct {
	Frustum                       [6]HalfSpace
	Eye                           geom.Vec3
	HalfRate, QuarterRate, Cutoff float32
}

// HalfSpace is the points p at which Normal·p + Offset is not negative.
type HalfSpace struct {
	Normal geom.Vec3
	Offset float32
}

// Check tests every field.
func (v *View) Check() error {
	err := cmp.Or(valid.Vec("Eye", v.Eye), valid.Size("HalfRate", v.HalfRate), valid.Size("QuarterRate", v.QuarterRate), valid.Size("Cutoff", v.Cutoff))
	if err != nil {
		return err
	}
	const maxOffset = valid.MaxMagnitude * valid.MaxMagnitude
	for i, h := range &v.Frustum {
		if err := cmp.Or(valid.Vec("Normal", h.Normal), valid.Range("Offset", h.Offset, -maxOffset, maxOffset)); err != nil {
			return fmt.Errorf("Frustum[%d].%w", i, err)
		}
	}
	return nil
}

// State is all that affects a system's future, and what is cached from it.
type State struct {
	Config Config
	Tag    uint32 // in each handle
	clock.Clock

	Memory
	Rigs          Registry
	Free          []int32 // slots of characters; the last is the next to be used
	ChangeList    []int32 // characters whose pace or plan may have changed
	MeetingOthers int     // characters with MeetsOthers
	Scene         Scene
	Wind          geom.Vec3
	View          View

	goalFrames []geom.Affine // room for Tuning.WriteGoals
}

// Open makes s an empty state, whose records are in the store.
func (s *State) Open(store *arena.Store, config Config, tag uint32) {
	*s = State{Config: config, Tag: tag, Clock: clock.Clock{Frame: DistancePeriod}}
	s.open(store, config.MaxBytes)
}

// Clear forgets every character, and keeps the memory. Their rigs stay known until Rigs.DropUnused.
func (s *State) Clear() {
	s.clear()
	s.ChangeList, s.MeetingOthers = s.ChangeList[:0], 0
	for at := range s.Rigs.Entries {
		s.Rigs.Entries[at].Users = 0
	}
}

// EndFrame makes the present the past.
func (s *State) EndFrame() {
	s.Scene.endFrame()
	if s.Frame++; valid.Checked {
		s.checkInvariants()
	}
}

func (s *State) checkInvariants() {
	live, users, changed := 0, 0, 0
	for slot := range s.Characters {
		c := &s.Characters[slot]
		valid.Invariant(c.Slot == int32(slot) && c.Generation != 0, "a character knows its slot and has a generation")
		if c.Changed {
			changed++
		}
		if c.Rig != None {
			live++
			valid.Invariant(int(c.Count) == len(s.RigOf(c).Poses), "a character has its rig's nodes")
			valid.Invariant(!c.AnyNonUniform || c.HasAxes, "a non-uniform scale has room for matrices")
		}
	}
	for at := range s.Rigs.Entries {
		users += s.Rigs.Entries[at].Users
	}
	valid.Invariant(live == users && live+len(s.Free) == len(s.Characters), "each slot is free or counted by its rig")
	valid.Invariant(changed == len(s.ChangeList), "each changed character is listed once")
}
