package state

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/tolerance"
)

// SetVelocity sets a body's velocity, cancels its target and wakes it.
func (d *Data) SetVelocity(id int32, vel lanes.Row) {
	d.TouchBody(id)
	d.Bodies.cancelTarget(id)
	d.Bodies.setVelocity(id, vel)
	d.foreseeSpin(id)
	d.Wake(id)
}

// setVelocity stores what a body's kind, its locks and the speed limits leave of a velocity.
func (b *Bodies) setVelocity(id int32, vel lanes.Row) {
	s, info := &b.States[id], &b.Infos[id]
	switch {
	case info.Kind == Static || info.OutOfBounds:
		vel = lanes.Row{}
	case info.Kind == Dynamic:
		vel = lanes.Row{Lin: body.WhereFree(vel.Lin, s.InvMass), Ang: body.WhereFree(vel.Ang, s.Turns)}
	}
	s.Vel = lanes.Row{Lin: limited(vel.Lin, tolerance.MaxSpeed), Ang: limited(vel.Ang, tolerance.MaxSpin)}
	if s.BoundsMargin == 0 {
		s.BoundsMargin = Uncovered
	}
}

// limited shortens a finite vector to limit.
func limited(v geom.Vec3, limit float32) geom.Vec3 {
	size := v.Abs()
	if largest := max(size.X, size.Y, size.Z); largest > limit {
		v = v.Scale(limit / largest) // so that its square is finite
	}
	if length := v.Len(); length > limit {
		return v.Scale(limit / length)
	}
	return v
}

// foreseeSpin asks for the effort that a spin from outside the solver calls for.
func (d *Data) foreseeSpin(id int32) {
	s, settings, dt := &d.Bodies.States[id], d.Settings.Solver, cmp.Or(d.Pace.Mean, tolerance.UsualStep)
	if s.Effort.Ask(s.SpinEffort(dt, settings.Substep(d.Pace, dt), settings.Budget().Level)) {
		d.Plan.Valid = false
	}
}

// TargetPhase says how far a kinematic body is with its target. Snapshots store these values.
type TargetPhase uint8

// The phases of a target.
const (
	NoTarget TargetPhase = iota
	TargetPending
	TargetReached // it keeps the velocity that took it there until the next step begins
)

// SetTarget makes a kinematic body's origin travel to a pose during the next step.
func (b *Bodies) SetTarget(id int32, pose geom.Transform) {
	b.Infos[id].Target, b.Infos[id].Goal = TargetPending, pose
	b.Targets.Add(id)
}

func (b *Bodies) cancelTarget(id int32) {
	info := &b.Infos[id]
	if info.Target != NoTarget {
		info.Target, info.Goal, b.States[id].Vel = NoTarget, geom.Transform{}, lanes.Row{}
		b.Targets.Remove(id)
	}
}

// AimAtTargets gives each body with a target the velocity that takes it there in dt.
func (d *Data) AimAtTargets(dt float32) {
	b := &d.Bodies
	for id := range b.Targets.All {
		d.TouchBody(id)
		s, info := &b.States[id], &b.Infos[id]
		if info.Target == TargetReached {
			b.cancelTarget(id)
			continue
		}
		var spin geom.Vec3
		if turn := info.Goal.Rot.Mul(s.Rot.Conj()); info.Goal.Rot != s.Rot {
			axis := geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}
			if turn.W < 0 {
				axis, turn.W = axis.Neg(), -turn.W
			}
			spin = axis.Normalize().Scale(2 * geom.Atan2(axis.Len(), turn.W) / dt)
		}
		b.setVelocity(id, lanes.Row{Lin: info.Goal.Apply(s.LocalCenter).Sub(s.Center).Scale(1 / dt), Ang: spin})
		d.Wake(id)
		s.BoundsMargin = Uncovered // arriving moves it a little further than the solver reports
	}
}

// ReachTargets puts the bodies exactly where the solver has nearly taken them.
func (c *Colliders) ReachTargets() {
	b := &c.Bodies
	for id := range b.Targets.All {
		s, info := &b.States[id], &b.Infos[id]
		center, rot := s.Center, s.Rot
		// The limits on speed can leave a body well short of its target, and outside the boxes for its move.
		if b.place(id, info.Goal); s.Center.Sub(center).Len()+float32(contact.Turn(rot, s.Rot).Len()*s.Reach) > tolerance.TargetShortfall {
			c.moveProxies(id)
		}
		info.Target, info.Goal = TargetReached, geom.Transform{}
	}
}
