package physics_test

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

func TestAShapeThatStartsInsideLearnsTheWayOut(t *testing.T) {
	standing := must(physics.NewCapsule(vec(0, 0.3, 0), vec(0, 1.5, 0), 0.3))
	lying := must(physics.NewCapsule(vec(-1, 0.3, 0), vec(1, 0.3, 0), 0.3))
	for name, ground := range runways() {
		w := newWorld(t, physics.Config{})
		w.add(ground)
		for i, shape := range []*physics.Shape{standing, lying, cube(0.5), cylinder(0.5, 0.3), ball(0.3)} {
			for _, depth := range []float32{0.001, 0.2, 0.45} {
				at := vec(3.1, -shape.Info().Bounds.Min.Y-depth, 0.2)
				hit, ok, _ := w.CastShape(physics.Sweep{Shape: shape, From: at, To: at.Add(vec(0, 1, 0))})
				found := must(w.Penetrations(physics.Volume{Shape: shape, Pos: at}, nil))
				if !ok || hit.Fraction != 0 || hit.Normal.Y < 0.9999 || math.Abs(float64(hit.Depth-depth)) > 1e-4 || len(found) != 1 || found[0].Distance != -hit.Depth {
					t.Errorf("%s, shape %d, %v deep: the sweep gives %v, and the volume %v", name, i, depth, hit, found)
				}
			}
		}
	}
}

// separationByForce returns the greatest separation of two convex shapes along many axes, with their surfaces taken as points.
func separationByForce(r shapetest.Source, a, b []geom.Vec3, radii float32) (best float32) {
	along := func(axis geom.Vec3) float32 {
		top, bottom := float32(-1e9), float32(1e9)
		for _, p := range a {
			top = max(top, p.Dot(axis))
		}
		for _, p := range b {
			bottom = min(bottom, p.Dot(axis))
		}
		return bottom - top - radii
	}
	best, axis := -1e9, vec(0, 1, 0)
	for i := range 700 {
		try := r.Direction()
		if i >= 200 {
			try = axis.AddScaled(try, 0.4*float32(math.Pow(0.988, float64(i-200)))).Normalize()
		}
		if sep := along(try); sep > best {
			best, axis = sep, try
		}
	}
	return best
}

func TestDistancesMatchBruteForce(t *testing.T) {
	r := shapetest.New(7)
	shapes := append(roundShapes(), cube(0.2), ball(0.2), must(physics.NewHull(rock(r, vec(0.3, 0.2, 0.15)))), must(physics.NewCapsule(vec(0, -0.2, 0), vec(0, 0.2, 0), 0.1)))
	points := func(s *physics.Shape, pose geom.Transform) ([]geom.Vec3, float32) {
		g := s.Geometry()
		for i, p := range g.Points {
			g.Points[i] = pose.Apply(p)
		}
		return g.Points, g.Radius
	}
	for i := range shapetest.Rounds(500) {
		a, b, poseA, poseB := shapes[i%10], shapes[i/10%10], r.Pose(0.1), r.Pose(0.35)
		volume := physics.Volume{Shape: b, Pos: poseB.Pos, Rot: poseB.Rot}
		got := must(a.Distance(poseA, volume))
		ofA, radiusA := points(a, poseA)
		ofB, radiusB := points(b, poseB)
		// Facets lie up to 2 mm inside each shape.
		if want := separationByForce(r, ofA, ofB, radiusA+radiusB); got.Distance < want-0.005+0.2*min(want, 0) {
			t.Errorf("round %d: the distance is %v, want %v", i, got.Distance, want)
		}
		volume.Pos = volume.Pos.AddScaled(got.Normal, 0.01-got.Distance)
		if after := must(a.Distance(poseA, volume)).Distance; math.Abs(float64(after-0.01)) > 1e-3 {
			t.Errorf("round %d: after a move from %v to 0.01 along the normal, the distance is %v", i, got.Distance, after)
		}
	}
}

