package scenes

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// cranes lets weights of a tonne swing from level, each on 20 links of 1 kg.
func cranes(s *Sim, size Size) {
	const link = 0.5
	count, links := Pick(size, 200, 3), Pick(size, 20, 8)
	s.NewWorld(physics.Config{Gravity: gravity})
	bar, weight := s.Box(vec(link/2, 0.05, 0.05)), s.Sphere(link/2)
	for c := range count {
		top := vec(0, 12, 2*c)
		last, pivot := s.Add(physics.BodyDef{Kind: physics.Static, Pos: top}, s.Sphere(0.1)), geom.Vec3{}
		for i := range links + 1 {
			def, shape := physics.BodyDef{Pos: top.AddScaled(vec(link, 0, 0), float32(i)+0.5), Mass: 1, Filter: physics.Filter{Ignore: 1}}, bar
			if i == links {
				def.Mass, shape = 1000, weight
			}
			b := s.Add(def, shape)
			s.Join(last, b, physics.JointDef{FrameA: geom.Transform{Pos: pivot}, FrameB: geom.Transform{Pos: vec(-link/2, 0, 0)}})
			last, pivot = b, vec(link/2, 0, 0)
		}
	}
}
