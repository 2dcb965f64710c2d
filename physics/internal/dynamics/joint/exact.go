package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/tree"
	"github.com/slate/slate/physics/internal/tolerance"
)

// This file puts a block of joints in the terms of package tree. The rows are the joint's own: the base
// rows, the reduced free rows, and the stops.

// The rows after the base ones.
const (
	rowX = iota
	rowY
	rowZ
	rowCone
	rowLimit
	extraRows
)

var mostRows = [Classes]int{classPoint: 3, classTurn: 3 + extraRows, classSlide: 3 + extraRows, classRod: 3 + extraRows, classAxes: Axes, Transmission: 1}

// A motor that uses less than holdingShare of its greatest impulse keeps its speed.
const holdingShare = 0.999999

// active says which rows of a block are solved exactly.
type active struct {
	lanes struct {
		row     [extraRows]uint8
		holding uint8 // the motor keeps its speed, and so takes the place of the spring and the stops
	}
	slot [extraRows]uint8 // where each row is among the block's; 0 if it is not
}

func vec(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func component(v *lanes.Vec3, n int) *lanes.Float { return [...]*lanes.Float{&v.X, &v.Y, &v.Z}[n] }

func (r *rows) stop(n int) *stop { return [...]*stop{&r.cone, &r.limit}[n-rowCone] }

// end returns 1 for a stop that pushes or touches at its lower end, −1 for its upper, and otherwise 0.
func (s *stop) end(i int) float32 { return endOf(s.impulse[i], s.lower[i], s.upper[i]) }

func endOf(impulse, lower, upper float32) float32 {
	switch {
	case impulse > 0, impulse == 0 && lower > -tolerance.JointSag:
		return 1
	case impulse < 0, upper < tolerance.JointSag:
		return -1
	}
	return 0
}

// locked reports whether a free row is a lock.
func (r *rows) locked(i, n int) bool {
	return n == rowZ && r.rigid[i] != 0 || n != rowZ && r.ball[i] == 0
}

func (a *active) has(i, n int) bool { return a.lanes.row[n]>>i&1 != 0 }
func (a *active) holds(i int) bool  { return a.lanes.holding>>i&1 != 0 }

func (a *active) guess(r *rows) {
	a.lanes.holding = 0
	for i := range lanes.Width {
		if r.maxImpulse[i] > 0 && r.motorImpulse(i, r.motor.At(i)) < r.maxImpulse[i]*holdingShare {
			a.lanes.holding |= 1 << i
		}
		a.choose(r, i)
	}
}

// choose sets lane i's rows, given whether its motor holds.
func (a *active) choose(r *rows, i int) {
	for n := range extraRows {
		var on bool
		if n < rowCone {
			on = component(&r.free.mass, n)[i] > 0 && (r.locked(i, n) || a.holds(i) || r.springScale[i] > 0)
		} else {
			on = !a.holds(i) && r.stop(n).end(i) != 0 && r.stop(n).mass[i] > 0
		}
		if a.lanes.row[n] &^= 1 << i; on {
			a.lanes.row[n] |= 1 << i
		}
	}
}

// rounding returns the size of the rounding error in a row's response, over the squares of its linear and angular parts.
func (p *pivots) rounding(i int) (lin, ang float32) {
	a, b := &p.a, &p.b
	ofA, ofB := a.inertia.trace(i), b.inertia.trace(i)
	lin = a.mass.X[i] + a.mass.Y[i] + a.mass.Z[i] + float32(ofA*a.arm.At(i).LenSq())
	lin += b.mass.X[i] + b.mass.Y[i] + b.mass.Z[i] + float32(ofB*b.arm.At(i).LenSq())
	return lin * tolerance.ExactRounding, (ofA + ofB) * tolerance.ExactRounding
}

// setRow writes the Jacobian of a row that gives B the impulses lin and ang.
func (p *pivots) setRow(out *tree.Row, i int, childIsA uint8, lin, ang geom.Vec3) {
	a, b := &out.Parent, &out.Child
	if childIsA>>i&1 != 0 {
		a, b = b, a
	}
	a.Lin.Set(i, lin.Neg())
	a.Ang.Set(i, p.a.arm.At(i).Cross(lin).Add(ang).Neg())
	b.Lin.Set(i, lin)
	b.Ang.Set(i, p.b.arm.At(i).Cross(lin).Add(ang))
}

// baseRows writes the three rows along the world's axes, or about them.
func (p *pivots) baseRows(out []tree.Row, childIsA uint8, angular bool) {
	x, y, z := &out[0], &out[1], &out[2]
	for _, row := range [...]*tree.Row{x, y, z} {
		row.Parent, row.Child = tree.Spatial{}, tree.Spatial{}
	}
	for i := range lanes.Width {
		parent, child, sign := &p.a.arm, &p.b.arm, float32(1)
		if childIsA>>i&1 != 0 {
			parent, child, sign = child, parent, -1
		}
		rounding, ofAng := p.rounding(i)
		if angular {
			rounding = ofAng
			x.Parent.Ang.X[i], y.Parent.Ang.Y[i], z.Parent.Ang.Z[i] = -sign, -sign, -sign
			x.Child.Ang.X[i], y.Child.Ang.Y[i], z.Child.Ang.Z[i] = sign, sign, sign
		} else {
			setPull(&x.Parent, &y.Parent, &z.Parent, i, parent.At(i), -sign)
			setPull(&x.Child, &y.Child, &z.Child, i, child.At(i), sign)
		}
		mass := &p.factor.mass
		x.Compliance[i], y.Compliance[i], z.Compliance[i] = keep(mask(mass.X[i] > 0), rounding), keep(mask(mass.Y[i] > 0), rounding), keep(mask(mass.Z[i] > 0), rounding)
	}
}

// setPull writes what is not zero in the impulses of sign along each axis, at an arm.
func setPull(x, y, z *tree.Spatial, i int, arm geom.Vec3, sign float32) {
	arm = arm.Scale(sign)
	x.Lin.X[i], x.Ang.Y[i], x.Ang.Z[i] = sign, arm.Z, -arm.Y
	y.Lin.Y[i], y.Ang.Z[i], y.Ang.X[i] = sign, arm.X, -arm.Z
	z.Lin.Z[i], z.Ang.X[i], z.Ang.Y[i] = sign, arm.Y, -arm.X
}

// aimBase sets the targets of the base rows, which hold impulse.
func (p *pivots) aimBase(out []tree.Row, impulse *lanes.Vec3, rate float32) {
	for n := range 3 {
		gap, centripetal, held, row := component(&p.gap, n), component(&p.centripetal, n), component(impulse, n), &out[n]
		for i := range lanes.Width {
			row.Target[i] = lockTarget(gap[i], held[i], row.Compliance[i], rate) - centripetal[i]
		}
	}
}

// lockTarget returns the rate that closes an error. While it does so the row is as soft as its compliance,
// which bounds the forces of rows that contradict each other.
func lockTarget(err, impulse, compliance, rate float32) float32 {
	if rate == 0 {
		return 0
	}
	return -(float32(err*rate) + float32(impulse*compliance))
}

// stopTarget returns the rate that reaches one end of a range, or goes back to it.
func stopTarget(end, lower, upper, rate, invH float32) float32 {
	if end > 0 {
		return lanes.Min(lower*invH, lower*rate)
	}
	return lanes.Max(upper*invH, upper*rate)
}

// direction returns the impulses on B of a unit along one of the rows after the base ones.
func (r *rows) direction(i, n, class int) (lin, ang geom.Vec3) {
	t := [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}, r.cone.dir.At(i), r.limit.dir.At(i)}[n]
	t = r.free.backward(i, t)
	x, y, z := &r.row[0], &r.row[1], &r.row[2]
	ang = x.axis.At(i).Scale(t.X).AddScaled(y.axis.At(i), t.Y).AddScaled(z.axis.At(i), t.Z)
	lin = x.coupling.At(i).Scale(t.X).AddScaled(y.coupling.At(i), t.Y).AddScaled(z.coupling.At(i), t.Z).Neg()
	if class != classTurn {
		return ang, lin
	}
	return lin, ang
}

