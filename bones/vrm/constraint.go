package vrm

import (
	"fmt"
	"slices"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// maxAimPaths bounds the nodes between all aim constraints and their sources, which each frame walks.
const maxAimPaths = 1_000_000

// constraints is a file's VRMC_node_constraint extensions, each after those whose results it reads.
type constraints struct {
	list  []constraint
	nodes int
}

type constraintKind uint8

const (
	rotationConstraint constraintKind = iota
	rollConstraint
	aimConstraint
)

type constraint struct {
	kind             constraintKind
	node, source     int
	axis             geom.Vec3
	weight           float32
	rest, sourceRest geom.Quat

	// For an aim: from the source up to the nearest ancestor that it shares with the node's parent, and from there down to
	// that parent. The ancestor is in neither.
	up, down []int
}

var (
	rollAxes = map[string]geom.Vec3{"X": {X: 1}, "Y": {Y: 1}, "Z": {Z: 1}}
	aimAxes  = map[string]geom.Vec3{
		"PositiveX": {X: 1}, "PositiveY": {Y: 1}, "PositiveZ": {Z: 1}, "NegativeX": {X: -1}, "NegativeY": {Y: -1}, "NegativeZ": {Z: -1},
	}
)

func (b *builder) readConstraints(nodes gltf.Value) constraints {
	var list []constraint
	var places []gltf.Value
	paths := 0
	for node, v := range nodes.Items() {
		c, place, ok := b.readConstraint(node, v.Extension("VRMC_node_constraint"))
		if !ok {
			continue
		}
		if paths += len(c.up) + len(c.down); paths > maxAimPaths {
			place.Limitf("takes the paths of the aim constraints past %d nodes", maxAimPaths)
		}
		list, places = append(list, c), append(places, place)
	}
	order, circular := orderConstraints(list, len(b.nodes))
	if circular >= 0 {
		places[circular].Failf("is node %d, which makes the constraints circular", list[circular].source)
	}
	return constraints{order, len(b.nodes)}
}

// readConstraint also returns the place of the constraint's source.
func (b *builder) readConstraint(node int, extension gltf.Value) (c constraint, source gltf.Value, ok bool) {
	if !extension.Exists() {
		return c, source, false
	}
	checkSpecVersion(extension)
	kinds := extension.Field("constraint")
	v := kinds.Field("rotation")
	switch {
	case kinds.Field("roll").Exists():
		v = kinds.Field("roll")
		c.kind, c.axis = rollConstraint, readAxis(v.Field("rollAxis"), rollAxes, "X, Y or Z")
	case kinds.Field("aim").Exists():
		v = kinds.Field("aim")
		c.kind, c.axis = aimConstraint, readAxis(v.Field("aimAxis"), aimAxes, "PositiveX, NegativeX or the like")
	case !v.Exists():
		kinds.Warnf("has no roll, aim or rotation; ignored")
		return c, source, false
	}
	source = v.Field("source")
	if c.source, ok = reference(source, len(b.nodes), "nodes"); !ok {
		return c, source, false
	}
	if c.source == node {
		source.Failf("is %d, the constrained node itself", node)
	}
	c.node, c.weight = node, clamped(v.Field("weight"), 1, 1)
	c.rest, c.sourceRest = b.nodes[node].Rest.Rot, b.nodes[c.source].Rest.Rot
	if c.kind == aimConstraint {
		top := b.nodes[node].Parent
		for ; top >= 0 && !b.within(c.source, top); top = b.nodes[top].Parent {
			c.down = append(c.down, top)
		}
		slices.Reverse(c.down)
		for n := c.source; n != top; n = b.nodes[n].Parent {
			c.up = append(c.up, n)
		}
	}
	return c, source, true
}

func readAxis(v gltf.Value, axes map[string]geom.Vec3, want string) geom.Vec3 {
	axis, ok := axes[v.Text()]
	if !ok {
		v.Failf("is %q, not %s", v.Text(), want)
	}
	return axis
}

// reads returns the nodes on whose rotations the constraint's result depends.
func (c *constraint) reads() []int {
	if c.kind != aimConstraint {
		return []int{c.source}
	}
	return slices.DeleteFunc(slices.Concat(c.up, c.down), func(n int) bool { return n == c.source || n == c.node })
}

// orderConstraints puts each constraint after those that it reads, or else returns the index of one on a cycle.
func orderConstraints(list []constraint, nodes int) (order []constraint, circular int) {
	const (
		unseen = iota
		open
		done
	)
	on, status := slices.Repeat([]int{-1}, nodes), make([]uint8, len(list))
	for i := range list {
		on[list[i].node] = i
	}
	type visit struct {
		index int
		reads []int
	}
	for start := range list {
		if status[start] != unseen {
			continue
		}
		status[start] = open
		for stack := []visit{{start, list[start].reads()}}; len(stack) > 0; {
			v := &stack[len(stack)-1]
			if len(v.reads) == 0 {
				status[v.index], order, stack = done, append(order, list[v.index]), stack[:len(stack)-1]
				continue
			}
			next := on[v.reads[0]]
			switch v.reads = v.reads[1:]; {
			case next < 0:
			case status[next] == open:
				return nil, v.index
			case status[next] == unseen:
				status[next], stack = open, append(stack, visit{next, list[next].reads()})
			}
		}
	}
	return order, -1
}

// target returns the node's rotation at full weight, as the specification's examples compute it.
func (c *constraint) target(local func(node int) bones.Pose) geom.Quat {
	switch c.kind {
	case rotationConstraint:
		return c.rest.Mul(c.sourceRest.Conj().Mul(local(c.source).Rot))
	case rollConstraint:
		delta := c.rest.Conj().Mul(local(c.source).Rot.Mul(c.sourceRest.Conj())).Mul(c.rest)
		return c.rest.Mul(geom.Arc(c.axis, delta.Rotate(c.axis)).Conj()).Mul(delta)
	}
	var point geom.Vec3 // the source, which ends in the frame of the node's parent
	for _, n := range c.up {
		p := local(n)
		if n == c.node {
			p.Rot = c.rest
		}
		point = p.Rot.Rotate(point.Mul(p.Scale)).Add(p.Pos)
	}
	for _, n := range c.down {
		p := local(n)
		point = p.Rot.Unrotate(point.Sub(p.Pos))
		point = geom.Vec3{X: point.X / p.Scale.X, Y: point.Y / p.Scale.Y, Z: point.Z / p.Scale.Z}
	}
	if !point.IsFinite() { // under a scale of zero
		return c.rest
	}
	return geom.Arc(c.rest.Rotate(c.axis), point.Sub(local(c.node).Pos)).Mul(c.rest)
}

// apply sets the constrained nodes of pose. shown may replace the pose of a node that a constraint reads.
func (cs *constraints) apply(pose []bones.Pose, shown func(node int, p bones.Pose) bones.Pose) error {
	if len(cs.list) > 0 && len(pose) < cs.nodes {
		return fmt.Errorf("vrm: the pose has %d nodes, and the model %d: %w", len(pose), cs.nodes, bones.ErrInvalid)
	}
	local := func(node int) bones.Pose {
		p := pose[node]
		p.Rot = p.Rot.Normalize()
		return shown(node, p)
	}
	for i := range cs.list {
		c := &cs.list[i]
		rot := c.target(local).Normalize()
		if c.weight < 1 {
			rot = gltf.Slerp(c.rest, rot, c.weight)
		}
		pose[c.node].Rot = rot
	}
	return nil
}

var errNoModel = fmt.Errorf("vrm: the model does not come from a file: %w", bones.ErrInvalid)

// Constrained returns the nodes that the file's roll, aim and rotation constraints turn, in the order of their solution.
func (m *Model) Constrained() (nodes []int) {
	if m == nil {
		return nil
	}
	for i := range m.constraints.list {
		nodes = append(nodes, m.constraints.list[i].node)
	}
	return nodes
}

// Constrain sets the rotations of the constrained nodes in a pose of all the model's nodes. It allocates nothing.
func (m *Model) Constrain(pose []bones.Pose) error {
	if m == nil {
		return errNoModel
	}
	return m.constraints.apply(pose, func(_ int, p bones.Pose) bones.Pose { return p })
}

// SetPose constrains an animated pose of all the model's nodes, in place, and gives it to a character. The next step then
// swings the springs from it, which is the order that VRM prescribes. Unlike Constrain, it lets a constraint follow a node
// that a chain moves: as the last step left it. It allocates nothing.
func (m *Model) SetPose(system *bones.System, character bones.Character, pose []bones.Pose) error {
	if m == nil {
		return errNoModel
	}
	rig, err := system.Rig(character)
	if err != nil {
		return err
	}
	err = m.constraints.apply(pose, func(node int, p bones.Pose) bones.Pose {
		if !rig.Moves(node) {
			return p
		}
		if shown, err := system.LocalPose(character, node); err == nil { // if not, SetPose fails too
			return shown
		}
		return p
	})
	if err != nil {
		return err
	}
	return system.SetPose(character, 0, pose)
}
