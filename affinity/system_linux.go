package affinity

import (
	"math/bits"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A mask is a set of CPUs. That of package unix stops at 1,024.
type mask [maxCPUs / bits.UintSize]uint

func (m *mask) call(trap uintptr, thread int) error {
	if _, _, errno := unix.Syscall(trap, uintptr(thread), unsafe.Sizeof(*m), uintptr(unsafe.Pointer(m))); errno != 0 {
		return errno
	}
	return nil
}

func (m *mask) ids() (ids []int) {
	for word, set := range m {
		for ; set != 0; set &= set - 1 {
			ids = append(ids, word*bits.UintSize+bits.TrailingZeros(set))
		}
	}
	return ids
}

// noteProcessMask reads the mask of the first thread, which stands for the
// process, unless that thread may be one that is pinned.
func noteProcessMask() {
	if len(process.pins) == 0 && process.mask.call(unix.SYS_SCHED_GETAFFINITY, os.Getpid()) != nil {
		process.mask = mask{}
	}
}

// detect and pinThread are called with process locked.
func detect() Topology {
	noteProcessMask()
	ids := process.mask.ids()
	t, err := readTree(os.DirFS("/"))
	switch {
	case err == nil:
	case len(ids) > 0:
		t = flat(ids[len(ids)-1] + 1)
	default:
		t = flat(runtime.NumCPU())
	}
	t.allow(ids)
	return t
}

func pinThread(cpu int) (before mask, err error) {
	if cpu < 0 || cpu >= maxCPUs {
		return before, unix.EINVAL
	}
	if err := before.call(unix.SYS_SCHED_GETAFFINITY, 0); err != nil {
		return before, err
	}
	noteProcessMask()
	var only mask
	only[cpu/bits.UintSize] = 1 << (cpu % bits.UintSize)
	return before, only.call(unix.SYS_SCHED_SETAFFINITY, 0)
}

func restoreThread(before *mask) error { return before.call(unix.SYS_SCHED_SETAFFINITY, 0) }

func threadID() int { return unix.Gettid() }
