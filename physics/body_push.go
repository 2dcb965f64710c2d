package physics

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/state"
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
	w.data.SetVelocity(id, lanes.Row{Lin: vel, Ang: angVel})
	return nil
}

// AddForce pushes a body at its centre of mass, and turns it, throughout the next step. Like the
// other pushes it takes world axes, wakes the body, and does nothing unless the body is dynamic.
func (w *World) AddForce(b Body, force, torque geom.Vec3) error {
	return w.apply(b, forces, force, torque, nil)
}

// AddForceAt pushes a body at a point of the world throughout the next step.
func (w *World) AddForceAt(b Body, force, point geom.Vec3) error {
	return w.apply(b, forces, force, geom.Vec3{}, &point)
}

// AddImpulse changes a body's momentum and angular momentum at once.
func (w *World) AddImpulse(b Body, impulse, angular geom.Vec3) error {
	return w.apply(b, impulses, impulse, angular, nil)
}

// AddImpulseAt strikes a body at a point of the world.
func (w *World) AddImpulseAt(b Body, impulse, point geom.Vec3) error {
	return w.apply(b, impulses, impulse, geom.Vec3{}, &point)
}

// loadKind names the arguments of a force or an impulse.
type loadKind struct {
	linear, angular string
	atOnce          bool
}

var (
	forces   = loadKind{linear: "the force", angular: "the torque"}
	impulses = loadKind{linear: "the impulse", angular: "the angular impulse", atOnce: true}
)

func (w *World) apply(b Body, kind loadKind, lin, ang geom.Vec3, point *geom.Vec3) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	s, info := &w.data.Bodies.States[id], &w.data.Bodies.Infos[id]
	if point != nil {
		err, ang = check.Vector("the point", *point, 2*check.MaxCoordinate), point.Sub(s.Center).Cross(lin)
	}
	err = cmp.Or(check.Vector(kind.linear, lin, check.MaxLoad), err, check.Vector(kind.angular, ang, check.MaxLoad))
	if err != nil || info.Kind != state.Dynamic || info.OutOfBounds {
		return err
	}
	sum := lanes.Row{Lin: s.Load.Lin.Add(lin), Ang: s.Load.Ang.Add(ang)}
	if kind.atOnce {
		inertia := s.WorldInertia()
		sum = lanes.Row{Lin: s.Vel.Lin.Add(lin.Mul(s.InvMass)), Ang: s.Vel.Ang.Add(inertia.Apply(ang))}
	}
	if err := cmp.Or(check.Vector("the linear result", sum.Lin, check.MaxLoad), check.Vector("the angular result", sum.Ang, check.MaxLoad)); err != nil {
		return err
	}
	if kind.atOnce {
		w.data.SetVelocity(id, sum)
	} else {
		s.Load = sum
		w.data.Wake(id)
	}
	return nil
}
