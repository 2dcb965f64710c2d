// Walk takes a character up a flight of stairs, under a beam that it must crouch for, and onto a lift.
package main

import (
	"errors"
	"fmt"
	"log"

	"github.com/slate/slate"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// block adds a box 2 m deep, between two corners in x and y.
func block(world *physics.World, kind physics.Kind, left, bottom, right, top float32) physics.Body {
	shape := must(physics.NewBox(geom.Vec3{X: (right - left) / 2, Y: (top - bottom) / 2, Z: 1}))
	return must(world.AddBody(physics.BodyDef{Kind: kind, Shape: shape, Pos: geom.Vec3{X: (left + right) / 2, Y: (bottom + top) / 2}}))
}

func main() {
	rt := must(slate.New(slate.Config{}))
	defer rt.Close()
	world := must(physics.NewWorld(rt, physics.Config{Gravity: geom.Vec3{Y: -10}}))
	defer world.Close()

	block(world, physics.Static, -2, -1, 8, 0)
	for i := range 5 {
		block(world, physics.Static, 1+0.3*float32(i), 0, 8, 0.2*float32(i+1))
	}
	block(world, physics.Static, 4, 2.3, 5, 3)
	lift := block(world, physics.Kinematic, 8, 0.8, 11, 1)

	standing := physics.DefaultCharacter()
	crouching := standing
	crouching.Height = 1.1
	hero := must(world.AddCharacter(standing))
	check(world.Walk(hero, geom.Vec3{X: 2}))

	crouched := false
	var touches []physics.Touch
	for tick := range 420 {
		check(world.Step(1. / 60))
		state := must(world.CharacterState(hero))
		touches = must(world.CharacterTouches(hero, touches[:0]))
		switch {
		case len(touches) > 0 && !crouched:
			check(world.SetCharacter(hero, crouching))
			crouched = true
			fmt.Printf("%.1f s: crouches at x = %.1f, having climbed %.1f m\n", float32(tick)/60, state.Pos.X, state.Pos.Y)
		case crouched:
			// It stands up as soon as there is room.
			if err := world.SetCharacter(hero, standing); !errors.Is(err, physics.ErrBlocked) {
				check(err)
				crouched = false
				fmt.Printf("%.1f s: stands up at x = %.1f\n", float32(tick)/60, state.Pos.X)
			}
		case state.Ground.Body == lift && state.Pos.X > 9:
			check(world.Walk(hero, geom.Vec3{}))
			check(world.SetVelocity(lift, geom.Vec3{Y: 1}, geom.Vec3{}))
		}
	}
	state := must(world.CharacterState(hero))
	fmt.Printf("rides the lift at %.1f m/s, %.1f m up\n", state.GroundVel.Y, state.Pos.Y)
}
