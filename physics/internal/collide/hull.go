package collide

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/gjk"
	"github.com/slate/slate/physics/internal/shape"
)

// shallow is the overlap, as a share of the thinner shape's inner radius, up to
// which the best axis near the last one is trusted. Only shapes that meet at sharp
// edges can have a better one elsewhere, and the side they came from is the natural way out.
const shallow = 0.5

// pair is a box or hull, a, and any other shape. Its methods work in a's
// coordinates, and return the gap if they find no points.
type pair struct {
	gjk.Pair
	a, b   *shape.Convex
	margin float32
	out    *Manifold
}

func (p *pair) collide(poseA, poseB *geom.Transform, cache *Cache) (gap float32) {
	if p.a.Kind == shape.Box && p.b.Kind == shape.Sphere {
		gap = p.boxAndSphere(poseA.Unapply(poseB.Pos))
	} else {
		p.Place(poseA, poseB)
		gap = p.placed(poseA.Rot, cache)
	}
	if m := p.out; m.Count > 0 {
		m.Normal = poseA.Rot.Rotate(m.Normal)
		for i := range m.Points[:m.Count] {
			m.Points[i].Pos = poseA.Apply(m.Points[i].Pos)
		}
		return 0
	}
	return gap
}

func (p *pair) placed(rot geom.Quat, cache *Cache) (gap float32) {
	center := p.Rot.Rotate(p.b.Center).Add(p.Pos)
	if p.a.Kind == shape.Box {
		if face, ok := faceUnder(p.a.Half, center, p.b.Outer); ok {
			*cache = Cache{}
			return p.onFace(face)
		}
		if p.b.Kind == shape.Box {
			if gap, ok := p.boxes(); ok {
				return gap
			}
		}
	}
	between := center.Sub(p.a.Center)
	distance := between.Len()
	axis := geom.Vec3{Y: 1}
	if distance > 1e-12 {
		axis = between.Scale(1 / distance)
	}
	if gap := distance - (p.a.Outer + p.b.Outer); gap > p.margin {
		cache.store(rot.Rotate(axis), 0, 0)
		return gap
	}
	last, warm := cache.axis()
	if warm {
		axis = rot.Unrotate(last)
		p.Load(cache[3], cache[4])
	}
	sep, axis := p.search(axis, warm)
	a, b := p.Save()
	cache.store(rot.Rotate(axis), a, b)
	if !(sep <= p.margin) {
		return sep
	}
	onA, _ := p.Witness()
	cornerA, cornerB := p.Corners()
	p.patch(axis, Point{onA.AddScaled(axis, 0.5*sep), sep}, cornerA, cornerB)
	return 0
}

// search returns the axis of greatest separation, or any that exceeds the margin.
func (p *pair) search(start geom.Vec3, warm bool) (sep float32, axis geom.Vec3) {
	enough := p.margin + p.b.Radius
	sep, axis, settled := p.Climb(start, enough)
	trusted := float32(sameDepth)
	if warm {
		trusted = shallow * min(p.a.Inner, p.b.Inner)
	}
	if !settled || sep < -trusted {
		p.Load(0, 0)
		sep, axis, _ = p.Climb(p.bestAxis(), enough)
	}
	return sep - p.b.Radius, axis
}

// store keeps an axis, in world coordinates, and a simplex.
func (c *Cache) store(axis geom.Vec3, a, b uint32) {
	c[0], c[1], c[2] = math.Float32bits(axis.X), math.Float32bits(axis.Y), math.Float32bits(axis.Z)
	c[3], c[4] = a, b
}

// axis returns the stored axis, if it is one.
func (c *Cache) axis() (geom.Vec3, bool) {
	v := geom.Vec3{X: math.Float32frombits(c[0]), Y: math.Float32frombits(c[1]), Z: math.Float32frombits(c[2])}
	excess := v.LenSq() - 1
	return v.Scale(1 - float32(0.5*excess)), abs(excess) < 1e-4
}

// bestAxis tries every face of the shapes' Minkowski difference: their own
// faces, and the pairs of edges whose arcs cross on the sphere of normals.
func (p *pair) bestAxis() geom.Vec3 {
	best, axis := float32(-math.MaxFloat32), geom.Vec3{Y: 1}
	try := func(n geom.Vec3, sep float32) {
		if sep > best {
			best, axis = sep, n
		}
	}
	for _, f := range p.a.Faces {
		try(f.Normal, p.Separation(f.Normal))
	}
	var normals [2 * shape.MaxVertices]geom.Vec3 // b's, negated
	for i, f := range p.b.Faces {
		normals[i] = p.Rot.Rotate(f.Normal).Neg()
		try(normals[i], p.Separation(normals[i]))
	}
	// tryEdges takes the point at which a's arc crosses the plane across b's edge.
	tryEdges := func(left, right, alongB geom.Vec3) {
		l, r := left.Dot(alongB), right.Dot(alongB)
		if n := left.Scale(abs(r)).AddScaled(right, abs(l)); l*r < 0 && n.LenSq() > 1e-30 {
			n = n.Normalize()
			try(n, p.Separation(n))
		}
	}
	var side [2 * shape.MaxVertices]float32
	for _, e := range p.a.Edges {
		left, right := p.a.Faces[e.Left].Normal, p.a.Faces[e.Right].Normal
		if p.b.Kind == shape.Capsule {
			tryEdges(left, right, p.Rot.Rotate(p.b.Points[1].Sub(p.b.Points[0])))
		}
		along, outward := p.a.Points[e.To].Sub(p.a.Points[e.From]), left.Add(right)
		for i := range p.b.Faces {
			side[i] = normals[i].Dot(along)
		}
		for _, f := range p.b.Edges {
			l, r := side[f.Left], side[f.Right]
			if l*r < 0 && normals[f.Left].Scale(abs(r)).AddScaled(normals[f.Right], abs(l)).Dot(outward) > 0 {
				tryEdges(left, right, p.Rot.Rotate(p.b.Points[f.To].Sub(p.b.Points[f.From])))
			}
		}
	}
	return axis
}
