//go:build !race

package mem

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func (r *Region) readBack(info *Info) {
	r.readAccounts(info)
	r.readResidence(info)
	if r.pooled {
		info.HugeBytes = max(info.Resident, 0)
	} else if info.HugeBytes > 0 {
		info.Pages = Transparent
	} else if r.config.Pages >= Transparent && info.Resident >= transparentSize && r.refused.transparent == nil {
		r.refused.transparent = errors.New("the kernel gave none: they are off, or memory is fragmented")
	}
}

// readAccounts takes huge pages and locking from the kernel's list of mappings.
func (r *Region) readAccounts(info *Info) {
	text, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return
	}
	first := address(r.data)
	last := first + uintptr(len(r.data))
	overlap, locked := 0, false
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		switch {
		case len(fields) < 2:
		case !strings.HasSuffix(fields[0], ":"):
			var lo, hi uintptr
			overlap = 0
			if _, err := fmt.Sscanf(fields[0], "%x-%x", &lo, &hi); err == nil && lo < last && first < hi {
				overlap = int(min(hi, last) - max(lo, first))
			}
		case overlap == 0:
		case fields[0] == "AnonHugePages:":
			var kib int
			if _, err := fmt.Sscan(fields[1], &kib); err == nil {
				info.HugeBytes += min(kib<<10, overlap&^(transparentSize-1))
			}
		case fields[0] == "VmFlags:":
			// Pages of the hugetlb pool never swap, and so carry no lock flag.
			locked = locked || slices.Contains(fields, "lo") || slices.Contains(fields, "ht")
		}
	}
	info.Locked = locked
}

// readResidence counts the resident pages and asks which node holds each.
func (r *Region) readResidence(info *Info) {
	const batch = 1024 // pages a system call
	var (
		present [batch]byte
		pages   [batch]uintptr
		nodes   [batch]int32
	)
	resident, byNode := 0, map[int]int{}
	if !numaCalls {
		byNode = nil
	}
	for part := range slices.Chunk(r.data, batch*pageSize) {
		if _, _, errno := unix.Syscall(unix.SYS_MINCORE, address(part), uintptr(len(part)), uintptr(unsafe.Pointer(&present))); errno != 0 {
			return
		}
		n := 0
		for i, flags := range present[:len(part)/pageSize] {
			if flags&1 != 0 {
				pages[n] = address(part[i*pageSize:])
				n++
			}
		}
		resident += n * pageSize
		if n == 0 || byNode == nil {
			continue
		}
		// With no target nodes, move_pages only reports.
		if _, _, errno := unix.Syscall6(unix.SYS_MOVE_PAGES, 0, uintptr(n),
			uintptr(unsafe.Pointer(&pages)), 0, uintptr(unsafe.Pointer(&nodes)), 0); errno != 0 {
			byNode = nil
			continue
		}
		for _, node := range nodes[:n] {
			if node >= 0 {
				byNode[int(node)] += pageSize
			}
		}
	}
	info.Resident, info.Nodes = resident, byNode
}
