package bones_test

import (
	"math"
	"slices"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// A skirted figure has a capsule for each leg.
type skirted struct {
	*figure
	chains [][]int
}

const legRadius, legLength = 0.06, 0.8

func newSkirted(m model, count, joints int, linked bool) skirted {
	f, legs := newFigure(), []int(nil)
	for _, thigh := range f.thighs {
		legs, f.Colliders = append(legs, len(f.Colliders)), append(f.Colliders, bones.Collider{Node: thigh, Shape: bones.Capsule, Tail: vec(0, -legLength, 0), Radius: legRadius})
	}
	s := skirted{f, f.addSkirt(m, count, joints, legs)}
	if linked {
		f.Cloths = must(must(bones.NewRig(f.RigDef)).FindCloths())
	}
	return s
}

// hem returns the last tips, in the frame of a thigh.
func (f skirted) hem(s *bones.System, c bones.Character) (points []geom.Vec3) {
	for _, chain := range f.chains {
		points = append(points, must(s.WorldTransform(c, f.thighs[0])).Unapply(position(s, c, chain[len(chain)-1])))
	}
	return points
}

func widestGap(ring []geom.Vec3) (gap float32) {
	for i := range ring {
		gap = max(gap, distance(ring[i], ring[(i+1)%len(ring)]))
	}
	return gap
}

// clearance returns how far a ring is from the y axis, which is negative if it does not go round it.
func clearance(ring []geom.Vec3) float32 {
	nearest, winding := float32(math.MaxFloat32), 0.0
	for i := range ring {
		a, b := ring[i].Mul(vec(1, 0, 1)), ring[(i+1)%len(ring)].Mul(vec(1, 0, 1))
		winding += math.Atan2(float64(a.Cross(b).Y), float64(a.Dot(b)))
		nearest = min(nearest, a.Lerp(b, min(max(a.Dot(a.Sub(b))/a.Sub(b).LenSq(), 0), 1)).Len())
	}
	if math.Abs(winding) < math.Pi {
		return -nearest
	}
	return nearest
}

// kick swings a leg to and fro between two chains. It returns the most that a gap of the hem grew, and the least
// clearance of the hem from the leg's axis.
func (f skirted) kick(t testing.TB, rate, hertz, angle, dt, size float32) (growth, least float32) {
	s := newSystem(t, 1, bones.Config{Rate: rate, ScaleForces: true})
	c := must(s.Add(must(bones.NewRig(f.RigDef)), geom.Transform{}))
	ok(t, s.SetScale(c, vec(size, size, size)))
	ok(t, s.Reset(c))
	rest := f.hem(s, c)
	middle := position(s, c, f.chains[0][len(f.chains[0])-1]).Lerp(position(s, c, f.chains[1][len(f.chains[1])-1]), 0.5)
	axis := vec(0, -1, 0).Cross(middle.Sub(position(s, c, f.thighs[0])))
	least = math.MaxFloat32
	for time := dt; time < 3; time += dt {
		sin, _ := geom.SinCos(2 * math.Pi * hertz * time)
		ok(t, s.SetRotations(c, f.thighs[0], []geom.Quat{geom.AxisAngle(axis, angle*sin)}))
		ok(t, s.Step(dt))
		hem := f.hem(s, c)
		growth, least = max(growth, widestGap(hem)/widestGap(rest)-1), min(least, clearance(hem)/size)
	}
	return growth, least
}

func TestLegStaysInsideALinkedSkirt(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		if growth, least := newSkirted(m, 12, 4, false).kick(t, 60, 1, 1, tick, 1); growth < 0.3 || least > 0 {
			t.Errorf("without links the hem opens by only %.0f%%, and clears the leg by %.3f m", 100*growth, least)
		}
		for _, count := range []int{6, 8, 12, 16, 24}[:scale(5, 1)] {
			for _, c := range []struct {
				joints                 int
				hertz, angle, dt, size float32
			}{{4, 1, 1, tick, 1}, {3, 1.5, 0.8, tick, 1}, {6, 0.25, 1, tick, 1}, {2, 1, 0.9, 1.0 / 144, 1}, {4, 1, 0.9, 1.0 / 30, 3}} {
				growth, least := newSkirted(m, count, c.joints, true).kick(t, 60, c.hertz, c.angle, c.dt, c.size)
				t.Logf("%d chains, %v: %.1f%%, %.3f m", count, c, 100*growth, least)
				if growth > 0.1 || least < legRadius-0.005 {
					t.Errorf("%d chains, %+v: the hem opens by %.0f%%, and is %.3f m from the leg's axis", count, c, 100*growth, least)
				}
			}
		}
	})
}

