package ccd

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/state"
)

// CrossedSensors returns, in the frame's scratch, those of the crossing pairs in which one part has passed through
// the other and out again. A part that is still inside is found by the next step, like a slow one.
func (c *Stage) CrossedSensors(f *slate.Frame, changes []state.PairChanges) []int32 {
	list := arena.NewList[int32](f.Worker().Scratch(), 0)
	for _, w := range changes {
		for id := range ids.Bits(w.Word*64, w.Crossing) {
			list.Append(id)
		}
	}
	c.crossing = list.Items()
	f.For(len(c.crossing), 32, c.sensorJob)
	crossed := c.crossing[:0]
	for _, id := range c.crossing {
		if id != 0 {
			crossed = append(crossed, id)
		}
	}
	return crossed
}

// castAtSensors replaces with 0 the pairs that have not crossed.
func (c *Stage) castAtSensors(_ *slate.Worker, lo, hi int) {
	for i, id := range c.crossing[lo:hi] {
		info := &c.Pairs.Infos[id]
		still, moving := &c.Parts.All[info.PartA], &c.Parts.All[info.PartB]
		if !info.Mesh && c.ShapeOf(moving).Convex().Outer > c.ShapeOf(still).Convex().Outer {
			still, moving = moving, still
		}
		origin, target, convex := c.Bodies.States[still.Body].Center, c.ShapeOf(still), c.ShapeOf(moving).Convex()
		stillBefore, stillAfter := c.posesOf(still, origin)
		before, after := c.posesOf(moving, origin)
		before, after = stillBefore.Inverse().Mul(before), stillAfter.Inverse().Mul(after)
		move := after.Apply(convex.Centroid).Sub(before.Apply(convex.Centroid))
		_, met := target.Cast(convex, &before, move, 1)
		if _, inside := target.Overlap(convex, &after); !met || inside {
			c.crossing[lo+i] = 0
		}
	}
}
