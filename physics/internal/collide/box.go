package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/shape"
)

const (
	// faceBias is how much better, in metres, another axis must be to displace
	// one of a's faces, so that rounding never picks the normal of flush boxes.
	faceBias = 1e-4

	// graze is the overlap, in metres, up to which the edges of two boxes may pass
	// each other, and grazeShare caps it for thin ones, as a share of a half extent.
	graze      = 0.005
	grazeShare = 0.05
)

func components(v geom.Vec3) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

// faceOf returns the box face that looks along an axis, to the side of sign.
func faceOf(axis int, sign float32) int {
	if sign < 0 {
		return 2 * axis
	}
	return 2*axis + 1
}

func (p *pair) boxAndSphere(center geom.Vec3) (gap float32) {
	half := p.a.Half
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
		normal = p.a.Faces[faceOf(axis, c)].Normal
	}
	sep := distance - p.b.Radius
	if sep <= p.margin {
		p.out.Normal, p.out.Count = normal, 1
		p.out.Points[0] = Point{center.AddScaled(normal, -(p.b.Radius + float32(0.5*sep))), sep}
	}
	return sep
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
func (p *pair) onFace(face int) (gap float32) {
	normal := p.a.Faces[face].Normal
	down := p.Rot.Unrotate(normal).Neg()
	corner := p.b.Support(down)
	height := p.Pos.Dot(normal) - p.a.Faces[face].Offset - p.b.Radius
	if gap = height - p.b.Points[corner].Dot(down); !(gap <= p.margin) {
		return gap
	}
	loop := []uint8{0, 1}
	if p.b.Kind != shape.Capsule {
		under, _ := p.b.FaceAt(corner, down)
		loop = p.b.Loop(under)
	}
	if len(loop) <= fewCorners {
		var room [fewCorners]Point
		p.stand(loop, normal, down, height, room[:0])
	} else {
		p.standLarge(loop, normal, down, height)
	}
	return 0
}

//go:noinline
func (p *pair) standLarge(loop []uint8, normal, down geom.Vec3, height float32) {
	var room [shape.MaxVertices]Point
	p.stand(loop, normal, down, height, room[:0])
}

// stand makes the manifold of those of b's points in loop that are near a plane.
// In b's coordinates, the plane lies height along down.
func (p *pair) stand(loop []uint8, normal, down geom.Vec3, height float32, points []Point) {
	for _, v := range loop {
		if sep := height - p.b.Points[v].Dot(down); sep <= p.margin+Lookahead {
			points = append(points, Point{p.PointOfB(int(v)).AddScaled(normal, -(p.b.Radius + float32(0.5*sep))), sep})
		}
	}
	Reduce(normal, points, p.out)
}

// boxes collides two boxes by their 15 separating axes, or returns false in the
// rare pose that needs the general search.
//
// Boxes that overlap by less than graze along two axes get no points, and the gap
// is how far they may move until they overlap by more. So a box slides over the
// seam between flush neighbours, and diagonal neighbours in a stack cost nothing.
func (p *pair) boxes() (gap float32, ok bool) {
	halfA, halfB, r := p.a.Half, p.b.Half, &p.Rot
	size := shape.Basis{X: r.X.Abs(), Y: r.Y.Abs(), Z: r.Z.Abs()}
	inB := r.Unrotate(p.Pos)
	sepA := components(p.Pos.Abs().Sub(halfA).Sub(size.Rotate(halfB)))
	sepB := components(inB.Abs().Sub(halfB).Sub(size.Unrotate(halfA)))
	i, j := largest(&sepA), largest(&sepB)
	if gap = max(sepA[i], sepB[j]); !(gap <= p.margin) {
		return gap, true
	}
	edgeSep, edgeAxis, edgeA, edgeB := p.bestEdges(&size, gap+faceBias)
	if edgeSep > p.margin {
		return edgeSep, true
	}
	onB := sepB[j] > sepA[i]+faceBias
	beside := max(sepA[next[i]], sepA[next[i+1]])
	if onB {
		beside = max(sepB[next[j]], sepB[next[j+1]])
	}
	if slack := beside + min(graze, float32(grazeShare*min(p.a.Inner, p.b.Inner))); slack > 0 {
		return max(gap, slack), true
	}
	if edgeA >= 0 {
		return 0, p.crossEdges(edgeAxis, edgeSep, edgeA, edgeB)
	}
	var room [2][8]Point
	var points []Point
	var normal geom.Vec3
	if onB {
		back := shape.Basis{
			X: geom.Vec3{X: r.X.X, Y: r.Y.X, Z: r.Z.X},
			Y: geom.Vec3{X: r.X.Y, Y: r.Y.Y, Z: r.Z.Y},
			Z: geom.Vec3{X: r.X.Z, Y: r.Y.Z, Z: r.Z.Z},
		}
		points, normal = clipBox(p.b, j, halfA, &back, inB.Neg(), p.margin, &room)
		normal = r.Rotate(normal).Neg()
		for k := range points {
			points[k].Pos = r.Rotate(points[k].Pos).Add(p.Pos)
		}
	} else {
		points, normal = clipBox(p.a, i, halfB, r, p.Pos, p.margin, &room)
	}
	for _, q := range points {
		if q.Sep <= gap+2*faceBias {
			Reduce(normal, points, p.out)
			return 0, true
		}
	}
	return 0, false // the nearest points are not over the face
}

