package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// solvePointsGo makes one pass over plain balls:
//
//	C = (xB + rB) − (xA + rA), J = [−1, [rA]ₓ, 1, −[rB]ₓ]
//	λ ← scale·(λ − K⁻¹·(J·v + rate·C))
func (c *call) solvePointsGo() {
	for k := range c.points {
		l, p := &c.lanes[k], &c.points[k]
		for i := range lanes.Width {
			a, b := &c.motions[l.RowA[i]].Vel, &c.motions[l.RowB[i]].Vel
			if c.moved != 0 {
				p.warmCorrection(i, a, b)
			}
			change := p.lin.At(i)
			if c.warmStart == 0 {
				next := c.solveBase(p, i, change, p.relativeVelocity(i, a, b))
				p.lin.Set(i, next)
				change = next.Sub(change)
			}
			p.apply(i, a, b, change, p.a.arm.At(i).Cross(change), p.b.arm.At(i).Cross(change))
		}
	}
}

// warmCorrection moves the warm start that the velocities contain to the present arms.
func (p *pivots) warmCorrection(i int, a, b *lanes.Row) {
	a.Ang, b.Ang = a.Ang.Sub(p.a.warmCorrection.At(i)), b.Ang.Add(p.b.warmCorrection.At(i))
}

// relativeVelocity returns the velocity of B's pivot relative to A's, as a mean over the substep.
func (p *pivots) relativeVelocity(i int, a, b *lanes.Row) geom.Vec3 {
	return b.Ang.Cross(p.b.arm.At(i)).Add(b.Lin).Sub(a.Ang.Cross(p.a.arm.At(i)).Add(a.Lin).Sub(p.centripetal.At(i)))
}

// solveBase returns the base rows' next impulse, given their last one and their rates.
func (c *call) solveBase(p *pivots, i int, impulse, rates geom.Vec3) geom.Vec3 {
	if c.rate == 0 {
		return impulse.Sub(p.factor.solve(i, rates))
	}
	return impulse.Sub(p.factor.solve(i, rates.AddScaled(p.gap.At(i), c.rate*p.biasScale[i]))).Scale(c.scale)
}

// apply gives B a linear and an angular impulse, and takes the like from A.
func (p *pivots) apply(i int, a, b *lanes.Row, lin, angA, angB geom.Vec3) {
	a.Lin, a.Ang = a.Lin.Sub(lin.Mul(p.a.mass.At(i))), a.Ang.Sub(p.a.inertia.mul(i, angA))
	b.Lin, b.Ang = b.Lin.Add(lin.Mul(p.b.mass.At(i))), b.Ang.Add(p.b.inertia.mul(i, angB))
}

// solveRowsGo makes one pass over joints with free rows. The base rows are solved as for a ball. Then, with
// reduced rates u, errors C and masses m along the free rows, and a stop's direction d:
//
//	spring: λ ← scale·(λ − m·(u + rate·C))
//	motor:  λ ← λ − m·(u − speed), within maxForce·h
//	stop:   λ ← scale·max(λ − m·(d·u + C/h), 0) at each end
func (c *call) solveRowsGo() {
	for k := range c.rows {
		l, r := &c.lanes[k], &c.rows[k]
		for i := range lanes.Width {
			a, b := &c.motions[l.RowA[i]].Vel, &c.motions[l.RowB[i]].Vel
			if c.moved != 0 {
				r.warmCorrection(i, a, b)
				c.applyRows(r, i, a, b)
			}
			if c.warmStart != 0 {
				continue
			}
			base, free := r.relativeVelocity(i, a, b), b.Ang.Sub(a.Ang)
			if c.linear != 0 {
				base, free = free, base
			}
			rate := func(n int) float32 { return free.Dot(r.row[n].axis.At(i)) - base.Dot(r.row[n].coupling.At(i)) }
			rates := r.free.forward(i, geom.Vec3{X: rate(0), Y: rate(1), Z: rate(2)})
			r.base.Set(i, c.solveBase(&r.pivots, i, r.base.At(i), base))
			rates = c.solveSpring(r, i, rates)
			rates = r.solveMotor(i, rates)
			rates = c.solveStop(r, i, &r.cone, rates)
			c.solveStop(r, i, &r.limit, rates)
			c.applyRows(r, i, a, b)
		}
	}
}

