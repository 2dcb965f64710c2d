package island

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// Sleepers returns, in scratch, the bodies of the islands that have rested long enough after a
// step of dt, and then the kinematic bodies that are still. An island with a wedged body is freed instead.
func Sleepers(scratch *arena.Arena, d *state.Data, reports []body.Report, dt float32) []int32 {
	p, bodies, list := &d.Plan, &d.Bodies, arena.NewList[int32](scratch, 0)
	for i := 0; i < len(p.Islands) && !d.Settings.NoSleep; i++ {
		island := &p.Islands[i]
		if members := p.Bodies[island.Bodies.Lo:island.Bodies.Hi]; hasRested(island, reports) && maySleep(island, members, d, dt) && !unwedge(members, d) {
			for _, id := range members {
				list.Append(id)
			}
		}
	}
	for _, g := range p.Groups[p.DynamicGroups:] {
		for _, id := range p.Bodies[g.Bodies.Lo:g.Bodies.Hi] {
			if bodies.States[id].Vel == (lanes.Row{}) && bodies.Awake.Has(id) {
				list.Append(id)
			}
		}
	}
	return list.Items()
}

// hasRested reports whether the solver found all of an island slow for long enough.
func hasRested(island *plan.Island, reports []body.Report) bool {
	for at := island.Bodies.Lo; at < island.Bodies.Hi; at++ {
		if reports[at/lanes.Width].Moving>>(at%lanes.Width)&1 != 0 {
			return false
		}
	}
	return !island.Driven
}

func maySleep(island *plan.Island, members []int32, d *state.Data, dt float32) bool {
	bodies, gravity := &d.Bodies, d.Settings.Gravity
	held, pulled := island.Held, false
	for _, id := range members {
		s := &bodies.States[id]
		// Since the solver's report, a broken joint or a lost body may have restarted the time at rest.
		if bodies.Infos[id].Dynamics.NoSleep || s.Rest == 0 {
			return false
		}
		// Being pushed out of an overlap moves a body, but leaves it no velocity.
		if state.Travel(s) >= s.SleepSpeed*dt {
			return false
		}
		if d.Parts.HadBelts && isCarried(d, id, island.Held, dt) {
			return false
		}
		pulled = pulled || gravity.Scale(s.GravityScale).Mul(s.InvMass) != (geom.Vec3{})
		held = held || bodies.Floating.Has(id) || body.WhereFree(gravity, s.InvMass) != gravity
	}
	// What no scenery, water or locked axis holds up is falling, however slowly.
	return held || !pulled
}

func unwedge(members []int32, d *state.Data) (freed bool) {
	for _, id := range members {
		freed = d.Unwedge(id) || freed
	}
	return freed
}

// isCarried reports whether a belt or a current moves a body, however slowly. One that is stalled may sleep, as under a motor.
func isCarried(d *state.Data, id int32, held bool, dt float32) bool {
	s := &d.Bodies.States[id]
	follows := func(speed float32) bool { return speed > 0 && state.Travel(s) > speed*tolerance.CarriedShare*dt }
	for pair := range d.Pairs.Edges.Of(id) {
		info := &d.Pairs.Infos[pair]
		if !info.Sensor {
			for _, m := range d.Pairs.ManifoldsOf(info) {
				if follows(geom.Vec3{X: m.BeltT, Y: m.BeltB}.Len()) {
					return true
				}
			}
			continue
		}
		for _, part := range [...]*state.Part{&d.Parts.All[info.PartA], &d.Parts.All[info.PartB]} {
			if info.Count == 0 || !part.Water || part.Body == id {
				continue
			}
			// With little drag, what floats free takes long to gather speed.
			flow := d.PoseOf(part).Rot.Rotate(part.Material.Velocity)
			if speed := body.WhereFree(flow, s.InvMass).Len(); follows(speed) || speed > 0 && !held {
				return true
			}
		}
	}
	if v := d.Vehicles.Of(id); v != nil {
		for _, w := range d.Vehicles.WheelsOf(v) {
			if d.Bodies.Has(w.Ground.Body) && follows(d.BeltAt(&w.Ground).Len()) {
				return true
			}
		}
	}
	return false
}
