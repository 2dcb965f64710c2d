package bones_test

import (
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// driver makes seeded random calls of every kind. What it does in a frame depends only on its seed, the frame's number
// and the system, so it can carry on from a snapshot.
type driver struct {
	t       testing.TB
	s       *bones.System
	seed    int
	rigs    []*bones.Rig
	extreme bool
}

func newDriver(t testing.TB, seed, workers int) *driver {
	d := newDice(seed)
	config := bones.Config{PerFrame: seed%5 == 4, ScaleForces: d.one(2), WholeBone: seed%4 == 3, JumpDistance: float32(d.IntN(2))}
	r := &driver{t: t, s: newSystem(t, workers, config), seed: seed}
	for i := range 6 {
		def := d.def(i == 5, vrm, dynamic)
		for k := range def.Colliders {
			if d.one(6) { // carried by a chain
				def.Colliders[k].Node = d.IntN(len(def.Nodes))
			}
		}
		if i%2 == 1 {
			d.addShapes(&def)
		}
		if i != 2 {
			d.addCloth(&def, []model{vrm, dynamic}[i%2])
		}
		if i == 4 {
			def.Nodes[len(def.Nodes)-1].Scale = new(vec(1, -2, 0.5))
		}
		r.rigs = append(r.rigs, must(bones.NewRig(def)))
		ok(t, r.s.Retain(r.rigs[i]))
	}
	return r
}

func (r *driver) add(d dice) {
	must(r.s.Add(r.rigs[d.IntN(len(r.rigs))], geom.Transform{Pos: d.vec(0.5), Rot: d.rot(1)}))
}

func (r *driver) run(from, to int) {
	for f := from; f < to; f++ {
		r.calls(f)
		r.step(f)
	}
}

func (r *driver) calls(frame int) {
	d := newDice(r.seed<<16 + frame)
	if frame == 0 {
		for range scale(40, 8) {
			r.add(d)
		}
	}
	for i, c := range must(r.s.Characters(nil)) {
		if !d.one(5) {
			ok(r.t, r.s.Place(c, sway(float64(frame+17*i))))
		}
		if d.one(3) {
			ok(r.t, r.call(d, c))
		}
	}
	switch colliders := must(r.s.Colliders(nil)); d.IntN(8) {
	case 0:
		def := d.skeleton(0)
		d.addShapes(&def)
		must(r.s.AddCollider(def.Colliders[d.IntN(len(def.Colliders))]))
	case 1:
		ok(r.t, r.s.SetWind(d.vec(r.size(d))))
	case 2:
		view := bones.View{Eye: d.vec(0.3), HalfRate: 0.4, QuarterRate: 0.55, Cutoff: 0.7 * float32(d.IntN(2))}
		view.Frustum[0] = bones.HalfSpace{Normal: d.vec(float32(d.IntN(2))), Offset: -0.5 * float32(d.IntN(2))}
		ok(r.t, r.s.SetView([]bones.View{{}, view}[d.IntN(2)]))
	case 3:
		r.add(d)
	case 4:
		if len(colliders) > 0 {
			ok(r.t, r.s.RemoveCollider(colliders[d.IntN(len(colliders))]))
		}
	default:
		if len(colliders) > 0 {
			ok(r.t, r.s.SetCollider(colliders[0], bones.Collider{Offset: d.vec(0.5), Radius: 0.2 * r.size(d)}))
		}
	}
}

func (r *driver) step(frame int) {
	d := newDice(r.seed<<16 + frame)
	dt := []float32{tick, tick, tick, d.in(0, 0.05), d.in(0, 0.01), 0, 0.3 * r.size(d)}[d.IntN(7)]
	ok(r.t, r.s.StepTimes(bones.Times{Frame: dt, Unscaled: d.in(0, 0.05), Physics: dt}))
}

func (r *driver) size(d dice) float32 {
	if r.extreme {
		return []float32{0, 1e-40, 1e-20, 1e-6, 1, 1, 1e3, 1e6}[d.IntN(8)]
	}
	return 1
}

func (r *driver) scale(d dice) geom.Vec3 {
	s := d.in(0.7, 1) * r.size(d)
	return []geom.Vec3{vec(1, 1, 1), vec(1, 1, 1), vec(s, s, s), vec(-s, s, s), vec(s, -s, -s), vec(s, 1, -r.size(d))}[d.IntN(6)]
}

func (r *driver) call(d dice, c bones.Character) error {
	s, rig := r.s, must(r.s.Rig(c))
	node := d.IntN(rig.NumNodes())
	switch d.IntN(18) {
	case 0:
		if d.one(2) {
			r.add(d)
		}
		if d.one(2) {
			return s.Remove(c)
		}
	case 1:
		return s.SetVisible(c, !d.one(3))
	case 2:
		return s.SetInterval(c, []int{1, 1, 2, 4}[d.IntN(4)])
	case 3:
		return s.Teleport(c, geom.Transform{Pos: d.vec(r.size(d)), Rot: d.rot(3)})
	case 4:
		return s.Reset(c)
	case 5:
		return s.SetScale(c, r.scale(d))
	case 6:
		return s.SetPose(c, node, []bones.Pose{{Pos: d.vec(0.1 * r.size(d)), Rot: d.rot(3), Scale: r.scale(d)}})
	case 7:
		return s.SetPose(c, 0, rig.RestPose())
	case 8:
		if _, err := s.JointParams(c, node); err == nil {
			params := d.jointParams()
			params.GravityPower, params.GravityDir, params.Radius = r.size(d), d.vec(r.size(d)), 0.02*r.size(d)
			return s.SetJointParams(c, node, params)
		}
	case 9, 10:
		if _, err := s.DynamicParams(c, 0); err == nil {
			params := d.dynamicParams()
			params.Weight, params.Force = params.Weight*float32(d.IntN(2)), d.vec(0.002*r.size(d))
			return s.SetDynamicParams(c, 0, params)
		}
	case 11:
		if !r.extreme {
			return s.SetWorldTransform(c, node, geom.Transform{Pos: d.vec(0.5), Rot: d.rot(3)})
		}
	case 12:
		return s.SetMeetsOthers(c, !d.one(4))
	case 13:
		return s.Collide([]bones.Character{c}, ground(d.in(-0.8, 0)))
	default:
		return s.SetRotations(c, node/2, []geom.Quat{d.rot(1), d.rot(1)})
	}
	return nil
}

// look reads every world matrix.
func look(t testing.TB, s *bones.System) (all []geom.Affine) {
	for _, c := range must(s.Characters(nil)) {
		matrices := make([]geom.Affine, must(s.Rig(c)).NumNodes())
		ok(t, s.WorldMatrices(c, matrices))
		all = append(all, matrices...)
	}
	return all
}

func sameState(t testing.TB, got, want *bones.System) {
	t.Helper()
	lanestest.SameBits(t, "world matrices", look(t, got), look(t, want))
	if a, b := must(got.Hash()), must(want.Hash()); a != b {
		t.Fatalf("the hash is %016x, want %016x", a, b)
	}
}

func TestSameBitsOnEveryPathAndWorkerCount(t *testing.T) {
	for seed := range scale(10, 1) {
		run := func(workers int) *bones.System {
			r := newDriver(t, seed, workers)
			if seed >= 6 {
				r.goToExtremes()
			}
			r.run(0, scale(50, 12))
			return r.s
		}
		var want *bones.System
		lanestest.With(false, func() { want = run(1) })
		for _, workers := range []int{1, 2, 7} {
			sameState(t, run(workers), want)
		}
	}
}

// The hash was recorded on amd64, and must be the same on every machine.
func TestHashIsTheSameEverywhere(t *testing.T) {
	lanestest.EachPath(t, func(t *testing.T) {
		d := newDice(3)
		c := newCrowd(t, 1, 9, bones.Config{}, must(bones.NewRig(d.def(false, vrm))), must(bones.NewRig(d.def(true, dynamic))), vrm.avatar(crowdChains, true))
		for range 20 {
			c.place(t)
			ok(t, c.system.Step(d.in(0.005, 0.04)))
		}
		if got, want := must(c.system.Hash()), uint64(0x39b9e72651c071d2); got != want {
			t.Errorf("the hash is %#016x, want %#016x", got, want)
		}
	})
}

func TestReadingChangesNothing(t *testing.T) {
	for seed := range scale(8, 1) {
		quiet, watched, d := newDriver(t, seed, 1), newDriver(t, seed, 1), newDice(seed)
		for f := range scale(50, 10) {
			quiet.run(f, f+1)
			watched.calls(f)
			for _, c := range must(watched.s.Characters(nil)) {
				position(watched.s, c, d.IntN(must(watched.s.Rig(c)).NumNodes()))
			}
			if watched.step(f); d.one(2) {
				look(t, watched.s)
			}
		}
		sameState(t, watched.s, quiet.s)
	}
}

func TestNeighboursDoNotMatter(t *testing.T) {
	d := newDice(1)
	var rigs []*bones.Rig
	for range 12 {
		rigs = append(rigs, must(bones.NewRig(d.def(false, vrm, dynamic))))
	}
	alone, together := newCrowd(t, 1, 1, bones.Config{}, rigs...), newCrowd(t, 1, 40, bones.Config{}, rigs...)
	for range scale(60, 10) {
		alone.step(t)
		together.step(t)
	}
	want := look(t, alone.system)
	lanestest.SameBits(t, "world matrices", look(t, together.system)[:len(want)], want)
}

// goToExtremes makes the driver use the largest and smallest values that are accepted, in its calls and in some rigs.
func (r *driver) goToExtremes() {
	r.extreme = true
	d := newDice(r.seed)
	for _, rig := range r.rigs[:3] {
		def := rig.Def()
		for range 6 {
			node, collider := &def.Nodes[d.IntN(len(def.Nodes))], &def.Colliders[d.IntN(len(def.Colliders))]
			node.Pos, node.Scale = d.vec(r.size(d)), new(r.scale(d))
			collider.Tail, collider.Radius = d.vec(r.size(d)), r.size(d)
		}
		for g := range def.DynamicBones {
			b := &def.DynamicBones[g]
			b.EndLength, b.Params.Gravity, b.Params.Rate = r.size(d), d.vec(r.size(d)), min(r.size(d), 1000)
			b.Params.Radius, b.Curves.Radius = r.size(d), bones.Curve{{Value: r.size(d)}, {At: r.size(d), Value: -r.size(d)}}
		}
		r.rigs = append(r.rigs, must(bones.NewRig(def)))
	}
}

// checkDriven fails if a result is not finite, or if the system's own snapshot does not bring it back.
func checkDriven(r *driver, frames int) {
	r.goToExtremes()
	other := newSystem(r.t, 1, bones.Config{})
	for f := range frames {
		if r.run(f, f+1); f%5 == 4 {
			for _, c := range must(r.s.Characters(nil)) {
				checkFinite(r.t, r.s, c)
			}
			ok(r.t, other.Restore(must(r.s.SaveAll(nil))))
			sameState(r.t, other, r.s)
		}
	}
}

func FuzzDriver(f *testing.F) {
	for seed := range scale(10, 1) {
		f.Add(uint32(seed))
	}
	f.Fuzz(func(t *testing.T, seed uint32) { checkDriven(newDriver(t, int(seed), 1), scale(60, 10)) })
}
