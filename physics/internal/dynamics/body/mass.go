package body

import "github.com/slate/slate/geom"

// AddTurned adds to m the tensor t, given in a frame that rot turns into m's.
func (m *Inertia) AddTurned(t *Inertia, rot geom.Quat) {
	x, y, z := rot.Conj().Axes()
	tx, ty := t.Apply(x), t.Apply(y)
	m.Diag = m.Diag.Add(geom.Vec3{X: tx.Dot(x), Y: ty.Dot(y), Z: t.Apply(z).Dot(z)})
	m.Off = m.Off.Add(geom.Vec3{X: tx.Dot(y), Y: tx.Dot(z), Z: ty.Dot(z)})
}

// AddPoint adds to m the inertia of a mass at r: the parallel-axis theorem.
func (m *Inertia) AddPoint(mass float32, r geom.Vec3) {
	sq := r.Mul(r)
	m.Diag = m.Diag.AddScaled(geom.Vec3{X: sq.Y + sq.Z, Y: sq.X + sq.Z, Z: sq.X + sq.Y}, mass)
	m.Off = m.Off.AddScaled(geom.Vec3{X: r.X * r.Y, Y: r.X * r.Z, Z: r.Y * r.Z}, -mass)
}

// Principal returns the eigenvalues of m and the rotation from their axes, by Jacobi's method.
func (m *Inertia) Principal() (moments geom.Vec3, axes geom.Quat) {
	d, axes := *m, geom.Identity()
	for range 24 {
		// Turn about the axis whose plane has the largest product of inertia.
		axis, off, spread := geom.Vec3{Z: 1}, d.Off.X, d.Diag.X-d.Diag.Y
		if size := d.Off.Abs(); size.Y > size.X && size.Y >= size.Z {
			axis, off, spread = geom.Vec3{Y: 1}, d.Off.Y, d.Diag.Z-d.Diag.X
		} else if size.Z > size.X {
			axis, off, spread = geom.Vec3{X: 1}, d.Off.Z, d.Diag.Y-d.Diag.Z
		}
		if max(off, -off) <= 1e-7*(d.Diag.X+d.Diag.Y+d.Diag.Z) {
			break
		}
		if spread < 0 {
			off, spread = -off, -spread
		}
		axes = axes.Mul(geom.AxisAngle(axis, geom.Atan2(off+off, spread)/2)).Normalize()
		d = Inertia{}
		d.AddTurned(m, axes.Conj())
	}
	return d.Diag, axes
}
