package scenes

import (
	"math/rand/v2"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// AddWalker adds a walking character, with an entry of Bodies.
func (s *Sim) AddWalker(def physics.CharacterDef) (physics.Character, *Geometry) {
	capsule := s.Capsule(vec(0, def.Radius, 0), vec(0, def.Height-def.Radius, 0), def.Radius)
	if s.err != nil {
		return physics.Character{}, capsule
	}
	c, err := s.World.AddCharacter(def)
	s.OK(err)
	s.Bodies = append(s.Bodies, Body{Handle: s.walker(c).Body, Kind: physics.Kinematic, Parts: []*Geometry{capsule}, start: def.Pos})
	return c, capsule
}

func (s *Sim) walker(c physics.Character) physics.CharacterState {
	state, err := s.World.CharacterState(c)
	s.OK(err)
	return state
}

// head makes a character walk towards a goal.
func (s *Sim) head(c physics.Character, goal geom.Vec3, speed float32) {
	if state := s.walker(c); state.Body != s.Played {
		s.OK(s.World.Walk(c, goal.Sub(state.Pos).Normalize().Scale(speed)))
	}
}

// characters is one yard of 100 characters.
func characters(s *Sim, size Size) { yards(s, size, 1) }

// yards puts count yards in a row, on one mesh. Every 2 s each character sets out for one of the starting places of its own.
func yards(s *Sim, size Size, count int) {
	const width = 50 // of a yard
	s.NewWorld(physics.Config{Gravity: earthGravity})
	ground := terrain{cellsX: 100 * count, cellsZ: 100, cell: 0.5, height: func(i, k int) float32 {
		_, cos := geom.SinCos(0.2 * float32(k))
		return 2 * sine(i%100, 0.2) * cos
	}}
	friction := &physics.Material{Density: 8, Friction: 0.2}
	s.Add(physics.BodyDef{Kind: physics.Static, Material: friction}, s.Mesh(ground.mesh()))
	s.Sunk = func(p geom.Vec3) float32 {
		if out := p.Abs(); out.X > width/2*float32(count) || out.Z > width/2 {
			return 0 // kicked over the edge
		}
		return ground.sunk(p)
	}

	side := Pick(size, 10, 4)
	place := func(yard, n int) geom.Vec3 {
		return vec(width*yard-width/2*(count-1)+4*(n/side)-2*side, 0, 4*(n%side)-2*side)
	}
	post, cube := s.Box(vec(0.1, 2.5, 0.1)), s.Box(vec(0.25, 0.25, 0.25))
	def := physics.DefaultCharacter()
	def.Height = 1.95
	var walkers []physics.Character
	for yard := range count {
		middle := vec(width*yard-width/2*(count-1), 0, 0)
		for i := range 10 {
			half := float32(10-i) * 0.4
			s.Add(physics.BodyDef{Kind: physics.Static, Pos: grid(middle.Add(vec(-4, -1, 0)), vec(0, 0.3, 0), 0, i, 0), Material: friction}, s.Box(vec(half, 0.15, half)))
			s.Add(physics.BodyDef{Kind: physics.Static, Pos: grid(middle.Add(vec(2, 1, 2)), vec(0, 0, 0.2), 0, 0, i), Material: friction}, post)
		}
		for n := range side * side {
			s.Add(physics.BodyDef{Pos: place(yard, n).Add(vec(0, 5, 0)), Material: friction}, cube)
			def.Pos = place(yard, n).Add(vec(0, 2, 0))
			c, _ := s.AddWalker(def)
			walkers = append(walkers, c)
		}
	}

	random := rand.New(rand.NewPCG(1, 14))
	goals, speeds := make([]geom.Vec3, len(walkers)), make([]float32, len(walkers))
	s.Before = func() {
		for i, c := range walkers {
			if s.Steps%120 == 0 {
				goals[i], speeds[i] = place(i/(side*side), random.IntN(side*side)), float32(10+random.IntN(10))/2
			}
			// Jolt's scene aims 5 m up, so its characters slow down as they arrive.
			s.head(c, goals[i].Add(vec(0, 5, 0)), speeds[i])
		}
	}
}