func TestFineSkirtsHoldAFastKick(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		for _, count := range []int{16, 8, 12, 24, 32}[:scale(5, 1)] {
			for _, c := range []struct {
				joints int
				hertz  float32 // times 2π is the leg's greatest speed in rad/s
			}{{2, 2}, {3, 2.5}, {4, 2}, {4, 3}, {8, 1}, {8, 3}} {
				if growth, least := newSkirted(m, count, c.joints, true).kick(t, 60, c.hertz, 1, tick, 1); growth > 0.1 || least < legRadius-0.005 {
					t.Errorf("%d chains, %+v: the hem opens by %.0f%%, and is %.3f m from the leg's axis", count, c, 100*growth, least)
				}
			}
		}
	})
}

func TestAHigherRateHoldsAFasterKick(t *testing.T) {
	for _, count := range []int{6, 10, 16} {
		if growth, least := newSkirted(vrm, count, 4, true).kick(t, 120, 2.5, 1, tick, 1); growth > 0.1 || least < legRadius-0.005 {
			t.Errorf("%d chains: the hem opens by %.0f%%, and is %.3f m from the leg's axis", count, 100*growth, least)
		}
	}
	if growth, least := newSkirted(vrm, 24, 2, true).kick(t, 120, 3, 1, tick, 1); growth > 0.1 || least < legRadius-0.005 {
		t.Errorf("with two joints the hem opens by %.0f%%, and is %.3f m from the leg's axis", 100*growth, least)
	}
}

func TestSkirtOnARaisedLegIsStill(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		f, s := newSkirted(m, 12, 4, true), newSystem(t, 1, bones.Config{})
		c := must(s.Add(must(bones.NewRig(f.RigDef)), geom.Transform{}))
		for frame := range 400 {
			ok(t, s.SetRotations(c, f.thighs[0], []geom.Quat{geom.AxisAngle(vec(-1, 0, 0), min(float32(frame)/60, 1))}))
			steps(t, s, 1)
		}
		before := f.hem(s, c)
		steps(t, s, 1)
		for i, p := range f.hem(s, c) {
			if distance(p, before[i]) > 1e-4 {
				t.Errorf("chain %d moves by %v m in a step", i, distance(p, before[i]))
			}
		}
	})
}

// sit raises some legs in half a second and holds them for two seconds each, since cloth slides for longer on a lap. It
// returns the most that a tip then moves in a step, and the clearance of the hem from the first leg's axis.
func (f skirted) sit(t testing.TB, legs int, degrees float32) (most, least float32) {
	s := newSystem(t, 1, bones.Config{})
	c := must(s.Add(must(bones.NewRig(f.RigDef)), geom.Transform{}))
	for frame := range 30 + 120*legs {
		for _, thigh := range f.thighs[:legs] {
			ok(t, s.SetRotations(c, thigh, []geom.Quat{geom.AxisAngle(vec(-1, 0, 0), degrees*math.Pi/180*min(float32(frame)/30, 1))}))
		}
		steps(t, s, 1)
	}
	tips := func() (points []geom.Vec3) {
		for _, node := range slices.Concat(f.chains...) {
			points = append(points, position(s, c, node))
		}
		return points
	}
	for range 10 {
		before := tips()
		steps(t, s, 1)
		for i, p := range tips() {
			most = max(most, distance(p, before[i]))
		}
	}
	return most, clearance(f.hem(s, c))
}

