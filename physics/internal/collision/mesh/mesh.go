// Package mesh owns triangle meshes: their tree, their contacts with convex
// shapes, and rays, overlaps and casts against them. A mesh is immutable once
// built, and one-sided: triangles face the side from which they run
// counter-clockwise.
package mesh

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// Limits of a mesh.
const (
	MaxTriangles  = 1 << 24
	MaxVertices   = 3 * MaxTriangles
	MaxCoordinate = 1e5 // metres from the mesh's origin, along each axis
)

// The reasons why New refuses a mesh.
var (
	ErrTooLarge  = errors.New("the mesh is too large")
	ErrNotFinite = errors.New("not finite")
	ErrRange     = errors.New("out of range")
	ErrNoArea    = errors.New("no triangle has any area")
)

// Mesh is a surface of triangles in its own coordinates.
type Mesh struct {
	Bounds geom.Bounds // of the triangles that were kept

	vertices []geom.Vec3
	given    int    // triangles passed to New
	faces    []face // those with an area, block after block
	blocks   []block
	firsts   []int32   // each block's first face
	nodes    bvh.Nodes // a tree whose items are blocks
}

// face is one triangle. Edge i runs from corner i to the next.
type face struct {
	corners [3]uint32
	number  int32       // the caller's
	across  [3]halfEdge // the same edge in the neighbour
	// bend is the tangent of half the angle by which the surface turns at an edge:
	// positive over a convex edge or a rim, negative in a valley.
	bend [3]float32
	// Bit i of convex says that edge i bends positively. Bit i of lent says that its
	// neighbour answers for the edge too, wherever that faces the other shape.
	convex, lent uint8
}

// plane is eight planes, Normal·p = Offset.
type plane struct {
	normal lanes.Vec3
	offset lanes.Float
}

// block is up to eight triangles, each as its own plane and the three that stand
// on its edges and face away from it. Spare lanes lie out of everything's reach.
type block struct {
	face  plane
	sides [3]plane
}

// New builds a mesh from copies of its arguments. Triangles without area are
// dropped, and the others keep their numbers. Vertices at the same place count
// as one when neighbours are found.
func New(vertices []geom.Vec3, triangles [][3]uint32) (*Mesh, error) {
	if err := check(vertices, triangles); err != nil {
		return nil, err
	}
	m := &Mesh{vertices: slices.Clone(vertices), given: len(triangles)}
	items := make([]bvh.Item, 0, len(triangles))
	for i, t := range triangles {
		if _, ok := m.normal(t); ok {
			box := m.boxOf(t)
			items = append(items, bvh.ItemAt(int32(i), &box))
		}
	}
	if len(items) == 0 {
		return nil, fmt.Errorf("%d triangles were given, and %w", len(triangles), ErrNoArea)
	}
	m.faces = make([]face, 0, len(items))
	m.Bounds = m.addNode(items, triangles, 0)
	m.nodes, m.firsts = slices.Clone(m.nodes), append(m.firsts, int32(len(m.faces)))
	m.blocks = make([]block, len(m.firsts)-1)
	for i := range m.blocks {
		m.fillBlock(&m.blocks[i], m.faces[m.firsts[i]:m.firsts[i+1]])
	}
	m.link()
	return m, nil
}

func check(vertices []geom.Vec3, triangles [][3]uint32) error {
	if len(triangles) > MaxTriangles || len(vertices) > MaxVertices {
		return fmt.Errorf("%d vertices and %d triangles, at most %d and %d: %w",
			len(vertices), len(triangles), MaxVertices, MaxTriangles, ErrTooLarge)
	}
	for i, v := range vertices {
		if !v.IsFinite() {
			return fmt.Errorf("vertices[%d] is %v: %w", i, v, ErrNotFinite)
		}
		if largest(v) > MaxCoordinate {
			return fmt.Errorf("vertices[%d] is %v, beyond %g: %w", i, v, MaxCoordinate, ErrRange)
		}
	}
	for i, t := range triangles {
		if v := max(t[0], t[1], t[2]); v >= uint32(len(vertices)) {
			return fmt.Errorf("triangles[%d] names vertex %d of %d: %w", i, v, len(vertices), ErrRange)
		}
	}
	return nil
}

