package rigdef

import (
	"maps"
	"slices"

	"github.com/slate/slate/internal/wire"
)

// This file gives definitions their bytes. Rigs are named by the hash of these, so they can never change: a later field
// has bytes only in a definition that uses it.

func writeList[T any](w *wire.Writer, list []T, write func(*T, *wire.Writer)) {
	w.U32(uint32(len(list)))
	for i := range list {
		write(&list[i], w)
	}
}

// readList reads items of at least size bytes each.
func readList[T any](r *wire.Reader, size int, read func(*T, *wire.Reader)) []T {
	count := r.Count(size)
	if count == 0 {
		return nil
	}
	list := make([]T, count)
	for i := 0; i < count && r.Err == nil; i++ {
		read(&list[i], r)
	}
	return list
}

func writeInts(w *wire.Writer, list []int) {
	writeList(w, list, func(i *int, w *wire.Writer) { w.I32(int32(*i)) })
}

func readInts(r *wire.Reader) []int {
	return readList(r, 4, func(i *int, r *wire.Reader) { *i = int(r.I32()) })
}

func writeOptional(w *wire.Writer, node *int) {
	if node == nil {
		w.I32(None)
		return
	}
	w.I32(int32(*node))
}

func readOptional(r *wire.Reader) *int {
	if node := int(r.I32()); node != None {
		return &node
	}
	return nil
}

func (d *Rig) Write(w *wire.Writer) {
	writeList(w, d.Nodes, (*Node).Write)
	writeList(w, d.Colliders, (*Collider).Write)
	writeList(w, d.Springs, (*Spring).Write)
	writeList(w, d.SpringTrees, (*SpringTree).Write)
	writeList(w, d.DynamicBones, (*DynamicBone).Write)
	if len(d.Cloths) > 0 {
		writeList(w, d.Cloths, (*Cloth).Write)
	}
}

func (d *Rig) Read(r *wire.Reader) {
	d.Nodes = readList(r, 48, (*Node).Read)
	d.Colliders = readList(r, 52, (*Collider).Read)
	d.Springs = readList(r, 16, (*Spring).Read)
	d.SpringTrees = readList(r, 48, (*SpringTree).Read)
	d.DynamicBones = readList(r, 124, (*DynamicBone).Read)
	if len(r.Buf) > 0 {
		d.Cloths = readList(r, 20, (*Cloth).Read)
	}
}

func (c *Cloth) Write(w *wire.Writer) {
	w.String(c.Name)
	writeInts(w, c.Chains)
	w.Bool(c.Closed)
	w.F32(c.Stretch)
	w.F32(c.Shear)
}

func (c *Cloth) Read(r *wire.Reader) {
	*c = Cloth{Name: r.Text(), Chains: readInts(r), Closed: r.Bool(), Stretch: r.Finite(), Shear: r.Finite()}
}

func (n *Node) Write(w *wire.Writer) {
	w.String(n.Name)
	w.I32(int32(n.Parent))
	w.Vec3(n.Pos)
	w.Quat(n.Rot)
	w.Vec3(n.Rest().Scale)
}

func (n *Node) Read(r *wire.Reader) {
	*n = Node{Name: r.Text(), Parent: int(r.I32()), Pos: r.Vec3(), Rot: r.Quat(), Scale: new(r.Vec3())}
}

func (c *Collider) Write(w *wire.Writer) {
	w.I32(int32(c.Node))
	w.U32(uint32(c.Shape))
	w.Bool(c.Inside)
	w.Vec3(c.Offset)
	w.Vec3(c.Tail)
	w.Vec3(c.Normal)
	w.F32(c.Radius)
	switch c.Shape {
	case TaperedCapsule:
		w.F32(c.TailRadius)
	case Box:
		w.Vec3(c.Half)
		w.Quat(c.Rot)
	}
}

func (c *Collider) Read(r *wire.Reader) {
	*c = Collider{
		Node: int(r.I32()), Shape: Shape(r.Below(int(shapes))), Inside: r.Bool(),
		Offset: r.Vec3(), Tail: r.Vec3(), Normal: r.Vec3(), Radius: r.Finite(),
	}
	switch c.Shape {
	case TaperedCapsule:
		c.TailRadius = r.Finite()
	case Box:
		c.Half, c.Rot = r.Vec3(), r.Quat()
	}
}

func (s *Spring) Write(w *wire.Writer) {
	w.String(s.Name)
	writeList(w, s.Joints, (*Joint).Write)
	writeOptional(w, s.Center)
	writeInts(w, s.Colliders)
}

