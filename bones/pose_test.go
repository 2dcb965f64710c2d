package bones_test

import (
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestWorldMatricesAreProductsOfLocalPosesUnderAnyScale(t *testing.T) {
	for seed := range scale(40, 3) {
		d := newDice(seed)
		def := d.def(false, vrm, dynamic)
		for range 3 {
			def.Nodes[d.IntN(len(def.Nodes))].Scale = new((&driver{}).scale(d))
		}
		s := newSingle(t, bones.Config{}, def)
		rig := must(s.Rig(s.c))
		h, pose := newHierarchy(rig, geom.Transform{}), make([]bones.Pose, rig.NumNodes())
		for f := range 12 {
			size, node := (&driver{}).scale(d), d.IntN(len(pose))
			given := bones.Pose{Pos: d.vec(0.1), Rot: d.rot(3), Scale: (&driver{}).scale(d)}
			ok(t, s.SetScale(s.c, size))
			ok(t, s.Place(s.c, sway(float64(f))))
			ok(t, s.SetPose(s.c, node, []bones.Pose{given}))
			steps(t, s.System, d.IntN(2))
			ok(t, s.LocalPoses(s.c, pose))
			if !rig.Moves(node) && pose[node] != given {
				t.Fatalf("seed %d: node %d has the pose %v, and was given %v", seed, node, pose[node], given)
			}
			h.place(sway(float64(f)))
			h.placement.scale = wide(size)
			for n := range pose {
				h.local[n] = widePose(pose[n])
			}
			if worst := disagreement(t, s.System, s.c, h); !(worst < 1e-5) {
				t.Fatalf("seed %d, frame %d: %.2g m apart", seed, f, worst)
			}
		}
	}
}

// A scale that is all but uniform takes the code for any scale, and must give all but the same motion.
func TestMirroredAndBarelyStretchedCharactersMoveAlike(t *testing.T) {
	for seed := range scale(30, 2) {
		def := newDice(seed).def(false, vrm, dynamic)
		for _, size := range []geom.Vec3{vec(-1, 1, 1), vec(1, 1.00002, 1), vec(-1, 1.00002, 1)} {
			reflect := func(v geom.Vec3) geom.Vec3 { return vec(v.X*size.X, v.Y, v.Z) }
			plain, changed := newSingle(t, bones.Config{}, level(def)), newSingle(t, bones.Config{}, level(def))
			ok(t, changed.SetScale(changed.c, size))
			ok(t, changed.Reset(changed.c))
			for f := 1; f <= 15; f++ {
				x := sway(float64(f))
				plain.frame(x, tick)
				x.Rot.Y *= size.X
				changed.frame(geom.Transform{Pos: reflect(x.Pos), Rot: x.Rot}, tick)
			}
			for n := range def.Nodes {
				if got, want := position(changed.System, changed.c, n), reflect(position(plain.System, plain.c, n)); distance(got, want) > 1e-3 {
					t.Fatalf("seed %d, scale %v: node %d is at %v, want %v", seed, size, n, got, want)
				}
			}
		}
	}
}

// level takes the part along x out of every force, so that a mirror in x changes none.
func level(def bones.RigDef) bones.RigDef {
	for _, s := range def.Springs {
		for k := range s.Joints {
			s.Joints[k].Params.GravityDir.X = 0
		}
	}
	for i := range def.SpringTrees {
		def.SpringTrees[i].Params.GravityDir.X = 0
	}
	for i := range def.DynamicBones {
		def.DynamicBones[i].Params.Gravity.X, def.DynamicBones[i].Params.Force.X = 0, 0
	}
	return def
}

func TestStretchedChainHangsWithGravity(t *testing.T) {
	def := vrm.strand()
	def.Nodes[0].Scale, def.Nodes[1].Rot = new(vec(3, 0.5, 1)), geom.AxisAngle(vec(0, 0, 1), 1)
	def.Springs[0] = spring([]int{1, 2, 3, 4, 5}, bones.JointParams{Drag: 0.3, GravityPower: 1, GravityDir: vec(1, -1, 0)})
	s := newSingle(t, bones.Config{}, def)
	steps(t, s.System, 300)
	if got := position(s.System, s.c, tip).Sub(position(s.System, s.c, 1)).Normalize(); distance(got, vec(1, -1, 0).Normalize()) > 1e-3 {
		t.Errorf("the chain hangs along %v", got)
	}
}

func TestBulkReadsMatchSingleOnes(t *testing.T) {
	lanestest.EachPath(t, func(t *testing.T) {
		d, rig := newDice(1), vrm.avatar(crowdChains, true)
		crowd := newCrowd(t, 1, 1, bones.Config{}, rig)
		crowd.step(t)
		s, c, count := crowd.system, crowd.characters[0], rig.NumNodes()
		transforms, rotations := make([]geom.Transform, count), make([]geom.Quat, count)
		joints, bind, skin := d.Perm(count)[:21], make([]geom.Affine, 21), make([]geom.Affine, 21)
		for i := range bind {
			bind[i] = geom.NewAffine(d.vec(1), d.rot(3), d.vec(2))
		}
		ok(t, s.WorldTransforms(c, transforms))
		ok(t, s.LocalRotations(c, rotations))
		ok(t, s.SkinMatrices(c, joints, bind, skin))
		for n, m := range look(t, s) {
			if m != must(s.WorldMatrix(c, n)) || transforms[n] != must(s.WorldTransform(c, n)) || rotations[n] != must(s.LocalPose(c, n)).Rot {
				t.Errorf("node %d differs", n)
			}
		}
		for i, n := range joints {
			if skin[i] != new(must(s.WorldMatrix(c, n))).Mul(&bind[i]) {
				t.Errorf("skin matrix %d differs", i)
			}
		}
	})
}

func TestSetWorldTransform(t *testing.T) {
	d := newDice(2)
	for _, size := range []geom.Vec3{vec(2, 2, 2), vec(1, -1, 1), vec(1, 2, 3)} {
		s := newSingle(t, bones.Config{}, d.skeleton(3))
		ok(t, s.SetScale(s.c, size))
		ok(t, s.Place(s.c, sway(20)))
		for n := range 4 {
			want := geom.Transform{Pos: d.vec(1), Rot: d.rot(3)}
			ok(t, s.SetWorldTransform(s.c, n, want))
			if got := must(s.WorldTransform(s.c, n)); distance(got.Pos, want.Pos) > 1e-5 || angle(got.Rot, want.Rot) > 1e-3 {
				t.Errorf("scale %v: node %d is at %v, want %v", size, n, got, want)
			}
		}
	}
}
