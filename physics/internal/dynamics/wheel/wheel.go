// Package wheel solves the wheels of vehicles, with the other constraints, in every substep. A wheel is no body. It
// has a length of suspension and a spin, and acts between its chassis and its ground along three axes:
//
//	the normal, by a spring and damper, an anti-roll bar and a bump stop;
//	the two tangents, by a tyre whose force follows its slip, within a friction ellipse.
//
// Every row is implicit, so stiffness and low speed cannot make it unstable. As for contacts, impulses
// accumulate over substeps, and the integrator warm-starts them. The wheels of a vehicle share a drivetrain,
// so one worker takes them in turn.
package wheel

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
)

// Step is the vehicles of one step, in the frame's scratch.
type Step struct {
	Chassis *ids.Set
	Places  []int32 // in Rigs, for each of Chassis
	Rigs    []Rig   // of which those with an awake, dynamic chassis are filled in
	Wheels  []Wheel
}

// Rig is one vehicle within a step.
type Rig struct {
	Body       int32
	First, End int32   // its wheels
	Row        int32   // its chassis's motion
	Torque     float32 // of the engine, at the wheels in all
	SpinLimit  float32 // the drivetrain's speed, at the wheels, at which that has faded to nothing
	Traction   bool    // whether it is held to what the tyres can take
	Balance    Balance
	Skid       Skid
}

// Skid is a double differential. It holds the left wheels' treads Speed above the mean, and the right ones' as far below.
type Skid struct {
	Speed, Most float32
	Torque      float32 // the result
}

// Balance is a spring that leans a two-wheeler: τ = Stiffness·Error − Damping·(ω·Axis).
type Balance struct {
	Axis                      geom.Vec3
	Error, Stiffness, Damping float32
	Torque                    float32 // the result

	turn geom.Vec3 // I⁻¹·Axis
}

// Curve is the grip of a tyre along one axis, as a share of its load. It rises as a parabola
// to Peak at PeakSlip, falls in a line to Slide at SlideSlip, and stays there.
type Curve struct{ PeakSlip, Peak, SlideSlip, Slide float32 }

// Forces is what a wheel's rows applied in its last substep. Within the solver they are impulses.
type Forces struct {
	Spring, Stop  float32 // along the normal
	Along, Across float32
	Lock          float32 // the torque that its differential takes from its partner
}

func (f *Forces) scale(s float32) {
	*f = Forces{f.Spring * s, f.Stop * s, f.Along * s, f.Across * s, f.Lock * s}
}

// Wheel is one wheel within a step. The solver changes Length, Spin, Angle, Forces and the slips.
type Wheel struct {
	Number  int32 // in the state
	Partner int32 // among its rig's wheels
	Touches bool

	Length, Spin, Angle   float32
	SlipAlong, SlipAcross float32 // the speed of its tread over the ground
	Rolling               float32 // and that of its hub
	Forces                Forces

	Radius, Travel, Inertia float32
	Stiffness, Damping      float32
	AntiRoll, Lock          float32
	Drive                   float32 // its share of the rig's Torque, and of the drivetrain's speed
	Side                    float32 // its share of the Skid: negative on the right
	Brake, Resistance       float32 // a torque; and a lever for the load
	AntiLock                bool
	AlongCurve, AcrossCurve Curve // with the ground's friction

	Normal, Along, Across Axis
	Arm, GroundArm        geom.Vec3 // from the centres of mass to the contact
	Stretch               float32   // the rate of Length for a unit of speed along the normal
	Swell                 float32   // the rate of Length that the normal does not explain: the ground's curvature

	Ground      int32   // its body, if that is dynamic
	GroundRow   int32   // and its motion
	GroundShare float32 // of the impulses, that it takes

	// Of the substep.
	preload, freeSpin float32 // the force of its springs; its spin without its tyre and brake
	sliding           float32 // how far it is from the peak of its curves to their slide, from 0 to 1
}

// Axis is a direction at a wheel's contact.
type Axis struct {
	Dir    geom.Vec3
	Offset float32 // the speed of a belt, and of a ground that is not dynamic

	lever, turn geom.Vec3 // arm × Dir, and I⁻¹ times that
	response    float32   // the relative speed that a unit impulse makes
}

