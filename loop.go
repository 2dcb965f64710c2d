package slate

import (
	"math"
	"runtime/debug"
	"sync/atomic"
)

// A loop is what each worker needs to know to take part in a For.
type loop struct {
	job      func(w *Worker, lo, hi int)
	n, grain int
	rank     int32 // of this worker: 0 for the caller, i+1 for the frame's helper i
	size     int32 // workers taking part
	together bool  // the job runs once on each worker, with its rank and the size
}

// A share is the run of grains that a worker has yet to start: the first in
// the low 32 bits, the end in the high. Its owner takes from the front and
// the others from the back.
type share struct{ atomic.Uint64 }

// takeFront takes an eighth of what is left: few batches however small the
// items, and the last ones small enough to even out the finish.
func (s *share) takeFront() (lo, hi int) {
	for {
		v := s.Load()
		first, end := uint32(v), uint32(v>>32)
		count := (end - first + 7) / 8
		if count == 0 || s.CompareAndSwap(v, v+uint64(count)) {
			return int(first), int(first + count)
		}
	}
}

// takeBack takes a quarter, since each theft moves a cache line.
func (s *share) takeBack() (lo, hi int) {
	for {
		v := s.Load()
		first, end := uint32(v), uint32(v>>32)
		count := (end - first + 3) / 4
		if count == 0 || s.CompareAndSwap(v, v-uint64(count)<<32) {
			return int(end - count), int(end)
		}
	}
}

// For calls job on ranges that together cover [0, n) once, on the frame's
// workers, and returns when all are done. Each lo is a multiple of grain, the
// least work worth sending to another core, and a range may span many grains.
// A grain under 1 counts as 1.
//
// A worker starts on a contiguous share, the same from call to call, and then
// helps the others. The frame claims free workers when a loop first needs
// them, and keeps them until it ends.
//
// If a job panics, For panics with the same value once the other workers have
// stopped. For allocates nothing, but a func literal that captures variables
// does each time it is evaluated: make the job once and keep it.
func (f *Frame) For(n, grain int, job func(w *Worker, lo, hi int)) {
	f.mustBeIdle("For")
	if n <= 0 {
		return
	}
	if grain = max(grain, 1); n > grain && len(f.rt.helpers) > 0 {
		grains := (n-1)/grain + 1
		if grains > math.MaxInt32 {
			grain *= grains/math.MaxInt32 + 1
			grains = (n-1)/grain + 1
		}
		if helpers := f.enlist(grains - 1); len(helpers) > 0 {
			f.run(helpers, loop{job: job, n: n, grain: grain}, grains)
			return
		}
	}
	f.looping = true
	defer func() { f.looping = false }()
	job(&f.caller, 0, n)
}

// run deals out a loop and takes part in it.
func (f *Frame) run(helpers []*helper, l loop, grains int) {
	size := uint64(len(helpers) + 1)
	l.size = int32(size)
	f.looping = true
	if f.caller.log.recording != nil {
		f.stage = f.caller.log.stage()
	}
	// Every share is dealt before any helper starts and may steal from it.
	end := uint64(grains)
	for rank := size - 1; rank > 0; rank-- {
		first := (uint64(grains)*rank + size - 1) / size
		h := helpers[rank-1]
		h.loop = l
		h.loop.rank = int32(rank)
		h.share.Store(first | end<<32)
		end = first
	}
	f.share.Store(end << 32)
	for _, h := range helpers {
		h.post(offered)
	}
	returned := false
	defer func() { f.join(helpers, l.together, returned) }()
	f.work(&f.caller, &l)
	returned = true
}

// work runs the worker's own share and then what is left of the others.
func (f *Frame) work(w *Worker, l *loop) {
	rank, size := int(l.rank), int(l.size)
	if l.together {
		l.job(w, rank, size)
		f.barrier.deserted.Store(true)
		return
	}
	own := f.shareOf(rank)
	for lo, hi := own.takeFront(); lo < hi; lo, hi = own.takeFront() {
		l.call(w, lo, hi)
	}
	for range size - 1 {
		if rank++; rank == size {
			rank = 0
		}
		other := f.shareOf(rank)
		for lo, hi := other.takeBack(); lo < hi; lo, hi = other.takeBack() {
			l.call(w, lo, hi)
		}
	}
}

// call runs the job on grains lo to hi.
func (l *loop) call(w *Worker, lo, hi int) {
	l.job(w, lo*l.grain, int(min(uint(hi)*uint(l.grain), uint(l.n))))
}

func (f *Frame) shareOf(rank int) *share {
	if rank == 0 {
		return &f.share
	}
	return &f.helpers[rank-1].share
}

// join waits for the helpers that took part. One that has not begun, because
// it is asleep or its CPU is busy, is not waited for: its share has been done.
func (f *Frame) join(helpers []*helper, together, returned bool) {
	if !returned {
		f.fail(&failure{value: "slate: the caller's job panicked"}, len(helpers)+1)
	}
	for _, h := range helpers {
		h.await(f.rt, !together)
	}
	f.looping = false
	if failed := f.failure.Load(); failed != nil {
		f.failure.Store(nil)
		f.barrier.arrived.Store(0)
		if failed.stack != nil {
			f.rt.config.logger().Error("slate: a job panicked", "panic", failed.value, "stack", string(failed.stack))
			if returned {
				panic(failed.value)
			}
		}
	}
}

// A failure is a job that did not return. The caller's own has no stack, as
// its panic is already on its way.
type failure struct {
	value any
	stack []byte
}

func newFailure(value any) *failure {
	if value == nil {
		value = "slate: a job called runtime.Goexit on a worker"
	}
	return &failure{value, debug.Stack()}
}

// fail records the first failure and drops the work that has not begun.
func (f *Frame) fail(failed *failure, size int) {
	f.failure.CompareAndSwap(nil, failed)
	for rank := range size {
		f.shareOf(rank).Store(0)
	}
}
