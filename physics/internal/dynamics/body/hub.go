package body

import "github.com/slate/slate/geom"

// Share makes each of copies the same as a body's motion.
func Share(m *Motion, copies []Motion) {
	for i := range copies {
		copies[i] = *m
	}
}

// Merge adds to a body's velocity all that its copies gained since Share. The first has not changed.
func Merge(m *Motion, copies []Motion) {
	var lin, ang geom.Vec3
	was := copies[0].Vel
	for i := 1; i < len(copies); i++ {
		v := &copies[i].Vel
		lin, ang = lin.Add(v.Lin.Sub(was.Lin)), ang.Add(v.Ang.Sub(was.Ang))
	}
	m.Vel.Lin, m.Vel.Ang = m.Vel.Lin.Add(lin), m.Vel.Ang.Add(ang)
}
