package geom

// Affine is a matrix by columns: the images of the three axes and of the origin.
// It can carry scale and shear. Pass it by pointer.
type Affine struct{ X, Y, Z, Pos Vec3 }

// NewAffine returns the matrix that scales, then rotates, then moves to pos.
func NewAffine(pos Vec3, rot Quat, scale Vec3) Affine {
	x, y, z := rot.Axes()
	return Affine{x.Scale(scale.X), y.Scale(scale.Y), z.Scale(scale.Z), pos}
}

// Apply returns the image of the point p.
func (m *Affine) Apply(p Vec3) Vec3 {
	return m.X.Scale(p.X).AddScaled(m.Y, p.Y).AddScaled(m.Z, p.Z).Add(m.Pos)
}

// ApplyDir returns the image of the direction v, which the translation does not move.
func (m *Affine) ApplyDir(v Vec3) Vec3 {
	return m.X.Scale(v.X).AddScaled(m.Y, v.Y).AddScaled(m.Z, v.Z)
}

// Mul returns n followed by m.
func (m *Affine) Mul(n *Affine) Affine {
	return Affine{m.ApplyDir(n.X), m.ApplyDir(n.Y), m.ApplyDir(n.Z), m.Apply(n.Pos)}
}

// Det returns the determinant, which is negative if m mirrors.
func (m *Affine) Det() float32 { return m.X.Dot(m.Y.Cross(m.Z)) }

// minDet is the smallest determinant that Inverse divides by without overflow.
const minDet = 1e-30

// Inverse returns the matrix that undoes m. If m flattens space (the magnitude of its
// determinant is at most 1e-30), it returns the zero matrix and false.
func (m *Affine) Inverse() (Affine, bool) {
	x, y, z := m.Y.Cross(m.Z), m.Z.Cross(m.X), m.X.Cross(m.Y)
	det := m.X.Dot(x)
	if !(abs(det) > minDet) {
		return Affine{}, false
	}
	s := 1 / det
	x, y, z = x.Scale(s), y.Scale(s), z.Scale(s)
	return Affine{
		Vec3{x.X, y.X, z.X}, Vec3{x.Y, y.Y, z.Y}, Vec3{x.Z, y.Z, z.Z},
		Vec3{-x.Dot(m.Pos), -y.Dot(m.Pos), -z.Dot(m.Pos)},
	}, true
}

// Decompose returns the arguments from which NewAffine builds m. Shear is lost, and a
// mirror appears as a negative scale along x.
func (m *Affine) Decompose() (pos Vec3, rot Quat, scale Vec3) {
	scale = Vec3{m.X.Len(), m.Y.Len(), m.Z.Len()}
	x, y, z := m.X.Normalize(), m.Y.Normalize(), m.Z.Normalize()
	if x.Dot(y.Cross(z)) < 0 {
		x, scale.X = x.Neg(), -scale.X
	}
	// An axis scaled to nothing follows from the other two.
	switch (Vec3{}) {
	case x:
		x = y.Cross(z)
	case y:
		y = z.Cross(x)
	case z:
		z = x.Cross(y)
	}
	// Shepperd's method: build on the largest of the four components.
	switch trace := x.X + y.Y + z.Z; {
	case trace >= 0:
		rot = Quat{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + trace}
	case x.X >= y.Y && x.X >= z.Z:
		rot = Quat{1 + x.X - y.Y - z.Z, y.X + x.Y, z.X + x.Z, y.Z - z.Y}
	case y.Y >= z.Z:
		rot = Quat{y.X + x.Y, 1 + y.Y - x.X - z.Z, z.Y + y.Z, z.X - x.Z}
	default:
		rot = Quat{z.X + x.Z, z.Y + y.Z, 1 + z.Z - x.X - y.Y, x.Y - y.X}
	}
	return m.Pos, rot.Normalize(), scale
}
