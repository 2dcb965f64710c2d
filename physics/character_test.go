package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/physics/internal/collision/shape/shapetest"
)

const oneDegree = math.Pi / 180

// person is a character whose helpers fail the test on an error.
type person struct {
	physics.Character
	w testWorld
}

func (w testWorld) person(at geom.Vec3) person {
	def := physics.DefaultCharacter()
	def.Pos = at
	return person{must(w.AddCharacter(def)), w}
}

func (p person) walk(x, z float32)           { p.w.ok(p.w.Walk(p.Character, vec(x, 0, z))) }
func (p person) now() physics.CharacterState { return must(p.w.CharacterState(p.Character)) }

func (p person) tune(change func(*physics.CharacterDef)) error {
	def := must(p.w.CharacterDef(p.Character))
	change(&def)
	return p.w.SetCharacter(p.Character, def)
}

// travel takes n steps, and returns the length of the character's path.
func (p person) travel(n int) (length float32) {
	for range n {
		from := p.now().Pos
		p.w.run(1)
		length += p.now().Pos.Sub(from).Len()
	}
	return length
}

// block adds a static box, or a closed mesh of that shape, between two corners.
func (w testWorld) block(kind string, from, to geom.Vec3) physics.Body {
	return w.add(physics.BodyDef{Kind: physics.Static, Shape: slabs(to.Sub(from).Scale(0.5))[kind], Pos: from.Lerp(to, 0.5)})
}

// ramp adds a slab that rises from the origin along +x.
func (w testWorld) ramp(kind string, angle float32) {
	rot := geom.AxisAngle(vec(0, 0, 1), angle)
	w.add(physics.BodyDef{Kind: physics.Static, Shape: slabs(vec(30, 1, 30))[kind], Pos: rot.Rotate(vec(0, -1, 0)), Rot: rot})
}

func eachKindOfSolid(t *testing.T, test func(w testWorld, kind string)) {
	for _, kind := range []string{"box", "mesh"} {
		t.Run(kind, func(t *testing.T) { test(newWorld(t, physics.Config{Gravity: down}), kind) })
	}
}

func TestCharactersKeepToStairs(t *testing.T) {
	for _, stair := range []struct{ rise, tread float32 }{{0.18, 0.28}, {0.4, 0.45}, {0.3, 0.2}} {
		t.Run(fmt.Sprint(stair), func(t *testing.T) {
			eachKindOfSolid(t, func(w testWorld, kind string) {
				const steps = 6
				w.floor()
				for i := range steps {
					w.block(kind, vec(stair.tread*float32(i), stair.rise*float32(i), -20), vec(10, stair.rise*float32(i+1), 20))
				}
				for _, speed := range []float32{0.3, 1.5, 5, 10} {
					for _, hertz := range []float32{30, 60, 240} {
						for _, aslant := range []float32{0, 0.7} {
							p := w.person(vec(-0.5, 0, 0))
							w.run(2)
							length := steps*stair.tread + 1.2
							for _, way := range []float32{1, -1} {
								p.walk(way*speed, way*speed*aslant)
								for range int(length/speed*hertz) + 1 {
									if w.ok(w.Step(1 / hertz)); !p.now().OnGround {
										w.t.Fatalf("at %v m/s and %v Hz it leaves the ground at %v", way*speed, hertz, p.now().Pos)
									}
								}
								w.near(fmt.Sprintf("the height after %v m/s at %v Hz", way*speed, hertz), p.now().Pos.Y, max(way, 0)*steps*stair.rise, 0.003)
							}
							w.ok(w.RemoveCharacter(p.Character))
						}
					}
				}
			})
		})
	}
}

