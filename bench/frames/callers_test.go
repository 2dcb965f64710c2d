package frames

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/internal/tools/scenes"
)

// BenchmarkTwoCallers times a step of small worlds on one runtime, from two
// goroutines and from one. Two on separate runtimes show the machine's limit.
func BenchmarkTwoCallers(b *testing.B) {
	const worlds, steps = 8, 100
	callers := func(n int, sims []*scenes.Sim) func() int {
		return func() int {
			var done sync.WaitGroup
			for own := range slices.Chunk(sims, worlds/n) {
				done.Go(func() {
					for i := range steps * len(own) {
						if err := own[i%len(own)].Step(); err != nil {
							b.Error(err)
						}
					}
				})
			}
			done.Wait()
			return worlds * steps
		}
	}
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			rt, separate := start(b, slate.Config{Workers: workers}), [2]*slate.Runtime{start(b, slate.Config{}), start(b, slate.Config{})}
			var sharing, apart []*scenes.Sim
			for i := range worlds {
				sharing = append(sharing, openScene(b, "pyramid3d", rt, scenes.Small))
				apart = append(apart, openScene(b, "pyramid3d", separate[2*i/worlds], scenes.Small))
			}
			compare(b, side{"two", callers(2, sharing)}, side{"one", callers(1, sharing)}, side{"apart", callers(2, apart)})
		})
	}
}
