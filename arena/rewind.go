package arena

import (
	"fmt"
	"unsafe"
)

// A Mark is a level of an arena to return to.
type Mark struct {
	arena    *Arena
	serial   uint
	pos, gap uintptr
}

// Mark returns the present level.
func (a *Arena) Mark() Mark { return Mark{a, a.serial, a.pos, a.gap} }

// Rewind gives back all that was allocated since m, spill chunks included. It
// panics if m is another arena's, is from before a reset, or lies above the
// present level.
func (a *Arena) Rewind(m Mark) {
	a.noteHigh()
	if m.arena != a || m.serial != a.serial || m.pos > a.pos {
		a.unspillTo(m)
	}
	a.lower(m.pos)
	a.gap = m.gap
}

// unspillTo makes the segment of m the one in use.
func (a *Arena) unspillTo(m Mark) {
	for depth := range a.spills {
		if under := &a.spills[depth].under; m.arena == a && m.serial == under.serial && m.pos <= under.pos {
			for len(a.spills) > depth {
				a.unspill()
			}
			return
		}
	}
	panic(fmt.Errorf("arena: the mark is another arena's, or was passed by a reset or a rewind: %w", ErrStale))
}

func (a *Arena) lower(pos uintptr) {
	if checked && pos < a.pos {
		poison(unsafe.Slice((*byte)(unsafe.Add(a.base, pos)), a.pos-pos))
	}
	a.pos = pos
}

func (a *Arena) noteHigh() { a.high = max(a.high, a.below+a.pos) }

// Free gives back a block if it is the newest, and reports whether it was. So
// blocks freed in stack order all return, and any other leaves a hole until
// the reset. The slice has the start and capacity that it was allocated with.
func Free[T any](a *Arena, block []T) bool { return a.free(bytesOf(block)) }

// Delete is [Free] for the result of [New] or [NewRaw].
func Delete[T any](a *Arena, p *T) bool { return Free(a, unsafe.Slice(p, 1)) }

func (a *Arena) free(block []byte) bool {
	if !a.isNewest(block) {
		if checked && a.holds(block) {
			poison(block)
		}
		return false
	}
	a.noteHigh()
	start := address(block) - uintptr(a.base)
	if start == a.gap && start > 0 {
		// A write through a stale slice could have changed the record.
		if g := *(*gap)(unsafe.Add(a.base, start-unit)); g.start < start && g.start%unit == 0 {
			start, a.gap = g.start, g.previous
		}
	}
	a.lower(start)
	if start == 0 && len(a.spills) > 0 {
		a.unspill()
	}
	return true
}

func (a *Arena) isNewest(block []byte) bool {
	start := address(block) - uintptr(a.base)
	return len(block) > 0 && start < a.pos && start%unit == 0 && start+roundUp(uintptr(len(block)), unit) == a.pos
}

// holds reports whether block lies in memory that is in use.
func (a *Arena) holds(block []byte) bool {
	inside := func(s *segment) bool {
		start := address(block) - uintptr(s.base)
		return start < s.pos && uintptr(len(block)) <= s.pos-start
	}
	for i := range a.spills {
		if inside(&a.spills[i].under) {
			return true
		}
	}
	return inside(&a.segment)
}
