// Package joint holds the state of joints and solves them eight at a time.
//
// A joint is solved exactly, as one block, by eliminating its rows in turn.
// Three "base" rows, which are always active, come first: they keep the pivots together or, in a slider,
// the frames parallel. Three "free" rows along the axes of the frame on A carry
// the remaining locks, the spring, the motor and the limits, and each feels the
// mass that is left once the rows before it are satisfied. So a door on a far
// hinge does not sag, and a spring has the frequency that was asked for.
//
// Arms, axes and masses are worked out again in every substep. Kept fixed over
// a step, they make a chain under tension unstable.
//
// The package assumes that no dynamic body appears twice in a block, and that
// every index in a block is in range.
package joint

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Joints of one class share blocks and kernels.
const (
	classPoint = iota // a ball with no limit, motor or spring: base rows only
	classTurn         // other balls, hinges and welds: the free rows are angular
	classSlide        // sliders: the base rows are angular
	classRod          // distance joints: one free row and no base ones
	classAxes         // six-axis joints: general rows

	// Transmission is the class of gears, racks and pulleys, which have one general row. Those before it can form trees.
	Transmission

	// Classes is the number of classes.
	Classes
)

// unbounded stands for the end of a limit that is off.
const unbounded = 1e9

// A mask is all ones or all zeros, as a comparison leaves it in a lane.
func mask(on bool) int32 {
	if on {
		return -1
	}
	return 0
}

// Joint is what the solver keeps of a joint between steps.
//
// Kernels gather its fields four floats at a time. All that a step needs of a
// plain ball is in the first cache line.
type Joint struct {
	anchorA     geom.Vec3 // from A's centre of mass, in A's axes
	forceBound  float32   // squared: beyond it the joint breaks, or has overflowed
	anchorB     geom.Vec3
	torqueBound float32
	base        geom.Vec3 // force of the base rows in the last substep
	position    float32   // the coordinate in the last substep
	force       geom.Vec3 // on B, over the last step
	class       uint8
	broken      bool
	_           [2]byte

	spring   geom.Vec3 // forces of the free rows in the last substep
	limit    float32
	motor    geom.Vec3
	cone     float32
	settings settings
	torque   geom.Vec3 // on B about its pivot, over the last step

	def Def
}

// settings is a Def in the form that the kernels read.
type settings struct {
	frameA, frameB geom.Quat
	invRest        geom.Quat // undoes a ball's rotation at rest
	speed          geom.Vec3 // of the motor, along each free row
	maxForce       float32
	min, max       float32
	cone           float32
	target         float32 // of the spring or lock on the last free row
	omega, damping float32 // of the spring
	ball           int32   // mask: the first two free rows are not locked
	rigid          int32   // mask: the last free row is locked

	// An angle is known only up to whole turns. It is taken nearest to its last
	// value, clamped to this window so that a teleport cannot wind it up.
	windowMin, windowMax float32

	flattening float32 // of an elliptical cone; see flattenGo
	_          float32
}

// New returns a joint at rest. def must pass Check, and the bodies' centres of
// mass are relative to their origins.
func New(def *Def, centerA, centerB geom.Vec3) Joint {
	j := Joint{def: *def}
	j.SetCenters(centerA, centerB)
	j.bake()
	j.centerPosition()
	return j
}

// Start makes g that of a new joint of a general kind.
func (j *Joint) Start(g *General, axes *AxisDefs) {
	*g = General{}
	g.Bake(j, axes)
	j.centerPosition()
}

func (j *Joint) centerPosition() {
	if j.class != Transmission {
		j.position = (j.settings.windowMin + j.settings.windowMax) / 2
	}
}

// Idle returns the joint for empty lanes, which does nothing.
func Idle() Joint {
	return Joint{settings: settings{frameA: geom.Identity(), frameB: geom.Identity(), invRest: geom.Identity()}}
}

// SetCenters tells the joint where its bodies' centres of mass now are.
func (j *Joint) SetCenters(a, b geom.Vec3) {
	j.anchorA, j.anchorB = j.def.FrameA.Pos.Sub(a), j.def.FrameB.Pos.Sub(b)
}

// Def returns the joint's definition.
func (j *Joint) Def() Def { return j.def }

