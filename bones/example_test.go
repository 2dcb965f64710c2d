package bones_test

import (
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// A tail that sticks out behind a character droops under gravity.
func Example() {
	params := bones.DefaultJointParams()
	params.GravityPower = 1
	rig, err := bones.NewRig(bones.RigDef{
		Nodes: []bones.Node{
			{Name: "hips", Parent: -1, Pos: geom.Vec3{Y: 1}},
			{Name: "tail", Parent: 0},
			{Name: "tip", Parent: 1, Pos: geom.Vec3{Z: -0.3}},
		},
		Springs: []bones.Spring{{Joints: []bones.Joint{{Node: 1, Params: params}, {Node: 2}}}},
	})
	if err != nil {
		log.Fatal(err)
	}

	runtime, err := slate.New(slate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer runtime.Close()
	system, err := bones.NewSystem(runtime, bones.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer system.Close()

	fox, err := system.Add(rig, geom.Transform{})
	if err != nil {
		log.Fatal(err)
	}
	for range 120 {
		if err := system.Step(1.0 / 60); err != nil {
			log.Fatal(err)
		}
	}
	tip, err := system.WorldTransform(fox, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("y %.2f, z %.2f\n", tip.Pos.Y, tip.Pos.Z)
	// Output: y 0.79, z -0.21
}

// A Dynamic Bone component takes whole subtrees.
func ExampleDynamicBone() {
	rig, err := bones.NewRig(bones.RigDef{
		Nodes: []bones.Node{
			{Name: "head", Parent: -1},
			{Name: "ponytail", Parent: 0, Pos: geom.Vec3{Z: -0.1}},
			{Name: "ponytail end", Parent: 1, Pos: geom.Vec3{Y: -0.2}},
		},
		Colliders: []bones.Collider{bones.AxisCapsule(0, geom.Vec3{Y: -0.3}, bones.AxisY, 0.5, 0.08)},
		DynamicBones: []bones.DynamicBone{{
			Roots:     []int{1},
			EndLength: 0.5,
			Colliders: []int{0},
			Params:    bones.DefaultDynamicParams(),
			Curves:    bones.DynamicCurves{Stiffness: bones.Curve{{At: 0, Value: 3}, {At: 1, Value: 1}}},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rig.NumJoints(), "joints")
	// Output: 2 joints
}

// A server rewinds to an earlier frame.
func ExampleSystem_Restore() {
	runtime, err := slate.New(slate.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer runtime.Close()
	system, err := bones.NewSystem(runtime, bones.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer system.Close()
	rig, err := bones.NewRig(bones.RigDef{Nodes: []bones.Node{{Parent: -1}}})
	if err != nil {
		log.Fatal(err)
	}

	// For brevity, this leaves out the errors that valid calls cannot have.
	system.Retain(rig) // so that a rewind can bring back its last character
	character, _ := system.Add(rig, geom.Transform{Pos: geom.Vec3{X: 3}})
	snapshot, _ := system.Save(nil)
	system.Remove(character)
	if err := system.Restore(snapshot); err != nil {
		log.Fatal(err)
	}
	root, err := system.WorldTransform(character, 0)
	fmt.Println(root.Pos.X, err)
	// Output: 3 <nil>
}
