package vrm

import (
	"math"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// Springs name whole groups and subtrees, so a short file can describe a huge
// rig. These limits are checked as it grows.
const (
	maxSpringColliders = 1024
	maxEntries         = 1_000_000 // colliders, joints and the colliders that each spring lists
)

// A builder gathers a definition, in the ways that both versions of VRM share.
// Faults are recorded in the file that the values come from.
type builder struct {
	options Options
	def     bones.RigDef
	nodes   []gltf.Node
	groups  [][]int // the file's collider groups, as indices into def.Colliders
	entries int

	// In depth-first order, node n is number first[n], and its subtree has size[n] nodes.
	first, size []int
	order       []int
	taken       []bool // by an earlier spring
}

func rigNodes(nodes []gltf.Node) []bones.Node {
	out := make([]bones.Node, len(nodes))
	for i := range nodes {
		node := &nodes[i]
		out[i] = bones.Node{Name: node.Name, Parent: node.Parent, Pos: node.Rest.Pos, Rot: node.Rest.Rot}
		if node.Rest.Scale != (geom.Vec3{X: 1, Y: 1, Z: 1}) {
			out[i].Scale = &node.Rest.Scale
		}
	}
	return out
}

func newBuilder(nodes []gltf.Node) *builder {
	n := len(nodes)
	b := &builder{nodes: nodes, first: make([]int, n), size: make([]int, n), taken: make([]bool, n)}
	b.def.Nodes = rigNodes(nodes)
	var stack []int
	for i := range nodes {
		if nodes[i].Parent < 0 {
			stack = append(stack, i)
		}
	}
	for len(stack) > 0 {
		node := stack[len(stack)-1]
		b.first[node], b.order = len(b.order), append(b.order, node)
		stack = append(stack[:len(stack)-1], nodes[node].Children...)
	}
	for i := n - 1; i >= 0; i-- {
		node := b.order[i]
		b.size[node]++
		if parent := nodes[node].Parent; parent >= 0 {
			b.size[parent] += b.size[node]
		}
	}
	return b
}

// subtree returns a node and all below it.
func (b *builder) subtree(node int) []int { return b.order[b.first[node]:][:b.size[node]] }

// within reports whether node is top or lies below it.
func (b *builder) within(node, top int) bool {
	return b.first[top] <= b.first[node] && b.first[node] < b.first[top]+b.size[top]
}

// spend counts n more entries, which v asks for, and reports whether they fit.
func (b *builder) spend(v gltf.Value, n int) bool {
	if b.entries += n; b.entries > maxEntries {
		v.Limitf("takes the rig past %d joints and colliders", maxEntries)
	}
	return b.entries <= maxEntries
}

// take marks a node as moved by a spring, and reports whether one already did.
func (b *builder) take(node int) (already bool) {
	already, b.taken[node] = b.taken[node], true
	return already
}

// reference reads an index for which Unity's exporter writes -1 if the object has been deleted.
func reference(v gltf.Value, n int, things string) (i int, ok bool) {
	if v.Int(0) == -1 {
		v.Warnf("is -1; ignored")
		return 0, false
	}
	return v.Index(n, things)
}

func (b *builder) center(v gltf.Value) *int {
	if v.Int(-1) == -1 {
		return nil
	}
	node, _ := v.Index(len(b.nodes), "nodes")
	return &node
}

func (b *builder) addCollider(v gltf.Value, c bones.Collider) int {
	b.spend(v, 1)
	b.def.Colliders = append(b.def.Colliders, c)
	return len(b.def.Colliders) - 1
}

func (b *builder) addGroup(v gltf.Value, colliders []int) {
	if b.spend(v, 1) && len(colliders) == 0 {
		v.Warnf("has no colliders")
	}
	b.groups = append(b.groups, colliders)
}

// colliders returns the colliders of the groups that a spring lists, in order.
func (b *builder) colliders(spring gltf.Value) (list []int) {
	for _, v := range spring.Field("colliderGroups").Items() {
		group, ok := reference(v, len(b.groups), "collider groups")
		switch {
		case !ok:
		case len(list)+len(b.groups[group]) > maxSpringColliders:
			v.Limitf("takes its spring past %d colliders", maxSpringColliders)
		case b.spend(v, len(b.groups[group])):
			list = append(list, b.groups[group]...)
		}
	}
	return list
}

// params reads a joint's or group's settings, but for the two that the versions spell differently.
func params(v, stiffness gltf.Value, gravityDir geom.Vec3) bones.JointParams {
	def := bones.DefaultJointParams()
	return bones.JointParams{
		Stiffness:    notNegative(stiffness, def.Stiffness),
		Drag:         clamped(v.Field("dragForce"), def.Drag, 1),
		GravityPower: v.Field("gravityPower").Float(def.GravityPower),
		GravityDir:   gravityDir,
		Radius:       notNegative(v.Field("hitRadius"), def.Radius),
	}
}

func notNegative(v gltf.Value, def float32) float32 { return clamped(v, def, math.MaxFloat32) }

// clamped reads a number and brings it to between 0 and most.
func clamped(v gltf.Value, def, most float32) float32 {
	given := v.Float(def)
	x := min(max(given, 0), most)
	if x != given {
		v.Warnf("is %v; read as %v", given, x)
	}
	return x
}
