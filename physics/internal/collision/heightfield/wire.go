package heightfield

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/slate/slate/internal/wire"
)

// Append writes the field: its columns, rows and cell, then each row's heights and, unless all
// its cells are of the first material, a byte for each.
func (f *Field) Append(w *wire.Writer) {
	w.I32(f.Columns)
	w.I32(f.Rows)
	w.F32(f.Cell)
	for k := range f.rows {
		f.appendRow(w, k)
	}
}

func (f *Field) appendRow(w *wire.Writer, k int) {
	r, plain := &f.rows[k], true
	at := len(w.Buf)
	w.Buf = slices.Grow(w.Buf, 4*len(r.heights))[:at+4*len(r.heights)]
	for i, h := range r.heights { // none is a NaN
		binary.LittleEndian.PutUint32(w.Buf[at+4*i:], math.Float32bits(h))
	}
	for _, b := range r.codes {
		plain = plain && b == 0
	}
	if w.Bool(!plain); plain {
		return
	}
	for i := range f.Columns - 1 {
		w.Buf = append(w.Buf, f.Material(i, int32(k)))
	}
	w.Buf = append(w.Buf, make([]byte, -(f.Columns-1)&3)...)
}

func (f *Field) hashRow(buffer *wire.Writer, k int) uint64 {
	buffer.Buf = buffer.Buf[:0]
	f.appendRow(buffer, k)
	return wire.Hash(uint64(k), buffer.Buf)
}

// Read builds the field that Append wrote, checking it as New does. On failure it returns nil and leaves the error in r.
func Read(r *wire.Reader, materials int) *Field {
	columns := r.Below(MaxSide + 1)
	rows, cell := r.Count(4*columns+4), r.Finite()
	all := Region{Columns: columns, Heights: make([]float32, columns*rows)}
	for k := 0; k < rows && r.Err == nil && columns > 1; k++ {
		heights := all.Heights[k*columns:]
		for i, data := 0, r.Bytes(4*columns); r.Err == nil && len(data) >= 4; i, data = i+1, data[4:] {
			heights[i] = math.Float32frombits(binary.LittleEndian.Uint32(data))
		}
		if k == rows-1 {
			r.Below(1)
		} else if r.Bool() {
			if all.Holes == nil {
				all.Holes, all.Materials = make([]bool, (columns-1)*(rows-1)), make([]uint8, (columns-1)*(rows-1))
			}
			codes := r.Bytes((columns + 2) &^ 3)
			for i, code := range codes[:min(columns-1, len(codes))] {
				if all.Holes[k*(columns-1)+i] = code == Hole; code != Hole {
					all.Materials[k*(columns-1)+i] = code
				}
			}
		}
	}
	if r.Err != nil {
		return nil
	}
	f, err := build(&all, cell, materials, slices.Clip)
	if err != nil {
		r.Fail(err)
	}
	return f
}
