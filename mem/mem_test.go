package mem_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math"
	"testing"
	"unsafe"

	"github.com/slate/slate/internal/systest"
	"github.com/slate/slate/mem"
)

func open(t *testing.T, how func(int, mem.Config) (*mem.Region, error), size int, config mem.Config) *mem.Region {
	t.Helper()
	r, err := how(size, config)
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func info(t *testing.T, r *mem.Region) mem.Info {
	t.Helper()
	i, err := r.Info()
	check(t, err)
	return i
}

func faults(p *byte) bool { return systest.Recover(func() { *p = 1 }) != nil }

func TestEveryConfigGivesZeroedWritablePages(t *testing.T) {
	for bits := range 3 << 4 {
		config := mem.Config{Pages: mem.Pages(bits >> 4), Bind: bits&1 != 0, Guard: bits&2 != 0, Prefault: bits&4 != 0, Lock: bits&8 != 0}
		r := open(t, mem.Map, 5000, config)
		b := r.Bytes()
		if len(b) < 5000 || len(b)%r.PageSize() != 0 || cap(b) != len(b) || b[0] != 0 || b[len(b)-1] != 0 {
			t.Fatalf("%+v: %d bytes of %d", config, len(b), cap(b))
		}
		b[0], b[len(b)-1] = 1, 1
		check(t, r.Close())
	}
}

func TestGuardPagesFault(t *testing.T) {
	r := open(t, mem.Map, 100, mem.Config{Guard: true})
	if i := info(t, r); i.Guarded != mem.Mapped || i.Mapped != mem.Mapped {
		t.Fatalf("%+v", i)
	}
	if !mem.Mapped {
		t.Skip("regions are on the heap")
	}
	b := r.Bytes()
	first := unsafe.Pointer(&b[0])
	if !faults((*byte)(unsafe.Add(first, -1))) || !faults((*byte)(unsafe.Add(first, len(b)))) || faults(&b[len(b)-1]) {
		t.Error("the guards are not exactly around the region")
	}
}

func TestCommitAndRelease(t *testing.T) {
	r := open(t, mem.Reserve, 1<<20, mem.Config{})
	b, page := r.Bytes(), r.PageSize()
	if mem.Mapped && !faults(&b[page]) {
		t.Error("a reserved page can be written")
	}
	check(t, r.Commit(page, 2*page))
	b[page], b[2*page] = 7, 8
	check(t, r.Prefault(0, 3*page))
	check(t, r.Release(2*page, page))
	if mem.Mapped && !faults(&b[2*page]) {
		t.Error("a released page can be written")
	}
	check(t, r.Commit(0, 3*page))
	if b[page] != 7 || !bytes.Equal(b[2*page:3*page], make([]byte, page)) {
		t.Errorf("the kept page has %d and the released one %d", b[page], b[2*page])
	}
}

func TestBadRanges(t *testing.T) {
	for _, size := range []int{0, -1, math.MinInt, math.MaxInt} {
		if _, err := mem.Map(size, mem.Config{}); !errors.Is(err, mem.ErrRange) {
			t.Errorf("size %d: %v", size, err)
		}
	}
	for _, config := range []mem.Config{{Pages: 3}, {Pages: -1}, {Bind: true, Node: -1}} {
		if _, err := mem.Reserve(1, config); !errors.Is(err, mem.ErrRange) {
			t.Errorf("%+v: %v", config, err)
		}
	}
	r := open(t, mem.Map, 1, mem.Config{})
	page := r.PageSize()
	for _, call := range []func(int, int) error{r.Commit, r.Prefault, r.Release} {
		for _, span := range [][2]int{{-page, page}, {0, -page}, {1, 0}, {0, 1}, {0, 2 * page}, {page, math.MaxInt - page + 1}} {
			if err := call(span[0], span[1]); !errors.Is(err, mem.ErrRange) {
				t.Errorf("%v: %v", span, err)
			}
		}
	}
	check(t, r.Close())
	if _, err := r.Info(); !errors.Is(err, mem.ErrClosed) || !errors.Is(r.Commit(0, page), mem.ErrClosed) || r.Bytes() != nil {
		t.Error("a closed region still works")
	}
}

func ExampleReserve() {
	// An array that can grow to 64 MiB without moving.
	region, err := mem.Reserve(64<<20, mem.Config{Pages: mem.Transparent})
	if err != nil {
		log.Fatal(err)
	}
	defer region.Close()

	if err := region.Commit(0, 1<<20); err != nil {
		log.Fatal(err)
	}
	used := region.Bytes()[:1<<20]
	used[0]++
	fmt.Println(len(region.Bytes())>>20, used[0])
	// Output: 64 1
}
