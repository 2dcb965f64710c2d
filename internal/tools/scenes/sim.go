package scenes

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/clock"
	"github.com/slate/slate/physics"
)

// A Sim is a scene in progress. It has a world, a bone system, or both.
//
// The methods that build it keep the first error for Open or Step to return,
// so that a scene reads as a plain list of its contents.
type Sim struct {
	World      *physics.World
	Bodies     []Body // fixed once built; a scene that spawns fills and empties the same entries
	Bones      *bones.System
	Characters []Character

	// A step is Before, the world's step, Between, the bones' step, then After. Any may be nil.
	Before, Between, After func()
	// Steps counts the steps taken, and so is the number of the one in progress.
	Steps int
	// Played is a body that someone else steers, and that the scene leaves alone.
	Played physics.Body
	// Sunk returns how far a point is under the ground. It is nil if there is no ground.
	Sunk func(geom.Vec3) float32

	runtime *slate.Runtime
	links   []link
	phases  [phaseCount]time.Duration // of the last step
	err     error

	triangles *int                 // of a level
	described bool                 // its bodies may have names, looks or colours
	entries   map[physics.Body]int // of Bodies, as last found
}

// A Body is one rigid body of a scene.
type Body struct {
	Handle physics.Body // zero while the body is not in the world
	Name   string
	Kind   physics.Kind
	Parts  []*Geometry
	Looks  []*Geometry // drawn in place of Parts, unless nil
	start  geom.Vec3
}

// A Character is one user of a rig.
type Character struct {
	Handle bones.Character
	Rig    *bones.Rig
	Color  uint32 // 0xRRGGBB in recordings; zero lets the recorder choose
}

// A link holds the two anchors of a joint, each in the frame of its entry of Bodies.
type link struct {
	a, b     int
	onA, onB geom.Vec3
}

// Open builds a scene on a runtime.
func Open(scene Scene, rt *slate.Runtime, size Size) (*Sim, error) {
	s := &Sim{runtime: rt}
	scene.Build(s, size)
	if s.err != nil {
		return nil, errors.Join(fmt.Errorf("building %s: %w", scene.Name, s.err), s.Close())
	}
	return s, nil
}

// Close closes the world and the bone system.
func (s *Sim) Close() error {
	var err error
	if s.World != nil {
		err = s.World.Close()
	}
	if s.Bones != nil {
		err = errors.Join(err, s.Bones.Close())
	}
	return err
}

// OK keeps err if it is the first error, and reports whether there has been none.
func (s *Sim) OK(err error) bool {
	if s.err == nil {
		s.err = err
	}
	return s.err == nil
}

// NewWorld gives the scene its world.
func (s *Sim) NewWorld(config physics.Config) {
	world, err := physics.NewWorld(s.runtime, config)
	s.World = world
	s.OK(err)
}

// Add adds a body made of parts, which all get def's material and filter, and returns its entry.
func (s *Sim) Add(def physics.BodyDef, parts ...*Geometry) int {
	s.Bodies = append(s.Bodies, Body{Parts: parts})
	s.spawn(len(s.Bodies)-1, def)
	return len(s.Bodies) - 1
}

// spawn puts the body of entry i into the world.
func (s *Sim) spawn(i int, def physics.BodyDef) {
	if s.err != nil {
		return
	}
	body := &s.Bodies[i]
	if len(body.Parts) == 1 && body.Parts[0].local == (geom.Transform{}) {
		def.Shape = body.Parts[0].shape
	} else {
		for _, g := range body.Parts {
			def.Parts = append(def.Parts, physics.Part{
				Shape: g.shape, Pos: g.local.Pos, Rot: g.local.Rot, Material: cmp.Or(g.material, def.Material), Filter: def.Filter,
			})
		}
		def.Material, def.Filter = nil, physics.Filter{}
	}
	handle, err := s.World.AddBody(def)
	body.Handle, body.Kind, body.start = handle, def.Kind, def.Pos
	s.OK(err)
}

// Join adds a joint between two entries of Bodies, with frames on the bodies, and watches its gap.
func (s *Sim) Join(a, b int, def physics.JointDef) {
	s.links = append(s.links, link{a, b, def.FrameA.Pos, def.FrameB.Pos})
	s.connect(a, b, def)
}

func (s *Sim) connect(a, b int, def physics.JointDef) {
	if s.err == nil {
		_, err := s.World.AddJoint(s.Bodies[a].Handle, s.Bodies[b].Handle, def)
		s.OK(err)
	}
}

// AddCharacter adds a character, and the bone system if it is the first.
func (s *Sim) AddCharacter(rig *bones.Rig, at geom.Transform) bones.Character {
	if s.err == nil && s.Bones == nil {
		s.Bones, s.err = bones.NewSystem(s.runtime, bones.Config{})
	}
	if s.err != nil {
		return bones.Character{}
	}
	handle, err := s.Bones.Add(rig, at)
	s.Characters = append(s.Characters, Character{Handle: handle, Rig: rig})
	s.OK(err)
	return handle
}

// Pose returns where entry i of Bodies is, or false if it is not in the world now.
func (s *Sim) Pose(i int) (geom.Transform, bool) {
	state, ok := s.state(i)
	return geom.Transform{Pos: state.Pos, Rot: state.Rot}, ok
}

func (s *Sim) state(i int) (physics.BodyState, bool) {
	if s.Bodies[i].Handle == (physics.Body{}) {
		return physics.BodyState{}, false
	}
	state, err := s.World.State(s.Bodies[i].Handle)
	return state, s.OK(err)
}

// The phases of a step, in order.
const (
	phaseBefore = iota
	phaseWorld
	phaseBetween
	phaseBones
	phaseAfter
	phaseCount
)

// Step advances the scene by Dt.
func (s *Sim) Step() error {
	start, last := clock.Now(), time.Duration(0)
	for phase, hook := range [phaseCount]func(){phaseBefore: s.Before, phaseBetween: s.Between, phaseAfter: s.After} {
		switch {
		case hook != nil:
			hook()
		case phase == phaseWorld && s.World != nil:
			s.OK(s.World.Step(Dt))
		case phase == phaseBones && s.Bones != nil:
			s.OK(s.Bones.Step(Dt))
		default:
			continue
		}
		if s.err != nil {
			return fmt.Errorf("step %d: %w", s.Steps, s.err)
		}
		now := clock.Now() - start
		s.phases[phase], last = now-last, now
	}
	s.Steps++
	return nil
}

// Hash returns the world's hash or the bone system's, or a mix of the two.
func (s *Sim) Hash() (uint64, error) {
	var world, system uint64
	var worldErr, systemErr error
	if s.World != nil {
		world, worldErr = s.World.Hash()
	}
	if s.Bones != nil {
		system, systemErr = s.Bones.Hash()
	}
	return world ^ system, errors.Join(worldErr, systemErr)
}
