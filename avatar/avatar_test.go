package avatar_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/avatar"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const tick = float32(1.0 / 60)

func vec(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ok(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, sentinel error, says string) {
	t.Helper()
	if !errors.Is(err, sentinel) || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want %v about %q", err, sentinel, says)
	}
}

// stage is a world, and a system with one character.
type stage struct {
	t         testing.TB
	world     *physics.World
	system    *bones.System
	rig       *bones.Rig
	cast      []bones.Character
	obstacles *avatar.Obstacles
}

func newStage(t testing.TB, rig *bones.Rig, placement geom.Transform) *stage {
	rt := must(slate.New(slate.Config{Workers: 1}))
	s := &stage{t: t, world: must(physics.NewWorld(rt, physics.Config{Gravity: vec(0, -9.8, 0)})), system: must(bones.NewSystem(rt, bones.Config{})), rig: rig}
	s.cast, s.obstacles = []bones.Character{must(s.system.Add(rig, placement))}, &avatar.Obstacles{World: s.world}
	t.Cleanup(func() { ok(t, errors.Join(s.system.Close(), s.world.Close(), rt.Close())) })
	return s
}

func (s *stage) step(dt float32) {
	ok(s.t, s.world.Step(dt))
	ok(s.t, s.system.Step(dt))
	ok(s.t, s.system.Collide(s.cast, s.obstacles))
}

func (s *stage) positions() (all []geom.Vec3) {
	for n := range s.rig.NumNodes() {
		all = append(all, must(s.system.WorldTransform(s.cast[0], n)).Pos)
	}
	return all
}

func (s *stage) addFloor() {
	must(s.world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(20, 1, 20))), Pos: vec(0, -1, 0)}))
}

const hairRadius = 0.02

// strand is a chain of six bones of 8 cm, which leans towards +x at rest.
func strand(dynamic bool) *bones.Rig {
	def, spring := bones.RigDef{Nodes: []bones.Node{{Parent: -1}}}, bones.Spring{}
	params := bones.JointParams{Stiffness: 1, Drag: 0.4, GravityPower: 0.3, GravityDir: vec(0, -1, 0), Radius: hairRadius}
	for n := range 7 {
		if spring.Joints = append(spring.Joints, bones.Joint{Node: n, Params: params}); n > 0 {
			def.Nodes = append(def.Nodes, bones.Node{Parent: n - 1, Pos: vec(0.048, -0.064, 0)})
		}
	}
	if def.Springs = []bones.Spring{spring}; dynamic {
		p := bones.DefaultDynamicParams()
		p.Radius, p.Stiffness, p.Force = hairRadius, 0, vec(0, -0.002, 0)
		def.Springs, def.DynamicBones = nil, []bones.DynamicBone{{Roots: []int{0}, Params: p}}
	}
	return must(bones.NewRig(def))
}

// wall is the plane x = 0, facing −x, in triangles of 10 cm.
func wall() *physics.Shape {
	var vertices []geom.Vec3
	var triangles [][3]uint32
	for i := range uint32(21 * 21) {
		if vertices = append(vertices, vec(0, float32(i/21)/10-1, float32(i%21)/10-1)); i/21 < 20 && i%21 < 20 {
			triangles = append(triangles, [3]uint32{i, i + 1, i + 21}, [3]uint32{i + 1, i + 22, i + 21})
		}
	}
	return must(physics.NewMesh(vertices, triangles))
}

func boxDistance(center, half geom.Vec3) func(geom.Vec3) float32 {
	return func(p geom.Vec3) float32 {
		q := p.Sub(center).Abs().Sub(half)
		return q.Max(geom.Vec3{}).Len() + min(max(q.X, q.Y, q.Z), 0)
	}
}

// An obstacle is parts near the origin, and the distance of a point from them.
type obstacle struct {
	parts    []physics.Part
	distance func(geom.Vec3) float32
}

func obstacles() map[string]obstacle {
	box := func(center, half geom.Vec3) obstacle {
		return obstacle{[]physics.Part{{Shape: must(physics.NewBox(half)), Pos: center}}, boxDistance(center, half)}
	}
	side, floor := box(vec(0.5, 0, 0), vec(0.5, 1, 1)), box(vec(0, -0.8, 0), vec(2, 0.5, 1))
	return map[string]obstacle{
		"box":    side,
		"mesh":   {[]physics.Part{{Shape: wall()}}, func(p geom.Vec3) float32 { return -p.X }},
		"corner": {append(side.parts[:1:1], floor.parts...), func(p geom.Vec3) float32 { return min(side.distance(p), floor.distance(p)) }},
		"edge":   box(vec(0.5, -0.65, 0), vec(0.5, 0.5, 1)),
		"pillar": {[]physics.Part{{Shape: must(physics.NewCapsule(vec(0.15, -0.25, -1), vec(0.15, -0.25, 1), 0.15))}}, func(p geom.Vec3) float32 { return vec(p.X-0.15, p.Y+0.25, 0).Len() - 0.15 }},
	}
}

