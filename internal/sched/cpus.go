package slate

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/slate/slate/affinity"
)

// seating is where the workers run.
type seating struct {
	cpus     []affinity.CPU // of each worker; nil if none has one yet
	nodes    []int          // to put each worker's scratch on, or -1
	claim    *affinity.Claim
	parallel int // threads that the machine can run at once
}

// assign decides how many workers there are and gives each a CPU. A lone
// worker gets one only if it asks, so that small runtimes stay cheap.
func (s *seating) assign(c *Config) error {
	workers := c.Workers
	if workers <= 0 && len(c.CPUs) > 0 {
		workers = len(c.CPUs)
	}
	if (workers == 0 || workers == 1) && len(c.CPUs) == 0 {
		s.nodes, s.parallel = []int{-1}, 1
		return nil
	}
	machine := affinity.Detect()
	if workers == Auto {
		workers = min(machine.Auto(), runtime.GOMAXPROCS(0), maxWorkers)
	}
	s.parallel = machine.Parallel()
	switch {
	case len(c.CPUs) > 0:
		if err := s.takeListed(machine, c.CPUs[:workers]); err != nil {
			return err
		}
	case !c.NoPin:
		s.claim = machine.Claim(workers)
		s.cpus = s.claim.CPUs()
	}
	s.nodes = make([]int, workers)
	numa := machine.Nodes() > 1
	for i := range s.nodes {
		if s.nodes[i] = -1; numa && s.cpus != nil {
			s.nodes[i] = s.cpus[i].Node
		}
	}
	return nil
}

// takeListed seats the workers on the user's CPUs. They may lie outside the
// process's mask, as isolated ones do.
func (s *seating) takeListed(machine affinity.Topology, ids []int) error {
	seen := map[int]bool{}
	for _, id := range ids {
		cpu, ok := machine.Find(id)
		if !ok || seen[id] {
			return fmt.Errorf("slate: Config.CPUs lists CPU %d, which is not online or comes twice: %w", id, ErrConfig)
		}
		seen[id] = true
		s.cpus = append(s.cpus, cpu)
	}
	s.claim = affinity.ClaimCPUs(s.cpus)
	for i, cpu := range machine.CPUs {
		machine.CPUs[i].Allowed = seen[cpu.ID]
	}
	s.parallel = machine.Parallel()
	return nil
}

var errNoPin = errors.New("slate: Config.NoPin is set")

// pin pins the calling goroutine to a worker's CPU.
func (s *seating) pin(worker int) (unpin func(), err error) {
	if s.cpus == nil {
		return func() {}, errNoPin
	}
	return affinity.Pin(s.cpus[worker].ID)
}

func (s *seating) release() {
	if s.claim != nil {
		s.claim.Release()
	}
}

// PinCaller pins the calling goroutine, a game loop, to the CPU of worker 0
// until the same goroutine calls unpin. An error means only that it runs on
// unpinned, and unpin is then still safe to call. With [Config.NoPin] it does
// nothing. See [affinity.Pin] about child processes.
func (rt *Runtime) PinCaller() (unpin func(), err error) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	switch s := &rt.seats; {
	case rt.closed:
		return func() {}, fmt.Errorf("slate: %w", ErrClosed)
	case rt.config.NoPin:
		return func() {}, nil
	case s.cpus == nil:
		s.claim = affinity.Detect().Claim(1)
		s.cpus = s.claim.CPUs()
	}
	release, err := rt.seats.pin(0)
	if rt.callerErr = err; err != nil {
		return release, err
	}
	rt.callers++
	pinned := true
	return func() {
		release()
		rt.mu.Lock()
		defer rt.mu.Unlock()
		if pinned {
			rt.callers--
			pinned = false
		}
	}, nil
}
