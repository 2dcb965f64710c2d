package level

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/gltf"
)

// knownExtensions are those that are read or refused, and the families that concern only looks.
var knownExtensions = []string{
	khrBodies, khrShapes, omiBodies, omiShapes, instancing, "KHR_mesh_quantization",
	"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression",
	"KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "EXT_lights_", "KHR_node_visibility", "GODOT_single_root",
}

const instancing = "EXT_mesh_gpu_instancing"

// A gltfFile is a file being read. Faults go to the file, which is checked once at the end.
type gltfFile struct {
	*builder
	root   gltf.Value
	tree   []gltf.Node
	values []gltf.Value // of tree
	meshes []gltf.Value
	reader *gltf.MeshReader

	nodes   []node // those of the scene
	sources []int  // the entry of tree for each
	placed  []int  // for each entry of tree, 1 + its entry of nodes, or 0

	solids  map[int]*solid // by mesh
	decoded int            // triangles and instances so far
}

func (b *builder) readGLTF(data []byte, linked folder) error {
	file, err := gltf.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	file.ReadLink = linked.read
	file.CheckRequired(knownExtensions...)
	root := file.Root()
	f := &gltfFile{builder: b, root: root, meshes: root.Field("meshes").List(), reader: file.NewMeshReader(), solids: map[int]*solid{}}
	if f.tree, err = file.Nodes(); err != nil {
		return err
	}
	f.values, f.placed = root.Field("nodes").List(), make([]int, len(f.tree))
	if f.placeScene(); file.Err() == nil {
		b.addPlain(f.nodes, f.readPhysics())
	}
	if n := root.Field("animations").Len(); n > 0 && len(b.bodies) > 0 {
		b.warnf("the file's animations are not played")
	}
	for _, warning := range file.Warnings() {
		b.warnf("%s", warning)
	}
	return file.Err()
}

// placeScene lists the nodes of the default scene, depth first. Without scenes, that is all of them.
func (f *gltfFile) placeScene() {
	var stack []int
	if scenes := f.root.Field("scenes").List(); len(scenes) > 0 {
		chosen := 0
		if v := f.root.Field("scene"); v.Exists() {
			chosen, _ = v.Index(len(scenes), "scenes")
		}
		if len(scenes) > 1 {
			f.warnf("the file has %d scenes, and only number %d is read", len(scenes), chosen)
		}
		for _, v := range scenes[chosen].Field("nodes").Items() {
			if i, ok := v.Index(len(f.tree), "nodes"); ok {
				stack = append(stack, i)
			}
		}
	} else {
		for i := range f.tree {
			if f.tree[i].Parent < 0 {
				stack = append(stack, i)
			}
		}
	}
	// A scene may list only roots, but some list children too.
	slices.SortStableFunc(stack, func(a, b int) int { return min(f.tree[a].Parent, 0) - min(f.tree[b].Parent, 0) })
	for slices.Reverse(stack); len(stack) > 0; {
		i := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; f.placed[i] == 0 {
			f.place(i)
			for _, child := range slices.Backward(f.tree[i].Children) {
				stack = append(stack, child)
			}
		}
	}
}

func (f *gltfFile) label(i int) string {
	if f.tree[i].Name == "" {
		return fmt.Sprintf("node %d", i)
	}
	return fmt.Sprintf("node %d %q", i, f.tree[i].Name)
}

// local returns a node's matrix in its parent.
func (f *gltfFile) local(i int) *geom.Affine {
	rest := &f.tree[i].Rest
	return new(geom.NewAffine(rest.Pos, rest.Rot, rest.Scale))
}

func (f *gltfFile) place(i int) {
	n := node{name: f.tree[i].Name, label: f.label(i), parent: -1, body: -1, world: f.builder.root()}
	if parent := f.tree[i].Parent; parent >= 0 && f.placed[parent] > 0 {
		n.parent = f.placed[parent] - 1
		n.world = f.nodes[n.parent].world
	}
	n.world = n.world.Mul(f.local(i))
	n.suffix, _ = suffixOf(n.name)
	if ref := f.values[i].Field("mesh"); ref.Exists() {
		mesh, ok := ref.Index(len(f.meshes), "meshes")
		if f.tree[i].Skinned {
			f.warnf("%s has a skinned mesh, which is left out", n.label)
		} else if ok {
			if n.suffix == unmarked {
				n.suffix, _ = suffixOf(f.meshes[mesh].Field("name").Text())
			}
			n.geometry = func() *solid { return f.mesh(mesh, f.label(i)) }
			n.instances = f.instances(f.values[i].Extension(instancing).Field("attributes"), &n.world)
		}
	}
	f.nodes, f.sources = append(f.nodes, n), append(f.sources, i)
	f.placed[i] = len(f.nodes)
}

// spend counts decoded triangles and instances, which a file may claim many times from the same bytes.
func (f *gltfFile) spend(n int, at gltf.Value) bool {
	if f.decoded += n; f.decoded > maxTriangles {
		f.decoded = maxTriangles + 1
		at.Limitf("takes the level past %d triangles", maxTriangles)
	}
	return f.decoded <= maxTriangles
}

// mesh returns the solid of a mesh's primitives, which the labelled node needs.
func (f *gltfFile) mesh(index int, label string) *solid {
	if s := f.solids[index]; s != nil {
		return s
	}
	s := new(solid)
	for _, v := range f.meshes[index].Field("primitives").Items() {
		p := f.reader.Primitive(v)
		if len(p.Triangles) == 0 {
			f.warnf("%s has points, lines or an empty primitive, which are left out", label)
		} else if f.spend(len(p.Triangles), v) {
			s.add(p.Vertices, p.Triangles, &identity, p.DoubleSided)
		}
	}
	for _, weight := range f.meshes[index].Field("weights").Items() {
		if weight.Float(0) != 0 {
			f.warnf("%s has morph weights, which are not applied", label)
		}
	}
	f.solids[index] = s
	return s
}

// instances returns the matrices that EXT_mesh_gpu_instancing gives a node's mesh, or nil without it.
func (f *gltfFile) instances(attributes gltf.Value, world *geom.Affine) (list []geom.Affine) {
	count := 0
	read := func(name string, width int) (x []float32) {
		if ref := attributes.Field(name); ref.Exists() {
			if x = f.reader.Floats(ref, width); count > 0 && len(x) != count*width {
				ref.Failf("does not have the %d elements of the other attributes", count)
				return nil
			}
			count = len(x) / width
		}
		return x
	}
	pos, rot, scale := read("TRANSLATION", 3), read("ROTATION", 4), read("SCALE", 3)
	if !f.spend(min(count, maxTriangles)*(maxTriangles/maxParts), attributes) {
		return nil
	}
	vector := func(x []float32, i int, otherwise float32) geom.Vec3 {
		if x == nil {
			return geom.Vec3{X: otherwise, Y: otherwise, Z: otherwise}
		}
		return geom.Vec3{X: x[3*i], Y: x[3*i+1], Z: x[3*i+2]}
	}
	for i := range count {
		var q geom.Quat
		if rot != nil {
			q = geom.Quat{X: rot[4*i], Y: rot[4*i+1], Z: rot[4*i+2], W: rot[4*i+3]}
		}
		list = append(list, world.Mul(new(geom.NewAffine(vector(pos, i, 0), q.Normalize(), vector(scale, i, 1)))))
	}
	return list
}
