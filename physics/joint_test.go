package physics_test

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// These tests compare single joints with closed forms.

const degree = math.Pi / 180

var (
	axisZ   = vec(0, 0, 1)
	zToDown = geom.Arc(axisZ, down)
)

// anchor adds a static body with no shape at the origin.
func (w testWorld) anchor() physics.Body { return w.add(physics.BodyDef{Kind: physics.Static}) }

// join adds a joint with both pivots at a point in world space.
func (w testWorld) join(a, b physics.Body, at geom.Vec3, def physics.JointDef) physics.Joint {
	w.t.Helper()
	def.FrameA.Pos, def.InWorld = at, true
	def.FrameB = def.FrameA
	j, err := w.AddJoint(a, b, def)
	w.ok(err)
	return j
}

func (w testWorld) joint(j physics.Joint) physics.JointState { return must(w.JointState(j)) }

func (w testWorld) gap(j physics.Joint) float32 {
	s := w.joint(j)
	return s.FrameB.Pos.Sub(s.FrameA.Pos).Len()
}

func (w testWorld) nearVec(what string, got, want geom.Vec3, tolerance float32) {
	w.t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		w.t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

// A bob is a ball of 2 kg. It has this moment about its centre, and about a pivot 1 m away.
const (
	bobMass    = 2
	bobMoment  = 0.4 * bobMass * 0.1 * 0.1
	bobOnAnArm = bobMoment + bobMass
)

func (w testWorld) bob(at geom.Vec3) physics.Body {
	return w.add(physics.BodyDef{Shape: ball(0.1), Mass: bobMass, Pos: at})
}

// period steps the world until f has risen through zero three times, and returns the time between.
func (w testWorld) period(f func() float32) float32 {
	var times []float32
	for step, last := 1, f(); step < 1000; step++ {
		w.run(1)
		now := f()
		if last < 0 && now >= 0 {
			if times = append(times, (float32(step)-now/(now-last))*tick); len(times) == 3 {
				return (times[2] - times[0]) / 2
			}
		}
		last = now
	}
	w.t.Fatal("it does not oscillate")
	return 0
}

func TestKinematicPlatformCarriesAndTows(t *testing.T) {
	seconds := 60
	if testing.Short() {
		seconds = 6
	}
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	platform := w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: must(physics.NewBox(vec(1, 0.5, 1))), Pos: vec(0, 0.5, 0), Vel: vec(0.001, 0, 0)})
	carried, towed := w.stack(vec(0, 1, 0), 1)[0], w.stack(vec(-3, 0, 0), 1)[0]
	must(w.AddJoint(platform, towed, physics.JointDef{Kind: physics.JointDistance, FrameB: geom.Transform{Pos: vec(0.5, 0, 0)}}))
	w.run(60 * seconds)
	travel := float32(seconds) / 1000
	w.near("the platform's travel", w.state(platform).Pos.X, travel, 0.002)
	w.near("the carried box's travel", w.state(carried).Pos.X, travel, 0.002)
	w.near("the towed box's travel", w.state(towed).Pos.X+3, travel, 0.002)
}

func TestHingesStopAtWideLimits(t *testing.T) {
	for _, limit := range [][2]float32{{0, 270}, {135, 225}, {-180, 180}, {-360, 0}, {-5, 5}} {
		for _, motor := range []physics.JointMotor{{MaxForce: 50, Speed: 5}, {MaxForce: 1e9, Speed: 30}} {
			w := newWorld(t, physics.Config{})
			j := w.join(w.anchor(), w.bob(vec(1, 0, 0)), vec(0, 0, 0), physics.JointDef{
				Kind: physics.JointHinge, Limit: &physics.JointLimit{Min: limit[0] * degree, Max: limit[1] * degree},
			})
			w.run(90) // from outside the range, if that does not hold zero
			for _, end := range []float32{limit[1], limit[0], limit[1]} {
				w.ok(w.SetJointMotor(j, motor))
				for range 110 {
					w.run(1)
					w.near("the angle on the way", w.joint(j).Position/degree, (limit[0]+limit[1])/2, (limit[1]-limit[0])/2+1)
				}
				s := w.joint(j)
				sin, cos := geom.SinCos(end * degree)
				w.near("the angle", s.Position/degree, end, 1)
				w.nearVec("the bob's place", w.state(s.B).Pos, vec(cos, sin, 0), degree)
				motor.Speed = -motor.Speed
			}
		}
	}
}

