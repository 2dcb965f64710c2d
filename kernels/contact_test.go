package kernels

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes/lanestest"
)

// segmentDistance finds the distance between two segments by nested ternary searches in float64.
func segmentDistance(a0, a1, b0, b1 geom.Vec3) float64 {
	least := func(f func(float64) float64) float64 {
		lo, hi := 0.0, 1.0
		for range 32 {
			if third := (hi - lo) / 3; f(lo+third) < f(hi-third) {
				hi -= third
			} else {
				lo += third
			}
		}
		return f(lo)
	}
	return math.Sqrt(least(func(s float64) float64 {
		return least(func(t float64) float64 {
			square := func(a0, a1, b0, b1 float32) float64 {
				d := float64(a0)*(1-s) + float64(a1)*s - float64(b0)*(1-t) - float64(b1)*t
				return d * d
			}
			return square(a0.X, a1.X, b0.X, b1.X) + square(a0.Y, a1.Y, b0.Y, b1.Y) + square(a0.Z, a1.Z, b0.Z, b1.Z)
		})
	}))
}

// awkwardCapsules returns pairs that are in turn general, parallel, almost parallel, crossing,
// in line, without length, and the same.
func awkwardCapsules(n int) (a, b Capsules) {
	rng := rand.New(rand.NewPCG(3, 4))
	a, b = random[Capsules](rng, n), random[Capsules](rng, n)
	for i := range n {
		a.Radius[i], b.Radius[i] = rng.Float32(), rng.Float32()
		start, end, other := a.A.At(i), a.B.At(i), b.A.At(i)
		switch i % 8 {
		case 1:
			b.B.Set(i, other.AddScaled(end.Sub(start), 0.7))
		case 2:
			b.B.Set(i, other.Add(end.Sub(start)).AddScaled(b.B.At(i), 1e-4))
		case 3:
			b.B.Set(i, other.Lerp(start.Lerp(end, 0.4), 1.5))
		case 4:
			b.A.Set(i, start.Lerp(end, 0.3))
			b.B.Set(i, start.Lerp(end, -2))
		case 5:
			b.B.Set(i, other)
		case 6:
			a.B.Set(i, start)
			fallthrough
		case 7:
			b.A.Set(i, start)
			b.B.Set(i, a.B.At(i))
		}
	}
	return a, b
}

// checkContacts demands the true depth, and a normal along which the shapes come apart.
func checkContacts(t *testing.T, got Contacts, a, b Capsules) {
	t.Helper()
	const tolerance = 5e-5
	for i, depth := range got.Depth {
		reach, normal := float64(a.Radius[i]+b.Radius[i]), got.Normal.At(i)
		want := reach - segmentDistance(a.A.At(i), a.B.At(i), b.A.At(i), b.B.At(i))
		if !(math.Abs(float64(depth)-want) < tolerance && math.Abs(float64(normal.Len())-1) < tolerance) {
			t.Fatalf("pair %d: depth %v along %v, want %v", i, depth, normal, want)
		}
		push := normal.Scale(0.5)
		after := reach - segmentDistance(a.A.At(i), a.B.At(i), b.A.At(i).Add(push), b.B.At(i).Add(push))
		if !(math.Abs(want-after-0.5) < tolerance) {
			t.Fatalf("pair %d: a push of 0.5 along %v lessens the depth by %v", i, normal, want-after)
		}
	}
}

func TestContactsAgainstBruteForce(t *testing.T) {
	n := 400
	if testing.Short() {
		n = 8
	}
	a, b := awkwardCapsules(n)
	points := func(c Capsules) Capsules { return Capsules{A: c.A, B: c.A, Radius: c.Radius} }
	spheres := func(c Capsules) Spheres { return Spheres{Center: c.A, Radius: c.Radius} }
	lanestest.EachPath(t, func(t *testing.T) {
		got := Make[Contacts](n)
		CollideCapsules(got, a, b)
		checkContacts(t, got, a, b)
		CollideSphereCapsules(got, spheres(b), a)
		checkContacts(t, got, points(b), a)
		CollideSpheres(got, spheres(a), spheres(b))
		checkContacts(t, got, points(a), points(b))
	})
}
