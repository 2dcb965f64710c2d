// Package record writes the motion of a world and a bone system as an animated .glb, for Blender or any glTF viewer.
//
// A recording is held in memory until it is written: 28 bytes a frame for a body that moves, and none for one at rest.
package record

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/draw"
	"github.com/slate/slate/physics"
)

// Viewers give up well before these limits. The keys take some 3 GiB to record and write.
const (
	maxKeys  = 50_000_000
	maxNodes = 500_000
)

// ErrTooLarge reports a recording of over 500,000 nodes or 50,000,000 keys, which no viewer could open.
var ErrTooLarge = errors.New("the recording is too large")

// A Scene is what to record. Every field may be left out.
type Scene struct {
	_ struct{}

	Title string
	World *physics.World
	Bones *bones.System

	// Name returns the name of a body's node. Like the two below, it is called when its subject is first seen.
	Name func(physics.Body) string
	// Looks returns parts to draw in place of a body's own, or nil, and a colour for each part that is drawn.
	// A colour is 0xRRGGBB. One that is zero or missing is chosen by the recorder.
	Looks func(physics.Body) (parts []physics.Part, colors []uint32)
	// SpringColor returns the colour of a character's springs.
	SpringColor func(bones.Character) uint32
}

// A Recorder gathers the motion of one run. Every body and wheel is a node, and so is every node of a
// character. Those that come and go are scaled to zero while absent. It is for one goroutine at a time.
type Recorder struct {
	scene      Scene
	seconds    []float32 // of each frame
	elapsed    float64
	keys       int
	actors     []actor
	bodies     map[physics.Body]*body
	wheels     map[wheel]int // the actor of each
	wheelLooks draw.Wheels
	characters map[bones.Character]int // the actor of each one's node 0
	looks      looks

	poses       []physics.BodyPose
	handles     []bones.Character
	world       []geom.Transform // of the character at hand
	vehicles    []physics.Vehicle
	wheelStates []physics.WheelState
}

// A body has a new actor for each form that it takes.
type body struct {
	number, actor int
	form          uint64 // its PartsHash
}

// A wheel is one of a vehicle's, at its present size.
type wheel struct {
	vehicle       physics.Vehicle
	index         int
	radius, width float32
}

// New starts a recording.
func New(scene Scene) *Recorder {
	return &Recorder{
		scene: scene, looks: newLooks(), wheelLooks: draw.Wheels{},
		bodies: map[physics.Body]*body{}, wheels: map[wheel]int{}, characters: map[bones.Character]int{},
	}
}

// Frame records the scene as it is now, dt seconds after the last frame. Call it before the first
// step, when dt is not used, and after each.
func (r *Recorder) Frame(dt float32) error {
	elapsed := 0.0
	if len(r.seconds) > 0 {
		if elapsed = r.elapsed + float64(dt); !(float32(elapsed) > float32(r.elapsed) && elapsed < 1e9) {
			return fmt.Errorf("record: dt is %v, which does not advance the time from %v s: %w", dt, r.elapsed, physics.ErrInvalid)
		}
	}
	if err := cmp.Or(r.checkSize(), r.list()); err != nil {
		return err
	}
	frame := int32(len(r.seconds))
	r.seconds, r.elapsed = append(r.seconds, float32(elapsed)), elapsed
	for i := range r.poses {
		if err := r.body(frame, &r.poses[i]); err != nil {
			return err
		}
	}
	for _, v := range r.vehicles {
		if err := r.vehicle(frame, v); err != nil {
			return err
		}
	}
	for _, c := range r.handles {
		if err := r.character(frame, c); err != nil {
			return err
		}
	}
	return r.checkSize()
}

func (r *Recorder) checkSize() error {
	switch {
	case len(r.actors) > maxNodes:
		return fmt.Errorf("record: %w: it has more than %d nodes", ErrTooLarge, maxNodes)
	case r.keys > maxKeys:
		return fmt.Errorf("record: %w: it passes %d keys at step %d, so record fewer steps", ErrTooLarge, maxKeys, len(r.seconds)-1)
	}
	return nil
}

