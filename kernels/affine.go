package kernels

import "github.com/slate/slate/geom"

// BuildAffines sets dst to the matrix that scales, then rotates, then moves to pos.
func BuildAffines(dst Affines, pos Vec3s, rot Quats, scale Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&pos), b: streamsOf(&rot), c: streamsOf(&scale)}
	for i := c.run("BuildAffines dst pos rot scale", func() { buildAffinesAsm(&c) }); i < c.n; i++ {
		m := geom.NewAffine(pos.At(i), rot.At(i), scale.At(i))
		dst.Set(i, &m)
	}
}

// MulAffines sets dst to b followed by a.
func MulAffines(dst, a, b Affines) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("MulAffines dst a b", func() { mulAffinesAsm(&c) }); i < c.n; i++ {
		outer, inner := a.At(i), b.At(i)
		product := outer.Mul(&inner)
		dst.Set(i, &product)
	}
}

// InvertAffines sets dst to the matrix that undoes m, or to the zero matrix where m flattens
// space: where the magnitude of its determinant is at most 1e-30.
func InvertAffines(dst, m Affines) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&m)}
	for i := c.run("InvertAffines dst m", func() { invertAffinesAsm(&c) }); i < c.n; i++ {
		forward := m.At(i)
		back, _ := forward.Inverse()
		dst.Set(i, &back)
	}
}

// ApplyAffines sets dst to each point under its own matrix.
func ApplyAffines(dst Vec3s, m Affines, points Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&m), b: streamsOf(&points)}
	for i := c.run("ApplyAffines dst m points", func() { applyAffinesAsm(&c) }); i < c.n; i++ {
		own := m.At(i)
		dst.Set(i, own.Apply(points.At(i)))
	}
}

// ApplyAffine sets dst to all the points under one matrix.
func ApplyAffine(dst Vec3s, m *geom.Affine, points Vec3s) {
	shared := *m
	c := call{dst: streamsOf(&dst), a: streamsOf(&points), affine: &shared}
	for i := c.run("ApplyAffine dst points", func() { applyAffineAsm(&c) }); i < c.n; i++ {
		dst.Set(i, shared.Apply(points.At(i)))
	}
}
