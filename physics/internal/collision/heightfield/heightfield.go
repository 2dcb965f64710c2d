// Package heightfield owns grids of heights: their samples, holes and materials, and a tree of boxes over them
// that takes almost no memory. Package mesh makes their triangles. A field is immutable, and an edit gives a
// new one that shares the rows that it leaves alone.
package heightfield

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
)

// Limits of a field.
const (
	MaxSide      = 1<<16 + 1 // samples
	MaxCells     = 1 << 24
	MaxMaterials = 31  // with the code of a hole they fit five bits, and a sample five bytes
	MaxExtent    = 1e5 // metres from the origin, along each axis
	MinCell      = 1e-3
)

// Hole is the material of a cell that has no triangles.
const Hole = 0xff

// Field is a grid of samples. Sample (i, k) is at (i·Cell, height, k·Cell), and is the lowest corner of cell (i, k).
type Field struct {
	Columns, Rows int32 // of samples
	Cell          float32
	Bounds        geom.Bounds
	Hash          uint64 // the sum of its rows' hashes, so that an edit reads only what it changes

	materials int
	codeBits  int32 // of a cell: its material, or all ones for a hole
	rows      []row
	tree
}

// row is a row of samples, and the cells that begin there.
type row struct {
	heights []float32
	codes   []uint8 // packed, with a spare byte; nil if all are zero
	holes   bool
}

// Region is a rectangle of samples, and the cells between them. Its slices go row by row, and may be empty.
type Region struct {
	Column, Row, Columns, Rows int
	Heights                    []float32
	Holes                      []bool
	Materials                  []uint8
}

// New builds a field from copies of all its heights, with some number of materials.
func New(all *Region, cell float32, materials int) (*Field, error) {
	return build(all, cell, materials, slices.Clone)
}

// build keeps the heights that keep gives it, once they are checked.
func build(all *Region, cell float32, materials int, keep func([]float32) []float32) (*Field, error) {
	switch {
	case all.Columns < 2 || len(all.Heights) < 2*all.Columns || len(all.Heights)%all.Columns != 0:
		return nil, fmt.Errorf("physics: HeightField has %d Heights and %d Columns, not two or more whole rows of two or more: %w", len(all.Heights), all.Columns, check.ErrInvalid)
	case materials > MaxMaterials:
		return nil, fmt.Errorf("physics: HeightField has %d Materials, over %d: %w", materials, MaxMaterials, check.ErrLimit)
	}
	all.Rows = len(all.Heights) / all.Columns
	side := max(all.Columns, all.Rows)
	if side > MaxSide || (all.Columns-1)*(all.Rows-1) > MaxCells {
		return nil, fmt.Errorf("physics: HeightField has %d by %d samples, over %d a side or %d cells: %w", all.Columns, all.Rows, MaxSide, MaxCells, check.ErrLimit)
	}
	f := &Field{Columns: int32(all.Columns), Rows: int32(all.Rows), Cell: cell, materials: max(materials, 1)}
	if err := cmp.Or(check.Range("HeightField.Cell", cell, MinCell, MaxExtent/float32(side-1)), f.check("HeightField", all)); err != nil {
		return nil, err
	}
	f.codeBits, f.rows = int32(bits.Len(uint(f.materials))), make([]row, f.Rows)
	heights, codes := keep(all.Heights), []uint8(nil)
	if len(all.Holes)+len(all.Materials) > 0 {
		codes = make([]uint8, (all.Rows-1)*f.codeBytes())
	}
	var buffer wire.Writer
	for k := range f.rows {
		r := &f.rows[k]
		if r.heights = heights[k*all.Columns:][:all.Columns]; len(codes) > 0 {
			r.codes, codes = codes[:f.codeBytes()], codes[f.codeBytes():]
			f.setCodes(r, all, k)
		}
		f.Hash += f.hashRow(&buffer, k)
	}
	f.plant()
	return f, nil
}

// Edit returns a field with a region replaced. The region's empty slices leave what was there.
func (f *Field) Edit(region *Region) (*Field, error) {
	if err := f.check("HeightRegion", region); err != nil {
		return nil, err
	}
	g := *f
	g.rows = slices.Clone(f.rows)
	var buffer wire.Writer
	for k := range region.Rows {
		r := &g.rows[region.Row+k]
		if len(region.Heights) > 0 {
			r.heights = slices.Clone(r.heights)
			copy(r.heights[region.Column:], region.Heights[k*region.Columns:][:region.Columns])
		}
		if k < region.Rows-1 && len(region.Holes)+len(region.Materials) > 0 {
			old := r.codes
			r.codes = make([]uint8, f.codeBytes())
			copy(r.codes, old)
			g.setCodes(r, region, k)
		}
		g.Hash += g.hashRow(&buffer, region.Row+k) - f.hashRow(&buffer, region.Row+k)
	}
	g.refit(region)
	return &g, nil
}

