package physics_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics"
)

// These tests are of structures that iterative solvers find hard.

var loners = physics.Filter{Group: 1}

// energy returns the kinetic and potential energy of bodies under a gravity of g.
func (w testWorld) energy(g float32, bodies ...physics.Body) (sum float32) {
	for _, b := range bodies {
		s, m := w.state(b), must(w.Mass(b))
		spin := s.Rot.Mul(m.Axes).Unrotate(s.AngVel)
		sum += m.Total*(s.Vel.LenSq()/2+g*s.Pos.Add(s.Rot.Rotate(m.Center)).Y) + spin.Mul(spin).Dot(m.Moments)/2
	}
	return sum
}

// jointSteps returns n, or a tenth of it in a short run.
func jointSteps(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

func TestChainsFallingFromLevel(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.JointBall, physics.JointHinge} {
		for _, c := range []struct {
			links     int
			end, peak float32
		}{{20, 1, 0.02}, {100, 1, 0.04}, {10, 100, 0.005}, {10, 1000, 0.005}} {
			t.Run(fmt.Sprintf("kind %d, %d links, end of %v kg", kind, c.links, c.end), func(t *testing.T) {
				w := newWorld(t, physics.Config{Gravity: down})
				link, last := must(physics.NewBox(vec(0.25, 0.05, 0.05))), w.anchor()
				var bodies []physics.Body
				var joints []physics.Joint
				for i := range c.links {
					def := physics.BodyDef{Shape: link, Mass: 1, Pos: vec(float32(i)/2+0.25, 0, 0), Filter: loners}
					if i == c.links-1 {
						def.Shape, def.Mass, def.Vel = cube(0.25), c.end, vec(0, 0, 0.5)
					}
					b := w.add(def)
					bodies, joints = append(bodies, b), append(joints, w.join(last, b, vec(float32(i)/2, 0, 0), physics.JointDef{Kind: kind}))
					last = b
				}
				first := w.energy(10, bodies...)
				for range jointSteps(120) {
					w.run(5)
					for _, j := range joints {
						w.near("a gap", w.gap(j), 0, c.peak)
					}
					// Positions run half a substep ahead of velocities, which a rising weight shows.
					lead := c.end * 10 * max(w.state(last).Vel.Y, 0) * tick / 8
					if now := w.energy(10, bodies...) - lead; !(now < first) || t.Failed() {
						t.Fatalf("the energy went from %v to %v", first, now)
					}
				}
			})
		}
	}
}

func TestFastSpin(t *testing.T) {
	// A wheel on its axle keeps any speed.
	w := newWorld(t, physics.Config{Gravity: down})
	wheel := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(0.4, 0.4, 0.1))), AngVel: vec(0, 0, 200)})
	j := w.join(w.anchor(), wheel, vec(0, 0, 0.3), physics.JointDef{Kind: physics.JointHinge})
	w.run(jointSteps(300))
	w.nearVec("the wheel's spin", w.state(wheel).AngVel, vec(0, 0, 200), 0.2)
	w.near("its gap", w.gap(j), 0, 1e-3)

	// A blade held at its end keeps a moderate speed, and sheds a wild one.
	for _, c := range []struct{ spin, keeps, gap float32 }{{10, 0.99, 0.001}, {30, 0.8, 0.012}, {300, 0.1, 0.4}} {
		w := newWorld(t, physics.Config{})
		blade := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(1, 0.1, 0.1))), Pos: vec(1, 0, 0), Vel: vec(0, c.spin, 0), AngVel: vec(0, 0, c.spin)})
		j := w.join(w.anchor(), blade, vec(0, 0, 0), physics.JointDef{Kind: physics.JointHinge})
		for range 60 {
			w.run(1)
			w.near("the blade's gap", w.gap(j), 0, c.gap)
		}
		w.near("the share of its speed that it keeps for a second", w.joint(j).Speed/c.spin, (1+c.keeps)/2, (1-c.keeps)/2)
	}
}

func TestSmallBobOnALongArm(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	b := w.add(physics.BodyDef{Shape: ball(0.005), Pos: vec(3, -4, 0)})
	w.join(w.anchor(), b, vec(0, 0, 0), physics.JointDef{})
	for range jointSteps(300) {
		w.run(1)
		w.near("the arm's length", w.state(b).Pos.Len(), 5, 0.005)
	}
}

