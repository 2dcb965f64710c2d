package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/gjk"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// shallow is the overlap, as a share of the thinner shape's inner radius, up to
// which the best axis near the last one is trusted. Only shapes that meet at sharp
// edges can have a better one elsewhere, and the side they came from is the natural way out.
const shallow = 0.5

// isReliable reports whether a locally best axis of a separation will do.
func (p *pair) isReliable(sep float32) bool {
	return sep >= -tolerance.SameDepth || p.warm && sep >= -shallow*lanes.Min(p.a.Inner, p.b.Inner)
}

// refine finishes, from its present axis, a search that the quick way could not:
// in double precision, and by trying every axis if the overlap is deep.
func (p *pair) refine() {
	g := gjk.Pair{A: &p.a.Core, B: &p.b.Core, Rot: p.rot, Pos: p.pos}
	sep, axis, converged := g.MaxSeparation(p.axis, p.cutoff)
	if !converged || !p.isReliable(sep) {
		sep, axis, _ = g.MaxSeparation(bestAxis(&g, p.a, p.b, axis, sep), p.cutoff)
	}
	p.sep, p.axis = sep, axis
	for i := range p.simplex {
		a, b, weight := g.Vertex(i)
		p.simplex[i].id, p.weights[i] = vertexID(a, b), weight
	}
}

// bestAxis tries to beat an axis with every face of the shapes' Minkowski difference: their
// own faces, and the pairs of edges whose arcs cross on the sphere of normals.
func bestAxis(g *gjk.Pair, a, b *shape.Convex, axis geom.Vec3, sep float32) geom.Vec3 {
	try := func(n geom.Vec3) {
		if s := g.Separation(n); s > sep {
			axis, sep = n, s
		}
	}
	// The other shape's inner ball rules out most faces and edges.
	ballA := ball{g.Rot.Unrotate(a.Centroid.Sub(g.Pos)), a.Inner}
	ballB := ball{g.Rot.Rotate(b.Centroid).Add(g.Pos), b.Inner - b.Radius}
	for i := range a.Faces {
		if f := &a.Faces[i]; ballB.above(f)-ballB.radius > sep {
			try(f.Normal)
		}
	}
	for i := range b.Faces {
		if f := &b.Faces[i]; ballA.above(f)-ballA.radius > sep {
			try(g.Rot.Rotate(f.Normal).Neg())
		}
	}
	var room [3 * shape.MaxVertices]shape.Edge
	edgesB := room[:0]
	for _, e := range b.Edges {
		if ballA.beyond(b, e) > sep {
			edgesB = append(edgesB, e)
		}
	}
	for _, e := range a.Edges {
		if !(ballB.beyond(a, e) > sep) {
			continue
		}
		left, right := a.Faces[e.Left].Normal, a.Faces[e.Right].Normal
		if b.Kind == shape.Capsule {
			if n, ok := across(left, right, g.Rot.Rotate(b.Points[1].Sub(b.Points[0]))); ok {
				try(n.Normalize())
			}
		}
		along, outward := g.Rot.Unrotate(a.Points[e.To].Sub(a.Points[e.From])), g.Rot.Unrotate(left.Add(right))
		for _, f := range edgesB {
			if n, ok := across(b.Faces[f.Left].Normal, b.Faces[f.Right].Normal, along); ok && n.Dot(outward) < 0 {
				if n, ok = across(left, right, g.Rot.Rotate(b.Points[f.To].Sub(b.Points[f.From]))); ok {
					try(n.Normalize())
				}
			}
		}
	}
	return axis
}

// across returns a vector on the arc between two normals that is perpendicular to an edge.
func across(left, right, edge geom.Vec3) (n geom.Vec3, ok bool) {
	l, r := left.Dot(edge), right.Dot(edge)
	if !(l*r < 0) {
		return n, false
	}
	n = left.Scale(lanes.Abs(r)).AddScaled(right, lanes.Abs(l))
	return n, n.LenSq() > 1e-28
}

// ball lies within one core, in the other shape's coordinates.
type ball struct {
	center geom.Vec3
	radius float32
}

// above returns the height of the ball's centre over a face.
func (b ball) above(f *shape.Face) float32 { return f.Normal.Dot(b.center) - f.Offset }

// beyond returns at least the ball's separation along any normal of an edge.
func (b ball) beyond(c *shape.Convex, e shape.Edge) float32 {
	left, right := &c.Faces[e.Left], &c.Faces[e.Right]
	height := lanes.Max(b.above(left), b.above(right))
	if height > 0 {
		height /= 0.5 * left.Normal.Add(right.Normal).Len()
	}
	return height - b.radius
}
