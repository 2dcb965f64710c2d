package arena

import (
	"log/slog"
	"time"

	"github.com/slate/slate/mem"
)

// minSpill is the size of the smallest spill chunk in bytes.
const minSpill = 64 << 10

// A spill is a chunk in use and the segment that was full when it was taken.
type spill struct {
	chunk chunk
	under segment
}

// spill moves on to a chunk of at least size bytes. Each is as large as all
// that is in use, so that a frame needs few, unless so much cannot be had.
func (a *Arena) spill(size int) error {
	size = roundUp(size, line)
	c := a.spare
	if len(c.memory) >= size {
		a.spare = chunk{}
	} else {
		var err error
		size = max(size, minSpill)
		ample := max(size, min(roundUp(a.Used(), line), maxBlock))
		if c, err = a.newChunk(ample); err != nil && ample > size {
			c, err = a.newChunk(size)
		}
		if err != nil {
			return err
		}
		a.usage.chunks++
	}
	if a.spills == nil {
		a.spills = a.firstSpills[:0]
	}
	a.spills = append(a.spills, spill{c, a.segment})
	a.spilled = true
	a.enter(c.memory, a.below+a.pos)
	return nil
}

func (a *Arena) newChunk(size int) (chunk, error) {
	if a.config.Source != nil {
		if c, err := sourceChunk(a.config.Source, size); err == nil {
			return c, nil
		}
	}
	return mapChunk(size, mem.Config{Bind: a.config.Memory.Bind, Node: a.config.Memory.Node})
}

// unspill leaves the newest chunk. The largest mapped one is kept, or a loop
// that marks and rewinds at the capacity would make two system calls a turn.
func (a *Arena) unspill() {
	a.lower(0)
	last := len(a.spills) - 1
	c := a.spills[last].chunk
	a.segment = a.spills[last].under
	a.spills[last] = spill{}
	a.spills = a.spills[:last]
	if c.source == nil && len(c.memory) > len(a.spare.memory) {
		c, a.spare = a.spare, c
	}
	c.free()
}

func (a *Arena) dropSpills() {
	for len(a.spills) > 0 {
		a.unspill()
	}
	a.spare.free()
	a.spare, a.spilled = chunk{}, false
}

// warnEvery is the least time between two warnings.
const warnEvery = 10 * time.Second

// A warner reports overflow at a bounded rate.
type warner struct {
	logger *slog.Logger
	last   time.Time
}

func (w *warner) warn(s Stats) {
	if !w.last.IsZero() && time.Since(w.last) < warnEvery {
		return
	}
	w.last = time.Now()
	logger := w.logger
	if logger == nil {
		logger = slog.Default()
	}
	logger.Warn("arena: scratch memory overflowed; raise its size to the recommended bytes",
		"capacity", s.Capacity, "peak", s.Peak, "overflows", s.Overflows, "recommended", s.Recommended())
}
