//go:build !linux

package clock

import "time"

// Thread is [Now] here. On Linux it stands still while the calling thread is off its CPU.
func Thread() time.Duration { return Now() }
