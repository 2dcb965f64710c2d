package scenes

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// rockPoints returns n scattered points on a sphere, always the same ones.
func rockPoints(n int, radius float32) []geom.Vec3 {
	state := uint32(42)
	draw := func() float32 {
		state = state*2147001325 + 715136305
		return float32(state&0xffff)/65535 - 0.5
	}
	var points []geom.Vec3
	for len(points) < n {
		if p := vec(draw(), draw(), draw()); p.LenSq() <= 0.25 {
			points = append(points, p.Normalize().Scale(radius))
		}
	}
	return points
}

func convexPile(s *Sim, size Size) {
	layers, across := Pick(size, 80, 4), Pick(size, 8, 2)
	s.NewWorld(physics.Config{Gravity: gravity})
	s.floor(250, nil)
	rock := s.Hull(rockPoints(32, 2))
	for l := range layers {
		for k := range across {
			for i := range across {
				s.Add(physics.BodyDef{Pos: grid(vec(-16, 2, -16), vec(4, 4, 4), i, l, k)}, rock)
			}
		}
	}
}

// hills is a height field of even waves.
func hills(i, k int) float32 {
	sin, _ := geom.SinCos(float32(float32(i) / 2))
	_, cos := geom.SinCos(float32(float32(k) / 2))
	return 5 + float32(5*sin*cos)
}

func convexVsMesh(s *Sim, size Size) {
	cells, reach, height := Pick(size, 100, 12), Pick(size, 10, 1), Pick(size, 15, 11)
	ground := terrain{cellsX: cells, cellsZ: cells, cell: 3, height: hills}
	bouncy := physics.Material{Density: 1000, Friction: 0.5, Restitution: 0.6}
	s.NewWorld(physics.Config{Gravity: earthGravity})
	s.Add(physics.BodyDef{Kind: physics.Static, Material: &bouncy}, s.Mesh(ground.mesh()))
	s.Sunk = ground.sunk
	shapes := []*Geometry{
		s.Box(vec(0.5, 0.75, 1)),
		s.Sphere(0.5),
		s.Capsule(vec(0, -0.75, 0), vec(0, 0.75, 0), 0.5),
		s.Hull([]geom.Vec3{{Y: 1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}}),
	}
	for i := -reach; i <= reach; i++ {
		for j, shape := range shapes {
			for k := -reach; k <= reach; k++ {
				pos := grid(vec(0, height, 0), vec(7.5, 2, 7.5), i, j, k)
				s.Add(physics.BodyDef{Pos: pos, Material: &bouncy, Dynamics: &damped}, shape)
			}
		}
	}
}

// The drum is a kinematic body made of boxes, and turns about the z axis.
const (
	drumStaves  = 16
	drumPaddles = 4
	drumPaddle  = 0.8 // how far a paddle stands out from the wall, in metres
	drumSpeed   = 0.5 // radians a second
	drumPitch   = 0.7 // between the shapes at the start, in metres
)

// drum never rests, so that few contacts can be kept from one step to the next.
func drum(s *Sim, size Size) {
	count, radius, slices := Pick(size, 3000, 40), Pick[float32](size, 8, 3), Pick(size, 12, 2)
	halfLength := float32(float32(slices) * (drumPitch / 2))
	s.NewWorld(physics.Config{Gravity: gravity})
	s.Add(physics.BodyDef{Kind: physics.Kinematic, AngVel: vec(0, 0, drumSpeed)}, s.drumParts(radius, halfLength)...)
	s.Sunk = func(p geom.Vec3) float32 {
		drum, _ := s.Pose(0)
		p = drum.Unapply(p)
		depth := max(p.Z, -p.Z) - halfLength
		for i := range drumStaves {
			depth = max(depth, staveTurn(i).Unrotate(p).Y-radius)
		}
		return depth
	}

	shapes := []*Geometry{
		s.Box(vec(0.25, 0.2, 0.22)),
		s.Sphere(0.25),
		s.Capsule(vec(-0.15, 0, 0), vec(0.15, 0, 0), 0.18),
		s.Hull(rockPoints(16, 0.32)),
	}
	// Fill from the bottom, clear of the paddles. Each body is turned a little more than the last.
	reach, placed := int(radius/drumPitch), 0
	for j := -reach; j <= reach; j++ {
		for i := -reach; i <= reach; i++ {
			for k := range slices {
				pos := grid(vec(0, 0, drumPitch/2-halfLength), vec(drumPitch, drumPitch, drumPitch), i, j, k)
				if placed < count && vec(pos.X, pos.Y, 0).Len() < radius-drumPaddle-drumPitch/2 {
					rot := geom.AxisAngle(vec(1, 2, 3), float32(placed))
					s.Add(physics.BodyDef{Pos: pos, Rot: rot}, shapes[(i+j+k)&3])
					placed++
				}
			}
		}
	}
}

// staveTurn returns the rotation that takes the top of the drum to stave i.
func staveTurn(i int) geom.Quat {
	return geom.AxisAngle(vec(0, 0, 1), float32(i)*(2*math.Pi/drumStaves))
}

func (s *Sim) drumParts(radius, halfLength float32) []*Geometry {
	const wall = 0.5 // half thickness
	var parts []*Geometry
	for i := range drumStaves {
		turn := staveTurn(i)
		at := func(height float32) geom.Transform {
			return geom.Transform{Pos: turn.Rotate(vec(0, height, 0)), Rot: turn}
		}
		// A quarter of the radius is more than half a side, so neighbours overlap.
		parts = append(parts, s.boxAt(vec(radius/4, wall, halfLength), at(radius+wall)))
		if i%(drumStaves/drumPaddles) == 0 {
			parts = append(parts, s.boxAt(vec(0.15, drumPaddle/2, halfLength), at(radius-drumPaddle/2)))
		}
	}
	for _, z := range []float32{-halfLength - wall, halfLength + wall} {
		parts = append(parts, s.boxAt(vec(radius+wall, radius+wall, wall), geom.Transform{Pos: vec(0, 0, z)}))
	}
	return parts
}
