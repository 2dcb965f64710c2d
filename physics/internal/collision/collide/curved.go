package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/gjk"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A pair with a solid of revolution takes the same search as polytopes, with the true farthest points. On a curved
// surface that only nears the axis, so the axes that flat faces and straight sides give are tried beside it. Most
// pairs at rest have one of those, and need no search: a patch with a point as deep as the axis proves it.

// maxCurvedRounds is when a search is handed to refineCurved.
const maxCurvedRounds = 16

// witness is a point of each shape, in a's coordinates.
type witness struct{ onA, onB geom.Vec3 }

// searchCurved answers the listed pairs.
//
//go:noinline
func (b *batch) searchCurved() {
	var found [BatchSize][4]witness // of a simplex's vertices, by their ids, and a spare
	l := &b.curved
	listed := l.items()
	l.n = 0
	for _, i := range listed {
		if !b.resumeCurved(i) {
			l.add(i)
		}
	}
	for round := 1; l.n > 0; round++ {
		for _, i := range l.items() {
			p, s := &b.pairs[i], &b.supports[i]
			spare := int32(0)
			for spare == p.simplex[0].id || spare == p.simplex[1].id || spare == p.simplex[2].id {
				spare++
			}
			s[0].Found, s[0].Index, s[1].Found, s[1].Index = p.a.Farthest(s[0].Dir), spare, p.b.Farthest(s[1].Dir), 0
			found[i][spare] = witness{s[0].Found, s[1].Found}
		}
		for at := 0; at < l.n; at += lanes.Width {
			b.advance(l.block(at))
		}
		going := l.items()
		l.n = 0
		for _, i := range going {
			p := &b.pairs[i]
			if p.sep <= p.cutoff && p.errorBound > p.accuracy && round < maxCurvedRounds {
				l.add(i)
				continue
			}
			var w witness
			for k, v := range p.simplex {
				of := &found[i][v.id&3]
				w = witness{w.onA.AddScaled(of.onA, p.weights[k]), w.onB.AddScaled(of.onB, p.weights[k])}
			}
			w.onB = p.rot.Rotate(w.onB).Add(p.pos)
			b.finishCurved(i, &w)
		}
	}
}

// resumeCurved answers a placed pair if its last axis, or a straight one near that, will do. Otherwise it readies the search.
func (b *batch) resumeCurved(i int32) (answered bool) {
	p := &b.pairs[i]
	p.cutoff, p.exact, p.given = b.margin+p.b.Radius, false, true
	if p.sep = p.separation(p.axis); p.sep <= p.cutoff && p.warm && p.straighten() && p.sep <= p.cutoff && p.isReliable(p.sep) {
		answered = b.patchCurved(i, nil)
	}
	if p.sep > p.cutoff {
		b.keepApart(i)
		return true
	}
	p.accuracy = lanes.Max(5e-5*lanes.Min(lanes.Min(p.a.Outer, p.b.Outer), 1), 1e-6*(p.a.Outer+p.b.Outer))
	p.simplex[0].id, p.simplex[1].id, p.simplex[2].id = -1, -1, -1
	p.aim(&b.supports[i], p.axis)
	return answered
}

func (b *batch) finishCurved(i int32, w *witness) {
	p := &b.pairs[i]
	if p.sep <= p.cutoff {
		if !(p.errorBound <= p.accuracy && p.isReliable(p.sep)) {
			p.refineCurved(w)
		}
		p.straighten()
	}
	if p.sep > p.cutoff {
		b.keepApart(i)
		return
	}
	b.patchCurved(i, w)
}

// keepApart answers a pair whose axis separates it by more than the margin.
func (b *batch) keepApart(i int32) {
	p, j := &b.pairs[i], &b.jobs[i]
	if j.Gap, j.Manifold.Normal = p.sep-p.b.Radius, p.worldAxis(); j.Cache != nil {
		j.Cache.Aim(j.Manifold.Normal)
	}
}

// separation returns how far b's core lies beyond a along a unit axis.
func (p *pair) separation(axis geom.Vec3) float32 {
	down := p.rot.Unrotate(axis).Neg()
	return p.pos.Sub(p.a.Farthest(axis)).Dot(axis) - p.b.Farthest(down).Dot(down)
}

