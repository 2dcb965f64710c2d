package wire

import (
	"encoding/binary"
	"runtime"
	"slices"
	"unsafe"
)

// A record is a struct made only of 32-bit fields. On the wire it is those words in order.

// inPlace is true where memory is little-endian and may be read at any alignment.
var inPlace = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" || runtime.GOARCH == "wasm"

func words[T any](records []T) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(records[0]))/4)
}

// Put appends the record that fill sets, every field of it. Floats go as they are, so must not be NaNs.
func Put[T any](w *Writer, fill func(*T)) {
	if !inPlace {
		records := make([]T, 1)
		fill(&records[0])
		for _, word := range words(records) {
			w.U32(word)
		}
		return
	}
	at, size := len(w.Buf), int(unsafe.Sizeof(*new(T)))
	w.Buf = slices.Grow(w.Buf, size)[:at+size]
	fill((*T)(unsafe.Pointer(&w.Buf[at])))
}

// Records reads a count and that many records, which may share the reader's bytes.
func Records[T any](r *Reader) []T {
	size := int(unsafe.Sizeof(*new(T)))
	n := r.Count(size)
	data := r.Bytes(n * size)
	if n == 0 {
		return nil
	}
	if inPlace {
		return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), n)
	}
	records := make([]T, n)
	for i := range words(records) {
		words(records)[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return records
}

// View returns the record at the start of data, whose bytes it may share.
func View[T any](data []byte) *T {
	data = data[:SizeOf[T]()]
	if inPlace {
		return (*T)(unsafe.Pointer(&data[0]))
	}
	records := make([]T, 1)
	for i := range words(records) {
		words(records)[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return &records[0]
}

// SizeOf returns the bytes in a record.
func SizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// AllFinite reports whether no word of some records' bytes, taken as a float, is a NaN or an infinity.
// Integers below 2³⁰ pass.
func AllFinite(data []byte) bool {
	// Adding one to an exponent of all ones carries into the sign.
	const exponents, ones, signs = 0x7f8000007f800000, 0x0080000000800000, 0x8000000080000000
	var carries uint64
	for ; len(data) >= 32; data = data[32:] {
		carries |= (binary.LittleEndian.Uint64(data)&exponents + ones) | (binary.LittleEndian.Uint64(data[8:])&exponents + ones) |
			(binary.LittleEndian.Uint64(data[16:])&exponents + ones) | (binary.LittleEndian.Uint64(data[24:])&exponents + ones)
	}
	for ; len(data) >= 4; data = data[4:] {
		carries |= uint64(binary.LittleEndian.Uint32(data))&exponents + ones
	}
	return carries&signs == 0
}