// list finds the bodies, vehicles and characters that are there now.
func (r *Recorder) list() (err error) {
	if r.scene.World != nil {
		r.poses, err = r.scene.World.Bodies(r.poses[:0])
	}
	if r.scene.World != nil && err == nil {
		r.vehicles, err = r.scene.World.Vehicles(r.vehicles[:0])
	}
	if r.scene.Bones != nil && err == nil {
		r.handles, err = r.scene.Bones.Characters(r.handles[:0])
	}
	return err
}

func (r *Recorder) body(frame int32, b *physics.BodyPose) error {
	known := r.bodies[b.Body]
	if known == nil {
		known = &body{number: len(r.bodies), actor: -1}
		r.bodies[b.Body] = known
	}
	form, err := r.scene.World.PartsHash(b.Body)
	if err != nil {
		return err
	}
	if form != known.form || known.actor < 0 || r.actors[known.actor].left(frame) {
		looks, _, err := draw.Body(r.scene.World, b.Body, known.number, r.scene.Looks)
		if err != nil {
			return err
		}
		known.actor, known.form = len(r.actors), form
		a := actor{name: fmt.Sprintf("body%d", known.actor), parent: -1, mesh: r.looks.body(looks)}
		if r.scene.Name != nil {
			a.name = cmp.Or(r.scene.Name(b.Body), a.name)
		}
		r.actors = append(r.actors, a)
	}
	r.keys += r.actors[known.actor].add(frame, geom.Transform{Pos: b.Pos, Rot: b.Rot})
	return nil
}

func (r *Recorder) vehicle(frame int32, v physics.Vehicle) (err error) {
	r.wheelStates, err = draw.VisibleWheels(r.scene.World, v, r.wheelStates[:0])
	for i := range r.wheelStates {
		w := &r.wheelStates[i]
		key := wheel{v, i, w.Radius, w.Width}
		index, known := r.wheels[key]
		if !known || r.actors[index].left(frame) {
			index = len(r.actors)
			r.wheels[key], r.actors = index, append(r.actors, actor{name: fmt.Sprintf("wheel%d", index), parent: -1, mesh: r.looks.body(r.wheelLooks.Of(w))})
		}
		r.keys += r.actors[index].add(frame, geom.Transform{Pos: w.Pos, Rot: w.Rot})
	}
	return err
}

// character records rigid poses: scale shows in the distances between nodes.
func (r *Recorder) character(frame int32, c bones.Character) error {
	rig, err := r.scene.Bones.Rig(c)
	if err != nil {
		return err
	}
	if cap(r.world) < rig.NumNodes() {
		r.world = make([]geom.Transform, rig.NumNodes())
	}
	world := r.world[:rig.NumNodes()]
	if err := r.scene.Bones.WorldTransforms(c, world); err != nil {
		return err
	}
	first, known := r.characters[c]
	if !known {
		first = r.addCharacter(c, rig, world)
	}
	for node, pose := range world {
		a := &r.actors[first+node]
		if a.parent >= 0 {
			pose = relative(world[a.parent-first], pose)
		}
		r.keys += a.add(frame, pose)
	}
	return nil
}

func (r *Recorder) addCharacter(c bones.Character, rig *bones.Rig, world []geom.Transform) (first int) {
	first, n := len(r.actors), len(r.characters)
	r.characters[c] = first
	color := draw.Color(n)
	if r.scene.SpringColor != nil {
		color = cmp.Or(r.scene.SpringColor(c), color)
	}
	for node, part := range r.looks.skeleton(rig, world) {
		a := actor{name: fmt.Sprintf("character%d_%d_%s", n, node, part.name), parent: -1, mesh: r.looks.limb(&part, color)}
		if part.parent >= 0 {
			a.parent = first + part.parent
		}
		r.actors = append(r.actors, a)
	}
	return first
}

// relative returns a pose in the frame of its parent.
func relative(parent, pose geom.Transform) geom.Transform {
	return geom.Transform{Pos: parent.Unapply(pose.Pos), Rot: parent.Rot.Conj().Mul(pose.Rot)}
}
