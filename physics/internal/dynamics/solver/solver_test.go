package solver

import (
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
	"github.com/slate/slate/physics/internal/dynamics/plan"
)

// net is unit masses a metre apart, each joined to the one before it in its row and its column.
// Body 1, at a corner, is static.
func net(side int32) (states []body.State, joints []joint.Joint, constraints []plan.Constraint) {
	one := geom.Vec3{X: 1, Y: 1, Z: 1}
	states, joints = []body.State{{Rot: geom.Identity()}}, []joint.Joint{joint.Idle()}
	link := func(a, b int32) {
		half := states[b].Center.Sub(states[a].Center).Scale(0.5)
		def := joint.Def{
			FrameA: geom.Transform{Pos: half, Rot: geom.Identity()}, FrameB: geom.Transform{Pos: half.Scale(-1), Rot: geom.Identity()},
			Spring: joint.Spring{Rot: geom.Identity()},
		}
		constraints = append(constraints, plan.Constraint{Item: int32(len(joints)), A: a, B: b})
		joints = append(joints, joint.New(&def, geom.Vec3{}, geom.Vec3{}))
		states[a].Joints++
		states[b].Joints++
	}
	for i := range side * side {
		s := body.State{Center: geom.Vec3{X: float32(i % side), Z: float32(i / side)}, Rot: geom.Identity(), Principal: geom.Identity()}
		if i > 0 {
			s.InvMass, s.InvMoments, s.Turns, s.GravityScale, s.Extent = one, one.Scale(6), one, 1, 0.5
		}
		states = append(states, s)
		if i%side > 0 {
			link(i, i+1)
		}
		if i >= side {
			link(i+1-side, i+1)
		}
	}
	return states, joints, constraints
}

// run takes steps of 1/60 s, in which every body from 2 on is dynamic.
func run(t *testing.T, workers, steps int, states []body.State, joints []joint.Joint, constraints []plan.Constraint) {
	rt, err := slate.New(slate.Config{Workers: workers, Oversubscribe: true})
	if err != nil {
		t.Fatal(err)
	}
	defer rt.Close()
	store := rt.NewStore()
	defer store.Close()
	in := Input{Plan: new(plan.Plan), States: states, Joints: joints, Gravity: geom.Vec3{Y: -10}, Pace: new(Pace), Dt: 1. / 60}
	if err := in.Plan.Reserve(store, len(states)); err != nil {
		t.Fatal(err)
	}
	var dynamic []int32
	for id := 2; id < len(states); id++ {
		dynamic = append(dynamic, int32(id))
	}
	var s Solver
	for range steps {
		f, err := rt.Begin()
		if err != nil {
			t.Fatal(err)
		}
		in.Plan.Connect(f, plan.Input{States: states, Dynamic: dynamic, Constraints: constraints})
		in.Plan.Arrange(f)
		s.Solve(f, workers, &in)
		if err := f.End(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFreeBodiesFallWithGravity(t *testing.T) {
	states, joints, _ := net(3)
	run(t, 1, 60, states, joints, nil)
	for _, s := range states[2:] {
		if lanes.Abs(s.Vel.Lin.Y+10) > 1e-3 || lanes.Abs(s.Center.Y+5) > 0.025 {
			t.Fatalf("after a second a body is at %v with velocity %v", s.Center, s.Vel.Lin)
		}
	}
}

func TestSharedGroupGivesTheBitsOfOneWorker(t *testing.T) {
	const side = 32
	want, wantJoints, constraints := net(side)
	got, gotJoints, _ := net(side)
	if len(constraints) < plan.ShareCost {
		t.Fatal("the net is too small to be shared")
	}
	run(t, 1, 2, want, wantJoints, constraints)
	run(t, 3, 2, got, gotJoints, constraints)
	lanestest.SameBits(t, "states", got, want)
	lanestest.SameBits(t, "joints", gotJoints, wantJoints)
}

func TestSubstepsKeepTheirLengthWhenTheStepChanges(t *testing.T) {
	for _, c := range []struct {
		dt   float32
		want int
	}{{1. / 60, 4}, {1. / 120, 2}, {1. / 30, 7}, {1e-4, 1}, {1, 8}} {
		var p Pace
		p.next(1./60, 4)
		if got, _ := p.next(c.dt, 4); got != c.want || !p.Valid(1e-6, 1) {
			t.Errorf("a step of %v s after one of 1/60 has %d substeps, want %d", c.dt, got, c.want)
		}
	}
}
