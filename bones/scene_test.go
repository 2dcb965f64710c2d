package bones_test

import (
	"fmt"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// distanceFrom returns how far a point is from a box or a tapered capsule, the latter by trying its spheres.
func distanceFrom(c bones.Collider, p geom.Vec3) float32 {
	if c.Shape == bones.Box {
		q := c.Rot.Unrotate(p.Sub(c.Offset)).Abs().Sub(c.Half)
		return q.Max(geom.Vec3{}).Len() + min(max(q.X, q.Y, q.Z), 0) - c.Radius
	}
	least := float32(1e9)
	for t := float32(0); t <= 1; t += 1.0 / 1024 {
		least = min(least, distance(p, c.Offset.Lerp(c.Tail, t))-c.Radius-(c.TailRadius-c.Radius)*t)
	}
	return least
}

// A bone of 100 m can hardly turn in one step, so its tip goes straight to the nearest place that a shape allows.
func TestTipsLeaveBoxesAndTaperedCapsulesByTheNearestWay(t *testing.T) {
	lanestest.EachPath(t, func(t *testing.T) {
		d, s, pushed := newDice(5), newSystem(t, 1, bones.Config{}), 0
		for i := range scale(200, 40) {
			def := d.skeleton(0)
			d.addShapes(&def)
			shape := def.Colliders[1+i%2*2]
			shape.Node, shape.Offset = 0, shape.Offset.Scale(0.4)
			gradient := func(e geom.Vec3) float32 { return distanceFrom(shape, e) - distanceFrom(shape, e.Neg()) }
			way := vec(gradient(vec(1e-3, 0, 0)), gradient(vec(0, 1e-3, 0)), gradient(vec(0, 0, 1e-3))).Normalize()
			bone := way.Perp().Scale(100)
			def = bones.RigDef{
				Nodes: []bones.Node{{Parent: -1}, {Parent: 0, Pos: bone.Neg()}, {Parent: 1, Pos: bone}}, Colliders: []bones.Collider{shape},
				Springs: []bones.Spring{spring([]int{1, 2}, bones.JointParams{Radius: 0.02}, 0)},
			}
			c := must(s.Add(must(bones.NewRig(def)), geom.Transform{}))
			steps(t, s, 1)
			depth, tip := max(0.02-distanceFrom(shape, geom.Vec3{}), 0), position(s, c, 2)
			if max(tip.Len()-depth, depth-tip.Len(), 0.02-distanceFrom(shape, tip)) > 1e-3 {
				t.Errorf("%+v: a tip %v deep has gone to %v, which is %v away", shape, depth, tip, distanceFrom(shape, tip))
			}
			if ok(t, s.Remove(c)); depth > 0 {
				pushed++
			}
		}
		if pushed < scale(60, 10) {
			t.Errorf("only %d tips were pushed", pushed)
		}
	})
}

func TestBadShapesAreNamed(t *testing.T) {
	s := newSystem(t, 1, bones.Config{})
	for words, c := range map[string]bones.Collider{
		"Half.Y is 0":     {Shape: bones.Box, Half: vec(1, 0, 1)},
		"Inside is set":   {Shape: bones.Box, Half: vec(1, 1, 1), Inside: true},
		"not Box":         {Half: vec(1, 1, 1)},
		"not Tapered":     {Shape: bones.Capsule, TailRadius: 1},
		"TailRadius is -": {Shape: bones.TaperedCapsule, TailRadius: -1},
	} {
		wantError(t, errorOf(s.AddCollider(c)), bones.ErrInvalid, words)
	}
}

// A spring's tip never leaves its reach, so a rig's own colliders, which are not culled, give the same bits.
func TestCullingSceneCollidersChangesNothing(t *testing.T) {
	d, def := newDice(9), vrm.strand()
	scene := newSingle(t, bones.Config{}, def)
	for i := range 300 {
		c := bones.Collider{Shape: bones.Capsule, Offset: d.vec(4).Mul(vec(1, 0.05, 0.2)).Add(vec(0, 0.7, 0)), Radius: d.in(0.02, 0.1)}
		c.Tail, c.Node = c.Offset.Add(d.vec(0.1)), len(def.Nodes)
		def.Colliders, def.Springs[0].Colliders = append(def.Colliders, c), append(def.Springs[0].Colliders, i)
		handle := must(scene.AddCollider(bones.Collider{Offset: d.vec(100)}))
		steps(t, scene.System, i%50/49) // so that the tree is refitted as well as built
		ok(t, scene.SetCollider(handle, c))
	}
	def.Nodes = append(def.Nodes, bones.Node{Parent: -1})
	own, free := newSingle(t, bones.Config{}, def), newSingle(t, bones.Config{}, vrm.strand())
	ok(t, scene.Reset(scene.c))
	touched := false
	for frame := range 200 {
		x := 0.02 * float32(frame)
		ok(t, scene.Place(scene.c, at(x, 0, 0)))
		ok(t, own.SetPose(own.c, 0, []bones.Pose{{Pos: vec(x, 0, 0), Scale: vec(1, 1, 1)}}))
		steps(t, scene.System, 1)
		steps(t, own.System, 1)
		touched = touched || distance(free.frame(at(x, 0, 0), tick), scene.tip()) > 0.05
		if got, want := position(scene.System, scene.c, tip), position(own.System, own.c, tip); got != want {
			t.Fatalf("frame %d: the tip is at %v, want %v", frame, got, want)
		}
	}
	if !touched {
		t.Error("the chain met nothing")
	}
}

func TestCharactersMeetEachOthersCollidersOnRequest(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		def := m.strand()
		def.Colliders = []bones.Collider{{Offset: vec(0.5, 0.6, 0), Radius: 0.1}, {Shape: bones.Plane, Offset: vec(0, 5, 0), Normal: vec(0, 1, 0)}}
		for _, meets := range [][2]bool{{true, true}, {true, false}, {false, true}} {
			s := newSingle(t, bones.Config{}, def)
			other := must(s.Add(must(s.Rig(s.c)), at(-1, 0, 0)))
			ok(t, s.SetMeetsOthers(s.c, meets[0]))
			ok(t, s.SetMeetsOthers(other, meets[1]))
			for frame := range 200 {
				ok(t, s.Place(other, at(min(-1+0.01*float32(frame), -0.53), 0, 0)))
				ok(t, s.Step(0.01))
			}
			gap := distance(position(s.System, s.c, tip), vec(-0.03, 0.6, 0))
			if both := meets[0] && meets[1]; both && (gap < 0.115 || gap > 0.13) || !both && gap > 0.031 {
				t.Errorf("%v: the tip is %v m from the middle of the other's sphere", meets, gap)
			}
		}
	})
}

