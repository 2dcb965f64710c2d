package bones_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// single is a system with one character.
type single struct {
	*bones.System
	t *testing.T
	c bones.Character
}

func newSingle(t *testing.T, config bones.Config, def bones.RigDef) single {
	s := newSystem(t, 1, config)
	return single{s, t, must(s.Add(must(bones.NewRig(def)), geom.Transform{}))}
}

// frame places the character, steps it, and returns where the tip of its strand is, relative to its root.
func (s single) frame(placement geom.Transform, dt float32) geom.Vec3 {
	ok(s.t, s.Place(s.c, placement))
	ok(s.t, s.Step(dt))
	return s.tip()
}

func (s single) tip() geom.Vec3 { return offset(s.System, s.c, tip) }

var hanging = vec(0, 0.6, 0) // the tip of a strand at rest

func TestMotionDoesNotDependOnFrameRate(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		// swing returns the tip's amplitude, and its largest acceleration from frame to frame.
		swing := func(fps float64) (amplitude, jerk float64) {
			s := newSingle(t, bones.Config{}, m.strand())
			var x [3]float64
			for f := 1; f <= int(float64(scale(4, 2))*fps); f++ {
				s.frame(at(float32(0.2*math.Sin(4*math.Pi*float64(f)/fps)), 0, 0), float32(1/fps))
				if x = [3]float64{x[1], x[2], float64(position(s.System, s.c, tip).X)}; float64(f) > float64(scale(2, 1))*fps {
					// The root mean square does not depend on where in the swing the frames fall.
					amplitude += x[2] * x[2] / fps
					jerk = max(jerk, math.Abs(x[0]-2*x[1]+x[2])*fps*fps)
				}
			}
			return math.Sqrt(amplitude), jerk
		}
		want, smooth := swing(60)
		for _, fps := range []float64{30, 144, 240, 600}[:scale(4, 2)] { // the last is 60 frames a second in slow motion
			amplitude, jerk := swing(fps)
			t.Logf("%v fps: amplitude ×%.3f, acceleration ×%.2f", fps, amplitude/want, jerk/smooth)
			if math.Abs(amplitude/want-1) > 0.05 {
				t.Errorf("at %v fps the amplitude is %.3f times that at 60", fps, amplitude/want)
			}
			// A path that is straight between ticks bends fps/60 times as hard at each. Holding still would be 10 times that.
			if jerk > 1.25*smooth*max(1, fps/60) {
				t.Errorf("at %v fps the tip stutters: %.1f times the acceleration at 60", fps, jerk/smooth)
			}
		}
	})
}

func angle(a, b geom.Quat) float64 {
	d := a.Conj().Mul(b)
	return 2 * math.Atan2(float64(vec(d.X, d.Y, d.Z).Len()), math.Abs(float64(d.W))) * 180 / math.Pi
}

func TestSizeDoesNotChangeAngles(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		rig, s := m.avatar(crowdChains, true), newSystem(t, 1, bones.Config{ScaleForces: true})
		sizes := []float32{1, 0.1, 8}
		var characters []bones.Character
		for _, size := range sizes {
			c := must(s.Add(rig, geom.Transform{}))
			ok(t, s.SetScale(c, vec(size, size, size)))
			ok(t, s.Reset(c))
			characters = append(characters, c)
		}
		rest, bent := rig.RestPose(), 0.0
		want, got := make([]geom.Quat, rig.NumNodes()), make([]geom.Quat, rig.NumNodes())
		for f := 1; f <= scale(120, 20); f++ {
			for i, c := range characters {
				x := sway(float64(f))
				ok(t, s.Place(c, geom.Transform{Pos: x.Pos.Scale(sizes[i]), Rot: x.Rot}))
			}
			steps(t, s, 1)
			ok(t, s.LocalRotations(characters[0], want))
			for i, c := range characters {
				ok(t, s.LocalRotations(c, got))
				for n := range got {
					if bent = max(bent, angle(got[n], rest[n].Rot)); angle(got[n], want[n]) > 1 {
						t.Fatalf("at size %v, frame %d, node %d is %.2f° off", sizes[i], f, n, angle(got[n], want[n]))
					}
				}
			}
		}
		if bent < 10 {
			t.Errorf("nothing bent by more than %.1f°", bent)
		}
	})
}

