package kernels

import "github.com/slate/slate/geom"

// SplitVec3s copies src into a batch.
func SplitVec3s(dst Vec3s, src []geom.Vec3) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&src), spare: 1}
	for i := c.run("SplitVec3s dst src", func() { splitVec3sAsm(&c) }); i < c.n; i++ {
		dst.Set(i, src[i])
	}
}

// JoinVec3s copies a batch into dst.
func JoinVec3s(dst []geom.Vec3, src Vec3s) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&src), spare: 1}
	for i := c.run("JoinVec3s dst src", func() { joinVec3sAsm(&c) }); i < c.n; i++ {
		dst[i] = src.At(i)
	}
}

// SplitQuats copies src into a batch.
func SplitQuats(dst Quats, src []geom.Quat) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&src)}
	for i := c.run("SplitQuats dst src", func() { splitQuatsAsm(&c) }); i < c.n; i++ {
		dst.Set(i, src[i])
	}
}

// JoinQuats copies a batch into dst.
func JoinQuats(dst []geom.Quat, src Quats) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&src)}
	for i := c.run("JoinQuats dst src", func() { joinQuatsAsm(&c) }); i < c.n; i++ {
		dst[i] = src.At(i)
	}
}
