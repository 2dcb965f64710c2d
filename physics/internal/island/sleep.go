package island

import (
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/plan"
	"github.com/slate/slate/physics/internal/state"
)

// Sleepers returns, in scratch, the bodies of the islands that have rested long enough after a
// step of dt, and then the kinematic bodies that are still.
func Sleepers(scratch *arena.Arena, p *plan.Plan, bodies *state.Bodies, settings *state.Settings, reports []body.Report, dt float32) []int32 {
	list := arena.NewList[int32](scratch, 0)
	for i := 0; i < len(p.Islands) && !settings.NoSleep; i++ {
		island := &p.Islands[i]
		if members := p.Bodies[island.Bodies.Lo:island.Bodies.Hi]; hasRested(island, reports) && maySleep(island, members, bodies, settings.Gravity, dt) {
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

func maySleep(island *plan.Island, members []int32, bodies *state.Bodies, gravity geom.Vec3, dt float32) bool {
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
		pulled = pulled || gravity.Scale(s.GravityScale).Mul(s.InvMass) != (geom.Vec3{})
		held = held || bodies.Floating.Has(id) || body.WhereFree(gravity, s.InvMass) != gravity
	}
	// What no scenery, water or locked axis holds up is falling, however slowly.
	return held || !pulled
}
