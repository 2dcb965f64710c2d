package physics_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// These tests are of six-axis joints, elliptical cones, gears, racks and pulleys.

var freeAxis = physics.JointAxis{Free: true}

func sixAxis(axes physics.JointAxes) physics.JointDef {
	return physics.JointDef{Kind: physics.JointSixAxis, Axes: &axes}
}

func (w testWorld) coordinates(j physics.Joint) [6]float32 {
	s := w.joint(j)
	return [...]float32{s.Travel.X, s.Travel.Y, s.Travel.Z, s.Angles.X, s.Angles.Y, s.Angles.Z}
}

func TestSixAxisJointMovesAsTheKindThatItImitates(t *testing.T) {
	for kind, axes := range map[physics.JointKind]physics.JointAxes{
		physics.JointWeld: {}, physics.JointHinge: {physics.AboutZ: freeAxis}, physics.JointSlider: {physics.AlongZ: freeAxis},
		physics.JointBall: {physics.AboutX: freeAxis, physics.AboutY: freeAxis, physics.AboutZ: freeAxis},
	} {
		w := newWorld(t, physics.Config{Gravity: down})
		var ends [2]physics.Body
		var joints [2]physics.Joint
		for i, def := range []physics.JointDef{{Kind: kind}, sixAxis(axes)} {
			ends[i] = w.add(physics.BodyDef{Shape: box(0.3, 0.1, 0.2), Pos: vec(1, -1, 0.3), Filter: loners})
			def.FrameA.Rot = geom.AxisAngle(vec(1, 2, 0), 0.3)
			joints[i] = w.join(w.anchor(), ends[i], geom.Vec3{}, def)
		}
		w.run(90)
		w.nearVec(fmt.Sprintf("as a %v, its place", kind), w.state(ends[1]).Pos, w.state(ends[0]).Pos, 0.01)
		want := w.joint(joints[0])
		w.nearVec("its force", w.joint(joints[1]).Force, want.Force, 0.02*want.Force.Len())
		w.nearVec("its torque", w.joint(joints[1]).Torque, want.Torque, 0.02*want.Force.Len())
	}
}

func TestEachOfSixAxesHasItsMotorLimitAndSpring(t *testing.T) {
	for freedom := range physics.AboutZ + 1 {
		w := newWorld(t, physics.Config{})
		b := w.add(physics.BodyDef{Shape: box(0.3, 0.1, 0.2), Mass: 2, Pos: vec(0.5, 0.2, -0.3)})
		def := sixAxis(physics.JointAxes{})
		def.FrameA.Rot = geom.AxisAngle(vec(1, 2, 3), 1)
		def.Axes[freedom] = physics.JointAxis{Limit: &physics.JointLimit{Min: -0.25, Max: 2}, Motor: physics.JointMotor{MaxForce: 1e4, Speed: 1}}
		j := w.join(w.anchor(), b, geom.Vec3{}, def)
		expect := func(what string, at float32) {
			t.Helper()
			for n, got := range w.coordinates(j) {
				want := float32(0)
				if physics.Freedom(n) == freedom {
					want = at
				}
				w.near(fmt.Sprintf("with %v %s, %v", freedom, what, physics.Freedom(n)), got, want, 0.006)
			}
		}
		if got := must(w.JointDef(j)).Axes; !reflect.DeepEqual(got, def.Axes) {
			t.Errorf("the axes come back as %+v", got)
		}
		w.run(60)
		expect("driven", 1)
		w.run(120)
		expect("at its limit", 2)
		w.expectAsleep("a stalled motor")

		// Let go a quarter from its target, it passes that after a quarter of its period.
		w.ok(w.SetJointAxis(j, freedom, physics.JointAxis{Spring: physics.JointSpring{Hertz: 0.5, Target: 1.75}}))
		w.run(30)
		expect("sprung", 1.75)
		w.ok(w.SetJointAxis(j, freedom, physics.JointAxis{Limit: &physics.JointLimit{Min: 1.7, Max: 1.7}}))
		w.run(60)
		expect("locked", 1.7)
	}
}

func TestSixSpringsReachTheirTargetsTogether(t *testing.T) {
	r := shapetest.New(2)
	for range shapetest.Rounds(10) {
		w, def := newWorld(t, physics.Config{NoSleep: true}), sixAxis(physics.JointAxes{})
		for n := range def.Axes {
			def.Axes[n].Spring = physics.JointSpring{Hertz: 3, Damping: 1, Target: r.Between(-1.2, 1.2)}
		}
		a, b := w.add(physics.BodyDef{Shape: cube(0.5), Mass: 5}), w.add(physics.BodyDef{Shape: box(0.3, 0.1, 0.2), Mass: 1, Pos: r.InCube(0.2)})
		j := w.join(a, b, geom.Vec3{}, def)
		w.run(400)
		for n, got := range w.coordinates(j) {
			w.near(physics.Freedom(n).String(), got, def.Axes[n].Spring.Target, 0.005)
		}
		w.nearVec("the momentum", w.state(a).Vel.Scale(5).Add(w.state(b).Vel), geom.Vec3{}, 1e-3)
	}
}