// next[i] and next[i+1] are the axes after axis i.
var next = [4]int{1, 2, 0, 1}

func largest(v *[3]float32) int {
	i := 0
	if v[1] > v[0] {
		i = 1
	}
	if v[2] > v[i] {
		i = 2
	}
	return i
}

// bestEdges returns the axis, across an edge of each box, that separates them by
// more than toBeat and the most. If there is none, edgeA is -1.
func (p *pair) bestEdges(size *shape.Basis, toBeat float32) (sep float32, axis geom.Vec3, edgeA, edgeB int) {
	ha, hb := p.a.Half, components(p.b.Half)
	columns, sizes := [3]geom.Vec3{p.Rot.X, p.Rot.Y, p.Rot.Z}, [3]geom.Vec3{size.X, size.Y, size.Z}
	sep, edgeA = toBeat, -1
	for j, e := range columns {
		// Along the three axes x×e, y×e and z×e at once, before normalising.
		s, u, v := sizes[j], next[j], next[j+1]
		reachA := geom.Vec3{X: ha.Y, Y: ha.Z, Z: ha.X}.Mul(geom.Vec3{X: s.Z, Y: s.X, Z: s.Y}).
			Add(geom.Vec3{X: ha.Z, Y: ha.X, Z: ha.Y}.Mul(geom.Vec3{X: s.Y, Y: s.Z, Z: s.X}))
		reachB := sizes[v].Scale(hb[u]).AddScaled(sizes[u], hb[v])
		apart := e.Cross(p.Pos).Abs().Sub(reachA).Sub(reachB)
		sq := e.Mul(e)
		lengths := [3]float32{sq.Y + sq.Z, sq.X + sq.Z, sq.X + sq.Y}
		for i, d := range components(apart) {
			// Nearly parallel edges add nothing to the faces.
			if d*abs(d) > sep*abs(sep)*lengths[i] && lengths[i] > 1e-5 {
				sep, edgeA, edgeB = d/geom.Sqrt(lengths[i]), i, j
			}
		}
	}
	if edgeA < 0 {
		return 0, axis, -1, -1
	}
	axis = p.a.Faces[2*edgeA+1].Normal.Cross(columns[edgeB]).Normalize()
	if axis.Dot(p.Pos) < 0 {
		axis = axis.Neg()
	}
	return sep, axis, edgeA, edgeB
}

// crossEdges makes the manifold of two box edges, unless they pass beyond their ends.
func (p *pair) crossEdges(normal geom.Vec3, sep float32, edgeA, edgeB int) bool {
	a, b := p.a.Support(normal)&^(1<<edgeA), p.b.Support(p.Rot.Unrotate(normal).Neg())&^(1<<edgeB)
	fromA, fromB := p.a.Points[a], p.PointOfB(b)
	alongA, alongB := p.a.Points[a|1<<edgeA].Sub(fromA), p.PointOfB(b|1<<edgeB).Sub(fromB)
	s, t := nearestOnSegments(fromA, alongA, fromB, alongB)
	if s <= 0 || s >= 1 || t <= 0 || t >= 1 {
		return false
	}
	p.patch(normal, Point{fromB.AddScaled(alongB, t).AddScaled(normal, -0.5*sep), sep}, a, b)
	return true
}

// clipBox returns the points at which a box, posed in ref's coordinates, meets
// ref's face along an axis, and that face's normal.
func clipBox(ref *shape.Convex, axis int, half geom.Vec3, rot *shape.Basis, pos geom.Vec3, margin float32, room *[2][8]Point) ([]Point, geom.Vec3) {
	face := &ref.Faces[faceOf(axis, components(pos)[axis])]
	normal := face.Normal
	toward := rot.Unrotate(normal)
	steep := components(toward.Abs())
	k := largest(&steep)
	arms := [3]geom.Vec3{rot.X.Scale(half.X), rot.Y.Scale(half.Y), rot.Z.Scale(half.Z)}
	middle, u, v := pos.Sub(arms[k]), arms[next[k]], arms[next[k+1]]
	if components(toward)[k] < 0 {
		middle = pos.Add(arms[k])
	}
	polygon, spare := room[0][:4], room[1][:]
	polygon[0].Pos, polygon[1].Pos = middle.Add(u).Add(v), middle.Sub(u).Add(v)
	polygon[2].Pos, polygon[3].Pos = middle.Sub(u).Sub(v), middle.Add(u).Sub(v)

	// A corner that is outside by no more than rounding is left whole.
	slack := float32(2e-3 * min(ref.Inner, half.X, half.Y, half.Z, 0.05))
	reach := u.Abs().Add(v.Abs())
	for _, side := range [2]int{next[axis], next[axis+1]} {
		for _, f := range ref.Faces[2*side : 2*side+2] {
			if middle.Dot(f.Normal)+reach.Dot(f.Normal.Abs()) > f.Offset+slack {
				polygon, spare = clip(polygon, f.Normal.Scale(f.Offset), f.Normal, spare), polygon
			}
		}
	}
	n := 0
	for _, q := range polygon {
		if sep := q.Pos.Dot(normal) - face.Offset; sep <= margin+Lookahead {
			polygon[n] = Point{q.Pos.AddScaled(normal, -0.5*sep), sep}
			n++
		}
	}
	return polygon[:n], normal
}