func TestCharactersStopAtAHighStepAndPassALowLintel(t *testing.T) {
	eachKindOfSolid(t, func(w testWorld, kind string) {
		w.floor()
		w.block(kind, vec(1, 1.82, -50), vec(1.3, 3, 50))
		w.block(kind, vec(2.5, 0, -50), vec(20, 0.2, 50))
		w.block(kind, vec(3, 2.02, -50), vec(3.3, 3, 50))
		w.block(kind, vec(5, 0, -50), vec(20, 0.61, 50))
		for _, speed := range []float32{0.3, 3, 10} {
			for _, hertz := range []float32{30, 240} {
				p := w.person(geom.Vec3{})
				p.walk(speed, speed/3)
				for range int(6 / speed * hertz) {
					if w.ok(w.Step(1 / hertz)); p.now().Pos.Y > 0.203 || !p.now().OnGround {
						w.t.Fatalf("at %v m/s and %v Hz it is off the ground at %v", speed, hertz, p.now().Pos)
					}
				}
				w.near("where it stops", p.now().Pos.X, 4.7, 0.003)
				w.ok(w.RemoveCharacter(p.Character))
			}
		}
	})
}

func TestCharactersStandOnSlopes(t *testing.T) {
	eachKindOfSolid(t, func(w testWorld, kind string) {
		w.ramp(kind, 45*oneDegree)
		p := w.person(vec(0, 0.5, 0))
		w.run(30)
		w.near("creep", p.travel(600), 0, 0)
		w.nearVec("the ground's normal", p.now().Ground.Normal, vec(-1, 1, 0).Normalize(), 1e-4)
		for _, speed := range []float32{8, -8} {
			p.walk(speed, 0)
			for range 60 {
				if w.run(1); !p.now().OnGround {
					w.t.Fatalf("at %v m/s it leaves the slope", speed)
				}
			}
		}
	})
}

func TestCharactersSlideOffSteepSlopes(t *testing.T) {
	eachKindOfSolid(t, func(w testWorld, kind string) {
		w.floor()
		w.ramp(kind, 55*oneDegree)
		p := w.person(vec(2, 3.2, 0))
		w.run(120)
		w.near("the height after sliding", p.now().Pos.Y, 0, 0.002)
		for _, speed := range []float32{0.5, 3, 10} {
			p.walk(speed, speed/10)
			for range 240 {
				if w.run(1); p.now().Pos.Y > 0.002 || !p.now().OnGround {
					w.t.Fatalf("at %v m/s it climbs to %v", speed, p.now().Pos)
				}
			}
		}
	})
}

func TestCharactersRestInASharpCorner(t *testing.T) {
	eachKindOfSolid(t, func(w testWorld, kind string) {
		w.floor()
		for _, side := range []float32{-1, 1} {
			rot := geom.AxisAngle(vec(0, 1, 0), side*15*oneDegree)
			w.add(physics.BodyDef{Kind: physics.Static, Shape: slabs(vec(10, 3, 0.5))[kind], Pos: rot.Rotate(vec(0, 0, side/2)), Rot: rot})
		}
		for _, speed := range []float32{1, 10} {
			p := w.person(vec(-4, 0, 0.3))
			p.walk(speed, speed/5)
			w.run(300)
			w.near("jitter", p.travel(120), 0, 1e-4)
			w.near("its distance from the corner", -p.now().Pos.X, 0.3/float32(math.Sin(15*oneDegree)), 0.01)
			w.ok(w.RemoveCharacter(p.Character))
		}
	})
}

func TestCharactersGlideAlongFlushBlocks(t *testing.T) {
	eachKindOfSolid(t, func(w testWorld, kind string) {
		for i := range 60 {
			x := float32(i) / 2
			w.block(kind, vec(x, -0.5, -1), vec(x+0.5, 0, 0))
			for _, y := range []float32{0, 0.3, 1} {
				w.block(kind, vec(x, y, 0), vec(x+0.5, min(2*y+0.4, 0.3+y*7/3), 0.5))
			}
		}
		for _, speed := range []float32{0.5, 3, 10} {
			p := w.person(vec(1, 0, -0.31))
			p.walk(speed, speed)
			w.run(5)
			for range 120 {
				if w.run(1); p.now().Vel.Sub(vec(speed, 0, 0)).Len() > 0.01 {
					w.t.Fatalf("at %v its velocity is %v, want %v", p.now().Pos, p.now().Vel, speed)
				}
			}
			w.ok(w.RemoveCharacter(p.Character))
		}
	})
}