// applyRows sums the rows' impulses, and applies what the velocities lack of the sum.
func (c *call) applyRows(r *rows, i int, a, b *lanes.Row) {
	t := r.spring.At(i).Add(r.motor.At(i))
	t = t.AddScaled(r.cone.dir.At(i), r.cone.impulse[i]).AddScaled(r.limit.dir.At(i), r.limit.impulse[i])
	t = r.free.backward(i, t)
	x, y, z := &r.row[0], &r.row[1], &r.row[2]
	ang := x.axis.At(i).Scale(t.X).AddScaled(y.axis.At(i), t.Y).AddScaled(z.axis.At(i), t.Z)
	lin := r.base.At(i).Sub(x.coupling.At(i).Scale(t.X)).Sub(y.coupling.At(i).Scale(t.Y)).Sub(z.coupling.At(i).Scale(t.Z))
	if c.linear != 0 {
		lin, ang = ang, lin
	}
	moreLin, moreAng := lin.Sub(r.lin.At(i)), ang.Sub(r.ang.At(i))
	r.lin.Set(i, lin)
	r.ang.Set(i, ang)
	r.apply(i, a, b, moreLin, r.a.arm.At(i).Cross(moreLin).Add(moreAng), r.b.arm.At(i).Cross(moreLin).Add(moreAng))
}

// solveSpring solves the locks and the spring. Like the two functions after it,
// it takes the free rows' reduced rates and returns their new values.
func (c *call) solveSpring(r *rows, i int, rates geom.Vec3) geom.Vec3 {
	lock := c.rate * r.biasScale[i]
	scale, rate := choose(r.ball[i], r.springScale[i], c.scale), choose(r.ball[i], r.springRate[i], lock)
	scaleZ, rateZ := choose(r.rigid[i], c.scale, r.springScale[i]), choose(r.rigid[i], lock, r.springRate[i])
	excess := rates.Add(r.err.At(i).Mul(geom.Vec3{X: rate, Y: rate, Z: rateZ}))
	last := r.spring.At(i)
	next := last.Sub(excess.Mul(r.free.mass.At(i))).Mul(geom.Vec3{X: scale, Y: scale, Z: scaleZ})
	r.spring.Set(i, next)
	return rates.Add(next.Sub(last).Mul(r.invMass.At(i)))
}

func (r *rows) solveMotor(i int, rates geom.Vec3) geom.Vec3 {
	last := r.motor.At(i)
	next := last.Sub(rates.Sub(r.drive.At(i)).Mul(r.free.mass.At(i)))
	next.X, next.Y = keep(r.ball[i], next.X), keep(r.ball[i], next.Y)
	next = next.Scale(lanes.Min(r.maxImpulse[i]/r.motorImpulse(i, next), 1))
	r.motor.Set(i, next)
	return rates.Add(next.Sub(last).Mul(r.invMass.At(i)))
}

// motorImpulse returns the size of a motor's true impulse, less what the locks bear.
func (r *rows) motorImpulse(i int, reduced geom.Vec3) float32 {
	v := r.free.backward(i, reduced)
	v.X, v.Y = keep(r.ball[i], v.X), keep(r.ball[i], v.Y)
	return v.Len()
}

// solveStop lets the coordinate reach an end of its range in this substep but not
// pass it, and pushes it back softly if it is already outside. Far outside, where the speed of that is bounded,
// it does not give way.
func (c *call) solveStop(r *rows, i int, s *stop, rates geom.Vec3) geom.Vec3 {
	dir, last := s.dir.At(i), s.impulse[i]
	rate, back := rates.Dot(dir), c.rate*r.biasScale[i]
	slowest := lanes.Min(s.lower[i]*c.invH, s.lower[i]*back)
	fastest := lanes.Max(s.upper[i]*c.invH, s.upper[i]*back)
	up := lanes.Max(float32((slowest-rate)*s.mass[i])+last, 0)
	down := lanes.Min(float32((fastest-rate)*s.mass[i])+last, 0)
	next := up + down
	if lanes.Max(s.lower[i], -s.upper[i]) < c.overshoot {
		next = float32(next * c.scale)
	}
	s.impulse[i] = next
	return rates.AddScaled(dir.Mul(r.invMass.At(i)), next-last)
}
