package bones_test

import (
	"slices"

	"github.com/slate/slate/bones"
)

type particle struct {
	node, parent int // node is -1 for a virtual particle, and parent for a root
	children     int
	path         float64
	x, before    v3
	hit          bool

	damping, elasticity, stiffness, inertia, friction, radius float64

	// The animated pose.
	world  matrix
	offset v3
}

// naiveDynamic is one Dynamic Bone component.
type naiveDynamic struct {
	*hierarchy
	*bones.DynamicBone
	trees   [][]particle
	gravity []v3 // in each root's first frame
	owner   v3
	clock   float64
	hits    int
}

func newNaiveDynamic(h *hierarchy, b *bones.DynamicBone) *naiveDynamic {
	m := &naiveDynamic{hierarchy: h, DynamicBone: b, owner: h.world(nodeOr(b.Owner))[3]}
	for _, root := range b.Roots {
		tree, longest := m.grow(nil, root, -1), 0.0
		for _, p := range tree {
			longest = max(longest, p.path)
		}
		for i := range tree {
			p := &tree[i]
			value := func(base float32, c bones.Curve) float64 { return max(float64(base)*curveAt(c, p.path, longest), 0) }
			p.damping, p.elasticity = min(value(b.Params.Damping, b.Curves.Damping), 1), min(value(b.Params.Elasticity, b.Curves.Elasticity), 1)
			p.stiffness, p.inertia = min(value(b.Params.Stiffness, b.Curves.Stiffness), 1), min(value(b.Params.Inertia, b.Curves.Inertia), 1)
			p.friction, p.radius = min(value(b.Params.Friction, b.Curves.Friction), 1), value(b.Params.Radius, b.Curves.Radius)
		}
		g := wide(b.Params.Gravity)
		m.trees, m.gravity = append(m.trees, tree), append(m.gravity, h.world(root).inverse().dir(g).unit().mul(g.len()))
	}
	return m
}

func curveAt(c bones.Curve, path, longest float64) float64 {
	if len(c) == 0 || longest == 0 {
		return 1
	}
	value := float64(c[0].Value)
	for i := 1; i < len(c); i++ {
		share := (path/longest - float64(c[i-1].At)) / float64(c[i].At-c[i-1].At)
		value += min(max(share, 0), 1) * float64(c[i].Value-c[i-1].Value)
	}
	return value
}

// grow appends the particle of a node, or a virtual one, and those below it.
func (m *naiveDynamic) grow(tree []particle, node, parent int) []particle {
	p := particle{node: node, parent: parent}
	if node >= 0 {
		p.x = m.world(node)[3]
	} else {
		above := tree[parent].node
		w := m.world(above)
		p.offset = w.inverse().point(w[3].add(m.rotation(nodeOr(m.Owner)).dir(wide(m.EndOffset))))
		if m.EndLength > 0 {
			p.offset = w.inverse().point(w[3].mul(2).sub(m.world(m.parent(above))[3])).mul(float64(m.EndLength))
		}
		p.x = w.point(p.offset)
	}
	if p.before = p.x; parent >= 0 {
		p.path = tree[parent].path + p.x.sub(tree[parent].x).len()
		tree[parent].children++
	}
	self, ends := len(tree), m.EndLength > 0 || wide(m.EndOffset).len() > 0
	if tree = append(tree, p); node < 0 {
		return tree
	}
	below := children(m.def, node)
	for _, child := range below {
		if !slices.Contains(m.Exclusions, child) {
			tree = m.grow(tree, child, self)
		} else if ends {
			tree = m.grow(tree, -1, self)
		}
	}
	if len(below) == 0 && ends {
		tree = m.grow(tree, -1, self)
	}
	return tree
}

// frame follows the animation, which has set every local transform.
func (m *naiveDynamic) frame(times bones.Times) {
	for _, tree := range m.trees {
		for i := range tree {
			if p := &tree[i]; p.node >= 0 {
				p.world, p.offset = m.world(p.node), m.local[p.node].pos
			}
		}
	}
	owner := m.world(nodeOr(m.Owner))
	move, size := owner[3].sub(m.owner), owner[0].len()
	m.owner = owner[3]
	steps, tau := m.countSteps(times)
	for t, tree := range m.trees {
		if steps == 0 {
			tree[0].x = tree[0].world[3]
			for i := 1; i < len(tree); i++ {
				p := &tree[i]
				p.x, p.before = p.x.add(move), p.before.add(move)
				m.stiffen(p, &tree[p.parent])
				m.lengthen(p, &tree[p.parent])
			}
		}
		for k := range steps {
			m.fly(tree, m.gravity[t], move.mul(float64(max(1-k, 0))), size*tau)
			m.constrain(tree, size, tau)
		}
		m.writeBack(tree)
	}
}

