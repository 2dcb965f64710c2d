// Package batch owns the grouping of active characters into batches, each of which one worker takes through a whole frame.
// It reads the state's list of changed characters, and writes their Batch, their Interval and the flags of their
// resumption. No result depends on which batch a character is in.
package batch

import (
	"github.com/slate/slate/bones/internal/clock"
	"github.com/slate/slate/bones/internal/plan"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/valid"
)

// These sizes fill the lanes well and keep a batch's records in the second-level cache.
const (
	MaxCharacters = 32
	maxNodes      = 4096
)

// None stands for a missing index.
const None = state.None

// A Pace says when characters are stepped. For interval n there are n paces, from n − 1 on, which take turns.
type Pace uint8

// PerFrame is the pace of characters that leave the fixed rate.
const PerFrame Pace = 7

// Includes reports whether a pass steps the characters of a pace at the fixed rate.
func (pace Pace) Includes(p *clock.Pass) bool {
	switch {
	case pace == 0:
		return true
	case p.Share < 1:
		return false
	case pace < 3:
		return p.Tick%2 == uint32(pace-1)
	}
	return p.Tick%4 == uint32(pace-3)
}

// Set is the batches of a system. A character that is not being stepped is in none, and a step never visits it.
type Set struct {
	Batches []Batch
	byPace  [PerFrame + 1][]int32
	spare   []int32
}

// Batch is characters of one pace.
type Batch struct {
	Members []int32
	Pace    Pace
	Planned bool // Plan is for these members, with every chain doing what it usually does
	Plan    plan.Plan
	nodes   int
}

func (b *Batch) fits(nodes int) bool {
	return len(b.Members) == 0 || len(b.Members) < MaxCharacters && b.nodes+nodes <= maxNodes
}

// Update moves each changed character to the pace that it should now have.
//
// One that resumes is left out of one more frame. Its last placement may be long out of date, so only the frame after
// that tells its velocity.
func (set *Set) Update(s *state.State) {
	resuming := s.ChangeList[:0]
	for _, slot := range s.ChangeList {
		c := &s.Characters[slot]
		c.Changed, c.Resuming = false, false
		if c.PlanDirty && c.Batch != None {
			set.Batches[c.Batch].Planned = false
		}
		c.PlanDirty = false
		switch {
		case c.Rig == None:
		case c.Hidden || c.OutsideFrustum || c.DistanceInterval == 0:
			c.MissedMotion = true
			set.Remove(s, c)
		case c.MissedMotion:
			c.MissedMotion, c.Resuming, c.NeedsSeed, c.Changed = false, true, true, true
			resuming = append(resuming, slot)
			set.Remove(s, c)
		default:
			set.setPace(s, slot)
		}
	}
	if s.ChangeList = resuming; valid.Checked {
		set.checkInvariants(s)
	}
}

func (set *Set) setPace(s *state.State, slot int32) {
	c := &s.Characters[slot]
	interval := max(c.WantedInterval, c.DistanceInterval)
	pace := Pace(interval - 1 + uint8(slot)%interval)
	if s.Config.PerFrame || s.RigOf(c).PerFrame {
		interval, pace = 1, PerFrame
	}
	if interval != c.Interval {
		c.Interval, c.NeedsSeed, c.SettingsDirty = interval, true, c.Bones != None
	}
	if c.Batch != None && set.Batches[c.Batch].Pace == pace {
		return
	}
	set.Remove(s, c)
	list := set.byPace[pace]
	if len(list) == 0 || !set.Batches[list[len(list)-1]].fits(len(s.RigOf(c).Poses)) {
		list = append(list, set.open(pace))
		set.byPace[pace] = list
	}
	set.put(s, slot, list[len(list)-1])
}

func (set *Set) open(pace Pace) int32 {
	at := int32(len(set.Batches))
	if last := len(set.spare) - 1; last >= 0 {
		at, set.spare = set.spare[last], set.spare[:last]
	} else {
		set.Batches = append(set.Batches, Batch{Members: make([]int32, 0, MaxCharacters)})
	}
	set.Batches[at].Pace = pace
	return at
}

