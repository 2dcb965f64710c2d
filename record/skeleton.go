package record

import (
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/draw"
)

// limb returns the mesh of one node of a character, whose springs have the given colour.
func (l *looks) limb(part *limb, springColor uint32) *int {
	var primitives []primitive
	for kind, color := range [...]uint32{draw.PlainBone: draw.BoneColor, draw.SpringBone: springColor, draw.Collider: draw.ColliderColor} {
		if p := part.primitives[kind]; p != nil {
			primitives = append(primitives, l.paint(*p, color))
		}
	}
	return l.mesh(primitives)
}

// A limb is one node of a rig, with its colliders and the bones to its children.
type limb struct {
	name       string
	parent     int
	primitives [draw.Kinds]*primitive
}

// skeleton draws a rig, the first time from the given world transforms.
func (l *looks) skeleton(rig *bones.Rig, world []geom.Transform) []limb {
	if limbs, ok := l.byRig[rig]; ok {
		return limbs
	}
	def := rig.Def()
	meshes := make([][draw.Kinds]mesh, len(def.Nodes))
	for _, rod := range draw.Rig(rig, &def, world) {
		meshes[rod.Node][rod.Kind].addCapsule(rod.A, rod.B, rod.RadiusA, rod.RadiusB)
	}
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