func TestCharactersRideAndJumpOff(t *testing.T) {
	deck := box(4, 0.25, 4)
	for name, def := range map[string]physics.BodyDef{
		"rising lift":  {Kind: physics.Kinematic, Vel: vec(0, 5, 0)},
		"falling lift": {Kind: physics.Kinematic, Vel: vec(0, -5, 0)},
		"turntable":    {Kind: physics.Kinematic, AngVel: vec(0, 2, 0)},
		"raft":         {Vel: vec(3, 0, 1), Mass: 400, Material: &physics.Material{}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, physics.Config{Gravity: down})
			if name == "raft" {
				w.floor()
			}
			b := w.add(physics.BodyDef{Kind: def.Kind, Shape: deck, Pos: vec(0, 0.25, 0), Mass: def.Mass, Material: def.Material})
			p := w.person(vec(2, 0.5, 0))
			w.run(10)
			w.ok(w.SetVelocity(b, def.Vel, def.AngVel))
			for range 240 {
				w.run(1)
				s := w.state(b)
				if on := s.Rot.Unrotate(p.now().Pos.Sub(s.Pos)); on.Sub(vec(2, 0.25, 0)).Len() > 0.005 || p.now().Ground.Body != b {
					t.Fatalf("it is at %v on the deck, on the ground: %v", on, p.now().OnGround)
				}
			}
			s := w.state(b)
			carried := s.Vel.Add(s.AngVel.Cross(p.now().Pos.Sub(s.Pos)))
			w.nearVec("the ground's velocity", p.now().GroundVel, carried, 0.01)
			w.ok(w.Jump(p.Character, vec(0, 4, 0)))
			w.run(12)
			w.nearVec("the velocity after a jump", p.now().Vel, carried.Add(vec(0, 4-10*11.5*tick, 0)), 0.02)
		})
	}
}

func TestCharactersWeighOnWhatTheyStandOn(t *testing.T) {
	for _, mass := range []float32{10, 80, 1000} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		raft := w.add(physics.BodyDef{Shape: box(1, 0.1, 1), Pos: vec(0, 0.1, 0), Mass: mass})
		p := w.person(vec(0.3, 0.25, 0))
		w.run(240)
		var borne float32
		for _, c := range must(w.Contacts(raft, nil)) {
			borne += c.Force * c.Normal.Y
		}
		w.near("what the floor bears", borne, 10*(mass+80), 16)
		w.near("jitter", p.travel(60), 0, 0)
		w.expectAsleep("a raft under a character at rest")
	}
}

func TestACharacterLowersAFloatingRaft(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.add(physics.BodyDef{Kind: physics.Static, Parts: []physics.Part{{Shape: box(50, 5, 50), Water: &physics.Water{}}}, Pos: vec(0, -5, 0)})
	raft := w.add(physics.BodyDef{Shape: box(1, 0.15, 1), Mass: 400, Pos: vec(0, 0.05, 0)})
	p := w.person(vec(0, 0.25, 0))
	w.run(20)
	for range 600 {
		w.run(1)
		w.near("its height over the deck", p.now().Pos.Y-w.state(raft).Pos.Y, 0.15, 0.005)
	}
	w.near("the raft's draught", 0.15-w.state(raft).Pos.Y, (400+80)/4000., 0.005)
}