func TestPendulumPeriod(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.JointBall, physics.JointHinge, physics.JointDistance} {
		// The period at an amplitude of 90° is 1.18034 times that of a small swing.
		for amplitude, longer := range map[float32]float32{3: 1, 90: 1.18034} {
			w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
			sin, cos := geom.SinCos(amplitude * degree)
			b, moment := w.bob(vec(sin, -cos, 0)), float32(bobOnAnArm)
			if kind == physics.JointDistance {
				must(w.AddJoint(w.anchor(), b, physics.JointDef{Kind: kind}))
				moment = bobMass
			} else {
				w.join(w.anchor(), b, vec(0, 0, 0), physics.JointDef{Kind: kind})
			}
			want := 2 * math.Pi * geom.Sqrt(moment/(bobMass*10)) * longer
			highest := float32(-1)
			w.near("the period", w.period(func() float32 { return w.state(b).Pos.X }), want, 0.003*want)
			for range 150 {
				w.run(1)
				highest = max(highest, w.state(b).Pos.Normalize().Y)
			}
			// At its turning points all its energy is height.
			if share := (1 + highest) / (1 - cos); share < 0.98 || share > 1.001 {
				t.Errorf("kind %d from %v°: it swings up to %v of its first height", kind, amplitude, share)
			}
		}
	}
}

func TestJointReactionsAtRest(t *testing.T) {
	const weight = bobMass * 10
	locked, brake := &physics.JointLimit{}, physics.JointMotor{MaxForce: 100}
	for name, c := range map[string]struct {
		def    physics.JointDef
		at     geom.Vec3
		torque geom.Vec3
	}{
		"hanging ball":   {physics.JointDef{}, vec(0, -1, 0), vec(0, 0, 0)},
		"braked ball":    {physics.JointDef{Motor: brake}, vec(1, 0, 2), vec(-2*weight, 0, weight)},
		"weld":           {physics.JointDef{Kind: physics.JointWeld}, vec(3, 0, 0), vec(0, 0, 3*weight)},
		"hinge, across":  {physics.JointDef{Kind: physics.JointHinge}, vec(0, -1, 2), vec(-2*weight, 0, 0)},
		"locked hinge":   {physics.JointDef{Kind: physics.JointHinge, Limit: locked}, vec(1, 0, 0), vec(0, 0, weight)},
		"braked hinge":   {physics.JointDef{Kind: physics.JointHinge, Motor: brake}, vec(1, 0, 0), vec(0, 0, weight)},
		"hinge at limit": {physics.JointDef{Kind: physics.JointHinge, Limit: &physics.JointLimit{Max: 1}}, vec(1, 0, 0), vec(0, 0, weight)},
		"slider, across": {physics.JointDef{Kind: physics.JointSlider}, vec(2, 0, 0), vec(0, 0, 2*weight)},
		"locked slider":  {physics.JointDef{Kind: physics.JointSlider, Limit: locked, FrameA: geom.Transform{Rot: zToDown}}, vec(0, 0, 1), vec(-weight, 0, 0)},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, physics.Config{Gravity: down})
			b := w.bob(c.at)
			j := w.join(w.anchor(), b, vec(0, 0, 0), c.def)
			w.run(60)
			w.nearVec("the bob's place", w.state(b).Pos, c.at, 0.002)
			w.nearVec("the force", w.joint(j).Force, vec(0, weight, 0), 0.05)
			w.nearVec("the torque", w.joint(j).Torque, c.torque, 0.1)
			if !w.state(b).Asleep {
				t.Error("it has not fallen asleep")
			}
		})
	}
}

// driven joins a bob at x = 1 to an anchor, so that its coordinate has the returned inertia.
func (w testWorld) driven(def physics.JointDef) (j physics.Joint, inertia float32) {
	a, b := w.anchor(), w.bob(vec(1, 0, 0))
	switch def.Kind {
	case physics.JointDistance:
		return must(w.AddJoint(a, b, def)), bobMass
	case physics.JointSlider:
		return w.join(a, b, vec(0, 0, 0), def), bobMass
	}
	return w.join(a, b, vec(0, 0, 0), def), bobOnAnArm
}

var drivenKinds = []physics.JointKind{physics.JointBall, physics.JointHinge, physics.JointSlider, physics.JointDistance}

func motorFor(kind physics.JointKind, maxForce, speed float32) physics.JointMotor {
	if kind == physics.JointBall {
		return physics.JointMotor{MaxForce: maxForce, AngVel: vec(0, 0, speed)}
	}
	return physics.JointMotor{MaxForce: maxForce, Speed: speed}
}

