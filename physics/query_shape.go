package physics

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/sweep"
)

// Sweep is a convex shape whose origin moves along a line, without turning.
//
// It stops about 0.1 mm short of a part, so that it can set out again from there, away from
// the part or along it. It hits at once, with a Fraction of 0, a part that it starts inside.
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
	if err := s.check(); err != nil || s.mesh == nil {
		return err
	}
	return fmt.Errorf("physics: the Shape of a query cannot be a mesh: %w", ErrInvalid)
}

func (s *Sweep) check() error {
	return cmp.Or(s.Shape.checkConvex(), checkVector("Sweep.From", s.From, maxQueryCoordinate),
		checkVector("Sweep.To", s.To, maxQueryCoordinate), checkRotation("Sweep.Rot", s.Rot))
}

func (s *Sweep) cast() cast {
	return cast{shape: s.Shape, start: geom.Transform{Pos: s.From, Rot: s.Rot.Normalize()}, move: s.To.Sub(s.From), filter: &s.Filter}
}

func (v *Volume) check() error {
	return cmp.Or(v.Shape.checkConvex(), checkVector("Volume.Pos", v.Pos, maxQueryCoordinate), checkRotation("Volume.Rot", v.Rot))
}

// sweep casts a convex shape in s's coordinates.
func (s *Shape) sweep(moving *Shape, start *geom.Transform, move geom.Vec3, limit float32) (hit mesh.Hit, ok bool) {
	if s.mesh != nil {
		return s.mesh.Cast(moving.convex, start, move, limit)
	}
	hit.Hit, ok = sweep.Cast(&s.convex.Core, &geom.Transform{Rot: geom.Identity()}, &moving.convex.Core, start, move, limit)
	return hit, ok
}

// overlap tests a convex shape at a pose in s's coordinates.
func (s *Shape) overlap(other *Shape, pose *geom.Transform) (triangle int32, ok bool) {
	if s.mesh != nil {
		return s.mesh.Overlap(other.convex, pose)
	}
	return 0, sweep.Overlap(&s.convex.Core, &geom.Transform{Rot: geom.Identity()}, &other.convex.Core, pose)
}

// CastShape returns a sweep's nearest hit, if it has any.
func (w *World) CastShape(s Sweep) (Hit, bool, error) {
	if err := w.rlockValid(s.check()); err != nil {
		return Hit{}, false, err
	}
	defer w.mu.RUnlock()
	c := s.cast()
	hit, ok := w.first(&c)
	return hit, ok, nil
}

// CastShapeAll appends to dst a sweep's first hit on each part, nearest first.
func (w *World) CastShapeAll(s Sweep, dst []Hit) ([]Hit, error) {
	if err := w.rlockValid(s.check()); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	c := s.cast()
	return w.all(&c, dst), nil
}

// Overlaps appends to dst the parts that a volume touches, ordered by body and part.
// A mesh is a surface: it is touched from either side, and not by what it encloses.
func (w *World) Overlaps(v Volume, dst []Overlap) ([]Overlap, error) {
	if err := w.rlockValid(v.check()); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	start, at := len(dst), geom.Transform{Pos: v.Pos, Rot: v.Rot.Normalize()}
	w.broad.Overlap(v.Shape.convex.BoundsAt(&at), v.Filter.scope(), func(id int32) bool {
		if p := &w.parts.all[id]; w.sees(&v.Filter, p) {
			pose := p.pose(&w.bodies.states[p.body])
			local := geom.Transform{Pos: pose.Unapply(at.Pos), Rot: pose.Rot.Conj().Mul(at.Rot)}
			if triangle, ok := w.shapes.at(p.shape).overlap(v.Shape, &local); ok && !w.bodies.infos[p.body].aside {
				dst = append(dst, Overlap{
					Body: w.bodyHandle(p.body), Part: int(p.index), Triangle: int(triangle), UserData: w.bodies.infos[p.body].userData,
				})
			}
		}
		return true
	})
	slices.SortFunc(dst[start:], func(a, b Overlap) int { return cmp.Or(cmp.Compare(a.Body.index, b.Body.index), a.Part-b.Part) })
	return dst, nil
}
