//go:build !race

package mem

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Mapped reports whether regions lie outside the Go heap in this build. If
// not, no access to a guard page or a released page faults.
const Mapped = true

var virtualAllocExNuma = windows.NewLazySystemDLL("kernel32.dll").NewProc("VirtualAllocExNuma")

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(&b[0])) }

func (r *Region) open(size int, commit bool) (err error) {
	if r.config.Pages == Huge {
		if r.refused.pool = r.mapLarge(size, commit); r.refused.pool == nil {
			return nil
		}
	}
	if r.config.Pages >= Transparent {
		r.refused.transparent = errors.New("this system has none")
	}
	guard := 0
	if r.config.Guard {
		guard = pageSize
	}
	if r.whole, err = r.allocate(size+2*guard, windows.MEM_RESERVE); err != nil {
		return err
	}
	r.data = r.whole[guard : guard+size : guard+size]
	if commit {
		if err = r.commit(r.data); err != nil {
			_ = unmap(r.whole) // the first error is the one to report
		}
	}
	return err
}

// mapLarge maps large pages, for which the process must hold and have enabled
// the privilege to lock pages in memory.
func (r *Region) mapLarge(size int, commit bool) error {
	if !commit || r.config.Guard {
		return errors.New("they cannot be reserved or guarded")
	}
	data, err := r.allocate(size, windows.MEM_RESERVE|windows.MEM_COMMIT|windows.MEM_LARGE_PAGES)
	if err == nil {
		r.data, r.whole, r.pooled = data, data, true
	}
	return err
}

// allocate takes new addresses, on the config's node if it can.
func (r *Region) allocate(size int, kind uint32) ([]byte, error) {
	var base uintptr
	var err error
	if r.config.Bind {
		base, _, r.refused.bind = virtualAllocExNuma.Call(uintptr(windows.CurrentProcess()), 0,
			uintptr(size), uintptr(kind), windows.PAGE_READWRITE, uintptr(r.config.Node))
	}
	if base != 0 {
		r.refused.bind = nil
	} else if base, err = windows.VirtualAlloc(0, uintptr(size), kind, windows.PAGE_READWRITE); err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, base)), size), nil
}

func (r *Region) commit(pages []byte) error {
	if r.pooled {
		return nil
	}
	_, err := windows.VirtualAlloc(address(pages), uintptr(len(pages)), windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return err
}

func (r *Region) release(pages []byte) error {
	if r.pooled {
		return errors.New("large pages stay until their region is closed")
	}
	return windows.VirtualFree(address(pages), uintptr(len(pages)), windows.MEM_DECOMMIT)
}

func (r *Region) lock(pages []byte) error {
	if r.pooled {
		return nil // large pages never swap
	}
	return windows.VirtualLock(address(pages), uintptr(len(pages)))
}

func unmap(whole []byte) error { return windows.VirtualFree(address(whole), 0, windows.MEM_RELEASE) }

func prefault(pages []byte) error {
	touch(pages)
	return nil
}

// readBack asks the working set about each page.
func (r *Region) readBack(info *Info) {
	const batch = 1024 // pages a system call
	pages := make([]windows.PSAPI_WORKING_SET_EX_INFORMATION, 0, batch)
	resident, huge, locked, nodes := 0, 0, false, map[int]int{}
	for offset := 0; offset < len(r.data); {
		for pages = pages[:0]; offset < len(r.data) && len(pages) < batch; offset += pageSize {
			pages = append(pages, windows.PSAPI_WORKING_SET_EX_INFORMATION{VirtualAddress: windows.Pointer(unsafe.Pointer(&r.data[offset]))})
		}
		size := uint32(len(pages)) * uint32(unsafe.Sizeof(pages[0]))
		if windows.QueryWorkingSetEx(windows.CurrentProcess(), uintptr(unsafe.Pointer(&pages[0])), size) != nil {
			return
		}
		for _, page := range pages {
			if a := page.VirtualAttributes; a.Valid() {
				resident += pageSize
				nodes[int(a.Node())] += pageSize
				locked = locked || a.Locked()
				if a.LargePage() {
					huge += pageSize
				}
			}
		}
	}
	info.Resident, info.HugeBytes, info.Locked, info.Nodes = resident, huge, locked, nodes
}
