package main

import (
	"cmp"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/tools/scenes"
	"github.com/slate/slate/physics"
	"github.com/slate/slate/viewer"
)

// The pace of what the keys steer, in m/s and m/s².
const walkSpeed, jumpSpeed, pushAcceleration = 6, 6, 30

// steer hands the keys to the selected body. From the first key until another is selected, the scene leaves it alone.
func (p *player) steer(input *viewer.Input) error {
	world, pressed := p.sim.World, input.Move != (geom.Vec3{}) || input.Jump
	if world == nil {
		return nil
	}
	if p.sim.Played != input.Selected {
		p.sim.Played = physics.Body{}
	}
	if !pressed && p.sim.Played == (physics.Body{}) {
		return nil
	}
	body, err := world.State(input.Selected)
	if err != nil {
		return nil // nothing is selected
	}
	p.sim.Played = input.Selected
	character, err1 := world.CharacterOf(input.Selected)
	vehicle, err2 := world.VehicleOf(input.Selected)
	switch {
	case character != physics.Character{}:
		return walk(world, character, input)
	case vehicle != physics.Vehicle{}:
		controls := physics.Controls{Throttle: input.Forward, Steer: input.Right}
		if input.Jump {
			controls.Handbrake = 1
		}
		return world.Drive(vehicle, controls)
	case body.Kind == physics.Dynamic && pressed:
		return p.push(&body, input)
	}
	return cmp.Or(err1, err2)
}

func walk(world *physics.World, c physics.Character, input *viewer.Input) error {
	state, err := world.CharacterState(c)
	if input.Jump && state.OnGround {
		err = world.Jump(c, state.Up.Scale(jumpSpeed))
	}
	return cmp.Or(err, world.Walk(c, input.Move.Scale(walkSpeed)))
}

// push drives a plain body along the ground, and makes it jump if something bears it.
func (p *player) push(body *physics.BodyState, input *viewer.Input) (err error) {
	world, vel := p.sim.World, body.Vel
	if input.Move != (geom.Vec3{}) {
		lacking := input.Move.Scale(walkSpeed).Sub(geom.Vec3{X: vel.X, Z: vel.Z})
		vel = vel.AddScaled(lacking.Normalize(), min(lacking.Len(), pushAcceleration*scenes.Dt))
	}
	p.contacts, err = world.Contacts(input.Selected, p.contacts[:0])
	if input.Jump && slices.ContainsFunc(p.contacts, func(c physics.Contact) bool { return c.Normal.Y > 0.5 && c.Force > 0 }) {
		vel.Y = max(vel.Y, jumpSpeed)
	}
	return cmp.Or(err, world.SetVelocity(input.Selected, vel, body.AngVel))
}
