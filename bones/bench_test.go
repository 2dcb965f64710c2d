package bones_test

import (
	"fmt"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

const swayPeriod = 1200

// crowd is characters that sway out of step with each other.
type crowd struct {
	system     *bones.System
	characters []bones.Character
	homes      []geom.Vec3 // if not nil, where each stands
	placements []geom.Transform
	sway       [swayPeriod]geom.Transform
	frame      int
	joints     int
}

func newCrowd(t testing.TB, workers, count int, config bones.Config, rigs ...*bones.Rig) *crowd {
	c := &crowd{system: newSystem(t, workers, config), placements: make([]geom.Transform, count)}
	for f := range c.sway {
		c.sway[f] = sway(float64(f))
	}
	for i := range count {
		rig := rigs[i%len(rigs)]
		c.characters = append(c.characters, must(c.system.Add(rig, c.sway[17*i%swayPeriod])))
		c.joints += rig.NumJoints()
	}
	return c
}

func (c *crowd) place(t testing.TB) {
	c.frame++
	for i := range c.placements {
		c.placements[i] = c.sway[uint(c.frame+17*i)%swayPeriod]
	}
	for i, home := range c.homes {
		c.placements[i].Pos = c.placements[i].Pos.Add(home)
	}
	ok(t, c.system.PlaceAll(c.characters, c.placements))
}

func (c *crowd) step(t testing.TB) {
	c.place(t)
	ok(t, c.system.Step(tick))
}

func (c *crowd) measure(b *testing.B, frame func(testing.TB)) {
	for range min(300, 200_000/len(c.characters)) {
		frame(b)
	}
	b.ReportAllocs()
	for b.Loop() {
		frame(b)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*c.joints), "ns/joint")
}

// mixedRigs returns fifty different rigs, each with 5 to 13 chains of 2 to 10 joints.
func mixedRigs() (rigs []*bones.Rig) {
	d := newDice(50)
	for range 50 {
		joints := make([]int, 5+d.IntN(9))
		for i := range joints {
			joints[i] = 2 + d.IntN(9)
		}
		rigs = append(rigs, vrm.avatar(joints, true))
	}
	return rigs
}

func BenchmarkCrowd(b *testing.B) {
	run := func(name string, workers, count int, config bones.Config, rigs ...*bones.Rig) {
		b.Run(name, func(b *testing.B) {
			c := newCrowd(b, workers, count, config, rigs...)
			c.measure(b, c.step)
		})
	}
	plain, colliding := bones.Config{}, vrm.avatar(crowdChains, true)
	run("plain", 1, 50, plain, vrm.avatar(crowdChains, false))
	run("colliders", 1, 50, plain, colliding)
	run("dynamic", 1, 50, plain, dynamic.avatar(crowdChains, false))
	run("mixed", 1, 50, plain, mixedRigs()...)
	run("5000", 1, 5000, plain, colliding)
	run("5000x2", 2, 5000, plain, colliding)

	b.Run("posed", func(b *testing.B) {
		c := newCrowd(b, 1, 50, plain, colliding)
		bends, matrices := make([]geom.Quat, swayPeriod+5), make([]geom.Affine, colliding.NumNodes())
		for f := range bends {
			bends[f] = geom.AxisAngle(vec(0, 0, 1), sway(float64(f)).Pos.X/3)
		}
		c.measure(b, func(t testing.TB) {
			c.place(t)
			for i, character := range c.characters {
				ok(t, c.system.SetRotations(character, 1, bends[uint(c.frame+17*i)%swayPeriod:][:5]))
			}
			ok(t, c.system.Step(tick))
			for _, character := range c.characters {
				ok(t, c.system.WorldMatrices(character, matrices))
			}
		})
	})
}

