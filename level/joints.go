package level

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
	"github.com/slate/slate/physics"
)

// A joint is between two of the level's bodies. Its drives depend on their masses, and are set when they are added.
type joint struct {
	label  string
	a, b   int
	def    physics.JointDef
	drives drives // by physics.Freedom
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
		e.addJoint(whole, limits[described], descriptions[described].Field("drives"))
	}
}

// addJoint completes a joint that has its bodies and frames, and adds it.
func (e *extension) addJoint(j joint, f freedoms, list gltf.Value) {
	drives := e.readDrives(j.label, &f, list)
	def, z, ok := f.joint(&drives)
	if f.inexact {
		e.warnf("%s has a joint whose limits are replaced by the nearest hard cone or box", j.label)
	}
	if !ok {
		if !j.def.Collide {
			e.apart = append(e.apart, [2]int{j.a, j.b})
		}
		return
	}
	shift, turn := f.offset()
	def.FrameA, def.FrameB, def.Collide = j.def.FrameA, j.def.FrameB, j.def.Collide
	def.FrameA.Pos = def.FrameA.Apply(shift)
	def.FrameA.Rot, def.FrameB.Rot = def.FrameA.Rot.Mul(zTo[z]), def.FrameB.Rot.Mul(turn.Conj()).Mul(zTo[z])
	for own := range 3 {
		j.drives[own], j.drives[3+own] = drives[fileAxis(own, z)], drives[3+fileAxis(own, z)]
	}
	j.def = def
	e.joints = append(e.joints, j)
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
