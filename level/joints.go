package level

import (
	"cmp"
	"math"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

// A joint is between two of the level's bodies. Its drive depends on their masses, and is set when they are added.
type joint struct {
	label string
	a, b  int
	def   physics.JointDef
	drive *drive
}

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

// nearest returns the joint that comes closest to f, with the axis of its coordinate, or false if none comes close.
func (f *freedoms) nearest() (def physics.JointDef, axis int, ok bool) {
	slides, turns := openAxes(&f.linear), openAxes(&f.angular)
	limit := func(s span) *physics.JointLimit { return &physics.JointLimit{Min: s.min, Max: s.max} }
	turnLimit := func(s span) *physics.JointLimit {
		if s.max-s.min >= 2*math.Pi || s.reach() > 2*math.Pi {
			return nil
		}
		return limit(s)
	}
	switch {
	case len(slides) == 0 && len(turns) == 0:
		return physics.JointDef{Kind: physics.JointWeld}, 2, true
	case len(slides) == 0 && len(turns) == 1:
		return physics.JointDef{Kind: physics.JointHinge, Limit: turnLimit(f.angular[turns[0]])}, turns[0], true
	case len(slides) == 0:
		axis = f.twistAxis()
		def = physics.JointDef{Kind: physics.JointBall, Limit: turnLimit(f.angular[axis])}
		a, b := f.angular[(axis+1)%3], f.angular[(axis+2)%3]
		if swing := max(a.reach(), b.reach()); swing < math.Pi {
			def.Cone = swing
		}
		f.inexact = f.inexact || a != b || a != free && !f.cone
		return def, axis, true
	case len(slides) == 1:
		if def.Kind = physics.JointSlider; f.linear[slides[0]] != free {
			def.Limit = limit(f.linear[slides[0]])
		}
		f.inexact = f.inexact || len(turns) > 0
		return def, slides[0], true
	}
	f.inexact = f.inexact || f.distance == nil || f.angular != [3]span{free, free, free}
	rope := cmp.Or(f.distance, &span{0, max(f.linear[0].reach(), f.linear[1].reach(), f.linear[2].reach())})
	return physics.JointDef{Kind: physics.JointDistance, Limit: limit(*rope)}, 2, *rope != span{0, unbounded}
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
func (f *freedoms) offset() geom.Transform {
	t := geom.Transform{Rot: geom.Identity()}
	for i, axis := range [3]geom.Vec3{identity.X, identity.Y, identity.Z} {
		if f.linear[i].locked() {
			t.Pos = t.Pos.AddScaled(axis, f.linear[i].min)
		}
		if f.angular[i].locked() && len(openAxes(&f.angular)) < 2 {
			t.Rot = t.Rot.Mul(geom.AxisAngle(axis, f.angular[i].min))
		}
	}
	return t
}

// zTo turns the z axis, about which physics has a joint's coordinate, to each axis.
var zTo = [3]geom.Quat{{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5}, {X: -0.5, Y: -0.5, Z: -0.5, W: 0.5}, {W: 1}}

func (e *extension) readJoints(descriptions []gltf.Value) {
	anchor := -1
	limits := map[int]freedoms{}
	for i := range e.nodes {
		n, v := &e.nodes[i], e.values[e.sources[i]].Extension(khrBodies).Field("joint")
		if !v.Exists() {
			continue
		}
		other, found := v.Field("connectedNode").Index(len(e.tree), "nodes")
		described, known := v.Field("joint").Index(len(descriptions), "joints")
		if !found || !known {
			return
		}
		if e.placed[other] == 0 || e.nodes[e.placed[other]-1].body == n.body {
			e.warnf("%s has a joint to its own body, or to a node outside the scene, which is left out", n.label)
			continue
		}
		if _, known := limits[described]; !known {
			limits[described] = readLimits(descriptions[described].Field("limits"))
		}
		f := limits[described]
		def, axis, ok := f.nearest()
		if !ok {
			e.warnf("%s has a joint that leaves two or three directions free, which is left out", n.label)
			continue
		}
		j := joint{label: n.label, def: def}
		j.a, j.def.FrameA = e.attach(n, &anchor)
		j.b, j.def.FrameB = e.attach(&e.nodes[e.placed[other]-1], &anchor)
		j.def.FrameA = j.def.FrameA.Mul(f.offset()).Mul(geom.Transform{Rot: zTo[axis]})
		j.def.FrameB = j.def.FrameB.Mul(geom.Transform{Rot: zTo[axis]})
		j.def.Collide = v.Field("enableCollision").Bool()
		if f.inexact {
			kind := [...]string{physics.JointBall: "ball joint", physics.JointHinge: "hinge", physics.JointSlider: "slider", physics.JointDistance: "rope", physics.JointWeld: "weld"}
			e.warnf("%s has a joint that is replaced by the nearest %s, with hard limits", n.label, kind[def.Kind])
		}
		e.readDrives(&j, axis, descriptions[described].Field("drives"))
		e.joints = append(e.joints, j)
	}
}

// attach returns a node's body and its frame there. What is on no body is on the anchor, a static body without parts.
func (e *extension) attach(n *node, anchor *int) (int, geom.Transform) {
	on := n.body
	if on < 0 {
		if *anchor < 0 {
			*anchor = e.addBody(&node{label: "the anchor of joints", world: identity}, physics.Static)
		}
		on = *anchor
	}
	pose, _ := split(&n.world)
	return on, relative(e.bodies[on].pose, pose)
}
