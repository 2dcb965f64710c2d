package mesh

import (
	"math"
	"math/bits"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/collision/double"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
	"github.com/slate/slate/physics/internal/tolerance"
)

const (
	// rounding bounds the error of a distance to a plane, as a share of the
	// largest coordinate that went into it.
	rounding = 1.0 / (1 << 20)
	// bothSides is a probe's behind that keeps triangles whichever way they face.
	bothSides = 1e12
)

// Hit is where a ray or a shape meets a mesh. Of triangles that are met at once it
// names the one with the lowest number.
type Hit struct {
	sweep.Hit
	Triangle int32
}

// miss is a Hit that any up to limit improves on.
func miss(limit float32) Hit { return Hit{sweep.Hit{T: limit}, math.MaxInt32} }

func (h *Hit) found() bool { return h.Triangle != math.MaxInt32 }

func (h *Hit) laterThan(t float32, triangle int32) bool {
	return t < h.T || t == h.T && triangle < h.Triangle
}

// Visit calls visit, until it returns false, with the number and corners of every
// triangle that meets a local box, and of a few that only come near. The order
// depends on the mesh alone.
func (m *Mesh) Visit(box geom.Bounds, visit func(number int32, corners [3]geom.Vec3) bool) {
	half := box.Max.Scale(0.5).Sub(box.Min.Scale(0.5))
	p := probe{center: box.Min.Add(half), axes: [3]geom.Vec3{{X: half.X}, {Y: half.Y}, {Z: half.Z}}, behind: bothSides}
	p.radius = rounding * (largest(p.center) + largest(half))
	m.visit(&p, box, visit)
}

func (m *Mesh) visit(p *probe, box geom.Bounds, visit func(number int32, corners [3]geom.Vec3) bool) {
	m.nodes.Near(bvh.AllLanes, &bvh.BoxQuery{Box: box}, func(b int32) bool {
		faces := m.faces[m.firsts[b]:m.firsts[b+1]]
		for mask := cull(&m.blocks[b], p) & (1<<len(faces) - 1); mask != 0; mask &= mask - 1 {
			if f := &faces[bits.TrailingZeros32(mask)]; !visit(f.number, m.corners(f)) {
				return false
			}
		}
		return true
	})
}

// enclose sets a probe around a shape that is turned by basis and lies at pos, and
// returns a box around the probe.
func (p *probe) enclose(c *shape.Convex, basis *shape.Basis, pos geom.Vec3) geom.Bounds {
	var extent geom.Vec3
	switch c.Kind {
	case shape.Sphere:
		p.center = pos
	case shape.Capsule:
		p.center, p.axes[0] = basis.Rotate(c.Centroid).Add(pos), basis.Rotate(c.Points[1].Sub(c.Centroid))
		extent = p.axes[0].Abs()
	default:
		half := c.Bounds.Max.Sub(c.Bounds.Min).Scale(0.5)
		p.center = basis.Rotate(c.Bounds.Min.Add(half)).Add(pos)
		p.axes[0], p.axes[1], p.axes[2] = basis.X.Scale(half.X), basis.Y.Scale(half.Y), basis.Z.Scale(half.Z)
		extent = p.axes[0].Abs().Add(p.axes[1].Abs()).Add(p.axes[2].Abs())
	}
	p.radius = c.Radius + float32(rounding*(largest(p.center)+c.Outer))
	extent = extent.Add(geom.Vec3{X: p.radius, Y: p.radius, Z: p.radius})
	return geom.Bounds{Min: p.center.Sub(extent), Max: p.center.Add(extent)}
}

// Overlap returns the lowest number among the triangles that a shape touches, from
// either side, at a pose in the mesh's coordinates.
func (m *Mesh) Overlap(c *shape.Convex, pose *geom.Transform) (triangle int32, ok bool) {
	var basis shape.Basis
	basis.Set(pose.Rot)
	p := probe{behind: bothSides}
	triangle = math.MaxInt32
	m.visit(&p, p.enclose(c, &basis, pose.Pos), func(number int32, corners [3]geom.Vec3) bool {
		if number < triangle && sweep.Overlap(&shape.Core{Kind: shape.Triangle, Points: corners[:]}, &unmoved, &c.Core, pose) {
			triangle = number
		}
		return true
	})
	return triangle, triangle != math.MaxInt32
}

var unmoved = geom.Transform{Rot: geom.Identity()}

