package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// pair is a box, hull or solid of revolution, a, and any shape of no higher rank, b.
// Past the poses, all is in a's
// coordinates and leaves b's radius out. Kernels move it 16 bytes at a time.
type pair struct {
	originA geom.Vec3
	order   float32 // 1 if a is the job's A, otherwise -1
	rotA    geom.Quat
	originB geom.Vec3
	_       float32
	rotB    geom.Quat

	rot shape.Basis // b's pose
	pos geom.Vec3

	halfA geom.Vec3 // of two boxes
	_     float32
	halfB geom.Vec3
	_     float32

	axis       geom.Vec3 // the best so far, from a to b; in world axes until placed
	sep        float32   // along it
	simplex    [3]vertex
	weights    [3]float32 // of the simplex's nearest point
	errorBound float32    // the most by which sep can still grow

	cutoff   float32 // the separation that ends the search
	accuracy float32 // the error bound that does
	slack    float32 // how far outside a face a corner may be and stay whole
	warm     bool    // the search began from the cache
	exact    bool    // sep came from separating axes, with no nearest point
	given    bool    // the axis is the caller's, and only the faces' points count

	a, b *shape.Convex
}

// place finds b's pose and the axis in a's coordinates, and aims the support searches along that.
func (w *work) place(indices *lanes.Int, n int) {
	if lanes.Asm {
		placeAsm(&w.pairs[0], &w.supports[0], indices)
		return
	}
	for _, i := range indices[:n] {
		p := &w.pairs[i]
		p.pos, p.axis = p.rotA.Unrotate(p.originB.Sub(p.originA)), p.rotA.Unrotate(p.axis)
		p.rot.Set(p.rotA.Conj().Mul(p.rotB))
		p.sep = -far
		p.aim(&w.supports[i], p.axis)
	}
}

// aim points the support searches in a and b at each other, along an axis.
func (p *pair) aim(supports *[2]shape.Support, axis geom.Vec3) {
	supports[0].Dir, supports[1].Dir = axis, p.rot.Unrotate(axis).Neg()
}

// pointOfB returns one of b's points in a's coordinates.
func (p *pair) pointOfB(index int) geom.Vec3 { return p.rot.Rotate(p.b.Points[index]).Add(p.pos) }

// smallerCentroid returns that of the smaller shape, in a's coordinates.
func (p *pair) smallerCentroid() geom.Vec3 {
	if p.a.Outer < p.b.Outer {
		return p.a.Centroid
	}
	return p.rot.Rotate(p.b.Centroid).Add(p.pos)
}

// toWorld takes a manifold from a's coordinates to the job's.
func (p *pair) toWorld(m *Manifold) {
	m.Normal = p.rotA.Rotate(m.Normal).Scale(p.order)
	for i := range m.Points[:m.Count] {
		m.Points[i].Pos = p.rotA.Rotate(m.Points[i].Pos).Add(p.originA)
	}
}

// worldAxis returns the axis from the job's A to its B, in world axes.
func (p *pair) worldAxis() geom.Vec3 { return p.rotA.Rotate(p.axis).Scale(p.order) }

func (p *pair) isCurved() bool { return p.a.Kind == shape.Revolved || p.b.Kind == shape.Revolved }
