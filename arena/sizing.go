package arena

import (
	"time"

	"github.com/slate/slate/mem"
)

const (
	// firstSize is where an arena that sizes itself starts, in bytes.
	firstSize = 32 << 10
	// Use must stay low for both shrinkFrames frames and shrinkTime. Frames alone
	// would not do: a thousand small worlds may step between two large steps.
	shrinkFrames = 512
	shrinkTime   = 10 * time.Second
)

// Estimate returns a first size in bytes for the scratch of a physics world in
// which so many bodies are awake at once. It covers the densest of the benchmark
// scenes; a loose pile needs a fraction. Measure, then use [Stats.Recommended].
func Estimate(activeBodies int) int {
	const base, perBody = 128 << 10, 4 << 10
	return base + perBody*min(max(activeBodies, 0), (maxBlock-base)/perBody)
}

// Stats are the figures of an arena, or the sums over several. Sizes are in bytes.
type Stats struct {
	_ struct{}

	Capacity  int // what fits without spilling
	Used      int // now, spills included
	Last      int // the most in use in the last finished frame
	Peak      int // the most ever in use
	Overflows int // finished frames that spilled
	Chunks    int // spill chunks ever taken
}

// Recommended returns a size to configure: the peak plus 20%, in whole 4 KiB pages.
func (s Stats) Recommended() int { return roundUp(s.Peak+(s.Peak+4)/5, 4<<10) }

// Add returns the sums of s and t.
func (s Stats) Add(t Stats) Stats {
	return Stats{
		Capacity: s.Capacity + t.Capacity, Used: s.Used + t.Used, Last: s.Last + t.Last,
		Peak: s.Peak + t.Peak, Overflows: s.Overflows + t.Overflows, Chunks: s.Chunks + t.Chunks,
	}
}

// Used returns the bytes in use, with padding, holes and spills.
func (a *Arena) Used() int { return int(a.below + a.pos) }

// Stats returns the arena's figures.
func (a *Arena) Stats() Stats {
	u := &a.usage
	return Stats{
		Capacity: len(a.primary), Used: a.Used(), Last: u.last,
		Peak: max(u.peak, int(a.high), a.Used()), Overflows: u.overflows, Chunks: u.chunks,
	}
}

// usage is the history of an arena.
type usage struct {
	frames            uint
	last, peak        int
	overflows, chunks int
	recent            int       // the peak since this stretch began
	since             time.Time // when a self-sizing arena began it
}

func (u *usage) endFrame(high int) {
	u.frames++
	u.last, u.peak, u.recent = high, max(u.peak, high), max(u.recent, high)
}

// fit grows an empty self-sizing arena past its recent peak, or shrinks it if
// that has long been under a third of it. Room for half as much again keeps a
// growing scene from moving often.
func (a *Arena) fit() {
	u := &a.usage
	want := min(max(u.recent+u.recent/2, firstSize), maxBlock)
	if a.config.Memory.Pages == mem.Huge {
		want = roundUp(want, mem.HugePageSize) // as the region will be
	}
	if u.since.IsZero() {
		u.since = time.Now()
	}
	grow := u.recent > len(a.primary)-line // padding differs between a chunk and primary
	if !grow && time.Since(u.since) < shrinkTime {
		return
	}
	if grow || 2*want < len(a.primary) {
		// On failure all spills, and the next reset tries again. The frame that outgrew the arena
		// is late anyway, so it also takes the page faults that the next one would.
		if a.resize(want) == nil {
			_ = a.region.Prefault(0, min(roundUp(u.recent, a.region.PageSize()), len(a.primary)))
		}
	}
	u.recent, u.since = 0, time.Now()
}
