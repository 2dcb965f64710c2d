package slate

import (
	"fmt"
	"testing"
)

func BenchmarkBeginAndEnd(b *testing.B) {
	rt := start(b, Config{})
	for b.Loop() {
		f, _ := rt.Begin()
		_ = f.End()
	}
}

// BenchmarkForkAndJoin times loops of one grain for each of two workers, empty or of so many µs.
func BenchmarkForkAndJoin(b *testing.B) {
	for _, us := range []int{0, 1, 10} {
		b.Run(fmt.Sprint(us, "us"), func(b *testing.B) {
			rt := start(b, Config{Workers: 2})
			unpin, _ := rt.PinCaller() // unpinned is good enough
			defer unpin()
			var sums [2]struct {
				value uint64
				_     [128]byte
			}
			job := func(w *Worker, lo, hi int) {
				x := sums[w.Index()].value
				for range 750 * us * (hi - lo) { // a chain of about four cycles a turn
					x = x*0x2545f4914f6cdd1d + 1
				}
				sums[w.Index()].value = x
			}
			inFrame(b, rt, func(f *Frame) {
				for b.Loop() {
					f.For(2, 1, job)
				}
			})
		})
	}
}
