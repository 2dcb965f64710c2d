package vrm

import (
	"slices"

	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// readSecondaryAnimation reads the springs of VRM 0.x.
func (b *builder) readSecondaryAnimation(animation gltf.Value) {
	for _, group := range animation.Field("colliderGroups").Items() {
		node, placed := reference(group.Field("node"), len(b.nodes), "nodes")
		var list []int
		for _, v := range group.Field("colliders").Items() {
			c := bones.Collider{Node: node, Offset: readXYZ(v.Field("offset"), geom.Vec3{}), Radius: notNegative(v.Field("radius"), 0)}
			c.Offset.Z = 0 - c.Offset.Z // offsets are in Unity's axes
			if placed {
				list = append(list, b.addCollider(v, c))
			}
		}
		b.addGroup(group, list)
	}
	for _, v := range animation.Field("boneGroups").Items() {
		b.readBoneGroup(v)
	}
}

func (b *builder) readBoneGroup(v gltf.Value) {
	stiffness := v.Field("stiffiness") // so spelled in the specification
	if corrected := v.Field("stiffness"); corrected.Exists() && !stiffness.Exists() {
		corrected.Warnf(`was read as "stiffiness", which is how VRM 0.x spells it`)
		stiffness = corrected
	}
	tree := bones.SpringTree{
		Name:      v.Field("comment").Text(),
		Params:    params(v, stiffness, b.gravityDir(v.Field("gravityDir"))),
		Center:    b.center(v.Field("center")),
		Colliders: b.colliders(v),
	}
	for _, entry := range v.Field("bones").Items() {
		if root, ok := reference(entry, len(b.nodes), "nodes"); ok && b.spend(entry, b.size[root]) {
			b.addRoot(entry, &tree, root)
		}
	}
	if len(tree.Roots) == 0 {
		v.Warnf("has no bones; it was dropped")
		return
	}
	b.def.SpringTrees = append(b.def.SpringTrees, tree)
}

// gravityDir reads a direction in which the players of VRM 0.x differ.
func (b *builder) gravityDir(v gltf.Value) geom.Vec3 {
	dir := readXYZ(v, bones.DefaultJointParams().GravityDir)
	switch {
	case dir.Z == 0:
	case b.options.UniVRMGravity:
		dir.Z = -dir.Z
	default:
		v.Warnf("has a z of %v, which is kept, as in three-vrm; UniVRM negates it, and so does the UniVRM gravity option", dir.Z)
	}
	return dir
}

func (b *builder) addRoot(entry gltf.Value, tree *bones.SpringTree, root int) {
	tree.Roots = append(tree.Roots, root)
	overlaps := false
	for _, node := range b.subtree(root) {
		overlaps = b.take(node) || overlaps
		if children := b.nodes[node].Children; len(children) > 1 && children[0] != slices.Min(children) {
			if tree.FirstChild == nil {
				tree.FirstChild = map[int]int{}
			}
			tree.FirstChild[node] = children[0]
		}
	}
	if overlaps {
		entry.Warnf("is node %d, which overlaps an earlier root; the last to list a node moves it", root)
	}
}

// readXYZ reads a vector as VRM 0.x writes it, an object, or as the rest of glTF does.
func readXYZ(v gltf.Value, def geom.Vec3) geom.Vec3 {
	if !v.Exists() || v.IsArray() {
		return v.Vec3(def)
	}
	return geom.Vec3{X: v.Field("x").Float(0), Y: v.Field("y").Float(0), Z: v.Field("z").Float(0)}
}
