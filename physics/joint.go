package physics

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/joint"
)

// JointState is where a joint is and what it bears.
type JointState struct {
	_ struct{}

	A, B Body
	Kind JointKind
	// FrameA and FrameB are the joint's two frames in world space.
	FrameA, FrameB geom.Transform
	// Position is the joint's coordinate and Speed its rate. An angle is given
	// nearest to the Limit or, with none, within half a turn of Spring.Target.
	Position, Speed float32
	// Travel and Angles are the six coordinates of a JointSixAxis, whose Position is Angles.Z.
	Travel, Angles geom.Vec3
	// Force and Torque are what the joint put on B at B's pivot, in world axes,
	// averaged over the last step in which it was awake. They include the limit,
	// the motor and the spring. A took the opposite.
	Force, Torque geom.Vec3
	UserData      uint64
}

// AddJoint joins two bodies and wakes them. To hold a body to the world, join it to a
// static body, which needs no shape. Removing either body removes the joint.
func (w *World) AddJoint(a, b Body, def JointDef) (Joint, error) {
	x, err := w.lockBody(a)
	if err != nil {
		return Joint{}, err
	}
	defer w.mu.Unlock()
	y, err := w.bodyIndex(b)
	if err != nil {
		return Joint{}, err
	}
	if x == y {
		return Joint{}, fmt.Errorf("physics: a body cannot be joined to itself: %w", ErrInvalid)
	}
	stateA, stateB := &w.data.Bodies.States[x], &w.data.Bodies.States[y]
	inner, err := def.resolve(stateA.Pose(), stateB.Pose())
	axes, axesErr := def.resolveAxes()
	if err = cmp.Or(err, axesErr); err == nil {
		err = w.data.RoomForJoints(1, inner.Kind.Generals())
	}
	if err != nil {
		return Joint{}, err
	}
	return w.jointHandle(w.data.AddJoint(x, y, &inner, &axes, def.Collide, def.UserData)), nil
}

// resolve checks d and returns it as the solver takes it, for bodies at the given poses.
func (d *JointDef) resolve(poseA, poseB geom.Transform) (joint.Def, error) {
	if err := cmp.Or(
		check.Vector("JointDef.FrameA.Pos", d.FrameA.Pos, check.MaxCoordinate), check.Rotation("JointDef.FrameA.Rot", d.FrameA.Rot),
		check.Vector("JointDef.FrameB.Pos", d.FrameB.Pos, check.MaxCoordinate), check.Rotation("JointDef.FrameB.Rot", d.FrameB.Rot),
		check.Rotation("JointDef.Spring.Rot", d.Spring.Rot),
	); err != nil {
		return joint.Def{}, err
	}
	local := func(frame, pose geom.Transform) geom.Transform {
		frame.Rot = frame.Rot.Normalize()
		if d.InWorld {
			return geom.Transform{Pos: pose.Unapply(frame.Pos), Rot: pose.Rot.Conj().Mul(frame.Rot).Normalize()}
		}
		return frame
	}
	def := joint.Def{
		Kind: joint.Kind(d.Kind), FrameA: local(d.FrameA, poseA), FrameB: local(d.FrameB, poseB), Length: d.Length,
		Limited: d.Limit != nil, Limit: d.Limit.inner(), Cone: d.Cone, ConeY: d.ConeY, Ratio: d.Ratio, OverA: d.OverA, OverB: d.OverB,
		Motor: d.Motor.inner(), Spring: d.Spring.inner(), Break: d.Break.inner(),
	}
	if d.Kind >= JointGear && d.Ratio == 0 {
		def.Ratio = 1
	}
	if d.Carried && d.Kind != JointGear && d.Kind != JointRack {
		return def, fmt.Errorf("physics: JointDef.Carried is only for a JointGear or JointRack: %w", ErrInvalid)
	} else if d.Carried && !def.Carry(poseA.Mul(def.FrameA), poseB.Mul(def.FrameB)) {
		return def, fmt.Errorf("physics: JointDef.Carried is set, but the gears share an axis; join each to a third gear: %w", ErrInvalid)
	}
	if err := checkJoint(&def); err != nil || d.Length != 0 {
		return def, err
	}
	if a, b := poseA.Apply(def.FrameA.Pos), poseB.Apply(def.FrameB.Pos); d.Kind == JointDistance {
		def.Length = b.Sub(a).Len()
	} else if d.Kind == JointPulley {
		def.Length = def.Rope(a, b)
	}
	return def, checkJoint(&def)
}

func (l *JointLimit) inner() joint.Limit {
	if l == nil {
		return joint.Limit{}
	}
	return joint.Limit{Min: l.Min, Max: l.Max}
}

func (m JointMotor) inner() joint.Motor {
	return joint.Motor{MaxForce: m.MaxForce, Speed: m.Speed, AngVel: m.AngVel}
}

func (s JointSpring) inner() joint.Spring {
	return joint.Spring{Hertz: s.Hertz, Damping: s.Damping, Target: s.Target, Rot: s.Rot.Normalize()}
}

func (b JointBreak) inner() joint.Break { return joint.Break{Force: b.Force, Torque: b.Torque} }

func outerLimit(limited bool, l joint.Limit) *JointLimit {
	if !limited {
		return nil
	}
	return &JointLimit{Min: l.Min, Max: l.Max}
}

func outerMotor(m joint.Motor) JointMotor {
	return JointMotor{MaxForce: m.MaxForce, Speed: m.Speed, AngVel: m.AngVel}
}

