package state

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/ids"
)

// Attached holds at most one item for each body. Items are known and visited by their bodies' numbers,
// so where they are stored affects nothing.
type Attached[T any] struct {
	Bodies  ids.Set // those that have one
	Count   int
	Section Section
	Places  []int32 // for each of Bodies, where its item is among the Count

	journal *Journal
	items   []T
	owners  []int32 // for each item
}

// attachments lists the sections that are Attached, and their bodies.
func (d *Data) attachments() [Sections]*ids.Set {
	return [Sections]*ids.Set{CharacterSection: &d.Characters.Bodies, VehicleSection: &d.Vehicles.Bodies}
}

func (s *Attached[T]) init(section Section, journal *Journal) {
	s.Section, s.journal = section, journal
}

// Reserve makes room for n items in all, on the bodies below a number.
func (s *Attached[T]) Reserve(store *arena.Store, purpose string, n, bodies int) error {
	if n == 0 {
		return nil
	}
	r := reservation{store, s.journal.reserve(store, s.Section, bodies)}
	r.sets(bodies, &s.Bodies)
	extend(&r, purpose, &s.Places, bodies)
	extend(&r, purpose, &s.owners, n)
	extend(&r, purpose, &s.items, n)
	return r.err
}

// Of returns a body's item, or nil. It is good until one is added or removed.
func (s *Attached[T]) Of(body int32) *T {
	if !s.Bodies.Has(body) {
		return nil
	}
	return &s.items[s.Places[body]]
}

// Add gives an item to a body that has none.
func (s *Attached[T]) Add(body int32, item *T) {
	s.journal.Touch(s.Section, body)
	s.items[s.Count], s.owners[s.Count], s.Places[body] = *item, body, int32(s.Count)
	s.Bodies.Add(body)
	s.Count++
}

// Remove removes a body's item, if it has one.
func (s *Attached[T]) Remove(body int32) {
	if !s.Bodies.Has(body) {
		return
	}
	s.journal.Touch(s.Section, body)
	s.Bodies.Remove(body)
	s.Count--
	at, last := s.Places[body], s.owners[s.Count]
	s.items[at], s.owners[at], s.Places[last] = s.items[s.Count], last, at
}
