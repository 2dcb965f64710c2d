package main

import (
	"math"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
)

// newFigure builds a humanoid in a T-pose, with a ponytail and a skirt, as vrm.Open would give one.
func newFigure() (model *vrm.Model, err error) {
	var def bones.RigDef
	model = &vrm.Model{Humanoid: map[string]int{}}
	node := func(name string, parent int, pos geom.Vec3) int {
		def.Nodes = append(def.Nodes, bones.Node{Name: name, Parent: parent, Pos: pos})
		return len(def.Nodes) - 1
	}
	bone := func(name string, parent int, x, y float32) int {
		model.Humanoid[name] = node(name, parent, geom.Vec3{X: x, Y: y})
		return model.Humanoid[name]
	}
	hips := bone("hips", -1, 0, 0.95)
	chest := bone("chest", bone("spine", hips, 0, 0.1), 0, 0.15)
	head := bone("head", bone("neck", chest, 0, 0.23), 0, 0.08)
	def.Colliders = []bones.Collider{
		{Node: head, Offset: geom.Vec3{Y: 0.07}, Radius: 0.1},
		{Node: chest, Shape: bones.Box, Half: geom.Vec3{X: 0.1, Y: 0.15, Z: 0.04}, Radius: 0.05},
	}
	for i, side := range []string{"left", "right"} {
		x := float32(1 - 2*i)
		thigh := bone(side+"UpperLeg", hips, 0.09*x, -0.05)
		bone(side+"Foot", bone(side+"LowerLeg", thigh, 0, -0.42), 0, -0.4)
		bone(side+"Hand", bone(side+"LowerArm", bone(side+"UpperArm", chest, 0.17*x, 0.18), 0.27*x, 0), 0.25*x, 0)
		def.Colliders = append(def.Colliders, bones.Collider{Node: thigh, Shape: bones.TaperedCapsule, Tail: geom.Vec3{Y: -0.42}, Radius: 0.08, TailRadius: 0.05})
	}

	params := bones.JointParams{Stiffness: 0.4, Drag: 0.4, GravityPower: 0.4, GravityDir: geom.Vec3{Y: -1}, Radius: 0.02}
	chain := func(name string, parent int, pos, step geom.Vec3, colliders ...int) {
		spring := bones.Spring{Name: name, Colliders: colliders}
		for range 5 {
			parent, pos = node(name, parent, pos), step
			spring.Joints = append(spring.Joints, bones.Joint{Node: parent, Params: params})
		}
		def.Springs = append(def.Springs, spring)
	}
	chain("ponytail", head, geom.Vec3{Y: 0.12, Z: -0.12}, geom.Vec3{Y: -0.12, Z: -0.01}, 0, 1)
	for i := range 10 {
		x, z := geom.SinCos(2 * math.Pi * float32(i) / 10)
		chain("skirt", hips, geom.Vec3{X: 0.16 * x, Y: 0.05, Z: 0.08 * z}, geom.Vec3{X: 0.035 * x, Y: -0.11, Z: 0.04 * z}, 2, 3)
	}
	model.Rig, err = bones.NewRig(def)
	return model, err
}
