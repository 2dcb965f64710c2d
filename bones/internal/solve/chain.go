package solve

import (
	"math"

	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// chain is one lane of a Block, while it is stepped.
type chain struct {
	*Pass
	block *Block
	lane  int
	kind  Kind
	flags Flags

	frame     geom.Affine // of the centre or anchor
	frameSize float32     // its scale

	// Of a Dynamic Bone component: the force of this step, its owner's movement and scale, and τ.
	force, move geom.Vec3
	size, tau   float32
}

// segment is one bone of a chain, while it is stepped.
type segment struct {
	parent geom.Quat // the world rotation of the node's parent
	head   geom.Vec3 // the node's world position
	scale  float32   // and scale
	length float32
	radius float32
	old    geom.Vec3 // the tip that the step starts from
	tip    geom.Vec3
	dir    geom.Vec3 // from head to tip; of unit length once the bone has its length
	lenSq  float32   // the squared length that the forces would have given the bone
	hit    float32
}

// unit returns v at unit length, or shorter if it has no usable direction, and its squared length.
func unit(v geom.Vec3) (geom.Vec3, float32) {
	n := v.Dot(v)
	if !(n < math.MaxFloat32) {
		return geom.Vec3{}, n
	}
	return v.Scale(1 / geom.Sqrt(lanes.Max(n, minLenSq))), n
}

// signed returns v, reversed if scale has its sign bit set.
func signed(v geom.Vec3, scale float32) geom.Vec3 {
	if math.Float32bits(scale)>>31 != 0 {
		return v.Neg()
	}
	return v
}

// run steps the chain from its root to its tip.
func (c *chain) run() {
	b, i := c.block, c.lane
	parent := &c.Nodes[b.parent(i)].World
	c.begin()
	for k := range b.Len {
		node, bone, point := &c.Nodes[b.node(i)+k], &c.Bones[b.bone(i)+k], &c.Points[b.point(i)+k]
		l := segment{parent: parent.Rot, head: parent.Pos, scale: parent.Scale}
		if c.kind != Branch {
			l.head, l.scale = parent.Apply(node.Local.Pos), parent.ChildScale(node.Local.Scale)
		}
		if c.kind == Spring {
			l.length = bone.Len * lanes.Abs(l.scale)
			c.integrateSpring(&l, signed(parent.Rot.Rotate(bone.Axis), l.scale), bone, point)
			c.constrain(&l, bone)
		} else {
			l.length = bone.Len * c.frameSize
			c.integrateParticle(&l, bone, point)
			c.constrain(&l, bone)
			c.projectLength(&l, bone)
		}
		c.writeBack(&l, node, bone, point)
		parent = &node.World
	}
}

// begin gathers what all bones of the chain share.
func (c *chain) begin() {
	if c.kind == Spring && c.flags&Centered == 0 {
		return
	}
	frame := &c.Nodes[c.block.frame(c.lane)].World
	c.frame, c.frameSize = frame.Matrix(), lanes.Abs(frame.Scale)
	if c.kind != Spring {
		forcing, owner := &c.Forcings[c.block.forcing(c.lane)], &c.Nodes[c.block.owner(c.lane)].World
		tilt := forcing.Down.Dot(c.frame.ApplyDir(forcing.Tilt)) / lanes.Max(c.frameSize, minLenSq)
		c.computeForce(forcing, owner.Apply(forcing.Offset), lanes.Abs(owner.Scale*forcing.Scale), tilt)
	}
}

// integrateSpring moves the tip of a VRM joint by its inertia and forces. rest is the direction that stiffness pulls it to.
func (c *chain) integrateSpring(l *segment, rest geom.Vec3, bone *Bone, point *Point) {
	size := float32(1)
	if c.Scaled {
		size = lanes.Abs(l.scale)
	}
	l.radius = bone.Radius * size
	force := bone.GravityOrGoal.Add(c.Wind).AddScaled(rest, bone.Stiffness).Scale(bone.Gain * c.Dt * size)
	vel, retention := point.Pos.Sub(point.Prev), bone.Retention
	if l.old = point.Pos; c.Share == 1 {
		point.Prev = point.Pos
	} else {
		l.old, retention = c.startTrial(l.old, vel, retention)
	}
	inertial := l.old.AddScaled(vel, retention)
	if c.flags&Centered != 0 {
		l.old, inertial = c.frame.Apply(l.old), c.frame.Apply(inertial)
	}
	l.dir, l.lenSq = unit(inertial.Sub(l.head).Add(force))
	l.tip = l.head.AddScaled(l.dir, l.length)
}

// startTrial starts a trial step. The head has moved for only a share of the tick, so the tip is given that share of its
// velocity, and the step adds only the change in it. A chain in steady motion then keeps its shape between ticks.
func (c *chain) startTrial(tip, vel geom.Vec3, retention float32) (geom.Vec3, float32) {
	return tip.AddScaled(vel, c.Share), retention - 1
}

// computeForce finds the force and the movement of a Dynamic Bone component. tilt is the part of gravity that the
// rest pose accounts for.
func (c *chain) computeForce(d *Forcing, owner geom.Vec3, size, tilt float32) {
	c.move, c.size = owner.Sub(d.OwnerPos), size
	if c.Share == 1 {
		d.OwnerPos = owner
	}
	c.tau = d.TauFixed + float32(d.TauRate*c.Dt)
	c.force = d.Sum.Sub(d.Down.Scale(lanes.Max(tilt, 0))).Scale(size).AddScaled(c.Wind, d.Period).Scale(c.tau)
}

// integrateParticle moves a Dynamic Bone particle by its inertia and forces, and then towards its animated place.
func (c *chain) integrateParticle(l *segment, bone *Bone, point *Point) {
	l.radius = bone.Radius * c.size
	goal := c.frame.ApplyDir(bone.GravityOrGoal)
	if c.flags&NoStep != 0 {
		l.hit, point.Prev = point.Hit, point.Prev.Add(c.move)
		l.dir = point.Pos.Add(c.move).Sub(l.head)
	} else {
		vel, retention := point.Pos.Sub(point.Prev), bone.Retention
		if point.Hit > 0 {
			retention = bone.HitRetention
		}
		if l.old = point.Pos.AddScaled(c.move, bone.Inertia); c.Share == 1 {
			point.Prev = l.old
		} else {
			l.old, retention = c.startTrial(l.old, vel, retention)
		}
		l.dir = l.old.Sub(l.head).AddScaled(vel, retention).AddScaled(c.force, bone.Gain)
		l.dir = l.dir.Lerp(goal, bone.Elasticity*c.tau)
	}
	stray, maxStray := l.dir.Sub(goal), bone.Stiffness*l.length
	if n := stray.Dot(stray); n > maxStray*maxStray {
		l.dir = goal.AddScaled(stray, maxStray/geom.Sqrt(n))
	}
	l.tip = l.head.Add(l.dir)
}

// projectLength puts a Dynamic Bone particle in its plane and at its length.
func (c *chain) projectLength(l *segment, bone *Bone) {
	if c.flags&Frozen != 0 && c.flags&NoStep == 0 {
		normal, _ := unit(c.frame.ApplyDir(bone.Normal))
		l.dir = l.dir.Sub(normal.Scale(normal.Dot(l.dir)))
	}
	l.dir, l.lenSq = unit(l.dir)
	l.tip = l.head.AddScaled(l.dir, l.length)
}

// outputDir returns the direction that the bone is given.
func (c *chain) outputDir(l *segment) geom.Vec3 {
	if c.Share == 1 {
		return l.dir
	}
	dir, _ := unit(l.old.Lerp(l.tip, c.Share).Sub(l.head))
	return dir
}

// writeBack turns or shifts the node to match the tip, and stores the tip.
func (c *chain) writeBack(l *segment, node *tree.Node, bone *Bone, point *Point) {
	dir := signed(l.parent.Unrotate(c.outputDir(l)), l.scale)
	if c.kind == Branch {
		node.Local.Pos = dir.Scale(bone.LocalLen)
	} else {
		node.Local.Rot = l.arc(bone.Axis, dir).Mul(bone.Rest)
		node.World = tree.Similarity{Pos: l.head, Scale: l.scale, Rot: l.parent.Mul(node.Local.Rot)}
	}
	if c.flags&Centered != 0 {
		d := l.tip.Sub(c.frame.Pos)
		l.tip = geom.Vec3{X: d.Dot(c.frame.X), Y: d.Dot(c.frame.Y), Z: d.Dot(c.frame.Z)}.
			Scale(1 / lanes.Max(c.frameSize*c.frameSize, minScaleSq))
	}
	c.store(l, point)
}

func (c *chain) store(l *segment, point *Point) {
	if c.Share == 1 {
		margin := geom.Vec3{X: denormalFlush, Y: denormalFlush, Z: denormalFlush}
		point.Pos, point.Hit = l.tip.Add(margin).Sub(margin), l.hit
	}
}

// arc returns the shortest rotation between two unit directions.
func (l *segment) arc(from, to geom.Vec3) geom.Quat {
	axis, w := from.Cross(to), from.Dot(to)+1
	if w < minOpposition {
		return l.halfTurn(from)
	}
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: w}.Normalize()
}

