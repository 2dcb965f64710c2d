package level_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/level"
	"github.com/slate/slate/physics"
)

const slab = `{"name": "slab", "translation": [0, -0.5, 0], @{"collider": {"geometry": {"shape": 2}}}@}`

func TestShapesRestAtTheirHeights(t *testing.T) {
	for _, c := range []struct {
		geometry, scale string
		height          float32
		warnings        []string
	}{
		{`"shape": 0`, "2, -3, 2", 1.5, nil}, {`"shape": 1`, "2, 2, 2", 1, nil}, {`"shape": 4`, "2, 2, 2", 1, nil},
		{`"shape": 1`, "4, 1, 4", 0.5, []string{"stretched"}}, {`"shape": 3`, "4, 1, 4", 1, nil}, {`"shape": 3`, "4, 1, 3", 1, []string{"oval"}},
		{`"node": 2, "convexHull": true`, "1, 1, 1", 0, nil}, {`"mesh": 6`, "1, 1, 1", 0, []string{"convex hull"}},
	} {
		s := load(t, "a.gltf", strings.Replace(khronos("", slab+fmt.Sprintf(`, {"name": "it", "translation": [0, 1.6, 0], "scale": [%s],
			@{"motion": {}, "collider": {"geometry": {%s}}}@}, {"mesh": 6}`, c.scale, c.geometry)), `"nodes"`, `"scenes": [{"nodes": [0, 1]}], "nodes"`, 1))
		if s.run(45).wantWarnings(c.warnings...); !near(s.state("it").Pos.Y, c.height, 0.02) {
			t.Errorf("%v: rests at %v", c, s.state("it").Pos)
		}
	}
	s := load(t, "a.gltf", khronos("", `{@{"collider": {"geometry": {"shape": 5}}}@}, {"name": "tree", "mesh": 6}`))
	s.wantGround(900, 0, 0)
	s.wantWarnings("infinite plane", `"tree"`)
}

func TestMotion(t *testing.T) {
	const box = `"collider": {"geometry": {"shape": 0}}`
	l := must(read("a.gltf", khronos("", `
		{"name": "cart", "rotation": [0, 0.7071068, 0, 0.7071068], "children": [1], @{"motion": {"mass": 3, "gravityFactor": 0, "linearVelocity": [0, 0, 1],
			"centerOfMass": [0, 1, 0], "inertiaDiagonal": [1, 2, 3]}, `+box+`}@},
		{"translation": [0, 2, 0], @{`+box+`}@},
		{"name": "lift", "translation": [9, 0, 0], @{"motion": {"isKinematic": true, "linearVelocity": [0, 1, 0]}, `+box+`}@},
		{"name": "rotor", "translation": [-9, 0, 0], @{"motion": {"mass": 0, "angularVelocity": [0, 2, 0]}, `+box+`}@}`)))
	s := place(t, l, level.Placement{Pos: vec(0, 5, 0), Rot: geom.AxisAngle(vec(0, 1, 0), math.Pi), Scale: 2, UserData: 7}).run(60)
	for name, want := range map[string]geom.Vec3{"cart": vec(-2, 5, 0), "lift": vec(-18, 7, 0), "rotor": vec(18, 5, 0)} {
		if got := s.state(name).Pos; got.Sub(want).Len() > 1e-2 {
			t.Errorf("the %s is at %v, want %v", name, got, want)
		}
	}
	s.wantGround(-2, 0, 10)
	m := must(s.world.Mass(s.body("cart")))
	if m.Total != 24 || m.Center.Sub(vec(0, 2, 0)).Len() > 1e-5 || m.Moments != vec(32, 64, 96) || s.state("lift").UserData != 8 || !near(s.state("rotor").AngVel.Y, 2, 1e-3) {
		t.Errorf("mass %+v; lift %+v; rotor %+v", m, s.state("lift"), s.state("rotor"))
	}
}

