package ccd

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/tolerance"
)

func (c *Stage) moveBlocks(worker *slate.Worker, lo, hi int) {
	renewed := c.renewed.of(worker)
	var places, bodies [32]int32 // in the plan, and their numbers
	for block := lo; block < hi; {
		n := 0
		for ; block < hi && n+lanes.Width <= len(bodies); block++ {
			needsBounds := c.reports[block].NeedsBounds
			if c.crowded {
				needsBounds = 1<<lanes.Width - 1
			}
			for at := range ids.Bits(int32(block*lanes.Width), uint64(needsBounds)) {
				if at%lanes.Width > 0 && c.bodies[at] == c.bodies[at-1] {
					break // padding
				}
				places[n], bodies[n] = at, c.bodies[at]
				n++
			}
		}
		c.fetchParts(bodies[:n])
		for i, id := range bodies[:n] {
			c.moveBody(id, places[i], renewed)
		}
	}
}

// moveBody follows up the step of the body at some place in the plan.
func (c *Stage) moveBody(id, place int32, renewed *arena.List[int32]) {
	block, bit := place/lanes.Width, uint8(1)<<(place%lanes.Width)
	s := &c.Bodies.States[id]
	finite := isFinite(s)
	fast := finite && (c.isFast(id) || c.crowded && s.MaxInvMass() > 0)
	bullet := fast && c.Bodies.Infos[id].Dynamics.Bullet
	if bullet && !c.crowded && !c.isUnforeseen(id) { // casts against moving bodies are costly
		fast, bullet = false, false
	}
	if fast && c.isNearScenery(s) {
		solved := s.Center
		if c.keepOutOfScenery(id); s.Joints > 0 && s.Center != solved {
			c.displaced[block], c.displacements[place] = c.displaced[block]|bit, s.Center.Sub(solved)
		}
	}
	if !finite || !c.Settings.Bounds.Contains(geom.Bounds{Min: s.Center, Max: s.Center}) {
		c.lost[block] |= bit
		return
	}
	if bullet {
		c.fastBullets[block] |= bit
	}
	c.updateProxies(id, renewed)
}

// isFinite reports whether a body's state is still finite.
func isFinite(s *body.State) bool {
	return s.Center.IsFinite() && s.Rot.Dot(s.Rot) > 0.5 && s.Rot.IsFinite() && s.Vel.Lin.LenSq()+s.Vel.Ang.LenSq() < tolerance.OverflowSq
}

// revertLost returns the lost bodies to where they were, and lists them. Until now a worker may have been
// sweeping another body against them.
func (c *Stage) revertLost(scratch *arena.Arena) []int32 {
	list := arena.NewList[int32](scratch, 0)
	for block, lost := range c.lost {
		for at := range ids.Bits(int32(block*lanes.Width), uint64(lost)) {
			s := &c.Bodies.States[c.bodies[at]]
			s.Center, s.Rot = s.WasCenter, s.WasRot
			list.Append(c.bodies[at])
		}
	}
	return list.Items()
}
