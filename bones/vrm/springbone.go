package vrm

import (
	"math"
	"strings"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// readSpringBone reads the extension VRMC_springBone, of VRM 1.0.
func (b *builder) readSpringBone(extension gltf.Value) {
	checkSpecVersion(extension)
	var kept []int // for each collider of the file, its index in the rig, or -1
	for _, v := range extension.Field("colliders").Items() {
		index := -1
		if c, ok := b.readCollider(v); ok {
			index = b.addCollider(v, c)
		}
		kept = append(kept, index)
	}
	for _, group := range extension.Field("colliderGroups").Items() {
		var list []int
		for _, v := range group.Field("colliders").Items() {
			if i, ok := reference(v, len(kept), "colliders"); ok && kept[i] >= 0 {
				list = append(list, kept[i])
			}
		}
		b.addGroup(group, list)
	}
	for _, v := range extension.Field("springs").Items() {
		b.readSpring(v)
	}
}

func checkSpecVersion(extension gltf.Value) {
	switch v := extension.Field("specVersion"); {
	case !v.Exists():
		v.Warnf("is missing; read as 1.0")
	case v.Text() != "1.0" && !strings.HasPrefix(v.Text(), "1.0-"):
		v.Warnf("is %q; read as 1.0", v.Text())
	}
}

func (b *builder) readCollider(v gltf.Value) (bones.Collider, bool) {
	node, placed := reference(v.Field("node"), len(b.nodes), "nodes")
	base := v.Field("shape")
	c, ok := readShape(base)
	if extension := v.Extension("VRMC_springBone_extended_collider"); extension.Exists() {
		checkSpecVersion(extension)
		if extended, known := readShape(extension.Field("shape")); known {
			if !ok {
				base.Warnf("is missing; the extended shape is used")
			}
			c, ok = extended, true
		} else {
			extension.Warnf("has no sphere, capsule or plane; ignored")
		}
	}
	if !ok {
		base.Warnf("has no sphere or capsule; the collider was dropped")
	}
	c.Node = node
	return c, ok && placed
}

func readShape(shape gltf.Value) (c bones.Collider, ok bool) {
	var v gltf.Value
	if v = shape.Field("sphere"); v.Exists() {
		c.Shape = bones.Sphere
	} else if v = shape.Field("capsule"); v.Exists() {
		c.Shape, c.Tail = bones.Capsule, v.Field("tail").Vec3(geom.Vec3{})
	} else if v = shape.Field("plane"); v.Exists() {
		c.Shape, c.Normal = bones.Plane, v.Field("normal").Vec3(geom.Vec3{Z: 1})
		if c.Normal == (geom.Vec3{}) {
			v.Field("normal").Warnf("is zero; read as +Z")
		}
	} else {
		return c, false
	}
	c.Offset = v.Field("offset").Vec3(geom.Vec3{})
	if c.Shape != bones.Plane {
		c.Radius, c.Inside = notNegative(v.Field("radius"), 0), v.Field("inside").Bool()
	}
	return c, true
}

func (b *builder) readSpring(v gltf.Value) {
	spring := bones.Spring{Name: v.Field("name").Text(), Center: b.center(v.Field("center")), Colliders: b.colliders(v)}
	for _, entry := range v.Field("joints").Items() {
		node, ok := entry.Field("node").Index(len(b.nodes), "nodes")
		if !ok || !b.spend(entry, 1) {
			return
		}
		if n := len(spring.Joints); n > 0 {
			last := spring.Joints[n-1].Node
			if node == last {
				entry.Warnf("repeats node %d; ignored", node)
				continue
			}
			if !b.within(node, last) {
				entry.Warnf("is node %d, which is not below node %d; the spring was split there", node, last)
				b.addSpring(v, spring)
				b.spend(entry, len(spring.Colliders))
				spring.Joints = nil
			}
		}
		gravityDir := entry.Field("gravityDir").Vec3(bones.DefaultJointParams().GravityDir)
		spring.Joints = append(spring.Joints, bones.Joint{
			Node:   node,
			Params: params(entry, entry.Field("stiffness"), gravityDir),
			Limit:  readLimit(entry.Extension("VRMC_springBone_limit")),
		})
	}
	b.addSpring(v, spring)
}

func (b *builder) addSpring(v gltf.Value, s bones.Spring) {
	if len(s.Joints) < 2 {
		v.Warnf("has a chain of fewer than two joints, which cannot move; it was dropped")
		return
	}
	if s.Center != nil && !b.within(s.Joints[0].Node, *s.Center) {
		v.Field("center").Warnf("is node %d, which is not above the first joint; used as it is", *s.Center)
	}
	shared := -1
	for _, joint := range s.Joints[:len(s.Joints)-1] {
		if b.take(joint.Node) && shared < 0 {
			shared = joint.Node
		}
	}
	if shared >= 0 {
		v.Warnf("overlaps an earlier spring at node %d; the last to list a node moves it", shared)
	}
	b.def.Springs = append(b.def.Springs, s)
}

func readLimit(extension gltf.Value) bones.Limit {
	if !extension.Exists() {
		return bones.Limit{}
	}
	checkSpecVersion(extension)
	limit := extension.Field("limit")
	if v := limit.Field("cone"); v.Exists() {
		return bones.Limit{Kind: bones.LimitCone, Angle: readAngle(v, "angle"), Rot: v.Field("rotation").Quat()}
	}
	if v := limit.Field("hinge"); v.Exists() {
		return bones.Limit{Kind: bones.LimitHinge, Angle: readAngle(v, "angle"), Rot: v.Field("rotation").Quat()}
	}
	if v := limit.Field("spherical"); v.Exists() { // early drafts say phi and theta
		return bones.Limit{
			Kind: bones.LimitSpherical, Pitch: readAngle(v, "pitch", "phi"), Yaw: readAngle(v, "yaw", "theta"),
			Rot: v.Field("rotation").Quat(),
		}
	}
	limit.Warnf("has no cone, hinge or spherical; ignored")
	return bones.Limit{}
}

// readAngle reads the first of the names that a limit has.
func readAngle(limit gltf.Value, names ...string) float32 {
	const rounding = 0.01 // π written as 3.15 is not worth a warning
	for _, name := range names {
		if v := limit.Field(name); v.Exists() {
			angle := notNegative(v, 0)
			if angle > math.Pi+rounding {
				v.Warnf("is %v, which limits nothing: angles are in radians", angle)
			}
			return min(angle, math.Pi)
		}
	}
	limit.Field(names[0]).Warnf("is missing; it limits nothing")
	return math.Pi
}
