package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// updateArmsGo brings arms and gaps up to date with the bodies' motion in this step:
//
//	r = turn(Δθ)·r₀, C = (xB + ΔxB + rB) − (xA + ΔxA + rA)
func (c *call) updateArmsGo() {
	for k := range c.lanes {
		l, p := &c.lanes[k], c.pivots(k)
		for i := range lanes.Width {
			armA, armB, gap := p.armsAt(i, &c.motions[l.RowA[i]].Delta, &c.motions[l.RowB[i]].Delta)
			armA, armB = p.meet(i, armA, armB, gap)
			lin := p.lin.At(i)
			p.gap.Set(i, gap)
			p.linSum.Set(i, lin.Add(p.linSum.At(i)))
			p.a.move(i, armA, lin)
			p.b.move(i, armB, lin)
		}
	}
}

// armsAt returns the arms and the gap after the bodies have moved by a and b.
func (p *pivots) armsAt(i int, a, b *lanes.Row) (armA, armB, gap geom.Vec3) {
	armA, armB = turnBy(a.Ang).Rotate(p.a.start.At(i)), turnBy(b.Ang).Rotate(p.b.start.At(i))
	return armA, armB, b.Lin.Add(armB).Add(p.span.At(i)).Sub(a.Lin.Add(armA))
}

// meet extends the arms until they end at one point. Equal and opposite forces at pivots that stand apart would
// make a torque from nothing, and two joints that disagree would be a motor.
func (p *pivots) meet(i int, armA, armB, gap geom.Vec3) (a, b geom.Vec3) {
	return armA.AddScaled(gap, p.a.reach[i]), armB.AddScaled(gap, p.b.reach[i])
}

// move sets the arm, and notes what that does to the torque of the impulse lin.
func (s *side) move(i int, arm, lin geom.Vec3) {
	s.warmCorrection.Set(i, s.inertia.mul(i, arm.Sub(s.arm.At(i)).Cross(lin)))
	s.arm.Set(i, arm)
}

// turnBy returns the rotation that the integrator makes of the summed angle theta:
// the square of the half turn (tan(θ/4)·axis, 1), normalised.
func turnBy(theta geom.Vec3) geom.Quat {
	v := theta.Scale(float32(theta.LenSq()*constants.series) + constants.quarter)
	s := 2 / (v.LenSq() + 1)
	v = v.Scale(s)
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: s - 1}
}
