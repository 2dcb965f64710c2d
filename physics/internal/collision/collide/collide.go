// Package collide finds the contact manifolds of pairs of convex shapes.
//
// Spheres and capsules meet each other in closed form. Pairs with a box or a hull
// go through the stages of a batch, eight at a time: place (place.go), the search
// for the best axis (search.go, or box_axes.go for two boxes), and the patch where their
// faces overlap (patch.go). Those with a solid of revolution have their own (curved.go).
package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// Point is one point of contact.
type Point struct {
	Pos geom.Vec3 // midway between the surfaces
	Sep float32   // along the normal; negative where they overlap
}

// Manifold is a patch of contact with one normal.
type Manifold struct {
	Normal   geom.Vec3 // from A to B
	Count    int32
	Triangle int32 // of a mesh; zero otherwise
	AtEdge   bool  // all its points are at sharp edges of a mesh
	Points   [4]Point
}

// Nearest returns the least separation of a manifold that has points.
func (m *Manifold) Nearest() float32 {
	sep := m.Points[0].Sep
	for _, p := range m.Points[1:m.Count] {
		if p.Sep < sep {
			sep = p.Sep
		}
	}
	return sep
}

// Deepest returns the first point of least separation.
func (m *Manifold) Deepest() Point {
	deepest := m.Points[0]
	for _, p := range m.Points[1:m.Count] {
		if p.Sep < deepest.Sep {
			deepest = p
		}
	}
	return deepest
}

// Job is one pair of shapes, of any kinds in any order.
type Job struct {
	A, B         *shape.Convex
	PoseA, PoseB geom.Transform // most accurate with the origin near the pair
	Cache        *Cache         // may be nil
	Reach        float32        // how much farther apart than usual the points of a manifold may be
	Held         [4]geom.Vec3   // the first Holds are where the pair bore a load; Pairs spoils them
	Holds        int

	Manifold Manifold // has points if the shapes are within the margin
	Gap      float32  // otherwise their separation along the manifold's normal, which is a lower bound of their distance
}

// BatchSize is the number of jobs that Pairs works on at once.
const BatchSize = 64

// Pairs fills in each job's Manifold and Gap, and updates its Cache. A manifold
// holds up to four of the points within margin + tolerance.Lookahead + Reach. No job's result
// depends on another's.
func Pairs(jobs []Job, margin float32) {
	var work work
	for len(jobs) > 0 {
		n := min(len(jobs), BatchSize)
		b := batch{jobs: jobs[:n], margin: margin, work: &work}
		b.run()
		jobs = jobs[n:]
	}
}

// HasFaces reports whether a job has a box, a hull or a solid of revolution, and no sphere.
func HasFaces(j *Job) bool {
	return min(j.A.Kind, j.B.Kind) > shape.Sphere && max(j.A.Kind, j.B.Kind) > shape.Capsule
}

// Along replaces the manifold of a job that HasFaces with one along the given normal, if the faces
// that are turned that way overlap.
func Along(j *Job, normal geom.Vec3, margin float32) {
	var w work
	jobs := [1]Job{{A: j.A, B: j.B, PoseA: j.PoseA, PoseB: j.PoseB, Reach: j.Reach}}
	b, p := batch{jobs: jobs[:], margin: margin, work: &w}, &w.pairs[0]
	b.classify(0)
	p.axis = normal.Scale(p.order)
	b.place(b.placing.block(0))
	if p.given = true; p.isCurved() {
		p.sep, p.cutoff = p.separation(p.axis), margin+p.b.Radius
		b.patchCurved(0, nil)
	} else {
		cornerA, cornerB := p.a.Support(p.axis), p.b.Support(p.rot.Unrotate(p.axis).Neg())
		p.simplex[0].id, p.sep = vertexID(cornerA, cornerB), p.pointOfB(cornerB).Sub(p.a.Points[cornerA]).Dot(p.axis)
		p.cutoff = margin + j.Reach + p.b.Radius
		b.patchLarge(0)
	}
	if jobs[0].Manifold.Count > 0 {
		j.Manifold = jobs[0].Manifold
	}
}