// Each tree has ten odd limbs on far pivots, and starts with a nudge. In a "hub" all hang from the first.
func TestTreesDoNotFlutter(t *testing.T) {
	for seed := range uint64(jointSteps(40)) {
		r, w := rand.New(rand.NewPCG(seed, 1)), newWorld(t, physics.Config{NoSleep: true})
		random := func(size float32) geom.Vec3 {
			return vec(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5).Scale(2 * size)
		}
		limbs := []physics.Body{w.anchor()}
		for i := range 10 {
			parent := limbs[max(0, i-r.IntN(3))]
			if hub := seed%2 == 0; hub {
				parent = limbs[min(i, 1)]
			}
			pivot := w.state(parent).Pos.Add(random(0.2))
			limbs = append(limbs, w.add(physics.BodyDef{
				Shape: must(physics.NewBox(random(0.2).Abs().Add(vec(0.02, 0.02, 0.02)))), Filter: loners,
				Mass: 0.3 + 10*r.Float32()*r.Float32(), Pos: pivot.Add(random(0.2)), Vel: random(0.3),
			}))
			def := physics.JointDef{Kind: []physics.JointKind{physics.JointBall, physics.JointHinge, physics.JointWeld}[r.IntN(3)]}
			if def.Kind != physics.JointWeld && r.IntN(2) == 0 {
				def.Limit = &physics.JointLimit{Min: -0.5, Max: 0.5}
			}
			w.join(parent, limbs[i+1], pivot, def)
		}
		first := w.energy(0, limbs...)
		w.run(jointSteps(400))
		if last := w.energy(0, limbs...); !(last < first) {
			t.Errorf("seed %d: the energy went from %v to %v", seed, first, last)
		}
	}
}

func TestManyJointsOnOneBody(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	hub := w.add(physics.BodyDef{Shape: ball(1), Mass: 20, Filter: loners})
	top := w.join(w.anchor(), hub, vec(0, 1, 0), physics.JointDef{})
	var joints []physics.Joint
	for i := range 100 {
		sin, cos := geom.SinCos(float32(i) * 3.6 * degree)
		b := w.add(physics.BodyDef{Shape: ball(0.1), Mass: 1, Pos: vec(cos, -0.5, sin), Filter: loners})
		joints = append(joints, w.join(hub, b, vec(cos, 0, sin), physics.JointDef{}))
	}
	for range jointSteps(30) {
		w.run(10)
		for _, j := range joints {
			w.near("a gap", w.gap(j), 0, 0.01)
		}
	}
	if !testing.Short() {
		w.nearVec("the force that holds it all", w.joint(top).Force, vec(0, 1200, 0), 60)
	}
}

// Four joints are the fewest that can flutter.
func TestLightFrameOnFourJoints(t *testing.T) {
	for kind := range physics.JointWeld + 1 {
		for _, corner := range []physics.BodyDef{{Kind: physics.Static}, {Mass: 2}, {Mass: 20}, {Mass: 200}} {
			w := newWorld(t, physics.Config{NoSleep: true})
			frame := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(1, 0.1, 0.6))), Mass: 1, Vel: vec(0.1, 0.2, 0.3), AngVel: vec(0.3, 0.1, 0.2)})
			bodies := []physics.Body{frame}
			for _, at := range []geom.Vec3{{X: 1, Z: 0.6}, {X: -1, Z: 0.6}, {X: 1, Z: -0.6}, {X: -1, Z: -0.6}} {
				corner.Pos = at.Add(vec(0, 0.3, 0))
				bodies = append(bodies, w.add(corner))
				def := physics.JointDef{Kind: kind, FrameA: geom.Transform{Pos: at}, FrameB: geom.Transform{Pos: vec(0, -0.3, 0)}}
				if kind == physics.JointDistance {
					def.FrameB.Pos.Y = 0
				}
				must(w.AddJoint(frame, bodies[len(bodies)-1], def))
			}
			first := w.energy(0, bodies...)
			w.run(jointSteps(300))
			if last := w.energy(0, bodies...); !(last < first) {
				t.Errorf("kind %d, corners of %v kg: the energy went from %v to %v", kind, corner.Mass, first, last)
			}
		}
	}
}

func TestJointsUnderChangingSteps(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
	b := w.bob(vec(1, 0, 0))
	j := w.join(w.anchor(), b, vec(0, 0, 0), physics.JointDef{Kind: physics.JointHinge, Limit: &physics.JointLimit{Max: 1}, Spring: physics.JointSpring{Hertz: 0.1}})
	for range 5 {
		for _, dt := range []float32{tick, 1e-3, tick, 0, 0.05, 1e-6, tick / 2, tick} {
			w.ok(w.Step(dt))
			w.nearVec(fmt.Sprintf("the place after a step of %v", dt), w.state(b).Pos, vec(1, 0, 0), 0.002)
			w.nearVec("the velocity", w.state(b).Vel, geom.Vec3{}, 0.01)
		}
	}
	w.run(5)
	w.nearVec("the force", w.joint(j).Force, vec(0, bobMass*10, 0), 0.01)
}

