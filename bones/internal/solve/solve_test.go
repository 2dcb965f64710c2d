package solve

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/internal/lanes/lanestest"
)

func TestUnitsAreTheSizesOfRecords(t *testing.T) {
	got := [...]uintptr{unsafe.Sizeof(tree.Node{}), unsafe.Sizeof(Point{}), unsafe.Sizeof(Bone{}), unsafe.Sizeof(Forcing{}), unsafe.Sizeof(Shape{}), unsafe.Sizeof(LocalShape{})}
	if want := [...]uintptr{8 * NodeUnits, 8 * PointUnits, 8 * BoneUnits, 8 * ForcingUnits, 8 * ShapeUnits, 8 * ShapeUnits}; got != want {
		t.Errorf("the sizes are %v, want %v", got, want)
	}
}

type dice struct{ *rand.Rand }

func (d dice) vec(size float32) geom.Vec3 {
	return geom.Vec3{X: d.Float32() - 0.5, Y: d.Float32() - 0.5, Z: d.Float32() - 0.5}.Scale(2 * size)
}

func (d dice) rot() geom.Quat { return geom.AxisAngle(d.vec(1), 3*d.Float32()) }

func (d dice) similarity() tree.Similarity {
	return tree.Similarity{Pos: d.vec(0.1), Scale: []float32{1, 1, 1, 0.7, -1.2, 0}[d.IntN(6)], Rot: d.rot()}
}

func (d dice) bone() Bone {
	b := Bone{
		Axis: d.vec(1).Normalize(), Len: 0.2 * d.Float32(), GravityOrGoal: d.vec(0.1), Retention: d.Float32(), Stiffness: 2 * d.Float32(), Gain: 1 + d.Float32(),
		Radius: 0.02 * d.Float32(), Elasticity: d.Float32(), Inertia: d.Float32(), HitRetention: d.Float32(), LocalLen: d.Float32(), Normal: d.vec(1),
	}
	b.SetRest([]geom.Quat{d.rot(), geom.Identity()}[d.IntN(2)])
	b.Limit = []Limit{NoLimit, Cone(d.rot(), d.Float32()), Spherical(d.rot(), 4*d.Float32(), 2*d.Float32())}[d.IntN(3)]
	return b
}

// randomSolver returns tables that end at guard pages, and ten blocks that use them up to their last records.
// Nodes 0 to 7 are the parents, frames and owners.
func randomSolver(t *testing.T, seed uint64, kind Kind) (*Solver, []Block) {
	const count, longest, shapes = 10, 3, 20
	d, s := dice{rand.New(rand.NewPCG(seed, 1))}, new(Solver)
	size := lanes.Width + count*lanes.Width*longest
	s.Init()
	s.Step = Step{Dt: 0.02, Share: []float32{1, 0.3}[seed&1], Wind: d.vec(1), Scaled: seed&2 != 0, WholeBone: seed&4 != 0}
	s.Tables = Tables{
		Nodes: lanestest.Guarded[tree.Node](t, size), Points: lanestest.Guarded[Point](t, size), Bones: lanestest.Guarded[Bone](t, size),
		Forcings: lanestest.Guarded[Forcing](t, size), LocalShapes: lanestest.Guarded[LocalShape](t, size), Shapes: lanestest.Guarded[Shape](t, size),
	}
	for i := range size {
		s.Nodes[i], s.Bones[i] = tree.Node{World: d.similarity(), Local: d.similarity()}, d.bone()
		s.Points[i] = Point{Pos: d.vec(0.3), Prev: d.vec(0.3)}
		if kind != Spring {
			s.Points[i].Hit = float32(d.IntN(2))
		}
		s.Forcings[i] = Forcing{OwnerPos: d.vec(0.1), Offset: d.vec(0.1), Scale: d.Float32(), Down: d.vec(1), TauFixed: d.Float32(), Sum: d.vec(0.1), TauRate: 30, Tilt: d.vec(0.1), Period: 0.02}
		s.LocalShapes[i] = LocalShape{d.vec(1), d.Float32(), d.vec(1), d.Float32()}
		s.Shapes[i] = NewShape(d.vec(0.2), d.vec(0.2*float32(i/shapes%2)), 0.15*d.Float32())
	}
	s.Members, s.Nearby = make([]Member, 3), s.Shapes
	for i := range s.Members {
		for range d.IntN(3) {
			s.Members[i].Nearby = append(s.Members[i].Nearby, ShapeRef{shapes + d.Int32N(shapes-MaxRecords), Capsule + ShapeKind(d.IntN(int(Box)))})
		}
	}
	copy(s.Shapes, NullShapes[:])

	blocks, end := make([]Block, count), int32(size)
	for k := range blocks {
		b := &blocks[k]
		*b = Block{Len: longest - int32(k*longest/count), Count: min(1+d.Int32N(16), lanes.Width), Shared: d.Int32N(2), FirstShape: int32(len(s.ShapeRefs))}
		if kind == Collider || kind == Branch {
			b.Len = 1
		}
		fill := func(refs *Refs, units int32, index func(i int32) int32) {
			for i := range int32(lanes.Width) {
				if refs[i] = refs[0]; i < b.Count {
					refs[i] = units * index(i)
				}
			}
		}
		own, fixed := func(i int32) int32 { return end - (i+1)*b.Len }, func(int32) int32 { return d.Int32N(lanes.Width) }
		fill(&b.Parent, NodeUnits, fixed)
		fill(&b.Frame, NodeUnits, fixed)
		fill(&b.Owner, NodeUnits, fixed)
		fill(&b.Node, NodeUnits, own)
		fill(&b.Point, PointUnits, own)
		fill(&b.Forcing, ForcingUnits, own)
		if fill(&b.Bone, BoneUnits, func(i int32) int32 { return own(i * (1 - b.Shared)) }); kind == Collider {
			fill(&b.Bone, ShapeUnits, own)
		}
		var lists [lanes.Width][]ShapeRef
		for i := range b.Count {
			b.Member[i], b.Lens[i] = uint8(d.IntN(len(s.Members))), max(b.Len-i/3, 1)
			for range d.IntN(4) {
				kind := ShapeKind(d.IntN(int(Box) + 1))
				lists[i] = append(lists[i], ShapeRef{int32(ShapeKinds) + d.Int32N(shapes/2) + shapes*min(int32(kind), 1), kind})
			}
		}
		s.ShapeRefs = AppendShapeRefs(s.ShapeRefs, &lists, &lanes.Int{})
		b.Shapes = int32(len(s.ShapeRefs)) - b.FirstShape
		end -= lanes.Width * longest
	}
	d.link(s, blocks)
	return s, blocks
}

