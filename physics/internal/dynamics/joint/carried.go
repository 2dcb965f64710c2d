package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Gears on a moving carrier turn by their ratio relative to that, and not to the world. The carrier need not be in the
// constraint: the two bodies alone give a direction that is fixed in it, against which each wheel's angle is measured. So the
// row keeps momentum, and its reaction reaches the carrier through the bearings. Only the measuring is scalar.

// Reference is that direction. Snapshots store these values.
type Reference uint8

const (
	inWorld   Reference = iota // the joint is not carried
	pivotLine                  // from pivot to pivot, for axles that are nearly parallel
	otherZ                     // the other body's z axis
	otherX                     // a rack's x axis, if it travels nearly along its pinion's axle
)

// parallel is the cosine above which two axes are too nearly parallel for one to mark turns about the other.
const parallel = 0.95

// Carry chooses the Reference of a gear or a rack, given its frames in world space. Gears on one axis have none.
func (d *Def) Carry(a, b geom.Transform) (ok bool) {
	const leastOffset, leastSine = 1e-3, 0.01
	za, zb, gap := zOf(a.Rot), zOf(b.Rot), b.Pos.Sub(a.Pos)
	switch {
	case lanes.Abs(za.Dot(zb)) < parallel:
		d.Reference = otherZ
	case d.Kind == Rack:
		d.Reference = otherX
	default:
		d.Reference = pivotLine
		return min(za.Cross(gap).Len(), zb.Cross(gap).Len()) > max(leastOffset, leastSine*gap.Len())
	}
	return true
}

// IsCarried reports whether the joint has a Reference.
func (d *Def) IsCarried() bool { return d.Reference != inWorld }

func zOf(q geom.Quat) geom.Vec3 { return q.Rotate(geom.Vec3{Z: 1}) }

// direction returns the reference for a wheel, given the other body's frame and the way to its pivot.
func (r Reference) direction(other geom.Quat, gap geom.Vec3) geom.Vec3 {
	switch r {
	case otherZ:
		return zOf(other)
	case otherX:
		return other.Rotate(geom.Vec3{X: 1})
	}
	return gap
}

// phases returns A's angle and B's angle or travel on their carrier, given their frames and the way from A's pivot to B's.
func (d *Def) phases(a, b geom.Quat, gap geom.Vec3) (ofA, ofB float32) {
	angle := func(own, other geom.Quat, gap geom.Vec3) float32 {
		r := own.Unrotate(d.Reference.direction(other, gap))
		return -geom.Atan2(r.Y, r.X)
	}
	if d.Kind == Rack {
		return angle(a, b, gap), gap.Dot(zOf(b))
	}
	return angle(a, b, gap), angle(b, a, gap.Neg())
}

// turnRate returns the Jacobian, about the pivots, of the angle of the wheel on side a. With z its axle and r the reference:
//
//	α̇ = −(z×r)·(ṙ − ω×r)/|z×r|²
func (r Reference) turnRate(own, other geom.Quat, gap geom.Vec3) twelve {
	direction := r.direction(other, gap)
	across := zOf(own).Cross(direction)
	across = across.Scale(1 / lanes.Max(across.LenSq(), constants.small))
	about := direction.Cross(across)
	if r == pivotLine {
		return twelve{lanes.Row{Lin: across, Ang: about}, lanes.Row{Lin: across.Neg()}}
	}
	return twelve{lanes.Row{Ang: about}, lanes.Row{Ang: about.Neg()}}
}

// slipRate returns the Jacobian, about the pivots, of B's phase less Ratio times A's.
func (d *Def) slipRate(a, b geom.Quat, gap geom.Vec3) (ofB twelve) {
	if z := zOf(b); d.Kind == Rack {
		ofB = twelve{lanes.Row{Lin: z.Neg()}, lanes.Row{Lin: z, Ang: z.Cross(gap)}}
	} else {
		ofB = d.Reference.turnRate(b, a, gap.Neg())
		ofB.a, ofB.b = ofB.b, ofB.a
	}
	return ofB.addScaled(d.Reference.turnRate(a, b, gap), -d.Ratio)
}

// CarriedSpeed returns the rate of a carried joint's slip, given its frames in world space and their velocities.
func (d *Def) CarriedSpeed(a, b geom.Transform, velA, velB lanes.Row) float32 {
	return d.slipRate(a.Rot, b.Rot, b.Pos.Sub(a.Pos)).dot(twelve{velA, velB})
}

// Engage notes the phases of a new joint, from which its slip is counted.
func (g *General) Engage(d *Def, a, b geom.Transform) {
	if d.IsCarried() {
		g.phaseA, g.phaseB = d.phases(a.Rot, b.Rot, b.Pos.Sub(a.Pos))
	}
}

// findCarried follows loadAxes.
func (c *call) findCarried() {
	l := &c.lanes[0]
	c.axes.carried = 0
	for i, item := range l.Item[:l.Count] {
		if c.joints[item].def.IsCarried() {
			c.axes.carried |= 1 << i
		}
	}
}

// framesNow returns the rotations of a lane's frames.
func (c *call) framesNow(i int) (a, b geom.Quat) {
	l, r := &c.lanes[0], &c.rows[0]
	return turnBy(c.motions[l.RowA[i]].Delta.Ang).Mul(r.frameA.At(i)), turnBy(c.motions[l.RowB[i]].Delta.Ang).Mul(r.frameB.At(i))
}

// spanCarried follows spanTransmission, and replaces the Jacobians of the carried lanes.
func (c *call) spanCarried() {
	l, r := &c.lanes[0], &c.rows[0]
	for i := 0; c.axes.carried>>i != 0; i++ {
		if c.axes.carried>>i&1 != 0 {
			a, b := c.framesNow(i)
			j := c.joints[l.Item[i]].def.slipRate(a, b, r.gap.At(i))
			j.a.Ang, j.b.Ang = j.a.Ang.Add(r.a.arm.At(i).Cross(j.a.Lin)), j.b.Ang.Add(r.b.arm.At(i).Cross(j.b.Lin))
			c.axes.row[0].jacobian.set(i, j)
		}
	}
}

// trackSlip is track, but a carried lane slips by the change of its phases, since its Jacobian turns during the step.
func (c *call) trackSlip() {
	l, r := &c.lanes[0], &c.rows[0]
	before := r.position
	c.track()
	for i := 0; c.axes.carried>>i != 0; i++ {
		if c.axes.carried>>i&1 == 0 {
			continue
		}
		d, g, ofA, ofB := &c.joints[l.Item[i]].def, &c.generals[c.axes.slots[i]], &c.motions[l.RowA[i]], &c.motions[l.RowB[i]]
		// An angle is known only up to whole turns, so its change is taken nearest to what the spin gave.
		turned := func(change float32, frame geom.Quat, spin geom.Vec3) float32 {
			turns := float32((change-float32(spin.Dot(zOf(frame))*c.h))/constants.turn) + constants.round
			return change - float32((turns-constants.round)*constants.turn)
		}
		a, b := c.framesNow(i)
		_, _, gap := r.armsAt(i, &ofA.Delta, &ofB.Delta)
		phaseA, phaseB := d.phases(a, b, gap)
		slip := phaseB - g.phaseB
		if d.Kind == Gear {
			slip = turned(slip, b, ofB.Vel.Ang)
		}
		if slip -= float32(turned(phaseA-g.phaseA, a, ofA.Vel.Ang) * d.Ratio); slip-slip == 0 {
			r.position[i], g.phaseA, g.phaseB = before[i]+slip, phaseA, phaseB
		}
	}
}
