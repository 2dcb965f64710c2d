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

// A stage is one joint of the chain that stands for a Khronos joint, and the axis of its coordinate.
type stage struct {
	def  physics.JointDef
	axis int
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

// stages returns the joints that, one after another, leave these freedoms: a slider for each open
// direction, and then a hinge or a ball joint. Most Khronos joints need only one, and one that limits nothing none.
func (f *freedoms) stages() (chain []stage) {
	unlimited := [3]span{free, free, free}
	switch {
	case f.angular == unlimited && f.distance != nil:
		return []stage{{physics.JointDef{Kind: physics.JointDistance, Limit: f.distance.limit()}, 2}}
	case f.angular == unlimited && f.linear == unlimited:
		return nil
	}
	f.inexact = f.inexact || f.distance != nil
	for _, axis := range openAxes(&f.linear) {
		chain = append(chain, stage{physics.JointDef{Kind: physics.JointSlider, Limit: f.linear[axis].limit()}, axis})
	}
	switch turns := openAxes(&f.angular); {
	case len(turns) == 1:
		chain = append(chain, stage{physics.JointDef{Kind: physics.JointHinge, Limit: f.angular[turns[0]].turnLimit()}, turns[0]})
	case len(turns) > 1:
		chain = append(chain, f.ball())
	case chain == nil:
		chain = append(chain, stage{physics.JointDef{Kind: physics.JointWeld}, 2})
	}
	return chain
}

func (f *freedoms) ball() stage {
	axis := f.twistAxis()
	def := physics.JointDef{Kind: physics.JointBall, Limit: f.angular[axis].turnLimit()}
	a, b := f.angular[(axis+1)%3], f.angular[(axis+2)%3]
	if swing := max(a.reach(), b.reach()); swing < math.Pi {
		def.Cone = swing
	}
	f.inexact = f.inexact || a != b || a != free && !f.cone
	return stage{def, axis}
}

// twistAxis returns the axis whose range is unlike those of the other two, or else the narrowest.
func (f *freedoms) twistAxis() (axis int) {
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
