package rigdef

import (
	"cmp"
	"fmt"

	"github.com/slate/slate/bones/internal/valid"
	"github.com/slate/slate/geom"
)

//lint:file-ignore ST1005 an error begins with the name of a field, for the caller to say whose it is

func (p *Pose) Check() error {
	return cmp.Or(valid.Vec("Pos", p.Pos), valid.Quat("Rot", p.Rot), valid.Vec("Scale", p.Scale))
}

// minBoxHalf, in metres, leaves each axis of a box a direction.
const minBoxHalf = 1e-6

func (c *Collider) Check() error {
	switch {
	case c.Inside && (c.Shape == TaperedCapsule || c.Shape == Box):
		return fmt.Errorf("Inside is set, but only a sphere, capsule or plane can keep chains inside: %w", valid.ErrInvalid)
	case c.Shape != TaperedCapsule && c.TailRadius != 0:
		return fmt.Errorf("TailRadius is %v, but the Shape is not TaperedCapsule: %w", c.TailRadius, valid.ErrInvalid)
	case c.Shape != Box && (c.Half != geom.Vec3{} || c.Rot != geom.Quat{}):
		return fmt.Errorf("Half is %v and Rot %v, but the Shape is not Box: %w", c.Half, c.Rot, valid.ErrInvalid)
	case c.Shape == Box:
		side := func(name string, v float32) error { return valid.Range(name, v, minBoxHalf, valid.MaxMagnitude) }
		if err := cmp.Or(side("Half.X", c.Half.X), side("Half.Y", c.Half.Y), side("Half.Z", c.Half.Z), valid.Quat("Rot", c.Rot)); err != nil {
			return err
		}
	}
	return cmp.Or(valid.Index("Shape", int(c.Shape), int(shapes)), valid.Size("TailRadius", c.TailRadius), valid.Vec("Offset", c.Offset), valid.Vec("Tail", c.Tail),
		valid.Vec("Normal", c.Normal), valid.Size("Radius", c.Radius))
}

func (p *JointParams) Check() error {
	return cmp.Or(valid.Size("Stiffness", p.Stiffness), valid.Range("Drag", p.Drag, 0, 1), valid.Float("GravityPower", p.GravityPower),
		valid.Vec("GravityDir", p.GravityDir), valid.Size("Radius", p.Radius))
}

func (l *Limit) Check() error {
	return cmp.Or(valid.Index("Limit.Kind", int(l.Kind), int(LimitSpherical)+1), valid.Size("Limit.Angle", l.Angle),
		valid.Size("Limit.Pitch", l.Pitch), valid.Size("Limit.Yaw", l.Yaw), valid.Quat("Limit.Rot", l.Rot))
}

func (p *DynamicParams) Check() error {
	return cmp.Or(valid.Size("Damping", p.Damping), valid.Size("Elasticity", p.Elasticity), valid.Size("Stiffness", p.Stiffness),
		valid.Size("Inertia", p.Inertia), valid.Size("Friction", p.Friction), valid.Size("Radius", p.Radius),
		valid.Vec("Gravity", p.Gravity), valid.Vec("Force", p.Force), valid.Range("Weight", p.Weight, 0, 1),
		valid.Range("Rate", p.Rate, -valid.MaxMagnitude, valid.MaxRate))
}

func (c Curve) Check() error {
	for i, k := range c {
		if err := cmp.Or(valid.Float("At", k.At), valid.Float("Value", k.Value)); err != nil {
			return fmt.Errorf("[%d].%w", i, err)
		}
		if i > 0 && k.At < c[i-1].At {
			return fmt.Errorf("[%d].At is %v, before the key ahead of it: %w", i, k.At, valid.ErrInvalid)
		}
	}
	return nil
}

// Rest returns the node's rest pose.
func (n *Node) Rest() Pose {
	p := Pose{Pos: n.Pos, Rot: n.Rot, Scale: geom.Vec3{X: 1, Y: 1, Z: 1}}
	if n.Scale != nil {
		p.Scale = *n.Scale
	}
	return p
}

// entries counts what the definition lists.
func (d *Rig) entries() int {
	n := len(d.Colliders) + len(d.Springs) + len(d.SpringTrees) + len(d.DynamicBones)
	for _, s := range d.Springs {
		n += len(s.Joints) + len(s.Colliders)
	}
	for _, t := range d.SpringTrees {
		n += len(t.Roots) + len(t.Colliders) + len(t.FirstChild)
	}
	n += d.linkedChains()
	for _, b := range d.DynamicBones {
		n += len(b.Roots) + len(b.Exclusions) + len(b.Colliders)
		for _, c := range b.Curves.All() {
			n += len(*c)
		}
	}
	return n
}

