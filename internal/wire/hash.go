package wire

import (
	"encoding/binary"
	"math/bits"
)

// Hash returns a 64-bit hash of data; pass an earlier result as the seed to continue it.
// It is not cryptographic. Snapshots name shapes and rigs by it, so it can never change.
func Hash(seed uint64, data []byte) uint64 {
	h := mix(seed, uint64(len(data)))
	for ; len(data) >= 8; data = data[8:] {
		h = mix(h, binary.LittleEndian.Uint64(data))
	}
	var tail [8]byte
	copy(tail[:], data)
	return mix(mix(h, binary.LittleEndian.Uint64(tail[:])), 0)
}

// mix folds the two halves of a product with an odd constant, 2⁶⁴ over the golden ratio.
func mix(h, word uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64((h+golden)^word, golden)
	return hi ^ lo
}