// Tune replaces the limits, motor, spring and break loads with those of def,
// which must pass Check and be otherwise unchanged. The class may change.
func (j *Joint) Tune(def *Def) {
	j.def = *def
	j.bake()
	if j.class == classPoint {
		j.forgetRows()
	}
}

// Class returns a number below Classes. Only joints of one class share a block.
func (j *Joint) Class() int { return int(j.class) }

// Broken reports whether the last step took the joint past a break load.
func (j *Joint) Broken() bool { return j.broken }

// Reaction returns the force and the torque about B's pivot that the joint put
// on B, averaged over the last step that solved it.
func (j *Joint) Reaction() (force, torque geom.Vec3) { return j.force, j.torque }

// bake derives from the definition what the kernels read.
func (j *Joint) bake() {
	d := &j.def
	s := settings{
		frameA: d.FrameA.Rot, frameB: d.FrameB.Rot, invRest: d.Spring.Rot.Conj(),
		speed: geom.Vec3{Z: d.Motor.Speed}, maxForce: d.Motor.MaxForce,
		min: -unbounded, max: unbounded, cone: unbounded,
		target: d.Length + d.Spring.Target, omega: 2 * math.Pi * d.Spring.Hertz, damping: d.Spring.Damping,
	}
	if d.Cone > 0 {
		s.cone = d.Cone
	}
	if d.ConeY > 0 {
		s.flattening = float32((d.Cone/d.ConeY)*(d.Cone/d.ConeY)) - 1
	}
	if d.Limited {
		s.min, s.max = d.Limit.Min, d.Limit.Max
	}
	s.setWindow(d.Limited)

	loose := d.Limited || d.Cone > 0 || s.maxForce > 0 || s.omega > 0
	switch {
	case d.Kind.IsGeneral():
		s.cone, s.speed = 0, geom.Vec3{} // so measuring the cone gives the swing
	case d.Kind == Ball:
		s.ball, s.speed = mask(true), d.Motor.AngVel
	case d.Kind == Weld, d.Kind == Distance && !loose:
		s.rigid, s.target = mask(true), d.Length
	case d.Limited && s.min == s.max:
		s.rigid, s.target = mask(true), s.min
		s.min, s.max, s.maxForce = -unbounded, unbounded, 0
	}

	j.class = [...]uint8{
		Ball: classTurn, Hinge: classTurn, Slider: classSlide, Distance: classRod, Weld: classTurn,
		SixAxis: classAxes, Gear: Transmission, Rack: Transmission, Pulley: Transmission,
	}[d.Kind]
	if d.Kind == Ball && !loose {
		j.class = classPoint
	}
	if j.plain() {
		// A snapshot leaves these zeros out, so their signs must not matter later.
		*d = Def{FrameA: d.FrameA, FrameB: d.FrameB, Spring: Spring{Rot: geom.Identity()}, Break: d.Break}
	}
	j.settings, j.forceBound, j.torqueBound = s, bound(d.Break.Force), bound(d.Break.Torque)
}

func (s *settings) setWindow(limited bool) {
	if s.windowMin, s.windowMax = s.target, s.target; limited && s.rigid == 0 {
		// From anywhere in the window, the whole range and more is within half a turn.
		mid := float32((s.min + s.max) / 2)
		s.windowMin, s.windowMax = lanes.Min(s.min+math.Pi/2, mid), lanes.Max(s.max-math.Pi/2, mid)
	}
}

func bound(load float32) float32 {
	if load == 0 {
		return math.MaxFloat32
	}
	return lanes.Min(load*load, math.MaxFloat32)
}

// Position returns the joint's coordinate, given its two frames in world space.
func (j *Joint) Position(a, b geom.Transform) float32 {
	switch j.def.Kind {
	case Slider:
		return a.Unapply(b.Pos).Z
	case Distance:
		return b.Pos.Sub(a.Pos).Len()
	case Gear, Rack:
		return j.position
	case Pulley:
		return j.def.Rope(a.Pos, b.Pos)
	}
	angle, _, _, _ := swingTwist(shortWay(a.Rot.Conj().Mul(b.Rot)))
	return unwrap(angle, j.position, j.settings.windowMin, j.settings.windowMax)
}
