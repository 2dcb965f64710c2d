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
	Skinned  bool // its mesh follows a skin's joints, not the node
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
		nodes[i].Skinned = v.Field("skin").Exists()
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
		matrix.Warnf("is more than a translation, rotation and scale; the rest was dropped")
	}
	return pose
}

// decompose splits a column-major matrix, and reports whether the pose gives it back.
func decompose(m *[16]float32) (pose Pose, exact bool) {
	column := func(i int) geom.Vec3 { return geom.Vec3{X: m[4*i], Y: m[4*i+1], Z: m[4*i+2]} }
	given := geom.Affine{X: column(0), Y: column(1), Z: column(2), Pos: column(3)}
	pose.Pos, pose.Rot, pose.Scale = given.Decompose()
	back := geom.NewAffine(pose.Pos, pose.Rot, pose.Scale)
	const rounding = 1e-3 // the share of a column's length that an exporter may be off by
	near := func(a, b geom.Vec3) bool { return a.Sub(b).Len() <= rounding*a.Len() }
	affine := m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1
	return pose, affine && near(given.X, back.X) && near(given.Y, back.Y) && near(given.Z, back.Z)
}

// unitQuat normalises in float64, where no float32 input overflows. Zero gives the identity.
func unitQuat(x, y, z, w float64) (q geom.Quat, length float64) {
	length = math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z) + float64(w*w))
	if length == 0 {
		return geom.Quat{W: 1}, 0
	}
	return geom.Quat{X: float32(x / length), Y: float32(y / length), Z: float32(z / length), W: float32(w / length)}, length
}
