package snapshot

import (
	"errors"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/state"
)

// attached is a section whose items are records as the state holds them, numbered as their bodies.
type attached[T any] struct {
	word, purpose string // for one in errors, and for their memory
	of            func(*state.Data) *state.Attached[T]
	valid         func(body int32, item *T) error
}

var characters = attached[state.Character]{
	word: "character", purpose: "characters",
	of: func(d *state.Data) *state.Attached[state.Character] { return &d.Characters },
	valid: func(body int32, c *state.Character) error {
		if c.Body != body {
			return errors.New("it is of another body")
		}
		return c.Check()
	},
}

func (s *attached[T]) name() string { return s.word }

func (s *attached[T]) put(w *wire.Writer, d *state.Data, id int32) {
	wire.Put(w, func(r *T) { *r = *s.of(d).Of(id) })
}

func (s *attached[T]) check(m *image, it item) error {
	switch {
	case len(it.data) != wire.SizeOf[T]():
		return errSize
	case !m.hasBody(it.id):
		return errors.New("an unknown body")
	}
	return s.valid(it.id, wire.View[T](it.data))
}

func (s *attached[T]) reserve(m *image, d *state.Data) error {
	all := s.of(d)
	return noMemory(all.Reserve(d.Store, s.purpose, len(m.items[all.Section]), m.room(all.Section)))
}

func (s *attached[T]) release(_ *image, d *state.Data, id int32, _ []byte) { s.of(d).Remove(id) }

func (s *attached[T]) restore(_ *image, d *state.Data, items []item) {
	for _, it := range items {
		s.of(d).Add(it.id, wire.View[T](it.data))
	}
}

func (s *attached[T]) describe(f *fields, data []byte) { describeRecord[T](f, "", data) }

// capsuleOf returns the shape that follows from the settings of a body's character, or nil. So that needs no retaining.
func (m *image) capsuleOf(body int32) *collider.Shape {
	items := m.items[state.CharacterSection]
	if at, ok := find(items, body); ok && characters.check(m, items[at]) == nil {
		return m.world.Capsules.Of(&wire.View[state.Character](items[at].data).Def)
	}
	return nil
}
