package physics_test

import (
	"errors"
	"flag"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

var full = flag.Bool("full", false, "run the scaled-down cases at their full size")

// sized returns the size of a case: scaled down, or with -full the whole.
func sized(scaled, whole int) int {
	if *full {
		return whole
	}
	return scaled
}

// callAll calls each method of w that want accepts, with b for every Body and zero for all else.
func callAll(w *physics.World, b physics.Body, want func(reflect.Method) bool) map[string]error {
	errs := map[string]error{}
	for method, bound := range reflect.ValueOf(w).Methods() {
		if method.Name == "Close" || !want(method) {
			continue
		}
		var args []reflect.Value
		for in := range bound.Type().Ins() {
			if args = append(args, reflect.Zero(in)); in == reflect.TypeOf(b) {
				args[len(args)-1] = reflect.ValueOf(b)
			}
		}
		if method.Name != "CheckInvariants" {
			results := bound.Call(args)
			errs[method.Name], _ = reflect.TypeAssert[error](results[len(results)-1])
		}
	}
	return errs
}

func takesBody(m reflect.Method) bool {
	return m.Type.NumIn() > 1 && m.Type.In(1) == reflect.TypeFor[physics.Body]()
}

func expectAll(t *testing.T, errs map[string]error, want error) {
	t.Helper()
	if len(errs) < 20 {
		t.Errorf("only %d methods were called", len(errs))
	}
	for name, err := range errs {
		if !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestStaleHandles(t *testing.T) {
	w, other := newWorld(t, physics.Config{}), newWorld(t, physics.Config{})
	stale, foreign := w.add(physics.BodyDef{}), other.add(physics.BodyDef{})
	expectAll(t, callAll(w.World, foreign, takesBody), physics.ErrHandle)
	w.ok(w.RemoveBody(stale))
	expectAll(t, callAll(w.World, stale, takesBody), physics.ErrHandle)
	for range 70000 {
		b := w.add(physics.BodyDef{})
		if b == stale {
			t.Fatal("a handle came back")
		}
		w.ok(w.RemoveBody(b))
	}
	live := w.add(physics.BodyDef{})
	before := must(w.Hash())
	expectAll(t, callAll(w.World, stale, takesBody), physics.ErrHandle)
	expectAll(t, callAll(w.World, physics.Body{}, takesBody), physics.ErrHandle)
	if must(w.Hash()) != before {
		t.Error("a refused call changed the world")
	}

	w.ok(w.Close())
	for _, closed := range []*physics.World{w.World, nil, new(physics.World)} {
		errs := callAll(closed, live, func(m reflect.Method) bool { return m.Name != "Wait" || closed == w.World })
		expectAll(t, errs, physics.ErrClosed)
	}
}

func TestStartedStepKeepsTheWorldBusy(t *testing.T) {
	w := everything(t)
	if err := w.Wait(); !errors.Is(err, physics.ErrInvalid) {
		t.Errorf("Wait without a step: %v", err)
	}
	b := must(w.Bodies(nil))[0].Body
	w.ok(w.StartStep(tick))
	expectAll(t, callAll(w.World, b, func(m reflect.Method) bool { return m.Name != "Wait" }), physics.ErrBusy)
	w.ok(w.Wait())
	w.ok(w.StartStep(tick)) // which Close must wait for
}

func TestConcurrentMisuseIsAnError(t *testing.T) {
	w := everything(t)
	box := cube(0.5)
	var group sync.WaitGroup
	for _, use := range []func() error{
		func() error { return w.Step(tick) },
		func() error { _, err := w.AddBody(physics.BodyDef{Shape: box, Kind: physics.Static}); return err },
		func() error { _, err := w.Save(nil); return err },
		func() error { _, err := w.Hash(); return err },
		func() error { return w.StartStep(tick) },
	} {
		group.Go(func() {
			for range 50 {
				if err := use(); err != nil && !errors.Is(err, physics.ErrBusy) && !errors.Is(err, physics.ErrClosed) {
					t.Error(err)
				}
			}
		})
	}
	w.ok(w.Close())
	group.Wait()
}

func TestClosedRuntime(t *testing.T) {
	rt := must(slate.New(slate.Config{}))
	w := testWorld{must(physics.NewWorld(rt, physics.Config{})), t}
	b := w.add(physics.BodyDef{Pos: vec(1, 2, 3)})
	w.ok(rt.Close())
	_, err := physics.NewWorld(rt, physics.Config{})
	if !errors.Is(err, physics.ErrClosed) || !errors.Is(w.Step(tick), physics.ErrClosed) || w.state(b).Pos != vec(1, 2, 3) {
		t.Error("a closed runtime must refuse worlds and steps, and leave its worlds readable")
	}
	w.ok(w.Close())
}

// eachFloat visits every float in v, with the name of the field that holds it or its vector.
func eachFloat(v reflect.Value, name string, visit func(field reflect.Value, name string)) {
	switch v.Kind() {
	case reflect.Float32:
		visit(v, name)
	case reflect.Pointer:
		eachFloat(v.Elem(), name, visit)
	case reflect.Slice:
		eachFloat(v.Index(0), name, visit)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if len(field.Name) == 1 {
				eachFloat(value, name, visit)
			} else if field.IsExported() && field.Name != "Shape" {
				eachFloat(value, field.Name, visit)
			}
		}
	}
}

// spoil calls use with each float of good in turn made a NaN and an infinity.
func spoil[T any](w testWorld, name string, good T, use func(T) error) {
	w.t.Helper()
	before := must(w.Hash())
	eachFloat(reflect.ValueOf(&good), name, func(field reflect.Value, name string) {
		defer field.SetFloat(field.Float())
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			field.SetFloat(bad)
			if err := use(good); !errors.Is(err, physics.ErrNotFinite) || !strings.Contains(err.Error(), name) || must(w.Hash()) != before {
				w.t.Errorf("%v in %s of a %T: got %v, or the world changed", bad, name, good, err)
			}
		}
	})
	w.ok(use(good))
}

func TestBadNumbers(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	b, lift := w.add(physics.BodyDef{Shape: cube(1)}), w.add(physics.BodyDef{Kind: physics.Kinematic})
	add := func(def physics.BodyDef) error { _, err := w.AddBody(def); return err }
	var zero geom.Vec3
	spoil(w, "", physics.BodyDef{Parts: []physics.Part{{Shape: ball(1), Material: new(physics.DefaultMaterial())}}, Dynamics: new(physics.Dynamics)}, add)
	spoil(w, "", physics.DefaultMaterial(), func(m physics.Material) error { return w.SetMaterial(b, 0, m) })
	spoil(w, "", physics.DefaultDynamics(), func(d physics.Dynamics) error { return w.SetDynamics(b, d) })
	spoil(w, "", must(w.Mass(b)), func(m physics.Mass) error { return w.SetMass(b, m) })
	spoil(w, "", geom.Transform{}, func(x geom.Transform) error { return w.Teleport(b, x) })
	spoil(w, "", geom.Transform{}, func(x geom.Transform) error { return w.SetTarget(lift, x) })
	spoil(w, "velocity", zero, func(v geom.Vec3) error { return w.SetVelocity(b, v, zero) })
	spoil(w, "angular velocity", zero, func(v geom.Vec3) error { return w.SetVelocity(b, zero, v) })
	spoil(w, "force", zero, func(v geom.Vec3) error { return w.AddForce(b, v, zero) })
	spoil(w, "torque", zero, func(v geom.Vec3) error { return w.AddForce(b, zero, v) })
	spoil(w, "point", zero, func(v geom.Vec3) error { return w.AddForceAt(b, zero, v) })
	spoil(w, "impulse", zero, func(v geom.Vec3) error { return w.AddImpulseAt(b, v, zero) })
	spoil(w, "angular impulse", zero, func(v geom.Vec3) error { return w.AddImpulse(b, zero, v) })
	spoil(w, "gravity", zero, w.SetGravity)
	spoil(w, "dt", tick, w.Step)
	rt := must(slate.New(slate.Config{}))
	defer rt.Close()
	spoil(w, "", physics.Config{}, func(c physics.Config) error {
		other, err := physics.NewWorld(rt, c)
		if err == nil {
			err = other.Close()
		}
		return err
	})

	before := must(w.Hash())
	for cause, err := range map[string]error{
		"BodyDef.Mass":     add(physics.BodyDef{Mass: -1}),
		"Material.Density": add(physics.BodyDef{Shape: ball(1), Material: &physics.Material{Density: -1}}),
		"Mass.Total":       w.SetMass(b, physics.Mass{}),
		"dt":               w.Step(-tick),
		"Kind":             add(physics.BodyDef{Kind: 3}),
		"Parts[0]":         add(physics.BodyDef{Parts: []physics.Part{{Shape: new(physics.Shape)}}}),
		"mesh":             add(physics.BodyDef{Shape: closedMesh(1)}),
		"no part 1":        w.SetFilter(b, 1, physics.Filter{}),
	} {
		if !errors.Is(err, physics.ErrInvalid) || !strings.Contains(err.Error(), cause) || must(w.Hash()) != before {
			t.Errorf("got %v, want an ErrInvalid about %s and no change", err, cause)
		}
	}
}

func TestLostBodiesLeaveTheOthersAlone(t *testing.T) {
	config := physics.Config{Gravity: down, NoSleep: true}
	w, alone := newWorld(t, config), newWorld(t, config)
	w.floor()
	alone.floor()
	stack, same := w.stack(geom.Vec3{}, 3), alone.stack(geom.Vec3{}, 3)
	start := float32(sized(-99000, 0))
	falling, blasted := w.add(physics.BodyDef{Shape: ball(1), Pos: vec(500, start, 0)}), w.stack(vec(9, 0, 0), 1)[0]
	if err := w.Teleport(blasted, geom.Transform{Pos: vec(1e30, 0, 0)}); !errors.Is(err, physics.ErrInvalid) {
		t.Errorf("a move to 1e30: %v", err)
	}
	w.run(5)
	w.ok(w.AddForce(blasted, vec(1e29, -1e29, 0), vec(1e29, 0, 0)))
	steps := sized(1000, 1000000)
	lost := ofKind(w.run(steps), physics.EventOutOfBounds)
	if len(lost) != 2 || lost[0].A != blasted || lost[1].A != falling {
		t.Fatalf("the events are %+v", lost)
	}
	if s := w.state(blasted); !s.OutOfBounds || s.Pos.Sub(vec(9, 0.5, 0)).Len() > 0.01 {
		t.Errorf("the body that overflowed is %+v", s)
	}
	alone.run(steps + 5)
	for i := range stack {
		if w.state(stack[i]) != alone.state(same[i]) {
			t.Errorf("box %d is %+v, and alone %+v", i, w.state(stack[i]), alone.state(same[i]))
		}
	}
	w.ok(w.Teleport(falling, geom.Transform{Pos: vec(20, 1.5, 0)}))
	w.run(60)
	w.near("the height of the body that was brought back", w.state(falling).Pos.Y, 1, 0.01)
}

func TestFarFromTheOrigin(t *testing.T) {
	settle := func(base geom.Vec3) (places []geom.Vec3) {
		w := newWorld(t, physics.Config{Gravity: down, NoSleep: true})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(10), Pos: base.Add(vec(0, -10, 0))})
		stack := w.stack(base.Add(vec(0, 0.1, 0)), 8)
		w.run(600)
		for _, b := range stack {
			places = append(places, w.state(b).Pos.Sub(base))
		}
		return places
	}
	home := settle(geom.Vec3{})
	for i, far := range settle(vec(5000, 0, 0)) {
		if d := far.Sub(home[i]).Len(); !(d < 0.01) {
			t.Errorf("box %d ends %v m from where it does at the origin", i, d)
		}
	}
}

