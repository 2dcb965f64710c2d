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
	block  *Block
	lane   int
	kind   Kind
	flags  Flags
	shapes *laneShapes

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
	axis   geom.Vec3 // under a NonUniform scale, the bone at rest in its parent's frame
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

func (c *chain) bone(depth int32) *Bone      { return &c.Bones[c.block.bone(c.lane)+depth] }
func (c *chain) point(depth int32) *Point    { return &c.Points[c.block.point(c.lane)+depth] }
func (c *chain) node(depth int32) *tree.Node { return &c.Nodes[c.block.node(c.lane)+depth] }

// begin makes c a lane of a block, and gathers what all bones of its chain share.
func (c *chain) begin(p *Pass, stage *Stage, b *Block, lane int, shapes *laneShapes) {
	*c = chain{Pass: p, block: b, lane: lane, kind: stage.Kind, flags: stage.Flags, shapes: shapes}
	switch {
	case c.kind == Spring && c.flags&Centered == 0:
		return
	case c.flags&NonUniform != 0:
		c.beginNonUniform()
		return
	}
	frame := &c.Nodes[b.frame(lane)].World
	c.frame, c.frameSize = frame.Matrix(), lanes.Abs(frame.Scale)
	if c.kind != Spring {
		forcing, owner := &c.Forcings[b.forcing(lane)], &c.Nodes[b.owner(lane)].World
		tilt := forcing.Down.Dot(c.frame.ApplyDir(forcing.Tilt)) / lanes.Max(c.frameSize, minLenSq)
		c.computeForce(forcing, owner.Apply(forcing.Offset), lanes.Abs(owner.Scale*forcing.Scale), tilt)
	}
}

// integrate makes l the bone at a depth, and moves its tip by its inertia and forces.
func (c *chain) integrate(l *segment, depth int32) {
	if c.flags&NonUniform != 0 {
		c.integrateNonUniform(l, depth)
		return
	}
	parent, node, bone := &c.Nodes[c.block.parent(c.lane)].World, c.node(depth), c.bone(depth)
	if depth > 0 {
		parent = &c.node(depth - 1).World
	}
	*l = segment{parent: parent.Rot, head: parent.Pos, scale: parent.Scale}
	if c.kind != Branch {
		l.head, l.scale = parent.Apply(node.Local.Pos), parent.ChildScale(node.Local.Scale)
	}
	if c.kind == Spring {
		l.length = bone.Len * lanes.Abs(l.scale)
		c.integrateSpring(l, signed(parent.Rot.Rotate(bone.Axis), l.scale), bone, c.point(depth))
	} else {
		l.length = bone.Len * c.frameSize
		c.integrateParticle(l, bone, c.point(depth))
	}
}

// constrainAll applies all constraints to the bone at a depth.
func (c *chain) constrainAll(l *segment, depth int32) {
	bone := c.bone(depth)
	if c.constrain(l, bone); c.kind != Spring {
		c.projectLength(l, bone)
	}
	if c.Touching && c.flags&NoStep == 0 {
		if contacts := c.contactsOf(c.block, c.lane, depth); contacts != nil {
			l.keepClear(contacts, c.kind)
		}
	}
}

// finish writes back the bone at a depth.
func (c *chain) finish(l *segment, depth int32) {
	if c.flags&NonUniform != 0 {
		c.writeBackNonUniform(l, depth)
		return
	}
	c.writeBack(l, c.node(depth), c.bone(depth), c.point(depth))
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

// runLane does for one lane of a block whatever its stage calls for, unless that is Linked.
func (p *Pass) runLane(stage *Stage, b *Block, i int, shapes *laneShapes) {
	switch {
	case stage.Kind >= Spring:
		var c chain
		var l segment
		c.begin(p, stage, b, i, shapes)
		for depth := range b.Lens[i] {
			c.integrate(&l, depth)
			c.constrainAll(&l, depth)
			c.finish(&l, depth)
		}
	case stage.Flags&NonUniform != 0:
		p.runNonUniform(stage, b, i)
	case stage.Kind == Rigid:
		parent := &p.Nodes[b.parent(i)].World
		for k := range b.Len {
			node := &p.Nodes[b.node(i)+k]
			node.World = parent.Mul(&node.Local)
			parent = &node.World
		}
	default:
		p.Shapes[b.shape(i)] = p.LocalShapes[b.localShape(i)].Place(&p.Nodes[b.node(i)].World)
	}
}