// halfTurn returns a rotation that reverses the bone. If the forces compress it, it is in an unstable balance and
// could stay so for ever, so its tip is moved aside.
func (l *segment) halfTurn(from geom.Vec3) geom.Quat {
	axis := from.Perp()
	if l.lenSq < l.length*l.length {
		l.tip = l.tip.AddScaled(l.parent.Rotate(axis), l.length*tipOffset)
	}
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z}.Normalize()
}

// Place returns the collider in the world, given its node's world transform.
func (m *LocalShape) Place(node *tree.Similarity) Shape {
	return NewShape(node.Apply(m.Offset), node.Rot.Rotate(m.Edge.Scale(node.Scale)), m.Fixed+float32(m.Scaled*lanes.Abs(node.Scale)))
}

// NewShape returns a collider that is given in the world's frame.
func NewShape(start, edge geom.Vec3, radius float32) Shape {
	return Shape{start, radius, edge, 1 / lanes.Max(edge.Dot(edge), minLenSq)}
}

// runLane does for one lane of a block whatever its stage calls for.
func (p *Pass) runLane(stage *Stage, b *Block, i int) {
	switch {
	case stage.Flags&NonUniform != 0:
		p.runNonUniform(stage, b, i)
	case stage.Kind == Rigid:
		parent := &p.Nodes[b.parent(i)].World
		for k := range b.Len {
			node := &p.Nodes[b.node(i)+k]
			node.World = parent.Mul(&node.Local)
			parent = &node.World
		}
	case stage.Kind == Collider:
		p.Shapes[b.shape(i)] = p.LocalShapes[b.localShape(i)].Place(&p.Nodes[b.node(i)].World)
	default:
		c := chain{Pass: p, block: b, lane: i, kind: stage.Kind, flags: stage.Flags}
		c.run()
	}
}
