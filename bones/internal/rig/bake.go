package rig

import (
	"fmt"
	"sort"

	"github.com/slate/slate/bones/internal/rigdef"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/bones/internal/valid"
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
	f, err := newForest(r.Definition.Nodes)
	if err != nil {
		return err
	}
	b := baker{Rig: r, forest: f}
	if b.roles, err = assignRoles(&r.Definition, f); err != nil {
		return err
	}
	f.orderChains(b.roles)
	b.bakeSkeleton()
	b.bakeJoints()
	b.bakeCurves()
	b.bakeComponents()
	b.bakeReach()
	if err := b.bakeProgram(); err != nil {
		return err
	}
	if b.exhausted() {
		return fmt.Errorf("the rig has over %d skipped nodes and pairs of a chain and a collider: %w", maxBakeWork, valid.ErrLimit)
	}
	return nil
}

func (b *baker) exhausted() bool { return b.work > maxBakeWork }

// roleOf returns the role of a node in the inner numbering.
func (b *baker) roleOf(n int32) *role { return &b.roles[b.order[n]] }

func (b *baker) bakeSkeleton() {
	count := len(b.order)
	b.Index, b.Poses, b.Nodes = make([]int32, count-1), make([]tree.Pose, count), make([]NodeInfo, count)
	b.Skeleton = tree.Skeleton{Parent: make([]int32, count), End: make([]int32, count)}
	for n, outer := range b.order {
		pose := rigdef.Pose{Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}
		if n > 0 {
			b.Index[outer], pose = int32(n), b.Definition.Nodes[outer].Rest()
			if parent := b.Definition.Nodes[outer].Parent; parent >= 0 {
				b.Skeleton.Parent[n] = int32(b.pos[parent])
			}
		}
		b.Skeleton.End[n] = int32(b.end[outer])
		b.Poses[n] = tree.Pose{Current: pose.Similarity(), Scale: pose.Scale}
		b.Mirrored = b.Mirrored || rigdef.Mirrors(pose.Scale)
	}
	b.rest = b.restTree()
	b.NonUniform = b.rest.AnyNonUniform

	for n := range int32(count) {
		role, parent := b.roleOf(n), b.Skeleton.Parent[n]
		info := NodeInfo{Joint: None, Branch: None, Component: None, ParentScale: lanes.Abs(b.rest.Nodes[parent].World.Scale)}
		info.Simulated = b.Nodes[parent].Simulated || role.kind != solve.Rigid || role.branch
		if role.particle {
			info.Component, info.Root = int32(role.group), role.root == b.order[n]
			b.Particles = append(b.Particles, n)
		}
		b.Nodes[n] = info
	}
}

// unsimulatedAncestors returns, for each node, the nearest at or above it that no chain moves.
func (b *baker) unsimulatedAncestors() []int32 {
	ancestor := make([]int32, len(b.Nodes))
	for n, info := range b.Nodes {
		if ancestor[n] = int32(n); info.Simulated {
			ancestor[n] = ancestor[b.Skeleton.Parent[n]]
		}
	}
	return ancestor
}

// springOf returns what all joints of a spring or spring tree share.
func springOf(d *rigdef.Rig, group int) (center *int, colliders []int) {
	if group < len(d.Springs) {
		return d.Springs[group].Center, d.Springs[group].Colliders
	}
	t := &d.SpringTrees[group-len(d.Springs)]
	return t.Center, t.Colliders
}

func (b *baker) bakeJoints() {
	ancestor := b.unsimulatedAncestors()
	for n := int32(1); int(n) < len(b.Nodes) && !b.exhausted(); n++ {
		role, info := b.roleOf(n), &b.Nodes[n]
		if role.branch {
			info.Branch = int32(len(b.Joints))
			b.Poses[n].Driven |= tree.DrivenPos
			b.Joints = append(b.Joints, Joint{Kind: solve.Branch, Node: n, Child: n, Center: None, Component: info.Component})
		}
		if role.kind == solve.Rigid {
			continue
		}
		j := Joint{Kind: role.kind, Node: n, Child: None, Center: None, Component: info.Component}
		switch {
		case role.kind == solve.Spring:
			b.bakeSpring(&j, role)
			if center, _ := springOf(&b.Definition, role.group); center != nil {
				j.Center = ancestor[b.Index[*center]]
			}
		case role.tail != None:
			j.Child = b.Index[role.tail]
		default:
			j.Tail = b.endOffset(n)
		}
		if role.tail == None {
			b.TailReach = max(b.TailReach, j.Tail.Len())
		}
		info.Joint = int32(len(b.Joints))
		b.Poses[n].Driven |= tree.DrivenRot
		b.Joints = append(b.Joints, j)
		b.Rotating++
	}
}

