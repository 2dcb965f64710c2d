package kernels

import (
	"testing"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// benchFloats is the size of one benchmark's data: 30 KiB, which a first-level cache holds.
const benchFloats = 30 << 10 / 4

// A loop makes n random elements for a plain Go loop over geom's structs, and returns that loop.
type loop func(n int) func()

func structs[T any](n int) []T {
	values := make([]T, n)
	copy(unsafe.Slice((*float32)(unsafe.Pointer(&values[0])), n*int(unsafe.Sizeof(values[0]))/4), draw(12*n, ordinary))
	return values
}

func over[D, A, B any](f func(dst []D, a []A, b []B)) loop {
	return func(n int) func() {
		dst, a, b := make([]D, n), structs[A](n), structs[B](2 * n)[n:]
		return func() { f(dst, a, b) }
	}
}

var loops = map[string]loop{
	"AddScaled": over(func(dst, a, b []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].AddScaled(b[i], 0.3)
		}
	}),
	"Dot": over(func(dst []float32, a, b []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].Dot(b[i])
		}
	}),
	"Cross": over(func(dst, a, b []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].Cross(b[i])
		}
	}),
	"Len": over(func(dst []float32, a, _ []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].Len()
		}
	}),
	"Normalize": over(func(dst, a, _ []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].Normalize()
		}
	}),
	"MulQuats": over(func(dst, a, b []geom.Quat) {
		for i := range dst {
			dst[i] = a[i].Mul(b[i])
		}
	}),
	"Rotate": over(func(dst []geom.Vec3, a []geom.Quat, b []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].Rotate(b[i])
		}
	}),
	"NormalizeQuats": over(func(dst, a, _ []geom.Quat) {
		for i := range dst {
			dst[i] = a[i].Normalize()
		}
	}),
	"Nlerp": over(func(dst, a, b []geom.Quat) {
		for i := range dst {
			dst[i] = a[i].Nlerp(b[i], 0.3)
		}
	}),
	"Arc": over(func(dst []geom.Quat, a, b []geom.Vec3) {
		for i := range dst {
			dst[i] = geom.Arc(a[i], b[i])
		}
	}),
	"Integrate": over(func(dst, a []geom.Quat, b []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].Integrate(b[i], 0.3)
		}
	}),
	"MulTransforms": over(func(dst, a, b []geom.Transform) {
		for i := range dst {
			dst[i] = a[i].Mul(b[i])
		}
	}),
	"InvertTransforms": over(func(dst, a, _ []geom.Transform) {
		for i := range dst {
			dst[i] = a[i].Inverse()
		}
	}),
	"ApplyTransforms": over(func(dst []geom.Vec3, a []geom.Transform, b []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].Apply(b[i])
		}
	}),
	"ApplyTransform": over(func(dst, a, _ []geom.Vec3) {
		for i := range dst {
			dst[i] = someTransform.Apply(a[i])
		}
	}),
	"BuildAffines": over(func(dst []geom.Affine, a []geom.Transform, b []geom.Vec3) {
		for i := range dst {
			dst[i] = geom.NewAffine(a[i].Pos, a[i].Rot, b[i])
		}
	}),
	"MulAffines": over(func(dst, a, b []geom.Affine) {
		for i := range dst {
			dst[i] = a[i].Mul(&b[i])
		}
	}),
	"InvertAffines": over(func(dst, a, _ []geom.Affine) {
		for i := range dst {
			dst[i], _ = a[i].Inverse()
		}
	}),
	"ApplyAffines": over(func(dst []geom.Vec3, a []geom.Affine, b []geom.Vec3) {
		for i := range dst {
			dst[i] = a[i].Apply(b[i])
		}
	}),
	"ApplyAffine": over(func(dst, a, _ []geom.Vec3) {
		for i := range dst {
			dst[i] = someAffine.Apply(a[i])
		}
	}),
	"Overlaps": over(func(dst []bool, a, b []geom.Bounds) {
		for i := range dst {
			dst[i] = a[i].Overlaps(b[i])
		}
	}),
}

// BenchmarkKernels times each kernel and what a user would write without it: a loop over geom.
// Where geom lacks the operation, the kernel's Go twin stands in.
func BenchmarkKernels(b *testing.B) {
	for _, k := range table {
		n, call := inCache(k)
		perElement := func(b *testing.B, f func()) {
			for b.Loop() {
				f()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(n), "ns/element")
		}
		b.Run(k.name+"/by=loop", func(b *testing.B) {
			if plain, ok := loops[k.name]; ok {
				perElement(b, plain(n))
			} else {
				lanestest.With(false, func() { perElement(b, call) })
			}
		})
		b.Run(k.name+"/by=kernel", func(b *testing.B) { perElement(b, call) })
	}
}

// inCache binds a kernel to as many elements as benchFloats holds, laid out as Make does.
func inCache(k kernel) (n int, call func()) {
	floats := 0
	k.bind(&source{make: func(size int) (unsafe.Pointer, int) {
		floats += (size + 3) / 4
		return nil, 0
	}})
	n = (benchFloats/floats/lineFloats - 1 | 1) * lineFloats
	data := draw(2*benchFloats, ordinary)
	return n, k.bind(&source{make: func(size int) (unsafe.Pointer, int) {
		first := unsafe.Pointer(&data[0])
		data = data[n*((size+3)/4):]
		return first, n
	}})
}
