// Package query answers rays, shape casts and overlaps between steps. It only reads the colliders
// and allocates nothing, so any number of goroutines may ask at once. No answer depends on the
// order in which the broad phase offers the parts.
package query

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/broad"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/state"
)

// Filter is physics.QueryFilter.
type Filter struct {
	Ignore                                          uint64
	Group                                           uint32
	Skip                                            state.Handle
	SkipStatic, SkipKinematic, SkipDynamic, Sensors bool
}

func (f *Filter) scope() (scope broad.Scope) {
	if !f.SkipStatic {
		scope = broad.Static
	}
	if !f.SkipKinematic || !f.SkipDynamic {
		scope |= broad.Moving
	}
	return scope
}

// accepts reports whether a part passes the filter. Whether its body is out of bounds is left until it is hit.
func (f *Filter) accepts(c *state.Colliders, p *state.Part) bool {
	anyBody := f.Skip == state.Handle{} && !f.SkipKinematic && !f.SkipDynamic // the scope leaves out static ones
	return f.acceptsPart(&p.Filter, p.Sensor) && (anyBody || f.acceptsBody(c.Bodies.Infos[p.Body].Kind, c.Bodies.Handle(p.Body)))
}

func (f *Filter) acceptsPart(p *state.Filter, sensor bool) bool {
	return f.Ignore>>p.Layer&1 == 0 && (f.Group == 0 || f.Group != p.Group) && (!sensor || f.Sensors)
}

func (f *Filter) acceptsBody(kind state.Kind, h state.Handle) bool {
	return !(f.SkipStatic && kind == state.Static || f.SkipKinematic && kind == state.Kinematic || f.SkipDynamic && kind == state.Dynamic || f.Skip == h)
}

// Cast is a ray, or a convex shape that moves without turning.
type Cast struct {
	Shape  *shape.Convex // nil for a ray
	Start  geom.Transform
	Move   geom.Vec3
	Filter Filter
}

// Hit is where a cast meets a part, in the world.
type Hit struct {
	Part, Triangle int32
	Pos, Normal    geom.Vec3
	Fraction       float32
	Depth          float32 // of an overlap; from Separation, less than zero for a gap
}

// Each calls found with the cast's first hit on each part, in no fixed order. found returns the
// fraction beyond which no more are wanted.
func (q *Cast) Each(c *state.Colliders, found func(Hit) (limit float32)) {
	var path bvh.Path
	q.aim(&path)
	c.Broad.Sweep(&path, q.Filter.scope(), func(id int32, enter float32) {
		p := &c.Parts.All[id]
		if !q.Filter.accepts(c, p) {
			return
		}
		if hit, ok := q.Against(c.ShapeOf(p), new(c.PoseOf(p)), path.Limit); ok && !c.Bodies.Infos[p.Body].OutOfBounds {
			// A hit that rounding put before its box would count or not by the order of the search.
			hit.Part, hit.Fraction = id, max(hit.Fraction, enter)
			path.Limit = found(hit)
		}
	})
}

func (q *Cast) aim(path *bvh.Path) {
	box := geom.Bounds{Min: q.Start.Pos, Max: q.Start.Pos}
	if q.Shape != nil {
		box = q.Shape.BoundsAt(&q.Start)
	}
	path.Aim(box, q.Move, 1)
}

// Against returns the cast's first hit, up to a fraction, on one shape at a pose.
func (q *Cast) Against(target *collider.Shape, pose *geom.Transform, limit float32) (Hit, bool) {
	from, move := pose.Rot.Unrotate(q.Start.Pos.Sub(pose.Pos)), pose.Rot.Unrotate(q.Move)
	var hit mesh.Hit
	var ok bool
	if q.Shape == nil {
		hit, ok = target.Ray(from, move, limit)
	} else if hit, ok = target.Cast(q.Shape, &geom.Transform{Pos: from, Rot: pose.Rot.Conj().Mul(q.Start.Rot)}, move, limit); ok && hit.T == 0 {
		if inside, overlaps := Separation(target, pose, q.Shape, &q.Start, 0); overlaps && inside.Depth > 0 {
			return inside, true
		}
	}
	if !ok {
		return Hit{}, false
	}
	return Hit{Triangle: hit.Triangle, Pos: pose.Apply(hit.Pos), Normal: pose.Rot.Rotate(hit.Normal), Fraction: hit.T}, true
}

// First returns the cast's nearest hit. A tie goes to the lowest body, and then to its lowest part.
func (q *Cast) First(c *state.Colliders) (nearest Hit, ok bool) {
	q.Each(c, func(h Hit) float32 {
		a, b := &c.Parts.All[h.Part], &c.Parts.All[nearest.Part]
		if !ok || h.Fraction < nearest.Fraction || h.Fraction == nearest.Fraction && cmp.Or(a.Body-b.Body, a.Index-b.Index) < 0 {
			nearest, ok = h, true
		}
		return nearest.Fraction
	})
	return nearest, ok
}

// Overlaps calls found, in no fixed order, with each part that a shape at a pose touches.
func Overlaps(c *state.Colliders, convex *shape.Convex, at *geom.Transform, filter *Filter, found func(p *state.Part, triangle int32)) {
	c.Broad.Overlap(convex.BoundsAt(at), filter.scope(), func(id int32) bool {
		if p := &c.Parts.All[id]; filter.accepts(c, p) {
			pose := c.PoseOf(p)
			local := geom.Transform{Pos: pose.Unapply(at.Pos), Rot: pose.Rot.Conj().Mul(at.Rot)}
			if triangle, ok := c.ShapeOf(p).Overlap(convex, &local); ok && !c.Bodies.Infos[p.Body].OutOfBounds {
				found(p, triangle)
			}
		}
		return true
	})
}
