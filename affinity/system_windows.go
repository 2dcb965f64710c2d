package affinity

import (
	"errors"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32               = windows.NewLazySystemDLL("kernel32.dll")
	getProcessorRecords    = kernel32.NewProc("GetLogicalProcessorInformationEx")
	getProcessAffinityMask = kernel32.NewProc("GetProcessAffinityMask")
	getGroupCount          = kernel32.NewProc("GetActiveProcessorGroupCount")
	setThreadGroupAffinity = kernel32.NewProc("SetThreadGroupAffinity")
)

// A mask is a GROUP_AFFINITY.
type mask struct {
	cpus  uintptr
	group uint16
	_     [3]uint16
}

func detect() Topology {
	const relationAll = 0xffff
	var size uint32
	_, _, _ = getProcessorRecords.Call(relationAll, 0, uintptr(unsafe.Pointer(&size))) // fails, and sets size
	records := make([]byte, size+1)
	if ok, _, _ := getProcessorRecords.Call(relationAll, uintptr(unsafe.Pointer(&records[0])), uintptr(unsafe.Pointer(&size))); ok == 0 {
		return Topology{}
	}
	t := parseRecords(records[:size], bits.UintSize/8)
	// The process's mask covers one group, and so means nothing with several.
	var ours, all uintptr
	ok, _, _ := getProcessAffinityMask.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&ours)), uintptr(unsafe.Pointer(&all)))
	if ok == 0 || len(t.CPUs) == 0 || t.CPUs[len(t.CPUs)-1].ID >= groupSize {
		ours = 0
	}
	t.allow(groupIDs(nil, 0, uint64(ours)))
	return t
}

func pinThread(cpu int) (before mask, err error) {
	if cpu < 0 || cpu >= maxCPUs {
		return before, windows.ERROR_INVALID_PARAMETER
	}
	err = setMask(&mask{cpus: 1 << (cpu % groupSize), group: uint16(cpu / groupSize)}, &before)
	return before, err
}

// errOneGroup keeps a thread from Go's scheduler. From Windows 11 on a thread starts out on all
// processor groups, and no call gives it back more than one.
var errOneGroup = errors.New("the thread stays confined to one processor group")

func restoreThread(before *mask) error {
	err := setMask(before, nil)
	if groups, _, _ := getGroupCount.Call(); err == nil && uint16(groups) > 1 {
		return errOneGroup
	}
	return err
}

func setMask(to, before *mask) error {
	if ok, _, err := setThreadGroupAffinity.Call(uintptr(windows.CurrentThread()), uintptr(unsafe.Pointer(to)), uintptr(unsafe.Pointer(before))); ok == 0 {
		return err
	}
	return nil
}

func threadID() int { return int(windows.GetCurrentThreadId()) }