// BenchmarkOptions shows what each feature adds to the crowd with colliders.
func BenchmarkOptions(b *testing.B) {
	rig := vrm.avatar(crowdChains, true)
	run := func(name string, config bones.Config, rig *bones.Rig, dt float32, each func(*bones.System, bones.Character) error) {
		b.Run(name, func(b *testing.B) {
			c := newCrowd(b, 1, 50, config, rig)
			for _, character := range c.characters {
				if each != nil {
					ok(b, each(c.system, character))
				}
			}
			c.measure(b, func(t testing.TB) {
				c.place(t)
				ok(t, c.system.Step(dt))
			})
		})
	}
	limited, centered := rig.Def(), rig.Def()
	for i := range limited.Springs {
		centered.Springs[i].Center = new(0)
		for k := range limited.Springs[i].Joints {
			limited.Springs[i].Joints[k].Limit = bones.Limit{Kind: bones.LimitCone, Angle: 0.2}
		}
	}
	run("uneven-dt", bones.Config{}, rig, 0.0165, nil)
	run("center", bones.Config{}, must(bones.NewRig(centered)), tick, nil)
	run("limits", bones.Config{}, must(bones.NewRig(limited)), tick, nil)
	run("whole-bone", bones.Config{WholeBone: true}, rig, tick, nil)
	run("mirrored", bones.Config{}, rig, tick, func(s *bones.System, c bones.Character) error { return s.SetScale(c, vec(-1, 1, 1)) })
	run("stretched", bones.Config{}, rig, tick, func(s *bones.System, c bones.Character) error { return s.SetScale(c, vec(1, 1.2, 1)) })
}

// BenchmarkSavings turns on one thing after another, for 5,000 characters on a field of 100 m by 50 m.
func BenchmarkSavings(b *testing.B) {
	rig := vrm.avatar(crowdChains, true)
	run := func(name string, asm bool, workers int, view bones.View) {
		b.Run(name, func(b *testing.B) {
			c := newCrowd(b, workers, 5000, bones.Config{}, rig)
			for i := range c.characters {
				c.homes = append(c.homes, vec(float32(i%100-50), 0, float32(i/100-25)))
			}
			ok(b, c.system.SetView(view))
			lanestest.With(asm, func() { c.measure(b, c.step) })
		})
	}
	// A camera in the middle, with a view of 90°.
	frustum := bones.View{Frustum: [6]bones.HalfSpace{{Normal: vec(1, 0, 1)}, {Normal: vec(1, 0, -1)}}}
	distant := frustum
	distant.HalfRate, distant.QuarterRate, distant.Cutoff = 10, 20, 40
	run("caching", false, 1, bones.View{})
	run("kernels", true, 1, bones.View{})
	run("workers", true, 2, bones.View{})
	run("frustum", true, 2, frustum)
	run("distance", true, 2, distant)
}

// BenchmarkAddRemove shows that the cost does not grow with the crowd.
func BenchmarkAddRemove(b *testing.B) {
	rig := vrm.avatar(crowdChains, true)
	for _, count := range []int{50, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c := newCrowd(b, 1, count, bones.Config{}, rig)
			c.step(b)
			b.ReportAllocs()
			for b.Loop() {
				ok(b, c.system.Remove(c.characters[7]))
				c.characters[7] = must(c.system.Add(rig, geom.Transform{}))
			}
		})
	}
}

// BenchmarkCalls times single calls on a character of 60 nodes.
func BenchmarkCalls(b *testing.B) {
	rig := vrm.avatar(crowdChains, true)
	c := newCrowd(b, 1, 50, bones.Config{}, rig)
	c.step(b)
	s, first, count := c.system, c.characters[0], rig.NumNodes()
	poses, turned := rig.RestPose(), rig.RestPose()
	rotations, matrices, bind, joints := make([]geom.Quat, count), make([]geom.Affine, count), make([]geom.Affine, count), make([]int, count)
	for i := range count {
		turned[i].Rot, joints[i] = geom.AxisAngle(vec(1, 0, 0), 0.1), i
	}
	snapshot := must(s.Save(nil))
	run := func(name string, call func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				ok(b, call())
			}
		})
	}
	run("WorldTransform", func() error { _, err := s.WorldTransform(first, count-1); return err })
	run("WorldMatrices", func() error { return s.WorldMatrices(first, matrices) })
	run("SkinMatrices", func() error { return s.SkinMatrices(first, joints, bind, matrices) })
	run("LocalRotations", func() error { return s.LocalRotations(first, rotations) })
	run("SetPose", func() error { poses, turned = turned, poses; return s.SetPose(first, 0, poses) })
	run("Save50", func() (err error) { snapshot, err = s.Save(snapshot[:0]); return err })
	run("Restore50", func() error { return s.Restore(snapshot) })
}
