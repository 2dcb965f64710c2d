package scenes

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/level"
	"github.com/slate/slate/physics"
)

// OfLevel returns a scene in which so many mixed bodies drop on a level. The ground, under
// which a body counts as fallen, is the level's lowest point.
func OfLevel(name string, l *level.Level, drop int) Scene {
	return Scene{Name: name, Steps: 600, Warmup: 1, Build: func(s *Sim, _ Size) {
		if s.NewWorld(physics.Config{Gravity: earthGravity}); s.err != nil {
			return
		}
		in, err := l.Add(s.World, level.Placement{})
		if !s.OK(err) {
			return
		}
		origin := []*Geometry{{}} // by which a level's own body is judged
		for i, handle := range in.Bodies {
			state, err := s.World.State(handle)
			s.Bodies = append(s.Bodies, Body{Handle: handle, Name: l.Names[i], Kind: state.Kind, Parts: origin, start: state.Pos})
			s.OK(err)
		}
		s.Sunk = func(p geom.Vec3) float32 { return l.Bounds.Min.Y - p.Y }
		s.triangles, s.described = &l.Triangles, true
		s.drop(drop, l.Bounds)
	}}
}

// drop adds bodies a little above the floors within bounds, spread evenly and clear of each other.
func (s *Sim) drop(count int, bounds geom.Bounds) {
	size := bounds.Max.Sub(bounds.Min)
	r := min(max(max(size.X, size.Z)/40, 0.05), 0.5) // of a ball that holds any of them
	shapes := []*Geometry{
		s.Box(vec(0.6, 0.5, 0.55).Scale(r)), s.Sphere(0.8 * r),
		s.Capsule(vec(-0.5*r, 0, 0), vec(0.5*r, 0, 0), 0.5*r), s.Hull(rockPoints(12, r)),
	}
	clearance, top, tries := s.Sphere(r), bounds.Max.Y+r+r, 0
	for i := 0; i < count && s.err == nil; i++ {
		// Much of a level's box may be void. The last of the tries is taken, floor or not.
		var from, to geom.Vec3
		for range 200 {
			u, v := spread(tries)
			from = bounds.Min.Add(size.Mul(vec(u, 0, v)))
			to, tries = from.Sub(vec(0, r, 0)), tries+1
			if from.Y = top; s.overFloor(from, to) {
				break
			}
		}
		hit, found, err := s.World.CastShape(physics.Sweep{Shape: clearance.shape, From: from, To: to})
		if s.OK(err) && found {
			from = from.Lerp(to, hit.Fraction).AddScaled(vec(0, r, 0), 2)
		}
		s.Add(physics.BodyDef{Pos: from, Rot: geom.AxisAngle(vec(1, 2, 3), float32(i%1000))}, shapes[i%len(shapes)])
		top = max(top, from.Y+r+r+r)
	}
}

func (s *Sim) overFloor(from, to geom.Vec3) bool {
	hit, found, err := s.World.CastRay(physics.Ray{From: from, To: to, Filter: physics.QueryFilter{SkipDynamic: true}})
	return s.OK(err) && found && hit.Normal.Y > 0.5
}

// spread returns the n-th point of Roberts's sequence R₂, which fills a square evenly, less a margin.
func spread(n int) (u, v float32) {
	const plastic, margin = 1.324717957244746, 0.05
	at := func(step float64) float32 {
		return margin + float32((1-2*margin)*math.Mod(0.5+float64(float64(n)*step), 1))
	}
	return at(1 / plastic), at(1 / (plastic * plastic))
}
