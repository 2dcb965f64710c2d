package snapshot

import (
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/state"
)

// sums adds up the hashes in the state's journal. The lowest bit of each is 1 for an item of the scenery, and is its place here.
type sums [2]uint64

// Hash returns a hash of what Save would write, without the tag and the shapes. It visits the items that were touched since the last call.
func (c *Codec) Hash(d *state.Data) uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	for s := range state.Sections {
		for id := range d.Journal.Of[s].Unhashed.All {
			c.rehash(d, s, id)
		}
	}
	c.item.Buf = c.item.Buf[:0]
	putHead(&c.item, d)
	return wire.Hash(c.sums[0]+c.sums[1], c.item.Buf)
}

// hashScenery returns a hash of the static bodies and their parts.
func (c *Codec) hashScenery(d *state.Data) uint64 {
	for _, s := range [...]state.Section{state.BodySection, state.PartSection} {
		changes, movable := &d.Journal.Of[s], d.Movable(s)
		for id := range changes.Unhashed.All {
			if !movable.Has(id) || changes.Hashes[id]&1 == 1 {
				c.rehash(d, s, id)
			}
		}
	}
	return c.sums[1]
}

func (c *Codec) rehash(d *state.Data, s state.Section, id int32) {
	changes := &d.Journal.Of[s]
	was, now := changes.Hashes[id], c.hashItem(d, s, id)
	c.sums[was&1] -= was
	c.sums[now&1] += now
	if changes.Hashes[id] = now; !d.IsActive(s, id) {
		changes.Unhashed.Remove(id)
	}
}

func (c *Codec) hashItem(d *state.Data, s state.Section, id int32) uint64 {
	if !d.Live(s).Has(id) {
		return 0
	}
	c.item.Buf = c.item.Buf[:0]
	sections[s].put(&c.item, d, id)
	hash := hashWords(uint64(s)<<32|uint64(id), c.item.Buf) &^ 1
	if !d.Movable(s).Has(id) {
		hash |= 1
	}
	return hash
}

// hashWords takes 16 bytes to a folded multiplication, as Wang Yi's wyhash does, and so is twice as fast as wire.Hash.
// The constants are the first bits of the fractions of √2 and √3, which no pair of a state's words is likely to equal.
func hashWords(seed uint64, data []byte) uint64 {
	fold := func(h, a, b uint64) uint64 {
		hi, lo := bits.Mul64(a^0x6a09e667f3bcc909, b^h^0xbb67ae8584caa73b)
		return hi ^ lo
	}
	h := fold(0, seed, uint64(len(data)))
	for ; len(data) >= 16; data = data[16:] {
		h = fold(h, binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:]))
	}
	for ; len(data) >= 4; data = data[4:] {
		h = fold(h, 0, uint64(binary.LittleEndian.Uint32(data)))
	}
	return fold(h, 0, 0)
}

// Verify returns an error if an item has changed since the last Hash without being touched in the journal.
// Its time grows with the size of the world.
func (c *Codec) Verify(d *state.Data) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for s := range state.Sections {
		changes := &d.Journal.Of[s]
		for id, hash := range changes.Hashes {
			if !changes.Unhashed.Has(int32(id)) && hash != c.hashItem(d, s, int32(id)) {
				return fmt.Errorf("%s %d has changed, and was not touched in the journal", sections[s].name(), id)
			}
		}
	}
	return nil
}