func (b *baker) bakeSpring(j *Joint, role *role) {
	rest := &b.Poses[j.Node]
	if role.tail == None {
		j.Tail = rest.Current.Pos.Normalize().Scale(leafTail)
	} else {
		for n := b.Index[role.tail]; n != j.Node; n = b.Skeleton.Parent[n] {
			local := b.Poses[n].Current.MatrixWith(b.Poses[n].Scale)
			j.Tail = bounded(local.Apply(j.Tail))
			b.work++
		}
	}
	j.Bone = solve.Bone{Axis: rest.Current.Rot.Rotate(j.Tail).Normalize(), Len: j.Tail.Len(), Limit: solve.NoLimit}
	j.Bone.SetRest(rest.Current.Rot)
	if role.joint == nil {
		j.Params = b.Definition.SpringTrees[role.group-len(b.Definition.Springs)].Params
		return
	}
	j.Params = role.joint.Params
	limit := &role.joint.Limit
	if limit.Kind == rigdef.LimitNone {
		return
	}
	along := geom.Arc(geom.Vec3{Y: 1}, j.Tail)
	if along.W == 0 {
		along = geom.Quat{X: 1}
	}
	switch frame := rest.Current.Rot.Mul(along).Mul(limit.Rot.Normalize()); limit.Kind {
	case rigdef.LimitCone:
		j.Bone.Limit = solve.Cone(frame, limit.Angle)
	case rigdef.LimitHinge:
		j.Bone.Limit = solve.Spherical(frame, limit.Angle, 0)
	case rigdef.LimitSpherical:
		j.Bone.Limit = solve.Spherical(frame, limit.Pitch, limit.Yaw)
	}
}

// endOffset returns the place of a Dynamic Bone node's virtual particle, in the node's frame.
func (b *baker) endOffset(n int32) geom.Vec3 {
	def, world := &b.Definition.DynamicBones[b.Nodes[n].Component], b.rest.Matrix(n)
	inverse, _ := world.Inverse()
	switch parent := b.Skeleton.Parent[n]; {
	case def.EndLength > 0 && parent == 0:
		return geom.Vec3{X: def.EndLength}
	case def.EndLength > 0:
		above := b.rest.Matrix(parent)
		return bounded(inverse.ApplyDir(above.ApplyDir(b.Poses[n].Current.Pos)).Scale(def.EndLength))
	}
	return bounded(inverse.ApplyDir(b.rest.Nodes[b.ownerOf(def)].World.Rot.Rotate(def.EndOffset)))
}

func (b *baker) ownerOf(def *rigdef.DynamicBone) int32 {
	if def.Owner == nil {
		return 0
	}
	return b.Index[*def.Owner]
}

// bakeCurves reads each component's curves at each of its particles.
func (b *baker) bakeCurves() {
	path, end := make([]float32, len(b.Nodes)), make([]float32, len(b.Nodes)) // to each node, and to its virtual particle
	longest := make([]float32, len(b.Nodes))                                  // by root
	for _, n := range b.Particles {
		role, parent := b.roleOf(n), b.Skeleton.Parent[n]
		if !b.Nodes[n].Root {
			above := b.rest.Matrix(parent)
			path[n] = path[parent] + above.ApplyDir(b.Poses[n].Current.Pos).Len()
		}
		if end[n] = path[n]; role.ends {
			world := b.rest.Matrix(n)
			end[n] += world.ApplyDir(b.endOffset(n)).Len()
		}
		longest[role.root] = max(longest[role.root], end[n])
	}
	for i := range b.Joints {
		j := &b.Joints[i]
		if j.Kind == solve.Spring {
			continue
		}
		at, whole := end[j.Node], longest[b.roleOf(j.Node).root]
		if j.Child != None {
			at = path[j.Child]
		}
		for k, curve := range b.Definition.DynamicBones[j.Component].Curves.All() {
			if j.CurveFactors[k] = 1; whole > 0 {
				j.CurveFactors[k] = evaluate(*curve, at/whole)
			}
		}
	}
}

// evaluate returns the curve's factor at x.
func evaluate(c rigdef.Curve, x float32) float32 {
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

// bakeReach lists what bounds the chains, and what other characters meet.
func (b *baker) bakeReach() {
	b.TipRadius = (&Tuning{Rig: b.Rig}).LargestRadius()
	for n, info := range b.Nodes {
		if parent := b.Skeleton.Parent[n]; info.Simulated && !b.Nodes[parent].Simulated {
			if info.Branch != None { // it swings about its parent
				n = int(parent)
			}
			if len(b.Tops) == 0 || int32(n) >= b.Skeleton.End[b.Tops[len(b.Tops)-1]] || int32(n) < b.Tops[len(b.Tops)-1] {
				b.Tops = append(b.Tops, int32(n))
			}
		}
	}
	for i, c := range b.Definition.Colliders {
		if c.Shape != rigdef.Plane && !c.Inside {
			b.Solids = append(b.Solids, i)
		}
	}
}

func (b *baker) bakeComponents() {
	b.Components = make([]Component, len(b.Definition.DynamicBones))
	for g := range b.Components {
		def := &b.Definition.DynamicBones[g]
		info := Component{OwnerAncestor: b.ownerOf(def), Forcing: None}
		for ; b.Nodes[info.OwnerAncestor].Simulated && !b.exhausted(); b.work++ {
			info.OwnerPath = append(info.OwnerPath, info.OwnerAncestor)
			b.Nodes[info.OwnerAncestor].OnOwnerPath = true
			info.OwnerAncestor = b.Skeleton.Parent[info.OwnerAncestor]
		}
		b.Components[g] = info
		b.PerFrame = b.PerFrame || def.Mode != rigdef.UpdateFixed
	}
	for _, n := range b.Particles {
		info := &b.Components[b.Nodes[n].Component]
		info.Nodes = append(info.Nodes, n)
	}
}
