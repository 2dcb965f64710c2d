package physics_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func kindsIn(events []physics.Event, kind physics.EventKind) (n int) {
	for _, e := range events {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

func stackWorld(t *testing.T) (testWorld, []physics.Body) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	return w, w.stack(vec(0, 0, 0), 4)
}

func TestSettingStatesCopiesSleep(t *testing.T) {
	server, theirs := stackWorld(t)
	server.run(90)
	states := must(server.States(theirs, nil))
	for name, prepare := range map[string]func(client testWorld, own []physics.Body){
		"new":     func(testWorld, []physics.Body) {},
		"awake":   func(client testWorld, _ []physics.Body) { client.run(5) },
		"resting": func(client testWorld, _ []physics.Body) { client.run(90) },
		"toppled": func(client testWorld, own []physics.Body) {
			client.ok(client.SetVelocity(own[2], vec(6, 0, 1), vec(0, 0, -3)))
			client.run(300)
		},
	} {
		client, own := stackWorld(t)
		prepare(client, own)
		for i := range 3 {
			client.ok(errors.Join(client.SetStates(own, states), client.CheckInvariants()))
			if events := client.run(1); i > 0 && len(events) > 0 || kindsIn(events, physics.EventWake) > 0 {
				t.Errorf("%s, step %d: the events are %+v", name, i, events)
			}
			for k, got := range must(client.States(own, nil)) {
				if got != states[k] || !got.Asleep {
					t.Errorf("%s, step %d: %+v, want %+v", name, i, got, states[k])
				}
			}
		}
		client.ok(client.Wake(own[0]))
		client.run(60)
		client.near(name+": the top's height after waking", client.state(own[3]).Pos.Y, 3.5, 0.01)
	}
}

func TestSettingASleeperWakesOnlyWhatItLeavesBehind(t *testing.T) {
	w, stack := stackWorld(t)
	w.run(90)
	base := must(w.States(stack[:1], nil))
	base[0].Pos.X += 0.001
	w.ok(w.SetStates(stack[:1], base))
	if events := w.run(2); len(events) > 0 || must(w.Stats()).Awake > 0 {
		t.Errorf("a millimetre gives the events %+v", events)
	}
	base[0].Pos.X = 5
	w.ok(w.SetStates(stack[:1], base))
	w.run(1)
	if moved := must(w.Moved(nil)); len(moved) != 4 || moved[3].Body != stack[0] || !w.state(stack[0]).Asleep {
		t.Errorf("the moved bodies are %+v", moved)
	}
	w.run(90)
	w.near("the top's height", w.state(stack[3]).Pos.Y, 2.5, 0.01)
}

func TestABodyCannotBeSetToSleepUnderOneThatIsAwake(t *testing.T) {
	w, stack := stackWorld(t)
	w.run(5)
	states := must(w.States(stack, nil))
	states[0].Asleep = true
	w.ok(errors.Join(w.SetStates(stack, states), w.CheckInvariants()))
	if w.state(stack[0]).Asleep {
		t.Error("it sleeps")
	}
}

func TestSettingTheSameStatesChangesNothing(t *testing.T) {
	w := everything(t)
	w.run(2)
	var bodies []physics.Body
	for _, b := range must(w.Bodies(nil)) {
		bodies = append(bodies, b.Body)
	}
	saved, states := must(w.Save(nil)), must(w.States(bodies, nil))
	w.ok(w.SetStates(bodies, states))
	if d := must(physics.Diff(saved, must(w.Save(nil)))); d != nil {
		t.Error(d)
	}

	before := must(w.Hash())
	states[1].Pos.Y++
	w.refuses(w.SetStates(bodies[1:], states), physics.ErrInvalid, "states", before)
	states[3].Pos.X = 1.5e5
	w.refuses(w.SetStates(bodies, states), physics.ErrInvalid, "index 3", before)
	states[2].Vel.X = float32(math.NaN())
	w.refuses(w.SetStates(bodies, states), physics.ErrNotFinite, "index 2", before)
	bodies[0] = physics.Body{}
	w.refuses(w.SetStates(bodies, states), physics.ErrHandle, "index 0", before)
}

func TestInterpolatingBetweenTwoSteps(t *testing.T) {
	w := newWorld(t, physics.Config{})
	// Its origin circles its centre of mass.
	flier := w.add(physics.BodyDef{Parts: []physics.Part{{Shape: ball(0.5), Pos: vec(2, 0, 0)}}, Vel: vec(0, 6, 0), AngVel: vec(0, 12, 0), Dynamics: &physics.Dynamics{}})
	jumper := w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(9, 0, 0), Vel: vec(6, 0, 0)})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: ball(0.5), Pos: vec(-9, 0, 0)})
	w.run(1)
	w.ok(w.Teleport(jumper, geom.Transform{Pos: vec(20, 0, 0)}))
	poses := must(w.Bodies(nil))
	for _, fraction := range []float32{0, 0.25, 1} {
		w.ok(w.Interpolate(poses, fraction))
		want := vec(2, 0.1*fraction, 0).Sub(geom.AxisAngle(vec(0, 1, 0), 0.2*fraction).Rotate(vec(2, 0, 0)))
		w.near("the flier's error", poses[0].Pos.Sub(want).Len(), 0, 1e-3)
		if poses[1].Pos != vec(20, 0, 0) || poses[2].Pos != vec(-9, 0, 0) {
			t.Errorf("at %v the others are at %v and %v", fraction, poses[1].Pos, poses[2].Pos)
		}
	}
	w.ok(w.RemoveBody(flier))
	if !errors.Is(w.Interpolate(poses, 0.5), physics.ErrHandle) || !errors.Is(w.Interpolate(nil, 1.5), physics.ErrInvalid) {
		t.Error("a removed body or a fraction over 1 was accepted")
	}
}

