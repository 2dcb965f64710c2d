package joint

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/dynamics/body"
)

// What the joints do to bodies is tested in package physics. These tests are
// of what it cannot see: the kernels' bits, and the encoding.

type random struct{ *rand.Rand }

func newRandom(seed int) random { return random{rand.New(rand.NewPCG(uint64(seed), 7))} }

func (d random) signed() float32 { return 2*d.Float32() - 1 }
func (d random) vec() geom.Vec3  { return geom.Vec3{X: d.signed(), Y: d.signed(), Z: d.signed()} }
func (d random) rot() geom.Quat  { return geom.AxisAngle(d.vec(), 6*d.signed()) }
func (d random) coin() float32   { return float32(d.IntN(2)) }

func (d random) def(class int) Def {
	def := Def{
		FrameA: geom.Transform{Pos: d.vec(), Rot: d.rot()}, FrameB: geom.Transform{Pos: d.vec(), Rot: d.rot()},
		Spring: Spring{Rot: geom.Identity()}, Break: Break{Force: 1e4 * d.coin(), Torque: 1e4 * d.coin()},
	}
	def.Kind = [...]Kind{classTurn: []Kind{Ball, Hinge, Weld}[d.IntN(3)], classSlide: Slider, classRod: Distance,
		classAxes: SixAxis, Transmission: Gear + Kind(d.IntN(3))}[class]
	if class == classPoint || def.Kind == Weld || def.Kind == SixAxis {
		return def
	}
	if d.IntN(3) > 0 {
		def.Limited, def.Limit.Min = true, d.Float32()
		def.Limit.Max = def.Limit.Min + 3*d.Float32()*d.coin()
	}
	def.Motor.MaxForce, def.Spring.Hertz, def.Spring.Damping = 500*d.coin(), 5*d.coin(), d.coin()
	switch def.Kind {
	case Ball:
		def.Cone, def.Motor.AngVel, def.Spring.Rot = 0.1+3*d.Float32(), d.vec(), d.rot()
		def.ConeY = d.coin() * (0.1 + 3*d.Float32())
	case Pulley:
		def.OverA, def.OverB = d.vec().Scale(3), d.vec().Scale(3)
		fallthrough
	case Distance:
		def.Length = d.Float32()
		fallthrough
	default:
		def.Motor.Speed, def.Spring.Target = d.signed(), d.signed()
	}
	if class == Transmission {
		def.Ratio = 0.1 + 3*d.Float32()
	}
	return def
}

func (d random) axes(kind Kind) (axes AxisDefs) {
	for n := 0; n < Axes && kind == SixAxis; n++ {
		if axes[n].Spring.Rot = geom.Identity(); d.IntN(2) == 0 {
			like := d.def(classSlide)
			axes[n] = AxisDef{Free: d.IntN(2) == 0, Limited: like.Limited, Limit: Limit{like.Limit.Min / 2, like.Limit.Max / 2}, Motor: like.Motor, Spring: like.Spring}
		}
	}
	return axes
}

func (d random) state() body.State {
	s := body.State{Center: d.vec(), Rot: d.rot(), Principal: geom.Identity(), Turns: geom.Vec3{X: 1, Y: 1, Z: 1}}
	s.InvMass, s.InvMoments = s.Turns.Scale(d.Float32()), d.vec().Abs().Scale(10)
	switch d.IntN(5) {
	case 0:
		s.InvMass, s.Turns = geom.Vec3{}, geom.Vec3{}
	case 1:
		s.InvMass.Z, s.Turns.X, s.Turns.Y = 0, 0, 0
	}
	s.Inertia, s.Vel = s.WorldInertia(), lanes.Row{Lin: d.vec(), Ang: d.vec().Scale(80)}
	s.Inertia.Scale, s.Joints = d.coin(), float32(d.IntN(9))
	return s
}

// rig is joints of one class, each between two bodies of its own.
type rig struct {
	env    body.Env
	joints []Joint
	batch  Batch
}

