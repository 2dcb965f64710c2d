package scenes

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// onCircle returns the point of the xy plane at a radius and an angle in degrees.
func onCircle(radius, degrees float32) geom.Vec3 {
	sin, cos := geom.SinCos(float32(degrees * (math.Pi / 180)))
	return vec(float32(radius*cos), float32(radius*sin), 0)
}

// washer turns small cubes in a drum of hulls, which is open at both ends.
func washer(s *Sim, size Size) {
	const staves, wall = 36, 2
	across, radius, halfLength := Pick(size, 20, 4), Pick[float32](size, 16, 5), Pick[float32](size, 10, 3)
	sector := func(inner float32, from, to int) *Geometry {
		var corners []geom.Vec3
		for i := range 8 {
			corner := onCircle(inner+float32(i&1*wall), float32([2]int{from, to}[i>>1&1]))
			corner.Z = float32(i&4/2-1) * halfLength
			corners = append(corners, corner)
		}
		return s.Hull(corners)
	}
	var parts []*Geometry
	for i := range staves {
		parts = append(parts, sector(radius, 10*i-1, 10*i+11))
		if i%9 == 0 {
			parts = append(parts, sector(radius-wall, 10*i, 10*i+10))
		}
	}
	s.NewWorld(physics.Config{Gravity: gravity})
	s.floor(60, nil)
	axle := vec(0, radius+5, 0)
	drum := s.Add(physics.BodyDef{Kind: physics.Kinematic, Pos: axle, Vel: vec(0.001, -0.002, 0), AngVel: vec(0, 0, 25*math.Pi/180)}, parts...)
	// Cubes may spill from the ends, so they are judged by their depth in the floor or the staves.
	s.Sunk = func(p geom.Vec3) float32 {
		pose, _ := s.Pose(drum)
		local, out := pose.Unapply(p), float32(0)
		for i := range staves {
			out = max(out, onCircle(1, float32(10*i+5)).Dot(local))
		}
		inner, outer := onCircle(radius, 6).X, onCircle(radius+wall, 6).X
		return max(-p.Y, min(out-inner, outer-out, halfLength-max(local.Z, -local.Z)))
	}
	cube, corner := s.Box(vec(0.2, 0.2, 0.2)), axle.AddScaled(vec(across, across, across), -0.4)
	for i := range across {
		for j := range across {
			for k := range across {
				s.Add(physics.BodyDef{Pos: grid(corner, vec(0.8, 0.8, 0.8), i, j, k)}, cube)
			}
		}
	}
}

// fibonacciPoints returns n points spread evenly over a sphere.
func fibonacciPoints(n int, radius float32) []geom.Vec3 {
	var points []geom.Vec3
	for i := range n {
		z := float32(n-1-2*i) / float32(n)
		p := onCircle(geom.Sqrt(1-float32(z*z)), float32(float32(i)*(360/math.Phi)))
		points = append(points, vec(p.X, p.Y, z).Scale(radius))
	}
	return points
}

// junkyard drives a kinematic post in a circle through a walled heap of rocks.
func junkyard(s *Sim, size Size) {
	layers, reach, height := Pick(size, 24, 3), Pick(size, 10, 1), Pick(size, 25, 3)
	yard, orbit, stepsPerDegree := Pick(size, 50, 15), Pick[float32](size, 35, 10), Pick[float32](size, 10, 0.5)
	s.NewWorld(physics.Config{Gravity: gravity})
	wall := func(half geom.Vec3, x, z int) *Geometry { return s.boxAt(half, geom.Transform{Pos: vec(x, 8, z)}) }
	s.Add(physics.BodyDef{Kind: physics.Static, Pos: vec(0, -1, 0)}, s.Box(vec(120, 1, 120)),
		wall(vec(1, 8, yard), -yard, 0), wall(vec(1, 8, yard), yard, 0), wall(vec(yard, 8, 1), 0, -yard), wall(vec(yard, 8, 1), 0, yard))
	s.Sunk = belowZero
	rock := s.Hull(fibonacciPoints(10, 1.5))
	for l := range layers {
		for i := -reach; i <= reach; i++ {
			for k := -reach; k <= reach; k++ {
				s.Add(physics.BodyDef{Pos: vec(4*i+Pick(size, 0, -2), height+4*l, 4*k+Pick(size, 0, -4))}, rock)
			}
		}
	}
	plough := s.Add(physics.BodyDef{Kind: physics.Kinematic, Pos: vec(orbit, 0, 0)}, s.Hull(prism(16, 4, 0, 24)))
	s.Before = func() {
		p := onCircle(orbit, -float32(s.Steps+1)/stepsPerDegree)
		s.OK(s.World.SetTarget(s.Bodies[plough].Handle, geom.Transform{Pos: vec(p.X, 0, p.Y)}))
	}
}
