package bones_test

import (
	"math"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// The naive versions of both models share no code with the package. They work in float64, on matrices that they find
// by walking to the root.

type v3 [3]float64

func wide(v geom.Vec3) v3 { return v3{float64(v.X), float64(v.Y), float64(v.Z)} }

func (a v3) add(b v3) v3      { return v3{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a v3) sub(b v3) v3      { return a.add(b.mul(-1)) }
func (a v3) mul(s float64) v3 { return v3{a[0] * s, a[1] * s, a[2] * s} }
func (a v3) dot(b v3) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a v3) len() float64     { return math.Sqrt(a.dot(a)) }
func (a v3) cross(b v3) v3 {
	return v3{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

func (a v3) unit() v3 {
	if a.len() == 0 {
		return a
	}
	return a.mul(1 / a.len())
}

// matrix is three axes and an origin.
type matrix [4]v3

var identity = matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

func (m matrix) dir(v v3) v3   { return m[0].mul(v[0]).add(m[1].mul(v[1])).add(m[2].mul(v[2])) }
func (m matrix) point(v v3) v3 { return m.dir(v).add(m[3]) }
func (m matrix) mul(n matrix) matrix {
	return matrix{m.dir(n[0]), m.dir(n[1]), m.dir(n[2]), m.point(n[3])}
}

func (m matrix) transposed() (t matrix) {
	for i := range 3 {
		t[i] = v3{m[0][i], m[1][i], m[2][i]}
	}
	return t
}

func (m matrix) inverse() matrix {
	s := 1 / m[0].dot(m[1].cross(m[2]))
	inv := matrix{m[1].cross(m[2]).mul(s), m[2].cross(m[0]).mul(s), m[0].cross(m[1]).mul(s)}.transposed()
	inv[3] = inv.dir(m[3]).mul(-1)
	return inv
}

// turn is Rodrigues' rotation about a unit axis.
func turn(axis v3, angle float64) (m matrix) {
	sin, cos := math.Sincos(angle)
	for i, e := range identity[:3] {
		m[i] = e.mul(cos).add(axis.cross(e).mul(sin)).add(axis.mul(axis.dot(e) * (1 - cos)))
	}
	return m
}

func rotation(q geom.Quat) matrix {
	v := wide(vec(q.X, q.Y, q.Z))
	return turn(v.unit(), 2*math.Atan2(v.len(), float64(q.W)))
}

func arc(a, b v3) matrix { return turn(a.cross(b).unit(), math.Atan2(a.cross(b).len(), a.dot(b))) }

type transform struct {
	pos, scale v3
	rot        matrix
}

func widePose(p bones.Pose) transform { return transform{wide(p.Pos), wide(p.Scale), rotation(p.Rot)} }

func (t transform) matrix() matrix {
	return matrix{t.rot[0].mul(t.scale[0]), t.rot[1].mul(t.scale[1]), t.rot[2].mul(t.scale[2]), t.pos}
}

// hierarchy is a character's nodes. Node -1 is its placement.
type hierarchy struct {
	def       *bones.RigDef
	placement transform
	local     []transform
}

func newHierarchy(rig *bones.Rig, placement geom.Transform) *hierarchy {
	h := &hierarchy{def: new(rig.Def())}
	h.place(placement)
	for _, p := range rig.RestPose() {
		h.local = append(h.local, widePose(p))
	}
	return h
}

func (h *hierarchy) place(x geom.Transform) {
	h.placement = widePose(bones.Pose{Pos: x.Pos, Rot: x.Rot, Scale: vec(1, 1, 1)})
}

func (h *hierarchy) world(n int) matrix {
	if n < 0 {
		return h.placement.matrix()
	}
	return h.world(h.parent(n)).mul(h.local[n].matrix())
}

func (h *hierarchy) rotation(n int) matrix {
	if n < 0 {
		return h.placement.rot
	}
	return h.rotation(h.parent(n)).mul(h.local[n].rot)
}

func (h *hierarchy) parent(n int) int { return h.def.Nodes[n].Parent }

// nearest returns the point of the collider's core that is nearest to p.
func (h *hierarchy) nearest(c *bones.Collider, p v3) v3 {
	w := h.world(c.Node)
	a := w.point(wide(c.Offset))
	if c.Shape != bones.Capsule {
		return a
	}
	edge := w.point(wide(c.Tail)).sub(a)
	return a.add(edge.mul(min(max(p.sub(a).dot(edge)/edge.dot(edge), 0), 1)))
}

// normal returns the direction in which a plane pushes.
func (h *hierarchy) normal(c *bones.Collider) v3 {
	n := h.world(c.Node).inverse().transposed().dir(wide(c.Normal)).unit()
	if c.Inside {
		return n.mul(-1)
	}
	return n
}

func nodeOr(n *int) int {
	if n == nil {
		return -1
	}
	return *n
}
