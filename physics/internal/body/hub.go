package body

import "github.com/slate/slate/geom"

// Share makes each of copies the same as a body's motion.
func Share(m *Motion, copies []Motion) {
	for i := range copies {
		copies[i] = *m
	}
}

// Merge adds to a body's velocity all that its copies gained since Share.
func Merge(m *Motion, copies []Motion) {
	var lin, ang geom.Vec3
	for i := range copies {
		v := &copies[i].Vel
		lin, ang = lin.Add(v.Lin.Sub(m.Vel.Lin)), ang.Add(v.Ang.Sub(m.Vel.Ang))
	}
	m.Vel.Lin, m.Vel.Ang = m.Vel.Lin.Add(lin), m.Vel.Ang.Add(ang)
}
