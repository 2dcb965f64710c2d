package joint

import (
	"math"

	"github.com/slate/slate/geom"
)

// Kind says which motions a joint leaves free. Snapshots store its values.
type Kind uint8

// The kinds, as package physics documents them.
const (
	Ball Kind = iota
	Hinge
	Slider
	Distance
	Weld
	SixAxis
	Gear
	Rack
	Pulley
)

// IsGeneral reports whether joints of the kind have a General.
func (k Kind) IsGeneral() bool { return k >= SixAxis }

// Generals returns how many Generals a joint of the kind needs.
func (k Kind) Generals() int { return int(-mask(k.IsGeneral())) }

// Def is all that the user says about a joint. Its frames are relative to the
// bodies' origins. Package physics documents the fields.
type Def struct {
	Kind           Kind
	Limited        bool
	Reference      Reference
	OverA          geom.Vec3 // kernels gather this and OverB, so in a Joint each is at a multiple of 16
	Length         float32
	OverB          geom.Vec3
	Ratio          float32
	FrameA, FrameB geom.Transform
	Limit          Limit
	Cone, ConeY    float32
	Motor          Motor
	Spring         Spring
	Break          Break
}

// Rope returns a pulley's coordinate, given its pivots in world space.
func (d *Def) Rope(a, b geom.Vec3) float32 {
	return a.Sub(d.OverA).Len() + float32(b.Sub(d.OverB).Len()*d.Ratio)
}

// A six-axis joint has three travels and then three angles, of which the last is the twist.
const Axes, firstAngle, twistAxis = 6, 3, 5

// AxisDefs is the axes of a six-axis joint, and zero for the other kinds.
type AxisDefs [Axes]AxisDef

// AxisDef is one of them. It is locked unless something in it is on.
type AxisDef struct {
	Free, Limited bool
	Limit         Limit
	Motor         Motor
	Spring        Spring
}

// Limit is the range of a joint's coordinate.
type Limit struct {
	Min, Max float32
}

// Motor drives a joint at a set speed with a bounded effort.
type Motor struct {
	MaxForce float32
	Speed    float32
	AngVel   geom.Vec3
}

// Spring pulls a joint towards a target.
type Spring struct {
	Hertz   float32
	Damping float32
	Target  float32
	Rot     geom.Quat
}

// Break holds the loads past which a joint breaks; zero is never.
type Break struct {
	Force, Torque float32
}

// The largest values accepted. They keep every product in the solver finite.
const (
	maxLength = 2e5 // m: across the whole range of coordinates
	maxSpeed  = 1e6 // m/s or rad/s
	maxForce  = math.MaxFloat32

	// MaxHertz and MaxDamping bound a spring.
	MaxHertz, MaxDamping = 1e6, 1e6

	// A gear's ratio is from 1/maxGearing to maxGearing in size, and so is that of a cone's two angles.
	maxGearing = 1e3

	// maxSwing, in radians, stays clear of half a turn, where a swing has no direction and a twist no angle.
	maxSwing = 3

	// fullTurn is 2π and a few roundings, so that a range worked out in
	// float32 from degrees is not refused.
	fullTurn = 2*math.Pi + 1e-5
)

// A Fault is a field of a Def that breaks a rule. The zero Fault is none.
type Fault struct {
	Field string
	Value float32
	Rule  string
}

// checker keeps the first fault that it is shown.
type checker struct{ Fault }

func (c *checker) require(ok bool, field string, value float32, rule string) {
	if !ok && c.Field == "" {
		c.Fault = Fault{field, value, rule}
	}
}

func (c *checker) within(field string, value, lo, hi float32, rule string) {
	c.require(value >= lo && value <= hi, field, value, rule)
}

func (c *checker) vector(field string, v geom.Vec3, bound float32, rule string) {
	for _, x := range [...]float32{v.X, v.Y, v.Z} {
		c.within(field, x, -bound, bound, rule)
	}
}

func (c *checker) rotation(field string, q geom.Quat) {
	const rule = "must be a unit quaternion"
	c.vector(field, geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}, 2, rule)
	c.within(field, q.W, -2, 2, rule)
	c.within(field, geom.Sqrt(q.Dot(q)), 0.999, 1.001, rule)
}

// only refuses values in a field that the kind does not use.
func (c *checker) only(used bool, field, rule string, values ...float32) {
	for _, v := range values {
		c.require(used || v == 0, field, v, rule)
	}
}

// Check returns the first rule that d breaks.
func (d *Def) Check() Fault {
	var c checker
	c.require(d.Kind <= Pulley, "Kind", float32(d.Kind), "must be a kind of joint")
	c.vector("FrameA.Pos", d.FrameA.Pos, maxLength, "must be within 200 km of the body")
	c.rotation("FrameA.Rot", d.FrameA.Rot)
	c.vector("FrameB.Pos", d.FrameB.Pos, maxLength, "must be within 200 km of the body")
	c.rotation("FrameB.Rot", d.FrameB.Rot)
	c.within("Length", d.Length, 0, maxLength, "must be from 0 to 200 km")
	c.only(d.Kind == Distance || d.Kind == Pulley, "Length", "is only for a JointDistance or JointPulley", d.Length)
	c.within("Cone", d.Cone, 0, fullTurn/2, "must be from 0 to π")
	c.only(d.Kind == Ball, "Cone", "is only for a JointBall", d.Cone)
	c.require(d.ConeY == 0 || d.ConeY <= fullTurn/2 && d.ConeY <= d.Cone*maxGearing && d.Cone <= d.ConeY*maxGearing,
		"ConeY", d.ConeY, "must be 0, or at most π and within 1,000 times Cone")
	d.checkTransmission(&c)
	c.within("Break.Force", d.Break.Force, 0, maxForce, "must not be negative")
	c.within("Break.Torque", d.Break.Torque, 0, maxForce, "must not be negative")
	d.checkLimit(&c)
	d.checkMotor(&c)
	d.checkSpring(&c)
	return c.Fault
}