// BenchmarkScene times 50 characters 1.5 m apart: alone, 500 m from 1,024 colliders or among them, and meeting each other.
func BenchmarkScene(b *testing.B) {
	run := func(name string, prepare func(*crowd)) {
		b.Run(name, func(b *testing.B) {
			c := newCrowd(b, 1, 50, bones.Config{}, vrm.avatar(crowdChains, true))
			for i := range c.characters {
				c.homes = append(c.homes, vec(float32(i%10), 0, float32(i/10)).Scale(1.5))
			}
			prepare(c)
			c.measure(b, c.step)
		})
	}
	run("empty", func(*crowd) {})
	for _, radius := range []float32{500, 30} {
		run(fmt.Sprint("colliders-", radius), func(c *crowd) {
			for i, d := 0, newDice(1); i < 1024; i++ {
				place := ring(i, 1024).Scale(radius)
				if radius < 500 {
					place = d.vec(radius).Mul(vec(1, 0, 1))
				}
				must(c.system.AddCollider(bones.Collider{Offset: place.Add(vec(0, 1, 0)), Radius: 0.2}))
			}
		})
	}
	run("each-other", func(c *crowd) {
		for _, character := range c.characters {
			ok(b, c.system.SetMeetsOthers(character, true))
		}
	})
}
