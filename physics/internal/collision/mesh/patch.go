package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/collide"
	"github.com/slate/slate/physics/internal/tolerance"
)

// MaxManifolds is the most manifolds between a mesh and one shape. If there are
// more normals than that, those that are touched first are kept, and of those the deepest.
const MaxManifolds = 6

// contact is a point of the core, and the plane that it must keep its radius from.
type contact struct {
	pos, normal geom.Vec3
	sep         float32
	time        float32 // of its arrival
	atEdge      bool    // a sharp one
}

// rank orders contacts from the most pressing.
func (c *contact) rank() float32 {
	if c.time == 0 {
		return c.sep - tolerance.Touch
	}
	return c.time + float32(1e-3*c.sep)
}

// arrivesAtEdge reports whether the move brings the point to a sharp edge.
func (c *contact) arrivesAtEdge() bool { return c.atEdge && c.time > 0 && c.time != never }

// patch gathers contacts of one material and about one normal.
type patch struct {
	rank, time float32   // of the most pressing contact
	normal     geom.Vec3 // likewise, but of one at a sharp edge only if all are
	triangle   int32
	atEdge     bool
	material   uint8
	count      int32
	points     [16]collide.Point

	arrivesAtEdge bool // some contact does
}

type patches struct {
	count int
	list  [MaxManifolds]patch
}

// add puts a contact with a triangle in the patch that has its normal.
func (s *Collider) add(t *triangle, c contact) {
	if c.sep < -tolerance.Shallow && s.isPassing(&c) {
		return
	}
	if s.long && c.time < s.limit {
		if move := s.motion.At(s.Shape.Center); -move.Dot(c.normal) > tolerance.HeadOn*move.Len() {
			s.limit = lanes.Min(c.time+2*s.Shape.Outer/move.Len(), s.limit)
		}
	}
	rank := c.rank()
	number := t.block.tag[t.lane].number()
	p := s.find(&c, rank, s.mesh.Material(number), s.motion.At(c.pos))
	if p == nil {
		return
	}
	first := p.count == 0
	p.arrivesAtEdge = c.arrivesAtEdge() || p.arrivesAtEdge && !first
	if first || p.atEdge && !c.atEdge || rank < p.rank && p.atEdge == c.atEdge {
		p.normal, p.atEdge, p.triangle = c.normal, c.atEdge, number
	}
	if first || rank < p.rank {
		p.rank, p.time = rank, c.time
	}
	for i := range p.points[:p.count] {
		if q := &p.points[i]; q.Pos.Sub(c.pos).LenSq() < tolerance.SamePoint*tolerance.SamePoint {
			if c.sep < q.Sep {
				q.Pos, q.Sep = c.pos, c.sep
			}
			return
		}
	}
	if int(p.count) == len(p.points) {
		p.count = int32(len(collide.Reduce(p.normal, p.points[:], false, s.Held[:s.Holds]...)))
	}
	p.points[p.count] = collide.Point{Pos: c.pos, Sep: c.sep}
	p.count++
}

// find returns the patch for a contact, or nil if all are taken by more pressing ones. A contact that a move
// brings to a sharp edge shares a patch only with those along whose normal it would arrive at the same place.
func (ps *patches) find(c *contact, rank float32, material uint8, move geom.Vec3) *patch {
	last := &ps.list[0]
	for i := range ps.count {
		p := &ps.list[i]
		if p.normal.Dot(c.normal) > tolerance.SameNormal && p.material == material &&
			!((c.arrivesAtEdge() || p.arrivesAtEdge) && p.misplaces(c, move)) {
			return p
		}
		if p.rank > last.rank {
			last = p
		}
	}
	if ps.count < len(ps.list) {
		last = &ps.list[ps.count]
		ps.count++
	} else if rank >= last.rank {
		return nil
	}
	last.count, last.material = 0, material
	return last
}

// misplaces reports whether a contact or the patch, given the other's normal, would arrive at another place than its own.
func (p *patch) misplaces(c *contact, move geom.Vec3) bool {
	tilt := p.normal.Sub(c.normal)
	return max(lanes.Abs(tilt.Dot(move)), lanes.Abs(tilt.Dot(c.pos.Sub(p.points[0].Pos)))) > tolerance.Flush/2
}

// Lift returns how far over the mesh the points of a manifold lie, whose least separation is given: midway
// in an overlap, and otherwise level with the shape, so that their arms are right when it arrives.
func Lift(nearest float32) float32 { return lanes.Max(nearest, 0.5*nearest) }

// order puts last the patches at sharp edges that are not touched yet. An earlier manifold has the first claim to
// the forces of the last step, which belong to one that touches.
func (ps *patches) order() (order [MaxManifolds]uint8) {
	first, last := 0, ps.count
	for i := range ps.count {
		if p := &ps.list[i]; p.atEdge && p.time > 0 {
			last--
			order[last] = uint8(i)
		} else {
			order[first] = uint8(i)
			first++
		}
	}
	return order
}

// write turns the patches into manifolds, in the coordinates of the poses.
func (s *Collider) write() {
	n, order := 0, s.order()
	for _, i := range order[:s.count] {
		p, m := &s.list[i], &s.manifolds[n]
		if p.time > s.limit && p.time != never {
			continue
		}
		n++
		s.Hit = s.Hit || p.time != never
		m.Normal, m.Triangle, m.AtEdge = s.rot.Rotate(p.normal), p.triangle, p.atEdge
		points := collide.Reduce(p.normal, p.points[:p.count], false, s.Held[:s.Holds]...)
		m.Count = int32(len(points))
		for k, q := range points {
			m.Points[k].Sep = q.Sep
		}
		lift := Lift(m.Nearest())
		for k, q := range points {
			if s.Shape.Profile != nil {
				q.Pos = onMeridian(q.Pos, p.normal)
			}
			m.Points[k].Pos = s.rot.Rotate(q.Pos).AddScaled(m.Normal, lift-q.Sep-s.core).Add(s.Pose.Pos)
		}
	}
	s.found = n
}