func TestFiltersAndTriggers(t *testing.T) {
	ball := func(name string, x, filter int) string {
		return fmt.Sprintf(`{"name": %q, "translation": [%d, 3, 0], @{"motion": {}, "collider": {"geometry": {"shape": 1}, "collisionFilter": %d}}@},`, name, x, filter)
	}
	s := load(t, "a.gltf", khronos(`"collisionFilters": [{"collisionSystems": ["ground", "wall"]}, {"collideWithSystems": ["ground"]},
		{"collideWithSystems": ["water"]}, {"notCollideWithSystems": ["wall"]}]`, `
		{"name": "gate", "children": [1], @{"trigger": {"nodes": [1]}}@}, {"translation": [0, 1.8, 0], @{"trigger": {"geometry": {"shape": 0}}}@},`+
		ball("with", 0, 1)+ball("without", 2, 2)+ball("not", 4, 3)+ball("plain", 6, -1)+
		`{"translation": [0, -0.5, 0], @{"collider": {"geometry": {"shape": 2}, "collisionFilter": 0}}@}`))
	entered := 0
	for range 90 {
		for _, e := range must(s.run(1).world.Events(nil)) {
			if e.Kind == physics.EventSensorBegin && e.A == s.body("gate") && e.B == s.body("with") {
				entered++
			}
		}
	}
	for name, rests := range map[string]bool{"with": true, "without": false, "not": false, "plain": true} {
		if y := s.state(name).Pos.Y; near(y, 0.5, 0.02) != rests || entered != 1 {
			t.Errorf("%q is at %v, after %d entries of the gate", name, y, entered)
		}
	}
}

func TestMaterialsFollowTheirRulesOnTheGround(t *testing.T) {
	for _, c := range []struct {
		ground, body string
		friction     float32
		bounces      bool
	}{
		{`"dynamicFriction": 0.5`, `"dynamicFriction": 0.5, "restitution": 0.5`, 0.5, true},
		{`"dynamicFriction": 0`, `"dynamicFriction": 0.8`, 0.4, false},
		{`"dynamicFriction": 1, "frictionCombine": "minimum"`, `"dynamicFriction": 0.2, "restitution": 0.9, "restitutionCombine": "multiply"`, 0.2, false},
		{`"dynamicFriction": 1, "frictionCombine": "maximum"`, `"dynamicFriction": 0.2, "frictionCombine": "average"`, 0.6, false},
	} {
		s := load(t, "a.gltf", khronos(`"physicsMaterials": [{`+c.ground+`}, {`+c.body+`}]`, `
			{"translation": [0, -0.5, 0], @{"collider": {"geometry": {"shape": 2}, "physicsMaterial": 0}}@},
			{"name": "puck", "translation": [0, 0.25, 0], "scale": [2, 0.5, 2], @{"motion": {"linearVelocity": [9, 0, 0]}, "collider": {"geometry": {"shape": 0}, "physicsMaterial": 1}}@},
			{"name": "ball", "translation": [0, 3, 5], @{"motion": {}, "collider": {"geometry": {"shape": 1}, "physicsMaterial": 1}}@}`)).run(50)
		if slowed, up := 9-s.state("puck").Vel.X, s.state("ball").Vel.Y; !near(slowed, c.friction*10*50/60, 0.2) || up > 1 != c.bounces {
			t.Errorf("%v: the puck slowed by %v, and the ball rises at %v", c, slowed, up)
		}
	}
}

// jointed hangs a 2 kg box at (1, 0, 1), by a joint at the origin.
func jointed(limits, drives string) string {
	return khronos(`"physicsJoints": [{"limits": [`+limits+`], "drives": [`+drives+`]}]`, `
		{@{"joint": {"connectedNode": 2, "joint": 0}}@},
		{"name": "it", "translation": [1, 0, 1], "children": [2], @{"motion": {"mass": 2}, "collider": {"geometry": {"shape": 0}}}@},
		{"translation": [-1, 0, -1]}`)
}

