package broad

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/slate/slate"
	"github.com/slate/slate/arena"
	"github.com/slate/slate/geom"
	"github.com/slate/slate/internal/lanes"
	"github.com/slate/slate/physics/internal/collision/bvh"
	"github.com/slate/slate/physics/internal/parallel"
)

// Pair is two parts whose boxes overlap, with A < B.
type Pair struct{ A, B int32 }

// The search is cut into units of work of three kinds. First comes each lane of the
// active tree's two upper levels, then:
const (
	nodesPerUnit = 16 // its other nodes
	movedPerUnit = 32 // moved parts, each tried from the roots
)

// leastMoved is the most moved parts whose search is not worth sharing among workers.
const leastMoved = 128

// batch is the most node pairs that go down a level together.
const batch = 32

// search is the state of one call of Pairs.
type search struct {
	moved  []int32
	keep   func(a, b int32) bool
	fetch  func([]Pair) // or nil; it lasts between calls
	limit  int64
	budget int64 // of overlaps to refuse, before the filters are summarised

	whole            bool // the active tree is searched as a whole, not part by part
	laneUnits        int  // where the first kind of unit ends
	nodeUnits        int  // and the second
	units            int  // and the third
	shares, perShare int
	batch            int
	depth            int // the most levels that a pair goes down
	job              func(w *slate.Worker, lo, hi int)
	searchers        []searcher // by worker
	_                [64]byte
	found            atomic.Int64
	refused          atomic.Int64
	stopped          atomic.Bool // it is over the limit or the budget
}

// searcher is one worker's share of a search.
type searcher struct {
	*Phase
	room    []bvh.Slot // for the node pairs of every level
	fresh   []Pair     // for candidates
	ids     []int32    // likewise
	pairs   arena.List[Pair]
	refused int64 // not yet added to the search's
	within  bool  // the node pairs come from a search of the whole
	_       [64]byte
}

// Pairs returns the pairs of overlapping boxes that keep accepts, in ascending
// order. At least one part of each is in moved, which ascends, and at most one is
// static. keep runs on the workers, with a < b, and must give the same answer if
// asked again. The result lives in the frame's scratch.
//
// Boxes that overlapped at the last call may be passed over, so keep must have no use
// for them, unless [Phase.InvalidatePairs] was called since or that call was full.
//
// If there are more than limit, it reports that and returns the limit of them
// that come first by moved part, then by partner.
func (p *Phase) Pairs(f *slate.Frame, moved []int32, keep func(a, b int32) bool, limit int) (pairs []Pair, full bool) {
	if p.summarised = false; len(moved) == 0 {
		return nil, false
	}
	for _, id := range moved {
		p.moved[id] = true
	}
	s := &p.search
	grain := parallel.GrainIf(len(moved) > leastMoved, 1)
	f.For(p.plan(moved, keep, limit), grain, s.job)
	if s.refused.Load() > s.budget {
		p.summarise()
		for i := range s.searchers {
			s.searchers[i].pairs.Truncate(0)
		}
		f.For(p.plan(moved, keep, limit), grain, s.job)
	}

	scratch := f.Worker().Scratch()
	if full = s.stopped.Load(); full {
		pairs = p.firstPairs(scratch, max(limit, 0))
	} else {
		pairs = arena.MakeRaw[Pair](scratch, int(s.found.Load()))[:0]
		for i := range s.searchers {
			pairs = append(pairs, s.searchers[i].pairs.Items()...)
		}
	}
	sortPairs(scratch, pairs)
	clear(s.searchers)
	s.moved, s.keep = nil, nil
	for _, id := range moved {
		p.moved[id] = false
	}
	p.invalidated = full
	if p.round++; p.round == 0 {
		for i := range p.parts {
			p.parts[i].changed = 0
		}
		p.round = 1
	}
	return pairs, full
}

// SetFetch gives Pairs a function to call, on the workers, with some pairs that keep is about to judge.
func (p *Phase) SetFetch(fetch func([]Pair)) { p.search.fetch = fetch }

// InvalidatePairs makes the next call of Pairs offer all the pairs of its moved parts.
func (p *Phase) InvalidatePairs() { p.invalidated = true }

