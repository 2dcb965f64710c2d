package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/shape"
)

const (
	// steepest is the cosine between a face and the contact normal below which
	// the face is too steep to measure separations from.
	steepest = 0.05

	// fewCorners sizes the buffers that serve all but the largest faces.
	fewCorners = 12
)

// patch makes the manifold around the deepest point: where the two shapes' most
// opposed faces, at the given vertices, overlap when seen along the normal.
func (p *pair) patch(normal geom.Vec3, deepest Point, cornerA, cornerB int) {
	p.out.Normal, p.out.Count = normal, 1
	p.out.Points[0] = deepest
	if p.b.Kind == shape.Sphere {
		return
	}
	faceA, cosA := p.a.FaceAt(cornerA, normal)
	if p.b.Kind == shape.Capsule {
		if cosA > steepest {
			p.clipCapsule(faceA, cosA)
		}
		return
	}
	faceB, cosB := p.b.FaceAt(cornerB, p.Rot.Unrotate(normal).Neg())
	if cosA < steepest && cosB < steepest {
		return
	}
	if corners := len(p.a.Loop(faceA)) + len(p.b.Loop(faceB)); corners < fewCorners {
		var room [3][fewCorners]Point
		p.clipFaces(faceA, faceB, cosA, cosB, room[0][:], room[1][:], room[2][:])
	} else {
		p.clipLargeFaces(faceA, faceB, cosA, cosB)
	}
}

//go:noinline
func (p *pair) clipLargeFaces(faceA, faceB int, cosA, cosB float32) {
	var room [3][2*shape.MaxVertices + 1]Point
	p.clipFaces(faceA, faceB, cosA, cosB, room[0][:], room[1][:], room[2][:])
}

// clipFaces clips the steeper face to the other's outline. Each buffer has room
// for the corners of both, and one more.
func (p *pair) clipFaces(faceA, faceB int, cosA, cosB float32, outline, polygon, spare []Point) {
	loopA, loopB := p.a.Loop(faceA), p.b.Loop(faceB)
	outline, polygon = outline[:len(loopA)], polygon[:len(loopB)]
	for i, v := range loopA {
		outline[i].Pos = p.a.Points[v]
	}
	for i, v := range loopB {
		polygon[i].Pos = p.PointOfB(int(v))
	}
	up, plane := p.out.Normal, p.a.Faces[faceA].Normal.Scale(1/cosA)
	if cosB > cosA {
		outline, polygon = polygon, outline
		up, plane = up.Neg(), p.Rot.Rotate(p.b.Faces[faceB].Normal).Scale(1/cosB)
	}
	for i := range polygon {
		polygon[i].Sep = polygon[i].Pos.Sub(outline[0].Pos).Dot(plane)
	}
	from := outline[len(outline)-1].Pos
	for _, to := range outline {
		polygon, spare = clip(polygon, from, to.Pos.Sub(from).Cross(up), spare), polygon
		from = to.Pos
	}
	p.finish(polygon, up, 0)
}

// clip writes to room the part of polygon that is behind a plane.
func clip(polygon []Point, onPlane, outward geom.Vec3, room []Point) []Point {
	room = room[:cap(room)]
	if len(polygon) == 0 {
		return room[:0]
	}
	n := 0
	from := polygon[len(polygon)-1]
	before := from.Pos.Sub(onPlane).Dot(outward)
	for _, to := range polygon {
		after := to.Pos.Sub(onPlane).Dot(outward)
		if before*after < 0 && n < len(room) {
			room[n] = from.toward(to, before/(before-after))
			n++
		}
		if after <= 0 && n < len(room) {
			room[n] = to
			n++
		}
		from, before = to, after
	}
	return room[:n]
}

func (p Point) toward(q Point, t float32) Point {
	return Point{p.Pos.AddScaled(q.Pos.Sub(p.Pos), t), p.Sep + float32((q.Sep-p.Sep)*t)}
}

// clipCapsule clips a capsule's segment to a face's outline.
func (p *pair) clipCapsule(face int, cos float32) {
	up, loop := p.out.Normal, p.a.Loop(face)
	start := p.PointOfB(0)
	along := p.PointOfB(1).Sub(start)
	lo, hi := float32(0), float32(1)
	from := p.a.Points[loop[len(loop)-1]]
	for _, v := range loop {
		to := p.a.Points[v]
		outward := to.Sub(from).Cross(up)
		from = to
		rate := along.Dot(outward)
		if rate*rate <= 0.1*parallelSine*along.LenSq()*outward.LenSq() {
			continue // a capsule that lies along a side rests on all of it
		}
		if t := to.Sub(start).Dot(outward) / rate; rate > 0 {
			hi = min(hi, t)
		} else {
			lo = max(lo, t)
		}
	}
	if !(hi-lo > 0.01) {
		return
	}
	var room [3]Point
	deepest := p.out.Points[0]
	for i, t := range [2]float32{lo, hi} {
		at := start.AddScaled(along, t)
		overFace := at.Sub(from).Dot(p.a.Faces[face].Normal) / cos
		overDeepest := at.Sub(deepest.Pos).Dot(up) + float32(0.5*deepest.Sep)
		room[i] = Point{at, max(overFace, overDeepest) - p.b.Radius}
	}
	p.finish(room[:2], up, p.b.Radius)
}

// finish turns points of a core, which lie Sep + radius along up from the other
// surface, into the manifold. The deepest point, already there, stays unless one
// of them stands for it.
func (p *pair) finish(points []Point, up geom.Vec3, radius float32) {
	deepest := p.out.Points[0]
	n, covered := 0, false
	for _, q := range points {
		if q.Sep <= p.margin+Lookahead {
			covered = covered || q.Sep <= deepest.Sep+sameDepth
			points[n] = Point{q.Pos.AddScaled(up, -(radius + float32(0.5*q.Sep))), max(q.Sep, deepest.Sep)}
			n++
		}
	}
	if !covered {
		n = min(n+1, cap(points))
		points[:n][n-1] = deepest
	}
	Reduce(p.out.Normal, points[:n], p.out)
}
