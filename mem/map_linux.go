//go:build !race

package mem

import (
	"errors"
	"fmt"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Memory policies of mbind(2).
const (
	policyPreferred = 1
	policyBind      = 2
)

// maxNodes is the most NUMA nodes that a kernel can be built for.
const maxNodes = 1024

func (r *Region) open(size int, commit bool) error {
	if r.config.Pages == Huge {
		if r.refused.pool = r.mapPooled(size, commit); r.refused.pool == nil {
			return nil
		}
	}
	transparent := r.config.Pages >= Transparent && size >= HugePageSize
	align := pageSize
	if transparent {
		align = HugePageSize
	}
	if err := r.mapAligned(size, align, commit); err != nil {
		return err
	}
	if transparent {
		r.refused.transparent = unix.Madvise(r.data, unix.MADV_HUGEPAGE)
	}
	if r.config.Bind {
		// A strict binding would meet a full node with the out-of-memory killer.
		r.refused.bind = bind(r.data, policyPreferred, r.config.Node)
	}
	return nil
}

// mapPooled maps pages of the hugetlb pool. It populates them at once: where a
// node or a cgroup has run out, that returns an error and a touch raises SIGBUS.
func (r *Region) mapPooled(size int, commit bool) error {
	if !commit || r.config.Guard {
		return errors.New("they cannot be reserved or guarded")
	}
	data, err := mmap(size, readWrite, unix.MAP_HUGETLB|unix.MAP_HUGE_2MB)
	if err != nil {
		return fmt.Errorf("the pool cannot supply %d pages: %w", size/HugePageSize, err)
	}
	if r.config.Bind {
		r.refused.bind = bind(data, policyBind, r.config.Node)
	}
	if err := populate(data); err != nil {
		return errors.Join(fmt.Errorf("populating %d pages: %w", size/HugePageSize, err), unmap(data))
	}
	r.data, r.whole, r.pooled = data, data, true
	return nil
}

func bind(pages []byte, policy uintptr, node int) error {
	if node >= maxNodes {
		return unix.EINVAL
	}
	var mask [maxNodes / bits.UintSize]uint
	mask[node/bits.UintSize] = 1 << (node % bits.UintSize)
	_, _, errno := unix.Syscall6(unix.SYS_MBIND, address(pages), uintptr(len(pages)),
		policy, uintptr(unsafe.Pointer(&mask)), maxNodes+1, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

func (r *Region) commit(pages []byte) error {
	if err := unix.Mprotect(pages, readWrite); err != nil || !r.pooled {
		return err
	}
	if err := populate(pages); err != nil {
		return errors.Join(err, unix.Mprotect(pages, unix.PROT_NONE))
	}
	return nil
}

func (*Region) release(pages []byte) error {
	// Locked pages cannot be dropped. If unlocking is denied, so was locking.
	_ = unix.Munlock(pages)
	if err := unix.Madvise(pages, unix.MADV_DONTNEED); err != nil {
		return err
	}
	return unix.Mprotect(pages, unix.PROT_NONE)
}

func populate(pages []byte) error { return unix.Madvise(pages, unix.MADV_POPULATE_WRITE) }

func prefault(pages []byte) error {
	err := populate(pages)
	if err == unix.ENOMEM || err == unix.EFAULT {
		return err
	}
	// Kernels before 5.14 do not know the advice, and emulators ignore it.
	touch(pages)
	return nil
}
