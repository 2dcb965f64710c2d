package solve

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// bias gives a VRM tail at a collider's very centre a way out. It is oblique, so that no plain rig lies along it.
var bias = geom.Vec3{X: 8e-10, Y: 3e-10, Z: 5e-10}

// constrain applies the joint's limit and then each collider in turn.
func (c *chain) constrain(l *link, bone *Bone) {
	if c.flags&Coasting != 0 {
		return
	}
	if c.flags&Limited != 0 {
		l.limit(&bone.Limit)
	}
	obstacles := c.Obstacles[c.block.Obstacle:][:c.block.Obstacles]
	for k := range obstacles {
		c.avoid(l, bone, &c.Shapes[obstacles[k].Shape[c.lane]/ShapeUnits], obstacles[k].Form)
	}
	for k := range c.Scene {
		c.avoid(l, bone, new(c.Scene[k].at(0)), c.Scene[k].form)
	}
}

func (c *chain) avoid(l *link, bone *Bone, s *Shape, form Form) {
	if tip, hit := c.pushTip(l, s, form); hit {
		c.moveTip(l, bone, tip)
	}
	if c.WholeBone && form <= Capsule {
		if tip, hit := pushBone(l, s); hit {
			c.moveTip(l, bone, tip)
		}
	}
}

func (c *chain) moveTip(l *link, bone *Bone, tip geom.Vec3) {
	if l.tip, l.dir = tip, tip.Sub(l.head); c.kind != Spring {
		l.hit = 1
		return
	}
	l.dir, _ = unit(l.dir)
	l.tip = l.head.AddScaled(l.dir, l.length)
	if c.flags&Limited != 0 {
		l.limit(&bone.Limit)
	}
}

// from returns the way to p from the nearest point of the shape's core.
func (s *Shape) from(p geom.Vec3) geom.Vec3 {
	d := p.Sub(s.Start)
	return d.Sub(s.Edge.Scale(clamp01(d.Dot(s.Edge) * s.InvSq)))
}

func clamp01(t float32) float32 { return lanes.Min(lanes.Max(t, 0), 1) }

// pushTip returns the nearest place for the tip that the shape allows, if it is not in such a place.
func (c *chain) pushTip(l *link, s *Shape, form Form) (geom.Vec3, bool) {
	if form == Wall {
		normal, depth := s.Edge.Scale(geom.Sqrt(s.InvSq)), s.Radius
		if c.kind == Spring {
			depth += l.radius
		}
		depth -= l.tip.Sub(s.Start).Dot(normal)
		return l.tip.AddScaled(normal, depth), depth > 0
	}
	d, reach := s.from(l.tip), s.Radius+l.radius
	hit := d.Dot(d) < reach*reach
	if form == Hollow {
		reach = s.Radius - l.radius
		hit = d.Dot(d) > reach*lanes.Abs(reach)
	}
	if !hit {
		return l.tip, false
	}
	var aside geom.Vec3
	if c.kind == Spring {
		aside = bias
	}
	d = d.Add(aside)
	n := d.Dot(d)
	return l.tip.AddScaled(d, reach/geom.Sqrt(n)-1), n > tiny
}

// minLever bounds the leverage of a contact near a bone's head.
const minLever = 0.1

// pushBone returns where the tip must go for the length of the bone to clear the shape. A shape that covers the head
// cannot be cleared by turning, and is left to the tip.
func pushBone(l *link, s *Shape) (geom.Vec3, bool) {
	reach, bone, gap := s.Radius+l.radius, l.tip.Sub(l.head), s.from(l.head)
	n, far := gap.Dot(gap), reach+l.length
	if !(n > reach*reach && n < far*far) {
		return l.tip, false
	}

	// The nearest points of two segments (Ericson, Real-Time Collision Detection, 5.1.9).
	offset, lenSq := l.head.Sub(s.Start), lanes.Max(bone.Dot(bone), tiny)
	along, ahead, onEdge := bone.Dot(s.Edge), bone.Dot(offset), offset.Dot(s.Edge)
	var t float32
	if across := lenSq - float32(along*along*s.InvSq); across > lenSq*opposed {
		t = clamp01((float32(along*onEdge*s.InvSq) - ahead) / across)
	}
	u := clamp01((onEdge + float32(along*t)) * s.InvSq)
	t = clamp01((float32(along*u) - ahead) / lenSq)

	d := offset.AddScaled(bone, t).Sub(s.Edge.Scale(u)).Add(bias)
	if n = d.Dot(d); !(n < reach*reach && n > tiny && t < 1) {
		return l.tip, false
	}
	return l.tip.AddScaled(d, (reach/geom.Sqrt(n)-1)/lanes.Max(t, minLever)), true
}
