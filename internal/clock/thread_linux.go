package clock

import (
	"time"

	"golang.org/x/sys/unix"
)

// Thread returns a clock that stands still while the calling thread is off its CPU. Where the
// system has none it is [Now]. It costs a system call.
func Thread() time.Duration {
	var t unix.Timespec
	if unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t) != nil {
		return Now()
	}
	return time.Duration(t.Nano())
}
