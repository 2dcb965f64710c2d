package solve

import (
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
)

// runStretched is runLane for a character whose scale is not uniform. It takes lengths and directions from the tree's
// matrices, and shares the rest of a step with the other characters.
func (p *Pass) runStretched(stage *Stage, b *Block, i int) {
	m := &p.Members[b.Member[i]]
	first := b.node(i) - m.Base
	switch stage.Kind {
	case Follow:
		for k := range b.Len {
			m.Update(first + k)
		}
	case Place:
		mount, w := &p.Mounts[b.mount(i)], m.Matrix(first)
		edge := w.ApplyDir(mount.Edge)
		if Form(b.Frame[i]) == Wall {
			edge = mapNormal(&w, mount.Edge)
		}
		p.Shapes[b.shape(i)] = NewShape(w.Apply(mount.Offset), edge, mount.Fixed+float32(mount.Scaled*w.X.Len()))
	default:
		c := chain{Pass: p, block: b, lane: i, kind: stage.Kind, flags: stage.Flags}
		c.beginStretched(m)
		for k := range b.Len {
			c.stepStretched(m, first+k, &p.Bones[b.bone(i)+k], &p.Points[b.point(i)+k])
		}
	}
}

func (c *chain) beginStretched(m *Member) {
	c.frame = m.Matrix(c.block.frame(c.lane) - m.Base)
	if c.kind != Spring {
		drive, owner := &c.Drives[c.block.drive(c.lane)], m.Matrix(c.block.owner(c.lane)-m.Base)
		tilt, _ := unit(c.frame.ApplyDir(drive.Tilt))
		c.drive(drive, owner.Apply(drive.Offset), owner.X.Len()*drive.Scale, drive.Down.Dot(tilt)*drive.Tilt.Len())
	}
}

func (c *chain) stepStretched(m *Member, n int32, bone *Bone, point *Point) {
	node, above, parent := &m.Nodes[n], &m.Nodes[m.Parent[n]].World, m.Matrix(m.Parent[n])
	l := link{parent: above.Rot, head: parent.Pos, scale: above.Scale}
	var axis geom.Vec3 // the bone at rest, in its parent's frame
	if c.kind != Stem {
		l.head, l.scale = parent.Apply(node.Local.Pos), above.Times(node.Local.Scale)
		rest := tree.Row{Scale: node.Local.Scale, Rot: bone.Rest}
		local := rest.Stretch(m.Poses[n].Scale)
		axis = local.ApplyDir(bone.Rest.Unrotate(bone.Axis))
	}
	if c.kind == Spring {
		rest, lenSq := unit(parent.ApplyDir(axis))
		l.length = geom.Sqrt(lenSq) * bone.Len
		c.swing(&l, rest, bone, point)
		c.constrain(&l, bone)
	} else {
		l.length = c.frame.ApplyDir(bone.Pull).Len()
		c.pull(&l, bone, point)
		c.constrain(&l, bone)
		c.settle(&l, bone)
	}

	dir := unmap(&parent, c.shown(&l))
	if c.kind == Stem {
		if pos := dir.Scale(l.length / parent.ApplyDir(dir).Len()); tree.Within(pos, MaxSpan) {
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

// MaxSpan bounds the local position that a Stem is given.
const MaxSpan = 2e6

// ToFrame returns a point in the frame of m, or that frame's origin if m is flat.
func ToFrame(m *geom.Affine, p geom.Vec3) geom.Vec3 {
	inverse, _ := m.Inverse()
	if p = inverse.ApplyDir(p.Sub(m.Pos)); tree.Within(p, MaxState) {
		return p
	}
	return geom.Vec3{}
}

// unmap returns the unit direction that m takes to that of v.
func unmap(m *geom.Affine, v geom.Vec3) geom.Vec3 {
	u := geom.Vec3{X: m.Y.Cross(m.Z).Dot(v), Y: m.Z.Cross(m.X).Dot(v), Z: m.X.Cross(m.Y).Dot(v)}
	return signed(u.Normalize(), m.Det())
}

// mapNormal returns the direction of a plane's normal after m has moved the plane.
func mapNormal(m *geom.Affine, n geom.Vec3) geom.Vec3 {
	cofactors := geom.Affine{X: m.Y.Cross(m.Z), Y: m.Z.Cross(m.X), Z: m.X.Cross(m.Y)}
	return signed(cofactors.ApplyDir(n).Normalize(), m.Det())
}
