package shape

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Support returns the index of a point that lies farthest along a local direction.
func (c *Core) Support(dir geom.Vec3) int {
	switch c.Kind {
	case Box:
		x, y, z := ^math.Float32bits(dir.X), ^math.Float32bits(dir.Y), ^math.Float32bits(dir.Z)
		return int(x>>31 | y>>31<<1 | z>>31<<2)
	case Hull:
		return farthest(c.Wide, len(c.Points), dir)
	}
	index, far := 0, c.Points[0].Dot(dir)
	for i, p := range c.Points[1:] {
		if d := p.Dot(dir); d > far {
			index, far = i+1, d
		}
	}
	return index
}

// Farthest returns a point of the core that lies farthest along a local direction. Unlike Support, it serves every kind.
func (c *Core) Farthest(dir geom.Vec3) geom.Vec3 {
	if c.Kind == Revolved {
		return c.Profile.farthest(dir)
	}
	return c.Points[c.Support(dir)]
}

// farthest returns the first of n packed vectors that lie farthest along dir.
func farthest(blocks []lanes.Vec3, n int, dir geom.Vec3) int {
	if lanes.Asm {
		return min(int(farthestAsm(&blocks[0], (n+lanes.Width-1)/lanes.Width, dir)), n-1) // a NaN may pick the padding
	}
	index, far := 0, blocks[0].At(0).Dot(dir)
	for i := uint(1); i < uint(n); i++ {
		if d := blocks[i/lanes.Width].At(int(i % lanes.Width)).Dot(dir); d > far {
			index, far = int(i), d
		}
	}
	return index
}

// Support is one of many searches for the vector that lies farthest along a direction.
type Support struct {
	Dir   geom.Vec3
	_     float32
	Found geom.Vec3
	Index int32

	blocks []lanes.Vec3
	last   int32
	//lint:ignore U1000 the assembly uses it
	offset int32 // of Found in blocks
}

// AmongPoints makes s search a shape's points.
func (s *Support) AmongPoints(c *Core) { s.blocks, s.last = c.Wide, int32(len(c.Points)-1) }

// AmongFaces makes s search the normals of the faces at a vertex; see FanFace.
func (s *Support) AmongFaces(c *Convex, vertex int) {
	fan := c.fans[vertex]
	s.blocks, s.last = c.fanNormals[fan.block:][:(fan.count+lanes.Width-1)/lanes.Width], int32(fan.count)-1
}

// SupportAll runs both searches of each pair in a list, which is not empty.
func SupportAll(pairs [][2]Support, list []int32) {
	if lanes.Asm {
		supportAsm(&pairs[0], &list[0], len(list))
		return
	}
	for _, i := range list {
		for side := range pairs[i] {
			s := &pairs[i][side]
			s.Index = int32(farthest(s.blocks, int(s.last)+1, s.Dir))
			s.Found = s.blocks[s.Index/lanes.Width].At(int(s.Index % lanes.Width))
		}
	}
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
	var b geom.Bounds
	if c.Kind == Revolved {
		b = c.Profile.extent(&axes)
	} else {
		b = c.extent(&axes)
	}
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
//
//lint:ignore U1000 the assembly uses it
var laneNumbers = [lanes.Width + 1]float32{0, 1, 2, 3, 4, 5, 6, 7, lanes.Width}
