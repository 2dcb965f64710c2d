package bones_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

func TestBadDefinitionsAreNamed(t *testing.T) {
	nan := float32(math.NaN())
	for _, test := range []struct {
		spoil func(*bones.RigDef)
		want  error
		words string
	}{
		{func(d *bones.RigDef) { d.Nodes[2].Parent = 9 }, bones.ErrInvalid, "Nodes[2].Parent"},
		{func(d *bones.RigDef) { d.Nodes[1].Parent = 3 }, bones.ErrInvalid, "cycle"},
		{func(d *bones.RigDef) { d.Nodes[8].Parent = 8 }, bones.ErrInvalid, "node 8 is on or below a cycle"},
		{func(d *bones.RigDef) { d.Nodes[3].Scale = new(vec(1, nan, 1)) }, bones.ErrNotFinite, "Nodes[3].Scale"},
		{func(d *bones.RigDef) { d.Nodes = make([]bones.Node, 1<<17+1) }, bones.ErrLimit, "Nodes"},
		{func(d *bones.RigDef) { d.Colliders = []bones.Collider{{Radius: -1}} }, bones.ErrInvalid, "Colliders[0].Radius"},
		{func(d *bones.RigDef) { d.Springs[0].Colliders = []int{0} }, bones.ErrInvalid, "Springs[0].Colliders[0]"},
		{func(d *bones.RigDef) { d.Springs[0].Center = new(-1) }, bones.ErrInvalid, "Springs[0].Center"},
		{func(d *bones.RigDef) { d.Springs[0].Joints[2].Node = 7 }, bones.ErrInvalid, "Springs[0].Joints[2].Node"},
		{func(d *bones.RigDef) { d.Springs[0].Joints[1].Params.Drag = 2 }, bones.ErrInvalid, "Joints[1].Drag"},
		{func(d *bones.RigDef) { d.Springs[0].Joints[1].Limit.Yaw = nan }, bones.ErrNotFinite, "Limit.Yaw"},
		{func(d *bones.RigDef) { d.SpringTrees = []bones.SpringTree{{FirstChild: map[int]int{1: 3}}} }, bones.ErrInvalid, "FirstChild[1]"},
		{func(d *bones.RigDef) { d.DynamicBones[0].Roots = []int{6, 7} }, bones.ErrInvalid, "node 7"},
		{func(d *bones.RigDef) { d.DynamicBones[0].Roots = []int{0} }, bones.ErrInvalid, "another chain"},
		{func(d *bones.RigDef) { d.DynamicBones[0].Mode = 9 }, bones.ErrInvalid, "Mode"},
		{func(d *bones.RigDef) { d.DynamicBones[0].Curves.Radius = bones.Curve{{At: 1}, {At: 0}} }, bones.ErrInvalid, "Curves.Radius[1].At"},
	} {
		def := both()
		test.spoil(&def)
		wantError(t, errorOf(bones.NewRig(def)), test.want, test.words)
	}
}

func TestRigKeepsACopyOfItsDefinition(t *testing.T) {
	def := both()
	rig := must(bones.NewRig(def))
	def.Springs[0].Joints[0].Node, rig.Def().DynamicBones[0].Roots[0] = 3, 3
	if !reflect.DeepEqual(rig.Def(), both()) {
		t.Error("the rig's definition changed")
	}
	if rig.NumNodes() != 9 || rig.NumJoints() != 6 || rig.Moves(0) || !rig.Moves(1) || rig.Moves(tip) || !rig.Moves(6) || rig.Moves(9) {
		t.Errorf("the rig has %d nodes and %d joints, or moves the wrong ones", rig.NumNodes(), rig.NumJoints())
	}
}

func TestAxisCapsule(t *testing.T) {
	tall := bones.Collider{Node: 2, Shape: bones.Capsule, Offset: vec(1, 0, -1.5), Tail: vec(1, 0, 1.5), Radius: 0.5}
	if got := bones.AxisCapsule(2, vec(1, 0, 0), bones.AxisZ, 4, 0.5); got != tall {
		t.Errorf("got %+v, want %+v", got, tall)
	}
	if got := bones.AxisCapsule(2, vec(1, 0, 0), bones.AxisZ, 1, 0.5); got != (bones.Collider{Node: 2, Offset: vec(1, 0, 0), Radius: 0.5}) {
		t.Errorf("got %+v, want a sphere", got)
	}
}

func TestNodesMayComeInAnyOrder(t *testing.T) {
	def, backward := vrm.strand(), bones.RigDef{Nodes: make([]bones.Node, tip+1)}
	for n, node := range def.Nodes {
		if backward.Nodes[tip-n] = node; node.Parent >= 0 {
			backward.Nodes[tip-n].Parent = tip - node.Parent
		}
	}
	vrm.chain(&backward, []int{4, 3, 2, 1, 0})
	a, b := newSingle(t, bones.Config{}, def), newSingle(t, bones.Config{}, backward)
	a.frame(at(0.1, 0, 0), tick)
	b.frame(at(0.1, 0, 0), tick)
	if got, want := position(b.System, b.c, 0), position(a.System, a.c, tip); got != want {
		t.Errorf("the tip is at %v, want %v", got, want)
	}
}

func TestVeryDeepRig(t *testing.T) {
	count := scale(100_000, 2200)
	def := bones.RigDef{Nodes: []bones.Node{{Parent: -1}}}
	line := hang(&def, 0, count, geom.Vec3{}, vec(0, -1.0/1024, 0))
	def.SpringTrees = []bones.SpringTree{{Roots: line[count/2:], Params: hair}}
	s := newSingle(t, bones.Config{}, def)
	steps(t, s.System, 2)
	if got, want := position(s.System, s.c, count), vec(0, -float32(count-1)/1024, 0); distance(got, want) > 1e-3 {
		t.Errorf("the last node is at %v, want %v", got, want)
	}
}
