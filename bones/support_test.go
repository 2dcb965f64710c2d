package bones_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/slate/slate"
	"github.com/slate/slate/bones"
	"github.com/slate/slate/geom"
)

const tick = float32(1.0 / 60)

func vec(x, y, z float32) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func at(x, y, z float32) geom.Transform { return geom.Transform{Pos: vec(x, y, z)} }

func ok(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// must is for calls that the test has given no reason to fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// scale returns n, or few under -short.
func scale(n, few int) int {
	if testing.Short() {
		return few
	}
	return n
}

func newSystem(t testing.TB, workers int, config bones.Config) *bones.System {
	rt := must(slate.New(slate.Config{Workers: workers, Oversubscribe: true}))
	s := must(bones.NewSystem(rt, config))
	t.Cleanup(func() {
		ok(t, s.Close())
		ok(t, rt.Close())
	})
	return s
}

// sway is the placement of a swaying character at a frame of 1/60 s.
func sway(frame float64) geom.Transform {
	sin := func(rate float64) (float32, float32) { return geom.SinCos(float32(rate * 2 * math.Pi / 60 * frame)) }
	x, _ := sin(0.7)
	_, y := sin(1.3)
	_, z := sin(0.45)
	yaw, _ := sin(0.4)
	return geom.Transform{Pos: vec(0.3*x, 0.04*(1-y), 0.25*(1-z)), Rot: geom.AxisAngle(vec(0, 1, 0), 0.9*yaw)}
}

// hang adds a line of count nodes under parent, the first at offset and the others step apart, and returns them.
func hang(def *bones.RigDef, parent, count int, offset, step geom.Vec3) []int {
	var nodes []int
	for range count {
		def.Nodes = append(def.Nodes, bones.Node{Parent: parent, Pos: offset})
		parent, offset = len(def.Nodes)-1, step
		nodes = append(nodes, parent)
	}
	return nodes
}

func spring(nodes []int, params bones.JointParams, colliders ...int) bones.Spring {
	s := bones.Spring{Colliders: colliders}
	for _, n := range nodes {
		s.Joints = append(s.Joints, bones.Joint{Node: n, Params: params})
	}
	return s
}

var hair = bones.JointParams{Stiffness: 1, Drag: 0.4, GravityPower: 0.2, GravityDir: vec(0, -1, 0), Radius: 0.02}

// model is one of the two algorithms.
type model string

const (
	vrm     model = "vrm"
	dynamic model = "dynamic"
)

func eachModel(t *testing.T, test func(t *testing.T, m model)) {
	for _, m := range []model{vrm, dynamic} {
		t.Run(string(m), func(t *testing.T) { test(t, m) })
	}
}

// chain makes a chain of the nodes, with everyday settings.
func (m model) chain(def *bones.RigDef, nodes []int, colliders ...int) {
	if m == vrm {
		def.Springs = append(def.Springs, spring(nodes, hair, colliders...))
		return
	}
	params := bones.DefaultDynamicParams()
	params.Force, params.Radius = vec(0, -0.001, 0), 0.02
	def.DynamicBones = append(def.DynamicBones, bones.DynamicBone{Roots: nodes[:1], Params: params, Colliders: colliders})
}

// tip is the last node of a strand.
const tip = 5

// strand returns a root, node 0, from which a chain of 0.4 m hangs, with all the colliders.
func (m model) strand(colliders ...bones.Collider) bones.RigDef {
	def := bones.RigDef{Nodes: []bones.Node{{Parent: -1}}, Colliders: colliders}
	var all []int
	for i := range colliders {
		all = append(all, i)
	}
	m.chain(&def, hang(&def, 0, 5, vec(0, 1, 0), vec(0, -0.1, 0)), all...)
	return def
}

// avatar returns a spine of six nodes with chains of these numbers of joints on its head and hips.
// Nine chains of five make the rig of the crowd scenes.
func (m model) avatar(joints []int, collide bool) *bones.Rig {
	var def bones.RigDef
	for n, y := range []float32{0, 0.9, 0.15, 0.15, 0.2, 0.1} {
		def.Nodes = append(def.Nodes, bones.Node{Parent: n - 1, Pos: vec(0, y, 0)})
	}
	var colliders []int
	if collide {
		colliders, def.Colliders = []int{0, 1, 2, 3}, []bones.Collider{
			{Node: 5, Offset: vec(0, 0.03, 0), Radius: 0.1}, {Node: 3, Offset: vec(0, 0.05, 0), Radius: 0.13},
			{Node: 1, Shape: bones.Capsule, Offset: vec(0.08, 0, 0), Tail: vec(0.08, -0.4, 0), Radius: 0.07},
			{Node: 1, Shape: bones.Capsule, Offset: vec(-0.08, 0, 0), Tail: vec(-0.08, -0.4, 0), Radius: 0.07},
		}
	}
	for c, count := range joints {
		parent, turns, radius := 5, float32(c)/5, float32(0.13)
		if c >= 5 {
			parent, turns, radius = 1, float32(c-5)/4, 0.17
		}
		rot := geom.AxisAngle(vec(0, 1, 0), float32(2*math.Pi*turns)+0.3)
		nodes := hang(&def, parent, count+1, rot.Rotate(vec(radius, 0.05, 0)), vec(0.01, -0.07, 0))
		def.Nodes[nodes[0]].Rot = rot
		m.chain(&def, nodes, colliders...)
	}
	return must(bones.NewRig(def))
}

var crowdChains = []int{5, 5, 5, 5, 5, 5, 5, 5, 5}

func position(s *bones.System, c bones.Character, node int) geom.Vec3 {
	return must(s.WorldTransform(c, node)).Pos
}

// offset returns where the node is, relative to the root.
func offset(s *bones.System, c bones.Character, node int) geom.Vec3 {
	return must(s.WorldTransform(c, 0)).Unapply(position(s, c, node))
}

func distance(a, b geom.Vec3) float32 { return a.Sub(b).Len() }

func steps(t testing.TB, s *bones.System, count int) {
	for range count {
		ok(t, s.Step(tick))
	}
}

// dice draws the parts of random rigs, with the same bits on every machine.
type dice struct{ *rand.Rand }

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 1))} }

