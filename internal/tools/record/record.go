// Package record writes what a scene did, for other programs to show: its
// motion as an animated glTF, and its workers' time as a Chrome trace.
package record

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/tools/scenes"
	"github.com/slate/slate/physics"
)

// Viewers give up well before these limits. The keys take some 3 GiB to record and write.
const (
	maxKeys  = 50_000_000
	maxNodes = 500_000
)

// ErrTooLarge reports a recording that no viewer could open.
var ErrTooLarge = errors.New("the recording is too large")

// A Recorder gathers the motion of one run. Every body is a node, and so is
// every node of a character. Bodies that come and go are scaled to zero while absent.
type Recorder struct {
	name       string
	frames     int32
	keys       int
	actors     []actor
	bodies     []occupant // of each of the scene's entries
	characters []int      // for each, the actor of its node 0
	looks      looks
	world      []geom.Transform // of the character at hand
}

// An occupant is a body and its place in Recorder.actors.
type occupant struct {
	handle physics.Body
	actor  int
}

// New starts the recording of the named scene.
func New(name string) *Recorder { return &Recorder{name: name, looks: newLooks()} }

// Frame records the scene as it is now: call it before the first step and after each.
func (r *Recorder) Frame(sim *scenes.Sim) error {
	for i := range sim.Bodies {
		r.body(sim, i)
	}
	for i, c := range sim.Characters {
		if err := r.character(sim.Bones, i, c); err != nil {
			return err
		}
	}
	switch {
	case len(r.actors) > maxNodes:
		return fmt.Errorf("%w: it has more than %d nodes", ErrTooLarge, maxNodes)
	case r.keys > maxKeys:
		return fmt.Errorf("%w: it passes %d keys at step %d, so record fewer steps", ErrTooLarge, maxKeys, r.frames)
	}
	r.frames++
	return nil
}

// body records an entry of the scene's bodies. Each body that fills it gets a node of its own.
func (r *Recorder) body(sim *scenes.Sim, i int) {
	if i == len(r.bodies) {
		r.bodies = append(r.bodies, occupant{})
	}
	pose, present := sim.Pose(i)
	if !present {
		return
	}
	if b := &sim.Bodies[i]; b.Handle != r.bodies[i].handle {
		r.bodies[i] = occupant{b.Handle, len(r.actors)}
		r.actors = append(r.actors, actor{name: fmt.Sprintf("body%d", len(r.actors)), parent: -1, mesh: r.looks.body(b, i)})
	}
	r.keys += r.actors[r.bodies[i].actor].add(r.frames, pose)
}

// character records rigid poses: scale shows in the distances between nodes.
func (r *Recorder) character(system *bones.System, i int, c scenes.Character) error {
	n := c.Rig.NumNodes()
	if cap(r.world) < n {
		r.world = make([]geom.Transform, n)
	}
	world := r.world[:n]
	if err := system.WorldTransforms(c.Handle, world); err != nil {
		return err
	}
	if i == len(r.characters) {
		r.addCharacter(i, c, world)
	}
	first := r.characters[i]
	for node, pose := range world {
		a := &r.actors[first+node]
		if a.parent >= 0 {
			pose = relative(world[a.parent-first], pose)
		}
		r.keys += a.add(r.frames, pose)
	}
	return nil
}

func (r *Recorder) addCharacter(i int, c scenes.Character, world []geom.Transform) {
	first := len(r.actors)
	r.characters = append(r.characters, first)
	color := cmp.Or(c.Color, palette[i%len(palette)])
	for node, part := range r.looks.skeleton(c.Rig, world) {
		a := actor{name: fmt.Sprintf("character%d_%d_%s", i, node, part.name), parent: -1, mesh: r.looks.limb(&part, color)}
		if part.parent >= 0 {
			a.parent = first + part.parent
		}
		r.actors = append(r.actors, a)
	}
}

// relative returns a pose in the frame of its parent.
func relative(parent, pose geom.Transform) geom.Transform {
	return geom.Transform{Pos: parent.Unapply(pose.Pos), Rot: parent.Rot.Conj().Mul(pose.Rot)}
}
