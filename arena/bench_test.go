package arena

import (
	"fmt"
	"testing"
)

// Comparisons with other allocators are in the module bench.

func BenchmarkMakeRaw(b *testing.B) {
	a := open(b, Config{})
	for i := range b.N {
		if MakeRaw[int32](a, 1+i&15)[0] = 1; i&255 == 0 {
			a.Reset()
		}
	}
}

// BenchmarkReset puts the arena back in the state that its allocations left,
// so that only the reset is timed.
func BenchmarkReset(b *testing.B) {
	for _, n := range []int{1, 1000, 1000000} {
		b.Run(fmt.Sprint("allocations=", n), func(b *testing.B) {
			a := open(b, Config{Size: 64 << 20})
			for range n {
				New[[64]byte](a)
			}
			for pos := a.pos; b.Loop(); a.pos = pos {
				a.Reset()
			}
		})
	}
}
