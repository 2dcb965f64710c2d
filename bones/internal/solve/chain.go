package solve

import (
	"math"

	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

const (
	tiny       = 1e-30 // a squared length with no usable direction
	minScaleSq = 1e-12 // a centre smaller than this is not divided by
	opposed    = 1e-6  // 1 + cos θ under which two directions count as opposite
	nudge      = 0.01  // in bone lengths: how far a bone balanced against its rest direction is tipped
	// Adding and subtracting this rounds a coordinate near zero to a multiple of 1e-13, so it never decays to a denormal.
	snap = 1.0 / (1 << 20)
	// MaxState bounds the coordinates of a Point.
	MaxState = 1e30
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

// link is one bone of a chain, while it is stepped.
type link struct {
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
	return v.Scale(1 / geom.Sqrt(lanes.Max(n, tiny))), n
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
		l := link{parent: parent.Rot, head: parent.Pos, scale: parent.Scale}
		if c.kind != Stem {
			l.head, l.scale = parent.Apply(node.Local.Pos), parent.Times(node.Local.Scale)
		}
		if c.kind == Spring {
			l.length = bone.Len * lanes.Abs(l.scale)
			c.swing(&l, signed(parent.Rot.Rotate(bone.Axis), l.scale), bone, point)
			c.constrain(&l, bone)
		} else {
			l.length = bone.Len * c.frameSize
			c.pull(&l, bone, point)
			c.constrain(&l, bone)
			c.settle(&l, bone)
		}
		c.finish(&l, node, bone, point)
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
		drive, owner := &c.Drives[c.block.drive(c.lane)], &c.Nodes[c.block.owner(c.lane)].World
		tilt := drive.Down.Dot(c.frame.ApplyDir(drive.Tilt)) / lanes.Max(c.frameSize, tiny)
		c.drive(drive, owner.Apply(drive.Offset), lanes.Abs(owner.Scale*drive.Scale), tilt)
	}
}

// swing moves the tip of a VRM joint by its inertia and forces. rest is the direction that stiffness pulls it to.
func (c *chain) swing(l *link, rest geom.Vec3, bone *Bone, point *Point) {
	size := float32(1)
	if c.Scaled {
		size = lanes.Abs(l.scale)
	}
	l.radius = bone.Radius * size
	force := bone.Pull.Add(c.Wind).AddScaled(rest, bone.Stiff).Scale(bone.Gain * c.Dt * size)
	vel, keep := point.Pos.Sub(point.Prev), bone.Keep
	if l.old = point.Pos; c.Share == 1 {
		point.Prev = point.Pos
	} else {
		l.old, keep = c.catchUp(l.old, vel, keep)
	}
	coast := l.old.AddScaled(vel, keep)
	if c.flags&Centered != 0 {
		l.old, coast = c.frame.Apply(l.old), c.frame.Apply(coast)
	}
	l.dir, l.lenSq = unit(coast.Sub(l.head).Add(force))
	l.tip = l.head.AddScaled(l.dir, l.length)
}

// catchUp starts a trial step. The head has moved for only a share of the tick, so the tip is given that share of its
// velocity, and the step adds only the change in it. A chain in steady motion then keeps its shape between ticks.
func (c *chain) catchUp(tip, vel geom.Vec3, keep float32) (geom.Vec3, float32) {
	return tip.AddScaled(vel, c.Share), keep - 1
}

// drive finds the force and the movement of a Dynamic Bone component. tilt is the gravity that its root shows already.
func (c *chain) drive(d *Drive, owner geom.Vec3, size, tilt float32) {
	c.move, c.size = owner.Sub(d.Last), size
	if c.Share == 1 {
		d.Last = owner
	}
	c.tau = d.TauFixed + float32(d.TauRate*c.Dt)
	c.force = d.Sum.Sub(d.Down.Scale(lanes.Max(tilt, 0))).Scale(size).AddScaled(c.Wind, d.Period).Scale(c.tau)
}

// pull moves a Dynamic Bone particle by its inertia and forces, and then towards its animated place.
func (c *chain) pull(l *link, bone *Bone, point *Point) {
	l.radius = bone.Radius * c.size
	goal := c.frame.ApplyDir(bone.Pull)
	if c.flags&Coasting != 0 {
		l.hit, point.Prev = point.Hit, point.Prev.Add(c.move)
		l.dir = point.Pos.Add(c.move).Sub(l.head)
	} else {
		vel, keep := point.Pos.Sub(point.Prev), bone.Keep
		if point.Hit > 0 {
			keep = bone.KeepHit
		}
		if l.old = point.Pos.AddScaled(c.move, bone.Inertia); c.Share == 1 {
			point.Prev = l.old
		} else {
			l.old, keep = c.catchUp(l.old, vel, keep)
		}
		l.dir = l.old.Sub(l.head).AddScaled(vel, keep).AddScaled(c.force, bone.Gain)
		l.dir = l.dir.Lerp(goal, bone.Elasticity*c.tau)
	}
	stray, slack := l.dir.Sub(goal), bone.Stiff*l.length
	if n := stray.Dot(stray); n > slack*slack {
		l.dir = goal.AddScaled(stray, slack/geom.Sqrt(n))
	}
	l.tip = l.head.Add(l.dir)
}

// settle puts a Dynamic Bone particle in its plane and at its length.
func (c *chain) settle(l *link, bone *Bone) {
	if c.flags&Frozen != 0 && c.flags&Coasting == 0 {
		normal, _ := unit(c.frame.ApplyDir(bone.Normal))
		l.dir = l.dir.Sub(normal.Scale(normal.Dot(l.dir)))
	}
	l.dir, l.lenSq = unit(l.dir)
	l.tip = l.head.AddScaled(l.dir, l.length)
}

// shown returns the direction that the bone is given.
func (c *chain) shown(l *link) geom.Vec3 {
	if c.Share == 1 {
		return l.dir
	}
	dir, _ := unit(l.old.Lerp(l.tip, c.Share).Sub(l.head))
	return dir
}

// finish turns or shifts the node to match the tip, and stores the tip.
func (c *chain) finish(l *link, node *tree.Node, bone *Bone, point *Point) {
	dir := signed(l.parent.Unrotate(c.shown(l)), l.scale)
	if c.kind == Stem {
		node.Local.Pos = dir.Scale(bone.Span)
	} else {
		node.Local.Rot = l.arc(bone.Axis, dir).Mul(bone.Rest)
		node.World = tree.Row{Pos: l.head, Scale: l.scale, Rot: l.parent.Mul(node.Local.Rot)}
	}
	if c.flags&Centered != 0 {
		d := l.tip.Sub(c.frame.Pos)
		l.tip = geom.Vec3{X: d.Dot(c.frame.X), Y: d.Dot(c.frame.Y), Z: d.Dot(c.frame.Z)}.
			Scale(1 / lanes.Max(c.frameSize*c.frameSize, minScaleSq))
	}
	c.store(l, point)
}

func (c *chain) store(l *link, point *Point) {
	if c.Share == 1 {
		margin := geom.Vec3{X: snap, Y: snap, Z: snap}
		point.Pos, point.Hit = l.tip.Add(margin).Sub(margin), l.hit
	}
}

// arc returns the shortest rotation between two unit directions.
func (l *link) arc(from, to geom.Vec3) geom.Quat {
	axis, w := from.Cross(to), from.Dot(to)+1
	if w < opposed {
		return l.halfTurn(from)
	}
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: w}.Normalize()
}

