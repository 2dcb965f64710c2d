package sched

import "sync/atomic"

type barrier struct {
	size      int32 // zero outside Together
	entered   atomic.Int32
	arrived   atomic.Int32
	passed    atomic.Uint32
	abandoned atomic.Bool // a worker's job has returned
}

// Together calls job once on the caller and on each of so many [Team.Usable] helpers, all at
// the same time; so a [Simulated] team must be given none. Failures are reported as by [Team.For].
func (t *Team[W]) Together(helpers int, job func(w *W, rank, size int), report func(*Panic)) {
	t.barrier = barrier{size: int32(helpers + 1)}
	defer func() { t.barrier.size = 0 }()
	t.run(loop[W]{job: job, size: uint16(helpers + 1), together: true}, nil, report)
}

// awaitEntries returns when every worker of a Together has begun its job.
func (t *Team[W]) awaitEntries() {
	for s := (spinner{}); t.barrier.entered.Load() < t.barrier.size; {
		s.poll(t.pool.spinLimit(spinInFrame))
	}
}

// InTogether reports whether [Team.Barrier] may be called.
func (t *Team[W]) InTogether() bool { return t.barrier.size > 0 }

// Barrier returns when every worker of a Together has called it. It panics if one never will.
func (t *Team[W]) Barrier() {
	b := &t.barrier
	passed := b.passed.Load()
	if b.arrived.Add(1) == b.size {
		b.arrived.Store(0)
		b.passed.Add(1)
		return
	}
	for s := (spinner{}); b.passed.Load() == passed; {
		if failed := t.failure.Load(); failed != nil {
			panic(failed.Value)
		}
		if b.abandoned.Load() && b.passed.Load() == passed {
			panic("slate: a job returned while another worker waits at Worker.Barrier")
		}
		s.poll(t.pool.spinLimit(spinInFrame))
	}
}
