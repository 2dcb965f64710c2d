package bench

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/viterin/vek/vek32"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/kernels"
)

// elements keeps the largest operation, three arrays of 4×4 matrices, in a 48 KiB cache.
const elements = 240

// operands holds the same random values in each library's own layout. Index 0 takes results.
type operands struct {
	floats, temp []float32
	vec          [3]kernels.Vec3s
	quat         [3]kernels.Quats
	mat          [3]kernels.Affines
	mglVec       [3][]mgl32.Vec3
	mglQuat      [3][]mgl32.Quat
	mglMat       [3][]mgl32.Mat4
}

func newOperands() *operands {
	rng := rand.New(rand.NewPCG(1, 2))
	vector := func() geom.Vec3 { return geom.Vec3{X: rng.Float32(), Y: -rng.Float32(), Z: rng.Float32()} }
	o := &operands{floats: make([]float32, elements), temp: make([]float32, elements)}
	for k := range 3 {
		o.vec[k] = kernels.Make[kernels.Vec3s](elements)
		o.quat[k] = kernels.Make[kernels.Quats](elements)
		o.mat[k] = kernels.Make[kernels.Affines](elements)
		for i := range elements {
			v, q := vector(), geom.AxisAngle(vector(), rng.Float32())
			m := geom.NewAffine(v, q, geom.Vec3{X: 2, Y: 2, Z: 2})
			o.vec[k].Set(i, v)
			o.quat[k].Set(i, q)
			o.mat[k].Set(i, &m)
			o.mglVec[k] = append(o.mglVec[k], toVec(v))
			o.mglQuat[k] = append(o.mglQuat[k], toQuat(q))
			o.mglMat[k] = append(o.mglMat[k], toMat(m))
		}
	}
	return o
}

func toVec(v geom.Vec3) mgl32.Vec3  { return mgl32.Vec3{v.X, v.Y, v.Z} }
func toQuat(q geom.Quat) mgl32.Quat { return mgl32.Quat{W: q.W, V: mgl32.Vec3{q.X, q.Y, q.Z}} }
func toMat(m geom.Affine) mgl32.Mat4 {
	return mgl32.Mat4FromCols(toVec(m.X).Vec4(0), toVec(m.Y).Vec4(0), toVec(m.Z).Vec4(0), toVec(m.Pos).Vec4(1))
}

// A result reads element i of what an operation wrote, in Slate's layout or in mathgl's.
type result func(o *operands, mathgl bool, i int) []float32

func floatResult(o *operands, _ bool, i int) []float32 { return o.floats[i : i+1] }

func vecResult(o *operands, mathgl bool, i int) []float32 {
	v := toVec(o.vec[0].At(i))
	if mathgl {
		v = o.mglVec[0][i]
	}
	return v[:]
}

func quatResult(o *operands, mathgl bool, i int) []float32 {
	q := toQuat(o.quat[0].At(i))
	if mathgl {
		q = o.mglQuat[0][i]
	}
	return append(q.V[:], q.W)
}

func matResult(o *operands, mathgl bool, i int) []float32 {
	m := toMat(o.mat[0].At(i))
	if mathgl {
		m = o.mglMat[0][i]
	}
	return m[:]
}

// vek works on flat slices, so a three-dimensional operation takes it several passes.
func vekDot(dst, temp []float32, a, b *kernels.Vec3s) []float32 {
	vek32.Mul_Into(dst, a.X, b.X)
	vek32.Add_Inplace(dst, vek32.Mul_Into(temp, a.Y, b.Y))
	vek32.Add_Inplace(dst, vek32.Mul_Into(temp, a.Z, b.Z))
	return dst
}

// An operation is one piece of work in each library. vek is nil where it has nothing for it.
type operation struct {
	name               string
	result             result
	slate, mathgl, vek func()
}

