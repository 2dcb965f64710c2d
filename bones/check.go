package bones

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/geom"
)

// The limits on input. They keep every square in the solver within float32, and every rig quick to bake.
const (
	maxNodes          = 1 << 17 // in a rig
	maxEntries        = 1 << 20 // in all the lists of a rig together
	maxChainColliders = 1 << 10 // that one spring or component lists, and likewise in a scene
	maxName           = 1 << 16 // bytes
	maxMagnitude      = 1e6     // of any coordinate, scale or setting
)

// The checks return errors that begin with the field's name, for the caller to say whose field it is.

func checkRange(name string, v, lo, hi float32) error {
	switch {
	case v >= lo && v <= hi:
		return nil
	case v-v != 0:
		return fmt.Errorf("%s is %v: %w", name, v, ErrNotFinite)
	}
	return fmt.Errorf("%s is %v, outside %v to %v: %w", name, v, lo, hi, ErrInvalid)
}

func checkFloat(name string, v float32) error {
	return checkRange(name, v, -maxMagnitude, maxMagnitude)
}
func checkSize(name string, v float32) error { return checkRange(name, v, 0, maxMagnitude) }

func inBounds(v geom.Vec3) bool {
	return v.X >= -maxMagnitude && v.X <= maxMagnitude && v.Y >= -maxMagnitude && v.Y <= maxMagnitude &&
		v.Z >= -maxMagnitude && v.Z <= maxMagnitude
}

func checkVec(name string, v geom.Vec3) error {
	switch {
	case inBounds(v):
		return nil
	case v.X-v.X != 0 || v.Y-v.Y != 0 || v.Z-v.Z != 0:
		return fmt.Errorf("%s is %v: %w", name, v, ErrNotFinite)
	}
	return fmt.Errorf("%s is %v, beyond ±%v: %w", name, v, maxMagnitude, ErrInvalid)
}

func checkQuat(name string, q geom.Quat) error {
	switch {
	case inBounds(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}) && q.W >= -maxMagnitude && q.W <= maxMagnitude:
		return nil
	case q.X-q.X != 0 || q.Y-q.Y != 0 || q.Z-q.Z != 0 || q.W-q.W != 0:
		return fmt.Errorf("%s is %v: %w", name, q, ErrNotFinite)
	}
	return fmt.Errorf("%s is %v, far from unit length: %w", name, q, ErrInvalid)
}

func checkIndex(name string, i, count int) error {
	if i < 0 || i >= count {
		return fmt.Errorf("%s is %d, and there are %d: %w", name, i, count, ErrInvalid)
	}
	return nil
}

func checkOptional(name string, i *int, count int) error {
	if i == nil {
		return nil
	}
	return checkIndex(name, *i, count)
}

func checkIndices(name string, list []int, count int) error {
	for k, i := range list {
		if i < 0 || i >= count {
			return checkIndex(fmt.Sprintf("%s[%d]", name, k), i, count)
		}
	}
	return nil
}

func checkCount(name string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("%s has %d entries, over %d: %w", name, count, limit, ErrLimit)
	}
	return nil
}

func (p *Pose) check() error {
	return cmp.Or(checkVec("Pos", p.Pos), checkQuat("Rot", p.Rot), checkVec("Scale", p.Scale))
}

func (c *Collider) check() error {
	return cmp.Or(checkIndex("Shape", int(c.Shape), int(Plane)+1), checkVec("Offset", c.Offset), checkVec("Tail", c.Tail),
		checkVec("Normal", c.Normal), checkSize("Radius", c.Radius))
}

func (p *JointParams) check() error {
	return cmp.Or(checkSize("Stiffness", p.Stiffness), checkRange("Drag", p.Drag, 0, 1), checkFloat("GravityPower", p.GravityPower),
		checkVec("GravityDir", p.GravityDir), checkSize("Radius", p.Radius))
}

func (l *Limit) check() error {
	return cmp.Or(checkIndex("Limit.Kind", int(l.Kind), int(LimitSpherical)+1), checkSize("Limit.Angle", l.Angle),
		checkSize("Limit.Pitch", l.Pitch), checkSize("Limit.Yaw", l.Yaw), checkQuat("Limit.Rot", l.Rot))
}

func (p *DynamicParams) check() error {
	return cmp.Or(checkSize("Damping", p.Damping), checkSize("Elasticity", p.Elasticity), checkSize("Stiffness", p.Stiffness),
		checkSize("Inertia", p.Inertia), checkSize("Friction", p.Friction), checkSize("Radius", p.Radius),
		checkVec("Gravity", p.Gravity), checkVec("Force", p.Force), checkRange("Weight", p.Weight, 0, 1),
		checkRange("Rate", p.Rate, -maxMagnitude, maxRate))
}

// maxRate is the most steps a second, for a system or a component.
const maxRate = 1000

