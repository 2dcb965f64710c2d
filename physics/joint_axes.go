package physics

import (
	"fmt"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/check"
	"github.com/slate/slate/physics/internal/dynamics/joint"
)

// Freedom is one of the six ways in which B can move against the frame on A.
type Freedom uint8

// B's pivot travels along the frame's axes. The angle about z is the twist, as of a JointBall. Those about
// x and y are the components of the swing that follows it, as an axis times an angle; they stay within ±3 radians.
const (
	AlongX Freedom = iota
	AlongY
	AlongZ
	AboutX
	AboutY
	AboutZ
)

// JointAxes is the axes of a JointSixAxis, indexed by Freedom.
type JointAxes [6]JointAxis

// JointAxis is one of them. It is locked at zero until Free, a Limit, a Motor or a Spring frees it.
// Those are as for a JointSlider or a JointHinge.
type JointAxis struct {
	_ struct{}

	Free   bool
	Limit  *JointLimit
	Motor  JointMotor
	Spring JointSpring
}

func (a *JointAxis) inner() joint.AxisDef {
	return joint.AxisDef{Free: a.Free, Limited: a.Limit != nil, Limit: a.Limit.inner(), Motor: a.Motor.inner(), Spring: a.Spring.inner()}
}

// resolveAxes checks d's axes and returns them as the solver takes them.
func (d *JointDef) resolveAxes() (axes joint.AxisDefs, err error) {
	if d.Kind != JointSixAxis {
		if d.Axes != nil {
			err = fmt.Errorf("physics: JointDef.Axes is set, but it is only for a JointSixAxis: %w", ErrInvalid)
		}
		return axes, err
	}
	var given JointAxes
	if d.Axes != nil {
		given = *d.Axes
	}
	for i := range given {
		if err := check.Rotation("JointAxis.Spring.Rot", given[i].Spring.Rot); err != nil {
			return axes, err
		}
		axes[i] = given[i].inner()
	}
	return axes, checkAxes(&axes)
}

func checkAxes(axes *joint.AxisDefs) error {
	if axis, f := axes.Check(); f.Field != "" {
		f.Field = fmt.Sprintf("Axes[%v].%s", Freedom(axis), f.Field)
		return faultError(f)
	}
	return nil
}

func outerAxes(inner joint.AxisDefs) *JointAxes {
	axes := new(JointAxes)
	for i, a := range inner {
		axes[i] = JointAxis{Free: a.Free, Limit: outerLimit(a.Limited, a.Limit), Motor: outerMotor(a.Motor), Spring: outerSpring(a.Spring)}
		axes[i].Spring.Rot = geom.Quat{}
	}
	return axes
}

// SetJointAxis replaces one axis of a JointSixAxis.
func (w *World) SetJointAxis(j Joint, freedom Freedom, axis JointAxis) error {
	id, err := w.lockJoint(j)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	def, was := w.data.Joints.All[id].Def(), w.data.Joints.Generals.Of(id).Axes()
	if def.Kind != joint.SixAxis {
		return fmt.Errorf("physics: the joint is a Joint%v, and only a JointSixAxis has axes: %w", JointKind(def.Kind), ErrInvalid)
	} else if freedom > AboutZ {
		return fmt.Errorf("physics: the freedom is %d, past AboutZ: %w", freedom, ErrInvalid)
	} else if err := check.Rotation("JointAxis.Spring.Rot", axis.Spring.Rot); err != nil {
		return err
	}
	axes := was
	axes[freedom] = axis.inner()
	if err := checkAxes(&axes); err != nil || axes == was {
		return err
	}
	w.data.TuneJoint(id, &def, &axes)
	return nil
}
