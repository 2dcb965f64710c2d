package physics

import (
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/plan"
)

// Dynamic bodies that touch or are joined are all awake or all asleep. A sleeping island is
// not stored: waking floods through the contacts and joints, which do not change meanwhile.

// Wake wakes a dynamic body and its island, and restarts its time at rest.
func (w *World) Wake(b Body) error {
	id, err := w.lockBody(b)
	if err != nil {
		return err
	}
	defer w.mu.Unlock()
	w.wake(id)
	return nil
}

// wake wakes a dynamic body, or a kinematic one that has a velocity together with what it moves.
func (w *World) wake(id int32) {
	s, info := &w.bodies.states[id], &w.bodies.infos[id]
	switch {
	case info.kind == Dynamic:
		s.Rest = 0
		w.flood(w.enqueue(w.bodies.queue[:0], id))
	case info.kind == Kinematic && s.Vel != (lanes.Row{}) && !w.bodies.awake.Has(id):
		w.setAwake(id, true)
		w.wakeAround(id)
	}
}

// wakeSleepers wakes those of two bodies that are dynamic and asleep.
func (w *World) wakeSleepers(a, b int32) {
	w.flood(w.enqueue(w.enqueue(w.bodies.queue[:0], a), b))
}

// wakeAround wakes the dynamic bodies that a body touches or is joined to.
func (w *World) wakeAround(id int32) { w.flood(w.enqueueAround(w.bodies.queue[:0], id)) }

// enqueue wakes one body, if it is dynamic and asleep, and appends it to queue.
func (w *World) enqueue(queue []int32, id int32) []int32 {
	if w.bodies.awake.Has(id) {
		return queue
	}
	if info := &w.bodies.infos[id]; info.kind != Dynamic || info.aside {
		return queue
	}
	w.bodies.states[id].Rest = 0
	w.setAwake(id, true)
	return append(queue, id)
}

func (w *World) enqueueAround(queue []int32, id int32) []int32 {
	for pair, other := range w.pairs.edges.Of(id) {
		if w.pairs.touching.Has(pair) && !w.pairs.infos[pair].sensor {
			queue = w.enqueue(queue, other)
		}
	}
	for joint, other := range w.joints.edges.Of(id) {
		w.activateJoint(joint)
		queue = w.enqueue(queue, other)
	}
	return queue
}

// flood wakes the islands of the queued bodies.
func (w *World) flood(queue []int32) {
	for i := 0; i < len(queue); i++ {
		queue = w.enqueueAround(queue, queue[i])
	}
	slices.Sort(queue)
	for _, id := range queue {
		w.emitBody(EventWake, id)
	}
}

// setAwake changes whether steps visit a body, its pairs and its joints.
func (w *World) setAwake(id int32, awake bool) {
	w.bodies.awake.Put(id, awake)
	for pair := range w.pairs.edges.Of(id) {
		w.activatePair(pair)
	}
	for joint := range w.joints.edges.Of(id) {
		w.activateJoint(joint)
	}
	w.plan.Valid = false
}

// setAside takes a body out of the simulation, and wakes what it touched or held.
func (w *World) setAside(id int32) {
	s := &w.bodies.states[id]
	w.cancelTarget(id)
	w.bodies.infos[id].aside, s.Vel, s.Load, s.Rest, s.BoundsMargin = true, lanes.Row{}, lanes.Row{}, 0, 0
	w.wakeAround(id)
	w.reviewPairs(id)
	w.setAwake(id, false)
}

// sleepIslands stops the islands that have rested long enough, and the kinematic bodies that are still.
func (w *World) sleepIslands() {
	p := &w.plan
	if !w.config.NoSleep {
		for i := range p.Islands {
			if island := &p.Islands[i]; w.maySleep(island) {
				for _, id := range p.Bodies[island.Bodies.Lo:island.Bodies.Hi] {
					w.bodies.states[id].Vel = lanes.Row{}
					w.setAwake(id, false)
					w.emitBody(EventSleep, id)
				}
			}
		}
	}
	for _, g := range p.Groups[p.Dynamic:] {
		for _, id := range p.Bodies[g.Bodies.Lo:g.Bodies.Hi] {
			if w.bodies.states[id].Vel == (lanes.Row{}) && w.bodies.awake.Has(id) {
				w.setAwake(id, false)
			}
		}
	}
}

func (w *World) maySleep(island *plan.Island) bool {
	if island.Driven {
		return false
	}
	for at := island.Bodies.Lo; at < island.Bodies.Hi; at++ {
		if w.step.solved.Reports[at/lanes.Width].Moving>>(at%lanes.Width)&1 != 0 {
			return false
		}
	}
	for _, id := range w.plan.Bodies[island.Bodies.Lo:island.Bodies.Hi] {
		// Since the solver's report, a broken joint or a lost body may have restarted the time at rest.
		if w.bodies.infos[id].dynamics.NoSleep || w.bodies.states[id].Rest == 0 {
			return false
		}
		// Being pushed out of an overlap moves a body, but leaves it no velocity.
		s := &w.bodies.states[id]
		if travelOf(s) >= body.SleepSpeed*w.step.dt {
			return false
		}
		// What nothing holds up is falling, however slowly.
		if !island.Held && w.config.Gravity.Scale(s.GravityScale).Mul(s.InvMass) != (geom.Vec3{}) {
			return false
		}
	}
	return true
}
