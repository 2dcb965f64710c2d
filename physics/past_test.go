package physics_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

// shooter is 32 players of 15 hitboxes each, which run about and swing their limbs.
type shooter struct {
	testWorld
	hitboxes []physics.Body
	past     *physics.Past
	spin     float32 // of the fastest limb, in radians a frame
}

func newShooter(t testing.TB, frames int, spin float32) *shooter {
	s := &shooter{testWorld: newWorld(t, physics.Config{}), past: must(physics.NewPast(frames)), spin: spin}
	limb := must(physics.NewCapsule(vec(0, 0, 0), vec(0, 0.4, 0), 0.08))
	for i := range 480 {
		part := physics.Part{Shape: []*physics.Shape{limb, limb, ball(0.12), cube(0.15)}[i%4], Pos: vec(0.1, 0, 0), Filter: physics.Filter{Group: uint32(1 + i/15)}}
		s.hitboxes = append(s.hitboxes, s.add(physics.BodyDef{Kind: physics.Kinematic, Parts: []physics.Part{part}, UserData: uint64(i)}))
	}
	for frame := range frames {
		s.pose(float32(frame))
		s.ok(s.past.Record(s.World, float64(frame), s.hitboxes))
	}
	return s
}

func (s *shooter) pose(frame float32) {
	for i, b := range s.hitboxes {
		player, limb := float32(i/15), float32(i%15)
		feet := geom.AxisAngle(vec(0, 1, 0), player+frame*0.006).Rotate(vec(5+player/2, 0, 0))
		s.ok(s.Teleport(b, geom.Transform{Pos: feet.Add(vec(float32(i%3)*0.25, limb*0.11, 0)), Rot: geom.AxisAngle(vec(1, limb, player), frame*limb/14*s.spin)}))
	}
}

// shot returns a ray of 100 m from the height of a head, close by a hitbox.
func (s *shooter) shot(r *rand.Rand, time float64) physics.Ray {
	from := vec(40*r.Float32()-20, 1.6, 40*r.Float32()-20)
	aim := must(s.past.Pose(time, s.hitboxes[r.IntN(len(s.hitboxes))])).Pos.Add(vec(r.Float32()-0.5, r.Float32()-0.5, r.Float32()-0.5))
	return physics.Ray{From: from, To: from.AddScaled(aim.Sub(from).Normalize(), 100), Filter: physics.QueryFilter{Group: r.Uint32N(33)}}
}

func TestCastsInThePastHitWhatTeleportingBackWould(t *testing.T) {
	s, r, bullet, hits := newShooter(t, 61, 2.8), rand.New(rand.NewPCG(1, 2)), ball(0.05), 0
	for _, time := range []float64{0, 0.5, 17.25, 33.9, 40, 60} {
		for _, b := range s.hitboxes {
			s.ok(s.Teleport(b, must(s.past.Pose(time, b))))
		}
		before := must(s.Hash())
		for range 500 {
			ray := s.shot(r, time)
			want, got := must(s.CastRayAll(ray, nil)), must(s.past.CastRayAll(time, ray, nil))
			if !slices.EqualFunc(got, want, func(a, b physics.Hit) bool {
				return a.Body == b.Body && a.UserData == b.UserData && a.Pos.Sub(b.Pos).Len() < 1e-3
			}) {
				t.Fatalf("at %v the hits are %+v, want %+v", time, got, want)
			}
			if first, ok, err := s.past.CastRay(time, ray); err != nil || ok != (len(got) > 0) || ok && first != got[0] {
				t.Fatalf("at %v the first hit is %+v of %+v: %v", time, first, got, err)
			}
			sweep := physics.Sweep{Shape: bullet, From: ray.From, To: ray.To, Filter: ray.Filter}
			a, _, err := s.past.CastShape(time, sweep)
			b, _, _ := s.CastShape(sweep)
			if err != nil || a.Body != b.Body || a.Pos.Sub(b.Pos).Len() > 0.01 {
				t.Fatalf("at %v the sweep hits %+v, want %+v: %v", time, a, b, err)
			}
			hits += len(got)
		}
		if must(s.Hash()) != before {
			t.Error("the world has changed")
		}
	}
	if hits < 1500 {
		t.Errorf("only %d hits", hits)
	}
}

