package shape

import "github.com/slate/slate/geom"

// Basis is a rotation as the images of the three axes.
type Basis struct{ X, Y, Z geom.Vec3 }

// Set makes b the rotation of the unit quaternion q.
func (b *Basis) Set(q geom.Quat) {
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float32(q.X*x), float32(q.Y*y), float32(q.Z*z)
	xy, xz, yz := float32(q.X*y), float32(q.X*z), float32(q.Y*z)
	wx, wy, wz := float32(q.W*x), float32(q.W*y), float32(q.W*z)
	b.X = geom.Vec3{X: 1 - (yy + zz), Y: xy + wz, Z: xz - wy}
	b.Y = geom.Vec3{X: xy - wz, Y: 1 - (xx + zz), Z: yz + wx}
	b.Z = geom.Vec3{X: xz + wy, Y: yz - wx, Z: 1 - (xx + yy)}
}

// Rotate returns v turned by b.
func (b *Basis) Rotate(v geom.Vec3) geom.Vec3 {
	return b.X.Scale(v.X).Add(b.Y.Scale(v.Y)).Add(b.Z.Scale(v.Z))
}

// Unrotate returns v turned back by b.
func (b *Basis) Unrotate(v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: b.X.Dot(v), Y: b.Y.Dot(v), Z: b.Z.Dot(v)}
}

// Swing returns how far, along each axis and to first order, a turn can take a point of the box from −half to half.
func Swing(turn, half geom.Vec3) geom.Vec3 {
	t := turn.Abs()
	return geom.Vec3{X: float32(t.Y*half.Z) + float32(t.Z*half.Y), Y: float32(t.Z*half.X) + float32(t.X*half.Z), Z: float32(t.X*half.Y) + float32(t.Y*half.X)}
}
