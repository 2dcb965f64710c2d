package solve

import (
	"math"
	"slices"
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

	// Under a NonUniform scale.
	parent     wideAffine // only its axes, after the first depth
	stretch    lanes.Vec3
	localScale lanes.Float

	push                 lanes.Vec3 // on the tip, by its link to the next chain
	linkStart, linkEdge  lanes.Vec3
	linkInvSq            lanes.Float
	unconstrained, carry lanes.Vec3 // the tip before links and colliders; see noteCarry
}

// load copies what constraints read of one lane to l.
func (w *work) load(i int, l *segment) {
	l.head, l.scale, l.length, l.radius = w.head.At(i), w.scale[i], w.length[i], w.radius[i]
	l.tip, l.dir, l.hit = w.tip.At(i), w.dir.At(i), w.hit[i]
}

// store is the reverse of load.
func (w *work) store(i int, l *segment) {
	w.head.Set(i, l.head)
	w.tip.Set(i, l.tip)
	w.dir.Set(i, l.dir)
	w.scale[i], w.length[i], w.radius[i], w.hit[i] = l.scale, l.length, l.radius, l.hit
}

// constants are the numbers that kernels take from memory. It is filled once for many passes.
type constants struct {
	zero, one, minLenSq, huge, maxScale, minScale, minScaleSq, minOpposition, denormalFlush, sign, minPlanarSq, minLever lanes.Float
	minusOne, minSinSq, pullShare                                                                                        lanes.Float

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
	axes        *tree.Axes
	points      *Point
	bones       *Bone
	forcings    *Forcing
	localShapes *LocalShape
	shapes      *Shape
	wideShapes  *wideShape
	bias        *lanes.Vec3
	from, to    *linkEnd

	stretched, rigid, unread, aligned, mostShapes, afterLinks, needsOld int32
	trial, spring, branch, centered, frozen, noStep, limited, wholeBone int32
}

// These give the kernels the offsets of other packages' types.
type (
	wideAffine tree.WideAffine
	wideQuat   lanes.Quat
	node       tree.Node
	axes       tree.Axes
	similarity tree.Similarity
)

var _, _, _, _ = node{}, axes{}, similarity{}, wideQuat{}

