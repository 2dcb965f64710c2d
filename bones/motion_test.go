package bones_test

import (
	"fmt"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// runner is a character that runs in a straight line at a steady speed, so its chains should hold one shape.
type runner struct {
	single
	fps, along float32
}

func (r *runner) placement() geom.Transform { return at(0, 0, r.along) }

func (r *runner) step(dt float32) {
	const speed = 6
	r.along += speed * dt
	ok(r.t, r.Place(r.c, r.placement()))
	ok(r.t, r.Step(dt))
}

func (r *runner) run(seconds float32) {
	for range int(seconds * r.fps) {
		r.step(1 / r.fps)
	}
}

// shape returns the place of every node, relative to the placement.
func (r *runner) shape() (shape []geom.Vec3) {
	for _, m := range look(r.t, r.System) {
		shape = append(shape, m.Pos.Sub(r.placement().Pos))
	}
	return shape
}

// checkSteadyRun fails if a runner's chains move between ticks, or are kicked by an event that they should ride through.
func checkSteadyRun(t *testing.T, def bones.RigDef) {
	events := []struct {
		name string
		do   func(r *runner)
	}{
		{"nothing", func(r *runner) {}},
		{"a teleport", func(r *runner) {
			r.along = 0
			ok(r.t, r.Teleport(r.c, r.placement()))
		}},
		{"an unannounced jump", func(r *runner) { r.along -= 10 }},
		{"a long frame", func(r *runner) { r.step(0.31) }},
		{"hiding", func(r *runner) {
			ok(r.t, r.SetVisible(r.c, false))
			r.run(0.1)
			ok(r.t, r.SetVisible(r.c, true))
		}},
	}
	for _, fps := range []float32{144, 30, 45, 240}[:scale(4, 1)] {
		for _, interval := range []int{1, 2}[:scale(2, 1)] {
			r := &runner{single: newSingle(t, bones.Config{JumpDistance: 5}, def), fps: fps}
			ok(t, r.SetInterval(r.c, interval))
			r.run(3)
			want, most := r.shape(), float32(2e-4)
			if fps == 30 { // ticks run 0.4% slow after the long frame, which is 0.4 mm of travel in each
				most = 2e-3
			}
			for _, event := range events {
				event.do(r)
				for range int(fps / 5) {
					r.step(1 / fps)
					for n, got := range r.shape() {
						if d := distance(got, want[n]); d > most {
							t.Fatalf("at %v fps and interval %d, after %s, node %d moves by %.1f mm", fps, interval, event.name, n, d*1000)
						}
					}
				}
			}
		}
	}
}

func TestSteadyRunHoldsItsShapeAtAnyFrameRate(t *testing.T) {
	eachStrand(t, checkSteadyRun)
	t.Run("colliders", func(t *testing.T) {
		eachModel(t, func(t *testing.T, m model) { checkSteadyRun(t, m.avatar([]int{5, 3}, true).Def()) })
	})
}

func TestFramesOfOnePeriodRealignAfterAnOddOne(t *testing.T) {
	fixed, perFrame := newSingle(t, bones.Config{}, vrm.strand()), newSingle(t, bones.Config{PerFrame: true}, vrm.strand())
	ok(t, fixed.Step(0.99*tick))
	steps(t, fixed.System, 256)
	for _, s := range []single{fixed, perFrame} {
		ok(t, s.Reset(s.c))
		for f := range 20 {
			s.frame(sway(float64(f)), tick)
		}
	}
	lanestest.SameBits(t, "world matrices", look(t, fixed.System), look(t, perFrame.System))
}

func TestHighRatesTakeEveryStepOfAnOrdinaryFrame(t *testing.T) {
	byDefault, unbounded := newSingle(t, bones.Config{Rate: 480}, vrm.strand()), newSingle(t, bones.Config{Rate: 480, MaxSteps: 1000}, vrm.strand())
	for f := range 10 {
		if got, want := byDefault.frame(sway(float64(2*f)), 2*tick), unbounded.frame(sway(float64(2*f)), 2*tick); got != want {
			t.Fatalf("frame %d: the tip is at %v, want %v", f, got, want)
		}
	}
}

// The bits are those of a scale of 1 only if the character stays on the kernels.
func TestRoundedScalesCountAsUniform(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		for _, rounded := range []geom.Vec3{vec(1, 0.9999999, 1.0000001), vec(0.99996, 1.00004, 1)} {
			def := m.avatar([]int{5, 3}, true).Def()
			exact := newSingle(t, bones.Config{}, def)
			for n := range def.Nodes {
				def.Nodes[n].Scale = &rounded
			}
			exported := newSingle(t, bones.Config{}, def)
			for f := range 20 {
				exact.frame(sway(float64(f)), tick)
				exported.frame(sway(float64(f)), tick)
			}
			lanestest.SameBits(t, fmt.Sprint("world matrices at ", rounded), look(t, exported.System), look(t, exact.System))
		}
	})
}

func TestUnchangedRotationsKeepTheRigsConstants(t *testing.T) {
	s := newSingle(t, bones.Config{}, dynamic.avatar(crowdChains, false).Def())
	ok(t, s.SetScale(s.c, vec(-1, 1, 1)))
	rig := must(s.Rig(s.c))
	rotations := make([]geom.Quat, rig.NumNodes())
	for n, node := range rig.Def().Nodes {
		rotations[n] = node.Rot
	}
	crowd := []bones.Character{s.c}
	for range 40 {
		crowd = append(crowd, must(s.Add(rig, geom.Transform{})))
	}
	before := must(s.Stats()).Bytes
	for _, c := range crowd {
		ok(t, s.SetRotations(c, 0, rotations))
	}
	if after := must(s.Stats()).Bytes; after != before {
		t.Errorf("the system grew from %d to %d bytes", before, after)
	}
}

func TestRigsWithNothingToSwing(t *testing.T) {
	params := bones.DefaultDynamicParams()
	lone := []bones.Node{{Parent: -1}}
	for _, def := range []bones.RigDef{
		{},
		{Nodes: lone, Colliders: []bones.Collider{{Radius: 1}}, Springs: []bones.Spring{{}, spring([]int{0}, hair, 0)}},
		{Nodes: lone, SpringTrees: []bones.SpringTree{{}, {Roots: []int{0, 0}}}},
		{Nodes: lone, DynamicBones: []bones.DynamicBone{{Params: params}, {Roots: []int{0}, Params: params, Mode: bones.UpdateNormal}}},
	} {
		s := newSingle(t, bones.Config{}, def)
		for g := range def.DynamicBones {
			ok(t, s.SetDynamicParams(s.c, g, bones.DynamicParams{Weight: 0.5}))
		}
		ok(t, s.SetScale(s.c, vec(1, 2, 3)))
		ok(t, s.Teleport(s.c, at(1, 2, 3)))
		ok(t, s.Step(0.04))
		ok(t, s.Restore(must(s.SaveAll(nil))))
		ok(t, s.Step(1))
		for n, m := range look(t, s.System) {
			if m.Pos != vec(1, 2, 3) {
				t.Errorf("node %d is at %v", n, m.Pos)
			}
		}
		ok(t, s.Remove(s.c))
	}
}
