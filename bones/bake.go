package bones

import (
	"fmt"
	"sort"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// leafTail is the length of the virtual tail of a VRM 0.x leaf, in its own frame.
const leafTail = 0.07

// maxBakeWork bounds what a definition can multiply: skipped nodes, owners' paths, and chains times their colliders.
const maxBakeWork = 1 << 21

// baker holds what is needed only while a rig is baked.
type baker struct {
	*Rig
	*forest
	roles []role    // in the definition's numbering
	rest  tree.Tree // at the origin
	work  int
}

func (r *Rig) bake() error {
	f, err := newForest(r.def.Nodes)
	if err != nil {
		return err
	}
	b := baker{Rig: r, forest: f}
	if b.roles, err = assignRoles(&r.def, f); err != nil {
		return err
	}
	f.lineUp(b.roles)
	b.bakeSkeleton()
	b.bakeJoints()
	b.bakeCurves()
	b.bakeComponents()
	b.bakeProgram()
	if b.exhausted() {
		return fmt.Errorf("the rig has over %d skipped nodes and pairs of a chain and a collider: %w", maxBakeWork, ErrLimit)
	}
	return nil
}

func (b *baker) exhausted() bool { return b.work > maxBakeWork }

// roleOf returns the role of a node in the inner numbering.
func (b *baker) roleOf(n int32) *role { return &b.roles[b.order[n]] }

func (b *baker) bakeSkeleton() {
	count := len(b.order)
	b.inner, b.poses, b.nodes = make([]int32, count-1), make([]tree.Pose, count), make([]nodeInfo, count)
	b.skeleton = tree.Skeleton{Parent: make([]int32, count), End: make([]int32, count)}
	b.rest = tree.Tree{
		Skeleton: &b.skeleton, State: &tree.State{Count: int32(count)}, Poses: b.poses, Frame: 1, Time: 1,
		Nodes: make([]tree.Node, count), Matrices: make([]geom.Affine, count),
	}
	for n, outer := range b.order {
		pose := Pose{Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}
		if n > 0 {
			b.inner[outer], pose = int32(n), b.def.Nodes[outer].rest()
			if parent := b.def.Nodes[outer].Parent; parent >= 0 {
				b.skeleton.Parent[n] = int32(b.pos[parent])
			}
		}
		b.skeleton.End[n] = int32(b.end[outer])
		b.poses[n] = tree.Pose{Now: pose.row(), Scale: pose.Scale}
		b.rest.Nodes[n].Local = b.poses[n].Now
		b.mirrored = b.mirrored || hasNegative(pose.Scale)
	}
	b.rest.Root = b.poses[0]
	b.rest.FindSkew()
	b.rest.MarkAll()
	b.rest.Refresh()
	b.skewed = b.rest.Skewed

	for n := range int32(count) {
		role, parent := b.roleOf(n), b.skeleton.Parent[n]
		info := nodeInfo{joint: none, stem: none, component: none, parentSize: lanes.Abs(b.rest.Nodes[parent].World.Scale)}
		info.moved = b.nodes[parent].moved || role.kind != solve.Follow || role.stem
		if role.particle {
			info.component, info.root = int32(role.group), role.root == b.order[n]
			b.particles = append(b.particles, n)
		}
		b.nodes[n] = info
	}
}

// unmoved returns, for each node, the nearest at or above it that no chain moves.
func (b *baker) unmoved() []int32 {
	still := make([]int32, len(b.nodes))
	for n, info := range b.nodes {
		if still[n] = int32(n); info.moved {
			still[n] = still[b.skeleton.Parent[n]]
		}
	}
	return still
}

// springOf returns what all joints of a spring or spring tree share.
func (d *RigDef) springOf(group int) (center *int, colliders []int) {
	if group < len(d.Springs) {
		return d.Springs[group].Center, d.Springs[group].Colliders
	}
	t := &d.SpringTrees[group-len(d.Springs)]
	return t.Center, t.Colliders
}

func (b *baker) bakeJoints() {
	still := b.unmoved()
	for n := int32(1); int(n) < len(b.nodes) && !b.exhausted(); n++ {
		role, info := b.roleOf(n), &b.nodes[n]
		if role.stem {
			info.stem = int32(len(b.joints))
			b.poses[n].Driven |= tree.DrivenPos
			b.joints = append(b.joints, joint{kind: solve.Stem, node: n, child: n, center: none, component: info.component})
		}
		if role.kind == solve.Follow {
			continue
		}
		j := joint{kind: role.kind, node: n, child: none, center: none, component: info.component}
		switch {
		case role.kind == solve.Spring:
			b.bakeSpring(&j, role)
			if center, _ := b.def.springOf(role.group); center != nil {
				j.center = still[b.inner[*center]]
			}
		case role.tail != none:
			j.child = b.inner[role.tail]
		default:
			j.tail = b.endOffset(n)
		}
		if role.tail == none {
			b.padding = max(b.padding, j.tail.Len())
		}
		info.joint = int32(len(b.joints))
		b.poses[n].Driven |= tree.DrivenRot
		b.joints = append(b.joints, j)
		b.turning++
	}
}

func (b *baker) bakeSpring(j *joint, role *role) {
	rest := &b.poses[j.node]
	if role.tail == none {
		j.tail = rest.Now.Pos.Normalize().Scale(leafTail)
	} else {
		for n := b.inner[role.tail]; n != j.node; n = b.skeleton.Parent[n] {
			local := b.poses[n].Now.Stretch(b.poses[n].Scale)
			j.tail = bounded(local.Apply(j.tail))
			b.work++
		}
	}
	j.bone = solve.Bone{Axis: rest.Now.Rot.Rotate(j.tail).Normalize(), Len: j.tail.Len(), Limit: solve.Free}
	j.bone.SetRest(rest.Now.Rot)
	if role.joint == nil {
		j.params = b.def.SpringTrees[role.group-len(b.def.Springs)].Params
		return
	}
	j.params = role.joint.Params
	limit := &role.joint.Limit
	if limit.Kind == LimitNone {
		return
	}
	along := geom.Arc(geom.Vec3{Y: 1}, j.tail)
	if along.W == 0 {
		along = geom.Quat{X: 1}
	}
	switch frame := rest.Now.Rot.Mul(along).Mul(limit.Rot.Normalize()); limit.Kind {
	case LimitCone:
		j.bone.Limit = solve.Cone(frame, limit.Angle)
	case LimitHinge:
		j.bone.Limit = solve.Spherical(frame, limit.Angle, 0)
	case LimitSpherical:
		j.bone.Limit = solve.Spherical(frame, limit.Pitch, limit.Yaw)
	}
}

// endOffset returns the place of a Dynamic Bone node's virtual particle, in the node's frame.
func (b *baker) endOffset(n int32) geom.Vec3 {
	def, world := &b.def.DynamicBones[b.nodes[n].component], b.rest.Matrix(n)
	inverse, _ := world.Inverse()
	switch parent := b.skeleton.Parent[n]; {
	case def.EndLength > 0 && parent == 0:
		return geom.Vec3{X: def.EndLength}
	case def.EndLength > 0:
		above := b.rest.Matrix(parent)
		return bounded(inverse.ApplyDir(above.ApplyDir(b.poses[n].Now.Pos)).Scale(def.EndLength))
	}
	return bounded(inverse.ApplyDir(b.rest.Nodes[b.ownerOf(def)].World.Rot.Rotate(def.EndOffset)))
}

func (b *baker) ownerOf(def *DynamicBone) int32 {
	if def.Owner == nil {
		return 0
	}
	return b.inner[*def.Owner]
}

// bakeCurves reads each component's curves at each of its particles.
func (b *baker) bakeCurves() {
	path, end := make([]float32, len(b.nodes)), make([]float32, len(b.nodes)) // to each node, and to its virtual particle
	longest := make([]float32, len(b.nodes))                                  // by root
	for _, n := range b.particles {
		role, parent := b.roleOf(n), b.skeleton.Parent[n]
		if !b.nodes[n].root {
			above := b.rest.Matrix(parent)
			path[n] = path[parent] + above.ApplyDir(b.poses[n].Now.Pos).Len()
		}
		if end[n] = path[n]; role.ends {
			world := b.rest.Matrix(n)
			end[n] += world.ApplyDir(b.endOffset(n)).Len()
		}
		longest[role.root] = max(longest[role.root], end[n])
	}
	for i := range b.joints {
		j := &b.joints[i]
		if j.kind == solve.Spring {
			continue
		}
		at, whole := end[j.node], longest[b.roleOf(j.node).root]
		if j.child != none {
			at = path[j.child]
		}
		for k, curve := range b.def.DynamicBones[j.component].Curves.all() {
			if j.factors[k] = 1; whole > 0 {
				j.factors[k] = curve.at(at / whole)
			}
		}
	}
}

func (c Curve) at(x float32) float32 {
	next := sort.Search(len(c), func(i int) bool { return c[i].At > x })
	switch {
	case len(c) == 0:
		return 1
	case next == 0:
		return c[0].Value
	case next == len(c):
		return c[next-1].Value
	}
	a, b := c[next-1], c[next]
	return a.Value + float32((b.Value-a.Value)*((x-a.At)/(b.At-a.At)))
}

func (b *baker) bakeComponents() {
	b.components = make([]componentInfo, len(b.def.DynamicBones))
	for g := range b.components {
		def := &b.def.DynamicBones[g]
		info := componentInfo{standIn: b.ownerOf(def), drive: none}
		for ; b.nodes[info.standIn].moved && !b.exhausted(); b.work++ {
			info.path = append(info.path, info.standIn)
			b.nodes[info.standIn].owning = true
			info.standIn = b.skeleton.Parent[info.standIn]
		}
		b.components[g] = info
		b.perFrame = b.perFrame || def.Mode != UpdateFixed
	}
	for _, n := range b.particles {
		info := &b.components[b.nodes[n].component]
		info.nodes = append(info.nodes, n)
	}
}
