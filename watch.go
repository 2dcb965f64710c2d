package slate

import (
	"time"

	"github.com/slate/slate/internal/clock"
)

// A Loop is a finished [Frame.Together], or a [Frame.For] of more than one grain.
type Loop struct {
	_ struct{}

	Span     string // the last that the frame's caller started before it, if any
	Workers  int    // that it was offered to, the caller included
	Duration time.Duration
	// Projected is, under [Config.Simulate], how long the busiest worker was at
	// work: the loop's time on as many cores, less that of forking, joining and
	// passing data between caches. Otherwise it is Duration.
	Projected time.Duration
}

// WatchLoops has the frames that begin from now on call watch after each of
// their parallel loops, on their callers' goroutines. The rest of a frame's
// time is serial. Watching allocates nothing and reads the clock twice in each
// loop; nil stops it. Like a job, watch cannot use the frame.
func (rt *Runtime) WatchLoops(watch func(Loop)) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.watch = watch
}

// A loopStart is what is known of a watched loop before it runs.
type loopStart struct {
	span string
	time time.Duration
}

func (f *Frame) startLoop() loopStart {
	if f.watch == nil {
		return loopStart{}
	}
	return loopStart{f.caller.span, clock.Now()}
}

func (f *Frame) endLoop(start loopStart, helpers int) {
	if f.watch == nil {
		return
	}
	took := clock.Now() - start.time
	loop := Loop{Span: start.span, Workers: helpers + 1, Duration: took, Projected: took}
	if helpers > 0 && f.rt.config.Simulate {
		loop.Projected = f.team.Simulated()
	}
	f.caller.span = start.span // a job may have started its own
	f.watch(loop)
}
