package collide

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
	"github.com/slate/slate/physics/internal/tolerance"
)

const margin = 0.02

var upright = geom.Quat{W: 1}

func run(j *Job) *Manifold {
	if j.Cache == nil {
		j.Cache = new(Cache)
	}
	jobs := []Job{*j}
	Pairs(jobs, margin)
	*j = jobs[0]
	return &j.Manifold
}

// nearPair returns two shapes that are moved to about a given separation.
func nearPair(r shapetest.Source, a, b shape.Kind, sep float32) Job {
	j := Job{A: r.Shape(a), B: r.Shape(b), PoseA: r.Pose(1), PoseB: r.Pose(1)}
	now, axis := shapetest.Separation(shapetest.At(j.A, j.PoseA), shapetest.At(j.B, j.PoseB))
	j.PoseB.Pos = j.PoseB.Pos.AddScaled(axis, sep-float32(now))
	return j
}

// check compares a finished job with brute force. If local, the normal need
// only be a way out, not the shortest.
func check(j *Job, local bool) (exact bool, err error) {
	const allowed = 5e-4
	a, b := shapetest.At(j.A, j.PoseA), shapetest.At(j.B, j.PoseB)
	want, _ := shapetest.Separation(a, b)
	m := &j.Manifold
	if m.Count == 0 {
		if along := shapetest.Along(a, b, double.From(m.Normal)); math.Abs(along-float64(j.Gap)) > allowed {
			return false, fmt.Errorf("a gap of %g, but %g along its normal", j.Gap, along)
		}
		if want < margin-allowed || float64(j.Gap) > want+allowed || j.Gap < margin {
			return false, fmt.Errorf("no points and a gap of %g at a separation of %g", j.Gap, want)
		}
		return true, nil
	}
	if math.Abs(float64(m.Normal.Len()-1)) > 1e-4 {
		return false, fmt.Errorf("normal %v", m.Normal)
	}
	deepest := math.Inf(1)
	for _, p := range m.Points[:m.Count] {
		deepest = min(deepest, float64(p.Sep))
		onA, _ := shapetest.Separation(a, shapetest.Point(p.Pos.AddScaled(m.Normal, -p.Sep/2)))
		onB, _ := shapetest.Separation(b, shapetest.Point(p.Pos.AddScaled(m.Normal, p.Sep/2)))
		slack := 3e-3 // a depth that is right to 1e-5 leaves the normal, and so the place, this open
		if j.A.Kind == shape.Capsule || j.B.Kind == shape.Capsule {
			// The ends of a capsule's line of contact share the deepest point's normal.
			onA, onB, slack = max(onA, 0), max(onB, 0), 0.07
		}
		if off := max(math.Abs(onA), math.Abs(onB)); !(off <= slack) && want > -0.1 || p.Sep > margin+tolerance.Lookahead {
			return false, fmt.Errorf("point %v of %d is %g and %g off the surfaces", p, m.Count, onA, onB)
		}
	}
	along := shapetest.Along(a, b, double.From(m.Normal))
	exact = math.Abs(deepest-want) <= allowed
	if !(math.Abs(deepest-along) <= allowed) || !exact && !(local && deepest < 0) {
		return false, fmt.Errorf("deepest point at %g, %g along the normal, want %g", deepest, along, want)
	}
	return exact, nil
}

func eachPairing(t *testing.T, test func(t *testing.T, r shapetest.Source, a, b shape.Kind)) {
	names := []string{"sphere", "capsule", "box", "hull"}
	for i := range 16 {
		t.Run(names[i/4]+"-"+names[i%4], func(t *testing.T) {
			test(t, shapetest.New(uint64(i)), shape.Kind(i/4), shape.Kind(i%4))
		})
	}
}

func TestDepthsMatchBruteForce(t *testing.T) {
	eachPairing(t, func(t *testing.T, r shapetest.Source, a, b shape.Kind) {
		for i := range shapetest.Rounds(400) {
			j := nearPair(r, a, b, []float32{0, r.Between(-0.03, 0.03), r.Between(-0.6, 0.3), -1e-3}[r.IntN(4)])
			run(&j)
			if _, err := check(&j, false); err != nil {
				t.Fatalf("pair %d: %v", i, err)
			}
		}
	})
}

