package physics

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/ids"
)

// reserved is the first error of growing several arrays of one store.
type reserved struct {
	store *arena.Store
	err   error
}

func extend[T any](r *reserved, purpose string, s *[]T, n int) {
	if r.err == nil {
		*s, r.err = ids.Extend(r.store, purpose, *s, n)
	}
}

func (r *reserved) sets(n int, sets ...*ids.Set) {
	for _, s := range sets {
		if r.err == nil {
			r.err = s.Reserve(r.store, n)
		}
	}
}

// inFirstHalf runs a reservation with half of MaxBytes, so that steps have room for contacts.
func (w *World) inFirstHalf(reserve func() error) error {
	if w.config.MaxBytes > 0 {
		w.store.SetLimit((w.config.MaxBytes + 1) / 2)
		defer w.store.SetLimit(w.config.MaxBytes)
	}
	return reserve()
}
