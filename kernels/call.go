package kernels

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// chunk is the most elements that one call into assembly handles. The collector cannot
// stop a goroutine there, and this many take the slowest kernel some tens of microseconds.
const chunk = 4096

// streams is one argument of a kernel, seen as the slices that it is made of.
type streams [][]float32

// streamsOf views a batch or a single slice as streams. Of a slice that does not hold
// floats, only the length and the address may be used.
func streamsOf[T Batch | []float32 | []bool | []geom.Vec3 | []geom.Quat](arg *T) streams {
	return unsafe.Slice((*[]float32)(unsafe.Pointer(arg)), unsafe.Sizeof(*arg)/unsafe.Sizeof([]float32{}))
}

// A call is the one argument of every assembly kernel.
type call struct {
	dst, a, b, c streams

	// What all elements share, for the kernels that take it.
	scalar    float32
	transform *geom.Transform
	affine    *geom.Affine

	spare    int // elements that must follow the last block, which touches the first of them
	n        int // the length of every stream
	first    int // the first element of the chunk in hand
	from, to int // that chunk, in bytes of a stream
}

// run checks the lengths, gives asm the whole blocks a chunk at a time, and returns the first
// element left for Go. names holds the kernel's name and those of its arguments, for a panic.
//
// asm must stay a call to a Go function, whose prologue is where the goroutine can be stopped.
//
//go:noinline
func (c *call) run(names string, asm func()) int {
	n := len(c.dst[0])
	if c.dst.differ(n) || c.a.differ(n) || c.b.differ(n) || c.c.differ(n) {
		panic(c.mismatch(names))
	}
	c.n = n
	if !lanes.Asm {
		return 0
	}
	wide := max(n-c.spare, 0) &^ (lanes.Width - 1)
	for lo := 0; lo < wide; lo += chunk {
		c.first, c.from, c.to = lo, 4*lo, 4*min(lo+chunk, wide)
		asm()
	}
	return wide
}

func (s streams) differ(n int) bool {
	for _, stream := range s {
		if len(stream) != n {
			return true
		}
	}
	return false
}

// mismatch describes the lengths of all the slices.
func (c *call) mismatch(names string) string {
	kernel, args, _ := strings.Cut(names, " ")
	var parts []string
	for i, name := range strings.Fields(args) {
		var lengths []int
		for _, stream := range [...]streams{c.dst, c.a, c.b, c.c}[i] {
			lengths = append(lengths, len(stream))
		}
		parts = append(parts, fmt.Sprint(name, " ", lengths))
	}
	return fmt.Sprintf("kernels: %s needs slices of one length, but has %s", kernel, strings.Join(parts, ", "))
}
