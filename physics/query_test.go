package physics_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

// firstHit returns a query's hit, or the zero Hit.
func firstHit(hit physics.Hit, _ bool, err error) physics.Hit { return must(hit, err) }

func TestRayFromInsidePassesOut(t *testing.T) {
	for name, s := range map[string]*physics.Shape{
		"sphere": ball(1), "box": cube(1), "capsule": must(physics.NewCapsule(vec(0, -1, 0), vec(0, 1, 0), 1)),
		"hull": must(physics.NewHull(cubeCorners(1))), "mesh": closedMesh(1),
	} {
		w := newWorld(t, physics.Config{})
		body := w.add(physics.BodyDef{Kind: physics.Static, Shape: s})
		wall := w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(1), Pos: vec(5, 0, 0)})
		if hits := must(w.CastRayAll(physics.Ray{From: vec(0.2, 0, 0), To: vec(9, 0, 0)}, nil)); len(hits) != 1 || hits[0].Body != wall {
			t.Errorf("%s: from inside: %+v, want only the wall", name, hits)
		}
		for _, x := range []float32{-3, -1} {
			if hit := firstHit(w.CastRay(physics.Ray{From: vec(x, 0, 0), To: vec(9, 0, 0)})); hit.Body != body ||
				hit.Pos.Sub(vec(-1, 0, 0)).Len() > 1e-5 || hit.Normal.X > -0.9999 {
				t.Errorf("%s: from x = %v: %+v", name, x, hit)
			}
		}
		for _, ray := range []physics.Ray{{From: vec(-1, 0, 0), To: vec(-9, 0, 0)}, {From: vec(-1, 0, 0), To: vec(-1, 0, 0)}, {}} {
			if must(w.CastRayAny(ray)) {
				t.Errorf("%s: %+v hit", name, ray)
			}
		}
	}
}

func TestQueryFilters(t *testing.T) {
	w := newWorld(t, physics.Config{})
	var bodies []physics.Body
	for i, def := range []physics.BodyDef{
		{Kind: physics.Static}, {Kind: physics.Kinematic}, {Filter: physics.Filter{Layer: 63}},
		{Filter: physics.Filter{Group: 7, Ignore: math.MaxUint64}}, {Kind: physics.Static, Sensor: true},
	} {
		def.Shape, def.Pos, def.UserData = cube(0.4), vec(float32(i), 0, 0), uint64(i)
		bodies = append(bodies, w.add(def))
	}
	stale := bodies[1]
	w.ok(w.RemoveBody(stale))
	w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(0.4), Pos: vec(1, 0, 0), UserData: 1})
	for _, c := range []struct {
		filter physics.QueryFilter
		want   []uint64
	}{
		{physics.QueryFilter{}, []uint64{0, 1, 2, 3}},
		{physics.QueryFilter{Sensors: true}, []uint64{0, 1, 2, 3, 4}},
		{physics.QueryFilter{Ignore: 1 << 63}, []uint64{0, 1, 3}},
		{physics.QueryFilter{Ignore: 1}, []uint64{2}},
		{physics.QueryFilter{Group: 7}, []uint64{0, 1, 2}},
		{physics.QueryFilter{Skip: bodies[0]}, []uint64{1, 2, 3}},
		{physics.QueryFilter{Skip: stale}, []uint64{0, 1, 2, 3}},
		{physics.QueryFilter{SkipStatic: true, Sensors: true}, []uint64{1, 2, 3}},
		{physics.QueryFilter{SkipKinematic: true}, []uint64{0, 2, 3}},
		{physics.QueryFilter{SkipDynamic: true}, []uint64{0, 1}},
		{physics.QueryFilter{SkipKinematic: true, SkipDynamic: true}, []uint64{0}},
	} {
		var got [3][]uint64
		for _, h := range must(w.CastRayAll(physics.Ray{From: vec(-2, 0, 0), To: vec(9, 0, 0), Filter: c.filter}, nil)) {
			got[0] = append(got[0], h.UserData)
		}
		for _, h := range must(w.CastShapeAll(physics.Sweep{Shape: ball(0.1), From: vec(-2, 0, 0), To: vec(9, 0, 0), Filter: c.filter}, nil)) {
			got[1] = append(got[1], h.UserData)
		}
		for _, o := range must(w.Overlaps(physics.Volume{Shape: ball(9), Filter: c.filter}, nil)) {
			got[2] = append(got[2], o.UserData)
		}
		if !slices.Equal(got[0], c.want) || !slices.Equal(got[1], c.want) || !slices.Equal(got[2], c.want) {
			t.Errorf("%+v: ray, sweep and volume see %v, want %v", c.filter, got, c.want)
		}
	}
}

