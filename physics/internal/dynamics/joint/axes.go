package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// axes is what a block of general joints has beside its rows, of which it uses the pivots and the frames.
type axes struct {
	slots        lanes.Int  // among the Generals
	applied      wrench     // the impulses that the velocities contain
	fromA, fromB lanes.Vec3 // from a pulley's wheels to the centres of mass, as the step began
	travelled    lanes.Float
	row          [Axes]axis
	carried      uint8 // the lanes that have a Reference
	_            [31]byte
}

// axis is one scalar row. Its Jacobian is reduced: it is orthogonal to the locks before it, in the metric of the masses.
type axis struct {
	jacobian, response wrench // response is M⁻¹·Jᵀ

	lin     lanes.Vec3 // these are as in rowState
	locked  lanes.Int
	ang     lanes.Vec3
	target  lanes.Float
	min     lanes.Float
	max     lanes.Float
	speed   lanes.Float
	most    lanes.Float // the motor's greatest impulse
	scale   lanes.Float // the spring's softness
	rate    lanes.Float
	impulse impulses

	err           lanes.Float // the coordinate, and once reduced its distance from the target
	lower, upper  lanes.Float // the ends of the range, from the present value
	invMass, mass lanes.Float
	drift         lanes.Float // what the turning of the arms adds to the rate
	part          lanes.Int   // that which a Forest solves
}

type impulses struct{ spring, motor, limit lanes.Float }

// wrench is a linear and an angular vector for each of the two bodies, about their centres of mass.
type wrench struct{ linA, angA, linB, angB lanes.Vec3 }

// twelve is one lane of a wrench.
type twelve struct{ a, b lanes.Row }

func (w *wrench) at(i int) twelve {
	return twelve{lanes.Row{Lin: w.linA.At(i), Ang: w.angA.At(i)}, lanes.Row{Lin: w.linB.At(i), Ang: w.angB.At(i)}}
}

func (w *wrench) set(i int, v twelve) {
	w.linA.Set(i, v.a.Lin)
	w.angA.Set(i, v.a.Ang)
	w.linB.Set(i, v.b.Lin)
	w.angB.Set(i, v.b.Ang)
}

func (v twelve) dot(u twelve) float32 {
	return v.a.Lin.Dot(u.a.Lin) + v.a.Ang.Dot(u.a.Ang) + v.b.Lin.Dot(u.b.Lin) + v.b.Ang.Dot(u.b.Ang)
}

func (v twelve) addScaled(u twelve, s float32) twelve {
	v.a.Lin, v.a.Ang = v.a.Lin.AddScaled(u.a.Lin, s), v.a.Ang.AddScaled(u.a.Ang, s)
	v.b.Lin, v.b.Ang = v.b.Lin.AddScaled(u.b.Lin, s), v.b.Ang.AddScaled(u.b.Ang, s)
	return v
}

// loadAxesGo follows load. Like the other kernels of general joints, it works on one block.
func (c *call) loadAxesGo() {
	l, x := &c.lanes[0], c.axes
	for i := range lanes.Width {
		x.applied.set(i, twelve{})
		d := &c.joints[l.Item[i]].def
		x.fromA.Set(i, c.states[l.BodyA[i]].Center.Sub(d.OverA))
		x.fromB.Set(i, c.states[l.BodyB[i]].Center.Sub(d.OverB))
		for n := range c.count {
			s, r := &c.generals[x.slots[i]].rows[n], &x.row[n]
			r.lin.Set(i, s.lin)
			r.ang.Set(i, s.ang)
			r.locked[i], r.target[i], r.min[i], r.max[i], r.speed[i], r.most[i] = s.locked, s.target, s.min, s.max, s.speed, s.maxForce*c.h
			soft := body.Soften(s.omega, s.damping, c.h)
			r.scale[i], r.rate[i] = soft.Scale, soft.BiasRate()
			r.impulse.spring[i], r.impulse.motor[i], r.impulse.limit[i] = s.spring*c.inherit, s.motor*c.inherit, s.limit*c.inherit
		}
	}
}

// inWorld returns a vector that is given in the axes of the frame on A.
func (r *rows) inWorld(i int, v geom.Vec3) geom.Vec3 {
	return r.row[0].axis.At(i).Scale(v.X).AddScaled(r.row[1].axis.At(i), v.Y).AddScaled(r.row[2].axis.At(i), v.Z)
}

