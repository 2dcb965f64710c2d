package ccd

import (
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/dynamics/contact"
	"github.com/slate/slate/physics/internal/state"
	"github.com/slate/slate/physics/internal/tolerance"
)

// The centroid of a thin part may stay on its side of a wall while the rest goes through, and catches on the wall's
// far side or in a seam. So may an end of any part that tumbles too fast for its sweep to be exact.
// So rays are also cast from the centroid to the corners of its core, at the final pose.

// deepestCorner returns the deepest crossing that a corner of a body's thin or tumbling parts made into the scenery in the last step.
func (c *Stage) deepestCorner(id int32) (deepest crossing) {
	s := &c.Bodies.States[id]
	turn := lanes.Max(contact.Turn(s.WasRot, s.Rot).Len(), lanes.Min(s.Vel.Ang.Len()*c.forecast.Dt, 2)) // a whole turn has no chord
	for p, part := range c.PartsOf(id) {
		convex := c.Shapes.At(part.Shape).Convex()
		if part.Sensor || part.OneWay || convex.Outer < tolerance.ThinRatio*part.Inner && (turn < tolerance.TumbleTurn || part.Reach == 0) {
			continue
		}
		if s.Center.Sub(s.WasCenter).Add(s.Rot.Rotate(part.Middle)).Sub(s.WasRot.Rotate(part.Middle)).Len()+float32(turn*part.Span) < part.Inner {
			continue
		}
		c.Broad.OverlapFor(p, c.TightBox(part, s.Center, s.Rot), c.scenery, func(obstacle int32) bool {
			o := &c.Parts.All[obstacle]
			if c.Bodies.Infos[o.Body].Kind == state.Dynamic || o.Sensor || o.OneWay {
				return true
			}
			was, now := c.posesOf(part, s.WasCenter)
			before, after := c.posesOf(o, s.WasCenter)
			from, to := before.Inverse().Mul(was), after.Inverse().Mul(now)
			centroid, allowed := to.Apply(convex.Centroid), part.Inner-convex.Radius+tolerance.Flush
			for _, point := range convex.Points {
				corner := to.Apply(point)
				hit, ok := c.ShapeOf(o).Ray(centroid, corner.Sub(centroid), 1)
				if !ok {
					continue
				}
				depth, wasDepth := hit.Pos.Sub(corner).Dot(hit.Normal), hit.Pos.Sub(from.Apply(point)).Dot(hit.Normal)
				x := crossing{-depth, depth + convex.Radius, after.Rot.Rotate(hit.Normal), obstacle, p, false}
				if depth > allowed && wasDepth <= allowed && x.precedes(&deepest) && c.MayCollide(obstacle, p) {
					deepest = x
				}
			}
			return true
		})
	}
	return deepest
}
