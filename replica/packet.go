package replica

import (
	"encoding/binary"
	"hash/crc32"
	"math"
)

// A packet is its tick as a varint; then, as bits, a one before each entry, a zero, and whether it is complete; and a checksum.

// format changes with the meaning of a packet.
const format = 1

const checksumSize = 4

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// seed returns the start of every checksum, so that a packet of another format or Config fails it.
func (c *Config) seed() uint32 {
	words := []byte{format}
	for _, step := range []float32{c.Tick, c.Pos, c.Rot, c.Vel, c.AngVel} {
		words = binary.LittleEndian.AppendUint32(words, math.Float32bits(step))
	}
	return crc32.Checksum(words, castagnoli)
}

// reference names the baseline of an entry: the one at a place in the packet so many ticks earlier. With no age, there is none.
type reference struct {
	age   uint64
	place int
}

// write appends a reference as its difference from that of the entry before, which it mostly follows in one packet.
// Without a baseline, the body's ID follows.
func (ref reference) write(w *bitWriter, last reference, id uint64) {
	if w.bit(ref.age != last.age) {
		w.count(ref.age)
	}
	if ref.age == 0 {
		w.count(id >> 32)
		w.count(id & math.MaxUint32)
	} else {
		w.count(zigzag(int64(ref.place - last.place - 1)))
	}
}

func readReference(r *bitReader, last reference) (ref reference, id uint64) {
	if ref.age = last.age; r.bit() {
		ref.age = r.count()
	}
	if ref.age == 0 {
		return ref, r.count()<<32 | r.count()
	}
	ref.place = last.place + 1 + int(unzigzag(r.count()))
	return ref, 0
}