func outerSpring(s joint.Spring) JointSpring {
	return JointSpring{Hertz: s.Hertz, Damping: s.Damping, Target: s.Target, Rot: s.Rot}
}

func checkJoint(def *joint.Def) error { return faultError(def.Check()) }

func faultError(f joint.Fault) error {
	switch {
	case f.Field == "":
		return nil
	case f.Value-f.Value != 0:
		return fmt.Errorf("physics: JointDef.%s is %v: %w", f.Field, f.Value, ErrNotFinite)
	default:
		return fmt.Errorf("physics: JointDef.%s is %v, but it %s: %w", f.Field, f.Value, f.Rule, ErrInvalid)
	}
}

// RemoveJoint removes a joint and wakes its bodies.
func (w *World) RemoveJoint(j Joint) error {
	id, err := w.lockJoint(j)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.data.RemoveJoint(id)
	return nil
}

// Joints appends every joint to dst.
func (w *World) Joints(dst []Joint) ([]Joint, error) {
	if err := w.rlock(); err != nil {
		return dst, err
	}
	defer w.mu.RUnlock()
	for id := range w.data.Joints.Edges.Live.All {
		dst = append(dst, w.jointHandle(id))
	}
	return dst, nil
}

// JointDef returns a joint's present definition, with its frames relative to the bodies.
func (w *World) JointDef(j Joint) (JointDef, error) {
	id, err := w.rlockJoint(j)
	if err != nil {
		return JointDef{}, err
	}
	defer w.mu.RUnlock()
	d, info := w.data.Joints.All[id].Def(), &w.data.Joints.Infos[id]
	def := JointDef{
		Kind: JointKind(d.Kind), FrameA: d.FrameA, FrameB: d.FrameB, Collide: info.Collide, Length: d.Length, Cone: d.Cone,
		ConeY: d.ConeY, Ratio: d.Ratio, Carried: d.IsCarried(), OverA: d.OverA, OverB: d.OverB,
		Limit: outerLimit(d.Limited, d.Limit), Motor: outerMotor(d.Motor), Spring: outerSpring(d.Spring),
		Break:    JointBreak{Force: d.Break.Force, Torque: d.Break.Torque},
		UserData: info.UserData,
	}
	if d.Kind == joint.SixAxis {
		def.Axes = outerAxes(w.data.Joints.Generals.Of(id).Axes())
	}
	return def, nil
}

// JointState returns where a joint is and what it bears.
func (w *World) JointState(j Joint) (JointState, error) {
	id, err := w.rlockJoint(j)
	if err != nil {
		return JointState{}, err
	}
	defer w.mu.RUnlock()
	return w.jointState(id), nil
}

func (w *World) jointState(id int32) JointState {
	x, y := w.data.Joints.Edges.Bodies(id)
	j, a, b := &w.data.Joints.All[id], &w.data.Bodies.States[x], &w.data.Bodies.States[y]
	def := j.Def()
	s := JointState{
		A: w.bodyHandle(x), B: w.bodyHandle(y), Kind: JointKind(def.Kind), UserData: w.data.Joints.Infos[id].UserData,
		FrameA: a.Pose().Mul(def.FrameA), FrameB: b.Pose().Mul(def.FrameB),
	}
	s.Position = j.Position(s.FrameA, s.FrameB)
	s.Force, s.Torque = j.Reaction()

	if s.Kind == JointSixAxis {
		s.Travel, s.Angles = j.Coordinates(s.FrameA, s.FrameB)
	}

	if def.IsCarried() {
		s.Speed = def.CarriedSpeed(s.FrameA, s.FrameB, lanes.Row{Lin: velocityAt(a, s.FrameA.Pos), Ang: a.Vel.Ang}, lanes.Row{Lin: velocityAt(b, s.FrameB.Pos), Ang: b.Vel.Ang})
		return s
	}
	_, _, axis := s.FrameA.Rot.Axes()
	_, _, other := s.FrameB.Rot.Axes()
	switch s.Kind {
	case JointGear:
		s.Speed = b.Vel.Ang.Dot(other) - float32(a.Vel.Ang.Dot(axis)*def.Ratio)
	case JointRack:
		s.Speed = velocityAt(b, s.FrameB.Pos).Dot(other) - float32(a.Vel.Ang.Dot(axis)*def.Ratio)
	case JointPulley:
		s.Speed = velocityAt(a, s.FrameA.Pos).Dot(s.FrameA.Pos.Sub(def.OverA).Normalize()) +
			float32(velocityAt(b, s.FrameB.Pos).Dot(s.FrameB.Pos.Sub(def.OverB).Normalize())*def.Ratio)
	case JointSlider:
		s.Speed = velocityAt(b, s.FrameB.Pos).Sub(velocityAt(a, s.FrameB.Pos)).Dot(axis)
	case JointDistance:
		s.Speed = velocityAt(b, s.FrameB.Pos).Sub(velocityAt(a, s.FrameA.Pos)).Dot(s.FrameB.Pos.Sub(s.FrameA.Pos).Normalize())
	default:
		// The twist turns about the bisector of the two axes, and has no rate where they are opposed.
		if fold := 1 + axis.Dot(other); fold > 1e-3 {
			s.Speed = b.Vel.Ang.Sub(a.Vel.Ang).Dot(axis.Add(other)) / fold
		}
	}
	return s
}

func velocityAt(s *body.State, point geom.Vec3) geom.Vec3 {
	return s.Vel.Lin.Add(s.Vel.Ang.Cross(point.Sub(s.Center)))
}
