package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/tolerance"
)

// The search for the axis of greatest separation is that of gjk.Pair.MaxSeparation, in single precision and without branches.
// It starts from the last step's simplex, so most pairs need one or two rounds.

const (
	// maxRounds is when a search is handed to refine.
	maxRounds = 10

	// far is beyond every distance, squared or not.
	far = 1e30

	// sliver is the squared sine of the angle below which a triangle has no plane.
	sliver = 1e-8
)

// vertex is a point of a minus a point of b.
type vertex struct {
	at geom.Vec3
	id int32 // their indices, or -1 for no vertex
}

func vertexID(a, b int) int32 { return int32(a | b<<8) }

func (v *vertex) indices() (a, b int) { return int(v.id & 0xff), int(v.id >> 8 & 0xff) }

// resume starts a placed pair's search where its last one ended.
func (b *batch) resume(i int32) {
	p, supports, cache := &b.pairs[i], &b.supports[i], b.jobs[i].Cache
	b.searching.add(i)
	supports[0].AmongPoints(&p.a.Core)
	supports[1].AmongPoints(&p.b.Core)
	p.cutoff, p.exact = b.margin+p.b.Radius, false
	p.accuracy = lanes.Min(1e-6*(1+p.a.Outer+p.b.Outer), 3e-5)
	p.simplex[0].id, p.simplex[1].id, p.simplex[2].id = -1, -1, -1
	if !p.warm || cache[cachedKind] == noSimplex {
		return
	}
	for k := range p.simplex {
		v := &p.simplex[k]
		v.id = int32(cache[cachedSimplex+k] & 0xffff)
		inA, inB := v.indices()
		if inA >= len(p.a.Points) || inB >= len(p.b.Points) {
			v.id = -1
			return
		}
		q := p.b.Points[inB]
		v.at = p.a.Points[inA].Sub(p.pos).Sub(p.rot.X.Scale(q.X).Add(p.rot.Y.Scale(q.Y)).Add(p.rot.Z.Scale(q.Z)))
	}
	if cache[cachedKind] == faceSimplex {
		normal := p.simplex[1].at.Sub(p.simplex[0].at).Cross(p.simplex[2].at.Sub(p.simplex[0].at))
		if along, area := normal.Dot(p.axis), normal.LenSq(); along*along > 0.5*area && area > 1e-30 {
			p.aim(supports, normal.Scale(along/(lanes.Abs(along)*geom.Sqrt(area))))
		}
	}
}

// search runs the rounds, and lists the pairs that are within the margin.
func (b *batch) search() {
	l := &b.searching
	for round := 1; l.n > 0; round++ {
		shape.SupportAll(b.supports[:], l.items())
		for at := 0; at < l.n; at += lanes.Width {
			b.advance(l.block(at))
		}
		going := l.items()
		l.n = 0
		for _, i := range going {
			switch p, j := &b.pairs[i], &b.jobs[i]; {
			case p.sep > p.cutoff:
				j.Gap, j.Manifold.Normal = p.sep-p.b.Radius, p.worldAxis()
				if round > 1 || !p.warm || j.Cache[cachedKind] != noSimplex {
					j.Cache.keep(p)
				}
			case p.errorBound > p.accuracy && round < maxRounds:
				l.add(i)
			default:
				// Overlap is locally least only at a face of a − b.
				if !(p.errorBound <= p.accuracy && p.isReliable(p.sep) && (p.weights[2] > 0 || p.sep >= -tolerance.SameDepth)) {
					p.refine()
				}
				if j.Cache.keep(p); p.sep <= p.cutoff {
					b.touching.add(i)
				} else {
					j.Gap, j.Manifold.Normal = p.sep-p.b.Radius, p.worldAxis()
				}
			}
		}
	}
}

// advance takes some pairs through one round.
func (w *work) advance(indices *lanes.Int, n int) {
	if lanes.Asm {
		advanceAsm(&w.pairs[0], &w.supports[0], indices)
		return
	}
	for _, i := range indices[:n] {
		w.pairs[i].advance(&w.supports[i])
	}
}

// advance adds the vertex that the support searches found to the simplex, keeps the triangle at
// it that comes nearest to the target, and aims the support searches from there at the target.
func (p *pair) advance(supports *[2]shape.Support) {
	found := vertex{supports[0].Found.Sub(p.pos).Sub(p.rot.Rotate(supports[1].Found)), supports[0].Index | supports[1].Index<<8}
	if sep := -found.at.Dot(supports[0].Dir); sep > p.sep {
		p.sep, p.axis = sep, supports[0].Dir
	}
	target := p.axis.Scale(lanes.Max(-p.sep, 0)).Sub(found.at)

	old := p.simplex
	for i := range old {
		if old[i].id < 0 {
			old[i] = found
		}
	}
	least, step := float32(far), geom.Vec3{}
	p.simplex, p.weights = [3]vertex{found, found, found}, [3]float32{}
	for i, first := range old {
		second := old[next[i]]
		to, v, w := toTriangle(target, first.at.Sub(found.at), second.at.Sub(found.at))
		if d := to.LenSq(); d < least {
			least, step = d, to
			p.simplex[1], p.simplex[2], p.weights[1], p.weights[2] = first, second, v, w
		}
	}
	p.weights[0] = 1 - p.weights[1] - p.weights[2]
	distance := geom.Sqrt(least)
	p.errorBound = distance - lanes.Max(p.sep, 0)
	p.aim(supports, step.Scale(1/distance))
}

// toTriangle returns the step to p from the triangle between the origin, e and f, if p is
// over it, and otherwise from its side e. The step starts at v·e + w·f.
func toTriangle(p, e, f geom.Vec3) (step geom.Vec3, v, w float32) {
	ee, normal := e.LenSq(), e.Cross(f)
	area, across := normal.LenSq(), p.Cross(normal)
	v, w = -across.Dot(f), across.Dot(e)
	if lanes.Min(v, w) >= 0 && v+w <= area && area > ee*f.LenSq()*sliver {
		inv := 1 / area
		return normal.Scale(p.Dot(normal) * inv), float32(v * inv), float32(w * inv)
	}
	inv := 1 / lanes.Max(ee, 1/far)
	along := float32(p.Dot(e) * inv)
	v = lanes.Min(lanes.Max(along, 0), 1)
	step = p.Sub(e.Scale(v))
	// A short step is mostly rounding, so square it to the side once more.
	var again float32
	if v == along {
		again = float32(step.Dot(e) * inv)
	}
	return step.Sub(e.Scale(again)), v, 0
}

// next[i] and next[i+1] are the two that follow i among three.
var next = [4]int{1, 2, 0, 1}