func TestSkirtsOfASittingFigureAreStill(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		for _, count := range []int{12, 8, 10, 14, 16, 24}[:scale(6, 1)] {
			for _, degrees := range []float32{80, 45, 60, 70, 90}[:scale(5, 2)] {
				for legs := 1; legs <= 2; legs++ {
					if most, least := newSkirted(m, count, 4, true).sit(t, legs, degrees); most > 1e-3 || least < legRadius-0.005 {
						t.Errorf("%d chains, %d legs at %v°: a tip moves by %.4f m in a step, and the hem is %.3f m from the leg's axis", count, legs, degrees, most, least)
					}
				}
			}
		}
	})
}

func TestLinksLeaveASlackClothAlone(t *testing.T) {
	loose, linked := newSkirted(vrm, 8, 3, false), newSkirted(vrm, 8, 3, true)
	linked.Cloths[0].Stretch, linked.Cloths[0].Shear = 100, 100
	for i := range loose.Springs {
		loose.Springs[i].Colliders, linked.Springs[i].Colliders = nil, nil
	}
	c := newCrowd(t, 1, 2, bones.Config{}, must(bones.NewRig(loose.RigDef)), must(bones.NewRig(linked.RigDef)))
	for frame := range 60 {
		ok(t, c.system.PlaceAll(c.characters, []geom.Transform{sway(float64(frame)), sway(float64(frame))}))
		if frame == 0 {
			ok(t, c.system.Reset(c.characters[1]))
		}
		steps(t, c.system, 1)
	}
	for i, p := range linked.hem(c.system, c.characters[1]) {
		if d := distance(p, loose.hem(c.system, c.characters[0])[i]); d > 1e-5 {
			t.Errorf("chain %d is %v m from where it is without links", i, d)
		}
	}
}

// cape returns five chains in a row along x, 10 cm apart and 40 cm long.
func cape(colliders ...bones.Collider) (def bones.RigDef, tips []int) {
	def = bones.RigDef{Nodes: []bones.Node{{Parent: -1}}, Colliders: colliders, Cloths: make([]bones.Cloth, 1)}
	for i := range 5 {
		nodes := hang(&def, 0, 5, vec(0.1*float32(i-2), 0, 0), vec(0, -0.1, 0))
		vrm.chain(&def, nodes, []int{0}[:len(colliders)]...)
		def.Cloths[0].Chains, tips = append(def.Cloths[0].Chains, nodes[0]), append(tips, nodes[4])
	}
	return def, tips
}

func TestNothingSlipsBetweenTheChainsOfACape(t *testing.T) {
	for name, thin := range map[string]bones.Collider{
		"sphere":  {Offset: vec(0.05, -0.3, 0), Radius: 0.028},
		"capsule": {Shape: bones.Capsule, Offset: vec(0.05, -0.2, 0), Tail: vec(0.05, -0.6, 0), Radius: 0.01},
		"tapered": {Shape: bones.TaperedCapsule, Offset: vec(0.05, -0.2, 0), Tail: vec(0.05, -0.6, 0), Radius: 0.005, TailRadius: 0.02},
		"box":     {Shape: bones.Box, Offset: vec(0.05, -0.4, 0), Half: vec(0.01, 0.2, 0.01)},
	} {
		for _, linked := range []bool{false, true} {
			def, tips := cape()
			if !linked {
				def.Cloths = nil
			}
			s := newSingle(t, bones.Config{}, def)
			must(s.AddCollider(thin))
			ok(t, s.Teleport(s.c, at(0, 0, 0.1)))
			for frame := range 120 {
				ok(t, s.Place(s.c, at(0, 0, 0.1-0.001*float32(frame))))
				steps(t, s.System, 1)
			}
			if held := position(s.System, s.c, tips[2]-1).Z > 0; held != linked {
				t.Errorf("%s, linked %v: the chain is at %v", name, linked, position(s.System, s.c, tips[2]-1))
			}
		}
	}
}