func TestSettingACharactersStateCopiesItsJump(t *testing.T) {
	start := func() (testWorld, physics.Character, []physics.Body) {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		c := must(w.AddCharacter(physics.DefaultCharacter()))
		w.ok(w.Walk(c, vec(2, 0, 0)))
		w.run(10)
		return w, c, []physics.Body{must(w.CharacterState(c)).Body}
	}
	// The server's character jumps at one step and the client's at another, or never. One correction must do.
	for _, jumps := range [][2]int{{0, -1}, {0, 7}, {-1, 3}, {-1, -1}} {
		server, theirs, from := start()
		client, own, to := start()
		client.run(1)
		for step := range 60 {
			if step == jumps[0] {
				server.ok(server.Jump(theirs, vec(0, 5, 0)))
			}
			if step == jumps[1] {
				client.ok(client.Jump(own, vec(0, 5, 0)))
			}
			server.run(1)
			if client.run(1); step == 10 {
				client.ok(client.SetStates(to, must(server.States(from, nil))))
			}
			if got, want := client.state(to[0]), server.state(from[0]); step > 10 && (got.Pos.Sub(want.Pos).Len() > 0.002 || got.Airborne != want.Airborne) {
				t.Fatalf("jumps %v, step %d: %+v, want %+v", jumps, step, got, want)
			}
		}
	}
}

func TestACrateIsUnloadedWithItsTile(t *testing.T) {
	server, theirs := stackWorld(t)
	client, own := stackWorld(t)
	theirs, own = append(theirs, must(server.Bodies(nil))[0].Body), append(own, must(client.Bodies(nil))[0].Body)
	server.run(90)
	checkpoint, top := must(server.Checkpoint(nil)), server.state(theirs[3]).Pos
	for i, change := range []func(physics.Body) error{server.Disable, server.Enable} {
		for _, b := range slices.Backward(theirs) {
			server.ok(change(b))
		}
		for range 60 {
			server.run(1)
			client.ok(client.SetStates(own, must(server.States(theirs, nil))))
			client.run(1)
		}
		for _, s := range []physics.BodyState{server.state(theirs[3]), client.state(own[3])} {
			if s.Pos.Sub(top).Len() > 0.002 || !s.Asleep || s.Disabled != (i == 0) {
				t.Errorf("after change %d the top crate has %+v", i, s)
			}
		}
	}
	server.ok(server.Rewind(checkpoint)) // the scenery is as it was
}
