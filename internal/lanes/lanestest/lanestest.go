// Package lanestest helps to compare kernels with their Go twins.
package lanestest

import (
	"math"
	"testing"
	"unsafe"

	"github.com/slate/slate/internal/lanes"
)

// EachPath runs test as a subtest on the portable kernels and then, if this machine
// can, on the assembly. It must not be used in parallel tests.
func EachPath(t *testing.T, test func(t *testing.T)) {
	With(false, func() { t.Run(lanes.Name(), test) })
	if lanes.Available() {
		With(true, func() { t.Run(lanes.Name(), test) })
	}
}

// With calls f with the assembly on, if this machine can run it, or off.
func With(asm bool, f func()) {
	defer func(old bool) { lanes.Asm = old }(lanes.Asm)
	lanes.Asm = asm && lanes.Available()
	f()
}

// NeedAsm skips the test where there is no assembly to compare with.
func NeedAsm(t testing.TB) {
	if !lanes.Available() {
		t.Skip("no assembly kernels in this build or on this CPU")
	}
}

// Guarded returns n zero values of a pointer-free type that end at a page which faults
// when touched, on systems that have such pages. They last until the test ends.
func Guarded[T any](t testing.TB, n int) []T {
	size := n * int(unsafe.Sizeof(*new(T)))
	if size == 0 {
		return make([]T, n)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&guardedBytes(t, size)[0])), n)
}

// Clone returns a guarded copy of values.
func Clone[T any](t testing.TB, values []T) []T {
	clone := Guarded[T](t, len(values))
	copy(clone, values)
	return clone
}

// SameBits fails the test unless got and want, of a type made of 32-bit fields, hold the
// same words. One NaN counts as any other.
func SameBits[T any](t testing.TB, what string, got, want []T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	size := int(unsafe.Sizeof(*new(T)))
	a := unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(got))), len(got)*size/4)
	b := unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(want))), len(a))
	for i, x := range a {
		if y := b[i]; math.Float32bits(x) != math.Float32bits(y) && (x == x || y == y) {
			t.Fatalf("%s[%d], byte %d: %v (%#x), want %v (%#x)", what, 4*i/size, 4*i%size,
				x, math.Float32bits(x), y, math.Float32bits(y))
		}
	}
}
