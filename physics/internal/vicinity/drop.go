package vicinity

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// A ball is dropped along −y, through the point (x, z), until it rests: the "drop cutter" of machining.

// Miss is the height of a ball that nothing stops.
const Miss = -1e30

// PlaneHeight returns the height of a ball's centre on the plane of a triangle that faces up. It is no lower than on the triangle.
func (t *Triangle) PlaneHeight(x, z, radius float32) float32 {
	a, n := t.Corners[0], t.Normal
	return a.Y + (radius-float32(n.X*(x-a.X))-float32(n.Z*(z-a.Z)))/n.Y
}

// Drop returns the height of a ball's centre on a triangle that faces up, and the point that bears it. plane is PlaneHeight.
func (t *Triangle) Drop(x, z, radius, plane float32) (height float32, point geom.Vec3) {
	point = geom.Vec3{X: x, Y: plane, Z: z}.AddScaled(t.Normal, -radius)
	height, inside, onPlane := float32(Miss), true, point
	a := t.Corners[2]
	for _, b := range &t.Corners {
		if float32((b.Z-a.Z)*(onPlane.X-a.X)) < float32((b.X-a.X)*(onPlane.Z-a.Z)) {
			inside = false
			if h, p := DropOnSegment(a, b.Sub(a), x, z, radius); h > height {
				height, point = h, p
			}
		}
		a = b
	}
	if inside {
		return plane, point
	}
	return height, point
}

// DropOnSegment is Drop for the points from + s·run. The vertical plane of the segment cuts a circle of
// radius ρ from the ball, which touches a line of slope m at ρ·m/√(1 + m²) beside its centre.
func DropOnSegment(from, run geom.Vec3, x, z, radius float32) (height float32, point geom.Vec3) {
	dx, dz, lengthSq := x-from.X, z-from.Z, float32(run.X*run.X)+float32(run.Z*run.Z)
	var s float32
	if lengthSq > 1e-12 {
		aside := float32(dx*run.Z) - float32(dz*run.X)
		cutSq := float32(radius*radius*lengthSq) - float32(aside*aside)
		if cutSq < 0 {
			return Miss, point
		}
		s = (float32(dx*run.X) + float32(dz*run.Z) + float32(run.Y*geom.Sqrt(cutSq/(lengthSq+float32(run.Y*run.Y))))) / lengthSq
	} else if run.Y > 0 {
		s = 1
	}
	point = from.AddScaled(run, lanes.Min(lanes.Max(s, 0), 1))
	dx, dz = x-point.X, z-point.Z
	riseSq := float32(radius*radius) - float32(dx*dx) - float32(dz*dz)
	if riseSq < 0 {
		return Miss, point
	}
	return point.Y + geom.Sqrt(riseSq), point
}
