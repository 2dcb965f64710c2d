package shape

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Support returns the index of a point that lies farthest along a local direction.
func (c *Core) Support(dir geom.Vec3) int {
	switch {
	case c.Kind == Box:
		x, y, z := ^math.Float32bits(dir.X), ^math.Float32bits(dir.Y), ^math.Float32bits(dir.Z)
		return int(x>>31 | y>>31<<1 | z>>31<<2)
	case c.Kind == Hull && lanes.Asm:
		return min(int(supportAsm(&c.Wide[0], len(c.Wide), dir)), len(c.Points)-1) // a NaN may pick the padding
	}
	return c.supportScalar(dir)
}

// supportScalar returns the first of the points that lie farthest along dir.
func (c *Core) supportScalar(dir geom.Vec3) int {
	index, far := 0, c.Points[0].Dot(dir)
	for i, p := range c.Points[1:] {
		if d := p.Dot(dir); d > far {
			index, far = i+1, d
		}
	}
	return index
}

// pack lays points out for the support kernel.
func pack(points []geom.Vec3) []lanes.Vec3 {
	blocks := make([]lanes.Vec3, (len(points)+lanes.Width-1)/lanes.Width)
	for i := range len(blocks) * lanes.Width {
		p := points[0]
		if i < len(points) {
			p = points[i]
		}
		blocks[i/lanes.Width].Set(i%lanes.Width, p)
	}
	return blocks
}

// BoundsAt returns the tight bounds of the shape at a pose.
func (c *Convex) BoundsAt(x *geom.Transform) geom.Bounds {
	if c.Kind <= Capsule {
		a := x.Apply(c.Points[0])
		b := a
		if c.Kind == Capsule {
			b = x.Apply(c.Points[1])
		}
		r := geom.Vec3{X: c.Radius, Y: c.Radius, Z: c.Radius}
		return geom.Bounds{Min: a.Min(b).Sub(r), Max: a.Max(b).Add(r)}
	}
	var axes Basis // the world's, in the shape's coordinates
	axes.Set(x.Rot.Conj())
	if c.Kind == Box {
		r := geom.Vec3{X: axes.X.Abs().Dot(c.Half), Y: axes.Y.Abs().Dot(c.Half), Z: axes.Z.Abs().Dot(c.Half)}
		return geom.Bounds{Min: x.Pos.Sub(r), Max: x.Pos.Add(r)}
	}
	b := c.extent(&axes)
	return geom.Bounds{Min: b.Min.Add(x.Pos), Max: b.Max.Add(x.Pos)}
}

// extent returns the range of a hull's points along three axes. Adding zero
// settles the sign of a zero, which depends on the order of comparison.
func (c *Core) extent(axes *Basis) (b geom.Bounds) {
	if lanes.Asm {
		extentAsm(&c.Wide[0], len(c.Wide), axes, &b)
		return b
	}
	b.Min = axes.Unrotate(c.Points[0])
	b.Max = b.Min
	for _, p := range c.Points[1:] {
		p = axes.Unrotate(p)
		b.Min, b.Max = b.Min.Min(p), b.Max.Max(p)
	}
	return geom.Bounds{Min: b.Min.Add(geom.Vec3{}), Max: b.Max.Add(geom.Vec3{})}
}

// laneNumbers counts the lanes for the support kernel, and ends with their number.
var laneNumbers = [lanes.Width + 1]float32{0, 1, 2, 3, 4, 5, 6, 7, lanes.Width}
