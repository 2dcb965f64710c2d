package avatar

import (
	"fmt"
	"math"
	"slices"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const degree = math.Pi / 180

// requiredBones are those that VRM requires of a humanoid.
var requiredBones = []string{
	"hips", "spine", "head",
	"leftUpperLeg", "leftLowerLeg", "leftFoot", "leftUpperArm", "leftLowerArm", "leftHand",
	"rightUpperLeg", "rightLowerLeg", "rightFoot", "rightUpperArm", "rightLowerArm", "rightHand",
}

// jointFriction, in N/m³, times a bone's volume and length is the torque that its joint resists with: about what a
// twentieth of its weight has at its far end, at the density of water. It lets a doll come to rest.
const jointFriction = 500

// HumanoidRagdoll returns a ragdoll for a model's humanoid: 14 capsules with the joint limits of a person, or 13 if it has no
// chest. Their lengths are those of the skeleton, and their radii an adult's for its height, to be changed where the
// mesh is stouter. The head's grows to hold the roots of the hair. The model's rest pose must be upright with straight limbs, as a T-pose or an A-pose is.
func HumanoidRagdoll(model *vrm.Model) (RagdollDef, error) {
	h, err := newHumanoid(model)
	if err != nil {
		return RagdollDef{}, err
	}
	pelvis, chest := h.addTrunk()
	for _, side := range []string{"left", "right"} {
		h.addLeg(side, pelvis)
		h.addArm(side, chest)
	}
	return h.def, nil
}

// humanoid is a model at rest, and the ragdoll that is being made of it.
type humanoid struct {
	nodes             map[string]int
	at                map[string]geom.Vec3
	up, left, forward geom.Vec3
	size              float32 // from the ankles to the head's joint: 1.45 m in an adult
	hairRoots         []geom.Vec3
	def               RagdollDef
}

func newHumanoid(model *vrm.Model) (*humanoid, error) {
	if model == nil || model.Rig == nil || len(model.Humanoid) == 0 {
		return nil, fmt.Errorf("avatar: the model has no humanoid: %w", bones.ErrInvalid)
	}
	h, skeleton, rest := &humanoid{nodes: model.Humanoid, at: map[string]geom.Vec3{}}, newSkeleton(model.Rig), model.Rig.RestPose()
	for i, name := range append([]string{"chest", "neck"}, requiredBones...) {
		switch node, ok := h.nodes[name]; {
		case !ok && i >= 2:
			return nil, fmt.Errorf("avatar: the humanoid has no %q: %w", name, bones.ErrInvalid)
		case node < 0 || node >= len(rest):
			return nil, fmt.Errorf("avatar: Model.Humanoid[%q] is %d, and there are %d nodes: %w", name, node, len(rest), bones.ErrInvalid)
		case ok:
			h.at[name] = skeleton.transform(rest, node).Pos
		}
	}
	height := h.at["head"].Sub(h.at["leftFoot"].Lerp(h.at["rightFoot"], 0.5))
	h.size, h.up = height.Len(), height.Normalize()
	h.forward = h.at["leftUpperLeg"].Sub(h.at["rightUpperLeg"]).Cross(h.up).Normalize()
	if h.left = h.up.Cross(h.forward); h.forward == (geom.Vec3{}) {
		return nil, fmt.Errorf("avatar: the humanoid has no height, or its legs are not side by side: %w", bones.ErrInvalid)
	}
	h.findHairRoots(model.Rig, skeleton, rest)
	return h, nil
}

// add adds a capsule whose radius is a share of the humanoid's size, and returns its number.
func (h *humanoid) add(name string, parent int, from, to geom.Vec3, radius float32, joint physics.JointDef) int {
	radius = float32(radius * h.size)
	length := to.Sub(from).Len() + radius
	joint.Motor.MaxForce = jointFriction * math.Pi * radius * radius * length * length
	h.def.Bones = append(h.def.Bones, physics.RagdollBone{Parent: parent, From: from, To: to, Radius: radius, Joint: joint})
	h.def.Nodes = append(h.def.Nodes, h.nodes[name])
	return len(h.def.Bones) - 1
}

// ball returns a joint at a human bone, which points along dir at rest. It swings within a cone about middle.
func (h *humanoid) ball(name string, dir, middle geom.Vec3, cone, twist float32) physics.JointDef {
	frame := geom.Transform{Pos: h.at[name], Rot: geom.Arc(geom.Vec3{Z: 1}, dir)}
	return physics.JointDef{
		FrameA: geom.Transform{Pos: frame.Pos, Rot: geom.Arc(dir, middle).Mul(frame.Rot)}, FrameB: frame,
		Cone: cone * degree, Limit: &physics.JointLimit{Min: -twist * degree, Max: twist * degree},
	}
}

// hinge returns a joint at a human bone, which points along dir at rest and bends towards another direction.
func (h *humanoid) hinge(name string, dir, towards geom.Vec3, least, most float32) physics.JointDef {
	return physics.JointDef{
		Kind: physics.JointHinge, FrameA: geom.Transform{Pos: h.at[name], Rot: geom.Arc(geom.Vec3{Z: 1}, dir.Cross(towards))},
		Limit: &physics.JointLimit{Min: least * degree, Max: most * degree},
	}
}

// addTrunk adds capsules that lie across the body, and the head.
func (h *humanoid) addTrunk() (pelvis, chest int) {
	across := func(name string, parent int, center geom.Vec3, width, radius float32) int {
		half, bend := h.left.Scale(width*h.size/2), h.up.AddScaled(h.forward, 0.15)
		return h.add(name, parent, center.Sub(half), center.Add(half), radius, h.ball(name, h.up, bend, 25, 15))
	}
	neck := "neck"
	if _, ok := h.at[neck]; !ok {
		neck = "head"
	}
	shoulders := h.at["leftUpperArm"].Lerp(h.at["rightUpperArm"], 0.5)
	pelvis = across("hips", -1, h.at["leftUpperLeg"].Lerp(h.at["rightUpperLeg"], 0.5).AddScaled(h.up, 0.02*h.size), 0.07, 0.07)
	if _, ok := h.at["chest"]; ok {
		belly := across("spine", pelvis, h.at["spine"].Lerp(shoulders, 0.25), 0.05, 0.065)
		chest = across("chest", belly, h.at["spine"].Lerp(shoulders, 0.75), 0.07, 0.075)
	} else {
		chest = h.add("spine", pelvis, h.at["spine"].Lerp(shoulders, 0.25), h.at["spine"].Lerp(shoulders, 0.75), 0.08, h.ball("spine", h.up, h.up.AddScaled(h.forward, 0.3), 40, 25))
	}
	chin, radius := h.skull()
	h.add(neck, chest, chin, chin.AddScaled(h.up, 0.03*h.size), radius, h.ball(neck, h.up, h.up.AddScaled(h.forward, 0.1), 40, 50))
	return pelvis, chest
}

// skull returns the lower centre of the head's capsule, and its radius as a share of the size. It is an adult's, unless
// that leaves out the roots of the hair: avatars have large heads, and a root under the floor cannot be turned out of it.
func (h *humanoid) skull() (center geom.Vec3, radius float32) {
	const adult, largest = 0.065, 0.25
	for radius = adult; ; radius += 0.005 {
		center = h.at["head"].AddScaled(h.up, (radius-0.025)*h.size)
		middle, reach := center.AddScaled(h.up, 0.015*h.size), float32((radius+0.015)*h.size)
		if radius >= largest || !slices.ContainsFunc(h.hairRoots, func(root geom.Vec3) bool { return root.Sub(middle).Len() > reach }) {
			return center, radius
		}
	}
}

// findHairRoots finds the first nodes of the chains that hang from the head and begin above its joint.
func (h *humanoid) findHairRoots(rig *bones.Rig, skeleton skeleton, rest []bones.Pose) {
	for node, parent := range skeleton {
		for rig.Moves(node) && parent >= 0 && !rig.Moves(parent) {
			if parent == h.nodes["head"] {
				if root := skeleton.transform(rest, node).Pos; root.Sub(h.at["head"]).Dot(h.up) > 0 {
					h.hairRoots = append(h.hairRoots, root)
				}
				break
			}
			parent = skeleton[parent]
		}
	}
}

func (h *humanoid) addLeg(side string, pelvis int) {
	upper, lower, foot := side+"UpperLeg", side+"LowerLeg", side+"Foot"
	hip, knee, ankle := h.at[upper], h.at[lower], h.at[foot]
	down := knee.Sub(hip).Normalize()
	thigh := h.add(upper, pelvis, hip.Lerp(knee, 0.1), hip.Lerp(knee, 0.9), 0.045, h.ball(upper, down, down.AddScaled(h.forward, 0.8), 65, 30))
	shin := h.add(lower, thigh, knee.Lerp(ankle, 0.1), knee.Lerp(ankle, 0.9), 0.035, h.hinge(lower, ankle.Sub(knee), h.forward.Neg(), -2, 140))
	heel := ankle.AddScaled(h.up, -0.02*h.size)
	h.add(foot, shin, heel, heel.AddScaled(h.forward, 0.08*h.size), 0.028, h.hinge(foot, h.forward, h.up, -45, 20))
}

func (h *humanoid) addArm(side string, chest int) {
	upper, lower := side+"UpperArm", side+"LowerArm"
	shoulder, elbow, wrist := h.at[upper], h.at[lower], h.at[side+"Hand"]
	out := shoulder.Sub(h.at["leftUpperArm"].Lerp(h.at["rightUpperArm"], 0.5)).Normalize()
	middle := out.AddScaled(h.forward, 0.6).AddScaled(h.up, -0.4)
	arm := h.add(upper, chest, shoulder.Lerp(elbow, 0.1), shoulder.Lerp(elbow, 0.9), 0.03, h.ball(upper, elbow.Sub(shoulder), middle, 95, 60))
	h.add(lower, arm, elbow.Lerp(wrist, 0.1), elbow.Lerp(wrist, 1.4), 0.026, h.hinge(lower, wrist.Sub(elbow), h.forward, -2, 145)) // with the hand
}
