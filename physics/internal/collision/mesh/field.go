package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/heightfield"
)

// A block of a height field is two by two cells. Each cell has two triangles, in neighbouring lanes, whose
// corners are at these offsets from its first sample:
//
//	(0, 0), (0, 1), (1, 0) and (1, 0), (0, 1), (1, 1)
//
// The first answers for its convex edges and their ends. The second does so only for rims.

// FromField returns the surface of a height field. Cell (i, k) has the triangles 2·(k·(Columns − 1) + i) and the next.
func FromField(f *heightfield.Field) *Mesh {
	m := &Mesh{Bounds: f.Bounds, size: largest(f.Bounds.Max.Sub(f.Bounds.Min)), field: f}
	g := &m.grid
	g.cell = f.Cell
	for lane := range lanes.Width {
		for k := range g.column {
			i, j := sampleOf(lane, k)
			g.column[k][lane], g.row[k][lane] = float32(i), float32(j)
			if lane%2 == 0 {
				g.owns[k][lane] = edgeAndEnds(k)
			}
		}
		g.tag[lane] = tag(lane%4) + tag(lane/4*2)*tag(f.Columns-1) + isFace
	}
	return m
}

// Field returns the height field that the surface is, or is scaled from; nil for a mesh.
func (m *Mesh) Field() *heightfield.Field { return m.field }

// sampleOf returns the offset of a lane's corner from its block's first sample.
func sampleOf(lane, corner int) (i, k int32) {
	at := [2][3][2]int32{{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}}[lane%2][corner]
	return int32(lane/2%2) + at[0], int32(lane/4) + at[1]
}

func edgeAndEnds(edge int) tag { return (ownsEdge|ownsPeak)<<edge | ownsPeak<<((edge+1)%3) }

// grid is what all blocks of a field have in common.
type grid struct {
	column, row [3]lanes.Float      // of each corner
	owns        [3][lanes.Width]tag // what each edge adds to the tag if it is convex
	tag         [lanes.Width]tag
	cell        float32
}

// samples is what one block has of its own.
type samples struct {
	corner, beyond [3]lanes.Float // the heights of each corner, and of the neighbour's far corner at each edge
	column, row    float32
	first          tag // the number of its first triangle
}

func (m *Mesh) fieldBlock(index int32, b *block) {
	var w heightfield.Window
	i, k := m.field.FirstCell(heightfield.Tile(index))
	whole := m.field.Window(i, k, &w)
	s := samples{column: float32(i), row: float32(k), first: tag(2 * (k*(m.field.Columns-1) + i))}
	s.corner[0] = lanes.Float{w[1][1], w[1][2], w[1][2], w[1][3], w[2][1], w[2][2], w[2][2], w[2][3]}
	s.corner[1] = lanes.Float{w[2][1], w[2][1], w[2][2], w[2][2], w[3][1], w[3][1], w[3][2], w[3][2]}
	s.corner[2] = lanes.Float{w[1][2], w[2][2], w[1][3], w[2][3], w[2][2], w[3][2], w[2][3], w[3][3]}
	s.beyond[0] = lanes.Float{w[2][0], w[1][1], w[2][1], w[1][2], w[3][0], w[2][1], w[3][1], w[2][2]}
	s.beyond[1] = lanes.Float{w[2][2], w[3][1], w[2][3], w[3][2], w[3][2], w[4][1], w[3][3], w[4][2]}
	s.beyond[2] = lanes.Float{w[0][2], w[1][3], w[0][3], w[1][4], w[1][2], w[2][3], w[1][3], w[2][4]}
	if triangulate(&m.grid, &s, b); !whole {
		m.addRims(i, k, b)
	}
}

// addRims takes out of a block the cells that are missing, and gives their neighbours rims.
func (m *Mesh) addRims(i, k int32, b *block) {
	for first := 0; first < lanes.Width; first += 2 {
		x, z := i+int32(first/2%2), k+int32(first/4)
		if m.field.Material(x, z) == heightfield.Hole {
			b.tag[first], b.tag[first+1] = 0, 0
			continue
		}
		for _, side := range [4]struct {
			x, z       int32
			lane, edge int
		}{{x - 1, z, first, 0}, {x, z - 1, first, 2}, {x, z + 1, first + 1, 1}, {x + 1, z, first + 1, 2}} {
			if m.field.Material(side.x, side.z) == heightfield.Hole {
				b.bend[side.edge][side.lane] = rimBend
				b.tag[side.lane] |= edgeAndEnds(side.edge)
			}
		}
	}
}

