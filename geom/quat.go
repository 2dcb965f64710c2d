package geom

// Quat is a rotation, as a unit quaternion. The zero Quat counts as Identity in all but Dot.
type Quat struct{ X, Y, Z, W float32 }

// Identity returns the rotation that changes nothing.
func Identity() Quat { return Quat{W: 1} }

// w returns W, or that of Identity for the zero Quat.
func (a Quat) w() float32 {
	if a.W == 0 && a == (Quat{}) {
		return 1
	}
	return a.W
}

// AxisAngle returns the rotation by angle radians about axis, which need not have unit length.
func AxisAngle(axis Vec3, angle float32) Quat {
	sin, cos := SinCos(float32(angle * 0.5))
	v := axis.Normalize().Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}.Normalize()
}

// opposed is the value of 1 + cos θ under which two directions count as opposite:
// below it, their cross product is mostly rounding error.
const opposed = 1e-6

// Arc returns the shortest rotation that takes the direction of from to that of to.
// For opposite directions it is a half turn about from's Perp, and if either is zero, Identity.
func Arc(from, to Vec3) Quat {
	a, b := from.Normalize(), to.Normalize()
	axis, w := a.Cross(b), 1+a.Dot(b)
	if w < opposed {
		axis, w = a.Perp(), 0
	}
	return Quat{axis.X, axis.Y, axis.Z, w}.Normalize()
}

// Mul returns the rotation b followed by a.
func (a Quat) Mul(b Quat) Quat {
	a.W, b.W = a.w(), b.w()
	return Quat{
		float32(a.W*b.X) + float32(a.X*b.W) + float32(a.Y*b.Z) - float32(a.Z*b.Y),
		float32(a.W*b.Y) + float32(a.Y*b.W) + float32(a.Z*b.X) - float32(a.X*b.Z),
		float32(a.W*b.Z) + float32(a.Z*b.W) + float32(a.X*b.Y) - float32(a.Y*b.X),
		float32(a.W*b.W) - float32(a.X*b.X) - float32(a.Y*b.Y) - float32(a.Z*b.Z),
	}
}

// Conj returns the conjugate of a, which is the opposite rotation.
func (a Quat) Conj() Quat { return Quat{-a.X, -a.Y, -a.Z, a.W} }

// Dot returns the four-dimensional dot product.
func (a Quat) Dot(b Quat) float32 {
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z) + float32(a.W*b.W)
}

// Rotate returns v turned by a.
func (a Quat) Rotate(v Vec3) Vec3 {
	u := Vec3{a.X, a.Y, a.Z}
	t := u.Cross(v)
	t = t.Add(t)
	return v.AddScaled(t, a.W).Add(u.Cross(t))
}

// Unrotate returns v turned back by a.
func (a Quat) Unrotate(v Vec3) Vec3 {
	u := Vec3{a.X, a.Y, a.Z}
	t := v.Cross(u)
	t = t.Add(t)
	return v.AddScaled(t, a.W).Add(t.Cross(u))
}

// Normalize returns a at unit length, or Identity if a is no longer than 1e-15.
func (a Quat) Normalize() Quat {
	if n := a.Dot(a); n > minLenSq {
		s := 1 / Sqrt(n)
		return Quat{float32(a.X * s), float32(a.Y * s), float32(a.Z * s), float32(a.W * s)}
	}
	return Quat{W: 1}
}

// Nlerp returns the normalised blend from a (t = 0) to b (t = 1), the short way round.
func (a Quat) Nlerp(b Quat, t float32) Quat {
	a.W, b.W = a.w(), b.w()
	if a.Dot(b) < 0 {
		b = Quat{-b.X, -b.Y, -b.Z, -b.W}
	}
	return Quat{
		a.X + float32((b.X-a.X)*t),
		a.Y + float32((b.Y-a.Y)*t),
		a.Z + float32((b.Z-a.Z)*t),
		a.W + float32((b.W-a.W)*t),
	}.Normalize()
}

// Integrate returns a after turning for dt seconds at the angular velocity w, given in
// world axes. It is of first order, and meant for turns well under a radian.
func (a Quat) Integrate(w Vec3, dt float32) Quat {
	half := w.Scale(dt * 0.5)
	return Quat{half.X, half.Y, half.Z, 1}.Mul(a).Normalize()
}

// Axes returns the images of the x, y and z axes: the columns of a's matrix.
func (a Quat) Axes() (x, y, z Vec3) {
	x2, y2, z2 := a.X+a.X, a.Y+a.Y, a.Z+a.Z
	xx, yy, zz := float32(a.X*x2), float32(a.Y*y2), float32(a.Z*z2)
	xy, xz, yz := float32(a.X*y2), float32(a.X*z2), float32(a.Y*z2)
	wx, wy, wz := float32(a.W*x2), float32(a.W*y2), float32(a.W*z2)
	return Vec3{1 - (yy + zz), xy + wz, xz - wy},
		Vec3{xy - wz, 1 - (xx + zz), yz + wx},
		Vec3{xz + wy, yz - wx, 1 - (xx + yy)}
}

// IsFinite reports whether no component is a NaN or an infinity.
func (a Quat) IsFinite() bool {
	return float32(a.X*0)+float32(a.Y*0)+float32(a.Z*0)+float32(a.W*0) == 0
}