// meet brings a strand and an obstacle together at 2 m/s, and leaves them so. It returns the deepest that a bone gets,
// and the most that a node moves in one of the last frames.
func meet(t *testing.T, o obstacle, dynamic, bodyMoves bool, dt float32) (depth, twitch float32) {
	const start, stop = -0.8, -0.06
	s := newStage(t, strand(dynamic), geom.Transform{Pos: vec(start, 0, 0)})
	body := must(s.world.AddBody(physics.BodyDef{Kind: physics.Kinematic, Parts: o.parts}))
	var last []geom.Vec3
	for time := dt; time < 8; time += dt {
		x, shift := min(start+2*time, stop), geom.Vec3{}
		if bodyMoves {
			shift.X = start - x
			ok(t, s.world.SetTarget(body, geom.Transform{Pos: shift}))
		} else {
			ok(t, s.system.Place(s.cast[0], geom.Transform{Pos: vec(x, 0, 0)}))
		}
		s.step(dt)
		now := s.positions()
		for n := 1; n < len(now); n++ {
			for _, share := range []float32{0.25, 0.5, 0.75, 1} {
				depth = max(depth, hairRadius-o.distance(now[n-1].Lerp(now[n], share).Sub(shift)))
			}
			if time > 7 {
				twitch = max(twitch, now[n].Sub(last[n]).Len())
			}
		}
		last = now
	}
	return depth, twitch
}

func TestHairStaysOutOfTheWorldAndRestsOnIt(t *testing.T) {
	for name, o := range obstacles() {
		for _, dt := range []float32{tick, 1.0 / 144, 1.0 / 25} {
			for i := range 4 {
				if testing.Short() && (dt != tick || i > 0) {
					continue
				}
				dynamic, bodyMoves := i&1 != 0, i&2 != 0
				depth, twitch := meet(t, o, dynamic, bodyMoves, dt)
				t.Logf("%s at %.0f Hz, Dynamic Bone %v, moving body %v: %.2f mm deep, twitching by %.3f mm", name, 1/dt, dynamic, bodyMoves, 1000*depth, 1000*twitch)
				if depth > 0.005 || depth < -0.001 || twitch > 0.0002 {
					t.Error("that is too much, or does not touch")
				}
			}
		}
	}
}

// A head that is larger than its ragdoll's capsule leaves the roots of its hair under the floor.
func TestHairWhoseRootIsBuriedComesOut(t *testing.T) {
	for _, dynamic := range []bool{false, true} {
		for _, depth := range []float32{0.01, 0.05, 0.12} {
			s := newStage(t, strand(dynamic), geom.Transform{Pos: vec(0, -depth, 0)})
			s.addFloor()
			for range 600 {
				s.step(tick)
			}
			before := s.positions()
			s.step(tick)
			for n, p := range s.positions() {
				if reach := min(0.08*float32(n)-depth, hairRadius); p.Y < reach-0.005 || p.Sub(before[n]).Len() > 1e-4 {
					t.Errorf("dynamic %v, %v m under: node %d is at %v, after %v", dynamic, depth, n, p, before[n])
				}
			}
		}
	}
}

func TestContactsAreInSnapshots(t *testing.T) {
	s := newStage(t, strand(false), geom.Transform{Pos: vec(-0.1, 0, 0)})
	must(s.world.AddBody(physics.BodyDef{Kind: physics.Static, Parts: obstacles()["corner"].parts}))
	for frame := range 30 {
		ok(t, s.system.Place(s.cast[0], geom.Transform{Pos: vec(-0.1, 0, 0.01*float32(frame))}))
		for _, call := range []func() error{func() error { return s.system.Step(0.02) }, func() error { return s.system.Collide(s.cast, s.obstacles) }} {
			before := must(s.system.Save(nil))
			ok(t, call())
			want := must(s.system.Hash())
			ok(t, errors.Join(s.system.Step(1), s.system.Restore(before), call()))
			if got := must(s.system.Hash()); got != want {
				t.Fatalf("frame %d: the hash is %x after a rollback, want %x", frame, got, want)
			}
		}
	}
}

