package mesh

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
)

// scaling is a scale S along the surface's axes.
type scaling struct {
	scale          geom.Vec3
	inverse, twist geom.Vec3 // W = S⁻¹·min|S|, which turns normals; and |det W|·W⁻¹, which turns their cross products
	isSet, mirrors bool
}

// Scaled returns a surface that shares the data of m, which is not scaled itself. Its triangles face
// as m's do, in a mirror too.
func (m *Mesh) Scaled(scale geom.Vec3) *Mesh {
	scaled, size := *m, scale.Abs()
	least := min(size.X, size.Y, size.Z)
	w := geom.Vec3{X: least / scale.X, Y: least / scale.Y, Z: least / scale.Z}
	scaled.scaling = scaling{
		scale: scale, inverse: w, twist: geom.Vec3{X: w.Y * w.Z, Y: w.Z * w.X, Z: w.X * w.Y},
		isSet: true, mirrors: (scale.X < 0) != (scale.Y < 0) != (scale.Z < 0),
	}
	scaled.Bounds = between(m.Bounds.Min.Mul(scale), m.Bounds.Max.Mul(scale))
	scaled.size = largest(scaled.Bounds.Max.Sub(scaled.Bounds.Min))
	return &scaled
}

func between(a, b geom.Vec3) geom.Bounds { return geom.Bounds{Min: a.Min(b), Max: a.Max(b)} }

// undo returns a box as it is before scaling.
func (s *scaling) undo(box geom.Bounds) geom.Bounds {
	by := geom.Vec3{X: 1 / s.scale.X, Y: 1 / s.scale.Y, Z: 1 / s.scale.Z}
	return between(box.Min.Mul(by), box.Max.Mul(by))
}

func (s *scaling) applyToNode(n *bvh.Node) {
	if !s.isSet {
		return
	}
	scaleRange(&n.Min.X, &n.Max.X, s.scale.X, n.Count)
	scaleRange(&n.Min.Y, &n.Max.Y, s.scale.Y, n.Count)
	scaleRange(&n.Min.Z, &n.Max.Z, s.scale.Z, n.Count)
}

func scaleRange(lo, hi *lanes.Float, by float32, count int32) {
	if by < 0 {
		*lo, *hi = *hi, *lo
	}
	for i := range lo[:count] {
		lo[i], hi[i] = lo[i]*by, hi[i]*by
	}
}

// apply scales a block into out, which may be the same. In a mirror its last two corners change places.
func (s *scaling) apply(b, out *block) {
	if lanes.Asm {
		stretchAsm(s, b, out)
	} else {
		stretchGo(s, b, out)
	}
	if !s.mirrors {
		return
	}
	out.corner[1], out.corner[2], out.bend[0], out.bend[2] = out.corner[2], out.corner[1], out.bend[2], out.bend[0]
	for i, t := range out.tag {
		edges, peaks := (t^t>>2)&ownsEdge, (t^t>>1)&(ownsPeak<<1)
		out.tag[i] = t ^ edges ^ edges<<2 ^ peaks ^ peaks<<1
	}
}

// stretchGo scales a block. At edge e with bend b, the neighbour of a triangle with normal n has the normal
// m = 2b·e×n + (1 − b²)·|e|·n. Since n×m = 2b·e,
//
//	bend = 2b·|twist·e| / (|Wn|·|Wm| + Wn·Wm)
func stretchGo(s *scaling, b, out *block) {
	for i := range lanes.Width {
		c, n := b.corners(i), b.normal.At(i)
		turned := n.Mul(s.inverse)
		length := turned.Len()
		for k := range c {
			e, bend := c[(k+1)%3].Sub(c[k]), b.bend[k][i]
			next := e.Cross(n).Scale(bend+bend).AddScaled(n, (1-float32(bend*bend))*e.Len()).Mul(s.inverse)
			if bend < rimBend {
				bend = lanes.Max(lanes.Min((bend+bend)*e.Mul(s.twist).Len()/lanes.Max(float32(length*next.Len())+turned.Dot(next), tiny), rimBend), -rimBend)
			}
			out.bend[k][i] = bend
			out.corner[k].Set(i, c[k].Mul(s.scale))
		}
		out.normal.Set(i, geom.Vec3{X: turned.X / length, Y: turned.Y / length, Z: turned.Z / length})
		out.tag[i] = b.tag[i]
	}
}
