package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// These tests are of joints under loads that are great for their bodies.

// linkage is a row of bodies, each joined to the one before.
type linkage struct {
	bodies []physics.Body
	joints []physics.Joint
}

// linkage lays n links of 1 kg along x from an anchor at the origin, and then a ball of the end's mass unless that is 0.
func (w testWorld) linkage(n int, length, end float32, def physics.JointDef) (l linkage) {
	last, link := w.anchor(), box(length/2, length/10, length/10)
	for i := 0; i < n || i == n && end > 0; i++ {
		body := physics.BodyDef{Shape: link, Mass: 1, Pos: vec((float32(i)+0.5)*length, 0, 0), Filter: loners}
		if i == n {
			body.Shape, body.Mass = ball(length/2), end
		}
		b := w.add(body)
		if def.Kind == physics.JointDistance {
			l.joints = append(l.joints, must(w.AddJoint(last, b, def)))
		} else {
			l.joints = append(l.joints, w.join(last, b, vec(float32(i)*length, 0, 0), def))
		}
		l.bodies, last = append(l.bodies, b), b
	}
	return l
}

func (l linkage) end() physics.Body { return l.bodies[len(l.bodies)-1] }

// widestGap takes n steps, and returns the most by which any of the joints opened.
func (w testWorld) widestGap(n int, joints []physics.Joint) (widest float32) {
	for range n {
		w.run(1)
		for _, j := range joints {
			widest = max(widest, w.gap(j))
		}
	}
	return widest
}

// farthest takes n steps, and returns the most by which a body strayed from where it is now.
func (w testWorld) farthest(n int, b physics.Body) (way float32) {
	start := w.state(b).Pos
	for range n {
		w.run(1)
		way = max(way, w.state(b).Pos.Sub(start).Len())
	}
	return way
}

func TestHeavyWeightSwingsOnALightChain(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.JointBall, physics.JointHinge} {
		for _, c := range []struct {
			links       int
			length, end float32
		}{{20, 0.5, 1000}, {20, 0.1, 1000}, {20, 0.25, 100}, {5, 1, 1000}, {50, 0.2, 1000}} {
			w := newWorld(t, physics.Config{Gravity: down})
			l := w.linkage(c.links, c.length, c.end, physics.JointDef{Kind: kind})
			w.ok(w.SetVelocity(l.end(), vec(0, 0, 0.5), geom.Vec3{}))
			w.under(fmt.Sprintf("kind %d, %v: the widest gap", kind, c), w.widestGap(jointSteps(600), l.joints), 0.005)
			drop := 10 * c.end * c.length * float32(c.links)
			if c.end == 1000 { // under a lighter one the chain goes slack and whips
				w.under("the energy lost, over that of the drop", -w.energy(10, l.bodies...)/drop, 0.06)
			}
			w.under("the energy gained", w.energy(10, l.bodies...)/drop, 0.01)
		}
	}
}

func TestHeavyWeightHangsOnRodsAndRopes(t *testing.T) {
	for _, limit := range []*physics.JointLimit{nil, {Max: 0.5}} {
		w := newWorld(t, physics.Config{Gravity: down})
		l := w.linkage(10, 0.5, 1000, physics.JointDef{Kind: physics.JointDistance, Limit: limit})
		w.under("the most stretch", w.widestGap(jointSteps(600), l.joints[1:])-0.5, 0.005)
		w.under("the energy gained, over that of the drop", w.energy(10, l.bodies...)/5e4, 0.01)
	}
}

func TestSlackChainCatchesAHeavyWeight(t *testing.T) {
	for _, vel := range []geom.Vec3{{X: -5}, {X: -8, Y: 3, Z: 1}, {X: -3, Y: 8}} {
		w := newWorld(t, physics.Config{Gravity: down})
		l := w.linkage(20, 0.25, 1000, physics.JointDef{})
		for i, b := range l.bodies {
			w.ok(w.SetVelocity(b, vel.Scale(float32(i)/20).Add(vec(0, float32(i%2), 0)), geom.Vec3{}))
		}
		first, widest, gain := w.energy(10, l.bodies...), float32(0), float32(-1)
		for range jointSteps(400) {
			widest, gain = max(widest, w.widestGap(1, l.joints)), max(gain, w.energy(10, l.bodies...)/first-1)
		}
		w.under(fmt.Sprintf("thrown at %v: the widest gap", vel), widest, 0.05)
		w.under("the energy gained", gain, 0.02)
	}
}

