package solve

//lint:file-ignore U1000 the assembly uses the fields that Go does not

import (
	"math"
	"unsafe"

	"github.com/slate/slate/arena"
	"github.com/slate/slate/bones/internal/tree"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
)

// group is how many blocks go through each kernel together: enough to hide the latency of square roots and
// divisions, and few enough for their work to stay in the first-level cache.
const group = 8

// maxFollow is the most nodes in a block that the follow kernel takes, since it cannot be preempted.
const maxFollow = 1024

// work is a chain and a link for each lane of a block.
type work struct {
	parentRot   lanes.Quat
	head        lanes.Vec3 // until a step begins, the parent's; likewise scale
	scale       lanes.Float
	axis        lanes.Vec3
	length      lanes.Float
	radius      lanes.Float
	tip, dir    lanes.Vec3
	lenSq, hit  lanes.Float
	toward      lanes.Vec3 // the direction of a stem, in the parent's frame
	turn        lanes.Quat
	turnScale   lanes.Float // gives turn unit length
	slot, slots int32
	_           [6]int32

	old                 lanes.Vec3
	frame               [4]lanes.Vec3
	frameSize           lanes.Float
	force, move         lanes.Vec3
	size, tau           lanes.Float
	goal                lanes.Vec3
	slack, elasticShare lanes.Float

	limitRot                 lanes.Quat
	sin, cos, yawSin, yawCos lanes.Float
}

// constants are the numbers that kernels take from memory. It is filled once for many passes.
type constants struct {
	zero, one, tiny, huge, maxScale, minScale, minScaleSq, opposed, snap, sign, singular, minLever lanes.Float

	dt, share    lanes.Float
	grow, steady lanes.Float // a spring's size is |scale|·grow + steady
	wind         lanes.Vec3

	biases [2]lanes.Vec3 // Dynamic Bone's, which is zero, and a spring's
}

// args is what a kernel is told besides its blocks. Tables are offset to the depth being stepped.
type args struct {
	constants // first, so that the kernels need one pointer for both
	spill     lanes.Float

	nodes  *tree.Node
	points *Point
	bones  *Bone
	drives *Drive
	mounts *Mount
	shapes *Shape
	slots  *Slot
	bias   *lanes.Vec3

	shared                                                              int32 // if not zero, every block has this many slots, the same ones
	trial, spring, stem, centered, frozen, coasting, limited, wholeBone int32
}

// These give the kernels the offsets of package tree.
type (
	node tree.Node
	row  tree.Row
)

var _, _ = node{}, row{}

// Solver runs passes. Each worker needs its own.
type Solver struct {
	args args // first, for its alignment
	Pass
	works       []work
	Ahead       Prefetcher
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
		one: splat(1), tiny: splat(tiny), huge: splat(math.MaxFloat32), maxScale: splat(tree.MaxScale),
		minScale: splat(-tree.MaxScale), minScaleSq: splat(minScaleSq), opposed: splat(opposed), snap: splat(snap),
		singular: splat(singular), minLever: splat(minLever),
		sign: splat(math.Float32frombits(1 << 31)), biases: [2]lanes.Vec3{1: splat3(bias)},
	}
}

// Run takes the blocks through the stages, in order.
func (s *Solver) Run(stages []Stage, blocks []Block, scratch *arena.Arena) {
	defer scratch.Rewind(scratch.Mark())
	s.works = arena.MakeRaw[work](scratch, group)
	a := &s.args
	a.dt, a.share, a.wind, a.trial = splat(s.Dt), splat(s.Share), splat3(s.Wind), flag(s.Share != 1)
	a.wholeBone = flag(s.WholeBone)
	a.grow, a.steady, a.shapes = a.zero, a.one, &s.Shapes[0]
	if s.Scaled {
		a.grow, a.steady = a.one, a.zero
	}
	for i := range stages {
		stage := &stages[i]
		rest := blocks[stage.Lo:stage.Hi]
		for len(rest) > 0 {
			some := rest[:min(group, len(rest))]
			rest = rest[len(some):]
			if stage.Flags&Static == 0 || s.stale(some) {
				s.runGroup(stage, some, scratch)
			}
		}
	}
}

