package sched

import "sync/atomic"

const (
	grainBits = 24
	// maxGrains is the most grains that a deque can count. A loop with more gets a coarser grain.
	maxGrains = 1<<grainBits - 1
)

// A deque is the run of grains that a worker has yet to start. Its owner takes from the front and
// the others from the back. It packs the first grain, the end, and the tag of the loop that they
// belong to. Under another tag it counts as full, so that nobody has to fill it when a loop begins.
type deque struct{ atomic.Uint64 }

// A span is the grains from first up to end, of the loop with a tag. No loop has tag 0.
type span struct {
	first, end uint32
	tag        uint16
}

func (s span) pack() uint64 {
	return uint64(s.first) | uint64(s.end)<<grainBits | uint64(s.tag)<<(2*grainBits)
}

// remaining returns what is left of full when the deque holds packed.
func remaining(packed uint64, full span) span {
	if uint16(packed>>(2*grainBits)) != full.tag {
		return full
	}
	return span{uint32(packed) & maxGrains, uint32(packed>>grainBits) & maxGrains, full.tag}
}

// takeFront takes an eighth of what is left: few batches however small the items, and the last ones small enough
// to even out the finish. Among more workers it takes less, since one deque may hold most of a loop's work.
func (d *deque) takeFront(full span, workers uint16) (lo, hi int) {
	parts := max(8, 2*uint32(workers))
	for {
		packed := d.Load()
		s := remaining(packed, full)
		cut := s.first + (s.end-s.first+parts-1)/parts
		if cut == s.first || d.CompareAndSwap(packed, span{cut, s.end, s.tag}.pack()) {
			return int(s.first), int(cut)
		}
	}
}

// takeBack takes up to a quarter, since each steal moves a cache line.
func (d *deque) takeBack(full span, workers uint16) (lo, hi int) {
	parts := 2 * uint32(workers)
	for {
		packed := d.Load()
		s := remaining(packed, full)
		cut := s.end - (s.end-s.first+parts-1)/parts
		if cut == s.end || d.CompareAndSwap(packed, span{s.first, cut, s.tag}.pack()) {
			return int(cut), int(s.end)
		}
	}
}