func locked(kind, axes string) string {
	return fmt.Sprintf(`{"%sAxes": [%s], "min": 0, "max": 0}`, kind, axes)
}

func TestJoints(t *testing.T) {
	pinned, upright := locked("linear", "0, 1, 2")+",", locked("linear", "0, 2")+","+locked("angular", "0, 1, 2")
	const damped = `{"type": "angular", "mode": "acceleration", "axis": 2, "damping": 6}`
	for name, c := range map[string]struct {
		limits, drives string
		want           geom.Vec3
		warnings       []string
	}{
		"weld":          {pinned + locked("angular", "0, 1, 2"), "", vec(1, 0, 1), nil},
		"hinge about x": {pinned + locked("angular", "1, 2") + `, {"angularAxes": [0], "min": -0.1, "max": 0.5236}`, "", vec(1, -0.5, 0.866), nil},
		"hinge about y": {pinned + locked("angular", "0, 2"), "", vec(1, 0, 1), nil},
		"damped hinge":  {pinned + locked("angular", "0, 1"), damped, vec(0, -1, 1), nil},
		"slider":        {upright + `, {"linearAxes": [1], "min": -2, "max": 1}`, "", vec(1, -2, 1), nil},
		"offset":        {upright + `, {"linearAxes": [1], "min": 0.5, "max": 0.5}`, "", vec(1, 0.5, 1), nil},
		"spring":        {upright, `{"type": "linear", "mode": "force", "axis": 1, "positionTarget": 2, "stiffness": 40, "damping": 10}`, vec(1, 1.5, 1), nil},
		"motor": {upright + `, {"linearAxes": [1], "max": 3}`, `{"type": "linear", "mode": "acceleration", "axis": 1, "velocityTarget": 1, "damping": 50}`,
			vec(1, 3, 1), []string{"motor"}},
		"cylindrical": {locked("linear", "0, 2") + "," + locked("angular", "0, 2") + `, {"linearAxes": [1], "min": -1}`, "", vec(1, -1, 1), nil},
		"box": {`{"linearAxes": [0], "min": 1, "max": 2}, {"linearAxes": [1], "min": -2, "max": 0}, {"linearAxes": [2], "min": -2, "max": -1},` + locked("angular", "0, 1, 2"),
			`{"type": "linear", "axis": 0, "positionTarget": 1.5, "stiffness": 40, "damping": 20}, {"type": "linear", "axis": 2, "positionTarget": -1.2, "stiffness": 40, "damping": 20}`,
			vec(2.5, -2, -0.2), nil},
		"servo on a ball": {pinned + locked("angular", "2"), `{"type": "angular", "mode": "acceleration", "axis": 0, "stiffness": 4000, "damping": 100},
			{"type": "angular", "mode": "acceleration", "axis": 1, "positionTarget": 0.7854, "stiffness": 4000, "damping": 100}`, vec(1.414, 0, 0), nil},
		"turned": {pinned + locked("angular", "0, 2") + `, {"angularAxes": [1], "min": 1.5708, "max": 1.5708}`, "", vec(1, 0, -1), nil},
	} {
		for _, scale := range []float32{1, 0.5} {
			s := place(t, must(read("a.gltf", jointed(c.limits, c.drives))), level.Placement{Scale: scale})
			must(0, s.world.SetGravity(vec(0, -10*scale, 0)))
			if got := s.run(300).state("it").Pos.Scale(1 / scale); got.Sub(c.want).Len() > 0.05 {
				t.Errorf("%s at scale %v: ends at %v, want %v", name, scale, got, c.want)
			}
			s.wantWarnings(c.warnings...)
		}
	}
	for limits, want := range map[string]physics.JointDef{
		pinned + `{"angularAxes": [0, 2], "max": 0.5}`: {Kind: physics.JointBall, Cone: 0.5},
		`{"linearAxes": [0, 1, 2], "max": 2}`:          {Kind: physics.JointDistance},
	} {
		s := load(t, "a.gltf", jointed(limits, ""))
		got := must(s.world.JointDef(s.Joints[0]))
		if s.wantWarnings(); got.Kind != want.Kind || got.Cone != want.Cone || want.Cone > 0 && got.FrameA.Rot.Rotate(vec(0, 0, 1)).Y != 1 {
			t.Errorf("%s gives %+v", limits, got)
		}
	}
	load(t, "a.gltf", jointed(pinned+locked("angular", "1"), "")).wantWarnings()
	load(t, "a.gltf", jointed(pinned+`{"angularAxes": [0], "min": -1, "max": 1, "stiffness": 5}`, "")).wantWarnings("node 0 has a joint whose limits")
}

