package sched

import "runtime/debug"

// A loop is what a worker needs to know to take part.
type loop[W any] struct {
	job      func(w *W, lo, hi int)
	n, grain int
	grains   uint32
	size     uint16 // workers taking part
	tag      uint16
	together bool // the job runs once on each worker, with its rank and the size
}

// Grains returns the number of grains in a loop over n > 0 items.
func Grains(n, grain int) int { return (n-1)/grain + 1 }

// For calls job on ranges that cover [0, n) once, on the caller and so many [Team.Usable] helpers.
// Each range starts at a multiple of grain. The caller first runs task, unless that is nil. If a helper's
// job does not return, the work that has not begun is dropped, and report is called once all have stopped.
func (t *Team[W]) For(helpers int, task func(), n, grain int, job func(w *W, lo, hi int), report func(*Panic)) {
	grains := Grains(n, grain)
	if grains > maxGrains {
		grain *= grains/maxGrains + 1
		grains = Grains(n, grain)
	}
	l := loop[W]{job: job, n: n, grain: grain, grains: uint32(grains), size: uint16(helpers + 1)}
	if t.pool.mode == Simulated {
		t.simulate(l, task)
	} else {
		t.run(l, task, report)
	}
}

func (t *Team[W]) run(l loop[W], task func(), report func(*Panic)) {
	t.fork(l)
	returned := false
	defer func() {
		if !returned {
			t.fail(&Panic{Value: "slate: the caller's job panicked"})
		}
		if failed := t.join(); failed != nil && failed.Stack != nil {
			failed.CallerToo = !returned
			report(failed)
		}
	}()
	if task != nil {
		task()
	}
	t.work(t.caller, 0)
	returned = true
}

// fork publishes a loop, and wakes those of its helpers that may be parked.
func (t *Team[W]) fork(l loop[W]) {
	if t.serial++; uint16(t.serial) == 0 {
		// The tags begin again, so a deque that has lain unused must lose its old one.
		t.serial++
		for rank := range len(t.helpers) + 1 {
			t.dequeOf(rank).Store(0)
		}
	}
	l.tag = uint16(t.serial)
	t.loop = l
	t.word.Store(t.serial<<16 | uint64(l.size))
	if helpers := int32(l.size - 1); t.awake.Load() < helpers {
		t.awake.Store(helpers)
		for _, h := range t.helpers[:helpers] {
			h.wake()
		}
	}
}

// join waits for the helpers that took part, and returns the first failure. One that has not
// begun a For, because it is asleep or its CPU is busy, is not waited for: its range has been done.
func (t *Team[W]) join() *Panic {
	helpers := t.helpers[:t.loop.size-1]
	if t.loop.together {
		t.awaitEntries()
	}
	t.word.Store(0)
	for _, h := range helpers {
		h.await()
	}
	failed := t.failure.Load()
	if failed != nil {
		t.failure.Store(nil)
	}
	return failed
}

// work runs the worker's own range and then what is left of the others.
func (t *Team[W]) work(w *W, rank int) {
	l := t.loop
	size := int(l.size)
	if l.together {
		t.barrier.entered.Add(1)
		l.job(w, rank, size)
		t.barrier.abandoned.Store(true)
		return
	}
	own, full := t.dequeOf(rank), l.rangeOf(rank)
	for lo, hi := own.takeFront(full, l.size); lo < hi; lo, hi = own.takeFront(full, l.size) {
		l.call(w, lo, hi)
	}
	for range size - 1 {
		if rank++; rank == size {
			rank = 0
		}
		victim, full := t.dequeOf(rank), l.rangeOf(rank)
		for lo, hi := victim.takeBack(full, l.size); lo < hi; lo, hi = victim.takeBack(full, l.size) {
			l.call(w, lo, hi)
		}
	}
}

// rangeOf returns the grains on which a worker starts.
func (l *loop[W]) rangeOf(rank int) span {
	start := func(rank int) uint32 {
		return uint32((uint64(l.grains)*uint64(rank) + uint64(l.size) - 1) / uint64(l.size))
	}
	return span{start(rank), start(rank + 1), l.tag}
}

// call runs the job on grains lo to hi.
func (l *loop[W]) call(w *W, lo, hi int) {
	l.job(w, lo*l.grain, int(min(uint(hi)*uint(l.grain), uint(l.n))))
}

func (t *Team[W]) dequeOf(rank int) *deque {
	if rank == 0 {
		return &t.deque
	}
	return &t.helpers[rank-1].deque
}

// A Panic is a job that did not return.
type Panic struct {
	Value     any
	Stack     []byte // nil for the caller's own, which is already unwinding
	CallerToo bool   // the caller's job did not return either
}

func newPanic(value any) *Panic {
	if value == nil {
		value = "slate: a job called runtime.Goexit on a worker"
	}
	return &Panic{Value: value, Stack: debug.Stack()}
}

// fail records the first failure and drops the work that has not begun.
func (t *Team[W]) fail(failed *Panic) {
	t.failure.CompareAndSwap(nil, failed)
	for rank := range int(t.loop.size) {
		t.dequeOf(rank).Store(span{tag: t.loop.tag}.pack())
	}
}
