package kernels

import (
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/slate/slate/geom"
)

// A kernel is an entry of the table that tests and benchmarks share. bind takes its arguments
// from a source, the destination first, and returns the call.
type kernel struct {
	name string
	bind func(*source) func()
}

// A source makes the slices of a kernel's arguments.
type source struct {
	make    func(elementSize int) (first unsafe.Pointer, n int)
	inPlace int // if positive, this input is the destination, provided that it has the same type
	taken   int // arguments so far
	dst     any
	aliased bool
}

type argument interface {
	Batch | []float32 | []bool | []geom.Vec3 | []geom.Quat
}

func elementSize[T argument]() int {
	switch any((*T)(nil)).(type) {
	case *[]bool:
		return 1
	case *[]geom.Vec3:
		return 12
	case *[]geom.Quat:
		return 16
	}
	return 4
}

func take[T argument](s *source) T {
	arg := new(T)
	if dst, ok := s.dst.(*T); ok && s.taken == s.inPlace {
		arg, s.aliased = dst, true
	} else {
		for i := range streamsOf(arg) {
			first, n := s.make(elementSize[T]())
			header := (*[]byte)(unsafe.Pointer(&streamsOf(arg)[i]))
			*header = unsafe.Slice((*byte)(first), n)
		}
	}
	if s.dst == nil {
		s.dst = arg
	}
	s.taken++
	return *arg
}

func unary[D, A argument](name string, f func(D, A)) kernel {
	return kernel{name, func(s *source) func() {
		dst, a := take[D](s), take[A](s)
		return func() { f(dst, a) }
	}}
}

func binary[D, A, B argument](name string, f func(D, A, B)) kernel {
	return kernel{name, func(s *source) func() {
		dst, a, b := take[D](s), take[A](s), take[B](s)
		return func() { f(dst, a, b) }
	}}
}

var (
	someTransform = geom.Transform{Pos: geom.Vec3{X: 1, Y: -2, Z: 3}, Rot: geom.AxisAngle(geom.Vec3{X: 3, Y: 1, Z: -2}, 0.7)}
	someAffine    = geom.NewAffine(someTransform.Pos, someTransform.Rot, geom.Vec3{X: 2, Y: -0.3, Z: 1.1})
)

var table = []kernel{
	binary("AddScaled", func(dst, a, b Vec3s) { AddScaled(dst, a, b, 0.3) }),
	binary("Dot", Dot),
	binary("Cross", Cross),
	unary("Len", Len),
	unary("Normalize", Normalize),
	binary("MulQuats", MulQuats),
	binary("Rotate", Rotate),
	unary("NormalizeQuats", NormalizeQuats),
	binary("Nlerp", func(dst, a, b Quats) { Nlerp(dst, a, b, 0.3) }),
	binary("Arc", Arc),
	binary("Integrate", func(dst, q Quats, w Vec3s) { Integrate(dst, q, w, 0.3) }),
	binary("MulTransforms", MulTransforms),
	unary("InvertTransforms", InvertTransforms),
	binary("ApplyTransforms", ApplyTransforms),
	unary("ApplyTransform", func(dst, points Vec3s) { ApplyTransform(dst, someTransform, points) }),
	{"BuildAffines", func(s *source) func() {
		dst, pos, rot, scale := take[Affines](s), take[Vec3s](s), take[Quats](s), take[Vec3s](s)
		return func() { BuildAffines(dst, pos, rot, scale) }
	}},
	binary("MulAffines", MulAffines),
	unary("InvertAffines", InvertAffines),
	binary("ApplyAffines", ApplyAffines),
	unary("ApplyAffine", func(dst, points Vec3s) { ApplyAffine(dst, &someAffine, points) }),
	binary("Overlaps", Overlaps),
	binary("CollideSpheres", CollideSpheres),
	binary("CollideSphereCapsules", CollideSphereCapsules),
	binary("CollideCapsules", CollideCapsules),
	unary("SplitVec3s", SplitVec3s),
	unary("JoinVec3s", JoinVec3s),
	unary("SplitQuats", SplitQuats),
	unary("JoinQuats", JoinQuats),
}

func eachKernel(t *testing.T, test func(t *testing.T, k kernel)) {
	for _, k := range table {
		t.Run(k.name, func(t *testing.T) { test(t, k) })
	}
}

// random returns a batch of n elements whose components lie between −1 and 1.
func random[B Batch](rng *rand.Rand, n int) B {
	batch := Make[B](n)
	for _, stream := range streamsOf(&batch) {
		for i := range stream {
			stream[i] = 2*rng.Float32() - 1
		}
	}
	return batch
}
