package physics

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// SetVelocity sets the velocity of a body's centre of mass and its angular velocity, in
// world axes, and wakes it. It cancels a kinematic target, and does nothing to a static body.
func (w *World) SetVelocity(b Body, vel, angVel geom.Vec3) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := checkVelocity("the velocity", "the angular velocity", vel, angVel); err != nil {
		return err
	}
	w.cancelTarget(id)
	w.setVelocity(id, lanes.Row{Lin: vel, Ang: angVel})
	w.wake(id)
	return nil
}

// setVelocity stores what a body's kind, its locks and the speed limits leave of a velocity.
func (w *World) setVelocity(id int32, vel lanes.Row) {
	s, info := &w.bodies.states[id], &w.bodies.infos[id]
	switch {
	case info.kind == Static || info.aside:
		vel = lanes.Row{}
	case info.kind == Dynamic:
		vel = lanes.Row{Lin: body.WhereFree(vel.Lin, s.InvMass), Ang: body.WhereFree(vel.Ang, s.Turns)}
	}
	s.Vel = lanes.Row{Lin: limited(vel.Lin, body.MaxSpeed), Ang: limited(vel.Ang, body.MaxSpin)}
}

// limited shortens a finite vector until no component is beyond limit.
func limited(v geom.Vec3, limit float32) geom.Vec3 {
	size := v.Abs()
	if largest := max(size.X, size.Y, size.Z); largest > limit {
		return v.Scale(limit / largest)
	}
	return v
}

// AddForce pushes a body at its centre of mass, and turns it, throughout the next step. Like the
// other pushes it takes world axes, wakes the body, and does nothing unless the body is dynamic.
func (w *World) AddForce(b Body, force, torque geom.Vec3) error {
	return w.push(b, forces, force, torque, nil)
}

// AddForceAt pushes a body at a point of the world throughout the next step.
func (w *World) AddForceAt(b Body, force, point geom.Vec3) error {
	return w.push(b, forces, force, geom.Vec3{}, &point)
}

// AddImpulse changes a body's momentum and angular momentum at once.
func (w *World) AddImpulse(b Body, impulse, angular geom.Vec3) error {
	return w.push(b, impulses, impulse, angular, nil)
}

// AddImpulseAt strikes a body at a point of the world.
func (w *World) AddImpulseAt(b Body, impulse, point geom.Vec3) error {
	return w.push(b, impulses, impulse, geom.Vec3{}, &point)
}

// pushKind names the arguments of a push.
type pushKind struct {
	linear, angular string
	atOnce          bool
}

var (
	forces   = pushKind{linear: "the force", angular: "the torque"}
	impulses = pushKind{linear: "the impulse", angular: "the angular impulse", atOnce: true}
)

func (w *World) push(b Body, kind pushKind, lin, ang geom.Vec3, point *geom.Vec3) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	s, info := &w.bodies.states[id], &w.bodies.infos[id]
	if point != nil {
		err, ang = checkVector("the point", *point, 2*maxCoordinate), point.Sub(s.Center).Cross(lin)
	}
	err = cmp.Or(checkVector(kind.linear, lin, maxLoad), err, checkVector(kind.angular, ang, maxLoad))
	if err != nil || info.kind != Dynamic || info.aside {
		return err
	}
	sum := lanes.Row{Lin: s.Load.Lin.Add(lin), Ang: s.Load.Ang.Add(ang)}
	if kind.atOnce {
		inertia := s.WorldInertia()
		sum = lanes.Row{Lin: s.Vel.Lin.Add(lin.Mul(s.InvMass)), Ang: s.Vel.Ang.Add(inertia.Apply(ang))}
	}
	if err := cmp.Or(checkVector("the linear result", sum.Lin, maxLoad), checkVector("the angular result", sum.Ang, maxLoad)); err != nil {
		return err
	}
	if kind.atOnce {
		w.setVelocity(id, sum)
	} else {
		s.Load = sum
	}
	w.wake(id)
	return nil
}
