package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// These tests are of bodies that spin fast.

// spinMomentum returns a body's angular momentum about its centre.
func (w testWorld) spinMomentum(b physics.Body) geom.Vec3 {
	s, m := w.state(b), must(w.Mass(b))
	axes := s.Rot.Mul(m.Axes)
	return axes.Rotate(axes.Unrotate(s.AngVel).Mul(m.Moments))
}

// A fast top that is let go at a lean nods between that and a little more, and never falls.
func TestTopKeepsItsLean(t *testing.T) {
	const lean = 0.1
	for _, c := range []struct {
		size, spin float32
		jointed    bool
	}{{1, 60, false}, {1, 30, false}, {1, 150, false}, {0.1, 60, true}, {0.1, 200, true}, {1, 60, true}} {
		w := newWorld(t, physics.Config{Gravity: down})
		tip, rot := 0.02*c.size, geom.AxisAngle(axisZ, lean)
		top := w.add(physics.BodyDef{Pos: vec(0, tip, 0), Rot: rot, AngVel: rot.Rotate(vec(0, c.spin, 0)), Parts: []physics.Part{
			{Shape: ball(tip), Material: slippery},
			{Shape: must(physics.NewHull(shapetest.Prism(16, vec(0.5, 0.05, 0.5).Scale(c.size)))), Pos: vec(0, 0.25*c.size, 0), Material: slippery},
		}})
		m := must(w.Mass(top))
		axial, across := max(m.Moments.X, m.Moments.Y, m.Moments.Z), min(m.Moments.X, m.Moments.Y, m.Moments.Z)
		if c.jointed {
			w.join(w.anchor(), top, vec(0, tip, 0), physics.JointDef{})
			across += m.Total * m.Center.LenSq()
		} else {
			w.floor()
		}
		// For small leans the greatest is lean/√(1 − 4·I₁·m·g·l/(I₃·ω)²).
		nod := lean / geom.Sqrt(1-4*across*m.Total*10*m.Center.Len()/(axial*axial*c.spin*c.spin))
		var off float32
		for range jointSteps(600) {
			w.run(1)
			now := float32(math.Acos(float64(min(w.state(top).Rot.Rotate(vec(0, 1, 0)).Y, 1))))
			off = max(off, now-nod, lean-now)
		}
		w.under(fmt.Sprintf("%+v: the lean outside theory's range", c), off, 0.03)
		w.near("the share of its spin that it keeps", w.state(top).AngVel.Len()/c.spin, 1, 0.02)
	}
}

func TestSpinningCubeStaysInPlace(t *testing.T) {
	for name, material := range map[string]*physics.Material{"in space": nil, "on ice": slippery, "on the ground": elastic(0)} {
		w := newWorld(t, physics.Config{})
		if material != nil {
			w.floor()
			w.ok(w.SetGravity(down))
		}
		b := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0, 0.5, 0), AngVel: vec(0, 10, 0), Material: material})
		w.run(jointSteps(600))
		pos := w.state(b).Pos
		w.under("the drift "+name, vec(pos.X, 0, pos.Z).Len(), 1e-4)
	}
}

func TestTumblingKeepsMomentumAndEnergy(t *testing.T) {
	r := shapetest.New(5)
	for _, shape := range []*physics.Shape{box(0.5, 0.01, 0.3), box(0.5, 0.02, 0.03), box(0.1, 0.2, 0.3)} {
		for _, spin := range []float32{1, 4, 10, 50, 200} {
			var momentum, energy float32
			for range 4 {
				w := newWorld(t, physics.Config{})
				b := w.add(physics.BodyDef{Shape: shape, Rot: r.Rotation(), AngVel: r.Direction().Scale(spin)})
				first, firstEnergy := w.spinMomentum(b), w.energy(0, b)
				for range jointSteps(600) {
					w.run(1)
					momentum = max(momentum, w.spinMomentum(b).Sub(first).Len()/first.Len())
					energy = max(energy, w.energy(0, b)/firstEnergy-1, 1-w.energy(0, b)/firstEnergy)
				}
			}
			w := testWorld{t: t}
			w.under(fmt.Sprintf("at %v rad/s, the change of momentum", spin), momentum, 0.01)
			w.under("that of energy", energy, 0.01)
		}
	}
}

func TestSpinningCapsuleGainsNoEnergyFromTheFloor(t *testing.T) {
	capsule, r := must(physics.NewCapsule(vec(-0.2, 0, 0), vec(0.2, 0, 0), 0.1)), shapetest.New(7)
	spins := []geom.Vec3{{X: 40, Y: 10, Z: 5}}
	for range shapetest.Rounds(20) {
		spins = append(spins, r.Direction().Scale(r.Between(20, 50)))
	}
	for _, hertz := range []int{60, 120} {
		var gain float32
		for _, spin := range spins {
			w := newWorld(t, physics.Config{Gravity: down})
			w.floor()
			b := w.add(physics.BodyDef{Shape: capsule, Pos: vec(0, 0.5, 0), AngVel: spin})
			first := w.energy(10, b)
			for range jointSteps(10 * hertz) {
				w.ok(w.Step(1 / float32(hertz)))
				gain = max(gain, w.energy(10, b)/first-1)
			}
		}
		testWorld{t: t}.under(fmt.Sprintf("the gain at %d Hz", hertz), gain, 0.01)
	}
}

func TestRiderStaysPutOnADynamicTurntable(t *testing.T) {
	for _, spin := range []float32{0.5, 1.5} {
		w := newWorld(t, physics.Config{Gravity: down})
		table := w.add(physics.BodyDef{Shape: box(3, 0.1, 3), AngVel: vec(0, spin, 0)})
		w.join(w.anchor(), table, geom.Vec3{}, physics.JointDef{Kind: physics.JointHinge, FrameA: geom.Transform{Rot: zToDown}, Motor: physics.JointMotor{MaxForce: 1e6, Speed: -spin}})
		rider := w.add(physics.BodyDef{Shape: cube(0.25), Pos: vec(1.5, 0.35, 0), Vel: vec(0, 0, -1.5*spin), AngVel: vec(0, spin, 0)})
		w.run(jointSteps(600))
		w.under(fmt.Sprintf("its creep at %v rad/s", spin), w.state(table).Rot.Unrotate(w.state(rider).Pos).Sub(vec(1.5, 0.35, 0)).Len(), 0.01)
	}
}

func TestSpeedAndSpinStopAtTheirCaps(t *testing.T) {
	for _, shape := range []*physics.Shape{ball(0.5), box(0.1, 0.2, 0.3)} {
		w := newWorld(t, physics.Config{})
		b := w.add(physics.BodyDef{Shape: shape, Mass: 1, Vel: vec(1900, 1900, 1900), AngVel: vec(990, 990, 990)})
		for range 20 {
			w.under("the speed", w.state(b).Vel.Len(), 2000.01)
			w.under("the spin", w.state(b).AngVel.Len(), 1000.01)
			w.ok(w.AddForce(b, vec(1e5, 1e5, 0), vec(3000, 3000, 3000)))
			w.run(1)
		}
	}
}

func TestAHugeTorqueSpinsABodyAtItsCap(t *testing.T) {
	for _, mass := range []float32{1e-3, 1} {
		w := newWorld(t, physics.Config{})
		b := w.add(physics.BodyDef{Shape: box(0.1, 0.2, 0.3), Mass: mass})
		for range 5 {
			w.ok(w.AddForce(b, geom.Vec3{}, vec(1e7, 2e6, 0)))
			w.run(1)
			w.near("the spin", w.state(b).AngVel.Len(), 1000, 1)
		}
	}
}
