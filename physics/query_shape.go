package physics

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/query"
	"github.com/slate/slate/physics/internal/state"
)

// Sweep is a convex shape whose origin moves along a line, without turning.
//
// It stops about 0.1 mm short of a part, so that it can set out again from there, away from
// the part or along it. It hits at once, with a Fraction of 0, a part that it starts inside, and
// gives the way out and the depth.
type Sweep struct {
	_ struct{}

	Shape    *Shape
	From, To geom.Vec3
	Rot      geom.Quat
	Filter   QueryFilter
}

// Volume is a convex shape at rest.
type Volume struct {
	_ struct{}

	Shape  *Shape
	Pos    geom.Vec3
	Rot    geom.Quat
	Filter QueryFilter
}

// Overlap names a part that a Volume touches.
type Overlap struct {
	_ struct{}

	Body     Body
	Part     int
	Triangle int // the lowest-numbered that is touched, of a mesh
	UserData uint64
}

func (s *Shape) checkConvex() error {
	if err := s.check(); err != nil || s.inner().Mesh() == nil {
		return err
	}
	return fmt.Errorf("physics: the Shape of a query cannot be a mesh: %w", ErrInvalid)
}

func (s *Sweep) check() error {
	return cmp.Or(s.Shape.checkConvex(), check.Vector("Sweep.From", s.From, maxQueryCoordinate),
		check.Vector("Sweep.To", s.To, maxQueryCoordinate), check.Rotation("Sweep.Rot", s.Rot))
}

func (v *Volume) check() error {
	return cmp.Or(v.Shape.checkConvex(), check.Vector("Volume.Pos", v.Pos, maxQueryCoordinate), check.Rotation("Volume.Rot", v.Rot))
}

func (s *Sweep) cast(tag uint32) query.Cast {
	return query.Cast{
		Shape: s.Shape.inner().Convex(), Start: geom.Transform{Pos: s.From, Rot: s.Rot.Normalize()},
		Move: s.To.Sub(s.From), Filter: s.Filter.inner(tag),
	}
}

// CastShape returns a sweep's nearest hit, if it has any.
func (w *World) CastShape(s Sweep) (Hit, bool, error) {
	if err := w.rlockValid(s.check()); err != nil {
		return Hit{}, false, err
	}
	defer w.mu.RUnlock()
	c := s.cast(w.data.Tag)
	hit, ok := w.first(&c)
	return hit, ok, nil
}

// CastShapeAll appends to dst a sweep's first hit on each part, nearest first.
func (w *World) CastShapeAll(s Sweep, dst []Hit) ([]Hit, error) {
	if err := w.rlockValid(s.check()); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	c := s.cast(w.data.Tag)
	return w.all(&c, dst), nil
}

// Overlaps appends to dst the parts that a volume touches, ordered by body and part.
// A mesh is a surface: it is touched from either side, and not by what it encloses.
func (w *World) Overlaps(v Volume, dst []Overlap) ([]Overlap, error) {
	if err := w.rlockValid(v.check()); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	return w.overlaps(v.Shape.inner().Convex(), &geom.Transform{Pos: v.Pos, Rot: v.Rot.Normalize()}, &v.Filter, dst), nil
}

func (w *World) overlaps(convex *shape.Convex, at *geom.Transform, filter *QueryFilter, dst []Overlap) []Overlap {
	start := len(dst)
	query.Overlaps(&w.data.Colliders, convex, at, new(filter.inner(w.data.Tag)), func(p *state.Part, triangle int32) {
		dst = append(dst, Overlap{
			Body: w.bodyHandle(p.Body), Part: int(p.Index), Triangle: int(triangle), UserData: w.data.Bodies.Infos[p.Body].UserData,
		})
	})
	slices.SortFunc(dst[start:], func(a, b Overlap) int { return cmp.Or(cmp.Compare(a.Body.index, b.Body.index), a.Part-b.Part) })
	return dst
}
