package collide

import (
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A solid of revolution turns either a disc towards the other shape, which counts as an octagon with
// a corner at its lowest point, or one line of its side, which counts as a capsule's segment does.

// feature is the face or line that a shape turns towards another, in its own coordinates.
type feature struct {
	corners []geom.Vec3 // counter-clockwise
	normal  geom.Vec3   // zero for a line
}

// featureOf returns the feature along a direction, in room. A level disc has a corner towards the point other.
func featureOf(c *shape.Convex, dir, other geom.Vec3, room []geom.Vec3) feature {
	switch c.Kind {
	case shape.Capsule:
		return feature{corners: append(room, c.Points...)}
	case shape.Revolved:
		return revolvedFeature(c.Profile, dir, other, room)
	}
	face, _ := c.FaceAt(c.Support(dir), dir)
	for _, v := range c.Loop(face) {
		room = append(room, c.Points[v])
	}
	return feature{room, c.Faces[face].Normal}
}

func revolvedFeature(p *shape.Profile, dir, other geom.Vec3, room []geom.Vec3) feature {
	const diagonal = 0.70710678
	end, up := 0, float32(-1)
	if dir.Y > 0 {
		end, up = 1, 1
	}
	radius := p.Disc[end]
	if radius == 0 || dir.Y*up < lanes.Max(tolerance.FlatEnd, dir.Dot(p.SideNormal(shape.Radial(dir)))) {
		return feature{corners: append(room, p.FarthestOf(0, dir), p.FarthestOf(1, dir))}
	}
	if (float32(dir.X*dir.X)+float32(dir.Z*dir.Z))*radius*radius > tolerance.Level*tolerance.Level {
		other = dir
	}
	arm := shape.Radial(other).Scale(radius)
	for range 4 {
		next := geom.Vec3{X: float32(arm.Z * up), Z: float32(-arm.X * up)}
		room, arm = append(room, p.Ends[end].Add(arm), p.Ends[end].AddScaled(arm.Add(next), diagonal)), next
	}
	return feature{room, geom.Vec3{Y: up}}
}

// appendOnRim appends the points of the rim along a direction that are at any of some others.
func appendOnRim(corners []geom.Vec3, p *shape.Profile, dir geom.Vec3, near []geom.Vec3) []geom.Vec3 {
	end := 0
	if dir.Y > 0 {
		end = 1
	}
	for _, at := range near {
		if point, ok := p.OnRim(end, at); ok {
			corners = append(corners, point)
		}
	}
	return corners
}

// hold adds corners to a disc where it bore a load. The origin and rotation are its own.
func (f *feature) hold(c *shape.Convex, origin geom.Vec3, rot geom.Quat, held []geom.Vec3) {
	if c.Kind != shape.Revolved || len(f.corners) == 2 {
		return
	}
	for _, at := range held {
		var room [1]geom.Vec3
		for _, point := range appendOnRim(room[:0], c.Profile, f.normal, []geom.Vec3{rot.Unrotate(at.Sub(origin))}) {
			for k, from := range f.corners {
				to := f.corners[(k+1)%len(f.corners)]
				// It goes beyond the side that it is outside of.
				if point.Sub(from).Cross(to.Sub(from)).Dot(f.normal) > 1e-5*c.Profile.Widest*c.Profile.Widest {
					f.corners = f.corners[:len(f.corners)+1]
					copy(f.corners[k+2:], f.corners[k+1:])
					f.corners[k+1] = point
					break
				}
			}
		}
	}
}

// narrowToEdge replaces a face that is turned from a direction with its farthest edge, if a line runs along that.
// Such a line lies on the face's border, where clipping would keep it or cut it by chance.
func (f *feature) narrowToEdge(dir, line geom.Vec3) {
	if f.normal.Dot(dir) > tolerance.SameNormal {
		return
	}
	var from, to geom.Vec3
	best := float32(-far)
	for k, a := range f.corners {
		b := f.corners[(k+1)%len(f.corners)]
		if height := a.Add(b).Dot(dir); height > best {
			from, to, best = a, b, height
		}
	}
	if along := to.Sub(from); along.Cross(line).LenSq() < tolerance.ParallelSineSq*along.LenSq()*line.LenSq() {
		f.corners = f.corners[:2]
		f.corners[0], f.corners[1], f.normal = from, to, geom.Vec3{}
	}
}

// patchCurved makes a pair's manifold. Without a witness it does so only if a point is as deep as the axis says, and reports that.
func (b *batch) patchCurved(i int32, w *witness) bool {
	const small = 12 // a disc's corners, with four that bore a load
	if p := &b.pairs[i]; p.a.Kind == shape.Hull && len(p.a.Points) > small {
		return b.patchCurvedLarge(i, w)
	}
	var corners [small]geom.Vec3
	var points [2*small + 1]Point
	return b.patchFeatures(i, w, corners[:0], points[:0])
}

//go:noinline
func (b *batch) patchCurvedLarge(i int32, w *witness) bool {
	var corners [shape.MaxVertices]geom.Vec3
	var points [2*shape.MaxVertices + 13]Point
	return b.patchFeatures(i, w, corners[:0], points[:0])
}

func (b *batch) patchFeatures(i int32, w *witness, room []geom.Vec3, points []Point) bool {
	p, j := &b.pairs[i], &b.jobs[i]
	var roomB [12]geom.Vec3
	ofA := featureOf(p.a, p.axis, p.rot.Rotate(p.b.Centroid).Add(p.pos), room)
	ofB := featureOf(p.b, p.rot.Unrotate(p.axis).Neg(), p.rot.Unrotate(p.a.Centroid.Sub(p.pos)), roomB[:0])
	ofA.hold(p.a, p.originA, p.rotA, j.Held[:j.Holds])
	ofB.hold(p.b, p.originB, p.rotB, j.Held[:j.Holds])
	if len(ofB.corners) == 2 && len(p.a.Faces) > 0 {
		ofA.narrowToEdge(p.axis, p.rot.Rotate(ofB.corners[1].Sub(ofB.corners[0])))
	} else if len(ofA.corners) == 2 && len(p.b.Faces) > 0 {
		ofB.narrowToEdge(p.rot.Unrotate(p.axis).Neg(), p.rot.Unrotate(ofA.corners[1].Sub(ofA.corners[0])))
	}
	limit, cutoff := p.cutoff+j.Reach, p.cutoff
	var deepest geom.Vec3 // on a
	if w != nil {
		deepest = p.onFeatures(w, ofA, ofB)
	}
	var frame shape.Basis
	if len(ofA.corners) == 2 && len(ofB.corners) == 2 {
		points = p.alongLines(ofA, ofB, limit, points)
		frame = p.frameAtAxis()
		for k := range points {
			points[k].Pos = frame.Unrotate(p.rotA.Rotate(points[k].Pos))
		}
	} else {
		slices.Reverse(ofB.corners)
		p.slack, p.cutoff = 2e-3*lanes.Min(lanes.Min(p.a.Inner, p.b.Inner), 0.05), limit
		n := 0
		frame = p.overlap(ofA.corners, ofB.corners, ofA.normal, ofB.normal, false, func(_ int, q Point) {
			points[:n+1][n] = q
			n++
		})
		points, p.cutoff = points[:n], cutoff
	}
	if !slices.ContainsFunc(points, func(q Point) bool { return q.Sep <= p.sep+tolerance.SameDepth }) {
		if w == nil {
			return false
		}
		points = append(points, Point{frame.Unrotate(p.rotA.Rotate(deepest.AddScaled(p.axis, 0.5*p.sep))), p.sep})
	}
	if b.finish(i, points, &frame); j.Cache != nil {
		j.Cache.Aim(j.Manifold.Normal)
	}
	return true
}

// onFeatures returns a's witness, moved onto the lines of curved sides. The search leaves it on a chord, from
// where the normal would miss their axes and set them rolling.
func (p *pair) onFeatures(w *witness, ofA, ofB feature) geom.Vec3 {
	onLine := func(at, from, to geom.Vec3) geom.Vec3 {
		s, _ := NearestOnSegments(from, to.Sub(from), at, geom.Vec3{})
		return from.Lerp(to, s)
	}
	switch {
	case len(ofB.corners) == 2 && p.b.Kind == shape.Revolved:
		return onLine(w.onB, p.rot.Rotate(ofB.corners[0]).Add(p.pos), p.rot.Rotate(ofB.corners[1]).Add(p.pos)).AddScaled(p.axis, -p.sep)
	case len(ofA.corners) == 2:
		return onLine(w.onA, ofA.corners[0], ofA.corners[1])
	}
	return w.onA
}

// alongLines appends, in a's coordinates, where two lines cross, or else the ends of the stretch that they share.
func (p *pair) alongLines(ofA, ofB feature, limit float32, points []Point) []Point {
	fromA, alongA := ofA.corners[0], ofA.corners[1].Sub(ofA.corners[0])
	fromB, alongB := p.rot.Rotate(ofB.corners[0]).Add(p.pos), p.rot.Rotate(ofB.corners[1].Sub(ofB.corners[0]))
	nearest := float32(far)
	add := func(onB geom.Vec3, sep float32) {
		points, nearest = append(points, Point{onB.AddScaled(p.axis, -0.5*sep), sep}), lanes.Min(sep, nearest)
	}
	if lengthSq := alongA.LenSq(); alongA.Cross(alongB).LenSq() < tolerance.ParallelSineSq*lengthSq*alongB.LenSq() {
		rate := 1 / alongB.Dot(alongA)
		lo := float32(fromA.Sub(fromB).Dot(alongA) * rate)
		ends := [2]float32{clamp(lo, 0, 1), clamp(lo+float32(lengthSq*rate), 0, 1)}
		for _, t := range ends {
			onB := fromB.AddScaled(alongB, t)
			offset := onB.Sub(fromA.AddScaled(alongA, clamp(onB.Sub(fromA).Dot(alongA)/lengthSq, 0, 1)))
			// A point that lies to one side is farther, by the curve of both surfaces.
			sep := offset.Dot(p.axis) + offset.Cross(p.axis).LenSq()/(2*(p.a.Girth()+p.b.Girth()))
			if sep <= limit+tolerance.Lookahead && lanes.Abs(ends[0]-ends[1]) > 0.01 {
				add(onB, sep)
			}
		}
	}
	s, t := NearestOnSegments(fromA, alongA, fromB, alongB)
	onB := fromB.AddScaled(alongB, t)
	offset := onB.Sub(fromA.AddScaled(alongA, s))
	if sep := offset.Dot(p.axis); sep < nearest-tolerance.SameDepth && offset.Cross(p.axis).LenSq() < tolerance.SameDepth*tolerance.SameDepth {
		add(onB, sep)
	}
	return points
}

// frameAtAxis returns world axes whose z is the pair's axis.
func (p *pair) frameAtAxis() shape.Basis {
	z := p.rotA.Rotate(p.axis)
	x := z.Perp().Normalize()
	return shape.Basis{X: x, Y: z.Cross(x), Z: z}
}
