// Package geom is the scalar math of Slate: vectors, rotations, transforms and
// bounds in 32-bit floats.
//
// Every function gives the same bits on every machine. Each product is rounded
// before it is added, so that the compiler cannot fuse the two, and the
// transcendental functions are computed here, not by package math.
package geom

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float32 }

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns −a.
func (a Vec3) Neg() Vec3 { return Vec3{-a.X, -a.Y, -a.Z} }

// Scale returns a·s.
func (a Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(a.X * s), float32(a.Y * s), float32(a.Z * s)}
}

// Mul returns the product of a and b, component by component.
func (a Vec3) Mul(b Vec3) Vec3 {
	return Vec3{float32(a.X * b.X), float32(a.Y * b.Y), float32(a.Z * b.Z)}
}

// AddScaled returns a + b·s.
func (a Vec3) AddScaled(b Vec3, s float32) Vec3 {
	return Vec3{a.X + float32(b.X*s), a.Y + float32(b.Y*s), a.Z + float32(b.Z*s)}
}

// Lerp returns a + (b − a)·t.
func (a Vec3) Lerp(b Vec3, t float32) Vec3 {
	return Vec3{a.X + float32((b.X-a.X)*t), a.Y + float32((b.Y-a.Y)*t), a.Z + float32((b.Z-a.Z)*t)}
}

// Dot returns a·b.
func (a Vec3) Dot(b Vec3) float32 {
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z)
}

// Cross returns a×b.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float32(a.Y*b.Z) - float32(a.Z*b.Y),
		float32(a.Z*b.X) - float32(a.X*b.Z),
		float32(a.X*b.Y) - float32(a.Y*b.X),
	}
}

// LenSq returns the squared length of a.
func (a Vec3) LenSq() float32 { return a.Dot(a) }

// Len returns the length of a.
func (a Vec3) Len() float32 { return Sqrt(a.Dot(a)) }

// Normalize returns a at unit length, or the zero vector if a is no longer than 1e-15.
func (a Vec3) Normalize() Vec3 {
	if n := a.Dot(a); n > minLenSq {
		return a.Scale(1 / Sqrt(n))
	}
	return Vec3{}
}

// Perp returns a unit vector perpendicular to the unit vector a.
func (a Vec3) Perp() Vec3 {
	if float32(a.X*a.X) > 0.5 {
		return Vec3{a.Y, -a.X, 0}.Normalize()
	}
	return Vec3{0, a.Z, -a.Y}.Normalize()
}

// Min returns the smaller of each component: a's if it is less than b's, otherwise b's.
func (a Vec3) Min(b Vec3) Vec3 {
	if a.X < b.X {
		b.X = a.X
	}
	if a.Y < b.Y {
		b.Y = a.Y
	}
	if a.Z < b.Z {
		b.Z = a.Z
	}
	return b
}

// Max returns the larger of each component: a's if it is greater than b's, otherwise b's.
func (a Vec3) Max(b Vec3) Vec3 {
	if a.X > b.X {
		b.X = a.X
	}
	if a.Y > b.Y {
		b.Y = a.Y
	}
	if a.Z > b.Z {
		b.Z = a.Z
	}
	return b
}

// Abs returns the magnitude of each component.
func (a Vec3) Abs() Vec3 { return Vec3{abs(a.X), abs(a.Y), abs(a.Z)} }

// IsFinite reports whether no component is a NaN or an infinity.
func (a Vec3) IsFinite() bool { return float32(a.X*0)+float32(a.Y*0)+float32(a.Z*0) == 0 }