func TestACharacterTipsASeesaw(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	plank := w.add(physics.BodyDef{Shape: box(3, 0.05, 0.5), Pos: vec(0, 0.5, 0), Mass: 30})
	w.join(w.floor(), plank, vec(0, 0.5, 0), physics.JointDef{Kind: physics.JointHinge, Collide: true})
	p := w.person(vec(0, 0.56, 0))
	w.run(30)
	for _, x := range []float32{2, -2} {
		for range 240 {
			p.walk(max(min(3*(x-p.now().Pos.X), 2), -2), 0)
			w.run(1)
		}
		w.near("the height of the loaded end", w.state(plank).Rot.Rotate(vec(1.5*x, 0, 0)).Y, -0.45, 0.02)
	}
}

func TestCharactersPushWithLimitedForce(t *testing.T) {
	for mass, moves := range map[float32]bool{1: true, 40: true, 300: false} {
		w := newWorld(t, physics.Config{Gravity: down})
		w.floor()
		crate := w.add(physics.BodyDef{Shape: box(0.6, 0.4, 0.6), Pos: vec(1.5, 0.4, 0), Mass: mass})
		p := w.person(geom.Vec3{})
		w.run(60)
		p.walk(1.5, 0)
		w.run(240)
		if s := w.state(crate); moves != (s.Pos.X > 5) || !moves && s.Pos.X > 1.52 || s.Vel.Len() > 1.7 || p.now().Pos.X > s.Pos.X-0.88 {
			t.Errorf("a crate of %v kg is at %v, at %v m/s, and the character at %v", mass, s.Pos, s.Vel.Len(), p.now().Pos)
		}
	}
}

func TestCharactersPushNothingThroughAWall(t *testing.T) {
	for _, speed := range []float32{0.5, 3, 10} {
		for _, step := range []float32{0, 0.4} {
			w := newWorld(t, physics.Config{Gravity: down})
			w.floor()
			w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(10, 1, 0))), Pos: vec(2, 0, 0), Rot: geom.AxisAngle(vec(0, 0, 1), math.Pi/2)})
			crate := w.add(physics.BodyDef{Shape: cube(0.1), Pos: vec(1, 0.1, 0)})
			p := w.person(geom.Vec3{})
			w.ok(p.tune(func(def *physics.CharacterDef) { def.StepHeight = step }))
			p.walk(speed, 0)
			for range 400 {
				if w.run(1); w.state(crate).Pos.X > 1.92 || w.state(crate).Pos.Y < 0.08 || p.now().Pos.X > 1.7 {
					t.Fatalf("at %v m/s the box is at %v and the character at %v", speed, w.state(crate).Pos, p.now().Pos)
				}
			}
		}
	}
}

func TestACarKnocksACharacterAway(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	p := w.person(geom.Vec3{})
	car := w.add(physics.BodyDef{Shape: box(2, 0.7, 0.9), Pos: vec(-8, 0.7, 0), Vel: vec(20, 0, 0), Mass: 1200, Material: &physics.Material{}})
	events := w.run(22)
	w.near("the car's speed", w.state(car).Vel.X, 20*1200/1280., 0.5)
	w.near("the character's speed", p.now().Vel.X, 20*1200/1280., 0.5)
	w.near("its distance from the car's centre", p.now().Pos.X-w.state(car).Pos.X, 2.3, 0.05)
	if countOf(events, physics.EventContactBegin) < 2 || countOf(events, physics.EventHit) == 0 {
		t.Errorf("the events are %+v, want a contact and a hit", events)
	}
}

