package geom

// Transform is a rigid placement: a rotation, then a translation.
type Transform struct {
	Pos Vec3
	Rot Quat
}

// Apply takes the point p from t's frame to the outer one.
func (t Transform) Apply(p Vec3) Vec3 { return t.Rot.Rotate(p).Add(t.Pos) }

// Unapply takes the point p from the outer frame to t's.
func (t Transform) Unapply(p Vec3) Vec3 { return t.Rot.Unrotate(p.Sub(t.Pos)) }

// Mul returns u followed by t.
func (t Transform) Mul(u Transform) Transform {
	return Transform{t.Rot.Rotate(u.Pos).Add(t.Pos), t.Rot.Mul(u.Rot)}
}

// Inverse returns the transform that undoes t.
func (t Transform) Inverse() Transform {
	back := t.Rot.Conj()
	return Transform{back.Rotate(t.Pos).Neg(), back}
}

// IsFinite reports whether no component is a NaN or an infinity.
func (t Transform) IsFinite() bool { return t.Pos.IsFinite() && t.Rot.IsFinite() }