func springFor(kind physics.JointKind, hertz, damping, target float32) physics.JointSpring {
	if kind == physics.JointBall {
		return physics.JointSpring{Hertz: hertz, Damping: damping, Rot: geom.AxisAngle(axisZ, target)}
	}
	return physics.JointSpring{Hertz: hertz, Damping: damping, Target: target}
}

func TestJointMotors(t *testing.T) {
	for _, kind := range drivenKinds {
		w := newWorld(t, physics.Config{})
		j, inertia := w.driven(physics.JointDef{Kind: kind, Motor: motorFor(kind, 4, 1.5)})
		w.run(30)
		w.near("the speed after half a second at full effort", w.joint(j).Speed, 2/inertia, 0.005)
		w.run(30)
		w.near("the speed once reached", w.joint(j).Speed, 1.5, 0.002)

		w.ok(w.SetJointMotor(j, motorFor(kind, 6, 0)))
		start := w.joint(j).Position
		w.run(80)
		w.near("the braking distance", w.joint(j).Position-start, 1.5*1.5*inertia/(2*6), 0.005)
		if !w.state(w.joint(j).B).Asleep {
			t.Errorf("kind %d: it stays awake after braking", kind)
		}
	}
}

func TestSlowMotorStaysAwakeUntilItsLimit(t *testing.T) {
	for _, kind := range drivenKinds {
		w := newWorld(t, physics.Config{})
		j, _ := w.driven(physics.JointDef{Kind: kind})
		start := w.joint(j).Position
		w.ok(w.SetJointLimit(j, &physics.JointLimit{Max: start + 0.02}))
		for _, want := range []float32{0.01, 0.02, 0.02} {
			for range 60 {
				w.ok(w.SetJointMotor(j, motorFor(kind, 100, 0.01)))
				w.run(1)
			}
			w.near("the travel", w.joint(j).Position-start, want, 2e-4)
		}
		if !w.state(w.joint(j).B).Asleep {
			t.Errorf("kind %d: it stays awake at the limit", kind)
		}
	}
}

func TestJointSprings(t *testing.T) {
	for _, kind := range drivenKinds {
		w := newWorld(t, physics.Config{NoSleep: true})
		j, _ := w.driven(physics.JointDef{Kind: kind, Spring: springFor(kind, 1.5, 0, 0.3)})
		rest := w.joint(j).Position + 0.3
		w.near("the period", w.period(func() float32 { return w.joint(j).Position - rest }), 1/1.5, 0.005)

		// From rest, critical damping leaves (1 + ωt)·exp(−ωt) of the way.
		w.ok(w.SetJointSpring(j, springFor(kind, 5, 1, 0.3)))
		w.run(40)
		w.ok(w.SetJointSpring(j, springFor(kind, 1, 1, -0.2)))
		w.run(15)
		w.near("the way left after a quarter second", (w.joint(j).Position-rest)/0.5+1, (1+math.Pi/2)*geom.Exp(-math.Pi/2), 0.01)
	}

	w := newWorld(t, physics.Config{Gravity: down})
	j := w.join(w.anchor(), w.bob(vec(0, 0, 0)), vec(0, 0, 0), physics.JointDef{
		Kind: physics.JointSlider, FrameA: geom.Transform{Rot: zToDown}, Spring: physics.JointSpring{Hertz: 2, Damping: 1},
	})
	w.run(60)
	w.near("the sag, g/ω²,", w.joint(j).Position, 10/(16*math.Pi*math.Pi), 2e-4)
}

func TestBallSpringFindsItsRotation(t *testing.T) {
	w := newWorld(t, physics.Config{NoSleep: true})
	frame, rest := geom.AxisAngle(vec(1, 2, 3), 1), geom.AxisAngle(vec(-2, 1, 1), 2.5)
	b := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(0.5, 0.1, 0.2))), Pos: vec(0.5, 0, 0)})
	j := w.join(w.anchor(), b, vec(0, 0, 0), physics.JointDef{FrameA: geom.Transform{Rot: frame}, Spring: physics.JointSpring{Hertz: 3, Damping: 1, Rot: rest}})
	w.run(90)
	agreement := w.joint(j).FrameB.Rot.Dot(frame.Mul(rest))
	w.near("the agreement with the rotation at rest", agreement*agreement, 1, 1e-5)
}

