package shape

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Under returns the volume and the centroid of the part of a shape where up·p ≤ level, for a unit vector up.
// It is exact for a sphere, a box and a hull, and within about 2% of the whole volume for the others.
func (c *Convex) Under(up geom.Vec3, level float32) (volume float32, centroid geom.Vec3) {
	depth := level - (c.Farthest(up.Neg()).Dot(up) - c.Radius)
	switch {
	case depth <= 0:
		return 0, c.Centroid
	case c.Farthest(up).Dot(up)+c.Radius <= level:
		return c.Volume, c.Centroid
	case c.Kind == Sphere:
		// A cap of height h has the volume πh²(3r − h)/3, and its centroid 3(2r − h)²/(4(3r − h)) from the centre.
		rest := float32(2*c.Radius) - depth
		return float32(math.Pi / 3 * depth * depth * (rest + c.Radius)), up.Scale(-0.75 * rest * rest / (rest + c.Radius))
	}
	cut := clipper{up: up, apex: c.Centroid.AddScaled(up, level-c.Centroid.Dot(up))}
	if len(c.Faces) == 0 {
		c.coarseFacets(&cut)
	}
	for f := range c.Faces {
		loop := c.Loop(f)
		for k := 2; k < len(loop); k++ {
			cut.add(c.Points[loop[0]], c.Points[loop[k-1]], c.Points[loop[k]])
		}
	}
	if !(cut.under > 0 && cut.whole > 0) {
		return 0, c.Centroid
	}
	return c.Volume * lanes.Min(cut.under/cut.whole, 1), cut.apex.AddScaled(cut.moment, 0.25/cut.under)
}

// clipper sums the tetrahedra between a point of a plane and the parts of some triangles that are under it. Its volumes are six times too large.
type clipper struct {
	up, apex, moment geom.Vec3
	under, whole     float32
}

func (s *clipper) add(a, b, c geom.Vec3) {
	corners := [3]geom.Vec3{a.Sub(s.apex), b.Sub(s.apex), c.Sub(s.apex)}
	s.whole += corners[0].Dot(corners[1].Cross(corners[2]))
	var room [4]geom.Vec3
	kept, from := room[:0], corners[2]
	for _, to := range corners {
		was, now := from.Dot(s.up), to.Dot(s.up)
		if (was < 0) != (now < 0) {
			kept = append(kept, from.Lerp(to, was/(was-now)))
		}
		if from = to; now < 0 {
			kept = append(kept, to)
		}
	}
	for k := 2; k < len(kept); k++ {
		volume := kept[0].Dot(kept[k-1].Cross(kept[k]))
		s.under, s.moment = s.under+volume, s.moment.AddScaled(kept[0].Add(kept[k-1]).Add(kept[k]), volume)
	}
}

// coarseFacets gives a clipper the polyhedron of a round shape's farthest points along some directions. It is
// symmetric about the plane of the shape's axis and up, so that it feels no torque about the axis.
func (c *Convex) coarseFacets(cut *clipper) {
	const sin30, cos30 = 0.5, 0.8660254
	from, to := c.Axis()
	axis := geom.Vec3{Y: 1}
	if from != to {
		axis = to.Sub(from).Normalize()
	}
	x := cut.up.AddScaled(axis, -cut.up.Dot(axis))
	if x.LenSq() < 1e-8 {
		x = axis.Perp()
	}
	x = x.Normalize()
	latitudes := [...][2]float32{{-1, 0}, {-cos30, sin30}, {-sin30, cos30}, {-1e-3, 1}, {1e-3, 1}, {sin30, cos30}, {cos30, sin30}, {1, 0}}
	var last, next [len(latitudes)]geom.Vec3
	for sector := range 13 {
		for i, l := range latitudes {
			dir := axis.Scale(l[0]).AddScaled(x, l[1])
			if next[i] = c.Farthest(dir).AddScaled(dir, c.Radius); i > 0 && sector > 0 {
				cut.add(last[i-1], next[i-1], next[i])
				cut.add(last[i-1], next[i], last[i])
			}
		}
		last, x = next, x.Scale(cos30).AddScaled(axis.Cross(x), sin30)
	}
}

// Shadow returns the area of a shape as seen along a unit vector. For a tapered one it is an estimate.
func (c *Convex) Shadow(along geom.Vec3) (area float32) {
	if len(c.Faces) == 0 {
		from, to := c.Axis()
		run, lower, upper := to.Sub(from), c.Radius, c.Radius
		slant := float32(1)
		if p := c.Profile; p != nil {
			if lower, upper = p.Disc[0]+p.Ball[0], p.Disc[1]+p.Ball[1]; !p.IsRound() {
				slant = lanes.Abs(along.Y)
			}
		}
		// A band between the ends, and half of each; or the wider end, if that is more.
		ends := float32(math.Pi / 2 * slant * (float32(lower*lower) + float32(upper*upper)))
		return lanes.Max(float32(run.Cross(along).Len()*(lower+upper))+ends, math.Pi*slant*c.Girth()*c.Girth())
	}
	for f := range c.Faces {
		loop := c.Loop(f)
		for k, a := 2, c.Points[loop[0]]; k < len(loop); k++ {
			area += lanes.Abs(c.Points[loop[k-1]].Sub(a).Cross(c.Points[loop[k]].Sub(a)).Dot(along))
		}
	}
	return area / 4
}
