package sweep

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// Ray returns where the point from + t·move, for t from 0 to limit, enters a
// shape, all in the shape's coordinates. A ray that starts inside does not hit;
// one that starts on the surface hits if it heads in.
func Ray(c *shape.Convex, from, move geom.Vec3, limit float32) (Hit, bool) {
	// Double precision keeps a small, distant shape from vanishing in rounding.
	origin, dir := double.From(from), double.From(move)
	var t float64
	var normal geom.Vec3
	var ok bool
	switch c.Kind {
	case shape.Sphere, shape.Capsule:
		t, normal, ok = rayRound(c, origin, dir)
	case shape.Revolved:
		t, normal, ok = rayRevolved(c, origin, dir)
	default:
		t, normal, ok = rayFaces(c.Faces, origin, dir)
	}
	if !ok || !(t >= 0 && float32(t) <= limit) {
		return Hit{}, false
	}
	return Hit{T: float32(math.Abs(t)), Pos: origin.Add(dir.Scale(t)).Narrow(), Normal: normal}, true
}

// rayFaces returns where a line enters the space behind all the faces.
func rayFaces(faces []shape.Face, origin, dir double.Vec) (enter float64, normal geom.Vec3, ok bool) {
	enter, leave := -1.0, math.MaxFloat64
	for i := range faces {
		f := &faces[i]
		n := double.From(f.Normal)
		height, rate := n.Dot(origin)-float64(f.Offset), n.Dot(dir)
		switch {
		case rate < 0:
			if height > -enter*rate {
				enter, normal = -height/rate, f.Normal
			}
		case height > 0:
			return 0, normal, false
		case rate > 0 && -height < leave*rate:
			leave = -height / rate
		}
		if enter > leave {
			return 0, normal, false
		}
	}
	return enter, normal, true
}

// rayRound returns where a line enters a sphere or capsule.
func rayRound(c *shape.Convex, origin, dir double.Vec) (t float64, normal geom.Vec3, ok bool) {
	radius := float64(c.Radius)
	p := origin.Sub(double.From(c.Points[0]))
	axis := double.From(c.Points[len(c.Points)-1]).Sub(double.From(c.Points[0]))
	if length := axis.Dot(axis); length > 0 {
		// Seen along its axis, the endless tube is a ball.
		at, rate := p.Dot(axis)/length, dir.Dot(axis)/length
		side, across := p.Sub(axis.Scale(at)), dir.Sub(axis.Scale(rate))
		if across.Dot(across) <= 1e-20*dir.Dot(dir) {
			// Along the axis, it meets the end that it comes from.
			if at = 0; rate < 0 {
				at = 1
			}
		} else {
			if t, normal, ok = rayBall(side, across, radius); !ok {
				return 0, normal, false
			}
			at += float64(rate * t)
		}
		if ok && at >= 0 && at <= 1 {
			return t, normal, true
		}
		if at > 0.5 {
			p = p.Sub(axis)
		}
	}
	return rayBall(p, dir, radius)
}

// rayBall returns where a line enters a ball about the origin.
func rayBall(p, dir double.Vec, radius float64) (t float64, normal geom.Vec3, ok bool) {
	speed := dir.Dot(dir)
	if speed == 0 {
		return 0, normal, false
	}
	nearest := -p.Dot(dir) / speed
	miss := p.Add(dir.Scale(nearest))
	depth := float64(radius*radius) - miss.Dot(miss)
	if depth < 0 {
		return 0, normal, false
	}
	back := math.Sqrt(depth / speed)
	t = nearest - back
	if t < 0 && nearest > 0 && p.Dot(p) >= radius*radius {
		t = 0 // on the surface, but for rounding
	}
	return t, miss.Sub(dir.Scale(back)).Scale(1 / radius).Narrow(), true
}

// rayRevolved returns where a line enters a solid of revolution, by Newton's method: their distance is convex along the line.
func rayRevolved(c *shape.Convex, origin, dir double.Vec) (t float64, normal geom.Vec3, ok bool) {
	const steps = 48
	near := float64(2e-7 * c.Outer)
	for step := range steps {
		out, distance := c.Profile.Distance(origin.Add(dir.Scale(t)))
		closing := -out.Dot(dir)
		if closing <= 0 || step == 0 && distance < -near {
			break
		}
		if distance <= near {
			return t, out.Narrow(), true
		}
		t += distance / closing
	}
	return 0, normal, false
}
