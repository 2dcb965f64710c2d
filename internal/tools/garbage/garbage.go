// Package garbage loads the collector, for benchmarks of latency.
package garbage

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// FlatOut is a rate that is never reached.
const FlatOut = math.MaxFloat64

// Start starts a goroutine that keeps replacing 16 MiB of linked objects, at so many bytes
// a second, and returns what stops it.
func Start(bytesPerSecond float64) (stop func()) {
	type node struct {
		next *node
		_    [120]byte
	}
	const pairBytes, batch = 256, 1024
	var stopped atomic.Bool
	var done sync.WaitGroup
	done.Go(func() {
		live, start := make([]*node, 1<<16), time.Now()
		for i := 0; !stopped.Load(); i++ {
			live[i%len(live)] = &node{next: &node{}}
			if i%batch == 0 {
				time.Sleep(time.Duration(float64(i)*pairBytes/bytesPerSecond*1e9) - time.Since(start))
			}
		}
	})
	return func() {
		stopped.Store(true)
		done.Wait()
	}
}
