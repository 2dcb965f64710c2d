package state

import (
	"slices"

	"github.com/slate/slate/internal/lanes"
)

// Dynamic bodies that touch or are joined are all awake or all asleep. A sleeping island is
// not stored: waking is a flood fill through the contacts and joints, which do not change meanwhile.

// Wake wakes a dynamic body and its island, or a kinematic one that has a velocity together with what it moves.
func (d *Data) Wake(id int32) {
	s, info := &d.Bodies.States[id], &d.Bodies.Infos[id]
	switch {
	case info.Kind == Dynamic:
		d.TouchBody(id)
		s.Rest = 0
		d.wakeIslands(d.enqueue(d.Bodies.queue[:0], id))
	case info.Kind == Kinematic && s.Vel != (lanes.Row{}) && !d.Bodies.Awake.Has(id):
		d.setAwake(id, true)
		d.wakeNeighbours(id)
	}
}

// wakeSleepers wakes those of two bodies that are dynamic and asleep.
func (d *Data) wakeSleepers(a, b int32) {
	d.wakeIslands(d.enqueue(d.enqueue(d.Bodies.queue[:0], a), b))
}

// wakeNeighbours wakes the dynamic bodies that a body touches, is joined to, or has in its water.
func (d *Data) wakeNeighbours(id int32) { d.wakeIslands(d.enqueueNeighbours(d.Bodies.queue[:0], id)) }

// enqueue wakes one body, if it is dynamic and asleep, and appends it to queue.
func (d *Data) enqueue(queue []int32, id int32) []int32 {
	if d.Bodies.Awake.Has(id) {
		return queue
	}
	if info := &d.Bodies.Infos[id]; info.Kind != Dynamic || info.OutOfBounds {
		return queue
	}
	d.setAwake(id, true)
	d.Bodies.States[id].Rest = 0
	return append(queue, id)
}

func (d *Data) enqueueNeighbours(queue []int32, id int32) []int32 {
	for pair, other := range d.Pairs.Edges.Of(id) {
		if info := &d.Pairs.Infos[pair]; d.Pairs.Touching.Has(pair) && (!info.Sensor || d.isWaterOf(info, id)) {
			queue = d.enqueue(queue, other)
		}
	}
	for joint, other := range d.Joints.Edges.Of(id) {
		d.activateJoint(joint)
		queue = d.enqueue(queue, other)
	}
	for _, other := range d.Vehicles.Grounds.Of(id) {
		queue = d.enqueue(queue, other)
	}
	return queue
}

// isWaterOf reports whether a body's part in a pair is water.
func (d *Data) isWaterOf(info *PairInfo, id int32) bool {
	a, b := &d.Parts.All[info.PartA], &d.Parts.All[info.PartB]
	return a.Water && a.Body == id || b.Water && b.Body == id
}

// WakeImmersed wakes the bodies that water has just reached, and keeps awake those in the water of a moving kinematic body.
// It precedes CommitPairs.
func (d *Data) WakeImmersed() {
	b := &d.Bodies
	queue := b.queue[:0]
	for water := range d.Parts.Water.All {
		id := d.Parts.All[water].Body
		moves := b.Infos[id].Kind == Kinematic && b.Awake.Has(id)
		for pair, other := range d.Pairs.Edges.Of(id) {
			info := &d.Pairs.Infos[pair]
			if info.Count == 0 || info.PartA != water && info.PartB != water {
				continue
			}
			if moves || !d.Pairs.Touching.Has(pair) && !b.Placed.Has(other) {
				queue = d.enqueue(queue, other)
			}
			if moves && b.Infos[other].Kind == Dynamic {
				d.TouchBody(other)
				b.States[other].Rest = 0
			}
		}
	}
	d.wakeIslands(queue)
}

// wakeIslands wakes the islands of the queued bodies.
func (d *Data) wakeIslands(queue []int32) {
	for i := 0; i < len(queue); i++ {
		queue = d.enqueueNeighbours(queue, queue[i])
	}
	slices.Sort(queue)
	for _, id := range queue {
		d.logBody(Woke, id)
	}
}

// setAwake changes whether steps visit a body, its pairs and its joints.
func (d *Data) setAwake(id int32, awake bool) {
	d.TouchBody(id)
	d.TouchVehicle(id)
	d.Bodies.Awake.Put(id, awake)
	for pair := range d.Pairs.Edges.Of(id) {
		d.Pairs.Activate(&d.Bodies, pair)
	}
	for joint := range d.Joints.Edges.Of(id) {
		d.activateJoint(joint)
	}
	d.Plan.Valid = false
}

// Sleep stops some awake bodies: whole islands, and kinematic bodies that are still.
func (d *Data) Sleep(bodies []int32) {
	for _, id := range bodies {
		d.setAwake(id, false)
		if d.Bodies.Infos[id].Kind == Dynamic {
			d.Bodies.States[id].Vel = lanes.Row{}
			d.logBody(Slept, id)
		}
	}
}

// SetOutOfBounds logs that some bodies have left the world's bounds, and takes them out of the simulation.
func (d *Data) SetOutOfBounds(bodies []int32) {
	for _, id := range bodies {
		d.logBody(LeftBounds, id)
		d.disable(id)
	}
}

// disable takes a body out of the simulation, and wakes what it touched or held.
func (d *Data) disable(id int32) {
	s := &d.Bodies.States[id]
	d.TouchBody(id)
	d.Bodies.cancelTarget(id)
	d.Bodies.Infos[id].OutOfBounds, s.Vel, s.Load, s.Rest, s.BoundsMargin = true, lanes.Row{}, lanes.Row{}, 0, 0
	d.wakeNeighbours(id)
	d.refilterPairs(id)
	d.setAwake(id, false)
}
