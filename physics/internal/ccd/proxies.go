package ccd

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/ids"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// stretch returns the box that a box sweeps out as it moves.
func stretch(box geom.Bounds, move geom.Vec3) geom.Bounds {
	return geom.Bounds{Min: box.Min.Add(state.Least(move, geom.Vec3{})), Max: box.Max.Sub(state.Least(move.Neg(), geom.Vec3{}))}
}

// fetchParts readies the cache for updating the proxies of some bodies, at most 32.
func (c *Stage) fetchParts(bodies []int32) {
	var parts [32]int32
	lanes.Fetch(c.Bodies.States, bodies)
	for i, id := range bodies {
		parts[i] = c.Bodies.Infos[id].FirstPart
	}
	lanes.Fetch(c.Parts.All, parts[:len(bodies)])
	c.Broad.Fetch(parts[:len(bodies)])
}

// updateProxies, on a worker, renews the boxes that a body has left, and its BoundsMargin. It lists
// their parts in renewed.
func (c *Stage) updateProxies(id int32, renewed *arena.List[int32]) {
	s := &c.Bodies.States[id]
	padding := state.Padding(s)
	spin := float32(s.Vel.Ang.LenSq() * float32(s.Reach*s.Reach))
	tight := (s.Vel.Lin.LenSq()+spin)*c.dt*c.dt > tolerance.FastShare*tolerance.FastShare*padding*padding
	if s.BoundsMargin = 0; !tight {
		s.BoundsMargin = state.Clearance(c.Settings.Bounds, geom.Bounds{Min: s.Center, Max: s.Center})
	}
	for p := c.Bodies.Infos[id].FirstPart; p != 0; p = c.Parts.All[p].Next {
		box := c.TightBox(&c.Parts.All[p], s.Center, s.Rot)
		if !tight {
			if left := state.Clearance(c.Broad.Box(p), box); left >= 0 {
				s.BoundsMargin = min(s.BoundsMargin, left)
				continue
			}
			near := box
			box = stretch(near.Expand(padding), s.Vel.Lin.Scale(c.dt*tolerance.StepsAhead))
			s.BoundsMargin = min(s.BoundsMargin, state.Clearance(box, near))
		} else {
			box = stretch(box, foreseen(s, c.dt))
		}
		c.Broad.Set(p, box)
		renewed.Append(p)
	}
}

// partLists has a list of parts for each worker, so that no two write to one cache line.
type partLists []struct {
	list arena.List[int32]
	open bool
	_    [128]byte
}

func (l partLists) of(worker *slate.Worker) *arena.List[int32] {
	own := &l[worker.Index()]
	if !own.open {
		own.list, own.open = arena.NewList[int32](worker.Scratch(), 64), true
	}
	return &own.list
}

// drain moves all that is listed to a set.
func (l partLists) drain(to *ids.Set) {
	for i := range l {
		to.AddAll(l[i].list.Items())
	}
	clear(l)
}

// foreseen returns the part of a body's next move that its boxes must cover, so that its pairs
// exist in time. Each of two bodies may leave out half of tolerance.MaxPenetration, unless it has joints.
func foreseen(s *body.State, dt float32) geom.Vec3 {
	move := s.Vel.Lin.Scale(dt)
	if s.Joints > 0 {
		return move
	}
	return move.Scale(1 - tolerance.MaxPenetration/2/max(move.Len(), tolerance.MaxPenetration/2))
}