func TestThePastFollowsBodiesThatComeMoveAndGo(t *testing.T) {
	w, past := newWorld(t, physics.Config{}), must(physics.NewPast(3))
	runner := w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: ball(0.1), Vel: vec(60, 0, 0), UserData: 9})
	hitsAt := func(time float64, x float32) bool {
		hit, ok, err := past.CastRay(time, physics.Ray{From: vec(x, 5, 0), To: vec(x, -5, 0)})
		w.ok(err)
		return ok && hit.Body == runner && hit.UserData == 9
	}
	for time, bodies := range [][]physics.Body{{runner}, nil, {runner, runner}, {runner}} {
		w.ok(past.Record(w.World, float64(time), bodies))
		w.run(1)
	}
	w.ok(w.RemoveBody(runner))
	if !hitsAt(2.3, 2.3) || hitsAt(2.3, 2) || hitsAt(2.3, 3) || !hitsAt(2, 2) || hitsAt(1.9, 2) || hitsAt(1.9, 1.9) {
		t.Error("it is hit where it was not, or missed where it was")
	}
	_, unseen := past.Pose(1.5, runner)
	_, early := past.Pose(0.5, runner)
	_, late := past.Pose(3.01, runner)
	_, nan := past.Pose(math.NaN(), runner)
	_, none := (*physics.Past)(nil).Pose(0, runner)
	_, empty := physics.NewPast(0)
	for i, c := range [][2]error{
		{unseen, physics.ErrHandle}, {early, physics.ErrInvalid}, {late, physics.ErrInvalid}, {nan, physics.ErrNotFinite}, {none, physics.ErrInvalid},
		{empty, physics.ErrInvalid}, {past.Record(w.World, 2, []physics.Body{runner}), physics.ErrHandle},
		{past.Record(nil, 2, nil), physics.ErrClosed}, {new(physics.Past).Record(w.World, 2, nil), physics.ErrInvalid},
	} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
	if oldest, newest, _ := past.Span(); oldest != 1 || newest != 3 {
		t.Errorf("the span is from %v to %v", oldest, newest)
	}
	w.ok(past.Record(w.World, 2, nil))
	if _, newest, _ := past.Span(); newest != 2 || hitsAt(2, 2) {
		t.Error("recording an earlier time does not replace the later frames")
	}
}

func TestThePastServesManyGoroutinesWhileTheWorldSteps(t *testing.T) {
	s := newShooter(t, 10, 0.25)
	r := rand.New(rand.NewPCG(3, 4))
	ray := physics.Ray{From: must(s.past.Pose(8.5, s.hitboxes[2])).Apply(vec(0.1, 0, 0)).Add(vec(0, 9, 0))}
	ray.To = ray.From.Sub(vec(0, 20, 0))
	want, _, _ := s.past.CastRay(8.5, ray)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 2000 {
				if got, ok, err := s.past.CastRay(8.5, ray); !ok || got != want {
					t.Errorf("got %+v and %v, want %+v", got, err, want)
					return
				}
			}
		})
	}
	for frame := range 8 {
		s.run(1)
		s.ok(s.past.Record(s.World, float64(10+frame), s.hitboxes))
	}
	group.Wait()
	time := 18.0
	if allocs := testing.AllocsPerRun(20, func() {
		s.ok(s.past.Record(s.World, time, s.hitboxes))
		_, _, err := s.past.CastRay(time-0.5, s.shot(r, time))
		s.ok(err)
		time++
	}); allocs != 0 {
		t.Errorf("%v allocations a frame", allocs)
	}
}

// BenchmarkPast shoots at 480 hitboxes that turn at up to 15 rad/s, at random times of the last second.
func BenchmarkPast(b *testing.B) {
	s, r, bullet := newShooter(b, 61, 0.25), rand.New(rand.NewPCG(1, 2)), ball(0.05)
	var times [4096]float64
	var rays [4096]physics.Ray
	for i := range rays {
		times[i] = 60 * r.Float64()
		rays[i] = s.shot(r, times[i])
	}
	b.Run("ray", func(b *testing.B) {
		for i := 0; b.Loop(); i = (i + 1) % len(rays) {
			_, _, _ = s.past.CastRay(times[i], rays[i])
		}
	})
	b.Run("sweep", func(b *testing.B) {
		for i := 0; b.Loop(); i = (i + 1) % len(rays) {
			_, _, _ = s.past.CastShape(times[i], physics.Sweep{Shape: bullet, From: rays[i].From, To: rays[i].To})
		}
	})
	b.Run("record", func(b *testing.B) {
		for b.Loop() {
			s.ok(s.past.Record(s.World, 60, s.hitboxes))
		}
	})
}
