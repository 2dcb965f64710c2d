package state

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/dynamics/body"
	"github.com/slate/slate/physics/internal/tolerance"
)

// A part's proxy is its loose box in the broad phase. A body's BoundsMargin is how far it can travel
// before a part could leave its box, so a body at rest never has its bounds worked out. A
// margin of zero also says that the boxes cover the body's next move.

// Uncovered is the BoundsMargin of a body whose boxes may not cover its next move.
const Uncovered = -1e-6

// TightBox returns the box within which a part can touch, for a body with the given centre of
// mass and rotation.
func (c *Colliders) TightBox(p *Part, center geom.Vec3, rot geom.Quat) geom.Bounds {
	s := c.ShapeOf(p)
	if round := s.Convex(); round != nil && round.Kind <= shape.Capsule && p.Local.Rot == geom.Identity() {
		// About the core's middle, a round shape takes one rotation or none.
		if middle := p.Offset.Add(round.Centroid); middle.LenSq() > 1e-12 {
			center = center.Add(rot.Rotate(middle))
		}
		r := round.Radius + tolerance.ContactMargin/2
		half := geom.Vec3{X: r, Y: r, Z: r}
		if round.Kind == shape.Capsule {
			half = half.Add(rot.Rotate(round.Points[1].Sub(round.Centroid)).Abs())
		}
		return geom.Bounds{Min: center.Sub(half), Max: center.Add(half)}
	}
	pose := p.PoseAt(center, rot)
	return s.BoundsAt(&pose).Expand(tolerance.ContactMargin / 2)
}

// Padding returns what a body's loose boxes have to spare on each side.
func Padding(s *body.State) float32 {
	return min(float32(s.Extent*tolerance.PaddingShare), tolerance.MaxPadding)
}

// Least is Vec3.Min without branches, for where they would be mispredicted.
func Least(a, b geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)}
}

// Clearance returns the least distance from a face of inner to that of outer; it is negative if inner sticks out.
func Clearance(outer, inner geom.Bounds) float32 {
	gap := Least(inner.Min.Sub(outer.Min), outer.Max.Sub(inner.Max))
	return min(gap.X, gap.Y, gap.Z)
}

// addProxies puts a body's parts in the broad phase.
func (c *Colliders) addProxies(id int32) {
	c.setProxies(id, func(p int32, box geom.Bounds) { c.Broad.Add(p, box, c.Bodies.Infos[id].Kind == Static) })
}

// moveProxies gives a body's parts new boxes, outside a step.
func (c *Colliders) moveProxies(id int32) { c.setProxies(id, c.Broad.Move) }

func (c *Colliders) setProxies(id int32, put func(p int32, box geom.Bounds)) {
	s := &c.Bodies.States[id]
	for p, part := range c.PartsOf(id) {
		box := c.TightBox(part, s.Center, s.Rot)
		if c.Bodies.Infos[id].Kind != Static {
			box = box.Expand(Padding(s))
		}
		put(p, box)
		c.Parts.Moved.Add(p)
	}
	s.BoundsMargin = Uncovered
}

// removeProxies takes a body's parts out of the broad phase.
func (c *Colliders) removeProxies(id int32) {
	for p := range c.PartsOf(id) {
		c.Broad.Remove(p)
	}
}
