package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

const (
	// steepest is the cosine between a face and the axis below which the face is too steep
	// to measure separations from.
	steepest = 0.05

	// inset is how far inside b's face, as a share of the slack, a's sides must be. Of two
	// sides that coincide only b's then counts.
	inset = -0.9
)

// outline is a face seen along the axis, counter-clockwise. Its z is height towards the other shape.
type outline struct {
	corners []geom.Vec3
	normal  geom.Vec3
	top     float32 // the greatest height
	slack   float32 // by which it is widened
}

// overlap emits the corners of the patch of two faces that are near enough to count, numbered by
// their sides, b's first, and if asked the corners of a thin hull that lie over the other face. It overwrites the faces' corners, and returns the world's view of the
// coordinates in which it answers.
func (p *pair) overlap(cornersA, cornersB []geom.Vec3, normalA, normalB geom.Vec3, thinToo bool, emit func(side int, q Point)) shape.Basis {
	// A frame about the axis (Duff and others, "Building an Orthonormal Basis, Revisited", 2017).
	z, sign := p.axis, float32(1)
	if z.Z < 0 {
		sign = -1
	}
	k := 1 / (sign + z.Z)
	xk, yk := float32(z.X*k), float32(z.Y*k)
	x := geom.Vec3{X: 1 - float32(z.X*xk*sign), Y: -float32(z.Y * xk * sign), Z: -float32(z.X * sign)}
	y := geom.Vec3{X: -float32(z.Y * xk), Y: sign - float32(z.Y*yk), Z: -z.Y}

	viewA := shape.Basis{X: x, Y: y, Z: z}
	viewB := shape.Basis{X: p.rot.Unrotate(x), Y: p.rot.Unrotate(y), Z: p.rot.Unrotate(z.Neg())}
	a, b := outline{corners: cornersA, slack: p.slack}, outline{corners: cornersB, slack: float32(inset * p.slack)}
	a.project(normalA, &viewA, geom.Vec3{})
	posB := geom.Vec3{X: x.Dot(p.pos), Y: y.Dot(p.pos), Z: z.Neg().Dot(p.pos)}
	b.project(normalB, &viewB, posB)

	limit := p.cutoff + tolerance.Lookahead
	for i := range b.corners {
		if q, ok := a.entry(b.corners[i], b.corners[(i+1)%len(b.corners)], 0.5); ok && q.Sep <= limit {
			emit(i, q)
		}
	}
	for i := range a.corners {
		if q, ok := b.entry(a.corners[i], a.corners[(i+1)%len(a.corners)], -0.5); ok && q.Sep <= limit {
			emit(len(b.corners)+i, q)
		}
	}
	for i := 0; thinToo && IsThinHull(p.b) && i < len(p.b.Points); i++ {
		if q, ok := a.under(viewB.Unrotate(p.b.Points[i]).Add(posB), 0.5); ok && q.Sep <= limit {
			emit(0, q)
		}
	}
	for i := 0; thinToo && IsThinHull(p.a) && i < len(p.a.Points); i++ {
		if q, ok := b.under(viewA.Unrotate(p.a.Points[i]), -0.5); ok && q.Sep <= limit {
			emit(0, q)
		}
	}
	return shape.Basis{X: p.rotA.Rotate(x), Y: p.rotA.Rotate(y), Z: p.rotA.Rotate(z)}
}

// project takes the corners and the normal from their shape's coordinates to the patch's.
func (o *outline) project(normal geom.Vec3, view *shape.Basis, offset geom.Vec3) {
	o.normal, o.top = view.Unrotate(normal), -far
	for i, c := range o.corners {
		o.corners[i] = view.Unrotate(c).Add(offset)
		o.top = lanes.Max(o.corners[i].Z, o.top)
	}
}

// entry returns where a side of the other face starts to lie over this one. Its z is
// midway between the two if half is 0.5 for a, and -0.5 for b.
func (o *outline) entry(from, to geom.Vec3, half float32) (q Point, ok bool) {
	lo, hi := float32(0), float32(1)
	for j, c := range o.corners {
		side := o.corners[(j+1)%len(o.corners)].Sub(c)
		pad := float32((lanes.Abs(side.X) + lanes.Abs(side.Y)) * o.slack)
		before := pad + float32(side.X*(from.Y-c.Y)) - float32(side.Y*(from.X-c.X))
		after := pad + float32(side.X*(to.Y-c.Y)) - float32(side.Y*(to.X-c.X))
		// If both ends are outside, t is beyond 0 or 1 and leaves nothing.
		t := before / (before - after)
		if before < 0 {
			lo = lanes.Max(t, lo)
		}
		if after < 0 {
			hi = lanes.Min(t, hi)
		}
	}
	along := to.Sub(from)
	return o.contact(from.AddScaled(along, lo), half), lo < hi && lanes.Abs(along.X)+lanes.Abs(along.Y) > 0 && o.normal.Z > steepest
}

// under is entry for a single point.
func (o *outline) under(at geom.Vec3, half float32) (q Point, ok bool) {
	for j, c := range o.corners {
		if side := o.corners[(j+1)%len(o.corners)].Sub(c); side.X*(at.Y-c.Y) < side.Y*(at.X-c.X) {
			return q, false
		}
	}
	return o.contact(at, half), o.normal.Z > steepest
}

func (o *outline) contact(at geom.Vec3, half float32) Point {
	c := o.corners[0]
	height := lanes.Min(c.Z-(float32(o.normal.X*(at.X-c.X))+float32(o.normal.Y*(at.Y-c.Y)))/o.normal.Z, o.top)
	return Point{geom.Vec3{X: at.X, Y: at.Y, Z: float32((height - at.Z) * half)}, -(height + at.Z)}
}