func TestWarmSearchesFollowMotion(t *testing.T) {
	eachPairing(t, func(t *testing.T, r shapetest.Source, a, b shape.Kind) {
		steps, inexact := 0, 0
		for i := range shapetest.Rounds(30) {
			j := nearPair(r, a, b, 0.05)
			for range 10 {
				m := run(&j)
				exact, err := check(&j, true)
				if err != nil {
					t.Fatalf("pair %d: %v", i, err)
				}
				if steps++; !exact {
					inexact++
				}
				// Jostle, and push out or fall back as a solver would.
				j.PoseB.Rot = geom.AxisAngle(r.Direction(), 0.05).Mul(j.PoseB.Rot).Normalize()
				j.PoseB.Pos = j.PoseB.Pos.Add(r.InCube(0.02))
				if m.Count > 0 {
					j.PoseB.Pos = j.PoseB.Pos.AddScaled(m.Normal, -m.Points[0].Sep)
				} else {
					j.PoseB.Pos = j.PoseB.Pos.Lerp(j.PoseA.Pos, 0.03)
				}
			}
		}
		if inexact > 1+steps/25 {
			t.Errorf("%d of %d answers were only locally best", inexact, steps)
		}
	})
}

func TestAnyCacheIsSafe(t *testing.T) {
	eachPairing(t, func(t *testing.T, r shapetest.Source, a, b shape.Kind) {
		for i := range shapetest.Rounds(60) {
			j := nearPair(r, a, b, r.Between(-0.1, 0.1))
			j.Cache = new(Cache)
			for k := range j.Cache {
				j.Cache[k] = r.Uint32()
			}
			if i%2 == 0 {
				j.Cache.Aim(r.Direction())
				j.Cache[cachedKind] = uint32(r.IntN(3))
				for k := range 3 {
					j.Cache[cachedSimplex+k] &= 0xffff0707
				}
			}
			run(&j)
			if _, err := check(&j, true); err != nil {
				t.Fatalf("pair %d: %v", i, err)
			}
		}
	})
}

