package body

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
)

// The tolerances that the world shares.
const (
	MaxSpeed, MaxSpin = tolerance.MaxSpeed, tolerance.MaxSpin
	OverflowSq        = tolerance.OverflowSq
	SleepTime         = tolerance.SleepTime
)

// Integrator is what carries a body from substep to substep.
type Integrator struct {
	Free      lanes.Row // its velocity in this substep before any constraint acted
	Increment lanes.Row // what gravity and its load add in a substep
	Damp      lanes.Row // the share that damping leaves
}

// Clock holds the constants of a step's integration.
type Clock struct {
	gravity                            geom.Vec3
	dt, halfDt, dtSq, h                float32
	maxSpeedSq, maxSpinSq              float32
	fastSpinSq, slopeEnergy, sleepTime float32
	flushSq, overflowSq, tanSeries     float32
	halfTan                            [2]float32
	shakeRate                          float32
	substeps                           int32
}

// NewClock returns the constants for dt seconds from Begin to Finish, in substeps of h. Finish reports
// the bodies that spin faster than fastSpin.
func NewClock(gravity geom.Vec3, dt, h, fastSpin float32) Clock {
	return Clock{
		gravity: gravity, dt: dt, halfDt: dt / 2, dtSq: dt * dt, h: h, substeps: max(int32(dt/h+0.5), 1),
		maxSpeedSq: MaxSpeed * MaxSpeed, maxSpinSq: MaxSpin * MaxSpin,
		fastSpinSq: fastSpin * fastSpin, slopeEnergy: slopeEnergy,
		sleepTime:  SleepTime,
		shakeRate:  1 / tolerance.ShakeTime,
		flushSq:    tolerance.FlushSq,
		overflowSq: OverflowSq,
		tanSeries:  1. / 48,                         // tan(θ/4) ≈ θ/4·(1 + θ²/48)
		halfTan:    [...]float32{1. / 12, 1. / 120}, // tan(θ/2) ≈ θ/2·(1 + θ²/12 + θ⁴/120)
	}
}

// Report has one bit for each of eight bodies that finished a step.
type Report struct {
	NeedsBounds uint8 // it used up its bounds margin, was fast, or is no longer finite
	Moving      uint8 // it has not rested for SleepTime
	Spinning    uint8 // it spins fast, and has a gyroscopic torque
}

// chunk bounds the bodies in one call of a kernel. A kernel cannot be preempted, but each has
// a frame large enough that its prologue yields to the collector.
const chunk = 1024

// Begin starts a step for the bodies that ids names, a multiple of eight in which only
// the last may repeat. It sets their world inertia, consumes their loads, and leaves
// motions and integrators as at the start of the first substep:
//
//	v ← v/(1 + h·damping) + h·(g + F/m), ω ← ωm/(1 + h·damping) + h·I⁻¹·τ
func Begin(c *Clock, states []State, ids []int32, motions []Motion, integrators []Integrator) {
	if lanes.Asm {
		for i := 0; i < len(ids); i += chunk {
			beginAsm(c, &states[0], &ids[i], &motions[i], &integrators[i], min(chunk, len(ids)-i)/lanes.Width)
		}
		return
	}
	for i, id := range ids {
		if i%lanes.Width > 0 && id == ids[i-1] {
			motions[i], integrators[i] = motions[i-1], integrators[i-1]
		} else {
			begin(c, &states[id], &motions[i], &integrators[i])
		}
	}
}

func begin(c *Clock, s *State, m *Motion, d *Integrator) {
	x, y, z := s.Rot.Mul(s.Principal).Axes()
	s.Inertia = worldInertia(x, y, z, s.InvMoments.Scale(1/(1+s.InertiaScale)), s.Turns)
	s.Inertia.Scale, s.InertiaScale = s.InertiaScale, 0

	spin := capped(s.Vel.Ang, c.maxSpinSq)
	if s.Moments.X > 0 {
		e, w := newEuler(c, s), geom.Vec3{X: spin.Dot(x), Y: spin.Dot(y), Z: spin.Dot(z)}
		mid, slope := e.midpoint(c, w)
		change := mid.Sub(w)
		spin, s.Slope = spin.AddScaled(x, change.X).AddScaled(y, change.Y).AddScaled(z, change.Z), slope
	}

	accel := s.Load.Lin.Mul(s.InvMass).AddScaled(c.gravity, s.GravityScale)
	d.Increment = lanes.Row{Lin: WhereFree(accel.Scale(c.h), s.InvMass), Ang: capped(s.Inertia.Apply(s.Load.Ang).Scale(c.h), c.maxSpinSq)}
	s.Load = lanes.Row{}

	lin, ang := 1/(1+float32(c.h*s.LinDamping)), 1/(1+float32(c.h*s.AngDamping))
	d.Damp = lanes.Row{Lin: geom.Vec3{X: lin, Y: lin, Z: lin}, Ang: geom.Vec3{X: ang, Y: ang, Z: ang}}
	d.Free = lanes.Row{
		Lin: capped(s.Vel.Lin, c.maxSpeedSq).Scale(lin).Add(d.Increment.Lin),
		Ang: spin.Scale(ang).Add(d.Increment.Ang),
	}
	*m = Motion{Vel: d.Free}
}

