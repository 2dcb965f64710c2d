package kernels

import "github.com/slate/slate/geom"

// MulQuats sets dst to the rotation b followed by a.
func MulQuats(dst, a, b Quats) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("MulQuats dst a b", func() { mulQuatsAsm(&c) }); i < c.n; i++ {
		dst.Set(i, a.At(i).Mul(b.At(i)))
	}
}

// Rotate sets dst to v turned by q.
func Rotate(dst Vec3s, q Quats, v Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&q), b: streamsOf(&v)}
	for i := c.run("Rotate dst q v", func() { rotateAsm(&c) }); i < c.n; i++ {
		dst.Set(i, q.At(i).Rotate(v.At(i)))
	}
}

// NormalizeQuats sets dst to q at unit length, or to the identity where q is no longer than 1e-15.
func NormalizeQuats(dst, q Quats) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&q)}
	for i := c.run("NormalizeQuats dst q", func() { normalizeQuatsAsm(&c) }); i < c.n; i++ {
		dst.Set(i, q.At(i).Normalize())
	}
}

// Nlerp sets dst to the normalised blend from a (t = 0) to b (t = 1), the short way round.
func Nlerp(dst, a, b Quats, t float32) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b), scalar: t}
	for i := c.run("Nlerp dst a b", func() { nlerpAsm(&c) }); i < c.n; i++ {
		dst.Set(i, a.At(i).Nlerp(b.At(i), t))
	}
}

// Arc sets dst to the shortest rotation that takes the direction of from to that of to.
// Opposite directions give a half turn, and a zero vector the identity.
func Arc(dst Quats, from, to Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&from), b: streamsOf(&to)}
	for i := c.run("Arc dst from to", func() { arcAsm(&c) }); i < c.n; i++ {
		dst.Set(i, geom.Arc(from.At(i), to.At(i)))
	}
}

// Integrate sets dst to q after turning for dt seconds at the angular velocity w, given in
// world axes. It is of first order, and meant for turns well under a radian.
func Integrate(dst, q Quats, w Vec3s, dt float32) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&q), b: streamsOf(&w), scalar: dt * 0.5}
	for i := c.run("Integrate dst q w", func() { integrateAsm(&c) }); i < c.n; i++ {
		dst.Set(i, q.At(i).Integrate(w.At(i), dt))
	}
}