// stale reports whether any node of the blocks may be out of date.
func (s *Solver) stale(blocks []Block) bool {
	for k := range blocks {
		b := &blocks[k]
		for i := range int(b.Count) {
			m := &s.Members[b.Member[i]]
			if first := b.node(i) - m.Base; m.Stale(first, first+b.Len) {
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
	case !lanes.Asm || stage.Flags&Stretched != 0 || stage.Kind == Follow && blocks[0].Len > maxFollow:
		for k := range blocks {
			for i := range int(blocks[k].Count) {
				s.runLane(stage, &blocks[k], i)
			}
		}
	case stage.Kind == Follow:
		followAsm(a, &blocks[0], nil, len(blocks))
		s.Ahead.fetch(len(blocks))
	case stage.Kind == Place:
		a.mounts = &s.Mounts[0]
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
	a.spring, a.stem = flag(stage.Kind == Spring), flag(stage.Kind == Stem)
	a.centered, a.coasting = flag(stage.Flags&Centered != 0), flag(stage.Flags&Coasting != 0)
	a.frozen, a.bias = flag(stage.Flags&(Frozen|Coasting) == Frozen), &a.biases[a.spring]
	a.limited = flag(stage.Flags&Limited != 0)
	if stage.Kind != Spring {
		a.drives = &s.Drives[0]
	}
	beginAsm(a, &blocks[0], &works[0], len(blocks))

	var slots []Slot
	if stage.Flags&Coasting == 0 {
		slots = s.gatherSlots(blocks, works, scratch)
	}
	s.ScratchPeak = max(s.ScratchPeak, scratch.Used())
	for depth := range blocks[0].Len {
		for blocks[len(blocks)-1].Len <= depth {
			blocks = blocks[:len(blocks)-1]
		}
		s.stepDepth(stage, blocks, works, slots, depth)
	}
}

func (s *Solver) gatherSlots(blocks []Block, works []work, scratch *arena.Arena) []Slot {
	first, last := blocks[0].Obstacle, &blocks[len(blocks)-1]
	obstacles := s.Obstacles[first : last.Obstacle+last.Obstacles]
	for k := range blocks {
		works[k].slot, works[k].slots = blocks[k].Obstacle-first, blocks[k].Obstacles
	}
	if len(obstacles) == 0 {
		return nil
	}
	slots := arena.MakeRaw[Slot](scratch, len(obstacles))
	slotsAsm(&s.args, &obstacles[0], &slots[0], len(slots))
	return slots
}

// stepDepth steps one bone of each chain. It is not inlined, so that the scheduler can preempt a long chain.
//
//go:noinline
func (s *Solver) stepDepth(stage *Stage, blocks []Block, works []work, slots []Slot, depth int32) {
	a, b, w, n := &s.args, &blocks[0], &works[0], len(blocks)
	a.nodes, a.points, a.bones = &s.Nodes[depth], &s.Points[depth], &s.Bones[depth]
	if stage.Kind == Spring {
		swingAsm(a, b, w, n)
		s.Ahead.fetch(n)
		settleAsm(a, b, w, n)
	} else {
		pullAsm(a, b, w, n)
	}
	s.Ahead.fetch(n)

	if a.limited != 0 {
		limitsAsm(a, b, w, n)
	}
	if len(slots) > 0 || a.limited != 0 {
		a.slots, a.shared = unsafe.SliceData(slots), 0
		collideAsm(a, b, w, n)
	}
	if len(s.Scene) > 0 && a.coasting == 0 {
		a.slots, a.shared = &s.Scene[0], int32(len(s.Scene))
		collideAsm(a, b, w, n)
	}

	if stage.Kind != Spring {
		settleAsm(a, b, w, n)
	}
	s.Ahead.fetch(n)
	if aimAsm(a, b, w, n) != 0 {
		for k := range blocks {
			works[k].aimLanes()
		}
	}
	s.Ahead.fetch(n)
	finishAsm(a, b, w, n)
	s.Ahead.fetch(n)
}

// aimLanes mends the turn of each bone that opposes its rest direction, which the kernel leaves undefined.
func (w *work) aimLanes() {
	for i := range lanes.Width {
		if w.turn.W[i] < opposed {
			l := link{parent: w.parentRot.At(i), length: w.length[i], tip: w.tip.At(i), lenSq: w.lenSq[i]}
			w.turn.Set(i, l.halfTurn(w.axis.At(i)))
			w.tip.Set(i, l.tip)
			w.turnScale[i] = 1
		}
	}
}
