// Package affinity finds out which CPUs there are, chooses among them and pins
// threads to them.
//
// Linux has all of it. Windows has the topology and pinning. Elsewhere the
// topology is a flat list and pinning returns [errors.ErrUnsupported].
package affinity

import (
	"math"
	"runtime"
	"slices"
)

// A CPU is a hardware thread.
type CPU struct {
	_ struct{}

	ID      int `json:"id"`
	Package int `json:"package"`
	Node    int `json:"node"`
	// Core is the lowest ID on the same physical core, so SMT siblings agree on it.
	Core int `json:"core"`
	// Efficient marks the slower cores of a machine that has several kinds.
	Efficient bool `json:"efficient"`
	// Isolated marks a CPU that the scheduler keeps other threads off.
	Isolated bool `json:"isolated"`
	// Allowed marks a CPU in the process's mask.
	Allowed bool `json:"allowed"`
}

// A Cache is one data or unified cache.
type Cache struct {
	_ struct{}

	Level int   `json:"level"`
	Bytes int   `json:"bytes"`
	CPUs  []int `json:"cpus"` // that share it
}

// Topology describes a machine, and the part of it that this process may use.
type Topology struct {
	_ struct{}

	CPUs   []CPU   `json:"cpus"`   // those online, by ID
	Caches []Cache `json:"caches"` // by level, then by first CPU
	// Quota is the CPU time that the cgroup allows, in CPUs, or zero for no limit.
	Quota float64 `json:"quota"`
}

// Detect returns the topology of this machine. Where the system tells nothing,
// each CPU counts as a core of its own.
func Detect() Topology {
	process.Lock()
	defer process.Unlock()
	if t := detect(); t.Allowed() > 0 {
		return t
	}
	return flat(runtime.NumCPU())
}

func flat(cpus int) (t Topology) {
	for id := range cpus {
		t.CPUs = append(t.CPUs, CPU{ID: id, Core: id, Allowed: true})
	}
	return t
}

// Find returns the CPU with an ID.
func (t Topology) Find(id int) (CPU, bool) {
	if i, ok := t.index(id); ok {
		return t.CPUs[i], true
	}
	return CPU{}, false
}

func (t Topology) index(id int) (int, bool) {
	return slices.BinarySearchFunc(t.CPUs, id, func(c CPU, id int) int { return c.ID - id })
}

// Packages returns the number of sockets.
func (t Topology) Packages() int { return t.count(func(c CPU) (int, bool) { return c.Package, true }) }

// Nodes returns the number of NUMA nodes that have CPUs.
func (t Topology) Nodes() int { return t.count(func(c CPU) (int, bool) { return c.Node, true }) }

// Cores returns the number of physical cores.
func (t Topology) Cores() int { return t.count(func(c CPU) (int, bool) { return c.Core, true }) }

// Allowed returns the number of CPUs in the process's mask.
func (t Topology) Allowed() int { return t.count(func(c CPU) (int, bool) { return c.ID, c.Allowed }) }

// count returns the number of distinct keys.
func (t Topology) count(key func(CPU) (int, bool)) int {
	seen := map[int]bool{}
	for _, c := range t.CPUs {
		if k, ok := key(c); ok {
			seen[k] = true
		}
	}
	return len(seen)
}

// Parallel returns how many busy threads the mask and the quota can sustain.
func (t Topology) Parallel() int { return t.withinQuota(t.Allowed()) }

// Auto returns a good number of workers: one for each allowed physical core,
// less one for the rest of the program where there are more than two, and no
// more than the quota.
func (t Topology) Auto() int {
	cores := t.count(func(c CPU) (int, bool) { return c.Core, c.Allowed })
	if cores = t.withinQuota(cores); cores > 2 {
		cores--
	}
	return cores
}

// withinQuota rounds the quota down, as a thread too many gets them all throttled.
func (t Topology) withinQuota(threads int) int {
	if t.Quota > 0 {
		threads = int(math.Min(float64(threads), t.Quota))
	}
	return max(threads, 1)
}
