package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// faceOf returns the box face that looks along an axis, to the side of sign.
func faceOf(axis int, sign float32) int {
	if sign < 0 {
		return 2 * axis
	}
	return 2*axis + 1
}

func boxAndSphere(box *shape.Convex, pose *geom.Transform, at geom.Vec3, radius, margin float32, out *Manifold) (gap float32) {
	half, center := box.Half, pose.Unapply(at)
	outside := center.Sub(center.Max(half.Neg()).Min(half))
	distance := outside.Len()
	var normal geom.Vec3
	if distance > 1e-12 {
		normal = outside.Scale(1 / distance)
	} else {
		depth, c := center.Abs().Sub(half), center.X
		axis := 0
		if distance = depth.X; depth.Y >= distance {
			axis, distance, c = 1, depth.Y, center.Y
		}
		if depth.Z > distance {
			axis, distance, c = 2, depth.Z, center.Z
		}
		normal = box.Faces[faceOf(axis, c)].Normal
	}
	sep := distance - radius
	if out.Normal = pose.Rot.Rotate(normal); !(sep <= margin) {
		return sep
	}
	out.Count = 1
	out.Points[0] = Point{at.AddScaled(out.Normal, -(radius + float32(0.5*sep))), sep}
	return 0
}

// boxFastPath answers a pair whose a is a box, or lists it as two boxes, if that needs no search.
func (b *batch) boxFastPath(i int32) bool {
	p, j := &b.pairs[i], &b.jobs[i]
	if face, ok := faceUnder(p.a.Half, p.rot.Rotate(p.b.Center).Add(p.pos), p.b.Outer); ok {
		if j.Gap = p.onFace(face, b.margin, j); j.Manifold.Count > 0 {
			p.toWorld(&j.Manifold)
		}
		if j.Manifold.Normal = p.worldAxis(); j.Cache != nil {
			j.Cache.Aim(j.Manifold.Normal)
		}
		return true
	}
	if p.b.Kind != shape.Box {
		return false
	}
	p.halfA, p.halfB, p.cutoff, p.exact, p.warm = p.a.Half, p.b.Half, b.margin, true, true
	b.boxes.add(i)
	return true
}

// faceUnder returns the face of a box that a ball lies wholly over, if any.
func faceUnder(half, center geom.Vec3, radius float32) (face int, ok bool) {
	out := center.Abs().Sub(half)
	switch x, y, z := out.X <= -radius, out.Y <= -radius, out.Z <= -radius; {
	case x && z && out.Y > 0:
		return faceOf(1, center.Y), true
	case y && z && out.X > 0:
		return faceOf(0, center.X), true
	case x && y && out.Z > 0:
		return faceOf(2, center.Z), true
	}
	return 0, false
}

// onFace collides b with the plane of one of a's faces.
func (p *pair) onFace(face int, margin float32, j *Job) (gap float32) {
	reach, out := j.Reach, &j.Manifold
	p.axis = p.a.Faces[face].Normal
	down := p.rot.Unrotate(p.axis).Neg()
	height := p.pos.Dot(p.axis) - p.a.Faces[face].Offset
	if gap = height - p.b.Farthest(down).Dot(down) - p.b.Radius; !(gap <= margin) {
		return gap
	}
	var room [8]Point
	switch {
	case p.b.Kind == shape.Revolved:
		var corners, held [8]geom.Vec3
		near, loaded := revolvedFeature(p.b.Profile, down, geom.Vec3{}, corners[:0]).corners, held[:j.Holds]
		for k := range loaded {
			loaded[k] = p.rotB.Unrotate(j.Held[k].Sub(p.originB))
		}
		if len(near) == len(corners) { // on a plane, a square bears a disc
			near = appendOnRim(append(near[:1], near[2], near[4], near[6]), p.b.Profile, down, loaded)
		}
		p.keepNear(near, down, height, margin+reach, room[:0], out, loaded...)
	case len(p.b.Points) <= len(room):
		p.keepNear(p.b.Points, down, height, margin+reach, room[:0], out)
	default:
		p.onFaceLarge(down, height, margin+reach, out)
	}
	return 0
}

//go:noinline
func (p *pair) onFaceLarge(down geom.Vec3, height, margin float32, out *Manifold) {
	var room [shape.MaxVertices]Point
	p.keepNear(p.b.Points, down, height, margin, room[:0], out)
}

// keepNear makes a manifold of those of b's corners that are near a plane, which lies height along down in b's coordinates.
func (p *pair) keepNear(corners []geom.Vec3, down geom.Vec3, height, margin float32, points []Point, out *Manifold, held ...geom.Vec3) {
	for _, v := range corners {
		if sep := height - v.Dot(down); sep-p.b.Radius <= margin+tolerance.Lookahead {
			points = append(points, Point{v, sep})
		}
	}
	points = Reduce(down, points, false, held...)
	out.Normal, out.Count = p.axis, int32(len(points))
	for k, q := range points {
		out.Points[k] = p.contactUnder(p.rot.Rotate(q.Pos).Add(p.pos), q.Sep)
	}
}
