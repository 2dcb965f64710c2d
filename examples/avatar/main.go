// Avatar lets a running figure trip over a crate and fall, with its ponytail and skirt still swinging.
//
//	go run ./examples/avatar [AVATAR.vrm [CLIP.vrma]]
//
// Without arguments it builds a figure in code. With a clip, the avatar plays that until it falls.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/slate/slate"
	"github.com/slate/slate/avatar"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/bones/vrm"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const (
	fps   = 60
	speed = 3 // m/s, along +z, for the first second
	self  = 1 // the group of the avatar's own bodies, which neither touch each other nor its hair
)

func load(paths []string) (model *vrm.Model, clip *vrm.Clip, err error) {
	if len(paths) == 0 {
		model, err = newFigure()
	} else {
		model, err = vrm.Open(paths[0])
	}
	if err != nil || len(paths) < 2 {
		return model, nil, err
	}
	animation, err := vrm.OpenAnimation(paths[1])
	if err != nil {
		return nil, nil, err
	}
	if len(animation.Clips) == 0 {
		return nil, nil, fmt.Errorf("%s has no clips", paths[1])
	}
	clip, err = model.Retarget(animation.Clips[0])
	return model, clip, err
}

// linkSkirt links the chains that are named as a skirt's. Files do not say which are neighbours.
func linkSkirt(model *vrm.Model) error {
	def := model.Rig.Def()
	cloths, err := model.Rig.FindCloths()
	if err != nil {
		return err
	}
	def.Cloths = slices.DeleteFunc(cloths, func(c bones.Cloth) bool { return !strings.Contains(strings.ToLower(c.Name), "skirt") })
	for i := range def.Cloths {
		def.Cloths[i].Stretch, def.Cloths[i].Shear = 0.2, 0.1
	}
	model.Rig, err = bones.NewRig(def)
	return err
}

func addScenery(world *physics.World) error {
	floor, errFloor := physics.NewBox(geom.Vec3{X: 20, Y: 0.5, Z: 20})
	crate, errCrate := physics.NewBox(geom.Vec3{X: 0.5, Y: 0.2, Z: 0.2})
	if err := errors.Join(errFloor, errCrate); err != nil {
		return err
	}
	_, errFloor = world.AddBody(physics.BodyDef{Kind: physics.Static, Shape: floor, Pos: geom.Vec3{Y: -0.5}})
	_, errCrate = world.AddBody(physics.BodyDef{Shape: crate, Pos: geom.Vec3{Y: 0.2, Z: speed + 0.5}})
	return errors.Join(errFloor, errCrate)
}

// game is one avatar in a world.
type game struct {
	world     *physics.World
	system    *bones.System
	obstacles avatar.Obstacles

	model     *vrm.Model
	clip      *vrm.Clip // or nil
	doll      *avatar.Ragdoll
	cast      []bones.Character
	placement geom.Transform
	pose      []bones.Pose
	bodies    []physics.Body // once it falls
}

func newGame(rt *slate.Runtime, paths []string) (g *game, err error) {
	g = &game{cast: make([]bones.Character, 1)}
	if g.model, g.clip, err = load(paths); err != nil {
		return nil, err
	}
	def, err := avatar.HumanoidRagdoll(g.model)
	if err = errors.Join(err, linkSkirt(g.model)); err != nil {
		return nil, err
	}
	if g.doll, err = avatar.NewRagdoll(g.model.Rig, def); err != nil {
		return nil, err
	}
	if g.world, err = physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -9.8}}); err != nil {
		return nil, err
	}
	if g.system, err = bones.NewSystem(rt, bones.Config{}); err != nil {
		return nil, err
	}
	if g.model.FacesBack {
		g.placement.Rot = geom.Quat{Y: 1}
	}
	g.pose, g.obstacles = g.model.Rig.RestPose(), avatar.Obstacles{World: g.world, Filter: physics.QueryFilter{Group: self}}
	g.cast[0], err = g.system.Add(g.model.Rig, g.placement)
	return g, errors.Join(err, addScenery(g.world))
}

// fall hands the avatar to a ragdoll, in the pose and at the speed that it has.
func (g *game) fall() error {
	g.bodies = make([]physics.Body, g.doll.Len())
	def := physics.BodyDef{Pos: g.placement.Pos, Rot: g.placement.Rot, Vel: geom.Vec3{Z: speed}, Filter: physics.Filter{Group: self}}
	return g.doll.Add(g.world, def, g.pose, g.bodies)
}

// animate takes the pose from the ragdoll, or else runs on.
func (g *game) animate(seconds float32) error {
	if g.bodies != nil {
		return g.doll.Pose(g.world, g.bodies, g.placement, g.pose)
	}
	if g.placement.Pos.Z = speed * seconds; g.clip == nil {
		return nil
	}
	return g.clip.Sample(g.clip.Wrap(seconds), g.pose)
}

func (g *game) frame(seconds float32) error {
	return errors.Join(
		g.world.Step(1.0/fps),
		g.animate(seconds),
		g.system.Place(g.cast[0], g.placement),
		g.model.SetPose(g.system, g.cast[0], g.pose),
		g.system.Step(1.0/fps),
		g.system.Collide(g.cast, &g.obstacles),
	)
}

func (g *game) report(out io.Writer, seconds float32) error {
	matrices := make([]geom.Affine, g.model.Rig.NumNodes())
	if err := g.system.WorldMatrices(g.cast[0], matrices); err != nil {
		return err
	}
	head := matrices[g.model.Humanoid["head"]].Pos
	lowest := float32(10)
	for node, def := range g.model.Rig.Def().Nodes {
		if g.model.Rig.Moves(def.Parent) {
			lowest = min(lowest, matrices[node].Pos.Y)
		}
	}
	_, err := fmt.Fprintf(out, "%.1f s: the head is %.2f m along and %.2f m up, and the lowest tip %.3f m up\n", seconds, head.Z, head.Y, lowest)
	return err
}

func run(out io.Writer, paths []string) error {
	rt, err := slate.New(slate.Config{})
	if err != nil {
		return err
	}
	defer rt.Close()
	g, err := newGame(rt, paths)
	if err != nil {
		return err
	}
	defer g.world.Close()
	defer g.system.Close()
	for frame := 1; frame <= 4*fps && err == nil; frame++ {
		seconds := float32(frame) / fps
		if err = g.frame(seconds); err == nil && frame == fps {
			err = g.fall()
		}
		if err == nil && frame%(fps/2) == 0 {
			err = g.report(out, seconds)
		}
	}
	return err
}

func main() {
	if err := run(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}
