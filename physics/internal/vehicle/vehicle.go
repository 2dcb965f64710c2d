// Package vehicle is the stage around the solver that readies the wheels and keeps their results:
//
//	Prepare, after the contacts, works the controls and finds each wheel's ground;
//	Finish, after the solver, stores the wheels' motion.
//
// Both run on the workers, and write only to their own vehicles. Changes of ground, which wake bodies, are made in between.
package vehicle

import (
	"math"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/wheel"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/vicinity"
)

// Stage is bound to one world's state.
type Stage struct {
	*state.Data
	// Step is what the solver takes. It and the next two are in the frame's scratch.
	Step wheel.Step

	chassis []int32       // those that are stepped
	grounds []state.Touch // for each of the step's wheels that has changed its ground's body
	changed []bool        // for each of chassis, whether any has

	dt                    float32
	first                 int // of chassis, for prepareJob
	prepareJob, finishJob func(worker *slate.Worker, lo, hi int)
}

// Init binds the stage.
func (s *Stage) Init(d *state.Data) {
	s.Data, s.prepareJob, s.finishJob = d, s.prepareRigs, s.finishRigs
}

// Prepare fills in Step for a step of dt. No body may wake between it and the solver.
func (s *Stage) Prepare(f *slate.Frame, dt float32) {
	all, scratch := &s.Vehicles, f.Worker().Scratch()
	if s.Step, s.chassis, s.dt = (wheel.Step{}), nil, dt; all.Count == 0 {
		return
	}
	s.Step = wheel.Step{Chassis: &all.Bodies, Places: all.Places, Rigs: arena.MakeRaw[wheel.Rig](scratch, all.Count), Wheels: arena.MakeRaw[wheel.Wheel](scratch, all.WheelCount)}
	s.chassis, s.grounds = arena.MakeRaw[int32](scratch, all.Count)[:0], arena.MakeRaw[state.Touch](scratch, all.WheelCount)
	s.changed = arena.Make[bool](scratch, all.Count)
	listed, wheels := arena.Make[bool](scratch, all.Count), int32(0)
	// A wheel that comes onto a sleeping raft wakes the vehicles on that, which makes another round.
	for again := true; again; {
		s.first, again = len(s.chassis), false
		for id := range all.Bodies.All {
			if s.Bodies.Awake.Has(id) && !s.Bodies.Kinematic.Has(id) && !listed[all.Places[id]] {
				listed[all.Places[id]], s.chassis = true, append(s.chassis, id)
				r := s.rig(id)
				r.Body, r.First, r.End = id, wheels, wheels+all.Of(id).Count
				wheels = r.End
			}
		}
		const grain = 8
		f.For(len(s.chassis)-s.first, grain, s.prepareJob)
		for i := s.first; i < len(s.chassis); i++ {
			if s.changed[i] {
				again = s.changeGrounds(s.rig(s.chassis[i])) || again
			}
		}
	}
}

func (s *Stage) rig(chassis int32) *wheel.Rig { return &s.Step.Rigs[s.Step.Places[chassis]] }

func (s *Stage) changeGrounds(r *wheel.Rig) (woke bool) {
	for i := r.First; i < r.End; i++ {
		w := &s.Step.Wheels[i]
		woke = woke || w.Ground != 0 && !s.Bodies.Awake.Has(w.Ground)
		s.SetWheelGround(r.Body, w.Number, &s.grounds[i])
	}
	return woke
}

func (s *Stage) prepareRigs(worker *slate.Worker, lo, hi int) {
	scratch := worker.Scratch()
	defer scratch.Rewind(scratch.Mark())
	c := car{Stage: s, near: vicinity.NewSet(&s.Colliders, scratch)}
	for i := s.first + lo; i < s.first+hi; i++ {
		c.begin(s.chassis[i])
		c.steer()
		s.changed[i] = c.findGrounds()
		c.drive()
		c.balance()
	}
}

// Finish follows the solver.
func (s *Stage) Finish(f *slate.Frame) {
	const grain = 64
	if len(s.chassis) > 0 {
		f.For(len(s.chassis), grain, s.finishJob)
	}
}

func (s *Stage) finishRigs(_ *slate.Worker, lo, hi int) {
	for _, id := range s.chassis[lo:hi] {
		v, r, b := s.Vehicles.Of(id), s.rig(id), &s.Bodies.States[id]
		busy := v.Controls.Throttle != 0 || v.Steer != v.Controls.Steer || v.Shifting > 0 || v.RPM > v.Def.IdleRPM+1 || r.Torque > 0
		for i := r.First; i < r.End; i++ {
			from := &s.Step.Wheels[i]
			w := &s.Vehicles.Wheels[from.Number]
			w.Length, w.Spin, w.Angle, w.Forces = from.Length, flushed(from.Spin), wrapped(from.Angle), from.Forces
			w.SlipAlong, w.SlipAcross, w.Rolling = flushed(from.SlipAlong), flushed(from.SlipAcross), flushed(from.Rolling)
			if !w.IsValid() { // its chassis has overflowed, and is about to be set aside
				*w = state.Wheel{Def: w.Def, Length: w.Def.Travel, Ground: w.Ground}
			}
			busy = busy || lanes.Abs(w.Spin)*w.Def.Radius > b.SleepSpeed || from.Touches && lanes.Abs(from.Along.Offset)+lanes.Abs(from.Across.Offset) > 0
		}
		if v.Balance, v.Skid = flushed(r.Balance.Torque), flushed(r.Skid.Torque); !(lanes.Abs(v.Balance)+lanes.Abs(v.Skid) < 1e20) {
			v.Balance, v.Skid = 0, 0
		}
		if busy {
			b.Rest = 0
		}
	}
}

// flushed snaps a decaying value to zero, before it is denormal.
func flushed(v float32) float32 {
	if lanes.Abs(v) < 1e-12 {
		return 0
	}
	return v
}

// wrapped returns an angle less its whole turns.
func wrapped(angle float32) float32 {
	const turn = 2 * math.Pi
	if !(lanes.Abs(angle) < 1e6) {
		return 0
	}
	return angle - float32(turn*float32(int32(angle/turn)))
}

// Speed returns how fast a vehicle goes forward over its ground, and how many of its wheels touch that.
func Speed(d *state.Data, chassis int32) (speed float32, touching int) {
	v, b := d.Vehicles.Of(chassis), &d.Bodies.States[chassis]
	var ground geom.Vec3
	for _, w := range d.Vehicles.WheelsOf(v) {
		if id := w.Ground.Body.Index; id != 0 {
			g := &d.Bodies.States[id]
			ground, touching = ground.Add(g.Vel.Lin).Add(g.Vel.Ang.Cross(w.Ground.Pos.Sub(g.Center))).Add(d.BeltAt(&w.Ground)), touching+1
		}
	}
	return b.Vel.Lin.AddScaled(ground, -1/float32(max(touching, 1))).Dot(b.Rot.Mul(v.Def.Axes).Rotate(geom.Vec3{Z: 1})), touching
}

// WheelPose returns a wheel's pose on its chassis. Its x axis is the axle, to the left.
func WheelPose(v *state.VehicleDef, w *state.Wheel) geom.Transform {
	rot := v.Axes.Mul(geom.AxisAngle(geom.Vec3{Y: -1}, w.Steer)).Mul(geom.AxisAngle(geom.Vec3{X: 1}, w.Angle))
	return geom.Transform{Pos: w.Def.Pos.Add(v.Axes.Rotate(geom.Vec3{Y: -min(w.Length, w.Def.Travel)})), Rot: rot}
}
