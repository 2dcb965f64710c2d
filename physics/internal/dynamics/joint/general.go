package joint

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// A six-axis joint has no rows that are always locked, and a transmission (a gear, a rack or a pulley) does not push its
// bodies along the same line. Both are lists of scalar rows, each with a Jacobian of its own: six, or one.

// General is what such a joint has beyond a Joint. Few joints need it, so it is kept apart.
type General struct {
	rows [Axes]rowState // the locked ones first
	axes AxisDefs       // of a six-axis joint

	phaseA, phaseB float32 // of a carried gear or rack, in the last substep
}

// Generals holds them all. Slot 0 is for empty lanes, and stays zero.
type Generals struct {
	All   []General
	Slots []int32 // by the joints' numbers; where one is has no effect on any result
}

// Of returns a joint's, which is nil for the kinds that have none.
func (g *Generals) Of(id int32) *General {
	if g.Slots[id] == 0 {
		return nil
	}
	return &g.All[g.Slots[id]]
}

// rowState is one row, in the form that the kernels gather.
type rowState struct {
	// A six-axis joint's row is along lin or about ang, in the axes of the frame on A. A transmission's has the weights
	// lin = (A's turn, B's turn, B's travel) and ang = (A's rope, B's rope, 0).
	lin    geom.Vec3
	locked int32 // mask
	ang    geom.Vec3
	target float32

	min, max, speed, maxForce float32
	omega, damping            float32
	axis                      int32 // among the AxisDefs
	_                         float32

	spring, motor, limit float32 // forces in the last substep; a lock uses the spring's
	_                    float32
}

// Axes returns the axes of a six-axis joint. g may be nil.
func (g *General) Axes() AxisDefs {
	if g == nil {
		return AxisDefs{}
	}
	return g.axes
}

// Bake derives the rows from a joint that is new or has been tuned, and from its axes. Their forces are kept unless
// a lock has come or gone.
func (g *General) Bake(j *Joint, axes *AxisDefs) {
	was := g.rows
	g.axes, g.rows = *axes, [Axes]rowState{}
	if j.def.Kind == SixAxis {
		g.bakeAxes(j)
	} else {
		g.rows[0] = j.def.transmissionRow()
	}
	for n := range g.rows {
		if g.rows[n].locked != was[n].locked || g.rows[n].axis != was[n].axis {
			return
		}
	}
	for n := range g.rows {
		g.rows[n].spring, g.rows[n].motor, g.rows[n].limit = was[n].spring, was[n].motor, was[n].limit
	}
}

func (g *General) bakeAxes(j *Joint) {
	next := 0
	for _, locked := range [...]bool{true, false} {
		for n := range g.axes {
			if row := g.axes[n].row(); (row.locked != 0) == locked {
				unit := [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}[n%3]
				if row.axis = int32(n); n < firstAngle {
					row.lin = unit
				} else {
					row.ang = unit
				}
				g.rows[next], next = row, next+1
			}
		}
	}
	// The joint's own coordinate is the twist.
	s, twist := &j.settings, g.axes[twistAxis].row()
	s.min, s.max, s.target, s.rigid, s.maxForce = twist.min, twist.max, twist.target, twist.locked, 0
	s.setWindow(g.axes[twistAxis].Limited)
	for n := range g.rows {
		s.maxForce = lanes.Max(s.maxForce, g.rows[n].maxForce)
	}
}

func (a *AxisDef) row() rowState {
	row := rowState{
		min: -unbounded, max: unbounded, speed: a.Motor.Speed, maxForce: a.Motor.MaxForce,
		target: a.Spring.Target, omega: 2 * math.Pi * a.Spring.Hertz, damping: a.Spring.Damping,
	}
	if a.Limited {
		row.min, row.max = a.Limit.Min, a.Limit.Max
	}
	if row.min == row.max || !(a.Free || a.Limited || row.maxForce > 0 || row.omega > 0) {
		return rowState{min: -unbounded, max: unbounded, target: a.Limit.Min, locked: mask(true)}
	}
	return row
}

func (d *Def) transmissionRow() rowState {
	axis := AxisDef{Limited: d.Limited, Limit: d.Limit, Motor: d.Motor, Spring: d.Spring}
	if d.Kind == Pulley && !d.Limited && d.Motor.MaxForce == 0 && d.Spring.Hertz == 0 {
		axis.Limited, axis.Limit = true, Limit{-unbounded, d.Length} // a rope may go slack
	}
	row := axis.row()
	switch d.Kind {
	case Gear:
		row.lin = geom.Vec3{X: -d.Ratio, Y: 1}
	case Rack:
		row.lin = geom.Vec3{X: -d.Ratio, Z: 1}
	default:
		if row.ang = (geom.Vec3{X: 1, Y: d.Ratio}); row.locked == 0 {
			row.target += d.Length
		}
	}
	return row
}

// Coordinates returns a six-axis joint's travels and angles, given its two frames in world space.
func (j *Joint) Coordinates(a, b geom.Transform) (travel, angles geom.Vec3) {
	_, x, y, w := swingTwist(shortWay(a.Rot.Conj().Mul(b.Rot)))
	angles = rotationVector(geom.Quat{X: x, Y: y, W: w})
	angles.Z = j.Position(a, b)
	return a.Unapply(b.Pos), angles
}

// Shift moves what the joint holds in world coordinates.
func (j *Joint) Shift(by geom.Vec3) {
	if j.def.Kind == Pulley {
		j.def.OverA, j.def.OverB = j.def.OverA.Add(by), j.def.OverB.Add(by)
	}
}
