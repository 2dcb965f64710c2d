package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// probe bounds a shape, in the mesh's coordinates, by a box of any orientation
// grown by a radius. Spheres, capsules and boxes are their own probes.
type probe struct {
	// gaps is lowered by cull: the shape must move at least the least of these
	// before a triangle that was culled can matter.
	gaps   lanes.Float
	center geom.Vec3
	axes   [3]geom.Vec3 // from the centre to the middles of three faces
	radius float32
	reach  float32 // triangles farther than this are culled
	eye    geom.Vec3
	behind float32 // and so are those that have the eye more than this behind them
}

// cull returns the lanes of a block that may be within the probe's reach.
func cull(b *block, p *probe) uint32 {
	if lanes.Asm {
		return cullAsm(b, p)
	}
	return cullGo(b, p)
}

func cullGo(b *block, p *probe) (mask uint32) {
	for i := range lanes.Width {
		clearance := func(n geom.Vec3, height float32) float32 {
			return height - lanes.Abs(n.Dot(p.axes[0])) - lanes.Abs(n.Dot(p.axes[1])) - lanes.Abs(n.Dot(p.axes[2]))
		}
		var aside float32
		for k := range b.sides {
			n := b.sides[k].normal.At(i)
			aside = lanes.Max(clearance(n, n.Dot(p.center)-b.sides[k].offset[i]), aside)
		}
		n := b.face.normal.At(i)
		over := lanes.Max(clearance(n, lanes.Abs(n.Dot(p.center)-b.face.offset[i])), 0)
		gap := geom.Sqrt(float32(over*over)+float32(aside*aside)) - p.radius
		under := b.face.offset[i] - n.Dot(p.eye)
		if gap <= p.reach && under <= p.behind {
			mask |= 1 << i
		} else {
			p.gaps[i] = lanes.Min(lanes.Max(gap, under), p.gaps[i])
		}
	}
	return mask
}

// ray is the points from + t·move, for t from 0 to limit.
type ray struct {
	from, move geom.Vec3
	limit      float32
	slack      float32 // covers the rounding of a distance to a plane
	wideSlack  float32 // the same times the length of move
}

// pierce returns the lanes of a block that a ray may cross from the front.
func pierce(b *block, r *ray) uint32 {
	if lanes.Asm {
		return pierceAsm(b, r)
	}
	return pierceGo(b, r)
}

func pierceGo(b *block, r *ray) (mask uint32) {
	for i := range lanes.Width {
		n := b.face.normal.At(i)
		height, rise := n.Dot(r.from)-b.face.offset[i], n.Dot(r.move)
		ok := height+r.slack >= 0 && height+float32(rise*r.limit) <= r.slack
		for k := range b.sides {
			// How far outside the crossing is, times −rise so that nothing is divided.
			n := b.sides[k].normal.At(i)
			ok = ok && float32(n.Dot(r.move)*height)-float32((n.Dot(r.from)-b.sides[k].offset[i])*rise) <= r.wideSlack
		}
		if ok {
			mask |= 1 << i
		}
	}
	return mask
}