func (o *operands) operations() []operation {
	v, q, m := &o.vec, &o.quat, &o.mat
	gv, gq, gm := &o.mglVec, &o.mglQuat, &o.mglMat
	return []operation{
		{"AddScaled", vecResult, func() { kernels.AddScaled(v[0], v[1], v[2], 0.3) }, func() {
			dst, a, b := gv[0], gv[1], gv[2]
			for i := range dst {
				dst[i] = a[i].Add(b[i].Mul(0.3))
			}
		}, func() {
			vek32.Add_Inplace(vek32.MulNumber_Into(v[0].X, v[2].X, 0.3), v[1].X)
			vek32.Add_Inplace(vek32.MulNumber_Into(v[0].Y, v[2].Y, 0.3), v[1].Y)
			vek32.Add_Inplace(vek32.MulNumber_Into(v[0].Z, v[2].Z, 0.3), v[1].Z)
		}},
		{"Dot", floatResult, func() { kernels.Dot(o.floats, v[1], v[2]) }, func() {
			dst, a, b := o.floats, gv[1], gv[2]
			for i := range dst {
				dst[i] = a[i].Dot(b[i])
			}
		}, func() {
			vekDot(o.floats, o.temp, &v[1], &v[2])
		}},
		{"Cross", vecResult, func() { kernels.Cross(v[0], v[1], v[2]) }, func() {
			dst, a, b := gv[0], gv[1], gv[2]
			for i := range dst {
				dst[i] = a[i].Cross(b[i])
			}
		}, func() {
			vek32.Sub_Inplace(vek32.Mul_Into(v[0].X, v[1].Y, v[2].Z), vek32.Mul_Into(o.temp, v[1].Z, v[2].Y))
			vek32.Sub_Inplace(vek32.Mul_Into(v[0].Y, v[1].Z, v[2].X), vek32.Mul_Into(o.temp, v[1].X, v[2].Z))
			vek32.Sub_Inplace(vek32.Mul_Into(v[0].Z, v[1].X, v[2].Y), vek32.Mul_Into(o.temp, v[1].Y, v[2].X))
		}},
		{"Len", floatResult, func() { kernels.Len(o.floats, v[1]) }, func() {
			dst, a := o.floats, gv[1]
			for i := range dst {
				dst[i] = a[i].Len()
			}
		}, func() {
			vek32.Sqrt_Inplace(vekDot(o.floats, o.temp, &v[1], &v[1]))
		}},
		{"Normalize", vecResult, func() { kernels.Normalize(v[0], v[1]) }, func() {
			dst, a := gv[0], gv[1]
			for i := range dst {
				dst[i] = a[i].Normalize()
			}
		}, func() {
			vek32.Sqrt_Inplace(vekDot(o.floats, o.temp, &v[1], &v[1]))
			vek32.Inv_Inplace(o.floats)
			vek32.Mul_Into(v[0].X, v[1].X, o.floats)
			vek32.Mul_Into(v[0].Y, v[1].Y, o.floats)
			vek32.Mul_Into(v[0].Z, v[1].Z, o.floats)
		}},
		{"MulQuats", quatResult, func() { kernels.MulQuats(q[0], q[1], q[2]) }, func() {
			dst, a, b := gq[0], gq[1], gq[2]
			for i := range dst {
				dst[i] = a[i].Mul(b[i])
			}
		}, nil},
		{"Rotate", vecResult, func() { kernels.Rotate(v[0], q[1], v[2]) }, func() {
			dst, a, b := gv[0], gq[1], gv[2]
			for i := range dst {
				dst[i] = a[i].Rotate(b[i])
			}
		}, nil},
		{"Nlerp", quatResult, func() { kernels.Nlerp(q[0], q[1], q[2], 0.3) }, func() {
			dst, a, b := gq[0], gq[1], gq[2]
			for i := range dst {
				dst[i] = mgl32.QuatNlerp(a[i], b[i], 0.3)
			}
		}, nil},
		{"Arc", quatResult, func() { kernels.Arc(q[0], v[1], v[2]) }, func() {
			dst, a, b := gq[0], gv[1], gv[2]
			for i := range dst {
				dst[i] = mgl32.QuatBetweenVectors(a[i], b[i])
			}
		}, nil},
		{"MulAffines", matResult, func() { kernels.MulAffines(m[0], m[1], m[2]) }, func() {
			dst, a, b := gm[0], gm[1], gm[2]
			for i := range dst {
				dst[i] = a[i].Mul4(b[i])
			}
		}, func() {
			for i := range gm[0] {
				vek32.Mat4Mul_Into(gm[0][i][:], gm[2][i][:], gm[1][i][:])
			}
		}},
		{"InvertAffines", matResult, func() { kernels.InvertAffines(m[0], m[1]) }, func() {
			dst, a := gm[0], gm[1]
			for i := range dst {
				dst[i] = a[i].Inv()
			}
		}, nil},
		{"ApplyAffines", vecResult, func() { kernels.ApplyAffines(v[0], m[1], v[2]) }, func() {
			dst, a, b := gv[0], gm[1], gv[2]
			for i := range dst {
				dst[i] = a[i].Mul4x1(b[i].Vec4(1)).Vec3()
			}
		}, nil},
	}
}

// A comparison is fair only if every library computes the same thing.
func TestLibrariesAgree(t *testing.T) {
	for k := range newOperands().operations() {
		ours, mathgl, vek := newOperands(), newOperands(), newOperands()
		op := ours.operations()[k]
		op.slate()
		check := func(library string, theirs *operands) {
			for i := range elements {
				// vek multiplies matrices where mathgl keeps them.
				got := op.result(theirs, library == "mathgl" || op.name == "MulAffines", i)
				want := op.result(ours, false, i)
				for j := range want {
					if !(math.Abs(float64(got[j]-want[j])) < 1e-4) {
						t.Fatalf("%s, element %d: %s has %v, Slate %v", op.name, i, library, got, want)
					}
				}
			}
		}
		mathgl.operations()[k].mathgl()
		check("mathgl", mathgl)
		if op.vek != nil {
			vek.operations()[k].vek()
			check("vek", vek)
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	for _, op := range newOperands().operations() {
		for i, f := range []func(){op.slate, op.mathgl, op.vek} {
			if f == nil {
				continue
			}
			b.Run(op.name+"/by="+[]string{"slate", "mathgl", "vek"}[i], func(b *testing.B) {
				for b.Loop() {
					f()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/elements, "ns/element")
			})
		}
	}
}
