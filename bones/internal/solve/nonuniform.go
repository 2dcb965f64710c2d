package solve

import (
	"math"
	"slices"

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

// runStretched is runNonUniform for whole blocks, by the kernels.
func (s *Solver) runStretched(stage *Stage, blocks []Block) {
	a, w := &s.args, &s.works[0]
	if stage.Kind == Collider {
		a.localShapes, a.shapes = &s.LocalShapes[0], &s.Shapes[0]
		placeStretchedAsm(a, &blocks[0], w, len(blocks))
		for k := range blocks {
			if slices.Contains(blocks[k].Frame[:], int32(Plane)) {
				s.runLanes(stage, &blocks[k], nil)
			}
		}
		return
	}
	a.spring, a.centered, a.rigid = 1, 0, 1
	beginStretchedAsm(a, &blocks[0], w, len(blocks))
	for depth := range blocks[0].Len {
		blocks = reaching(blocks, depth)
		a.nodes, a.axes = &s.Nodes[depth], &s.Axes[depth]
		headStretchedAsm(a, &blocks[0], w, len(blocks))
		axesAsm(a, &blocks[0], w, len(blocks))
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
		l.axis = bone.Rest.Rotate(bone.Rest.Unrotate(bone.Axis).Mul(m.Axes[n].Stretch.Scale(node.Local.Scale)))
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
		axis, _ := unit(l.axis)
		node.Local.Rot = l.arc(axis, dir).Mul(c.bone(depth).Rest)
		m.Update(n)
	}
	if c.flags&Centered != 0 {
		l.tip = toCenter(&c.frame, l.tip)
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

// adjugate returns m⁻¹·v, times the determinant of m.
func adjugate(m *geom.Affine, v geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: m.Y.Cross(m.Z).Dot(v), Y: m.Z.Cross(m.X).Dot(v), Z: m.X.Cross(m.Y).Dot(v)}
}

// toCenter is ToFrame as the kernels round it.
func toCenter(m *geom.Affine, p geom.Vec3) geom.Vec3 {
	if p = adjugate(m, p.Sub(m.Pos)).Scale(1 / m.Det()); p.Dot(p) < math.MaxFloat32 {
		return p
	}
	return geom.Vec3{}
}

// inverseDir returns the unit direction that m takes to that of v.
func inverseDir(m *geom.Affine, v geom.Vec3) geom.Vec3 {
	u, _ := unit(adjugate(m, v))
	return signed(u, m.Det())
}

// mapNormal returns the direction of a plane's normal after m has moved the plane.
func mapNormal(m *geom.Affine, n geom.Vec3) geom.Vec3 {
	cofactors := geom.Affine{X: m.Y.Cross(m.Z), Y: m.Z.Cross(m.X), Z: m.X.Cross(m.Y)}
	return signed(cofactors.ApplyDir(n).Normalize(), m.Det())
}