// spanAxesGo follows measure, and finds the Jacobians and coordinates of a six-axis joint. Its angles are the twist
// and the two components of the swing's rotation vector θ·c:
//
//	d(θ·cx)/dt = (x − cy·bend)·ω, d(θ·cy)/dt = (y + cx·bend)·ω
func (c *call) spanAxesGo() {
	r := &c.rows[0]
	for i := range lanes.Width {
		gap, about, swing := r.gap.At(i), r.cone.dir.At(i), 0-r.cone.upper[i]
		travel := vec(gap.Dot(r.row[0].axis.At(i)), gap.Dot(r.row[1].axis.At(i)), gap.Dot(r.row[2].axis.At(i)))
		angles, bend := vec(about.X*swing, about.Y*swing, r.position[i]), r.bend(i, swing, 1)
		for n := range c.axes.row {
			x := &c.axes.row[n]
			u, v := x.lin.At(i), x.ang.At(i)
			x.err[i] = u.Dot(travel) + v.Dot(angles)
			local := vec(v.X, v.Y, 0).AddScaled(r.limit.dir.At(i), v.Z).AddScaled(bend, float32(about.X*v.Y)-float32(about.Y*v.X))
			lin, ang := r.inWorld(i, u), r.inWorld(i, local)
			x.jacobian.set(i, twelve{
				lanes.Row{Lin: lin.Neg(), Ang: r.a.arm.At(i).Cross(lin).Add(ang).Neg()},
				lanes.Row{Lin: lin, Ang: r.b.arm.At(i).Cross(lin).Add(ang)},
			})
		}
	}
}

// spanTransmissionGo is spanAxesGo for a transmission. With z the axes of the frames and d the directions of the ropes:
//
//	gear: Ċ = ωB·zB − ratio·ωA·zA; rack: Ċ = vB·zB − ratio·ωA·zA; pulley: Ċ = vA·dA + ratio·vB·dB
func (c *call) spanTransmissionGo() {
	l, r, x := &c.lanes[0], &c.rows[0], &c.axes.row[0]
	for i := range lanes.Width {
		rope := func(from *lanes.Vec3, row int32, s *side, weight float32) (pull geom.Vec3, length float32) {
			d := c.motions[row].Delta.Lin.Add(from.At(i)).Add(s.arm.At(i))
			length = lanes.Max(d.Len(), constants.small)
			return d.Scale(weight / length), float32(length * weight)
		}
		u, v := x.lin.At(i), x.ang.At(i)
		linA, ofA := rope(&c.axes.fromA, l.RowA[i], &r.a, v.X)
		linB, ofB := rope(&c.axes.fromB, l.RowB[i], &r.b, v.Y)
		axisB := r.inWorld(i, r.turn.At(i).Rotate(geom.Vec3{Z: 1}))
		linB = linB.AddScaled(axisB, u.Z)
		x.jacobian.set(i, twelve{
			lanes.Row{Lin: linA, Ang: r.a.arm.At(i).Cross(linA).AddScaled(r.row[2].axis.At(i), u.X)},
			lanes.Row{Lin: linB, Ang: r.b.arm.At(i).Cross(linB).AddScaled(axisB, u.Y)},
		})
		if v.X > 0 {
			r.position[i] = ofA + ofB
		}
		x.err[i] = r.position[i]
	}
}

// trackGo adds to a transmission's coordinate how far its bodies have moved it since the last call. Wheels turn without end,
// so their angles could not tell. While warm starting it only notes where they are.
func (c *call) trackGo() {
	l, r, x := &c.lanes[0], &c.rows[0], c.axes
	for i := range lanes.Width {
		travelled := x.row[0].jacobian.at(i).dot(twelve{c.motions[l.RowA[i]].Delta, c.motions[l.RowB[i]].Delta})
		if c.warmStart == 0 {
			r.position[i] += travelled - x.travelled[i]
		}
		x.travelled[i] = travelled
	}
}

// respond returns what an impulse does to the side's velocity, for a share of its mass, and a bound on their product.
func (s *side) respond(i int, impulse lanes.Row) (change lanes.Row, bound float32) {
	shares, mass := s.shares(i), s.mass.At(i)
	bound = float32(impulse.Lin.LenSq()*(mass.X+mass.Y+mass.Z)) + float32(impulse.Ang.LenSq()*s.inertia.trace(i))
	return lanes.Row{Lin: impulse.Lin.Mul(mass).Scale(shares), Ang: s.inertia.mul(i, impulse.Ang).Scale(shares)}, bound
}

// reduceAxesGo eliminates the locks from the rows after them, by Gram-Schmidt, and finds the masses.
func (c *call) reduceAxesGo() {
	r := &c.rows[0]
	for i := range lanes.Width {
		for n := range c.count {
			x := &c.axes.row[n]
			jacobian, at := x.jacobian.at(i), x.err[i]
			ofA, boundA := r.a.respond(i, jacobian.a)
			ofB, boundB := r.b.respond(i, jacobian.b)
			response, floor := twelve{ofA, ofB}, float32((boundA+boundB)*constants.small)+constants.tiny
			for m := range n {
				lock := &c.axes.row[m]
				by := -keep(lock.locked[i], jacobian.dot(lock.response.at(i))*lock.mass[i])
				jacobian, response = jacobian.addScaled(lock.jacobian.at(i), by), response.addScaled(lock.response.at(i), by)
				at += float32(by * lock.err[i])
			}
			x.jacobian.set(i, jacobian)
			x.response.set(i, response)
			x.invMass[i] = jacobian.dot(response)
			x.mass[i], x.drift[i] = invert(x.invMass[i], floor, floor), jacobian.b.Lin.Dot(r.centripetal.At(i))
			x.err[i], x.lower[i], x.upper[i] = at-x.target[i], lanes.Min(x.min[i]-at, c.overshoot), lanes.Max(x.max[i]-at, -c.overshoot)
		}
		r.angSum.Set(i, r.ang.At(i).Add(r.angSum.At(i)))
	}
}

