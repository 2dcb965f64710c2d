package physics_test

import (
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func TestABeltCarriesBoxesAndCharacters(t *testing.T) {
	for name, ground := range runways() {
		w, belt := newWorld(t, physics.Config{Gravity: down}), physics.DefaultMaterial()
		belt.SurfaceVelocity, ground.Material = vec(2, 0, 0), &belt
		box := w.add(physics.BodyDef{Shape: cube(0.3), Pos: vec(0, 0.3, 0)})
		w.add(ground)
		def := physics.DefaultCharacter()
		def.Pos = vec(0, 0, 2)
		rider := must(w.AddCharacter(def))
		w.run(120)
		w.near(name+": the box's error", w.state(box).Vel.Sub(vec(2, 0, 0)).Len(), 0, 0.001)
		before := must(w.CharacterState(rider)).Pos
		w.run(60)
		w.near(name+": the character's way", must(w.CharacterState(rider)).Pos.X-before.X, 2, 0.01)
	}
}

func TestAOneWayPartIsSolidOnlyFromAbove(t *testing.T) {
	for _, shape := range []*physics.Shape{cube(0.2), ball(0.2), cylinder(0.2, 0.2)} {
		for _, speed := range []float32{8, 80} {
			w := newWorld(t, physics.Config{Gravity: down})
			w.add(physics.BodyDef{Kind: physics.Static, Pos: vec(0, 2, 0), Parts: []physics.Part{{Shape: must(physics.NewBox(vec(2, 0.2, 2))), OneWay: true}}})
			b := w.add(physics.BodyDef{Shape: shape, Vel: vec(0, speed, 0)})
			sideways := w.add(physics.BodyDef{Shape: shape, Pos: vec(-3, 2, 1), Vel: vec(speed, 0, 0), Dynamics: &physics.Dynamics{}})
			w.run(30)
			w.near("the rising speed", w.state(b).Vel.Y, speed+down.Y/2, 0.01)
			w.near("the speed through its side", w.state(sideways).Vel.X, speed, 0)
			w.run(int(speed)*13 + 60)
			w.near("the height at rest", w.state(b).Pos.Y, 2.4, 0.002)
		}
	}
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	w.add(physics.BodyDef{Kind: physics.Static, Pos: vec(0, 2, 0), Parts: []physics.Part{{Shape: must(physics.NewBox(vec(2, 0.1, 2))), OneWay: true}}})
	c := must(w.AddCharacter(physics.DefaultCharacter()))
	w.run(5)
	w.ok(w.Jump(c, vec(0, 7.5, 0)))
	w.run(120)
	w.near("the character's feet", must(w.CharacterState(c)).Pos.Y, 2.1, 0.02)
}

func TestMaterialsCombineByTheLaterRule(t *testing.T) {
	for rule, want := range map[physics.Combine][2]float32{
		physics.CombineDefault: {0.4, 0.8}, physics.CombineGeometricMean: {0.4, 0.4}, physics.CombineAverage: {0.5, 0.5},
		physics.CombineMin: {0.2, 0.2}, physics.CombineMultiply: {0.16, 0.16}, physics.CombineMax: {0.8, 0.8},
	} {
		w, ground, earlier := newWorld(t, physics.Config{Gravity: vec(0, -10, 0)}), runways()["box"], max(rule, 1)-1
		ground.Material = &physics.Material{Friction: 0.8, Restitution: 0.8, FrictionCombine: earlier, RestitutionCombine: earlier}
		w.add(ground)
		m := &physics.Material{Density: 1000, Friction: 0.2, Restitution: 0.2, FrictionCombine: rule, RestitutionCombine: rule}
		slider := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(0.5, 0.1, 0.5))), Pos: vec(0, 0.1, 0), Vel: vec(10, 0, 0), Material: m})
		bouncer := w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(0, 1, 3), Vel: vec(0, -5, 0), Material: m, Dynamics: &physics.Dynamics{}})
		w.run(60)
		w.near(rule.String()+" friction", (10-w.state(slider).Vel.X)/10, want[0], 0.01)
		w.near(rule.String()+" restitution", w.state(bouncer).Vel.Y/5, want[1], 0.01)
	}
}

