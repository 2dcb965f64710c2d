package physics

import (
	"cmp"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/query"
)

// Proximity is where a point or a shape is nearest to a part, or deepest in it.
type Proximity struct {
	_ struct{}

	Body     Body
	Part     int
	Triangle int
	Material int       // as in Hit
	Pos      geom.Vec3 // on the part's surface
	Normal   geom.Vec3 // away from the part, or the way out of it
	// Distance is negative for an overlap: a move along Normal by that much ends it. On a mesh that is true of its
	// deepest contact, and in a corner another query may find a second.
	Distance float32
	UserData uint64
}

func proximityOf(h *Hit) Proximity {
	return Proximity{Body: h.Body, Part: h.Part, Triangle: h.Triangle, Material: h.Material, Pos: h.Pos, Normal: h.Normal, Distance: 0 - h.Depth, UserData: h.UserData}
}

// Penetrations appends to dst the way out of each part that a volume overlaps, deepest first.
func (w *World) Penetrations(v Volume, dst []Proximity) ([]Proximity, error) {
	if err := w.rlockValid(v.check()); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	start, filter := len(dst), v.Filter.inner(w.data.Tag)
	query.Near(&w.data.Colliders, v.Shape.inner().Convex(), &geom.Transform{Pos: v.Pos, Rot: v.Rot.Normalize()}, 0, &filter, func(h query.Hit) float32 {
		dst = append(dst, proximityOf(new(w.hitOf(&h))))
		return 0
	})
	slices.SortFunc(dst[start:], func(a, b Proximity) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Body.index, b.Body.index), a.Part-b.Part)
	})
	return dst, nil
}

// Nearest returns the part that is nearest to a point, or that it is deepest in, if any is within a distance.
// A mesh has no inside, and is near from either side.
func (w *World) Nearest(point geom.Vec3, within float32, filter QueryFilter) (Proximity, bool, error) {
	if err := w.rlockValid(cmp.Or(check.Vector("the point", point, maxQueryCoordinate), check.Range("the distance", within, 0, check.MaxFloat))); err != nil {
		return Proximity{}, false, err
	}
	defer w.mu.RUnlock()
	nearest, ok := query.Nearest(&w.data.Colliders, point, min(within, 4*maxQueryCoordinate), new(filter.inner(w.data.Tag)))
	if !ok {
		return Proximity{}, false, nil
	}
	return proximityOf(new(w.hitOf(&nearest))), true, nil
}

// PartsAt appends to dst the parts that hold a point, as Overlaps does for a volume.
func (w *World) PartsAt(point geom.Vec3, filter QueryFilter, dst []Overlap) ([]Overlap, error) {
	if err := w.rlockValid(check.Vector("the point", point, maxQueryCoordinate)); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	return w.overlaps(collider.Point, &geom.Transform{Pos: point, Rot: geom.Identity()}, &filter, dst), nil
}
