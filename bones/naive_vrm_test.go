package bones_test

import (
	"math"
	"slices"

	"github.com/slate/slate/bones"
)

type naiveJoint struct {
	bones.Joint
	center    *int
	colliders []int
	rest      transform
	tail      v3 // in the node's frame
	length    float64
	y, before v3
}

// naiveVRM is the VRM specification's algorithm.
type naiveVRM struct {
	*hierarchy
	joints []naiveJoint
	hits   int
}

func newNaiveVRM(h *hierarchy) *naiveVRM {
	m := &naiveVRM{hierarchy: h}
	for _, s := range h.def.Springs {
		for k := 1; k < len(s.Joints); k++ {
			m.add(s.Joints[k-1], h.world(s.Joints[k].Node)[3], s.Center, s.Colliders)
		}
	}
	for _, t := range h.def.SpringTrees {
		for todo := slices.Clone(t.Roots); len(todo) > 0; todo = todo[1:] {
			n, below := todo[0], children(h.def, todo[0])
			tail := h.world(n).point(h.local[n].pos.unit().mul(0.07))
			if len(below) > 0 {
				tail = h.world(below[0])[3]
			}
			m.add(bones.Joint{Node: n, Params: t.Params}, tail, t.Center, t.Colliders)
			todo = append(todo, below...)
		}
	}
	// The random rigs list parents first.
	slices.SortStableFunc(m.joints, func(a, b naiveJoint) int { return a.Node - b.Node })
	return m
}

func (m *naiveVRM) add(joint bones.Joint, tail v3, center *int, colliders []int) {
	w := m.world(joint.Node)
	y := m.centerMatrix(center).inverse().point(tail)
	m.joints = append(m.joints, naiveJoint{joint, center, colliders, m.local[joint.Node], w.inverse().point(tail), tail.sub(w[3]).len(), y, y})
}

func (m *naiveVRM) centerMatrix(center *int) matrix {
	if center == nil {
		return identity
	}
	return m.world(*center)
}

func (m *naiveVRM) step(dt float64) {
	for i := range m.joints {
		j := &m.joints[i]
		p, c, frame := j.Params, m.centerMatrix(j.center), m.world(m.parent(j.Node)).mul(j.rest.matrix())
		project := func(z v3) v3 { return frame[3].add(m.limit(j, z.sub(frame[3]).unit()).mul(j.length)) }

		z := c.point(j.y.add(j.y.sub(j.before).mul(1 - float64(p.Drag))))
		z = z.add(frame.dir(j.tail).unit().mul(dt * float64(p.Stiffness))).add(wide(p.GravityDir).mul(dt * float64(p.GravityPower)))
		z = project(z)
		for _, index := range j.colliders {
			if gap, n := m.gap(&m.def.Colliders[index], z, float64(p.Radius)); gap < 0 {
				z = project(z.sub(n.mul(gap)))
				m.hits++
			}
		}
		j.before, j.y = j.y, c.inverse().point(z)
		m.local[j.Node].rot = j.rest.rot.mul(arc(j.tail, frame.inverse().point(z)))
	}
}

func (m *naiveVRM) gap(c *bones.Collider, z v3, radius float64) (float64, v3) {
	v := z.sub(m.nearest(c, z))
	switch {
	case c.Shape == bones.Plane:
		return m.normal(c).dot(v) - radius, m.normal(c)
	case c.Inside:
		return float64(c.Radius) - radius - v.len(), v.unit().mul(-1)
	}
	return v.len() - float64(c.Radius) - radius, v.unit()
}

func (m *naiveVRM) limit(j *naiveJoint, u v3) v3 {
	l := j.Limit
	frame := m.rotation(m.parent(j.Node)).mul(j.rest.rot).mul(arc(v3{0, 1, 0}, j.tail)).mul(rotation(l.Rot))
	u = frame.transposed().dir(u)
	switch l.Kind {
	case bones.LimitHinge:
		u = v3{0, u[1], u[2]}.unit()
		fallthrough
	case bones.LimitCone:
		if sin, cos := math.Sincos(float64(l.Angle)); u[1] < cos {
			u = v3{u[0], 0, u[2]}.unit().mul(sin).add(v3{0, cos, 0})
		}
	case bones.LimitSpherical:
		pitch := min(max(math.Atan2(u[2], u[1]), -float64(l.Pitch)), float64(l.Pitch))
		yaw := min(max(math.Asin(u[0]), -float64(l.Yaw)), float64(l.Yaw))
		u = v3{math.Sin(yaw), math.Cos(yaw) * math.Cos(pitch), math.Cos(yaw) * math.Sin(pitch)}
	}
	return frame.dir(u)
}
