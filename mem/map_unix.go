//go:build (linux || darwin) && !race

package mem

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Mapped reports whether regions lie outside the Go heap in this build. If
// not, no access to a guard page or a released page faults.
const Mapped = true

const (
	readWrite = unix.PROT_READ | unix.PROT_WRITE
	anonymous = unix.MAP_PRIVATE | unix.MAP_ANON
)

func mmap(size, prot, flags int) ([]byte, error) {
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(size), prot, anonymous|flags)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(p), size), nil
}

func unmap(whole []byte) error {
	return unix.MunmapPtr(unsafe.Pointer(&whole[0]), uintptr(len(whole)))
}

func address(b []byte) uintptr { return uintptr(unsafe.Pointer(&b[0])) }

// mapAligned maps size bytes at a multiple of align. A region with guards or
// more than page alignment has inaccessible pages on both sides, which also
// keeps the kernel from merging its accounts with a neighbour's.
func (r *Region) mapAligned(size, align int, commit bool) (err error) {
	if commit && align == pageSize && !r.config.Guard {
		r.whole, err = mmap(size, readWrite, 0)
		r.data = r.whole
		return err
	}
	if r.whole, err = mmap(size+align+pageSize, unix.PROT_NONE, 0); err != nil {
		return err
	}
	start := align - int(address(r.whole)&uintptr(align-1))
	r.data = r.whole[start : start+size : start+size]
	if commit {
		if err = unix.Mprotect(r.data, readWrite); err != nil {
			_ = unmap(r.whole) // the first error is the one to report
		}
	}
	return err
}

func (*Region) lock(pages []byte) error { return unix.Mlock(pages) }
