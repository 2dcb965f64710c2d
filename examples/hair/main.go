// Hair swings a ponytail from a pose that an engine animates. Each frame the engine hands in
// the character's place and the turn of its head, and takes back a world matrix for every node.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

const (
	dt       = 1.0 / 60
	headNode = 1
)

// ponytail builds a rig in code. For a file, vrm.Open returns one ready made.
func ponytail() (*bones.Rig, error) {
	def := bones.RigDef{
		Nodes: []bones.Node{
			{Name: "hips", Parent: -1, Pos: geom.Vec3{Y: 1}},
			{Name: "head", Parent: 0, Pos: geom.Vec3{Y: 0.6}},
		},
		Colliders: []bones.Collider{{Node: headNode, Shape: bones.Sphere, Radius: 0.1}},
	}
	params := bones.DefaultJointParams()
	params.Stiffness, params.GravityPower, params.Radius = 0.4, 0.2, 0.02
	spring := bones.Spring{Colliders: []int{0}}
	offset := geom.Vec3{Y: 0.05, Z: -0.12}
	for range 6 {
		node := len(def.Nodes)
		def.Nodes = append(def.Nodes, bones.Node{Parent: node - 1, Pos: offset})
		spring.Joints = append(spring.Joints, bones.Joint{Node: node, Params: params})
		offset = geom.Vec3{Y: -0.08, Z: -0.01}
	}
	def.Springs = []bones.Spring{spring}
	return bones.NewRig(def)
}

// animate stands for the engine's animation: the character walks ahead and shakes its head.
func animate(seconds float32, pose []bones.Pose) (place geom.Transform) {
	shake, _ := geom.SinCos(6 * seconds)
	pose[headNode].Rot = geom.AxisAngle(geom.Vec3{Y: 1}, 0.8*shake)
	return geom.Transform{Pos: geom.Vec3{Z: 1.5 * seconds}}
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		return err
	}
	defer rt.Close()
	system, err := bones.NewSystem(rt, bones.Config{})
	if err != nil {
		return err
	}
	defer system.Close()
	rig, err := ponytail()
	if err != nil {
		return err
	}
	character, err := system.Add(rig, geom.Transform{})
	if err != nil {
		return err
	}

	// The engine owns both slices, and uses them again every frame.
	pose, matrices := rig.RestPose(), make([]geom.Affine, rig.NumNodes())
	for frame := 1; frame <= 120; frame++ {
		place := animate(float32(frame)*dt, pose)
		err := errors.Join(
			system.Place(character, place),
			system.SetPose(character, 0, pose[:headNode+1]),
			system.Step(dt),
			system.WorldMatrices(character, matrices),
		)
		if err != nil {
			return err
		}
		if frame%15 == 0 {
			tip := matrices[len(matrices)-1].Pos.Sub(matrices[headNode].Pos)
			fmt.Printf("frame %3d: the tip is %+.2f m aside, %.2f m below and %.2f m behind the head\n", frame, tip.X, -tip.Y, -tip.Z)
		}
	}
	return nil
}