func TestWeldedBeamStaysStraight(t *testing.T) {
	for _, c := range []struct{ length, end float32 }{{0.5, 0}, {1, 0}, {0.1, 0}, {0.5, 100}} {
		w := newWorld(t, physics.Config{Gravity: down})
		l := w.linkage(10, c.length, c.end, physics.JointDef{Kind: physics.JointWeld})
		w.under(fmt.Sprintf("%v: the droop of the tip", c), w.farthest(120, l.end()), 0.01)
		w.expectAsleep("a beam")
	}
}

func TestArmWithMotorsHoldsAHeavyLoad(t *testing.T) {
	for _, end := range []float32{1, 100, 1000} {
		w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
		l := w.linkage(4, 0.5, end, physics.JointDef{Kind: physics.JointHinge, Motor: physics.JointMotor{MaxForce: 1e5}})
		w.under(fmt.Sprintf("the droop under %v kg", end), w.farthest(jointSteps(600), l.end()), 0.01)
		torque := 10 * (2.25*end + 4)
		w.within2Percent("the torque at the shoulder", w.joint(l.joints[0]).Torque.Z, torque)

		// A motor with nine tenths of that gives way, and then a limit takes over.
		w.ok(w.SetJointMotor(l.joints[0], physics.JointMotor{MaxForce: 0.9 * torque}))
		w.ok(w.SetJointLimit(l.joints[0], &physics.JointLimit{Min: -0.2}))
		w.run(20)
		w.within2Percent("the torque of a weak motor", w.joint(l.joints[0]).Torque.Z, 0.9*torque)
		w.run(200)
		w.near("the angle at the limit", w.joint(l.joints[0]).Position, -0.2, 0.002)
	}
}

func TestBridgeCarriesAHeavyCrate(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	last, plank := w.anchor(), box(0.25, 0.05, 1)
	var joints []physics.Joint
	at := func(i int) geom.Vec3 { return vec(float32(i)/2-5, float32(i*(i-20))/100, 0) }
	for i := range 20 {
		b := w.add(physics.BodyDef{Shape: plank, Mass: 1, Pos: at(i).Lerp(at(i+1), 0.5), Rot: geom.Arc(vec(1, 0, 0), at(i+1).Sub(at(i))), Filter: loners})
		joints, last = append(joints, w.join(last, b, at(i), physics.JointDef{Kind: physics.JointHinge})), b
	}
	joints = append(joints, w.join(last, w.anchor(), at(20), physics.JointDef{Kind: physics.JointHinge}))
	crate := w.add(physics.BodyDef{Shape: cube(0.5), Mass: 1000, Pos: vec(0, -0.4, 0)})
	w.under("the widest gap", w.widestGap(jointSteps(300), joints), 0.005)
	w.near("the crate's height", w.state(crate).Pos.Y, -0.55, 0.15)
}

func TestHeavyBodyLandsOnLightFeet(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.JointWeld, physics.JointHinge} {
		for _, mass := range []float32{30, 100, 1000} {
			for _, drop := range []float32{0, 0.5, 3} {
				w := newWorld(t, physics.Config{Gravity: down})
				w.floor()
				top := w.add(physics.BodyDef{Shape: box(1, 0.2, 1), Mass: mass, Pos: vec(0, 0.8+drop, 0)})
				for i := range 4 {
					at := vec(float32(i%2*2-1), 0.3+drop, float32(i/2*2-1))
					w.join(top, w.add(physics.BodyDef{Shape: ball(0.3), Mass: 1, Pos: at}), at, physics.JointDef{Kind: kind})
				}
				var deepest float32
				for range 240 {
					w.run(1)
					deepest = max(deepest, 0.8-w.state(top).Pos.Y)
				}
				what := fmt.Sprintf("kind %d, %v kg from %v m", kind, mass, drop)
				w.under(what+": the most that it sinks", deepest, 0.03)
				w.under("that at rest", 0.8-w.state(top).Pos.Y, 0.01)
				w.expectAsleep(what)
			}
		}
	}
}

