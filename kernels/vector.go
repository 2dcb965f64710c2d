package kernels

// AddScaled sets dst to a + b·s.
func AddScaled(dst, a, b Vec3s, s float32) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b), scalar: s}
	for i := c.run("AddScaled dst a b", func() { addScaledAsm(&c) }); i < c.n; i++ {
		dst.Set(i, a.At(i).AddScaled(b.At(i), s))
	}
}

// Dot sets dst to a·b.
func Dot(dst []float32, a, b Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("Dot dst a b", func() { dotAsm(&c) }); i < c.n; i++ {
		dst[i] = a.At(i).Dot(b.At(i))
	}
}

// Cross sets dst to a×b.
func Cross(dst, a, b Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("Cross dst a b", func() { crossAsm(&c) }); i < c.n; i++ {
		dst.Set(i, a.At(i).Cross(b.At(i)))
	}
}

// Len sets dst to the length of a.
func Len(dst []float32, a Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a)}
	for i := c.run("Len dst a", func() { lenAsm(&c) }); i < c.n; i++ {
		dst[i] = a.At(i).Len()
	}
}

// Normalize sets dst to a at unit length, or to zero where a is no longer than 1e-15.
func Normalize(dst, a Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a)}
	for i := c.run("Normalize dst a", func() { normalizeAsm(&c) }); i < c.n; i++ {
		dst.Set(i, a.At(i).Normalize())
	}
}
