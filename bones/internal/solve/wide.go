package solve

import (
	"math"
	"unsafe"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

//lint:file-ignore U1000 the assembly uses the fields that Go does not

// group is how many blocks go through each kernel together: enough to hide the latency of square roots and
// divisions, and few enough for their work to stay in the first-level cache.
const group = 8

// maxRigidRun is the most nodes in a block that the rigid kernel takes, since it cannot be preempted.
const maxRigidRun = 1024

// work is a chain and a segment for each lane of a block.
type work struct {
	parentRot          lanes.Quat
	head               lanes.Vec3 // until a step begins, the parent's; likewise scale
	scale              lanes.Float
	axis               lanes.Vec3
	length             lanes.Float
	radius             lanes.Float
	tip, dir           lanes.Vec3
	lenSq, hit         lanes.Float
	localDir           lanes.Vec3 // the direction of a Branch, in the parent's frame
	turn               lanes.Quat
	turnScale          lanes.Float // gives turn unit length
	firstShape, shapes int32
	_                  [6]int32

	old                    lanes.Vec3
	frame                  wideAffine
	frameSize              lanes.Float
	force, move            lanes.Vec3
	size, tau              lanes.Float
	goal                   lanes.Vec3
	maxStray, elasticShare lanes.Float

	limitRot                 lanes.Quat
	sin, cos, yawSin, yawCos lanes.Float
}

// constants are the numbers that kernels take from memory. It is filled once for many passes.
type constants struct {
	zero, one, minLenSq, huge, maxScale, minScale, minScaleSq, minOpposition, denormalFlush, sign, minPlanarSq, minLever lanes.Float

	dt, share                lanes.Float
	sizeFactor, sizeConstant lanes.Float // a spring's size is |scale|·sizeFactor + sizeConstant
	wind                     lanes.Vec3

	noBias, centerBias lanes.Vec3 // what a particle and a spring add to their offset from a collider
}

// args is what a kernel is told besides its blocks. Tables are offset to the depth being stepped.
type args struct {
	constants // first, so that the kernels need one pointer for both
	spill     lanes.Float

	nodes       *tree.Node
	points      *Point
	bones       *Bone
	forcings    *Forcing
	localShapes *LocalShape
	shapes      *Shape
	wideShapes  *WideShape
	bias        *lanes.Vec3

	shared                                                              int32 // if not zero, every block has this many wide shapes, the same ones
	trial, spring, branch, centered, frozen, noStep, limited, wholeBone int32
}

// These give the kernels the offsets of other packages' types.
type (
	wideAffine tree.WideAffine
	wideQuat   lanes.Quat
	node       tree.Node
	similarity tree.Similarity
)

var _, _, _ = node{}, similarity{}, wideQuat{}

// Solver runs passes. Each worker needs its own.
type Solver struct {
	args args // first, for its alignment
	Pass
	works       []work
	Prefetcher  Prefetcher
	ScratchPeak int // the most bytes that the scratch has held
}

func splat(x float32) lanes.Float { return lanes.Float{x, x, x, x, x, x, x, x} }

func splat3(v geom.Vec3) lanes.Vec3 { return lanes.Vec3{X: splat(v.X), Y: splat(v.Y), Z: splat(v.Z)} }

func flag(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// Init must be called once, before Run.
func (s *Solver) Init() {
	s.args.constants = constants{
		one: splat(1), minLenSq: splat(minLenSq), huge: splat(math.MaxFloat32), maxScale: splat(tree.MaxScale),
		minScale: splat(-tree.MaxScale), minScaleSq: splat(minScaleSq), minOpposition: splat(minOpposition), denormalFlush: splat(denormalFlush),
		minPlanarSq: splat(minPlanarSq), minLever: splat(minLever),
		sign: splat(math.Float32frombits(1 << 31)), centerBias: splat3(centerBias),
	}
}

// Run takes the blocks through the stages, in order.
func (s *Solver) Run(stages []Stage, blocks []Block, scratch *arena.Arena) {
	defer scratch.Rewind(scratch.Mark())
	s.works = arena.MakeRaw[work](scratch, group)
	a := &s.args
	a.dt, a.share, a.wind, a.trial = splat(s.Dt), splat(s.Share), splat3(s.Wind), flag(s.Share != 1)
	a.wholeBone = flag(s.WholeBone)
	a.sizeFactor, a.sizeConstant, a.shapes = a.zero, a.one, &s.Shapes[0]
	if s.Scaled {
		a.sizeFactor, a.sizeConstant = a.one, a.zero
	}
	for i := range stages {
		stage := &stages[i]
		rest := blocks[stage.Lo:stage.Hi]
		for len(rest) > 0 {
			some := rest[:min(group, len(rest))]
			rest = rest[len(some):]
			if stage.Flags&Static == 0 || s.dirty(some) {
				s.runGroup(stage, some, scratch)
			}
		}
	}
}

// dirty reports whether any node of the blocks may be out of date.
func (s *Solver) dirty(blocks []Block) bool {
	for k := range blocks {
		b := &blocks[k]
		for i := range int(b.Count) {
			m := &s.Members[b.Member[i]]
			if first := b.node(i) - m.Base; m.Dirty(first, first+b.Len) {
				return true
			}
		}
	}
	return false
}

// runGroup is not inlined, so that the scheduler can preempt between groups.
//
//go:noinline
func (s *Solver) runGroup(stage *Stage, blocks []Block, scratch *arena.Arena) {
	a := &s.args
	a.nodes = &s.Nodes[0]
	switch {
	case !lanes.Asm || stage.Flags&NonUniform != 0 || stage.Kind == Rigid && blocks[0].Len > maxRigidRun:
		for k := range blocks {
			for i := range int(blocks[k].Count) {
				s.runLane(stage, &blocks[k], i)
			}
		}
	case stage.Kind == Rigid:
		rigidAsm(a, &blocks[0], nil, len(blocks))
		s.Prefetcher.fetch(len(blocks))
	case stage.Kind == Collider:
		a.localShapes = &s.LocalShapes[0]
		placeAsm(a, &blocks[0], nil, len(blocks))
	default:
		mark := scratch.Mark()
		s.runChains(stage, blocks, scratch)
		scratch.Rewind(mark)
	}
}

// runChains is chain.run for every lane of the blocks.
func (s *Solver) runChains(stage *Stage, blocks []Block, scratch *arena.Arena) {
	a, works := &s.args, s.works
	a.spring, a.branch = flag(stage.Kind == Spring), flag(stage.Kind == Branch)
	a.centered, a.noStep = flag(stage.Flags&Centered != 0), flag(stage.Flags&NoStep != 0)
	a.frozen, a.bias = flag(stage.Flags&(Frozen|NoStep) == Frozen), &a.centerBias
	a.limited = flag(stage.Flags&Limited != 0)
	if stage.Kind != Spring {
		a.forcings, a.bias = &s.Forcings[0], &a.noBias
	}
	beginAsm(a, &blocks[0], &works[0], len(blocks))

	var shapes []WideShape
	if stage.Flags&NoStep == 0 {
		shapes = s.gatherShapes(blocks, works, scratch)
	}
	s.ScratchPeak = max(s.ScratchPeak, scratch.Used())
	for depth := range blocks[0].Len {
		for blocks[len(blocks)-1].Len <= depth {
			blocks = blocks[:len(blocks)-1]
		}
		s.stepDepth(stage, blocks, works, shapes, depth)
	}
}

func (s *Solver) gatherShapes(blocks []Block, works []work, scratch *arena.Arena) []WideShape {
	first, last := blocks[0].FirstShape, &blocks[len(blocks)-1]
	refs := s.ShapeRefs[first : last.FirstShape+last.Shapes]
	for k := range blocks {
		works[k].firstShape, works[k].shapes = blocks[k].FirstShape-first, blocks[k].Shapes
	}
	if len(refs) == 0 {
		return nil
	}
	shapes := arena.MakeRaw[WideShape](scratch, len(refs))
	gatherShapesAsm(&s.args, &refs[0], &shapes[0], len(shapes))
	return shapes
}

// stepDepth steps one bone of each chain. It is not inlined, so that the scheduler can preempt a long chain.
//
//go:noinline
func (s *Solver) stepDepth(stage *Stage, blocks []Block, works []work, shapes []WideShape, depth int32) {
	a, b, w, n := &s.args, &blocks[0], &works[0], len(blocks)
	a.nodes, a.points, a.bones = &s.Nodes[depth], &s.Points[depth], &s.Bones[depth]
	if stage.Kind == Spring {
		integrateSpringAsm(a, b, w, n)
		s.Prefetcher.fetch(n)
		projectLengthAsm(a, b, w, n)
	} else {
		integrateParticleAsm(a, b, w, n)
	}
	s.Prefetcher.fetch(n)

	if a.limited != 0 {
		gatherLimitsAsm(a, b, w, n)
	}
	if len(shapes) > 0 || a.limited != 0 {
		a.wideShapes, a.shared = unsafe.SliceData(shapes), 0
		collideAsm(a, b, w, n)
	}
	if len(s.Scene) > 0 && a.noStep == 0 {
		a.wideShapes, a.shared = &s.Scene[0], int32(len(s.Scene))
		collideAsm(a, b, w, n)
	}

	if stage.Kind != Spring {
		projectLengthAsm(a, b, w, n)
	}
	s.Prefetcher.fetch(n)
	if arcAsm(a, b, w, n) != 0 {
		for k := range blocks {
			works[k].fixOpposed()
		}
	}
	s.Prefetcher.fetch(n)
	writeBackAsm(a, b, w, n)
	s.Prefetcher.fetch(n)
}

// fixOpposed replaces the turn of each bone that opposes its rest direction, which the kernel leaves undefined.
func (w *work) fixOpposed() {
	for i := range lanes.Width {
		if w.turn.W[i] < minOpposition {
			l := segment{parent: w.parentRot.At(i), length: w.length[i], tip: w.tip.At(i), lenSq: w.lenSq[i]}
			w.turn.Set(i, l.halfTurn(w.axis.At(i)))
			w.tip.Set(i, l.tip)
			w.turnScale[i] = 1
		}
	}
}