// link gives the lanes of the blocks random neighbours.
func (d dice) link(s *Solver, blocks []Block) {
	for depth := range blocks[0].Len {
		var live []int32
		for k, b := range blocks {
			for i := range b.Count {
				if b.Lens[i] > depth {
					live = append(live, int32(k)*lanes.Width+i)
				}
			}
		}
		for range LinkLevels * len(reaching(blocks, depth)) {
			var links Links
			for i := range lanes.Width {
				links.Next[i], links.Previous[i] = EndUnits*live[d.IntN(len(live))], EndUnits*live[d.IntN(len(live))]
				links.NextLen[i], links.PreviousLen[i] = 0.5*d.Float32(), 0.5*d.Float32()
			}
			s.Links = append(s.Links, links)
		}
	}
}

func newScratch(t *testing.T) *arena.Arena {
	scratch, err := arena.Open(arena.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = scratch.Close() })
	return scratch
}

// compare runs a stage on both paths, from tables that prepare has changed.
func compare(t *testing.T, seed uint64, stage Stage, prepare func(*Solver, []Block)) {
	var results [2]*Solver
	for i := range results {
		s, blocks := randomSolver(t, seed, stage.Kind)
		prepare(s, blocks)
		stage.Hi, stage.Ragged, results[i] = int32(len(blocks)), true, s
		lanestest.With(i == 0, func() { s.Run([]Stage{stage}, blocks, newScratch(t)) })
	}
	got, want := results[0], results[1]
	lanestest.SameBits(t, "nodes", got.Nodes, want.Nodes)
	lanestest.SameBits(t, "forcings", got.Forcings, want.Forcings)
	lanestest.SameBits(t, "shapes", got.Shapes, want.Shapes)
	lanestest.SameBits(t, "points", got.Points, want.Points)
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	lanestest.NeedAsm(t)
	for _, stage := range []Stage{
		{Kind: Rigid}, {Kind: Collider}, {Kind: Spring}, {Kind: Spring, Flags: Centered}, {Kind: Spring, Flags: Limited},
		{Kind: Dynamic}, {Kind: Dynamic, Flags: Frozen}, {Kind: Dynamic, Flags: Frozen | NoStep}, {Kind: Branch}, {Kind: Branch, Flags: NoStep},
		{Kind: Spring, Flags: Linked | Limited, MoreRounds: 1}, {Kind: Dynamic, Flags: Linked | Frozen}, {Kind: Dynamic, Flags: Linked | NoStep},
	} {
		t.Run(fmt.Sprint(stage.Kind, "/", stage.Flags), func(t *testing.T) {
			for seed := range uint64(24) {
				if stage.Flags&NoStep != 0 && seed&1 != 0 || testing.Short() && seed != 3 && seed != 4 {
					continue // a trial step always steps
				}
				compare(t, seed, stage, func(*Solver, []Block) {})
			}
		})
	}
}

func TestKernelsMatchTheirTwinsWhereBonesOpposeTheirRest(t *testing.T) {
	lanestest.NeedAsm(t)
	compare(t, 0, Stage{Kind: Spring}, func(s *Solver, blocks []Block) {
		s.Wind, s.Nearby = geom.Vec3{}, nil
		for k := range blocks {
			b := &blocks[k]
			b.Shapes, b.FirstShape = 0, 0
			parent, node, bone := &s.Nodes[b.parent(0)].World, &s.Nodes[b.node(0)], &s.Bones[b.bone(0)]
			*parent, node.Local = tree.Similarity{Scale: 1, Rot: geom.Identity()}, tree.Similarity{Scale: 1}
			bone.GravityOrGoal, bone.Stiffness = geom.Vec3{}, 0
			opposite := bone.Axis.Scale(-bone.Len * (0.5 + float32(k%2))) // squeezed, or stretched
			s.Points[b.point(0)] = Point{Pos: opposite, Prev: opposite}
		}
	})
}