// straighten replaces the axis with the normal of a flat face near it, or with the one between two straight sides,
// and reports whether any was about as good.
func (p *pair) straighten() (found bool) {
	near, bias := p.axis, lanes.Min(tolerance.FaceBias, 1e-3*lanes.Min(p.a.Outer, p.b.Outer))
	try := func(axis geom.Vec3) {
		if axis.Dot(near) > tolerance.FlatEnd {
			if sep := p.separation(axis); sep > p.sep-bias {
				p.axis, p.sep, found, bias = axis, sep, true, 0
			}
		}
	}
	try(flatNormal(p.a, near))
	try(p.rot.Rotate(flatNormal(p.b, p.rot.Unrotate(near).Neg())).Neg())
	if fromA, alongA, ok := tubeOf(p.a); ok && !found {
		if fromB, alongB, ok := tubeOf(p.b); ok {
			fromB, alongB = p.rot.Rotate(fromB).Add(p.pos), p.rot.Rotate(alongB)
			s, t := NearestOnSegments(fromA, alongA, fromB, alongB)
			try(fromB.AddScaled(alongB, t).Sub(fromA.AddScaled(alongA, s)).Normalize())
		}
	}
	return found
}

// flatNormal returns the normal of a shape's flat face that is nearest to a direction, or zero.
func flatNormal(c *shape.Convex, dir geom.Vec3) (normal geom.Vec3) {
	switch {
	case len(c.Faces) > 0:
		face, _ := c.FaceAt(c.Support(dir), dir)
		return c.Faces[face].Normal
	case c.Kind != shape.Revolved:
	case dir.Y < 0 && c.Profile.Disc[0] > 0:
		normal.Y = -1
	case dir.Y > 0 && c.Profile.Disc[1] > 0:
		normal.Y = 1
	}
	return normal
}

// tubeOf returns the axis of a capsule or a cylinder.
func tubeOf(c *shape.Convex) (from, along geom.Vec3, ok bool) {
	from, to := c.Axis()
	return from, to.Sub(from), c.Kind == shape.Capsule || c.Kind == shape.Revolved && c.Profile.Up == 0
}

// refineCurved finishes a search in double precision. If the overlap is deep it starts from the best of several axes.
func (p *pair) refineCurved(w *witness) {
	if !p.isReliable(p.sep) {
		try := func(axis geom.Vec3) {
			if sep := p.separation(axis); sep > p.sep {
				p.axis, p.sep = axis, sep
			}
		}
		toB, toA := p.rot.Rotate(p.b.Centroid).Add(p.pos), p.rot.Unrotate(p.a.Centroid.Sub(p.pos))
		waysOut(p.a, toB, try)
		waysOut(p.b, toA, func(out geom.Vec3) { try(p.rot.Rotate(out).Neg()) })
		if across := p.rot.Y.Cross(geom.Vec3{Y: 1}); across.LenSq() > 1e-6 {
			try(across.Normalize())
			try(across.Normalize().Neg())
		}
	}
	g := gjk.Pair{A: &p.a.Core, B: &p.b.Core, Rot: p.rot, Pos: p.pos}
	p.sep, p.axis, _ = g.MaxSeparation(p.axis, p.cutoff)
	w.onA, w.onB = g.Witness()
}

// waysOut yields the normals of a shape's flat faces, and eight of a curved side, one of them towards a point.
func waysOut(c *shape.Convex, towards geom.Vec3, yield func(geom.Vec3)) {
	for i := range c.Faces {
		yield(c.Faces[i].Normal)
	}
	if c.Kind == shape.Revolved {
		yield(geom.Vec3{Y: -1})
		yield(geom.Vec3{Y: 1})
		for i, radial := 0, shape.Radial(towards); i < 8; i++ {
			yield(c.Profile.SideNormal(radial))
			radial = shape.Radial(geom.Vec3{X: radial.X - radial.Z, Z: radial.X + radial.Z})
		}
	}
}

// revolvedAndSphere collides a solid of revolution with a sphere.
func revolvedAndSphere(c *shape.Convex, pose *geom.Transform, at geom.Vec3, radius, margin float32, out *Manifold) (gap float32) {
	_, normal, distance := c.Profile.Nearest(pose.Unapply(at))
	out.Normal = pose.Rot.Rotate(normal)
	if gap = distance - radius; !(gap <= margin) {
		return gap
	}
	out.Count, out.Points[0] = 1, Point{at.AddScaled(out.Normal, -(radius + float32(0.5*gap))), gap}
	return 0
}