func TestADoorCrushesACharacter(t *testing.T) {
	for name, from := range map[string]geom.Vec3{"side": vec(-1, 0, 0), "above": vec(0, 1, 0)} {
		t.Run(name, func(t *testing.T) {
			eachKindOfSolid(t, func(w testWorld, kind string) {
				w.block(kind, vec(-5, -0.1, -5), vec(5, 0, 5))
				w.block(kind, vec(1, 0, -5), vec(1.1, 3, 5))
				p := w.person(geom.Vec3{})
				door := w.add(physics.BodyDef{Kind: physics.Kinematic, Shape: cube(2), Pos: from.Scale(4), Vel: from.Neg()})
				crushed := 0
				for i := range 240 {
					w.run(1)
					s := p.now()
					if s.Crushed && crushed == 0 {
						crushed = i
					}
					if s.Pos.X > 0.701 || s.Pos.Y < -0.001 {
						w.t.Fatalf("it is pushed to %v", s.Pos)
					}
				}
				w.near("the step at which it is crushed", float32(crushed), map[string]float32{"side": 144, "above": 12}[name], 2)
				w.ok(w.RemoveBody(door))
				if w.run(5); p.now().Crushed || !p.now().OnGround {
					w.t.Errorf("without the door it is %+v", p.now())
				}
			})
		})
	}
}

func TestCharactersCannotStandUpUnderACeiling(t *testing.T) {
	eachKindOfSolid(t, func(w testWorld, kind string) {
		w.floor()
		w.block(kind, vec(1, 1.2, -5), vec(3, 1.5, 5))
		p := w.person(geom.Vec3{})
		height := func(h float32) error { return p.tune(func(def *physics.CharacterDef) { def.Height = h }) }
		p.walk(2, 0)
		w.run(60)
		w.near("where it stops upright", p.now().Pos.X, 0.7, 0.003)
		w.ok(height(1))
		w.run(40)
		w.refusesJoint(physics.ErrBlocked, "room", func() error { return height(1.8) })
		w.run(60)
		w.ok(height(1.8))
	})
}

func TestCharactersAreEasedOut(t *testing.T) {
	eachKindOfSolid(t, func(w testWorld, kind string) {
		w.block(kind, vec(-50, -1, -50), vec(50, 0, 50))
		w.block(kind, vec(0, 0, -20), vec(2, 4, 20))
		var people []person
		for i, at := range []geom.Vec3{vec(-0.1, 0, 0), vec(0, 0, 0), vec(0.2, 0, 0), vec(0.28, 0, 0), vec(0.9, 0, 0), vec(-3, -0.2, 0), vec(-3, -0.7, 0)} {
			people = append(people, w.person(at.Add(vec(0, 0, 2*float32(i)))))
		}
		for range 5 {
			people = append(people, w.person(vec(-8, 0, 0)))
		}
		for range 90 {
			w.run(1)
			for i, p := range people {
				if s := p.now(); vec(s.Vel.X, 0, s.Vel.Z).Len() > 6 {
					w.t.Fatalf("character %d is thrown at %v", i, s.Vel)
				}
			}
		}
		for i, p := range people {
			s := p.now()
			if s.Pos.X > -0.299 || math.Abs(float64(s.Pos.Y)) > 0.002 || !s.OnGround || s.Crushed || s.Vel != (geom.Vec3{}) {
				w.t.Errorf("character %d is at %v, moving at %v, crushed: %v", i, s.Pos, s.Vel, s.Crushed)
			}
			for k, other := range people[:i] {
				if apart := other.now().Pos.Sub(s.Pos).Len(); apart < 0.595 {
					w.t.Errorf("characters %d and %d are %v apart", k, i, apart)
				}
			}
		}
	})
}

