package sweep

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
	"github.com/slate/slate/physics/internal/tolerance"
)

var identity = geom.Transform{Rot: geom.Quat{W: 1}}

// anyShape returns one of the convex kinds or a triangle.
func anyShape(r shapetest.Source) *shape.Convex {
	if kind := shape.Kind(r.IntN(5)); kind != shape.Triangle {
		return r.Shape(kind)
	}
	return shapetest.Triangle(r.InCube(2), r.InCube(2), r.InCube(2))
}

func separation(a *shape.Convex, xa geom.Transform, b *shape.Convex, xb geom.Transform) float64 {
	sep, _ := shapetest.Separation(shapetest.At(a, xa), shapetest.At(b, xb))
	return sep
}

func height(c *shape.Convex, x geom.Transform, p geom.Vec3) float64 {
	sep, _ := shapetest.Separation(shapetest.At(c, x), shapetest.Point(p))
	return sep
}

// least returns the minimum of a convex function between 0 and end.
func least(end float32, f func(t float32) float64) float64 {
	lo, hi := float32(0), end
	for range 16 {
		if a, b := lo+(hi-lo)*0.45, lo+(hi-lo)*0.55; f(a) < f(b) {
			hi = b
		} else {
			lo = a
		}
	}
	return f(lo)
}

func TestDistanceMatchesBruteForce(t *testing.T) {
	r := shapetest.New(1)
	for i := range shapetest.Rounds(4000) {
		a, b, xa, xb := anyShape(r), anyShape(r), r.Pose(1), r.Pose(1)
		want, got := separation(a, xa, b, xb), Distance(&a.Core, &xa, &b.Core, &xb)
		if math.Abs(float64(got.Distance)-max(want, 0)) > 1e-5 {
			t.Fatalf("pair %d: distance %g, want %g", i, got.Distance, want)
		}
		if Overlap(&a.Core, &xa, &b.Core, &xb) != (want <= 0) && math.Abs(want) > 1e-5 {
			t.Fatalf("pair %d: wrong overlap at a separation of %g", i, want)
		}
		off := math.Abs(height(a, xa, got.OnA)) + math.Abs(height(b, xb, got.OnB)) +
			float64(got.OnA.AddScaled(got.Normal, got.Distance).Sub(got.OnB).Len())
		if want > 1e-3 && !(off < 1e-4) {
			t.Fatalf("pair %d: the nearest points are %g off", i, off)
		}
	}
}

func TestRayMatchesBruteForce(t *testing.T) {
	r := shapetest.New(2)
	hits := 0
	for i := range 8 + shapetest.Rounds(2000) {
		c, from := r.Shape(shape.Kind(i%4)), r.InCube(1.5)
		move := r.InCube(0.5).Sub(from).Scale(r.Between(0.5, 2))
		if i%5 == 0 {
			from, move = r.InCube(0.2).Add(geom.Vec3{Y: 2}), geom.Vec3{Y: -4}
		}
		at := func(t float32) float64 { return height(c, identity, from.AddScaled(move, t)) }
		hit, ok := Ray(c, from, move, 1)
		if !ok {
			if at(0) > 0 && least(1, at) < -1e-5 {
				t.Fatalf("ray %d missed kind %d", i, c.Kind)
			}
			continue
		}
		hits++
		beyond := shapetest.Along(shapetest.At(c, identity), shapetest.Point(hit.Pos), double.From(hit.Normal))
		if at(0) < 0 || math.Abs(at(hit.T)) > 1e-5 || math.Abs(beyond) > 1e-4 || hit.Normal.Dot(move) > 0 {
			t.Fatalf("ray %d at kind %d: %+v is %g off", i, c.Kind, hit, at(hit.T))
		}
	}
	if hits == 0 {
		t.Error("no ray hit")
	}
}