// halfTurn returns a rotation that reverses the bone. If the forces squeeze it, it is balanced on its head and could
// stay so for ever, so its tip is moved aside.
func (l *link) halfTurn(from geom.Vec3) geom.Quat {
	axis := from.Perp()
	if l.lenSq < l.length*l.length {
		l.tip = l.tip.AddScaled(l.parent.Rotate(axis), l.length*nudge)
	}
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z}.Normalize()
}

// Place returns the collider in the world, given its node's world transform.
func (m *Mount) Place(node *tree.Row) Shape {
	return NewShape(node.Apply(m.Offset), node.Rot.Rotate(m.Edge.Scale(node.Scale)), m.Fixed+float32(m.Scaled*lanes.Abs(node.Scale)))
}

// NewShape returns a collider that is given in the world's frame.
func NewShape(start, edge geom.Vec3, radius float32) Shape {
	return Shape{start, radius, edge, 1 / lanes.Max(edge.Dot(edge), tiny)}
}

// runLane does for one lane of a block whatever its stage calls for.
func (p *Pass) runLane(stage *Stage, b *Block, i int) {
	switch {
	case stage.Flags&Stretched != 0:
		p.runStretched(stage, b, i)
	case stage.Kind == Follow:
		parent := &p.Nodes[b.parent(i)].World
		for k := range b.Len {
			node := &p.Nodes[b.node(i)+k]
			node.World = parent.Mul(&node.Local)
			parent = &node.World
		}
	case stage.Kind == Place:
		p.Shapes[b.shape(i)] = p.Mounts[b.mount(i)].Place(&p.Nodes[b.node(i)].World)
	default:
		c := chain{Pass: p, block: b, lane: i, kind: stage.Kind, flags: stage.Flags}
		c.run()
	}
}
