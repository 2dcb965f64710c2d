package replica

import (
	"math"
	"math/bits"
)

// bitWriter appends bits to buf, the lowest of each byte first.
type bitWriter struct {
	buf  []byte
	free int // of the last byte's bits
}

// bits appends the lowest n of v.
func (w *bitWriter) bits(v uint64, n int) {
	for n > 0 {
		if w.free == 0 {
			w.buf, w.free = append(w.buf, 0), 8
		}
		take := min(n, w.free)
		w.buf[len(w.buf)-1] |= byte(v&(1<<take-1)) << (8 - w.free)
		v, n, w.free = v>>take, n-take, w.free-take
	}
}

// bit appends a bit, and returns it.
func (w *bitWriter) bit(set bool) bool {
	var v uint64
	if set {
		v = 1
	}
	w.bits(v, 1)
	return set
}

// rewind takes back all that was written since w was mark.
func (w *bitWriter) rewind(mark bitWriter) {
	if w.buf, w.free = w.buf[:len(mark.buf)], mark.free; w.free > 0 {
		w.buf[len(w.buf)-1] &= 0xff >> w.free
	}
}

// count appends a number much as Elias's gamma code does: a one for each of its bits, a zero, and all its bits but the highest.
func (w *bitWriter) count(v uint64) {
	n := bits.Len64(v)
	w.bits(math.MaxUint64, n)
	w.bit(false)
	w.bits(v, n-1)
}

// zigzag maps 0, −1, 1, −2 and so on to 0, 1, 2, 3.
func zigzag(v int64) uint64   { return uint64(v<<1 ^ v>>63) }
func unzigzag(v uint64) int64 { return int64(v>>1) ^ -int64(v&1) }

// wide is the width from which a vector's takes five more bits.
const wide = 15

// vector appends the width of the widest component, and all three with that.
func (w *bitWriter) vector(v vector) {
	n := bits.Len64(zigzag(v[0]) | zigzag(v[1]) | zigzag(v[2]))
	if w.bits(uint64(min(n, wide)), 4); n >= wide {
		w.bits(uint64(n-wide), 5)
	}
	for _, x := range v {
		w.bits(zigzag(x), n)
	}
}

// bitReader reads what a bitWriter wrote. Beyond the end it gives zeros.
type bitReader struct {
	buf []byte
	at  int // in bits
}

func (r *bitReader) bits(n int) (v uint64) {
	for got := 0; got < n; {
		take := min(n-got, 8-r.at%8)
		if r.at/8 < len(r.buf) {
			v |= uint64(r.buf[r.at/8]>>(r.at%8)) & (1<<take - 1) << got
		}
		got, r.at = got+take, r.at+take
	}
	return v
}

func (r *bitReader) bit() bool { return r.bits(1) == 1 }

func (r *bitReader) count() uint64 {
	n := 0
	for r.bit() && n < 64 {
		n++
	}
	if n == 0 {
		return 0
	}
	return 1<<(n-1) | r.bits(n-1)
}

func (r *bitReader) vector() vector {
	n := int(r.bits(4))
	if n == wide {
		n += int(r.bits(5))
	}
	return vector{unzigzag(r.bits(n)), unzigzag(r.bits(n)), unzigzag(r.bits(n))}
}

// isAtEnd reports whether the last byte, and no more, has been begun.
func (r *bitReader) isAtEnd() bool { return (r.at+7)/8 == len(r.buf) }