func TestQueriesPassOverBodiesSetAside(t *testing.T) {
	w := newWorld(t, physics.Config{Bounds: geom.Bounds{}.Expand(5)})
	b := w.add(physics.BodyDef{Shape: ball(1), Pos: vec(4.9, 0, 0), Vel: vec(20, 0, 0)})
	seen := func() [2]bool {
		return [2]bool{must(w.CastRayAny(physics.Ray{To: vec(9, 0, 0)})), len(must(w.Overlaps(physics.Volume{Shape: ball(9)}, nil))) > 0}
	}
	if w.run(1); seen() != [2]bool{} {
		t.Errorf("set aside, it is seen: %v", seen())
	}
	if w.ok(w.Teleport(b, geom.Transform{Pos: vec(3, 0, 0)})); seen() != [2]bool{true, true} {
		t.Errorf("brought back, it is seen: %v", seen())
	}
}

// Stirring the parts reshapes the trees, and must not change who wins a tie.
func TestTiesGoToTheFirstBody(t *testing.T) {
	w, src := newWorld(t, physics.Config{}), shapetest.New(1)
	var bodies []physics.Body
	for range 40 {
		bodies = append(bodies, w.add(physics.BodyDef{Kind: physics.Kind(1 + src.IntN(2)), Parts: []physics.Part{{Shape: cube(1)}, {Shape: cube(1)}}}))
	}
	ray := physics.Ray{From: vec(0, 5, 0)}
	for range 20 {
		b := bodies[src.IntN(len(bodies))]
		w.ok(w.Teleport(b, geom.Transform{Pos: src.InCube(50)}))
		w.ok(w.Teleport(b, geom.Transform{}))
		all := must(w.CastRayAll(ray, nil))
		for i := range 2 * len(bodies) {
			if all[i].Body != bodies[i/2] || all[i].Part != i%2 {
				t.Fatalf("hit %d is %+v", i, all[i])
			}
		}
		if hit := firstHit(w.CastRay(ray)); hit != all[0] {
			t.Fatalf("the nearest is %+v, want %+v", hit, all[0])
		}
	}
}

func TestAnswersSurviveARewind(t *testing.T) {
	c := newClutter(t, 1, 60)
	c.run(3)
	snapshot, probe := must(c.Save(nil)), ball(0.5)
	ask := func() (hits []physics.Hit) {
		src := shapetest.New(2)
		for range shapetest.Rounds(400) {
			from, to := src.InCube(8), src.InCube(8)
			hits = append(hits, firstHit(c.CastRay(physics.Ray{From: from, To: to})))
			hits = must(c.CastShapeAll(physics.Sweep{Shape: probe, From: from, To: to}, hits))
		}
		return hits
	}
	want := ask()
	if c.run(40); slices.Equal(ask(), want) {
		t.Fatal("nothing moved")
	}
	if c.ok(c.Restore(snapshot)); !slices.Equal(ask(), want) {
		t.Error("the answers differ after Restore")
	}
}

func TestSweepSetsOutAgainFromItsStop(t *testing.T) {
	for name, ground := range map[string]physics.BodyDef{
		"box":  {Kind: physics.Static, Shape: cube(20), Pos: vec(0, -20, 0)},
		"mesh": {Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(20, 1, 0)))},
	} {
		w := newWorld(t, physics.Config{})
		w.add(ground)
		for _, s := range []*physics.Shape{ball(0.5), cube(0.5)} {
			hit := firstHit(w.CastShape(physics.Sweep{Shape: s, From: vec(0.3, 3, 0.1), To: vec(0.3, -1, 0.1)}))
			stop := vec(0.3, 3-4*hit.Fraction, 0.1)
			w.near(name+": the height of the stop", stop.Y, 0.5001, 1e-4)
			for _, c := range []struct {
				move geom.Vec3
				want bool
			}{{vec(0, 1, 0), false}, {vec(5, 0, 2), false}, {vec(1, -0.1, 0), true}} {
				if _, got, err := w.CastShape(physics.Sweep{Shape: s, From: stop, To: stop.Add(c.move)}); got != c.want || err != nil {
					t.Errorf("%s: going on by %v: hit %v, %v", name, c.move, got, err)
				}
			}
			if hit, ok, _ := w.CastShape(physics.Sweep{Shape: s, From: vec(0, 0.3, 0), To: vec(0, 5, 0)}); !ok || hit.Fraction != 0 {
				t.Errorf("%s: starting inside: %+v", name, hit)
			}
		}
	}
}

