package scenes

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// A terrain is a grid of heights, centred on the origin, with two triangles to a cell.
type terrain struct {
	cellsX, cellsZ int     // even
	cell           float32 // metres
	height         func(i, k int) float32
	// Cells are cut from their (-x, +z) corner to the opposite one, or from (-x, -z) if mirrored.
	mirrored bool
}

func (t terrain) vertex(i, k int) geom.Vec3 {
	return vec(float32(t.cell*float32(i-t.cellsX/2)), t.height(i, k), float32(t.cell*float32(k-t.cellsZ/2)))
}

func (t terrain) mesh() (vertices []geom.Vec3, triangles [][3]uint32) {
	row := uint32(t.cellsZ) + 1
	for i := range t.cellsX + 1 {
		for k := range t.cellsZ + 1 {
			if p := uint32(len(vertices)); i < t.cellsX && k < t.cellsZ {
				cut := [2][3]uint32{{p, p + 1, p + row}, {p + row, p + 1, p + row + 1}}
				if t.mirrored {
					cut = [2][3]uint32{{p, p + 1, p + row + 1}, {p + row + 1, p + row, p}}
				}
				triangles = append(triangles, cut[:]...)
			}
			vertices = append(vertices, t.vertex(i, k))
		}
	}
	return vertices, triangles
}

// sunk returns how far p is under the triangle above or below it; beyond the edge, under the edge.
func (t terrain) sunk(p geom.Vec3) float32 {
	cell := func(x float32, cells int) (index int, fraction float32) {
		x = min(max(x/t.cell+float32(cells/2), 0), float32(cells))
		index = min(max(int(x), 0), cells-1)
		return index, x - float32(index)
	}
	i, u := cell(p.X, t.cellsX)
	k, v := cell(p.Z, t.cellsZ)
	next := i + 1
	if t.mirrored {
		i, next, u = next, i, 1-u
	}
	corner := t.vertex(i, k)
	if u+v > 1 {
		corner, u, v = t.vertex(next, k+1), 1-v, 1-u
	}
	return corner.AddScaled(t.vertex(next, k).Sub(corner), u).AddScaled(t.vertex(i, k+1).Sub(corner), v).Y - p.Y
}

// above returns the point that is lift over the ground at x and z.
func (t terrain) above(x, lift, z float32) geom.Vec3 { return vec(x, t.sunk(vec(x, 0, z))+lift, z) }

// normal returns the ground's upward direction, averaged over a quarter of a cell about p.
func (t terrain) normal(p geom.Vec3) geom.Vec3 {
	across := func(step geom.Vec3) geom.Vec3 {
		a, b := p.AddScaled(step, t.cell), p.AddScaled(step, -t.cell)
		return t.above(a.X, 0, a.Z).Sub(t.above(b.X, 0, b.Z))
	}
	return across(vec(0, 0, 0.125)).Cross(across(vec(0.125, 0, 0))).Normalize()
}

// addField adds the ground as a height field. It must not be mirrored.
func (s *Sim) addField(t terrain, material *physics.Material) {
	field := physics.HeightField{Columns: t.cellsX + 1, Cell: t.cell}
	for n := range (t.cellsX + 1) * (t.cellsZ + 1) {
		field.Heights = append(field.Heights, t.height(n%field.Columns, n/field.Columns))
	}
	shape, err := physics.NewHeightField(field)
	s.OK(err)
	corner := t.vertex(0, 0)
	s.Add(physics.BodyDef{Kind: physics.Static, Pos: vec(corner.X, 0, corner.Z), Material: material}, &Geometry{Kind: Mesh, shape: shape})
	s.Sunk = t.sunk
}
