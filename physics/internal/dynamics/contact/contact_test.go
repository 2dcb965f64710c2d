package contact

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// sample is 64 contacts, each between two bodies of its own that have moved a little since.
type sample struct {
	states    []body.State
	motions   []body.Motion
	pairs     []Pair
	manifolds []Manifold
	plans     []body.Lanes
	axes      []body.Axis
}

func newSample(seed uint64) (s sample) {
	r := rand.New(rand.NewPCG(seed, 3))
	vec := func(scale float32) geom.Vec3 {
		return geom.Vec3{X: r.Float32() - 0.5, Y: r.Float32() - 0.5, Z: r.Float32() - 0.5}.Scale(2 * scale)
	}
	s.plans = make([]body.Lanes, 8)
	for id := range int32(64) {
		for side := range 2 {
			b := body.State{Center: vec(1), Rot: geom.AxisAngle(vec(1), r.Float32()*6), Principal: geom.Identity(), Vel: lanes.Row{Lin: vec(3), Ang: vec(3)}}
			if side == 1 || r.IntN(4) > 0 {
				b.InvMass, b.InvMoments, b.Turns = vec(1).Abs(), vec(5).Abs(), geom.Vec3{X: 1, Y: 1, Z: 1}
			}
			b.Reach, b.Extent = r.Float32(), 1
			b.Inertia = b.WorldInertia()
			s.states, s.axes = append(s.states, b), append(s.axes, body.Axis{Was: vec(1), Change: vec(0.1)})
			s.motions = append(s.motions, body.Motion{Vel: b.Vel, Delta: lanes.Row{Lin: vec(0.01), Ang: vec(0.01)}})
		}
		a, b := &s.states[2*id], &s.states[2*id+1]
		pair := Pair{ReachA: r.Float32(), ReachB: r.Float32(), BodyA: 2 * id, BodyB: 2*id + 1}
		pair.Cache(a, b, r.Float32()*0.03)
		b.Center, a.Rot, b.Rot = b.Center.Add(vec(0.01)), a.Rot.Integrate(vec(1), 0.01), b.Rot.Integrate(vec(1), 0.01)
		found := collide.Manifold{Normal: vec(1).Normalize(), Count: 1 + r.Int32N(4)}
		for p := range found.Count {
			found.Points[p] = collide.Point{Pos: vec(1), Sep: vec(0.03).X}
		}
		m := Manifold{Friction: r.Float32(), Restitution: float32(r.IntN(2)) / 2, Rolling: float32(id/8%2) * r.Float32()}
		m.Set(&found, &pair, nil)
		m.Forces = Forces{Normal: [4]float32{r.Float32()}, SlideT: vec(1).X, SlideB: vec(1).X, Twist: vec(1).X, RollT: m.Rolling, RollB: -m.Rolling}
		s.pairs, s.manifolds = append(s.pairs, pair), append(s.manifolds, m)
		plan, i := &s.plans[id/8], id%8
		plan.Item[i], plan.BodyA[i], plan.BodyB[i], plan.RowA[i], plan.RowB[i] = id, 2*id, 2*id+1, 2*id, 2*id+1
		plan.Pair[i] = id
		plan.Count++
	}
	return s
}

func (s *sample) step(manifolds []Manifold) *Step {
	step := new(Step)
	step.Reset(&body.Env{States: s.states, H: 1. / 240, InvH: 240, Inherit: 0.9, Substeps: 4}, s.pairs, manifolds, false, Tuning{Omega: 188, PushOutSpeed: 3, BounceSpeed: 1, HitSpeed: 1})
	return step
}

