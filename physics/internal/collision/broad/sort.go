package broad

import "github.com/slate/slate/arena"

func (p Pair) key() uint64 { return uint64(p.A)<<32 | uint64(p.B) }

// sortPairs orders pairs by A, then B: a few by insertion, and more by a radix
// sort over the bytes in which they differ.
func sortPairs(scratch *arena.Arena, pairs []Pair) {
	if len(pairs) <= 32 {
		for i, p := range pairs {
			for ; i > 0 && pairs[i-1].key() > p.key(); i-- {
				pairs[i] = pairs[i-1]
			}
			pairs[i] = p
		}
		return
	}
	var differ uint64
	for _, p := range pairs {
		differ |= p.key() ^ pairs[0].key()
	}
	defer scratch.Rewind(scratch.Mark())
	from, to := pairs, arena.MakeRaw[Pair](scratch, len(pairs))
	for shift := uint(0); shift < 64; shift += 8 {
		if uint8(differ>>shift) == 0 {
			continue
		}
		var next [256]int32
		for _, p := range from {
			next[uint8(p.key()>>shift)]++
		}
		var sum int32
		for digit, n := range &next {
			next[digit], sum = sum, sum+n
		}
		for _, p := range from {
			digit := uint8(p.key() >> shift)
			to[next[digit]] = p
			next[digit]++
		}
		from, to = to, from
	}
	copy(pairs, from)
}
