package sched

import (
	"time"

	"github.com/slate/slate/internal/clock"
)

const (
	// spinInFrame is how long a worker spins while its frame is open: longer
	// than the serial stretches of a step, as waking it would cost tens of µs.
	spinInFrame = time.Millisecond
	// spinBetweenFrames bridges the gap when frames follow each other at once.
	spinBetweenFrames = 50 * time.Microsecond
	// pollInterval is how long a worker sleeps between polls once it has spun long enough.
	pollInterval = 50 * time.Microsecond

	// spinsPerClockRead is the number of pauses between two readings of the clock: 1 to 3 µs.
	spinsPerClockRead = 64
	// spinsPerYield is the number of pauses after which an idle helper offers its
	// CPU to other threads: 15 to 50 µs. The system may have woken it on the CPU of
	// the caller or of the collector, who would otherwise wait out the whole spin.
	spinsPerYield = 16 * spinsPerClockRead
)

// pause is the spin-wait hint. Its stack check lets the collector stop a
// spinning goroutine, which it cannot do inside assembly.
//
//go:noinline
func pause() { pauseAsm() }

// A spinner paces a busy wait.
type spinner struct {
	spins int
	start time.Duration
}

// spin pauses once, and reports whether the wait is still shorter than limit.
func (s *spinner) spin(limit time.Duration) bool {
	pause()
	if s.spins++; s.spins%spinsPerClockRead != 0 {
		return true
	}
	now := clock.Now()
	if s.spins == spinsPerClockRead {
		s.start = now
	}
	if now-s.start < limit {
		return true
	}
	s.spins += spinsPerClockRead - 1 // so that the next call reads the clock again
	return false
}

// poll spins, and past limit sleeps instead. It is for waits that nobody ends with an unpark.
func (s *spinner) poll(limit time.Duration) {
	if !s.spin(limit) {
		time.Sleep(pollInterval)
	}
}

// spinLimit returns limit, or zero where threads outnumber CPUs on purpose.
func (p *Pool[W]) spinLimit(limit time.Duration) time.Duration {
	if p.mode == Oversubscribed {
		return 0
	}
	return limit
}