func TestSixAxisJointsHoldHeavyLoads(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	chain := w.linkage(20, 0.5, 1000, sixAxis(physics.JointAxes{physics.AboutY: freeAxis, physics.AboutZ: freeAxis}))
	w.under("the widest gap in a chain", w.widestGap(jointSteps(600), chain.joints), 0.005)
	w.under("the energy gained, over that of the drop", w.energy(10, chain.bodies...)/1e5, 0.01)

	w = newWorld(t, physics.Config{Gravity: down})
	brake := physics.JointAxis{Motor: physics.JointMotor{MaxForce: 1e5}}
	arm := w.linkage(4, 0.5, 100, sixAxis(physics.JointAxes{physics.AlongY: brake, physics.AboutZ: brake}))
	w.under("the droop of an arm", w.farthest(120, arm.end()), 0.01)
	brake.Motor.MaxForce, brake.Limit = 1000, &physics.JointLimit{Min: -0.2}
	w.ok(w.SetJointAxis(arm.joints[0], physics.AboutZ, brake))
	w.run(200)
	w.near("the angle at the limit, with a weak motor", w.joint(arm.joints[0]).Position, -0.2, 0.002)
}

func TestEllipticalConeBoundsTheSwing(t *testing.T) {
	const aboutX, aboutY = 1.2, 0.3
	for turn := float32(0); turn < 6.2; turn += 0.45 {
		w := newWorld(t, physics.Config{})
		sin, cos := geom.SinCos(turn)
		b := w.add(physics.BodyDef{Shape: box(0.1, 0.1, 0.3), Pos: vec(0, 0, 0.5), AngVel: vec(cos, sin, 0).Scale(4), Vel: vec(sin, -cos, 0).Scale(2)})
		j := w.join(w.anchor(), b, geom.Vec3{}, physics.JointDef{Cone: aboutX, ConeY: aboutY})
		var widest float32
		first := w.energy(0, b)
		for range 120 {
			w.run(1)
			swing := axisZ.Cross(w.joint(j).FrameB.Rot.Rotate(axisZ)).Normalize().Scale(w.swing(j))
			widest = max(widest, vec(swing.X/aboutX, swing.Y/aboutY, 0).Len())
		}
		w.near(fmt.Sprintf("thrown towards %.2f, the share of the ellipse that it reaches", turn), widest, 1, 0.02)
		w.under("the energy, over its first", w.energy(0, b)/first, 1.01)
	}
}

// gearWheel returns a ball of the given inertia on a hinge about z.
func (w testWorld) gearWheel(at geom.Vec3, inertia float32, motor physics.JointMotor) (physics.Body, physics.Joint) {
	b := w.add(physics.BodyDef{Shape: ball(0.5), Mass: inertia * 10, Pos: at, Filter: loners})
	return b, w.join(w.anchor(), b, at, physics.JointDef{Kind: physics.JointHinge, Motor: motor})
}

func TestGearsShareATorqueAndKeepTheirTeeth(t *testing.T) {
	for _, ratio := range []float32{-3, 0.25, 1, -40} {
		w := newWorld(t, physics.Config{})
		a, driven := w.gearWheel(geom.Vec3{}, 2, physics.JointMotor{MaxForce: 1, Speed: 1})
		b, follower := w.gearWheel(vec(2, 0, 0), 0.5, physics.JointMotor{})
		must(w.AddJoint(a, b, physics.JointDef{Kind: physics.JointGear, Ratio: ratio}))
		var turned [2]float64
		for step := range 3000 {
			was := [...]float32{w.joint(driven).Position, w.joint(follower).Position}
			w.ok(w.Wake(a))
			w.run(1)
			for i, j := range []physics.Joint{driven, follower} {
				turned[i] += math.Remainder(float64(w.joint(j).Position-was[i]), 2*math.Pi)
			}
			if step == 59 {
				w.within2Percent("the spin after a second of 1 N·m", w.state(a).AngVel.Z, 1/(2+0.5*ratio*ratio))
			}
		}
		w.near(fmt.Sprintf("at %v to 1, the slip after 50 s", ratio), float32(turned[1]-turned[0]*float64(ratio)), 0, 0.001)
	}
}

