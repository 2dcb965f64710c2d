// Package ids holds sets of small integers. A set lists its members in ascending order, so
// it has no history for a snapshot to keep, and in time that follows their number.
package ids

import (
	"iter"
	"math/bits"
	"sync/atomic"

	"github.com/slate/slate/arena"
)

// Set is a bit for each id, under a summary with a bit for each word that is not zero.
type Set struct {
	words, summary []uint64
	full           int // no word before this one has room
}

// Extend returns s with its length raised to at least n, keeping its memory in store.
func Extend[T any](store *arena.Store, purpose string, s []T, n int) ([]T, error) {
	s, err := arena.Grow(store, purpose, s, n)
	if err != nil {
		return s, err
	}
	return s[:max(n, len(s))], nil
}

// Reserve makes room for the ids below n.
func (s *Set) Reserve(store *arena.Store, n int) (err error) {
	words := (n + 63) / 64
	if s.summary, err = Extend(store, "sets", s.summary, (words+63)/64); err == nil {
		s.words, err = Extend(store, "sets", s.words, words)
	}
	return err
}

// Has reports whether id, which may be any number, is a member.
func (s *Set) Has(id int32) bool {
	return uint(id>>6) < uint(len(s.words)) && s.words[id>>6]>>(id&63)&1 != 0
}

// Add puts id in.
func (s *Set) Add(id int32) {
	s.words[id>>6] |= 1 << (id & 63)
	s.summary[id>>12] |= 1 << (id >> 6 & 63)
}

// AddAll puts in every one of a list.
func (s *Set) AddAll(list []int32) {
	for i := 0; i < len(list); {
		// Neighbours often share a word, which is then written once.
		at, word := list[i]>>6, uint64(0)
		for ; i < len(list) && list[i]>>6 == at; i++ {
			word |= 1 << (list[i] & 63)
		}
		s.words[at] |= word
		s.summary[at>>6] |= 1 << (at & 63)
	}
}

// AddShared is Add for workers that call it together.
func (s *Set) AddShared(id int32) {
	if atomic.OrUint64(&s.words[id>>6], 1<<(id&63)) == 0 {
		atomic.OrUint64(&s.summary[id>>12], 1<<(id>>6&63))
	}
}

// Remove takes id out.
func (s *Set) Remove(id int32) {
	s.words[id>>6] &^= 1 << (id & 63)
	if s.words[id>>6] == 0 {
		s.summary[id>>12] &^= 1 << (id >> 6 & 63)
	}
	s.full = min(s.full, int(id>>6))
}

// Put adds or removes id.
func (s *Set) Put(id int32, member bool) {
	if member {
		s.Add(id)
	} else {
		s.Remove(id)
	}
}

// Clear removes every member.
func (s *Set) Clear() {
	for i := range s.Words {
		s.words[i] = 0
	}
	clear(s.summary)
	s.full = 0
}

// Free returns the lowest id above zero that is not a member. It may not be reserved yet.
func (s *Set) Free() int32 {
	for ; s.full < len(s.words); s.full++ {
		free := ^s.words[s.full]
		if s.full == 0 {
			free &^= 1
		}
		if free != 0 {
			return int32(s.full<<6 + bits.TrailingZeros64(free))
		}
	}
	return int32(max(len(s.words)<<6, 1))
}

// Word returns the members from 64·i to 64·i + 63, as bits.
func (s *Set) Word(i int32) uint64 { return s.words[i] }

// SetWord replaces the members from 64·i to 64·i + 63.
func (s *Set) SetWord(i int32, word uint64) {
	if s.words[i] = word; word == 0 {
		s.summary[i>>6] &^= 1 << (i & 63)
	} else {
		s.summary[i>>6] |= 1 << (i & 63)
	}
	s.full = min(s.full, int(i))
}

// Words yields the numbers of the words that have members.
func (s *Set) Words(yield func(int32) bool) {
	for i, summary := range s.summary {
		for ; summary != 0; summary &= summary - 1 {
			if !yield(int32(i<<6 + bits.TrailingZeros64(summary))) {
				return
			}
		}
	}
}

// All yields the members. The one being visited may be removed meanwhile.
func (s *Set) All(yield func(int32) bool) {
	for i := range s.Words {
		for id := range Bits(i<<6, s.words[i]) {
			if !yield(id) {
				return
			}
		}
	}
}

// Bits yields base plus the position of each bit of word that is set.
func Bits(base int32, word uint64) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for ; word != 0 && yield(base+int32(bits.TrailingZeros64(word))); word &= word - 1 {
		}
	}
}

// Count returns the number of members.
func (s *Set) Count() (n int) {
	for i := range s.Words {
		n += bits.OnesCount64(s.words[i])
	}
	return n
}

// List returns the members, in scratch.
func (s *Set) List(scratch *arena.Arena) []int32 {
	return s.AppendTo(arena.MakeRaw[int32](scratch, s.Count())[:0])
}

// AppendTo appends the members to a list that has room for them.
func (s *Set) AppendTo(list []int32) []int32 {
	for i := range s.Words {
		for word := s.words[i]; word != 0; word &= word - 1 {
			list = append(list, i<<6+int32(bits.TrailingZeros64(word)))
		}
	}
	return list
}
