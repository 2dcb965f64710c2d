// Package plan owns the assignment of chains to lanes. It sorts the runs of a batch of characters into stages of one phase and kind,
// whatever their rigs, and cuts each stage, longest first, into blocks of eight. No result depends on which runs share a block.
// It assumes that each Program gives a run a later phase than those that it reads.
package plan

import (
	"cmp"
	"slices"

	"github.com/slate/slate/bones/internal/solve"
	"github.com/slate/slate/internal/lanes"
)

// Run is a stretch of a rig's nodes that one lane takes from end to end, or one collider to place.
// Its indices count from its character's first record of each kind.
type Run struct {
	Kind       solve.Kind
	Flags      solve.Flags
	MoreRounds uint8 // as of a solve.Stage
	Phase      int32 // greater than that of every run whose results it reads
	Len        int32
	Parent     int32
	Node       int32
	Joint      int32 // the first Point and Bone, or the LocalShape and Shape
	Frame      int32 // the node that is its centre or anchor, or the collider's kind
	Owner      int32
	Forcing    int32
	Component  int32
	Colliders  []solve.ShapeRef
	Linkage    *Linkage // if the run is Linked
}

// The key of a run sorts by stage, then longest first, then by the number of colliders.
const (
	maxLen      = 1<<20 - 1
	lenShift    = 12
	flagsShift  = lenShift + 20
	roundsShift = flagsShift + 8
	kindShift   = roundsShift + 3
	phaseShift  = kindShift + 3
)

// MaxMoreRounds is the most that Run.MoreRounds may be.
const MaxMoreRounds = 1<<(kindShift-roundsShift) - 1

func (r *Run) key() uint64 {
	return uint64(r.Phase)<<phaseShift | uint64(r.Kind)<<kindShift | uint64(r.MoreRounds)<<roundsShift | uint64(r.Flags)<<flagsShift |
		uint64(maxLen-r.Len)<<lenShift | uint64(len(r.Colliders))
}

func kindOf(key uint64) solve.Kind { return solve.Kind(key >> kindShift & 7) }
func lenOf(key uint64) int32       { return maxLen - int32(key>>lenShift&maxLen) }

// Program is all the runs of a rig.
type Program struct {
	Runs   []Run
	groups []entry
}

// entry is runs of one character with one key.
type entry struct {
	key            uint64
	member, lo, hi int32
}

// NewProgram sorts the runs, and keeps them.
func NewProgram(runs []Run) Program {
	slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(a.key(), b.key()) })
	p := Program{Runs: runs}
	for i := range runs {
		if key := runs[i].key(); i == 0 || key != runs[i-1].key() {
			p.groups = append(p.groups, entry{key: key, lo: int32(i)})
		}
		p.groups[len(p.groups)-1].hi = int32(i + 1)
	}
	return p
}

// Mode is what a chain does in a pass.
type Mode uint8

// The modes.
const (
	Stepping Mode = iota
	NoStep        // it takes no step, but keeps its shape
	Idle          // it is carried as it is
)

// Member is a character of a batch.
type Member struct {
	Program                                             *Program
	Nodes, Points, Bones, Forcings, LocalShapes, Shapes int32 // its first record in each table
	NonUniform                                          bool
	Springs                                             Mode
	Components                                          []Mode // nil if all are Stepping
}

func (m *Member) node(n int32) int32 { return (m.Nodes + n) * solve.NodeUnits }

// Plan is what the solver needs to step a batch.
type Plan struct {
	Stages    []solve.Stage
	Blocks    []solve.Block
	ShapeRefs []solve.ShapeRefs
	Links     []solve.Links

	entries  []entry
	pending  [lanes.Width]lane // the lanes of the block being filled
	count    int
	stageKey uint64 // of the last stage

	// The lanes of the Linked stage being made.
	linked     []lane
	byChain    []chainLane
	neighbours []neighbours
}

type lane struct {
	run    *Run
	member int32
}

// Build replaces the plan with one for these characters, at most 256, in the memory of the old one.
func (p *Plan) Build(members []Member) {
	p.Stages, p.Blocks, p.ShapeRefs, p.Links, p.entries = p.Stages[:0], p.Blocks[:0], p.ShapeRefs[:0], p.Links[:0], p.entries[:0]
	for i := range members {
		p.list(&members[i], int32(i))
	}
	slices.SortFunc(p.entries, func(a, b entry) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Or(cmp.Compare(members[a.member].Bones, members[b.member].Bones), cmp.Compare(a.member, b.member))
	})

	for rest := p.entries; len(rest) > 0; {
		key := rest[0].key
		stage := prefix(rest, flagsShift)
		if rest = rest[len(stage):]; solve.Flags(key>>flagsShift)&solve.Linked != 0 {
			p.addLinked(members, stage)
		} else {
			p.addStage(members, stage)
		}
	}
}

// prefix returns the first entries whose keys agree from a bit up.
func prefix(entries []entry, shift int) []entry {
	same := 1
	for same < len(entries) && entries[same].key>>shift == entries[0].key>>shift {
		same++
	}
	return entries[:same]
}

// addStage makes the blocks of one stage. Shorter chains fill up a block, unless they have blocks of their own to share.
func (p *Plan) addStage(members []Member, entries []entry) {
	key := entries[0].key
	for len(entries) > 0 {
		same := prefix(entries, 0)
		entries = entries[len(same):]
		if p.count > 0 && p.pending[0].run.Len != lenOf(same[0].key) && (kindOf(key) < solve.Spring || hasShared(members, same)) {
			p.flush(members, key)
		}
		p.interleave(members, p.blockShared(members, same, key), key)
	}
	p.flush(members, key)
}