func TestAllAtOnePointAtFullSize(t *testing.T) {
	n := sized(250, 2000)
	w := newWorld(t, physics.Config{Gravity: down})
	box := cube(0.5)
	for range n {
		w.add(physics.BodyDef{Shape: box})
	}
	w.run(sized(3, 120))
	if s := must(w.Stats()); s.CrowdedSteps == 0 || s.Pairs > 16384+40*n || s.Bytes > 1024*(16384+40*n) {
		t.Errorf("the stats are %+v", s)
	}
	for _, b := range must(w.Bodies(nil)) {
		if s := w.state(b.Body); s.OutOfBounds || !(s.Pos.Len() < 100) {
			t.Fatalf("a body is %+v", s)
		}
	}
}

func TestLimits(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down, MaxBodies: 4, MaxContacts: 2})
	w.floor()
	var boxes []physics.Body
	for i := range 3 {
		boxes = append(boxes, w.stack(vec(float32(3*i), 0, 0), 1)...)
	}
	if _, err := w.AddBody(physics.BodyDef{}); !errors.Is(err, physics.ErrLimit) {
		t.Errorf("over MaxBodies: %v", err)
	}
	w.run(3)
	w.ok(w.RemoveBody(boxes[0]))
	w.run(60)
	if s := must(w.Stats()); s.CrowdedSteps != 3 || s.Touching != 2 {
		t.Errorf("the third box should get its contact once there is room: %+v", s)
	}

	for limit := 100 << 10; limit < 800<<10; limit += limit / 3 {
		w := newWorld(t, physics.Config{Gravity: down, MaxBytes: limit})
		w.floor()
		var err error
		for i, box := 0, cube(0.5); err == nil; i++ {
			_, err = w.AddBody(physics.BodyDef{Shape: box, Pos: vec(float32(i%5), 2+float32(i/25), float32(i/5%5)).Scale(0.25)})
		}
		w.run(5)
		w.ok(w.CheckInvariants())
		if s := must(w.Stats()); !errors.Is(err, physics.ErrLimit) || s.Bytes > limit || s.CrowdedSteps == 0 {
			t.Errorf("with MaxBytes %d: %v and %+v", limit, err, s)
		}
	}
}

func TestCrowdingSparesTheGround(t *testing.T) {
	for _, limit := range []int{0, 300} {
		w := newWorld(t, physics.Config{Gravity: down, MaxContacts: limit})
		parts := []physics.Part{{Shape: cube(0.5)}, {Shape: ball(30), Sensor: true}}
		for i := range 60 {
			w.add(physics.BodyDef{Parts: parts, Pos: vec(float32(i%8*2), 1, float32(i/8*2))})
		}
		w.floor()
		w.run(30)
		for _, b := range must(w.Bodies(nil))[:60] {
			w.near("a player's height", b.Pos.Y, 0.5, 0.03)
		}
		if crowded := must(w.Stats()).CrowdedSteps > 0; crowded != (limit > 0) {
			t.Errorf("with MaxContacts %d, crowded is %v", limit, crowded)
		}
	}
}
