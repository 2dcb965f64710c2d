// Package sweep answers questions about convex shapes at rest and in motion:
// distance, overlap, rays, casts and time of impact. Answers are in the
// coordinates of the poses, and most accurate with the origin near the shapes.
package sweep

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/gjk"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// maxAdvances bounds the steps of a cast or an impact search.
const maxAdvances = 32

// Closest describes where two shapes are nearest.
type Closest struct {
	Distance float32   // zero if they overlap
	Normal   geom.Vec3 // from a to b; a guess if their cores overlap
	OnA, OnB geom.Vec3
}

// Hit is where a moving point or shape first meets another.
type Hit struct {
	T      float32   // the fraction of the move
	Pos    geom.Vec3 // on the surface that was hit
	Normal geom.Vec3 // out of that surface
}

// Distance returns the nearest points of two shapes.
func Distance(a *shape.Core, xa *geom.Transform, b *shape.Core, xb *geom.Transform) Closest {
	p := gjk.Pair{A: a, B: b}
	p.Place(xa, xb)
	d, axis := p.Distance(math.MaxFloat32)
	onA, onB := p.Witness()
	return Closest{
		Distance: max(d-a.Radius-b.Radius, 0),
		Normal:   xa.Rot.Rotate(axis),
		OnA:      xa.Apply(onA.AddScaled(axis, a.Radius)),
		OnB:      xa.Apply(onB.AddScaled(axis, -b.Radius)),
	}
}

// Overlap reports whether two shapes touch or overlap.
func Overlap(a *shape.Core, xa *geom.Transform, b *shape.Core, xb *geom.Transform) bool {
	p := gjk.Pair{A: a, B: b}
	p.Place(xa, xb)
	radii := a.Radius + b.Radius
	d, _ := p.Distance(radii)
	return d <= radii
}

// Cast moves b by up to limit times move, at most once, and returns where it comes
// within about tolerance.CastSkin of a. It misses if the whole move keeps half of that, so a
// shape that one cast has stopped slides on over level neighbours. Shapes that
// overlap from the start hit at zero; those that only touch, only if b moves into a.
func Cast(a *shape.Core, xa *geom.Transform, b *shape.Core, xb *geom.Transform, move geom.Vec3, limit float32) (Hit, bool) {
	c := cast{Pair: gjk.Pair{A: a, B: b}, move: xa.Rot.Unrotate(move)}
	c.Place(xa, xb)
	c.start = c.Pos
	if !c.advance(tolerance.CastSkin, limit) {
		return Hit{}, false
	}
	onA, _ := c.Witness()
	hit := Hit{T: c.t, Pos: xa.Apply(onA.AddScaled(c.normal, a.Radius)), Normal: xa.Rot.Rotate(c.normal)}
	if !c.advance(tolerance.CastSkin/4, 1) {
		return Hit{}, false
	}
	return hit, true
}

// cast is a pair whose B has gone t of its move, all in A's coordinates.
type cast struct {
	gjk.Pair
	start, move, normal geom.Vec3
	t                   float32
}

// advance moves B until the gap is from one to two times aim, or reports that it
// does not get so near by limit.
func (c *cast) advance(aim, limit float32) bool {
	radii := c.A.Radius + c.B.Radius
	for range maxAdvances {
		d, axis := c.Distance(math.MaxFloat32)
		if d == 0 && c.t > 0 {
			break
		}
		if d == 0 {
			// Cores that meet have no direction between them.
			var touching bool
			c.normal, touching = touchingAxis(&c.Pair, c.move)
			return !touching || radii > 0 || closes(c.normal, c.move)
		}
		c.normal = axis
		gap, closing := d-radii, -axis.Dot(c.move)
		if gap <= 2*aim {
			return gap < -tolerance.CastSkin || closes(axis, c.move)
		}
		// Nothing is met before the plane between them is.
		next := c.t + (gap-aim)/closing
		if closing <= 0 || next > limit {
			return false
		}
		if next == c.t {
			break
		}
		c.t = next
		c.MoveTo(c.start.AddScaled(c.move, c.t))
	}
	return true
}

// closes reports whether move goes against normal by more than rounding.
func closes(normal, move geom.Vec3) bool { return -normal.Dot(move) > 1e-5*move.Len() }

// touchingAxis returns a way out for cores that meet, and whether they only touch.
func touchingAxis(p *gjk.Pair, move geom.Vec3) (axis geom.Vec3, touching bool) {
	back := geom.Vec3{Y: 1}
	if move.LenSq() > 1e-20 {
		back = move.Neg().Normalize()
	}
	// The side that b's middle is on is a better first guess than the way it came.
	var middle geom.Vec3
	for i := range p.B.Points {
		middle = middle.Add(p.PointOfB(i))
	}
	onA, _ := p.Witness()
	guess := back
	if out := middle.Scale(1 / float32(len(p.B.Points))).Sub(onA); out.LenSq() > 1e-12 {
		guess = out.Normalize()
	}
	search := *p
	if sep, axis, _ := search.MaxSeparation(guess, math.MaxFloat32); sep >= -tolerance.CastSkin {
		return axis, true
	}
	return back, false
}
