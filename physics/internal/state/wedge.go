package state

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Contacts are springs, so a blow can drive a body into a narrowing gap in the scenery, where the forces that undo
// the overlap give friction enough to hold it for good. Without that friction they would shoot it out, so it is moved instead.

// jaw is a contact of a body with the scenery.
type jaw struct {
	normal      geom.Vec3 // towards the body
	depth, grip float32   // grip is the most force that its friction can give
}

// Unwedge moves a resting body towards the way out of such a gap, and reports whether it was in one.
func (d *Data) Unwedge(id int32) bool {
	s := &d.Bodies.States[id]
	var first, second jaw
	load := float32(d.Settings.Gravity.Scale(s.GravityScale).Len() * d.Bodies.Infos[id].Mass.Total)
	d.eachContact(id, func(j jaw, force float32, dynamic bool) {
		if dynamic {
			load = max(load, force)
		} else if first.precedes(&j) {
			first = j
		}
	})
	if s.Joints > 0 || first.depth < tolerance.MinWedgeDepth {
		return false
	}
	d.eachContact(id, func(j jaw, _ float32, dynamic bool) {
		// Parallel walls leave no way out.
		if cos := j.normal.Dot(first.normal); !dynamic && cos < 0 && cos > -tolerance.SameNormal && second.precedes(&j) {
			second = j
		}
	})
	if second.grip == 0 || first.grip < load*tolerance.WedgeGrip {
		return false
	}
	// The shift a·n₁ + b·n₂ undoes both depths.
	cos := first.normal.Dot(second.normal)
	shift := first.normal.Scale(first.depth-float32(cos*second.depth)).AddScaled(second.normal, second.depth-float32(cos*first.depth))
	shift = shift.Scale(min(1/(1-float32(cos*cos)), s.Fast/shift.Len()))
	if body.WhereFree(shift, s.InvMass).LenSq() < 0.99*shift.LenSq() {
		return false
	}
	for pair := range d.Pairs.Edges.Of(id) {
		if info := &d.Pairs.Infos[pair]; !info.Sensor {
			for i := range d.Pairs.ManifoldsOf(info) {
				d.Pairs.ManifoldsOf(info)[i].Forces = contact.Forces{}
			}
		}
	}
	s.Center = s.Center.Add(shift)
	d.Refresh(id)
	return true
}

// precedes orders jaws by grip. Ties go by the normal, since the order of a body's pairs is not part of the state.
func (j *jaw) precedes(k *jaw) bool {
	a, b := j.normal, k.normal
	if j.grip != k.grip {
		return j.grip < k.grip
	}
	return k.grip > 0 && (a.X < b.X || a.X == b.X && (a.Y < b.Y || a.Y == b.Y && (a.Z < b.Z || a.Z == b.Z && j.depth < k.depth)))
}

// eachContact yields a body's manifolds as they now stand, with their normal forces and whether the other body is dynamic.
func (d *Data) eachContact(id int32, yield func(j jaw, force float32, dynamic bool)) {
	for pair, other := range d.Pairs.Edges.Of(id) {
		info, cached := &d.Pairs.Infos[pair], &d.Pairs.CachedPoses[pair]
		if info.Sensor {
			continue
		}
		for i := range d.Pairs.ManifoldsOf(info) {
			m := &d.Pairs.ManifoldsOf(info)[i]
			force, dynamic := m.Forces.Normal[0]+m.Forces.Normal[1]+m.Forces.Normal[2]+m.Forces.Normal[3], d.Bodies.Infos[other].Kind == Dynamic
			j := jaw{normal: m.Normal, grip: float32(force * m.Friction)}
			if cached.BodyA == id {
				j.normal = j.normal.Neg()
			}
			for k := int32(0); k < m.Count && !dynamic; k++ {
				_, sep := m.Point(k, cached, &d.Bodies.States[cached.BodyA], &d.Bodies.States[cached.BodyB])
				j.depth = max(j.depth, -sep)
			}
			yield(j, force, dynamic)
		}
	}
}