func (s *Spring) Read(r *wire.Reader) {
	*s = Spring{Name: r.Text(), Joints: readList(r, 64, (*Joint).Read), Center: readOptional(r), Colliders: readInts(r)}
}

func (j *Joint) Write(w *wire.Writer) {
	w.I32(int32(j.Node))
	j.Params.Write(w)
	w.U32(uint32(j.Limit.Kind))
	w.F32(j.Limit.Angle)
	w.F32(j.Limit.Pitch)
	w.F32(j.Limit.Yaw)
	w.Quat(j.Limit.Rot)
}

func (j *Joint) Read(r *wire.Reader) {
	j.Node = int(r.I32())
	j.Params.Read(r)
	j.Limit = Limit{Kind: LimitKind(r.Below(int(LimitSpherical) + 1)), Angle: r.Finite(), Pitch: r.Finite(), Yaw: r.Finite(), Rot: r.Quat()}
}

func (p *JointParams) Write(w *wire.Writer) {
	w.F32(p.Stiffness)
	w.F32(p.Drag)
	w.F32(p.GravityPower)
	w.Vec3(p.GravityDir)
	w.F32(p.Radius)
}

func (p *JointParams) Read(r *wire.Reader) {
	*p = JointParams{Stiffness: r.Finite(), Drag: r.Finite(), GravityPower: r.Finite(), GravityDir: r.Vec3(), Radius: r.Finite()}
}

func (t *SpringTree) Write(w *wire.Writer) {
	w.String(t.Name)
	writeInts(w, t.Roots)
	t.Params.Write(w)
	writeOptional(w, t.Center)
	writeInts(w, t.Colliders)
	w.U32(uint32(len(t.FirstChild)))
	if len(t.FirstChild) == 0 {
		return
	}
	for _, node := range slices.Sorted(maps.Keys(t.FirstChild)) {
		w.I32(int32(node))
		w.I32(int32(t.FirstChild[node]))
	}
}

func (t *SpringTree) Read(r *wire.Reader) {
	t.Name, t.Roots = r.Text(), readInts(r)
	t.Params.Read(r)
	t.Center, t.Colliders = readOptional(r), readInts(r)
	for range r.Count(8) {
		if t.FirstChild == nil {
			t.FirstChild = map[int]int{}
		}
		node := int(r.I32())
		t.FirstChild[node] = int(r.I32())
	}
}

func (b *DynamicBone) Write(w *wire.Writer) {
	w.String(b.Name)
	writeOptional(w, b.Owner)
	writeInts(w, b.Roots)
	writeInts(w, b.Exclusions)
	w.F32(b.EndLength)
	w.Vec3(b.EndOffset)
	w.U32(uint32(b.FreezeAxis))
	writeInts(w, b.Colliders)
	w.U32(uint32(b.Mode))
	b.Params.Write(w)
	for _, curve := range b.Curves.All() {
		writeList(w, *curve, func(k *Key, w *wire.Writer) {
			w.F32(k.At)
			w.F32(k.Value)
		})
	}
}

func (b *DynamicBone) Read(r *wire.Reader) {
	*b = DynamicBone{
		Name: r.Text(), Owner: readOptional(r), Roots: readInts(r), Exclusions: readInts(r), EndLength: r.Finite(), EndOffset: r.Vec3(),
		FreezeAxis: Axis(r.Below(int(AxisZ) + 1)), Colliders: readInts(r), Mode: UpdateMode(r.Below(int(UpdatePhysics) + 1)),
	}
	b.Params.Read(r)
	for _, curve := range b.Curves.All() {
		*curve = readList(r, 8, func(k *Key, r *wire.Reader) { *k = Key{At: r.Finite(), Value: r.Finite()} })
	}
}

func (p *DynamicParams) Write(w *wire.Writer) {
	for _, v := range [...]float32{p.Damping, p.Elasticity, p.Stiffness, p.Inertia, p.Friction, p.Radius} {
		w.F32(v)
	}
	w.Vec3(p.Gravity)
	w.Vec3(p.Force)
	w.F32(p.Weight)
	w.F32(p.Rate)
}

func (p *DynamicParams) Read(r *wire.Reader) {
	*p = DynamicParams{
		Damping: r.Finite(), Elasticity: r.Finite(), Stiffness: r.Finite(), Inertia: r.Finite(), Friction: r.Finite(),
		Radius: r.Finite(), Gravity: r.Vec3(), Force: r.Vec3(), Weight: r.Finite(), Rate: r.Finite(),
	}
}