// Cast moves a shape from a pose in the mesh's coordinates by up to limit times move,
// at most once, as [sweep.Cast] does. It passes through triangles from behind.
func (m *Mesh) Cast(c *shape.Convex, pose *geom.Transform, move geom.Vec3, limit float32) (Hit, bool) {
	var basis shape.Basis
	var path bvh.Path
	basis.Set(pose.Rot)
	p := probe{behind: bothSides, reach: 2 * tolerance.CastSkin}
	path.Aim(p.enclose(c, &basis, pose.Pos).Expand(p.reach), move, limit)
	start, best := p.center, miss(limit)
	along := 1e-5 * move.Len() // a slower approach to a plane is rounding
	p.radius = p.radius + float32(rounding*largest(move))
	if c.Kind > shape.Capsule {
		// The last axis is needed for the move.
		p.radius, p.axes[2] = p.radius+p.axes[2].Len(), geom.Vec3{}
	}
	m.nodes.Along(bvh.AllLanes, &path, func(b int32, enter float32) {
		p.axes[2] = move.Scale(0.5 * (best.T - enter))
		p.center = start.AddScaled(move, enter).Add(p.axes[2])
		faces := m.faces[m.firsts[b]:m.firsts[b+1]]
		for mask := cull(&m.blocks[b], &p) & (1<<len(faces) - 1); mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros32(mask)
			corners, normal, limit := m.corners(&faces[lane]), m.blocks[b].face.normal.At(lane), best.T
			if rise := normal.Dot(move); rise > -along {
				// Skimming over a triangle is not meeting its edge.
				lowest := basis.Rotate(c.Points[c.Support(basis.Unrotate(normal).Neg())])
				if pose.Pos.Sub(corners[0]).Add(lowest).Dot(normal)-c.Radius > -tolerance.CastSkin {
					continue
				}
				if rise > 0 {
					limit = 0
				}
			}
			hit, ok := sweep.Cast(&shape.Core{Kind: shape.Triangle, Points: corners[:]}, &unmoved, &c.Core, pose, move, limit)
			if ok && best.laterThan(hit.T, faces[lane].number) {
				best, path.Limit = Hit{hit, faces[lane].number}, hit.T
			}
		}
	})
	return best, best.found()
}

// Ray returns where the local point from + t·move, for t from 0 to limit, first
// crosses a triangle from the front. No ray slips between two that share an edge.
func (m *Mesh) Ray(from, move geom.Vec3, limit float32) (Hit, bool) {
	var path bvh.Path
	path.Aim(geom.Bounds{Min: from, Max: from}, move, limit)
	span := largest(move)
	r := ray{from: from, move: move, limit: limit, slack: 2 * rounding * (largest(from) + span)}
	r.wideSlack = 4 * r.slack * span
	best := miss(limit)
	m.nodes.Along(bvh.AllLanes, &path, func(b int32, _ float32) {
		for mask := pierce(&m.blocks[b], &r); mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros32(mask) % lanes.Width
			f := &m.faces[int(m.firsts[b])+lane]
			if t, ok := m.crossing(f, from, move); ok && best.laterThan(t, f.number) {
				best = Hit{sweep.Hit{T: t, Normal: m.blocks[b].face.normal.At(lane)}, f.number}
				path.Limit, r.limit = t, t
			}
		}
	})
	best.Pos = from.AddScaled(move, best.T)
	return best, best.found()
}

// crossing returns when a ray crosses a face from the front. Each edge is judged by
// a volume that the neighbour computes too, with the opposite sign.
func (m *Mesh) crossing(f *face, from, move geom.Vec3) (t float32, ok bool) {
	origin, dir := double.From(from), double.From(move)
	a := double.From(m.vertices[f.corners[0]]).Sub(origin)
	b := double.From(m.vertices[f.corners[1]]).Sub(origin)
	c := double.From(m.vertices[f.corners[2]]).Sub(origin)
	if a.Cross(b).Dot(dir) > 0 || b.Cross(c).Dot(dir) > 0 || c.Cross(a).Dot(dir) > 0 {
		return 0, false
	}
	n := b.Sub(a).Cross(c.Sub(a))
	depth, rise := n.Dot(a), n.Dot(dir)
	if depth > 0 || rise >= 0 {
		return 0, false
	}
	return float32(math.Abs(depth / rise)), true
}
