package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// parallelEdges is the squared sine of the angle within which two edges add nothing to the faces' axes.
const parallelEdges = 1e-5

// separateBoxes finds the best axis of each pair of boxes, and lists those that are within the cutoff along it.
func (b *batch) separateBoxes() {
	for at := 0; at < b.boxes.n; at += lanes.Width {
		indices, n := b.boxes.block(at)
		if lanes.Asm {
			boxAxesAsm(&b.pairs[0], indices)
			continue
		}
		for _, i := range indices[:n] {
			b.pairs[i].boxAxes()
		}
	}
	for _, i := range b.boxes.items() {
		if p, j := &b.pairs[i], &b.jobs[i]; p.sep <= p.cutoff {
			p.simplex[0].id = vertexID(p.a.Support(p.axis), p.b.Support(p.rot.Unrotate(p.axis).Neg()))
			b.touching.add(i)
		} else {
			j.Gap, j.Manifold.Normal = p.sep, p.worldAxis()
		}
	}
}

// boxAxes sets the best of two boxes' 15 separating axes (Gottschalk, Lin and Manocha, 1996). Along a unit axis u,
//
//	sep = |u·pos| − |u|·halfA − |rot⁻¹·u|·halfB
//
// The faces of b must beat those of a by FaceBias, and the edges must beat both.
func (p *pair) boxAxes() {
	ha, hb, r := p.halfA, p.halfB, &p.rot
	size := shape.Basis{X: r.X.Abs(), Y: r.Y.Abs(), Z: r.Z.Abs()}
	toBeat := float32(-far)
	try := func(sep float32, axis geom.Vec3) {
		if sep > toBeat {
			toBeat, p.sep, p.axis = sep, sep, axis
		}
	}
	ofA := p.pos.Abs().Sub(ha).Sub(size.X.Scale(hb.X).AddScaled(size.Y, hb.Y).AddScaled(size.Z, hb.Z))
	try(ofA.X, geom.Vec3{X: 1})
	try(ofA.Y, geom.Vec3{Y: 1})
	try(ofA.Z, geom.Vec3{Z: 1})

	toBeat = p.sep + tolerance.FaceBias
	try(lanes.Abs(r.X.Dot(p.pos))-hb.X-size.X.Dot(ha), r.X)
	try(lanes.Abs(r.Y.Dot(p.pos))-hb.Y-size.Y.Dot(ha), r.Y)
	try(lanes.Abs(r.Z.Dot(p.pos))-hb.Z-size.Z.Dot(ha), r.Z)

	toBeat = p.sep + tolerance.FaceBias
	// The axes x×e, y×e and z×e, for an edge e of b whose size is s. reachB is the last term, before they are normalised.
	tryEdge := func(e, s, reachB geom.Vec3) {
		apart := e.Cross(p.pos).Abs().Sub(reachB)
		across := func(apart, u, v, reachA float32) (sep, scale float32) {
			lengthSq := float32(u*u) + float32(v*v)
			if scale = 1 / geom.Sqrt(lengthSq); !(lengthSq > parallelEdges) {
				return -far, scale
			}
			return float32((apart - reachA) * scale), scale
		}
		sep, scale := across(apart.X, e.Y, e.Z, float32(ha.Y*s.Z)+float32(ha.Z*s.Y))
		try(sep, geom.Vec3{Y: -float32(e.Z * scale), Z: float32(e.Y * scale)})
		sep, scale = across(apart.Y, e.Z, e.X, float32(ha.Z*s.X)+float32(ha.X*s.Z))
		try(sep, geom.Vec3{Z: -float32(e.X * scale), X: float32(e.Z * scale)})
		sep, scale = across(apart.Z, e.X, e.Y, float32(ha.X*s.Y)+float32(ha.Y*s.X))
		try(sep, geom.Vec3{X: -float32(e.Y * scale), Y: float32(e.X * scale)})
	}
	tryEdge(r.X, size.X, size.Z.Scale(hb.Y).AddScaled(size.Y, hb.Z))
	tryEdge(r.Y, size.Y, size.X.Scale(hb.Z).AddScaled(size.Z, hb.X))
	tryEdge(r.Z, size.Z, size.Y.Scale(hb.X).AddScaled(size.X, hb.Y))
	if p.axis.Dot(p.pos) < 0 {
		p.axis = geom.Vec3{}.Sub(p.axis) // a zero stays positive
	}
}
