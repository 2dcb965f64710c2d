package bones_test

import (
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// sameMotion sways two characters and fails if their tips part.
func sameMotion(t *testing.T, a, b single, dtA, dtB, within float32) {
	t.Helper()
	for f := 1; f <= 40; f++ {
		if got, want := a.frame(sway(float64(f)), dtA), b.frame(sway(float64(f)), dtB); distance(got, want) > within {
			t.Fatalf("frame %d: the tip is at %v, want %v", f, got, want)
		}
	}
}

func TestOnePeriodIsOneStepWithNoLag(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		sameMotion(t, newSingle(t, bones.Config{}, m.strand()), newSingle(t, bones.Config{PerFrame: true}, m.strand()), tick*1.00009, tick, 0)
		sameMotion(t, newSingle(t, bones.Config{Rate: 90}, m.strand()), newSingle(t, bones.Config{PerFrame: true}, m.strand()), 1.0/90, 1.0/90, 0)
	})
}

func TestPoseAndCollidersAreInterpolatedWithinAFrame(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		run := func(frames int) geom.Vec3 {
			s := newSingle(t, bones.Config{}, m.strand())
			ball := must(s.AddCollider(bones.Collider{Offset: vec(-0.1, 0.6, 0.01), Radius: 0.05}))
			pose := must(s.Rig(s.c)).RestPose()
			for f := 1; f <= frames; f++ {
				x := float32(f) / float32(frames)
				pose[0].Pos.Z, pose[3].Pos.X = 0.03*x, 0.01*x
				ok(t, s.SetPose(s.c, 0, pose))
				ok(t, s.SetCollider(ball, bones.Collider{Offset: vec(0.1*x-0.1, 0.6, 0.01), Radius: 0.05}))
				s.frame(at(-0.02*x, 0, 0), 6*tick/float32(frames))
			}
			return s.tip()
		}
		if got, want := run(1), run(6); distance(got, want) > 1e-5 {
			t.Errorf("the tip is at %v after one long frame, and at %v after six", got, want)
		}
	})
}

func TestChangedSettingsActAsTheRigsWould(t *testing.T) {
	d := newDice(1)
	def, params := vrm.strand(), d.jointParams()
	tuned, untouched := newSingle(t, bones.Config{}, def), newSingle(t, bones.Config{}, def)
	tuned.System, tuned.c = untouched.System, must(untouched.Add(must(untouched.Rig(untouched.c)), geom.Transform{}))
	ok(t, tuned.SetJointParams(tuned.c, 2, params))
	def.Springs[0].Joints[1].Params = params
	sameMotion(t, tuned, newSingle(t, bones.Config{}, def), tick, tick, 0)
	if must(tuned.JointParams(tuned.c, 2)) != params || must(untouched.JointParams(untouched.c, 2)) != hair || distance(untouched.tip(), hanging) > 1e-6 {
		t.Error("the change was lost, or reached another character")
	}

	def = dynamic.strand()
	tuned = newSingle(t, bones.Config{}, def)
	def.DynamicBones[0].Params = d.dynamicParams()
	ok(t, tuned.SetDynamicParams(tuned.c, 0, def.DynamicBones[0].Params))
	sameMotion(t, tuned, newSingle(t, bones.Config{}, def), tick, tick, 0)
}

func TestResetAndWeightStartAgainFromThePose(t *testing.T) {
	restart := func(m model, stop func(s single)) {
		s := newSingle(t, bones.Config{}, m.strand())
		s.frame(at(0.3, 0, 0), tick)
		stop(s)
		sameMotion(t, s, newSingle(t, bones.Config{}, m.strand()), tick, tick, 0)
	}
	reset := func(s single) {
		ok(t, s.Place(s.c, geom.Transform{}))
		ok(t, s.Reset(s.c))
	}
	restart(vrm, reset)
	restart(dynamic, reset)
	restart(dynamic, func(s single) {
		params := must(s.DynamicParams(s.c, 0))
		ok(t, s.SetDynamicParams(s.c, 0, bones.DynamicParams{}))
		s.frame(geom.Transform{}, tick)
		ok(t, s.SetDynamicParams(s.c, 0, params))
	})
}

func TestWindIsAVelocity(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		blown, def := newSingle(t, bones.Config{}, m.strand()), m.strand()
		ok(t, blown.SetWind(vec(0.6, 0, 0)))
		if m == dynamic {
			def.DynamicBones[0].Params.Force.X = 0.6 / 60
		} else {
			params := hair
			params.GravityDir.X = 0.6 / hair.GravityPower
			def.Springs[0] = spring([]int{1, 2, 3, 4, 5}, params)
		}
		sameMotion(t, blown, newSingle(t, bones.Config{}, def), tick, tick, 1e-5)
	})
}

