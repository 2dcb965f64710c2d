package scenes

import (
	"math"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// The bones of a tumbler, which are also the first nodes of its rig. Each limb has two, upper and lower.
const (
	tumblerHips = iota
	tumblerChest
	tumblerHead
	tumblerArms
	tumblerLegs  = tumblerArms + 4
	tumblerBones = tumblerLegs + 4

	groundNode = tumblerBones // of the rig; carries a plane that keeps the hair out of the terrain
)

// tumblerSkeleton describes a figure 1.7 m tall that faces +z, with its origin at the waist.
func tumblerSkeleton() []physics.RagdollBone {
	const degree = math.Pi / 180
	muscle := physics.JointDef{Motor: physics.JointMotor{MaxForce: 1}, Spring: physics.JointSpring{Hertz: 1.5, Damping: 0.5}}
	ball := func(parent int, from, to geom.Vec3, radius, cone float32) physics.RagdollBone {
		joint := muscle
		joint.Cone, joint.Limit = cone*degree, &physics.JointLimit{Min: -30 * degree, Max: 30 * degree}
		return physics.RagdollBone{Parent: parent, From: from, To: to, Radius: radius, Joint: joint}
	}
	hinge := func(parent int, from, to geom.Vec3, radius float32, towards geom.Vec3) physics.RagdollBone {
		joint := muscle
		joint.Kind, joint.Limit = physics.JointHinge, &physics.JointLimit{Max: 125 * degree}
		joint.FrameA = geom.Transform{Pos: from, Rot: geom.Arc(vec(0, 0, 1), to.Sub(from).Cross(towards))}
		return physics.RagdollBone{Parent: parent, From: from, To: to, Radius: radius, Joint: joint}
	}
	skeleton := make([]physics.RagdollBone, tumblerBones)
	skeleton[tumblerHips] = physics.RagdollBone{Parent: -1, From: vec(-0.05, -0.05, 0), To: vec(0.05, -0.05, 0), Radius: 0.13}
	skeleton[tumblerChest] = ball(tumblerHips, vec(0, 0.08, 0), vec(0, 0.28, 0), 0.155, 35)
	skeleton[tumblerHead] = ball(tumblerChest, vec(0, 0.54, 0), vec(0, 0.58, 0), 0.14, 35)
	skeleton[tumblerHead].Joint.FrameA = geom.Transform{Pos: vec(0, 0.42, 0), Rot: geom.Arc(vec(0, 0, 1), vec(0, 1, 0))}
	for side, mirror := range []geom.Vec3{vec(1, 1, 1), vec(-1, 1, 1)} {
		at := func(x, y float32) geom.Vec3 { return vec(x, y, 0).Mul(mirror) }
		arm, shoulder, elbow, hand := tumblerArms+2*side, at(0.17, 0.32), at(0.41, 0.22), at(0.66, 0.12)
		skeleton[arm] = ball(tumblerChest, shoulder, elbow, 0.062, 80)
		skeleton[arm+1] = hinge(arm, elbow, hand, 0.052, vec(0, 0, 1))
		leg, hip, knee, foot := tumblerLegs+2*side, at(0.1, -0.12), at(0.15, -0.5), at(0.2, -0.9)
		skeleton[leg] = ball(tumblerHips, hip, knee, 0.085, 60)
		skeleton[leg+1] = hinge(leg, knee, foot, 0.068, vec(0, 0, -1))
	}
	return skeleton
}

// tumblerRig has a node at the start of each bone, then the ground, then a ponytail.
func tumblerRig(skeleton []physics.RagdollBone) (*bones.Rig, error) {
	var def bones.RigDef
	for _, bone := range skeleton {
		node := bones.Node{Name: "bone", Parent: bone.Parent, Pos: bone.From}
		if bone.Parent >= 0 {
			node.Pos = bone.From.Sub(skeleton[bone.Parent].From)
		}
		def.Nodes = append(def.Nodes, node)
	}
	def.Nodes = append(def.Nodes, bones.Node{Name: "ground", Parent: -1})

	ponytail := bones.Spring{Name: "ponytail"}
	for _, node := range []int{tumblerHead, tumblerChest} {
		bone := skeleton[node]
		def.Colliders = append(def.Colliders, bones.Collider{Node: node, Shape: bones.Capsule, Tail: bone.To.Sub(bone.From), Radius: bone.Radius - 0.02})
	}
	def.Colliders = append(def.Colliders, bones.Collider{Node: groundNode, Shape: bones.Plane, Normal: vec(0, 1, 0)})
	ponytail.Colliders = []int{0, 1, 2}

	params := bones.JointParams{Stiffness: 0.5, Drag: 0.15, GravityPower: 0.25, GravityDir: vec(0, -1, 0)}
	node := bones.Node{Name: "ponytail", Parent: tumblerHead, Pos: vec(0, 0.14, -0.12)}
	for i, radius := range []float32{0.035, 0.06, 0.065, 0.058, 0.048, 0.036, 0.024, 0.012} {
		params.Radius = radius
		ponytail.Joints = append(ponytail.Joints, bones.Joint{Node: len(def.Nodes), Params: params})
		def.Nodes = append(def.Nodes, node)
		node.Parent, node.Pos = len(def.Nodes)-1, vec(0, 1-i, -2).Normalize().Scale(0.1)
		params.Stiffness *= 0.6
	}
	def.Springs = []bones.Spring{ponytail}
	return bones.NewRig(def)
}

// tumblers are ragdolls that each drive the pose of a character.
type tumblers struct {
	*Sim
	ground   terrain
	skeleton []physics.RagdollBone
	ragdoll  *physics.Ragdoll
	rig      *bones.Rig
	first    []int        // for each character, the entry of its hips in Bodies
	local    []bones.Pose // of the character at hand
}

func (s *Sim) newTumblers(ground terrain) *tumblers {
	t := &tumblers{Sim: s, ground: ground, skeleton: tumblerSkeleton()}
	var err error
	t.ragdoll, err = physics.NewRagdoll(t.skeleton)
	s.OK(err)
	if t.rig, err = tumblerRig(t.skeleton); s.OK(err) {
		t.local = t.rig.RestPose()[:groundNode+1]
	}
	return t
}

func (t *tumblers) add(def physics.BodyDef) {
	def.Material = &physics.Material{Density: 1000, Friction: 0.55, Restitution: 0.25, RollingResistance: 0.1}
	var handles [tumblerBones]physics.Body
	if t.err != nil || !t.OK(t.World.AddRagdoll(t.ragdoll, def, handles[:], nil)) {
		return
	}
	n, first := len(t.first), len(t.Bodies)
	hair := []uint32{0xe2572b, 0x33231c, 0xf5cf5b, 0x7a3fb0, 0x8a4a24}[n%5]
	for i, looks := range t.dress(n, hair) {
		t.Bodies = append(t.Bodies, Body{Handle: handles[i], Parts: looks[:1], Looks: looks, start: def.Pos})
		if bone := t.skeleton[i]; bone.Parent >= 0 {
			pivot := bone.Joint.FrameA.Pos
			if pivot == (geom.Vec3{}) {
				pivot = bone.From
			}
			t.links = append(t.links, link{first + bone.Parent, first + i, pivot, pivot})
		}
	}
	t.first = append(t.first, first)
	if c := t.AddCharacter(t.rig, geom.Transform{Pos: def.Pos, Rot: def.Rot}); t.err == nil {
		t.Characters[n].Color = hair
		t.poseOne(n)
		t.OK(t.Bones.Reset(c))
	}
}

// dress returns how the n-th tumbler's bones are drawn: each as its capsule, and the head with hair and eyes.
func (t *tumblers) dress(n int, hair uint32) (parts [tumblerBones][]*Geometry) {
	shirt := []uint32{0xe63946, 0x2a7de1, 0xffb703, 0xf7f7f2, 0xf06fa5, 0x19b5a5, 0xff7b29}[n%7]
	trousers := []uint32{0x28406b, 0x3d3d47, 0x5a7fb5}[n%3]
	skin := []uint32{0xf3c9a5, 0xc68a5e, 0xe8b48a, 0x8d5a3b}[n%4]
	colors := [tumblerBones]uint32{trousers, shirt, skin, shirt, skin, shirt, skin, trousers, trousers, trousers, trousers}
	for i, bone := range t.skeleton {
		parts[i] = []*Geometry{{Kind: Capsule, A: bone.From, B: bone.To, Radius: bone.Radius, Color: colors[i]}}
	}
	ball := func(centre geom.Vec3, radius float32, color uint32) *Geometry {
		return &Geometry{Kind: Sphere, A: centre, B: centre, Radius: radius, Color: color}
	}
	const eyes = 0x222222
	parts[tumblerHead] = append(parts[tumblerHead],
		ball(vec(0, 0.595, -0.03), 0.152, hair), ball(vec(0.05, 0.56, 0.122), 0.018, eyes), ball(vec(-0.05, 0.56, 0.122), 0.018, eyes))
	return parts
}

// pose hands every ragdoll's pose to its character, as an engine would between the two steps.
func (t *tumblers) pose() {
	for n := range t.first {
		t.poseOne(n)
	}
}

func (t *tumblers) poseOne(n int) {
	// A ragdoll's body takes its bone from rest to where it now is.
	var world [tumblerBones]geom.Transform
	placement, _ := t.Pose(t.first[n] + tumblerHips)
	for i, bone := range t.skeleton {
		body, _ := t.Pose(t.first[n] + i)
		world[i] = geom.Transform{Pos: body.Apply(bone.From), Rot: body.Rot}
		if bone.Parent >= 0 {
			t.setLocal(i, world[bone.Parent], world[i])
		}
	}
	head := world[tumblerHead].Pos
	t.setLocal(groundNode, placement, geom.Transform{Pos: t.ground.above(head.X, 0, head.Z), Rot: geom.Arc(vec(0, 1, 0), t.ground.normal(head))})

	c := t.Characters[n].Handle
	t.OK(t.Bones.Place(c, placement))
	t.OK(t.Bones.SetPose(c, 0, t.local))
}

func (t *tumblers) setLocal(node int, parent, world geom.Transform) {
	t.local[node].Pos, t.local[node].Rot = parent.Unapply(world.Pos), parent.Rot.Conj().Mul(world.Rot)
}
