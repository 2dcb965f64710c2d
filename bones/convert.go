package bones

import (
	"maps"
	"slices"

	"github.com/slate/slate/bones/internal/rigdef"
)

// This file copies definitions to and from their mirrors in package rigdef. A copy shares no memory with its source.

func convertAll[From, To any](list []From, convert func(*From) To) []To {
	if list == nil {
		return nil
	}
	out := make([]To, len(list))
	for i := range list {
		out[i] = convert(&list[i])
	}
	return out
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

func (r *RigDef) internal() rigdef.Rig {
	return rigdef.Rig{
		Nodes: convertAll(r.Nodes, (*Node).internal), Colliders: convertAll(r.Colliders, (*Collider).internal),
		Springs: convertAll(r.Springs, (*Spring).internal), SpringTrees: convertAll(r.SpringTrees, (*SpringTree).internal),
		DynamicBones: convertAll(r.DynamicBones, (*DynamicBone).internal), Cloths: convertAll(r.Cloths, (*Cloth).internal),
	}
}

func publicRigDef(r *rigdef.Rig) RigDef {
	return RigDef{
		Nodes: convertAll(r.Nodes, publicNode), Colliders: convertAll(r.Colliders, publicCollider),
		Springs: convertAll(r.Springs, publicSpring), SpringTrees: convertAll(r.SpringTrees, publicSpringTree),
		DynamicBones: convertAll(r.DynamicBones, publicDynamicBone), Cloths: convertAll(r.Cloths, publicCloth),
	}
}

func (n *Node) internal() rigdef.Node {
	return rigdef.Node{Name: n.Name, Parent: n.Parent, Pos: n.Pos, Rot: n.Rot, Scale: clonePointer(n.Scale)}
}

func publicNode(n *rigdef.Node) Node {
	return Node{Name: n.Name, Parent: n.Parent, Pos: n.Pos, Rot: n.Rot, Scale: clonePointer(n.Scale)}
}

func (p *Pose) internal() rigdef.Pose {
	return rigdef.Pose{Pos: p.Pos, Rot: p.Rot, Scale: p.Scale}
}

func (c *Collider) internal() rigdef.Collider {
	return rigdef.Collider{
		Node: c.Node, Shape: rigdef.Shape(c.Shape), Inside: c.Inside, Offset: c.Offset, Tail: c.Tail, Normal: c.Normal,
		Radius: c.Radius, TailRadius: c.TailRadius, Half: c.Half, Rot: c.Rot,
	}
}

func publicCollider(c *rigdef.Collider) Collider {
	return Collider{
		Node: c.Node, Shape: Shape(c.Shape), Inside: c.Inside, Offset: c.Offset, Tail: c.Tail, Normal: c.Normal,
		Radius: c.Radius, TailRadius: c.TailRadius, Half: c.Half, Rot: c.Rot,
	}
}

func (s *Spring) internal() rigdef.Spring {
	return rigdef.Spring{
		Name: s.Name, Joints: convertAll(s.Joints, (*Joint).internal), Center: clonePointer(s.Center),
		Colliders: slices.Clone(s.Colliders),
	}
}

func publicSpring(s *rigdef.Spring) Spring {
	return Spring{
		Name: s.Name, Joints: convertAll(s.Joints, publicJoint), Center: clonePointer(s.Center),
		Colliders: slices.Clone(s.Colliders),
	}
}

func (j *Joint) internal() rigdef.Joint {
	return rigdef.Joint{Node: j.Node, Params: j.Params.internal(), Limit: j.Limit.internal()}
}

func publicJoint(j *rigdef.Joint) Joint {
	return Joint{Node: j.Node, Params: publicJointParams(&j.Params), Limit: publicLimit(&j.Limit)}
}

func (j *JointParams) internal() rigdef.JointParams {
	return rigdef.JointParams{
		Stiffness: j.Stiffness, Drag: j.Drag, GravityPower: j.GravityPower, GravityDir: j.GravityDir, Radius: j.Radius,
	}
}

func publicJointParams(j *rigdef.JointParams) JointParams {
	return JointParams{
		Stiffness: j.Stiffness, Drag: j.Drag, GravityPower: j.GravityPower, GravityDir: j.GravityDir, Radius: j.Radius,
	}
}

func (l *Limit) internal() rigdef.Limit {
	return rigdef.Limit{Kind: rigdef.LimitKind(l.Kind), Angle: l.Angle, Pitch: l.Pitch, Yaw: l.Yaw, Rot: l.Rot}
}

func publicLimit(l *rigdef.Limit) Limit {
	return Limit{Kind: LimitKind(l.Kind), Angle: l.Angle, Pitch: l.Pitch, Yaw: l.Yaw, Rot: l.Rot}
}

func (s *SpringTree) internal() rigdef.SpringTree {
	return rigdef.SpringTree{
		Name: s.Name, Roots: slices.Clone(s.Roots), Params: s.Params.internal(), Center: clonePointer(s.Center),
		Colliders: slices.Clone(s.Colliders), FirstChild: maps.Clone(s.FirstChild),
	}
}

func publicSpringTree(s *rigdef.SpringTree) SpringTree {
	return SpringTree{
		Name: s.Name, Roots: slices.Clone(s.Roots), Params: publicJointParams(&s.Params), Center: clonePointer(s.Center),
		Colliders: slices.Clone(s.Colliders), FirstChild: maps.Clone(s.FirstChild),
	}
}

func (c *Cloth) internal() rigdef.Cloth {
	return rigdef.Cloth{Name: c.Name, Chains: slices.Clone(c.Chains), Closed: c.Closed, Stretch: c.Stretch, Shear: c.Shear}
}

func publicCloth(c *rigdef.Cloth) Cloth {
	return Cloth{Name: c.Name, Chains: slices.Clone(c.Chains), Closed: c.Closed, Stretch: c.Stretch, Shear: c.Shear}
}

func (d *DynamicBone) internal() rigdef.DynamicBone {
	return rigdef.DynamicBone{
		Name: d.Name, Owner: clonePointer(d.Owner), Roots: slices.Clone(d.Roots), Exclusions: slices.Clone(d.Exclusions),
		EndLength: d.EndLength, EndOffset: d.EndOffset, FreezeAxis: rigdef.Axis(d.FreezeAxis),
		Colliders: slices.Clone(d.Colliders), Mode: rigdef.UpdateMode(d.Mode), Params: d.Params.internal(),
		Curves: d.Curves.internal(),
	}
}

func publicDynamicBone(d *rigdef.DynamicBone) DynamicBone {
	return DynamicBone{
		Name: d.Name, Owner: clonePointer(d.Owner), Roots: slices.Clone(d.Roots), Exclusions: slices.Clone(d.Exclusions),
		EndLength: d.EndLength, EndOffset: d.EndOffset, FreezeAxis: Axis(d.FreezeAxis),
		Colliders: slices.Clone(d.Colliders), Mode: UpdateMode(d.Mode), Params: publicDynamicParams(&d.Params),
		Curves: publicDynamicCurves(&d.Curves),
	}
}

func (d *DynamicParams) internal() rigdef.DynamicParams {
	return rigdef.DynamicParams{
		Damping: d.Damping, Elasticity: d.Elasticity, Stiffness: d.Stiffness, Inertia: d.Inertia, Friction: d.Friction,
		Radius: d.Radius, Gravity: d.Gravity, Force: d.Force, Weight: d.Weight, Rate: d.Rate,
	}
}

func publicDynamicParams(d *rigdef.DynamicParams) DynamicParams {
	return DynamicParams{
		Damping: d.Damping, Elasticity: d.Elasticity, Stiffness: d.Stiffness, Inertia: d.Inertia, Friction: d.Friction,
		Radius: d.Radius, Gravity: d.Gravity, Force: d.Force, Weight: d.Weight, Rate: d.Rate,
	}
}

func (d *DynamicCurves) internal() rigdef.DynamicCurves {
	return rigdef.DynamicCurves{
		Damping: convertAll(d.Damping, (*Key).internal), Elasticity: convertAll(d.Elasticity, (*Key).internal),
		Stiffness: convertAll(d.Stiffness, (*Key).internal), Inertia: convertAll(d.Inertia, (*Key).internal),
		Friction: convertAll(d.Friction, (*Key).internal), Radius: convertAll(d.Radius, (*Key).internal),
	}
}

func publicDynamicCurves(d *rigdef.DynamicCurves) DynamicCurves {
	return DynamicCurves{
		Damping: convertAll(d.Damping, publicKey), Elasticity: convertAll(d.Elasticity, publicKey),
		Stiffness: convertAll(d.Stiffness, publicKey), Inertia: convertAll(d.Inertia, publicKey),
		Friction: convertAll(d.Friction, publicKey), Radius: convertAll(d.Radius, publicKey),
	}
}

func (k *Key) internal() rigdef.Key {
	return rigdef.Key{At: k.At, Value: k.Value}
}

func publicKey(k *rigdef.Key) Key {
	return Key{At: k.At, Value: k.Value}
}
