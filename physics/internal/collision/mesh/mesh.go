// Package mesh owns surfaces of triangles, which are meshes and height fields at any scale: their contacts
// with convex shapes, and rays, overlaps and casts against them. A surface is immutable once built.
// Triangles face the side from which they run counter-clockwise.
package mesh

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/heightfield"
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
	size   float32     // the longest side of Bounds, by which rounding grows

	blocks    []block
	nodes     bvh.Nodes // a tree whose items are blocks
	vertices  []geom.Vec3
	given     int     // triangles passed to New
	faces     []face  // those with an area, block after block
	firsts    []int32 // each block's first face
	materials []uint8 // by triangle, or nil

	// A height field has these instead.
	field *heightfield.Field
	grid  grid

	scaling scaling
}

// face is one side of a triangle. Edge i runs from corner i to the next.
type face struct {
	corners [3]uint32
	across  [3]halfEdge // the same edge in the neighbour
	side    side
}

// side is twice a triangle's number, plus one for its back.
type side uint32

func (s side) number() int32 { return int32(s / 2) }

func (s side) cornersIn(triangles [][3]uint32) [3]uint32 {
	t := triangles[s.number()]
	if s%2 == 1 {
		t[1], t[2] = t[2], t[1]
	}
	return t
}

// block is up to eight triangles: all that a query needs of them. Spare lanes repeat the first, with no tag.
type block struct {
	corner [3]lanes.Vec3
	normal lanes.Vec3
	// bend is the tangent of half the angle by which the surface turns at each edge:
	// positive over a convex edge or a rim, negative in a valley.
	bend [3]lanes.Float
	tag  [lanes.Width]tag
}

// tag is a triangle's number, as the caller counts, under some flags.
type tag uint32

const (
	numbers  tag = 2 * heightfield.MaxCells
	ownsEdge tag = numbers << 0 // and the next two bits: it answers for a convex edge
	ownsPeak tag = numbers << 3 // likewise, for a corner at which a convex edge ends
	isFace   tag = 1 << 31
)

func (t tag) number() int32 { return int32(t % numbers) }
func (t tag) edges() uint8  { return uint8(t/ownsEdge) & 7 }
func (t tag) peaks() uint8  { return uint8(t/ownsPeak) & 7 }

func (b *block) corners(lane int) [3]geom.Vec3 {
	return [3]geom.Vec3{b.corner[0].At(lane), b.corner[1].At(lane), b.corner[2].At(lane)}
}

// New builds a mesh from copies of its arguments. Triangles without area are
// dropped, and the others keep their numbers. Vertices at the same place count
// as one when neighbours are found.
func New(vertices []geom.Vec3, triangles [][3]uint32) (*Mesh, error) {
	return build(vertices, triangles, 1)
}

// NewTwoSided is New for triangles that face both ways. Each counts as two towards MaxTriangles.
func NewTwoSided(vertices []geom.Vec3, triangles [][3]uint32) (*Mesh, error) {
	return build(vertices, triangles, 2)
}

func build(vertices []geom.Vec3, triangles [][3]uint32, sides int) (*Mesh, error) {
	if err := check(vertices, triangles, sides); err != nil {
		return nil, err
	}
	m := &Mesh{vertices: slices.Clone(vertices), given: len(triangles)}
	items := make([]item, 0, sides*len(triangles))
	for i, t := range triangles {
		if _, ok := m.normal(t); ok {
			for back := range sides {
				items = append(items, item{m.boxOf(t), side(2*i + back)})
			}
		}
	}
	if len(items) == 0 {
		return nil, fmt.Errorf("%d triangles were given, and %w", len(triangles), ErrNoArea)
	}
	m.faces = make([]face, 0, len(items))
	m.addNode(items, triangles, 0)
	m.nodes, m.firsts = slices.Clone(m.nodes), append(m.firsts, int32(len(m.faces)))
	m.fill(m.link())
	return m, nil
}

// fill makes the blocks and the bounds of a mesh that has its faces and its tree.
func (m *Mesh) fill(features []features) {
	m.Bounds = m.nodes[0].Bounds()
	m.size = largest(m.Bounds.Max.Sub(m.Bounds.Min))
	m.blocks = make([]block, len(m.firsts)-1)
	for i := range m.blocks {
		first, end := m.firsts[i], m.firsts[i+1]
		m.fillBlock(&m.blocks[i], m.faces[first:end], features[first:end])
	}
}

func check(vertices []geom.Vec3, triangles [][3]uint32, sides int) error {
	if len(triangles) > MaxTriangles/sides || len(vertices) > MaxVertices {
		return fmt.Errorf("%d vertices and %d triangles, at most %d and %d: %w",
			len(vertices), len(triangles), MaxVertices, MaxTriangles/sides, ErrTooLarge)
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
	return geom.Bounds{
		Min: geom.Vec3{X: min(a.X, b.X, c.X), Y: min(a.Y, b.Y, c.Y), Z: min(a.Z, b.Z, c.Z)},
		Max: geom.Vec3{X: max(a.X, b.X, c.X), Y: max(a.Y, b.Y, c.Y), Z: max(a.Z, b.Z, c.Z)},
	}
}

func (m *Mesh) fillBlock(b *block, faces []face, features []features) {
	for lane := range lanes.Width {
		i := 0
		if lane < len(faces) {
			i, b.tag[lane] = lane, tag(faces[lane].side.number())|features[lane].owns|isFace
		}
		n, _ := m.normal(faces[i].corners)
		b.normal.Set(lane, n.Narrow())
		for k, v := range faces[i].corners {
			b.corner[k].Set(lane, m.vertices[v])
			b.bend[k][lane] = features[i].bend[k]
		}
	}
}

// BoundsAt returns a box around the mesh at a pose.
func (m *Mesh) BoundsAt(x *geom.Transform) geom.Bounds {
	var b shape.Basis
	b.Set(x.Rot)
	var root bvh.Node
	m.root(m.Bounds, &root)
	all := bvh.Nothing()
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

// SetMaterials completes a new mesh with a number for each triangle, or none. Contacts keep those apart.
func (m *Mesh) SetMaterials(each []uint8) { m.materials = each }

// Materials returns what SetMaterials was given.
func (m *Mesh) Materials() []uint8 { return m.materials }

// Material returns that of a triangle, or zero if it has none or there is no such triangle.
func (m *Mesh) Material(triangle int32) uint8 {
	if f := m.field; f != nil && f.HasMaterials() {
		if own := f.Material(triangle/2%(f.Columns-1), triangle/2/(f.Columns-1)); own != heightfield.Hole {
			return own
		}
	} else if uint(triangle) < uint(len(m.materials)) {
		return m.materials[triangle]
	}
	return 0
}
