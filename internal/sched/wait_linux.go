//go:build !go1.28

package sched

import (
	"syscall"
	_ "unsafe" // for go:linkname
)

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

// After an ordinary system call the sleeper would keep its share of GOMAXPROCS
// from the rest of the program for up to 20 ms. The runtime's source promises
// to keep these two, which give it up at once. Read that promise in a new
// release before raising the version above and in wait_later_linux.go.

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
