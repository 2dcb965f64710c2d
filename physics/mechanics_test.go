package physics_test

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// runConserving takes n steps, in none of which the bodies' energy may rise 0.1% above its first value.
func (w testWorld) runConserving(n int, gravity geom.Vec3, bodies ...physics.Body) {
	w.t.Helper()
	first := w.energy(-gravity.Y, bodies...)
	for i := range n {
		w.run(1)
		if now := w.energy(-gravity.Y, bodies...); !(now <= first*1.001) {
			w.t.Fatalf("after %d steps the energy is %v, up from %v", i+1, now, first)
		}
	}
}

func (w testWorld) within2Percent(what string, got, want float32) {
	w.t.Helper()
	w.near(what, got, want, 0.02*max(want, -want))
}

func TestFreeFall(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	b := w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(0, 5, 0)})
	w.runConserving(60, down, b)
	w.within2Percent("the fall", 5-w.state(b).Pos.Y, 5)
	w.within2Percent("the speed", w.state(b).Vel.Y, -10)
}

// slope returns a world with a ramp that falls towards +x, and the pose of a point on its surface.
func slope(t *testing.T, angle float32) (testWorld, geom.Transform) {
	w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
	surface := geom.Transform{Pos: vec(0, 5, 0), Rot: geom.AxisAngle(vec(0, 0, -1), angle)}
	w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(50, 1, 5))), Pos: surface.Apply(vec(0, -1, 0)), Rot: surface.Rot})
	return w, surface
}

func TestSlidingThreshold(t *testing.T) {
	for _, share := range []float32{0.98, 1.02, 1.5} {
		angle := geom.Atan2(0.6*share, 1)
		w, surface := slope(t, angle)
		b := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(0.5, 0.2, 0.5))), Pos: surface.Apply(vec(0, 0.2, 0)), Rot: surface.Rot})
		w.runConserving(60, down, b)
		before := w.state(b).Vel.Len()
		w.runConserving(60, down, b)
		if sin, cos := geom.SinCos(angle); share < 1 {
			w.near("the speed under the threshold", w.state(b).Vel.Len(), 0, 1e-4)
		} else {
			w.within2Percent("the acceleration over the threshold", w.state(b).Vel.Len()-before, 10*(sin-0.6*cos))
		}
	}
}

func TestRollingBalls(t *testing.T) {
	for _, radius := range []float32{0.5, 0.1} {
		w, surface := slope(t, math.Pi/6)
		b := w.add(physics.BodyDef{Shape: ball(radius), Pos: surface.Apply(vec(0, radius, 0))})
		w.runConserving(120, down, b)
		s := w.state(b)
		w.within2Percent("the speed", s.Vel.Len(), 2*5*5./7)
		w.within2Percent("the speed of the rim", -s.AngVel.Z*radius, s.Vel.Len())
	}
}

func TestCollisions(t *testing.T) {
	for _, shape := range []*physics.Shape{ball(0.5), cube(0.5)} {
		for _, e := range []float32{0, 0.5, 1} {
			w := newWorld(t, physics.Config{})
			material := &physics.Material{Density: 1, Restitution: e}
			a := w.add(physics.BodyDef{Shape: shape, Mass: 1, Material: material, Pos: vec(-2.03, 0, 0), Vel: vec(4, 0, 0)})
			b := w.add(physics.BodyDef{Shape: shape, Mass: 3, Material: material})
			w.runConserving(40, geom.Vec3{}, a, b)
			va, vb := w.state(a).Vel.X, w.state(b).Vel.X
			w.near("the momentum", va+3*vb, 4, 1e-3)
			w.near("the parting speed", vb-va, 4*e, 0.08)
		}
	}
}

func TestTumblingBox(t *testing.T) {
	w := newWorld(t, physics.Config{})
	b := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(0.2, 0.5, 1))), AngVel: vec(0.02, 2, 0.02)})
	momentum := func() geom.Vec3 {
		s := w.state(b)
		return s.Rot.Rotate(s.Rot.Unrotate(s.AngVel).Mul(must(w.Mass(b)).Moments))
	}
	first, energy, lowest := momentum(), w.energy(0, b), float32(1)
	for range 600 {
		w.run(1)
		w.near("the drift of the angular momentum", momentum().Sub(first).Len()/first.Len(), 0, 0.02)
		w.near("the energy over its first value", w.energy(0, b)/energy, 1, 0.001)
		lowest = min(lowest, w.state(b).Rot.Rotate(vec(0, 1, 0)).Y)
	}
	w.near("the middle axis's height at its lowest", lowest, -1, 0.02)
}