func TestGearsHaveBacklashAndClutches(t *testing.T) {
	w := newWorld(t, physics.Config{})
	a, _ := w.gearWheel(geom.Vec3{}, 1, physics.JointMotor{MaxForce: 1e3, Speed: 1})
	b, _ := w.gearWheel(vec(2, 0, 0), 1, physics.JointMotor{MaxForce: 2})
	gear := must(w.AddJoint(a, b, physics.JointDef{Kind: physics.JointGear, Ratio: -1, Limit: &physics.JointLimit{Min: -0.5, Max: 0.5}}))
	w.run(25)
	w.near("the spin within the backlash", w.state(b).AngVel.Z, 0, 1e-6)
	w.near("the rate of slip", w.joint(gear).Speed, 1, 1e-3)
	w.run(30)
	w.near("the spin past it", w.state(b).AngVel.Z, -1, 0.02)
	w.near("the slip", w.joint(gear).Position, 0.5, 0.01)

	w.ok(w.SetJointLimit(gear, nil))
	w.ok(w.SetJointMotor(gear, physics.JointMotor{MaxForce: 2.5}))
	w.ok(w.SetVelocity(b, geom.Vec3{}, geom.Vec3{}))
	w.run(60)
	w.within2Percent("the spin after a second of a slipping clutch, less the friction", w.state(b).AngVel.Z, -0.5)
}

func TestRackFallsAsItsPinionAllows(t *testing.T) {
	for _, shape := range []*physics.Shape{ball(0.5), box(0.5, 0.5, 0.1)} { // the second comes to turn in every substep
		w := newWorld(t, physics.Config{Gravity: down})
		pinion := w.add(physics.BodyDef{Shape: shape, Mass: 1, Filter: loners})
		w.join(w.anchor(), pinion, geom.Vec3{}, physics.JointDef{Kind: physics.JointHinge})
		rack := w.add(physics.BodyDef{Shape: box(0.05, 2, 0.05), Mass: 30, Pos: vec(0.1, 0, 0), Filter: loners})
		w.join(w.anchor(), rack, vec(0.1, 0, 0), physics.JointDef{Kind: physics.JointSlider, FrameA: geom.Transform{Rot: zToDown}})
		j := must(w.AddJoint(pinion, rack, physics.JointDef{Kind: physics.JointRack, Ratio: -0.1, FrameB: geom.Transform{Rot: zToDown}}))
		m := must(w.Mass(pinion)).Moments
		accel := 300 / (30 + max(m.X, m.Y, m.Z)/0.01)
		w.run(60)
		w.within2Percent("the rack's fall", -w.state(rack).Pos.Y, accel/2)
		w.within2Percent("the pinion's spin", w.state(pinion).AngVel.Z, -accel/0.1)
		w.within2Percent("the force on the teeth", w.joint(j).Force.Y, 30*(10-accel))
		w.near("the slip", w.joint(j).Position, 0, 0.001)
	}
}

func TestCarriedGearsAndRacksKeepTheirRatioOnATumblingCarrier(t *testing.T) {
	zToX := geom.Arc(axisZ, vec(1, 0, 0))
	for name, c := range inOrder(map[string]struct {
		kind, bearing physics.JointKind
		frame         geom.Transform
		ratio, speed  float32
	}{
		"spur":  {physics.JointGear, physics.JointHinge, geom.Transform{Pos: vec(0.6, 0, 0.1)}, -2, 3},
		"fast":  {physics.JointGear, physics.JointHinge, geom.Transform{Pos: vec(0.6, 0, 0)}, -0.1, 60},
		"bevel": {physics.JointGear, physics.JointHinge, geom.Transform{Pos: vec(0.4, 0, 0.4), Rot: zToX}, 0.7, 3},
		"rack":  {physics.JointRack, physics.JointSlider, geom.Transform{Pos: vec(0, 0.3, 0), Rot: zToX}, 0.05, 3},
		"screw": {physics.JointRack, physics.JointSlider, geom.Transform{Pos: vec(0, 0, 0.3)}, 0.02, 3},
	}) {
		for _, kind := range []physics.Kind{physics.Kinematic, physics.Dynamic} {
			w := newWorld(t, physics.Config{})
			spin, vel := vec(0.5, -1, 1.5), vec(20, 0, 5)
			carrier := w.add(physics.BodyDef{Kind: kind, Shape: cube(1), Mass: 100, Filter: loners, Vel: vel, AngVel: spin})
			mount := func(frame geom.Transform, def physics.JointDef) (physics.Body, physics.Joint) {
				b := w.add(physics.BodyDef{Shape: cube(0.2), Mass: 2, Pos: frame.Pos, Rot: frame.Rot, Filter: loners, Vel: vel.Add(spin.Cross(frame.Pos)), AngVel: spin})
				def.FrameA = frame
				return b, must(w.AddJoint(carrier, b, def))
			}
			a, driven := mount(geom.Transform{}, physics.JointDef{Kind: physics.JointHinge, Motor: physics.JointMotor{MaxForce: 5, Speed: c.speed}})
			b, follower := mount(c.frame, physics.JointDef{Kind: c.bearing})
			j := must(w.AddJoint(a, b, physics.JointDef{Kind: c.kind, Ratio: c.ratio, Carried: true}))
			var turned [2]float64
			for step := range 300 {
				was := [...]float32{w.joint(driven).Position, w.joint(follower).Position}
				if w.run(1); step == 100 {
					w.ok(w.Restore(must(w.Save(nil))))
				}
				for i, j := range []physics.Joint{driven, follower} {
					turned[i] += math.Remainder(float64(w.joint(j).Position-was[i]), 2*math.Pi)
				}
			}
			what := fmt.Sprintf("%s on a %v carrier: ", name, kind)
			w.within2Percent(what+"the driver's speed", w.joint(driven).Speed, c.speed)
			w.near(what+"the slip", float32(turned[1]-turned[0]*float64(c.ratio)), 0, 0.003)
			w.near(what+"the rate of slip", w.joint(j).Speed, 0, 0.01*c.speed)
			if !must(w.JointDef(j)).Carried {
				t.Error(what + "its definition is not Carried")
			}
		}
	}
}

