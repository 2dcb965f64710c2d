package joint

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/tree"
	"github.com/slate/slate/physics/internal/tolerance"
)

// This file puts a block of six-axis joints in the terms of package tree. Each axis is one row there,
// for the first of its parts that acts.

const (
	noPart = iota
	lockPart
	motorPart
	limitPart
	springPart
)

func (x *axis) end(i int) float32 { return endOf(x.impulse.limit[i], x.lower[i], x.upper[i]) }

// firstPart returns the first part, from the given one on, that acts.
func (x *axis) firstPart(i int, from int32) int32 {
	switch {
	case !(x.mass[i] > 0):
		return noPart
	case x.locked[i] != 0:
		return lockPart
	case from <= motorPart && lanes.Abs(x.impulse.motor[i]) < x.most[i]*holdingShare:
		return motorPart
	case from <= limitPart && x.end(i) != 0:
		return limitPart
	case x.scale[i] > 0:
		return springPart
	}
	return noPart
}

// guess takes the parts from the last pass's impulses, and reports whether they changed.
func (a *axes) guess() (changed bool) {
	for n := range a.row {
		x := &a.row[n]
		was := x.part
		for i := range lanes.Width {
			x.part[i] = x.firstPart(i, lockPart)
		}
		changed = changed || x.part != was
	}
	return changed
}

func (x *axis) springCompliance(i int) float32 { return float32(x.invMass[i] * (1/x.scale[i] - 1)) }

func (a *axes) treeRows(out []tree.Row, r *rows, childIsA uint8) {
	for n := range a.row {
		x, row := &a.row[n], &out[n]
		for i := range lanes.Width {
			var j twelve
			if x.part[i] != noPart {
				j = x.jacobian.at(i)
			}
			_, boundA := r.a.respond(i, j.a)
			_, boundB := r.b.respond(i, j.b)
			if row.Compliance[i] = float32((boundA + boundB) * tolerance.ExactRounding); x.part[i] == springPart {
				row.Compliance[i] += x.springCompliance(i)
			}
			if childIsA>>i&1 != 0 {
				j.a, j.b = j.b, j.a
			}
			row.Parent.Lin.Set(i, j.a.Lin)
			row.Parent.Ang.Set(i, j.a.Ang)
			row.Child.Lin.Set(i, j.b.Lin)
			row.Child.Ang.Set(i, j.b.Ang)
		}
	}
}

func (a *axes) aim(out []tree.Row, rate, invH float32) {
	for n := range a.row {
		x, row := &a.row[n], &out[n]
		for i := range lanes.Width {
			var wanted float32
			switch x.part[i] {
			case lockPart:
				wanted = lockTarget(x.err[i], x.impulse.spring[i], row.Compliance[i], rate)
			case motorPart:
				wanted = x.drive(i, invH)
			case limitPart:
				wanted = stopTarget(x.end(i), x.lower[i], x.upper[i], rate, invH)
			case springPart:
				wanted = -(float32(x.err[i]*x.rate[i]) + float32(x.impulse.spring[i]*x.springCompliance(i)))
			}
			row.Target[i] = wanted - x.drift[i]
		}
	}
}

// release is as for rows.
func (a *axes) release(solved []tree.Row) (released bool) {
	for n := range a.row {
		x := &a.row[n]
		for i, change := range solved[n].Change {
			if motor := x.impulse.motor[i] + change; x.part[i] == motorPart && lanes.Abs(motor) > x.most[i] {
				x.impulse.motor[i] = lanes.Max(lanes.Min(motor, x.most[i]), -x.most[i])
				x.part[i], released = x.firstPart(i, limitPart), true
			} else if x.part[i] == limitPart && (x.impulse.limit[i]+change)*x.end(i) < 0 {
				x.impulse.limit[i], x.part[i], released = 0, x.firstPart(i, springPart), true
			}
		}
	}
	return released
}

func (a *axes) commit(solved []tree.Row) {
	for n := range a.row {
		x := &a.row[n]
		for i, change := range solved[n].Change {
			switch x.part[i] {
			case lockPart, springPart:
				x.impulse.spring[i] += change
			case motorPart:
				x.impulse.motor[i] += change
			case limitPart:
				x.impulse.limit[i] += change
			}
		}
	}
}

// strain is as for a Batch.
func (a *axes) strain(i int) (greatest float32) {
	for n := range a.row {
		x := &a.row[n]
		greatest = lanes.Max(rateOf(keep(x.locked[i], x.impulse.spring[i])+x.impulse.motor[i]+x.impulse.limit[i], x.mass[i]), greatest)
	}
	return greatest
}

// isStiff reports whether every angle is locked or has a motor that can change its rate by more than strong.
func (a *axes) isStiff(i int, strong float32) bool {
	for n := range a.row {
		if x := &a.row[n]; x.ang.At(i).LenSq() > 0 && x.locked[i] == 0 && !(x.most[i]*x.invMass[i] > strong) {
			return false
		}
	}
	return true
}
