package solver

import (
	"sort"

	"github.com/slate/slate/arena"
)

// findRigs lists the group's vehicles, and tells them their motions.
func (t *task) findRigs(scratch *arena.Arena) {
	step, bodies := t.Vehicles, t.Plan.Bodies[t.group.Bodies.Lo:t.group.Bodies.Hi]
	if t.rigs = nil; step == nil || len(step.Rigs) == 0 || t.group.Cost == 0 {
		return
	}
	rigs := arena.NewList[int32](scratch, 0)
	for row, id := range bodies {
		if !step.Chassis.Has(id) || row > 0 && bodies[row-1] == id {
			continue
		}
		rigs.Append(step.Places[id])
		r := &step.Rigs[step.Places[id]]
		r.Row = int32(row)
		for i := r.First; i < r.End; i++ {
			if w := &step.Wheels[i]; w.Ground != 0 {
				w.GroundRow = t.rowInIsland(r.Row, w.Ground)
			}
		}
	}
	t.rigs = rigs.Items()
}

// rowInIsland returns the row of a body that is in the island of another row. An island's bodies ascend.
func (t *task) rowInIsland(other, id int32) int32 {
	g := t.group
	first, last := t.Plan.FirstRow(g, other), t.Plan.Bodies[g.Bodies.Hi-1]
	return first + int32(sort.Search(g.Bodies.Len()-int(first), func(i int) bool {
		row := first + int32(i)
		body := t.Plan.Bodies[g.Bodies.Lo+row]
		return body >= id || body == last || t.Plan.FirstRow(g, row) != first
	}))
}

// wheels runs the pass on the group's vehicles.
func (t *task) wheels() {
	step := t.Vehicles
	for _, i := range t.rigs {
		switch r := &step.Rigs[i]; t.pass {
		case prepare:
			step.Prepare(&t.env, r)
		case refresh:
			step.Refresh(&t.env, r)
		case solveBiased:
			step.SolveBiased(&t.env, r)
		case relax:
			step.Relax(&t.env, r)
		case store:
			step.Store(&t.env, r)
		}
	}
}