// treeRows writes the block's rows, and returns their number.
func (r *rows) treeRows(out []tree.Row, a *active, childIsA uint8, class int) int {
	r.baseRows(out, childIsA, class == classSlide)
	count := 3
	for n := range extraRows {
		if a.slot[n] = 0; a.lanes.row[n] == 0 {
			continue
		}
		row := &out[count]
		a.slot[n], count = uint8(count), count+1
		row.Parent, row.Child, row.Compliance = tree.Spatial{}, tree.Spatial{}, lanes.Float{}
		for i := range lanes.Width {
			if !a.has(i, n) {
				continue
			}
			lin, ang := r.direction(i, n, class)
			ofLin, ofAng := r.rounding(i)
			r.setRow(row, i, childIsA, lin, ang)
			row.Compliance[i] = float32(lin.LenSq()*ofLin) + float32(ang.LenSq()*ofAng)
			if n < rowCone && !r.locked(i, n) && !a.holds(i) {
				row.Compliance[i] += r.springCompliance(i, n)
			}
		}
	}
	return count
}

func (r *rows) springCompliance(i, n int) float32 {
	return float32(component(&r.invMass, n)[i] * (1/r.springScale[i] - 1))
}

func (r *rows) aim(out []tree.Row, a *active, class int, rate, invH float32) {
	r.aimBase(out, &r.base, rate)
	for n, slot := range a.slot {
		if slot == 0 {
			continue
		}
		row := &out[slot]
		for i := range lanes.Width {
			if row.Target[i] = 0; a.has(i, n) {
				lin, _ := r.direction(i, n, class)
				row.Target[i] = r.wanted(i, n, a, row.Compliance[i], rate, invH) - lin.Dot(r.centripetal.At(i))
			}
		}
	}
}

