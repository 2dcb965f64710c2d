package physics

import (
	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/ids"
)

// The broad phase holds a loose box for each part. A body's BoundsMargin is how far it can travel
// before a part could leave its box, so a body at rest never has its bounds worked out.

const (
	// A loose box has looseShare of the body's extent to spare on each side, up to maxLoose metres.
	looseShare, maxLoose = 0.125, 0.06
	// It also covers the travel of this many steps at the body's velocity.
	stepsAhead = 3
	// A body that uses more than this share of the room in one step gets none. Its box would
	// be renewed nearly every step anyway, and room only makes more pairs.
	hasty = 0.7
)

// nearBox returns the box within which a part can touch, for a body with the given centre of
// mass and rotation.
func (w *World) nearBox(p *part, center geom.Vec3, rot geom.Quat) geom.Bounds {
	s := w.shapes.at(p.shape)
	if c := s.convex; c != nil && c.Kind <= shape.Capsule && p.local.Rot == geom.Identity() {
		// About the core's middle, a round shape takes one rotation or none.
		if middle := p.offset.Add(c.Centroid); middle.LenSq() > 1e-12 {
			center = center.Add(rot.Rotate(middle))
		}
		r := c.Radius + contact.Margin/2
		half := geom.Vec3{X: r, Y: r, Z: r}
		if c.Kind == shape.Capsule {
			half = half.Add(rot.Rotate(c.Points[1].Sub(c.Centroid)).Abs())
		}
		return geom.Bounds{Min: center.Sub(half), Max: center.Add(half)}
	}
	pose := p.poseAt(center, rot)
	if s.convex != nil {
		return s.convex.BoundsAt(&pose).Expand(contact.Margin / 2)
	}
	return s.mesh.BoundsAt(&pose).Expand(contact.Margin / 2)
}

// roomOf returns what a body's loose boxes have to spare on each side.
func roomOf(s *body.State) float32 { return min(float32(s.Extent*looseShare), maxLoose) }

// least is Vec3.Min without branches, which would be mispredicted here.
func least(a, b geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)}
}

// stretch returns the box that a box sweeps out as it moves.
func stretch(box geom.Bounds, move geom.Vec3) geom.Bounds {
	return geom.Bounds{Min: box.Min.Add(least(move, geom.Vec3{})), Max: box.Max.Sub(least(move.Neg(), geom.Vec3{}))}
}

// spare returns the least distance from a face of inner to that of outer; it is negative if inner sticks out.
func spare(outer, inner geom.Bounds) float32 {
	gap := least(inner.Min.Sub(outer.Min), outer.Max.Sub(inner.Max))
	return min(gap.X, gap.Y, gap.Z)
}

// enterParts puts a body's parts in the broad phase.
func (w *World) enterParts(id int32) {
	w.boxParts(id, func(p int32, box geom.Bounds) { w.broad.Add(p, box, w.bodies.infos[id].kind == Static) })
}

// placeParts gives a body's parts new boxes, outside a step.
func (w *World) placeParts(id int32) { w.boxParts(id, w.broad.Move) }

func (w *World) boxParts(id int32, put func(p int32, box geom.Bounds)) {
	s, info := &w.bodies.states[id], &w.bodies.infos[id]
	for p := info.firstPart; p != 0; p = w.parts.all[p].next {
		box := w.nearBox(&w.parts.all[p], s.Center, s.Rot)
		if info.kind != Static {
			box = box.Expand(roomOf(s))
		}
		put(p, box)
		w.parts.moved.Add(p)
	}
	s.BoundsMargin = 0
}

// leaveParts takes a body's parts out of the broad phase.
func (w *World) leaveParts(id int32) {
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		w.broad.Remove(p)
	}
}

// fetchParts readies the cache for following some bodies, at most 32.
func (w *World) fetchParts(bodies []int32) {
	var parts [32]int32
	lanes.Fetch(w.bodies.states, bodies)
	for i, id := range bodies {
		parts[i] = w.bodies.infos[id].firstPart
	}
	lanes.Fetch(w.parts.all, parts[:len(bodies)])
	w.broad.Fetch(parts[:len(bodies)])
}

// followParts, on a worker, renews the boxes that a body has left, and its leeway. It lists
// their parts in renewed.
func (w *World) followParts(id int32, renewed *arena.List[int32]) {
	s := &w.bodies.states[id]
	room := roomOf(s)
	spin := float32(s.Vel.Ang.LenSq() * float32(s.Reach*s.Reach))
	tight := (s.Vel.Lin.LenSq()+spin)*w.step.dt*w.step.dt > hasty*hasty*room*room
	if s.BoundsMargin = 0; !tight {
		s.BoundsMargin = spare(w.config.Bounds, geom.Bounds{Min: s.Center, Max: s.Center})
	}
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		box := w.nearBox(&w.parts.all[p], s.Center, s.Rot)
		if !tight {
			if left := spare(w.broad.Box(p), box); left >= 0 {
				s.BoundsMargin = min(s.BoundsMargin, left)
				continue
			}
			near := box
			box = stretch(near.Expand(room), s.Vel.Lin.Scale(w.step.dt*stepsAhead))
			s.BoundsMargin = min(s.BoundsMargin, spare(box, near))
		} else {
			box = stretch(box, foreseen(s, w.step.dt))
		}
		w.broad.Set(p, box)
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
