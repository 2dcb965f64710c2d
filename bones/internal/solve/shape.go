package solve

import (
	"slices"

	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

//lint:file-ignore U1000 the assembly uses the fields that Go does not

// LocalShape is a Shape in the frame of its node.
type LocalShape struct {
	Offset geom.Vec3
	Fixed  float32   // the radius is Fixed + Scaled·|the node's scale|
	Edge   geom.Vec3 // to a capsule's other end, a plane's normal, or to a box's face
	Scaled float32
}

// Shape is one record of a collider in the world.
type Shape struct {
	Start  geom.Vec3
	Radius float32
	Edge   geom.Vec3
	InvSq  float32 // 1/|Edge|²
}

// ShapeKind says how a Shape is read.
type ShapeKind int32

// The kinds of shapes. A Sphere is a Capsule whose Edge is zero.
const (
	Sphere ShapeKind = iota
	Capsule
	Inside // a capsule that keeps chains inside
	Plane
	Tapered // a capsule at its wide end. The next record is the Capsule within it, which has the other radius
	Box     // about Start. Its Edge and those of the next two records lead to three faces
	BoxAxis // one of those two
	ShapeKinds
)

// MaxRecords is the most records that one collider has.
const MaxRecords = 3

var recordKinds = [ShapeKinds][]ShapeKind{
	Sphere: {Sphere}, Capsule: {Capsule}, Inside: {Inside}, Plane: {Plane}, Tapered: {Tapered, Capsule}, Box: {Box, BoxAxis, BoxAxis},
}

// Records returns the kinds of the consecutive records that make up a collider of this kind.
func (k ShapeKind) Records() []ShapeKind { return recordKinds[k] }

// NullShapes holds a shape of each kind that touches nothing, for lanes with fewer colliders than their neighbours.
// A table of shapes begins with these.
var NullShapes = [ShapeKinds]Shape{
	Sphere:  {Start: geom.Vec3{X: 1e18}},
	Capsule: {Start: geom.Vec3{X: 1e18}},
	Inside:  {Radius: 1e19},
	Plane:   {Radius: -1e19},
	Tapered: {Start: geom.Vec3{X: 1e18}},
	Box:     {Start: geom.Vec3{X: 1e18}},
}

// Place returns the record in the world, given its node's world transform.
func (m *LocalShape) Place(node *tree.Similarity) Shape {
	return NewShape(node.Apply(m.Offset), node.Rot.Rotate(m.Edge.Scale(node.Scale)), m.Fixed+float32(m.Scaled*lanes.Abs(node.Scale)))
}

// PlaceAffine is Place for a node with any matrix.
func (m *LocalShape) PlaceAffine(node *geom.Affine, kind ShapeKind) Shape {
	edge := node.ApplyDir(m.Edge)
	if kind == Plane {
		edge = mapNormal(node, m.Edge)
	}
	return NewShape(node.Apply(m.Offset), edge, m.Fixed+float32(m.Scaled*node.X.Len()))
}

// NewShape returns a record that is given in the world's frame.
func NewShape(start, edge geom.Vec3, radius float32) Shape {
	return Shape{start, radius, edge, 1 / lanes.Max(edge.Dot(edge), minLenSq)}
}

// ShapeRef names a collider by its first record.
type ShapeRef struct {
	Shape int32
	Kind  ShapeKind
}

// ShapeRefs is one record for each lane of a Block.
type ShapeRefs struct {
	Shape Refs
	Kind  ShapeKind
}

// MaxShapeRefs is the most ShapeRefs that one collider of each lane can take.
const MaxShapeRefs = 8

// AppendShapeRefs appends the colliders that each lane lists, whose records count from that lane's base. The kth
// colliders of all lanes share their ShapeRefs, unless their kinds need different arithmetic.
func AppendShapeRefs(dst []ShapeRefs, lists *[lanes.Width][]ShapeRef, bases *lanes.Int) []ShapeRefs {
	longest := 0
	for _, list := range lists {
		longest = max(longest, len(list))
	}
	for k := range longest {
		var first [ShapeKinds]int // one past the first ShapeRefs of each kind
		for i, list := range lists {
			if k >= len(list) {
				continue
			}
			kind := max(list[k].Kind, Capsule)
			if first[kind] == 0 {
				first[kind] = len(dst) + 1
				for _, record := range kind.Records() {
					null := int32(record) * ShapeUnits
					dst = append(dst, ShapeRefs{Shape: Refs{null, null, null, null, null, null, null, null}})
				}
			}
			for r, record := range list[k].Kind.Records() {
				refs := &dst[first[kind]-1+r]
				refs.Shape[i], refs.Kind = (bases[i]+list[k].Shape+int32(r))*ShapeUnits, max(refs.Kind, record)
			}
		}
	}
	return dst
}

// wideShape is a Shape for each lane.
type wideShape struct {
	start  lanes.Vec3
	radius lanes.Float
	edge   lanes.Vec3
	invSq  lanes.Float
	kind   ShapeKind
	_      [7]int32
}

// laneShapes is the colliders of a block: those of its characters, and those near them.
type laneShapes struct{ own, nearby []ShapeRefs }

func (s *laneShapes) hasBox() bool {
	isBox := func(refs ShapeRefs) bool { return refs.Kind == Box }
	return slices.ContainsFunc(s.own, isBox) || slices.ContainsFunc(s.nearby, isBox)
}

// eachShape calls visit with the records that a lane meets, in order. Each is the first of the slice.
func (p *Pass) eachShape(shapes *laneShapes, lane int, visit func([]Shape, ShapeKind)) {
	table := p.Shapes
	for _, refs := range [...][]ShapeRefs{shapes.own, shapes.nearby} {
		for k := range refs {
			if at := refs[k].Shape[lane] / ShapeUnits; at >= int32(len(NullShapes)) && refs[k].Kind != BoxAxis {
				visit(table[at:], refs[k].Kind)
			}
		}
		table = p.Nearby
	}
}
