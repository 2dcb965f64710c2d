package body

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
)

func randomState(r *rand.Rand) State {
	vec := func(scale float64) geom.Vec3 {
		return geom.Vec3{X: float32(r.NormFloat64()), Y: float32(r.NormFloat64()), Z: float32(r.NormFloat64())}.Scale(float32(scale))
	}
	speeds := []float64{0, 1e-14, 0.01, 1, 30, 5000}
	moments := vec(1).Abs().Add(geom.Vec3{X: 0.1, Y: 0.1, Z: 0.1})
	return State{
		Center: vec(10), Rot: geom.AxisAngle(vec(1), r.Float32()*6), BoundsMargin: r.Float32() / 10,
		Vel:          lanes.Row{Lin: vec(speeds[r.IntN(6)]), Ang: vec(speeds[r.IntN(6)])},
		InvMass:      geom.Vec3{X: float32(r.IntN(3)), Y: float32(r.IntN(2)), Z: 0.5},
		InertiaScale: float32(r.IntN(3)), Rest: r.Float32(), SleepSpeed: r.Float32(), Extent: 1, Reach: r.Float32(), Fast: r.Float32(),
		Principal: geom.AxisAngle(vec(1), r.Float32()*6),
		Moments:   moments.Scale(float32(r.IntN(2))), InvMoments: geom.Vec3{X: 1 / moments.X, Y: 1 / moments.Y, Z: 1 / moments.Z},
		LinDamping: r.Float32(), AngDamping: r.Float32(), GravityScale: float32(r.IntN(2)),
		Turns: geom.Vec3{X: float32(r.IntN(2)), Y: float32(r.IntN(2)), Z: float32(r.IntN(2))},
		Load:  lanes.Row{Lin: vec(speeds[r.IntN(4)]), Ang: vec(speeds[r.IntN(4)])},
	}
}

func TestKernelsMatchTwins(t *testing.T) {
	lanestest.NeedAsm(t)
	r := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{1, 8, 13, 1100} {
		states, ids := make([]State, n), make([]int32, (n+7)&^7)
		order := r.Perm(n)
		for i := range ids {
			ids[i] = int32(order[min(i, n-1)])
			states[ids[i]] = randomState(r)
			states[ids[i]].Joints = float32(i % 4)
		}
		clock := NewClock(geom.Vec3{X: 1, Y: -10}, 1./60, 1./240, 15)
		run := func(asm bool) (s []State, m []Motion, d []Integrator, reports []Report) {
			s, m, d = lanestest.Clone(t, states), lanestest.Guarded[Motion](t, len(ids)), lanestest.Guarded[Integrator](t, len(ids))
			reports = lanestest.Guarded[Report](t, len(ids)/8)
			lanestest.With(asm, func() {
				Begin(&clock, s, ids, m, d)
				m[0].Vel.Lin.X += 0.25
				Advance(&clock, m)
				Accelerate(m, d)
				Advance(&clock, m)
				m[n/2].Vel.Ang.Y = float32(math.NaN())
				Finish(&clock, s, ids, m, reports)
			})
			return s, m, d, reports
		}
		wantStates, wantMotions, wantDrives, wantReports := run(false)
		gotStates, gotMotions, gotDrives, gotReports := run(true)
		lanestest.SameBits(t, "integrators", gotDrives, wantDrives)
		lanestest.SameBits(t, "motions", gotMotions, wantMotions)
		lanestest.SameBits(t, "states", gotStates, wantStates)
		for i := range wantReports {
			if gotReports[i] != wantReports[i] {
				t.Fatalf("report %d is %v, want %v", i, gotReports[i], wantReports[i])
			}
		}
		if gotReports[n/2/8].NeedsBounds>>(n/2%8)&1 == 0 {
			t.Error("a body that is not finite was not reported")
		}
	}
}
