package gltf

import (
	"encoding/binary"

	"github.com/slate/slate/geom"
)

// The modes of a primitive that have area. Those below are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// A Primitive is the surface of one part of a mesh.
type Primitive struct {
	Vertices    []geom.Vec3
	Triangles   [][3]uint32 // none for points and lines
	DoubleSided bool
}

// A MeshReader decodes meshes. Faults go to the file.
type MeshReader struct {
	r         *accessorReader
	materials []Value
	vertices  map[int][]geom.Vec3 // by accessor, which many primitives may share
	meshopt   Value               // the entry of extensionsRequired, if it is there
}

// NewMeshReader returns a reader that opens other files only through f.ReadLink.
func (f *File) NewMeshReader() *MeshReader {
	m := &MeshReader{r: newAccessorReader(f), materials: f.Root().Field("materials").List(), vertices: map[int][]geom.Vec3{}}
	m.r.meshes = true
	for _, v := range f.Root().Field("extensionsRequired").Items() {
		if name := v.Text(); name == "EXT_meshopt_compression" || name == "KHR_meshopt_compression" {
			m.meshopt = v
		}
	}
	return m
}

// Floats returns the accessor that ref names, width numbers to an element, or nil after a fault.
func (m *MeshReader) Floats(ref Value, width int) []float32 {
	if m.meshopt != (Value{}) {
		m.meshopt.Failf("is %s, which is not read; export without it, as by gltfpack without -c or -cc", m.meshopt.Text())
		return nil
	}
	return m.r.floats(ref, width)
}

// Primitive reads an entry of a mesh's primitives.
func (m *MeshReader) Primitive(v Value) (p Primitive) {
	position, mode := v.Field("attributes").Field("POSITION"), v.Field("mode").Int(modeTriangles)
	if mode < 0 || mode > modeFan {
		v.Field("mode").Failf("is %d, not a mode", mode)
	}
	if mode < modeTriangles || !position.Exists() {
		return p
	}
	index, ok := position.Index(len(m.r.accessors), "accessors")
	if !ok {
		return p
	}
	if draco := v.Extension("KHR_draco_mesh_compression"); draco.Exists() && !m.r.accessors[index].Field("bufferView").Exists() {
		draco.Failf("is Draco compression, which is not read; export without it: in Blender, untick Data > Compression")
	}
	if m.vertices[index] == nil {
		for x := m.Floats(position, 3); len(x) > 0; x = x[3:] {
			m.vertices[index] = append(m.vertices[index], geom.Vec3{X: x[0], Y: x[1], Z: x[2]})
		}
	}
	p.Vertices = m.vertices[index]
	p.Triangles = assemble(m.indices(v.Field("indices"), len(p.Vertices)), mode)
	if material := v.Field("material"); material.Exists() {
		i, ok := material.Index(len(m.materials), "materials")
		p.DoubleSided = ok && m.materials[i].Field("doubleSided").Bool()
	}
	return p
}

// indices returns the corners of a primitive, which without an accessor are its vertices in order.
func (m *MeshReader) indices(ref Value, vertices int) []uint32 {
	if !ref.Exists() {
		corners := make([]uint32, vertices)
		for i := range corners {
			corners[i] = uint32(i)
		}
		return corners
	}
	index, ok := ref.Index(len(m.r.accessors), "accessors")
	if !ok {
		return nil
	}
	v := m.r.accessors[index]
	component, count := v.Field("componentType"), v.Field("count").Int(0)
	switch kind := component.Int(0); {
	case kind != typeUint8 && kind != typeUint16 && kind != typeUint32:
		component.Failf("is %d, not an unsigned type for indices", kind)
	case v.Field("sparse").Exists():
		v.Failf("holds sparse indices, which are not read")
	}
	if count < 1 {
		return nil
	}
	data := m.r.elements(v, component, count, 1)
	if data == nil || m.r.f.err != nil {
		return nil
	}
	corners, size := make([]uint32, count), len(data)/count
	for i := range corners {
		var word [4]byte
		copy(word[:], data[i*size:][:size])
		if corners[i] = binary.LittleEndian.Uint32(word[:]); corners[i] >= uint32(vertices) {
			v.Failf("holds %d, out of range for %d vertices", corners[i], vertices)
			return nil
		}
	}
	return corners
}

// assemble makes triangles of corners, all facing the same way.
func assemble(c []uint32, mode int) (triangles [][3]uint32) {
	for i := 0; i+2 < len(c); i++ {
		switch mode {
		case modeTriangles:
			triangles = append(triangles, [3]uint32(c[i:]))
			i += 2
		case modeStrip:
			triangles = append(triangles, [3]uint32{c[i], c[i+1+i%2], c[i+2-i%2]})
		case modeFan:
			triangles = append(triangles, [3]uint32{c[i+1], c[i+2], c[0]})
		}
	}
	return triangles
}
