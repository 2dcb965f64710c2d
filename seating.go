package slate

import "runtime"

// seating is where the workers run.
type seating struct {
	nodes    []int // of each worker, or -1
	parallel int   // threads that the machine can run at once
}

func (s *seating) assign(c *Config) error {
	workers := max(c.Workers, 1)
	if c.Workers == Auto {
		workers = runtime.GOMAXPROCS(0)
	}
	for range workers {
		s.nodes = append(s.nodes, -1)
	}
	s.parallel = runtime.NumCPU()
	return nil
}

func (s *seating) pin(int) (func(), error) { return func() {}, nil }
func (s *seating) release()                {}
