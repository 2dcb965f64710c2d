package body

import (
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// stepInFlight takes all the states, a multiple of eight, through a step of four substeps.
func stepInFlight(states []State) {
	n, clock := len(states), NewClock(geom.Vec3{}, 1./60, 1./240, 15)
	ids, motions, starts := make([]int32, n), make([]Motion, n), make([]Start, n)
	for i := range ids {
		ids[i] = int32(i)
	}
	Remember(states, ids, starts)
	Begin(&clock, states, ids, motions, make([]Integrator, n))
	FinishFlight(&clock, states, ids, motions, starts, make([]Report, n/lanes.Width))
}

func TestFlightMatchesItsTwin(t *testing.T) {
	lanestest.NeedAsm(t)
	r, states := rand.New(rand.NewPCG(3, 3)), make([]State, 256)
	for i := range states {
		if states[i] = randomState(r); i%5 == 0 {
			states[i].Moments.Y, states[i].InvMoments.Y = states[i].Moments.X, states[i].InvMoments.X
		}
	}
	want, got := lanestest.Clone(t, states), lanestest.Clone(t, states)
	lanestest.With(false, func() { stepInFlight(want) })
	lanestest.With(true, func() { stepInFlight(got) })
	lanestest.SameBits(t, "states", got, want)
}

func TestRotationIsAboutTheVectorByItsLength(t *testing.T) {
	axis := geom.Vec3{X: 2, Y: -1, Z: 2}.Scale(1. / 3)
	for angle := float32(0); angle < 20; angle += 0.01 {
		got := Rotation(axis.Scale(angle))
		if off := got.Rotate(axis.Perp()).Sub(geom.AxisAngle(axis, angle).Rotate(axis.Perp())).Len(); off > 1e-6*(2+angle) {
			t.Fatalf("a turn by %v is %v off", angle, off)
		}
	}
}

// reference steps Euler's equations, with torque and damping, in principal axes by the midpoint rule in 400 substeps.
func reference(s State) (rot geom.Quat, spin geom.Vec3) {
	const n, h = 400, 1. / 60 / 400
	axes := s.Rot.Mul(s.Principal)
	rate := func(w geom.Vec3) geom.Vec3 {
		return w.Mul(s.Moments).Cross(w).Add(axes.Unrotate(s.Load.Ang)).Mul(s.InvMoments).AddScaled(w, -s.AngDamping)
	}
	spin = axes.Unrotate(s.Vel.Ang)
	for range n {
		mid := spin.AddScaled(rate(spin), h/2)
		spin, axes = spin.AddScaled(rate(mid), h), axes.Mul(geom.AxisAngle(mid, mid.Len()*h)).Normalize()
	}
	return axes.Mul(s.Principal.Conj()), axes.Rotate(spin)
}

func TestFlightFollowsEulersEquations(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for _, c := range []struct {
		moments geom.Vec3
		within  float32
	}{
		{geom.Vec3{X: 1, Y: 2, Z: 1}, 0.005}, {geom.Vec3{X: 1, Y: 1, Z: 0.02}, 0.005},
		{geom.Vec3{X: 1, Y: 2, Z: 2.9}, 0.05}, {geom.Vec3{X: 0.01, Y: 1.005, Z: 1}, 0.05},
	} {
		states := make([]State, 16*lanes.Width)
		for i := range states {
			s, m := &states[i], c.moments
			*s = randomState(r)
			s.Moments, s.InvMoments, s.InertiaScale = m, geom.Vec3{X: 1 / m.X, Y: 1 / m.Y, Z: 1 / m.Z}, 0
			s.Vel.Ang, s.Load.Ang = s.Center.Normalize().Scale(30*float32(i%8+1)), geom.Vec3{X: 0.5}
		}
		before := lanestest.Clone(t, states)
		stepInFlight(states)
		for i := range states {
			rot, spin := reference(before[i])
			got := states[i].Rot.Mul(rot.Conj())
			angle := 2 * geom.Vec3{X: got.X, Y: got.Y, Z: got.Z}.Len()
			// Spins are weighed by their energy: that about a rod's length follows from a thousandth of its momentum.
			off := geom.Sqrt(states[i].Energy(&lanes.Row{Ang: states[i].Vel.Ang.Sub(spin)}) / states[i].Energy(&lanes.Row{Ang: spin}))
			if angle > c.within || off > c.within {
				t.Errorf("moments %v at %v rad/s: the rotation is %v rad off, and the spin by a share of %v", c.moments, spin.Len(), angle, off)
			}
		}
	}
}
