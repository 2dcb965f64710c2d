package ccd

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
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

// coverWords renews the proxies of the awake bodies that would move further beyond their margins than the slack.
func (c *Stage) coverWords(worker *slate.Worker, lo, hi int) {
	dt := c.forecast.Dt
	for _, word := range c.awake[lo:hi] {
		for id := range ids.Bits(word*64, c.Bodies.Awake.Word(word)) {
			s := &c.Bodies.States[id]
			if s.BoundsMargin == 0 && !c.uneven {
				continue
			}
			// (a + b)² ≤ 2·(a² + b²) spares most bodies the square roots.
			room := lanes.Max(s.BoundsMargin, 0) + c.slack
			speedSq, swingSq := s.Vel.Lin.LenSq(), float32(s.Vel.Ang.LenSq()*s.Reach*s.Reach)
			if room < 0 || 2*(speedSq+swingSq)*dt*dt > room*room && (geom.Sqrt(speedSq)+geom.Sqrt(swingSq))*dt > room {
				c.updateProxies(id, c.renewed.of(worker))
			}
		}
	}
}

// updateProxies, on a worker, renews the boxes that a body has left or is about to, and its BoundsMargin.
// It lists their parts in renewed.
func (c *Stage) updateProxies(id int32, renewed *arena.List[int32]) {
	s := &c.Bodies.States[id]
	move, turn, padding := c.forecast.Move(s), s.Vel.Ang.Scale(c.forecast.Dt), state.Padding(s)
	lead := move.Len() + float32(turn.Len()*s.Reach)
	tight := lead > tolerance.FastShare*padding
	if s.BoundsMargin = 0; !tight {
		s.BoundsMargin = state.Clearance(c.Settings.Bounds, geom.Bounds{Min: s.Center, Max: s.Center})
	}
	for p := c.Bodies.Infos[id].FirstPart; p != 0; p = c.Parts.All[p].Next {
		part := &c.Parts.All[p]
		near := c.TightBox(part, s.Center, s.Rot)
		box := near
		if tight || lead > c.slack {
			box = sweptBox(near, s, part, move, turn)
		}
		// A part of a long body may hardly move while the body's reach says that it is fast.
		if !tight || part.IsOffCentre() && state.Clearance(near, box) > -tolerance.FastShare*padding {
			// A crowded search stops early, so which parts it deferred depends on the trees. All count as such.
			if had := c.Broad.Box(p); state.Clearance(had, box) >= 0 && !c.crowded && !c.Broad.IsDeferred(p) {
				s.BoundsMargin = min(s.BoundsMargin, state.Clearance(had, near))
				continue
			}
			box = stretch(near.Expand(padding), s.Vel.Lin.Scale(c.forecast.Dt*tolerance.StepsAhead))
			s.BoundsMargin = min(s.BoundsMargin, state.Clearance(box, near))
		}
		c.Broad.Set(p, box)
		renewed.Append(p)
	}
	if lead > s.BoundsMargin+c.slack {
		s.BoundsMargin = 0
	}
}

// sweptBox returns a box around all that a part, which is now in box, passes through as its body moves.
func sweptBox(box geom.Bounds, s *body.State, p *state.Part, move, turn geom.Vec3) geom.Bounds {
	if p.Reach == 0 {
		return stretch(box, move)
	}
	// A turn by θ takes a point at r to r + θ×r, give or take |θ|·|θ×r|/2, and never out of the body's ball.
	round := p.Radius + tolerance.ContactMargin/2
	half := box.Max.Sub(box.Min).Scale(0.5)
	swung := turn.Cross(box.Min.Add(half).Sub(s.Center))
	swing := shape.Swing(turn, half.Sub(geom.Vec3{X: round, Y: round, Z: round}))
	bow := float32(0.5 * geom.Sqrt(2*turn.LenSq()*(swung.LenSq()+swing.LenSq())))
	turned := stretch(geom.Bounds{Min: box.Min.Sub(swing), Max: box.Max.Add(swing)}.Expand(bow), swung)
	ball := geom.Bounds{Min: s.Center, Max: s.Center}.Expand(p.Reach + round)
	turned = geom.Bounds{Min: state.Least(turned.Min.Neg(), ball.Min.Neg()).Neg(), Max: state.Least(turned.Max, ball.Max)}
	return stretch(turned, move)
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

// drain adds all that is listed to a set, and returns it in scratch.
func (l partLists) drain(scratch *arena.Arena, to *ids.Set) []int32 {
	count := 0
	for i := range l {
		count += l[i].list.Len()
	}
	all := arena.MakeRaw[int32](scratch, count)[:0]
	for i := range l {
		all = append(all, l[i].list.Items()...)
	}
	clear(l)
	to.AddAll(all)
	return all
}
