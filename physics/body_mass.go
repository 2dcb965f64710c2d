package physics

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// massOf returns the mass of valid parts, with its total replaced unless that is zero. Parts
// that weigh nothing give 1 kg at the origin, with the inertia of a ball of radius 0.5.
func massOf(parts []Part, total float32) Mass {
	var m Mass
	for i := range parts {
		m.Total += parts[i].weight()
	}
	if m.Total < 1e-30 {
		total = cmp.Or(total, 1)
		return Mass{Total: total, Moments: geom.Vec3{X: 0.1, Y: 0.1, Z: 0.1}.Scale(total), Axes: geom.Identity()}
	}
	for i := range parts {
		if p := &parts[i]; p.weight() > 0 {
			m.Center = m.Center.AddScaled(p.centroid(), p.weight()/m.Total)
		}
	}
	var tensor body.Inertia // of one kilogram
	for i := range parts {
		if p := &parts[i]; p.weight() > 0 {
			c, share := p.Shape.convex, p.weight()/m.Total
			own := body.Inertia{
				Diag: geom.Vec3{X: c.Inertia[0], Y: c.Inertia[1], Z: c.Inertia[2]}.Scale(share / c.Volume),
				Off:  geom.Vec3{X: c.Inertia[3], Y: c.Inertia[4], Z: c.Inertia[5]}.Scale(share / c.Volume),
			}
			tensor.AddTurned(&own, p.Rot.Normalize())
			tensor.AddPoint(share, p.centroid().Sub(m.Center))
		}
	}
	m.Total = min(max(cmp.Or(total, m.Total), minMass), maxMass)
	m.Moments, m.Axes = tensor.Principal()
	// Rounding can leave a needle's least moment at or under zero.
	least := max(float32(max(m.Moments.X, m.Moments.Y, m.Moments.Z)*m.Total)*1e-6, minMoment)
	m.Moments = m.Moments.Scale(m.Total).Max(geom.Vec3{X: least, Y: least, Z: least})
	return m
}

func (p *Part) weight() float32 {
	if p.Sensor || p.Shape.convex == nil {
		return 0
	}
	return float32(p.Shape.convex.Volume * orDefault(p.Material, DefaultMaterial()).Density)
}

func (p *Part) centroid() geom.Vec3 {
	return p.Rot.Normalize().Rotate(p.Shape.convex.Centroid).Add(p.Pos)
}

// free returns 1 for each of three axes, from first on, that is not locked, and otherwise 0.
func (l Lock) free(first Lock) geom.Vec3 {
	bits := ^l / first
	return geom.Vec3{X: float32(bits & 1), Y: float32(bits >> 1 & 1), Z: float32(bits >> 2 & 1)}
}

// derive fills in the constants that follow from a body's kind, mass, dynamics and parts.
func (w *World) derive(id int32) {
	s, info := &w.bodies.states[id], &w.bodies.infos[id]
	m, d := &info.mass, &info.dynamics
	*s = body.State{
		Center: s.Center, Rot: s.Rot, Vel: s.Vel, Load: s.Load, BoundsMargin: s.BoundsMargin, Rest: s.Rest, InertiaScale: s.InertiaScale, Joints: s.Joints,
		LocalCenter: m.Center, Principal: m.Axes, Fast: maxFloat,
	}
	if info.kind == Dynamic {
		s.InvMass, s.Turns = d.Lock.free(LockX).Scale(1/m.Total), d.Lock.free(LockRotX)
		s.InvMoments = geom.Vec3{X: 1 / m.Moments.X, Y: 1 / m.Moments.Y, Z: 1 / m.Moments.Z}
		s.LinDamping, s.AngDamping, s.GravityScale = d.LinearDamping, d.AngularDamping, d.GravityScale
		// The gyroscopic torque would turn a body about a locked axis.
		if d.Lock < LockRotX {
			s.Moments = m.Moments
		}
	}
	for p := info.firstPart; p != 0; p = w.parts.all[p].next {
		part := &w.parts.all[p]
		shape, center := w.shapes.at(part.shape), part.local.Unapply(m.Center)
		part.offset = part.local.Pos.Sub(m.Center)
		if c := shape.convex; c != nil {
			part.reach, part.radius, part.inner = c.Reach(center), c.Radius, c.Inner
		} else {
			part.reach, part.radius, part.inner = shape.mesh.Reach(center), 0, maxFloat
		}
		s.Reach, s.Extent = max(s.Reach, part.reach), max(s.Extent, part.reach+part.radius)
		if info.kind == Dynamic && !part.sensor {
			s.Fast = min(s.Fast, part.inner/2)
		}
	}
}

// Mass returns a body's mass, which matters only while it is dynamic.
func (w *World) Mass(b Body) (Mass, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return Mass{}, err
	}
	defer w.mu.RUnlock()
	return w.bodies.infos[id].mass, nil
}

// SetMass replaces a body's mass. The body stays where it is, and each of its points keeps its velocity.
func (w *World) SetMass(b Body, mass Mass) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := mass.check(); err != nil {
		return err
	}
	s := &w.bodies.states[id]
	shift, vel := s.Rot.Rotate(mass.Center.Sub(s.LocalCenter)), s.Vel
	mass.Axes, s.Center, vel.Lin = mass.Axes.Normalize(), s.Center.Add(shift), vel.Lin.Add(vel.Ang.Cross(shift))
	w.bodies.infos[id].mass = mass
	w.derive(id)
	w.setVelocity(id, vel)
	for joint := range w.joints.edges.Of(id) {
		w.centerJoint(joint)
	}
	w.disturb(id)
	w.plan.Valid = false // its extent has changed
	return nil
}

// Dynamics returns how a body moves while it is dynamic.
func (w *World) Dynamics(b Body) (Dynamics, error) {
	id, err := w.rlockBody(b)
	if err != nil {
		return Dynamics{}, err
	}
	defer w.mu.RUnlock()
	return w.bodies.infos[id].dynamics, nil
}

// SetDynamics changes how a body moves while it is dynamic, and wakes it.
func (w *World) SetDynamics(b Body, dynamics Dynamics) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	if err := dynamics.check(); err != nil {
		return err
	}
	w.bodies.infos[id].dynamics = dynamics
	w.derive(id)
	w.setVelocity(id, w.bodies.states[id].Vel)
	w.wake(id)
	return nil
}
