package scenes

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// sine returns sin(n·step).
func sine(n int, step float32) float32 {
	sin, _ := geom.SinCos(float32(float32(n) * step))
	return sin
}

// prism returns the corners of a regular prism about the y axis.
func prism(sides int, radius, bottom, top float32) []geom.Vec3 {
	var corners []geom.Vec3
	for i := range sides {
		sin, cos := geom.SinCos(float32(i) * (2 * math.Pi) / float32(sides))
		corners = append(corners, vec(radius*cos, bottom, radius*sin), vec(radius*cos, top, radius*sin))
	}
	return corners
}

// trees fells long compounds on a mesh with that many cells to the metre.
func trees(perMetre int) func(*Sim, Size) {
	return func(s *Sim, size Size) {
		count, sections := Pick(size, 50, 2), Pick(size, 22, 3)
		cell := 1 / float32(perMetre)
		ground := terrain{
			cellsX: perMetre * Pick(size, 150, 24), cellsZ: perMetre * Pick(size, 200, 10), cell: cell, mirrored: true,
			height: func(i, k int) float32 { return float32(0.4 * sine(i, 0.2*math.Pi*cell) * sine(k, 0.1*math.Pi*cell)) },
		}
		s.NewWorld(physics.Config{Gravity: gravity})
		s.Add(physics.BodyDef{Kind: physics.Static}, s.Mesh(ground.mesh()))
		s.Sunk = ground.sunk

		var trunk []*Geometry
		for y, r := float32(1), float32(0.75); len(trunk) < sections; y, r = y+1.5+r+r, float32(0.95*r) {
			section := s.Hull(prism(6, r, y-r, y+1.5+r))
			// On a mesh, Box3D rolls a hull on its inner radius, which is r·cos 30° here.
			section.material = &physics.Material{Density: 1, Friction: 0.9, RollingResistance: 0.05, RollingRadius: r * 0.866}
			trunk = append(trunk, section)
		}
		drowsy := physics.Dynamics{GravityScale: 1, SleepSpeed: 0.2}
		for i := range count {
			spin := vec(0, 0, float32((50+i)*(i%2*2-1))/Pick[float32](size, 200, 40))
			def := physics.BodyDef{Pos: vec(0, 1, Pick(size, -70, -2)+3*i), Dynamics: &drowsy}
			s.spinAboutOrigin(s.Add(def, trunk...), spin)
		}
	}
}

// spinAboutOrigin turns the unrotated body of entry i about its origin, not its centre of mass.
func (s *Sim) spinAboutOrigin(i int, spin geom.Vec3) {
	if s.err == nil {
		mass, err := s.World.Mass(s.Bodies[i].Handle)
		s.OK(err)
		s.OK(s.World.SetVelocity(s.Bodies[i].Handle, spin.Cross(mass.Center), spin))
	}
}

// bumps is a height field for cells of 25 cm: hills 25 m apart, under bumps 3 m and 1 m apart.
func bumps(i, k int) float32 {
	return float32(1.5*sine(i, 0.0625)*sine(k, 0.0625)) + float32(0.12*sine(i, 0.5)*sine(k, 0.45)) + float32(0.03*sine(5*i+3*k, 0.25))
}

// tumble throws bodies over a mesh so fine that each covers dozens of triangles.
func tumble(s *Sim, size Size) {
	cells, across := Pick(size, 512, 80), Pick(size, 32, 4)
	ground := terrain{cellsX: cells, cellsZ: cells, cell: 0.25, height: bumps}
	s.NewWorld(physics.Config{Gravity: gravity})
	s.Add(physics.BodyDef{Kind: physics.Static}, s.Mesh(ground.mesh()))
	s.Sunk = ground.sunk
	shapes := []*Geometry{
		s.Box(vec(0.5, 0.4, 0.45)),
		s.Sphere(0.5),
		s.Capsule(vec(-0.3, 0, 0), vec(0.3, 0, 0), 0.35),
		s.Hull(rockPoints(16, 0.65)),
	}
	for i := range across {
		for k := range across {
			// Each starts rolling at 4 m/s, and is turned a little more than the last.
			n := float32(i*across + k)
			vel := geom.AxisAngle(vec(0, 1, 0), n).Rotate(vec(4, 0, 0))
			s.Add(physics.BodyDef{
				Pos: ground.above(float32(2*i-across+1), 1.5, float32(2*k-across+1)), Rot: geom.AxisAngle(vec(1, 2, 3), n),
				Vel: vel, AngVel: vec(0, 2, 0).Cross(vel),
			}, shapes[(i+k)&3])
		}
	}
}
