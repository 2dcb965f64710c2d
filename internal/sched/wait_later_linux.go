//go:build go1.28

package sched

import "syscall"

// wait is an ordinary system call in releases whose runtime has not been read,
// so that none can refuse to link this package. See wait_linux.go.
func wait(word, value uintptr) {
	_, _, _ = syscall.Syscall6(syscall.SYS_FUTEX, word, futexWait, value, 0, 0, 0)
}