func TestHeavyOnLight(t *testing.T) {
	for ratio, allowed := range map[float32]float32{10: 0.01, 100: 0.05, 1000: 0.5} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		light := w.add(physics.BodyDef{Shape: cube(0.5), Mass: 1, Pos: vec(0, 0.5, 0)})
		heavy := w.add(physics.BodyDef{Shape: cube(0.5), Mass: ratio, Pos: vec(0, 1.5, 0)})
		for range 300 {
			if w.run(1); min(w.state(light).Pos.Y, w.state(heavy).Pos.Y) <= 0 {
				t.Fatalf("at a ratio of %v a centre passed the floor", ratio)
			}
		}
		t.Logf("ratio %v: centres at %v and %v", ratio, w.state(light).Pos, w.state(heavy).Pos)
		if ratio < 1000 {
			w.near("the overlap of both contacts together", 1.5-w.state(heavy).Pos.Y, 0, allowed)
		}
	}
}

func TestForcesImpulsesAndDamping(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	floating := func(d physics.Dynamics, z float32) physics.Body {
		return w.add(physics.BodyDef{Shape: cube(0.5), Mass: 6, Pos: vec(0, 0, z), Dynamics: &d}) // its moments are 1
	}
	pushed, struck := floating(physics.Dynamics{}, 0), floating(physics.Dynamics{}, 10)
	damped, rising := floating(physics.Dynamics{LinearDamping: 1, AngularDamping: 2}, 20), floating(physics.Dynamics{GravityScale: -0.5}, 30)
	w.ok(w.AddImpulseAt(struck, vec(3, 0, 0), vec(0, 0.5, 10)))
	w.ok(w.AddImpulse(damped, vec(6, 0, 0), vec(0, 1, 0)))
	for range 30 {
		w.ok(w.AddForce(pushed, vec(12, 0, 0), vec(0, 3, 0)))
		w.ok(w.AddForceAt(pushed, vec(0, 0, 6), w.state(pushed).Pos.Add(vec(1, 0, 0))))
		w.run(1)
	}
	w.run(30)
	w.near("the error of the pushed velocity", w.state(pushed).Vel.Sub(vec(1, 0, 0.5)).Len(), 0, 1e-4)
	w.near("the pushed spin", w.state(pushed).AngVel.Y, -1.5, 1e-3)
	w.near("the struck speed", w.state(struck).Vel.X, 0.5, 1e-5)
	w.near("the struck spin", w.state(struck).AngVel.Z, -1.5, 1e-4)
	w.within2Percent("the damped speed", w.state(damped).Vel.X, 1/math.E)
	w.within2Percent("the damped spin", w.state(damped).AngVel.Y, 1/math.E/math.E)
	w.within2Percent("the rising speed", w.state(rising).Vel.Y, 5)
}

func TestLockedAxesHoldAgainstContacts(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	locks := physics.Dynamics{GravityScale: 1, Lock: physics.LockY | physics.LockRotX | physics.LockRotY | physics.LockRotZ}
	shelf := w.add(physics.BodyDef{Shape: cube(0.5), Vel: vec(0.5, 3, 0), AngVel: vec(1, 1, 1), Dynamics: &locks})
	load := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0.3, 1, 0), Vel: vec(0.5, 0, 0)})
	w.run(60)
	if s := w.state(shelf); s.Pos.Y != 0 || s.Rot != geom.Identity() {
		t.Errorf("the locked body is at %v, turned by %v", s.Pos, s.Rot)
	}
	w.within2Percent("its travel along a free axis", w.state(shelf).Pos.X, 0.5)
	w.near("the height of its load", w.state(load).Pos.Y, 1, 0.005)
}

