//go:build race || !(linux || darwin || windows)

package mem

import (
	"errors"
	"unsafe"
)

// Mapped reports whether regions lie outside the Go heap in this build. If
// not, no access to a guard page or a released page faults.
const Mapped = false

// maxHeapSize is 1 GiB, since the Go heap ends the process where it cannot grow.
const maxHeapSize = 1 << 30

var errHeap = errors.New("this build keeps regions on the Go heap")

func (r *Region) open(size int, _ bool) error {
	if size > maxHeapSize {
		return errors.New("a region on the Go heap holds at most 1 GiB")
	}
	r.whole = make([]byte, size+pageSize)
	start := int(-uintptr(unsafe.Pointer(&r.whole[0])) & uintptr(pageSize-1))
	r.data = r.whole[start : start+size : start+size]
	r.refusePlacement(errHeap)
	if r.config.Guard {
		r.refused.guard = errHeap
	}
	return nil
}

func (*Region) commit([]byte) error { return nil }
func (*Region) lock([]byte) error   { return errHeap }
func (*Region) readBack(*Info)      {}
func unmap([]byte) error            { return nil }

func (*Region) release(pages []byte) error {
	clear(pages)
	return nil
}

func prefault(pages []byte) error {
	touch(pages)
	return nil
}
