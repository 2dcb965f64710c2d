// Package clock is the module's one monotonic clock. Unlike [time.Now] it resolves a microsecond
// on Windows too, where Go's clock ticks every 0.5 to 15.6 ms.
package clock

import "time"

// Now returns the time since the process started, or thereabouts. It allocates nothing.
func Now() time.Duration { return now() }

// fromTicks converts the reading of a counter, without overflow for 292 years at up to 9 GHz.
func fromTicks(ticks, perSecond int64) time.Duration {
	return time.Duration(ticks/perSecond)*time.Second + time.Duration(ticks%perSecond)*time.Second/time.Duration(perSecond)
}