func TestShapesAtOnePoint(t *testing.T) {
	eachPairing(t, func(t *testing.T, r shapetest.Source, a, b shape.Kind) {
		for range shapetest.Rounds(20) {
			j := Job{A: r.Shape(a), B: r.Shape(b), PoseA: r.Pose(1)}
			if j.PoseB = j.PoseA; a == b {
				j.B = j.A
			}
			run(&j)
			if _, err := check(&j, false); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestFlushFacesRestOnFourCorners(t *testing.T) {
	r := shapetest.New(1)
	box := shape.NewBox(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5})
	cubes := []*shape.Convex{box, shapetest.MustHull(box.Points)}
	for i := range shapetest.Rounds(4000) {
		noise := []float32{0, 1e-7, 1e-5, 1e-3}[r.IntN(4)]
		shift := []float32{0, 0.5}[r.IntN(2)]
		j := Job{A: cubes[r.IntN(2)], B: cubes[r.IntN(2)], PoseA: r.Pose(1)}
		j.PoseB = j.PoseA.Mul(geom.Transform{
			Pos: geom.Vec3{X: shift, Y: 1 + []float32{0, -0.004, 0.01}[r.IntN(3)]}.Add(r.InCube(noise)),
			Rot: geom.AxisAngle(r.Direction(), noise),
		})
		for range 2 {
			m := run(&j)
			var area float32
			for _, k := range [3][4]int{{0, 1, 2, 3}, {0, 2, 1, 3}, {0, 3, 1, 2}} {
				p := &m.Points
				area = max(area, p[k[0]].Pos.Sub(p[k[1]].Pos).Cross(p[k[2]].Pos.Sub(p[k[3]].Pos)).Len()/2)
			}
			if tilt := m.Normal.Sub(j.PoseA.Rot.Rotate(geom.Vec3{Y: 1})).Len(); m.Count != 4 || area < 0.7*(1-shift) || tilt > 2*noise+1e-5 {
				t.Fatalf("pair %d, noise %g: %d points over an area of %g, tilted by %g", i, noise, m.Count, area, tilt)
			}
		}
	}
}

func TestLyingShapesHaveSeveralPoints(t *testing.T) {
	log := shape.NewCapsule(geom.Vec3{X: -1}, geom.Vec3{X: 1}, 0.25)
	drum := shapetest.MustHull(shapetest.Prism(64, geom.Vec3{X: 1, Y: 0.25, Z: 1}))
	slab, floor := shape.NewBox(geom.Vec3{X: 0.5, Y: 0.25, Z: 0.5}), shape.NewBox(geom.Vec3{X: 400, Y: 0.25, Z: 400})
	for i, c := range []struct {
		a, b *shape.Convex
		at   geom.Vec3
		want int32
	}{
		{log, log, geom.Vec3{X: 0.5, Y: 0.5}, 2},
		{slab, log, geom.Vec3{Y: 0.5}, 2},
		{slab, log, geom.Vec3{Y: 0.45, Z: 0.65}, 2},
		{floor, log, geom.Vec3{X: 300, Y: 0.5}, 2},
		{drum, log, geom.Vec3{Y: 0.5}, 2},
		{drum, drum, geom.Vec3{X: 0.1, Y: 0.5}, 4},
		{floor, drum, geom.Vec3{Y: 0.5}, 4},
		{floor, drum, geom.Vec3{X: 400, Y: 0.5}, 4},
		{floor, slab, geom.Vec3{X: 400, Y: 0.5, Z: 100}, 4},
	} {
		j := Job{A: c.a, B: c.b, PoseA: geom.Transform{Rot: upright}, PoseB: geom.Transform{Pos: c.at, Rot: upright}}
		if m := run(&j); m.Count != c.want || lanes.Abs(m.Points[0].Sep) > 1e-5 {
			t.Errorf("case %d: %+v, want %d touching points", i, *m, c.want)
		}
	}
}

// TestKernelsMatchGo also shows that a job's result does not depend on its neighbours.
func TestKernelsMatchGo(t *testing.T) {
	lanestest.NeedAsm(t)
	r := shapetest.New(3)
	type result struct {
		manifold Manifold
		gap      float32
		cache    Cache
	}
	jobs := make([]Job, 100+shapetest.Rounds(1000))
	caches := lanestest.Guarded[Cache](t, len(jobs))
	for i := range jobs {
		jobs[i] = nearPair(r, shape.Kind(r.IntN(4)), shape.Kind(2+r.IntN(2)), []float32{0, r.Between(-0.1, 0.05)}[r.IntN(2)])
		jobs[i].Cache = &caches[i]
	}
	for range 5 {
		var got, want []result
		for _, j := range jobs {
			cache := *j.Cache
			j.Cache = &cache
			lanestest.With(false, func() { run(&j) })
			want = append(want, result{j.Manifold, j.Gap, cache})
		}
		Pairs(jobs, margin)
		for i := range jobs {
			j := &jobs[i]
			got = append(got, result{j.Manifold, j.Gap, *j.Cache})
			j.PoseB.Rot = geom.AxisAngle(r.Direction(), 0.03).Mul(j.PoseB.Rot).Normalize()
		}
		lanestest.SameBits(t, "results", got, want)
	}
}

func TestPairsDoNotAllocate(t *testing.T) {
	r := shapetest.New(2)
	var jobs []Job
	for i := range 32 {
		j := nearPair(r, shape.Kind(i/4%4), shape.Kind(i%4), -0.01)
		j.Cache = new(Cache)
		jobs = append(jobs, j)
	}
	if n := testing.AllocsPerRun(3, func() { Pairs(jobs, margin) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// Of the five points where a cube overhangs a plank, the one that adds the least area is the one that it would tip onto.
func TestReducedPointsSurroundTheCentre(t *testing.T) {
	up, center := geom.Vec3{Y: 1}, geom.Vec3{X: 0.124, Z: 0.12}
	points := []Point{
		{Pos: geom.Vec3{X: 0.624, Z: -0.379}}, {Pos: geom.Vec3{X: -0.375, Z: 0.062}}, {Pos: geom.Vec3{X: -0.375, Z: 0.593}},
		{Pos: geom.Vec3{X: 0.13, Z: -0.379}}, {Pos: geom.Vec3{X: 0.624, Z: -0.279}},
	}
	reach := func(kept []Point) (most float32) {
		for _, p := range kept {
			most = max(most, p.Pos.X+p.Pos.Z)
		}
		return most
	}
	if plain := reach(Reduce(up, slices.Clone(points), true)); plain > 0.3 {
		t.Fatalf("area alone keeps a point at %v, so this case shows nothing", plain)
	}
	if got := reach(reduceAround(up, points, true, &center, nil)); got < 0.3 {
		t.Errorf("the points reach only to %v", got)
	}
}
