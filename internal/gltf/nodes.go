package gltf

import (
	"math"

	"github.com/slate/slate/geom"
)

// A Pose is a node's transform in its parent: scale, then rotate, then move.
type Pose struct {
	Pos   geom.Vec3
	Rot   geom.Quat
	Scale geom.Vec3
}

// A Node is an entry of the file's node forest.
type Node struct {
	Name     string
	Parent   int // -1 for a root
	Children []int
	Rest     Pose
}

// Nodes reads the nodes and checks that they form a forest.
func (f *File) Nodes() ([]Node, error) {
	list := f.Root().Field("nodes")
	count := list.Len()
	if count > MaxNodes {
		list.Limitf("has %d entries, more than %d", count, MaxNodes)
		return nil, f.err
	}
	nodes := make([]Node, count)
	for i := range nodes {
		nodes[i].Parent = -1
	}
	for i, v := range list.Items() {
		nodes[i].Name = v.Field("name").Text()
		nodes[i].Rest = readPose(v)
		for _, link := range v.Field("children").Items() {
			child, ok := link.Index(count, "nodes")
			switch {
			case !ok:
			case nodes[child].Parent == i:
				link.Warnf("lists node %d a second time; ignored", child)
			case nodes[child].Parent >= 0:
				link.Failf("is node %d, which is already a child of node %d", child, nodes[child].Parent)
			default:
				nodes[child].Parent = i
				nodes[i].Children = append(nodes[i].Children, child)
			}
		}
	}
	if node := findCycle(nodes); node >= 0 {
		list.item(node).Failf("is its own ancestor: the nodes form a cycle")
	}
	if f.err != nil {
		return nil, f.err
	}
	return nodes, nil
}

// findCycle returns a node that is its own ancestor, or -1.
func findCycle(nodes []Node) int {
	climb := make([]int, len(nodes)) // 1 + the node from which each was first reached
	for start := range nodes {
		n := start
		for ; n >= 0 && climb[n] == 0; n = nodes[n].Parent {
			climb[n] = start + 1
		}
		if n >= 0 && climb[n] == start+1 {
			return n
		}
	}
	return -1
}

func readPose(node Value) Pose {
	pos, rot, scale := node.Field("translation"), node.Field("rotation"), node.Field("scale")
	matrix := node.Field("matrix")
	if !matrix.Exists() {
		return Pose{Pos: pos.Vec3(geom.Vec3{}), Rot: rot.Quat(), Scale: scale.Vec3(geom.Vec3{X: 1, Y: 1, Z: 1})}
	}
	if pos.Exists() || rot.Exists() || scale.Exists() {
		node.Warnf("has a matrix and also a translation, rotation or scale; the matrix is used")
	}
	var m [16]float32
	matrix.Floats(m[:])
	pose, exact := decompose(&m)
	if !pose.Scale.IsFinite() {
		matrix.Failf("has too large a scale")
	}
	if !exact {
		matrix.Warnf("has shear or perspective, which was dropped")
	}
	return pose
}

// decompose splits a column-major matrix. A mirror becomes a negative x scale.
func decompose(m *[16]float32) (pose Pose, exact bool) {
	var axis [3]geom.Vec3
	var scale [3]float32
	for i := range axis {
		x, y, z := float64(m[4*i]), float64(m[4*i+1]), float64(m[4*i+2])
		if length := math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z)); length > 0 {
			axis[i] = geom.Vec3{X: float32(x / length), Y: float32(y / length), Z: float32(z / length)}
			scale[i] = float32(length)
		}
	}
	completeAxes(&axis)
	if axis[0].Cross(axis[1]).Dot(axis[2]) < 0 {
		axis[0], scale[0] = axis[0].Neg(), -scale[0]
	}
	exact = m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1
	for i := range axis {
		const rightAngle = 1e-3 // the cosine that rounding in an exporter can leave
		exact = exact && math.Abs(float64(axis[i].Dot(axis[(i+1)%3]))) < rightAngle
	}
	return Pose{
		Pos:   geom.Vec3{X: m[12], Y: m[13], Z: m[14]},
		Rot:   rotationOf(axis[0], axis[1], axis[2]),
		Scale: geom.Vec3{X: scale[0], Y: scale[1], Z: scale[2]},
	}, exact
}

// completeAxes gives a direction to each axis that a zero scale has flattened.
func completeAxes(axis *[3]geom.Vec3) {
	var zero geom.Vec3
	if *axis == [3]geom.Vec3{} {
		*axis = [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	}
	for i, a := range axis {
		if a != zero && axis[(i+1)%3] == zero && axis[(i+2)%3] == zero {
			axis[(i+1)%3] = a.Perp()
		}
	}
	for i, a := range axis {
		if a == zero {
			axis[i] = axis[(i+1)%3].Cross(axis[(i+2)%3])
		}
	}
}

// rotationOf converts unit axes by Shepperd's method: start from the largest component.
func rotationOf(x, y, z geom.Vec3) geom.Quat {
	var q geom.Quat
	switch {
	case x.X+y.Y+z.Z > 0:
		q = geom.Quat{X: y.Z - z.Y, Y: z.X - x.Z, Z: x.Y - y.X, W: 1 + x.X + y.Y + z.Z}
	case x.X >= y.Y && x.X >= z.Z:
		q = geom.Quat{X: 1 + x.X - y.Y - z.Z, Y: y.X + x.Y, Z: z.X + x.Z, W: y.Z - z.Y}
	case y.Y >= z.Z:
		q = geom.Quat{X: y.X + x.Y, Y: 1 - x.X + y.Y - z.Z, Z: z.Y + y.Z, W: z.X - x.Z}
	default:
		q = geom.Quat{X: z.X + x.Z, Y: z.Y + y.Z, Z: 1 - x.X - y.Y + z.Z, W: x.Y - y.X}
	}
	q, _ = unitQuat(float64(q.X), float64(q.Y), float64(q.Z), float64(q.W))
	return q
}

// unitQuat normalises in float64, where no float32 input overflows. Zero gives the identity.
func unitQuat(x, y, z, w float64) (q geom.Quat, length float64) {
	length = math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z) + float64(w*w))
	if length == 0 {
		return geom.Quat{W: 1}, 0
	}
	return geom.Quat{X: float32(x / length), Y: float32(y / length), Z: float32(z / length), W: float32(w / length)}, length
}
