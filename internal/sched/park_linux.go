package sched

import (
	"sync/atomic"
	"syscall"
	"unsafe"
)

// A parker lets a thread sleep until another changes a word. On Linux that is a
// futex, which wakes the sleeper directly. Go's scheduler would wake a locked
// thread by way of a third, and that one can sit for milliseconds in the queue
// of the pinned caller's CPU.
type parker struct{}

func newParker() parker { return parker{} }

// Operations of futex(2), private to the process.
const (
	futexWait = 128
	futexWake = 129
)

// park returns when word no longer holds value. Whoever changes it calls unpark.
func (parker) park(word *atomic.Uint32, value uint32) {
	for word.Load() == value {
		wait(uintptr(unsafe.Pointer(word)), uintptr(value))
	}
}

func (parker) unpark(word *atomic.Uint32) {
	_, _, _ = syscall.RawSyscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, 1, 0, 0, 0)
}

// yield lets a thread that waits for this CPU run.
func yield() { _, _, _ = syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
