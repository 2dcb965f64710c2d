package slate

import (
	"sync/atomic"
	"time"
)

// Together calls job once on each worker that the frame can have, all at the
// same time, so that they can meet at [Worker.Barrier]. Each has its own rank
// from 0 to size-1. The size depends on what else is running.
//
// Prefer [Frame.For], which never waits for a worker that has not begun.
func (f *Frame) Together(job func(w *Worker, rank, size int)) {
	f.mustBeIdle("Together")
	helpers := f.enlist(maxWorkers)
	f.barrier.size = int32(len(helpers) + 1)
	f.barrier.deserted.Store(false)
	defer func() { f.barrier.size = 0 }()
	f.run(helpers, loop{job: job, together: true}, 0)
}

type barrier struct {
	size     int32 // zero outside Together
	arrived  atomic.Int32
	passed   atomic.Uint32
	deserted atomic.Bool // a worker's job has returned
}

// napTime is how long a worker sleeps at a barrier where it has spun long enough.
const napTime = 50 * time.Microsecond

// Barrier returns when every worker of a [Frame.Together] has called it. What
// each wrote before is then visible to all. It panics if a worker's job has
// returned instead.
func (w *Worker) Barrier() {
	f := w.frame
	if f == nil || f.barrier.size == 0 {
		panic("slate: Worker.Barrier is called outside Frame.Together")
	}
	b := &f.barrier
	passed := b.passed.Load()
	if b.arrived.Add(1) == b.size {
		b.arrived.Store(0)
		b.passed.Add(1)
		return
	}
	for s := (spinner{}); b.passed.Load() == passed; {
		if failed := f.failure.Load(); failed != nil {
			panic(failed.value) // that worker will never come
		}
		if b.deserted.Load() && b.passed.Load() == passed {
			panic("slate: a job returned while another worker waits at Worker.Barrier")
		}
		if !s.spin(f.rt, spinInFrame) {
			time.Sleep(napTime)
		}
	}
}