func TestJointLimitsStopAFall(t *testing.T) {
	for _, kind := range drivenKinds {
		for _, speed := range []float32{-20, 20} {
			w := newWorld(t, physics.Config{})
			j, _ := w.driven(physics.JointDef{Kind: kind, Limit: &physics.JointLimit{Min: 0, Max: 2}})
			b := w.joint(j).B
			switch kind {
			case physics.JointSlider:
				w.ok(w.SetVelocity(b, vec(0, 0, speed), geom.Vec3{}))
			case physics.JointDistance:
				w.ok(w.SetJointLimit(j, &physics.JointLimit{Min: 0.5, Max: 2}))
				w.ok(w.SetVelocity(b, vec(speed, 0, 0), geom.Vec3{}))
			default:
				w.ok(w.SetVelocity(b, vec(0, speed, 0), vec(0, 0, speed)))
			}
			limit := must(w.JointDef(j)).Limit
			for range 20 {
				w.run(1)
				w.near("the coordinate", w.joint(j).Position, (limit.Min+limit.Max)/2, (limit.Max-limit.Min)/2+0.015)
			}
			w.near("the coordinate at the end", w.joint(j).Position, map[bool]float32{true: limit.Max, false: limit.Min}[speed > 0], 0.01)
			w.near("its speed", w.joint(j).Speed, 0, 0.05)
		}
	}
}

func TestConeLimitsTheSwingInEveryDirection(t *testing.T) {
	for _, cone := range []float32{5 * degree, 60 * degree, 150 * degree} {
		for turn := range 5 {
			// Gravity pulls the bob 10° past the rim, and a little friction settles it.
			sin, cos := geom.SinCos(float32(turn))
			out, up := geom.SinCos(cone + 10*degree)
			w := newWorld(t, physics.Config{Gravity: vec(cos*out, sin*out, up).Scale(20)})
			b := w.bob(axisZ)
			j := w.join(w.anchor(), b, vec(0, 0, 0), physics.JointDef{
				Cone: cone, Limit: &physics.JointLimit{Min: -0.1, Max: 0.1}, Motor: physics.JointMotor{MaxForce: 0.5},
			})
			w.run(90)
			out, up = geom.SinCos(cone)
			w.nearVec("the bob's place", w.state(b).Pos, vec(cos*out, sin*out, up), 0.005)

			w.ok(w.SetJointMotor(j, physics.JointMotor{MaxForce: 0.1, AngVel: w.state(b).Pos}))
			w.run(30)
			w.near("the twist", w.joint(j).Position, 0.1, 0.002)
		}
	}
}

func TestRopeIsSlackUntilItsLength(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	b := w.bob(vec(0, 0, 0))
	j := must(w.AddJoint(w.anchor(), b, physics.JointDef{Kind: physics.JointDistance, Limit: &physics.JointLimit{Max: 2}}))
	w.run(30)
	w.near("the fall in half a second", w.state(b).Pos.Y, -1.25, 0.015)
	w.nearVec("the force while slack", w.joint(j).Force, geom.Vec3{}, 0)
	w.run(30)
	w.near("the length", w.joint(j).Position, 2, 1e-3)
	w.nearVec("the force", w.joint(j).Force, vec(0, bobMass*10, 0), 0.01)

	w.ok(w.SetJointLimit(j, &physics.JointLimit{Min: 1.9, Max: 1.9}))
	w.run(20)
	w.nearVec("the place once reeled in", w.state(b).Pos, vec(0, -1.9, 0), 1e-3)
}

func TestJointsKeepMomentum(t *testing.T) {
	for kind := range physics.JointWeld + 1 {
		w := newWorld(t, physics.Config{NoSleep: true})
		a := w.add(physics.BodyDef{Shape: ball(0.5), Mass: 3, Vel: vec(1, 2, 0), AngVel: vec(1, 0, 2)})
		b := w.add(physics.BodyDef{Shape: ball(0.3), Mass: 1, Pos: vec(1, 0.5, 0.2), Vel: vec(0, -1, 1), AngVel: vec(0, 3, 0)})
		def := physics.JointDef{Kind: kind}
		if kind != physics.JointWeld {
			def.Motor, def.Spring = motorFor(kind, 1, 0.5), springFor(kind, 0.5, 0.2, 0.3)
		}
		if kind == physics.JointDistance {
			def.Length = 0.1
		}
		w.join(a, b, vec(0.5, 0, 0), def)
		momentum := func() (lin, ang geom.Vec3) {
			for _, body := range []physics.Body{a, b} {
				s, m := w.state(body), must(w.Mass(body))
				lin, ang = lin.AddScaled(s.Vel, m.Total), ang.AddScaled(s.Pos.Cross(s.Vel), m.Total).AddScaled(s.AngVel, m.Moments.X)
			}
			return lin, ang
		}
		lin, ang := momentum()
		w.run(120)
		gotLin, gotAng := momentum()
		w.nearVec("the momentum", gotLin, lin, 1e-3)
		w.nearVec("the angular momentum", gotAng, ang, 0.02*ang.Len())
	}
}

