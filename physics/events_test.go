package physics_test

import (
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func ofKind(events []physics.Event, kind physics.EventKind) []physics.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e physics.Event) bool { return e.Kind != kind })
}

func TestChangingBodiesWhileReadingEvents(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	for i := range 100 {
		w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(float32(2*i-100), 0.5, 0), UserData: uint64(i)})
	}
	var seen [100]int
	for i, e := range w.run(1) {
		if seen[e.UserDataB]++; i%2 == 0 {
			w.ok(w.Teleport(e.B, geom.Transform{Pos: vec(float32(2*i), 50, 0)}))
		} else {
			w.ok(w.RemoveBody(e.B))
		}
		if n := len(must(w.Events(nil))); n != 100 {
			t.Fatalf("the step now has %d events", n)
		}
	}
	for _, e := range ofKind(w.run(1), physics.EventContactEnd) {
		seen[e.UserDataB] += 10
	}
	if i := slices.IndexFunc(seen[:], func(n int) bool { return n != 11 }); i >= 0 {
		t.Errorf("body %d had %d begins and %d ends", i, seen[i]%10, seen[i]/10)
	}
}

func TestLeavingASensor(t *testing.T) {
	far := geom.Transform{Pos: vec(20, 0.5, 0)}
	for name, leave := range map[string]func(w testWorld, sensor, b physics.Body) error{
		"remove":          func(w testWorld, _, b physics.Body) error { return w.RemoveBody(b) },
		"refilter":        func(w testWorld, _, b physics.Body) error { return w.SetFilter(b, 0, physics.Filter{Ignore: 1 << 5}) },
		"teleport":        func(w testWorld, _, b physics.Body) error { return w.Teleport(b, far) },
		"make static":     func(w testWorld, _, b physics.Body) error { return w.SetKind(b, physics.Static) },
		"ignore":          func(w testWorld, s, b physics.Body) error { return w.IgnorePair(s, b, true) },
		"remove sensor":   func(w testWorld, s, _ physics.Body) error { return w.RemoveBody(s) },
		"teleport sensor": func(w testWorld, s, _ physics.Body) error { return w.Teleport(s, far) },
		"make kinematic, then remove": func(w testWorld, _, b physics.Body) error {
			w.ok(w.SetKind(b, physics.Kinematic))
			if events := ofKind(w.run(2), physics.EventSensorEnd); len(events) != 0 {
				w.t.Errorf("a kinematic body is still inside, but got %v", events)
			}
			return w.RemoveBody(b)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, physics.Config{Gravity: down})
			w.floor()
			b := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0, 0.5, 0), UserData: 8})
			w.run(40) // it is asleep when the sensor comes
			sensor := w.add(physics.BodyDef{Kind: physics.Static, Shape: ball(3), Sensor: true, Filter: physics.Filter{Layer: 5}, UserData: 7})
			events := w.run(2)
			w.ok(leave(w, sensor, b))
			events = append(events, w.run(5)...)
			for _, kind := range []physics.EventKind{physics.EventSensorBegin, physics.EventSensorEnd} {
				want := []physics.Event{{Kind: kind, A: sensor, B: b, UserDataA: 7, UserDataB: 8}}
				if got := ofKind(events, kind); !slices.Equal(got, want) {
					t.Errorf("got %+v, want %+v", got, want)
				}
			}
		})
	}
}

func TestLosingSupportWakes(t *testing.T) {
	for name, change := range map[string]func(w testWorld, slab physics.Body) error{
		"remove": func(w testWorld, slab physics.Body) error { return w.RemoveBody(slab) },
		"teleport": func(w testWorld, slab physics.Body) error {
			return w.Teleport(slab, geom.Transform{Pos: vec(0, -9, 0)})
		},
		"refilter": func(w testWorld, slab physics.Body) error { return w.SetFilter(slab, 0, physics.Filter{Ignore: 1}) },
		"release":  func(w testWorld, slab physics.Body) error { return w.SetKind(slab, physics.Dynamic) },
		"lower": func(w testWorld, slab physics.Body) error {
			w.ok(w.SetKind(slab, physics.Kinematic))
			w.run(40)
			return w.SetVelocity(slab, vec(0, -5, 0), geom.Vec3{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, physics.Config{Gravity: down})
			slab := w.floor()
			boxes := append(w.stack(geom.Vec3{}, 3), w.stack(vec(5, 0, 0), 2)...)
			if n := len(ofKind(w.run(60), physics.EventSleep)); n != 5 {
				t.Fatalf("%d boxes fell asleep", n)
			}
			w.ok(change(w, slab))
			if n := len(ofKind(w.run(1), physics.EventWake)); n != 5 {
				t.Errorf("%d boxes woke", n)
			}
			w.run(10)
			for i, b := range boxes {
				if v := w.state(b).Vel.Y; v > -1 {
					t.Errorf("box %d falls at %v m/s", i, v)
				}
			}
		})
	}
}

