package mesh

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/shape"
)

// probe is a box of any orientation, grown by a radius, around all that a query can meet. It has
// a frame of its own, in which the box is aligned, and brings blocks into that frame.
type probe struct {
	// gaps is lowered by the kernels: no triangle that they have seen is nearer than the least of these.
	gaps lanes.Float

	basis          shape.Basis // the frame's axes, in the mesh's coordinates
	origin         geom.Vec3   // likewise
	center, half   geom.Vec3   // of the box, in the frame
	middle, extent geom.Vec3   // of an aligned box around it, in the mesh's coordinates
	radius         float32
	reach          float32 // triangles farther than this are culled
	horizon        float32 // and so are nodes farther than this
}

// placed is a block in a probe's frame.
type placed struct {
	corner [3]lanes.Vec3
	face   plane
	gap    lanes.Float // a lower bound of each triangle's distance from the probe
	side   [3]plane    // standing on each edge and facing out; set by lowCorners
}

// plane is eight planes, normal·p = offset.
type plane struct {
	normal lanes.Vec3
	offset lanes.Float
}

const far = math.MaxFloat32

var (
	endless  = lanes.Float{far, far, far, far, far, far, far, far}
	unturned = shape.Basis{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}}
)

// enclose sets the box of a probe that has its frame, and widens the radius to cover rounding.
func (p *probe) enclose(center, half geom.Vec3, radius float32) {
	b := &p.basis
	p.center, p.half, p.middle = center, half, b.Rotate(center).Add(p.origin)
	p.extent = b.X.Abs().Scale(half.X).AddScaled(b.Y.Abs(), half.Y).AddScaled(b.Z.Abs(), half.Z)
	p.radius = radius + float32(rounding*(largest(p.middle)+largest(center)+largest(half)))
}

// coreBox returns the centre and half extents of the box around a shape's core.
func coreBox(c *shape.Convex) (center, half geom.Vec3) {
	if c.Kind <= shape.Capsule {
		return c.Centroid, c.Points[0].Sub(c.Centroid).Abs()
	}
	half = c.Bounds.Max.Sub(c.Bounds.Min).Scale(0.5)
	return c.Bounds.Min.Add(half), half
}

// reaches reports whether a block at a gap is to be visited, and lowers the horizon for it.
func (p *probe) reaches(gap float32) bool {
	p.horizon = lanes.Min(lanes.Max(gap, p.reach), p.horizon)
	return gap <= p.reach
}

// nearNodes sets a lower bound of the distance to each of a node's boxes, and returns the lanes within the horizon.
// Along three square axes, whether the mesh's or the frame's, with g the gap between the two boxes' shadows:
//
//	distance ≥ √Σ max(g, 0)² − radius
func nearNodes(n *bvh.Node, p *probe, gaps *lanes.Float) (mask uint32) {
	if lanes.Asm {
		return nearNodesAsm(n, p, gaps)
	}
	return nearNodesGo(n, p, gaps)
}

func nearNodesGo(n *bvh.Node, p *probe, gaps *lanes.Float) (mask uint32) {
	for i := range lanes.Width {
		lo, hi := n.Min.At(i).Scale(0.5), n.Max.At(i).Scale(0.5)
		half, d := hi.Sub(lo), hi.Add(lo).Sub(p.middle)
		aligned := outside(d.Abs().Sub(half).Sub(p.extent))
		shadow := geom.Vec3{X: p.basis.X.Abs().Dot(half), Y: p.basis.Y.Abs().Dot(half), Z: p.basis.Z.Abs().Dot(half)}
		turned := outside(p.basis.Unrotate(d).Abs().Sub(shadow).Sub(p.half))
		if gaps[i] = geom.Sqrt(lanes.Max(turned, aligned)) - p.radius; gaps[i] <= p.horizon {
			mask |= 1 << i
		}
	}
	return mask
}

// outside returns the squared length of the positive part of v.
func outside(v geom.Vec3) float32 {
	return geom.Vec3{X: lanes.Max(v.X, 0), Y: lanes.Max(v.Y, 0), Z: lanes.Max(v.Z, 0)}.LenSq()
}

// place brings a block into the probe's frame, and returns the triangles that may be within its reach. It bounds
// their distances along the frame's axes, as nearNodes does, and along their own normals.
func place(b *block, p *probe, out *placed) (mask uint32) {
	if lanes.Asm {
		return placeAsm(b, p, out)
	}
	return placeGo(b, p, out)
}

func placeGo(b *block, p *probe, out *placed) (mask uint32) {
	for i := range lanes.Width {
		var c [3]geom.Vec3
		for k := range c {
			c[k] = p.basis.Unrotate(b.corner[k].At(i).Sub(p.origin))
			out.corner[k].Set(i, c[k])
		}
		n := p.basis.Unrotate(b.normal.At(i))
		out.face.normal.Set(i, n)
		out.face.offset[i] = n.Dot(c[0])
		beyond := func(x, y, z, center, half float32) float32 {
			return lanes.Max(lanes.Min(lanes.Min(x, y), z)-center, center-lanes.Max(lanes.Max(x, y), z)) - half
		}
		aside := outside(geom.Vec3{
			X: beyond(c[0].X, c[1].X, c[2].X, p.center.X, p.half.X),
			Y: beyond(c[0].Y, c[1].Y, c[2].Y, p.center.Y, p.half.Y),
			Z: beyond(c[0].Z, c[1].Z, c[2].Z, p.center.Z, p.half.Z),
		})
		over := lanes.Abs(n.Dot(p.center)-out.face.offset[i]) - n.Abs().Dot(p.half)
		gap := lanes.Max(geom.Sqrt(aside), over) - p.radius
		if out.gap[i] = gap; gap > p.reach {
			p.gaps[i] = lanes.Min(gap, p.gaps[i])
		} else if b.tag[i]&isFace != 0 {
			mask |= 1 << i
		}
	}
	return mask
}
