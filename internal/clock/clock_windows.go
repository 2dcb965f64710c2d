package clock

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32  = windows.NewLazySystemDLL("kernel32.dll")
	counter   = kernel32.NewProc("QueryPerformanceCounter").Addr()
	frequency = query(kernel32.NewProc("QueryPerformanceFrequency").Addr())
	epoch     = query(counter)
)

// query calls either function, neither of which fails on Windows XP or later. Proc.Call would
// move the result to the heap.
func query(function uintptr) (result int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&result)))
	return result
}

func now() time.Duration { return fromTicks(query(counter)-epoch, frequency) }