func TestConcurrentQueries(t *testing.T) {
	goroutines, n := 32, 10000
	if testing.Short() {
		goroutines, n = 8, 100
	}
	c := newClutter(t, 3, 40)
	c.run(2)
	rays, want := make([]physics.Ray, n), make([]physics.Hit, n)
	for i := range rays {
		rays[i] = physics.Ray{From: c.src.InCube(8), To: c.src.InCube(8)}
		want[i] = firstHit(c.CastRay(rays[i]))
	}
	var group sync.WaitGroup
	for g := range goroutines {
		group.Go(func() {
			got := make([]physics.Hit, n)
			for i := range rays {
				got[i] = firstHit(c.CastRay(rays[i]))
			}
			if !slices.Equal(got, want) {
				t.Errorf("goroutine %d got other hits", g)
			}
			if g%4 == 0 {
				got[0].Part, got[n-1].Part = -1, -1
				if err := c.CastRays(rays, got); err != nil || !slices.Equal(got, want) {
					t.Errorf("goroutine %d got other hits from a batch: %v", g, err)
				}
			}
		})
	}
	group.Wait()

	hits, overlaps, probe := make([]physics.Hit, 100), make([]physics.Overlap, 100), cube(2)
	if allocs := testing.AllocsPerRun(5, func() {
		firstHit(c.CastRay(rays[0]))
		must(c.CastRayAny(rays[1]))
		must(c.CastRayAll(rays[2], hits[:0]))
		c.ok(c.CastRays(rays[:100], hits))
		firstHit(c.CastShape(physics.Sweep{Shape: probe, From: vec(0, 20, 0)}))
		must(c.CastShapeAll(physics.Sweep{Shape: probe, From: vec(0, 20, 0)}, hits[:0]))
		must(c.Overlaps(physics.Volume{Shape: probe}, overlaps[:0]))
	}); allocs != 0 {
		t.Errorf("the queries allocate %v times", allocs)
	}
}

func TestQueriesRefuseBadArguments(t *testing.T) {
	w := newWorld(t, physics.Config{})
	w.floor()
	check := func(err, want error, field string) {
		t.Helper()
		if !errors.Is(err, want) || !strings.Contains(err.Error(), field) {
			t.Errorf("got %v, want %v naming %s", err, want, field)
		}
	}
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e30} {
		bad, spin, want := vec(0, float32(x), 0), geom.Quat{Z: float32(x)}, physics.ErrNotFinite
		if x == 1e30 {
			want = physics.ErrInvalid
		}
		for field, ray := range map[string]physics.Ray{"Ray.From": {From: bad}, "Ray.To": {To: bad}} {
			for _, err := range rayErrors(w.World, ray) {
				check(err, want, field)
			}
		}
		for field, s := range map[string]physics.Sweep{"Sweep.From": {From: bad}, "Sweep.To": {To: bad}, "Sweep.Rot": {Rot: spin}} {
			s.Shape = ball(1)
			for _, err := range shapeErrors(w.World, s, physics.Volume{})[:2] {
				check(err, want, field)
			}
		}
		for field, v := range map[string]physics.Volume{"Volume.Pos": {Pos: bad}, "Volume.Rot": {Rot: spin}} {
			v.Shape = ball(1)
			check(shapeErrors(w.World, physics.Sweep{}, v)[2], want, field)
		}
	}
	for _, s := range []*physics.Shape{nil, {}, closedMesh(1)} {
		for _, err := range shapeErrors(w.World, physics.Sweep{Shape: s}, physics.Volume{Shape: s}) {
			check(err, physics.ErrInvalid, "Shape")
		}
	}
	hits := []physics.Hit{{Part: 9}, {Part: 9}}
	check(w.CastRays(make([]physics.Ray, 3), hits), physics.ErrInvalid, "3 rays")
	check(w.CastRays([]physics.Ray{{}, {To: vec(2e6, 0, 0)}}, hits), physics.ErrInvalid, "ray 1")
	if hits[0].Part != 9 {
		t.Error("a refused batch wrote a hit")
	}
}

func TestQueriesNeedAnIdleOpenWorld(t *testing.T) {
	check := func(w *physics.World, want error) {
		t.Helper()
		for i, err := range append(rayErrors(w, physics.Ray{}), shapeErrors(w, physics.Sweep{Shape: ball(1)}, physics.Volume{Shape: ball(1)})...) {
			if !errors.Is(err, want) {
				t.Errorf("query %d: %v, want %v", i, err, want)
			}
		}
	}
	w := newWorld(t, physics.Config{})
	check(w.World, nil)
	w.ok(w.StartStep(tick))
	check(w.World, physics.ErrBusy)
	w.ok(w.Wait())
	w.ok(w.Close())
	check(w.World, physics.ErrClosed)
	check(nil, physics.ErrClosed)
	check(&physics.World{}, physics.ErrClosed)
}

func rayErrors(w *physics.World, ray physics.Ray) []error {
	errs := make([]error, 4)
	_, _, errs[0] = w.CastRay(ray)
	_, errs[1] = w.CastRayAny(ray)
	_, errs[2] = w.CastRayAll(ray, nil)
	errs[3] = w.CastRays([]physics.Ray{ray}, make([]physics.Hit, 1))
	return errs
}

func shapeErrors(w *physics.World, s physics.Sweep, v physics.Volume) []error {
	errs := make([]error, 3)
	_, _, errs[0] = w.CastShape(s)
	_, errs[1] = w.CastShapeAll(s, nil)
	_, errs[2] = w.Overlaps(v, nil)
	return errs
}
