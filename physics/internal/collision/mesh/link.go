package mesh

import (
	"iter"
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
	// maxFan bounds the walk among triangles that share one corner.
	maxFan = 64
)

// halfEdge is one face's side of an edge: four times the face, plus the edge.
type halfEdge int32

const noNeighbour halfEdge = -1

func (h halfEdge) face() int32 { return int32(h >> 2) }
func (h halfEdge) edge() int   { return int(h & 3) }

// features is what a face's block will hold of its neighbours.
type features struct {
	bend [3]float32
	owns tag
}

// link finds each face's neighbours, how the surface bends towards them, and what the face answers for.
func (m *Mesh) link() []features {
	same, all := weld(m.vertices), make([]features, len(m.faces))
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
		f, bends := &m.faces[i], &all[i].bend
		normal, _ := m.normal(f.corners)
		for edge := range 3 {
			from, to := ends(f, edge)
			back := leaving[starts[to]:starts[to+1]]
			first, _ := slices.BinarySearch(back, uint64(from)<<32)
			f.across[edge], bends[edge] = noNeighbour, rimBend
			// Of several neighbours, the surface goes on into the one that rises most.
			for _, e := range back[first:min(first+maxSharers, len(back))] {
				if uint32(e>>32) != from {
					break
				}
				other := halfEdge(uint32(e))
				if bend := m.bendTo(normal, from, to, other); bend < bends[edge] || f.across[edge] == noNeighbour {
					f.across[edge], bends[edge] = other, bend
				}
			}
		}
	}
	m.assignEdges(all)
	m.assignPeaks(all)
	return all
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
func (m *Mesh) assignEdges(all []features) {
	for i := range m.faces {
		for edge, other := range m.faces[i].across {
			bend := all[i].bend[edge]
			shared := bend < rimBend && int(other.face()) < i &&
				m.faces[other.face()].across[other.edge()] == halfEdge(4*i+edge) && all[other.face()].bend[other.edge()] > 0
			if bend > 0 && !shared {
				all[i].owns |= ownsEdge << edge
			}
		}
	}
}

// assignPeaks leaves each corner at which convex edges end to a face beside the sharpest of them.
func (m *Mesh) assignPeaks(all []features) {
	seen := make([]uint8, len(m.faces))
	for i := range m.faces {
		for corner := range 3 {
			owner, sharpest := noNeighbour, float32(0)
			for at := range m.fan(int32(i), corner) {
				face, corner := at.face(), at.edge()
				if seen[face]>>corner&1 != 0 {
					break
				}
				seen[face] |= 1 << corner
				if bend := max(all[face].bend[corner], all[face].bend[(corner+2)%3]); bend > sharpest {
					owner, sharpest = at, bend
				}
			}
			if owner != noNeighbour {
				all[owner.face()].owns |= ownsPeak << owner.edge()
			}
		}
	}
}

// fan yields the edges that leave a corner, one for each face around it, up to maxFan each way.
func (m *Mesh) fan(face int32, corner int) iter.Seq[halfEdge] {
	return func(yield func(halfEdge) bool) {
		first := halfEdge(4*face) + halfEdge(corner)
		if !yield(first) {
			return
		}
		// Turn one way round the vertex, and the other way too if a rim comes first.
		for _, turn := range [2]int{0, 2} {
			at := first
			for range maxFan {
				other := m.faces[at.face()].across[(at.edge()+turn)%3]
				if other == noNeighbour {
					break
				}
				if at = other&^3 + halfEdge((other.edge()+1-turn/2)%3); at == first || !yield(at) {
					return
				}
			}
		}
	}
}

// allEdges reports whether all the edges that leave a corner of a face pass a test.
func (m *Mesh) allEdges(face int32, corner int, test func(edge geom.Vec3) bool) bool {
	peak := m.vertices[m.faces[face].corners[corner]]
	for at := range m.fan(face, corner) {
		f, next, previous := &m.faces[at.face()], (at.edge()+1)%3, (at.edge()+2)%3
		if !test(m.vertices[f.corners[next]].Sub(peak)) || f.across[previous] == noNeighbour && !test(m.vertices[f.corners[previous]].Sub(peak)) {
			return false
		}
	}
	return true
}

// rises reports whether an edge leads along the unit vector dir by more than an angle of slack.
func rises(edge, dir geom.Vec3, slack float32) bool {
	rise := edge.Dot(dir)
	return rise > 0 && rise*rise > slack*slack*edge.LenSq()
}
