package mesh

import (
	"errors"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/wire"
	"github.com/slate/slate/physics/internal/collision/bvh"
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
	for _, f := range m.faces {
		if f.side%2 == 0 {
			at := wire.Writer{Buf: w.Buf[:start+12*int(f.side.number())]}
			for _, v := range f.corners {
				at.U32(v)
			}
		}
	}
}

// ReadArguments reads what Append wrote.
func ReadArguments(r *wire.Reader) (vertices []geom.Vec3, triangles [][3]uint32) {
	vertices = make([]geom.Vec3, r.Count(12))
	for i := range vertices {
		vertices[i] = r.Vec3()
	}
	triangles = make([][3]uint32, r.Count(12))
	for i := range triangles {
		triangles[i] = [3]uint32{r.U32(), r.U32(), r.U32()}
	}
	return vertices, triangles
}

// AppendBuilt writes what is costly to work out from the arguments: for each face its side, neighbours,
// bends and flags; for each block its number of faces; and for each node its children.
func (m *Mesh) AppendBuilt(w *wire.Writer) {
	w.U32(uint32(len(m.faces)))
	for index := range m.blocks {
		b := &m.blocks[index]
		for lane, f := range m.faces[m.firsts[index]:m.firsts[index+1]] {
			w.U32(uint32(f.side) | uint32(b.tag[lane]&ownsAll))
			for k, other := range f.across {
				w.I32(int32(other))
				w.F32(b.bend[k][lane])
			}
		}
	}
	w.U32(uint32(len(m.blocks)))
	for index := range m.blocks {
		w.I32(m.firsts[index+1] - m.firsts[index])
	}
	w.U32(uint32(len(m.nodes)))
	for i := range m.nodes {
		n := &m.nodes[i]
		w.I32(n.Count)
		for _, child := range n.Child[:n.Count] {
			w.Bool(child.IsItem())
		}
	}
}

const ownsAll = ownsEdge*7 | ownsPeak*7

var errBuilt = errors.New("a mesh's tree or neighbours do not fit its triangles")

// ReadBuilt makes a mesh of the arguments of New and what AppendBuilt wrote. It keeps the vertices. Every
// triangle is checked to be in the tree, and every neighbour to share its edge. On failure it returns nil and leaves the error in r.
func ReadBuilt(r *wire.Reader, vertices []geom.Vec3, triangles [][3]uint32, sides int) *Mesh {
	if err := check(vertices, triangles, sides); err != nil {
		r.Fail(err)
		return nil
	}
	m := &Mesh{vertices: vertices, given: len(triangles), faces: make([]face, r.Count(28))}
	all, seen, sound := make([]features, len(m.faces)), make([]uint8, len(triangles)), true
	for i := range m.faces {
		f, word := &m.faces[i], r.U32()
		f.side, all[i].owns = side(tag(word)%numbers), tag(word)&ownsAll
		if int(f.side.number()) >= len(triangles) || seen[f.side.number()]>>(f.side%2)&1 != 0 {
			r.Fail(errBuilt)
			return nil
		}
		f.corners = f.side.cornersIn(triangles)
		seen[f.side.number()] |= 1 << (f.side % 2)
		for k := range f.across {
			f.across[k], all[i].bend[k] = halfEdge(r.I32()), r.F32()
			sound = sound && lanes.Abs(all[i].bend[k]) <= rimBend
		}
	}
	for i, t := range triangles {
		_, hasArea := m.normal(t)
		sound = sound && (hasArea && seen[i] == 1<<sides-1 || t == [3]uint32{} && seen[i] == 0)
	}
	m.firsts = make([]int32, 1+r.Count(4))
	for i := range m.firsts[1:] {
		m.firsts[i+1] = m.firsts[i] + int32(r.Below(lanes.Width+1))
		sound = sound && m.firsts[i+1] > m.firsts[i]
	}
	m.nodes = make(bvh.Nodes, r.Count(8))
	tree := treeReader{Mesh: m, r: r}
	if !sound || r.Err != nil || int(m.firsts[len(m.firsts)-1]) != len(m.faces) || !m.hasTrueNeighbours() || !tree.read() {
		r.Fail(errBuilt)
		return nil
	}
	m.fill(all)
	return m
}

func (m *Mesh) hasTrueNeighbours() bool {
	for i := range m.faces {
		f := &m.faces[i]
		for k, other := range f.across {
			if other == noNeighbour {
				continue
			}
			if other < 0 || int(other.face()) >= len(m.faces) || other.edge() > 2 {
				return false
			}
			if a, b := f.corners[(k+1)%3], m.faces[other.face()].corners[other.edge()]; a != b && m.vertices[a] != m.vertices[b] {
				return false
			}
		}
	}
	return true
}

// treeReader reads the nodes, which are in the order of a walk, as the blocks are.
type treeReader struct {
	*Mesh
	r           *wire.Reader
	node, block int32 // how many it has placed
}

func (t *treeReader) read() bool {
	return t.readNode(0) && t.r.Err == nil && int(t.node) == len(t.nodes) && int(t.block) == len(t.firsts)-1
}

func (t *treeReader) readNode(depth int) bool {
	if int(t.node) == len(t.nodes) || depth >= bvh.MaxDepth {
		return false
	}
	n := &t.nodes[t.node]
	t.node++
	n.Reset(0)
	n.Count = int32(t.r.Below(bvh.Width + 1))
	var isBlock [bvh.Width]bool
	for lane := range n.Count {
		isBlock[lane] = t.r.Bool()
	}
	for lane := range int(n.Count) {
		box := bvh.Nothing()
		switch child := t.node; {
		case isBlock[lane] && int(t.block) < len(t.firsts)-1:
			for _, f := range t.faces[t.firsts[t.block]:t.firsts[t.block+1]] {
				own := t.boxOf(f.corners)
				grow(&box, &own)
			}
			n.Child[lane] = bvh.ItemRef(t.block)
			t.block++
		case !isBlock[lane] && t.readNode(depth+1):
			n.Child[lane], box = bvh.NodeRef(child), t.nodes[child].Bounds()
		default:
			return false
		}
		n.SetBox(lane, box)
	}
	return n.Count > 0
}
