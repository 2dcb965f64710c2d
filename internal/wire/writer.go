// Package wire is the byte-level form of snapshots: little-endian values, a
// versioned and checksummed envelope, and the hash that names content.
package wire

import (
	"encoding/binary"
	"math"

	"github.com/slate/slate/geom"
)

// Writer appends values to Buf.
type Writer struct{ Buf []byte }

// U32 appends v.
func (w *Writer) U32(v uint32) { w.Buf = binary.LittleEndian.AppendUint32(w.Buf, v) }

// I32 appends v.
func (w *Writer) I32(v int32) { w.U32(uint32(v)) }

// U64 appends v.
func (w *Writer) U64(v uint64) { w.Buf = binary.LittleEndian.AppendUint64(w.Buf, v) }

// Bool appends v as a 32-bit 0 or 1.
func (w *Writer) Bool(v bool) {
	var word uint32
	if v {
		word = 1
	}
	w.U32(word)
}

// canonicalNaN stands for every NaN, since sign and payload vary by machine.
const canonicalNaN = 0x7fc00000

// F32 appends v, with any NaN made canonical.
func (w *Writer) F32(v float32) {
	bits := math.Float32bits(v)
	if v != v {
		bits = canonicalNaN
	}
	w.U32(bits)
}

// Vec3 appends x, y and z.
func (w *Writer) Vec3(v geom.Vec3) { w.F32(v.X); w.F32(v.Y); w.F32(v.Z) }

// Quat appends x, y, z and w.
func (w *Writer) Quat(q geom.Quat) { w.F32(q.X); w.F32(q.Y); w.F32(q.Z); w.F32(q.W) }

// Transform appends the position, then the rotation.
func (w *Writer) Transform(t geom.Transform) { w.Vec3(t.Pos); w.Quat(t.Rot) }

// String appends the length of s, then its bytes.
func (w *Writer) String(s string) {
	w.U32(uint32(len(s)))
	w.Buf = append(w.Buf, s...)
}
