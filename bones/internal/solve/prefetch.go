package solve

import "unsafe"

const (
	line = 64 // bytes in a cache line
	// linesPerBlock is how many lines are asked for after a kernel has done a block. At this rate a batch fetches
	// about its own size, and never more at once than a core can have on the way.
	linesPerBlock = 5
)

// Prefetcher brings memory into the cache a little at a time, between kernels. Gathers follow no pattern that the
// hardware could foresee, so without it a large crowd waits for memory most of the time.
type Prefetcher struct {
	spans       [160][]byte
	next, count int
}

// Clear forgets what has not been fetched.
func (p *Prefetcher) Clear() {
	clear(p.spans[:p.count])
	p.next, p.count = 0, 0
}

// Expect adds records to what p is to fetch, unless it has plenty.
func Expect[T any](p *Prefetcher, records []T) {
	if len(records) > 0 && p.count < len(p.spans) {
		p.spans[p.count] = unsafe.Slice((*byte)(unsafe.Pointer(&records[0])), len(records)*int(unsafe.Sizeof(records[0])))
		p.count++
	}
}

func (p *Prefetcher) fetch(blocks int) {
	if p.next < p.count {
		p.fetchLines(blocks * linesPerBlock)
	}
}

func (p *Prefetcher) fetchLines(budget int) {
	for budget > 0 && p.next < p.count {
		span := &p.spans[p.next]
		lines := min(budget, (len(*span)+line-1)/line)
		prefetchAsm(&(*span)[0], lines)
		if budget -= lines; lines*line < len(*span) {
			*span = (*span)[lines*line:]
		} else {
			p.next++
		}
	}
}