// triangulate makes a block from samples. A triangle has the normal N = e₀×e₁. If the far corner of its
// neighbour at edge e lies d under its plane, that has the normal M = N + d·e×ŷ, and
//
//	bend = d·N.y·|e| / (|N|·|M| + N·M)
func triangulate(g *grid, s *samples, b *block) {
	if lanes.Asm {
		triangulateAsm(g, s, b)
	} else {
		triangulateGo(g, s, b)
	}
}

func triangulateGo(g *grid, s *samples, b *block) {
	for i := range lanes.Width {
		var c [3]geom.Vec3
		for k := range c {
			c[k] = geom.Vec3{X: float32((g.column[k][i] + s.column) * g.cell), Y: s.corner[k][i], Z: float32((g.row[k][i] + s.row) * g.cell)}
			b.corner[k].Set(i, c[k])
		}
		n := c[1].Sub(c[0]).Cross(c[2].Sub(c[0]))
		area := n.Len()
		b.normal.Set(i, geom.Vec3{X: n.X / area, Y: n.Y / area, Z: n.Z / area})
		b.tag[i] = g.tag[i] + s.first
		for k := range c {
			from, to := c[k], c[(k+1)%3]
			e, drop := to.Sub(from), (from.Y-c[(k+2)%3].Y)+(to.Y-s.beyond[k][i])
			next := geom.Vec3{X: n.X - float32(drop*e.Z), Y: n.Y, Z: n.Z + float32(drop*e.X)}
			if b.bend[k][i] = boundBend(drop*n.Y*e.Len(), float32(area*next.Len())+n.Dot(next)); b.bend[k][i] > 0 {
				b.tag[i] |= g.owns[k][i]
			}
		}
	}
}

// boundBend returns the bend sin/(1 + cos), given both times any one factor, as a block holds it.
func boundBend(sin, onePlusCos float32) float32 {
	bend := lanes.Max(lanes.Min(sin/lanes.Max(onePlusCos, tiny), rimBend), -rimBend)
	if lanes.Abs(bend) < flatBend {
		return 0
	}
	return bend
}

// allFieldEdges reports whether all the edges that leave a corner pass a test.
func (m *Mesh) allFieldEdges(block int32, lane, corner int, test func(edge geom.Vec3) bool) bool {
	f := m.field
	i, k := f.FirstCell(heightfield.Tile(block))
	di, dk := sampleOf(lane, corner)
	i, k = i+di, k+dk
	has := func(x, z int32) bool { return f.Material(i+x, k+z) != heightfield.Hole }
	edge := func(x, z int32) bool {
		return test(geom.Vec3{X: float32(x) * f.Cell, Y: f.Height(i+x, k+z) - f.Height(i, k), Z: float32(z) * f.Cell})
	}
	own, left, below, opposite := has(0, 0), has(-1, 0), has(0, -1), has(-1, -1)
	return (!own && !below || edge(1, 0)) && (!own && !left || edge(0, 1)) && (!left || edge(-1, 1)) &&
		(!left && !opposite || edge(-1, 0)) && (!opposite && !below || edge(0, -1)) && (!below || edge(1, -1))
}

// visitCells is Visit for a box over so few cells that reading them costs less than the tree. It reports whether it was one.
func (m *Mesh) visitCells(box *geom.Bounds, visit func(number int32, corners [3]geom.Vec3) bool) bool {
	const fewCells = 16
	f := m.field
	i0, k0, i1, k1 := f.CellsUnder(box)
	if (i1-i0+1)*(k1-k0+1) > fewCells || !box.Overlaps(m.Bounds) {
		return false
	}
	for k := k0; k <= k1; k++ {
		for i := i0; i <= i1; i++ {
			at := func(i, k int32) geom.Vec3 {
				return geom.Vec3{X: float32(float32(i) * f.Cell), Y: f.Height(i, k), Z: float32(float32(k) * f.Cell)}
			}
			a, b, c, d := at(i, k), at(i, k+1), at(i+1, k), at(i+1, k+1)
			if lo, hi := box.Min.Y, box.Max.Y; a.Y < lo && b.Y < lo && c.Y < lo && d.Y < lo || a.Y > hi && b.Y > hi && c.Y > hi && d.Y > hi || f.Material(i, k) == heightfield.Hole {
				continue
			}
			// The diagonal is where x + z is constant, give or take rounding.
			first, diagonal, slack := 2*(k*(f.Columns-1)+i), b.X+b.Z, float32(f.Cell/32)
			if box.Min.X+box.Min.Z <= diagonal+slack && !visit(first, [3]geom.Vec3{a, b, c}) ||
				box.Max.X+box.Max.Z >= diagonal-slack && !visit(first+1, [3]geom.Vec3{c, b, d}) {
				return true
			}
		}
	}
	return true
}
