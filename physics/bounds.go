package physics

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/body"
	"github.com/slate/slate/physics/internal/contact"
)

// The broad phase holds a loose box for each part. A body's Leeway is how far it can travel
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

// nearBox returns the box within which a part can touch.
func (w *World) nearBox(p *part, pose geom.Transform) geom.Bounds {
	shape := w.shapes.at(p.shape)
	if shape.convex != nil {
		return shape.convex.BoundsAt(&pose).Expand(contact.Margin / 2)
	}
	return shape.mesh.BoundsAt(&pose).Expand(contact.Margin / 2)
}

func looseBox(near geom.Bounds, s *body.State, dt float32) geom.Bounds {
	room := min(s.Extent*looseShare, maxLoose)
	if speed := s.Vel.Lin.Len() + float32(s.Vel.Ang.Len()*s.Reach); speed*dt > hasty*room {
		return near
	}
	box, ahead := near.Expand(room), s.Vel.Lin.Scale(dt*stepsAhead)
	return geom.Bounds{Min: box.Min.Add(ahead.Min(geom.Vec3{})), Max: box.Max.Add(ahead.Max(geom.Vec3{}))}
}

// spare returns the least distance from a face of inner to that of outer; it is negative if inner sticks out.
func spare(outer, inner geom.Bounds) float32 {
	gap := inner.Min.Sub(outer.Min).Min(outer.Max.Sub(inner.Max))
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
		box := w.nearBox(&w.parts.all[p], w.parts.all[p].pose(s))
		if info.kind != Static {
			box = looseBox(box, s, 0)
		}
		put(p, box)
		w.parts.moved.Add(p)
	}
	s.Leeway = 0
}

// leaveParts takes a body's parts out of the broad phase.
func (w *World) leaveParts(id int32) {
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		w.broad.Remove(p)
	}
}

// followParts, on a worker, renews the boxes that a body has left, and its leeway.
func (w *World) followParts(id int32) {
	s := &w.bodies.states[id]
	s.Leeway = spare(w.config.Bounds, geom.Bounds{Min: s.Center, Max: s.Center})
	for p := w.bodies.infos[id].firstPart; p != 0; p = w.parts.all[p].next {
		near := w.nearBox(&w.parts.all[p], w.parts.all[p].pose(s))
		left := spare(w.broad.Box(p), near)
		if left < 0 {
			box := looseBox(near, s, w.step.dt)
			w.broad.Set(p, box)
			w.parts.moved.AddShared(p)
			left = spare(box, near)
		}
		s.Leeway = min(s.Leeway, left)
	}
}
