//go:build !race

package mem_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/slate/slate/internal/systest"
	"github.com/slate/slate/mem"
)

func refused(i mem.Info, what string) bool {
	return slices.ContainsFunc(i.Refused, func(s string) bool { return strings.HasPrefix(s, what) })
}

func fill(r *mem.Region) {
	for b := r.Bytes(); len(b) > 0; b = b[4096:] {
		b[0] = 1
	}
}

func TestInfoIsReadBack(t *testing.T) {
	if !systest.InChild(t) {
		return
	}
	r := open(t, mem.Reserve, 1<<20, mem.Config{Lock: true})
	page := r.PageSize()
	if i := info(t, r); i.Resident != 0 || i.Locked {
		t.Errorf("reserved: %+v", i)
	}
	check(t, r.Prefault(0, 3*page))
	if i := info(t, r); i.Resident != 3*page || i.Locked == refused(i, "locking") {
		t.Errorf("prefaulted: %+v", i)
	}
	check(t, r.Release(0, 3*page))
	if i := info(t, r); i.Resident != 0 || i.Locked {
		t.Errorf("released: %+v", i)
	}
}

func TestHugePagesAreGrantedOrExplained(t *testing.T) {
	r := open(t, mem.Map, 3<<20, mem.Config{Pages: mem.Huge, Prefault: true, Bind: true, Node: 1000})
	fill(r)
	i := info(t, r)
	if i.Size != 4<<20 || !refused(i, "NUMA") || (i.Pages == mem.Huge) == refused(i, "hugetlb") ||
		(i.Pages == mem.Ordinary) != refused(i, "transparent") || (i.Pages == mem.Ordinary) != (i.HugeBytes == 0) {
		t.Errorf("%+v", i)
	}
}

func TestBindingAndLockingDenied(t *testing.T) {
	if !systest.InChild(t) {
		return
	}
	systest.Deny(t, unix.SYS_MBIND, unix.SYS_MLOCK, unix.SYS_MUNLOCK, unix.SYS_MOVE_PAGES)
	r := open(t, mem.Map, 4<<20, mem.Config{Pages: mem.Transparent, Bind: true, Lock: true, Prefault: true})
	fill(r)
	if i := info(t, r); i.Locked || i.Nodes != nil || !refused(i, "NUMA") || !refused(i, "locking") || i.Resident != 4<<20 {
		t.Errorf("%+v", i)
	}
	check(t, r.Release(0, 4<<20))
}

func TestAddressLimit(t *testing.T) {
	if !systest.InChild(t) {
		return
	}
	systest.LimitAddresses(t, 256<<20)
	for _, how := range []func(int, mem.Config) (*mem.Region, error){mem.Map, mem.Reserve} {
		if _, err := how(1<<30, mem.Config{Pages: mem.Huge}); !errors.Is(err, mem.ErrNoMemory) {
			t.Errorf("got %v", err)
		}
	}
	fill(open(t, mem.Map, 1<<20, mem.Config{}))
}

// The guest has 16 pages in each node's pool.
func TestGuestPoolExhausted(t *testing.T) {
	systest.Guest(t)
	config := mem.Config{Pages: mem.Huge, Bind: true, Node: 1, Prefault: true}
	first := open(t, mem.Map, 16*mem.HugePageSize, config)
	if i := info(t, first); i.Pages != mem.Huge || i.HugeBytes != i.Size || i.Nodes[1] != i.Size {
		t.Fatalf("the whole pool of node 1: %+v", i)
	}
	// Node 0 has pages, so the mapping succeeds and only a touch would fail.
	second := open(t, mem.Map, 2*mem.HugePageSize, config)
	fill(second)
	if i := info(t, second); i.Pages != mem.Transparent || !refused(i, "hugetlb") || i.Nodes[1] != i.Size {
		t.Errorf("past the pool: %+v", i)
	}

	// Another region takes a page that the first has released.
	check(t, first.Release(0, mem.HugePageSize))
	if i := info(t, open(t, mem.Map, 1, config)); i.Pages != mem.Huge {
		t.Fatalf("the released page: %+v", i)
	}
	if err := first.Commit(0, mem.HugePageSize); !errors.Is(err, mem.ErrNoMemory) {
		t.Errorf("committing it again: %v", err)
	}
}

func TestPrefaultBeforeLinux514(t *testing.T) {
	if !systest.InChild(t) {
		return
	}
	systest.RefuseAdvice(t, unix.MADV_POPULATE_WRITE)
	if i := info(t, open(t, mem.Map, 4<<20, mem.Config{Pages: mem.Huge, Prefault: true})); i.Resident != i.Size || !refused(i, "hugetlb") {
		t.Errorf("%+v", i)
	}
}

func TestGuestPoolOnOldKernels(t *testing.T) {
	systest.Guest(t)
	if !systest.InChild(t) {
		return
	}
	r := open(t, mem.Map, 1, mem.Config{Pages: mem.Huge})
	fill(r)
	systest.RefuseAdvice(t, unix.MADV_DONTNEED)
	if err := r.Release(0, mem.HugePageSize); !strings.Contains(fmt.Sprint(err), "Linux 5.18") || r.Bytes()[0] != 1 {
		t.Errorf("releasing: %v", err)
	}
	systest.RefuseAdvice(t, unix.MADV_POPULATE_WRITE)
	if i := info(t, open(t, mem.Map, 1, mem.Config{Pages: mem.Huge})); i.Pages == mem.Huge || !strings.Contains(fmt.Sprint(i.Refused), "Linux 5.14") {
		t.Errorf("%+v", i)
	}
}
