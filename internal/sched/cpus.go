package sched

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/slate/slate/affinity"
)

// MaxWorkers is the most workers that a pool may have.
const MaxWorkers = 1024

// An Assignment says how many workers there are and on which CPUs they run.
type Assignment struct {
	CPUs     []affinity.CPU // of each worker; nil if none has one yet
	Nodes    []int          // to put each worker's scratch on, or -1
	Parallel int            // threads that the machine can run at once
	claim    *affinity.Claim
}

// Assign gives each worker a CPU: one of those listed, or else a free one if pin is set. A negative
// number of workers is one for each listed CPU, or suits the machine. A lone worker gets a CPU only
// if it asks, so that small runtimes stay cheap.
func Assign(workers int, listed []int, pin bool) (*Assignment, error) {
	if workers <= 0 && len(listed) > 0 {
		workers = len(listed)
	}
	if (workers == 0 || workers == 1) && len(listed) == 0 {
		return &Assignment{Nodes: []int{-1}, Parallel: 1}, nil
	}
	machine := affinity.Detect()
	if workers < 0 {
		workers = min(machine.Auto(), runtime.GOMAXPROCS(0), MaxWorkers)
	}
	a := &Assignment{Nodes: make([]int, workers), Parallel: machine.Parallel()}
	switch {
	case len(listed) > 0:
		if err := a.claimListed(machine, listed[:workers]); err != nil {
			return nil, err
		}
	case pin:
		a.claimFree(machine, workers)
	}
	numa := machine.Nodes() > 1
	for i := range a.Nodes {
		if a.Nodes[i] = -1; numa && a.CPUs != nil {
			a.Nodes[i] = a.CPUs[i].Node
		}
	}
	return a, nil
}

func (a *Assignment) claimFree(machine affinity.Topology, n int) {
	a.claim = machine.Claim(n)
	a.CPUs = a.claim.CPUs()
}

// claimListed takes the user's CPUs. They may lie outside the process's mask, as isolated ones do.
func (a *Assignment) claimListed(machine affinity.Topology, ids []int) error {
	seen := map[int]bool{}
	for _, id := range ids {
		cpu, ok := machine.Find(id)
		if !ok || seen[id] {
			return fmt.Errorf("CPU %d, which is not online or comes twice", id)
		}
		seen[id] = true
		a.CPUs = append(a.CPUs, cpu)
	}
	a.claim = affinity.ClaimCPUs(a.CPUs)
	for i, cpu := range machine.CPUs {
		machine.CPUs[i].Allowed = seen[cpu.ID]
	}
	a.Parallel = machine.Parallel()
	return nil
}

// Workers returns the number of workers, the caller included.
func (a *Assignment) Workers() int { return len(a.Nodes) }

var errNoPin = errors.New("slate: Config.NoPin is set")

// pin pins the calling goroutine to a worker's CPU.
func (a *Assignment) pin(worker int) (unpin func(), err error) {
	if a.CPUs == nil {
		return func() {}, errNoPin
	}
	return affinity.Pin(a.CPUs[worker].ID)
}

// PinCaller pins the calling goroutine to the CPU of worker 0, which a lone worker claims now.
func (a *Assignment) PinCaller() (unpin func(), err error) {
	if a.CPUs == nil && a.Workers() == 1 {
		a.claimFree(affinity.Detect(), 1)
	}
	return a.pin(0)
}

// Release lets other runtimes have the CPUs.
func (a *Assignment) Release() {
	if a.claim != nil {
		a.claim.Release()
	}
}
