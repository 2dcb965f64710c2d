package collider

import (
	"errors"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/heightfield"
	"github.com/slate/slate/physics/internal/collision/mesh"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/material"
)

// The kinds of shape, as snapshots number them.
const (
	wireSphere = iota
	wireCapsule
	wireBox
	wireHull
	wireMesh
	wireDetailedMesh // with two sides or materials
	wireHeightField
	wireTaperedCylinder
	wireTaperedCapsule
	wireScaled
	wireKinds
)

// hashed gives s the hash of its content.
func (s *Shape) hashed() *Shape {
	var w wire.Writer
	if f := s.Field(); f != nil && s.base == nil {
		w.U32(wireHeightField)
		s.appendMaterials(&w)
		w.F32(f.Cell)
		w.U64(f.Hash)
	} else {
		s.Append(&w)
	}
	s.hash = wire.Hash(0, w.Buf)
	return s
}

// Append writes the arguments from which a shape's constructor rebuilds it. A scaled surface names its base by hash.
func (s *Shape) Append(w *wire.Writer) {
	switch {
	case s.convex != nil:
		appendConvex(w, s.convex)
	case s.base != nil:
		w.U32(wireScaled)
		w.U64(s.base.hash)
		w.Vec3(s.scale)
	case s.Field() != nil:
		w.U32(wireHeightField)
		s.appendMaterials(w)
		s.Field().Append(w)
	case !s.twoSided && len(s.materials) == 0:
		w.U32(wireMesh)
		s.mesh.Append(w)
	default:
		w.U32(wireDetailedMesh)
		s.mesh.Append(w)
		w.Bool(s.twoSided)
		s.appendMaterials(w)
		each := s.mesh.Materials()
		w.U32(uint32(len(each)))
		w.Buf = append(append(w.Buf, each...), make([]byte, -len(each)&3)...)
	}
}

func appendConvex(w *wire.Writer, c *shape.Convex) {
	switch c.Kind {
	case shape.Sphere:
		w.U32(wireSphere)
		w.F32(c.Radius)
	case shape.Capsule:
		w.U32(wireCapsule)
		w.Vec3(c.Points[0])
		w.Vec3(c.Points[1])
		w.F32(c.Radius)
	case shape.Box:
		w.U32(wireBox)
		w.Vec3(c.Half)
	case shape.Revolved:
		kind, radii := uint32(wireTaperedCylinder), c.Profile.Disc
		if c.Profile.IsRound() {
			kind, radii = wireTaperedCapsule, c.Profile.Ball
		}
		w.U32(kind)
		w.Vec3(geom.Vec3{X: c.Profile.Ends[1].Y, Y: radii[0], Z: radii[1]})
	default:
		w.U32(wireHull)
		w.U32(uint32(len(c.Points)))
		for _, p := range c.Points {
			w.Vec3(p)
		}
	}
}

func (s *Shape) appendMaterials(w *wire.Writer) {
	w.U32(uint32(len(s.materials)))
	for i := range s.materials {
		wire.Put(w, func(r *material.Record) { *r = s.materials[i].Record() })
	}
}

func readMaterials(r *wire.Reader) (all []material.Material) {
	for _, stored := range wire.Records[material.Record](r) {
		all = append(all, stored.Material())
	}
	return all
}

// Read reads what Append wrote, with find, which may be nil, for the bases of scaled surfaces. If that fails it
// returns nil, and r has the error.
func Read(r *wire.Reader, find func(hash uint64) *Shape) *Shape { return read(r, false, find) }

func read(r *wire.Reader, built bool, find func(hash uint64) *Shape) *Shape {
	var s *Shape
	var err error
	switch kind := r.Below(wireKinds); kind {
	case wireSphere:
		s, err = NewSphere(r.Finite())
	case wireCapsule:
		s, err = NewCapsule(r.Vec3(), r.Vec3(), r.Finite())
	case wireBox:
		s, err = NewBox(r.Vec3())
	case wireTaperedCylinder:
		s, err = NewTaperedCylinder(r.Finite(), r.Finite(), r.Finite())
	case wireTaperedCapsule:
		s, err = NewTaperedCapsule(r.Finite(), r.Finite(), r.Finite())
	case wireHull:
		s, err = readHull(r, built)
	case wireMesh, wireDetailedMesh:
		s, err = readMesh(r, kind == wireDetailedMesh, built)
	case wireHeightField:
		materials := readMaterials(r)
		if f := heightfield.Read(r, len(materials)); f != nil {
			s, err = fieldShape(f, materials), checkMaterials("HeightField", materials)
		}
	case wireScaled:
		err = errors.New("a scaled shape comes before its base")
		if hash, scale := r.U64(), r.Vec3(); find != nil && find(hash) != nil {
			s, err = find(hash).Scaled(scale)
		}
	}
	if err != nil {
		r.Fail(err)
	}
	if r.Err != nil {
		return nil
	}
	return s
}

func readHull(r *wire.Reader, built bool) (*Shape, error) {
	points := make([]geom.Vec3, r.Below(shape.MaxVertices+1))
	for i := range points {
		points[i] = r.Vec3()
	}
	if !built {
		return NewHull(points)
	}
	if err := checkPoints("a hull's vertex", points); err != nil {
		return nil, err
	}
	c, err := shape.ReadBuilt(r, points)
	if err != nil {
		return nil, err
	}
	return hullShape(c)
}

func readMesh(r *wire.Reader, detailed, built bool) (*Shape, error) {
	var def MeshDef
	if def.Vertices, def.Triangles = mesh.ReadArguments(r); detailed {
		def.TwoSided, def.Materials = r.Bool(), readMaterials(r)
		def.TriangleMaterials = r.Bytes(r.Count(1))
		r.Bytes(-len(def.TriangleMaterials) & 3)
	}
	switch {
	case r.Err != nil:
		return nil, r.Err
	case built:
		return readBuiltMesh(r, &def)
	}
	return NewMeshFrom(&def)
}
