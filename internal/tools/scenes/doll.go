package scenes

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const (
	dollParts = 14

	lowerSpine = 1
	leftThigh  = 6
	rightThigh = 8
)

// A dollPart is a capsule and the joint to its parent, relative to the doll's origin.
type dollPart struct {
	a, b   geom.Vec3
	radius float32

	parent            int
	kind              physics.JointKind
	onParent, onChild geom.Transform // some start apart, as in the original
	cone, low, high   float32        // degrees
	friction          float32        // newton-metres
}

// centre returns the origin of the part's body.
func (p dollPart) centre() geom.Vec3 { return p.a.Lerp(p.b, 0.5) }

func (p dollPart) jointDef() physics.JointDef {
	const degree = math.Pi / 180
	return physics.JointDef{
		Kind:   p.kind,
		FrameA: geom.Transform{Pos: p.onParent.Pos.Sub(doll[p.parent].centre()), Rot: p.onParent.Rot},
		FrameB: geom.Transform{Pos: p.onChild.Pos.Sub(p.centre()), Rot: p.onChild.Rot},
		Cone:   p.cone * degree,
		Limit:  &physics.JointLimit{Min: p.low * degree, Max: p.high * degree},
		Motor:  physics.JointMotor{MaxForce: p.friction},
		Spring: physics.JointSpring{Hertz: 1, Damping: 0.7},
	}
}

func frame(x, y, z, qx, qy, qz, qw float32) geom.Transform {
	return geom.Transform{Pos: vec(x, y, z), Rot: geom.Quat{X: qx, Y: qy, Z: qz, W: qw}.Normalize()}
}

