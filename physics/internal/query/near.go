package query

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/state"
)

// Separation returns where a target at a pose is nearest to a convex shape, or deepest in it, unless they are farther apart than within.
func Separation(target *collider.Shape, pose *geom.Transform, convex *shape.Convex, at *geom.Transform, within float32) (Hit, bool) {
	near, ok := target.Separation(convex, &geom.Transform{Pos: pose.Unapply(at.Pos), Rot: pose.Rot.Conj().Mul(at.Rot)}, within)
	return Hit{Triangle: near.Triangle, Pos: pose.Apply(near.Pos), Normal: pose.Rot.Rotate(near.Normal), Depth: 0 - near.Sep}, ok
}

// Near calls found, in no fixed order, with each part within a distance of a shape at a pose. found returns the distance from then on.
func Near(c *state.Colliders, convex *shape.Convex, at *geom.Transform, within float32, filter *Filter, found func(Hit) (within float32)) {
	box := convex.BoundsAt(at)
	c.Broad.Overlap(box.Expand(within), filter.scope(), func(id int32) bool {
		if p := &c.Parts.All[id]; c.Broad.Box(id).Overlaps(box.Expand(within)) && filter.accepts(c, p) && !c.Bodies.Infos[p.Body].OutOfBounds {
			if h, ok := Separation(c.ShapeOf(p), new(c.PoseOf(p)), convex, at, within); ok {
				h.Part = id
				within = found(h)
			}
		}
		return true
	})
}

// Nearest returns the part that is nearest to a point. A tie goes to the lowest body, and then to its lowest part.
// The search widens, so that its time does not grow with the distance that is allowed.
func Nearest(c *state.Colliders, point geom.Vec3, within float32, filter *Filter) (nearest Hit, ok bool) {
	const first, growth, rounding = 0.5, 4, 1e-3
	for reach := min(first, within); ; reach = min(growth*reach, within) {
		Near(c, collider.Point, &geom.Transform{Pos: point, Rot: geom.Identity()}, reach, filter, func(h Hit) float32 {
			a, b := &c.Parts.All[h.Part], &c.Parts.All[nearest.Part]
			if !ok || h.Depth > nearest.Depth || h.Depth == nearest.Depth && cmp.Or(a.Body-b.Body, a.Index-b.Index) < 0 {
				nearest, ok = h, true
			}
			return min(float32(max(-nearest.Depth, 0)*(1+rounding))+rounding, reach)
		})
		if ok || reach == within {
			return nearest, ok
		}
	}
}
