// Package world keeps chains out of shapes that the system does not hold, and learns of only by asking. It runs between
// steps. It turns the bones of one character out of those shapes, and leaves each tip the planes that it rests on, which
// the next step then keeps it in front of. It writes only that character's rotations, points and contacts.
package world

import (
	"github.com/slate/slate/bones/internal/rig"
	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/bones/internal/state"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// Obstacles is bones.Obstacles, with its answers checked. After a failure it meets nothing.
type Obstacles interface {
	Overlaps(center geom.Vec3, radius float32) bool
	CastSphere(from, to geom.Vec3, radius float32) (Hit, bool)
}

// Hit is bones.Hit, with a unit normal.
type Hit struct {
	Pos, Normal geom.Vec3
	Fraction    float32
}

// Collider holds what is reused from one character to the next.
type Collider struct {
	state     *state.State
	character *state.Character
	rig       *rig.Rig
	tree      tree.Tree
	obstacles Obstacles
	tips      []geom.Vec3 // of each joint, as the step left it
	radii     []float32
}

// Collide turns the character's bones out of the obstacles. It must have room for contacts.
func (k *Collider) Collide(s *state.State, c *state.Character, obstacles Obstacles) {
	k.state, k.character, k.rig, k.obstacles = s, c, s.ViewTree(c, &k.tree), obstacles
	k.tree.Refresh()
	k.measure()
	joints := k.rig.Joints
	if len(joints) == 0 || !k.near(0, len(joints)) {
		c.ContactFrame = 0
		return
	}
	contacts := s.RenewContacts(c)
	for lo, hi := 0, 0; lo < len(joints); lo = hi {
		for hi < len(joints) && joints[hi].Node < k.tree.End[joints[lo].Node] {
			hi++
		}
		if !k.near(lo, hi) {
			clear(contacts[lo:hi])
			continue
		}
		for j := lo; j < hi; j++ {
			k.collideJoint(j, &contacts[j])
		}
	}
}

// tip returns the far end of a joint whose node is up to date.
func (k *Collider) tip(j *rig.Joint) geom.Vec3 {
	if j.Kind == solve.Branch {
		return k.tree.Nodes[j.Node].World.Pos
	}
	tail := j.Tail
	if j.Child != state.None {
		tail = k.tree.Nodes[j.Child].Local.Pos
	}
	return new(k.tree.Matrix(j.Node)).Apply(tail)
}

// measure fills the tips and their radii.
func (k *Collider) measure() {
	s, r := k.state, k.rig
	k.tips, k.radii = state.Resize(k.tips, len(r.Joints)), state.Resize(k.radii, len(r.Joints))
	tuning := s.TuningOf(k.character, &k.tree)
	for i := range r.Joints {
		j, radius := &r.Joints[i], tuning.Radius(i)
		if j.Kind != solve.Spring {
			radius *= lanes.Abs(k.tree.Nodes[r.Components[j.Component].Owner()].World.Scale)
		} else if s.Config.ScaleForces {
			radius *= lanes.Abs(k.tree.Nodes[j.Node].World.Scale)
		}
		k.tips[i], k.radii[i] = k.tip(j), lanes.Max(radius, minRadius)
	}
}

// near reports whether any obstacle may touch the joints from lo up to hi.
func (k *Collider) near(lo, hi int) bool {
	bounds, radius := geom.Bounds{Min: k.tips[lo], Max: k.tips[lo]}, float32(0)
	for i := lo; i < hi; i++ {
		head, tip := k.tree.Nodes[k.rig.Joints[i].Node].World.Pos, k.tips[i]
		bounds, radius = bounds.Union(geom.Bounds{Min: head.Min(tip), Max: head.Max(tip)}), lanes.Max(radius, k.radii[i])
	}
	half := bounds.Max.Sub(bounds.Min).Scale(0.5)
	return k.obstacles.Overlaps(bounds.Min.Add(half), half.Len()+radius+margin(radius))
}

func (k *Collider) collideJoint(i int, contacts *solve.Contacts) {
	t, j, known := &k.tree, &k.rig.Joints[i], *contacts
	if *contacts = (solve.Contacts{}); t.Poses[j.Node].Driven&tree.DrivenRot == 0 || j.Kind == solve.Branch {
		return
	}
	t.RefreshTo(j.Node)
	tip := k.tip(j)
	b := bone{obstacles: k.obstacles, head: t.Nodes[j.Node].World.Pos, radius: k.radii[i]}
	b.length, b.wanted = tip.Sub(b.head).Len(), k.tips[i].Sub(b.head).Normalize()
	if b.wanted == (geom.Vec3{}) || !(b.length > 0) {
		return
	}
	b.findContacts(&known)
	if *contacts = b.contacts; b.dir != b.wanted || tip != k.tips[i] {
		k.turn(j.Node, tip.Sub(b.head), b.dir)
	}
	k.pushPoint(j, &k.state.Points.Items[int(k.character.Points)+i], contacts)
}

// turn turns a node so that one direction in the world becomes another.
func (k *Collider) turn(n int32, from, to geom.Vec3) {
	parent, local := k.tree.Matrix(k.tree.Parent[n]), &k.tree.Nodes[n].Local
	parent.Pos = geom.Vec3{}
	local.Rot = geom.Arc(solve.ToFrame(&parent, from), solve.ToFrame(&parent, to)).Mul(local.Rot).Normalize()
	k.tree.Invalidate(n)
}

// pushPoint moves a tip's state out of its contacts. If the next step did that, the tip would bounce.
func (k *Collider) pushPoint(j *rig.Joint, point *solve.Point, contacts *solve.Contacts) {
	if !contacts[0].Exists() {
		return
	}
	center := geom.NewAffine(geom.Vec3{}, geom.Identity(), geom.Vec3{X: 1, Y: 1, Z: 1})
	if j.Center != state.None {
		center = k.tree.Matrix(j.Center)
	}
	for _, contact := range contacts {
		if pos := center.Apply(point.Pos); contact.Depth(pos) > 0 {
			point.Pos = solve.ToFrame(&center, pos.AddScaled(contact.Normal, contact.Depth(pos)))
		}
	}
}