func TestRollingResistanceSlowsABall(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	material := physics.Material{Density: 1000, Friction: 0.6, RollingResistance: 0.07}
	b := w.add(physics.BodyDef{Shape: ball(0.5), Material: &material, Pos: vec(0, 0.5, 0), Vel: vec(1, 0, 0), AngVel: vec(0, 0, -2)})
	w.run(60)
	w.within2Percent("the speed", w.state(b).Vel.X, 1-0.07*10*5/7)
	if w.run(120); !w.state(b).Asleep {
		t.Error("the ball still rolls")
	}
}

func TestMassOfTurnedAndJoinedParts(t *testing.T) {
	w := newWorld(t, physics.Config{})
	turn, half := geom.AxisAngle(vec(1, 2, 3), 0.7), must(physics.NewBox(vec(0.5, 2, 3)))
	center := vec(4, 5, 6)
	b := w.add(physics.BodyDef{Parts: []physics.Part{
		{Shape: half, Rot: turn, Pos: center.Add(turn.Rotate(vec(0.5, 0, 0)))},
		{Shape: half, Rot: turn, Pos: center.Sub(turn.Rotate(vec(0.5, 0, 0)))},
		{Shape: ball(9), Sensor: true},
	}})
	m := must(w.Mass(b))
	w.near("the mass", m.Total, 48000, 0.1)
	w.near("the error of the centre", m.Center.Sub(center).Len(), 0, 1e-5)
	for axis, want := range map[geom.Vec3]float32{{X: 1}: 16000 * 13, {Y: 1}: 16000 * 10, {Z: 1}: 16000 * 5} {
		along := m.Axes.Unrotate(turn.Rotate(axis))
		w.near("a moment", along.Mul(m.Moments).Len(), want, want*1e-4)
	}

	m.Center = geom.Vec3{}
	w.ok(w.SetVelocity(b, geom.Vec3{}, vec(0, 1, 0)))
	w.ok(w.SetMass(b, m))
	w.near("how far a new centre moved the origin", w.state(b).Pos.Len(), 0, 1e-5)
	w.near("the error of the new centre's velocity", w.state(b).Vel.Sub(vec(-6, 0, 4)).Len(), 0, 1e-4)
}

func TestStackRestsUnderVaryingSteps(t *testing.T) {
	for _, longest := range []float32{1. / 90, 1. / 30} {
		steps := []float32{1. / 60, 1. / 240, 0, longest, 1. / 144}
		w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
		w.floor()
		boxes := w.stack(geom.Vec3{}, 5)
		for i := range 1000 {
			w.ok(w.Step(steps[i%len(steps)]))
		}
		w.near("the top box's distance from its rest, 6 mm under its start", w.state(boxes[4]).Pos.Sub(vec(0, 4.494, 0)).Len(), 0, 0.002)
		before := must(w.Hash())
		if w.ok(w.Step(0)); must(w.Hash()) != before {
			t.Error("a step of zero changed the world")
		}
	}
}

func TestContactsCarryTheWeight(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
	floor, boxes := w.floor(), w.stack(geom.Vec3{}, 3)
	w.run(180)
	lift := map[physics.Body]float32{}
	contacts := must(w.Contacts(boxes[0], nil))
	for _, c := range contacts {
		lift[c.Other] += float32(c.Force * c.Normal.Y)
		w.near("a point's distance from a corner", c.Pos.Sub(vec(0, 0.5, 0)).Abs().Sub(vec(0.5, 0.5, 0.5)).Len(), 0, 0.005)
		// A point is a spring of 30 Hz on its effective mass, or of 60 Hz against the floor.
		stiffness := map[bool]float32{false: 125 * 188.5 * 188.5, true: 250 * 377 * 377}[c.Other == floor]
		w.within2Percent("its separation", c.Separation, -c.Force/stiffness)
	}
	if len(contacts) != 8 || contacts[0].Other != floor {
		t.Errorf("the contacts are %+v", contacts)
	}
	w.within2Percent("the floor's force", lift[floor], 30000)
	w.within2Percent("the second box's", lift[boxes[1]], -20000)
}

