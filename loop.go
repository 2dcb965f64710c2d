package slate

import "github.com/slate/slate/internal/sched"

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
func (f *Frame) For(n, grain int, job func(w *Worker, lo, hi int)) { f.ForBeside(nil, n, grain, job) }

// ForBeside is [Frame.For], but the caller runs task, unless that is nil, while
// the other workers start on the loop. It suits work that cannot be divided,
// and that neither reads what the jobs write nor writes what they read.
func (f *Frame) ForBeside(task func(), n, grain int, job func(w *Worker, lo, hi int)) {
	f.mustBeIdle("For")
	f.looping = true
	defer func() { f.looping = false }()
	if grain = max(grain, 1); n <= grain {
		f.alone(task, n, job)
		return
	}
	start, helpers := f.startLoop(), 0
	if len(f.rt.helpers) > 0 {
		helpers = f.acquire(sched.Grains(n, grain) - 1)
	}
	if helpers > 0 {
		f.team.For(helpers, task, n, grain, job, f.reportPanic)
	} else {
		f.alone(task, n, job)
	}
	f.endLoop(start, helpers)
}

// alone runs a loop on the caller.
func (f *Frame) alone(task func(), n int, job func(w *Worker, lo, hi int)) {
	if task != nil {
		task()
	}
	if n > 0 {
		job(&f.caller, 0, n)
	}
}

// Together calls job once on each worker that the frame can have, all at the
// same time, so that they can meet at [Worker.Barrier]. Each has its own rank
// from 0 to size-1. The size depends on what else is running.
//
// Prefer [Frame.For], which never waits for a worker that has not begun.
func (f *Frame) Together(job func(w *Worker, rank, size int)) {
	f.mustBeIdle("Together")
	f.looping = true
	defer func() { f.looping = false }()
	start, helpers := f.startLoop(), 0
	if !f.rt.config.Simulate {
		helpers = f.acquire(sched.MaxWorkers)
	}
	f.team.Together(helpers, job, f.reportPanic)
	f.endLoop(start, helpers)
}

// Barrier returns when every worker of a [Frame.Together] has called it. What
// each wrote before is then visible to all. It panics if a worker's job has
// returned instead.
func (w *Worker) Barrier() {
	if w.frame == nil || !w.frame.team.InTogether() {
		panic("slate: Worker.Barrier is called outside Frame.Together")
	}
	w.frame.team.Barrier()
}

// acquire readies up to want helpers for a loop, and returns how many it has.
func (f *Frame) acquire(want int) int {
	if f.team.CanClaim(want) {
		f.claim(want)
	}
	if f.caller.log.recording != nil {
		f.stage = f.caller.log.stage()
	}
	return f.team.Usable(want)
}

func (f *Frame) claim(want int) {
	f.rt.mu.Lock()
	defer f.rt.mu.Unlock()
	for _, w := range f.team.Claim(want) {
		w.frame = f
		w.log.start(f.caller.log.recording)
	}
}

// reportPanic logs a helper's panic, and repeats it on the caller unless that has its own.
func (f *Frame) reportPanic(p *sched.Panic) {
	f.rt.config.logger().Error("slate: a job panicked", "panic", p.Value, "stack", string(p.Stack))
	if !p.CallerToo {
		panic(p.Value)
	}
}