func (d *Def) checkTransmission(c *checker) {
	size := max(d.Ratio, -d.Ratio)
	c.only(d.Kind >= Gear, "Ratio", "is only for a JointGear, JointRack or JointPulley", d.Ratio)
	c.require(d.Kind < Gear || size*maxGearing >= 0.999 && size <= maxGearing, "Ratio", d.Ratio, "must be from 0.001 to 1,000 in size")
	c.require(d.Kind != Pulley || d.Ratio > 0, "Ratio", d.Ratio, "must not be negative for a JointPulley")
	c.require(!d.IsCarried() || d.Kind == Gear || d.Kind == Rack, "Carried", 1, "is only for a JointGear or JointRack")
	for i, over := range [...]geom.Vec3{d.OverA, d.OverB} {
		field := [...]string{"OverA", "OverB"}[i]
		c.vector(field, over, 10*maxLength, "must be within 2,000 km of the origin")
		c.only(d.Kind == Pulley, field, "is only for a JointPulley", over.X, over.Y, over.Z)
	}
	const rule = "is not for a JointSixAxis, which uses Axes"
	c.require(d.Kind != SixAxis || !d.Limited, "Limit.Max", d.Limit.Max, rule)
	c.only(d.Kind != SixAxis, "Motor", rule, d.Motor.MaxForce, d.Motor.Speed)
	c.only(d.Kind != SixAxis, "Spring", rule, d.Spring.Hertz, d.Spring.Damping, d.Spring.Target)
}

// Check returns the first rule that the axes break, and in which.
func (a *AxisDefs) Check() (axis int, f Fault) {
	for axis = range a {
		x := &a[axis]
		d := Def{Kind: Slider, Limited: x.Limited, Limit: x.Limit, Motor: x.Motor, Spring: x.Spring}
		var c checker
		if axis >= firstAngle {
			d.Kind = Hinge
		}
		if axis >= firstAngle && axis != twistAxis {
			const rule = "must be within ±3 radians; an axis that turns further must be z"
			c.within("Limit.Min", x.Limit.Min, -maxSwing, maxSwing, rule)
			c.within("Limit.Max", x.Limit.Max, -maxSwing, maxSwing, rule)
			c.within("Spring.Target", x.Spring.Target, -maxSwing, maxSwing, rule)
		}
		d.checkLimit(&c)
		d.checkMotor(&c)
		d.checkSpring(&c)
		if c.Field != "" {
			return axis, c.Fault
		}
	}
	return 0, Fault{}
}

// coordinate checks a value of the joint's coordinate.
func (d *Def) coordinate(c *checker, field string, value float32) {
	if d.Kind == Slider || d.Kind == Distance || d.Kind >= Gear {
		c.within(field, value, -maxLength, maxLength, "must be within ±200 km")
	} else {
		c.within(field, value, -fullTurn, fullTurn, "must be within ±2π radians")
	}
}

func (d *Def) checkLimit(c *checker) {
	l := d.Limit
	d.coordinate(c, "Limit.Min", l.Min)
	d.coordinate(c, "Limit.Max", l.Max)
	c.only(d.Limited, "Limit", "must be zero while off", l.Min, l.Max)
	c.require(!d.Limited || d.Kind != Weld, "Limit.Max", l.Max, "is not for a JointWeld")
	c.require(l.Min <= l.Max, "Limit.Min", l.Min, "must not exceed Limit.Max")
	c.require(d.Kind != Distance || l.Min >= 0, "Limit.Min", l.Min, "must not be negative for a JointDistance")
	c.require(d.Kind > Hinge || l.Max-l.Min <= fullTurn, "Limit.Max", l.Max, "must be within 2π of Limit.Min")
}

func (d *Def) checkMotor(c *checker) {
	m := &d.Motor
	c.within("Motor.MaxForce", m.MaxForce, 0, maxForce, "must not be negative")
	c.within("Motor.Speed", m.Speed, -maxSpeed, maxSpeed, "must be within ±1e6")
	c.vector("Motor.AngVel", m.AngVel, maxSpeed, "must be within ±1e6")
	c.only(d.Kind != Weld, "Motor", "is not for a JointWeld", m.MaxForce, m.Speed)
	c.only(d.Kind != Ball, "Motor.Speed", "is not for a JointBall, which uses Motor.AngVel", m.Speed)
	c.only(d.Kind == Ball, "Motor.AngVel", "is only for a JointBall", m.AngVel.X, m.AngVel.Y, m.AngVel.Z)
}

func (d *Def) checkSpring(c *checker) {
	s := &d.Spring
	c.within("Spring.Hertz", s.Hertz, 0, MaxHertz, "must be from 0 to 1e6")
	c.within("Spring.Damping", s.Damping, 0, MaxDamping, "must be from 0 to 1e6")
	d.coordinate(c, "Spring.Target", s.Target)
	c.rotation("Spring.Rot", s.Rot)
	c.only(d.Kind != Weld, "Spring", "is not for a JointWeld; a JointBall with a spring is a soft weld", s.Hertz, s.Damping, s.Target)
	c.only(d.Kind != Ball, "Spring.Target", "is not for a JointBall, which uses Spring.Rot", s.Target)
	c.only(d.Kind == Ball, "Spring.Rot", "is only for a JointBall", s.Rot.X, s.Rot.Y, s.Rot.Z)
}