func TestRayFromInsideMisses(t *testing.T) {
	r := shapetest.New(3)
	for i := range 40 {
		c := r.Shape(shape.Kind(i % 4))
		if hit, ok := Ray(c, c.Centroid.AddScaled(r.Direction(), 0.9*c.Inner), r.Direction(), 10); ok {
			t.Errorf("kind %d: hit %+v", c.Kind, hit)
		}
	}
}

func TestCastMatchesBruteForce(t *testing.T) {
	r := shapetest.New(4)
	for i := range shapetest.Rounds(600) {
		a, b, xa, xb := anyShape(r), r.Shape(shape.Kind(i%4)), r.Pose(1), r.Pose(3)
		move := r.InCube(1).Sub(xb.Pos).Scale(r.Between(0.5, 3))
		at := func(t float32) float64 {
			return separation(a, xa, b, geom.Transform{Pos: xb.Pos.AddScaled(move, t), Rot: xb.Rot})
		}
		switch hit, ok := Cast(&a.Core, &xa, &b.Core, &xb, move, 1); {
		case at(0) < -2*tolerance.CastSkin:
			if !ok || hit.T != 0 {
				t.Fatalf("cast %d starts %g deep, but gave %+v, %v", i, at(0), hit, ok)
			}
		case !ok:
			if depth := least(1, at); depth < -1e-5 {
				t.Fatalf("cast %d passed %g deep", i, depth)
			}
		case at(hit.T) < 0 || at(hit.T) > 3*tolerance.CastSkin || math.Abs(height(a, xa, hit.Pos)) > 1e-4 || hit.Normal.Dot(move) >= 0:
			t.Fatalf("cast %d: %+v stops %g away", i, hit, at(hit.T))
		}
	}
}

func TestCastFromRest(t *testing.T) {
	half := geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}
	floor, pose := shape.NewBox(geom.Vec3{X: 50, Y: 1, Z: 50}), identity
	pose.Pos = geom.Vec3{X: 3, Y: 1.5}
	for _, b := range []*shape.Convex{shape.NewSphere(0.5), shape.NewBox(half)} {
		for _, move := range []geom.Vec3{{X: 1}, {Y: 1}, {X: 1, Y: -0.1}} {
			if hit, ok := Cast(&floor.Core, &identity, &b.Core, &pose, move, 1); ok != (move.Y < 0) || ok && hit.Normal.Y < 0.999 {
				t.Errorf("kind %d moved by %v: %+v, %v", b.Kind, move, hit, ok)
			}
		}
	}
}

func TestCastSlidesOverLevelTiles(t *testing.T) {
	r, tile := shapetest.New(7), shape.NewBox(geom.Vec3{X: 2, Y: 0.5, Z: 2})
	next := geom.Transform{Pos: geom.Vec3{X: 4}, Rot: identity.Rot}
	for i := range 40 {
		b, pose := r.Shape(shape.Kind(i%4)), geom.Transform{Pos: geom.Vec3{Y: 3}, Rot: r.Rotation()}
		hit, _ := Cast(&tile.Core, &identity, &b.Core, &pose, geom.Vec3{Y: -4}, 1)
		pose.Pos.Y -= 4 * hit.T
		if hit, ok := Cast(&tile.Core, &next, &b.Core, &pose, geom.Vec3{X: 5}, 1); ok {
			t.Errorf("kind %d caught on the next tile: %+v", b.Kind, hit)
		}
	}
}

func TestTrianglesStayOnTheStack(t *testing.T) {
	b := shapetest.New(6).Shape(shape.Hull)
	if n := testing.AllocsPerRun(3, func() {
		corners := [3]geom.Vec3{{X: -1, Y: -3}, {X: 1, Y: -3}, {Y: -3, Z: 1}}
		a, pose := shape.Core{Kind: shape.Triangle, Points: corners[:]}, identity
		Distance(&a, &pose, &b.Core, &pose)
		Overlap(&a, &pose, &b.Core, &pose)
		Cast(&a, &pose, &b.Core, &pose, geom.Vec3{Y: -9}, 1)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
