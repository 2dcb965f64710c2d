package kernels

import "github.com/slate/slate/geom"

// MulTransforms sets dst to b followed by a.
func MulTransforms(dst, a, b Transforms) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("MulTransforms dst a b", func() { mulTransformsAsm(&c) }); i < c.n; i++ {
		dst.Set(i, a.At(i).Mul(b.At(i)))
	}
}

// InvertTransforms sets dst to the transform that undoes t.
func InvertTransforms(dst, t Transforms) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&t)}
	for i := c.run("InvertTransforms dst t", func() { invertTransformsAsm(&c) }); i < c.n; i++ {
		dst.Set(i, t.At(i).Inverse())
	}
}

// ApplyTransforms sets dst to each point under its own transform.
func ApplyTransforms(dst Vec3s, t Transforms, points Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&t), b: streamsOf(&points)}
	for i := c.run("ApplyTransforms dst t points", func() { applyTransformsAsm(&c) }); i < c.n; i++ {
		dst.Set(i, t.At(i).Apply(points.At(i)))
	}
}

// ApplyTransform sets dst to all the points under one transform.
func ApplyTransform(dst Vec3s, t geom.Transform, points Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&points), transform: &t}
	for i := c.run("ApplyTransform dst points", func() { applyTransformAsm(&c) }); i < c.n; i++ {
		dst.Set(i, t.Apply(points.At(i)))
	}
}