func TestOMI(t *testing.T) {
	s := load(t, "a.gltf", document(strings.NewReplacer("@{", `"extensions": {"OMI_physics_body": {`, "}@", "}}").Replace(`
		"extensions": {"OMI_physics_shape": {"shapes": [{"type": "trimesh", "trimesh": {"mesh": 0}}, {"type": "convex", "convex": {"mesh": 6}},
			{"type": "capsule", "capsule": {"radius": 0.5, "height": 3}}, {"type": "capsule", "capsule": {"height": 3}}, {"type": "torus"}]}},
		"nodes": [
			{"name": "room", "children": [1, 2, 3], @{"motion": {"type": "static"}}@},
			{"scale": [20, 1, 20], @{"collider": {"shape": 0}}@}, {"translation": [5, 0, 0], @{"collider": {"shape": 2}}@}, {"translation": [9, 0, 0], @{"collider": {"shape": 3}}@},
			{"name": "rock", "translation": [0, 2, 0], "children": [5], @{"motion": {"type": "dynamic"}}@}, {@{"collider": {"shape": 1}}@},
			{"name": "ring", "extensions": {"OMI_physics_joint": {}, "OMI_physics_body": {"collider": {"shape": 4}}}}]`))).run(90)
	s.wantGround(5, 0, 1.5)
	s.wantGround(9, 0, 2)
	s.wantWarnings(`"ring" has a shape of type "torus"`, `"ring" has "OMI_physics_joint"`)
	if rock := s.state("rock"); !near(rock.Pos.Y, 0, 0.02) || must(s.world.Mass(s.body("rock"))).Total != 1 || len(must(s.world.Parts(s.body("room"), nil))) != 3 {
		t.Errorf("the rock is %+v, among %q", rock, s.Names)
	}
}

func TestAddIsAllOrNothingAndRemoveUndoesIt(t *testing.T) {
	l := must(read("a.gltf", jointed(locked("linear", "0, 1, 2"), "")))
	world := newWorld(t, physics.Config{MaxBodies: 5})
	count := func() [2]int { s := must(world.Stats()); return [2]int{s.Bodies, s.Joints} }
	first, second := must(l.Add(world, level.Placement{})), must(l.Add(world, level.Placement{Scale: 3}))
	for _, c := range []struct {
		at   level.Placement
		want error
	}{{level.Placement{}, physics.ErrLimit}, {level.Placement{Scale: -1}, physics.ErrInvalid}, {level.Placement{Scale: 1e-5}, physics.ErrInvalid},
		{level.Placement{Pos: vec(float32(math.NaN()), 0, 0)}, physics.ErrNotFinite}} {
		if _, err := l.Add(world, c.at); !errors.Is(err, c.want) || count() != [2]int{4, 2} {
			t.Errorf("%+v: %v, leaving %v", c.at, err, count())
		}
	}
	if err := errors.Join(world.RemoveBody(first.Bodies[0]), first.Remove(), first.Remove()); err != nil || count() != [2]int{2, 1} {
		t.Errorf("%v, leaving %v", err, count())
	}
	if it, _ := second.Find("it"); must(world.State(it)).Pos != vec(3, 0, 3) {
		t.Error("the second copy is disturbed")
	}
}