func TestIslandsSleepAndWakeAsAWhole(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	struck, spared, restless := w.stack(geom.Vec3{}, 3), w.stack(vec(0, 0, 9), 2), w.stack(vec(0, 0, -9), 2)
	w.ok(w.SetDynamics(restless[0], physics.Dynamics{GravityScale: 1, NoSleep: true}))
	w.run(60)
	shot := w.add(physics.BodyDef{Shape: ball(0.1), Pos: vec(-0.61, 2.5, 0), Vel: vec(3, 0, 0)})
	events := w.run(1)
	var moved []physics.Body
	for _, pose := range must(w.Moved(nil)) {
		moved = append(moved, pose.Body)
	}
	if want := slices.Concat(struck, restless, []physics.Body{shot}); !slices.Equal(moved, want) || !w.state(spared[1]).Asleep {
		t.Errorf("%v moved, want %v", moved, want)
	}
	hits := ofKind(events, physics.EventHit)
	if len(hits) != 1 || hits[0].A != struck[2] || hits[0].B != shot {
		t.Fatalf("the hits are %+v", hits)
	}
	w.near("the hit's speed", hits[0].Speed, 3, 0.01)
	w.near("the error of its place", hits[0].Pos.Sub(vec(-0.5, 2.5, 0)).Len(), 0, 0.02)
	w.near("its normal", hits[0].Normal.X, -1, 0.001)
}

func TestTargetsCarryAndStop(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	lift := w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: must(physics.NewBox(vec(3, 0.5, 3))), Pos: vec(0, -0.5, 0)})
	box := w.stack(geom.Vec3{}, 1)[0]
	w.run(60)
	var goal geom.Transform
	for i := range 60 {
		goal = geom.Transform{Pos: vec(float32(i+1)/300, -0.5, 0), Rot: geom.AxisAngle(vec(0, 1, 0), float32(i+1)/300)}
		w.ok(w.SetTarget(lift, goal))
		w.run(1)
	}
	w.run(60)
	if s := w.state(lift); s.Pos != goal.Pos || s.Rot.Dot(goal.Rot) < 0.999999 || !s.Asleep || !w.state(box).Asleep {
		t.Errorf("the platform is %+v, want it still at %v", s, goal)
	}
	w.near("how far the box was carried", w.state(box).Pos.X, 0.2, 0.005)
	w.near("how far it was turned", w.state(box).Rot.Y, goal.Rot.Y, 0.005)
}

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		a, b         physics.Filter
		ignore, meet bool
	}{
		{meet: true},
		{ignore: true},
		{a: physics.Filter{Layer: 63}, b: physics.Filter{Ignore: 1 << 63}},
		{a: physics.Filter{Ignore: 1 << 2}, b: physics.Filter{Layer: 2}},
		{a: physics.Filter{Layer: 2, Ignore: 1 << 2}, b: physics.Filter{Layer: 1}, meet: true},
		{a: physics.Filter{Group: 4}, b: physics.Filter{Group: 4}},
		{a: physics.Filter{Group: 4}, b: physics.Filter{Group: 5}, meet: true},
	} {
		w := newWorld(t, physics.Config{})
		a, b := w.add(physics.BodyDef{Shape: ball(1), Filter: c.a}), w.add(physics.BodyDef{Shape: ball(1), Filter: c.b, Pos: vec(2, 0, 0)})
		w.ok(w.IgnorePair(a, b, c.ignore))
		if met := len(w.run(1)) > 0; met != c.meet {
			t.Errorf("%+v: met is %v", c, met)
		}
		if w.ok(w.IgnorePair(b, a, false)); c.ignore && len(w.run(1)) != 1 {
			t.Error("the bodies did not meet once they were allowed to")
		}
	}
}

func TestJointHoldsAgainWhenItsBodyComesBack(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down, Bounds: geom.Bounds{}.Expand(10)})
	hook, load := w.add(physics.BodyDef{Kind: physics.Kinematic, Pos: vec(9.999, 0, 0), Vel: vec(1, 0, 0)}), w.add(physics.BodyDef{Pos: vec(9, 0, 0)})
	must(w.AddJoint(hook, load, physics.JointDef{FrameA: geom.Transform{Pos: vec(-1, 0, 0)}}))
	w.run(3)
	w.ok(w.Teleport(hook, geom.Transform{Pos: vec(9.9, 0, 0)}))
	w.run(20)
	w.near("the load's height", w.state(load).Pos.Y, 0, 0.01)
}

func TestBodyStaysAwakeWhilePushedOut(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(10), Pos: vec(0, -10, 0)})
	buried := w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(0, -2, 0)})
	w.run(240)
	w.near("the ball's height", w.state(buried).Pos.Y, 0.5, 0.01)
	if !w.state(buried).Asleep {
		t.Error("the ball is still awake on the surface")
	}
}