func (d *Rig) linkedChains() (n int) {
	for _, c := range d.Cloths {
		n += len(c.Chains)
	}
	return n
}

// Check tests every value and index of the definition. What needs the shape of the tree is tested while baking.
func (d *Rig) Check() error {
	if err := cmp.Or(valid.Count("Nodes", len(d.Nodes), valid.MaxNodes), valid.Count("RigDef", d.entries(), valid.MaxEntries),
		valid.Count("Cloths", d.linkedChains(), valid.MaxLinked)); err != nil {
		return err
	}
	return cmp.Or(valid.Each("Nodes", d.Nodes, d.checkNode), valid.Each("Colliders", d.Colliders, d.checkCollider),
		valid.Each("Springs", d.Springs, d.checkSpring), valid.Each("SpringTrees", d.SpringTrees, d.checkTree),
		valid.Each("DynamicBones", d.DynamicBones, d.checkDynamic), valid.Each("Cloths", d.Cloths, d.checkCloth))
}

func (d *Rig) checkCloth(c *Cloth) error {
	if len(c.Chains) < 2 || c.Closed && len(c.Chains) < 3 {
		return fmt.Errorf("Chains has %d entries, and a cloth needs 2, or 3 if it is closed: %w", len(c.Chains), valid.ErrInvalid)
	}
	return cmp.Or(valid.Count("Name", len(c.Name), valid.MaxName), valid.Indices("Chains", c.Chains, len(d.Nodes)),
		valid.Size("Stretch", c.Stretch), valid.Size("Shear", c.Shear))
}

func (d *Rig) checkNode(n *Node) error {
	if n.Parent != -1 {
		if err := valid.Index("Parent", n.Parent, len(d.Nodes)); err != nil {
			return err
		}
	}
	rest := n.Rest()
	return cmp.Or(valid.Count("Name", len(n.Name), valid.MaxName), rest.Check())
}

func (d *Rig) checkCollider(c *Collider) error {
	return cmp.Or(valid.Index("Node", c.Node, len(d.Nodes)), c.Check())
}

func (d *Rig) checkChain(name string, colliders []int) error {
	return cmp.Or(valid.Count("Name", len(name), valid.MaxName), valid.Count("Colliders", len(colliders), valid.MaxColliders),
		valid.Indices("Colliders", colliders, len(d.Colliders)))
}

func (d *Rig) checkSpring(s *Spring) error {
	return cmp.Or(d.checkChain(s.Name, s.Colliders), valid.Optional("Center", s.Center, len(d.Nodes)),
		valid.Each("Joints", s.Joints, func(j *Joint) error {
			return cmp.Or(valid.Index("Node", j.Node, len(d.Nodes)), j.Params.Check(), j.Limit.Check())
		}))
}

func (d *Rig) checkTree(t *SpringTree) error {
	for node, child := range t.FirstChild {
		if node < 0 || child < 0 || child >= len(d.Nodes) || d.Nodes[child].Parent != node {
			return fmt.Errorf("FirstChild[%d] is %d, which is not its child: %w", node, child, valid.ErrInvalid)
		}
	}
	return cmp.Or(d.checkChain(t.Name, t.Colliders), valid.Optional("Center", t.Center, len(d.Nodes)),
		valid.Indices("Roots", t.Roots, len(d.Nodes)), t.Params.Check())
}

func (d *Rig) checkDynamic(b *DynamicBone) error {
	for i, c := range b.Curves.All() {
		if err := c.Check(); err != nil {
			return fmt.Errorf("Curves.%s%w", [...]string{"Damping", "Elasticity", "Stiffness", "Inertia", "Friction", "Radius"}[i], err)
		}
	}
	return cmp.Or(d.checkChain(b.Name, b.Colliders), valid.Optional("Owner", b.Owner, len(d.Nodes)),
		valid.Indices("Roots", b.Roots, len(d.Nodes)), valid.Indices("Exclusions", b.Exclusions, len(d.Nodes)),
		valid.Size("EndLength", b.EndLength), valid.Vec("EndOffset", b.EndOffset),
		valid.Index("FreezeAxis", int(b.FreezeAxis), int(AxisZ)+1), valid.Index("Mode", int(b.Mode), int(UpdatePhysics)+1),
		b.Params.Check())
}