// plan sets up a search and returns the length of its loop.
func (p *Phase) plan(moved []int32, keep func(a, b int32) bool, limit int) int {
	s, a := &p.search, &p.active
	s.moved, s.keep, s.limit = moved, keep, int64(max(limit, 0))
	if s.budget = math.MaxInt64; p.filters != nil && !p.summarised {
		s.budget = int64(overlapsPerPart*len(moved) + p.count)
	}
	s.found.Store(0)
	s.refused.Store(0)
	s.stopped.Store(false)
	s.batch = min(batch, p.count)
	s.depth = a.depth
	for _, root := range p.nodes[0].Child[:activeTree] {
		s.depth = max(s.depth, int(p.nodes[root.Node()].Height)+1)
	}
	s.depth += a.depth + 1

	// A part tried from the root costs about four times its share of a search of the whole.
	s.whole = 4*len(moved) >= a.count
	s.laneUnits, s.nodeUnits = 0, 0
	if s.whole {
		upper := int(a.levels[min(2, a.depth)])
		s.laneUnits = upper * bvh.Width
		s.nodeUnits = s.laneUnits + (len(a.nodes)-upper+nodesPerUnit-1)/nodesPerUnit
	}
	s.units, s.shares = s.nodeUnits+(len(moved)+movedPerUnit-1)/movedPerUnit, 1
	if len(moved) > leastMoved {
		s.shares = len(s.searchers)
	}
	s.perShare = (s.units + s.shares - 1) / s.shares
	return s.shares * s.perShare
}

func (p *Phase) searchUnits(w *slate.Worker, lo, hi int) {
	s := &p.search
	r := &s.searchers[w.Index()]
	if r.Phase == nil {
		r.Phase = p
		r.room = arena.MakeRaw[bvh.Slot](w.Scratch(), s.depth*4*bvh.Width*s.batch)
		r.fresh = arena.MakeRaw[Pair](w.Scratch(), bvh.Width*s.batch)
		r.ids = arena.MakeRaw[int32](w.Scratch(), 2*len(r.fresh))
		r.pairs = arena.NewList[Pair](w.Scratch(), 2*s.batch)
	}
	nodes := p.active.nodes
	for at := lo; at < hi && !s.stopped.Load(); at++ {
		// The first units are by far the largest, so they are dealt out to the workers' shares in turn.
		switch unit := at%s.perShare*s.shares + at/s.perShare; {
		case unit >= s.units:
		case unit < s.laneUnits:
			lane, count := unit%bvh.Width, 1
			if s.shares == 1 {
				count = min(bvh.Width-lane, hi-at) // the lanes of a node go together
			}
			r.tryLanes(nodes[unit/bvh.Width:][:1], lane, lane+count)
			r.tryOtherTrees(nodes[unit/bvh.Width], lane, lane+count)
			at += count - 1
		case unit < s.nodeUnits:
			rest := nodes[s.laneUnits/bvh.Width+(unit-s.laneUnits)*nodesPerUnit:]
			r.tryLanes(rest[:min(nodesPerUnit, len(rest))], 0, bvh.Width)
		default:
			rest := s.moved[(unit-s.nodeUnits)*movedPerUnit:]
			r.tryParts(rest[:min(movedPerUnit, len(rest))])
		}
	}
}

var (
	anyLane    = bvh.Only(bvh.AllLanes)
	laterLanes = bvh.Later()
	otherTrees = bvh.Only(uint32(All &^ activeOnly))
)

// tryLanes finds the pairs whose lowest common ancestors are the given active nodes, with the
// first of the two under a lane from lo up to hi.
func (r *searcher) tryLanes(nodes []int32, lo, hi int) {
	var from, to [2][nodesPerUnit * bvh.Width]bvh.Slot
	var count [2]int
	for _, node := range nodes {
		n := &r.nodes[node]
		for lane := lo; lane < min(hi, int(n.Count)-1); lane++ {
			item := uint32(n.Child[lane]) >> 31
			from[item][count[item]], to[item][count[item]] = bvh.SlotOf(node, lane), n.Parent
			count[item]++
		}
	}
	r.within = true
	r.descend(bvh.NodePairs{From: from[0][:count[0]], To: to[0][:count[0]]}, false, &laterLanes, r.room)
	r.descend(bvh.NodePairs{From: from[1][:count[1]], To: to[1][:count[1]]}, true, &laterLanes, r.room)
}

// tryOtherTrees finds the pairs of the other trees with what lies under some lanes of
// an upper active node. The nodes under the root are searched separately.
func (r *searcher) tryOtherTrees(node int32, lo, hi int) {
	var from [2][bvh.Width]bvh.Slot
	var count [2]int
	n := &r.nodes[node]
	for lane := lo; lane < min(hi, int(n.Count)); lane++ {
		if item := uint32(n.Child[lane]) >> 31; item == 1 || n.Parent != activeTree.slot() {
			from[item][count[item]] = bvh.SlotOf(node, lane)
			count[item]++
		}
	}
	r.within = true
	r.descend(bvh.NodePairs{From: from[0][:count[0]], To: tops[:]}, false, &otherTrees, r.room)
	r.descend(bvh.NodePairs{From: from[1][:count[1]], To: tops[:]}, true, &otherTrees, r.room)
}

// tops is the To side of node pairs that start at the roots.
var tops = func() (slots [movedPerUnit]bvh.Slot) {
	for i := range slots {
		slots[i] = top
	}
	return slots
}()

