// Package collide finds the contact manifolds of pairs of convex shapes.
package collide

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/shape"
)

// Lookahead is how far beyond the margin, in metres, the points of a manifold
// may lie. A caller may keep a manifold while the pair moves less than this.
const Lookahead = 0.05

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

// Cache carries a pair's last answer to its next search. Zero is cold, and any
// bit pattern is safe.
type Cache [8]uint32

// Job is one pair of shapes, of any kinds in any order.
type Job struct {
	A, B         *shape.Convex
	PoseA, PoseB geom.Transform // most accurate with the origin near the pair
	Cache        *Cache

	Manifold Manifold // has points if the shapes are within the margin
	Gap      float32  // otherwise a lower bound of their distance
}

// Pairs fills in each job's Manifold and Gap, and updates its Cache. A manifold
// holds up to four of the points within margin + Lookahead. No job's result
// depends on another's.
//
// Two boxes that only graze, edge past edge, get no points; see boxes.
func Pairs(jobs []Job, margin float32) {
	for i := range jobs {
		jobs[i].collide(margin)
	}
}

func (j *Job) collide(margin float32) {
	m := &j.Manifold
	m.Count, m.Triangle, j.Gap = 0, 0, 0
	a, b, poseA, poseB := j.A, j.B, &j.PoseA, &j.PoseB
	swapped := a.Kind < b.Kind || a.Kind == shape.Hull && b.Kind == shape.Box
	if a.Kind == shape.Box && b.Kind == shape.Hull {
		swapped = false // a box is often the floor, which has a short cut as A
	}
	if swapped {
		a, b, poseA, poseB = b, a, poseB, poseA
	}
	if a.Kind <= shape.Capsule {
		j.Gap = rounds(a, b, poseA, poseB, margin, m)
	} else {
		p := pair{a: a, b: b, margin: margin, out: m}
		p.A, p.B = &a.Core, &b.Core
		j.Gap = p.collide(poseA, poseB, j.Cache)
	}
	if swapped && m.Count > 0 {
		m.Normal = m.Normal.Neg()
	}
}