func TestRaysAndSweepsStopAtRoundSurfaces(t *testing.T) {
	r, speck := shapetest.New(8), ball(1e-4)
	for i := range shapetest.Rounds(1200) {
		s, pose := roundShapes()[i%6], r.Pose(1)
		from := pose.Pos.AddScaled(r.Direction(), 2)
		to := pose.Pos.Add(r.InCube(0.2)).Scale(2).Sub(from)
		first := float32(-1) // the first of many points along the line that is inside
		for k := float32(0); k < 1 && first < 0; k += 1. / 256 {
			if must(s.Distance(pose, physics.Volume{Shape: speck, Pos: from.Lerp(to, k)})).Distance < -2e-4 {
				first = k
			}
		}
		hit, ok, _ := s.CastRay(pose, physics.Ray{From: from, To: to})
		if first >= 0 && (!ok || hit.Fraction > first) {
			t.Fatalf("round %d: the ray hits %v, but is inside at %v", i, hit, first)
		}
		if near := must(s.Distance(pose, physics.Volume{Shape: speck, Pos: hit.Pos.AddScaled(hit.Normal, 0.1)})); ok && math.Abs(float64(near.Distance-0.1)) > 3e-4 {
			t.Fatalf("round %d: 0.1 from the hit %v, the distance is %v", i, hit, near.Distance)
		}
		sweep := physics.Sweep{Shape: roundShapes()[i/6%6], From: from, To: to, Rot: r.Rotation()}
		hit, met, _ := s.CastShape(pose, sweep)
		if gap := must(s.Distance(pose, physics.Volume{Shape: sweep.Shape, Pos: from.Lerp(to, hit.Fraction), Rot: sweep.Rot})).Distance; ok && !met || met && (gap < 0 || gap > 3e-4) {
			t.Fatalf("round %d: the sweep hits %v, with a gap of %v", i, hit, gap)
		}
	}
}

func TestPointQueriesMatchBruteForce(t *testing.T) {
	r, w, speck, shapes := shapetest.New(9), newWorld(t, physics.Config{}), ball(1e-4), everyShape()
	poses := map[physics.Body]geom.Transform{}
	for i := range 60 {
		pose := r.Pose(8)
		poses[w.add(physics.BodyDef{Kind: physics.Static, Shape: shapes[i%len(shapes)], Pos: pose.Pos, Rot: pose.Rot, UserData: uint64(i % len(shapes))})] = pose
	}
	for range shapetest.Rounds(200) {
		point, within, least, inside := r.InCube([]float32{8, 60}[r.IntN(2)]), []float32{1, 1e9}[r.IntN(2)], float32(1e9), 0
		for b, pose := range poses {
			d := must(shapes[w.state(b).UserData].Distance(pose, physics.Volume{Shape: speck, Pos: point})).Distance + 1e-4
			if least = min(least, d); d < 0 {
				inside++
			}
		}
		near, ok, _ := w.Nearest(point, within, physics.QueryFilter{})
		if ok != (least <= within) || ok && (math.Abs(float64(near.Distance-least)) > 3e-4 || near.Pos.AddScaled(near.Normal, near.Distance).Sub(point).Len() > 1e-3) {
			t.Errorf("the nearest to %v is %v, want one at %v", point, near, least)
		}
		if got := must(w.PartsAt(point, physics.QueryFilter{}, nil)); len(got) != inside {
			t.Errorf("%v is in %v, want %d parts", point, got, inside)
		}
	}
}

func TestNewShapesAndQueriesMakeNoGarbage(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
	field := must(must(physics.NewHeightField(hills(300, 0.5, 0.3))).Scaled(vec(-1, 1, 1)))
	w.add(physics.BodyDef{Kind: physics.Static, Shape: field, Pos: vec(5, -1, -5)})
	w.pool(physics.Water{})
	for i := range 24 {
		w.add(physics.BodyDef{Shape: roundShapes()[i%6], Pos: vec(0.1*float32(i%3), float32(i), 0), Material: physics.DefaultMaterial().WithDensity(2000)})
	}
	w.run(300)
	probe, near, parts := cylinder(1, 1), make([]physics.Proximity, 0, 64), make([]physics.Overlap, 0, 64)
	if n := testing.AllocsPerRun(20, func() {
		w.ok(w.Step(tick))
		w.ok(w.Explode(physics.Explosion{Radius: 5, Impulse: 1, Shielded: true}))
		must(w.Penetrations(physics.Volume{Shape: probe}, near))
		must(w.PartsAt(vec(0, -0.5, 0), physics.QueryFilter{Sensors: true}, parts))
		must(field.Distance(geom.Transform{}, physics.Volume{Shape: probe}))
		_, _, _ = w.Nearest(vec(0, 9, 0), 99, physics.QueryFilter{})
		_, _, _ = w.CastRay(physics.Ray{From: vec(0, 3, 0), To: vec(-99, -2, 99)})
		_, _, _ = probe.CastShape(geom.Transform{}, physics.Sweep{Shape: probe, To: vec(1, 0, 0)})
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
