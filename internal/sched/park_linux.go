package slate

import (
	"sync/atomic"
	"syscall"
	"unsafe"
)

// A bell lets a thread sleep until another changes a word. On Linux that is a
// futex, which wakes the sleeper directly. Go's scheduler would wake a locked
// thread by way of a third, and that one can sit for milliseconds in the queue
// of the pinned caller's CPU.
type bell struct{}

func newBell() bell { return bell{} }

// Operations of futex(2), private to the process.
const (
	futexWait = 128
	futexWake = 129
)

// sleep returns when word no longer holds value. Whoever changes it rings once.
func (bell) sleep(word *atomic.Uint32, value uint32) {
	for word.Load() == value {
		wait(uintptr(unsafe.Pointer(word)), uintptr(value))
	}
}

func (bell) ring(word *atomic.Uint32) {
	_, _, _ = syscall.RawSyscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, 1, 0, 0, 0)
}

// yield lets a thread that waits for this CPU run.
func yield() { _, _, _ = syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