func TestFilterHidesAnObstacleAndFailuresAreReported(t *testing.T) {
	s := newStage(t, strand(false), geom.Transform{Pos: vec(-0.1, 0, 0)})
	s.obstacles.Filter.Skip = must(s.world.AddBody(physics.BodyDef{Kind: physics.Static, Parts: obstacles()["box"].parts}))
	if s.step(tick); s.positions()[6].X < 0.1 {
		t.Errorf("a hidden box has moved the tip to %v", s.positions()[6])
	}
	wantError(t, s.system.Collide(s.cast, &avatar.Obstacles{}), bones.ErrInvalid, "World is nil")
	wantError(t, s.system.Collide(s.cast, nil), bones.ErrInvalid, "nil")
	wantError(t, s.system.Collide([]bones.Character{{}}, s.obstacles), bones.ErrHandle, "index 0")
	ok(t, s.world.Close())
	wantError(t, s.system.Collide(s.cast, s.obstacles), physics.ErrClosed, "obstacles")
}

// A fall is an avatar that has become a ragdoll in the middle of a dance.
type fall struct {
	*stage
	model     *vrm.Model
	doll      *avatar.Ragdoll
	bodies    []physics.Body
	pose      []bones.Pose
	placement geom.Transform
}

func newFall(t testing.TB, file string) *fall {
	f := &fall{model: must(vrm.Open("../bones/vrm/testdata/humanoid/" + file)), placement: geom.Transform{Pos: vec(1, 0.3, 2), Rot: geom.AxisAngle(vec(0, 1, 0), 1)}}
	f.stage, f.pose = newStage(t, f.model.Rig, f.placement), f.model.Rig.RestPose()
	f.addFloor()
	clip := must(f.model.Retarget(must(vrm.OpenAnimation("../bones/vrm/testdata/humanoid/dance.vrma")).Clips[0]))
	ok(t, errors.Join(clip.Sample(0.4, f.pose), f.model.SetPose(f.system, f.cast[0], f.pose), f.system.Reset(f.cast[0])))
	f.doll = must(avatar.NewRagdoll(f.model.Rig, must(avatar.HumanoidRagdoll(f.model))))
	f.bodies, f.obstacles.Filter.Group = make([]physics.Body, f.doll.Len()), 1
	ok(t, f.doll.Add(f.world, physics.BodyDef{Pos: f.placement.Pos, Rot: f.placement.Rot, Vel: vec(1, 0, 0), Filter: physics.Filter{Group: 1}}, f.pose, f.bodies))
	return f
}

func (f *fall) follow() {
	ok(f.t, f.doll.Pose(f.world, f.bodies, f.placement, f.pose))
	ok(f.t, f.model.SetPose(f.system, f.cast[0], f.pose))
}

func (f *fall) frame() {
	ok(f.t, f.world.Step(tick))
	f.follow()
	ok(f.t, f.system.Step(tick))
	ok(f.t, f.system.Collide(f.cast, f.obstacles))
}

func TestAvatarFallsFromItsPoseAndLiesOnTheFloor(t *testing.T) {
	for _, file := range []string{"avatar.gltf", "avatar0.gltf"} {
		f := newFall(t, file)
		before := f.positions()
		f.follow()
		for n, p := range f.positions() {
			if p.Sub(before[n]).Len() > 1e-4 {
				t.Fatalf("%s: becoming a ragdoll moves node %d from %v to %v", file, n, before[n], p)
			}
		}
		for range 400 {
			f.frame()
		}
		at := f.positions()
		for _, name := range []string{"hips", "head", "leftHand", "rightHand", "leftFoot", "rightLowerLeg"} {
			if y := at[f.model.Humanoid[name]].Y; y < 0 || y > 0.6 {
				t.Errorf("%s: %s ends at a height of %v", file, name, y)
			}
		}
		for i, body := range f.bodies {
			if speed := must(f.world.State(body)).Vel.Len(); speed > 0.05 {
				t.Errorf("%s: bone %d still moves at %v m/s", file, i, speed)
			}
		}
		if allocs := testing.AllocsPerRun(20, f.frame); allocs > 0 {
			t.Errorf("%s: a frame allocates %v times", file, allocs)
		}
	}
}

