package physics

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/collider"
	"github.com/slate/slate/physics/internal/collision/heightfield"
	"github.com/slate/slate/physics/internal/state"
)

// NewMesh returns a surface of triangles, for static and kinematic bodies. Each
// faces the side from which its corners run counter-clockwise, and stops nothing
// that comes from behind. Triangles without area are dropped, and the others keep
// their numbers. There may be up to 16,777,216.
func NewMesh(vertices []geom.Vec3, triangles [][3]uint32) (*Shape, error) {
	return newShape(collider.NewMesh(vertices, triangles))
}

// MeshDef describes a mesh with more than NewMesh takes.
type MeshDef struct {
	_ struct{}

	Vertices  []geom.Vec3
	Triangles [][3]uint32
	// TwoSided makes every triangle solid from behind too. It doubles the memory and halves the limit on triangles.
	TwoSided bool

	// Materials, of which there may be up to 256, replace the part's own. TriangleMaterials has the
	// place among them of each triangle's, or is empty if all have the first.
	Materials         []Material
	TriangleMaterials []uint8
}

// NewMeshFrom is NewMesh for a MeshDef.
func NewMeshFrom(def MeshDef) (*Shape, error) {
	return newShape(collider.NewMeshFrom(&collider.MeshDef{
		Vertices: def.Vertices, Triangles: def.Triangles, TwoSided: def.TwoSided,
		Materials: innerMaterials(def.Materials), TriangleMaterials: def.TriangleMaterials,
	}))
}

// HeightField describes terrain on a square grid.
//
// Sample (i, k) is Heights[k*Columns+i], at (i*Cell, height, k*Cell). Cell (i, k) lies between it and sample (i+1, k+1),
// and is number k*(Columns-1)+i. Cell n has the triangles 2n and 2n+1, which face up, and share the diagonal from
// sample (i+1, k) to (i, k+1).
type HeightField struct {
	_ struct{}

	Heights []float32
	Columns int
	Cell    float32 // the distance between samples, at least 1 mm

	// Holes is empty, or says for each cell whether it has no triangles.
	Holes []bool

	// Materials, of which there may be up to 31, replace the part's own. CellMaterials has the
	// place among them of each cell's, or is empty if all have the first.
	Materials     []Material
	CellMaterials []uint8
}

// NewHeightField returns terrain for static and kinematic bodies. It behaves as a mesh of the same triangles, in under five bytes
// a sample. It may have 16,777,216 cells, and 65,537 samples a side. Fields that repeat each other's border samples have no seam.
func NewHeightField(def HeightField) (*Shape, error) {
	all := heightfield.Region{Columns: def.Columns, Heights: def.Heights, Holes: def.Holes, Materials: def.CellMaterials}
	return newShape(collider.NewHeightField(&all, def.Cell, innerMaterials(def.Materials)))
}

// HeightRegion is a rectangle of a height field's samples, with the cells between them. Its slices are laid out as those of a
// HeightField of its size, and an empty one leaves what is there. A hole that is closed with no CellMaterials gets the first material.
type HeightRegion struct {
	_ struct{}

	Column, Row   int // of its first sample
	Columns, Rows int

	Heights       []float32
	Holes         []bool
	CellMaterials []uint8
}

// EditHeightField gives a part a height field that differs from its own in a region, and returns that. The two share the rows
// outside the region, and other parts keep the old one. It wakes only the bodies that are near the region, and lifts
// those with a part whose centre it would bury.
func (w *World) EditHeightField(b Body, part int, region HeightRegion) (*Shape, error) {
	id, err := w.lockPart(b, part)
	if err != nil {
		return nil, err
	}
	defer w.mu.Unlock()
	edited, changed, err := w.data.ShapeOf(&w.data.Parts.All[id]).Edit(&heightfield.Region{
		Column: region.Column, Row: region.Row, Columns: region.Columns, Rows: region.Rows,
		Heights: region.Heights, Holes: region.Holes, Materials: region.CellMaterials,
	})
	if err == nil {
		w.data.ReshapeTerrain(id, edited, changed)
	}
	return newShape(edited, err)
}

func innerMaterials(all []Material) (inner []state.Material) {
	for i := range all {
		inner = append(inner, all[i].inner())
	}
	return inner
}
