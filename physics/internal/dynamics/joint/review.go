package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Finding is what a joint's last substep calls for.
type Finding struct {
	Effort body.Effort // of both its bodies
	Torn   bool        // it is open by more than tolerance.ProjectedGap
}

// Review passes each joint that needs more than the usual step to found, as a lane of a block. h is the length of a
// substep at level 0, and most the highest level.
func (b *Batch) Review(env *body.Env, h float32, most uint8, found func(l *body.Lanes, lane int, f Finding)) {
	// Iteration leaves a joint open by about 0.4·h² times the acceleration that its force would give.
	gives := float32(0.4 * h * h * env.InvH)
	if b.class == Transmission {
		return
	} else if b.exact {
		gives *= tolerance.EffortHysteresis
	}
	for k := range b.lanes {
		l, p := &b.lanes[k], b.pivots(k)
		for i := range int(l.Count) {
			var f Finding
			anchored := l.Anchored>>i&1 != 0
			if (anchored || b.isStiff(k, i, gives)) && b.strain(k, i)*gives > tolerance.JointSag {
				f.Effort.ExactSteps = tolerance.ExactSteps
			}
			if b.class == classRod && b.exact {
				f.Effort.Level, f.Effort.LevelSteps = body.LevelFor(b.rows[k].sway(i)*env.InvH*h*h, 4, most), tolerance.ExactSteps
			}
			if b.class <= classTurn && !anchored {
				f.Torn = p.isTorn(i, &env.Motions[l.RowA[i]], &env.Motions[l.RowB[i]], env.H)
			}
			if f.Torn || f.Effort.Level > 0 || f.Effort.ExactSteps > 0 {
				found(l, i, f)
			}
		}
	}
}

// isTorn reports whether the last substep's move left the pivots far apart. The gap that is stored is from before that.
func (p *pivots) isTorn(i int, a, b *body.Motion, h float32) bool {
	const mostSq = tolerance.ProjectedGap * tolerance.ProjectedGap
	if p.gap.At(i).LenSq()+float32(b.Vel.Lin.Sub(a.Vel.Lin).LenSq()*h*h) < mostSq/2 {
		return false
	}
	_, _, gap := p.armsAt(i, &a.Delta, &b.Delta)
	return gap.LenSq() > mostSq
}

// isStiff reports whether a joint is a machine's and not a limb's: a weld, a slider, or a hinge with a strong motor.
// Where nothing is anchored only those are solved exactly for their loads, since a ragdoll's are great only in blows.
func (b *Batch) isStiff(k, i int, gives float32) bool {
	if b.class == classAxes {
		return b.axes[k].isStiff(i, tolerance.StrongMotor*tolerance.JointSag/gives)
	} else if b.class != classTurn {
		return b.class == classSlide
	}
	r := &b.rows[k]
	return r.ball[i] == 0 && (r.rigid[i] != 0 || r.maxImpulse[i]*r.invMass.Z[i]*gives > tolerance.StrongMotor*tolerance.JointSag)
}

// strain returns the greatest change of rate that one of a joint's impulses would make to its two bodies alone.
func (b *Batch) strain(k, i int) float32 {
	if b.class == classPoint {
		return greatest(b.points[k].lin.At(i), b.points[k].factor.mass.At(i))
	} else if b.class == classAxes {
		return b.axes[k].strain(i)
	}
	r := &b.rows[k]
	held := r.spring.At(i)
	if r.ball[i] != 0 {
		held = geom.Vec3{}
	}
	held.Z = keep(r.rigid[i], held.Z) + r.limit.impulse[i]
	held = held.Add(r.motor.At(i)).AddScaled(r.cone.dir.At(i), r.cone.impulse[i])
	return lanes.Max(greatest(r.base.At(i), r.factor.mass.At(i)), greatest(held, r.free.mass.At(i)))
}

func greatest(impulse, mass geom.Vec3) float32 {
	return lanes.Max(lanes.Max(rateOf(impulse.X, mass.X), rateOf(impulse.Y, mass.Y)), rateOf(impulse.Z, mass.Z))
}

func rateOf(impulse, mass float32) float32 {
	if mass > 0 {
		return lanes.Abs(impulse) / mass
	}
	return 0
}

// sway returns h times the squared frequency at which a rod's tension swings its ends sideways. A hold bounds
// that but cannot damp it without dragging on the whole, so it calls for more substeps.
func (r *rows) sway(i int) float32 {
	return r.lin.At(i).Len() * r.invMass.Z[i] / lanes.Max(r.position[i], tolerance.ContactMargin)
}

// Gap returns the way from A's pivot to B's, for a joint that holds them together, and otherwise zero.
func (j *Joint) Gap(a, b *body.State) geom.Vec3 {
	if j.class > classTurn {
		return geom.Vec3{}
	}
	return b.Center.Sub(a.Center).Add(b.Rot.Rotate(j.anchorB)).Sub(a.Rot.Rotate(j.anchorA))
}

// LetsSpin reports whether two bodies can keep their spins: the joint turns without end, or they share the spin.
func (j *Joint) LetsSpin(a, b geom.Vec3) bool {
	endless := j.class == classPoint || j.class == classRod || j.class == Transmission ||
		(j.class == classTurn || j.class == classAxes) && j.settings.rigid == 0 && j.settings.max == unbounded
	return endless || b.Sub(a).LenSq() < a.LenSq()*(tolerance.SharedSpin*tolerance.SharedSpin)
}

// HasMotor reports whether any motor is on.
func (j *Joint) HasMotor() bool { return j.settings.maxForce > 0 }

// HasStrongMotor reports whether the motor could hold many times the weight of a body at its farthest point.
func (j *Joint) HasStrongMotor(s *body.State, gravity float32) bool {
	load := gravity
	if j.class == classTurn {
		load *= s.Extent
	}
	return j.settings.maxForce*s.MaxInvMass() > load*tolerance.StrongMotor
}
