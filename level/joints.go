package level

import (
	"cmp"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

// A joint is between two of the level's bodies. Its drive depends on their masses, and is set when they are added.
type joint struct {
	label string
	a, b  int
	def   physics.JointDef
	axis  int // of its coordinate, in the file's frames
	drive *drive
}

// zTo turns the z axis, about which physics has a joint's coordinate, to each axis.
var zTo = [3]geom.Quat{{X: 0.5, Y: 0.5, Z: 0.5, W: 0.5}, {X: -0.5, Y: -0.5, Z: -0.5, W: 0.5}, {W: 1}}

func (e *extension) readJoints(descriptions []gltf.Value) {
	anchor := -1
	limits := map[int]freedoms{}
	for i := range e.nodes {
		n, v := &e.nodes[i], e.values[e.sources[i]].Extension(khrBodies).Field("joint")
		if !v.Exists() {
			continue
		}
		other, found := v.Field("connectedNode").Index(len(e.tree), "nodes")
		described, known := v.Field("joint").Index(len(descriptions), "joints")
		if !found || !known {
			return
		}
		if e.placed[other] == 0 || e.nodes[e.placed[other]-1].body == n.body {
			e.warnf("%s has a joint to its own body, or to a node outside the scene, which is left out", n.label)
			continue
		}
		if _, known := limits[described]; !known {
			limits[described] = readLimits(descriptions[described].Field("limits"))
		}
		whole := joint{label: n.label}
		whole.a, whole.def.FrameA = e.attach(n, &anchor)
		whole.b, whole.def.FrameB = e.attach(&e.nodes[e.placed[other]-1], &anchor)
		whole.def.Collide = v.Field("enableCollision").Bool()
		e.addChain(whole, limits[described], descriptions[described].Field("drives"))
	}
}

// addChain adds the joints that stand for one with the given freedoms, and a link between each two.
func (e *extension) addChain(whole joint, f freedoms, drives gltf.Value) {
	chain, first := f.stages(), len(e.joints)
	if f.inexact {
		e.warnf("%s has a joint whose limits are replaced by the nearest hard cone or box", whole.label)
	}
	if len(chain) > 1 {
		e.warnf("%s has a joint that is replaced by %d in a row, with links between them that add to its inertia", whole.label, len(chain))
	}
	if len(chain) != 1 && !whole.def.Collide {
		e.apart = append(e.apart, [2]int{whole.a, whole.b})
	}
	shift, turn := f.offset()
	from, frame := whole.a, whole.def.FrameA.Mul(geom.Transform{Pos: shift, Rot: geom.Identity()})
	for i, s := range chain {
		j := joint{label: whole.label, a: from, b: whole.b, def: s.def, axis: s.axis}
		j.def.FrameA, j.def.FrameB, j.def.Collide = frame, whole.def.FrameB, whole.def.Collide
		if i < len(chain)-1 {
			j.b, j.def.FrameB = e.addLink(&whole, e.bodies[from].pose.Mul(frame), s.axis), geom.Transform{Rot: geom.Identity()}
		} else {
			j.def.FrameB.Rot = j.def.FrameB.Rot.Mul(turn.Conj())
		}
		from, frame = j.b, j.def.FrameB
		j.def.FrameA.Rot, j.def.FrameB.Rot = j.def.FrameA.Rot.Mul(zTo[s.axis]), j.def.FrameB.Rot.Mul(zTo[s.axis])
		e.joints = append(e.joints, j)
	}
	e.readDrives(whole.label, e.joints[first:], drives)
}

// addLink adds a weightless body without parts. It starts at a frame, moved along one axis as far as the joint's far end is.
func (e *extension) addLink(whole *joint, at geom.Transform, axis int) int {
	along, end := at.Rot.Rotate(unitAxes[axis]), e.bodies[whole.b].pose.Apply(whole.def.FrameB.Pos)
	at.Pos = at.Pos.AddScaled(along, end.Sub(at.Pos).Dot(along))
	e.bodies = append(e.bodies, body{label: "a link of " + whole.label, pose: at, between: &[2]int{whole.a, whole.b}})
	return len(e.bodies) - 1
}

// weighLink gives a link a share of the lighter end's mass. Only sliders lie between it and the first end,
// so it turns with that one, and takes a share of its inertia. A lighter link would make the chain soft.
func (in *Instance) weighLink(link physics.Body, between *[2]int) error {
	const (
		share = 0.25
		fixed = 1e3 // times the other end's, stands for the inertia of a body that is not dynamic
	)
	var total, moment [2]float32
	for end, i := range between {
		m, err := in.world.Mass(in.Bodies[i])
		if err != nil {
			return err
		}
		if in.level.bodies[i].kind == physics.Dynamic {
			total[end], moment[end] = m.Total, min(m.Moments.X, m.Moments.Y, m.Moments.Z)
		}
	}
	mass := min(cmp.Or(total[0], total[1], 1), cmp.Or(total[1], total[0], 1))
	inertia := share * cmp.Or(moment[0], fixed*moment[1], 1)
	return in.world.SetMass(link, physics.Mass{Total: share * mass, Moments: geom.Vec3{X: inertia, Y: inertia, Z: inertia}})
}

// attach returns a node's body and its frame there. What is on no body is on the anchor, a static body without parts.
func (e *extension) attach(n *node, anchor *int) (int, geom.Transform) {
	on := n.body
	if on < 0 {
		if *anchor < 0 {
			*anchor = e.addBody(&node{label: "the anchor of joints", world: identity}, physics.Static)
		}
		on = *anchor
	}
	pose, _ := split(&n.world)
	return on, relative(e.bodies[on].pose, pose)
}
