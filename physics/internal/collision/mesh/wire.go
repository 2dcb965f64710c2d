package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/wire"
)

// Append writes the mesh: a count of vertices, each as three floats, then a count
// of triangles, each as three indices. A dropped triangle is three zeros.
func (m *Mesh) Append(w *wire.Writer) {
	w.U32(uint32(len(m.vertices)))
	for _, v := range m.vertices {
		w.Vec3(v)
	}
	w.U32(uint32(m.given))
	start := len(w.Buf)
	w.Buf = append(w.Buf, make([]byte, 12*m.given)...)
	for b := range m.blocks {
		for lane, f := range m.faces[m.firsts[b]:m.firsts[b+1]] {
			at := wire.Writer{Buf: w.Buf[:start+12*int(m.blocks[b].tag[lane].number())]}
			for _, v := range f.corners {
				at.U32(v)
			}
		}
	}
}

// Read builds the mesh that Append wrote, checking it as New does. On failure it
// returns nil and leaves the error in r.
func Read(r *wire.Reader) *Mesh {
	vertices := make([]geom.Vec3, r.Count(12))
	for i := range vertices {
		vertices[i] = r.Vec3()
	}
	triangles := make([][3]uint32, r.Count(12))
	for i := range triangles {
		triangles[i] = [3]uint32{r.U32(), r.U32(), r.U32()}
	}
	if r.Err != nil {
		return nil
	}
	m, err := New(vertices, triangles)
	if err != nil {
		r.Fail(err)
	}
	return m
}