func TestChainBreaksAtItsRatedLoad(t *testing.T) {
	for rating, left := range map[float32]int{28000: 10, 33000: 11} {
		w := newWorld(t, physics.Config{Gravity: down})
		l := w.linkage(10, 0.5, 1000, physics.JointDef{})
		w.ok(w.SetJointBreak(l.joints[4], physics.JointBreak{Force: rating}))
		w.run(120) // at the bottom of the swing the chain bears three times the weight
		if got := len(must(w.Joints(nil))); got != left {
			t.Errorf("with one rated %v N, %d joints are left, want %d", rating, got, left)
		}
	}
}

func TestJointsThatDisagreeGainNoEnergy(t *testing.T) {
	r := shapetest.New(1)
	for _, kind := range []physics.JointKind{physics.JointBall, physics.JointHinge, physics.JointSlider, physics.JointWeld} {
		for _, post := range []physics.BodyDef{{Kind: physics.Static}, {Shape: cube(0.5)}, {Shape: cube(0.5), Mass: 30}} {
			for round := range shapetest.Rounds(24) {
				w := newWorld(t, physics.Config{})
				a, b := w.add(post), w.add(physics.BodyDef{Shape: box(0.5, 0.05, 1), Pos: vec(1.1, 0, 0)})
				first := w.join(a, b, vec(0.6, 0, 0.4), physics.JointDef{Kind: kind})
				// The second is a centimetre out on either body, and may be tilted.
				frames := [2]geom.Transform{{Pos: vec(0.6, 0, -0.4)}, {Pos: vec(0.6, 0, -0.4)}}
				frames[round%2].Pos = frames[0].Pos.AddScaled(r.Direction(), 0.01)
				frames[round/2%2].Rot = geom.AxisAngle(r.Direction(), 0.02*float32(round%3/2))
				must(w.AddJoint(a, b, physics.JointDef{Kind: kind, InWorld: true, FrameA: frames[0], FrameB: frames[1]}))
				what := fmt.Sprintf("kind %d, on a post of kind %d and mass %v, round %d: a door", kind, post.Kind, post.Mass, round)
				for range 150 {
					if w.run(1); w.state(b).AngVel.Len() > 0.5 {
						t.Fatalf("%s turns at %v", what, w.state(b).AngVel)
					}
				}
				if kind == physics.JointSlider {
					w.near(what+"'s travel", w.joint(first).Position, 0, 0.003)
				}
				w.expectAsleep(what)
				w.ok(w.Close())
			}
		}
	}
}

func TestTwoSlidersThatAgreeRunFreelyUnderALoad(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	rails, drawer := w.anchor(), w.add(physics.BodyDef{Shape: box(0.5, 0.05, 1), Pos: vec(0.3, 0, 0), Vel: axisZ})
	for _, x := range []float32{-0.5, 0.5} {
		w.join(rails, drawer, vec(x, 0, 0), physics.JointDef{Kind: physics.JointSlider})
	}
	w.run(180)
	w.near("its speed", w.state(drawer).Vel.Z, 1, 0.001)
}

func (w testWorld) swing(j physics.Joint) float32 {
	s := w.joint(j)
	return float32(math.Acos(float64(min(1, s.FrameA.Rot.Rotate(axisZ).Dot(s.FrameB.Rot.Rotate(axisZ))))))
}

func TestStrongBallMotorStopsAtItsCone(t *testing.T) {
	for _, spin := range []geom.Vec3{{X: 2, Z: 1}, {X: 5}, {X: -1, Y: 3, Z: -4}} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		base, arm := w.add(physics.BodyDef{Shape: box(1, 0.25, 1), Pos: vec(0, 0.25, 0)}), w.add(physics.BodyDef{Shape: box(0.1, 0.5, 0.1), Pos: vec(0, 1.1, 0)})
		j := w.join(base, arm, vec(0, 0.6, 0), physics.JointDef{Cone: 0.5, Limit: &physics.JointLimit{Min: -0.5, Max: 0.5}, Motor: physics.JointMotor{MaxForce: 1e6, AngVel: spin}})
		var past float32
		for range jointSteps(600) {
			w.run(1)
			past = max(past, w.swing(j)-0.5, w.joint(j).Position-0.5, -0.5-w.joint(j).Position)
		}
		w.under(fmt.Sprintf("driven at %v: the angle past a limit", spin), past, 0.05)
	}
}

