package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// clutter is a world of random bodies, with each part also as convex pieces that
// float64 brute force can measure.
type clutter struct {
	testWorld
	src   shapetest.Source
	parts []clutterPart
}

type clutterPart struct {
	body   physics.Body
	index  int
	local  geom.Transform
	pieces []*shape.Convex // a convex shape, or a mesh's triangles
}

func (c *clutter) randomShape() (*physics.Shape, *shape.Convex) {
	switch s := c.src.Shape(shape.Kind(c.src.IntN(4))); s.Kind {
	case shape.Sphere:
		return ball(s.Radius), s
	case shape.Capsule:
		return must(physics.NewCapsule(s.Points[0], s.Points[1], s.Radius)), s
	case shape.Box:
		return must(physics.NewBox(s.Half)), s
	default:
		return must(physics.NewHull(s.Points)), s
	}
}

func newClutter(t testing.TB, workers, bodies int) *clutter {
	c := &clutter{testWorld: newWorldOn(t, workers, physics.Config{}), src: shapetest.New(uint64(bodies))}
	for i := range bodies {
		def := physics.BodyDef{Kind: physics.Kind(i % 3), Pos: c.src.InCube(6), Rot: c.src.Rotation(), Vel: c.src.InCube(3), AngVel: c.src.InCube(2)}
		first := len(c.parts)
		for k := range 1 + i%2 {
			s, convex := c.randomShape()
			p := clutterPart{index: k, local: c.src.Pose(1), pieces: []*shape.Convex{convex}}
			if i%9 == 1 || i%9 == 2 {
				s, p.pieces = closedMesh(1), nil
				for _, t := range cubeTriangles {
					v := cubeCorners(1)
					p.pieces = append(p.pieces, shapetest.Triangle(v[t[0]], v[t[1]], v[t[2]]))
				}
			}
			def.Parts, c.parts = append(def.Parts, physics.Part{Shape: s, Pos: p.local.Pos, Rot: p.local.Rot}), append(c.parts, p)
		}
		b := c.add(def)
		for k := range def.Parts {
			c.parts[first+k].body = b
		}
	}
	return c
}

// separation is exact under half a metre, and otherwise no more than the truth.
func (c *clutter) separation(p *clutterPart, s *shape.Convex, at geom.Transform) float64 {
	state := c.state(p.body)
	pose, least := geom.Transform{Pos: state.Pos, Rot: state.Rot}.Mul(p.local), math.Inf(1)
	if far := pose.Pos.Sub(at.Pos).Len() - p.pieces[0].Reach(geom.Vec3{}) - p.pieces[0].Radius - s.Reach(geom.Vec3{}) - s.Radius; far > 0.5 {
		return float64(far)
	}
	for _, piece := range p.pieces {
		sep, _ := shapetest.Separation(shapetest.At(piece, pose), shapetest.At(s, at))
		least = min(least, sep)
	}
	return least
}

// checkCast marches a shape along its path, never by more than its distance from a part,
// and compares where it touches with the hits.
func (c *clutter) checkCast(s *shape.Convex, start geom.Transform, to geom.Vec3, hits []physics.Hit) {
	c.t.Helper()
	const close = 1e-3
	length := float64(to.Sub(start.Pos).Len())
	for i := range c.parts {
		p := &c.parts[i]
		at := func(t float64) float64 {
			return c.separation(p, s, geom.Transform{Pos: start.Pos.Lerp(to, float32(t)), Rot: start.Rot})
		}
		k := slices.IndexFunc(hits, func(h physics.Hit) bool { return h.Body == p.body && h.Part == p.index })
		end := 1.0
		if k >= 0 {
			h := hits[k]
			end = float64(h.Fraction)
			onPart := c.separation(p, shape.NewSphere(1e-9), geom.Transform{Pos: h.Pos, Rot: start.Rot})
			if sep := at(end); sep > close || end > 0 && (sep < -close || math.Abs(onPart) > close || h.Normal.Dot(to.Sub(start.Pos)) > 0) {
				c.t.Fatalf("%+v is %v from part %d, and its point %v", h, sep, i, onPart)
			}
		}
		state := c.state(p.body)
		local := geom.Transform{Pos: state.Pos, Rot: state.Rot}.Mul(p.local).Unapply(start.Pos).Abs()
		if len(p.pieces) > 1 && max(local.X, local.Y, local.Z) < 1 || s.Kind == shape.Sphere && s.Radius < close && at(0) < 0 {
			continue // it starts inside, and passes out
		}
		for t := 0.0; t < end; {
			sep := at(t)
			if sep < -close {
				c.t.Fatalf("at %v, before %v, the cast is %v deep in part %d", t, end, -sep, i)
			}
			t += max(sep, 0.02) / length
		}
	}
	if !slices.IsSortedFunc(hits, func(a, b physics.Hit) int { return int(math.Copysign(1, float64(a.Fraction-b.Fraction))) }) {
		c.t.Fatalf("the hits are out of order: %+v", hits)
	}
}

func TestQueriesAgainstBruteForce(t *testing.T) {
	c, met := newClutter(t, 1, 30), 0
	for round := range shapetest.Rounds(160) {
		c.run(round % 2)
		start, to := c.src.Pose(7), c.src.InCube(7)

		ray := physics.Ray{From: start.Pos, To: to}
		hits := must(c.CastRayAll(ray, nil))
		c.checkCast(shape.NewSphere(1e-9), start, to, hits)
		if firstHit(c.CastRay(ray)) != append(hits, physics.Hit{})[0] || must(c.CastRayAny(ray)) != (len(hits) > 0) {
			t.Fatalf("round %d: the nearest or any hit differs from %+v", round, hits)
		}

		s, convex := c.randomShape()
		sweep := physics.Sweep{Shape: s, From: start.Pos, To: to, Rot: start.Rot}
		hits = must(c.CastShapeAll(sweep, nil))
		c.checkCast(convex, start, to, hits)
		if firstHit(c.CastShape(sweep)) != append(hits, physics.Hit{})[0] {
			t.Fatalf("round %d: the nearest hit differs from %+v", round, hits)
		}
		met += len(hits)

		overlaps := must(c.Overlaps(physics.Volume{Shape: s, Pos: start.Pos, Rot: start.Rot}, nil))
		for i := range c.parts {
			p := &c.parts[i]
			got := len(overlaps) > 0 && overlaps[0].Body == p.body && overlaps[0].Part == p.index
			if sep := c.separation(p, convex, start); got != (sep < 0) && math.Abs(sep) > 1e-4 {
				t.Fatalf("round %d: part %d is %v away, and overlaps: %v", round, i, sep, got)
			}
			if got {
				overlaps = overlaps[1:]
			}
		}
	}
	if met == 0 {
		t.Error("no sweep met anything")
	}
}
