package collider

import (
	"fmt"

	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// A marshalled shape has its scale, what Append writes of it unscaled and, for a mesh or a hull, what was costly to build.
const magic, version = "SLSH", 1

// Marshal appends a shape to dst.
func (s *Shape) Marshal(dst []byte) []byte {
	w := wire.Writer{Buf: dst}
	start := w.Begin(magic, version)
	if w.Vec3(s.Scale()); s.Base() != nil {
		s = s.base
	}
	switch s.Append(&w); {
	case s.mesh != nil && s.Field() == nil:
		s.mesh.AppendBuilt(&w)
	case s.convex != nil && s.convex.Kind == shape.Hull:
		s.convex.AppendBuilt(&w)
	}
	w.Seal(start)
	return w.Buf
}

// Unmarshal checks and loads what Marshal wrote.
func Unmarshal(data []byte) (*Shape, error) {
	r, _, err := wire.Open(data, magic, version)
	var s *Shape
	if err == nil {
		scale := r.Vec3()
		if s = read(&r, true, nil); r.End() == nil {
			s, r.Err = s.Scaled(scale)
		}
		err = r.Err
	}
	if err != nil {
		return nil, fmt.Errorf("physics: the bytes are not a shape: %v: %w", err, check.ErrInvalid)
	}
	return s, nil
}

func readBuiltMesh(r *wire.Reader, def *MeshDef) (*Shape, error) {
	if err := def.checkMaterials(); err != nil {
		return nil, err
	}
	if m := mesh.ReadBuilt(r, def.Vertices, def.Triangles, def.sides()); m != nil {
		return meshShape(m, def), nil
	}
	return nil, r.Err
}