func eachStrand(t *testing.T, test func(t *testing.T, def bones.RigDef)) {
	centered := vrm.strand()
	centered.Springs[0].Center = new(0)
	t.Run("vrm", func(t *testing.T) { test(t, vrm.strand()) })
	t.Run("center", func(t *testing.T) { test(t, centered) })
	t.Run("dynamic", func(t *testing.T) { test(t, dynamic.strand()) })
}

func TestSpawnAndTeleportGiveNoKick(t *testing.T) {
	far := geom.Transform{Pos: vec(80, 0, -60), Rot: geom.AxisAngle(vec(0, 1, 0), 2)}
	eachStrand(t, func(t *testing.T, def bones.RigDef) {
		twin, jumper := newSingle(t, bones.Config{}, def), newSingle(t, bones.Config{}, def)
		spawned := twin
		spawned.c = must(twin.Add(must(bones.NewRig(def)), far))
		shift := geom.Transform{Rot: geom.Identity()}
		for f := 1; f <= 60; f++ {
			if f == 30 {
				shift = far
				ok(t, jumper.Teleport(jumper.c, far.Mul(sway(29))))
			}
			ok(t, twin.Place(spawned.c, far.Mul(sway(float64(f)))))
			want, got := twin.frame(sway(float64(f)), tick), jumper.frame(shift.Mul(sway(float64(f))), tick)
			if distance(got, want) > 1e-3 || distance(spawned.tip(), want) > 1e-3 {
				t.Fatalf("frame %d: the tip is at %v after a teleport and %v after a spawn, want %v", f, got, spawned.tip(), want)
			}
		}
	})
}

func TestLoopingClipGivesNoKick(t *testing.T) {
	const speed, loop = 1.0 / 64, 100 // a frame
	root := func(f int) []bones.Pose { return []bones.Pose{{Pos: vec(0, 0, speed*float32(f)), Scale: vec(1, 1, 1)}} }
	eachStrand(t, func(t *testing.T, def bones.RigDef) {
		walker, told := newSingle(t, bones.Config{}, def), newSingle(t, bones.Config{}, def)
		unaware := newSingle(t, bones.Config{JumpDistance: 0.5}, def)
		for f := 1; f < loop+30; f++ {
			if f == loop {
				ok(t, told.SetPose(told.c, 0, root(-1)))
				ok(t, told.Teleport(told.c, geom.Transform{}))
			}
			ok(t, walker.SetPose(walker.c, 0, root(f)))
			want := walker.frame(geom.Transform{}, tick)
			for name, s := range map[string]single{"Teleport": told, "JumpDistance": unaware} {
				ok(t, s.SetPose(s.c, 0, root(f%loop)))
				if got := s.frame(geom.Transform{}, tick); distance(got, want) > 2e-3 {
					t.Fatalf("with %s, frame %d: the tip is at %v, want %v", name, f, got, want)
				}
			}
		}
	})
}

func checkFinite(t testing.TB, s *bones.System, c bones.Character) {
	t.Helper()
	matrices := make([]geom.Affine, must(s.Rig(c)).NumNodes())
	ok(t, s.WorldMatrices(c, matrices))
	for n, m := range matrices {
		if !m.X.IsFinite() || !m.Y.IsFinite() || !m.Z.IsFinite() || !m.Pos.IsFinite() {
			t.Fatalf("node %d has the matrix %v", n, m)
		}
	}
}