func (d dice) in(lo, hi float32) float32 { return lo + float32((hi-lo)*d.Float32()) }
func (d dice) one(in int) bool           { return d.IntN(in) == 0 }
func (d dice) vec(size float32) geom.Vec3 {
	return vec(d.in(-size, size), d.in(-size, size), d.in(-size, size))
}
func (d dice) rot(most float32) geom.Quat { return geom.AxisAngle(d.vec(1), d.in(0, most)) }

// skeleton returns a body of four nodes, and under it count more that mostly form lines.
func (d dice) skeleton(count int) bones.RigDef {
	var def bones.RigDef
	for n := range 4 + count {
		node := bones.Node{Parent: n - 1, Pos: d.vec(0.04).Add(vec(0, -0.1, 0)), Rot: d.rot(0.7)}
		if n >= 4 && d.one(5) {
			node.Parent = d.IntN(n)
		}
		if d.one(5) {
			size := d.in(0.7, 1.4)
			node.Scale = new(vec(size, size, size))
		}
		def.Nodes = append(def.Nodes, node)
	}
	for range 5 {
		c := bones.Collider{Node: d.IntN(4), Shape: bones.Shape(d.IntN(3)), Offset: d.vec(0.3), Tail: d.vec(0.3), Radius: d.in(0.05, 0.15)}
		if c.Inside = d.one(4); c.Inside {
			c.Radius += 0.6
		}
		if c.Shape == bones.Plane {
			c.Offset, c.Normal = vec(0, -0.7, 0), d.vec(0.4).Add(vec(0, 2, 0))
			if c.Inside {
				c.Normal = c.Normal.Neg()
			}
		}
		def.Colliders = append(def.Colliders, c)
	}
	return def
}

func (d dice) some(count int) []int { return d.Perm(count)[:d.IntN(count)] }

func children(def *bones.RigDef, parent int) (list []int) {
	for n := range def.Nodes {
		if def.Nodes[n].Parent == parent {
			list = append(list, n)
		}
	}
	return list
}

// limbs returns the children of the body.
func limbs(def *bones.RigDef) (list []int) {
	for n := 4; n < len(def.Nodes); n++ {
		if def.Nodes[n].Parent < 4 {
			list = append(list, n)
		}
	}
	return list
}

func (d dice) jointParams() bones.JointParams {
	return bones.JointParams{Stiffness: d.in(0.3, 3), Drag: d.in(0.2, 0.9), GravityPower: d.in(0, 0.5), GravityDir: d.vec(1), Radius: d.in(0, 0.03)}
}

func (d dice) center() *int {
	if d.one(3) {
		return new(d.IntN(4))
	}
	return nil
}

// addSprings makes a spring tree of the subtree, or springs that go down it, skipping some nodes.
func (d dice) addSprings(def *bones.RigDef, root int) {
	if d.one(3) {
		def.SpringTrees = append(def.SpringTrees, bones.SpringTree{Roots: []int{root}, Params: d.jointParams(), Center: d.center(), Colliders: d.some(5)})
		return
	}
	s, limited := bones.Spring{Center: d.center(), Colliders: d.some(5)}, d.one(3)
	for n := root; n >= 0; {
		below := children(def, n)
		if n == root || len(below) == 0 || !d.one(6) {
			joint := bones.Joint{Node: n, Params: d.jointParams()}
			if limited {
				joint.Limit = bones.Limit{Kind: bones.LimitKind(d.IntN(4)), Angle: d.in(0.1, 1), Pitch: d.in(0.1, 1), Yaw: d.in(0.1, 1), Rot: d.rot(0.5)}
			}
			s.Joints = append(s.Joints, joint)
		}
		n = -1
		for i, k := range d.Perm(len(below)) {
			if i == 0 {
				n = below[k]
			} else {
				d.addSprings(def, below[k])
			}
		}
	}
	def.Springs = append(def.Springs, s)
}

