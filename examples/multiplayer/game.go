package main

import (
	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

const (
	rate   = 60 // ticks a second
	seats  = 4  // the last drives the car, and the others walk
	driver = seats - 1
	crates = 12  // one drops every 15 ticks
	calm   = 300 // the tick from which the players stand still
)

// input is what a player does in one tick.
type input struct {
	X, Z int8 // the stick
	Jump bool
	Fire bool
	Aim  geom.Vec3 // a point
	Seen float32   // the time, in ticks, at which the player saw the others
}

// held returns what a player most likely does next.
func (in input) held() input { return input{X: in.X, Z: in.Z} }

// game is the simulation, which the server and every client run alike.
type game struct {
	*physics.World
	tick    uint64 // the next to run
	walkers [driver]physics.Character
	players []physics.Body // the walkers' bodies
	car     physics.Vehicle
	crate   *physics.Shape
}

func vec(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// newGame builds the level. The same calls give the same IDs on every machine.
func newGame(rt *slate.Runtime) *game {
	g := &game{World: must(physics.NewWorld(rt, physics.Config{Gravity: vec(0, -10, 0)})), crate: must(physics.NewBox(vec(0.4, 0.3, 0.3)))}
	check(g.Retain(g.crate)) // for a checkpoint that has crates, while this world has none yet
	block := func(pos, half geom.Vec3) {
		must(g.AddBody(physics.BodyDef{Kind: physics.Static, Shape: must(physics.NewBox(half)), Pos: pos}))
	}
	block(vec(0, -1, 0), vec(200, 1, 200))
	block(vec(0, 1, -9), vec(20, 1, 0.2))
	for i := range 3 { // stairs
		block(vec(0, 0, 0), vec(4-float32(i), 0.15*float32(i+1), 1.5))
	}
	for seat := range g.walkers {
		def := physics.DefaultCharacter()
		def.Pos = vec(float32(8*seat-8), 0, -4)
		g.walkers[seat] = must(g.AddCharacter(def))
		g.players = append(g.players, must(g.CharacterState(g.walkers[seat])).Body)
	}
	chassis := must(g.AddBody(physics.BodyDef{Shape: must(physics.NewBox(vec(0.9, 0.3, 2.1))), Mass: 1300, Pos: vec(20, 0.8, 0)}))
	g.car = must(g.AddVehicle(chassis, physics.DefaultCar()))
	return g
}

// advance runs one tick.
func (g *game) advance(inputs *[seats]input) {
	for seat, walker := range g.walkers {
		in := inputs[seat]
		check(g.Walk(walker, vec(float32(in.X), 0, float32(in.Z)).Scale(6./127)))
		if in.Jump && must(g.CharacterState(walker)).OnGround {
			check(g.Jump(walker, vec(0, 4, 0)))
		}
	}
	in := inputs[driver]
	controls := physics.Controls{Throttle: float32(in.Z) / 128, Steer: float32(in.X) / 128}
	if in.Z == 0 {
		controls.Brake = 1
	}
	check(g.Drive(g.car, controls))
	if n := g.tick / 15; g.tick%15 == 0 && n < crates {
		must(g.AddBody(physics.BodyDef{Shape: g.crate, Pos: vec(float32(20-28*int(n%2)), 4, float32(4+n)), AngVel: vec(1, 2, 3), Mass: 10}))
	}
	check(g.Step(1. / rate))
	g.tick++
}

// positions returns where each body is, by its ID.
func (g *game) positions() map[uint64]geom.Vec3 {
	all := map[uint64]geom.Vec3{}
	for _, b := range must(g.Bodies(nil)) {
		all[b.Body.ID()] = b.Pos
	}
	return all
}
