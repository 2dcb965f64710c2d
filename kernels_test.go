package slate

import (
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestFillAndFold(t *testing.T) {
	lanestest.EachPath(t, func(t *testing.T) {
		r := rand.New(rand.NewPCG(1, 1))
		for _, n := range []int{0, 1, 2, 3, 67, blocksPerCall + 1} {
			all := lanestest.Guarded[block](t, n+1)
			fill(all[1:], -7)
			var want lanes.Int
			for i := range 32 * n {
				word := &all[1+i/32][i/8%4][i%8]
				if *word != -7 {
					t.Fatalf("%d blocks: word %d is %d", n, i, *word)
				}
				*word = r.Int32()
				want[i%8] ^= *word
			}
			if got := fold(all[1:]); got != want || all[0] != (block{}) {
				t.Errorf("%d blocks fold to %v, want %v", n, got, want)
			}
		}
	})
}

func TestArithmeticKernelMatchesItsTwin(t *testing.T) {
	lanestest.NeedAsm(t)
	r := rand.New(rand.NewPCG(1, 1))
	want := make([]chains, 1)
	for lane := range lanes.Width {
		want[0].operand[lane] = 1 + r.Float32()/1024
		for row := range want[0].sums {
			want[0].products[row][lane], want[0].sums[row][lane] = r.Float32(), r.Float32()
		}
	}
	got := lanestest.Clone(t, want)
	lanestest.With(false, func() { arithmetic(&want[0]) })
	lanestest.With(true, func() { arithmetic(&got[0]) })
	lanestest.SameBits(t, "chains", got, want)
}

func TestCyclesAdvanceAndSelfTestPasses(t *testing.T) {
	lanestest.EachPath(t, func(t *testing.T) {
		first := cycles()
		eventually(t, "a later count", func() bool { return cycles() > first })
		check(t, selfTest())
	})
}