func TestALargeHeadKeepsItsHairAboveTheFloor(t *testing.T) {
	model := must(vrm.Open("../bones/vrm/testdata/humanoid/avatar.gltf"))
	def, head := model.Rig.Def(), model.Humanoid["head"]
	def.Nodes[head].Scale = &geom.Vec3{X: 2.5, Y: 2.5, Z: 2.5}
	model.Rig = must(bones.NewRig(def))
	doll, pose := must(avatar.NewRagdoll(model.Rig, must(avatar.HumanoidRagdoll(model)))), model.Rig.RestPose()
	for _, vel := range []geom.Vec3{{Z: 3}, {Z: -3}, {X: 3}} {
		s, bodies := newStage(t, model.Rig, geom.Transform{}), make([]physics.Body, doll.Len())
		s.addFloor()
		s.obstacles.Filter.Group = 1
		ok(t, doll.Add(s.world, physics.BodyDef{Vel: vel, Filter: physics.Filter{Group: 1}}, model.Rig.RestPose(), bodies))
		for range 300 {
			ok(t, errors.Join(doll.Pose(s.world, bodies, geom.Transform{}, pose), model.SetPose(s.system, s.cast[0], pose)))
			s.step(tick)
		}
		for n, p := range s.positions() {
			above := n
			for above >= 0 && above != head {
				above = def.Nodes[above].Parent
			}
			if above == head && model.Rig.Moves(n) && p.Y < -0.03 {
				t.Errorf("falling at %v, node %d ends at %v", vel, n, p)
			}
		}
	}
}

func TestKneesBendBackAndElbowsForward(t *testing.T) {
	for _, file := range []string{"avatar.gltf", "avatar0.gltf"} {
		model := must(vrm.Open("../bones/vrm/testdata/humanoid/" + file))
		def, forward := must(avatar.HumanoidRagdoll(model)), float32(1)
		if model.FacesBack {
			forward = -1
		}
		for i, bone := range def.Bones {
			for name, way := range map[string]float32{"leftLowerLeg": -1, "rightLowerLeg": -1, "leftLowerArm": 1, "rightLowerArm": 1} {
				if def.Nodes[i] != model.Humanoid[name] {
					continue
				}
				bent := geom.AxisAngle(bone.Joint.FrameA.Rot.Rotate(vec(0, 0, 1)), math.Pi/2).Rotate(bone.To.Sub(bone.From).Normalize())
				if bent.Z*forward*way < 0.9 || bone.Joint.Limit.Max < 2 {
					t.Errorf("%s: %s bends to %v", file, name, bent)
				}
			}
		}
	}
}

func TestMisuseOfRagdollsIsAnError(t *testing.T) {
	f := newFall(t, "avatar.gltf")
	def := must(avatar.HumanoidRagdoll(f.model))
	def.Nodes[2] = def.Nodes[0]
	_, err := avatar.NewRagdoll(f.rig, def)
	wantError(t, err, bones.ErrInvalid, "Nodes[2]")
	delete(f.model.Humanoid, "leftHand")
	_, err = avatar.HumanoidRagdoll(f.model)
	wantError(t, err, bones.ErrInvalid, `no "leftHand"`)
	wantError(t, f.doll.Pose(f.world, f.bodies[1:], f.placement, f.pose), bones.ErrInvalid, "bodies")
	wantError(t, f.doll.Pose(f.world, make([]physics.Body, f.doll.Len()), f.placement, f.pose), physics.ErrHandle, "zero")
	wantError(t, (*avatar.Ragdoll)(nil).Pose(f.world, nil, f.placement, nil), bones.ErrInvalid, "NewRagdoll")

	bodies := must(f.world.Stats()).Bodies
	f.pose[0].Pos.X = 1e20
	if err := f.doll.Add(f.world, physics.BodyDef{}, f.pose, f.bodies); err == nil || must(f.world.Stats()).Bodies != bodies {
		t.Errorf("a pose beyond the world gives %v, and leaves bodies behind", err)
	}
}

// BenchmarkCollide times Collide for an avatar that stands clear of the floor, and for one that lies on it.
func BenchmarkCollide(b *testing.B) {
	for name, frames := range map[string]int{"clear": 1, "lying": 400} {
		b.Run(name, func(b *testing.B) {
			f := newFall(b, "avatar.gltf")
			for range frames {
				f.frame()
			}
			for b.Loop() {
				ok(b, f.system.Collide(f.cast, f.obstacles))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*f.rig.NumJoints()), "ns/joint")
		})
	}
}