func TestPulleyIsAnAtwoodMachine(t *testing.T) {
	for _, c := range []struct{ a, b, ratio float32 }{{3, 1, 1}, {1, 1, 2}, {1, 1000, 1}, {5, 10, 2}} {
		w := newWorld(t, physics.Config{Gravity: down})
		a, b := w.add(physics.BodyDef{Shape: cube(0.2), Mass: c.a}), w.add(physics.BodyDef{Shape: cube(0.2), Mass: c.b, Pos: vec(2, 0, 0)})
		top := geom.Transform{Pos: vec(0, 0.2, 0)}
		j := must(w.AddJoint(a, b, physics.JointDef{Kind: physics.JointPulley, FrameA: top, FrameB: top, OverA: vec(0, 9, 0), OverB: vec(2, 9, 0), Ratio: c.ratio}))
		tension := 10 * (1 + c.ratio) / (1/c.a + c.ratio*c.ratio/c.b)
		w.run(20)
		w.ok(w.ShiftOrigin(vec(5, 0, 0)))
		w.run(20)
		w.near(fmt.Sprintf("%v: A's speed", c), w.state(a).Vel.Y, (tension/c.a-10)*40*tick, 0.02)
		w.within2Percent("the pull on B", w.joint(j).Force.Y, tension*c.ratio)
		w.near("the rope", w.joint(j).Position, 8.8*(1+c.ratio), 0.001)
		if tension == 10*c.a {
			w.expectAsleep("a balanced pulley")
		}
		w.ok(w.SetVelocity(b, vec(0, 15, 0), geom.Vec3{}))
		w.run(2)
		w.near("the pull of a slack rope", w.joint(j).Force.Y, 0, 1e-6)
	}
}

func TestGeneralJointsRefuseWhatTheyCannotUse(t *testing.T) {
	w := newWorld(t, physics.Config{})
	a, b := w.anchor(), w.add(physics.BodyDef{Shape: cube(0.5)})
	before := must(w.Hash())
	for field, def := range map[string]physics.JointDef{
		"Axes is":                    {Axes: &physics.JointAxes{}},
		"Axes[AboutX].Limit.Max":     sixAxis(physics.JointAxes{physics.AboutX: {Limit: &physics.JointLimit{Max: 3.1}}}),
		"Axes[AlongY].Motor.AngVel":  sixAxis(physics.JointAxes{physics.AlongY: {Motor: physics.JointMotor{AngVel: axisZ}}}),
		"Axes[AboutZ].Spring.Hertz":  sixAxis(physics.JointAxes{physics.AboutZ: {Spring: physics.JointSpring{Hertz: -1}}}),
		"JointDef.Motor is":          {Kind: physics.JointSixAxis, Motor: physics.JointMotor{MaxForce: 1}},
		"Ratio is 2, but it is only": {Ratio: 2},
		"Carried is only":            {Kind: physics.JointPulley, Carried: true},
		"share an axis":              {Kind: physics.JointGear, Carried: true, FrameB: geom.Transform{Pos: axisZ}},
		"Ratio is 2000":              {Kind: physics.JointGear, Ratio: 2000},
		"Ratio is -1":                {Kind: physics.JointPulley, Ratio: -1},
		"OverB":                      {Kind: physics.JointRack, OverB: axisZ},
		"ConeY is 1":                 {ConeY: 1},
		"ConeY is -1":                {Cone: 1, ConeY: -1},
	} {
		if _, err := w.AddJoint(a, b, def); !errors.Is(err, physics.ErrInvalid) || !strings.Contains(err.Error(), field) || must(w.Hash()) != before {
			t.Errorf("%s: %v", field, err)
		}
	}
}