func (c Curve) check() error {
	for i, k := range c {
		if err := cmp.Or(checkFloat("At", k.At), checkFloat("Value", k.Value)); err != nil {
			return fmt.Errorf("[%d].%w", i, err)
		}
		if i > 0 && k.At < c[i-1].At {
			return fmt.Errorf("[%d].At is %v, before the key ahead of it: %w", i, k.At, ErrInvalid)
		}
	}
	return nil
}

// rest returns the node's rest pose.
func (n *Node) rest() Pose {
	p := Pose{Pos: n.Pos, Rot: n.Rot, Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}
	if n.Scale != nil {
		p.Scale = *n.Scale
	}
	return p
}

// entries counts what the definition lists.
func (d *RigDef) entries() int {
	n := len(d.Colliders) + len(d.Springs) + len(d.SpringTrees) + len(d.DynamicBones)
	for _, s := range d.Springs {
		n += len(s.Joints) + len(s.Colliders)
	}
	for _, t := range d.SpringTrees {
		n += len(t.Roots) + len(t.Colliders) + len(t.FirstChild)
	}
	for _, b := range d.DynamicBones {
		n += len(b.Roots) + len(b.Exclusions) + len(b.Colliders)
		for _, c := range b.Curves.all() {
			n += len(*c)
		}
	}
	return n
}

// check tests every value and index of the definition. What needs the shape of the tree is tested while baking.
func (d *RigDef) check() error {
	if err := cmp.Or(checkCount("Nodes", len(d.Nodes), maxNodes), checkCount("RigDef", d.entries(), maxEntries)); err != nil {
		return err
	}
	return cmp.Or(checkEach("Nodes", d.Nodes, d.checkNode), checkEach("Colliders", d.Colliders, d.checkCollider),
		checkEach("Springs", d.Springs, d.checkSpring), checkEach("SpringTrees", d.SpringTrees, d.checkTree),
		checkEach("DynamicBones", d.DynamicBones, d.checkDynamic))
}

func checkEach[T any](name string, list []T, check func(*T) error) error {
	for i := range list {
		if err := check(&list[i]); err != nil {
			return fmt.Errorf("%s[%d].%w", name, i, err)
		}
	}
	return nil
}

func (d *RigDef) checkNode(n *Node) error {
	if n.Parent != -1 {
		if err := checkIndex("Parent", n.Parent, len(d.Nodes)); err != nil {
			return err
		}
	}
	rest := n.rest()
	return cmp.Or(checkCount("Name", len(n.Name), maxName), rest.check())
}

func (d *RigDef) checkCollider(c *Collider) error {
	return cmp.Or(checkIndex("Node", c.Node, len(d.Nodes)), c.check())
}

func (d *RigDef) checkChain(name string, colliders []int) error {
	return cmp.Or(checkCount("Name", len(name), maxName), checkCount("Colliders", len(colliders), maxChainColliders),
		checkIndices("Colliders", colliders, len(d.Colliders)))
}

func (d *RigDef) checkSpring(s *Spring) error {
	return cmp.Or(d.checkChain(s.Name, s.Colliders), checkOptional("Center", s.Center, len(d.Nodes)),
		checkEach("Joints", s.Joints, func(j *Joint) error {
			return cmp.Or(checkIndex("Node", j.Node, len(d.Nodes)), j.Params.check(), j.Limit.check())
		}))
}

func (d *RigDef) checkTree(t *SpringTree) error {
	for node, child := range t.FirstChild {
		if node < 0 || child < 0 || child >= len(d.Nodes) || d.Nodes[child].Parent != node {
			return fmt.Errorf("FirstChild[%d] is %d, which is not its child: %w", node, child, ErrInvalid)
		}
	}
	return cmp.Or(d.checkChain(t.Name, t.Colliders), checkOptional("Center", t.Center, len(d.Nodes)),
		checkIndices("Roots", t.Roots, len(d.Nodes)), t.Params.check())
}

func (d *RigDef) checkDynamic(b *DynamicBone) error {
	for i, c := range b.Curves.all() {
		if err := c.check(); err != nil {
			return fmt.Errorf("Curves.%s%w", [...]string{"Damping", "Elasticity", "Stiffness", "Inertia", "Friction", "Radius"}[i], err)
		}
	}
	return cmp.Or(d.checkChain(b.Name, b.Colliders), checkOptional("Owner", b.Owner, len(d.Nodes)),
		checkIndices("Roots", b.Roots, len(d.Nodes)), checkIndices("Exclusions", b.Exclusions, len(d.Nodes)),
		checkSize("EndLength", b.EndLength), checkVec("EndOffset", b.EndOffset),
		checkIndex("FreezeAxis", int(b.FreezeAxis), int(AxisZ)+1), checkIndex("Mode", int(b.Mode), int(UpdatePhysics)+1),
		b.Params.check())
}
