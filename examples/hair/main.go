// Hair swings a ponytail from a pose that an engine has already animated.
//
// The engine keeps its own skeleton and buffers. Each frame it hands in the
// pose, steps, and takes back world matrices to draw with.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// The engine's skeleton. Slate uses the same numbers.
const (
	hips = iota
	head
	hairRoot
	hairTip = hairRoot + 4
)

// newRig builds the rig in code. For an avatar, take vrm.Open's Model.Rig instead.
func newRig() (*bones.Rig, error) {
	def := bones.RigDef{
		Nodes: []bones.Node{
			hips:     {Name: "hips", Parent: -1, Pos: geom.Vec3{Y: 1}},
			head:     {Name: "head", Parent: hips, Pos: geom.Vec3{Y: 0.6}},
			hairRoot: {Name: "hair", Parent: head, Pos: geom.Vec3{Y: 0.05, Z: -0.14}},
		},
		Colliders: []bones.Collider{{Node: head, Shape: bones.Sphere, Radius: 0.11}},
	}
	for node := hairRoot; node < hairTip; node++ {
		def.Nodes = append(def.Nodes, bones.Node{Parent: node, Pos: geom.Vec3{Y: -0.1}})
	}

	params := bones.DefaultJointParams()
	params.Stiffness, params.Drag, params.GravityPower, params.Radius = 0.3, 0.4, 0.2, 0.02
	ponytail := bones.Spring{Name: "ponytail", Colliders: []int{0}}
	for node := hairRoot; node <= hairTip; node++ {
		ponytail.Joints = append(ponytail.Joints, bones.Joint{Node: node, Params: params})
	}
	def.Springs = []bones.Spring{ponytail}
	return bones.NewRig(def)
}

// animate stands for the engine's animation: run for a second, stop, then look to the left.
func animate(seconds float32, pose []bones.Pose) (placement geom.Transform) {
	turn := min(max(seconds-2, 0), 0.5) * 3
	pose[head].Rot = geom.AxisAngle(geom.Vec3{Y: 1}, turn)
	return geom.Transform{Pos: geom.Vec3{Z: 3 * min(seconds, 1)}}
}

func run(out io.Writer) error {
	rig, err := newRig()
	if err != nil {
		return err
	}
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

	pose := rig.RestPose()
	matrices := make([]geom.Affine, rig.NumNodes())
	character, err := system.Add(rig, animate(0, pose))
	if err != nil {
		return err
	}

	const fps = 90 // any rate will do: the springs keep their own
	for frame := 1; frame <= 4*fps; frame++ {
		seconds := float32(frame) / fps
		placement := animate(seconds, pose)
		err := errors.Join(
			system.Place(character, placement),
			system.SetPose(character, hips, pose[:hairRoot]), // only the nodes that the engine animates
			system.Step(1.0/fps),
			system.WorldMatrices(character, matrices),
		)
		if err != nil {
			return err
		}
		if frame%(fps/2) == 0 {
			tip := matrices[hairTip].Pos.Sub(matrices[head].Pos)
			fmt.Fprintf(out, "%.1f s: the tip is at (%5.2f, %5.2f, %5.2f) from the head\n", seconds, tip.X, tip.Y, tip.Z)
		}
	}
	return nil
}

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
