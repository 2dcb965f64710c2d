package level

import (
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

// A span is the range that a joint leaves one axis.
type span struct{ min, max float32 }

const (
	// unbounded, in metres or radians, stands for no limit. It is within what physics takes for a travel.
	unbounded = 1e5
	// lockedSpan, in metres or radians, is the play that an exporter's rounding leaves in a locked axis.
	lockedSpan = 1e-4
)

var free = span{-unbounded, unbounded}

func (s span) locked() bool   { return s.max-s.min <= lockedSpan }
func (s span) reach() float32 { return max(-s.min, s.max) }

// freedoms is what the limits of a Khronos joint leave of its six axes.
type freedoms struct {
	linear, angular [3]span
	distance        *span // between the pivots, from a limit on all three linear axes at once
	cone            bool  // a limit is on two angular axes at once
	inexact         bool  // a limit is soft, or of a kind that no joint has
}

func readLimits(list gltf.Value) freedoms {
	f := freedoms{linear: [3]span{free, free, free}, angular: [3]span{free, free, free}}
	for _, v := range list.Items() {
		axes, spans := v.Field("linearAxes"), &f.linear
		if !axes.Exists() {
			axes, spans = v.Field("angularAxes"), &f.angular
		}
		s := span{max(v.Field("min").Float(free.min), free.min), min(v.Field("max").Float(free.max), free.max)}
		if s.min > s.max {
			v.Failf("has a min of %v, above its max of %v", s.min, s.max)
		}
		f.inexact = f.inexact || v.Field("stiffness").Exists()
		if n := axes.Len(); n > 1 { // the limit is on a radius
			switch radial := (span{max(s.min, 0), max(s.max, 0)}); {
			case radial.max <= lockedSpan:
			case n == 3 && spans == &f.linear:
				f.distance = &radial
			case n == 2 && spans == &f.angular && radial.min == 0:
				f.cone = true
			default:
				f.inexact = true
			}
			s = span{-max(s.max, 0), max(s.max, 0)}
		}
		for _, axis := range axes.Items() {
			if i, ok := axis.Index(3, "axes"); ok {
				spans[i].min = max(spans[i].min, s.min)
				spans[i].max = max(min(spans[i].max, s.max), spans[i].min)
			}
		}
	}
	return f
}

func openAxes(spans *[3]span) (axes []int) {
	for i, s := range spans {
		if !s.locked() {
			axes = append(axes, i)
		}
	}
	return axes
}

func (s span) limit() *physics.JointLimit {
	if s == free {
		return nil
	}
	return &physics.JointLimit{Min: s.min, Max: s.max}
}

func (s span) turnLimit() *physics.JointLimit {
	if s.max-s.min >= 2*math.Pi || s.reach() > 2*math.Pi {
		return nil
	}
	return s.limit()
}

// joint returns the simplest joint that leaves these freedoms and takes the drives, with the file's axis that is its z.
// It is not ok if nothing is limited or driven.
func (f *freedoms) joint(drives *drives) (def physics.JointDef, axis int, ok bool) {
	unlimited, driven := [3]span{free, free, free}, *drives != [6]*drive{}
	switch {
	case driven || f.angular != unlimited:
	case f.distance != nil:
		return physics.JointDef{Kind: physics.JointDistance, Limit: f.distance.limit()}, 2, true
	case f.linear == unlimited:
		return def, 0, false
	}
	f.inexact = f.inexact || f.distance != nil
	slides, turns := openAxes(&f.linear), openAxes(&f.angular)
	axis = f.twistAxis()
	a, b := f.angular[(axis+1)%3], f.angular[(axis+2)%3]
	switch {
	case len(slides)+len(turns) == 0:
		return physics.JointDef{Kind: physics.JointWeld}, 2, true
	case len(slides) == 1 && len(turns) == 0:
		return physics.JointDef{Kind: physics.JointSlider, Limit: f.linear[slides[0]].limit()}, slides[0], true
	case len(slides) == 0 && len(turns) == 1:
		return physics.JointDef{Kind: physics.JointHinge, Limit: f.angular[axis].turnLimit()}, axis, true
	case len(slides) == 0 && !driven && a == b && (f.cone || a == free):
		def = physics.JointDef{Kind: physics.JointBall, Limit: f.angular[axis].turnLimit()}
		if a.reach() < math.Pi {
			def.Cone = a.reach()
		}
		return def, axis, true
	}
	f.inexact = f.inexact || f.cone
	return f.sixAxis(axis), axis, true
}

// maxSwing, in radians, is the most that a JointSixAxis swings about x and y.
const maxSwing = 3

// fileAxis returns the file's axis that is a joint's x, y or z, given the one that is its z.
func fileAxis(own, z int) int { return (z + 1 + own) % 3 }

func (f *freedoms) sixAxis(z int) physics.JointDef {
	var axes physics.JointAxes
	for own := range 3 {
		if s := f.linear[fileAxis(own, z)]; !s.locked() {
			axes[own] = physics.JointAxis{Free: true, Limit: s.limit()}
		}
		s := f.angular[fileAxis(own, z)]
		if s.locked() && len(openAxes(&f.angular)) < 2 { // the frame is turned to it
			continue
		}
		limit := s.turnLimit()
		if own < 2 && limit != nil {
			limit.Min, limit.Max = min(max(s.min, -maxSwing), maxSwing), min(max(s.max, -maxSwing), maxSwing)
		}
		if s != (span{}) {
			axes[3+own] = physics.JointAxis{Free: true, Limit: limit}
		}
	}
	return physics.JointDef{Kind: physics.JointSixAxis, Axes: &axes}
}

// twistAxis returns the axis that alone turns without end, or else the one whose range is unlike those of the other two,
// or else the narrowest.
func (f *freedoms) twistAxis() (axis int) {
	for i, s := range f.angular {
		if s.reach() > maxSwing && f.angular[(i+1)%3].reach() <= maxSwing && f.angular[(i+2)%3].reach() <= maxSwing {
			return i
		}
	}
	if turns := openAxes(&f.angular); len(turns) == 1 {
		return turns[0]
	}
	for i, s := range slices.Backward(f.angular[:]) {
		if f.angular[(i+1)%3] == f.angular[(i+2)%3] {
			return i
		}
		if s.reach() < f.angular[axis].reach() {
			axis = i
		}
	}
	return axis
}

// offset returns where the locked axes hold B's frame in A's, which need not be at zero.
func (f *freedoms) offset() (shift geom.Vec3, turn geom.Quat) {
	turn = geom.Identity()
	for i, axis := range unitAxes {
		if f.linear[i].locked() {
			shift = shift.AddScaled(axis, f.linear[i].min)
		}
		if f.angular[i].locked() && len(openAxes(&f.angular)) < 2 {
			turn = turn.Mul(geom.AxisAngle(axis, f.angular[i].min))
		}
	}
	return shift, turn
}

var unitAxes = [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
