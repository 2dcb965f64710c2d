package mesh

import (
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
)

const (
	// flatBend is the bend, about 0.02°, under which an edge counts as flat.
	flatBend = 2e-4
	// rimBend is the greatest bend, about 152°, and that of an edge with no neighbour.
	rimBend = 4
	// maxSharers bounds the search among triangles that share one edge.
	maxSharers = 8
)

// halfEdge is one face's side of an edge: four times the face, plus the edge.
type halfEdge int32

const noNeighbour halfEdge = -1

func (h halfEdge) face() int32 { return int32(h >> 2) }
func (h halfEdge) edge() int   { return int(h & 3) }

// link finds each face's neighbours, and how the surface bends towards them.
func (m *Mesh) link() {
	same := weld(m.vertices)
	ends := func(f *face, edge int) (from, to uint32) {
		return same[f.corners[edge]], same[f.corners[(edge+1)%3]]
	}

	// List the edges that leave each vertex, sorted by where they go.
	starts := make([]int32, len(m.vertices)+2)
	for i := range m.faces {
		for _, v := range m.faces[i].corners {
			starts[same[v]+2]++
		}
	}
	for v := range starts[1:] {
		starts[v+1] += starts[v]
	}
	leaving := make([]uint64, 3*len(m.faces))
	for i := range m.faces {
		for edge := range 3 {
			from, to := ends(&m.faces[i], edge)
			leaving[starts[from+1]] = uint64(to)<<32 | uint64(4*i+edge)
			starts[from+1]++
		}
	}
	for v := range m.vertices {
		slices.Sort(leaving[starts[v]:starts[v+1]])
	}

	for i := range m.faces {
		f := &m.faces[i]
		normal, _ := m.normal(f.corners)
		for edge := range 3 {
			from, to := ends(f, edge)
			back := leaving[starts[to]:starts[to+1]]
			first, _ := slices.BinarySearch(back, uint64(from)<<32)
			f.across[edge], f.bend[edge] = noNeighbour, rimBend
			// Of several neighbours, the surface goes on into the one that rises most.
			for _, e := range back[first:min(first+maxSharers, len(back))] {
				if uint32(e>>32) != from {
					break
				}
				other := halfEdge(uint32(e))
				if bend := m.bendTo(normal, from, to, other); bend < f.bend[edge] || f.across[edge] == noNeighbour {
					f.across[edge], f.bend[edge] = other, bend
				}
			}
			if f.bend[edge] > 0 {
				f.convex |= 1 << edge
			}
		}
	}
	m.assignEdges()
}

// weld maps each vertex to the first at its place.
func weld(vertices []geom.Vec3) []uint32 {
	same, first := make([]uint32, len(vertices)), make(map[geom.Vec3]uint32, len(vertices))
	for i, v := range vertices {
		earlier, ok := first[v]
		if !ok {
			earlier, first[v] = uint32(i), uint32(i)
		}
		same[i] = earlier
	}
	return same
}

// bendTo returns the bend from a face with the given normal to its neighbour.
func (m *Mesh) bendTo(normal double.Vec, from, to uint32, other halfEdge) float32 {
	next, _ := m.normal(m.faces[other.face()].corners)
	along := double.From(m.vertices[to]).Sub(double.From(m.vertices[from]))
	sin, cos := normal.Cross(next).Dot(along)/along.Len(), normal.Dot(next)
	if cos < -1+1e-7 {
		return rimBend // back to back
	}
	bend := float32(sin / (1 + cos))
	if bend > -flatBend && bend < flatBend {
		return 0
	}
	return max(-rimBend, min(bend, rimBend))
}

// assignEdges leaves each convex edge between two faces to the earlier of them.
func (m *Mesh) assignEdges() {
	for i := range m.faces {
		f := &m.faces[i]
		for edge, other := range f.across {
			if f.bend[edge] > 0 && f.bend[edge] < rimBend && int(other.face()) < i {
				if g := &m.faces[other.face()]; g.across[other.edge()] == halfEdge(4*i+edge) && g.bend[other.edge()] > 0 {
					f.lent |= 1 << edge
				}
			}
		}
	}
}

// stands reports whether a corner of a face stands out farther along the unit
// vector dir than all the vertices joined to it, within an angle of slack.
func (m *Mesh) stands(index int32, corner int, dir geom.Vec3, slack float32) bool {
	const maxFan = 64
	at := m.vertices[m.faces[index].corners[corner]]
	// Turn one way round the vertex, and the other way too if a rim comes first.
	for _, turn := range [2]int{0, 2} {
		face, corner := index, corner
		for range maxFan {
			f := &m.faces[face]
			out := m.vertices[f.corners[(corner+1+turn/2)%3]].Sub(at)
			if rise := out.Dot(dir); rise > 0 && rise*rise > slack*slack*out.LenSq() {
				return false
			}
			other := f.across[(corner+turn)%3]
			if other == noNeighbour {
				break
			}
			if face, corner = other.face(), (other.edge()+1-turn/2)%3; face == index {
				return true
			}
		}
	}
	return true
}