// newRig makes n joints from a seed, and puts joint order[k]+1 in lane k.
func newRig(t testing.TB, class, seed int, order []int) *rig {
	n, d := len(order), newRandom(seed)
	blocks := (n + lanes.Width - 1) / lanes.Width
	r := &rig{
		env: body.Env{
			Substeps: 4,
			States:   lanestest.Guarded[body.State](t, 2*n+1), Motions: lanestest.Guarded[body.Motion](t, 2*n+1),
			H: 1. / 240, InvH: 240, Inherit: 0.9 / 240,
		},
		joints: lanestest.Guarded[Joint](t, n+1),
		batch:  Batch{Apart: true, class: class, lanes: lanestest.Guarded[body.Lanes](t, blocks)},
	}
	r.joints[0], r.env.States[0].Rot = Idle(), geom.Identity()
	if class == classPoint {
		r.batch.points = lanestest.Guarded[pivots](t, blocks)
	} else {
		r.batch.rows = lanestest.Guarded[rows](t, blocks)
	}
	generals := &Generals{All: lanestest.Guarded[General](t, n+1), Slots: make([]int32, n+1)}
	if r.batch.generals = generals; class >= classAxes {
		r.batch.axes = lanestest.Guarded[axes](t, blocks)
	}
	for i := 1; i <= 2*n; i++ {
		r.env.States[i], r.env.Motions[i].Vel = d.state(), lanes.Row{Lin: d.vec(), Ang: d.vec().Scale(20)}
	}
	for k, i := range order {
		def := d.def(class)
		if f := def.Check(); f.Field != "" {
			t.Fatal(f)
		}
		if r.joints[k+1] = New(&def, d.vec(), d.vec()); r.joints[k+1].Class() != class {
			t.Fatalf("%+v is not of class %d", def, class)
		}
		if axes := d.axes(def.Kind); def.Kind.IsGeneral() {
			generals.Slots[k+1] = int32(n - k)
			r.joints[k+1].Start(generals.Of(int32(k+1)), &axes)
		}
		l, lane, item := &r.batch.lanes[k/lanes.Width], k%lanes.Width, int32(i+1)
		l.Item[lane], l.BodyA[lane], l.BodyB[lane] = item, 2*item-1, 2*item
		l.RowA, l.RowB = l.BodyA, l.BodyB
		l.Count++
	}
	return r
}

// step runs the passes of a step, without moving the bodies' States.
func (r *rig) step() {
	b, n := &r.batch, len(r.batch.lanes)
	for i := range r.env.Motions {
		r.env.Motions[i].Delta = lanes.Row{}
	}
	b.Prepare(&r.env, r.joints, 0, n)
	for r.env.Substep = range r.env.Substeps {
		b.SolveBiased(&r.env, r.joints, 0, n)
		for i := range r.env.Motions {
			m := &r.env.Motions[i]
			m.Delta.Lin, m.Delta.Ang = m.Delta.Lin.AddScaled(m.Vel.Lin, r.env.H), m.Delta.Ang.AddScaled(m.Vel.Ang, r.env.H)
		}
		b.Relax(&r.env, r.joints, 0, n)
	}
	b.Store(&r.env, r.joints, 0, n)
}

func inOrder(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

func TestKernelsMatchTwins(t *testing.T) {
	lanestest.NeedAsm(t)
	for class := range Classes {
		for _, n := range []int{1, 8, 139} {
			got, want := newRig(t, class, n, inOrder(n)), newRig(t, class, n, inOrder(n))
			for step := range 3 {
				if step == 2 {
					got.env.Motions[1].Vel.Ang.X = float32(math.NaN())
					want.env.Motions[1].Vel.Ang.X = float32(math.NaN())
				}
				lanestest.With(true, got.step)
				lanestest.With(false, want.step)
				what := fmt.Sprintf("class %d, %d joints, step %d: ", class, n, step)
				lanestest.SameBits(t, what+"points", got.batch.points, want.batch.points)
				lanestest.SameBits(t, what+"rows", got.batch.rows, want.batch.rows)
				lanestest.SameBits(t, what+"axes", got.batch.axes, want.batch.axes)
				lanestest.SameBits(t, what+"generals", got.batch.generals.All, want.batch.generals.All)
				lanestest.SameBits(t, what+"motions", got.env.Motions, want.env.Motions)
				lanestest.SameBits(t, what+"states", got.env.States, want.env.States)
				lanestest.SameBits(t, what+"joints", got.joints, want.joints)
			}
			if got.joints[0] != Idle() || got.env.Motions[0] != (body.Motion{}) {
				t.Errorf("class %d: empty lanes changed the dummies: %+v", class, got.env.Motions[0])
			}
			if j := &got.joints[1]; j.base != (geom.Vec3{}) || j.force != (geom.Vec3{}) || j.spring != (geom.Vec3{}) {
				t.Errorf("class %d: a joint kept impulses from a body that is not finite: %+v", class, j)
			}
			for i, m := range got.env.Motions[3:] {
				if !m.Vel.Lin.IsFinite() || !m.Vel.Ang.IsFinite() {
					t.Fatalf("class %d: body %d is not finite", class, i+3)
				}
			}
		}
	}
}

// Blocks come from scratch memory that is not cleared.
func TestResultIgnoresLaneAndOldScratch(t *testing.T) {
	lanestest.EachPath(t, func(t *testing.T) {
		for class := range Classes {
			got, want := newRig(t, class, 1, newRandom(2).Perm(43)), newRig(t, class, 1, inOrder(43))
			poison(got.batch.points)
			poison(got.batch.rows)
			poison(got.batch.axes)
			got.step()
			want.step()
			lanestest.SameBits(t, "motions", got.env.Motions, want.env.Motions)
			lanestest.SameBits(t, "joints", got.joints, want.joints)
		}
	})
}

func poison[T any](blocks []T) {
	words := unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(blocks))), len(blocks)*int(unsafe.Sizeof(*new(T)))/4)
	for i := range words {
		words[i] = float32(math.NaN())
	}
}