// tryParts finds the pairs of some moved parts that a search of the whole has not.
func (r *searcher) tryParts(ids []int32) {
	var from [2][movedPerUnit]bvh.Slot // of static parts, and of the others
	var count [2]int
	for _, id := range ids {
		if pt := &r.parts[id]; pt.tree != activeTree || !r.search.whole {
			kind := 1
			if pt.tree.isStatic() {
				kind = 0
			}
			from[kind][count[kind]] = pt.slot
			count[kind]++
		}
	}
	r.within = false
	for kind, scope := range [2]Scope{Moving, All} {
		if r.search.whole {
			scope &^= activeOnly
		}
		filter := bvh.Only(uint32(scope))
		r.descend(bvh.NodePairs{From: from[kind][:count[kind]], To: tops[:]}, true, &filter, r.room)
	}
}

// descend follows node pairs down to the pairs under them. Their To sides hold nodes,
// and their From sides all hold parts or all nodes. Two nodes are opened in turn.
func (r *searcher) descend(in bvh.NodePairs, fromParts bool, filter *bvh.Filter, room []bvh.Slot) {
	for at := 0; at < len(in.From) && !r.search.stopped.Load(); at += r.search.batch {
		end := min(at+r.search.batch, len(in.From))
		n := bvh.Width * (end - at)
		inner := bvh.NodePairs{From: room[:n], To: room[n : 2*n]}
		items := bvh.NodePairs{From: room[2*n : 3*n], To: room[3*n : 4*n]}
		r.nodes.Descend(bvh.NodePairs{From: in.From[at:end], To: in.To[at:end]}, filter, &inner, &items)
		if r.summarised {
			r.prune(&inner)
			r.prune(&items)
		}
		if fromParts {
			r.collect(items)
			r.descend(inner, true, &anyLane, room[2*n:])
		} else {
			r.descend(bvh.NodePairs{From: items.To, To: items.From}, true, &anyLane, room[4*n:])
			r.descend(bvh.NodePairs{From: inner.To, To: inner.From}, false, &anyLane, room[2*n:])
		}
	}
}

// collect keeps those node pairs of two parts that are wanted, each pair once.
func (r *searcher) collect(m bvh.NodePairs) {
	var kept int64
	for _, p := range r.candidates(m) {
		if r.search.keep(p.A, p.B) {
			r.pairs.Append(p)
			kept++
		}
	}
	if kept > 0 && r.search.found.Add(kept) > r.search.limit {
		r.search.stopped.Store(true)
	}
	const often = 1024
	if r.refused += int64(len(m.From)) - kept; r.refused >= often {
		if r.search.refused.Add(r.refused) > r.search.budget {
			r.search.stopped.Store(true)
		}
		r.refused = 0
	}
}

// candidates returns those node pairs of two parts that keep must judge. Most overlapped at the last call too.
func (r *searcher) candidates(m bvh.NodePairs) []Pair {
	nodes, parts, moved, round, list := r.nodes, r.parts, r.moved, r.round, r.fresh[:0]
	as, bs := r.ids[:len(m.From)], r.ids[len(m.From):][:len(m.From)]
	for i, from := range m.From {
		as[i], bs[i] = nodes.Child(from).Item(), nodes.Child(m.To[i]).Item()
	}
	lanes.Fetch(parts, r.ids[:2*len(as)])
	for i, a := range as {
		b := bs[i]
		if !r.invalidated && overlaps(parts[a].before(round), parts[b].before(round)) {
			continue
		}
		if r.within && (moved[a] || moved[b]) || !r.within && (!moved[b] || b > a) {
			list = append(list, Pair{min(a, b), max(a, b)})
		}
	}
	if r.search.fetch != nil && len(list) > 1 {
		r.search.fetch(list)
	}
	return list
}

// overlaps is Overlaps without copying the boxes.
func overlaps(a, b *geom.Bounds) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z
}

// firstPairs is the serial search that Pairs falls back on when there are too
// many, since what the workers have found by then depends on their timing.
func (p *Phase) firstPairs(scratch *arena.Arena, limit int) []Pair {
	pairs := arena.MakeRaw[Pair](scratch, limit)[:0]
	defer scratch.Rewind(scratch.Mark())
	room := arena.MakeRaw[int32](scratch, p.count)
	for _, a := range p.search.moved {
		if len(pairs) == limit {
			break
		}
		scope, partners := All, room[:0]
		if p.parts[a].tree.isStatic() {
			scope = Moving
		}
		p.OverlapFor(a, p.parts[a].box, scope, func(b int32) bool {
			if (b > a || !p.moved[b]) && p.search.keep(min(a, b), max(a, b)) {
				partners = append(partners, b)
			}
			return true
		})
		slices.Sort(partners)
		for _, b := range partners[:min(len(partners), limit-len(pairs))] {
			pairs = append(pairs, Pair{min(a, b), max(a, b)})
		}
	}
	return pairs
}