// largest returns the greatest magnitude among v's components.
func largest(v geom.Vec3) float32 {
	return max(lanes.Abs(v.X), lanes.Abs(v.Y), lanes.Abs(v.Z))
}

// normal returns a triangle's unit normal, unless it is thinner than rounding.
func (m *Mesh) normal(t [3]uint32) (n double.Vec, ok bool) {
	a := double.From(m.vertices[t[0]])
	u, v := double.From(m.vertices[t[1]]).Sub(a), double.From(m.vertices[t[2]]).Sub(a)
	n = u.Cross(v)
	area := n.Len()
	if area <= 2e-7*max(u.Dot(u), v.Dot(v)) || area < 1e-14 {
		return double.Vec{}, false
	}
	return n.Scale(1 / area), true
}

func (m *Mesh) boxOf(t [3]uint32) geom.Bounds {
	a, b, c := m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
	return geom.Bounds{Min: a.Min(b).Min(c), Max: a.Max(b).Max(c)}
}

// addNode appends the subtree over items and returns its bounds.
func (m *Mesh) addNode(items []bvh.Item, triangles [][3]uint32, depth int) geom.Bounds {
	var n bvh.Node
	n.Reset(0)
	at := len(m.nodes)
	m.nodes = append(m.nodes, n)
	cuts := [bvh.Width + 1]int32{1: int32(len(items))}
	if n.Count = 1; len(items) > bvh.Width {
		n.Count = int32(bvh.Split(items, depth, &cuts))
	}
	for lane := range int(n.Count) {
		run := items[cuts[lane]:cuts[lane+1]]
		if len(run) > bvh.Width {
			n.Child[lane] = bvh.NodeRef(int32(len(m.nodes)))
			n.SetBox(lane, m.addNode(run, triangles, depth+1))
			continue
		}
		n.Child[lane] = bvh.ItemRef(int32(len(m.firsts)))
		m.firsts = append(m.firsts, int32(len(m.faces)))
		for _, it := range run {
			m.faces = append(m.faces, face{corners: triangles[it.ID], number: it.ID})
			n.SetBox(lane, n.Box(lane).Union(m.boxOf(triangles[it.ID])))
		}
	}
	m.nodes[at] = n
	return n.Bounds()
}

func (m *Mesh) fillBlock(b *block, faces []face) {
	for lane := range lanes.Width {
		b.face.offset[lane] = -1e15
	}
	for lane, f := range faces {
		n, _ := m.normal(f.corners)
		b.face.set(lane, n, m.vertices[f.corners[0]])
		for i := range b.sides {
			from, to := m.vertices[f.corners[i]], m.vertices[f.corners[(i+1)%3]]
			side := double.From(to).Sub(double.From(from)).Cross(n)
			b.sides[i].set(lane, side.Scale(1/side.Len()), from)
		}
	}
}

func (p *plane) set(lane int, normal double.Vec, through geom.Vec3) {
	p.normal.Set(lane, normal.Narrow())
	p.offset[lane] = float32(double.From(normal.Narrow()).Dot(double.From(through)))
}

// corners returns the positions of a face's corners.
func (m *Mesh) corners(f *face) [3]geom.Vec3 {
	return [3]geom.Vec3{m.vertices[f.corners[0]], m.vertices[f.corners[1]], m.vertices[f.corners[2]]}
}

// BoundsAt returns a box around the mesh at a pose.
func (m *Mesh) BoundsAt(x *geom.Transform) geom.Bounds {
	var b shape.Basis
	b.Set(x.Rot)
	all, root := bvh.Nothing(), &m.nodes[0]
	for lane := range int(root.Count) {
		box := root.Box(lane)
		half := box.Max.Sub(box.Min).Scale(0.5)
		center := b.Rotate(box.Min.Add(half)).Add(x.Pos)
		half = b.X.Abs().Scale(half.X).AddScaled(b.Y.Abs(), half.Y).AddScaled(b.Z.Abs(), half.Z)
		all = all.Union(geom.Bounds{Min: center.Sub(half), Max: center.Add(half)})
	}
	return all
}

// Reach returns a distance from a local point within which the whole mesh lies.
func (m *Mesh) Reach(from geom.Vec3) float32 {
	return m.Bounds.Max.Sub(from).Max(from.Sub(m.Bounds.Min)).Len()
}