func (d dice) curve() bones.Curve {
	if d.one(2) {
		return nil
	}
	return bones.Curve{{At: 0.1, Value: d.in(0.5, 1.5)}, {At: d.in(0.3, 0.7), Value: d.in(0.5, 1.5)}, {At: 0.9, Value: d.in(0.5, 3)}}
}

func (d dice) dynamicParams() bones.DynamicParams {
	p := bones.DynamicParams{
		Damping: d.in(0.15, 0.6), Elasticity: d.in(0.05, 0.3), Stiffness: max(d.in(-0.2, 0.9), 0), Inertia: d.in(0, 0.8), Friction: d.in(0, 0.5),
		Radius: d.in(0, 0.03), Gravity: d.vec(0.004), Force: d.vec(0.002), Weight: min(d.in(0.3, 2), 1), Rate: 60,
	}
	if d.one(2) {
		p.Rate = []float32{0, 23, 47, 101}[d.IntN(4)]
	}
	return p
}

func (d dice) addComponent(def *bones.RigDef, roots []int, mode bones.UpdateMode) {
	b := bones.DynamicBone{
		Owner: d.center(), Roots: roots, Colliders: d.some(5), Mode: mode, Params: d.dynamicParams(),
		Curves: bones.DynamicCurves{Damping: d.curve(), Elasticity: d.curve(), Stiffness: d.curve(), Inertia: d.curve(), Friction: d.curve(), Radius: d.curve()},
	}
	if d.one(4) {
		b.Owner = &roots[0]
	}
	if d.one(4) {
		b.FreezeAxis = []bones.Axis{bones.AxisX, bones.AxisZ}[d.IntN(2)]
	}
	switch d.IntN(3) {
	case 0:
		b.EndLength = d.in(0.3, 1)
	case 1:
		b.EndOffset = d.vec(0.03).Add(vec(0, -0.08, 0))
	}
	for range d.IntN(3) {
		b.Exclusions = append(b.Exclusions, 4+d.IntN(len(def.Nodes)-4))
	}
	def.DynamicBones = append(def.DynamicBones, b)
}

// def returns a random rig with chains of the given models. Its components keep their own time if clocks is set.
func (d dice) def(clocks bool, models ...model) bones.RigDef {
	def := d.skeleton(4 + d.IntN(20))
	for roots := limbs(&def); len(roots) > 0; {
		take, mode := 1, bones.UpdateFixed
		if clocks {
			mode = bones.UpdateMode(1 + d.IntN(4))
		}
		if models[d.IntN(len(models))] == vrm {
			d.addSprings(&def, roots[0])
		} else {
			take += d.IntN(min(2, len(roots)))
			d.addComponent(&def, roots[:take], mode)
		}
		roots = roots[take:]
	}
	return def
}

// addShapes turns two of a skeleton's colliders into a box and a tapered capsule.
func (d dice) addShapes(def *bones.RigDef) {
	def.Colliders[1] = bones.Collider{Node: d.IntN(4), Shape: bones.Box, Offset: d.vec(0.3), Half: d.vec(0.05).Add(vec(0.1, 0.1, 0.1)), Rot: d.rot(3), Radius: d.in(0, 0.02)}
	def.Colliders[3] = bones.Collider{Node: d.IntN(4), Shape: bones.TaperedCapsule, Offset: d.vec(0.3), Tail: d.vec(0.3), Radius: d.in(0, 0.2), TailRadius: d.in(0, 0.2)}
}

// addCloth hangs linked chains of several lengths from the body of a skeleton.
func (d dice) addCloth(def *bones.RigDef, m model) {
	cloth, count := bones.Cloth{Closed: d.one(2), Stretch: d.in(0, 0.1), Shear: d.in(0, 0.1)}, 3+d.IntN(9)
	for i := range count {
		nodes := hang(def, 3-d.IntN(2), 2+d.IntN(4), ring(i, count).Scale(0.15), d.vec(0.02).Add(vec(0, -0.1, 0)))
		m.chain(def, nodes, d.some(5)...)
		cloth.Chains = append(cloth.Chains, nodes[0])
	}
	def.Cloths = append(def.Cloths, cloth)
}

// ground is the obstacle below a height.
type ground float32

func (g ground) Overlaps(center geom.Vec3, radius float32) (bool, error) {
	return center.Y-radius < float32(g), nil
}

func (g ground) CastSphere(from, to geom.Vec3, radius float32) (bones.Hit, bool, error) {
	hit, level := bones.Hit{Normal: vec(0, 1, 0)}, float32(g)+radius
	if from.Y > level {
		hit.Fraction = min((from.Y-level)/(from.Y-to.Y), 1)
	}
	hit.Pos = from.Lerp(to, hit.Fraction)
	hit.Pos.Y = float32(g)
	return hit, from.Y > level && to.Y < level || from.Y <= level && radius > 0, nil
}
