package kernels

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Overlaps sets dst to whether a and b share a point.
func Overlaps(dst []bool, a, b Bounds) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("Overlaps dst a b", func() { overlapsAsm(&c) }); i < c.n; i++ {
		dst[i] = a.At(i).Overlaps(b.At(i))
	}
}

// CollideSpheres sets dst to the contact between a and b. For one centre, the normal is +y.
func CollideSpheres(dst Contacts, a, b Spheres) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("CollideSpheres dst a b", func() { collideSpheresAsm(&c) }); i < c.n; i++ {
		d := b.Center.At(i).Sub(a.Center.At(i))
		if !dst.separate(i, d, a.Radius[i]+b.Radius[i], minLenSq) {
			dst.Normal.Set(i, geom.Vec3{Y: 1})
		}
	}
}

// CollideSphereCapsules sets dst to the contact between a and b.
// For a centre on the capsule's axis, the normal is at right angles to that axis.
func CollideSphereCapsules(dst Contacts, a Spheres, b Capsules) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("CollideSphereCapsules dst a b", func() { collideSphereCapsulesAsm(&c) }); i < c.n; i++ {
		start := b.A.At(i)
		axis, centre := b.B.At(i).Sub(start), a.Center.At(i).Sub(start)
		d := axis.Scale(closestFraction(centre, axis)).Sub(centre)
		if !dst.separate(i, d, a.Radius[i]+b.Radius[i], noise(axis.LenSq(), onAxis)) {
			dst.Normal.Set(i, perpendicular(axis))
		}
	}
}

// CollideCapsules sets dst to the contact between a and b.
// For axes that meet, the normal is at right angles to both.
func CollideCapsules(dst Contacts, a, b Capsules) {
	c := call{dst: streamsOf(&dst), a: streamsOf(&a), b: streamsOf(&b)}
	for i := c.run("CollideCapsules dst a b", func() { collideCapsulesAsm(&c) }); i < c.n; i++ {
		u, v := a.B.At(i).Sub(a.A.At(i)), b.B.At(i).Sub(b.A.At(i))
		d := closestOffset(u, v, b.A.At(i).Sub(a.A.At(i)))
		if !dst.separate(i, d, a.Radius[i]+b.Radius[i], noise(u.LenSq()+v.LenSq(), onAxis)) {
			dst.Normal.Set(i, commonNormal(u, v))
		}
	}
}

// Squared sizes under which a direction is mostly rounding error. contact.h has their bits.
const (
	minLenSq = 1e-30   // of any vector, as in geom
	onAxis   = 0x1p-33 // of a distance to an axis, as a fraction of the axis: about 1e-5, squared
	parallel = 0x1p-26 // of the sine between two axes: about 1e-4, squared
)

// noise returns the given fraction of a squared size, but at least minLenSq.
func noise(sizeSq, fraction float32) float32 { return float32(sizeSq*fraction) + minLenSq }

// separate writes the contact of two spheres whose centres are d apart and whose radii add up
// to radii. It returns false if d is too short to give a normal, which the caller then writes.
func (c *Contacts) separate(i int, d geom.Vec3, radii, shortSq float32) bool {
	distSq := d.LenSq()
	dist := geom.Sqrt(distSq)
	c.Normal.Set(i, d.Scale(1/dist))
	c.Depth[i] = radii - dist
	return !(distSq <= shortSq)
}

// clamp limits t to the range from 0 to 1. The NaN that a segment of no length gives becomes 0.
func clamp(t float32) float32 { return lanes.Min(lanes.Max(t, 0), 1) }

// closestFraction returns where on the segment from the origin to axis the point nearest to p lies.
func closestFraction(p, axis geom.Vec3) float32 { return clamp(p.Dot(axis) / axis.LenSq()) }

// closestOffset returns the shortest vector from the segment (0, u) to the segment (start, start + v).
// It clamps the nearest point of the two lines to the first segment, then projects to and fro.
func closestOffset(u, v, start geom.Vec3) geom.Vec3 {
	n := u.Cross(v)
	s := clamp(start.Cross(v).Dot(n) / n.LenSq())
	end := start.AddScaled(v, closestFraction(u.Scale(s).Sub(start), v))
	return end.Sub(u.Scale(closestFraction(end, u)))
}

// perpendicular returns a unit vector at right angles to axis.
func perpendicular(axis geom.Vec3) geom.Vec3 {
	if p := axis.Normalize().Perp(); p != (geom.Vec3{}) {
		return p
	}
	return geom.Vec3{Y: 1}
}

// commonNormal returns a unit vector at right angles to both u and v.
func commonNormal(u, v geom.Vec3) geom.Vec3 {
	switch n := u.Cross(v); {
	case n.LenSq() > noise(u.LenSq()*v.LenSq(), parallel):
		return n.Normalize()
	case u.LenSq() > v.LenSq():
		return perpendicular(u)
	}
	return perpendicular(v)
}
