package solve

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// constrain applies the joint's limit and then each collider in turn.
func (c *chain) constrain(l *segment, bone *Bone) {
	if c.flags&NoStep != 0 {
		return
	}
	if c.flags&Limited != 0 {
		l.limit(&bone.Limit)
	}
	refs := c.ShapeRefs[c.block.FirstShape:][:c.block.Shapes]
	for k := range refs {
		c.collide(l, bone, &c.Shapes[refs[k].Shape[c.lane]/ShapeUnits], refs[k].Kind)
	}
	for k := range c.Scene {
		c.collide(l, bone, new(c.Scene[k].at(0)), c.Scene[k].kind)
	}
}

func (c *chain) collide(l *segment, bone *Bone, s *Shape, kind ShapeKind) {
	if tip, hit := c.pushTip(l, s, kind); hit {
		c.moveTip(l, bone, tip)
	}
	if c.WholeBone && kind <= Capsule {
		if tip, hit := pushBone(l, s); hit {
			c.moveTip(l, bone, tip)
		}
	}
}

func (c *chain) moveTip(l *segment, bone *Bone, tip geom.Vec3) {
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

// offsetFromCore returns the offset of p from the nearest point of the shape's core.
func (s *Shape) offsetFromCore(p geom.Vec3) geom.Vec3 {
	d := p.Sub(s.Start)
	return d.Sub(s.Edge.Scale(clamp01(d.Dot(s.Edge) * s.InvSq)))
}

func clamp01(t float32) float32 { return lanes.Min(lanes.Max(t, 0), 1) }

// pushTip returns the nearest place for the tip that the shape allows, if it is not in such a place.
func (c *chain) pushTip(l *segment, s *Shape, kind ShapeKind) (geom.Vec3, bool) {
	if kind == Plane {
		normal, depth := s.Edge.Scale(geom.Sqrt(s.InvSq)), s.Radius
		if c.kind == Spring {
			depth += l.radius
		}
		depth -= l.tip.Sub(s.Start).Dot(normal)
		return l.tip.AddScaled(normal, depth), depth > 0
	}
	d, distance := s.offsetFromCore(l.tip), s.Radius+l.radius
	hit := d.Dot(d) < distance*distance
	if kind == Inside {
		distance = s.Radius - l.radius
		hit = d.Dot(d) > distance*lanes.Abs(distance)
	}
	if !hit {
		return l.tip, false
	}
	var bias geom.Vec3
	if c.kind == Spring {
		bias = centerBias
	}
	d = d.Add(bias)
	n := d.Dot(d)
	return l.tip.AddScaled(d, distance/geom.Sqrt(n)-1), n > minLenSq
}

// pushBone returns where the tip must go for the length of the bone to clear the shape. A shape that covers the head
// cannot be cleared by turning, and is left to the tip.
func pushBone(l *segment, s *Shape) (geom.Vec3, bool) {
	distance, bone, gap := s.Radius+l.radius, l.tip.Sub(l.head), s.offsetFromCore(l.head)
	n, far := gap.Dot(gap), distance+l.length
	if !(n > distance*distance && n < far*far) {
		return l.tip, false
	}

	// The nearest points of two segments (Ericson, Real-Time Collision Detection, 5.1.9).
	offset, lenSq := l.head.Sub(s.Start), lanes.Max(bone.Dot(bone), minLenSq)
	along, ahead, onEdge := bone.Dot(s.Edge), bone.Dot(offset), offset.Dot(s.Edge)
	var t float32
	if across := lenSq - float32(along*along*s.InvSq); across > lenSq*minOpposition {
		t = clamp01((float32(along*onEdge*s.InvSq) - ahead) / across)
	}
	u := clamp01((onEdge + float32(along*t)) * s.InvSq)
	t = clamp01((float32(along*u) - ahead) / lenSq)

	d := offset.AddScaled(bone, t).Sub(s.Edge.Scale(u)).Add(centerBias)
	if n = d.Dot(d); !(n < distance*distance && n > minLenSq && t < 1) {
		return l.tip, false
	}
	return l.tip.AddScaled(d, (distance/geom.Sqrt(n)-1)/lanes.Max(t, minLever)), true
}
