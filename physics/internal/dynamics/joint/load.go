package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// loadGo fills each block from its joints and bodies, as the step begins:
//
//	r = q·anchor, C = (xB + rB) − (xA + rA)
func (c *call) loadGo() {
	for k := range c.lanes {
		l, p := &c.lanes[k], c.pivots(k)
		for i := range lanes.Width {
			j, a, b := &c.joints[l.Item[i]], &c.states[l.BodyA[i]], &c.states[l.BodyB[i]]
			mobilityA, mobilityB := p.a.load(i, a, j.anchorA, c.h), p.b.load(i, b, j.anchorB, c.h)
			p.biasScale[i] = 1
			if lanes.Max(p.a.share(i, a.Joints, mobilityA, mobilityB), p.b.share(i, b.Joints, mobilityB, mobilityA)) > 1 {
				p.biasScale[i] = constants.biasScale
			}
			span := b.Center.Sub(a.Center)
			p.span.Set(i, span)
			p.gap.Set(i, span.Add(p.b.arm.At(i)).Sub(p.a.arm.At(i)))
			p.centripetal.Set(i, c.centripetal(b.Vel.Ang, p.b.arm.At(i)).Sub(c.centripetal(a.Vel.Ang, p.a.arm.At(i))))
			if c.rods != 0 {
				// The rod itself turns as well.
				gap := p.gap.At(i)
				spin := gap.Cross(p.relativeVelocity(i, &a.Vel, &b.Vel)).Scale(1 / (gap.LenSq() + constants.small))
				p.centripetal.Set(i, p.centripetal.At(i).Sub(c.centripetal(spin, gap)))
			}
			c.shareGap(p, i, b.Vel.Ang.Sub(a.Vel.Ang))
			p.lin.Set(i, j.base.Scale(c.inherit))
			p.linSum.Set(i, geom.Vec3{})
			if c.rows != nil {
				c.loadRows(&c.rows[k], i, j, a.Rot, b.Rot)
			}
		}
	}
}

// shareGap divides the gap between the arms, whose reach holds how readily each turns, and extends them. A slider
// pulls on both bodies at B's pivot, and a rod along its gap. It fades with the relative spin: an arm extended
// on a rotor would put the joint's damping in the rotor's frame, where it drives a whirl.
func (c *call) shareGap(p *pivots, i int, spin geom.Vec3) {
	share := lanes.Max(1-float32(c.linear)-float32(spin.LenSq()*constants.rotorFade), 0) / (p.a.reach[i] + p.b.reach[i] + constants.tiny)
	p.a.reach[i], p.b.reach[i] = float32(p.a.reach[i]*share)+float32(c.pullsAtB), 0-float32(p.b.reach[i]*share)
	a, b := p.meet(i, p.a.arm.At(i), p.b.arm.At(i), p.gap.At(i))
	p.a.arm.Set(i, a)
	p.b.arm.Set(i, b)
}

// load returns the trace of the pivot's inverse mass.
func (s *side) load(i int, state *body.State, anchor geom.Vec3, h float32) (mobility float32) {
	arm := state.Rot.Rotate(anchor)
	s.arm.Set(i, arm)
	s.start.Set(i, arm)
	s.mass.Set(i, state.InvMass)
	m, d, o := &s.inertia, state.Inertia.Diag, state.Inertia.Off
	m.xx[i], m.yy[i], m.zz[i], m.xy[i], m.xz[i], m.yz[i] = d.X, d.Y, d.Z, o.X, o.Y, o.Z

	lenSq := arm.LenSq()
	across := float32((d.X+d.Y+d.Z)*lenSq) - m.mul(i, arm).Dot(arm)
	s.reach[i] = lanes.Max(across, 0)
	s.geometricStiffness[i] = across / geom.Sqrt(lenSq+constants.tiny) * (state.Inertia.Scale + 1) * h * h
	return state.InvMass.X + state.InvMass.Y + state.InvMass.Z + across
}

// share decides into how many shares the side's mass is split, given its number of joints
// and how readily each body's pivot moves.
//
// Four or more joints, solved in turn on one light body, overshoot together, and warm
// starting amplifies that. So each takes the body to have only a share of its mass:
// the mass splitting of Tonge, Benevolenski and Voroshilov.
func (s *side) share(i int, joints, mobility, other float32) float32 {
	shares := joints - constants.unsplitJoints
	if other > 0 && mobility > other*constants.lightRatio {
		shares++
	}
	if shares = lanes.Max(shares, 1); !(mobility > 0) {
		shares = 1
	}
	s.split[i] = geom.Sqrt(shares)
	// The tensions of many joints add up, and their shares converge on them more slowly.
	s.geometricStiffness[i] *= shares - 1 + (shares - 1) + shares
	return shares
}

// centripetal returns the mean velocity over a substep of the tip of a turning arm, less
// its velocity at the start. A joint that ignored it would let its pivots part
// on tangents and pull them back, at a cost in energy: a pendulum would run down.
func (c *call) centripetal(spin, arm geom.Vec3) geom.Vec3 {
	tip := spin.Cross(arm)
	swingSq := tip.LenSq() / (arm.LenSq() + constants.tiny)
	return spin.Cross(tip).Scale(lanes.Max(c.centripetalGain-float32(swingSq*c.centripetalFade), 0))
}

func (c *call) loadRows(r *rows, i int, j *Joint, rotA, rotB geom.Quat) {
	// The velocities contain no impulse yet.
	r.base.Set(i, r.lin.At(i))
	for _, v := range [...]*lanes.Vec3{&r.lin, &r.ang, &r.angSum, &r.a.warmCorrection, &r.b.warmCorrection} {
		v.Set(i, geom.Vec3{})
	}
	r.position[i] = j.position
	r.spring.Set(i, j.spring.Scale(c.inherit))
	r.motor.Set(i, j.motor.Scale(c.inherit))
	r.limit.impulse[i], r.cone.impulse[i] = j.limit*c.inherit, j.cone*c.inherit

	s := &j.settings
	r.frameA.Set(i, rotA.Mul(s.frameA))
	r.frameB.Set(i, rotB.Mul(s.frameB))
	r.invRest.Set(i, s.invRest)
	r.speed.Set(i, s.speed)
	r.maxImpulse[i] = s.maxForce * c.h
	r.min[i], r.max[i], r.maxSwing[i], r.target[i] = s.min, s.max, s.cone, s.target
	r.windowMin[i], r.windowMax[i], r.flattening[i] = s.windowMin, s.windowMax, s.flattening
	r.ball[i], r.rigid[i] = s.ball, s.rigid
	soft := body.Soften(s.omega, s.damping, c.h)
	r.springScale[i], r.springRate[i] = soft.Scale, soft.BiasRate()
}