func TestPivotsThatStartApartMeetWithoutAKick(t *testing.T) {
	for kind := range physics.JointWeld + 1 {
		w := newWorld(t, physics.Config{})
		b := w.add(physics.BodyDef{Shape: cube(0.2), Pos: vec(3, 2, 0), Rot: geom.AxisAngle(vec(1, 1, 0), 2)})
		def := physics.JointDef{Kind: kind, FrameB: geom.Transform{Pos: vec(0.3, 0, 0)}}
		if kind == physics.JointSlider || kind == physics.JointDistance {
			def.Limit = &physics.JointLimit{Min: 0.5, Max: 0.5}
		}
		j := must(w.AddJoint(w.anchor(), b, def))
		w.run(20)
		w.near("the gap", w.gap(j), orZero(def.Limit).Min, 1e-3)
		w.nearVec("the velocity", w.state(b).Vel, geom.Vec3{}, 0.01)
	}
}

func orZero(limit *physics.JointLimit) physics.JointLimit {
	if limit == nil {
		return physics.JointLimit{}
	}
	return *limit
}

func TestCarOnSprungWheels(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	chassis := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(2, 0.3, 0.7))), Mass: 1000, Pos: vec(0, 0.9, 0), Filter: loners})
	var struts, axles []physics.Joint
	for _, at := range []geom.Vec3{{X: 1.4, Y: 0.4, Z: 1}, {X: -1.4, Y: 0.4, Z: 1}, {X: 1.4, Y: 0.4, Z: -1}, {X: -1.4, Y: 0.4, Z: -1}} {
		hub, wheel := w.add(physics.BodyDef{Mass: 20, Pos: at}), w.add(physics.BodyDef{Shape: ball(0.4), Mass: 30, Pos: at, Filter: loners})
		struts = append(struts, w.join(chassis, hub, at, physics.JointDef{
			Kind: physics.JointSlider, FrameA: geom.Transform{Rot: zToDown}, Spring: physics.JointSpring{Hertz: 7, Damping: 3},
		}))
		axles = append(axles, w.join(hub, wheel, at, physics.JointDef{Kind: physics.JointHinge}))
	}
	w.run(jointSteps(100) + 50)
	for i, strut := range struts {
		w.nearVec("a strut's force", w.joint(strut).Force, vec(0, -2500, 0), 125)
		w.ok(w.SetJointMotor(axles[i], physics.JointMotor{MaxForce: 400, Speed: -10}))
	}
	// The motors give 4,000 N, which moves 1,200 kg and turns 48 kg's worth of wheels.
	w.run(30)
	w.nearVec("the velocity after half a second", w.state(chassis).Vel, vec(4000./1248/2, 0, 0), 0.08)
	w.run(90)
	w.nearVec("the velocity at the motors' speed", w.state(chassis).Vel, vec(4, 0, 0), 0.05)
}

// net adds n×n beads, a few of them heavy, with every kind of joint between them.
func (w testWorld) net(n int) {
	var net []physics.Body
	bead := ball(0.05)
	for i := range n * n {
		pos := vec(float32(i%n), 0, float32(i/n))
		net = append(net, w.add(physics.BodyDef{Shape: bead, Pos: pos, Filter: loners, Mass: 1 + float32(500*(i%23/22))}))
		for k, other := range []int{i - 1, i - n} {
			if other < 0 || k == 0 && i%n == 0 {
				continue
			}
			def := physics.JointDef{Kind: physics.JointKind((i + k) % 7 % 5), Break: physics.JointBreak{Force: 3e3}}
			if def.Kind != physics.JointWeld && i%3 > 0 {
				def.Motor, def.Limit = motorFor(def.Kind, 5, 1), &physics.JointLimit{Max: 0.2}
			}
			w.join(net[other], net[i], pos.Lerp(w.state(net[other]).Pos, 0.5), def)
		}
	}
	w.ok(w.SetKind(net[0], physics.Static))
}

func TestJointsGiveOneHash(t *testing.T) {
	run := func(workers int) uint64 {
		w := newWorldOn(t, workers, physics.Config{Gravity: down})
		w.net(jointSteps(40) + 1) // in a long run, large enough to be split between workers
		w.run(15)
		return must(w.Hash())
	}
	want := run(1)
	lanestest.EachPath(t, func(t *testing.T) {
		if got := run(3); got != want {
			t.Errorf("three workers give %x, and one %x", got, want)
		}
	})
}

func TestJointsResumeFromEverySave(t *testing.T) {
	w, rewound := newWorld(t, physics.Config{Gravity: down}), newWorld(t, physics.Config{Gravity: down})
	w.net(5)
	rewound.net(5)
	first := len(must(w.Joints(nil)))
	for step := range jointSteps(100) {
		w.run(1)
		rewound.run(1)
		saved := must(rewound.Save(nil))
		rewound.run(2)
		rewound.ok(rewound.Restore(saved))
		if must(w.Hash()) != must(rewound.Hash()) {
			t.Fatalf("the worlds differ after step %d", step)
		}
	}
	if left := len(must(w.Joints(nil))); !testing.Short() && (left == first || left == 0) {
		t.Errorf("%d of %d joints are left, so breaking was not tried", left, first)
	}
}
