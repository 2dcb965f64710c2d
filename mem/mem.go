// Package mem maps regions of memory outside the Go heap.
//
// A region can ask for huge pages, a NUMA node, locking and guard pages. What
// the system will not grant is left out, and [Region.Info] says what was
// granted and why not; only a lack of memory is an error.
//
// The collector does not look into a region, so it must hold no Go pointers,
// and it is not freed until it is closed. Under the race detector, and on
// systems other than Linux, macOS and Windows, regions are Go heap memory.
package mem

import (
	"errors"
	"fmt"
	"math"
	"os"
)

// Errors that this package wraps.
var (
	ErrRange    = errors.New("out of range")
	ErrNoMemory = errors.New("not enough memory")
	ErrClosed   = errors.New("region is closed")
)

// HugePageSize is the size in bytes of the pages that regions ask of the reserved pool.
// Transparent huge pages have the size that the system gives them, which is often the same.
const HugePageSize = 2 << 20

// maxSize is 1 TiB, or 1 GiB with 32-bit addresses: rounding it up cannot overflow.
const maxSize = min(1<<40, math.MaxInt/2+1)

var pageSize = func() int {
	if !Mapped {
		return 4 << 10 // WebAssembly's 64 KiB would only waste heap
	}
	return os.Getpagesize()
}()

// Pages is a kind of page. A region that cannot have a kind tries the one before it.
type Pages int

// The kinds of page.
const (
	Ordinary    Pages = iota
	Transparent       // Linux's transparent huge pages
	Huge              // huge pages from the system's reserved pool
)

// String returns "ordinary", "transparent" or "hugetlb".
func (p Pages) String() string {
	switch p {
	case Ordinary:
		return "ordinary"
	case Transparent:
		return "transparent"
	case Huge:
		return "hugetlb"
	}
	return fmt.Sprintf("Pages(%d)", int(p))
}

// Config says what a region should be given. The zero value is ordinary memory.
type Config struct {
	_ struct{}

	// Pages is the best kind of page to try. Huge rounds the size up to whole
	// huge pages. Transparent does not, and leaves the rest on ordinary ones.
	Pages Pages
	// Bind places the pages on NUMA node Node, as long as it has room.
	Bind bool
	Node int
	// Guard puts an inaccessible page before and after the region.
	Guard bool
	// Prefault brings pages in when they are committed, not at their first touch.
	Prefault bool
	// Lock keeps committed pages out of swap.
	Lock bool
}

// A Region is a run of whole pages. Its methods are not safe for concurrent
// use. The zero Region is a closed one.
type Region struct {
	config  Config
	data    []byte // what the user sees
	whole   []byte // what the system gave: data, guards and alignment
	pooled  bool   // on pages of the reserved huge pool
	refused refusals
}

// refusals holds the reason for each thing that was asked for and not granted.
type refusals struct{ pool, transparent, bind, guard, lock error }

// Map returns a zeroed, usable region of at least size bytes.
func Map(size int, config Config) (*Region, error) {
	// This inlines, so a caller that keeps the Region by value makes no garbage.
	return new(Region).init(size, config, true)
}

// Reserve sets aside addresses for at least size bytes and no memory. Touching
// a page faults until it is committed. Pages of the reserved huge pool cannot
// be set aside so, and a reservation gets transparent ones at best.
func Reserve(size int, config Config) (*Region, error) {
	return new(Region).init(size, config, false)
}

func (r *Region) init(size int, config Config, commit bool) (*Region, error) {
	switch {
	case size <= 0 || size > maxSize:
		return nil, fmt.Errorf("mem: size %d is not from 1 to %d: %w", size, maxSize, ErrRange)
	case config.Pages < Ordinary || config.Pages > Huge:
		return nil, fmt.Errorf("mem: Config.Pages is %d: %w", config.Pages, ErrRange)
	case config.Bind && config.Node < 0:
		return nil, fmt.Errorf("mem: Config.Node is %d: %w", config.Node, ErrRange)
	}
	if config.Pages == Huge {
		size = roundUp(size, HugePageSize)
	}
	r.config = config
	if err := r.open(roundUp(size, pageSize), commit); err != nil {
		return nil, fmt.Errorf("mem: mapping %d bytes: %w: %w", size, err, ErrNoMemory)
	}
	if commit {
		if err := r.prepare(r.data); err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	return r, nil
}

// Bytes returns the whole region, or nil once it is closed.
func (r *Region) Bytes() []byte { return r.data }

// PageSize returns the unit in which the region is committed and released.
func (r *Region) PageSize() int {
	if r.pooled {
		return HugePageSize
	}
	return pageSize
}

// Commit makes n bytes from offset usable. Pages that were not read as zero.
// Here and below, offset and n are multiples of [Region.PageSize].
func (r *Region) Commit(offset, n int) error {
	pages, err := r.pages(offset, n)
	if len(pages) == 0 {
		return err
	}
	if err := r.commit(pages); err != nil {
		return fmt.Errorf("mem: committing %d bytes: %w: %w", n, err, ErrNoMemory)
	}
	return r.prepare(pages)
}

// prepare prefaults and locks newly committed pages, if the config asks.
func (r *Region) prepare(pages []byte) error {
	if r.config.Prefault {
		if err := prefault(pages); err != nil {
			return fmt.Errorf("mem: prefaulting %d bytes: %w: %w", len(pages), err, ErrNoMemory)
		}
	}
	if r.config.Lock {
		if err := r.lock(pages); err != nil {
			r.refused.lock = err
		}
	}
	return nil
}

// Prefault commits n bytes from offset and brings them in now, keeping their contents.
func (r *Region) Prefault(offset, n int) error {
	defer func(was bool) { r.config.Prefault = was }(r.config.Prefault)
	r.config.Prefault = true
	return r.Commit(offset, n)
}

// Release gives n bytes from offset back to the system and keeps their
// addresses. Touching them faults until they are committed again.
func (r *Region) Release(offset, n int) error {
	pages, err := r.pages(offset, n)
	if len(pages) == 0 {
		return err
	}
	if err := r.release(pages); err != nil {
		return fmt.Errorf("mem: releasing %d bytes: %w", n, err)
	}
	return nil
}

// Close unmaps the region. Closing it again does nothing.
func (r *Region) Close() error {
	if r.data == nil {
		return nil
	}
	whole := r.whole
	r.data, r.whole = nil, nil
	if err := unmap(whole); err != nil {
		return fmt.Errorf("mem: unmapping %d bytes: %w", len(whole), err)
	}
	return nil
}

func (r *Region) pages(offset, n int) ([]byte, error) {
	if r.data == nil {
		return nil, fmt.Errorf("mem: %w", ErrClosed)
	}
	if unit := r.PageSize(); offset < 0 || n < 0 || n > len(r.data)-offset || offset%unit != 0 || n%unit != 0 {
		return nil, fmt.Errorf("mem: %d bytes at offset %d are not whole %d-byte pages of a %d-byte region: %w",
			n, offset, unit, len(r.data), ErrRange)
	}
	return r.data[offset : offset+n], nil
}

// roundUp rounds n up to a multiple of unit, a power of two.
func roundUp(n, unit int) int { return (n + unit - 1) &^ (unit - 1) }

// touch writes to each page without changing it.
func touch(pages []byte) {
	for i := 0; i < len(pages); i += pageSize {
		store(&pages[i], pages[i])
	}
}

// store is a write that the compiler cannot drop.
//
//go:noinline
func store(p *byte, b byte) { *p = b }
