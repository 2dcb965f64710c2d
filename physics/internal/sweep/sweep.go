// Package sweep answers questions about convex shapes at rest and in motion:
// distance, overlap, rays, casts and time of impact. Answers are in the
// coordinates of the poses, and most accurate with the origin near the shapes.
package sweep

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/gjk"
	"github.com/slate/slate/physics/internal/shape"
)

// Skin is how far short of touching, in metres, a cast aims to stop.
const Skin = 1e-4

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

// Cast moves b by up to limit times move, and returns where it comes within
// about Skin of a. Shapes that overlap from the start hit at zero; those that
// only touch, within Skin, hit only if b moves into a.
func Cast(a *shape.Core, xa *geom.Transform, b *shape.Core, xb *geom.Transform, move geom.Vec3, limit float32) (Hit, bool) {
	p := gjk.Pair{A: a, B: b}
	p.Place(xa, xb)
	start, local := p.Pos, xa.Rot.Unrotate(move)
	radii := a.Radius + b.Radius
	var t float32
	var normal geom.Vec3
	for i := 0; ; i++ {
		d, axis := p.Distance(math.MaxFloat32)
		if d == 0 {
			// Cores that meet have no direction between them.
			if i == 0 {
				var touching bool
				if normal, touching = touchingAxis(&p, local); touching && radii == 0 && !closes(normal, local) {
					return Hit{}, false
				}
			}
			break
		}
		normal = axis
		gap := d - radii
		if gap < -Skin {
			break
		}
		closing := -axis.Dot(local)
		if closing <= 0 || gap <= 2*Skin && !closes(axis, local) {
			return Hit{}, false
		}
		if gap <= 2*Skin || i == maxAdvances {
			break
		}
		// Nothing is met before the plane between them is.
		next := t + (gap-Skin)/closing
		if next > limit {
			return Hit{}, false
		}
		if next == t {
			break
		}
		t = next
		p.MoveTo(start.AddScaled(local, t))
	}
	onA, _ := p.Witness()
	return Hit{T: t, Pos: xa.Apply(onA.AddScaled(normal, a.Radius)), Normal: xa.Rot.Rotate(normal)}, true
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
	search.Load(0, 0)
	if sep, axis, _ := search.Climb(guess, math.MaxFloat32); sep >= -Skin {
		return axis, true
	}
	return back, false
}