// wanted returns the reduced rate that an active row asks for.
func (r *rows) wanted(i, n int, a *active, compliance, rate, invH float32) float32 {
	if n >= rowCone {
		s := r.stop(n)
		return stopTarget(s.end(i), s.lower[i], s.upper[i], rate, invH)
	}
	err, impulse := component(&r.err, n)[i], component(&r.spring, n)[i]
	switch {
	case r.locked(i, n):
		return lockTarget(err, impulse, compliance, rate)
	case a.holds(i):
		return component(&r.drive, n)[i]
	}
	return -(float32(err*r.springRate[i]) + float32(impulse*r.springCompliance(i, n)))
}

// linearChange returns the solved change in the linear impulse on B.
func linearChange(solved []tree.Row, i int, childIsA bool) (sum geom.Vec3) {
	for n := range solved {
		if row := &solved[n]; childIsA {
			sum = sum.AddScaled(row.Parent.Lin.At(i), row.Change[i])
		} else {
			sum = sum.AddScaled(row.Child.Lin.At(i), row.Change[i])
		}
	}
	return sum
}

// change returns what was solved for one of the rows after the base ones.
func (a *active) change(solved []tree.Row, i, n int) float32 {
	if !a.has(i, n) {
		return 0
	}
	return solved[a.slot[n]].Change[i]
}

// nextMotor returns the motor's impulse with the solved changes.
func (r *rows) nextMotor(solved []tree.Row, a *active, i int) geom.Vec3 {
	return r.motor.At(i).Add(vec(keep(r.ball[i], a.change(solved, i, rowX)), keep(r.ball[i], a.change(solved, i, rowY)), a.change(solved, i, rowZ)))
}

// release sets the motors and stops that would pass their bounds to the nearest impulse
// that they may have, and leaves out their rows. It reports whether there were any.
func (r *rows) release(solved []tree.Row, a *active) (released bool) {
	for i := range lanes.Width {
		if a.holds(i) {
			next := r.nextMotor(solved, a, i)
			if share := r.maxImpulse[i] / r.motorImpulse(i, next); share < 1 {
				r.motor.Set(i, next.Scale(share))
				a.lanes.holding, released = a.lanes.holding&^(1<<i), true
				a.choose(r, i)
			}
			continue
		}
		for n := rowCone; n < extraRows; n++ {
			s := r.stop(n)
			if a.has(i, n) && (s.impulse[i]+a.change(solved, i, n))*s.end(i) < 0 {
				s.impulse[i], a.lanes.row[n], released = 0, a.lanes.row[n]&^(1<<i), true
			}
		}
	}
	return released
}

func (r *rows) commit(a *active, solved []tree.Row) {
	for i := range lanes.Width {
		r.base.Set(i, r.base.At(i).Add(vec(solved[0].Change[i], solved[1].Change[i], solved[2].Change[i])))
		if a.holds(i) {
			r.motor.Set(i, r.nextMotor(solved, a, i))
		}
		for n := range extraRows {
			if n >= rowCone {
				r.stop(n).impulse[i] += a.change(solved, i, n)
			} else if r.locked(i, n) || !a.holds(i) {
				component(&r.spring, n)[i] += a.change(solved, i, n)
			}
		}
	}
}