// One body with more contacts than there are colours.
func TestLoadedTrayRests(t *testing.T) {
	// Contacts are springs as stiff as the masses they move, so a lighter tray sags more.
	for trayMass, sag := range map[float32]float32{10: 0.05, 100: 0.01, 10000: 0.001} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		tray := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(6, 0.1, 6))), Mass: trayMass, Pos: vec(0, 0.1, 0)})
		var last physics.Body
		for i := range 100 {
			last = w.add(physics.BodyDef{Shape: cube(0.25), Mass: 10, Pos: vec(float32(i/10)-4.5, 0.45, float32(i%10)-4.5)})
		}
		w.run(120)
		w.near("the last box's distance from its start", w.state(last).Pos.Sub(vec(4.5, 0.45, 4.5)).Len(), 0, sag)
		if !w.state(tray).Asleep {
			t.Errorf("a tray of %v kg under 1,000 kg still moves: %+v", trayMass, w.state(tray))
		}
	}
}

func (w testWorld) expectAsleep(what string) {
	w.t.Helper()
	if n := must(w.Stats()).Awake; n != 0 {
		w.t.Errorf("%d bodies of %s are still awake", n, what)
	}
}

func TestCratesOnALightPalletSleep(t *testing.T) {
	for _, across := range []int{3, 4} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		half := 0.15 * float32(across)
		w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(half, 0.07, half))), Mass: 12, Pos: vec(0, 0.07, 0)})
		for i := range across * across {
			w.add(physics.BodyDef{Shape: cube(0.14), Mass: 20, Pos: vec(0.3*float32(i/across)+0.15-half, 0.28, 0.3*float32(i%across)+0.15-half)})
		}
		w.run(180)
		w.expectAsleep("a pallet")
	}
}

func TestStackedCompoundsSleep(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	var parts []physics.Part
	for i := range 9 {
		parts = append(parts, physics.Part{Shape: cube(0.5), Pos: vec(float32(i/3), 0, float32(i%3))})
	}
	for i := range 3 {
		w.add(physics.BodyDef{Parts: parts, Pos: vec(0.1, 1, 0.1).Scale(float32(i)).Add(vec(0, 0.5, 0))})
	}
	w.run(180)
	w.expectAsleep("a stack of slabs")
}

func TestLockedBodyKeepsItsInertiaAboutTheFreeAxis(t *testing.T) {
	w := newWorld(t, physics.Config{})
	rod := physics.BodyDef{Shape: must(physics.NewBox(vec(1, 0.1, 0.1))), Mass: 3, Rot: geom.AxisAngle(vec(0, 0, 1), math.Pi/4)}
	rod.Dynamics = &physics.Dynamics{Lock: physics.LockRotX | physics.LockRotZ}
	struck, turned := w.add(rod), w.add(rod)
	w.ok(w.IgnorePair(struck, turned, true))
	w.ok(w.AddImpulse(struck, geom.Vec3{}, vec(5, 1, 5)))
	w.ok(w.AddForce(turned, geom.Vec3{}, vec(5, 60, 5)))
	w.run(1)
	for _, b := range []physics.Body{struck, turned} {
		w.near("the error of the spin", w.state(b).AngVel.Sub(vec(0, 1/((0.02+1.01)/2), 0)).Len(), 0, 1e-3)
	}
}

func TestRiderStaysPutOnATurntable(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: must(physics.NewBox(vec(5, 0.5, 5))), Pos: vec(0, -0.5, 0), AngVel: vec(0, 1, 0)})
	rider := w.add(physics.BodyDef{Shape: cube(0.25), Pos: vec(2, 0.25, 0), Vel: vec(0, 0, -2), AngVel: vec(0, 1, 0)})
	w.run(1200)
	w.near("its distance from the axis after 20 s", w.state(rider).Pos.Mul(vec(1, 0, 1)).Len(), 2, 0.01)
}

func TestSleepersIgnoreAChangeOfStep(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	boxes := w.stack(geom.Vec3{}, 5)
	w.run(90)
	w.ok(w.Step(tick / 6))
	w.ok(w.Wake(boxes[0]))
	w.run(1)
	w.near("the speed on waking", w.state(boxes[4]).Vel.Len(), 0, 0.01)
}

func TestASlowFallDoesNotSleep(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	feather := w.add(physics.BodyDef{Shape: ball(0.1), Pos: vec(0, 0.2, 0), Dynamics: &physics.Dynamics{GravityScale: 0.02, LinearDamping: 5}})
	w.run(240)
	w.near("the feather's height", w.state(feather).Pos.Y, 0.1, 0.021)
	w.expectAsleep("a feather on the floor")
}
