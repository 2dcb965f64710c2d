package query

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Blast is physics.Explosion.
type Blast struct {
	Pos             geom.Vec3
	Radius, Impulse float32
	Shielded        bool
	Filter          Filter
}

// Blow is what a blast gives one part.
type Blow struct {
	Part         int32
	Pos, Impulse geom.Vec3
}

// Blows appends the blast's blows to dst, in no fixed order.
func (b *Blast) Blows(c *state.Colliders, dst []Blow) []Blow {
	struck := b.Filter
	struck.SkipStatic, struck.SkipKinematic, struck.Sensors = true, true, false
	Near(c, collider.Point, &geom.Transform{Pos: b.Pos, Rot: geom.Identity()}, b.Radius, &struck, func(h Hit) float32 {
		p := &c.Parts.All[h.Part]
		pose, convex := c.PoseOf(p), c.ShapeOf(p).Convex()
		centroid, way, distance := pose.Apply(convex.Centroid), h.Normal.Neg(), -h.Depth
		if distance <= 0 { // it is inside
			h.Pos, way, distance = centroid, cmp.Or(centroid.Sub(b.Pos).Normalize(), geom.Vec3{Y: 1}), 0
		}
		if !b.Shielded || b.sees(c, h.Pos) || b.sees(c, centroid) {
			dst = append(dst, Blow{h.Part, h.Pos, way.Scale(b.Impulse * convex.Shadow(pose.Rot.Unrotate(way)) * (1 - distance/b.Radius))})
		}
		return b.Radius
	})
	return dst
}

// sees reports whether no scenery lies between the blast and a point. The ground that either lies on does not count.
func (b *Blast) sees(c *state.Colliders, point geom.Vec3) bool {
	ray := Cast{Start: geom.Transform{Pos: b.Pos}, Move: point.Sub(b.Pos), Filter: b.Filter}
	ray.Filter.SkipDynamic, ray.Filter.Sensors = true, false
	clear, length := true, ray.Move.Len()
	// A blast on a surface is in front of it, however its place was rounded. A two-sided one has no front to choose.
	across := ray
	across.Move = ray.Move.Normalize().Scale(2 * tolerance.Flush)
	across.Start.Pos = b.Pos.AddScaled(across.Move, -0.5)
	across.Each(c, func(h Hit) float32 {
		clear = clear && (length <= tolerance.ContactMargin || c.ShapeOf(&c.Parts.All[h.Part]).IsTwoSided())
		return 1
	})
	ray.Each(c, func(h Hit) float32 {
		if (1-h.Fraction)*length > tolerance.ContactMargin {
			clear = false
			return -1
		}
		return 1
	})
	return clear
}
