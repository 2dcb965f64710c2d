package shape

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
)

// NewSphere returns a sphere about the origin.
func NewSphere(radius float32) *Convex {
	c := NewCapsule(geom.Vec3{}, geom.Vec3{}, radius)
	c.Kind, c.Points = Sphere, c.Points[:1]
	return c
}

// NewCapsule returns the points within radius of the segment from a to b, which
// may coincide.
func NewCapsule(a, b geom.Vec3, radius float32) *Convex {
	c := &Convex{Core: Core{Kind: Capsule, Radius: radius, Points: []geom.Vec3{a, b}}, Inner: radius}
	c.Wide = pack(c.Points)
	axis := double.From(b).Sub(double.From(a))
	r, h := float64(radius), math.Sqrt(axis.Dot(axis))
	c.Centroid = double.From(a).Add(axis.Scale(0.5)).Narrow()
	c.Center, c.Outer = c.Centroid, c.Reach(c.Centroid)+radius
	c.Bounds = c.BoundsAt(&geom.Transform{Rot: geom.Quat{W: 1}})

	// A tube and the two halves of a ball.
	tube, ball := float64(math.Pi*r*r*h), float64(math.Pi*4/3*r*r*r)
	rr, hh, hr := float64(r*r), float64(h*h), float64(h*r)
	along := float64(tube*rr*0.5) + float64(ball*rr*0.4)
	across := float64(tube*(float64(rr*0.25)+hh/12)) + float64(ball*(float64(rr*0.4)+float64(hh*0.25)+float64(hr*0.375)))
	var tensor symmetric
	if h > 0 {
		tensor.addOuter(axis, (along-across)/hh)
	}
	for i := range 3 {
		tensor[i] += across
	}
	c.Volume, c.Inertia = float32(tube+ball), tensor.narrow()
	return c
}

// cube lends its faces and edges to every box.
var cube = assemble(boxCorners(geom.Vec3{X: 1, Y: 1, Z: 1}), []polygon{
	{double.Vec{X: -1, Y: 0, Z: 0}, []uint8{0, 4, 6, 2}}, {double.Vec{X: 1, Y: 0, Z: 0}, []uint8{1, 3, 7, 5}},
	{double.Vec{X: 0, Y: -1, Z: 0}, []uint8{0, 1, 5, 4}}, {double.Vec{X: 0, Y: 1, Z: 0}, []uint8{2, 6, 7, 3}},
	{double.Vec{X: 0, Y: 0, Z: -1}, []uint8{0, 2, 3, 1}}, {double.Vec{X: 0, Y: 0, Z: 1}, []uint8{4, 5, 7, 6}},
})

// NewBox returns a box about the origin with the given half extents.
func NewBox(half geom.Vec3) *Convex {
	c := *cube
	c.Kind, c.Half, c.Points = Box, half, boxCorners(half)
	c.Wide = pack(c.Points)
	c.Faces = append([]Face(nil), cube.Faces...)
	for i := range c.Faces {
		c.Faces[i].Offset = c.Faces[i].Normal.Abs().Dot(half)
	}
	c.Bounds = geom.Bounds{Min: half.Neg(), Max: half}
	c.Inner, c.Outer = min(half.X, half.Y, half.Z), half.Len()

	h := double.From(half)
	volume := 8 * h.X * h.Y * h.Z
	xx, yy, zz := float64(h.X*h.X), float64(h.Y*h.Y), float64(h.Z*h.Z)
	tensor := symmetric{volume * (yy + zz) / 3, volume * (xx + zz) / 3, volume * (xx + yy) / 3}
	c.Volume, c.Inertia = float32(volume), tensor.narrow()
	return &c
}

func boxCorners(half geom.Vec3) []geom.Vec3 {
	sign := [2]float32{-1, 1}
	corners := make([]geom.Vec3, 8)
	for i := range corners {
		corners[i] = half.Mul(geom.Vec3{X: sign[i&1], Y: sign[i>>1&1], Z: sign[i>>2]})
	}
	return corners
}
