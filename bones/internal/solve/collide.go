package solve

import (
	"math"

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
	c.eachShape(c.shapes, c.lane, func(s []Shape, kind ShapeKind) { c.collide(l, bone, s, kind) })
}

func (c *chain) collide(l *segment, bone *Bone, s []Shape, kind ShapeKind) {
	if tip, hit := c.pushTip(l, s, kind); hit {
		c.moveTip(l, bone, tip)
	}
	if c.WholeBone && kind <= Capsule {
		if tip, hit := pushBone(l, &s[0]); hit {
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

// taperedOffset takes a sphere's offset from the start of a tapered capsule. It returns its offset from the centre of the
// capsule's sphere that it is deepest in, and the distance that it must keep from there.
func taperedOffset(s []Shape, v geom.Vec3, radius float32) (geom.Vec3, float32) {
	edge, change := s[0].Edge, s[1].Radius-s[0].Radius
	lenSq, along := edge.Dot(edge), v.Dot(edge)
	across := lanes.Max(float32(v.Dot(v)*lenSq)-float32(along*along), minLenSq) / lanes.Max(lenSq-float32(change*change), minLenSq)
	t := clamp01((along + float32(change*geom.Sqrt(across))) * s[0].InvSq)
	return v.Sub(edge.Scale(t)), float32(change*t) + s[0].Radius + radius
}

// boxOffset takes a sphere's offset from the centre of a box. It returns its offset from the nearest point of the box, and
// the distance that it must keep from there. From within, that point is a metre under the sphere's centre, as seen from
// the nearest face.
func boxOffset(s []Shape, v geom.Vec3, radius float32) (geom.Vec3, float32) {
	var normal geom.Vec3
	gap := float32(-math.MaxFloat32)
	for k := range MaxRecords {
		edge, inverse := s[k].Edge, geom.Sqrt(s[k].InvSq)
		along := v.Dot(edge)
		if toFace := float32((lanes.Abs(along) - edge.Dot(edge)) * inverse); toFace > gap {
			gap, normal = toFace, edge.Scale(withSign(inverse, along))
		}
		v = v.Sub(edge.Scale(lanes.Min(lanes.Max(along*s[k].InvSq, -1), 1)))
	}
	if gap < 0 {
		return normal, radius + s[0].Radius - gap + 1
	}
	return v, radius + s[0].Radius
}

func clamp01(t float32) float32 { return lanes.Min(lanes.Max(t, 0), 1) }

// pushTip returns the nearest place for the tip that the shape allows, if it is not in such a place.
func (c *chain) pushTip(l *segment, records []Shape, kind ShapeKind) (geom.Vec3, bool) {
	s := &records[0]
	if kind == Plane {
		normal, depth := s.Edge.Scale(geom.Sqrt(s.InvSq)), s.Radius
		if c.kind == Spring {
			depth += l.radius
		}
		depth -= l.tip.Sub(s.Start).Dot(normal)
		return l.tip.AddScaled(normal, depth), depth > 0
	}
	var d geom.Vec3
	var distance float32
	switch kind {
	case Tapered:
		d, distance = taperedOffset(records, l.tip.Sub(s.Start), l.radius)
	case Box:
		d, distance = boxOffset(records, l.tip.Sub(s.Start), l.radius)
	default:
		d, distance = s.offsetFromCore(l.tip), s.Radius+l.radius
	}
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
	if across := lenSq - float32(along*along*s.InvSq); across > lenSq*minSinSq {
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