func TestAHitTellsItsImpulse(t *testing.T) {
	for _, spin := range []float32{0, 60} {
		for _, restitution := range []float32{0, 0.5} {
			w := newWorld(t, physics.Config{HitSpeed: 1})
			w.floor()
			b := w.add(physics.BodyDef{Shape: cylinder(0.3, 0.5), Pos: vec(0, 1.01, 0), Vel: vec(0, -6, 0), AngVel: vec(0, spin, 0), Mass: 10, Material: &physics.Material{Restitution: restitution}})
			var impulse, change float32
			for range 20 {
				before := w.state(b).Vel.Y
				for _, e := range w.run(1) {
					if e.Kind == physics.EventHit {
						impulse, change = impulse+e.Impulse, change+10*(w.state(b).Vel.Y-before)
					}
				}
			}
			w.near("the impulse", impulse, change, 0.1)
			w.near("the change of momentum", change, 60*(1+restitution), 1)
		}
	}
}

func (w testWorld) pool(water physics.Water) {
	w.add(physics.BodyDef{Kind: physics.Static, Pos: vec(0, -5, 0), Parts: []physics.Part{{Shape: must(physics.NewBox(vec(50, 5, 50))), Water: &water}}})
}

func TestBodiesFloatByArchimedes(t *testing.T) {
	for name, c := range map[string]struct {
		shape           *physics.Shape
		rot             geom.Quat
		density, height float32
	}{
		"raft":       {must(physics.NewBox(vec(1, 0.25, 1))), geom.AxisAngle(vec(1, 0, 0), 0.3), 500, 0},
		"cube":       {cube(0.5), geom.Identity(), 500, 0},
		"heavy raft": {must(physics.NewBox(vec(1, 0.25, 1))), geom.Identity(), 900, -0.2},
		"ball":       {ball(0.5), geom.Identity(), 156.25, 0.25},
		"beach ball": {ball(0.5), geom.Identity(), 7.25, 0.45},
		"log":        {cylinder(1, 0.2), alongZ, 500, 0},
		"capsule":    {must(physics.NewCapsule(vec(-1, 0, 0), vec(1, 0, 0), 0.2)), geom.Identity(), 500, 0},
		"puck":       {cylinder(0.1, 0.5), geom.Identity(), 250, 0.05},
	} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.pool(physics.Water{})
		w.pool(physics.Water{})
		b := w.add(physics.BodyDef{Shape: c.shape, Pos: vec(0, -2, 0), Rot: c.rot, Material: physics.DefaultMaterial().WithDensity(c.density)})
		w.run(900)
		if s := w.state(b); !s.Asleep || math.Abs(float64(s.Pos.Y-c.height)) > 0.015 {
			t.Errorf("the %s is at %v, want %v; asleep %v", name, s.Pos.Y, c.height, s.Asleep)
		}
	}
}

func TestALightRaftBearsAHeavyLoad(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.pool(physics.Water{})
	raft := w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(1, 0.1, 1))), Pos: vec(0, 0.1, 0), Mass: 10})
	w.add(physics.BodyDef{Shape: must(physics.NewBox(vec(0.5, 0.05, 0.5))), Pos: vec(0, 0.25, 0), Mass: 390})
	w.run(1200)
	w.near("the raft's height", w.state(raft).Pos.Y, 0, 0.01)
}