// doll has the measurements of the human in Box3D's rain benchmark.
var doll = [dollParts]dollPart{
	{ // pelvis
		a: vec(0.07, 1.0117, -0.0443), b: vec(-0.07, 1.0117, -0.0443), radius: 0.13,
	},
	{ // spine1
		a: vec(0.06, 1.1655, -0.0298), b: vec(-0.06, 1.1655, -0.0298), radius: 0.12,
		parent: 0, cone: 25, low: -15, high: 15, friction: 5,
		onParent: frame(0, 1.1135, -0.0348, -0.6726, 0, 0, 0.74),
		onChild:  frame(0, 1.1212, -0.0341, -0.6726, 0, 0, 0.74),
	},
	{ // spine2
		a: vec(0.08, 1.286, -0.0431), b: vec(-0.08, 1.286, -0.0431), radius: 0.1,
		parent: 1, cone: 25, low: -15, high: 15, friction: 5,
		onParent: frame(0, 1.202, -0.0264, -0.7106, 0, 0, 0.7036),
		onChild:  frame(0, 1.2025, -0.0272, -0.7106, 0, 0, 0.7036),
	},
	{ // spine3
		a: vec(0.11, 1.4357, -0.0811), b: vec(-0.11, 1.4357, -0.0811), radius: 0.145,
		parent: 2, cone: 15, low: -10, high: 10, friction: 5,
		onParent: frame(0, 1.3186, -0.0283, -0.7425, 0, 0, 0.6699),
		onChild:  frame(0, 1.3104, -0.0282, -0.7425, 0, 0, 0.6699),
	},
	{ // neck
		a: vec(0, 1.5923, -0.0449), b: vec(0, 1.6452, -0.0161), radius: 0.07,
		parent: 3, cone: 45, low: -15, high: 15, friction: 4,
		onParent: frame(0, 1.5756, -0.0558, -0.4751, 0, 0, 0.8799),
		onChild:  frame(0, 1.5756, -0.0558, -0.4751, 0, 0, 0.8799),
	},
	{ // head
		a: vec(0, 1.7094, 0.0209), b: vec(0, 1.768, 0.0076), radius: 0.0975,
		parent: 4, cone: 15, low: -15, high: 15, friction: 2,
		onParent: frame(0, 1.6533, -0.0032, -0.6611, 0, 0, 0.7503),
		onChild:  frame(0, 1.6583, -0.0013, -0.6611, 0, 0, 0.7503),
	},
	{ // thighL
		a: vec(0.1208, 0.9518, -0.0406), b: vec(0.1014, 0.5566, -0.0323), radius: 0.09,
		parent: 0, cone: 10, low: -60, high: 40, friction: 5,
		onParent: frame(0.05, 0.9861, -0.0351, -0.5013, 0.5012, -0.4868, 0.5104),
		onChild:  frame(0.0904, 0.9861, -0.0351, -0.5013, 0.5012, -0.4868, 0.5104),
	},
	{ // calfL
		a: vec(0.1012, 0.5369, -0.036), b: vec(0.0979, 0.1078, -0.1113), radius: 0.075,
		parent: 6, kind: physics.JointHinge, low: -5, high: 45, friction: 5,
		onParent: frame(0.1012, 0.527, -0.0374, -0.4998, 0.5651, -0.4255, 0.4998),
		onChild:  frame(0.1012, 0.527, -0.0374, -0.4998, 0.5651, -0.4255, 0.4998),
	},
	{ // thighR
		a: vec(-0.1208, 0.9518, -0.0406), b: vec(-0.1014, 0.5566, -0.0323), radius: 0.09,
		parent: 0, cone: 10, low: -30, high: 60, friction: 5,
		onParent: frame(-0.05, 0.9861, -0.0351, 0.4893, -0.5129, -0.4988, 0.4988),
		onChild:  frame(-0.0904, 0.9861, -0.0351, 0.4893, -0.5129, -0.4988, 0.4988),
	},
	{ // calfR
		a: vec(-0.1012, 0.5372, -0.0359), b: vec(-0.0986, 0.108, -0.1114), radius: 0.075,
		parent: 8, kind: physics.JointHinge, low: -45, high: 5, friction: 5,
		onParent: frame(-0.1012, 0.527, -0.0374, 0.5651, -0.4998, -0.4998, 0.4255),
		onChild:  frame(-0.1012, 0.527, -0.0374, 0.5651, -0.4998, -0.4998, 0.4255),
	},
	{ // upperArmL
		a: vec(0.2038, 1.4843, -0.1159), b: vec(0.301, 1.2539, -0.1175), radius: 0.075,
		parent: 3, cone: 60, low: -5, high: 5, friction: 5,
		onParent: frame(0.2038, 1.4843, -0.1159, 0.3594, 0.3958, 0.2265, 0.8141),
		onChild:  frame(0.2038, 1.4843, -0.1159, 0.6536, 0.2758, 0, 0.7048),
	},
	{ // lowerArmL
		a: vec(0.3056, 1.2429, -0.1176), b: vec(0.4143, 0.9827, -0.0153), radius: 0.05,
		parent: 10, kind: physics.JointHinge, low: -5, high: 60, friction: 5,
		onParent: frame(0.3056, 1.2429, -0.1176, 0.5305, -0.496, -0.2698, 0.6322),
		onChild:  frame(0.3056, 1.2429, -0.1176, 0.5305, -0.496, -0.2698, 0.6322),
	},
	{ // upperArmR
		a: vec(-0.2038, 1.4843, -0.1159), b: vec(-0.301, 1.2539, -0.1175), radius: 0.075,
		parent: 3, cone: 60, low: -5, high: 5, friction: 5,
		onParent: frame(-0.2038, 1.4843, -0.1159, 0.3926, -0.3797, -0.1985, 0.8138),
		onChild:  frame(-0.2038, 1.4843, -0.1159, 0.6536, -0.2758, 0, 0.7048),
	},
	{ // lowerArmR
		a: vec(-0.3056, 1.2429, -0.1176), b: vec(-0.4143, 0.9827, -0.0153), radius: 0.05,
		parent: 12, kind: physics.JointHinge, low: -60, high: 5, friction: 5,
		onParent: frame(-0.3056, 1.2429, -0.1176, -0.496, 0.5305, -0.6322, 0.2698),
		onChild:  frame(-0.3056, 1.2429, -0.1176, -0.496, 0.5305, -0.6322, 0.2698),
	},
}
