package character

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/tolerance"
	"github.com/slate/slate/physics/internal/vicinity"
)

// The ground is found by dropping the capsule's lower ball. Three things can bear it: a surface that is level
// enough to walk on; the edge of one, at any angle, which is how steps are climbed; and a steep face that
// leads up to one within the height of a step, such as a bevelled kerb.

// A support is where the capsule would stand.
type support struct {
	contact
	height float32 // of the feet
	steep  bool    // it is a face that leads up to a step
}

// reach is the ground that a stride may take.
type reach struct {
	top, bottom float32 // the heights between which it is touched
	ramp        float32 // the height of the feet up to which a walkable face is taken wherever it is touched
	edges       bool    // whether a contact may be steeper than a slope
}

// upward is the least vertical part of the normal of a face that can be stood on at all.
const upward = 0.02

// support returns the highest support within reach under x, and marks the triangles that it is above.
func (m *mover) support(x geom.Vec3, r *reach, clear *cleared) (best support, ok bool) {
	best.height = vicinity.Miss
	obstacles, motions, index := m.Obstacles(), m.motions.Items(), 0
	for i := range obstacles {
		o, motion := &obstacles[i], &motions[i]
		triangles := m.Triangles(o)
		if index += len(triangles); motion.yielding || motion.exit.normal != (geom.Vec3{}) {
			continue
		}
		shift := motion.move.Scale(m.left)
		at := x.Add(shift)
		offset := m.low + shift.Y // from the height of the feet to that of the ball in the set
		// consider takes a ball that rests on a point, and reports whether the best support is then no lower.
		consider := func(center float32, point, normal, face geom.Vec3, number int32) bool {
			c := support{contact: contact{part: o.Part, triangle: number, pos: point.Sub(shift), normal: normal, move: motion.move}, height: center - offset}
			walkable := normal.Y >= m.minUp
			c.steep = !walkable && face.Y < m.minUp
			switch {
			case c.pos.Y < r.bottom, !walkable && !r.edges, c.steep && c.height < best.height+m.tolerance:
				return false
			case c.pos.Y > r.top && !(walkable && c.height <= r.ramp && normal.Dot(face) > tolerance.SameWay):
				return false
			case c.steep && !m.leadsToStep(&c.contact, r.top):
				return false
			}
			best, ok = c, true
			return true
		}
		if o.Radius > 0 {
			if center, p := vicinity.DropOnSegment(o.From, o.Run, at.X, at.Z, m.radius+o.Radius); center-offset > best.height && center > vicinity.Miss {
				normal := geom.Vec3{X: at.X, Y: center, Z: at.Z}.Sub(p).Normalize()
				consider(center, p.AddScaled(normal, o.Radius), normal, normal, 0)
			}
		}
		for k := range triangles {
			t := &triangles[k]
			if t.Normal.Y < upward {
				continue
			}
			center, point := t.PlaneHeight(at.X, at.Z, m.radius), geom.Vec3{}
			// At a step's edge the tread is preferred to the bevel.
			beaten := best.height + offset
			if best.steep {
				beaten -= m.tolerance
			}
			if center > beaten {
				center, point = t.Drop(at.X, at.Z, m.radius, center)
			}
			if center <= beaten || center == vicinity.Miss ||
				consider(center, point, geom.Vec3{X: at.X, Y: center, Z: at.Z}.Sub(point).Scale(1/m.radius), t.Normal, t.Number) {
				clear.add(index - len(triangles) + k)
			}
		}
	}
	return best, ok
}

// leadsToStep reports whether there is walkable ground, no higher than top, just beyond where a steep face would reach that height.
func (m *mover) leadsToStep(c *contact, top float32) bool {
	const beyond = 0.02
	out := level(c.normal)
	from := c.pos.AddScaled(out.Normalize(), -beyond-(top-c.pos.Y)*c.normal.Y/out.Len())
	from.Y = top
	fall := geom.Vec3{Y: c.pos.Y - top - tolerance.StepAllowance}
	first, walkable := float32(1), false
	obstacles, motions := m.Obstacles(), m.motions.Items()
	for i := range obstacles {
		o := &obstacles[i]
		start := o.Pose.Unapply(from.AddScaled(motions[i].move, m.left))
		if hit, ok := m.ShapeOf(&m.Parts.All[o.Part]).Ray(start, o.Pose.Rot.Unrotate(fall), first); ok {
			first, walkable = hit.T, o.Pose.Rot.Rotate(hit.Normal).Y >= m.minUp
		}
	}
	return walkable
}

// hasFooting reports whether the capsule at x has walkable ground under it, apart from a support, and within a step below that.
// Without any, the support is the brink of a drop, and the character does not follow it round.
func (m *mover) hasFooting(x geom.Vec3, edge *support) bool {
	obstacles, motions := m.Obstacles(), m.motions.Items()
	for i := range obstacles {
		shift := motions[i].move.Scale(m.left)
		at, triangles := x.Add(shift), m.Triangles(&obstacles[i])
		for k := range triangles {
			if t := &triangles[k]; t.Normal.Y >= m.minUp {
				center, point := t.Drop(at.X, at.Z, m.radius, t.PlaneHeight(at.X, at.Z, m.radius))
				apart := point.Sub(shift).Sub(edge.pos)
				if center > vicinity.Miss && lanes.Abs(apart.Y) <= m.step && level(apart).Dot(edge.normal) > 0.1*m.radius {
					return true
				}
			}
		}
	}
	return false
}