func TestHotFieldsFillOneCacheLine(t *testing.T) {
	if size, hot := unsafe.Sizeof(Joint{}), unsafe.Offsetof(Joint{}.spring); size%64 != 0 || hot != 64 {
		t.Errorf("a Joint has %d bytes, %d of them hot; want whole cache lines, and one", size, hot)
	}
}

func TestSwingAndTwistAreRecovered(t *testing.T) {
	d := newRandom(3)
	for range 1000 {
		twist, swing := 3.1*d.signed(), 3*d.Float32()
		axis := geom.Vec3{X: d.signed(), Y: d.signed()}.Normalize()
		q := geom.AxisAngle(axis, swing).Mul(geom.AxisAngle(geom.Vec3{Z: 1}, twist))
		gotTwist, x, y, w := swingTwist(shortWay(q))
		gotSwing := rotationVector(geom.Quat{X: x, Y: y, W: w})
		if lanes.Abs(gotTwist-twist) > 1e-5 || gotSwing.Sub(axis.Scale(swing)).Len() > 1e-5 {
			t.Fatalf("twist %v and swing %v about %v came back as %v and %v", twist, swing, axis, gotTwist, gotSwing)
		}
	}
}

func TestEncodingRoundTripsAndRefusesDamage(t *testing.T) {
	for class := range Classes {
		r := newRig(t, class, 4, inOrder(24))
		r.step()
		for i, want := range r.joints[1:] {
			var w wire.Writer
			var general General
			wantGeneral := r.batch.generals.Of(int32(i + 1))
			want.Encode(&w, wantGeneral)
			if len(w.Buf) < MinEncodedSize || class == classPoint && len(w.Buf) != MinEncodedSize {
				t.Fatalf("class %d takes %d bytes, and the least is given as %d", class, len(w.Buf), MinEncodedSize)
			}
			var got Joint
			in := wire.Reader{Buf: w.Buf}
			got.Decode(&in, &general)
			got.anchorA, got.anchorB, got.broken = want.anchorA, want.anchorB, want.broken
			if err := in.End(); err != nil || got != want || wantGeneral != nil && general != *wantGeneral {
				t.Fatalf("read back %+v, %v; want %+v", got, err, want)
			}
			for at := 0; at < len(w.Buf); at += 4 {
				short := wire.Reader{Buf: w.Buf[:at]}
				spoilt := wire.Reader{Buf: slices.Concat(w.Buf[:at], bytes.Repeat([]byte{0xff}, 4), w.Buf[at+4:])}
				got.Decode(&short, &general)
				got.Decode(&spoilt, &general)
				if short.Err == nil || spoilt.Err == nil {
					t.Fatalf("at byte %d, truncation gave %v and a bad word %v", at, short.Err, spoilt.Err)
				}
			}
		}
	}
	var w wire.Writer
	j := Joint{def: newRandom(1).def(classPoint)}
	j.def.FrameA.Rot.W = 1.9
	j.Encode(&w, nil)
	in := wire.Reader{Buf: w.Buf}
	if j.Decode(&in, nil); in.Err == nil {
		t.Error("a frame that is no rotation was accepted")
	}
}

// BenchmarkPasses times each pass over 4,000 joints that are in the cache.
func BenchmarkPasses(b *testing.B) {
	const n = 4000
	for class, name := range [Classes]string{"point", "turn", "slide", "rod", "axes", "transmission"} {
		r := newRig(b, class, 1, inOrder(n))
		r.step()
		motions := slices.Clone(r.env.Motions)
		r.env.Substep = 1
		for _, pass := range []struct {
			name string
			run  func(*body.Env, []Joint, int, int)
		}{
			{"prepare", r.batch.Prepare}, {"biased", r.batch.SolveBiased}, {"relax", r.batch.Relax},
			{"store", func(env *body.Env, joints []Joint, lo, hi int) { r.batch.Store(env, joints, lo, hi) }},
		} {
			b.Run(name+"/"+pass.name, func(b *testing.B) {
				copy(r.env.Motions, motions)
				for b.Loop() {
					pass.run(&r.env, r.joints, 0, n/lanes.Width)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/joint")
			})
		}
	}
}
