package collide

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/gjk"
	"github.com/slate/slate/physics/internal/shape"
)

// shallow is the overlap, as a share of the thinner shape's inner radius, up to
// which the best axis near the last one is trusted. Only shapes that meet at sharp
// edges can have a better one elsewhere, and the side they came from is the natural way out.
const shallow = 0.5

// trusts reports whether a locally best axis of a separation will do.
func (p *pair) trusts(sep float32) bool {
	return sep >= -sameDepth || p.warm && sep >= -shallow*lanes.Min(p.a.Inner, p.b.Inner)
}

// settle finishes, from its present axis, a search that the quick way could not:
// in double precision, and by trying every axis if the overlap is deep.
func (p *pair) settle() {
	g := gjk.Pair{A: &p.a.Core, B: &p.b.Core, Rot: p.rot, Pos: p.pos}
	sep, axis, settled := g.Climb(p.axis, p.enough)
	if !settled || !p.trusts(sep) {
		sep, axis, _ = g.Climb(bestAxis(&g, p.a, p.b), p.enough)
	}
	p.sep, p.axis = sep, axis
	for i := range p.simplex {
		a, b, weight := g.Vertex(i)
		p.simplex[i].id, p.weights[i] = vertexID(a, b), weight
	}
}

// bestAxis tries every face of the shapes' Minkowski difference: their own
// faces, and the pairs of edges whose arcs cross on the sphere of normals.
func bestAxis(p *gjk.Pair, a, b *shape.Convex) geom.Vec3 {
	best, axis := float32(-math.MaxFloat32), geom.Vec3{Y: 1}
	try := func(n geom.Vec3, sep float32) {
		if sep > best {
			best, axis = sep, n
		}
	}
	for _, f := range a.Faces {
		try(f.Normal, p.Separation(f.Normal))
	}
	var normals [2 * shape.MaxVertices]geom.Vec3 // b's, negated
	for i, f := range b.Faces {
		normals[i] = p.Rot.Rotate(f.Normal).Neg()
		try(normals[i], p.Separation(normals[i]))
	}
	// tryEdges takes the point at which a's arc crosses the plane across b's edge.
	tryEdges := func(left, right, alongB geom.Vec3) {
		l, r := left.Dot(alongB), right.Dot(alongB)
		if n := left.Scale(lanes.Abs(r)).AddScaled(right, lanes.Abs(l)); l*r < 0 && n.LenSq() > 1e-30 {
			n = n.Normalize()
			try(n, p.Separation(n))
		}
	}
	var side [2 * shape.MaxVertices]float32
	for _, e := range a.Edges {
		left, right := a.Faces[e.Left].Normal, a.Faces[e.Right].Normal
		if b.Kind == shape.Capsule {
			tryEdges(left, right, p.Rot.Rotate(b.Points[1].Sub(b.Points[0])))
		}
		along, outward := a.Points[e.To].Sub(a.Points[e.From]), left.Add(right)
		for i := range b.Faces {
			side[i] = normals[i].Dot(along)
		}
		for _, f := range b.Edges {
			l, r := side[f.Left], side[f.Right]
			if l*r < 0 && normals[f.Left].Scale(lanes.Abs(r)).AddScaled(normals[f.Right], lanes.Abs(l)).Dot(outward) > 0 {
				tryEdges(left, right, p.Rot.Rotate(b.Points[f.To].Sub(b.Points[f.From])))
			}
		}
	}
	return axis
}
