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

// wait takes the address of a word on the heap. Between its two calls into the
// runtime, nothing may grow the stack.
//
//go:norace
//go:noinline
func wait(word, value uintptr) {
	entersyscallblock()
	_, _, _ = syscall.RawSyscall6(syscall.SYS_FUTEX, word, futexWait, value, 0, 0, 0)
	exitsyscall()
}

func (bell) ring(word *atomic.Uint32) {
	_, _, _ = syscall.RawSyscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, 1, 0, 0, 0)
}

// After an ordinary system call the sleeper would keep its share of GOMAXPROCS
// from the rest of the program for up to 20 ms. The runtime's source promises
// to keep these two, which give it up at once.

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
