package state

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Mass is physics.Mass.
type Mass struct {
	Total           float32
	Center, Moments geom.Vec3
	Axes            geom.Quat
}

// Check returns an error for the first field that is out of range.
func (m *Mass) Check() error {
	return cmp.Or(
		check.Range("Mass.Total", m.Total, check.MinMass, check.MaxMass),
		check.Vector("Mass.Center", m.Center, 2*check.MaxCoordinate),
		check.Range("Mass.Moments.X", m.Moments.X, check.MinMoment, check.MaxMoment),
		check.Range("Mass.Moments.Y", m.Moments.Y, check.MinMoment, check.MaxMoment),
		check.Range("Mass.Moments.Z", m.Moments.Z, check.MinMoment, check.MaxMoment),
		check.Rotation("Mass.Axes", m.Axes))
}

// massOf returns the mass of valid parts, with its total replaced unless that is zero. Parts
// that weigh nothing give 1 kg at the origin, with the inertia of a ball of radius 0.5.
func massOf(parts []PartDef, total float32) Mass {
	m := Mass{Total: totalMass(parts)}
	if m.Total < 1e-30 {
		total = cmp.Or(total, 1)
		return Mass{Total: total, Moments: geom.Vec3{X: 0.1, Y: 0.1, Z: 0.1}.Scale(total), Axes: geom.Identity()}
	}
	for i := range parts {
		if p := &parts[i]; p.mass() > 0 {
			m.Center = m.Center.AddScaled(p.centroid(), p.mass()/m.Total)
		}
	}
	var tensor body.Inertia // of one kilogram
	for i := range parts {
		if p := &parts[i]; p.mass() > 0 {
			c, share := p.Shape.Convex(), p.mass()/m.Total
			own := body.Inertia{
				Diag: geom.Vec3{X: c.Inertia[0], Y: c.Inertia[1], Z: c.Inertia[2]}.Scale(share / c.Volume),
				Off:  geom.Vec3{X: c.Inertia[3], Y: c.Inertia[4], Z: c.Inertia[5]}.Scale(share / c.Volume),
			}
			tensor.AddTurned(&own, p.Local.Rot)
			tensor.AddPoint(share, p.centroid().Sub(m.Center))
		}
	}
	m.Total = min(max(cmp.Or(total, m.Total), check.MinMass), check.MaxMass)
	m.Moments, m.Axes = tensor.Principal()
	// Rounding can leave a needle's least moment at or under zero.
	least := max(float32(max(m.Moments.X, m.Moments.Y, m.Moments.Z)*m.Total)*1e-6, check.MinMoment)
	m.Moments = m.Moments.Scale(m.Total).Max(geom.Vec3{X: least, Y: least, Z: least})
	return m
}

func totalMass(parts []PartDef) (total float32) {
	for i := range parts {
		total += parts[i].mass()
	}
	return total
}

func (p *PartDef) mass() float32 {
	if p.Sensor || p.Shape.Convex() == nil {
		return 0
	}
	return float32(p.Shape.Convex().Volume * p.Material.Density)
}

func (p *PartDef) centroid() geom.Vec3 { return p.Local.Apply(p.Shape.Convex().Centroid) }

// Derive fills in the constants that follow from a body's kind, mass, dynamics and parts.
func (c *Colliders) Derive(id int32) {
	c.Journal.Derivations++
	s, info := &c.Bodies.States[id], &c.Bodies.Infos[id]
	m, d := &info.Mass, &info.Dynamics
	*s = body.State{
		Center: s.Center, Rot: s.Rot, Vel: s.Vel, Load: s.Load, BoundsMargin: s.BoundsMargin, Rest: s.Rest,
		RestMove: s.RestMove, RestTurn: s.RestTurn, InertiaScale: s.InertiaScale, Joints: s.Joints, Effort: s.Effort,
		WasCenter: s.Center, WasRot: s.Rot,
		LocalCenter: m.Center, Principal: m.Axes, Fast: check.MaxFloat, SleepSpeed: cmp.Or(d.SleepSpeed, tolerance.SleepSpeed),
	}
	if info.Kind == Dynamic {
		s.InvMass, s.Turns = d.Lock.free(lockX).Scale(1/m.Total), d.Lock.free(lockRotX)
		s.InvMoments = geom.Vec3{X: 1 / m.Moments.X, Y: 1 / m.Moments.Y, Z: 1 / m.Moments.Z}
		s.LinDamping, s.AngDamping, s.GravityScale = d.LinearDamping, d.AngularDamping, d.GravityScale
		// The gyroscopic torque would turn a body about a locked axis, and is zero if the moments are equal.
		least, greatest := min(m.Moments.X, m.Moments.Y, m.Moments.Z), max(m.Moments.X, m.Moments.Y, m.Moments.Z)
		if d.Lock < lockRotX && greatest-least > greatest*tolerance.RoundShare {
			s.Moments = m.Moments
		}
	}
	for _, part := range c.PartsOf(id) {
		shape, center := c.ShapeOf(part), part.Local.Unapply(m.Center)
		part.Offset, part.Moves = part.Local.Pos.Sub(m.Center), s.MaxInvMass() > 0
		c.NoteBelts(part)
		if convex := shape.Convex(); convex != nil {
			part.Reach, part.Radius, part.Inner, part.Girth = convex.Reach(center), convex.Radius, convex.Inner, convex.Girth()
			part.Middle, part.Span = part.Offset.Add(part.Local.Rot.Rotate(convex.Centroid)), convex.Reach(convex.Centroid)
		} else {
			part.Reach, part.Radius, part.Inner, part.Girth = shape.Mesh().Reach(center), 0, check.MaxFloat, 0
			part.Middle, part.Span = geom.Vec3{}, part.Reach
		}
		s.Reach, s.Extent = max(s.Reach, part.Reach), max(s.Extent, part.Reach+part.Radius)
		if info.Kind == Dynamic && !part.Sensor {
			s.Fast, s.Size = min(s.Fast, part.Inner/2), max(s.Size, 2*part.Inner)
		}
	}
	s.Size = cmp.Or(s.Size, check.MaxFloat)
}

// SetMass replaces a body's mass. The body stays where it is, and each of its points keeps its velocity.
func (d *Data) SetMass(id int32, mass Mass) {
	s := &d.Bodies.States[id]
	shift, vel := s.Rot.Rotate(mass.Center.Sub(s.LocalCenter)), s.Vel
	mass.Axes, s.Center, vel.Lin = mass.Axes.Normalize(), s.Center.Add(shift), vel.Lin.Add(vel.Ang.Cross(shift))
	d.Bodies.Infos[id].Mass = mass
	d.Derive(id)
	d.Bodies.setVelocity(id, vel)
	for joint := range d.Joints.Edges.Of(id) {
		d.CenterJoint(joint)
	}
	d.Refresh(id)
	d.Plan.Valid = false // its extent has changed
}
