//go:build !race

package mem

import (
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"runtime"
	"strconv"
	"strings"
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

// transparentSize is that of a transparent huge page: on arm64, 32 MiB with pages of 16 KiB and
// 512 MiB with pages of 64 KiB. The hugetlb pool offers 2 MiB with those too.
var transparentSize = readTransparentSize(os.DirFS("/"))

var errSmallerThanTransparent = fmt.Errorf("the region is smaller than one, which is %d MiB here", transparentSize>>20)

func readTransparentSize(root fs.FS) int {
	text, _ := fs.ReadFile(root, "sys/kernel/mm/transparent_hugepage/hpage_pmd_size")
	if size, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil && size >= pageSize && size&(size-1) == 0 {
		return size
	}
	return HugePageSize
}

// numaCalls is false where mbind and move_pages are not on the list of allowed system calls,
// and the process may be killed for trying one.
const numaCalls = runtime.GOOS != "android"

func (r *Region) open(size int, commit bool) error {
	if r.config.Pages == Huge {
		if r.refused.pool = r.mapPooled(size, commit); r.refused.pool == nil {
			return nil
		}
	}
	transparent := r.config.Pages >= Transparent && size >= transparentSize
	align := pageSize
	if transparent {
		align = transparentSize
	} else if r.config.Pages >= Transparent && size >= HugePageSize {
		r.refused.transparent = errSmallerThanTransparent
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
		if err == unix.EINVAL {
			err = fmt.Errorf("that needs Linux 5.14: %w", err)
		}
		return errors.Join(fmt.Errorf("populating %d pages: %w", size/HugePageSize, err), unmap(data))
	}
	r.data, r.whole, r.pooled = data, data, true
	return nil
}

func bind(pages []byte, policy uintptr, node int) error {
	if !numaCalls {
		return errors.New("apps on Android may not ask for it")
	}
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

func (r *Region) release(pages []byte) error {
	// Locked pages cannot be dropped. If unlocking is denied, so was locking.
	_ = unix.Munlock(pages)
	if err := unix.Madvise(pages, unix.MADV_DONTNEED); err == unix.EINVAL && r.pooled {
		return fmt.Errorf("hugetlb pages stay until their region is closed, before Linux 5.18: %w", err)
	} else if err != nil {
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
