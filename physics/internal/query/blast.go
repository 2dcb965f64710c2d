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
func (b *Blast) Blows(d *state.Data, dst []Blow) []Blow {
	c, struck := &d.Colliders, b.Filter
	struck.SkipStatic, struck.Sensors = true, false
	Near(c, collider.Point, &geom.Transform{Pos: b.Pos, Rot: geom.Identity()}, b.Radius, &struck, func(h Hit) float32 {
		p := &c.Parts.All[h.Part]
		if !isLoose(d, h.Part) {
			return b.Radius
		}
		pose, convex := c.PoseOf(p), c.ShapeOf(p).Convex()
		centroid, way, distance := pose.Apply(convex.Centroid), h.Normal.Neg(), -h.Depth
		if distance <= 0 { // it is inside
			h.Pos, way, distance = centroid, cmp.Or(centroid.Sub(b.Pos).Normalize(), geom.Vec3{Y: 1}), 0
		}
		if !b.Shielded || b.sees(d, h.Pos) || b.sees(d, centroid) {
			dst = append(dst, Blow{h.Part, h.Pos, way.Scale(b.Impulse * convex.Shadow(pose.Rot.Unrotate(way)) * (1 - distance/b.Radius))})
		}
		return b.Radius
	})
	return dst
}

// isLoose reports whether a part is that of a dynamic body or a character, which a blast strikes and which shield nothing.
func isLoose(d *state.Data, part int32) bool {
	id := d.Parts.All[part].Body
	return d.Bodies.Infos[id].Kind == state.Dynamic || d.Characters.Bodies.Has(id)
}

// sees reports whether no scenery lies between the blast and a point. The ground that either lies on does not count.
func (b *Blast) sees(d *state.Data, point geom.Vec3) bool {
	c := &d.Colliders
	ray := Cast{Start: geom.Transform{Pos: b.Pos}, Move: point.Sub(b.Pos), Filter: b.Filter}
	ray.Filter.SkipDynamic, ray.Filter.Sensors = true, false
	clear, length := true, ray.Move.Len()
	// A blast on a surface is in front of it, however its place was rounded. A two-sided one has no front to choose.
	across := ray
	across.Move = ray.Move.Normalize().Scale(2 * tolerance.Flush)
	across.Start.Pos = b.Pos.AddScaled(across.Move, -0.5)
	across.Each(c, func(h Hit) float32 {
		clear = clear && (length <= tolerance.ContactMargin || isLoose(d, h.Part) || c.ShapeOf(&c.Parts.All[h.Part]).IsTwoSided())
		return 1
	})
	ray.Each(c, func(h Hit) float32 {
		if (1-h.Fraction)*length > tolerance.ContactMargin && !isLoose(d, h.Part) {
			clear = false
			return -1
		}
		return 1
	})
	return clear
}