func TestACharacterLeavesAThickWallOfAMeshButNotARoom(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	turn := geom.AxisAngle(vec(0, 1, 0), 0.4)
	w.add(physics.BodyDef{Kind: physics.Static, Shape: slabs(vec(3, 3, 30))["mesh"], Rot: turn})
	walled := w.person(turn.Rotate(vec(0.5, 0, 0)))

	// The room is cut into a block, and the sheet has its back to the character.
	w.block("mesh", vec(47, -1, -3), vec(53, 5, 3))
	for _, side := range []geom.Vec3{{X: 2}, {X: -2}, {Z: 2}, {Z: -2}} {
		w.add(physics.BodyDef{Kind: physics.Static, Shape: slabs(vec(2.1, 2, 2.1).Sub(side.Abs()))["box"], Pos: side.Add(vec(50, 1, 0))})
	}
	sheet := must(physics.NewMesh([]geom.Vec3{vec(-5, 0, 1), vec(5, 0, 1), vec(0, 9, 1)}, [][3]uint32{{0, 1, 2}}))
	w.add(physics.BodyDef{Kind: physics.Static, Shape: sheet, Pos: vec(100, 0, 0)})
	others := []person{w.person(vec(50, 0, 0)), w.person(vec(100, 0, 0))}

	w.run(120)
	w.near("the way from the nearest place outside", turn.Unrotate(walled.now().Pos).Sub(vec(3.3, 0, 0)).Len(), 0, 2*tick)
	for i, p := range others {
		w.near("the move of one that is in no wall", p.now().Pos.Sub(vec(50*float32(i+1), 0, 0)).Len(), 0, 0.002)
	}
}

// In a crowd on the steepest ground, some find no clear place. Each is moved by one worker just after another, who is far away.
func TestACharacterThatCannotMoveKeepsItsOwnGround(t *testing.T) {
	r, w := shapetest.New(1), newWorld(t, physics.Config{Gravity: down})
	ground := w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewHeightField(hills(25, 0.5, 1.3)))})
	w.block("box", vec(-90, -1, -5), vec(-10, 0, 5))
	var crowd []person
	for i := range 40 {
		w.person(vec(-12-float32(i), 0, 0))
		crowd = append(crowd, w.person(vec(r.Between(4, 8), 1.5, r.Between(4, 8))))
	}
	for step := range 300 {
		w.run(1)
		for i, p := range crowd {
			s := p.now()
			if s.OnGround && s.Ground.Body != ground && must(w.CharacterOf(s.Ground.Body)) == (physics.Character{}) {
				t.Fatalf("in step %d character %d, at %v, stands on %+v", step, i, s.Pos, s.Ground)
			}
			if way := vec(6, 0, 6).Sub(s.Pos).Add(r.InCube(2)).Normalize().Scale(6); (step+i)%20 == 0 {
				p.walk(way.X, way.Z)
			}
		}
	}
}

func TestACharacterWalksRoundAPlanet(t *testing.T) {
	w := newWorld(t, physics.Config{})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: ball(5)})
	p := w.person(vec(0, 5, 0))
	lowest := float32(0)
	for range 420 {
		up := p.now().Pos.Normalize()
		w.ok(p.tune(func(def *physics.CharacterDef) { def.Up, def.Gravity = up, 10 }))
		w.ok(w.Walk(p.Character, up.Cross(vec(0, 0, 5))))
		w.run(1)
		s := p.now()
		if lowest = min(lowest, s.Pos.Y); !s.OnGround || math.Abs(float64(s.Pos.Len()-5)) > 0.005 || w.state(s.Body).Rot.Rotate(vec(0, 1, 0)).Dot(up) < 0.9999 {
			t.Fatalf("it is %+v", s)
		}
	}
	w.near("the lowest that it came", lowest, -5, 0.01)
}

func TestCharactersBlockEachOther(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	w.floor()
	a, b := w.person(vec(-2, 0, 0)), w.person(vec(2.03, 0, 0))
	a.walk(10, 0)
	b.walk(-7, 0)
	for range 60 {
		if w.run(1); b.now().Pos.X-a.now().Pos.X < 0.599 {
			t.Fatalf("they are at %v and %v", a.now().Pos, b.now().Pos)
		}
	}
	w.near("jitter", a.travel(30)+b.travel(30), 0, 1e-4)
	if touches := must(w.CharacterTouches(a.Character, nil)); len(touches) != 1 || touches[0].Body != b.now().Body {
		t.Errorf("it touches %+v", touches)
	}
}

