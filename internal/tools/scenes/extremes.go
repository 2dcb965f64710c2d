package scenes

import (
	"math/rand/v2"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// largeWorld has little to do in a step, so it shows any cost that grows with the static bodies.
func largeWorld(s *Sim, size Size) {
	const spheres, every = 100, 5
	tiles, pitch := Pick(size, 1000, 10), Pick(size, 800, 8)
	s.NewWorld(physics.Config{Gravity: gravity})
	s.Bodies = make([]Body, 0, tiles*tiles+spheres)
	tile := []*Geometry{s.Box(vec(5, 0.25, 5))}
	for i := range tiles {
		for k := range tiles {
			s.Add(physics.BodyDef{Kind: physics.Static, Pos: vec(10*i+5-5*tiles, 0, 10*k+5-5*tiles)}, tile...)
		}
	}
	s.Sunk = func(p geom.Vec3) float32 { return 0.25 - p.Y }
	first, sphere := len(s.Bodies), []*Geometry{s.Sphere(0.5)}
	for range spheres {
		s.Bodies = append(s.Bodies, Body{Parts: sphere})
	}
	s.Before = func() {
		if n := s.Steps/every - 1; s.Steps%every == 0 && n >= 0 && n < spheres {
			s.spawn(first+n, physics.BodyDef{Pos: vec(float32(pitch*(n%10)-pitch*9/2), 1.5, float32(pitch*(n/10)-pitch*9/2))})
		}
	}
}

// A sampler draws the same random numbers on every machine.
type sampler struct{ source *rand.PCG }

func (r sampler) between(low, high float32) float32 {
	return low + float32((high-low)*(float32(r.source.Uint64()>>40)/(1<<24)))
}

func (r sampler) inCube(half float32) geom.Vec3 {
	return vec(r.between(-half, half), r.between(-half, half), r.between(-half, half))
}

func (r sampler) direction() geom.Vec3 {
	z := r.between(-1, 1)
	p := onCircle(geom.Sqrt(1-float32(z*z)), r.between(0, 360))
	return vec(p.X, p.Y, z)
}

// rotation is uniform, by Shoemake's method.
func (r sampler) rotation() geom.Quat {
	u := r.between(0, 1)
	a, b := onCircle(geom.Sqrt(1-u), r.between(0, 360)), onCircle(geom.Sqrt(u), r.between(0, 360))
	return geom.Quat{X: a.X, Y: a.Y, Z: b.X, W: b.Y}
}

// highSpeed fills a closed room with bullets. Those that leave it count as having fallen.
func highSpeed(s *Sim, size Size) {
	const wall = 0.2 // half thickness
	count, room := Pick(size, 5000, 24), Pick[float32](size, 50, 10)
	s.NewWorld(physics.Config{Gravity: earthGravity})
	elastic := physics.Material{Density: 1000, Friction: 1, Restitution: 1}
	for _, axis := range []geom.Vec3{{Y: 1}, {Z: 1}, {X: 1}} {
		slab := s.Box(vec(1, 1, 1).Sub(axis).Scale(room).AddScaled(axis, wall))
		for _, side := range []float32{-room, room} {
			s.Add(physics.BodyDef{Kind: physics.Static, Pos: axis.Scale(side), Material: &elastic}, slab)
		}
	}
	s.Sunk = func(p geom.Vec3) float32 { return max(p.X, -p.X, p.Y, -p.Y, p.Z, -p.Z) - (room - wall) }

	shapes := [][]*Geometry{
		{s.Sphere(0.5)},
		{s.Box(vec(0.25, 0.5, 0.5))},
		{s.Capsule(vec(0, 0, 0), vec(0, 1, 0), 0.125), s.boxAt(vec(0.5, 0.125, 0.125), geom.Transform{Pos: vec(0.5, 0, 0)})},
	}
	bullet, random := damped, sampler{rand.NewPCG(1, 1)}
	bullet.Bullet = true
	for i := range count {
		s.Add(physics.BodyDef{
			Pos: random.inCube(room - 5), Rot: random.rotation(), Vel: random.direction().Scale(250), Dynamics: &bullet,
			Material: &physics.Material{Density: 1000, Friction: random.between(0.5, 1), Restitution: random.between(0.9, 1)},
		}, shapes[i%len(shapes)]...)
	}
}
