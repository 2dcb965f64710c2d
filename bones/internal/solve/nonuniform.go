package solve

import (
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
)

// runNonUniform is runLane for a character whose scale is not uniform. It takes lengths and directions from the tree's
// matrices, and shares the rest of a step with the other characters.
func (p *Pass) runNonUniform(stage *Stage, b *Block, i int) {
	m := &p.Members[b.Member[i]]
	first := b.node(i) - m.Base
	switch stage.Kind {
	case Rigid:
		for k := range b.Len {
			m.Update(first + k)
		}
	case Collider:
		local, w := &p.LocalShapes[b.localShape(i)], m.Matrix(first)
		edge := w.ApplyDir(local.Edge)
		if ShapeKind(b.Frame[i]) == Plane {
			edge = mapNormal(&w, local.Edge)
		}
		p.Shapes[b.shape(i)] = NewShape(w.Apply(local.Offset), edge, local.Fixed+float32(local.Scaled*w.X.Len()))
	default:
		c := chain{Pass: p, block: b, lane: i, kind: stage.Kind, flags: stage.Flags}
		c.beginNonUniform(m)
		for k := range b.Len {
			c.stepNonUniform(m, first+k, &p.Bones[b.bone(i)+k], &p.Points[b.point(i)+k])
		}
	}
}

func (c *chain) beginNonUniform(m *Member) {
	c.frame = m.Matrix(c.block.frame(c.lane) - m.Base)
	if c.kind != Spring {
		forcing, owner := &c.Forcings[c.block.forcing(c.lane)], m.Matrix(c.block.owner(c.lane)-m.Base)
		tilt, _ := unit(c.frame.ApplyDir(forcing.Tilt))
		c.computeForce(forcing, owner.Apply(forcing.Offset), owner.X.Len()*forcing.Scale, forcing.Down.Dot(tilt)*forcing.Tilt.Len())
	}
}

func (c *chain) stepNonUniform(m *Member, n int32, bone *Bone, point *Point) {
	node, above, parent := &m.Nodes[n], &m.Nodes[m.Parent[n]].World, m.Matrix(m.Parent[n])
	l := segment{parent: above.Rot, head: parent.Pos, scale: above.Scale}
	var axis geom.Vec3 // the bone at rest, in its parent's frame
	if c.kind != Branch {
		l.head, l.scale = parent.Apply(node.Local.Pos), above.ChildScale(node.Local.Scale)
		rest := tree.Similarity{Scale: node.Local.Scale, Rot: bone.Rest}
		local := rest.MatrixWith(m.Poses[n].Scale)
		axis = local.ApplyDir(bone.Rest.Unrotate(bone.Axis))
	}
	if c.kind == Spring {
		rest, lenSq := unit(parent.ApplyDir(axis))
		l.length = geom.Sqrt(lenSq) * bone.Len
		c.integrateSpring(&l, rest, bone, point)
		c.constrain(&l, bone)
	} else {
		l.length = c.frame.ApplyDir(bone.GravityOrGoal).Len()
		c.integrateParticle(&l, bone, point)
		c.constrain(&l, bone)
		c.projectLength(&l, bone)
	}

	dir := inverseDir(&parent, c.outputDir(&l))
	if c.kind == Branch {
		if pos := dir.Scale(l.length / parent.ApplyDir(dir).Len()); tree.Within(pos, MaxLocalPos) {
			node.Local.Pos = pos
		}
	} else {
		node.Local.Rot = l.arc(axis.Normalize(), dir).Mul(bone.Rest)
		m.Update(n)
	}
	if c.flags&Centered != 0 {
		l.tip = ToFrame(&c.frame, l.tip)
	}
	c.store(&l, point)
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
