package shape

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/double"
)

// measure fills in a hull's mass properties and bounding volumes, given the centre of its ball.
func (c *Convex) measure(center geom.Vec3) {
	// Sum the tetrahedra between the first point and the triangles of each face.
	origin := double.From(c.Points[0])
	var volume float64
	var first double.Vec
	var second symmetric
	for f := range c.Faces {
		loop := c.Loop(f)
		p := double.From(c.Points[loop[0]]).Sub(origin)
		for k := 2; k < len(loop); k++ {
			q, r := double.From(c.Points[loop[k-1]]).Sub(origin), double.From(c.Points[loop[k]]).Sub(origin)
			v, sum := p.Dot(q.Cross(r))/6, p.Add(q).Add(r)
			volume += v
			first = first.Add(sum.Scale(v * 0.25))
			for _, corner := range [4]double.Vec{p, q, r, sum} {
				second.addOuter(corner, v/20)
			}
		}
	}
	centroid := first.Scale(1 / volume)
	second.addOuter(centroid, -volume)
	tensor := symmetric{second[1] + second[2], second[0] + second[2], second[0] + second[1], -second[3], -second[4], -second[5]}
	c.Volume, c.Inertia, c.Centroid = float32(volume), tensor.narrow(), origin.Add(centroid).Narrow()

	c.Bounds = boundsOf(c.Points)
	c.Center = center
	c.Outer = c.Reach(c.Center)
	c.Inner = c.Outer
	for _, f := range c.Faces {
		c.Inner = min(c.Inner, f.Offset-f.Normal.Dot(c.Centroid))
	}
}

// enclosingCenter nears the centre of the smallest ball that holds points, by
// ever shorter steps towards the farthest (Bădoiu and Clarkson, 2003).
func enclosingCenter(points []geom.Vec3) geom.Vec3 {
	center := double.From(points[0])
	for step := 2; step < 200; step++ {
		var far double.Vec
		for _, p := range points {
			if d := double.From(p).Sub(center); d.Dot(d) > far.Dot(far) {
				far = d
			}
		}
		center = center.Add(far.Scale(1 / float64(step)))
	}
	return center.Narrow()
}

// symmetric is a symmetric matrix: xx yy zz xy xz yz.
type symmetric [6]float64

// addOuter adds weight·v·vᵀ.
func (m *symmetric) addOuter(v double.Vec, weight float64) {
	for i, p := range [6]float64{v.X * v.X, v.Y * v.Y, v.Z * v.Z, v.X * v.Y, v.X * v.Z, v.Y * v.Z} {
		m[i] += float64(p * weight)
	}
}

func (m *symmetric) narrow() (out [6]float32) {
	for i, v := range m {
		out[i] = float32(v)
	}
	return out
}
