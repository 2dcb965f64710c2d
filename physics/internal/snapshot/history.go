package snapshot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/state"
)

// history is an undo log. Each frame holds the head as it was when the frame was recorded, and each item that was touched
// between then and the next frame, as it was before that. To go back, each item takes its earliest entry from that frame on.
type history struct {
	frames []frame // the oldest first; those between the length and the capacity keep their memory
	most   int

	keep    func(state.Section, int32) // bound once, since a closure allocates
	dropped func(*collider.Shape)
}

type frame struct {
	tick, derivations uint64            // the caller's number for it; the journal's count
	log               []byte            // in the world's store: the head, then a section and an item for each entry
	dropped           []*collider.Shape // those that the world forgot meanwhile
}

// SetHistory makes the history keep so many frames, and drops the oldest beyond that.
func (c *Codec) SetHistory(d *state.Data, frames int) {
	h := &c.history
	if h.keep == nil {
		h.keep = func(s state.Section, id int32) { c.keep(d, s, id) }
		h.dropped = func(s *collider.Shape) { f := h.newest(); f.dropped = append(f.dropped, s) }
	}
	old := h.frames
	if frames == 0 {
		c.forgetFrames(d)
	}
	first := max(len(old)-frames, 0)
	for _, f := range slices.Concat(old[:first], old[len(old):cap(old)]) {
		arena.Release(d.Store, f.log)
	}
	h.frames, h.most = append(make([]frame, 0, frames), old[first:]...), frames
}

func (h *history) newest() *frame { return &h.frames[len(h.frames)-1] }

// forgetFrames empties the history.
func (c *Codec) forgetFrames(d *state.Data) {
	c.history.truncate(0)
	d.Journal.Keep, d.Shapes.Dropped = nil, nil
}

func (h *history) truncate(n int) {
	for i := range h.frames[n:] {
		h.frames[n+i].empty()
	}
	h.frames = h.frames[:n]
}

func (f *frame) empty() {
	clear(f.dropped)
	f.log, f.dropped = f.log[:0], f.dropped[:0]
}

// write appends to a frame's log.
func (f *frame) write(d *state.Data, data []byte) (err error) {
	if size := len(f.log) + len(data); size > cap(f.log) {
		err = d.InFirstHalf(func() (err error) {
			f.log, err = arena.Grow(d.Store, "history", f.log, size)
			return err
		})
	}
	if err == nil {
		f.log = append(f.log, data...)
	}
	return err
}

// keep logs an item that is about to change. Without room for it, no frame can be reached any more.
func (c *Codec) keep(d *state.Data, s state.Section, id int32) {
	c.item.Buf = c.item.Buf[:0]
	c.item.U32(uint32(s))
	putItem(&c.item, d, s, id)
	if c.history.newest().write(d, c.item.Buf) != nil {
		c.forgetFrames(d)
	}
}

// Record makes the present state the newest frame. A tick that is that of the newest replaces it.
func (c *Codec) Record(d *state.Data, tick uint64) error {
	h := &c.history
	switch {
	case h.most == 0:
		return fmt.Errorf("physics: the world keeps no history; call SetHistory first: %w", check.ErrInvalid)
	case len(h.frames) == 0:
	case tick < h.newest().tick:
		return fmt.Errorf("physics: tick %d is before the newest in the history, %d: %w", tick, h.newest().tick, check.ErrInvalid)
	case tick == h.newest().tick:
		c.mergeNewest(d)
	case len(h.frames) == h.most:
		oldest := h.frames[0]
		oldest.empty()
		h.frames[copy(h.frames, h.frames[1:])] = oldest
		h.frames = h.frames[:h.most-1]
	}
	if c.beginFrame(d, tick); len(h.frames) == 0 {
		return check.NoMemory("the history, which is now empty", arena.ErrLimit)
	}
	return nil
}

// mergeNewest leaves the entries of the newest frame to the one before it.
func (c *Codec) mergeNewest(d *state.Data) {
	h := &c.history
	n := len(h.frames) - 1
	if n > 0 {
		from, to := &h.frames[n], &h.frames[n-1]
		if to.dropped = append(to.dropped, from.dropped...); to.write(d, from.open(new(head)).Buf) != nil {
			n = 0
		}
	}
	h.truncate(n)
}

// open reads a frame's head, and returns a reader of its entries.
func (f *frame) open(h *head) wire.Reader {
	r := wire.Reader{Buf: f.log}
	h.read(&r)
	return r
}

func (c *Codec) beginFrame(d *state.Data, tick uint64) {
	h := &c.history
	h.frames = h.frames[:len(h.frames)+1]
	h.newest().tick, h.newest().derivations = tick, d.Journal.Derivations
	c.item.Buf = c.item.Buf[:0]
	if putHead(&c.item, d); h.newest().write(d, c.item.Buf) != nil {
		c.forgetFrames(d)
		return
	}
	d.Journal.Keep, d.Shapes.Dropped = h.keep, h.dropped
	d.Journal.ForgetKept()
	d.TouchActive()
}

// RewindTo makes the state that of a frame, and drops the later ones.
func (c *Codec) RewindTo(d *state.Data, tick uint64) error {
	h := &c.history
	at, ok := slices.BinarySearchFunc(h.frames, tick, func(f frame, tick uint64) int { return cmp.Compare(f.tick, tick) })
	switch {
	case len(h.frames) == 0:
		return fmt.Errorf("physics: the history is empty: %w", check.ErrInvalid)
	case !ok:
		return fmt.Errorf("physics: tick %d is not in the history, which has from %d to %d: %w", tick, h.frames[0].tick, h.newest().tick, check.ErrInvalid)
	}
	m := &c.image
	defer m.reset()
	m.world, m.scope, m.derived = d, listed, h.frames[at].derivations == d.Journal.Derivations
	m.gather(h.frames[at:])
	if err := m.admitOwn(); err != nil {
		return err
	}
	d.Journal.Keep, d.Shapes.Dropped = nil, nil
	m.apply()
	h.truncate(at)
	c.beginFrame(d, tick)
	return nil
}

// gather fills the image with the head of the first of some frames, and the earliest entry of each item.
func (m *image) gather(frames []frame) {
	journal := &m.world.Journal
	journal.ForgetKept()
	for i := range frames {
		var h head
		r := frames[i].open(&h)
		if i == 0 {
			m.head = h
		}
		for len(r.Buf) > 0 {
			s, it := r.U32(), readItem(&r)
			if seen := &journal.Of[s].Kept; !seen.Has(it.id) {
				seen.Add(it.id)
				m.items[s] = append(m.items[s], it)
			}
		}
		for _, s := range frames[i].dropped {
			m.include(s)
		}
	}
	for _, items := range m.items {
		slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.id, b.id) })
	}
}