func TestJointsWithLockedAxes(t *testing.T) {
	flat := &physics.Dynamics{GravityScale: 1, Lock: physics.LockZ | physics.LockRotX | physics.LockRotY}
	for _, kind := range []physics.JointKind{physics.JointBall, physics.JointHinge} {
		w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
		b := w.add(physics.BodyDef{Shape: ball(0.1), Mass: bobMass, Pos: vec(0.05, -1, 0), Dynamics: flat})
		// The pivot is out of the plane, where the bob cannot follow.
		j := must(w.AddJoint(w.anchor(), b, physics.JointDef{Kind: kind, InWorld: true, FrameA: geom.Transform{Pos: vec(0, 0, 0.1)}}))
		w.near("the period", w.period(func() float32 { return w.state(b).Pos.X }), 2*math.Pi*geom.Sqrt(bobOnAnArm/20), 0.01)
		w.nearVec("the force", w.joint(j).Force, vec(0, 20, 0), 1.1)
	}

	// A wheel that can only turn, and a rod from its rim that must stop it.
	w := newWorld(t, physics.Config{})
	wheel := w.add(physics.BodyDef{Shape: ball(1), AngVel: vec(0, 0, 1), Dynamics: &physics.Dynamics{Lock: physics.LockX | physics.LockY | physics.LockZ}})
	j := w.join(w.anchor(), wheel, vec(0.6, 0.8, 0), physics.JointDef{})
	w.run(20)
	w.nearVec("the wheel's spin", w.state(wheel).AngVel, geom.Vec3{}, 1e-3)
	w.near("the gap", w.gap(j), 0, 1e-3)
}

func TestJointBreaks(t *testing.T) {
	const weight = bobMass * 10
	for _, c := range []struct {
		loads  physics.JointBreak
		breaks bool
	}{
		{physics.JointBreak{Force: 1.05 * weight, Torque: 2.1 * weight}, false},
		{physics.JointBreak{Force: 0.95 * weight}, true},
		{physics.JointBreak{Torque: 1.9 * weight}, true},
	} {
		w := newWorld(t, physics.Config{Gravity: down})
		a, b := w.anchor(), w.bob(vec(2, 0, 0))
		j := w.join(a, b, vec(0, 0, 0), physics.JointDef{Kind: physics.JointWeld, Break: c.loads, UserData: 7})
		var breaks []physics.Event
		for _, e := range w.run(40) {
			if e.Kind == physics.EventJointBreak {
				breaks = append(breaks, e)
			}
		}
		_, err := w.JointState(j)
		if fell := w.state(b).Pos.Y < -1; fell != c.breaks || (err != nil) != c.breaks || (len(breaks) == 1) != c.breaks {
			t.Fatalf("%+v: fell is %v, the handle gives %v, and the events are %+v", c.loads, fell, err, breaks)
		}
		if want := (physics.Event{Kind: physics.EventJointBreak, A: a, B: b, Joint: j, JointUserData: 7}); c.breaks && breaks[0] != want {
			t.Errorf("the event is %+v, want %+v", breaks[0], want)
		}
	}

	// A blow that lasts one substep counts: stopping 2 kg from 5 m/s in a step takes 600 N.
	for load, breaks := range map[float32]bool{550: true, 650: false} {
		w := newWorld(t, physics.Config{})
		b := w.add(physics.BodyDef{Mass: 2, Vel: vec(5, 0, 0)})
		j := w.join(w.anchor(), b, vec(0, 0, 0), physics.JointDef{})
		w.ok(w.SetJointBreak(j, physics.JointBreak{Force: load}))
		w.run(2)
		if left := len(must(w.Joints(nil))); (left == 0) != breaks {
			t.Errorf("with a break force of %v, %d joints are left", load, left)
		}
	}
}
