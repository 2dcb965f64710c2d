package level

import (
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// endlessPlane is the width in metres that an infinite plane gets.
const endlessPlane = 2000

// readGeometry returns the solid that a collider names, or nil if it names none or one that is left out.
func (e *extension) readGeometry(n *node, v gltf.Value) (s *solid, hull, named bool) {
	hull = v.Field("convexHull").Bool()
	if shape := v.Field("shape"); shape.Int(-1) != -1 && len(e.shapes) == 0 && e.root.Extension("KHR_collision_shapes").Exists() {
		shape.Failf("is one of KHR_collision_shapes, an early draft that is not read; export with %s", khrShapes)
	} else if i, ok := optional(shape, len(e.shapes), "shapes"); ok {
		if e.byShape[i] == nil {
			e.byShape[i] = e.readShape(n, e.shapes[i])
		}
		return e.byShape[i], e.shapes[i].Field("type").Text() == "convex", true
	} else if i, ok := optional(v.Field("mesh"), len(e.meshes), "meshes"); ok {
		return e.mesh(i, n.label), hull, true
	} else if i, ok := optional(v.Field("node"), len(e.tree), "nodes"); ok {
		if e.byNode[i] == nil {
			e.byNode[i] = e.subtree(i)
		}
		return e.byNode[i], hull, true
	}
	return nil, false, false
}

// subtree returns the meshes of a node and its descendants, in that node's frame.
func (e *extension) subtree(top int) *solid {
	type entry struct {
		node int
		in   geom.Affine
	}
	all := new(solid)
	for stack := []entry{{top, identity}}; len(stack) > 0 && e.spend(1, e.values[top]); {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if e.tree[at.node].Skinned {
			e.warnf("%s has a skinned mesh, which collides in its bind pose", e.label(at.node))
		}
		if i, ok := optional(e.values[at.node].Field("mesh"), len(e.meshes), "meshes"); ok {
			s, faces := e.mesh(i, e.label(at.node)), all.faces
			if at.node == top && len(e.tree[top].Children) == 0 {
				return s // which its other users share
			}
			if e.spend(len(s.triangles), e.values[top]) {
				all.add(s.vertices, s.triangles, &at.in, false)
				all.faces = faces + s.faces
			}
		}
		for _, child := range e.tree[at.node].Children {
			stack = append(stack, entry{child, at.in.Mul(e.local(child))})
		}
	}
	return all
}

// readShape reads an entry of KHR_implicit_shapes or OMI_physics_shape. The two have different defaults.
func (e *extension) readShape(n *node, shape gltf.Value) *solid {
	kind := shape.Field("type").Text()
	v := shape.Field(kind)
	switch kind {
	case "sphere":
		radius := nonNegative(v.Field("radius"), 0.5)
		return &solid{kind: capsule, bottom: radius, top: radius}
	case "box":
		return &solid{kind: box, half: v.Field("size").Vec3(geom.Vec3{X: 1, Y: 1, Z: 1}).Scale(0.5)}
	case "capsule":
		return e.readRound(v, capsule)
	case "cylinder":
		return e.readRound(v, cylinder)
	case "plane":
		return e.readPlane(n, v)
	case "convex", "trimesh":
		if i, ok := v.Field("mesh").Index(len(e.meshes), "meshes"); ok {
			return e.mesh(i, n.label)
		}
	}
	e.warnf("%s has a shape of type %.40q, which is left out", n.label, kind)
	return nil
}

func (e *extension) readRound(v gltf.Value, kind solidKind) *solid {
	var radius, height float32 = 0.25, 0.5
	if e.omi {
		radius, height = 0.5, 1
	}
	// Godot writes an earlier draft, with one radius and a capsule's height from tip to tip.
	early := v.Field("radius")
	if e.omi && (kind == cylinder || early.Exists()) {
		height = 2
	}
	radius, height = nonNegative(early, radius), nonNegative(v.Field("height"), height)
	if kind == capsule && early.Exists() {
		height = max(height-radius-radius, 0)
	}
	return &solid{kind: kind, height: height, bottom: nonNegative(v.Field("radiusBottom"), radius), top: nonNegative(v.Field("radiusTop"), radius)}
}

func (e *extension) readPlane(n *node, v gltf.Value) *solid {
	if !v.Field("sizeX").Exists() || !v.Field("sizeZ").Exists() {
		e.warnf("%s is an infinite plane, and is cut to %d m", n.label, endlessPlane)
	}
	x, z := nonNegative(v.Field("sizeX"), endlessPlane)/2, nonNegative(v.Field("sizeZ"), endlessPlane)/2
	s := new(solid)
	corners := []geom.Vec3{{X: -x, Z: -z}, {X: -x, Z: z}, {X: x, Z: z}, {X: x, Z: -z}}
	s.add(corners, [][3]uint32{{0, 1, 2}, {0, 2, 3}}, &identity, v.Field("doubleSided").Bool())
	return s
}
