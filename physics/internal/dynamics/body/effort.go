package body

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Effort is what a body asks of the solver beyond the usual step. An island gets the most that any
// of its bodies asks for. Each request lapses unless it is renewed. The zero Effort asks for nothing.
type Effort struct {
	Level      uint8 // how many times the substeps are doubled
	LevelSteps uint8 // steps before Level starts to fall, by one a step
	TurnSteps  uint8 // steps left in which its inertia follows it in every substep
	ExactSteps uint8 // steps left in which its joints are solved exactly
}

// Class is how an island is solved.
type Class struct {
	Level          uint8
	Turning, Exact bool
	Flying         bool // in place of all those: it is one body that spins fast and has no constraints
}

// ClassesPerLevel is the number of classes that have one level.
const ClassesPerLevel = 5

// Index numbers the classes from 0, by level.
func (c Class) Index() int {
	return int(c.Level)*ClassesPerLevel + int(bit(c.Turning)|bit(c.Exact)<<1|bit(c.Flying)<<2)
}

// Class returns what e asks for now.
func (e Effort) Class() Class {
	return Class{Level: e.Level, Turning: e.TurnSteps > 0, Exact: e.ExactSteps > 0}
}

// Ask adds a request, and reports whether that changed the class.
func (e *Effort) Ask(more Effort) (changed bool) {
	before := e.Class()
	if more.Level > e.Level {
		e.Level, e.LevelSteps = more.Level, more.LevelSteps
	} else if more.Level == e.Level && more.Level > 0 {
		e.LevelSteps = max(e.LevelSteps, more.LevelSteps)
	}
	e.TurnSteps, e.ExactSteps = max(e.TurnSteps, more.TurnSteps), max(e.ExactSteps, more.ExactSteps)
	return e.Class() != before
}

// Age lets a step pass, and reports whether that changed the class.
func (e *Effort) Age() (changed bool) {
	before := e.Class()
	if e.LevelSteps > 0 {
		e.LevelSteps--
	} else if e.Level > 0 {
		e.Level--
	}
	e.TurnSteps, e.ExactSteps = max(e.TurnSteps, 1)-1, max(e.ExactSteps, 1)-1
	return e.Class() != before
}

// Word returns e as snapshots hold it.
func (e Effort) Word() uint32 {
	return uint32(e.Level) | uint32(e.LevelSteps)<<8 | uint32(e.TurnSteps)<<16 | uint32(e.ExactSteps)<<24
}

// EffortOf is the inverse of Word. Any word is safe.
func EffortOf(word uint32) Effort {
	return Effort{uint8(word), uint8(word >> 8), uint8(word >> 16), uint8(word >> 24)}
}

// LevelFor returns the least level, up to most, at which an error that is excess times too large is
// small enough, if each level divides it by gain.
func LevelFor(excess, gain float32, most uint8) (level uint8) {
	for ; excess > 1 && level < most; level++ {
		excess /= gain
	}
	return level
}

// SpinEffort returns what a body's spin calls for in steps of dt, whose substeps at level 0 are h.
func (s *State) SpinEffort(dt, h float32, most uint8) Effort {
	spin := s.Vel.Ang.Len()
	if s.Moments == (geom.Vec3{}) || !(spin*dt > tolerance.StepTurn) {
		return Effort{}
	}
	return Effort{Level: LevelFor(spin*h/tolerance.SubstepTurn, 2, most), LevelSteps: tolerance.SpinSteps, TurnSteps: tolerance.SpinSteps}
}