// Solver runs passes. Each worker needs its own.
type Solver struct {
	args args // first, for its alignment
	Pass
	works       []work
	shapes      []laneShapes
	linked      []linkedLane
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
	s.shapes = make([]laneShapes, 0, 4*group)
	s.args.constants = constants{
		one: splat(1), minLenSq: splat(minLenSq), huge: splat(math.MaxFloat32), maxScale: splat(tree.MaxScale),
		minScale: splat(-tree.MaxScale), minScaleSq: splat(minScaleSq), minOpposition: splat(minOpposition), denormalFlush: splat(denormalFlush),
		minPlanarSq: splat(minPlanarSq), minLever: splat(minLever),
		minusOne: splat(-1), minSinSq: splat(minSinSq), pullShare: splat(pullShare),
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
	a.sizeFactor, a.sizeConstant = a.zero, a.one
	if s.Scaled {
		a.sizeFactor, a.sizeConstant = a.one, a.zero
	}
	for i := range stages {
		stage := &stages[i]
		rest := blocks[stage.Lo:stage.Hi]
		for len(rest) > 0 {
			some := rest[:min(group, len(rest))]
			if stage.Flags&Linked != 0 {
				some = rest
			}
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
	a.nodes, a.axes, a.stretched = &s.Nodes[0], unsafe.SliceData(s.Axes), flag(stage.Flags&NonUniform != 0)
	switch {
	case stage.Kind >= Spring:
		mark := scratch.Mark()
		s.runChains(stage, blocks, scratch)
		s.ScratchPeak = max(s.ScratchPeak, scratch.Used())
		scratch.Rewind(mark)
	case !lanes.Asm || stage.Kind == Rigid && blocks[0].Len > maxRigidRun:
		for k := range blocks {
			s.runLanes(stage, &blocks[k], nil)
		}
	case a.stretched != 0:
		s.runStretched(stage, blocks)
	case stage.Kind == Rigid:
		rigidAsm(a, &blocks[0], nil, len(blocks))
		s.Prefetcher.fetch(len(blocks))
	default:
		a.localShapes, a.shapes = &s.LocalShapes[0], &s.Shapes[0]
		placeAsm(a, &blocks[0], nil, len(blocks))
	}
}

func (s *Solver) runLanes(stage *Stage, b *Block, shapes *laneShapes) {
	for i := range int(b.Count) {
		s.runLane(stage, b, i, shapes)
	}
}

// runChains steps the chains of the blocks, from their roots to their tips.
func (s *Solver) runChains(stage *Stage, blocks []Block, scratch *arena.Arena) {
	shapes := s.listShapes(stage, blocks, scratch)
	switch {
	case lanes.Asm && (stage.Flags&NonUniform == 0 || stage.Kind != Branch):
		s.runWide(stage, blocks, shapes, scratch)
	case stage.Flags&Linked != 0:
		s.runLinked(stage, blocks, shapes, scratch)
	default:
		for k := range blocks {
			s.runLanes(stage, &blocks[k], &shapes[k])
		}
	}
}

// listShapes returns the colliders of each block.
func (s *Solver) listShapes(stage *Stage, blocks []Block, scratch *arena.Arena) []laneShapes {
	s.shapes = slices.Grow(s.shapes[:0], len(blocks))[:len(blocks)]
	for k := range blocks {
		b, shapes := &blocks[k], &s.shapes[k]
		if shapes.own, shapes.nearby = s.ShapeRefs[b.FirstShape:][:b.Shapes], nil; stage.Flags&NoStep != 0 {
			shapes.own = nil
		} else if s.Nearby != nil {
			shapes.nearby = s.nearbyShapes(b, scratch)
		}
	}
	return s.shapes
}

func (s *Solver) nearbyShapes(b *Block, scratch *arena.Arena) []ShapeRefs {
	var lists [lanes.Width][]ShapeRef
	longest := 0
	for i := range lists {
		lists[i] = s.Members[b.Member[i]].Nearby
		longest = max(longest, len(lists[i]))
	}
	if longest == 0 {
		return nil
	}
	return AppendShapeRefs(arena.MakeRaw[ShapeRefs](scratch, MaxShapeRefs*longest)[:0], &lists, &lanes.Int{})
}

// runWide is runChains by the kernels.
func (s *Solver) runWide(stage *Stage, blocks []Block, shapes []laneShapes, scratch *arena.Arena) {
	a, works := &s.args, s.works
	a.spring, a.branch, a.rigid = flag(stage.Kind == Spring), flag(stage.Kind == Branch), 0
	a.centered, a.noStep = flag(stage.Flags&Centered != 0), flag(stage.Flags&NoStep != 0)
	a.frozen, a.bias = flag(stage.Flags&(Frozen|NoStep) == Frozen), &a.centerBias
	a.limited, a.unread = flag(stage.Flags&Limited != 0), flag(stage.Flags&Unread != 0)
	a.needsOld = a.trial | flag(stage.Flags&Linked != 0)
	if stage.Kind != Spring {
		a.forcings, a.bias = &s.Forcings[0], &a.noBias
	}
	if len(blocks) > len(works) {
		works = arena.MakeRaw[work](scratch, len(blocks))
	}
	var links *linker
	if stage.Flags&Linked != 0 {
		links = new(s.newLinker(stage, true, shapes, works, scratch))
	}
	if a.stretched != 0 {
		beginStretchedAsm(a, &blocks[0], &works[0], len(blocks))
	} else {
		beginAsm(a, &blocks[0], &works[0], len(blocks))
	}
	s.gatherShapes(shapes, works, scratch)

	ragged := false
	for k := 0; k < len(blocks) && stage.Ragged; k++ {
		ragged = ragged || blocks[k].Lens[blocks[k].Count-1] < blocks[k].Len
	}
	if ragged {
		blocks = append(arena.MakeRaw[Block](scratch, len(blocks))[:0], blocks...)
	}
	for depth := range blocks[0].Len {
		if blocks = reaching(blocks, depth); ragged {
			retireLanes(blocks, depth)
		}
		s.stepDepth(stage, blocks, works, links, depth)
	}
}

// reaching returns the blocks that have a bone at a depth.
func reaching(blocks []Block, depth int32) []Block {
	for blocks[len(blocks)-1].Len <= depth {
		blocks = blocks[:len(blocks)-1]
	}
	return blocks
}

// retireLanes gives the records of lane 0 to each lane whose chain ends above a depth. Lane 0 overwrites what it writes.
func retireLanes(blocks []Block, depth int32) {
	for k := range blocks {
		for b := &blocks[k]; b.Lens[b.Count-1] <= depth; b.Count-- {
			last := b.Count - 1
			b.Node[last], b.Point[last], b.Bone[last] = b.Node[0], b.Point[0], b.Bone[0]
		}
	}
}

// gatherShapes transposes the colliders of each block, and leaves nil in the arguments if there are none.
func (s *Solver) gatherShapes(shapes []laneShapes, works []work, scratch *arena.Arena) {
	a, total := &s.args, int32(0)
	for k := range shapes {
		works[k].firstShape, works[k].shapes = total, int32(len(shapes[k].own)+len(shapes[k].nearby))
		total += works[k].shapes
	}
	if a.wideShapes = nil; total == 0 {
		return
	}
	wide := arena.MakeRaw[wideShape](scratch, int(total))
	a.wideShapes = &wide[0]
	gather := func(table []Shape, refs []ShapeRefs) {
		if len(refs) > 0 {
			a.shapes = &table[0]
			gatherShapesAsm(a, &refs[0], &wide[0], len(refs))
			wide = wide[len(refs):]
		}
	}
	for k := range shapes {
		gather(s.Shapes, shapes[k].own)
		gather(s.Nearby, shapes[k].nearby)
	}
}

// stepDepth steps one bone of each chain. It is not inlined, so that the scheduler can preempt a long chain.
//
//go:noinline
func (s *Solver) stepDepth(stage *Stage, blocks []Block, works []work, links *linker, depth int32) {
	a, b, w, n := &s.args, &blocks[0], &works[0], len(blocks)
	a.nodes, a.points, a.bones = &s.Nodes[depth], &s.Points[depth], &s.Bones[depth]
	if a.stretched != 0 {
		a.axes = &s.Axes[depth]
		headStretchedAsm(a, b, w, n)
	}
	if stage.Kind == Spring {
		integrateSpringAsm(a, b, w, n)
	} else {
		integrateParticleAsm(a, b, w, n)
	}
	s.Prefetcher.fetch(n)
	if stage.Kind == Spring || links != nil {
		projectLengthAsm(a, b, w, n)
		s.Prefetcher.fetch(n)
	}
	if links != nil {
		links.solve(blocks, works)
		a.afterLinks = 1
		projectLengthAsm(a, b, w, n)
		a.afterLinks = 0
	}

	if a.limited != 0 {
		gatherLimitsAsm(a, b, w, n)
	}
	if a.wideShapes != nil || a.limited != 0 {
		collideAsm(a, b, w, n)
	}
	if stage.Kind != Spring {
		projectLengthAsm(a, b, w, n)
	}
	if s.Touching && a.noStep == 0 {
		s.keepClear(stage.Kind, blocks, works, depth)
	}
	if links != nil {
		links.noteCarry(depth)
	}

	s.Prefetcher.fetch(n)
	if arcAsm(a, b, w, n) != 0 {
		for k := range blocks {
			works[k].fixOpposed()
		}
	}
	s.Prefetcher.fetch(n)
	if writeBackAsm(a, b, w, n); a.stretched != 0 {
		axesAsm(a, b, w, n)
	}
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
