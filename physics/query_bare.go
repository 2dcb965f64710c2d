package physics

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/query"
)

// These queries ask a shape at a pose, with no world: a hitbox, say. They ignore filters, name no body, and allocate nothing.

func (s *Shape) checkAt(pose *geom.Transform) error {
	err := cmp.Or(s.check(), check.Vector("the pose's Pos", pose.Pos, maxQueryCoordinate), check.Rotation("the pose's Rot", pose.Rot))
	pose.Rot = pose.Rot.Normalize()
	return err
}

func bareHit(s *Shape, h *query.Hit) Hit {
	return Hit{Triangle: int(h.Triangle), Material: s.inner().MaterialAt(h.Triangle), Pos: h.Pos, Normal: h.Normal, Fraction: h.Fraction, Depth: h.Depth}
}

func (s *Shape) cast(pose *geom.Transform, c *query.Cast) (Hit, bool, error) {
	if h, ok := c.Against(s.inner(), pose, 1); ok {
		return bareHit(s, &h), true, nil
	}
	return Hit{}, false, nil
}

// CastRay is World.CastRay for the shape alone, at a pose.
func (s *Shape) CastRay(pose geom.Transform, ray Ray) (Hit, bool, error) {
	if err := cmp.Or(s.checkAt(&pose), ray.check()); err != nil {
		return Hit{}, false, err
	}
	return s.cast(&pose, &query.Cast{Start: geom.Transform{Pos: ray.From}, Move: ray.To.Sub(ray.From)})
}

// CastShape is World.CastShape for the shape alone, at a pose.
func (s *Shape) CastShape(pose geom.Transform, sweep Sweep) (Hit, bool, error) {
	if err := cmp.Or(s.checkAt(&pose), sweep.check()); err != nil {
		return Hit{}, false, err
	}
	return s.cast(&pose, &query.Cast{Shape: sweep.Shape.inner().Convex(), Start: geom.Transform{Pos: sweep.From, Rot: sweep.Rot.Normalize()}, Move: sweep.To.Sub(sweep.From)})
}

// Distance returns where the shape, at a pose, is nearest to a volume or deepest in it.
func (s *Shape) Distance(pose geom.Transform, v Volume) (Proximity, error) {
	if err := cmp.Or(s.checkAt(&pose), v.check()); err != nil {
		return Proximity{}, err
	}
	h, ok := query.Separation(s.inner(), &pose, v.Shape.inner().Convex(), &geom.Transform{Pos: v.Pos, Rot: v.Rot.Normalize()}, 8*maxQueryCoordinate)
	if !ok { // a height field of holes
		return Proximity{Distance: check.MaxFloat}, nil
	}
	return proximityOf(new(bareHit(s, &h))), nil
}