func TestDegenerateInputRecovers(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		recovers := func(name string, def bones.RigDef, upset func(s single), settled func(tip geom.Vec3) bool) {
			for _, perFrame := range []bool{false, true} {
				t.Run(fmt.Sprint(name, "/perFrame=", perFrame), func(t *testing.T) {
					s := newSingle(t, bones.Config{PerFrame: perFrame}, def)
					upset(s)
					checkFinite(t, s.System, s.c)
					steps(t, s.System, 400)
					if checkFinite(t, s.System, s.c); !settled(s.tip()) {
						t.Errorf("the tip ends at %v", s.tip())
					}
				})
			}
		}
		hangs := func(tip geom.Vec3) bool { return distance(tip, hanging) < 1e-3 }
		shake := func(s single) { s.frame(at(0.1, 0, 0), tick) }

		short := m.strand()
		short.Nodes[2].Pos, short.Nodes[3].Pos, short.Nodes[4].Pos = geom.Vec3{}, vec(0, -0.3, 0), geom.Vec3{}
		recovers("zero-length bones", short, shake, hangs)

		inside := m.strand(bones.Collider{Offset: vec(0, 0.6, 0), Radius: 0.03})
		recovers("tail at a collider's centre", inside, func(s single) {
			steps(t, s.System, 1)
			if m == dynamic { // which leaves a particle at the very centre where it is
				checkFinite(t, s.System, s.c)
				shake(s)
			}
		}, func(tip geom.Vec3) bool { return distance(tip, hanging) > 0.03 })

		// The chain is turned upside down about its head, exactly, with no gravity to tip it.
		weightless := m.strand()
		weightless.Nodes[1].Pos = geom.Vec3{}
		if m == vrm {
			weightless.Springs[0] = spring([]int{1, 2, 3, 4, 5}, bones.DefaultJointParams())
		} else {
			weightless.DynamicBones[0].Params = bones.DefaultDynamicParams()
		}
		recovers("tail opposite", weightless, func(s single) { s.frame(geom.Transform{Rot: geom.Quat{X: 1}}, tick) },
			func(tip geom.Vec3) bool { return distance(tip, vec(0, -0.4, 0)) < 1e-3 })

		for _, flat := range []geom.Vec3{{}, {X: 1, Z: 1}} {
			recovers(fmt.Sprint("scale ", flat), m.strand(), func(s single) {
				ok(t, s.SetScale(s.c, flat))
				steps(t, s.System, 5)
				checkFinite(t, s.System, s.c)
				ok(t, s.SetScale(s.c, vec(1, 1, 1)))
			}, hangs)
		}
		recovers("dt of 10 s", m.strand(), func(s single) { s.frame(at(5, 0, 0), 10) }, hangs)
		recovers("dt of 0", m.strand(), func(s single) {
			shake(s)
			before := must(s.Hash())
			if ok(t, s.Step(0)); must(s.Hash()) != before {
				t.Error("a step of no time changed something")
			}
		}, hangs)
	})
}

func TestRestingHairDoesNotTwitch(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		for _, fps := range []float32{60, 144} {
			for _, wholeBone := range []bool{false, true} {
				s := newSingle(t, bones.Config{WholeBone: wholeBone}, m.strand(bones.Collider{Offset: vec(0.08, 0.72, 0), Radius: 0.12}))
				steps(t, s.System, 400)
				settled := s.tip()
				if distance(settled, hanging) < 0.01 {
					t.Fatal("the hair does not rest on the collider")
				}
				for range scale(200, 20) {
					if d := distance(s.frame(geom.Transform{}, 1/fps), settled); d > 1e-4 {
						t.Fatalf("at %v fps, with WholeBone %v, the tip twitches by %.2g m", fps, wholeBone, d)
					}
				}
			}
		}
	})
}

func TestWholeBoneCollision(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		pushed := func(wholeBone bool) (most float32) {
			s := newSingle(t, bones.Config{WholeBone: wholeBone}, m.strand())
			ball := bones.Collider{Offset: vec(-0.1, 0.65, 0), Radius: 0.01} // midway between the last two nodes
			handle := must(s.AddCollider(ball))
			for range 70 {
				ball.Offset.X += 0.002
				ok(t, s.SetCollider(handle, ball))
				most = max(most, s.frame(geom.Transform{}, tick).X)
			}
			return most
		}
		if with, without := pushed(true), pushed(false); with < 0.04 || without > 1e-6 {
			t.Errorf("the tip is pushed %v m with whole-bone collision and %v m without", with, without)
		}
	})
}

