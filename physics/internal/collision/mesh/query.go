package mesh

import (
	"math"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/physics/internal/collision/shape"
	"github.com/slate/slate/physics/internal/collision/sweep"
)

// rounding bounds the error of a distance to a plane, as a share of the largest coordinate that went into it.
const rounding = 1.0 / (1 << 20)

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
// depends on the mesh and the box alone.
func (m *Mesh) Visit(box geom.Bounds, visit func(number int32, corners [3]geom.Vec3) bool) {
	if m.field != nil && !m.scaling.isSet && m.visitCells(&box, visit) {
		return
	}
	half := box.Max.Scale(0.5).Sub(box.Min.Scale(0.5))
	p := probe{basis: unturned, origin: box.Min.Add(half)}
	p.enclose(geom.Vec3{}, half, 0)
	m.visit(&p, visit)
}

func (m *Mesh) visit(p *probe, visit func(number int32, corners [3]geom.Vec3) bool) {
	var at placed
	var room block
	m.walk(p, func(index int32) bool {
		b := m.block(index, &room)
		for mask := place(b, p, &at); mask != 0; mask &= mask - 1 {
			if lane := lowest(mask); !visit(b.tag[lane].number(), b.corners(lane)) {
				return false
			}
		}
		return true
	})
}

// Overlap returns the lowest number among the triangles that a shape touches, from
// either side, at a pose in the mesh's coordinates.
func (m *Mesh) Overlap(c *shape.Convex, pose *geom.Transform) (triangle int32, ok bool) {
	p := probe{origin: pose.Pos}
	p.basis.Set(pose.Rot)
	center, half := coreBox(c)
	p.enclose(center, half, c.Radius)
	triangle = math.MaxInt32
	m.visit(&p, func(number int32, corners [3]geom.Vec3) bool {
		if number < triangle && sweep.Overlap(&shape.Core{Kind: shape.Triangle, Points: corners[:]}, &unmoved, &c.Core, pose) {
			triangle = number
		}
		return true
	})
	return triangle, triangle != math.MaxInt32
}

var unmoved = geom.Transform{Rot: geom.Identity()}