func (f *Field) check(name string, r *Region) error {
	if min(r.Column, r.Row) < 0 || min(r.Columns, r.Rows) < 1 || r.Columns > int(f.Columns)-r.Column || r.Rows > int(f.Rows)-r.Row {
		return fmt.Errorf("physics: %s has %d by %d samples from (%d, %d), in a field of %d by %d: %w",
			name, r.Columns, r.Rows, r.Column, r.Row, f.Columns, f.Rows, check.ErrInvalid)
	}
	count := func(field string, got, want int) error {
		if got == 0 || got == want {
			return nil
		}
		return fmt.Errorf("physics: %s.%s has %d entries, not %d: %w", name, field, got, want, check.ErrInvalid)
	}
	cells := (r.Columns - 1) * (r.Rows - 1)
	if err := cmp.Or(count("Heights", len(r.Heights), r.Columns*r.Rows), count("Holes", len(r.Holes), cells), count("CellMaterials", len(r.Materials), cells)); err != nil {
		return err
	}
	for i, h := range r.Heights {
		if !(h >= -MaxExtent && h <= MaxExtent) {
			return check.Range(fmt.Sprintf("%s.Heights[%d]", name, i), h, -MaxExtent, MaxExtent)
		}
	}
	for i, m := range r.Materials {
		if int(m) >= f.materials {
			return check.Count(fmt.Sprintf("%s.CellMaterials[%d]", name, i), int(m), f.materials-1)
		}
	}
	return nil
}

func (f *Field) codeBytes() int { return int((f.Columns-1)*f.codeBits)/8 + 2 }

// setCodes copies row k of a region's cells. A hole that is filled without a material gets the first.
func (f *Field) setCodes(r *row, from *Region, k int) {
	hole := uint16(1)<<f.codeBits - 1
	for i := range from.Columns - 1 {
		at, cell := int32(from.Column+i)*f.codeBits, k*(from.Columns-1)+i
		word := uint16(r.codes[at/8]) | uint16(r.codes[at/8+1])<<8
		code := word >> (at % 8) & hole
		open := code == hole
		if len(from.Holes) > 0 {
			open = from.Holes[cell]
		}
		switch {
		case open:
			code, r.holes = hole, true
		case len(from.Materials) > 0:
			code = uint16(from.Materials[cell])
		case code == hole:
			code = 0
		}
		word = word&^(hole<<(at%8)) | code<<(at%8)
		r.codes[at/8], r.codes[at/8+1] = uint8(word), uint8(word>>8)
	}
}

// HasMaterials reports whether the cells can differ in material.
func (f *Field) HasMaterials() bool { return f.materials > 1 }

// Height returns the height of a sample.
func (f *Field) Height(i, k int32) float32 { return f.rows[k].heights[i] }

// Material returns the material of a cell, which is Hole outside the field too.
func (f *Field) Material(i, k int32) uint8 {
	if uint32(i) >= uint32(f.Columns-1) || uint32(k) >= uint32(f.Rows-1) {
		return Hole
	}
	codes := f.rows[k].codes
	if codes == nil {
		return 0
	}
	at, hole := i*f.codeBits, uint16(1)<<f.codeBits-1
	if code := (uint16(codes[at/8]) | uint16(codes[at/8+1])<<8) >> (at % 8) & hole; code != hole {
		return uint8(code)
	}
	return Hole
}

// Window is the samples of a block of two by two cells, and one more all round, row by row.
type Window [5][5]float32

// Window fills in the samples about the block that begins at a cell. Those beyond the field repeat its border.
// It reports whether all sixteen cells between them are sure to have triangles.
func (f *Field) Window(i, k int32, w *Window) (whole bool) {
	if i > 0 && k > 0 && i+3 < f.Columns && k+3 < f.Rows {
		rows := (*[len(w)]row)(f.rows[k-1:])
		for r := range w {
			w[r] = [len(w)]float32(rows[r].heights[i-1:])
		}
		return !rows[0].holes && !rows[1].holes && !rows[2].holes && !rows[3].holes
	}
	for r := range w {
		for c := range w {
			w[r][c] = f.Height(min(max(i+int32(c)-1, 0), f.Columns-1), min(max(k+int32(r)-1, 0), f.Rows-1))
		}
	}
	return false
}
