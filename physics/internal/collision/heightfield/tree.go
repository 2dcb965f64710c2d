package heightfield

import (
	"math/bits"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// The tree is implicit. A tile of level 0 is a block of two by two cells, and one of each level above
// is four by two or two by four of those below, in turn. Only the tiles above level 0 keep their range of heights.

// Tile is a level, above a place in it. That of a block is a small number.
type Tile int32

const levelShift = 26

// IsBlock reports whether a tile is of level 0.
func (t Tile) IsBlock() bool { return t>>levelShift == 0 }

type tree struct {
	levels   []level
	rowShift uint8 // of a tile's row, within its place
}

type level struct {
	columns, rows  int32
	shiftX, shiftZ uint8 // a tile is two to these powers in cells
	spans          [][]span
}

// span is a range of heights.
type span struct{ lo, hi float32 }

func (s span) with(t span) span { return span{min(t.lo, s.lo), max(t.hi, s.hi)} }

// plant builds the tree.
func (f *Field) plant() {
	for x, z := uint8(1), uint8(1); ; {
		l := level{columns: (f.Columns-2)>>x + 1, rows: (f.Rows-2)>>z + 1, shiftX: x, shiftZ: z}
		if len(f.levels) > 0 {
			all := make([]span, l.columns*l.rows)
			l.spans = slices.Collect(slices.Chunk(all, int(l.columns)))
		}
		if f.levels = append(f.levels, l); l.spans != nil && l.columns*l.rows == 1 {
			break
		}
		x, z = x+1+uint8(len(f.levels)&1), z+2-uint8(len(f.levels)&1)
	}
	f.rowShift = uint8(bits.Len32(uint32(f.levels[0].columns - 1)))
	f.fit(0, 0, f.Columns-2, f.Rows-2, false)
}

// refit gives a copy of a field its own tree, after an edit.
func (f *Field) refit(r *Region) {
	f.levels = slices.Clone(f.levels)
	f.fit(max(int32(r.Column)-1, 0), max(int32(r.Row)-1, 0), min(int32(r.Column+r.Columns)-1, f.Columns-2), min(int32(r.Row+r.Rows)-1, f.Rows-2), true)
}

// fit works out the spans over the cells from (i0, k0) to (i1, k1).
func (f *Field) fit(i0, k0, i1, k1 int32, shared bool) {
	for n := 1; n < len(f.levels); n++ {
		l := &f.levels[n]
		if shared {
			l.spans = slices.Clone(l.spans)
		}
		for k := k0 >> l.shiftZ; k <= k1>>l.shiftZ; k++ {
			if shared {
				l.spans[k] = slices.Clone(l.spans[k])
			}
			for i := i0 >> l.shiftX; i <= i1>>l.shiftX; i++ {
				l.spans[k][i] = f.measure(n, i, k)
			}
		}
	}
	all := f.levels[len(f.levels)-1].spans[0][0]
	f.Bounds = geom.Bounds{Min: geom.Vec3{Y: all.lo}, Max: geom.Vec3{X: float32(f.Columns-1) * f.Cell, Y: all.hi, Z: float32(f.Rows-1) * f.Cell}}
}

// measure returns the span of a tile, from the samples or from the level below.
func (f *Field) measure(n int, i, k int32) span {
	s, l := span{MaxExtent, -MaxExtent}, &f.levels[n]
	if n <= 1 {
		for _, r := range f.rows[k<<l.shiftZ : min((k+1)<<l.shiftZ+1, f.Rows)] {
			for _, h := range r.heights[i<<l.shiftX : min((i+1)<<l.shiftX+1, f.Columns)] {
				s = s.with(span{h, h})
			}
		}
		return s
	}
	under := f.under(n, i, k)
	for _, r := range f.levels[n-1].spans[under.k0:under.k1] {
		for _, t := range r[under.i0:under.i1] {
			s = s.with(t)
		}
	}
	return s
}

// tiles is a rectangle of tiles, without its ends.
type tiles struct{ i0, k0, i1, k1 int32 }

// under returns the tiles that make up one of level n.
func (f *Field) under(n int, i, k int32) tiles {
	l, below := &f.levels[n], &f.levels[n-1]
	x, z := l.shiftX-below.shiftX, l.shiftZ-below.shiftZ
	return tiles{i << x, k << z, min((i+1)<<x, below.columns), min((k+1)<<z, below.rows)}
}

// FirstCell returns the cell at which a block begins.
func (f *Field) FirstCell(block Tile) (i, k int32) {
	return 2 * (int32(block) & (1<<f.rowShift - 1)), 2 * (int32(block) >> f.rowShift)
}

// CellsUnder returns the first and the last cell under or over a box, or else the nearest.
func (f *Field) CellsUnder(box *geom.Bounds) (i0, k0, i1, k1 int32) {
	// A cell is found by division and placed by multiplication, which may round another way.
	const slack = 1.0 / 32
	perCell, lastI, lastK := 1/f.Cell, float32(f.Columns-2), float32(f.Rows-2)
	cell := func(x, pad, last float32) int32 { return int32(lanes.Min(lanes.Max(float32(x*perCell)+pad, 0), last)) }
	return cell(box.Min.X, -slack, lastI), cell(box.Min.Z, -slack, lastK), cell(box.Max.X, slack, lastI), cell(box.Max.Z, slack, lastK)
}

// Root fills a node with the smallest tiles that cover all of the field under or over a box. They are its items.
func (f *Field) Root(box *geom.Bounds, node *bvh.Node) {
	i0, k0, i1, k1 := f.CellsUnder(box)
	for n := 0; ; n++ {
		l := &f.levels[n]
		if r := (tiles{i0 >> l.shiftX, k0 >> l.shiftZ, i1>>l.shiftX + 1, k1>>l.shiftZ + 1}); (r.i1-r.i0)*(r.k1-r.k0) <= bvh.Width {
			f.fill(n, r, node)
			return
		}
	}
}

// Open fills a node with the tiles that make up one that is not a block.
func (f *Field) Open(t Tile, node *bvh.Node) {
	n, place := int(t>>levelShift), int32(t)&(1<<levelShift-1)
	f.fill(n-1, f.under(n, place&(1<<f.rowShift-1), place>>f.rowShift), node)
}

func (f *Field) fill(n int, r tiles, node *bvh.Node) {
	l, lane := &f.levels[n], 0
	for k := r.k0; k < r.k1; k++ {
		near, far := k<<l.shiftZ, min((k+1)<<l.shiftZ, f.Rows-1)
		z0, z1 := float32(near)*f.Cell, float32(far)*f.Cell
		first, second, last := f.rows[near].heights, f.rows[near+1].heights, f.rows[far].heights
		for i := r.i0; i < r.i1; i, lane = i+1, lane+1 {
			left, right := i<<l.shiftX, min((i+1)<<l.shiftX, f.Columns-1)
			var s span
			if n > 0 {
				s = l.spans[k][i]
			} else {
				s = threeOf(first, left, right).with(threeOf(second, left, right)).with(threeOf(last, left, right))
			}
			at := lane % bvh.Width
			node.Min.X[at], node.Min.Y[at], node.Min.Z[at] = float32(left)*f.Cell, s.lo, z0
			node.Max.X[at], node.Max.Y[at], node.Max.Z[at] = float32(right)*f.Cell, s.hi, z1
			node.Child[at] = bvh.ItemRef(int32(n)<<levelShift | k<<f.rowShift | i)
		}
	}
	node.Count = int32(lane)
}

// threeOf returns the span of the samples from left to right, which are two or three.
func threeOf(heights []float32, left, right int32) span {
	a, b, c := heights[left], heights[left+1], heights[right]
	return span{min(a, b, c), max(a, b, c)}
}

// Around returns a box around the cells that have a corner in a region.
func (f *Field) Around(r *Region) geom.Bounds {
	i0, k0, i1, k1 := max(r.Column-1, 0), max(r.Row-1, 0), min(r.Column+r.Columns, int(f.Columns)-1), min(r.Row+r.Rows, int(f.Rows)-1)
	s := span{MaxExtent, -MaxExtent}
	for _, row := range f.rows[k0 : k1+1] {
		s = s.with(span{slices.Min(row.heights[i0 : i1+1]), slices.Max(row.heights[i0 : i1+1])})
	}
	return geom.Bounds{Min: geom.Vec3{X: float32(i0) * f.Cell, Y: s.lo, Z: float32(k0) * f.Cell}, Max: geom.Vec3{X: float32(i1) * f.Cell, Y: s.hi, Z: float32(k1) * f.Cell}}
}