func TestLinksResistShear(t *testing.T) {
	lean := func(shear float32) float32 {
		def, tips := cape()
		def.Cloths[0].Shear = shear
		s := newSingle(t, bones.Config{}, def)
		ok(t, s.SetWind(vec(0.5, 0, 0)))
		steps(t, s.System, 200)
		return position(s.System, s.c, tips[2]).X
	}
	if stiff, free := lean(0), lean(1); stiff > 0.5*free || free < 0.15 {
		t.Errorf("in a wind along it, a cape leans by %v m, and by %v m if it may shear", stiff, free)
	}
}

func TestClothsAreFoundFromGeometry(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		f := newFigure().addHair(m, 4, 4, 4, 4, 4)
		skirt := f.addSkirt(m, 10, 3, nil)
		var want, behind []int
		for _, chain := range skirt {
			want = append(want, chain[0])
		}
		for _, i := range []int{2, 0, 3, 1} {
			nodes := hang(&f.RigDef, f.chest, 4, vec(0.1*float32(i)-0.15, 0.05, -0.3), vec(0, -0.2, -0.05))
			m.chain(&f.RigDef, nodes)
			behind = append(behind, nodes[0])
		}
		m.chain(&f.RigDef, hang(&f.RigDef, f.hips, 5, vec(0, 0, -0.1), vec(0, 0, -0.1))) // a tail
		rig := must(bones.NewRig(f.RigDef))
		found := must(rig.FindCloths())
		if len(found) != 3 || len(must(rig.FindCloths(f.head))) != 1 {
			t.Fatalf("found %+v", found)
		}
		inRow := func(cloth bones.Cloth, row []int) bool {
			for i := 1; i < len(cloth.Chains); i++ {
				if step := (slices.Index(row, cloth.Chains[i]) - slices.Index(row, cloth.Chains[i-1]) + len(row)) % len(row); step != 1 && step != len(row)-1 {
					return false
				}
			}
			return len(cloth.Chains) == len(row)
		}
		if !slices.ContainsFunc(found, func(c bones.Cloth) bool { return c.Closed && inRow(c, want) }) ||
			!slices.ContainsFunc(found, func(c bones.Cloth) bool {
				return !c.Closed && inRow(c, []int{behind[1], behind[3], behind[0], behind[2]})
			}) {
			t.Errorf("found %+v, want the skirt %v and the cape %v", found, want, behind)
		}
		if coat := must(rig.FindCloths(want[:9]...)); len(coat) != 1 || coat[0].Closed {
			t.Errorf("a skirt that lacks a chain is %+v, want it open", coat)
		}
		_, err := rig.FindCloths(-1)
		wantError(t, err, bones.ErrInvalid, "nodes[0] is -1")
	})
}

func TestBadClothsAreNamed(t *testing.T) {
	for words, spoil := range map[string]func(*bones.RigDef, *bones.Cloth){
		"Cloths[0].Chains has 1":                   func(_ *bones.RigDef, c *bones.Cloth) { c.Chains = c.Chains[:1] },
		"Cloths[0].Chains has 2":                   func(_ *bones.RigDef, c *bones.Cloth) { c.Chains, c.Closed = c.Chains[:2], true },
		"Cloths[0].Chains[1] is 99":                func(_ *bones.RigDef, c *bones.Cloth) { c.Chains[1] = 99 },
		"Cloths[0].Chains[1] is node 0, which no":  func(_ *bones.RigDef, c *bones.Cloth) { c.Chains[1] = 0 },
		"Cloths[1].Chains[0] is node 1, which is":  func(d *bones.RigDef, c *bones.Cloth) { d.Cloths = append(d.Cloths, *c) },
		"Cloths[0].Stretch is -1":                  func(_ *bones.RigDef, c *bones.Cloth) { c.Stretch = -1 },
		"Cloths[0] has a chain that hangs":         func(_ *bones.RigDef, c *bones.Cloth) { c.Chains[1] = c.Chains[0] + 2 },
		"Cloths[0].Chains[2] is node 11, whose ch": func(d *bones.RigDef, _ *bones.Cloth) { d.Springs[2].Center = new(0) },
	} {
		def, _ := cape()
		spoil(&def, &def.Cloths[0])
		_, err := bones.NewRig(def)
		wantError(t, err, bones.ErrInvalid, words)
	}
}

