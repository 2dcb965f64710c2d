package bones_test

import (
	"math"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// A figure is a rig in the proportions of an avatar from VRoid Studio: a deep skeleton of 64 nodes with 22 colliders.
type figure struct {
	bones.RigDef
	hips, chest, head int
	thighs            [2]int
	upper, legs       []int // colliders
}

func newFigure() *figure {
	f := &figure{}
	ball := func(list *[]int, node int, offset geom.Vec3, radius float32) {
		*list, f.Colliders = append(*list, len(f.Colliders)), append(f.Colliders, bones.Collider{Node: node, Offset: offset, Radius: radius})
	}
	hang(&f.RigDef, -1, 4, geom.Vec3{}, geom.Vec3{}) // meshes
	root := hang(&f.RigDef, -1, 1, geom.Vec3{}, geom.Vec3{})[0]
	spine := hang(&f.RigDef, root, 6, vec(0, 0.9, 0), vec(0, 0.11, 0))
	f.hips, f.chest, f.head = spine[0], spine[3], spine[5]
	ball(&f.upper, spine[1], geom.Vec3{}, 0.1)
	ball(&f.upper, f.chest, geom.Vec3{}, 0.09)
	ball(&f.upper, spine[4], vec(0, 0.03, 0), 0.04)
	ball(&f.upper, f.head, vec(0, 0.09, 0), 0.09)
	hang(&f.RigDef, f.head, 1, vec(0, 0.06, 0.02), geom.Vec3{})
	for side, x := range []float32{1, -1} {
		hang(&f.RigDef, f.head, 1, vec(0.02*x, 0.06, 0.02), geom.Vec3{})
		f.thighs[side] = hang(&f.RigDef, f.hips, 4, vec(0.08*x, -0.04, 0), vec(0, -0.28, 0))[0]
		arm := hang(&f.RigDef, f.chest, 4, vec(0.02*x, 0.08, 0), vec(0.12*x, -0.14, 0))
		ball(&f.upper, f.chest, vec(0.05*x, 0.06, 0), 0.06)
		ball(&f.upper, arm[3], geom.Vec3{}, 0.03)
		for k := range 2 {
			ball(&f.upper, arm[1], vec(0.06*x, -0.07, 0).Scale(float32(k)), 0.045)
			ball(&f.upper, arm[2], vec(0.06*x, -0.07, 0).Scale(float32(k)), 0.03)
		}
		for k := range 3 {
			ball(&f.legs, f.thighs[side], vec(0, -0.11*float32(k), 0), 0.075)
		}
		for finger := range 5 {
			hang(&f.RigDef, arm[3], 3+finger%2*(finger%3), vec(0.05*x, 0, 0.01*float32(finger)), vec(0.02*x, 0, 0))
		}
	}
	return f
}

// ring returns the direction of the ith of count places about the vertical.
func ring(i, count int) geom.Vec3 {
	sin, cos := geom.SinCos(2 * math.Pi * (float32(i) + 0.5) / float32(count))
	return vec(sin, 0, cos)
}

// addHair hangs chains of these numbers of joints about the head.
func (f *figure) addHair(m model, joints ...int) *figure {
	for i, count := range joints {
		out := ring(i, len(joints))
		m.chain(&f.RigDef, hang(&f.RigDef, f.head, count+1, out.Scale(0.11).Add(vec(0, 0.13, 0)), out.Scale(0.012).Add(vec(0, -0.06, 0))), f.upper...)
	}
	return f
}

// addSkirt hangs chains about the hips, and returns the nodes of each.
func (f *figure) addSkirt(m model, count, joints int, colliders []int) (chains [][]int) {
	for i := range count {
		out := ring(i, count)
		step := out.Scale(0.12).Add(vec(0, -0.4, 0)).Scale(1 / float32(joints))
		chains = append(chains, hang(&f.RigDef, f.hips, joints+1, out.Scale(0.18), step))
		m.chain(&f.RigDef, chains[i], colliders...)
	}
	return chains
}

// largeAvatar has 150 joints.
func largeAvatar() *bones.Rig {
	f := newFigure().addHair(vrm, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 7, 7, 8, 9)
	f.addSkirt(vrm, 14, 3, f.legs)
	for _, x := range []float32{0.05, -0.05} {
		vrm.chain(&f.RigDef, hang(&f.RigDef, f.chest, 4, vec(x, 0, 0.05), vec(0, 0, 0.02)))
	}
	return must(bones.NewRig(f.RigDef))
}

// smallAvatars returns fifty different ones, of 12 to 34 joints.
func smallAvatars() (rigs []*bones.Rig) {
	d := newDice(7)
	for range 50 {
		var joints []int
		for left := 12 + d.IntN(23); left > 0; left -= joints[len(joints)-1] {
			joints = append(joints, min(2+d.IntN(5), left))
		}
		rigs = append(rigs, must(bones.NewRig(newFigure().addHair(vrm, joints...).RigDef)))
	}
	return rigs
}

func BenchmarkAvatars(b *testing.B) {
	run := func(name string, count int, read bool, rigs ...*bones.Rig) {
		b.Run(name, func(b *testing.B) {
			c, matrices := newCrowd(b, 1, count, bones.Config{}, rigs...), make([]geom.Affine, 1000)
			c.measure(b, func(t testing.TB) {
				c.step(t)
				for i := 0; read && i < count; i++ {
					ok(t, c.system.WorldMatrices(c.characters[i], matrices[:rigs[i%len(rigs)].NumNodes()]))
				}
			})
		})
	}
	run("one-large", 1, false, largeAvatar())
	run("50-large", 50, false, largeAvatar())
	run("50-small", 50, false, smallAvatars()...)
	run("50-large-read", 50, true, largeAvatar())
	run("50-small-read", 50, true, smallAvatars()...)
}