// WorldInertia returns the inverse inertia at the body's present rotation.
func (s *State) WorldInertia() Inertia {
	x, y, z := s.Rot.Mul(s.Principal).Axes()
	return worldInertia(x, y, z, s.InvMoments, s.Turns)
}

// worldInertia sums inv·a·aᵀ over the principal axes a, then eliminates the locked world axes.
// What is left is the inverse of the inertia about the free ones.
func worldInertia(x, y, z, inv, turns geom.Vec3) (m Inertia) {
	add := func(a geom.Vec3, inv float32) {
		b := a.Scale(inv)
		m.Diag = m.Diag.Add(a.Mul(b))
		m.Off = m.Off.Add(geom.Vec3{X: a.X, Y: a.X, Z: a.Y}.Mul(geom.Vec3{X: b.Y, Y: b.Z, Z: b.Z}))
	}
	add(x, inv.X)
	add(y, inv.Y)
	add(z, inv.Z)
	d, o := &m.Diag, &m.Off
	eliminate(turns.X, &d.X, &o.X, &o.Y, &d.Y, &d.Z, &o.Z)
	eliminate(turns.Y, &d.Y, &o.X, &o.Z, &d.X, &d.Z, &o.Y)
	eliminate(turns.Z, &d.Z, &o.Y, &o.Z, &d.X, &d.Y, &o.X)
	return m
}

// eliminate takes the Schur complement of axis k in a symmetric matrix, unless the axis is free.
func eliminate(free float32, kk, ka, kb, aa, bb, ab *float32) {
	if free > 0 || !(*kk > 0) {
		return
	}
	u, v := *ka / *kk, *kb / *kk
	*aa, *bb, *ab = lanes.Max(*aa-float32(u**ka), 0), lanes.Max(*bb-float32(v**kb), 0), *ab-float32(u**kb)
	*kk, *ka, *kb = 0, 0, 0
}

// capped shortens v to the square root of maxSq.
func capped(v geom.Vec3, maxSq float32) geom.Vec3 {
	return v.Scale(geom.Sqrt(maxSq / lanes.Max(v.LenSq(), maxSq)))
}

// WhereFree returns v, with zeros for the components in which free is not positive.
func WhereFree(v, free geom.Vec3) geom.Vec3 {
	if !(free.X > 0) {
		v.X = 0
	}
	if !(free.Y > 0) {
		v.Y = 0
	}
	if !(free.Z > 0) {
		v.Z = 0
	}
	return v
}

// Accelerate starts a substep after the first. What the constraints added to a body's
// velocity in the last substep is the sum of their accumulated impulses, so adding it
// again warm-starts them all without visiting one.
func Accelerate(motions []Motion, integrators []Integrator) {
	if lanes.Asm {
		for i := 0; i < len(motions); i += chunk {
			accelerateAsm(&motions[i], &integrators[i], min(chunk, len(motions)-i))
		}
		return
	}
	for i := range motions {
		v, d := &motions[i].Vel, &integrators[i]
		lin, ang := v.Lin.Sub(d.Free.Lin), v.Ang.Sub(d.Free.Ang)
		d.Free.Lin, d.Free.Ang = v.Lin.Mul(d.Damp.Lin).Add(d.Increment.Lin), v.Ang.Mul(d.Damp.Ang).Add(d.Increment.Ang)
		v.Lin, v.Ang = d.Free.Lin.Add(lin), d.Free.Ang.Add(ang)
	}
}