func TestKernelsMatchTwins(t *testing.T) {
	lanestest.NeedAsm(t)
	for seed := range uint64(4) {
		s := newSample(seed)
		s.states, s.pairs, s.plans = lanestest.Clone(t, s.states), lanestest.Clone(t, s.pairs), lanestest.Clone(t, s.plans)
		type result struct {
			blocks    []Block
			motions   []body.Motion
			manifolds []Manifold
			hits      []uint8
			stale     uint64
			first     int
			loaded    uint8
		}
		run := func(asm bool) result {
			r := result{lanestest.Guarded[Block](t, 8), lanestest.Clone(t, s.motions), lanestest.Clone(t, s.manifolds), lanestest.Guarded[uint8](t, 8), 0, 0, 0}
			step := s.step(r.manifolds)
			lanestest.With(asm, func() {
				r.stale = Stale((*[64]Pair)(s.pairs), s.states, ^uint64(0)<<(5*seed), &Lookahead{Dt: 0.004, Slack: 0.005})
				step.Prepare(r.motions, r.blocks, s.plans)
				for range 2 {
					step.SolveBiased(r.motions, r.blocks, true)
					step.Relax(r.motions, r.blocks, true)
				}
				step.Refresh(r.motions, r.blocks, s.plans, s.axes)
				step.Relax(r.motions, r.blocks, false)
				step.ApplyRestitution(r.motions, r.blocks)
				r.first, r.loaded = NextLoaded(r.blocks, float32(seed*seed))
				step.Store(r.blocks, s.plans, r.hits)
			})
			return r
		}
		want, got := run(false), run(true)
		lanestest.SameBits(t, "blocks", got.blocks, want.blocks)
		lanestest.SameBits(t, "motions", got.motions, want.motions)
		lanestest.SameBits(t, "manifolds", got.manifolds, want.manifolds)
		if got.first != want.first || got.loaded != want.loaded {
			t.Fatalf("lanes %x of block %d are loaded, want %x of %d", got.loaded, got.first, want.loaded, want.first)
		}
		if !slices.Equal(got.hits, want.hits) || got.stale != want.stale || want.stale == 0 {
			t.Fatalf("hits %x and stale pairs %x, want %x and %x", got.hits, got.stale, want.hits, want.stale)
		}
	}
}

// The reduced coordinates must give what the points' own Jacobians would.
func TestRelaxStopsEachPointFromClosing(t *testing.T) {
	s := newSample(9)
	step, blocks := s.step(s.manifolds), make([]Block, 8)
	for i := range s.manifolds {
		s.manifolds[i].Friction, s.manifolds[i].Rolling, s.manifolds[i].Forces = 0, 0, Forces{}
		s.states[2*i].Vel, s.states[2*i+1].Vel = lanes.Row{}, lanes.Row{} // no dip
		s.motions[2*i].Delta, s.motions[2*i+1].Delta = lanes.Row{}, lanes.Row{}
	}
	step.Prepare(s.motions, blocks, s.plans)
	for range 150 {
		step.Relax(s.motions, blocks, true)
	}
	for i := range s.manifolds {
		m, a, b := &s.manifolds[i], &s.states[2*i], &s.states[2*i+1]
		tangent, bitangent := tangents(m.Normal)
		for p := range m.Count {
			d := m.offset(p, tangent, bitangent)
			lin, _ := relative(&s.motions[2*i].Vel, &s.motions[2*i+1].Vel, m.AnchorA.Add(d), m.AnchorB.Add(d))
			_, sep := m.Point(p, &s.pairs[i], a, b)
			slack := lin.Dot(m.Normal) + float32(max(sep, 0)*240)
			if pushing := blocks[i/8].impulse[p][i%8] > 0; slack < -0.02 || pushing && slack > 0.02 {
				t.Errorf("contact %d, point %d: %v m/s from its bound, pushing: %v", i, p, slack, pushing)
			}
		}
	}
}

func TestForcesFollowTheirPoints(t *testing.T) {
	found := collide.Manifold{Normal: geom.Vec3{Y: 1}, Count: 3, Points: [4]collide.Point{{Pos: geom.Vec3{X: 1}}, {Pos: geom.Vec3{X: -1}}, {Pos: geom.Vec3{Z: 1}}}}
	var old, m Manifold
	old.Set(&found, &Pair{}, nil)
	old.Forces.Normal = [4]float32{1, 2, 4}
	found.Count, found.Points = 2, [4]collide.Point{{Pos: geom.Vec3{X: -1, Z: 0.5}}, {Pos: geom.Vec3{X: 1}}}
	m.Set(&found, &Pair{}, &old)
	if want := [4]float32{6, 1}; m.Forces.Normal != want {
		t.Errorf("impulses are %v, want %v", m.Forces.Normal, want)
	}
}