// batch is some jobs and the state of their searches, index for index.
type batch struct {
	jobs   []Job
	margin float32
	*work
}

// work is apart from batch so that pointers stored in it do not send the jobs to the heap.
type work struct {
	pairs    [BatchSize]pair
	supports [BatchSize][2]shape.Support // in a and in b

	placing, boxes, searching, touching, curved list
}

func (b *batch) run() {
	b.placing.n, b.boxes.n, b.searching.n, b.touching.n, b.curved.n = 0, 0, 0, 0, 0
	for i := range b.jobs {
		b.classify(int32(i))
	}
	for at := 0; at < b.placing.n; at += lanes.Width {
		b.place(b.placing.block(at))
	}
	for _, i := range b.placing.items() {
		switch p := &b.pairs[i]; {
		case p.a.Kind == shape.Box && b.boxFastPath(i):
		case p.isCurved():
			b.curved.add(i)
		default:
			b.resume(i)
		}
	}
	b.separateBoxes()
	if b.curved.n > 0 {
		b.searchCurved()
	}
	b.search()
	b.patches()
}

// classify answers a job that has a closed form, and makes a pair of any other.
func (b *batch) classify(i int32) {
	j, p := &b.jobs[i], &b.pairs[i]
	j.Manifold.Count, j.Manifold.Triangle, j.Manifold.AtEdge, j.Gap = 0, 0, false, 0
	first, second, poseA, poseB := j.A, j.B, &j.PoseA, &j.PoseB
	if p.order = 1; rank[first.Kind] < rank[second.Kind] {
		first, second, poseA, poseB, p.order = second, first, poseB, poseA, -1
	}
	switch m := &j.Manifold; {
	case first.Kind <= shape.Capsule:
		j.Gap = roundPair(first, second, poseA, poseB, b.margin, m)
		m.Normal = m.Normal.Scale(p.order)
		j.Cache.reset()
	case first.Kind == shape.Box && second.Kind == shape.Sphere:
		j.Gap = boxAndSphere(first, poseA, poseB.Pos, second.Radius, b.margin, m)
		m.Normal = m.Normal.Scale(p.order)
		j.Cache.reset()
	case first.Kind == shape.Revolved && second.Kind == shape.Sphere:
		j.Gap = revolvedAndSphere(first, poseA, poseB.Pos, second.Radius, b.margin, m)
		m.Normal = m.Normal.Scale(p.order)
		j.Cache.reset()
	default:
		p.a, p.b, p.given = first, second, false
		p.originA, p.rotA, p.originB, p.rotB = poseA.Pos, poseA.Rot, poseB.Pos, poseB.Rot
		if p.axis, p.warm = j.Cache.axis(); !p.warm {
			p.axis = direction(j.PoseB.Pos.Sub(j.PoseA.Pos))
		}
		p.axis = p.axis.Scale(p.order)
		b.placing.add(i)
	}
}

// rank ranks the kinds for being a pair's first shape. A box is often the floor,
// which has a fast path there.
var rank = [...]uint8{shape.Sphere: 0, shape.Capsule: 1, shape.Revolved: 2, shape.Hull: 3, shape.Box: 4}

// direction returns v at unit length, or up if it has none.
func direction(v geom.Vec3) geom.Vec3 {
	if v.LenSq() > 1e-20 {
		return v.Normalize()
	}
	return geom.Vec3{Y: 1}
}

// list is some of a batch's indices.
type list struct {
	at [BatchSize]int32
	n  int
}

func (l *list) add(i int32) {
	l.at[l.n] = i
	l.n++
}

func (l *list) items() []int32 { return l.at[:l.n] }

// block returns the eight indices from at, padded with repeats, and how many are real.
func (l *list) block(at int) (indices *lanes.Int, n int) {
	indices, n = (*lanes.Int)(l.at[at:]), min(l.n-at, lanes.Width)
	for k := n; k < lanes.Width; k++ {
		indices[k] = indices[n-1]
	}
	return indices, n
}