// solveAxesGo makes one pass over the rows in turn, each as solveRowsGo does over a free row.
func (c *call) solveAxesGo() {
	l := &c.lanes[0]
	for i := range lanes.Width {
		a, b := &c.motions[l.RowA[i]].Vel, &c.motions[l.RowB[i]].Vel
		if c.moved != 0 {
			c.applyAxes(i, a, b)
		}
		if c.warmStart != 0 {
			continue
		}
		vel := twelve{*a, *b}
		for n := range c.count {
			x := &c.axes.row[n]
			vel = vel.addScaled(x.response.at(i), c.solveAxis(x, i, x.jacobian.at(i).dot(vel)+x.drift[i]))
		}
		c.applyAxes(i, a, b)
	}
}

// solveAxis returns the change in a row's impulses.
func (c *call) solveAxis(x *axis, i int, rate float32) (sum float32) {
	set := func(impulse *lanes.Float, next float32) {
		change := next - impulse[i]
		impulse[i], sum, rate = next, sum+change, rate+float32(change*x.invMass[i])
	}
	mass, back := x.mass[i], float32(c.rate*c.rows[0].biasScale[i])
	excess := rate + float32(x.err[i]*choose(x.locked[i], back, x.rate[i]))
	set(&x.impulse.spring, float32((x.impulse.spring[i]-float32(excess*mass))*choose(x.locked[i], c.scale, x.scale[i])))

	motor := x.impulse.motor[i] - float32((rate-x.drive(i, c.invH))*mass)
	set(&x.impulse.motor, lanes.Max(lanes.Min(motor, x.most[i]), -x.most[i]))

	slowest, fastest := lanes.Min(x.lower[i]*c.invH, x.lower[i]*back), lanes.Max(x.upper[i]*c.invH, x.upper[i]*back)
	last := x.impulse.limit[i]
	next := lanes.Max(float32((slowest-rate)*mass)+last, 0) + lanes.Min(float32((fastest-rate)*mass)+last, 0)
	if lanes.Max(x.lower[i], -x.upper[i]) < c.overshoot {
		next = float32(next * c.scale)
	}
	set(&x.impulse.limit, next)
	return sum
}

// drive returns the motor's speed, or the nearest that stays in range.
func (x *axis) drive(i int, invH float32) float32 {
	return lanes.Min(lanes.Max(x.speed[i], lanes.Min(x.lower[i]*invH, 0)), lanes.Max(x.upper[i]*invH, 0))
}

// applyAxes sums the rows' impulses, and applies what the velocities lack of the sum.
func (c *call) applyAxes(i int, a, b *lanes.Row) {
	var sum twelve
	for n := range c.count {
		x := &c.axes.row[n]
		sum = sum.addScaled(x.jacobian.at(i), x.impulse.spring[i]+x.impulse.motor[i]+x.impulse.limit[i])
	}
	r, was := &c.rows[0], c.axes.applied.at(i)
	c.axes.applied.set(i, sum)
	a.Lin, a.Ang = a.Lin.Add(sum.a.Lin.Sub(was.a.Lin).Mul(r.a.mass.At(i))), a.Ang.Add(r.a.inertia.mul(i, sum.a.Ang.Sub(was.a.Ang)))
	b.Lin, b.Ang = b.Lin.Add(sum.b.Lin.Sub(was.b.Lin).Mul(r.b.mass.At(i))), b.Ang.Add(r.b.inertia.mul(i, sum.b.Ang.Sub(was.b.Ang)))
	r.lin.Set(i, sum.b.Lin)
	r.ang.Set(i, sum.b.Ang.Sub(r.b.arm.At(i).Cross(sum.b.Lin)))
}

// store keeps the rows' forces for the next step.
func (x *axes) store(env *body.Env, generals []General, l *body.Lanes, count int) {
	for i, slot := range x.slots[:l.Count] {
		for n := range count {
			s, r := &generals[slot].rows[n], &x.row[n]
			s.spring, s.motor, s.limit = r.impulse.spring[i]*env.InvH, r.impulse.motor[i]*env.InvH, r.impulse.limit[i]*env.InvH
			if !vec(s.spring, s.motor, s.limit).IsFinite() {
				s.spring, s.motor, s.limit = 0, 0, 0
			}
			if 2*lanes.Abs(r.drive(i, env.InvH)) > lanes.Abs(s.speed) && lanes.Abs(s.motor) < s.maxForce*0.99 {
				keepAwake(&env.States[l.BodyA[i]])
				keepAwake(&env.States[l.BodyB[i]])
			}
		}
	}
}