func TestSceneCollidersActAsARigsWould(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		for _, c := range []bones.Collider{
			{Offset: vec(0.03, 0.7, 0), Radius: 0.05}, {Shape: bones.Capsule, Offset: vec(0.03, 0.7, -1), Tail: vec(0.03, 0.7, 1), Radius: 0.05},
			{Inside: true, Offset: vec(0.2, 1, 0), Radius: 0.4}, {Shape: bones.Plane, Offset: vec(0, 0.7, 0), Normal: vec(1, 3, 0)},
		} {
			shared, own := newSingle(t, bones.Config{}, m.strand()), newSingle(t, bones.Config{}, m.strand(c))
			handle := must(shared.AddCollider(c))
			steps(t, shared.System, 20)
			steps(t, own.System, 20)
			if distance(shared.tip(), own.tip()) > 1e-6 || distance(own.tip(), hanging) < 0.01 {
				t.Errorf("against %+v the tip is at %v, want %v", c, shared.tip(), own.tip())
			}
			ok(t, shared.RemoveCollider(handle))
			if steps(t, shared.System, 200); distance(shared.tip(), hanging) > 1e-3 {
				t.Errorf("without %+v the tip is at %v", c, shared.tip())
			}
		}
	})
}

// The chain that carries a collider moves first, although it is listed last.
func TestColliderOnAnotherChain(t *testing.T) {
	def := vrm.strand(bones.Collider{Node: 8, Radius: 0.05})
	vrm.chain(&def, hang(&def, 0, 3, vec(0.06, 0.9, 0), vec(0, -0.1, 0)))
	s, rig := newSingle(t, bones.Config{}, def), must(bones.NewRig(def))
	naive := newNaiveVRM(newHierarchy(rig, geom.Transform{}))
	naive.joints = append(naive.joints[4:], naive.joints[:4]...)
	for f := 1; f <= 30; f++ {
		s.frame(sway(float64(f)), tick)
		naive.place(sway(float64(f)))
		naive.step(float64(tick))
	}
	if worst := disagreement(t, s.System, s.c, naive.hierarchy); worst > 1e-5 || naive.hits == 0 {
		t.Errorf("%.2g m apart, after %d collisions", worst, naive.hits)
	}
}

func TestDistanceSetsTheRate(t *testing.T) {
	s, rig := newSystem(t, 1, bones.Config{}), must(bones.NewRig(vrm.strand()))
	ok(t, s.SetView(bones.View{HalfRate: 10, QuarterRate: 20, Cutoff: 30}))
	ok(t, s.SetWind(vec(0.1, 0, 0)))
	var characters []bones.Character
	for range 16 {
		characters = append(characters, must(s.Add(rig, geom.Transform{})))
	}
	for distance, want := range map[float32]int{5: 16, 15: 8, 25: 4, 35: 0} {
		for _, c := range characters {
			ok(t, s.Teleport(c, at(0, 0, distance)))
			ok(t, s.Reset(c))
		}
		steps(t, s, 10)
		for range 4 { // the characters take turns
			before, moved := look(t, s), 0
			steps(t, s, 1)
			for i, m := range look(t, s) {
				if i%rig.NumNodes() == tip && m != before[i] {
					moved++
				}
			}
			if moved != want {
				t.Fatalf("at %v m, %d characters were stepped in a frame, want %d", distance, moved, want)
			}
		}
	}
}

func TestFrustumAllowsForScaleAndPose(t *testing.T) {
	s := newSingle(t, bones.Config{}, vrm.strand()) // it reaches 1.4 m
	ok(t, s.SetView(bones.View{Frustum: [6]bones.HalfSpace{{Normal: vec(0, 3, 0), Offset: -6}}}))
	active := func(want int) {
		t.Helper()
		if steps(t, s.System, 2); must(s.Stats()).Active != want {
			t.Errorf("want %d active", want)
		}
	}
	active(0)
	ok(t, s.SetScale(s.c, vec(2, 2, 2)))
	active(1)
	ok(t, s.SetScale(s.c, vec(1, 1, 1)))
	active(0)
	ok(t, s.SetPose(s.c, 0, []bones.Pose{{Pos: vec(0, 1, 0), Scale: vec(1, 1, 1)}}))
	active(1)
}

func TestStillChainNeverDecaysToDenormals(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		s := newSingle(t, bones.Config{}, m.strand())
		s.frame(at(0.1, 0, 0), tick)
		s.frame(geom.Transform{}, tick)
		for range scale(3000, 300) {
			if x := s.frame(geom.Transform{}, tick).Abs().X; x != 0 && x < 1e-18 {
				t.Fatalf("the tip is %v from the axis", x)
			}
		}
	})
}
