package collider

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/heightfield"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/material"
)

// maxMeshMaterials is how many a byte can number.
const maxMeshMaterials = 256

// MeshDef is physics.MeshDef.
type MeshDef struct {
	Vertices          []geom.Vec3
	Triangles         [][3]uint32
	TwoSided          bool
	Materials         []material.Material
	TriangleMaterials []uint8
}

func (d *MeshDef) sides() int {
	if d.TwoSided {
		return 2
	}
	return 1
}

func (d *MeshDef) checkMaterials() error {
	switch n := len(d.TriangleMaterials); {
	case len(d.Materials) > maxMeshMaterials:
		return fmt.Errorf("physics: MeshDef has %d Materials, over %d: %w", len(d.Materials), maxMeshMaterials, check.ErrLimit)
	case n != 0 && n != len(d.Triangles):
		return fmt.Errorf("physics: MeshDef has %d TriangleMaterials for %d Triangles: %w", n, len(d.Triangles), check.ErrInvalid)
	}
	for i, m := range d.TriangleMaterials {
		if int(m) >= len(d.Materials) {
			return fmt.Errorf("physics: MeshDef.TriangleMaterials[%d] is %d, of %d Materials: %w", i, m, len(d.Materials), check.ErrInvalid)
		}
	}
	return checkMaterials("MeshDef", d.Materials)
}

func checkMaterials(owner string, all []material.Material) error {
	for i := range all {
		if err := all[i].Check(); err != nil {
			return fmt.Errorf("%w (in %s.Materials[%d])", err, owner, i)
		}
	}
	return nil
}

// NewMesh checks its arguments and builds what physics.NewMesh documents.
func NewMesh(vertices []geom.Vec3, triangles [][3]uint32) (*Shape, error) {
	return NewMeshFrom(&MeshDef{Vertices: vertices, Triangles: triangles})
}

// NewMeshFrom checks its argument and builds what physics.NewMeshFrom documents.
func NewMeshFrom(def *MeshDef) (*Shape, error) {
	if err := def.checkMaterials(); err != nil {
		return nil, err
	}
	build := mesh.New
	if def.TwoSided {
		build = mesh.NewTwoSided
	}
	m, err := build(def.Vertices, def.Triangles)
	kind := check.ErrInvalid
	switch {
	case err == nil:
		return meshShape(m, def), nil
	case errors.Is(err, mesh.ErrNotFinite):
		return nil, checkPoints("a mesh's vertex", def.Vertices)
	case errors.Is(err, mesh.ErrTooLarge):
		kind = check.ErrLimit
	}
	return nil, fmt.Errorf("physics: a mesh: %v: %w", err, kind)
}

func meshShape(m *mesh.Mesh, def *MeshDef) *Shape {
	d := &detail{twoSided: def.TwoSided, materials: slices.Clone(def.Materials)}
	m.SetMaterials(slices.Clone(def.TriangleMaterials))
	return (&Shape{mesh: m, detail: d}).hashed()
}

// NewHeightField checks its arguments and builds what physics.NewHeightField documents.
func NewHeightField(all *heightfield.Region, cell float32, materials []material.Material) (*Shape, error) {
	if err := checkMaterials("HeightField", materials); err != nil {
		return nil, err
	}
	f, err := heightfield.New(all, cell, len(materials))
	if err != nil {
		return nil, err
	}
	return fieldShape(f, slices.Clone(materials)), nil
}

func fieldShape(f *heightfield.Field, materials []material.Material) *Shape {
	return (&Shape{mesh: mesh.FromField(f), detail: &detail{materials: materials}}).hashed()
}

// Field returns the height field that the shape is, or is scaled from, or nil.
func (s *Shape) Field() *heightfield.Field {
	if s.mesh == nil {
		return nil
	}
	return s.mesh.Field()
}

// Edit returns a height field with a region replaced, and a box around all that has changed.
func (s *Shape) Edit(region *heightfield.Region) (edited *Shape, changed geom.Bounds, err error) {
	was := s.Field()
	if was == nil {
		return nil, changed, fmt.Errorf("physics: the shape is not a height field: %w", check.ErrInvalid)
	}
	f, err := was.Edit(region)
	if err != nil {
		return nil, changed, err
	}
	edited, changed = fieldShape(f, s.materials), was.Around(region).Union(f.Around(region))
	if s.base == nil {
		return edited, changed, nil
	}
	a, b := changed.Min.Mul(s.scale), changed.Max.Mul(s.scale)
	edited, err = edited.Scaled(s.scale)
	return edited, geom.Bounds{Min: a.Min(b), Max: a.Max(b)}, err
}

// IsTwoSided reports whether the shape is a mesh whose triangles face both ways.
func (s *Shape) IsTwoSided() bool { return s.detail != nil && s.twoSided }

// Materials returns those of a surface's triangles, if they have their own.
func (s *Shape) Materials() []material.Material {
	if s.detail == nil {
		return nil
	}
	return s.materials
}

// MaterialAt returns the place among Materials of a triangle's, or zero.
func (s *Shape) MaterialAt(triangle int32) int {
	if len(s.Materials()) < 2 {
		return 0
	}
	return int(s.mesh.Material(triangle))
}
