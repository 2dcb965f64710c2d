package scenes

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

var (
	gravity      = vec(0, -10, 0)
	earthGravity = vec(0, -9.81, 0)

	// Jolt damps every body by default.
	damped = physics.Dynamics{GravityScale: 1, LinearDamping: 0.05, AngularDamping: 0.05}
)

// pyramid adds a wall of light unit cubes, given the centre of its bottom left one.
func (s *Sim) pyramid(cube *Geometry, corner geom.Vec3, rows int) {
	light := physics.Material{Density: 100, Friction: 0.6}
	for r := range rows {
		for c := range rows - r {
			s.Add(physics.BodyDef{Pos: grid(corner, vec(0.5, 1, 0), r+2*c, r, 0), Material: &light}, cube)
		}
	}
}

func largePyramid(s *Sim, size Size) {
	rows := Pick(size, 100, 10)
	s.NewWorld(physics.Config{Gravity: gravity, NoSleep: true})
	s.floor(400, nil)
	s.pyramid(s.Box(vec(0.5, 0.5, 0.5)), vec(1-rows, 1, 0).Scale(0.5), rows)
}

func manyPyramids(s *Sim, size Size) {
	across, rows := Pick(size, 14, 3), Pick(size, 10, 3)
	s.NewWorld(physics.Config{Gravity: gravity, NoSleep: true})
	s.floor(77, nil)
	cube := s.Box(vec(0.5, 0.5, 0.5))
	for a := range across {
		for b := range across {
			s.pyramid(cube, vec(float32(11*b-76), 0.5, float32(152*a)/13-76), rows)
		}
	}
}

func pyramid3D(s *Sim, size Size) {
	layers := Pick(size, 15, 4)
	slippery := physics.Material{Density: 1000, Friction: 0.2}
	s.NewWorld(physics.Config{Gravity: earthGravity, NoSleep: true})
	s.floor(50, &slippery)
	cube := s.Box(vec(1, 1, 1))
	for l := range layers {
		for i := range layers - l {
			for k := range layers - l {
				pos := grid(vec(l-layers, 1, l-layers), vec(2, 2.5, 2), i, l, k)
				s.Add(physics.BodyDef{Pos: pos, Material: &slippery, Dynamics: &damped}, cube)
			}
		}
	}
}

// tray is a hard case for colouring: every contact but one is with the same dynamic body.
func tray(s *Sim, size Size) {
	const pitch = 0.6
	columns, rows := Pick(size, 40, 8), Pick(size, 25, 5)
	s.NewWorld(physics.Config{Gravity: gravity, NoSleep: true})
	s.floor(50, nil)
	half := grid(vec(0, 0.25, 0), vec(pitch/2, 0, pitch/2), columns, 0, rows)
	s.Add(physics.BodyDef{Pos: vec(0, 0.25, 0)}, s.Box(half))
	cube, corner := s.Box(vec(0.25, 0.25, 0.25)), vec(pitch/2-half.X, 0.75, pitch/2-half.Z)
	for i := range columns {
		for k := range rows {
			s.Add(physics.BodyDef{Pos: grid(corner, vec(pitch, 0, pitch), i, 0, k)}, cube)
		}
	}
}

func jointGrid(s *Sim, size Size) {
	n := Pick(size, 100, 8)
	s.NewWorld(physics.Config{Gravity: gravity, NoSleep: true})
	sphere := s.Sphere(0.4)
	midway := func(x, y float32) physics.JointDef {
		return physics.JointDef{FrameA: geom.Transform{Pos: vec(x, y, 0)}, FrameB: geom.Transform{Pos: vec(-x, -y, 0)}}
	}
	for c := range n {
		for r := range n {
			def := physics.BodyDef{Pos: vec(c, -r, 0), Filter: physics.Filter{Ignore: 1}}
			if r == 0 {
				def.Kind = physics.Static
			}
			i := s.Add(def, sphere)
			if r > 0 {
				s.Join(i-1, i, midway(0, -0.5))
			}
			if c > 0 {
				s.Join(i-n, i, midway(0.5, 0))
			}
		}
	}
}
