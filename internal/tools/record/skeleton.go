package record

import (
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

// limb returns the mesh of one node of a character, whose springs have the given colour.
func (l *looks) limb(part *limb, springColor uint32) *int {
	var primitives []primitive
	for kind, color := range [...]uint32{plainBone: boneColor, springBone: springColor, collider: colliderColor} {
		if p := part.primitives[kind]; p != nil {
			primitives = append(primitives, l.paint(*p, color))
		}
	}
	return l.mesh(primitives)
}

// The kinds of thing drawn on a character.
const (
	plainBone = iota
	springBone
	collider
	limbKinds
)

// A limb is one node of a rig, with its colliders and the bones to its children.
type limb struct {
	name       string
	parent     int
	primitives [limbKinds]*primitive
}

// skeleton draws a rig, the first time from the given world transforms.
func (l *looks) skeleton(rig *bones.Rig, world []geom.Transform) []limb {
	if limbs, ok := l.byRig[rig]; ok {
		return limbs
	}
	def := rig.Def()
	meshes := drawRig(rig, &def, world)
	limbs := make([]limb, len(def.Nodes))
	for i, n := range def.Nodes {
		limbs[i] = limb{name: n.Name, parent: n.Parent}
		for kind := range meshes[i] {
			if m := &meshes[i][kind]; len(m.triangles) > 0 {
				limbs[i].primitives[kind] = new(l.primitive(m))
			}
		}
	}
	l.byRig[rig] = limbs
	return limbs
}

func drawRig(rig *bones.Rig, def *bones.RigDef, world []geom.Transform) [][limbKinds]mesh {
	const plainWidth, springWidth = 0.02, 0.12 // radii, as shares of a bone's length
	radius := make([]float32, len(def.Nodes))  // that a joint's tail collides with
	for _, spring := range def.Springs {
		for _, joint := range spring.Joints {
			radius[joint.Node] = joint.Params.Radius
		}
	}
	meshes := make([][limbKinds]mesh, len(def.Nodes))
	for i, n := range def.Nodes {
		if n.Parent < 0 {
			continue
		}
		tail := world[n.Parent].Unapply(world[i].Pos)
		if length := tail.Len(); length > 0 && rig.Moves(n.Parent) {
			thin := springWidth * length
			meshes[n.Parent][springBone].addCapsule(geom.Vec3{}, tail, max(radius[n.Parent], thin), max(radius[i], thin))
		} else if length > 0 {
			meshes[n.Parent][plainBone].addCapsule(geom.Vec3{}, tail, plainWidth*length, plainWidth*length)
		}
	}
	for _, c := range def.Colliders {
		if c.Shape == bones.Sphere {
			c.Tail = c.Offset
		}
		if c.Shape != bones.Plane && c.Radius > 0 {
			meshes[c.Node][collider].addCapsule(c.Offset, c.Tail, c.Radius, c.Radius)
		}
	}
	return meshes
}
