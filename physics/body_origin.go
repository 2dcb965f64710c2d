package physics

import (
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
)

// ShiftOrigin makes a point of the world its origin, by taking that from every position, and wakes nothing. Floats are finest near
// the origin, so a large world keeps it near its players. Config.Bounds moves with the origin, and must then still hold every
// body that it held. The time grows with the number of parts.
func (w *World) ShiftOrigin(to geom.Vec3) error {
	if err := w.lock(); err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := check.Vector("the new origin", to, 2*check.MaxCoordinate); err != nil {
		return err
	}
	b, bounds := &w.data.Bodies, w.data.Settings.Bounds
	for id := range b.Live.All {
		s, info := &b.States[id], &b.Infos[id]
		at := s.Center.Sub(to)
		leaves := !info.OutOfBounds && bounds.Contains(geom.Bounds{Min: s.Center, Max: s.Center}) && !bounds.Contains(geom.Bounds{Min: at, Max: at})
		if leaves || !check.Within(at, 2*check.MaxCoordinate) || b.Targets.Has(id) && !check.Within(info.Goal.Pos.Sub(to), check.MaxCoordinate) {
			return fmt.Errorf("physics: the new origin %v would leave body %d at %v, outside the bounds %v: %w", to, id, at, bounds, ErrInvalid)
		}
	}
	w.displaced.begin(&w.data)
	w.data.ShiftOrigin(to)
	return nil
}