func TestSleepersFollowTheirWater(t *testing.T) {
	water := physics.Part{Shape: box(20, 5, 20), Pos: vec(0, -5, 0), Water: &physics.Water{}}
	higher, dry := water, physics.Part{Shape: water.Shape, Pos: water.Pos, Sensor: true}
	higher.Pos.Y++
	const bed = -2.75
	for name, c := range map[string]struct {
		first  physics.Part
		change func(w testWorld, pool physics.Body) error
		height float32
	}{
		"moved":     {water, func(w testWorld, b physics.Body) error { return w.Teleport(b, geom.Transform{Pos: vec(0, -1, 0)}) }, -1},
		"raised":    {water, func(w testWorld, b physics.Body) error { return w.SetPart(b, 0, higher) }, 1},
		"slow tide": {water, func(w testWorld, b physics.Body) error { return w.SetVelocity(b, vec(0, 0.02, 0), geom.Vec3{}) }, 0.2},
		"dried":     {water, func(w testWorld, b physics.Body) error { return w.SetPart(b, 0, dry) }, bed},
		"drained":   {water, func(w testWorld, b physics.Body) error { return w.RemovePart(b, 0) }, bed},
		"removed":   {water, func(w testWorld, b physics.Body) error { return w.RemoveBody(b) }, bed},
		"disabled":  {water, func(w testWorld, b physics.Body) error { return w.Disable(b) }, bed},
		"filtered":  {water, func(w testWorld, b physics.Body) error { return w.SetFilter(b, 0, physics.Filter{Ignore: 1}) }, bed},
		"filled":    {dry, func(w testWorld, b physics.Body) error { return w.SetPart(b, 0, water) }, 0},
		"flooded":   {dry, func(w testWorld, _ physics.Body) error { w.pool(physics.Water{}); return nil }, 0},
	} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: box(20, 1, 20), Pos: vec(0, -4, 0)})
		pool := w.add(physics.BodyDef{Kind: physics.Kinematic, Parts: []physics.Part{c.first}})
		raft := w.add(physics.BodyDef{Shape: box(1, 0.25, 1), Material: physics.DefaultMaterial().WithDensity(500)})
		w.run(200)
		w.expectAsleep(name)
		w.ok(c.change(w, pool))
		if n := countOf(w.run(600), physics.EventWake); n != 1 {
			t.Errorf("%s: the raft woke %d times", name, n)
		}
		w.near(name+": the raft's height", w.state(raft).Pos.Y, c.height, 0.015)
	}
}

func TestSmallLightBodiesSettleOnWater(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.pool(physics.Water{})
	for i, s := range []*physics.Shape{ball(0.01), ball(0.02), cube(0.01), box(2, 0.01, 0.3)} {
		for k, density := range []float32{20, 80} {
			w.add(physics.BodyDef{Shape: s, Pos: vec(float32(5*i), 3, float32(5*k)), Rot: geom.AxisAngle(vec(0.6, 0, 0.8), 1), Material: physics.DefaultMaterial().WithDensity(density)})
		}
	}
	w.run(900)
	w.expectAsleep("the floats")
}

func TestWaterCarriesAndSlows(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.pool(physics.Water{Drag: 4, Flow: vec(1.5, 0, 0)})
	stone := w.add(physics.BodyDef{Shape: ball(0.1), Material: physics.DefaultMaterial().WithDensity(1500)})
	w.run(240)
	w.near("the drift", w.state(stone).Vel.X, 1.5, 0.01)
	w.near("the speed of sinking", w.state(stone).Vel.Y, down.Y*0.5/4, 0.08)
}

func TestABlastPushesByAreaAndDistance(t *testing.T) {
	for _, shielded := range []bool{false, true} {
		w := newWorld(t, physics.Config{})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(vec(0.1, 3, 3))), Pos: vec(-2, 0, 0)})
		open, hidden := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(5.5, 0, 0), Mass: 10}), w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(-5.5, 0, 0), Mass: 10})
		far := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(0, 11, 0)})
		w.run(60)
		w.ok(w.Explode(physics.Explosion{Radius: 10, Impulse: 100, Shielded: shielded}))
		w.near("the box's speed", w.state(open).Vel.X, 5, 1e-3)
		want := float32(-5 * math.Pi / 4)
		if shielded {
			want = 0
		}
		if w.near("the ball's speed", w.state(hidden).Vel.X, want, 1e-3); !w.state(far).Asleep || w.state(hidden).Asleep != shielded {
			t.Error("the blast woke what it did not strike")
		}
	}
}

