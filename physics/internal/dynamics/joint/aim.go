package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// RotationVector returns the axis of a rotation times its angle, the short way round.
func RotationVector(q geom.Quat) geom.Vec3 { return rotationVector(shortWay(q)) }

// Aim returns the joint's definition and axes with springs towards where it would be with its bodies at a and b.
// They pass Check if hertz and damping are in range.
func (j *Joint) Aim(a, b geom.Transform, hertz, damping float32, axes AxisDefs) (Def, AxisDefs) {
	d := j.def
	a, b = a.Mul(d.FrameA), b.Mul(d.FrameB)
	towards := func(target, most float32) Spring {
		return Spring{Hertz: hertz, Damping: damping, Target: lanes.Max(lanes.Min(target, most), -most), Rot: geom.Identity()}
	}
	switch d.Kind {
	case Ball:
		d.Spring = towards(0, 0)
		d.Spring.Rot = a.Rot.Conj().Mul(b.Rot).Normalize()
	case Hinge:
		d.Spring = towards(j.Position(a, b), fullTurn)
	case Slider, Distance:
		if j.settings.rigid == 0 {
			d.Spring = towards(j.Position(a, b)-d.Length, maxLength)
		}
	case SixAxis:
		travel, angles := j.Coordinates(a, b)
		for n, target := range [Axes]float32{travel.X, travel.Y, travel.Z, angles.X, angles.Y, angles.Z} {
			if axes[n].row().locked == 0 {
				axes[n].Free, axes[n].Spring = true, towards(target, [Axes]float32{maxLength, maxLength, maxLength, maxSwing, maxSwing, fullTurn}[n])
			}
		}
	}
	return d, axes
}
