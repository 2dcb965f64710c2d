package physics

import "github.com/slate/slate/physics/internal/state"

// Mass returns a body's mass, which matters only while it is dynamic.
func (w *World) Mass(b Body) (Mass, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return Mass{}, err
	}
	defer w.mu.RUnlock()
	m := &w.data.Bodies.Infos[id].Mass
	return Mass{Total: m.Total, Center: m.Center, Moments: m.Moments, Axes: m.Axes}, nil
}

// SetMass replaces a body's mass. The body stays where it is, and each of its points keeps its velocity.
func (w *World) SetMass(b Body, mass Mass) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	inner := state.Mass{Total: mass.Total, Center: mass.Center, Moments: mass.Moments, Axes: mass.Axes}
	if err := inner.Check(); err != nil {
		return err
	}
	w.data.SetMass(id, inner)
	w.data.Bodies.Infos[id].MassIsSet = true
	return nil
}

// Dynamics returns how a body moves while it is dynamic.
func (w *World) Dynamics(b Body) (Dynamics, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return Dynamics{}, err
	}
	defer w.mu.RUnlock()
	d := &w.data.Bodies.Infos[id].Dynamics
	return Dynamics{
		GravityScale: d.GravityScale, LinearDamping: d.LinearDamping, AngularDamping: d.AngularDamping,
		Lock: Lock(d.Lock), Bullet: d.Bullet, NoSleep: d.NoSleep, SleepSpeed: d.SleepSpeed,
	}, nil
}

// SetDynamics changes how a body moves while it is dynamic, and wakes it.
func (w *World) SetDynamics(b Body, dynamics Dynamics) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	inner := dynamics.inner()
	if err := inner.Check(); err != nil {
		return err
	}
	w.data.SetDynamics(id, inner)
	return nil
}

// inner returns d, or the defaults for nil, as the state holds it.
func (d *Dynamics) inner() state.Dynamics {
	if d == nil {
		d = new(DefaultDynamics())
	}
	return state.Dynamics{
		GravityScale: d.GravityScale, LinearDamping: d.LinearDamping, AngularDamping: d.AngularDamping,
		Lock: state.Lock(d.Lock), Bullet: d.Bullet, NoSleep: d.NoSleep, SleepSpeed: d.SleepSpeed,
	}
}