func TestSmallWeightStaysNearTheAnimation(t *testing.T) {
	stray := func(weight float32) (most float32) {
		s := newSingle(t, bones.Config{}, dynamic.strand())
		params := must(s.DynamicParams(s.c, 0))
		params.Weight = weight
		ok(t, s.SetDynamicParams(s.c, 0, params))
		for f := range 60 {
			most = max(most, distance(s.frame(sway(3*float64(f)), tick), hanging))
		}
		return most
	}
	// Each of the four bones may stray by 2·0.05·0.9 of its 0.1 m.
	if none, small, full := stray(0), stray(0.05), stray(1); none > 1e-6 || small == 0 || small > 0.037 || full < 4*small {
		t.Errorf("the tip strays %v m at weight 0, %v at 0.05 and %v at 1", none, small, full)
	}
}

func TestReducedRatesDoNotGlitch(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		for _, interval := range []int{2, 4} {
			full, reduced := newSingle(t, bones.Config{}, m.strand()), newSingle(t, bones.Config{}, m.strand())
			var swing, apart, fullJump, jump float32
			for f := 1; f <= 300; f++ {
				switch f {
				case 61:
					ok(t, reduced.SetInterval(reduced.c, interval))
				case 242:
					ok(t, reduced.SetInterval(reduced.c, 1))
				}
				x := sway(float64(f))
				x.Pos.Z += float32(f) * 0.01
				lastFull, last := full.tip(), reduced.tip()
				want, got := full.frame(x, tick), reduced.frame(x, tick)
				swing, apart = max(swing, distance(want, hanging)), max(apart, distance(got, want))
				fullJump, jump = max(fullJump, distance(want, lastFull)), max(jump, distance(got, last))
			}
			t.Logf("interval %d: %.3f m from the full rate, which swings %.3f; moves %.4f in a frame, against %.4f", interval, apart, swing, jump, fullJump)
			if apart == 0 || apart > 0.15*float32(interval)*swing || jump > 1.25*float32(interval)*fullJump {
				t.Errorf("interval %d glitches", interval)
			}
		}
	})
}

func TestReturnFromCullingGivesNoKick(t *testing.T) {
	hide := map[string]func(s single, hidden bool) error{
		"SetVisible": func(s single, hidden bool) error { return s.SetVisible(s.c, !hidden) },
		"frustum": func(s single, hidden bool) error {
			side := bones.HalfSpace{Normal: vec(2, 0, 0), Offset: 2}
			if hidden {
				side.Offset = -4
			}
			return s.SetView(bones.View{Frustum: [6]bones.HalfSpace{3: side}})
		},
		"distance": func(s single, hidden bool) error {
			view := bones.View{Cutoff: 50}
			if hidden {
				view.Eye.X = 100
			}
			return s.SetView(view)
		},
	}
	eachStrand(t, func(t *testing.T, def bones.RigDef) {
		for name, set := range hide {
			s := newSingle(t, bones.Config{}, def)
			var running geom.Vec3
			for f := 1; f <= 260; f++ {
				ok(t, set(s, f > 150 && f <= 220))
				if f > 160 && f <= 220 { // an engine need not place what it does not draw
					if steps(t, s.System, 1); must(s.Stats()).Active != 0 {
						t.Fatalf("%s: the character is active in frame %d", name, f)
					}
					continue
				}
				if got := s.frame(at(0, 0, float32(f)/32), tick); f == 150 {
					running = got
				} else if f > 150 && distance(got, running) > 2e-3 {
					t.Fatalf("%s: in frame %d the tip is at %v, and was at %v", name, f, got, running)
				}
			}
			if must(s.Stats()).Active != 1 || def.Springs != nil && def.Springs[0].Center == nil && distance(s.frame(at(0.1, 0, 8), tick), running) < 0.01 {
				t.Errorf("%s: the character does not return", name)
			}
		}
	})
}