func (m *naiveDynamic) countSteps(times bones.Times) (steps int, tau float64) {
	rate, elapsed := float64(m.Params.Rate), times.Frame
	switch {
	case rate <= 0:
		return 1, 1
	case m.Mode <= bones.UpdateFrame:
		return 1, float64(elapsed) * rate
	case m.Mode == bones.UpdateUnscaled:
		elapsed = times.Unscaled
	case m.Mode == bones.UpdatePhysics:
		elapsed = times.Physics
	}
	for m.clock += float64(elapsed); m.clock >= 1/rate && steps < 3; steps++ {
		m.clock -= 1 / rate
	}
	if steps == 3 {
		m.clock = 0
	}
	return steps, 1
}

func (m *naiveDynamic) fly(tree []particle, restGravity, move v3, gain float64) {
	g := wide(m.Params.Gravity)
	shown := max(0, g.unit().dot(m.rotation(tree[0].node).dir(restGravity)))
	force := g.sub(g.unit().mul(shown)).add(wide(m.Params.Force)).mul(gain)
	tree[0].x = tree[0].world[3]
	for i := 1; i < len(tree); i++ {
		p := &tree[i]
		damping, carried := p.damping, move.mul(p.inertia)
		if p.hit {
			damping = min(1, damping+p.friction)
		}
		p.before, p.x, p.hit = p.x.add(carried), p.x.add(p.x.sub(p.before).mul(1-damping)).add(force).add(carried), false
	}
}

func (p *particle) bone(parent *particle) v3 { return parent.world.dir(p.offset) }

func (m *naiveDynamic) constrain(tree []particle, size, tau float64) {
	for i := 1; i < len(tree); i++ {
		p, parent := &tree[i], &tree[tree[i].parent]
		p.x = p.x.add(parent.x.add(p.bone(parent)).sub(p.x).mul(p.elasticity * tau))
		m.stiffen(p, parent)
		for _, index := range m.Colliders {
			m.collide(p, &m.def.Colliders[index], p.radius*size)
		}
		if m.FreezeAxis != bones.AxisNone {
			n := parent.world[m.FreezeAxis-bones.AxisX].unit()
			p.x = p.x.sub(n.mul(n.dot(p.x.sub(parent.x))))
		}
		m.lengthen(p, parent)
	}
}

func (m *naiveDynamic) stiffen(p, parent *particle) {
	k, goal := 1+float64(m.Params.Weight)*(p.stiffness-1), parent.x.add(p.bone(parent))
	if most := 2 * p.bone(parent).len() * (1 - k); k > 0 && p.x.sub(goal).len() > most {
		p.x = goal.add(p.x.sub(goal).unit().mul(most))
	}
}

func (m *naiveDynamic) lengthen(p, parent *particle) {
	p.x = parent.x.add(p.x.sub(parent.x).unit().mul(p.bone(parent).len()))
}

func (m *naiveDynamic) collide(p *particle, c *bones.Collider, radius float64) {
	q, size := m.nearest(c, p.x), float64(c.Radius)*m.world(c.Node)[0].len()
	switch v := p.x.sub(q); {
	case c.Shape == bones.Plane && m.normal(c).dot(v) < 0:
		p.x = p.x.sub(m.normal(c).mul(m.normal(c).dot(v)))
	case c.Shape != bones.Plane && c.Inside && v.len() > size-radius:
		p.x = q.add(v.unit().mul(size - radius))
	case c.Shape != bones.Plane && !c.Inside && v.len() > 0 && v.len() < size+radius:
		p.x = q.add(v.unit().mul(size + radius))
	default:
		return
	}
	p.hit = true
	m.hits++
}

func (m *naiveDynamic) writeBack(tree []particle) {
	for _, p := range tree[1:] {
		parent := tree[p.parent]
		if parent.children == 1 {
			now := m.rotation(parent.node)
			m.local[parent.node].rot = m.rotation(m.parent(parent.node)).transposed().mul(arc(now.dir(p.offset), p.x.sub(parent.x))).mul(now)
		}
		if p.node >= 0 {
			m.local[p.node].pos = m.world(parent.node).inverse().point(p.x)
		}
	}
}