func TestABlastOnAWallStaysOnItsSide(t *testing.T) {
	for name, wall := range slabs(vec(0.1, 3, 3)) {
		w := newWorld(t, physics.Config{})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: wall})
		before, behind := w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(-8, 0, 0)}), w.add(physics.BodyDef{Shape: ball(0.5), Pos: vec(2, 0, 0)})
		for i := range 20 {
			hit := firstHit(w.CastRay(physics.Ray{From: vec(-5+0.13*float32(i), 1, 0.3), To: vec(1, 0, 0.05*float32(i))}))
			w.ok(w.SetVelocity(before, geom.Vec3{}, geom.Vec3{}))
			w.ok(w.Explode(physics.Explosion{Pos: hit.Pos.Add(vec(1e-5*float32(i%3-1), 0, 0)), Radius: 10, Impulse: 100, Shielded: true}))
			if w.state(before).Vel.X >= 0 || w.state(behind).Vel.X != 0 {
				t.Fatalf("%s: a blast at %v gives %v before the wall and %v behind", name, hit.Pos, w.state(before).Vel, w.state(behind).Vel)
			}
		}
	}
}

func TestWhatIsCarriedSlowlyStaysAwakeUntilItIsStopped(t *testing.T) {
	const speed = 0.02
	for name, ground := range inOrder(runways()) {
		w, belt := newWorld(t, physics.Config{Gravity: down}), physics.DefaultMaterial()
		belt.SurfaceVelocity, ground.Material = vec(speed, 0, 0), &belt
		w.add(ground)
		stack, stopped, c := w.stack(geom.Vec3{}, 2), w.stack(vec(3, 0, 0), 1)[0], w.car(vec(8, 0.6, 0))
		w.add(physics.BodyDef{Kind: physics.Static, Shape: cube(0.5), Pos: vec(4.03, 0.5, 0)})
		c.drive(physics.Controls{Brake: 1})
		w.run(300)
		w.near(name+": the stack's way", w.state(stack[1]).Pos.X, 5*speed, 0.005)
		w.near(name+": the car's way", w.state(c.body).Pos.X-8, 5*speed, 0.01)
		if s := w.state(stopped); !s.Asleep || s.Pos.X < 3.025 {
			t.Errorf("%s: the box at the stop is %v", name, s)
		}
	}
	for _, drag := range []float64{2, 0.05} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.pool(physics.Water{Drag: float32(drag), Flow: vec(speed, 0, 0)})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: box(1, 1, 1), Pos: vec(9, -2, 0)})
		raft := w.add(physics.BodyDef{Shape: box(1, 0.25, 1), Material: physics.DefaultMaterial().WithDensity(500)})
		stone := w.add(physics.BodyDef{Shape: cube(0.25), Pos: vec(9, -0.75, 0), Material: physics.DefaultMaterial().WithDensity(2500)})
		w.run(600)
		if w.near("the raft's drift", w.state(raft).Vel.X, float32(speed*(1-math.Exp(-10*drag))), 0.001); !w.state(stone).Asleep {
			t.Error("a stone on the bed is awake")
		}
	}
}

func TestABlastThrowsCharactersAndIsNotShieldedByThem(t *testing.T) {
	w := newWorld(t, physics.Config{})
	w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: slabs(vec(0.1, 3, 3))["mesh"], Pos: vec(-1, 0, 0)})
	open, hidden := w.person(vec(2.3, -0.9, 0)), w.person(vec(-2.3, -0.9, 0))
	crate := w.add(physics.BodyDef{Shape: cube(0.5), Pos: vec(5.5, 0, 0), Mass: 10})
	w.ok(w.Explode(physics.Explosion{Radius: 10, Impulse: 100, Shielded: true}))
	w.run(1)
	const area = 1.2*0.6 + math.Pi*0.3*0.3
	w.near("the character's speed", open.now().Vel.X, 100*area*0.8/80, 0.001)
	w.near("the speed of the one behind a wall", hidden.now().Vel.Len(), 0, 0)
	w.near("the speed of the crate behind the first", w.state(crate).Vel.X, 5, 0.001)
}
