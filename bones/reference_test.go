package bones_test

import (
	"slices"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// agreement is how far, in metres, an axis or origin of a world matrix may be from the naive one.
const agreement = 1e-3

// disagreement returns the largest distance between a column of the character's world matrices and the hierarchy's.
// An axis counts as a bone of 0.1 m.
func disagreement(t *testing.T, s *bones.System, c bones.Character, h *hierarchy) (worst float64) {
	matrices := make([]geom.Affine, len(h.local))
	ok(t, s.WorldMatrices(c, matrices))
	for n, m := range matrices {
		want := h.world(n)
		worst = max(worst, wide(m.Pos).sub(want[3]).len())
		for i, axis := range []geom.Vec3{m.X, m.Y, m.Z} {
			worst = max(worst, wide(axis).sub(want[i]).len()/10)
		}
	}
	return worst
}

// animate turns and shifts the first count nodes of the rest pose, smoothly from frame to frame.
func animate(rest []bones.Pose, count, frame int) []bones.Pose {
	pose := slices.Clone(rest)
	for n := range count {
		wave, _ := geom.SinCos(float32(frame) * float32(0.03+float32(0.01*float32(n%7))))
		pose[n].Rot = pose[n].Rot.Mul(geom.AxisAngle(vec(1, float32(n%3), -1), 0.3*wave))
		pose[n].Pos.X += float32(0.01 * wave)
	}
	return pose
}

func compareVRM(t *testing.T, def bones.RigDef, config bones.Config, dt float32) (worst float64, hits int) {
	rig, s := must(bones.NewRig(def)), newSystem(t, 1, config)
	c, naive := must(s.Add(rig, sway(0))), newNaiveVRM(newHierarchy(rig, sway(0)))
	for frame := 1; frame <= scale(60, 10); frame++ {
		pose := animate(rig.RestPose(), 4, frame)[:4]
		ok(t, s.Place(c, sway(float64(frame))))
		ok(t, s.SetPose(c, 0, pose))
		ok(t, s.Step(dt))
		naive.place(sway(float64(frame)))
		for n := range pose {
			naive.local[n] = widePose(pose[n])
		}
		naive.step(float64(dt))
		worst = max(worst, disagreement(t, s, c, naive.hierarchy))
	}
	return worst, naive.hits
}

func TestVRMAgreesWithNaiveVersion(t *testing.T) {
	var most float64
	var allHits int
	for seed := range scale(40, 2) {
		d := newDice(seed)
		def := d.def(false, vrm)
		if seed%4 == 1 { // overlapping roots
			def.SpringTrees = append(def.SpringTrees, bones.SpringTree{Roots: []int{len(def.Nodes) - 3, len(def.Nodes) - 2}, Params: d.jointParams()})
		}
		config, dt := bones.Config{}, tick
		if seed%3 == 1 {
			config.PerFrame, dt = true, d.in(0.005, 0.03)
		}
		worst, hits := compareVRM(t, def, config, dt)
		if !(worst < agreement) {
			t.Errorf("seed %d: %.2g m apart", seed, worst)
		}
		most, allHits = max(most, worst), allHits+hits
	}
	if t.Logf("within %.2g m, with %d collisions", most, allHits); allHits == 0 {
		t.Error("no collider was touched")
	}
}

func TestDynamicBoneAgreesWithNaiveVersion(t *testing.T) {
	var most float64
	var allHits int
	for seed := range scale(40, 2) {
		d, clocks := newDice(seed), seed%2 == 1
		rig, s := must(bones.NewRig(d.def(clocks, dynamic))), newSystem(t, 1, bones.Config{})
		start := float64(d.IntN(100))
		c, h := must(s.Add(rig, sway(start))), newHierarchy(rig, sway(start))
		var components []*naiveDynamic
		for g := range h.def.DynamicBones {
			components = append(components, newNaiveDynamic(h, &h.def.DynamicBones[g]))
		}
		posed, worst := []int{4, rig.NumNodes()}[d.IntN(2)], 0.0
		for frame := 1; frame <= scale(60, 10); frame++ {
			pose, times := animate(rig.RestPose(), posed, frame), bones.Times{Frame: tick}
			if clocks {
				times = bones.Times{Frame: d.in(0.004, 0.03), Unscaled: d.in(0.004, 0.06), Physics: d.in(0.004, 0.04)}
			}
			ok(t, s.Place(c, sway(start+float64(frame))))
			ok(t, s.SetPose(c, 0, pose))
			ok(t, s.StepTimes(times))
			h.place(sway(start + float64(frame)))
			for n := range pose {
				h.local[n] = widePose(pose[n])
			}
			for _, component := range components {
				component.frame(times)
			}
			worst = max(worst, disagreement(t, s, c, h))
		}
		if !(worst < agreement) {
			t.Errorf("seed %d: %.2g m apart", seed, worst)
		}
		most = max(most, worst)
		for _, component := range components {
			allHits += component.hits
		}
	}
	if t.Logf("within %.2g m, with %d collisions", most, allHits); allHits == 0 {
		t.Error("no collider was touched")
	}
}