// Advance moves each body along its velocity for one substep: Δ ← Δ + h·v.
func Advance(c *Clock, motions []Motion) {
	if lanes.Asm {
		for i := 0; i < len(motions); i += chunk {
			advanceAsm(c, &motions[i], min(chunk, len(motions)-i))
		}
		return
	}
	for i := range motions {
		m := &motions[i]
		m.Delta.Lin, m.Delta.Ang = m.Delta.Lin.AddScaled(m.Vel.Lin, c.h), m.Delta.Ang.AddScaled(m.Vel.Ang, c.h)
	}
}

// Finish ends the step that Begin started: it writes back poses and velocities, and
// one report for each eight bodies:
//
//	x ← x + Δp, q ← turn(Δθ)·q
func Finish(c *Clock, states []State, ids []int32, motions []Motion, reports []Report) {
	// Repeats must write the same values as the body they repeat.
	last := len(ids) - 1
	for last > 0 && ids[last] == ids[last-1] {
		last--
	}
	for i := last + 1; i < len(ids); i++ {
		motions[i] = motions[last]
	}
	if lanes.Asm {
		for i := 0; i < len(ids); i += chunk {
			finishAsm(c, &states[0], &ids[i], &motions[i], &reports[i/lanes.Width], min(chunk, len(ids)-i)/lanes.Width)
		}
		return
	}
	clear(reports[:len(ids)/lanes.Width])
	var lane Report
	for i, id := range ids {
		if i <= last {
			lane = finish(c, &states[id], &motions[i])
		}
		r, at := &reports[i/lanes.Width], i%lanes.Width
		r.NeedsBounds, r.Moving, r.Spinning = r.NeedsBounds|lane.NeedsBounds<<at, r.Moving|lane.Moving<<at, r.Spinning|lane.Spinning<<at
	}
}

// finish returns the body's report in the lowest bits.
func finish(c *Clock, s *State, m *Motion) Report {
	angleSq := m.Delta.Ang.LenSq()
	travel := m.Delta.Lin.Len() + float32(geom.Sqrt(angleSq)*s.Reach)
	s.WasCenter, s.WasRot = s.Center, s.Rot
	s.Center, s.BoundsMargin = s.Center.Add(m.Delta.Lin), s.BoundsMargin-travel

	// The turn is the square of the half turn (tan(θ/4)·axis, 1), before normalising.
	v := m.Delta.Ang.Scale((1 + float32(angleSq*c.tanSeries)) * 0.25)
	q := geom.Quat{X: v.X + v.X, Y: v.Y + v.Y, Z: v.Z + v.Z, W: 1 - v.LenSq()}.Mul(s.Rot)
	scale := 1 / geom.Sqrt(q.Dot(q))
	s.Rot = geom.Quat{X: q.X * scale, Y: q.Y * scale, Z: q.Z * scale, W: q.W * scale}

	s.Vel = lanes.Row{Lin: m.Vel.Lin, Ang: m.Vel.Ang}
	gyroscopic := s.Moments.X > 0
	if gyroscopic {
		s.Vel.Ang = endSpin(c, s, m.Vel.Ang)
	}
	speedSq, spinSq := s.Vel.Lin.LenSq(), s.Vel.Ang.LenSq()
	finite := speedSq+spinSq < c.overflowSq
	if finite {
		s.Vel.Lin, s.Vel.Ang = capped(s.Vel.Lin, c.maxSpeedSq), capped(s.Vel.Ang, c.maxSpinSq)
	}
	if speedSq < c.flushSq {
		s.Vel.Lin = geom.Vec3{}
	}
	if spinSq < c.flushSq {
		s.Vel.Ang = geom.Vec3{}
	}
	move, turn := m.Delta.Lin, m.Delta.Ang
	if s.Rest > 0 {
		move, turn = s.RestMove.Add(move), s.RestTurn.Add(turn)
	}
	speed, strayed := geom.Sqrt(speedSq)+float32(geom.Sqrt(spinSq)*s.Extent), move.Len()+float32(turn.Len()*s.Extent)
	if speed < s.SleepSpeed || strayed*c.shakeRate < s.SleepSpeed {
		s.Rest, s.RestMove, s.RestTurn = lanes.Min(s.Rest+c.dt, c.sleepTime), move, turn
	} else {
		s.Rest, s.RestMove, s.RestTurn = 0, geom.Vec3{}, geom.Vec3{}
	}

	inBounds := s.BoundsMargin > 0 && travel < s.Fast && finite && scale > 0
	return Report{NeedsBounds: bit(!inBounds), Moving: bit(s.Rest < c.sleepTime), Spinning: bit(gyroscopic && spinSq > c.fastSpinSq)}
}

func bit(on bool) uint8 {
	if on {
		return 1
	}
	return 0
}
