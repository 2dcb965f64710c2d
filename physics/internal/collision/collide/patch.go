package collide

import (
	"math/bits"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A patch is where the two shapes' most opposed faces overlap, seen along the axis. Each of
// its corners is where a side of one face enters the other. A capsule's face is its segment.

// faces is the input of a patch, when neither face has more than four corners. Each is
// in its own shape's coordinates, and b's runs backwards, so that both turn the same way.
type faces [2]face

// face holds its vectors as Points for their size of 16 bytes.
type face struct {
	corners [4]Point
	normal  Point
}

// patchBlock is the result of eight patches, in coordinates whose z is the axis.
type patchBlock struct {
	points [8]lanes.Quat // x, y, z and separation: four on b's sides, then four on a's
	x, y   lanes.Vec3    // the world's view of those coordinates
	z      lanes.Vec3
	valid  lanes.Int // one bit for each of points
}

// patches makes the manifolds of the pairs that touch.
func (b *batch) patches() {
	l := &b.touching
	listed := l.items()
	l.n = 0
	for _, i := range listed {
		if p := &b.pairs[i]; p.b.Kind == shape.Sphere {
			m := &b.jobs[i].Manifold
			m.Normal, m.Count, m.Points[0] = p.axis, 1, p.contactUnder(p.pos, p.sep)
			p.toWorld(m)
		} else {
			p.cutoff += b.jobs[i].Reach
			p.aimAtFaces(&b.supports[i])
			l.add(i)
		}
	}
	if l.n == 0 {
		return
	}
	shape.SupportAll(b.supports[:], l.items())

	var in [lanes.Width]faces
	var out patchBlock
	for at := 0; at < l.n; at += lanes.Width {
		indices, n := l.block(at)
		var large uint8
		for lane, i := range indices[:n] {
			if !b.pairs[i].fill(&in[lane], &b.supports[i]) {
				large |= 1 << lane
			}
		}
		b.overlap(indices, n, &in, &out)
		for lane, i := range indices[:n] {
			if large>>lane&1 != 0 || !b.finishLane(i, &out, lane) {
				b.patchLarge(i)
			}
		}
	}
}

// contactUnder returns the point of contact under a point of b's core that is sep from a.
func (p *pair) contactUnder(onB geom.Vec3, sep float32) Point {
	return Point{onB.AddScaled(p.axis, -0.5*(sep+p.b.Radius)), sep - p.b.Radius}
}

// aimAtFaces aims the support searches at the faces of the simplex's first vertex.
func (p *pair) aimAtFaces(supports *[2]shape.Support) {
	if !p.exact && p.weights[0] < 0.02 {
		// A vertex without weight need not be at the contact.
		k := 1
		if p.weights[2] > p.weights[1] {
			k = 2
		}
		p.simplex[0], p.simplex[k], p.weights[0], p.weights[k] = p.simplex[k], p.simplex[0], p.weights[k], p.weights[0]
	}
	a, b := p.simplex[0].indices()
	p.aim(supports, p.axis)
	supports[0].AmongFaces(p.a, a)
	if p.b.Kind == shape.Capsule {
		supports[1].AmongPoints(&p.b.Core)
		p.slack = lanes.Min(0.01*p.b.Radius, 1e-3) // one that lies along a side rests on all of it
	} else {
		supports[1].AmongFaces(p.b, b)
		p.slack = 2e-3 * lanes.Min(lanes.Min(p.a.Inner, p.b.Inner), 0.05)
	}
}

// fill copies out the faces that the support searches found, and reports whether they fit.
func (p *pair) fill(in *faces, supports *[2]shape.Support) bool {
	a, b := p.simplex[0].indices()
	faceA, faceB := &p.a.Faces[p.a.FanFace(a, int(supports[0].Index))], &segment
	if p.b.Kind != shape.Capsule {
		faceB = &p.b.Faces[p.b.FanFace(b, int(supports[1].Index))]
	}
	in[0].normal.Pos, in[1].normal.Pos = faceA.Normal, faceB.Normal
	for k := range 4 {
		in[0].corners[k].Pos, in[1].corners[3-k].Pos = p.a.Points[faceA.Quad[k]], p.b.Points[faceB.Quad[k]]
	}
	return faceA.IsQuad() && faceB.IsQuad() && !IsThinHull(p.a) && !IsThinHull(p.b)
}

// IsThinHull reports whether a shape is a hull whose faces lie so nearly in one plane that it rocks from one to
// another within a step. It needs the corners of them all.
func IsThinHull(c *shape.Convex) bool {
	return c.Kind == shape.Hull && c.Inner < 0.1*c.Outer && len(c.Faces) > 6
}

// KeepsLoadedPoints reports whether a shape's manifolds depend on where it bore a load. A disc that chose its points
// anew would tip from one choice to the next for ever; keeping them, it closes in on the load.
func KeepsLoadedPoints(c *shape.Convex) bool {
	return IsThinHull(c) || c.Kind == shape.Revolved && !c.Profile.IsRound()
}

// segment is a capsule's face. With no normal, it is too steep to measure from.
var segment = shape.Face{Quad: [4]uint8{0, 1, 1, 1}}

// overlap finds the patches of some pairs.
func (w *work) overlap(indices *lanes.Int, n int, in *[lanes.Width]faces, out *patchBlock) {
	if lanes.Asm {
		overlapAsm(&w.pairs[0], indices, in, out)
		return
	}
	for lane, i := range indices[:n] {
		var corners [2][4]geom.Vec3
		for side := range corners {
			for k := range corners[side] {
				corners[side][k] = in[lane][side].corners[k].Pos
			}
		}
		out.valid[lane] = 0
		frame := w.pairs[i].overlap(corners[0][:], corners[1][:], in[lane][0].normal.Pos, in[lane][1].normal.Pos, false, func(k int, q Point) {
			out.points[k].Set(lane, geom.Quat{X: q.Pos.X, Y: q.Pos.Y, Z: q.Pos.Z, W: q.Sep})
			out.valid[lane] |= 1 << k
		})
		out.x.Set(lane, frame.X)
		out.y.Set(lane, frame.Y)
		out.z.Set(lane, frame.Z)
	}
}

// finishLane makes a pair's manifold from its lane of a block, unless that needs refine first.
func (b *batch) finishLane(i int32, out *patchBlock, lane int) bool {
	lane %= lanes.Width
	var room [len(out.points) + 1]Point
	points := room[:0]
	for valid := uint8(out.valid[lane]); valid != 0; valid &= valid - 1 {
		q := &out.points[bits.TrailingZeros8(valid)%8]
		points = append(points, Point{geom.Vec3{X: q.X[lane], Y: q.Y[lane], Z: q.Z[lane]}, q.W[lane]})
	}
	return b.finish(i, points, &shape.Basis{X: out.x.At(lane), Y: out.y.At(lane), Z: out.z.At(lane)})
}

// patchLarge makes a pair's manifold whatever the size of its faces.
//
//go:noinline
func (b *batch) patchLarge(i int32) {
	p := &b.pairs[i]
	if p.exact {
		p.exact = false
		p.refine()
		if p.sep > b.margin+p.b.Radius {
			b.jobs[i].Gap, b.jobs[i].Manifold.Normal = p.sep, p.worldAxis()
			return
		}
	}
	cornerA, cornerB := p.simplex[0].indices()
	faceA, _ := p.a.FaceAt(cornerA, p.axis)
	loopA, loopB, normalB := p.a.Loop(faceA), segment.Quad[:], segment.Normal
	if p.b.Kind != shape.Capsule {
		faceB, _ := p.b.FaceAt(cornerB, p.rot.Unrotate(p.axis).Neg())
		loopB, normalB = p.b.Loop(faceB), p.b.Faces[faceB].Normal
	}
	var corners [2][shape.MaxVertices]geom.Vec3
	for k, v := range loopA {
		corners[0][k] = p.a.Points[v]
	}
	for k, v := range loopB {
		corners[1][len(loopB)-1-k] = p.b.Points[v]
	}
	var room [4*shape.MaxVertices + 1]Point
	n := 0
	frame := p.overlap(corners[0][:len(loopA)], corners[1][:len(loopB)], p.a.Faces[faceA].Normal, normalB, true, func(_ int, q Point) {
		room[n] = q
		n++
	})
	b.finish(i, room[:n], &frame)
}

// finish makes a pair's manifold from the corners of its patch, and from its deepest point
// if none of them is as deep. If it does not know that point it reports false.
func (b *batch) finish(i int32, points []Point, frame *shape.Basis) bool {
	p, m := &b.pairs[i], &b.jobs[i].Manifold
	nearest := float32(far)
	for _, q := range points {
		nearest = lanes.Min(q.Sep, nearest)
	}
	if p.exact && nearest > p.sep+2*tolerance.FaceBias {
		return false
	}
	if !p.exact && !p.given && nearest > p.sep+tolerance.SameDepth {
		var onA geom.Vec3
		for k := range p.simplex {
			a, _ := p.simplex[k].indices()
			onA = onA.AddScaled(p.a.Points[a], p.weights[k])
		}
		at := frame.Unrotate(p.rotA.Rotate(onA))
		at.Z += float32(0.5 * p.sep)
		points = append(points, Point{at, p.sep})
	}
	held := b.jobs[i].Held[:b.jobs[i].Holds]
	for k, at := range held {
		held[k] = frame.Unrotate(at.Sub(p.originA))
	}
	if len(points) > len(m.Points) {
		center := frame.Unrotate(p.rotA.Rotate(p.smallerCentroid()))
		points = reduceAround(geom.Vec3{Z: 1}, points, !KeepsLoadedPoints(p.a) && !KeepsLoadedPoints(p.b), &center, held)
	}
	m.Normal, m.Count = frame.Z.Scale(p.order), int32(len(points))
	radius := p.b.Radius
	for k, q := range points {
		at := p.originA.AddScaled(frame.X, q.Pos.X).AddScaled(frame.Y, q.Pos.Y).AddScaled(frame.Z, q.Pos.Z-float32(0.5*radius))
		m.Points[k] = Point{at, lanes.Max(q.Sep, p.sep) - radius}
	}
	return true
}
