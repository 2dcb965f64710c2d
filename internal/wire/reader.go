package wire

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/slate/slate/geom"
)

// Reader takes values from the front of Buf. After its first failure it keeps that
// error and gives zeros, so that callers check Err once, or before they use an index.
type Reader struct {
	Buf []byte
	Err error
}

// Fail records err, unless an earlier failure is recorded.
func (r *Reader) Fail(err error) {
	if r.Err == nil {
		r.Err, r.Buf = err, nil
	}
}

// Bytes returns the next n bytes without copying them, or nil after a failure.
func (r *Reader) Bytes(n int) []byte {
	if n < 0 || n > len(r.Buf) {
		r.Fail(errShort)
		return nil
	}
	b := r.Buf[:n:n]
	r.Buf = r.Buf[n:]
	return b
}

// U32 reads a 32-bit word.
func (r *Reader) U32() uint32 {
	if b := r.Bytes(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// I32 reads a signed 32-bit word.
func (r *Reader) I32() int32 { return int32(r.U32()) }

// U64 reads a 64-bit word.
func (r *Reader) U64() uint64 { return uint64(r.U32()) | uint64(r.U32())<<32 }

// Bool reads a word that must be 0 or 1.
func (r *Reader) Bool() bool { return r.Below(2) == 1 }

// Below reads a word that must be less than limit.
func (r *Reader) Below(limit int) int {
	v := r.U32()
	if int64(v) >= int64(limit) {
		r.Fail(fmt.Errorf("value %d is not below %d", v, limit))
		return 0
	}
	return int(v)
}

// Count reads a number of items of at least size bytes each, which must fit in what is left.
func (r *Reader) Count(size int) int {
	n := r.U32()
	if int64(n)*int64(size) > int64(len(r.Buf)) {
		r.Fail(errShort)
		return 0
	}
	return int(n)
}

// F32 reads any float.
func (r *Reader) F32() float32 { return math.Float32frombits(r.U32()) }

// Finite reads a float that must be finite.
func (r *Reader) Finite() float32 {
	v := r.F32()
	if v-v != 0 {
		r.Fail(ErrNotFinite)
		return 0
	}
	return v
}

// Vec3 reads three finite floats.
func (r *Reader) Vec3() geom.Vec3 { return geom.Vec3{X: r.Finite(), Y: r.Finite(), Z: r.Finite()} }

// Quat reads four finite floats.
func (r *Reader) Quat() geom.Quat {
	return geom.Quat{X: r.Finite(), Y: r.Finite(), Z: r.Finite(), W: r.Finite()}
}

// Transform reads a finite position and rotation.
func (r *Reader) Transform() geom.Transform { return geom.Transform{Pos: r.Vec3(), Rot: r.Quat()} }

// Text reads what Writer.String wrote.
func (r *Reader) Text() string { return string(r.Bytes(r.Count(1))) }

// End returns the first failure, or an error if bytes are left.
func (r *Reader) End() error {
	if len(r.Buf) > 0 {
		r.Fail(fmt.Errorf("%d bytes follow the end of the data", len(r.Buf)))
	}
	return r.Err
}