// BenchmarkSkirts times skirts of 14 chains of 4 joints on swaying figures, whose legs are still or swing by 50°.
func BenchmarkSkirts(b *testing.B) {
	run := func(name string, count int, linked bool, angle float32) {
		b.Run(name, func(b *testing.B) {
			f := newSkirted(vrm, 14, 4, linked)
			c, strides := newCrowd(b, 1, count, bones.Config{}, must(bones.NewRig(f.RigDef))), make([]geom.Quat, 60)
			for i := range strides {
				sin, _ := geom.SinCos(2 * math.Pi * float32(i) / 60)
				strides[i] = geom.AxisAngle(vec(1, 0, 0), angle*sin)
			}
			c.measure(b, func(t testing.TB) {
				for i := 0; i < 2*count && angle > 0; i++ {
					ok(t, c.system.SetRotations(c.characters[i/2], f.thighs[i%2], strides[(c.frame+i/2*17+i%2*30)%60:][:1]))
				}
				c.step(t)
			})
		})
	}
	run("loose", 50, false, 0)
	run("linked", 50, true, 0)
	run("loose-walking", 50, false, 0.87)
	run("linked-walking", 50, true, 0.87)
	run("one-loose-walking", 1, false, 0.87)
	run("one-linked-walking", 1, true, 0.87)
}

// Eight characters of a rig take the kernels' shorter path for links.
func TestCrowdOfSkirtsMovesAsEachWouldAlone(t *testing.T) {
	eachModel(t, func(t *testing.T, m model) {
		f := newSkirted(m, 9, 3, true)
		f.Cloths[0].Closed = m == vrm
		rig := must(bones.NewRig(f.RigDef))
		var results [2]*bones.System
		for i := range results {
			c := newCrowd(t, 1, 9, bones.Config{}, rig)
			for frame := range scale(40, 10) {
				ok(t, c.system.SetRotations(c.characters[frame%9], f.thighs[0], []geom.Quat{geom.AxisAngle(vec(1, 0, 0), 0.6)}))
				lanestest.With(i == 0, func() { c.step(t) })
			}
			results[i] = c.system
		}
		sameState(t, results[0], results[1])
	})
}

func TestCoarseAndFineSkirtsDoNotAffectEachOther(t *testing.T) {
	skirts := []skirted{newSkirted(vrm, 8, 3, true), newSkirted(vrm, 24, 3, true)}
	hems := func(skirts ...skirted) (all []geom.Vec3) {
		s, characters := newSystem(t, 1, bones.Config{}), []bones.Character(nil)
		for _, f := range skirts {
			c := must(s.Add(must(bones.NewRig(f.RigDef)), geom.Transform{}))
			ok(t, s.SetRotations(c, f.thighs[0], []geom.Quat{geom.AxisAngle(vec(1, 0, 0), 0.6)}))
			characters = append(characters, c)
		}
		steps(t, s, 5)
		for i, f := range skirts {
			all = append(all, f.hem(s, characters[i])...)
		}
		return all
	}
	if together, alone := hems(skirts...), append(hems(skirts[0]), hems(skirts[1])...); !slices.Equal(together, alone) {
		t.Errorf("together %v, alone %v", together, alone)
	}
}