func TestTheWorldSeesCharacters(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	floor := w.add(physics.BodyDef{Kind: physics.Static, Shape: box(20, 1, 20), Pos: vec(0, -1, 0), Material: &physics.Material{Friction: 0.25}})
	w.add(physics.BodyDef{Kind: physics.Static, Parts: []physics.Part{{Shape: box(0.1, 2, 2), Sensor: true}}, Pos: vec(2, 0, 0)})
	w.add(physics.BodyDef{Kind: physics.Static, Shape: box(0.1, 2, 2), Pos: vec(3, 0, 0), Filter: physics.Filter{Layer: 3}})
	p := w.person(vec(0, 1, 0))
	w.ok(p.tune(func(def *physics.CharacterDef) { def.Filter.Ignore, def.UserData = 1<<3, 7 }))
	p.walk(3, 0)
	events, s := w.run(100), p.now()
	w.near("how far it went", s.Pos.X, 5, 1e-3)
	if countOf(events, physics.EventSensorBegin) != 1 || countOf(events, physics.EventSensorEnd) != 1 || countOf(events, physics.EventHit) != 1 {
		t.Errorf("the events are %+v, want a landing and a sensor's begin and end", events)
	}
	if s.Ground.Body != floor || s.Ground.Material.Friction != 0.25 {
		t.Errorf("its ground is %+v", s.Ground)
	}
	ray := firstHit(w.CastRay(physics.Ray{From: vec(9, 1, 0), To: vec(0, 1, 0)}))
	sweep := firstHit(w.CastShape(physics.Sweep{Shape: ball(0.1), From: vec(9, 1, 0), To: vec(0, 1, 0)}))
	if ray.Body != s.Body || ray.UserData != 7 || sweep.Body != s.Body || must(w.CharacterOf(ray.Body)) != p.Character {
		t.Errorf("a ray hits %+v, and a sweep %+v", ray, sweep)
	}
	w.ok(w.RemoveBody(floor))
	if w.run(30); p.now().OnGround || p.now().Pos.Y > -1 {
		t.Errorf("without its ground it is %+v", p.now())
	}
}

func TestACharacterMovesAloneAsInAStep(t *testing.T) {
	var people [2]person
	for i := range people {
		w := newWorld(t, physics.Config{Gravity: down})
		w.add(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewMesh(gridMesh(40, 1, 1)))})
		w.block("box", vec(3, -2, -3), vec(4, 3, 2))
		people[i] = w.person(vec(0, 2, 0))
	}
	stepped, alone := people[0], people[1]
	for i := range 300 {
		for _, p := range people {
			if p.walk(3, float32(i/100)); i%70 == 69 {
				p.w.ok(p.w.Jump(p.Character, vec(0, 5, 0)))
			}
		}
		stepped.w.run(1)
		alone.w.ok(alone.w.MoveCharacter(alone.Character, tick))
		if a, b := stepped.now(), alone.now(); a.Pos != b.Pos || a.OnGround != b.OnGround {
			t.Fatalf("after %d steps it is at %v, and alone at %v", i, a.Pos, b.Pos)
		}
	}
}

func TestBadCharactersAreRefused(t *testing.T) {
	w := newWorld(t, physics.Config{Gravity: down})
	p := w.person(geom.Vec3{})
	spoil(w, "CharacterDef", physics.DefaultCharacter(), func(def physics.CharacterDef) error { _, err := w.AddCharacter(def); return err })
	w.refusesJoint(physics.ErrInvalid, "CharacterDef.Height", func() error { return p.tune(func(def *physics.CharacterDef) { def.Height = 0.5 }) })
	w.refusesJoint(physics.ErrInvalid, "CharacterDef.MaxSlope", func() error { return p.tune(func(def *physics.CharacterDef) { def.MaxSlope = 50 }) })
	w.ok(w.RemoveBody(p.now().Body))
	w.person(geom.Vec3{})
	w.refusesJoint(physics.ErrHandle, "removed", func() error { return w.Walk(p.Character, geom.Vec3{}) })
}
