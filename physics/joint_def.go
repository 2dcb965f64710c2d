package physics

import "github.com/slate/slate/geom"

// Joint is the handle of a joint in one world. The zero Joint is no joint.
type Joint struct {
	index      int32
	generation uint32
	world      uint32
}

// JointKind says which motions a joint leaves free. The axis of a joint is
// the z axis of its frame on body A.
type JointKind uint8

const (
	// JointBall holds the two pivots together and lets the bodies turn any way.
	JointBall JointKind = iota
	// JointHinge holds the two pivots together and lets B turn about the axis.
	JointHinge
	// JointSlider keeps the two frames parallel and lets B travel along the axis.
	JointSlider
	// JointDistance keeps the two pivots a set length apart.
	JointDistance
	// JointWeld holds the two frames together.
	JointWeld
	// JointSixAxis has a lock, or a limit, motor and spring, on each of three travels and three angles; see Axes.
	JointSixAxis
	// JointGear turns B about the z axis of its frame by Ratio for each radian that A turns about that of its own.
	// Like a rack, it holds nothing else: the bodies need hinges or sliders of their own.
	JointGear
	// JointRack moves B along the z axis of its frame by Ratio metres for each radian that A turns about that of its own.
	JointRack
	// JointPulley is a rope from A's pivot to OverA, and on from OverB to B's pivot.
	JointPulley
)

// JointDef describes a joint between two bodies, A and B. The zero JointDef
// is a free ball joint at the bodies' origins.
//
// Every kind but JointWeld has one coordinate, to which Limit, Motor and Spring
// refer: B's angle about the axis in radians (a hinge, and the twist of a ball
// joint), its travel along the axis in metres (a slider), or the distance
// between the pivots. Angle and travel are zero where the frames coincide.
//
// That of a gear or a rack is how far B has slipped since the joint was added. It
// is held at zero until a Limit (backlash), a Motor (a clutch) or a Spring (a belt)
// frees it. That of a pulley is the rope's length, with B's side counted Ratio times.
// A JointSixAxis has Axes instead.
//
// Setting a field that the kind has no use for is an error.
type JointDef struct {
	_ struct{}

	Kind JointKind

	// FrameA and FrameB place the pivot and axes on each body, relative to the
	// body's origin. With InWorld they are in world space instead, and are
	// fixed to the bodies as these stand now.
	FrameA, FrameB geom.Transform
	InWorld        bool

	// Collide lets the two bodies touch each other.
	Collide bool

	// Length is the length of a JointDistance; zero takes the present distance
	// between the pivots. The joint is a rigid rod until a Limit, a Motor or a
	// Spring frees it. A rope is a Limit from zero to its length.
	//
	// It is also the length of a JointPulley's rope, which can go slack but not stretch
	// until a Limit, a Motor or a Spring takes over.
	Length float32
	// Ratio is that of a JointGear, JointRack or JointPulley, from 0.001 to 1,000 in size. Zero means 1.
	// Gears that mesh, with their axes the same way, have a negative one.
	Ratio float32
	// Carried is for a JointGear or JointRack whose bodies are both mounted on a third that moves, as in a car. Their motion
	// is then measured against that, and not against the world. A wheel's pivot must be on its axle, and two gears must not share an axis.
	Carried bool
	// OverA and OverB are where a JointPulley's rope leaves its wheels, always in world space.
	OverA, OverB geom.Vec3
	// Axes is those of a JointSixAxis; nil locks them all.
	Axes *JointAxes

	// Limit bounds the coordinate; nil is no limit.
	Limit *JointLimit
	// Cone bounds the angle between the two z axes of a JointBall, in radians up to
	// π; zero is no limit.
	Cone float32
	// ConeY, unless it is zero, makes the cone elliptical, as a shoulder's or a hip's is. It then bounds the
	// swing about the y axis of the frame on A, and Cone that about x.
	ConeY float32

	Motor  JointMotor
	Spring JointSpring
	Break  JointBreak

	// UserData comes back in the joint's state and events.
	UserData uint64
}

// JointLimit is the range of a joint's coordinate. A range of angles lies
// within ±2π and spans at most 2π. Equal ends lock the coordinate.
type JointLimit struct {
	_ struct{}

	Min, Max float32
}

// JointMotor drives a joint at a set speed with a bounded effort. At zero
// speed it is dry friction. The zero JointMotor is off.
type JointMotor struct {
	_ struct{}

	// MaxForce is the greatest effort: newtons where the coordinate is a length,
	// and newton-metres where it is an angle.
	MaxForce float32
	// Speed is the wanted rate of the coordinate. A JointBall uses AngVel instead.
	Speed float32
	// AngVel is the wanted angular velocity of a JointBall's B relative to A, in the
	// axes of the frame on A.
	AngVel geom.Vec3
}

// JointSpring pulls a joint towards a target. Its strength is a frequency, so
// it does not depend on the masses. The zero JointSpring is off.
type JointSpring struct {
	_ struct{}

	// Hertz is the frequency at which the two bodies alone would oscillate.
	Hertz float32
	// Damping is the damping ratio: 1 just stops the overshoot.
	Damping float32
	// Target is the coordinate at rest; for a JointDistance it is added to Length.
	// A JointBall uses Rot instead.
	Target float32
	// Rot is the rotation at rest of a JointBall's frame on B within its frame on A.
	Rot geom.Quat
}

// JointBreak holds the loads past which a joint breaks: the step removes it
// and reports an event. Zero is unbreakable.
type JointBreak struct {
	_ struct{}

	// Force is in newtons and Torque in newton-metres, each averaged over a step.
	Force, Torque float32
}