// startsShared reports whether the first eight entries have the same constants.
func startsShared(members []Member, entries []entry) bool {
	return len(entries) >= lanes.Width && members[entries[0].member].Bones == members[entries[lanes.Width-1].member].Bones
}

func hasShared(members []Member, entries []entry) bool {
	for i := range entries {
		if startsShared(members, entries[i:]) {
			return true
		}
	}
	return false
}

// list adds the entries of one character.
func (p *Plan) list(m *Member, index int32) {
	var nonUniform uint64
	if m.NonUniform {
		nonUniform = uint64(solve.NonUniform) << flagsShift
	}
	if m.Springs == Stepping && m.Components == nil {
		for _, g := range m.Program.groups {
			p.entries = append(p.entries, entry{g.key | nonUniform, index, g.lo, g.hi})
		}
		return
	}
	for i, run := range m.Program.Runs {
		mode := Stepping
		if run.Kind == solve.Spring {
			mode = m.Springs
		} else if run.Kind > solve.Spring && m.Components != nil {
			mode = m.Components[run.Component]
		}
		switch {
		case mode == Idle && run.Kind == solve.Branch:
			continue
		case mode == Idle:
			run.Kind, run.Flags, run.MoreRounds, run.Colliders = solve.Rigid, 0, 0, nil
		case mode == NoStep:
			run.Flags |= solve.NoStep
		}
		p.entries = append(p.entries, entry{run.key() | nonUniform, index, int32(i), int32(i + 1)})
	}
}

// blockShared makes blocks of the same chain of eight characters that share their constants, and returns the other entries.
func (p *Plan) blockShared(members []Member, entries []entry, key uint64) []entry {
	others, pending, count := entries[:0], p.pending, p.count
	for p.count = 0; len(entries) > 0; {
		if startsShared(members, entries) {
			p.interleave(members, entries[:lanes.Width], key)
			p.flush(members, key)
			entries = entries[lanes.Width:]
		} else {
			others, entries = append(others, entries[0]), entries[1:]
		}
	}
	p.pending, p.count = pending, count
	return others
}

// interleave takes one run from each entry in turn. Neighbouring lanes then tend to be the same chain of different
// characters, which meets the same colliders.
func (p *Plan) interleave(members []Member, entries []entry, key uint64) {
	for len(entries) > 0 {
		left := entries[:0]
		for _, e := range entries {
			p.add(members, lane{&members[e.member].Program.Runs[e.lo], e.member}, key)
			if e.lo++; e.lo < e.hi {
				left = append(left, e)
			}
		}
		entries = left
	}
}

func (p *Plan) add(members []Member, l lane, key uint64) {
	p.pending[p.count] = l
	if p.count++; p.count == lanes.Width {
		p.flush(members, key)
	}
}

// flush makes a block of the pending lanes.
func (p *Plan) flush(members []Member, key uint64) {
	if p.count == 0 {
		return
	}
	for i := p.count; i < lanes.Width; i++ {
		p.pending[i] = p.pending[0]
	}
	at := int32(len(p.Blocks))
	if at == 0 || key>>flagsShift != p.stageKey {
		p.stageKey = key >> flagsShift
		p.Stages = append(p.Stages, solve.Stage{Kind: kindOf(key), Flags: solve.Flags(key >> flagsShift), Lo: at})
	}
	stage := &p.Stages[len(p.Stages)-1]
	stage.Hi, stage.Ragged = at+1, stage.Ragged || p.pending[p.count-1].run.Len < p.pending[0].run.Len

	p.Blocks = append(p.Blocks, solve.Block{Len: p.pending[0].run.Len, Count: int32(p.count), FirstShape: int32(len(p.ShapeRefs))})
	b := &p.Blocks[at]
	var colliders [lanes.Width][]solve.ShapeRef
	var shapes lanes.Int
	for i, l := range &p.pending {
		m, r := &members[l.member], l.run
		b.Member[i], b.Lens[i], b.Parent[i], b.Node[i] = uint8(l.member), r.Len, m.node(r.Parent), m.node(r.Node)
		if stage.Kind == solve.Collider {
			b.Point[i], b.Bone[i], b.Frame[i] = (m.Shapes+r.Joint)*solve.ShapeUnits, (m.LocalShapes+r.Joint)*solve.ShapeUnits, r.Frame
		} else if stage.Kind != solve.Rigid {
			b.Point[i], b.Bone[i], b.Frame[i] = (m.Points+r.Joint)*solve.PointUnits, (m.Bones+r.Joint)*solve.BoneUnits, m.node(r.Frame)
			b.Owner[i], b.Forcing[i] = m.node(r.Owner), (m.Forcings+r.Forcing)*solve.ForcingUnits
			colliders[i], shapes[i] = r.Colliders, m.Shapes
		}
	}
	if first := b.Bone[0]; b.Bone == (solve.Refs{first, first, first, first, first, first, first, first}) {
		b.Shared = 1
	}
	p.ShapeRefs = solve.AppendShapeRefs(p.ShapeRefs, &colliders, &shapes)
	b.Shapes, p.count = int32(len(p.ShapeRefs))-b.FirstShape, 0
}
