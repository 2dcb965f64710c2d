package joint

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// bend returns what turns the direction of a swing by the angle θ about c, times θ, less some of n = z×c:
//
//	θ·φ̇ = (θ·cot θ·n + θ·z)·ω
func (r *rows) bend(i int, swing, less float32) geom.Vec3 {
	q, about := r.turn.At(i), r.cone.dir.At(i)
	sinSq := float32(q.X*q.X) + float32(q.Y*q.Y)
	cosSq := 1 - sinSq
	sin := float32(lanes.Max(geom.Sqrt(sinSq), constants.small) * lanes.Max(geom.Sqrt(cosSq), constants.minCos))
	across := float32((cosSq-sinSq)*swing)/(sin+sin) - less
	return vec(-(about.Y * across), about.X*across, swing)
}

// flattenGo follows measure, and makes the cones of a run elliptical. With a and b the greatest swings about x and y,
// and e = a²/b² − 1, the greatest about c is a/√(1 + e·cy²).
func (c *call) flattenGo() {
	for k := range c.rows {
		r := &c.rows[k]
		for i := range lanes.Width {
			if r.flattening[i] == 0 {
				continue
			}
			about, swing := r.cone.dir.At(i), r.maxSwing[i]-r.cone.upper[i]
			skew := float32(about.Y * r.flattening[i])
			squeeze := lanes.Max(float32(skew*about.Y)+1, constants.small)
			r.cone.upper[i] = r.maxSwing[i]/geom.Sqrt(squeeze) - swing
			r.cone.dir.Set(i, about.AddScaled(r.bend(i, swing, 0), skew*about.X/squeeze))
		}
	}
}
