//go:build (!amd64 && !arm64) || purego

package sched

// pauseAsm must remain a call: see pause.
//
//go:noinline
func pauseAsm() {}
