package physics_test

import (
	"errors"
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func (w testWorld) lines(filter physics.LineFilter, kind physics.LineKind) (lines []physics.Line) {
	for _, l := range must(w.DebugLines(filter, nil)) {
		if l.Kind == kind {
			lines = append(lines, l)
		}
	}
	return lines
}

func TestDebugLinesLieOnShapes(t *testing.T) {
	pose := geom.Transform{Pos: vec(1, 2, 3), Rot: geom.AxisAngle(vec(1, 2, 3), 1)}
	corners := []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}}
	offCorner := func(p geom.Vec3) float32 {
		return min(p.Len(), p.Sub(corners[1]).Len(), p.Sub(corners[2]).Len(), p.Sub(corners[3]).Len())
	}
	for _, c := range []struct {
		def   physics.BodyDef
		kind  physics.LineKind
		count int
		off   func(local geom.Vec3) float32 // from the surface
	}{
		{physics.BodyDef{Shape: ball(2)}, physics.LineAwake, 48, func(p geom.Vec3) float32 { return p.Len() - 2 }},
		{physics.BodyDef{Shape: must(physics.NewCapsule(vec(0, 0, 0), vec(3, 0, 0), 1)), Sensor: true}, physics.LineSensor, 68,
			func(p geom.Vec3) float32 { return p.Sub(vec(min(max(p.X, 0), 3), 0, 0)).Len() - 1 }},
		{physics.BodyDef{Shape: cube(1), Kind: physics.Kinematic}, physics.LineKinematic, 12,
			func(p geom.Vec3) float32 { return p.Abs().Sub(vec(1, 1, 1)).Len() }},
		{physics.BodyDef{Shape: must(physics.NewHull(corners))}, physics.LineAwake, 6, offCorner},
		{physics.BodyDef{Shape: must(physics.NewMesh(corners, [][3]uint32{{0, 1, 2}, {0, 3, 1}})), Kind: physics.Static},
			physics.LineStatic, 6, offCorner},
	} {
		w := newWorld(t, physics.Config{})
		c.def.Pos, c.def.Rot = pose.Pos, pose.Rot
		b := w.add(c.def)
		lines := w.lines(physics.LineFilter{}, c.kind)
		if len(lines) != c.count || lines[0].Body != b {
			t.Fatalf("kind %d: %d lines, want %d of body %v", c.kind, len(lines), c.count, b)
		}
		for _, l := range lines {
			w.near("a line's start, from the surface,", c.off(pose.Unapply(l.From)), 0, 1e-5)
			w.near("a line's end, from the surface,", c.off(pose.Unapply(l.To)), 0, 1e-5)
		}
		near := geom.Bounds{Min: pose.Pos, Max: pose.Pos}.Expand(0.01)
		far := geom.Bounds{Min: vec(20, 20, 20), Max: vec(30, 30, 30)}
		if in, out := w.lines(physics.LineFilter{Within: near}, c.kind), w.lines(physics.LineFilter{Within: far}, c.kind); len(in) != c.count || len(out) != 0 {
			t.Errorf("kind %d: %d lines within a box on the shape, and %d within one clear of it", c.kind, len(in), len(out))
		}
	}
}

func TestDebugLinesOfContactsAndJoints(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	floor := w.floor()
	w.stack(vec(5, 0, 0), 1)
	w.add(physics.BodyDef{Kind: physics.Static, Pos: vec(0, 9, 0), Shape: must(physics.NewMesh([]geom.Vec3{{}, {Z: 1}, {X: 1}}, [][3]uint32{{0, 1, 2}}))})
	pivot := vec(0, 3, 0)
	w.join(floor, w.add(physics.BodyDef{Pos: vec(0, 2, 0)}), pivot, physics.JointDef{Cone: 0.5, Limit: &physics.JointLimit{Min: -1, Max: 1}})
	w.run(60)

	if n := len(w.lines(physics.LineFilter{}, physics.LineAsleep)); n != 12 {
		t.Errorf("%d lines for a sleeping box", n)
	}
	contacts := w.lines(physics.LineFilter{Size: 2}, physics.LineContact)
	if len(contacts) != 4 {
		t.Fatalf("%d lines for four points", len(contacts))
	}
	for _, l := range contacts {
		w.near("a contact's height", l.From.Y, 0, 0.01)
		w.near("a normal's height", l.To.Abs().Y, 2, 0.01)
	}
	joint := w.lines(physics.LineFilter{}, physics.LineJoint)
	w.nearVec("the start of the joint's arm", joint[0].From, vec(0, 2, 0), 1e-3)
	w.nearVec("its end", joint[0].To, pivot, 1e-3)
	limits := w.lines(physics.LineFilter{}, physics.LineLimit)
	for _, l := range limits {
		d := l.To.Sub(pivot).Scale(10)
		w.near("a limit's distance from the pivot", d.Len(), 1, 1e-3)
		if d.Z > 0.01 {
			w.near("the cosine of the cone", d.Z, float32(math.Cos(0.5)), 1e-3)
		} else if angle := geom.Atan2(d.Y, d.X); angle < -1.001 || angle > 1.001 {
			t.Errorf("the twist's range reaches %v", angle)
		}
	}
	if len(limits) != 28 {
		t.Errorf("%d lines for the limits", len(limits))
	}

	if lines := must(w.DebugLines(physics.LineFilter{NoShapes: true, NoContacts: true, NoJoints: true}, nil)); len(lines) > 0 {
		t.Errorf("%d lines with everything off", len(lines))
	}
	if _, err := w.DebugLines(physics.LineFilter{Size: float32(math.NaN())}, nil); !errors.Is(err, physics.ErrNotFinite) {
		t.Errorf("a NaN size gave %v", err)
	}
	lines := must(w.DebugLines(physics.LineFilter{}, nil))
	if n := testing.AllocsPerRun(3, func() { lines = must(w.DebugLines(physics.LineFilter{}, lines[:0])) }); n > 0 {
		t.Errorf("drawing again allocates %v times", n)
	}
}
