package affinity

import (
	"slices"
	"sync"
)

// process is what all users of this package in a process must agree on.
var process struct {
	sync.Mutex
	claims map[int]int // by CPU
	pins   []*pin      // in force, oldest first
	mask   mask        // the process's, as of when none was
}

// A Claim marks CPUs as taken, so that later claims in this process go
// elsewhere while they can. It excludes nobody and pins nothing.
type Claim struct {
	cpus     []CPU
	released bool
}

// Claim takes n allowed CPUs, and the same one twice only if there are fewer.
// It goes by, in order: the least claimed CPU, then core; a fast core; an
// isolated one; one on the node, then in the cache, of those chosen so far;
// the emptiest node; and not CPU 0, where systems do their housekeeping.
func (t Topology) Claim(n int) *Claim {
	process.Lock()
	defer process.Unlock()
	return record(t.choose(n, process.claims))
}

// ClaimCPUs takes the given CPUs, whoever else has them.
func ClaimCPUs(cpus []CPU) *Claim {
	process.Lock()
	defer process.Unlock()
	return record(slices.Clone(cpus))
}

func record(cpus []CPU) *Claim {
	if process.claims == nil {
		process.claims = map[int]int{}
	}
	for _, c := range cpus {
		process.claims[c.ID]++
	}
	return &Claim{cpus: cpus}
}

// CPUs returns the claimed CPUs, best first.
func (c *Claim) CPUs() []CPU { return slices.Clone(c.cpus) }

// Release gives the CPUs back. Releasing again does nothing.
func (c *Claim) Release() {
	process.Lock()
	defer process.Unlock()
	if c.released {
		return
	}
	c.released = true
	for _, cpu := range c.cpus {
		process.claims[cpu.ID]--
	}
}

func (t Topology) choose(n int, claims map[int]int) (chosen []CPU) {
	lastCache := map[int]int{} // by CPU
	for i, cache := range t.Caches {
		for _, id := range cache.CPUs {
			lastCache[id] = i + 1
		}
	}
	onCPU, onCore, onNode, onCache := map[int]int{}, map[int]int{}, map[int]int{}, map[int]int{}
	load := func(c CPU, threads int) {
		onCPU[c.ID] += threads
		onCore[c.Core] += threads
		onNode[c.Node] += threads
		onCache[lastCache[c.ID]] += threads
	}
	for _, c := range t.CPUs {
		load(c, claims[c.ID])
	}
	ourNode, ourCache := map[int]bool{}, map[int]bool{}
	cost := func(c CPU) [9]int {
		return [...]int{
			onCPU[c.ID], onCore[c.Core], one(c.Efficient), one(!c.Isolated),
			one(!ourNode[c.Node]), one(!ourCache[lastCache[c.ID]]),
			onNode[c.Node], onCache[lastCache[c.ID]], one(c.Core == 0),
		}
	}
	for range n {
		var best CPU
		var least [9]int
		for _, c := range t.CPUs {
			if k := cost(c); c.Allowed && (!best.Allowed || slices.Compare(k[:], least[:]) < 0) {
				best, least = c, k
			}
		}
		if !best.Allowed {
			break
		}
		chosen = append(chosen, best)
		load(best, 1)
		ourNode[best.Node], ourCache[lastCache[best.ID]] = true, true
	}
	return chosen
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