func TestLimbOutsideItsConeEasesBack(t *testing.T) {
	w := newWorld(t, physics.Config{})
	bodies, joints := w.mannequin(physics.BodyDef{})
	hip, turn := w.joint(joints[3]).FrameA.Pos, geom.AxisAngle(vec(1, 0, 0), 2)
	for _, b := range bodies[3:5] {
		w.ok(w.Teleport(b, geom.Transform{Pos: hip.Sub(turn.Rotate(hip)), Rot: turn}))
	}
	var fastest float32
	for range 90 {
		knee := w.joint(joints[4]).FrameB.Pos
		w.run(1)
		fastest = max(fastest, w.joint(joints[4]).FrameB.Pos.Sub(knee).Len()/tick)
		for _, b := range bodies {
			fastest = max(fastest, w.state(b).Vel.Len())
		}
	}
	w.under("the highest speed", fastest, 2)
	w.under("the swing at the end", w.swing(joints[3]), 0.81)
}

func TestRagdollsHoldTogetherInHardLandings(t *testing.T) {
	for name, ground := range grounds() {
		for _, speed := range []float32{9, 20, 40} {
			r, widest := shapetest.New(3), float32(0)
			for range shapetest.Rounds(12) {
				w := newWorld(t, physics.Config{Gravity: down})
				w.add(ground)
				_, joints := w.mannequin(physics.BodyDef{Pos: vec(0, 2.5, 0), Rot: r.Rotation(), Vel: vec(1, -speed, 0), AngVel: r.InCube(2)})
				widest = max(widest, w.widestGap(45, joints[1:]))
			}
			testWorld{t: t}.under(fmt.Sprintf("the widest gap on a %s at %v m/s", name, speed), widest, 0.02)
		}
	}
}

// The car is that of docs/joints.md: a slider to each hub, a steering hinge for those in front, and a hinge to the wheel.
func TestJointedCarSteersItsCircle(t *testing.T) {
	const wheelbase, track, radius = 2.8, 2, 35
	for _, speed := range []float32{5, 10} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		chassis := w.add(physics.BodyDef{Shape: box(2, 0.3, 0.7), Mass: 1200, Pos: vec(0, 0.9, 0), Filter: loners})
		upright := geom.Transform{Rot: zToDown}
		for _, at := range []geom.Vec3{{X: 1.4, Y: 0.4, Z: 1}, {X: -1.4, Y: 0.4, Z: 1}, {X: 1.4, Y: 0.4, Z: -1}, {X: -1.4, Y: 0.4, Z: -1}} {
			hub, axle := w.add(physics.BodyDef{Mass: 5, Pos: at}), physics.JointDef{Kind: physics.JointHinge}
			w.join(chassis, hub, at, physics.JointDef{Kind: physics.JointSlider, FrameA: upright, Spring: physics.JointSpring{Hertz: 14, Damping: 6}})
			if at.X > 0 {
				knuckle, angle := w.add(physics.BodyDef{Mass: 5, Pos: at}), geom.Atan2(wheelbase, radius-at.Z*track/2)
				w.join(hub, knuckle, at, physics.JointDef{Kind: physics.JointHinge, FrameA: upright, Limit: &physics.JointLimit{Min: angle, Max: angle}})
				hub = knuckle
			} else {
				axle.Motor = physics.JointMotor{MaxForce: 400, Speed: -speed / 0.4 * (1 - at.Z/radius)}
			}
			w.join(hub, w.add(physics.BodyDef{Shape: ball(0.4), Mass: 20, Pos: at, Filter: loners}), at, axle)
		}
		w.run(480)
		before := w.state(chassis)
		w.run(120)
		after := w.state(chassis)
		turn := before.Rot.Unrotate(after.Rot.Rotate(vec(1, 0, 0)))
		sin, _ := geom.SinCos(geom.Atan2(turn.Z, turn.X) / 2)
		circle := after.Pos.Sub(before.Pos).Len() / (2 * sin)
		w.under(fmt.Sprintf("at %v m/s, the error in the radius", speed), max(circle/radius-1, 1-circle/radius), 0.1)
		w.near("the speed", after.Vel.Len(), speed, speed/10)
	}
}
