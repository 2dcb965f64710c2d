package bones_test

import (
	"flag"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// both returns a rig with a spring, whose first joint is node 1, and a component.
func both() bones.RigDef {
	def := vrm.strand()
	dynamic.chain(&def, hang(&def, 0, 3, vec(0.2, 1, 0), vec(0, -0.1, 0)))
	return def
}

func errorOf[T any](_ T, err error) error { return err }

// everyCall makes each call that takes a character, with valid arguments for the rig of both.
func everyCall(s *bones.System, c bones.Character) []error {
	const nodes = 9
	x := geom.Transform{}
	return []error{
		s.Place(c, x), s.PlaceAll([]bones.Character{c}, []geom.Transform{x}), s.Teleport(c, x), s.Reset(c), s.SetScale(c, vec(1, 1, 1)),
		s.SetPose(c, 0, nil), s.SetRotations(c, 0, nil), s.SetWorldTransform(c, 0, x), s.SetVisible(c, true), s.SetInterval(c, 1),
		s.SetJointParams(c, 1, hair), s.SetDynamicParams(c, 0, bones.DynamicParams{}), errorOf(s.JointParams(c, 1)), errorOf(s.DynamicParams(c, 0)),
		errorOf(s.WorldTransform(c, 0)), errorOf(s.WorldMatrix(c, 0)), errorOf(s.LocalPose(c, 0)), errorOf(s.Rig(c)),
		s.WorldTransforms(c, make([]geom.Transform, nodes)), s.WorldMatrices(c, make([]geom.Affine, nodes)), s.SkinMatrices(c, nil, nil, nil),
		s.SetMeetsOthers(c, true), s.Collide([]bones.Character{c}, ground(0)),
		s.LocalPoses(c, make([]bones.Pose, nodes)), s.LocalRotations(c, make([]geom.Quat, nodes)), s.Remove(c),
	}
}

func TestStaleAndForeignHandles(t *testing.T) {
	s, other := newSingle(t, bones.Config{}, both()), newSingle(t, bones.Config{}, both())
	rig, ball := must(s.Rig(s.c)), must(s.AddCollider(bones.Collider{}))
	must(other.AddCollider(bones.Collider{}))
	for _, err := range everyCall(s.System, s.c) {
		ok(t, err)
	}
	ok(t, s.RemoveCollider(ball))
	empty := must(bones.NewRig(bones.RigDef{}))
	for range scale(70_000, 100) {
		ok(t, s.Remove(must(s.Add(empty, geom.Transform{}))))
	}
	live, liveBall := must(s.Add(rig, geom.Transform{})), must(s.AddCollider(bones.Collider{}))
	before := must(s.Hash())
	for _, err := range slices.Concat(everyCall(s.System, s.c), everyCall(s.System, bones.Character{}), everyCall(other.System, s.c),
		[]error{s.RemoveCollider(ball), s.SetCollider(bones.SceneCollider{}, bones.Collider{}), other.RemoveCollider(ball)}) {
		wantError(t, err, bones.ErrHandle)
	}
	if must(s.Hash()) != before {
		t.Error("a refused call changed the system")
	}

	ok(t, s.Close())
	for _, closed := range []*bones.System{s.System, nil, {}} {
		for _, err := range append(everyCall(closed, live), closed.Step(tick), closed.SetWind(geom.Vec3{}), closed.SetView(bones.View{}),
			errorOf(closed.Add(rig, geom.Transform{})), closed.RemoveCollider(liveBall), errorOf(closed.AddCollider(bones.Collider{})),
			errorOf(closed.Hash()), errorOf(closed.Stats()), errorOf(closed.Save(nil)), errorOf(closed.SaveAll(nil)), closed.Restore(nil),
			closed.Retain(rig), closed.Release(rig), errorOf(closed.Characters(nil)), errorOf(closed.Colliders(nil))) {
			wantError(t, err, bones.ErrClosed)
		}
	}
}

func TestClosedRuntime(t *testing.T) {
	rt := must(slate.New(slate.Config{}))
	s := must(bones.NewSystem(rt, bones.Config{}))
	c := must(s.Add(must(bones.NewRig(both())), geom.Transform{}))
	ok(t, rt.Close())
	wantError(t, s.Step(tick), bones.ErrClosed, "runtime")
	wantError(t, errorOf(bones.NewSystem(rt, bones.Config{})), bones.ErrClosed)
	wantError(t, errorOf(bones.NewSystem(nil, bones.Config{})), bones.ErrInvalid)
	checkFinite(t, s, c)
	ok(t, s.Close())
}

func TestBadValuesAreNamedAndChangeNothing(t *testing.T) {
	s := newSingle(t, bones.Config{}, both())
	c, rig, ball, rt := s.c, must(s.Rig(s.c)), must(s.AddCollider(bones.Collider{})), must(slate.New(slate.Config{}))
	defer rt.Close()
	before := must(s.Hash())
	for bad, want := range map[float32]error{float32(math.NaN()): bones.ErrNotFinite, float32(math.Inf(1)): bones.ErrNotFinite,
		float32(math.Inf(-1)): bones.ErrNotFinite, 1e30: bones.ErrInvalid, -1e30: bones.ErrInvalid} {
		v, q, good := vec(0, bad, 0), geom.Quat{W: bad}, bones.Pose{Pos: vec(1, 2, 3), Scale: vec(1, 2, 3)}
		for _, test := range []struct {
			field string
			err   error
		}{
			{"Pos", errorOf(s.Add(rig, geom.Transform{Pos: v}))}, {"Rot", s.Place(c, geom.Transform{Rot: q})},
			{"Pos", s.PlaceAll([]bones.Character{c, c}, []geom.Transform{at(1, 0, 0), {Pos: v}})},
			{"Pos", s.Teleport(c, geom.Transform{Pos: v})}, {"Rot", s.SetWorldTransform(c, 0, geom.Transform{Rot: q})},
			{"scale", s.SetScale(c, v)}, {"node 1: Pose.Pos", s.SetPose(c, 0, []bones.Pose{good, {Pos: v}})},
			{"Rot", s.SetPose(c, 0, []bones.Pose{good, {Rot: q}})}, {"Scale", s.SetPose(c, 0, []bones.Pose{good, {Scale: v}})},
			{"node 1", s.SetRotations(c, 0, []geom.Quat{{X: 1}, q})},
			{"dt", s.Step(bad)}, {"Unscaled", s.StepTimes(bones.Times{Frame: 1, Unscaled: bad})}, {"wind", s.SetWind(v)},
			{"Eye", s.SetView(bones.View{Eye: v})}, {"Cutoff", s.SetView(bones.View{Cutoff: bad})},
			{"Frustum[2].Offset", s.SetView(bones.View{Frustum: [6]bones.HalfSpace{2: {Offset: bad}}})},
			{"Radius", errorOf(s.AddCollider(bones.Collider{Radius: bad}))}, {"Tail", s.SetCollider(ball, bones.Collider{Tail: v})},
			{"Drag", s.SetJointParams(c, 1, bones.JointParams{Drag: bad})}, {"Force", s.SetDynamicParams(c, 0, bones.DynamicParams{Force: v})},
			{"Rate", errorOf(bones.NewSystem(rt, bones.Config{Rate: bad}))}, {"JumpDistance", errorOf(bones.NewSystem(rt, bones.Config{JumpDistance: bad}))},
		} {
			wantError(t, test.err, want, test.field)
		}
	}
	for _, err := range []error{
		s.Step(-tick), s.SetInterval(c, 3), s.SetPose(c, -1, nil), s.SetPose(c, 8, make([]bones.Pose, 2)), s.SetRotations(c, math.MaxInt, make([]geom.Quat, 1)),
		s.PlaceAll([]bones.Character{c}, nil), errorOf(s.WorldTransform(c, -1)), errorOf(s.WorldMatrix(c, 9)), s.WorldMatrices(c, make([]geom.Affine, 8)),
		s.SkinMatrices(c, []int{9}, make([]geom.Affine, 1), make([]geom.Affine, 1)), s.SkinMatrices(c, []int{0}, nil, make([]geom.Affine, 1)),
		s.SetJointParams(c, 0, hair), s.SetJointParams(c, 6, hair), s.SetDynamicParams(c, 1, bones.DynamicParams{}), errorOf(s.AddCollider(bones.Collider{Shape: 5})),
		errorOf(s.Add(nil, geom.Transform{})), errorOf(s.Add(new(bones.Rig), geom.Transform{})), s.Retain(nil),
		errorOf(bones.NewSystem(rt, bones.Config{MaxSteps: -1})), errorOf(bones.NewSystem(rt, bones.Config{MaxBytes: -1})),
	} {
		wantError(t, err, bones.ErrInvalid)
	}
	if must(s.Hash()) != before {
		t.Error("a refused call changed the system")
	}
}

func TestLimits(t *testing.T) {
	rig := vrm.avatar(crowdChains, true)
	for _, config := range []bones.Config{{MaxCharacters: 3}, {MaxBytes: 200_000}} {
		s := newSystem(t, 1, config)
		first := must(s.Add(rig, geom.Transform{}))
		var err error
		var before uint64
		for i := 0; i < 100 && err == nil; i++ {
			before = must(s.Hash())
			_, err = s.Add(rig, geom.Transform{})
		}
		wantError(t, err, bones.ErrLimit)
		if stats := must(s.Stats()); must(s.Hash()) != before || stats.Bytes > 200_000 || config.MaxCharacters > 0 && stats.Characters != 3 {
			t.Errorf("with %+v the system has %+v, or has changed", config, stats)
		}
		ok(t, s.Remove(first))
		must(s.Add(rig, geom.Transform{}))
		steps(t, s, 1)
	}
}

// churn steps a crowd in which characters come and go, are tuned, and are culled.
func churn(t testing.TB, c *crowd, rigs []*bones.Rig) {
	i := c.frame % len(c.characters)
	ok(t, c.system.Remove(c.characters[i]))
	c.characters[i] = must(c.system.Add(rigs[c.frame%len(rigs)], geom.Transform{}))
	ok(t, c.system.SetScale(c.characters[i], vec(1, 1+float32(i%2), 1)))
	ok(t, c.system.SetRotations(c.characters[i], 7, []geom.Quat{{X: 1}}))
	ok(t, c.system.SetVisible(c.characters[(i+3)%len(c.characters)], false))
	ok(t, c.system.SetInterval(c.characters[(i+5)%len(c.characters)], 2))
	c.step(t)
}

var churnSteps = flag.Int("churn", 2000, "steps of TestMemoryIsFlatAsCharactersComeAndGo")

func TestMemoryIsFlatAsCharactersComeAndGo(t *testing.T) {
	rigs := []*bones.Rig{must(bones.NewRig(both())), vrm.avatar([]int{3, 5}, true), dynamic.avatar([]int{2, 4}, true)}
	c := newCrowd(t, 1, 8, bones.Config{}, rigs...)
	measure := func(steps int) (heap, mapped int) {
		for range steps {
			churn(t, c, rigs)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc), must(c.system.Stats()).Bytes
	}
	heap, mapped := measure(50)
	if laterHeap, laterMapped := measure(scale(*churnSteps, 50)); laterHeap > heap+32<<10 || laterMapped != mapped {
		t.Errorf("the heap went from %d to %d bytes, and the system from %d to %d", heap, laterHeap, mapped, laterMapped)
	}
}

func TestWarmCallsAllocateNothing(t *testing.T) {
	d := newDice(5)
	rigs := []*bones.Rig{vrm.avatar([]int{3, 5}, true), dynamic.avatar([]int{2, 4}, true), must(bones.NewRig(d.def(true, vrm, dynamic))),
		must(bones.NewRig(newSkirted(vrm, 8, 2, true).RigDef))}
	c := newCrowd(t, 2, 6, bones.Config{}, rigs...)
	s, rig := c.system, vrm.avatar(crowdChains, true)
	extra, pose, matrices := must(s.Add(rig, geom.Transform{})), rig.RestPose(), make([]geom.Affine, rig.NumNodes())
	must(s.AddCollider(bones.Collider{Radius: 0.3}))
	ok(t, s.SetView(bones.View{Frustum: [6]bones.HalfSpace{{Normal: vec(1, 0, 0)}}, Cutoff: 10}))
	joints, bind := []int{1, 2, 3}, make([]geom.Affine, 3)
	ok(t, s.SetMeetsOthers(extra, true))
	var snapshot []byte
	var floor bones.Obstacles = ground(1)
	frame := func() {
		churn(t, c, rigs)
		pose[1].Pos.X += 0.001
		ok(t, s.SetPose(extra, 0, pose))
		ok(t, s.SetWorldTransform(extra, 2, at(0, 1, 0)))
		ok(t, s.Teleport(extra, at(0, 0, 1)))
		ok(t, s.SetMeetsOthers(c.characters[0], true))
		ok(t, s.Step(0.01))
		ok(t, s.Collide(c.characters, floor))
		ok(t, s.WorldMatrices(extra, matrices))
		ok(t, s.SkinMatrices(extra, joints, bind, matrices[:3]))
		must(s.Hash())
		snapshot = must(s.Save(snapshot[:0]))
		ok(t, s.Restore(snapshot))
	}
	// AllocsPerRun warms up with one run, and rounds its mean down, so it is given all the frames as one.
	// It also counts what Go's own background work now and then allocates, so a count must repeat to be the package's.
	var counts []float64
	for range 3 {
		allocs := testing.AllocsPerRun(1, func() {
			for range scale(120, 30) {
				frame()
			}
		})
		if allocs == 0 {
			return
		}
		counts = append(counts, allocs)
	}
	t.Errorf("%v allocations in three tries", counts)
}

func TestCallsFromManyGoroutinesTakeTurns(t *testing.T) {
	s, rig := newSystem(t, 2, bones.Config{}), must(bones.NewRig(both()))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range scale(50, 5) {
				c := must(s.Add(rig, geom.Transform{}))
				for _, err := range append([]error{s.Step(tick)}, everyCall(s, c)...) {
					if err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	if group.Wait(); must(s.Stats()).Characters != 0 {
		t.Error("characters are left")
	}
}

func TestIDsNameTheSameCharacterInEverySystem(t *testing.T) {
	server, twin, late := newDriver(t, 1, 1), newDriver(t, 1, 1), newSystem(t, 1, bones.Config{})
	server.run(0, 8)
	twin.run(0, 8)
	ok(t, late.Restore(must(server.s.SaveAll(nil))))
	for _, c := range must(server.s.Characters(nil)) {
		for _, s := range []*bones.System{twin.s, late} {
			found := must(s.CharacterByID(c.ID()))
			if position(s, found, 3) != position(server.s, c, 3) || found.ID() != c.ID() {
				t.Fatalf("the ID %#x names another character", c.ID())
			}
			ok(t, s.Remove(found))
			must(s.Add(server.rigs[0], geom.Transform{})) // in the same slot
			wantError(t, errorOf(s.CharacterByID(c.ID())), bones.ErrHandle, "ID")
		}
	}
	wantError(t, errorOf(late.CharacterByID(bones.Character{}.ID())), bones.ErrHandle, "0x0")
}
