// Package kernels does vector, quaternion, transform and contact math on many values at
// once, in AVX2 or NEON where the CPU has them and in plain Go elsewhere.
//
// A batch keeps each component in a slice of its own. The slices may have any length and
// alignment, and may come from make, an arena or Make. Element i of a result has exactly the
// bits that package geom gives for element i of the inputs, on every machine; only the sign
// and payload of a NaN may differ.
//
// Every kernel writes to its first argument, and panics before writing anything unless all
// its slices have one length. The destination may be an input of the same type, which then
// changes in place; if they overlap in any other way, the values written are unspecified.
// No kernel allocates, and kernels may run at once on different destinations.
package kernels

import (
	"fmt"
	"math"

	"github.com/slate/slate/geom"
)

// Vec3s is a batch of geom.Vec3.
type Vec3s struct {
	_ struct{}

	X, Y, Z []float32
}

// Quats is a batch of geom.Quat.
type Quats struct {
	_ struct{}

	X, Y, Z, W []float32
}

// Transforms is a batch of geom.Transform.
type Transforms struct {
	_ struct{}

	Pos Vec3s
	Rot Quats
}

// Affines is a batch of geom.Affine.
type Affines struct {
	_ struct{}

	X, Y, Z, Pos Vec3s
}

// Bounds is a batch of geom.Bounds.
type Bounds struct {
	_ struct{}

	Min, Max Vec3s
}

// Spheres is a batch of spheres.
type Spheres struct {
	_ struct{}

	Center Vec3s
	Radius []float32
}

// Capsules is a batch of capsules, each the points within Radius of the segment from A to B.
type Capsules struct {
	_ struct{}

	A, B   Vec3s
	Radius []float32
}

// Contacts holds, for each pair of shapes, the unit normal from the first to the second and
// how far they overlap along it. A negative Depth is the gap between them.
type Contacts struct {
	_ struct{}

	Normal Vec3s
	Depth  []float32
}

// Batch is any of the batch types.
type Batch interface {
	Vec3s | Quats | Transforms | Affines | Bounds | Spheres | Capsules | Contacts
}

// lineFloats is the number of floats in a cache line.
const lineFloats = 16

// Make returns a batch of n zero elements, in one allocation. It panics if n is negative or too large.
func Make[B Batch](n int) B {
	var batch B
	all := streamsOf(&batch)
	if n < 0 || n > math.MaxInt/len(all)-2*lineFloats {
		panic(fmt.Sprintf("kernels: Make: length %d is out of range", n))
	}
	// Slices an odd number of lines apart fall into different sets of the cache.
	stride := ((n+lineFloats-1)/lineFloats | 1) * lineFloats
	floats := make([]float32, stride*len(all))
	for i := range all {
		all[i] = floats[i*stride:][:n:n]
	}
	return batch
}

// Slice returns elements lo to hi−1 of batch, sharing its memory: one worker's part, for example.
func Slice[B Batch](batch B, lo, hi int) B {
	all := streamsOf(&batch)
	for i, stream := range all {
		all[i] = stream[lo:hi]
	}
	return batch
}

// At returns element i.
func (v *Vec3s) At(i int) geom.Vec3 { return geom.Vec3{X: v.X[i], Y: v.Y[i], Z: v.Z[i]} }

// Set writes element i.
func (v *Vec3s) Set(i int, a geom.Vec3) { v.X[i], v.Y[i], v.Z[i] = a.X, a.Y, a.Z }

// At returns element i.
func (q *Quats) At(i int) geom.Quat { return geom.Quat{X: q.X[i], Y: q.Y[i], Z: q.Z[i], W: q.W[i]} }

// Set writes element i.
func (q *Quats) Set(i int, a geom.Quat) { q.X[i], q.Y[i], q.Z[i], q.W[i] = a.X, a.Y, a.Z, a.W }

// At returns element i.
func (t *Transforms) At(i int) geom.Transform {
	return geom.Transform{Pos: t.Pos.At(i), Rot: t.Rot.At(i)}
}

// Set writes element i.
func (t *Transforms) Set(i int, a geom.Transform) {
	t.Pos.Set(i, a.Pos)
	t.Rot.Set(i, a.Rot)
}

// At returns element i.
func (m *Affines) At(i int) geom.Affine {
	return geom.Affine{X: m.X.At(i), Y: m.Y.At(i), Z: m.Z.At(i), Pos: m.Pos.At(i)}
}

// Set writes element i.
func (m *Affines) Set(i int, a *geom.Affine) {
	m.X.Set(i, a.X)
	m.Y.Set(i, a.Y)
	m.Z.Set(i, a.Z)
	m.Pos.Set(i, a.Pos)
}

// At returns element i.
func (b *Bounds) At(i int) geom.Bounds { return geom.Bounds{Min: b.Min.At(i), Max: b.Max.At(i)} }

// Set writes element i.
func (b *Bounds) Set(i int, a geom.Bounds) {
	b.Min.Set(i, a.Min)
	b.Max.Set(i, a.Max)
}