// pair is the velocities that a wheel acts on, and their inverse masses.
type pair struct {
	lin, ang, invMass geom.Vec3
	ground            *lanes.Row // nil unless it is dynamic
	groundState       *body.State
	wheel             *Wheel
}

func (p *pair) load(env *body.Env, r *Rig) {
	v := &env.Motions[r.Row].Vel
	p.lin, p.ang, p.invMass = v.Lin, v.Ang, env.States[r.Body].InvMass
}

func (p *pair) store(env *body.Env, r *Rig) {
	v := &env.Motions[r.Row].Vel
	v.Lin, v.Ang = p.lin, p.ang
}

func (p *pair) choose(env *body.Env, w *Wheel) {
	if p.wheel, p.ground = w, nil; w.Ground != 0 {
		p.ground, p.groundState = &env.Motions[w.GroundRow].Vel, &env.States[w.Ground]
	}
}

// speed returns that of the chassis over the ground, at the contact and along an axis.
func (p *pair) speed(a *Axis) float32 {
	speed := p.lin.Dot(a.Dir) + p.ang.Dot(a.lever) - a.Offset
	if g := p.ground; g != nil {
		speed -= g.Lin.Add(g.Ang.Cross(p.wheel.GroundArm)).Dot(a.Dir)
	}
	return speed
}

// push applies an impulse along an axis to the chassis, and its reaction to the ground.
func (p *pair) push(a *Axis, impulse float32) {
	p.lin, p.ang = p.lin.AddScaled(a.Dir.Mul(p.invMass), impulse), p.ang.AddScaled(a.turn, impulse)
	if g, s := p.ground, p.groundState; g != nil {
		reaction := a.Dir.Scale(-impulse * p.wheel.GroundShare)
		g.Lin, g.Ang = g.Lin.AddScaled(reaction.Mul(s.InvMass), 1), g.Ang.Add(s.Inertia.Apply(p.wheel.GroundArm.Cross(reaction)))
	}
}

func (p *pair) prepare(a *Axis, inertia *body.Inertia) {
	a.lever = p.wheel.Arm.Cross(a.Dir)
	a.turn = inertia.Apply(a.lever)
	const least = 1e-12 // for a chassis that is locked
	a.response = a.Dir.Mul(p.invMass).Dot(a.Dir) + a.turn.Dot(a.lever) + least
	if s := p.groundState; p.ground != nil {
		lever := p.wheel.GroundArm.Cross(a.Dir)
		a.response += float32(p.wheel.GroundShare * (a.Dir.Mul(s.InvMass).Dot(a.Dir) + s.Inertia.Apply(lever).Dot(lever)))
	}
}

// Prepare follows body.Begin, once the rows are set. It turns the forces into impulses, and warm-starts.
func (s *Step) Prepare(env *body.Env, r *Rig) {
	wheels := s.Wheels[r.First:r.End]
	for i := range wheels {
		wheels[i].Forces.scale(env.Inherit)
	}
	r.Balance.Torque, r.Skid.Torque = r.Balance.Torque*env.Inherit, r.Skid.Torque*env.Inherit
	s.Refresh(env, r)
}

// Refresh warm-starts with the present inertias. It follows body.Turn.
func (s *Step) Refresh(env *body.Env, r *Rig) {
	var p pair
	p.load(env, r)
	inertia, wheels := &env.States[r.Body].Inertia, s.Wheels[r.First:r.End]
	for i := range wheels {
		if w := &wheels[i]; w.Touches {
			p.choose(env, w)
			p.prepare(&w.Normal, inertia)
			p.prepare(&w.Along, inertia)
			p.prepare(&w.Across, inertia)
			p.push(&w.Normal, w.Forces.Spring+w.Forces.Stop)
			p.push(&w.Along, w.Forces.Along)
			p.push(&w.Across, w.Forces.Across)
		}
	}
	b := &r.Balance
	b.turn = inertia.Apply(b.Axis)
	p.ang = p.ang.AddScaled(b.turn, b.Torque)
	p.store(env, r)
}

// Store turns the impulses back into forces.
func (s *Step) Store(env *body.Env, r *Rig) {
	wheels := s.Wheels[r.First:r.End]
	for i := range wheels {
		wheels[i].Forces.scale(env.InvH)
	}
	r.Balance.Torque, r.Skid.Torque = r.Balance.Torque*env.InvH, r.Skid.Torque*env.InvH
}
