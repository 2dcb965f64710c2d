package solve

import (
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
)

// A character whose scale is not uniform takes lengths and directions from its tree's matrices, and shares the rest of a
// step with the others.

// runNonUniform is runLane for rigid nodes and colliders.
func (p *Pass) runNonUniform(stage *Stage, b *Block, i int) {
	m := &p.Members[b.Member[i]]
	first := b.node(i) - m.Base
	if stage.Kind == Collider {
		p.Shapes[b.shape(i)] = p.LocalShapes[b.localShape(i)].PlaceAffine(new(m.Matrix(first)), ShapeKind(b.Frame[i]))
		return
	}
	for k := range b.Len {
		m.Update(first + k)
	}
}

func (c *chain) member() *Member { return &c.Members[c.block.Member[c.lane]] }

func (c *chain) beginNonUniform() {
	m := c.member()
	c.frame = m.Matrix(c.block.frame(c.lane) - m.Base)
	if c.kind != Spring {
		forcing, owner := &c.Forcings[c.block.forcing(c.lane)], m.Matrix(c.block.owner(c.lane)-m.Base)
		tilt, _ := unit(c.frame.ApplyDir(forcing.Tilt))
		c.computeForce(forcing, owner.Apply(forcing.Offset), owner.X.Len()*forcing.Scale, forcing.Down.Dot(tilt)*forcing.Tilt.Len())
	}
}

func (c *chain) integrateNonUniform(l *segment, depth int32) {
	m, bone := c.member(), c.bone(depth)
	n := c.block.node(c.lane) - m.Base + depth
	node, above, parent := &m.Nodes[n], &m.Nodes[m.Parent[n]].World, m.Matrix(m.Parent[n])
	*l = segment{parent: above.Rot, head: parent.Pos, scale: above.Scale}
	if c.kind != Branch {
		l.head, l.scale = parent.Apply(node.Local.Pos), above.ChildScale(node.Local.Scale)
		rest := tree.Similarity{Scale: node.Local.Scale, Rot: bone.Rest}
		local := rest.MatrixWith(m.Poses[n].Scale)
		l.axis = local.ApplyDir(bone.Rest.Unrotate(bone.Axis))
	}
	if c.kind == Spring {
		rest, lenSq := unit(parent.ApplyDir(l.axis))
		l.length = geom.Sqrt(lenSq) * bone.Len
		c.integrateSpring(l, rest, bone, c.point(depth))
	} else {
		l.length = c.frame.ApplyDir(bone.GravityOrGoal).Len()
		c.integrateParticle(l, bone, c.point(depth))
	}
}

func (c *chain) writeBackNonUniform(l *segment, depth int32) {
	m := c.member()
	n := c.block.node(c.lane) - m.Base + depth
	node, parent := &m.Nodes[n], m.Matrix(m.Parent[n])
	dir := inverseDir(&parent, c.outputDir(l))
	if c.kind == Branch {
		if pos := dir.Scale(l.length / parent.ApplyDir(dir).Len()); tree.Within(pos, MaxLocalPos) {
			node.Local.Pos = pos
		}
	} else {
		node.Local.Rot = l.arc(l.axis.Normalize(), dir).Mul(c.bone(depth).Rest)
		m.Update(n)
	}
	if c.flags&Centered != 0 {
		l.tip = ToFrame(&c.frame, l.tip)
	}
	c.store(l, c.point(depth))
}

// ToFrame returns a point in the frame of m, or that frame's origin if m is flat.
func ToFrame(m *geom.Affine, p geom.Vec3) geom.Vec3 {
	inverse, _ := m.Inverse()
	if p = inverse.ApplyDir(p.Sub(m.Pos)); tree.Within(p, MaxState) {
		return p
	}
	return geom.Vec3{}
}

// inverseDir returns the unit direction that m takes to that of v.
func inverseDir(m *geom.Affine, v geom.Vec3) geom.Vec3 {
	u := geom.Vec3{X: m.Y.Cross(m.Z).Dot(v), Y: m.Z.Cross(m.X).Dot(v), Z: m.X.Cross(m.Y).Dot(v)}
	return signed(u.Normalize(), m.Det())
}

// mapNormal returns the direction of a plane's normal after m has moved the plane.
func mapNormal(m *geom.Affine, n geom.Vec3) geom.Vec3 {
	cofactors := geom.Affine{X: m.Y.Cross(m.Z), Y: m.Z.Cross(m.X), Z: m.X.Cross(m.Y)}
	return signed(cofactors.ApplyDir(n).Normalize(), m.Det())
}