func (set *Set) put(s *state.State, slot, at int32) {
	c, b := &s.Characters[slot], &set.Batches[at]
	c.Batch, c.BatchIndex = at, int32(len(b.Members))
	b.Members, b.nodes, b.Planned = append(b.Members, slot), b.nodes+len(s.RigOf(c).Poses), false
}

// take takes a character out of its batch.
func (set *Set) take(s *state.State, c *state.Character) {
	b := &set.Batches[c.Batch]
	last := b.Members[len(b.Members)-1]
	b.Members[c.BatchIndex], s.Characters[last].BatchIndex = last, c.BatchIndex
	b.Members, b.nodes, b.Planned = b.Members[:len(b.Members)-1], b.nodes-len(s.RigOf(c).Poses), false
	c.Batch = None
}

// Remove takes a character out of its batch, if it has one, and fills the gap from the last batch of the pace.
func (set *Set) Remove(s *state.State, c *state.Character) {
	if c.Batch == None {
		return
	}
	gap := c.Batch
	set.take(s, c)
	list := &set.byPace[set.Batches[gap].Pace]
	last := (*list)[len(*list)-1]
	if from := set.Batches[last].Members; last != gap {
		slot := from[len(from)-1]
		if mover := &s.Characters[slot]; set.Batches[gap].fits(len(s.RigOf(mover).Poses)) {
			set.take(s, mover)
			set.put(s, slot, gap)
		}
	}
	if len(set.Batches[last].Members) == 0 {
		*list, set.spare = (*list)[:len(*list)-1], append(set.spare, last)
	}
}

// Clear empties every batch, and keeps the memory.
func (set *Set) Clear() {
	set.spare = set.spare[:0]
	for at := len(set.Batches) - 1; at >= 0; at-- {
		b := &set.Batches[at]
		b.Members, b.nodes, set.spare = b.Members[:0], 0, append(set.spare, int32(at))
	}
	for pace := range set.byPace {
		set.byPace[pace] = set.byPace[pace][:0]
	}
}

// Due is a batch that is stepped in this frame.
type Due struct {
	*Batch
	PlanIsFinal bool // no worker changes its plan meanwhile
}

// IsLittle reports whether some batches are about one batch's work, which takes no longer than waking another worker does.
func IsLittle(due []Due) bool {
	return len(due) < 2 || len(due) == 2 && due[0].nodes+due[1].nodes <= maxNodes
}

// AppendDue appends the batches that some pass of the frame includes.
func (set *Set) AppendDue(dst []Due, passes []clock.Pass) []Due {
	for pace := range PerFrame + 1 {
		due := pace == PerFrame
		for i := 0; i < len(passes) && !due; i++ {
			due = pace.Includes(&passes[i])
		}
		if !due {
			continue
		}
		for _, at := range set.byPace[pace] {
			b := &set.Batches[at]
			dst = append(dst, Due{b, b.Planned && pace != PerFrame})
		}
	}
	return dst
}

// SkipTicks notes that the characters at the fixed rate have missed some ticks.
func (set *Set) SkipTicks(s *state.State) {
	for _, list := range set.byPace[:PerFrame] {
		for _, at := range list {
			for _, slot := range set.Batches[at].Members {
				s.Characters[slot].NeedsSeed = true
			}
		}
	}
}

func (set *Set) checkInvariants(s *state.State) {
	members := 0
	for pace, list := range set.byPace {
		for _, at := range list {
			b := &set.Batches[at]
			valid.Invariant(b.Pace == Pace(pace) && len(b.Members) <= MaxCharacters, "a batch is listed under its pace, and is not overfull")
			members += len(b.Members)
		}
	}
	for slot := range s.Characters {
		c := &s.Characters[slot]
		active := c.Rig != None && !c.MissedMotion && !c.Resuming
		if valid.Invariant(active == (c.Batch != None), "just the active characters are in batches"); active {
			valid.Invariant(set.Batches[c.Batch].Members[c.BatchIndex] == c.Slot, "a character knows its place in its batch")
			members--
		}
	}
	valid.Invariant(members == 0, "a batch holds only characters that name it")
}
