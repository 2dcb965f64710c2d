//go:build !race

package mem

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

func (r *Region) open(size int, commit bool) error {
	r.refusePlacement(errors.New("macOS does not offer this"))
	return r.mapAligned(size, pageSize, commit)
}

func (*Region) commit(pages []byte) error { return unix.Mprotect(pages, readWrite) }

// release maps fresh pages over the old, since no madvise of macOS promises zeros.
func (*Region) release(pages []byte) error {
	_, err := unix.MmapPtr(-1, 0, unsafe.Pointer(&pages[0]), uintptr(len(pages)), unix.PROT_NONE, anonymous|unix.MAP_FIXED)
	return err
}

func prefault(pages []byte) error {
	touch(pages)
	return nil
}

func (*Region) readBack(*Info) {}
